//! Upserts, overwrites, hive sync, cleaning and archival.

use std::collections::BTreeMap;
use std::fs;

use metastore::prelude::*;
use metastore::{Filter, TableName};
use metastore_datafusion::datafusion::error::Result;
use metastore_datafusion::datafusion::execution::runtime_env::RuntimeEnvBuilder;
use metastore_datafusion::datafusion::prelude::SessionContext;
use metastore_datafusion::{Session, register_catalog};

use super::{create_table, find_files, read_clean_start_time, remove_table, select_rows};
use crate::fixture::{Backend, Fixture};
use crate::insert_faults::open_session;
use crate::insert_faults::storage::HookedStorage;

const LATEST_PAYLOAD: &str =
    ", 'payload.class' = 'org.apache.hudi.common.model.OverwriteWithLatestAvroPayload'";

#[tokio::test]
async fn upsert_keeps_the_greatest_precombine_value_and_the_later_row_on_a_tie() {
    for backend in [Backend::Hms, Backend::Las, Backend::Dlf] {
        let mut fixture = Fixture::start(backend).await;
        create_table(&mut fixture, "").await;
        assert_eq!(select_rows(&mut fixture).await, [""; 0]);
        fixture.run("INSERT INTO t VALUES (1, 'a', 5, 'mon'), (1, 'b', 4, 'mon'), (2, 'c', 5, 'mon'), (2, 'd', 5, 'mon'), (3, 'e', 5, 'tue')").await;
        assert_eq!(
            select_rows(&mut fixture).await,
            ["1|a|5|mon", "2|d|5|mon", "3|e|5|tue"]
        );
        fixture.run("INSERT INTO t VALUES (1, 'late', 4, 'mon'), (2, 'tie', 5, 'mon'), (3, 'new', 6, 'tue'), (4, 'f', 1, 'wed')").await;
        let expected = ["1|a|5|mon", "2|tie|5|mon", "3|new|6|tue", "4|f|1|wed"];
        assert_eq!(select_rows(&mut fixture).await, expected, "{backend:?}");
        assert_eq!(
            fixture.run("SHOW PARTITIONS t").await,
            ["day=mon", "day=tue", "day=wed"]
        );
    }
}

#[tokio::test]
async fn options_select_how_rows_with_one_key_are_merged() {
    let mut fixture = Fixture::start(Backend::Hms).await;
    for (options, expected) in [
        ("", &["1|a|5|mon", "2|moved|6|tue", "3|c|5|mon"][..]),
        (
            LATEST_PAYLOAD,
            &["1|d|4|mon", "2|moved|6|tue", "3|late|4|tue"],
        ),
        (
            ", 'precombine.field' = 'no_precombine'",
            &["1|e|3|mon", "2|moved|6|tue", "3|late|4|tue"],
        ),
        (
            ", 'index.global.enabled' = 'false'",
            &[
                "1|a|5|mon",
                "2|b|5|mon",
                "2|moved|6|tue",
                "3|c|5|mon",
                "3|late|4|tue",
            ],
        ),
        (
            ", 'write.operation' = 'insert'",
            &[
                "1|a|5|mon",
                "1|d|4|mon",
                "1|e|3|mon",
                "2|b|5|mon",
                "2|moved|6|tue",
                "3|c|5|mon",
                "3|late|4|tue",
            ],
        ),
    ] {
        remove_table(&mut fixture).await;
        create_table(&mut fixture, options).await;
        fixture
            .run("INSERT INTO t VALUES (1, 'a', 5, 'mon'), (2, 'b', 5, 'mon'), (3, 'c', 5, 'mon')")
            .await;
        fixture.run("INSERT INTO t VALUES (1, 'd', 4, 'mon'), (1, 'e', 3, 'mon'), (2, 'moved', 6, 'tue'), (3, 'late', 4, 'tue')").await;
        assert_eq!(select_rows(&mut fixture).await, expected, "{options}");
    }
}

