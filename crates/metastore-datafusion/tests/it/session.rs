//! Scripts, catalogs, settings and hints in a `Session`.

use metastore::ErrorKind;
use metastore_datafusion::{Session, to_metastore_error};

use crate::fixture::{Backend, Fixture};
use crate::rows::format_rows;

#[tokio::test]
async fn script_joins_and_inserts_across_its_own_catalogs() {
    let mut fixture = Fixture::start(Backend::Hms).await;
    fixture
        .run("CREATE TABLE users AS SELECT 1 AS id, 'ann' AS name")
        .await;
    let create_catalog = format!(
        "CREATE CATALOG Other WITH ('type' = 'hive', 'uri' = 'memory://', 'warehouse' = 'file:{}')",
        fixture.get_path("other").display()
    );
    let script = format!(
        "{create_catalog}; USE CATALOG other;
        CREATE TABLE orders (buyer int); INSERT INTO orders VALUES (1), (2); -- a comment; with a semicolon
        INSERT INTO metastore.db.users VALUES (2, 'bo');
        CREATE VIEW buyers AS SELECT buyer, buyer * 1.5 AS score FROM orders;
        SELECT name, score FROM buyers JOIN metastore.db.users ON buyer = id ORDER BY name"
    );
    assert_eq!(fixture.run(&script).await, ["ann|1.5", "bo|3.0"]);

    fixture
        .run("USE CATALOG metastore; DROP CATALOG other")
        .await;
    fixture
        .assert_error("SELECT * FROM other.default.orders", &["other"])
        .await;
    fixture.run(&create_catalog).await;
    fixture
        .assert_error("SELECT * FROM other.default.orders", &["not found"])
        .await;
}

#[tokio::test]
async fn query_and_insert_resolve_a_server_catalog_alike() {
    let mut fixture = Fixture::start(Backend::Las).await;
    let location = format!("file:{}", fixture.get_path("archive").display());
    let catalog = metastore::Catalog {
        name: Some("archive".into()),
        location_uri: Some(location.as_str().into()),
        ..Default::default()
    };
    fixture.store.create_catalog(catalog).await.unwrap();
    fixture
        .run(&format!(
            "CREATE DATABASE `archive.db` LOCATION '{location}/db'"
        ))
        .await;
    fixture.run("CREATE TABLE t AS SELECT 'default' AS s; CREATE TABLE archive.db.t AS SELECT 'archived' AS s").await;
    assert_eq!(
        fixture.run("SELECT t.s FROM archive.db.t").await,
        ["archived"]
    );
    fixture
        .run("USE `archive.db`; INSERT OVERWRITE t SELECT upper(s) FROM db.t")
        .await;
    assert_eq!(fixture.run("SELECT s FROM t").await, ["ARCHIVED"]);
    assert_eq!(
        fixture.run("SELECT s FROM metastore.db.t").await,
        ["default"]
    );
}

#[tokio::test]
async fn unsupported_options_hint_is_rejected_at_each_position() {
    let mut fixture = Fixture::start(Backend::Hms).await;
    fixture.run("CREATE TABLE t AS SELECT 1 AS n").await;
    for statement in [
        "SELECT * FROM t HINT WHERE n = 1",
        "SELECT * FROM t HINT",
        "SELECT * FROM t HINT;",
        "INSERT INTO t HINT VALUES (2)",
        "CREATE TABLE u AS SELECT * FROM t HINT",
        "CREATE VIEW v AS SELECT * FROM t HINT",
    ] {
        let statement =
            statement.replace("HINT", "/*+ options('read.streaming.enabled' = 'true') */");
        fixture
            .assert_error(&statement, &["\"read.streaming.enabled\" is not supported"])
            .await;
    }
    let advisory = "SELECT /*+ BROADCAST(t) */ n, '/*+ OPTIONS() */' FROM t /* OPTIONS */";
    assert_eq!(fixture.run(advisory).await, ["1|/*+ OPTIONS() */"]);
}

#[tokio::test]
async fn error_has_a_kind_and_the_line_and_ends_the_script() {
    let mut fixture = Fixture::start(Backend::Hms).await;
    fixture.run("CREATE TABLE t (n int)").await;
    for (statement, kind) in [
        ("INSERT INTO missing VALUES (1)", ErrorKind::NotFound),
        ("SELECT missing FROM t", ErrorKind::InvalidInput),
        ("SELECT FROM WHERE (", ErrorKind::InvalidInput),
        ("SET datafusion.missing = 1", ErrorKind::InvalidInput),
        ("DELETE FROM t", ErrorKind::Unsupported),
    ] {
        let script = format!("SELECT 1;\r\n\r\n{statement};\r\nINSERT INTO t VALUES (1)");
        let error = to_metastore_error(fixture.session.sql(&script).await.unwrap_err());
        assert_eq!(error.kind(), kind, "{error}");
        assert!(
            error.message().ends_with("in the statement at line 3"),
            "{error}"
        );
        assert_eq!(fixture.run("SELECT count(*) FROM t").await, ["0"]);
    }
}

#[tokio::test]
async fn explain_of_an_insert_writes_nothing() {
    let mut fixture = Fixture::start(Backend::Hms).await;
    fixture
        .run("CREATE TABLE t (n int) PARTITIONED BY (k int)")
        .await;
    let plan = fixture
        .run("EXPLAIN INSERT OVERWRITE t PARTITION (k = -1) (n) VALUES (1)")
        .await;
    assert!(
        plan.concat().contains("sink=Insert Overwrite db.t"),
        "{plan:?}"
    );
    assert_eq!(fixture.run("SHOW PARTITIONS t").await, [""; 0]);
}

#[tokio::test]
async fn registered_batch_is_inserted_and_a_session_needs_no_catalog() {
    let mut bare = Session::new(metastore::sql::Session::new());
    let batches = bare.sql("SELECT 7 AS n").await.unwrap();
    assert_eq!(format_rows(&batches), ["7"]);

    let mut fixture = Fixture::start(Backend::Dlf).await;
    let context = fixture.session.context();
    context
        .register_batch("incoming", batches[0].clone())
        .unwrap();
    fixture
        .run("CREATE TABLE t (n int); INSERT INTO t SELECT * FROM datafusion.public.incoming")
        .await;
    assert_eq!(fixture.run("SELECT * FROM t").await, ["7"]);
}

#[test]
fn futures_of_a_session_can_be_spawned() {
    fn assert_send(_: impl Send) {}
    assert_send(Session::new(metastore::sql::Session::new()).sql(""));
}
