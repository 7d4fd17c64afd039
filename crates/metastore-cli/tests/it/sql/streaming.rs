//! Statements that run until the process is stopped.

use super::fixture::{Backend, FileSystem, Fixture};
use super::kills::{APPENDED, check_kills};
use crate::support::assert_contains;

const TABLES: &str = "
    CREATE TABLE g (n INT) WITH ('connector' = 'datagen', 'rows-per-second' = '100',
        'fields.n.min' = '7', 'fields.n.max' = '7');
    CREATE TABLE console (n INT) WITH ('connector' = 'print');";

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn signal_commits_the_buffered_rows() {
    let mut fixture = Fixture::new(FileSystem::Local);
    fixture.add_catalog("lake", Backend::Las, "").await;
    for (signal, clause) in [("INT", ""), ("TERM", "WITH ('connector' = 'hudi')")] {
        fixture.create_database("lake", signal).await;
        fixture
            .run(&format!("CREATE TABLE {signal}.t (uuid INT) {clause}"))
            .await;
        let process = fixture.start_process(&format!(
            "{TABLES} EXECUTE STATEMENT SET BEGIN
            INSERT INTO {signal}.t SELECT * FROM g; INSERT INTO console SELECT * FROM g; END"
        ));
        for _ in 0..50 {
            assert_eq!(process.read_line().unwrap(), "+I[7]");
        }
        let query = format!("SELECT count(*) > 0 FROM {signal}.t WHERE uuid = 7");
        assert_eq!(fixture.run(&query).await, ["false"]);
        let (status, stderr) = process.stop(signal);
        assert_eq!(status, Some(1));
        assert_contains(&stderr, "the rows that it had read are committed");
        assert_eq!(fixture.run(&query).await, ["true"]);
    }
}

#[test]
fn unbounded_query_prints_rows_before_a_page_is_full() {
    let query = "SELECT * FROM g /*+ OPTIONS('rows-per-second' = '1') */";
    let process = Fixture::new(FileSystem::Local).start_process(&format!("{TABLES} {query}"));
    assert_eq!(
        [(); 3].map(|()| process.read_line().unwrap()),
        ["n", "7", "7"]
    );
    assert_contains(&process.stop("INT").1, "cancelled the statement");
}

#[test]
fn print_table_ends_quietly_when_its_reader_exits() {
    let script = format!("{TABLES} INSERT INTO console SELECT * FROM g");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = crate::support::metastore(&["sql", "-e", &script]);
    let output = command.stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn killed_insert_leaves_whole_commits() {
    check_kills(Backend::Hms, &APPENDED, 2, 1).await;
}
