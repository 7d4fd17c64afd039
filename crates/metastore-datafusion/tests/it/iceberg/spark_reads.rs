//! Tables that Spark has written, changed and deleted from give Spark's rows.

use futures_util::TryStreamExt;
use iceberg::Catalog;
use iceberg::spec::{DataContentType, DataFileFormat};
use metastore_iceberg::IcebergCatalog;

use super::environment::Environment;
use super::tables::parse_name;
use crate::fixture::Fixture;

/// Runs statements in Spark, and compares the rows of each `SELECT`, which must have some.
async fn run_script(environment: &Environment, fixture: &mut Fixture, script: &str) {
    for statement in script.split(';').map(str::trim) {
        if statement.starts_with("SELECT") {
            assert_ne!(
                environment.compare_rows(fixture, statement).await,
                0,
                "{statement}"
            );
        } else {
            environment.spark.run(statement);
        }
    }
}

/// Checks that Spark or Java has written the kind of delete file that the test is about.
async fn assert_delete_kind(
    fixture: &Fixture,
    name: &str,
    expected: (DataContentType, DataFileFormat),
) {
    let catalog = IcebergCatalog::connect(&fixture.config).await.unwrap();
    let scan = catalog
        .load_table(&parse_name(name))
        .await
        .unwrap()
        .scan()
        .build()
        .unwrap();
    let tasks: Vec<_> = scan
        .plan_files()
        .await
        .unwrap()
        .try_collect()
        .await
        .unwrap();
    let mut files = tasks.iter().flat_map(|task| task.deletes());
    assert!(
        files.any(|file| (file.file_type, file.file_format) == expected),
        "{name}"
    );
}

#[test]
#[ignore = "needs Spark and Hive: cargo xtask interop iceberg"]
fn iceberg_reads_apply_deletes() {
    use DataContentType::{EqualityDeletes, PositionDeletes};
    Environment::run("deletes", async |environment, mut fixture, database| {
        for (table, version, granularity, format) in [
            ("by_file", 2, "file", DataFileFormat::Parquet),
            ("by_partition", 2, "partition", DataFileFormat::Parquet),
            ("vectors", 3, "file", DataFileFormat::Puffin),
        ] {
            let script = format!(
                "CREATE TABLE {table} (id bigint, name string, part int) USING iceberg PARTITIONED BY (part)
                   TBLPROPERTIES ('format-version' = '{version}', 'write.delete.granularity' = '{granularity}',
                     'write.delete.mode' = 'merge-on-read', 'write.update.mode' = 'merge-on-read',
                     'write.parquet.row-group-size-bytes' = '1000');
                 INSERT INTO {table} SELECT id, concat('n', id), id % 2 FROM range(2000);
                 INSERT INTO {table} SELECT id, concat('n', id), id % 2 FROM range(2000, 2020);
                 DELETE FROM {table} WHERE id % 7 = 0 OR id BETWEEN 500 AND 900;
                 UPDATE {table} SET name = NULL WHERE id % 11 = 0;
                 SELECT * FROM {table};
                 SELECT count(*) FROM {table};
                 SELECT * FROM {table} WHERE id > 850 AND id < 1500 AND part = 1"
            );
            run_script(environment, &mut fixture, &script).await;
            assert_delete_kind(
                &fixture,
                &format!("{database}.{table}"),
                (PositionDeletes, format),
            )
            .await;
        }
        environment
            .spark
            .run("ALTER TABLE by_partition ALTER COLUMN part TYPE bigint");
        fixture
            .assert_error(
                "SELECT * FROM by_partition",
                &["by_partition", "partition column part"],
            )
            .await;

        let name = format!("{database}.equal");
        let script = "CREATE TABLE equal (id bigint, name string) USING iceberg;
            INSERT INTO equal VALUES (1, 'a'), (2, 'b'), (3, NULL), (4, 'd'), (NULL, 'e'), (6, 'f')";
        run_script(environment, &mut fixture, script).await;
        environment.java.run(&format!("DELETE_EQUAL {name} id 1,6"));
        environment
            .java
            .run(&format!("DELETE_EQUAL {name} name b,NULL"));
        assert_delete_kind(&fixture, &name, (EqualityDeletes, DataFileFormat::Parquet)).await;
        let script = "INSERT INTO equal VALUES (1, 'b');
            ALTER TABLE equal RENAME COLUMN name TO label;
            SELECT * FROM equal; SELECT id FROM equal WHERE id < 5; SELECT count(*) FROM equal";
        run_script(environment, &mut fixture, script).await;
        assert_eq!(fixture.run("SELECT count(*) FROM equal").await, ["3"]);
    });
}