#[tokio::test]
async fn overwrite_replaces_the_table_or_the_named_partitions() {
    let mut fixture = Fixture::start(Backend::Hms).await;
    create_table(&mut fixture, "").await;
    for (statement, expected) in [
        ("t VALUES (3, 'c', 1, 'mon')", &["3|c|1|mon"][..]),
        (
            "t PARTITION (day = 'mon') VALUES (3, 'c', 1)",
            &["2|b|5|tue", "3|c|1|mon"],
        ),
        (
            "t PARTITION (day) VALUES (1, 'c', 1, 'mon')",
            &["1|c|1|mon", "2|b|5|tue"],
        ),
        (
            "t /*+ OPTIONS('write.partition.overwrite.mode' = 'dynamic') */ VALUES (3, 'c', 1, 'mon')",
            &["2|b|5|tue", "3|c|1|mon"],
        ),
        (
            "t PARTITION (day = 'mon') SELECT 3, 'c', 1 WHERE false",
            &["2|b|5|tue"],
        ),
        ("t SELECT * FROM t WHERE false", &[]),
    ] {
        fixture
            .run("INSERT OVERWRITE t VALUES (1, 'a', 5, 'mon'), (2, 'b', 5, 'tue')")
            .await;
        fixture.run(&format!("INSERT OVERWRITE {statement}")).await;
        assert_eq!(select_rows(&mut fixture).await, expected, "{statement}");
    }
}

#[tokio::test]
async fn keys_and_paths_have_hudis_encodings() {
    let mut fixture = Fixture::start(Backend::Hms).await;
    let encoded = ", 'hoodie.datasource.write.hive_style_partitioning' = 'true', 'hoodie.datasource.write.partitionpath.urlencode' = 'true'";
    for (key, partitions, options, expected, names) in [
        ("n", "", "", ["-1|", "2|"], &[][..]),
        (
            "n,s,d",
            "",
            "",
            ["n:-1,s:a/b,d:2024-06-01|", "n:2,s:__empty__,d:__null__|"],
            &[],
        ),
        (
            "n",
            "PARTITIONED BY (d)",
            "",
            ["-1|2024-06-01", "2|__HIVE_DEFAULT_PARTITION__"],
            &["d=2024-06-01", "d=__HIVE_DEFAULT_PARTITION__"],
        ),
        (
            "n",
            "PARTITIONED BY (s, d)",
            encoded,
            [
                "n:-1|s=a%2Fb/d=2024-06-01",
                "n:2|s=__HIVE_DEFAULT_PARTITION__/d=__HIVE_DEFAULT_PARTITION__",
            ],
            &[
                "s=__HIVE_DEFAULT_PARTITION__/d=__HIVE_DEFAULT_PARTITION__",
                "s=a%2Fb/d=2024-06-01",
            ],
        ),
    ] {
        remove_table(&mut fixture).await;
        fixture.run(&format!(
            "DROP TABLE IF EXISTS synced;
             CREATE TABLE t (n INT, s STRING, d DATE) {partitions} WITH ('connector' = 'hudi',
               'hoodie.datasource.write.recordkey.field' = '{key}', 'hive_sync.enable' = 'true', 'hive_sync.table' = 'synced' {options})"
        )).await;
        for _ in 0..2 {
            fixture
                .run("INSERT INTO t VALUES (-1, 'a/b', DATE '2024-06-01'), (2, '', NULL)")
                .await;
        }
        let query = "SELECT _hoodie_record_key, _hoodie_partition_path FROM synced ORDER BY n";
        assert_eq!(fixture.run(query).await, expected);
        assert_eq!(
            fixture
                .run("SELECT n FROM t WHERE s = 'a/b' AND d > DATE '2024-01-01'")
                .await,
            ["-1"]
        );
        assert_eq!(
            fixture
                .run("SELECT n FROM t WHERE s = '' AND d IS NULL")
                .await,
            ["2"]
        );
        if !names.is_empty() {
            assert_eq!(fixture.run("SHOW PARTITIONS synced").await, names);
        }
    }
}

