//! Flink's scripts on real servers, and beside real Flink.

use std::collections::BTreeSet;
use std::io::Write;

use metastore::prelude::*;
use metastore::thrift::json;
use metastore::{Filter, Metastore, TableName};
use serde_json::Value;

use super::fixture::{Backend, FileSystem, Fixture};
use super::jobs::{Runner, check_hudi_jobs, check_las_jobs};
use super::kills::{APPENDED, KilledTable, UPSERTED, check_kills};
use crate::get_hive_uri;
use crate::shell::Shell;

const KILL_COUNT: u64 = 50;
const TABLES: &str = "
    CREATE TABLE {db}.people (name STRING, age INT) STORED AS PARQUET;
    CREATE TABLE {db}.people_by_date (name STRING, age INT) PARTITIONED BY (`date` STRING) STORED AS PARQUET;
    CREATE TABLE {db}.readings (tag STRING, n INT, x DOUBLE, ok BOOLEAN)
        PARTITIONED BY (`day` STRING, `hour` STRING) STORED AS PARQUET;
    CREATE TABLE {db}.members (id INT, name STRING)";
const HUDI_OPTIONS: &str = "'connector' = 'hudi', 'table.type' = 'COPY_ON_WRITE',
    'hive_sync.enable' = 'true', 'hive_sync.mode' = 'hms', 'hive_sync.db' = '{db}',
    'hive_sync.metastore.uris' = '{uri}', 'hoodie.embed.timeline.server' = 'false'";
/// The scripts' statements with sequences for the random values. Flink overwrites only in batch mode,
/// and cannot sync a partitioned table into the entry that defines it.
const JOBS: [(&str, &str); 2] = [
    (
        "batch",
        "INSERT INTO lake.{db}.people SELECT 'Ada', 36;
        INSERT OVERWRITE lake.{db}.people SELECT 'Bo', 41;
        INSERT INTO lake.{db}.people_by_date PARTITION (`date` = '2025-03-01') SELECT 'Ada', 36;
        INSERT OVERWRITE lake.{db}.people_by_date PARTITION (`date` = '2025-03-01') SELECT 'Bo', 41;
        INSERT INTO lake.{db}.members VALUES (2, 'Bo'), (3, 'Cy'), (99, 'Di')",
    ),
    (
        "streaming",
        "CREATE TABLE ticks (tag STRING, n INT, x DOUBLE, ok AS MOD(n, 3) = 0) WITH (
            'connector' = 'datagen', 'rows-per-second' = '5',
            'fields.tag.kind' = 'sequence', 'fields.tag.start' = '100', 'fields.tag.end' = '200',
            'fields.n.kind' = 'sequence', 'fields.n.start' = '1', 'fields.n.end' = '12',
            'fields.x.kind' = 'sequence', 'fields.x.start' = '-3', 'fields.x.end' = '200');
        INSERT INTO lake.{db}.readings /*+ OPTIONS('sink.partition-commit.policy.kind' = 'metastore,success-file') */
        SELECT tag, n, x, ok, CAST(DATE '2025-03-01' AS STRING), CAST(MOD(n, 2) AS STRING) FROM ticks;
        CREATE TABLE lake.{db}.scores (id INT NOT NULL, score INT, ts BIGINT) WITH ({hudi},
            'path' = '{root}/{db}.db/scores', 'hive_sync.table' = 'scores',
            'hoodie.datasource.write.recordkey.field' = 'id');
        INSERT INTO lake.{db}.scores SELECT MOD(n, 5), n * 10, n FROM default_catalog.default_database.ticks;
        CREATE TABLE lake.{db}.named_scores (id INT NOT NULL, name STRING, score INT, ts BIGINT) WITH ({hudi},
            'path' = '{root}/{db}.db/named_scores', 'hive_sync.table' = 'named_scores',
            'hoodie.datasource.write.recordkey.field' = 'id');
        INSERT INTO lake.{db}.named_scores
        SELECT s.id, name, score, ts FROM lake.{db}.scores s JOIN lake.{db}.members m ON s.id = m.id;
        CREATE TABLE lake.{db}.prices (id INT, price DECIMAL(9, 2), shop STRING, PRIMARY KEY (id) NOT ENFORCED)
        PARTITIONED BY (shop) WITH ({hudi}, 'path' = '{root}/{db}.db/prices', 'hive_sync.table' = 'synced_prices');
        INSERT INTO lake.{db}.prices VALUES (1, 1.5, 'north'), (2, 2.5, 'south')",
    ),
];
/// Each table with its number of rows.
const RESULTS: [(&str, usize); 7] = [
    ("people", 1),
    ("people_by_date", 1),
    ("members", 3),
    ("readings", 12),
    ("scores", 5),
    ("named_scores", 2),
    ("prices", 2),
];
/// The fields and properties that hold a time, the writer's identity, or statistics of the files.
const VARIABLE_KEYS: [&str; 12] = [
    "createTime",
    "lastAccessTime",
    "last_commit_completion_time_sync",
    "last_commit_time_sync",
    "transient_lastDdlTime",
    "metastore.write.id",
    "owner",
    "COLUMN_STATS_ACCURATE",
    "numFiles",
    "numRows",
    "rawDataSize",
    "totalSize",
];

