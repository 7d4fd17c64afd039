//! The scripts of `tests/scripts`, with their tables and the checks of their results.

use std::fs;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use futures_util::TryStreamExt;
use metastore::sql::split_script;
use metastore_datafusion::Session;
use tokio::time::{sleep, timeout};

use super::fixture::{Backend, FileSystem, Fixture, TIMEOUT, format_rows};
use crate::support::assert_contains;

/// How long the process's streaming insert runs. Nothing shows from outside that it has started.
const STREAMING_DURATION: Duration = Duration::from_secs(3);
const READINGS: &str = "(tag STRING, n INT, x DOUBLE, ok BOOLEAN)
    PARTITIONED BY (`day` STRING, `hour` STRING) STORED AS PARQUET";

#[derive(Clone, Copy, Debug)]
pub(super) enum Runner {
    Process,
    Session,
}

fn read_script(name: &str) -> String {
    fs::read_to_string(format!(
        "{}/tests/scripts/{name}.sql",
        env!("CARGO_MANIFEST_DIR")
    ))
    .unwrap()
}

/// Runs `script` in a new session, and stops its last statement once that has read rows. It returns
/// the lines of `print` tables, followed by the rows of queries.
async fn run_until_streaming(fixture: &Fixture, script: &str) -> Vec<String> {
    let mut session = Session::new(metastore::sql::Session::new());
    let (printed, mut rows) = (tempfile::NamedTempFile::new().unwrap(), Vec::new());
    session.set_print_output(printed.reopen().unwrap());
    let mut statements = split_script(&format!("{}{script}", fixture.catalogs)).unwrap();
    let (last, progress) = (statements.pop().unwrap(), session.progress());
    for statement in statements {
        let batches = session.execute(&statement).await.unwrap();
        rows.extend(format_rows(&batches.try_collect::<Vec<_>>().await.unwrap()));
    }
    let wait_for_rows = async {
        while progress.load(Relaxed) < 20 {
            sleep(Duration::from_millis(10)).await;
        }
    };
    tokio::select! {
        result = session.execute(&last) => panic!("the insert has ended: {:?}", result.err()),
        waited = timeout(TIMEOUT, wait_for_rows) => waited.unwrap(),
    }
    assert!(session.wait_for_cleanup().await.unwrap());
    let printed = fs::read_to_string(printed).unwrap();
    printed.lines().map(str::to_owned).chain(rows).collect()
}

