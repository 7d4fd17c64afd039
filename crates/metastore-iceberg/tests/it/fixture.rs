//! A catalog on a mock, with the namespace `db` in a temporary directory.

use std::any::Any;
use std::collections::HashMap;
use std::sync::Arc;

use iceberg::table::Table;
use iceberg::{Catalog, CatalogBuilder, ErrorKind};
use metastore::storage::{LocalStorage, Storage};
use metastore::{Config, FileFormat, Metastore, MetastoreExt, MockHms, TableBuilder, TableName};
use metastore_iceberg::{IcebergCatalog, IcebergCatalogBuilder};
use tempfile::TempDir;

use crate::server::{Backend, Mock};
use crate::tables::{append_row, create_namespace, create_table, parse_name, read_ids};

pub(crate) struct Fixture {
    pub(crate) config: Config,
    pub(crate) catalog: IcebergCatalog,
    /// The mock's own state. A write to it takes no lock.
    pub(crate) memory: Arc<dyn Metastore>,
    pub(crate) directory: TempDir,
    mock: Box<dyn Any + Send + Sync>,
}

impl Fixture {
    pub(crate) async fn start(backend: Backend) -> Self {
        Self::start_with(backend, "memory://").await
    }

    /// `uri` has the settings of the mock's store.
    pub(crate) async fn start_with(backend: Backend, uri: &str) -> Self {
        let Mock {
            config,
            memory,
            warehouse: directory,
            server: mock,
        } = Mock::start(backend, uri).await;
        let catalog = IcebergCatalog::connect(&config).await.unwrap();
        create_namespace(&catalog, "db", &directory.path().join("db")).await;
        Self {
            config,
            catalog,
            memory,
            directory,
            mock,
        }
    }

    pub(crate) fn get_hms(&self) -> &MockHms {
        self.mock.downcast_ref().unwrap()
    }

    pub(crate) fn get_location(&self, relative: &str) -> String {
        format!("file:{}/{relative}", self.directory.path().display())
    }

    /// The paths of all files, relative to the temporary directory.
    pub(crate) async fn list_files(&self) -> Vec<String> {
        let files = LocalStorage
            .list(&self.get_location("").parse().unwrap())
            .await;
        files.unwrap().into_iter().map(|file| file.path).collect()
    }

    /// Creates a table with the row 1.
    pub(crate) async fn create_table(&self, name: &str, properties: &[(&str, &str)]) -> Table {
        let table = create_table(&self.catalog, name, properties).await.unwrap();
        append_row(&self.catalog, &table, 1).await.unwrap()
    }

    /// Creates the managed Hive table `db.<name>`, with one file.
    pub(crate) async fn create_hive_table(&self, name: &str) {
        let table = TableBuilder::new(&TableName::new("db", name), FileFormat::Text)
            .columns([("id", "int")]);
        self.memory.create_table(table.build()).await.unwrap();
        let file = self
            .get_location(&format!("db/{name}/part-0"))
            .parse()
            .unwrap();
        LocalStorage.write(&file, b"1\n".into()).await.unwrap();
    }

    pub(crate) async fn get_entry(&self, name: &str) -> metastore::Table {
        self.memory.load_table(name).await.unwrap()
    }

    /// The ids in a table, as a new client reads them.
    pub(crate) async fn read_ids(&self, name: &str) -> Vec<i64> {
        let catalog = build_catalog(self.memory.clone(), Config::new()).await;
        read_ids(&catalog.load_table(&parse_name(name)).await.unwrap()).await
    }
}

pub(crate) async fn build_catalog(store: Arc<dyn Metastore>, config: Config) -> IcebergCatalog {
    let builder = IcebergCatalogBuilder::default().with_store(store);
    builder
        .with_config(config)
        .load("test", HashMap::new())
        .await
        .unwrap()
}

#[track_caller]
pub(crate) fn assert_error<T>(
    result: iceberg::Result<T>,
    kind: ErrorKind,
    part: &str,
) -> iceberg::Error {
    let error = result.err().expect("the call must fail");
    assert_eq!(error.kind(), kind, "{error}");
    assert!(error.to_string().contains(part), "{error}");
    error
}