#[tokio::test]
async fn flink_table_keeps_its_declared_column_order() {
    let mut fixture = Fixture::start(Backend::Hms).await;
    fixture
        .run(
            "CREATE TABLE t (uuid STRING, day STRING, note STRING) PARTITIONED BY (day)
           WITH ('connector' = 'hudi', 'hive_sync.enable' = 'true', 'hive_sync.db' = 'other');
         INSERT INTO t VALUES ('1', 'mon', 'a');
         INSERT INTO other.t VALUES ('2', 'b', 'tue')",
        )
        .await;
    assert_eq!(
        fixture.run("SELECT * FROM t ORDER BY uuid").await,
        ["1|mon|a", "2|tue|b"]
    );
    assert!(
        fixture.run("SELECT * FROM other.t ORDER BY uuid").await[0].ends_with(".parquet|1|a|mon")
    );
    // The write through the other entry did not sync this one, so its next write catches up.
    fixture.run("INSERT INTO t VALUES ('3', 'wed', 'c')").await;
    assert_eq!(
        fixture.run("SHOW PARTITIONS t").await,
        ["day=mon", "day=tue", "day=wed"]
    );
}

#[tokio::test]
async fn every_type_survives_a_rewrite_of_its_file() {
    let mut fixture = Fixture::start(Backend::Hms).await;
    fixture.run(
        "SET 'table.local-time-zone' = 'America/New_York';
         CREATE TABLE t (id BIGINT PRIMARY KEY NOT ENFORCED, b BOOLEAN, f FLOAT, d DOUBLE, small DECIMAL(5, 2),
           large DECIMAL(38, 6), 名字 STRING COMMENT 'a \\\\ ${PATH}', raw BYTES, day DATE, millis TIMESTAMP(3), micros TIMESTAMP(6),
           list ARRAY<DECIMAL(9, 1)>, dict MAP<STRING, INT>, nested ROW<a INT, times ARRAY<TIMESTAMP(3)>>)
         WITH ('connector' = 'hudi');
         INSERT INTO t SELECT 1, true, 1.5, 2.5, -1.25, 12345678901234567890.5, '好', CAST('x' AS BINARY), DATE '1500-01-02',
           TIMESTAMP '1969-12-31 23:59:59.9999', TIMESTAMP '2024-11-03 01:30:00.123456', array(1.5, NULL), map('k', 1),
           named_struct('a', 1, 'times', array(TIMESTAMP '2024-06-01 12:00:00.5'));
         INSERT INTO t (id) VALUES (2)",
    ).await;
    assert_eq!(
        fixture.run("SELECT * FROM t ORDER BY id").await,
        [
            "1|true|1.5|2.5|-1.25|12345678901234567890.500000|好|x|1500-01-02|1969-12-31 23:59:59.999|\
             2024-11-03 01:30:00.123456|[1.5, null]|{k -> 1}|{1, [2024-06-01 12:00:00.5]}",
            &format!("2{}", "|NULL".repeat(13)),
        ]
    );
    let table = fixture
        .store
        .get_table(&TableName::new("db", "t"))
        .await
        .unwrap();
    let comments = table.columns().iter().filter_map(|column| column.comment);
    assert_eq!(String::from_iter(comments), "a \\ ${PATH}");
}

