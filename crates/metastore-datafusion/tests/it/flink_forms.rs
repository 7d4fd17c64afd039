//! Flink's temporary tables, hints, settings and statement sets, with bounded sources.

use std::fs;

use crate::fixture::{Backend, Fixture};
use crate::insert::list_files;

const NUMBERS: &str = "CREATE TABLE numbers (n INT) WITH ('connector' = 'datagen',
    'fields.n.kind' = 'sequence', 'fields.n.start' = '1', 'fields.n.end' = '3')";

/// Runs `script`, and returns the lines of its `print` tables.
async fn capture_lines(fixture: &mut Fixture, script: &str) -> Vec<String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fixture.session.set_print_output(file.reopen().unwrap());
    fixture.run(script).await;
    let text = fs::read_to_string(file.path()).unwrap();
    text.lines().map(str::to_owned).collect()
}

#[tokio::test]
async fn datagen_honours_its_field_options() {
    let mut fixture = Fixture::start(Backend::Hms).await;
    fixture
        .run(
            "CREATE TEMPORARY TABLE g (
                `Id` BIGINT, small TINYINT, x DOUBLE, price DECIMAL(3, 1), big DECIMAL(38, 2), s STRING,
                v VARCHAR(4), maybe BOOLEAN, ts TIMESTAMP(3), zoned TIMESTAMP_LTZ(3), d DATE, raw BYTES,
            ) WITH ('connector' = 'datagen', 'rows-per-second' = '1000000', 'number-of-rows' = '3000',
                'fields.Id.kind' = 'sequence', 'fields.Id.start' = '-5', 'fields.Id.end' = '9223372036854775807',
                'fields.small.min' = '-1', 'fields.small.max' = '1', 'fields.x.min' = '2', 'fields.x.max' = '2.5',
                'fields.s.length' = '7', 'fields.v.var-len' = 'true', 'fields.maybe.null-rate' = '0.5',
                'fields.ts.max-past' = '1 h')",
        )
        .await;
    for (columns, expected) in [
        ("count(DISTINCT id), min(id), max(id)", "3000|-5|2994"),
        (
            "min(small), max(small), min(x) >= 2, max(x) <= 2.5",
            "-1|1|true|true",
        ),
        (
            "count(price), count(big), count(zoned), count(d), count(raw)",
            "3000|3000|3000|3000|3000",
        ),
        (
            "min(length(s)), max(length(s)), min(length(v)), max(length(v))",
            "7|7|1|4",
        ),
        (
            "count(maybe) BETWEEN 1000 AND 2000, count(DISTINCT maybe)",
            "true|2",
        ),
        (
            "unix_timestamp(max(ts)) - unix_timestamp(min(ts)) BETWEEN 3000 AND 4000",
            "true",
        ),
    ] {
        assert_eq!(
            fixture.run(&format!("SELECT {columns} FROM g")).await,
            [expected],
            "{columns}"
        );
    }
    let hinted = "SELECT id FROM g /*+ OPTIONS('number-of-rows' = '2') */ AS a";
    assert_eq!(fixture.run(hinted).await, ["-5", "-4"]);
}

#[tokio::test]
async fn computed_columns_keep_their_positions() {
    let mut fixture = Fixture::start(Backend::Hms).await;
    fixture
        .run(
            "CREATE TABLE g (twice AS n * 2 COMMENT 'doubled', n INT PRIMARY KEY NOT ENFORCED,
                label AS concat('#', CAST(n AS STRING)), arrived AS PROCTIME(), ts AS LOCALTIMESTAMP,
                WATERMARK FOR ts AS ts - INTERVAL '5' SECOND)
            WITH ('connector' = 'datagen', 'fields.n.kind' = 'sequence', 'fields.n.start' = '4', 'fields.n.end' = '5')",
        )
        .await;
    let query =
        "SELECT * EXCEPT (arrived, ts), year(arrived) = year(ts), unix_timestamp() > 1e9 FROM g";
    assert_eq!(
        fixture.run(query).await,
        ["8|4|#4|true|true", "10|5|#5|true|true"]
    );
    assert_eq!(
        fixture.run("DESCRIBE g").await[..2],
        ["twice|AS n * 2|NULL|NULL", "n|int|NULL|NULL"]
    );
}

