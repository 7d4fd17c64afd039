#[cfg(feature = "datafusion")]
mod engines;
#[cfg(feature = "datafusion")]
mod fixture;
#[cfg(feature = "datafusion")]
mod jobs;
#[cfg(feature = "datafusion")]
mod kills;
#[cfg(feature = "datafusion")]
mod streaming;

use std::process::Command;

use serde_json::json;

use crate::support::{Run, Server, assert_contains, interrupt_when, metastore, sample};

fn with_input(mut command: Command, input: impl AsRef<[u8]>) -> Command {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, input).unwrap();
    command.stdin(file.reopen().unwrap());
    command
}

#[test]
fn prints_rows_as_table_or_json() {
    let script = "CREATE TABLE t (a INT COMMENT 'x\\u001b[2J') PARTITIONED BY (day DATE); DESC t";
    assert_eq!(
        sample(&["sql", "-e", script]).ok(),
        "col_name  data_type  comment     key\n\
         a         int        x\\u{1b}[2J\n\
         day       date                   partition\n"
    );
    assert_eq!(
        sample(&["--json", "sql", "-e", script]).json_lines(),
        [
            json!({"col_name": "a", "data_type": "int", "comment": "x\u{1b}[2J", "key": null}),
            json!({"col_name": "day", "data_type": "date", "comment": null, "key": "partition"}),
        ]
    );
}

#[test]
fn script_stops_at_first_error_and_names_its_line() {
    let server = Server::sample();
    let script = "\u{feff}-- a; b\r\nCREATE DATABASE one;\r\n\r\nDROP TABLE one.absent;\r\nCREATE DATABASE two;";
    let error = with_input(server.client(&["sql", "-f", "-"]), script).fails(1);
    assert_contains(&error, "absent");
    assert_contains(&error, "at line 4");
    assert_eq!(
        server.client(&["databases"]).ok(),
        "default\none\nsales\nweb\n"
    );
}

#[test]
fn script_encoding_is_checked() {
    let utf16 = "\u{feff}SHOW TABLES IN web".encode_utf16();
    let utf16: Vec<u8> = utf16.flat_map(u16::to_le_bytes).collect();
    assert_eq!(with_input(sample(&["sql"]), utf16).ok(), "table\nclicks\n");
    let error = with_input(sample(&["sql"]), b"SHOW TABLES LIKE '\xe9'").fails(1);
    assert_contains(&error, "standard input is not UTF-8 text");
    assert_contains(
        &sample(&["sql", "-f", "absent.sql"]).fails(1),
        "cannot read absent.sql",
    );
}

#[test]
fn catalogs_come_from_script_or_config() {
    let servers = [Server::sample(), Server::sample()];
    let catalogs = format!(
        "CREATE CATALOG a WITH ('type' = 'hive', 'hive.metastore.uris' = 'thrift://{}');
         CREATE CATALOG b WITH ('hive.metastore.uris' = 'thrift://{}', 'default-database' = 'web');",
        servers[0].address, servers[1].address
    );
    let script = format!("{catalogs} CREATE TABLE b.web.copy LIKE a.sales.orders");
    assert_eq!(metastore(&["sql", "-e", &script]).ok(), "");
    assert_eq!(servers[0].client(&["tables", "web"]).ok(), "clicks\n");

    let config = tempfile::NamedTempFile::with_suffix(".sql").unwrap();
    std::fs::write(&config, catalogs).unwrap();
    let (path, script) = (
        config.path().to_str().unwrap(),
        "USE CATALOG b; SHOW TABLES",
    );
    let tables = metastore(&["--config", path, "sql", "-e", script]).ok();
    assert_eq!(tables, "table\nclicks\ncopy\n");
    assert_contains(
        &metastore(&["sql", "-e", "SHOW TABLES"]).fails(1),
        "has no catalog",
    );
}

#[test]
fn ddl_of_database_runs_back() {
    let ddl = sample(&["ddl", "sales"]).ok();
    // Hive 4 would store the managed table as an external one.
    let target = Server::start(metastore(&["--uri", "memory://?version=3.1", "serve"]));
    assert_eq!(with_input(target.client(&["sql"]), &ddl).ok(), "");
    assert_eq!(
        target.client(&["tables", "sales"]).ok(),
        "customers\ndaily_revenue\norders\n"
    );
    assert_eq!(target.client(&["ddl", "sales"]).ok(), ddl);
    let orders = sample(&["ddl", "sales.orders"]).ok();
    assert_contains(&ddl, &orders);
    assert_eq!(
        sample(&["sql", "-e", "SHOW CREATE TABLE sales.orders"]).ok(),
        orders
    );
}

