//! Real Spark, Flink and Hive read and extend our tables, and we read theirs.

use std::fs;

use metastore::Config;

use crate::fixture::Fixture;
use crate::get_hive_uri;
use crate::insert::list_files;
use crate::insert_faults::open_session;
use crate::insert_faults::storage::HookedStorage;
use crate::shell::{HUDI_SESSION, Shell};

/// The tables of the DLF job, one with every type, one with complex keys, and one with a history.
const OUR_TABLES: &str = "
    CREATE TABLE source_rows (uuid int, score int, ts bigint) WITH ('connector' = 'datagen', 'number-of-rows' = '3',
      'fields.uuid.kind' = 'sequence', 'fields.uuid.start' = '1', 'fields.uuid.end' = '3',
      'fields.score.min' = '7', 'fields.score.max' = '7', 'fields.ts.min' = '5', 'fields.ts.max' = '5');
    CREATE TABLE members (id int, name string);
    INSERT INTO members VALUES (1, 'Ada'), (3, 'Bo');
    CREATE TABLE scores (id int not null, score int, ts bigint) WITH ('connector' = 'hudi',
      'hoodie.datasource.write.recordkey.field' = 'id', 'hive_sync.enable' = 'true', 'hive_sync.mode' = 'hms');
    INSERT INTO scores SELECT uuid AS id, score, ts FROM source_rows;
    CREATE TABLE named_scores (id int not null, name string, score int, ts bigint) WITH ('connector' = 'hudi',
      'hoodie.datasource.write.recordkey.field' = 'id', 'hive_sync.enable' = 'true', 'hive_sync.mode' = 'hms');
    INSERT INTO named_scores SELECT s.id, name, score, ts FROM scores s JOIN members m ON s.id = m.id;

    CREATE TABLE types (id INT PRIMARY KEY NOT ENFORCED, ts BIGINT, flag BOOLEAN, f FLOAT, d DOUBLE, small DECIMAL(5, 2),
      large DECIMAL(38, 6), raw BYTES, day DATE, micros TIMESTAMP(6), list ARRAY<INT>,
      dict MAP<STRING, INT>, nested ROW<a INT, b STRING>) WITH ('connector' = 'hudi');
    INSERT INTO types SELECT 1, 1, true, 1.5, 2.5, -1.25, 12345678901234567890.5, CAST('x' AS BINARY), DATE '2024-06-01',
      TIMESTAMP '2024-06-01 12:00:00.123456', array(1, 2), map('k', 1),
      named_struct('a', 1, 'b', 'x');

    CREATE TABLE millis (id INT PRIMARY KEY NOT ENFORCED, ts TIMESTAMP(3)) WITH ('connector' = 'hudi');
    INSERT INTO millis VALUES (1, TIMESTAMP '2024-06-01 12:00:00.123');

    CREATE TABLE complex (a INT, b STRING, ts BIGINT, day DATE, tag STRING, PRIMARY KEY (a, b) NOT ENFORCED)
      PARTITIONED BY (day, tag) WITH ('connector' = 'hudi', 'hoodie.datasource.write.hive_style_partitioning' = 'true',
      'hoodie.datasource.write.partitionpath.urlencode' = 'true');
    INSERT INTO complex VALUES (1, '', 1, DATE '2024-06-01', 'a/b'), (2, 'x', 1, DATE '2024-06-02', 'c');

    CREATE TABLE history (id STRING PRIMARY KEY NOT ENFORCED, note STRING, ts BIGINT, day STRING) PARTITIONED BY (day)
      WITH ('connector' = 'hudi', 'archive.min_commits' = '2', 'archive.max_commits' = '3', 'hoodie.embed.timeline.server' = 'false');
    INSERT INTO history VALUES ('a', 'old', 1, 'mon'), ('gone', 'old', 1, 'tue');
    INSERT OVERWRITE history PARTITION (day = 'tue') VALUES ('moved', 'old', 1);
    INSERT INTO history VALUES ('é键', 'old', 1, 'mon'), ('😀', 'old', 1, 'mon'), ('Ａ', 'old', 1, 'mon');
    INSERT INTO history VALUES ('moved', 'new', 2, 'mon');
    INSERT INTO history VALUES ('a', 'new', 2, 'mon');
    INSERT INTO history VALUES ('a', 'late', 1, 'mon'), ('b', 'old', 1, 'wed')";