/// The expected line of the first row is that of Flink 1.17.
#[tokio::test]
async fn print_formats_values_as_flink_does() {
    let mut fixture = Fixture::start(Backend::Hms).await;
    let script = "CREATE TABLE p (a DOUBLE, b DOUBLE, s STRING, t TIMESTAMP(3), u TIMESTAMP(3), d DATE,
            n DECIMAL(5, 2), list ARRAY<INT>, m MAP<STRING, INT>, r ROW<a INT, b STRING>, y BYTES)
        WITH ('connector' = 'print', 'print-identifier' = 'row');
        INSERT INTO p SELECT 1, 1e10, NULL, '2024-01-02 03:04:00', '2024-01-02 03:04:05.12', '2024-01-02',
            1.5, array(1, 2), map('a', 1), named_struct('a', 1, 'b', 'x'), X'6162';
        CREATE TABLE q (s STRING) WITH ('connector' = 'print');
        INSERT INTO q VALUES ('a\\nb\u{1b}');
        CREATE TABLE hole (s STRING) WITH ('connector' = 'blackhole');
        INSERT INTO hole VALUES ('lost')";
    assert_eq!(
        capture_lines(&mut fixture, script).await,
        [
            "row> +I[1.0, 1.0E10, null, 2024-01-02T03:04, 2024-01-02T03:04:05.120, 2024-01-02, 1.50, [1, 2], {a=1}, +I[1, x], [97, 98]]",
            "+I[a\\nb\\u{1b}]"
        ]
    );
}

#[tokio::test]
async fn temporary_table_belongs_to_the_database_in_which_it_was_created() {
    let mut fixture = Fixture::start(Backend::Hms).await;
    fixture.run("CREATE TABLE numbers AS SELECT 100 AS n").await;
    fixture
        .run(&format!(
            "USE CATALOG default_catalog; DROP TABLE IF EXISTS numbers; {NUMBERS}"
        ))
        .await;
    assert_eq!(fixture.run("SHOW TABLES").await, ["numbers"]);
    assert_eq!(
        fixture.run("SHOW CURRENT CATALOG").await,
        ["default_catalog"]
    );
    fixture
        .assert_error("CREATE TABLE t (n INT)", &["only temporary tables"])
        .await;
    let sum = "SELECT sum(n) FROM numbers";
    assert_eq!(fixture.run(sum).await, ["6"]);

    fixture.run("USE metastore.db").await;
    assert_eq!(fixture.run(sum).await, ["100"]);
    let qualified = "SELECT sum(numbers.n) FROM Default_Catalog.default_database.numbers";
    assert_eq!(fixture.run(qualified).await, ["6"]);

    // It hides the stored table until it is dropped.
    fixture.run(NUMBERS).await;
    assert_eq!(fixture.run("SELECT sum(n) FROM db.numbers").await, ["6"]);
    fixture.assert_error(NUMBERS, &["exists"]).await;
    fixture.run("DROP TEMPORARY TABLE numbers").await;
    fixture
        .assert_error("DROP TEMPORARY TABLE numbers", &["no temporary table"])
        .await;
    assert_eq!(fixture.run(sum).await, ["100"]);
    assert_eq!(
        fixture
            .run(&format!("USE default_catalog.default_database; {sum}"))
            .await,
        ["6"]
    );
}

