//! Names, listings, views, and the tables that are rejected.

use metastore::Catalog;
use metastore_datafusion::datafusion::prelude::{SessionConfig, SessionContext};
use metastore_datafusion::register_catalog;

use crate::fixture::{Backend, Fixture};
use crate::rows::format_rows;

/// DataFusion with its own defaults, and the fixture's metastore as the catalog `lake`.
async fn create_plain_context(fixture: &Fixture) -> SessionContext {
    let options = SessionConfig::new().with_information_schema(true);
    let context = SessionContext::new_with_config(options);
    register_catalog(&context, "Lake", fixture.config.clone())
        .await
        .unwrap();
    context
}

async fn run_query(context: &SessionContext, sql: &str) -> Vec<String> {
    format_rows(&context.sql(sql).await.unwrap().collect().await.unwrap())
}

#[tokio::test]
async fn plain_context_sees_later_changes_and_plans_views_as_hive() {
    for backend in [Backend::Hms, Backend::Las, Backend::Dlf] {
        let mut fixture = Fixture::start(backend).await;
        let context = create_plain_context(&fixture).await;
        fixture
            .run("CREATE TABLE t (n int); CREATE VIEW v AS SELECT n / 2 AS half FROM t")
            .await;
        fixture.write_file("t/0", "7\n");
        assert_eq!(
            run_query(&context, "SELECT n / 2 FROM lake.db.t").await,
            ["3"]
        );
        assert_eq!(
            run_query(&context, "SELECT half FROM lake.db.v").await,
            ["3.5"]
        );

        fixture.run("DROP TABLE t").await;
        for name in ["lake.db.t", "lake.missing.t"] {
            let error = context.table(name).await.unwrap_err().to_string();
            assert!(error.contains("No table named 't'"), "{error}");
        }
    }
}

#[tokio::test]
async fn show_and_information_schema_list_the_metastore() {
    let mut fixture = Fixture::start(Backend::Hms).await;
    fixture
        .run("CREATE TABLE t (n int) PARTITIONED BY (day date); CREATE VIEW v AS SELECT n FROM t")
        .await;
    let context = create_plain_context(&fixture).await;
    let mut tables = run_query(&context, "SHOW TABLES").await;
    tables.retain(|row| row.starts_with("lake|db|"));
    tables.sort();
    assert_eq!(tables, ["lake|db|t|BASE TABLE", "lake|db|v|VIEW"]);
    assert_eq!(
        run_query(&context, "SHOW COLUMNS FROM lake.db.t").await,
        ["lake|db|t|n|Int32|YES", "lake|db|t|day|Date32|YES"]
    );

    let schemas = "SELECT schema_name FROM information_schema.schemata
        WHERE catalog_name = 'metastore' ORDER BY 1";
    assert_eq!(fixture.run(schemas).await, ["db", "default"]);
    let view = "SELECT definition FROM information_schema.views WHERE table_name = 'v'";
    assert_eq!(fixture.run(view).await, ["SELECT n FROM `db`.`t`"]);
    // The condition on one listing must not narrow the other.
    let columns = "SELECT c.table_name, c.column_name FROM information_schema.columns c
        WHERE c.column_name IN (SELECT column_name FROM information_schema.columns WHERE table_name = 'v')
        ORDER BY 1";
    assert_eq!(fixture.run(columns).await, ["t|n", "v|n"]);
}