const HISTORY_QUERY: &str = "SELECT id, note, ts, day FROM history";
const TYPES_ROW: &str = "1|1|true|1.5|2.5|-1.25|12345678901234567890.500000|x|2024-06-01|\
    2024-06-01 12:00:00.123456|[1, 2]|{k -> 1}|{1, x}";
const TYPES_QUERY: &str = "SELECT id, ts, flag, f, d, small, large, raw, day, micros, list, dict, nested FROM types WHERE id = 1";
/// Queries of `OUR_TABLES` that every engine can run, with their rows.
const OUR_ROWS: [(&str, &[&str]); 5] = [
    (
        "SELECT id, score, ts FROM scores",
        &["1|7|5", "2|7|5", "3|7|5"],
    ),
    (
        "SELECT id, name, score, ts FROM named_scores",
        &["1|Ada|7|5", "3|Bo|7|5"],
    ),
    (
        "SELECT flag, f, d, small, day, list[1], dict['k'], nested.b FROM types",
        &["true|1.5|2.5|-1.25|2024-06-01|2|1|x"],
    ),
    (
        "SELECT a, b, day, tag FROM complex WHERE a = 1",
        &["1||2024-06-01|a/b"],
    ),
    (
        HISTORY_QUERY,
        &[
            "a|new|2|mon",
            "b|old|1|wed",
            "moved|new|2|mon",
            "é键|old|1|mon",
            "Ａ|old|1|mon",
            "😀|old|1|mon",
        ],
    ),
];

async fn connect(label: &str) -> (Fixture, String) {
    let database = format!("hudi_{label}_{}", std::process::id());
    let config = Config::from_uri(&get_hive_uri()).unwrap();
    (Fixture::connect(config, &database).await, database)
}

/// Creates `OUR_TABLES`. In `history`, a writer then dies just before its commit.
async fn write_our_tables(fixture: &mut Fixture, database: &str) {
    fixture.run(OUR_TABLES).await;
    let storage = HookedStorage::failing(false, |step| {
        step.operation == "write" && step.location.path().ends_with(".commit")
    });
    let insert = format!(
        "INSERT INTO {database}.history VALUES ('a', 'killed', 9, 'mon'), ('c', 'killed', 9, 'killed')"
    );
    let error = open_session(fixture, storage)
        .sql(&insert)
        .await
        .unwrap_err();
    assert!(
        error.to_string().contains("may or may not be complete"),
        "{error}"
    );
    assert!(has_file(fixture, "history/killed", ".parquet").await);
}

async fn has_file(fixture: &Fixture, directory: &str, suffix: &str) -> bool {
    let files = list_files(fixture, directory).await;
    files.iter().any(|path| path.ends_with(suffix))
}

async fn assert_cleaned_and_archived(fixture: &Fixture, table: &str) {
    let files = list_files(fixture, table).await;
    let is_archive = |path: &String| path.contains("/archived/") || path.contains("/history/");
    assert!(
        files.iter().any(|path| path.ends_with(".clean")) && files.iter().any(is_archive),
        "{files:?}"
    );
}

async fn assert_our_rows(fixture: &mut Fixture, query: &str, expected: &[&str]) {
    let (mut rows, mut expected) = (fixture.run(query).await, expected.to_vec());
    rows.sort();
    expected.sort();
    assert_eq!(rows, expected, "{query}");
}

/// Checks the rows of a query of one table, in Spark and here.
async fn assert_both_rows(fixture: &mut Fixture, spark: &Shell, query: &str, expected: &[&str]) {
    let table = query
        .split(" FROM ")
        .nth(1)
        .unwrap()
        .split(' ')
        .next()
        .unwrap();
    spark.run(&format!("REFRESH TABLE {table}"));
    spark.assert_rows(&format!("STRINGS {query}"), expected);
    assert_our_rows(fixture, query, expected).await;
}