#[tokio::test]
async fn statement_set_plans_every_insert_first_and_shares_generated_rows() {
    let mut fixture = Fixture::start(Backend::Hms).await;
    fixture
        .run(
            "CREATE TABLE a (n BIGINT); CREATE TABLE b (n BIGINT);
            CREATE TABLE g (n BIGINT) WITH ('connector' = 'datagen', 'number-of-rows' = '5')",
        )
        .await;
    let inserts =
        "INSERT INTO a SELECT * FROM g;\nINSERT INTO b SELECT CASE WHEN true THEN n END FROM g;";
    for (script, part) in [
        (
            format!("BEGIN STATEMENT SET;\n{inserts}\nINSERT INTO absent VALUES (1); END"),
            "INSERT at line 4",
        ),
        (
            format!("BEGIN STATEMENT SET; {inserts} DROP TABLE a; END"),
            "only INSERT",
        ),
        (format!("EXECUTE STATEMENT SET BEGIN {inserts}"), "no END"),
    ] {
        fixture.assert_error(&script, &[part]).await;
    }
    assert!(!metastore::sql::is_complete(&format!(
        "BEGIN STATEMENT SET; {inserts}"
    )));
    let script = format!(
        "execute statement set begin {inserts} end; BEGIN STATEMENT SET; {inserts} END;
        SELECT count(*), count(DISTINCT n) FROM a FULL JOIN b USING (n)"
    );
    assert_eq!(fixture.run(&script).await, ["10|10"]);
}

#[tokio::test]
async fn commit_policy_comes_from_the_hint_or_else_the_table() {
    let mut fixture = Fixture::start(Backend::Dlf).await;
    fixture
        .run(
            "CREATE TABLE t (n INT) PARTITIONED BY (k INT)
                TBLPROPERTIES ('sink.partition-commit.policy.kind' = 'success-file, metastore');
            INSERT INTO t VALUES (1, 1);
            INSERT INTO t /*+ OPTIONS('sink.partition-commit.policy.kind' = 'metastore') */ VALUES (1, 2);
            INSERT OVERWRITE t /*+ OPTIONS('sink.partition-commit.success-file.name' = '_DONE',
                'sink.parallelism' = '4') */ PARTITION (k = 3) VALUES (1)",
        )
        .await;
    let mut markers = list_files(&fixture, "t").await;
    markers.retain(|path| path.contains("/_"));
    markers.sort();
    assert_eq!(markers, ["k=1/_SUCCESS", "k=3/_DONE"]);
}

#[tokio::test]
async fn time_zone_setting_of_flink_applies() {
    let mut fixture = Fixture::start(Backend::Hms).await;
    for zone in ["Asia/Shanghai", "GMT+08:00"] {
        let script = format!(
            "SET 'table.local-time-zone' = '{zone}';
            SELECT from_unixtime(0), (hour(current_timestamp) - unix_timestamp() DIV 3600 % 24 + 24) % 24"
        );
        assert_eq!(fixture.run(&script).await, ["1970-01-01 08:00:00|8"]);
    }
}