/// With a small memory limit, each insert takes several rounds and its files several rewrites.
#[tokio::test]
async fn random_upserts_in_bounded_memory_equal_a_model() {
    let mut fixture = Fixture::start(Backend::Hms).await;
    for (seed, options) in [
        (1, ""),
        (2, LATEST_PAYLOAD),
        (3, ", 'hoodie.parquet.small.file.limit' = '0'"),
    ] {
        remove_table(&mut fixture).await;
        create_table(&mut fixture, options).await;
        let runtime = RuntimeEnvBuilder::new()
            .with_memory_limit(40_000, 1.0)
            .build_arc()
            .unwrap();
        let mut session = Session::with_runtime(fixture.session.catalogs().clone(), runtime);
        session.sql("SET datafusion.execution.batch_size = 16; SET datafusion.execution.target_partitions = 1").await.unwrap();
        let (mut random, mut model) = (
            fastrand::Rng::with_seed(seed),
            BTreeMap::<u32, (u32, u32, u32)>::new(),
        );
        for _ in 0..3 {
            let [a, b, c] = [(); 3].map(|()| random.u32(2..1000));
            let mut batch = BTreeMap::new();
            for n in 0..300 {
                let (id, row) = (n * a % 211, (n * b % 7, n, n * c % 3));
                let kept = batch.entry(id).or_insert(row);
                *kept = row.max(*kept);
            }
            batch.retain(|id, row| {
                options == LATEST_PAYLOAD || model.get(id).is_none_or(|(ts, ..)| row.0 >= *ts)
            });
            model.extend(batch);
            let insert = format!(
                "INSERT INTO t SELECT value * {a} % 211, value, value * {b} % 7, value * {c} % 3 FROM range(300)"
            );
            session.sql(&insert).await.unwrap();
            let expected = model
                .iter()
                .map(|(id, (ts, note, day))| format!("{id}|{note}|{ts}|{day}"));
            assert_eq!(
                select_rows(&mut fixture).await,
                Vec::from_iter(expected),
                "{insert}"
            );
        }
        assert_eq!(find_files(&fixture, ".commit").await.len(), 3);
        let files = find_files(&fixture, ".parquet").await;
        assert!(
            files.iter().any(|path| path.contains("_0-0-3_")),
            "{files:?}"
        );
    }
}

#[tokio::test]
async fn full_file_takes_no_more_rows() {
    let mut fixture = Fixture::start(Backend::Hms).await;
    create_table(&mut fixture, ", 'write.parquet.max.file.size' = '1'").await;
    fixture
        .run("INSERT INTO t SELECT value, repeat('x', 1000), 1, 'mon' FROM range(2500)")
        .await;
    assert_eq!(find_files(&fixture, ".parquet").await.len(), 3);
    fixture
        .run("INSERT INTO t VALUES (7, 'y', 2, 'mon'), (2500, 'y', 2, 'mon')")
        .await;
    assert_eq!(find_files(&fixture, ".parquet").await.len(), 4);
    assert_eq!(
        fixture.run("SELECT count(*), sum(ts) FROM t").await,
        ["2501|2503"]
    );
}

#[tokio::test]
async fn timeline_and_old_files_stay_bounded() {
    let mut fixture = Fixture::start(Backend::Hms).await;
    create_table(
        &mut fixture,
        ", 'archive.min_commits' = '2', 'archive.max_commits' = '4'",
    )
    .await;
    fixture
        .run("INSERT INTO t VALUES (1, 'cold', 1, 'mon'), (2, 'replaced', 1, 'tue')")
        .await;
    fixture
        .run("INSERT OVERWRITE t PARTITION (day = 'tue') VALUES (3, 'b', 1)")
        .await;
    for ts in 1..=12 {
        fixture
            .run(&format!("INSERT INTO t VALUES (4, 'hot', {ts}, 'wed')"))
            .await;
        assert_eq!(
            select_rows(&mut fixture).await,
            ["1|cold|1|mon", "3|b|1|tue", &format!("4|hot|{ts}|wed")]
        );
    }
    assert_eq!(find_files(&fixture, "commit").await.len(), 2);
    assert_eq!(find_files(&fixture, ".clean").await.len(), 1);
    assert_eq!(find_files(&fixture, ".requested").await.len(), 3);
    // The hot group keeps a version for each active commit, and the one before them.
    assert_eq!(find_files(&fixture, ".parquet").await.len(), 5);
    assert_eq!(
        find_files(&fixture, "_0-0-0").await,
        [".hoodie/archived/.commits_.archive.1_0-0-0"]
    );
}

