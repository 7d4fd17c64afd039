//! Tables and rows that we cannot write correctly. No file may be written for them.

use super::{create_table, remove_table, set_properties};
use crate::fixture::{Backend, Fixture};
use crate::insert::list_files;

const INSERT: &str = "INSERT INTO t VALUES (1, 'a', 1, 'mon')";

async fn assert_rejected(fixture: &mut Fixture, statement: &str, cause: &str) {
    let files = list_files(fixture, "").await;
    fixture.assert_error(statement, &["db.t", cause]).await;
    assert_eq!(list_files(fixture, "").await, files, "{statement}");
}

#[tokio::test]
async fn create_rejects_what_it_cannot_write() {
    let mut fixture = Fixture::start(Backend::Hms).await;
    let key = "id INT PRIMARY KEY NOT ENFORCED";
    for (columns, options, cause) in [
        ("id INT", "", "needs a PRIMARY KEY"),
        (
            "id DOUBLE PRIMARY KEY NOT ENFORCED",
            "",
            "\"id\" has the type double",
        ),
        (
            &format!("{key}, m MAP<INT, INT>"),
            "",
            "no type map<int,int>",
        ),
        (&format!("{key}, `a b` INT"), "", "invalid name \"a b\""),
        (&format!("{key}, at TIMESTAMP(9)"), "", "at most 6 digits"),
        (
            key,
            ", 'table.type' = 'MERGE_ON_READ'",
            "'table.type' is 'MERGE_ON_READ'",
        ),
        (key, ", 'index.type' = 'BUCKET'", "'index.type' is 'BUCKET'"),
        (
            key,
            ", 'hoodie.metadata.enable' = 'true'",
            "metadata.enabled",
        ),
        (
            key,
            ", 'payload.class' = 'com.example.Payload'",
            "com.example.Payload",
        ),
        (key, ", 'precombine.field' = 'missing'", "\"missing\""),
        (
            key,
            ", 'hoodie.datasource.write.keygenerator.class' = 'com.example.Keys'",
            "com.example.Keys",
        ),
        (
            &format!("{key}, n INT"),
            ", 'hoodie.datasource.write.recordkey.field' = 'n'",
            "contradicts",
        ),
        (
            key,
            ", 'hive_sync.metastore.uris' = 'thrift://127.0.0.1:1'",
            "another metastore",
        ),
        (
            key,
            ", 'write.partition.format' = 'yyyy'",
            "write.partition.format",
        ),
    ] {
        let statement = format!("CREATE TABLE t ({columns}) WITH ('connector' = 'hudi' {options})");
        assert_rejected(&mut fixture, &statement, cause).await;
    }
    fixture.write_file("t/part-0", "1");
    let statement = format!("CREATE TABLE t ({key}) WITH ('connector' = 'hudi')");
    assert_rejected(&mut fixture, &statement, "has data files").await;
    assert_eq!(fixture.run("SHOW TABLES").await, [""; 0]);
}

#[tokio::test]
async fn insert_rejects_a_table_that_it_would_damage() {
    let mut fixture = Fixture::start(Backend::Hms).await;
    let bucket_commit = r#"{"partitionToWriteStats": {"mon": [{"fileId": "00000003-aaaa-0"}]}}"#;
    for (property, path, contents, cause) in [
        ("hoodie.table.version=8", "", "", "only version 6"),
        (
            "hoodie.table.type=MERGE_ON_READ",
            "",
            "",
            "not copy-on-write",
        ),
        (
            "hoodie.table.metadata.partitions=files",
            "",
            "",
            "metadata table",
        ),
        (
            "hoodie.table.cdc.enabled=true",
            "",
            "",
            "change data capture",
        ),
        ("hoodie.populate.meta.fields=false", "", "", "record keys"),
        ("hoodie.table.recordkey.fields=", "", "", "no record key"),
        (
            "hoodie.table.keygenerator.class=org.apache.hudi.keygen.CustomKeyGenerator",
            "",
            "",
            "CustomKeyGenerator",
        ),
        (
            "",
            "metadata/.hoodie/hoodie.properties",
            "",
            "metadata table",
        ),
        ("", ".schema/1.schemacommit", "{}", "schema-on-read"),
        (
            "",
            "20240601120000000.commit",
            bucket_commit,
            "bucket index",
        ),
        (
            "",
            "20240601120000000.inflight",
            "",
            "pending commit 20240601120000000",
        ),
        (
            "",
            "20240601120000000.replacecommit.requested",
            "",
            "pending replacecommit",
        ),
        (
            "",
            "20240601120000000.restore.inflight",
            "",
            "pending restore",
        ),
    ] {
        remove_table(&mut fixture).await;
        create_table(&mut fixture, "").await;
        set_properties(&fixture, property);
        if !path.is_empty() {
            fixture.write_file(&format!("t/.hoodie/{path}"), contents);
        }
        assert_rejected(&mut fixture, INSERT, cause).await;
    }
}

#[tokio::test]
async fn insert_rejects_invalid_rows_and_hints() {
    let mut fixture = Fixture::start(Backend::Hms).await;
    create_table(&mut fixture, "").await;
    fixture.run("CREATE TABLE plain (n INT)").await;
    for (rest, cause) in [
        (
            "/*+ OPTIONS('hive_sync.enable' = 'true', 'hive_sync.table' = 'plain') */ VALUES (1, 'a', 1, 'mon')",
            "db.plain, which is another table",
        ),
        ("VALUES (NULL, 'a', 1, 'mon')", "\"id\" is NOT NULL"),
        ("VALUES (1, 'a', NULL, 'mon')", "\"ts\" is NULL"),
        ("VALUES (1, 'a', 1, 'a/../../b')", "urlencode"),
        ("VALUES (1, 'a', 1, '.hoodie')", "hidden directory"),
        (
            "/*+ OPTIONS('write.operation' = 'delete') */ VALUES (1, 'a', 1, 'mon')",
            "'delete'",
        ),
        (
            "/*+ OPTIONS('path' = 'file:/elsewhere') */ VALUES (1, 'a', 1, 'mon')",
            "'path'",
        ),
        (
            "/*+ OPTIONS('sink.parallelism2' = '1') */ VALUES (1, 'a', 1, 'mon')",
            "sink.parallelism2",
        ),
    ] {
        assert_rejected(&mut fixture, &format!("INSERT INTO t {rest}"), cause).await;
    }
    remove_table(&mut fixture).await;
    fixture
        .run("CREATE TABLE t (uuid STRING, n INT) WITH ('connector' = 'hudi')")
        .await;
    for key in ["''", "NULL"] {
        assert_rejected(
            &mut fixture,
            &format!("INSERT INTO t VALUES ({key}, 1)"),
            "(uuid) is NULL or empty",
        )
        .await;
    }
}