pub(super) async fn check_las_jobs(backend: Backend, file_system: FileSystem, runner: Runner) {
    let mut fixture = Fixture::new(file_system);
    fixture.add_catalog("lake", backend, "").await;
    // Only LAS has catalogs that a client can create.
    let archive = if backend == Backend::Las {
        "archive.shop"
    } else {
        "archive_shop"
    };
    let lake = fixture.session.catalogs().catalogs()[0].clone();
    if backend == Backend::Las {
        let catalog = metastore::Catalog {
            name: Some("archive".into()),
            location_uri: Some(fixture.root.as_str().into()),
            ..Default::default()
        };
        lake.store().create_catalog(catalog).await.unwrap();
    }
    fixture.create_database("lake", "shop").await;
    fixture.create_database("lake", archive).await;
    let tables = format!(
        "CREATE TABLE shop.people (name STRING, age INT) STORED AS PARQUET;
        CREATE TABLE shop.people_by_date (name STRING, age INT) PARTITIONED BY (`date` STRING) STORED AS PARQUET;
        CREATE TABLE shop.readings {READINGS}; CREATE TABLE `{archive}`.readings {READINGS};
        INSERT INTO shop.readings VALUES ('first', 1, 0.5, true, '2025-03-01', '9');
        INSERT INTO `{archive}`.readings VALUES ('archived', 2, 1.5, false, '2024-03-01', '8')"
    );
    fixture.run(&tables).await;

    let script = read_script("las_jobs").replace("archive.shop", archive);
    let output = match runner {
        Runner::Session => run_until_streaming(&fixture, &script).await,
        Runner::Process => {
            let mut process = fixture.start_process(&script);
            let [printed, header, row] = [(); 3].map(|()| {
                let line = process.read_line();
                line.unwrap_or_else(|| panic!("{:?}", process.wait_for_exit()))
            });
            assert_eq!(header, "tag|n|x|ok|day|hour");
            sleep(STREAMING_DURATION).await;
            assert_contains(
                &process.stop("INT").1,
                "the rows that it had read are committed",
            );
            vec![printed, row]
        }
    };
    assert_eq!(
        output,
        [
            "row> +I[first, 1, 0.5, true, 2025-03-01, 9]",
            "archived|2|1.5|false|2024-03-01|8"
        ]
    );
    assert_eq!(fixture.run("SELECT * FROM shop.people").await, ["Bo|41"]);
    assert_eq!(
        fixture.run("SELECT * FROM shop.people_by_date").await,
        ["Bo|41|2025-03-01"]
    );
    let streamed = "FROM shop.readings WHERE tag <> 'first'";
    let summary = format!(
        "SELECT count(*) >= 20, count(*) = count(DISTINCT tag), min(length(tag)),
            min(`day`) >= date_sub(current_date, 1) {streamed}"
    );
    assert_eq!(fixture.run(&summary).await, ["true|true|100|true"]);
    let storage = metastore::open_storage(lake.config()).unwrap();
    let partitions = format!("SELECT DISTINCT concat('day=', `day`, '/hour=', `hour`) {streamed}");
    for partition in fixture.run(&partitions).await {
        let marker = format!("{}/shop.db/readings/{partition}/_SUCCESS", fixture.root);
        assert!(
            storage.exists(&marker.parse().unwrap()).await.unwrap(),
            "{marker}"
        );
    }
}

async fn run_to_end(fixture: &Fixture, script: &str, runner: Runner) -> Vec<String> {
    match runner {
        Runner::Session => {
            let mut session = Session::new(metastore::sql::Session::new());
            format_rows(
                &session
                    .sql(&format!("{}{script}", fixture.catalogs))
                    .await
                    .unwrap(),
            )
        }
        Runner::Process => {
            let mut process = fixture.start_process(script);
            let lines = Vec::from_iter(std::iter::from_fn(|| process.read_line()));
            assert_eq!(process.wait_for_exit(), (Some(0), String::new()));
            assert_eq!(lines[0], "id|name|score|ts");
            lines[1..].to_vec()
        }
    }
}

/// `backend` has the Hudi tables, and real Hive the table that they are joined with.
pub(super) async fn check_hudi_jobs(backend: Backend, file_system: FileSystem, runner: Runner) {
    let mut fixture = Fixture::new(file_system);
    for (catalog, backend) in [
        ("dlf_catalog", backend),
        ("hive_catalog", Backend::RealHive),
    ] {
        fixture.add_catalog(catalog, backend, "").await;
        fixture.create_database(catalog, "test").await;
    }
    fixture
        .run("CREATE TABLE hive_catalog.test.members (id INT, name STRING)")
        .await;
    let script =
        read_script("dlf_hudi_jobs").replace("oss://example-bucket/warehouse", &fixture.root);
    assert_eq!(run_to_end(&fixture, &script, runner).await, [""; 0]);
    // Two of the 100 random keys are equal once in a million runs.
    assert_eq!(
        fixture
            .run("SELECT count(DISTINCT id), count(*) FROM test.scores")
            .await,
        ["100|100"]
    );

    // No member could have had a random id. Now some do, and the join runs again.
    let members =
        "SELECT id, concat('member', id) AS name, score, ts FROM test.scores WHERE id % 3 = 0";
    fixture
        .run(&format!(
            "INSERT INTO hive_catalog.test.members SELECT id, name FROM ({members}) m"
        ))
        .await;
    let join = &script[script.rfind("insert into").unwrap()..];
    let (mut rows, mut expected) = (
        run_to_end(&fixture, join, runner).await,
        fixture.run(members).await,
    );
    rows.sort();
    expected.sort();
    assert!(!rows.is_empty());
    assert_eq!(rows, expected);
}