#[tokio::test]
async fn unsupported_form_is_named_and_writes_nothing() {
    let mut fixture = Fixture::start(Backend::Hms).await;
    fixture
        .run(&format!(
            "{NUMBERS}; CREATE TABLE t (n INT) PARTITIONED BY (k INT);
            CREATE TABLE endless (n INT) WITH ('connector' = 'datagen');
            CREATE TABLE console (n INT NOT NULL) WITH ('connector' = 'print')"
        ))
        .await;
    let create = |rest: &str| format!("CREATE TABLE g {rest}");
    let read = |options: &str| format!("SELECT * FROM numbers /*+ OPTIONS({options}) */");
    let stream =
        |options: &str| format!("INSERT INTO t /*+ OPTIONS({options}) */ SELECT n, 1 FROM endless");
    for (statement, part) in [
        (create("(n INT) WITH ('connector' = 'kafka')"), "\"kafka\""),
        (
            create("(n INT METADATA) WITH ('connector' = 'datagen')"),
            "METADATA",
        ),
        (create("(n TIME) WITH ('connector' = 'datagen')"), "TIME"),
        (
            create("(n INT, N INT) WITH ('connector' = 'print')"),
            "repeated",
        ),
        (create("WITH ('connector' = 'print') LIKE t"), "LIKE"),
        (
            create("(n INT, PRIMARY KEY (m)) WITH ('connector' = 'hudi')"),
            "\"m\"",
        ),
        (
            create("(n INT, m AS n) WITH ('connector' = 'hudi')"),
            "computed column",
        ),
        (
            create(&format!(
                "(n {}) WITH ('connector' = 'print')",
                "ARRAY<".repeat(9999)
            )),
            "nested",
        ),
        (read("'fields.absent.min' = '1'"), "fields.absent.min"),
        (read("'fields.n.end' = '0'"), "fields.n.end"),
        (read("'fields.n.kind' = 'zipf'"), "zipf"),
        (read("'rows-per-second' = '0'"), "rows-per-second"),
        (read("'unclosed"), "expected OPTIONS"),
        (
            stream("'sink.partition-commit.policy.kind' = 'custom'"),
            "policy.kind",
        ),
        (
            stream("'sink.partition-commit.trigger' = 'partition-time'"),
            "partition-time",
        ),
        (
            stream("'sink.partition-commit.delay' = '1 h'"),
            "sink.partition-commit.delay",
        ),
        (stream("'write.operation' = 'insert'"), "write.operation"),
        (
            "SELECT * FROM TABLE(tumble(TABLE endless, DESCRIPTOR(ts), INTERVAL '1' SECOND))"
                .into(),
            "TUMBLE",
        ),
        (
            "SELECT * FROM endless e JOIN t FOR SYSTEM_TIME AS OF e.ts ON true".into(),
            "FOR SYSTEM_TIME",
        ),
        ("SELECT * FROM console".into(), "cannot be read"),
        ("INSERT INTO console VALUES (NULL)".into(), "NOT NULL"),
        ("INSERT INTO numbers VALUES (1)".into(), "cannot be written"),
        (
            "CREATE VIEW v AS SELECT * FROM numbers".into(),
            "temporary table",
        ),
        (
            "WITH numbers AS (SELECT 1) SELECT * FROM numbers".into(),
            "names both",
        ),
        ("ALTER TABLE numbers RENAME TO u".into(), "temporary table"),
        ("SELECT * FROM endless".into(), "add a LIMIT"),
        (
            "INSERT OVERWRITE t SELECT n, 1 FROM endless".into(),
            "never commit",
        ),
        (
            "CREATE TABLE u AS SELECT * FROM endless".into(),
            "never commit",
        ),
        (
            "INSERT INTO t SELECT count(*), n FROM endless GROUP BY n".into(),
            "aggregates",
        ),
        (
            "INSERT INTO t SELECT a.n, b.n FROM endless a JOIN endless b ON a.n = b.n".into(),
            "two unbounded",
        ),
        (
            "SET execution.checkpointing.interval = 0".into(),
            "must be positive",
        ),
        (
            "SET execution.checkpointing.interval = soon".into(),
            "execution.checkpointing.interval",
        ),
        (
            "SET 'execution.savepoint.path' = '/tmp/s'".into(),
            "execution.savepoint.path",
        ),
        (
            "SET table.local-time-zone = Mars".into(),
            "table.local-time-zone",
        ),
        (
            "SET hoodie.datasource.write.operation = insert".into(),
            "hoodie.datasource",
        ),
        (
            "SET execution.runtime-mode = batch; INSERT INTO t SELECT n, 1 FROM endless".into(),
            "is batch",
        ),
    ] {
        fixture.assert_error(&statement, &[part]).await;
    }
    assert_eq!(
        fixture.run("SHOW TABLES").await,
        ["t", "console", "endless", "numbers"]
    );
    assert_eq!(list_files(&fixture, "").await, [""; 0]);
}
