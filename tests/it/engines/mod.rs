//! Real Spark, Flink and Hive, which `cargo xtask interop engines` provides.

mod ddl;
mod federation;
mod flink;
pub(crate) mod gateway;
mod partition_values;
mod repair;
pub(crate) mod shell;
mod spark_reads;
mod spark_writes;

use std::sync::Arc;

use metastore::lakehouse::Lakehouse;
use metastore::storage::{LocalStorage, Location, Storage};
use metastore::{Config, Error, Metastore, Result};

pub(crate) use shell::{get_hive_uri, get_variable};

async fn connect(
    config: impl TryInto<Config, Error: Into<Error>>,
) -> (Arc<dyn Metastore>, Lakehouse) {
    let store = metastore::connect(config).await.unwrap();
    (store.clone(), Lakehouse::new(store, Arc::new(LocalStorage)))
}

async fn write_rows(directory: Location, rows: &str) -> Result<()> {
    LocalStorage
        .write(&directory.join("part-0")?, rows.into())
        .await
}
