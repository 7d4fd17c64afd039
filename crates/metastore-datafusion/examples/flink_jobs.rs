//! Runs a Flink script on the LAS mock, and one with Hudi tables on the DLF and Hive mocks.

use std::error::Error;
use std::sync::Arc;

use metastore::credentials::Credentials;
use metastore::dlf::mock::{MockDlf, MockOptions};
use metastore::las::LasMock;
use metastore::sql::{self, SessionCatalog};
use metastore::{Config, MemoryStore, MockHms};
use metastore_datafusion::Session;
use metastore_datafusion::datafusion::arrow::array::RecordBatch;
use metastore_datafusion::datafusion::arrow::util::pretty::print_batches;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

#[tokio::main]
async fn main() -> Result<()> {
    print_batches(&run_las_jobs().await?)?;
    Ok(print_batches(&run_dlf_hudi_jobs().await?)?)
}

pub(crate) async fn run_las_jobs() -> Result<Vec<RecordBatch>> {
    let las = LasMock::new(
        Credentials::new("example-id", "example-secret"),
        "cn-beijing",
    );
    let server = las.serve(MockHms::builder()).start().await?;
    run_script(
        include_str!("las_jobs.sql"),
        &[("lake", las.client_config(&server))],
    )
    .await
}

pub(crate) async fn run_dlf_hudi_jobs() -> Result<Vec<RecordBatch>> {
    let keys = Credentials::new("example-id", "example-secret");
    let dlf = MockDlf::start(Arc::new(MemoryStore::new()), keys, MockOptions::default()).await?;
    let hive = MockHms::start().await?;
    let catalogs = [
        ("dlf_catalog", dlf.config()),
        ("hive_catalog", Config::from_uri(&hive.uri())?),
    ];
    run_script(include_str!("dlf_hudi_jobs.sql"), &catalogs).await
}

/// A script for the real services would start with `CREATE CATALOG` statements instead.
async fn run_script(script: &str, configs: &[(&str, Config)]) -> Result<Vec<RecordBatch>> {
    let directory = tempfile::tempdir()?;
    let warehouse = format!("file:{}", directory.path().display());
    let mut catalogs = sql::Session::new();
    for (name, config) in configs {
        let config = config.clone().set("warehouse", &warehouse);
        let store = metastore::connect(&config).await?;
        catalogs.add_catalog(SessionCatalog::new(name, store, config)?)?;
    }
    Ok(Session::new(catalogs)
        .sql(&script.replace("{warehouse}", &warehouse))
        .await?)
}
