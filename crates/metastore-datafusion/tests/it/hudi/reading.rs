//! Timelines and file layouts that other writers leave, made by editing those of our writer.

use std::fs;

use apache_avro::types::Value;
use serde_json::json;

use super::{create_table, find_files, remove_table, select_rows, set_properties};
use crate::fixture::{Backend, Fixture};

const FUTURE: &str = "29990101000000000";

/// The file id and the instant in the path of a base file.
fn parse_path(path: &str) -> (&str, &str) {
    let name = path
        .rsplit('/')
        .next()
        .unwrap()
        .trim_end_matches(".parquet");
    (
        name.split('_').next().unwrap(),
        name.rsplit('_').next().unwrap(),
    )
}

fn move_file(fixture: &Fixture, from: &str, to: &str) {
    let from = fixture.get_path(&format!("t/{from}"));
    fixture.write_file(&format!("t/{to}"), fs::read(&from).unwrap());
    fs::remove_file(from).unwrap();
}

/// Two commits to one file group. Returns its id and their instants.
async fn write_two_versions(fixture: &mut Fixture) -> [String; 3] {
    remove_table(fixture).await;
    create_table(fixture, "").await;
    fixture
        .run("INSERT INTO t VALUES (1, 'old', 1, 'mon'); INSERT INTO t VALUES (1, 'new', 2, 'mon')")
        .await;
    let files = find_files(fixture, ".parquet").await;
    let [(file_id, first), (_, second)] = [0, 1].map(|index| parse_path(&files[index]));
    [file_id, first, second].map(str::to_owned)
}

#[tokio::test]
async fn only_completed_and_archived_commits_are_visible() {
    let mut fixture = Fixture::start(Backend::Hms).await;
    for (removed, expected) in [
        // The second is pending, and then left no instant. Last, the first is archived.
        (&[(1, "commit")][..], &["1|old|1|mon"][..]),
        (
            &[(1, "commit"), (1, "inflight"), (1, "commit.requested")],
            &["1|old|1|mon"],
        ),
        (&[(0, "commit"), (1, "commit")], &[]),
        (
            &[(0, "commit"), (0, "inflight"), (0, "commit.requested")],
            &["1|new|2|mon"],
        ),
    ] {
        let [_, times @ ..] = write_two_versions(&mut fixture).await;
        for (index, suffix) in removed {
            fs::remove_file(fixture.get_path(&format!("t/.hoodie/{}.{suffix}", times[*index])))
                .unwrap();
        }
        assert_eq!(select_rows(&mut fixture).await, expected, "{removed:?}");
    }
}

#[tokio::test]
async fn version_8_timeline_has_completion_times_and_avro_metadata() {
    let mut fixture = Fixture::start(Backend::Hms).await;
    let [file_id, times @ ..] = write_two_versions(&mut fixture).await;
    fixture
        .run("INSERT INTO t VALUES (2, 'other', 1, 'tue')")
        .await;
    set_properties(&fixture, "hoodie.table.version=8");
    for path in find_files(&fixture, ".commit").await {
        let time = path
            .trim_start_matches(".hoodie/")
            .trim_end_matches(".commit");
        move_file(
            &fixture,
            &path,
            &format!(".hoodie/timeline/{time}_{time}.commit"),
        );
    }
    fixture.write_file(&format!("t/.hoodie/timeline/{}.inflight", times[1]), "");
    fixture.write_file(
        &format!("t/.hoodie/timeline/{FUTURE}.clustering.requested"),
        "",
    );
    assert_eq!(
        select_rows(&mut fixture).await,
        ["1|new|2|mon", "2|other|1|tue"]
    );

    let ids = json!(["null", {"type": "map", "values": {"type": "array", "items": "string"}}]);
    let schema = json!({"type": "record", "name": "r", "fields": [{"name": "partitionToReplaceFileIds", "type": ids}]});
    let schema = apache_avro::Schema::parse(schema).unwrap();
    let record = Value::try_from(json!({"partitionToReplaceFileIds": {"mon": [file_id]}})).unwrap();
    let mut writer = apache_avro::Writer::new(&schema, Vec::new()).unwrap();
    writer
        .append_value(record.resolve(&schema).unwrap())
        .unwrap();
    let path = format!("t/.hoodie/timeline/{FUTURE}_{FUTURE}.replacecommit");
    fixture.write_file(&path, writer.into_inner().unwrap());
    assert_eq!(select_rows(&mut fixture).await, ["2|other|1|tue"]);

    fixture.write_file(&path, b"Obj\x01 truncated");
    fixture
        .assert_error(
            "SELECT * FROM t",
            &["db.t", "invalid commit metadata", "replacecommit"],
        )
        .await;
}

#[tokio::test]
async fn merge_on_read_snapshot_is_read_only_without_unmerged_logs() {
    let mut fixture = Fixture::start(Backend::Hms).await;
    let [file_id, first, second] = write_two_versions(&mut fixture).await;
    set_properties(&fixture, "hoodie.table.type=MERGE_ON_READ");
    fixture.write_file(
        &format!("t/mon/.{file_id}_{first}.log.1_0-1-0"),
        "compacted",
    );
    assert_eq!(select_rows(&mut fixture).await, ["1|new|2|mon"]);

    // A pending compaction has begun its base file, and later deltas go to its file slice.
    fixture.write_file(&format!("t/.hoodie/{FUTURE}.compaction.inflight"), "");
    fixture.write_file(
        &format!("t/mon/{file_id}_0-1-0_{FUTURE}.parquet"),
        "partial",
    );
    for time in [&second, FUTURE] {
        let log = format!("mon/.{file_id}_{time}.log.1_0-1-0");
        fixture.write_file(&format!("t/{log}"), "delta");
        fixture
            .assert_error("SELECT * FROM t", &["db.t", "merge-on-read snapshot", &log])
            .await;
        assert_eq!(
            fixture.run("SELECT * FROM t WHERE day = 'tue'").await,
            [""; 0]
        );
        move_file(&fixture, &log, "elsewhere");
    }
    fixture.write_file(&format!("t/mon/.{file_id}_{second}.log.1_0-1-0"), "delta");
    fixture.run("ALTER TABLE t SET TBLPROPERTIES ('flink.hoodie.datasource.query.type' = 'read_optimized')").await;
    assert_eq!(select_rows(&mut fixture).await, ["1|new|2|mon"]);
}

