//! Which files a purge deletes.

use iceberg::Catalog;
use iceberg::spec::{DataContentType, DataFileBuilder, DataFileFormat};
use iceberg::table::Table;
use metastore::{FileFormat, MetastoreExt, TableBuilder};

use crate::fixture::Fixture;
use crate::server::Backend;
use crate::tables::{append_files, append_row, parse_name};

/// Writes a file, and appends it to `table` if there is one.
async fn add_file(fixture: &Fixture, table: Option<&Table>, relative: &str) {
    let location = fixture.get_location(relative);
    let file = fixture
        .catalog
        .file_io()
        .new_output(location.replace("db/t/../../", ""))
        .unwrap();
    file.write("rows".into()).await.unwrap();
    let mut file = DataFileBuilder::default();
    file.content(DataContentType::Data)
        .file_format(DataFileFormat::Parquet)
        .file_path(location);
    if let Some(table) = table {
        let file = file.record_count(1).file_size_in_bytes(4).build().unwrap();
        append_files(&fixture.catalog, table, vec![file])
            .await
            .unwrap();
    }
}

#[tokio::test]
async fn imported_and_unreferenced_files_are_kept() {
    let fixture = Fixture::start(Backend::Hms).await;
    let data_path = fixture.get_location("data");
    let table = fixture
        .create_table("db.t", &[("write.data.path", &data_path)])
        .await;
    assert!(fixture.list_files().await[0].starts_with("data/"));
    add_file(&fixture, Some(&table), "db/t_old/imported").await;
    add_file(&fixture, Some(&table), "db/t/../../outside").await;
    add_file(&fixture, None, "db/t/data/unreferenced").await;
    fixture
        .catalog
        .purge_table(table.identifier())
        .await
        .unwrap();
    assert_eq!(
        fixture.list_files().await,
        ["db/t/data/unreferenced", "db/t_old/imported", "outside"]
    );
}

#[tokio::test]
async fn data_files_are_kept_if_gc_is_disabled() {
    let fixture = Fixture::start(Backend::Hms).await;
    let table = fixture
        .create_table("db.t", &[("gc.enabled", "FALSE")])
        .await;
    let mut expected = fixture.list_files().await;
    expected.retain(|path| path.ends_with(".parquet"));
    fixture
        .catalog
        .purge_table(table.identifier())
        .await
        .unwrap();
    assert_eq!((expected.len(), fixture.list_files().await), (1, expected));
}

#[tokio::test]
async fn files_that_another_entry_uses_are_kept() {
    let fixture = Fixture::start(Backend::Hms).await;
    let catalog = &fixture.catalog;
    let (registered, migrated) = (
        fixture.create_table("db.a", &[]).await,
        fixture.create_table("db.b", &[]).await,
    );
    let location = registered.metadata_location().unwrap().to_owned();
    catalog
        .register_table(&parse_name("db.copy"), location)
        .await
        .unwrap();
    let backup = TableBuilder::new(&"db.b_backup".parse().unwrap(), FileFormat::Parquet)
        .columns([("id", "bigint")]);
    fixture
        .memory
        .create_table(backup.location(fixture.get_location("db/b/data")).build())
        .await
        .unwrap();

    let files = fixture.list_files().await;
    for table in [registered, migrated] {
        catalog.purge_table(table.identifier()).await.unwrap();
        assert!(
            !fixture
                .memory
                .table_exists(&table.identifier().to_string().parse().unwrap())
                .await
                .unwrap()
        );
    }
    assert_eq!(fixture.list_files().await, files);
}

#[tokio::test]
async fn table_in_shared_directory_deletes_only_its_files() {
    let fixture = Fixture::start(Backend::Hms).await;
    let (catalog, name) = (&fixture.catalog, parse_name("db.t"));
    fixture.create_table("db.t", &[]).await;
    catalog
        .rename_table(&name, &parse_name("db.old"))
        .await
        .unwrap();
    let files = fixture.list_files().await;
    fixture.create_table("db.t", &[]).await;
    catalog.purge_table(&name).await.unwrap();
    assert_eq!(fixture.list_files().await, files);
}

#[tokio::test]
async fn expired_metadata_files_are_deleted_on_request() {
    let fixture = Fixture::start(Backend::Hms).await;
    let properties = [
        ("write.metadata.delete-after-commit.enabled", "true"),
        ("write.metadata.previous-versions-max", "1"),
        ("write.metadata.compression-codec", "gzip"),
    ];
    let table = fixture.create_table("db.t", &properties).await;
    append_row(&fixture.catalog, &table, 2).await.unwrap();
    let files = fixture.list_files().await;
    let files = files
        .iter()
        .filter(|path| path.ends_with(".gz.metadata.json"));
    assert_eq!(
        Vec::from_iter(files.map(|path| &path[..19])),
        ["db/t/metadata/00001", "db/t/metadata/00002"]
    );
    assert_eq!(fixture.read_ids("db.t").await, [1, 2]);
}