fn start_spark(engine: &str, database: &str) -> Shell {
    let spark = Shell::start(engine, &[&get_hive_uri()]);
    for statement in [
        HUDI_SESSION,
        "ZONE UTC",
        "SET hoodie.spark.sql.insert.into.operation = upsert",
        &format!("USE {database}"),
    ] {
        spark.run(statement);
    }
    spark
}

fn assert_version(fixture: &Fixture, table: &str, version: u8) {
    let properties =
        fs::read_to_string(fixture.get_path(&format!("{table}/.hoodie/hoodie.properties")))
            .unwrap();
    assert!(
        properties.contains(&format!("hoodie.table.version={version}")),
        "{properties}"
    );
}

/// Spark reads our tables and upserts into them, and then we do again.
async fn check_our_tables(fixture: &mut Fixture, spark: &Shell) {
    for (query, expected) in OUR_ROWS {
        assert_both_rows(fixture, spark, query, expected).await;
    }
    assert_both_rows(fixture, spark, TYPES_QUERY, &[TYPES_ROW]).await;
    assert_both_rows(
        fixture,
        spark,
        "SELECT a FROM complex WHERE tag = 'a/b'",
        &["1"],
    )
    .await;
    assert_both_rows(
        fixture,
        spark,
        "SELECT ts FROM millis",
        &["2024-06-01 12:00:00.123"],
    )
    .await;
    let archived = spark.run(
        "CALL show_archived_commits(table => 'history', start_ts => '2000', end_ts => '3000')",
    );
    assert_eq!(archived.len(), 4, "{archived:?}");
    let travel = |commit: &str| {
        let time = commit.split('|').next().unwrap();
        spark.try_run(&format!(
            "SELECT count(*) FROM history TIMESTAMP AS OF '{time}'"
        ))
    };
    let error = travel(&archived[0]).unwrap_err();
    assert!(error.contains("Cleaner cleaned up"), "{error}");
    let active = spark.run("CALL show_commits(table => 'history')");
    assert_eq!(travel(active.iter().min().unwrap()).unwrap(), ["5"]);

    // A key that our filters or ranges lacked would be added a second time.
    spark.run("SET hoodie.index.type = BLOOM");
    spark.run("INSERT INTO history VALUES ('a', 'spark', 3, 'mon'), ('é键', 'spark', 3, 'mon'), ('😀', 'spark', 3, 'mon'), ('Ａ', 'spark', 3, 'mon')");
    spark.run("INSERT INTO complex VALUES (1, '', 2, DATE '2024-06-01', 'a/b')");
    spark.run("INSERT INTO types SELECT 2, ts, flag, f, d, small, large, raw, day, micros, list, dict, nested FROM types");
    spark.run("RESET hoodie.index.type");
    assert!(
        !has_file(fixture, "history/killed", ".parquet").await,
        "Spark did not roll back our commit"
    );

    fixture.run("INSERT INTO history VALUES ('a', 'ours', 4, 'mon'), ('😀', 'late', 2, 'mon'); INSERT INTO types (id, ts) VALUES (3, 1)").await;
    let expected = [
        "a|ours|4|mon",
        "b|old|1|wed",
        "moved|new|2|mon",
        "é键|spark|3|mon",
        "Ａ|spark|3|mon",
        "😀|spark|3|mon",
    ];
    assert_both_rows(fixture, spark, HISTORY_QUERY, &expected).await;
    assert_both_rows(fixture, spark, "SELECT a, ts FROM complex", &["1|2", "2|1"]).await;
    assert_both_rows(fixture, spark, TYPES_QUERY, &[TYPES_ROW]).await;
}