#[tokio::test]
async fn dotted_schema_and_its_views_stay_in_the_server_catalog() {
    let mut fixture = Fixture::start(Backend::Las).await;
    let location = format!("file:{}", fixture.get_path("other").display());
    let catalog = Catalog {
        name: Some("other".into()),
        location_uri: Some(location.as_str().into()),
        ..Default::default()
    };
    fixture.store.create_catalog(catalog).await.unwrap();
    let script = format!(
        "CREATE TABLE t (s string); CREATE DATABASE `other.db` LOCATION '{location}';
        USE `other.db`; CREATE TABLE t (s string);
        CREATE VIEW v AS SELECT s FROM t UNION ALL SELECT s FROM db.t"
    );
    fixture.run(&script).await;
    fixture.write_file("t/0", "default\n");
    fixture.write_file("other/t/0", "other\n");

    let context = create_plain_context(&fixture).await;
    assert_eq!(
        run_query(&context, "SELECT * FROM lake.db.t").await,
        ["default"]
    );
    assert_eq!(
        run_query(&context, r#"SELECT * FROM lake."other.db".t"#).await,
        ["other"]
    );
    assert_eq!(fixture.run("SELECT * FROM v").await, ["other", "other"]);
    fixture
        .assert_error("SELECT * FROM `missing.db`.t", &["missing", "not found"])
        .await;
}

#[tokio::test]
async fn view_that_cannot_be_planned_is_named() {
    let mut fixture = Fixture::start(Backend::Hms).await;
    let script = "CREATE TABLE t (n int); CREATE VIEW a AS SELECT n FROM t;
        CREATE VIEW b AS SELECT n FROM a; DROP TABLE t";
    fixture.run(script).await;
    fixture
        .assert_error("SELECT * FROM a", &["view db.a", "db.t", "not found"])
        .await;
    fixture.run("ALTER VIEW b RENAME TO t").await;
    fixture
        .assert_error("SELECT * FROM a", &["the view db.a refers to itself"])
        .await;
}

#[tokio::test]
async fn views_nest_up_to_the_limit() {
    let mut fixture = Fixture::start(Backend::Hms).await;
    fixture.run("CREATE TABLE v0 (n int)").await;
    fixture.write_file("v0/0", "0\n");
    for depth in 1..=33 {
        let source = depth - 1;
        fixture
            .run(&format!(
                "CREATE VIEW v{depth} AS SELECT n + 1 AS n FROM v{source}"
            ))
            .await;
    }
    assert_eq!(fixture.run("SELECT * FROM v32").await, ["32"]);
    fixture
        .assert_error("SELECT * FROM v33", &["more than 32 views deep"])
        .await;
}

#[tokio::test]
async fn unreadable_table_is_rejected_by_name_and_cause() {
    let mut fixture = Fixture::start(Backend::Hms).await;
    let cases = [
        (
            "STORED AS orc TBLPROPERTIES ('transactional' = 'TRUE')",
            "transactional (ACID)",
        ),
        ("STORED AS avro", "avro"),
        ("STORED AS rcfile", "RCFileInputFormat"),
        (
            "STORED AS parquet TBLPROPERTIES ('table_type' = 'ICEBERG')",
            "iceberg",
        ),
        (
            "STORED AS parquet TBLPROPERTIES ('spark.sql.sources.provider' = 'delta')",
            "delta",
        ),
        (
            "STORED AS parquet TBLPROPERTIES ('spark.sql.sources.provider' = 'hudi')",
            "has no .hoodie/hoodie.properties",
        ),
        (
            "TBLPROPERTIES ('storage_handler' = 'com.example.Handler')",
            "com.example.Handler",
        ),
        (
            "ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.RegexSerDe'",
            "RegexSerDe",
        ),
        ("ROW FORMAT SERDE 'com.example.SerDe'", "com.example.SerDe"),
        (
            "STORED AS INPUTFORMAT 'com.example.Input' OUTPUTFORMAT 'com.example.Output'",
            "com.example.Input",
        ),
        (
            "TBLPROPERTIES ('textinputformat.record.delimiter' = ';')",
            "record.delimiter",
        ),
        (
            "TBLPROPERTIES ('serialization.encoding' = 'UTF-16')",
            "UTF-16",
        ),
        (
            "TBLPROPERTIES ('skip.header.line.count' = '-1')",
            "skip.header.line.count",
        ),
    ];
    for (index, (clauses, cause)) in cases.into_iter().enumerate() {
        fixture
            .run(&format!("CREATE TABLE t{index} (n int) {clauses}"))
            .await;
        fixture.write_file(&format!("t{index}/0"), "1\n");
        let expected = [&format!("db.t{index}"), cause];
        fixture
            .assert_error(&format!("SELECT count(*) FROM t{index}"), &expected)
            .await;
    }
}

#[tokio::test]
async fn unreadable_partition_fails_only_the_queries_that_select_it() {
    let mut fixture = Fixture::start(Backend::Hms).await;
    let script = "CREATE TABLE t (n int) PARTITIONED BY (p int) STORED AS sequencefile;
        ALTER TABLE t ADD PARTITION (p = 1); ALTER TABLE t SET FILEFORMAT textfile;
        ALTER TABLE t ADD PARTITION (p = 2)";
    fixture.run(script).await;
    fixture.write_file("t/p=1/0", "SEQ");
    fixture.write_file("t/p=2/0", "2\n");
    assert_eq!(fixture.run("SELECT n FROM t WHERE p = 2").await, ["2"]);
    fixture
        .assert_error("SELECT n FROM t", &["p=1", "SequenceFileInputFormat"])
        .await;
}
