//! The builder's properties, and secrets.

use std::collections::HashMap;
use std::sync::Arc;

use iceberg::ErrorKind::{DataInvalid, FeatureUnsupported};
use iceberg::io::{FileIO, LocalFsStorageFactory, Storage, StorageConfig, StorageFactory};
use iceberg::{Catalog, CatalogBuilder, NamespaceIdent, Result};
use metastore::MockHms;
use metastore_iceberg::{IcebergCatalog, IcebergCatalogBuilder};
use serde::{Deserialize, Serialize};

use crate::fixture::{Fixture, assert_error};
use crate::server::{Backend, SECRET};
use crate::tables::{append_row, create_table, parse_name, read_ids, to_map};

async fn load_catalog(properties: &[(&str, &str)]) -> Result<IcebergCatalog> {
    IcebergCatalogBuilder::default()
        .load("hms", to_map(properties))
        .await
}

/// Local files, if it is given exactly these properties.
#[derive(Debug, Serialize, Deserialize)]
struct CheckingFactory(HashMap<String, String>);

#[typetag::serde]
impl StorageFactory for CheckingFactory {
    fn build(&self, config: &StorageConfig) -> Result<Arc<dyn Storage>> {
        assert_eq!(config.props(), &self.0);
        LocalFsStorageFactory.build(config)
    }
}

#[tokio::test]
async fn properties_and_factory_of_iceberg_catalog_hms_work() {
    let hms = MockHms::builder().framed(true).start().await.unwrap();
    let (address, directory) = (
        hms.uri().replace("thrift://", ""),
        tempfile::tempdir().unwrap(),
    );
    let warehouse = format!("file:{}", directory.path().display());
    let properties = [
        ("s3.secret-access-key", SECRET),
        ("uri", &address),
        ("thrift_transport", "Framed"),
        ("warehouse", &warehouse),
    ];
    let builder = IcebergCatalogBuilder::default()
        .with_storage_factory(Arc::new(CheckingFactory(to_map(&properties[..1]))));
    assert!(!format!("{builder:?}").contains(SECRET));
    let catalog = builder.load("hms", to_map(&properties)).await.unwrap();

    catalog
        .create_namespace(&NamespaceIdent::new("db".into()), to_map(&[]))
        .await
        .unwrap();
    let table = create_table(&catalog, "db.t", &[]).await.unwrap();
    assert_eq!(table.metadata().location(), format!("{warehouse}/db.db/t"));
    assert_eq!(
        read_ids(&append_row(&catalog, &table, 1).await.unwrap()).await,
        [1]
    );
    assert!(!format!("{catalog:?} {table:?}").contains(SECRET));
    assert_error(
        table.file_io().serialize_all(),
        DataInvalid,
        "may contain credentials",
    );
}

#[tokio::test]
async fn invalid_property_is_named() {
    assert_error(
        load_catalog(&[]).await,
        DataInvalid,
        "no metastore is configured",
    );
    for key in [
        "thrift_transport",
        "iceberg.engine.hive.lock-enabled",
        "iceberg.hive.lock-timeout-ms",
    ] {
        assert_error(
            load_catalog(&[("uri", "memory://"), (key, "frammed")]).await,
            DataInvalid,
            key,
        );
    }
}

#[tokio::test]
async fn secrets_reach_no_output() {
    for backend in [Backend::Las, Backend::Dlf] {
        let fixture = Fixture::start(backend).await;
        let endpoint = "http://127.0.0.1:1";
        let properties = to_map(&[
            ("s3.endpoint", endpoint),
            ("s3.access-key-id", "id"),
            ("s3.secret-access-key", SECRET),
            ("s3.session-token", SECRET),
            ("oss.endpoint", endpoint),
            ("oss.access-key-id", "id"),
            ("oss.access-key-secret", SECRET),
        ]);
        let builder = IcebergCatalogBuilder::default().with_config(fixture.config.clone());
        let mut output = format!("{builder:?}");
        let catalog = builder.load("test", properties).await.unwrap();
        let table = create_table(&catalog, "db.t", &[]).await.unwrap();
        let location = format!("s3://id:{SECRET}@bucket/v1.metadata.json");
        let error = assert_error(
            catalog.register_table(&parse_name("db.u"), location).await,
            DataInvalid,
            "password",
        );
        let serialized = table.file_io().serialize_all().unwrap();
        output += &format!(
            "{catalog:?} {table:?} {error:#?} {}",
            String::from_utf8_lossy(&serialized)
        );
        assert!(
            output.contains("Oss") && !output.contains(SECRET),
            "{output}"
        );

        let file_io = FileIO::deserialize_all(&serialized).unwrap();
        assert!(
            file_io
                .exists(table.metadata_location().unwrap())
                .await
                .unwrap()
        );
    }
}

/// No request is made, to the bucket or for credentials.
#[tokio::test]
async fn object_store_without_keys_is_unsupported() {
    let catalog = load_catalog(&[("uri", "memory://"), ("s3.endpoint", "http://127.0.0.1:1")])
        .await
        .unwrap();
    let file = catalog.file_io().new_input("s3://bucket/file").unwrap();
    assert_error(file.read().await, FeatureUnsupported, "s3://bucket/file");
    assert_error(
        file.metadata().await,
        FeatureUnsupported,
        "s3://bucket/file",
    );
    assert_error(
        file.reader().await.unwrap().read(0..1).await,
        FeatureUnsupported,
        "s3://bucket/file",
    );
}