/// Our writer dies before it deletes the files of its clean's plan.
async fn check_pending_clean(fixture: &mut Fixture, spark: &Shell, database: &str) {
    fixture
        .run(
            "CREATE TABLE pending (id INT PRIMARY KEY NOT ENFORCED, ts BIGINT, day STRING) PARTITIONED BY (day)
               WITH ('connector' = 'hudi', 'archive.min_commits' = '2', 'archive.max_commits' = '3');
             INSERT INTO pending VALUES (1, 1, 'mon');
             INSERT INTO pending VALUES (1, 2, 'mon');
             INSERT INTO pending VALUES (1, 3, 'mon')",
        )
        .await;
    let storage = HookedStorage::failing(false, |step| {
        step.location.path().ends_with(".clean.inflight")
    });
    let insert = format!("INSERT INTO {database}.pending VALUES (1, 4, 'mon')");
    open_session(fixture, storage).sql(&insert).await.unwrap();
    let files = list_files(fixture, "pending/mon").await;
    let oldest = files
        .iter()
        .find(|path| path.ends_with(".parquet"))
        .unwrap();
    assert!(!has_file(fixture, "pending", ".clean").await);

    spark.run("INSERT INTO pending VALUES (2, 1, 'tue')");
    assert!(has_file(fixture, "pending", ".clean").await);
    assert!(!has_file(fixture, "pending", oldest).await, "{files:?}");
    assert_both_rows(
        fixture,
        spark,
        "SELECT id, ts FROM pending",
        &["1|4", "2|1"],
    )
    .await;
}

/// A copy-on-write table, through upserts, a delete, clustering, an overwrite, a new column,
/// cleaning and archival.
async fn check_spark_table(fixture: &mut Fixture, spark: &Shell, version: u8) {
    let name = format!("cow_{version}");
    spark.run(&format!(
        "CREATE TABLE {name} (id int, note string, ts bigint, day string) USING hudi PARTITIONED BY (day)
         TBLPROPERTIES (primaryKey = 'id', preCombineField = 'ts', hoodie.cleaner.commits.retained = '1',
           hoodie.keep.min.commits = '2', hoodie.keep.max.commits = '3', hoodie.write.table.version = '{version}')"
    ));
    let query = format!("SELECT id, note, ts, day FROM {name}");
    spark.run(&format!("INSERT INTO {name} VALUES (1, 'a', 1, 'mon'), (2, 'b', 1, 'mon'), (3, 'c', 1, 'tue'), (4, 'cold', 1, 'wed')"));
    spark.run(&format!(
        "CALL run_clustering(table => '{name}', selected_partitions => 'day=mon')"
    ));
    assert!(has_file(fixture, &name, ".replacecommit").await);
    assert_our_rows(
        fixture,
        &query,
        &["1|a|1|mon", "2|b|1|mon", "3|c|1|tue", "4|cold|1|wed"],
    )
    .await;
    spark.run(&format!("DELETE FROM {name} WHERE id = 2"));
    spark.run(&format!(
        "INSERT OVERWRITE {name} PARTITION (day = 'tue') VALUES (5, 'e', 1)"
    ));
    assert_our_rows(fixture, &query, &["1|a|1|mon", "4|cold|1|wed", "5|e|1|tue"]).await;
    spark.run(&format!("ALTER TABLE {name} ADD COLUMNS (added int)"));
    spark.run(&format!(
        "INSERT INTO {name} VALUES (1, 'new', 2, 7, 'mon')"
    ));

    assert_version(fixture, &name, version);
    assert_cleaned_and_archived(fixture, &name).await;
    let query = format!("SELECT id, note, added, day FROM {name}");
    assert_both_rows(
        fixture,
        spark,
        &query,
        &["1|new|7|mon", "4|cold|NULL|wed", "5|e|NULL|tue"],
    )
    .await;
    assert_our_rows(
        fixture,
        &format!("{query} WHERE day = 'tue'"),
        &["5|e|NULL|tue"],
    )
    .await;
    let insert = format!("INSERT INTO {name} VALUES (4, 'ours', 2, 8, 'wed')");
    if version > 6 {
        return fixture
            .assert_error(&insert, &[&name, "only version 6"])
            .await;
    }
    fixture.run(&insert).await;
    assert_both_rows(
        fixture,
        spark,
        &query,
        &["1|new|7|mon", "4|ours|8|wed", "5|e|NULL|tue"],
    )
    .await;
}

