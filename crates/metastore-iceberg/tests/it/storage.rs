//! iceberg-rust's `Storage` on local files, and on demand on a real S3 server and a real HDFS.

use std::sync::Arc;

use bytes::Bytes;
use iceberg::{Catalog, NamespaceIdent};
use metastore::Config;
use metastore_iceberg::IcebergCatalog;

use crate::shell::get_variable;
use crate::steps::{Disturbance, Steps};
use crate::tables::{append_row, create_table, read_ids, to_map};

async fn check_storage(keys: Config, root: &str) {
    let config = Config::from_uri("memory://")
        .unwrap()
        .merge(keys)
        .set("warehouse", root);
    let (catalog, storage) = (
        IcebergCatalog::connect(&config).await.unwrap(),
        metastore::open_storage(&config).unwrap(),
    );
    let file_io = catalog.file_io();

    // The second file is written in parts.
    for part_count in [1, 5] {
        let path = format!("{root}/files/a=b%2Fc d/{part_count}");
        let mut writer = file_io.new_output(&path).unwrap().writer().await.unwrap();
        for index in 0..part_count {
            writer.write(vec![index; 3 << 20].into()).await.unwrap();
        }
        let size = u64::from(part_count) * (3 << 20);
        assert_eq!(writer.close().await.unwrap().size, size);
        assert!(
            writer
                .write(Bytes::new())
                .await
                .unwrap_err()
                .to_string()
                .contains("closed")
        );

        let file = file_io.new_input(&path).unwrap();
        assert_eq!(file.metadata().await.unwrap().size, size);
        assert_eq!(file.read().await.unwrap().len() as u64, size);
        let reader = file.reader().await.unwrap();
        assert_eq!(
            reader.read(size - 2..size).await.unwrap(),
            vec![part_count - 1; 2]
        );
        assert!(
            reader
                .read(size - 2..size + 1)
                .await
                .unwrap_err()
                .to_string()
                .contains(&path)
        );
    }
    file_io
        .delete_prefix(format!("{root}/files"))
        .await
        .unwrap();

    catalog
        .create_namespace(&NamespaceIdent::new("db".into()), to_map(&[]))
        .await
        .unwrap();
    let table = create_table(&catalog, "db.t", &[]).await.unwrap();
    append_row(&catalog, &table, 1).await.unwrap();
    assert_eq!(
        read_ids(&append_row(&catalog, &table, 2).await.unwrap()).await,
        [1, 2]
    );
    let root = root.parse().unwrap();
    assert_eq!(storage.list(&root).await.unwrap().len(), 9);
    catalog.purge_table(table.identifier()).await.unwrap();
    assert_eq!(storage.list(&root).await.unwrap(), []);
}

#[tokio::test]
async fn local_files_work_through_any_storage() {
    let directory = tempfile::Builder::new()
        .prefix("iceberg")
        .tempdir()
        .unwrap();
    let root = format!("file:{}", directory.path().display());
    check_storage(Config::new(), &root).await;
    let custom = Steps::new(Disturbance::Failure, usize::MAX);
    check_storage(Config::new().with_storage(Arc::new(custom)), &root).await;
}

mod remote_files {
    use super::{Config, check_storage, get_variable};

    #[tokio::test]
    #[ignore = "needs an S3 server: cargo xtask interop storage"]
    async fn iceberg_works_on_s3() {
        let endpoint = format!("http://{}", get_variable("METASTORE_TEST_S3"));
        let keys = [
            ("s3.endpoint", &*endpoint),
            ("s3.access-key-id", "test-key"),
            ("s3.secret-access-key", "test-secret"),
        ];
        check_storage(Config::from_pairs(keys), "s3a://lake/iceberg").await;
    }

    #[tokio::test]
    #[ignore = "needs HDFS: cargo xtask interop storage"]
    async fn iceberg_works_on_hdfs() {
        check_storage(
            Config::new(),
            &format!("hdfs://{}/iceberg", get_variable("METASTORE_TEST_HDFS")),
        )
        .await;
    }
}