/// A writer that retains fewer commits may have cleaned since our last clean.
#[tokio::test]
async fn clean_never_moves_the_start_of_time_travel_back() {
    let mut fixture = Fixture::start(Backend::Hms).await;
    create_table(&mut fixture, "").await;
    let insert = |min_count: usize, max_count: usize| {
        format!(
            "INSERT INTO t /*+ OPTIONS('archive.min_commits' = '{min_count}', 'archive.max_commits' = '{max_count}') */
             VALUES (1, 'a', 1, 'mon')"
        )
    };
    for _ in 0..5 {
        fixture.run(&insert(40, 50)).await;
    }
    // The clean of a writer that does not archive.
    let storage = HookedStorage::failing(false, |step| step.location.path().contains("/archived"));
    let mut session = open_session(&fixture, storage);
    session
        .sql(&format!("USE db; {}", insert(2, 3)))
        .await
        .unwrap();
    let (start_time, first_clean) = (
        read_clean_start_time(&fixture).await,
        find_files(&fixture, ".clean").await,
    );
    assert!(find_files(&fixture, ".commit").await[4].contains(&start_time));
    // A pending clean is superseded even if no file is left to delete.
    let plan = fs::read(fixture.get_path(&format!("t/{}.requested", first_clean[0]))).unwrap();
    fixture.write_file("t/.hoodie/29990101000000000.clean.requested", plan);
    fixture.run(&insert(5, 6)).await;
    assert_ne!(find_files(&fixture, ".clean").await, first_clean);
    assert_eq!(read_clean_start_time(&fixture).await, start_time);
}

#[tokio::test]
async fn create_registers_a_table_that_is_already_at_its_path() {
    let mut fixture = Fixture::start(Backend::Dlf).await;
    create_table(&mut fixture, "").await;
    fixture
        .run("INSERT INTO t VALUES (1, 'a', 1, 'mon'); DROP TABLE t")
        .await;
    let other =
        "CREATE TABLE t (id INT PRIMARY KEY NOT ENFORCED, n INT) WITH ('connector' = 'hudi')";
    fixture
        .assert_error(other, &["another definition", "note string"])
        .await;
    create_table(&mut fixture, "").await;
    assert_eq!(select_rows(&mut fixture).await, ["1|a|1|mon"]);
    let table = fixture
        .store
        .get_table(&TableName::new("db", "t"))
        .await
        .unwrap();
    assert_eq!(
        fixture
            .store
            .list_partition_names(&table, Filter::all())
            .await
            .unwrap(),
        ["day=mon"]
    );
    fixture
        .assert_error(other, &["db.t", "already exists"])
        .await;
    fixture
        .run(&other.replace("TABLE", "TABLE IF NOT EXISTS"))
        .await;
}

#[tokio::test]
async fn plain_session_context_upserts_through_a_synced_entry() -> Result<()> {
    let mut fixture = Fixture::start(Backend::Hms).await;
    create_table(
        &mut fixture,
        ", 'hive_sync.enable' = 'true', 'hive_sync.table' = 'synced'",
    )
    .await;
    fixture.run("INSERT INTO t VALUES (1, 'a', 1, 'mon')").await;
    let context = SessionContext::new();
    register_catalog(&context, "lake", &fixture.config).await?;
    let insert = "INSERT INTO lake.db.synced (id, note, ts, day) VALUES (1, 'b', 2, 'mon')";
    context.sql(insert).await?.collect().await?;
    assert_eq!(select_rows(&mut fixture).await, ["1|b|2|mon"]);
    Ok(())
}

#[tokio::test]
async fn example_in_the_docs_returns_its_rows() {
    let page = include_str!("../../../../../docs/hudi.md");
    let script = page
        .split("```sql")
        .nth(1)
        .unwrap()
        .split("```")
        .next()
        .unwrap();
    let mut fixture = Fixture::start(Backend::Dlf).await;
    let script = script.replace(
        "oss://bucket/warehouse",
        &format!("file:{}", fixture.get_path("").display()),
    );
    assert_eq!(fixture.run(&script).await, ["1|95|2|mon", "2|70|1|mon"]);
}