/// A merge-on-read table with a log file, a pending compaction, and a completed one.
async fn check_merge_on_read(fixture: &mut Fixture, spark: &Shell, database: &str, version: u8) {
    let name = format!("mor_{version}");
    spark.run(&format!(
        "CREATE TABLE {name} (id int, note string, ts bigint) USING hudi
         TBLPROPERTIES (type = 'mor', primaryKey = 'id', preCombineField = 'ts')"
    ));
    spark.run(&format!("INSERT INTO {name} VALUES (1, 'base', 1)"));
    let [snapshot, optimized] =
        ["", "_ro"].map(|suffix| format!("SELECT id, note FROM {name}{suffix}"));
    assert_our_rows(fixture, &snapshot, &["1|base"]).await;
    spark.run(&format!("INSERT INTO {name} VALUES (1, 'delta', 2)"));
    spark.run(&format!(
        "SYNC hoodie.datasource.meta.sync.base.path=file:{} hoodie.datasource.hive_sync.database={database} \
         hoodie.datasource.hive_sync.table={name}_ro hoodie.datasource.hive_sync.table.strategy=RO",
        fixture.get_path(&name).display()
    ));
    let options = "options => 'hoodie.compact.inline.max.delta.commits=1'";
    spark.run(&format!(
        "CALL run_compaction(op => 'schedule', table => '{name}', {options})"
    ));
    assert!(has_file(fixture, &name, ".compaction.requested").await);
    fixture
        .assert_error(&snapshot, &[&name, "merge-on-read snapshot with log files"])
        .await;
    assert_our_rows(fixture, &optimized, &["1|base"]).await;
    spark.run(&format!(
        "CALL run_compaction(op => 'run', table => '{name}')"
    ));
    assert_version(fixture, &name, version);
    for query in [snapshot, optimized] {
        assert_our_rows(fixture, &query, &["1|delta"]).await;
    }
}

#[tokio::test]
#[ignore = "needs Spark and Hive: cargo xtask interop engines"]
async fn hudi_0_14_in_spark_and_hive() {
    let (mut fixture, database) = connect("oldest").await;
    write_our_tables(&mut fixture, &database).await;
    let hive = Shell::start("HIVE", &[&get_hive_uri()]);
    hive.run(&format!("USE {database}"));
    for (query, expected) in OUR_ROWS {
        hive.assert_rows(query, expected);
    }
    drop(hive);
    let spark = start_spark("SPARK_OLDEST_HUDI", &database);
    // This release's INSERT does not take it from `hoodie.properties`.
    spark.run("SET hoodie.datasource.write.precombine.field = ts");
    check_our_tables(&mut fixture, &spark).await;
    check_pending_clean(&mut fixture, &spark, &database).await;
    check_spark_table(&mut fixture, &spark, 6).await;
    check_merge_on_read(&mut fixture, &spark, &database, 6).await;
}

#[tokio::test]
#[ignore = "needs Spark: cargo xtask interop engines"]
async fn hudi_1_in_spark() {
    let (mut fixture, database) = connect("newest").await;
    write_our_tables(&mut fixture, &database).await;
    let spark = start_spark("SPARK_NEWEST_HUDI", &database);
    spark.run("SET hoodie.write.auto.upgrade = false");
    spark.run("SET hoodie.write.table.version = 6");
    check_our_tables(&mut fixture, &spark).await;
    check_pending_clean(&mut fixture, &spark, &database).await;
    for version in [8, 9] {
        spark.run(&format!("SET hoodie.write.table.version = {version}"));
        check_spark_table(&mut fixture, &spark, version).await;
    }
    check_merge_on_read(&mut fixture, &spark, &database, 9).await;

    // With its defaults, Hudi upgrades our table and archive, and adds a metadata table.
    spark.run("RESET hoodie.write.auto.upgrade");
    spark.run("RESET hoodie.metadata.enable");
    spark.run("INSERT INTO history VALUES ('b', 'upgraded', 2, 'wed')");
    assert_version(&fixture, "history", 9);
    let query = format!("{HISTORY_QUERY} WHERE id < 'c'");
    assert_both_rows(
        &mut fixture,
        &spark,
        &query,
        &["a|ours|4|mon", "b|upgraded|2|wed"],
    )
    .await;
}