#[tokio::test]
async fn conditions_prune_partitions_and_keep_values_with_slashes() {
    let mut fixture = Fixture::start(Backend::Hms).await;
    create_table(
        &mut fixture,
        ", 'hoodie.datasource.write.partitionpath.urlencode' = 'true'",
    )
    .await;
    fixture.run("INSERT INTO t VALUES (1, 'a', 1, '2024/06'), (2, 'b', 1, 'mon'), (3, 'c', 1, NULL), (4, 'd', 1, 'corrupt')").await;
    set_properties(
        &fixture,
        "hoodie.datasource.write.partitionpath.urlencode=false",
    );
    fs::create_dir(fixture.get_path("t/2024")).unwrap();
    fs::rename(
        fixture.get_path("t/2024%2F06"),
        fixture.get_path("t/2024/06"),
    )
    .unwrap();
    let files = find_files(&fixture, ".parquet").await;
    let corrupt = files
        .iter()
        .find(|path| path.starts_with("corrupt"))
        .unwrap();
    fixture.write_file(&format!("t/{corrupt}"), "not Parquet");
    fixture.assert_error("SELECT * FROM t", &[corrupt]).await;
    for (condition, expected) in [
        ("day = 'mon'", &["2"][..]),
        ("day = '2024/06'", &["1"]),
        ("day > '2024' AND day < '2025'", &["1"]),
        ("day NOT IN ('2024', 'corrupt')", &["1", "2"]),
        ("day LIKE '%06'", &["1"]),
        ("length(day) = 3", &["2"]),
        ("day IS NULL", &["3"]),
    ] {
        let rows = fixture
            .run(&format!("SELECT id FROM t WHERE {condition} ORDER BY id"))
            .await;
        assert_eq!(rows, expected, "{condition}");
    }
}

#[tokio::test]
async fn older_files_are_read_and_rewritten_with_the_latest_schema() {
    let mut fixture = Fixture::start(Backend::Hms).await;
    let [.., second] = write_two_versions(&mut fixture).await;
    let field = |name, avro_type| json!({"name": name, "type": ["null", avro_type]});
    let fields = [
        ("id", "long"),
        ("note", "string"),
        ("ts", "double"),
        ("day", "string"),
        ("added", "int"),
    ];
    let schema = json!({"type": "record", "name": "r", "fields": fields.map(|(name, avro_type)| field(name, avro_type))});
    let commit = json!({"extraMetadata": {"schema": schema.to_string()}});
    fixture.write_file(&format!("t/.hoodie/{second}.commit"), commit.to_string());
    assert_eq!(select_rows(&mut fixture).await, ["1|new|2.0|mon|NULL"]);
    fixture
        .run("INSERT INTO t VALUES (1, 'late', 1.5, 'mon', 7), (5000000000, 'b', 1.5, 'mon', 7)")
        .await;
    assert_eq!(
        select_rows(&mut fixture).await,
        ["1|new|2.0|mon|NULL", "5000000000|b|1.5|mon|7"]
    );
    assert!(
        fixture
            .run("DESCRIBE t")
            .await
            .iter()
            .any(|row| row.starts_with("added|int"))
    );
}

#[tokio::test]
async fn unreadable_tables_are_rejected_by_name_and_cause() {
    let mut fixture = Fixture::start(Backend::Hms).await;
    let recursive =
        r#"{"type":"record","name":"r","fields":[{"name":"next","type":["null","r"]}]}"#;
    for (property, cause) in [
        ("hoodie.table.version=5", "version is 5"),
        ("hoodie.table.base.file.format=ORC", "not Parquet"),
        ("hoodie.bootstrap.base.path=/old", "bootstrapped"),
        (
            &format!("hoodie.table.create.schema={recursive}"),
            "64 levels",
        ),
        (
            r#"hoodie.table.create.schema={"fields":[{"name":"u","type":["int","string"]}]}"#,
            "\"u\"",
        ),
    ] {
        remove_table(&mut fixture).await;
        create_table(&mut fixture, "").await;
        set_properties(&fixture, property);
        fixture
            .assert_error("SELECT * FROM t", &["db.t", cause])
            .await;
    }
    remove_table(&mut fixture).await;
    create_table(&mut fixture, ", 'read.start-commit' = 'earliest'").await;
    fixture
        .assert_error("SELECT * FROM t", &["db.t", "read.start-commit"])
        .await;

    write_two_versions(&mut fixture).await;
    let history = json!({"schemas": [{"fields": [{"id": 6, "name": "note"}]}, {"fields": [{"id": 6, "name": "text"}]}]});
    fixture.write_file("t/.hoodie/.schema/1.schemacommit", history.to_string());
    fixture
        .assert_error("SELECT * FROM t", &["db.t", "\"note\" was renamed"])
        .await;
    fs::remove_dir_all(fixture.get_path("t")).unwrap();
    fixture
        .assert_error(
            "SELECT * FROM t",
            &["db.t", "has no .hoodie/hoodie.properties"],
        )
        .await;
}