#[test]
fn ddl_hides_secrets_and_reports_omitted_views() {
    let server = Server::sample();
    let script = "CREATE TABLE web.t (a INT) TBLPROPERTIES ('jdbc.password' = 'hush');
        CREATE VIEW web.v (a /* type 'string' */) AS SELECT '\u{1b}[2J' AS a";
    server.client(&["sql", "-e", script]).ok();
    assert_contains(
        &server.client(&["ddl", "web.t"]).ok(),
        "'jdbc.password' = '***'",
    );
    assert_contains(
        &server.client(&["ddl", "web.t", "--show-secrets"]).ok(),
        "= 'hush'",
    );

    let output = server.client(&["ddl", "web"]).output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    assert_eq!(output.status.code(), Some(1));
    assert!(
        stdout.contains("`web`.`t`") && !stdout.contains('\u{1b}'),
        "{stdout:?}"
    );
    assert_contains(&stderr, "`web`.`v` has control characters");
    let lines = server.client(&["--json", "ddl", "web.v"]).json_lines();
    assert_contains(lines[0]["statement"].as_str().unwrap(), "'\u{1b}[2J'");
}

#[test]
fn interrupt_cancels_statement_and_withdraws_its_lock() {
    let server = Server::sample();
    let component =
        json!({"type": "EXCLUSIVE", "level": "TABLE", "dbname": "web", "tablename": "clicks"});
    let request = json!({"rqst": {"component": [component], "user": "u", "hostname": "h"}});
    server.call("lock", &request);
    let count_locks = || {
        server
            .call("show_locks", &json!({"rqst": {}}))
            .matches("lockid")
            .count()
    };

    let script = "\nALTER TABLE web.clicks SET TBLPROPERTIES ('a' = 'b'); DROP TABLE sales.orders";
    let mut command = server.client(&["sql", "-e", script]);
    let stderr = interrupt_when(&mut command, || count_locks() == 2);
    assert_contains(&stderr, "cancelled the statement at line 2");
    assert_eq!(count_locks(), 1);
    assert_contains(&server.client(&["tables", "sales"]).ok(), "orders");
}

#[cfg(not(feature = "datafusion"))]
#[test]
fn query_without_engine_names_install_command() {
    for query in [
        "SELECT 1",
        "INSERT INTO t VALUES (1)",
        "CREATE TABLE t AS SELECT 1 AS a",
    ] {
        let error = sample(&["sql", "-e", &format!("USE web;\n{query}")]).fails(1);
        assert_contains(&error, "at line 2");
        assert_contains(
            &error,
            "cargo install --path crates/metastore-cli --features datafusion",
        );
    }
}

#[cfg(feature = "datafusion")]
#[test]
fn inserts_and_queries_local_table() {
    let warehouse = tempfile::tempdir().unwrap();
    let uri = format!("memory://?warehouse=file://{}", warehouse.path().display());
    let script = "CREATE TABLE t (note STRING) PARTITIONED BY (day INT) STORED AS PARQUET;
        INSERT INTO t VALUES ('token=a\\tb', 1), (NULL, 2);
        CREATE VIEW v AS SELECT note, day + 1 FROM t;
        SELECT * FROM v ORDER BY 2";
    let table = metastore(&["--uri", &uri, "sql", "-e", script]).ok();
    assert_eq!(table, "note        _c1\ntoken=a\\tb  2\nNULL        3\n");
    let error = sample(&["sql", "-e", "USE web;\nSELECT absent FROM clicks"]).fails(1);
    assert_contains(&error, "absent");
    assert_contains(&error, "at line 2");
}

#[cfg(feature = "datafusion")]
#[test]
fn json_rows_keep_every_value() {
    let query = "SELECT a.id, b.id, NULL AS n, CAST('NaN' AS DOUBLE) AS x, CAST(1.5 AS FLOAT) AS y,
        map(1, 'one') AS m FROM (SELECT 1 AS id) a CROSS JOIN (SELECT 2 AS id) b";
    assert_eq!(
        sample(&["--json", "sql", "-e", query]).json_lines(),
        [json!({"id": 1, "id_1": 2, "n": null, "x": "NaN", "y": 1.5, "m": {"1": "one"}})]
    );
}