#[tokio::test]
#[ignore = "needs Flink: cargo xtask interop engines"]
async fn hudi_0_14_in_flink() {
    let (mut fixture, database) = connect("flink").await;
    write_our_tables(&mut fixture, &database).await;
    let (flink, home) = (Shell::start("FLINK", &[]), tempfile::tempdir().unwrap());
    flink.start_flink_session("batch", "hive", &get_hive_uri(), home.path());
    flink.run(&format!("USE hive.{database}"));
    flink.assert_rows(
        "SELECT small, micros, list[2], nested.b FROM types",
        &["-1.25|2024-06-01T12:00:00.123456|2|x"],
    );
    flink.assert_rows("SELECT ts FROM millis", &["2024-06-01T12:00:00.123"]);
    flink.run("INSERT INTO history VALUES ('b', 'flink', 2, 'wed'), ('a', 'late', 1, 'mon')");
    assert!(
        !has_file(&fixture, "history/killed", ".parquet").await,
        "Flink did not roll back our commit"
    );
    let query = format!("{HISTORY_QUERY} WHERE id < 'd'");
    assert_our_rows(&mut fixture, &query, &["a|new|2|mon", "b|flink|2|wed"]).await;

    // Hudi's timeline server would listen on every interface. With PARTITIONED BY, Flink's planner
    // fails on the DELETE.
    flink.run(&format!(
        "CREATE TABLE t (id int PRIMARY KEY NOT ENFORCED, dt string, ts bigint)
         WITH ('connector' = 'hudi', 'path' = 'file://{}', 'hoodie.embed.timeline.server' = 'false',
           'hoodie.datasource.write.partitionpath.field' = 'dt',
           'clean.retain_commits' = '1', 'archive.min_commits' = '2', 'archive.max_commits' = '3')",
        fixture.get_path("t").display()
    ));
    flink.run("INSERT INTO t VALUES (1, 'mon', 1), (2, 'mon', 1), (3, 'tue', 1), (4, 'wed', 1)");
    flink.run("DELETE FROM t WHERE id = 2");
    for ts in 2..=4 {
        flink.run(&format!("INSERT INTO t VALUES (1, 'mon', {ts})"));
    }
    assert_cleaned_and_archived(&fixture, "t").await;
    assert_our_rows(
        &mut fixture,
        "SELECT * FROM t",
        &["1|mon|4", "3|tue|1", "4|wed|1"],
    )
    .await;
    fixture.run("INSERT INTO t VALUES (3, 'mon', 2)").await;
    flink.assert_rows("SELECT * FROM t", &["1|mon|4", "3|mon|2", "4|wed|1"]);

    // Flink clusters only at the checkpoints of a stream that appends.
    flink.start_flink_session("streaming", "hive", &get_hive_uri(), home.path());
    flink.run(
        "CREATE TABLE ticks (id int) WITH ('connector' = 'datagen', 'rows-per-second' = '1',
           'fields.id.kind' = 'sequence', 'fields.id.start' = '1', 'fields.id.end' = '15')",
    );
    flink.run(&format!(
        "CREATE TABLE hive.{database}.clustered (id int PRIMARY KEY NOT ENFORCED) WITH ('connector' = 'hudi',
           'path' = 'file://{}', 'hoodie.embed.timeline.server' = 'false', 'write.operation' = 'insert',
           'clustering.schedule.enabled' = 'true', 'clustering.async.enabled' = 'true', 'clustering.delta_commits' = '2')",
        fixture.get_path("clustered").display()
    ));
    flink.run(&format!(
        "INSERT INTO hive.{database}.clustered SELECT id FROM ticks"
    ));
    assert!(has_file(&fixture, "clustered", ".replacecommit").await);
    assert_our_rows(
        &mut fixture,
        "SELECT count(*), sum(id) FROM clustered",
        &["15|120"],
    )
    .await;
}