#[test]
#[ignore = "needs Spark and Hive: cargo xtask interop iceberg"]
fn iceberg_reads_follow_types_and_evolution() {
    const SCRIPT: &str = "
        CREATE TABLE t (Id int, a string, b string, x float, d decimal(9,2), at timestamp, local_time timestamp_ntz,
            day date, bytes binary, flag boolean, s struct<p: int, q: string, r: string>,
            l array<struct<u: int>>, m map<string, array<timestamp>>)
          USING iceberg PARTITIONED BY (days(at), truncate(100, d));
        INSERT INTO t VALUES
          (1, 'a1', 'b1', 1.5, 1.28, TIMESTAMP '2024-11-03 05:30:00', TIMESTAMP_NTZ '9999-12-31 23:59:59.999999',
            DATE '0001-01-01', X'6869', true, named_struct('p', 1, 'q', 'q1', 'r', 'r1'),
            array(named_struct('u', 1), NULL), map('k', array(TIMESTAMP '2024-01-01 00:00:00'))),
          (2, 'é', NULL, CAST('NaN' AS float), -0.01, TIMESTAMP '2024-11-03 06:30:00', NULL, NULL, NULL, false, NULL, array(), NULL),
          (3, NULL, 'b3', NULL, NULL, TIMESTAMP '1969-12-31 23:59:59.5', NULL, DATE '2024-01-01', NULL, NULL, NULL, NULL, map());
        SELECT * FROM t;
        SELECT id, x > 1 FROM t;
        SELECT id FROM t WHERE d > -1 AND d <= 1.28;
        SELECT id FROM t WHERE at < TIMESTAMP '1970-01-01 00:00:00' OR a IS NULL OR NOT flag;

        ALTER TABLE t ALTER COLUMN Id TYPE bigint;
        ALTER TABLE t ALTER COLUMN x TYPE double;
        ALTER TABLE t RENAME COLUMN a TO z;
        ALTER TABLE t ALTER COLUMN z AFTER b;
        ALTER TABLE t DROP COLUMN flag;
        ALTER TABLE t ADD COLUMNS (flag boolean, s.added int, l.element.v string);
        ALTER TABLE t ALTER COLUMN s.p TYPE bigint;
        ALTER TABLE t RENAME COLUMN s.q TO w;
        ALTER TABLE t ALTER COLUMN s.r FIRST;
        SELECT * FROM t;
        SELECT b, z FROM t;
        INSERT INTO t VALUES (5000000000, 'b4', 'z4', 2.5, 3, NULL, NULL, NULL, NULL,
          named_struct('r', 'r4', 'p', 4, 'w', 'w4', 'added', 4), array(named_struct('u', 4, 'v', 'v4')), NULL, true);
        SELECT * FROM t WHERE id > 1;
        SELECT id, s.w FROM t WHERE z = 'a1' OR flag;

        CREATE TABLE v1 USING iceberg TBLPROPERTIES ('format-version' = '1') AS SELECT id, z FROM t;
        SELECT * FROM v1 WHERE id >= 2";
    Environment::run("evolution", async |environment, mut fixture, database| {
        run_script(environment, &mut fixture, SCRIPT).await;

        // Imported files have no field ids, and no partition columns.
        let hive = format!("spark_catalog.{database}.hive");
        let script = format!(
            "CREATE TABLE {hive} (n int, l array<int>, part string) USING parquet PARTITIONED BY (part);
             INSERT INTO {hive} VALUES (1, array(1), 'x'), (2, array(2), 'y');
             CREATE TABLE imported (n int, l array<int>, part string) USING iceberg PARTITIONED BY (part)"
        );
        run_script(environment, &mut fixture, &script).await;
        environment.java.run(&format!(
            "IMPORT {database}.imported {}",
            fixture.get_path("hive").display()
        ));
        run_script(
            environment,
            &mut fixture,
            "SELECT n, part FROM imported WHERE part = 'y' AND n > 0",
        )
        .await;
        fixture
            .assert_error(
                "SELECT l FROM imported",
                &["imported", "nested columns need field ids"],
            )
            .await;

        fixture
            .run("SET datafusion.execution.time_zone = 'America/New_York'")
            .await;
        let script = "SET spark.sql.session.timeZone = America/New_York;
            SELECT id, at, local_time, m FROM t;
            SELECT id FROM t WHERE at > TIMESTAMP '2024-11-03 00:45:00' AND at < '2024-11-03 02:00:00';
            SET spark.sql.session.timeZone = UTC";
        run_script(environment, &mut fixture, script).await;
    });
}