/// What only Flink's entries have (`-`), and only ours (`+`). Our Hudi tables are external, as those
/// that Hudi's sync creates are, so that a `DROP` does not delete a path that the entry does not own.
const EXPECTED_DIFFERENCES: [&str; 12] = [
    "-scores /sd/numBuckets=-1",
    r#"-scores /tableType="MANAGED_TABLE""#,
    r#"+scores /parameters/EXTERNAL="TRUE""#,
    "+scores /sd/numBuckets=0",
    r#"+scores /tableType="EXTERNAL_TABLE""#,
    "-named_scores /sd/numBuckets=-1",
    r#"-named_scores /tableType="MANAGED_TABLE""#,
    r#"+named_scores /parameters/EXTERNAL="TRUE""#,
    "+named_scores /sd/numBuckets=0",
    r#"+named_scores /tableType="EXTERNAL_TABLE""#,
    r#"-prices /parameters/flink.schema.primary-key.name="PK_3386""#,
    r#"+prices /parameters/flink.schema.primary-key.name="PK_id""#,
];

fn list_setups() -> impl Iterator<Item = (Backend, FileSystem, Runner)> {
    let backends = [Backend::Las, Backend::Dlf, Backend::RealHive].into_iter();
    let pairs = backends
        .flat_map(|backend| [FileSystem::Local, FileSystem::S3].map(|files| (backend, files)));
    let setups = pairs.flat_map(|(backend, files)| {
        [Runner::Process, Runner::Session].map(|runner| (backend, files, runner))
    });
    setups.inspect(|setup| println!("{setup:?}"))
}

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
#[ignore = "needs Hive and an S3 server: cargo xtask interop engines"]
async fn job_script_of_las_runs_on_every_backend() {
    for (backend, file_system, runner) in list_setups() {
        check_las_jobs(backend, file_system, runner).await;
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
#[ignore = "needs Hive and an S3 server: cargo xtask interop engines"]
async fn job_script_of_dlf_runs_on_every_backend() {
    for (backend, file_system, runner) in list_setups() {
        check_hudi_jobs(backend, file_system, runner).await;
    }
}

async fn check_kills_on_hive(table: &KilledTable) {
    let seed = std::env::var("METASTORE_KILL_SEED").map_or(1, |seed| seed.parse().unwrap());
    let locked_count = check_kills(Backend::RealHive, table, KILL_COUNT, seed).await;
    // Unlike `eprintln!`, this is not captured.
    _ = writeln!(
        std::io::stderr(),
        "{locked_count} of {KILL_COUNT} kills left a lock"
    );
    assert!(
        locked_count >= KILL_COUNT / 10,
        "too few kills interrupted a commit"
    );
}

#[tokio::test]
#[ignore = "needs Hive: cargo xtask interop engines"]
async fn kills_of_a_streaming_insert_leave_whole_commits() {
    check_kills_on_hive(&APPENDED).await;
}

#[tokio::test]
#[ignore = "needs Hive: cargo xtask interop engines"]
async fn kills_of_a_hudi_upsert_leave_whole_commits() {
    check_kills_on_hive(&UPSERTED).await;
}

/// Adds a `path=value` line for each value in `value`.
fn flatten_value(path: &str, value: &Value, lines: &mut BTreeSet<String>) {
    match value {
        Value::Array(elements) => {
            for (index, element) in elements.iter().enumerate() {
                flatten_value(&format!("{path}/{index}"), element, lines);
            }
        }
        Value::Object(fields) => {
            for (key, field) in fields
                .iter()
                .filter(|(key, _)| !VARIABLE_KEYS.contains(&key.as_str()))
            {
                flatten_value(&format!("{path}/{key}"), field, lines);
            }
        }
        _ => _ = lines.insert(format!("{path}={value}")),
    }
}

/// The entries of a table and of its partitions, without the database's name.
async fn read_entries(store: &dyn Metastore, database: &str, name: &str) -> BTreeSet<String> {
    let table = store
        .get_table(&TableName::new(database, name))
        .await
        .unwrap();
    let mut entries = vec![(String::new(), json::to_string(&table))];
    if !table.partition_keys().is_empty() {
        let mut partitions = store.partitions(&table, Filter::all());
        while let Some(partition) = partitions.try_next().await.unwrap() {
            entries.push((
                table.partition_name(partition.values()).unwrap(),
                json::to_string(&partition),
            ));
        }
    }
    let mut lines = BTreeSet::new();
    for (path, text) in entries {
        flatten_value(
            &path,
            &text.replace(database, "db").parse().unwrap(),
            &mut lines,
        );
    }
    lines
}

#[tokio::test]
#[ignore = "needs Flink and Hive: cargo xtask interop engines"]
async fn job_results_equal_those_of_flink() {
    let mut fixture = Fixture::new(FileSystem::Local);
    fixture.add_catalog("lake", Backend::RealHive, "").await;
    let (root, uri) = (fixture.root.clone(), get_hive_uri());
    let fill = |text: &str, database| {
        let text = text
            .replace("{hudi}", HUDI_OPTIONS)
            .replace("{db}", database);
        text.replace("{root}", &root).replace("{uri}", &uri)
    };
    let databases @ [flink_database, our_database] = ["by_flink", "by_metastore"];
    for database in databases {
        fixture.create_database("lake", database).await;
        fixture.run(&fill(TABLES, database)).await;
    }
    let (flink, home) = (Shell::start("FLINK", &[]), tempfile::tempdir().unwrap());
    for (mode, script) in JOBS {
        flink.start_flink_session(mode, "lake", &uri, home.path());
        for statement in fill(script, flink_database).split(';') {
            flink.run(statement.trim());
        }
        let settings = format!(
            "SET execution.runtime-mode = {mode}; SET execution.checkpointing.interval = 1s"
        );
        fixture
            .run(&format!("{settings}; {}", fill(script, our_database)))
            .await;
    }

    let store = fixture.session.catalogs().catalogs()[0].store().clone();
    for (table, row_count) in RESULTS {
        let [flink_query, our_query] =
            databases.map(|database| format!("SELECT * FROM lake.{database}.{table}"));
        let mut expected = flink.run(&flink_query);
        expected.sort();
        assert_eq!(expected.len(), row_count, "{table}");
        flink.assert_rows(&our_query, &expected);
        for query in [flink_query, our_query] {
            let mut rows = fixture.run(&query).await;
            rows.sort();
            assert_eq!(rows, expected, "{query}");
        }
    }

    let mut differences = Vec::new();
    for table in RESULTS
        .map(|(table, _)| table)
        .into_iter()
        .chain(["synced_prices"])
    {
        let mut theirs = read_entries(&*store, flink_database, table).await;
        let mut ours = read_entries(&*store, our_database, table).await;
        // Flink's entry has only its own properties. Ours is also one that Spark and Hive can read.
        if table == "prices" {
            for lines in [&mut theirs, &mut ours] {
                lines.retain(|line| line.starts_with("/parameters/flink."));
            }
        }
        differences.extend(
            theirs
                .difference(&ours)
                .map(|line| format!("-{table} {line}")),
        );
        differences.extend(
            ours.difference(&theirs)
                .map(|line| format!("+{table} {line}")),
        );
    }
    assert!(
        differences == EXPECTED_DIFFERENCES,
        "{}",
        differences.join("\n")
    );
}
