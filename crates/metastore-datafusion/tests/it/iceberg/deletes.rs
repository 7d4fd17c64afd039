//! Equality deletes, and files that cannot be read. `spark_reads` has Spark's own deletes.

use std::sync::Arc;

use arrow_array_58::Int32Array;
use iceberg::TableUpdate;
use iceberg::spec::{
    DataContentType, DataFile, DataFileBuilder, DataFileFormat, ManifestListWriter,
    ManifestWriterBuilder, Snapshot, SnapshotReference, SnapshotRetention,
};
use serde_json::json;

use super::lake::{Lake, build_longs, build_struct_type};
use super::tables::{append_files, append_row, create_table, write_files};

/// `file`, with other contents and another format.
fn relabel_file(file: &DataFile, content: DataContentType, format: DataFileFormat) -> DataFile {
    let mut builder = DataFileBuilder::default();
    builder
        .content(content)
        .file_format(format)
        .file_path(file.file_path().to_owned());
    builder
        .record_count(file.record_count())
        .file_size_in_bytes(file.file_size_in_bytes());
    builder.equality_ids((content == DataContentType::EqualityDeletes).then(|| vec![1]));
    builder.build().unwrap()
}

/// Deletes the rows of `db.t` that equal `values`. iceberg-rust has no action for that.
async fn delete_equal(lake: &Lake, values: &[i32], format: DataFileFormat) {
    let table = lake.load("t").await;
    let (metadata, parent) = (
        table.metadata(),
        table.metadata().current_snapshot().unwrap(),
    );
    let (id, sequence_number) = (parent.snapshot_id() ^ 1, metadata.next_sequence_number());
    let [manifest_file, list_file] = ["manifest", "list"].map(|name| {
        let location = format!("{}/metadata/{name}-{id}.avro", metadata.location());
        table.file_io().new_output(location).unwrap()
    });
    let spec = (**metadata.default_partition_spec()).clone();
    let mut manifest =
        ManifestWriterBuilder::new(manifest_file, Some(id), table.current_schema_ref(), spec)
            .build_v2_deletes();
    let written = write_files(&table, vec![Arc::new(Int32Array::from(values.to_vec()))]).await;
    manifest
        .add_file(
            relabel_file(&written[0], DataContentType::EqualityDeletes, format),
            sequence_number,
        )
        .unwrap();

    let existing = table
        .manifest_list_reader(parent)
        .load()
        .await
        .unwrap()
        .consume_entries();
    let manifests = existing
        .into_iter()
        .chain([manifest.write_manifest_file().await.unwrap()]);
    let mut list =
        ManifestListWriter::v2(list_file.writer().await.unwrap(), id, None, sequence_number);
    list.add_manifests(manifests).unwrap();
    list.close().await.unwrap();
    let snapshot = Snapshot::builder()
        .with_snapshot_id(id)
        .with_sequence_number(sequence_number)
        .with_timestamp_ms(metadata.last_updated_ms())
        .with_manifest_list(list_file.location())
        .with_summary(parent.summary().clone())
        .with_schema_id(metadata.current_schema_id())
        .build();
    let reference = SnapshotReference::new(id, SnapshotRetention::branch(None, None, None));
    let updates = [
        TableUpdate::AddSnapshot { snapshot },
        TableUpdate::SetSnapshotRef {
            ref_name: "main".into(),
            reference,
        },
    ];
    lake.commit("t", &updates).await;
}

async fn start_with_deletes(format: DataFileFormat) -> Lake {
    let lake = Lake::start().await;
    lake.create("t", &[(1, "n", json!("int"))], None).await;
    lake.append("t", vec![Arc::new(Int32Array::from_iter_values(1..=9))])
        .await;
    delete_equal(&lake, &[1, 2, 3, 4, 5, 6, 9], format).await;
    lake.append("t", vec![Arc::new(Int32Array::from(vec![1]))])
        .await;
    lake
}

#[tokio::test]
async fn equality_deletes_apply_to_older_files() {
    let mut lake = start_with_deletes(DataFileFormat::Parquet).await;
    lake.assert_rows("SELECT n FROM t", &["1", "7", "8"]).await;
    lake.assert_rows("SELECT n FROM t LIMIT 3", &["1", "7", "8"])
        .await;
    lake.assert_rows("SELECT count(*) FROM t", &["3"]).await;
}

#[tokio::test]
async fn deletes_that_cannot_be_applied_are_an_error() {
    let mut lake = start_with_deletes(DataFileFormat::Avro).await;
    lake.sql
        .assert_error(
            "SELECT count(*) FROM t",
            &["db.t", "cannot apply its delete files", "avro"],
        )
        .await;
    for (column, cause) in [
        ((1, "n", json!("long")), "changed its type"),
        ((2, "m", json!("int")), "dropped"),
    ] {
        let mut lake = start_with_deletes(DataFileFormat::Parquet).await;
        lake.set_schema("t", &build_struct_type(&[column])).await;
        lake.sql
            .assert_error(
                "SELECT * FROM t",
                &["db.t", "cannot apply its delete files", cause],
            )
            .await;
    }
}

#[tokio::test]
async fn unreadable_file_and_insert_are_errors() {
    let mut lake = Lake::start().await;
    lake.create("orc", &[(1, "n", json!("long"))], None).await;
    let table = lake.load("orc").await;
    let file = relabel_file(
        &write_files(&table, vec![build_longs([1])]).await[0],
        DataContentType::Data,
        DataFileFormat::Orc,
    );
    append_files(&lake.catalog, &table, vec![file])
        .await
        .unwrap();
    lake.sql
        .assert_error("SELECT * FROM orc", &["db.orc", "only Parquet"])
        .await;

    let table = create_table(&lake.catalog, "db.t", &[]).await.unwrap();
    append_row(&lake.catalog, &table, 1).await.unwrap();
    lake.sql
        .assert_error("INSERT INTO t VALUES (2, 'x')", &["db.t", "iceberg"])
        .await;
    std::fs::remove_dir_all(lake.sql.get_path("t/data")).unwrap();
    lake.sql
        .assert_error("SELECT * FROM t", &["db.t", "/t/data/"])
        .await;
    std::fs::remove_dir_all(lake.sql.get_path("t/metadata")).unwrap();
    lake.sql
        .assert_error("SELECT * FROM t", &["db.t", ".metadata.json"])
        .await;
}
