//! A write that fails, dies, is cancelled, or meets another client, at each step of its storage.

use std::fs;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, SystemTime};

use metastore::prelude::*;
use metastore::server::{Fault, Reaction};
use metastore::{Config, ErrorKind, FieldSchema, MockHms, TableName};
use metastore_datafusion::to_metastore_error;

use super::{create_table, find_files, read_clean_start_time, remove_table, select_rows};
use crate::fixture::{Backend, Fixture};
use crate::insert_faults::storage::HookedStorage;
use crate::insert_faults::{cancel_at_each_step, open_session, pause_at};

const UPSERT: &str = "INSERT INTO db.t VALUES (1, 'new', 2, 'mon'), (3, 'new', 2, 'wed')";
const OVERWRITE: &str =
    "INSERT OVERWRITE db.t PARTITION (day) VALUES (1, 'new', 2, 'mon'), (3, 'new', 2, 'wed')";
const OLD_ROWS: [&str; 2] = ["1|old|1|mon", "2|old|1|tue"];
const NEW_ROWS: [&str; 3] = ["1|new|2|mon", "2|old|1|tue", "3|new|2|wed"];

/// The next commit is followed by cleaning and archival.
async fn reset_table(fixture: &mut Fixture) {
    remove_table(fixture).await;
    create_table(
        fixture,
        ", 'archive.min_commits' = '2', 'archive.max_commits' = '3'",
    )
    .await;
    fixture
        .run(
            "INSERT INTO t VALUES (9, 'replaced', 1, 'mon');
         INSERT OVERWRITE t VALUES (1, 'old', 1, 'mon');
         INSERT INTO t VALUES (2, 'old', 1, 'tue')",
        )
        .await;
}

/// As [`reset_table`], and the next clean has an earlier one to read and to delete.
async fn reset_cleaned_table(fixture: &mut Fixture) {
    reset_table(fixture).await;
    for _ in 0..2 {
        fixture
            .run("INSERT INTO t VALUES (2, 'old', 1, 'tue')")
            .await;
    }
}

/// Returns whether the table has the new rows. It must have those or the old ones.
async fn is_committed(fixture: &mut Fixture, step: usize) -> bool {
    let rows = select_rows(fixture).await;
    assert!(
        rows == NEW_ROWS || rows == OLD_ROWS,
        "step {step}: {rows:?}"
    );
    rows == NEW_ROWS
}

/// Commits until every earlier instant is archived. That must change no row, and leave no markers.
async fn check_later_commits(fixture: &mut Fixture, step: usize) {
    let rows = select_rows(fixture).await;
    for _ in 0..3 {
        fixture
            .run("INSERT INTO t VALUES (2, 'old', 1, 'tue')")
            .await;
    }
    assert_eq!(select_rows(fixture).await, rows, "step {step}");
    assert_eq!(
        fixture.run("SHOW PARTITIONS t").await.len(),
        rows.len(),
        "step {step}"
    );
    assert_eq!(
        find_files(fixture, "MARKERS.type").await,
        [""; 0],
        "step {step}"
    );
    let commits = find_files(fixture, "commit").await;
    let start_time = read_clean_start_time(fixture).await;
    assert!(
        commits[0].contains(&start_time),
        "step {step}: {start_time}, {commits:?}"
    );
}

#[tokio::test]
async fn error_at_each_step_commits_all_or_nothing_and_reports_which() {
    let mut fixture = Fixture::start(Backend::Hms).await;
    for step in 0.. {
        reset_table(&mut fixture).await;
        let files = find_files(&fixture, ".parquet").await;
        let storage = HookedStorage::failing(false, move |current| current.index == step);
        let result = open_session(&fixture, storage.clone()).sql(UPSERT).await;
        assert_eq!(
            is_committed(&mut fixture, step).await,
            result.is_ok(),
            "step {step}: {result:?}"
        );
        if let Err(error) = result {
            assert!(
                error.to_string().contains("injected storage error"),
                "{error}"
            );
            assert_eq!(find_files(&fixture, ".parquet").await, files, "step {step}");
            assert_eq!(
                find_files(&fixture, ".requested").await.len(),
                3,
                "step {step}"
            );
        }
        if storage.get_step_count() <= step {
            assert!(step > 30, "{step}");
            break;
        }
    }
}

/// From `step` on, no call of the storage has any effect, as after a kill.
#[tokio::test]
async fn writer_that_dies_at_each_step_is_rolled_back_by_the_next() {
    let mut fixture = Fixture::start(Backend::Hms).await;
    for statement in [UPSERT, OVERWRITE] {
        let mut pending_count = 0;
        for step in 0.. {
            reset_table(&mut fixture).await;
            let storage = HookedStorage::failing(false, move |current| current.index >= step);
            let result = open_session(&fixture, storage.clone()).sql(statement).await;
            let is_committed = is_committed(&mut fixture, step).await;
            match result.map_err(to_metastore_error) {
                Err(error) if error.kind() == ErrorKind::OutcomeUnknown => {}
                result => assert_eq!(is_committed, result.is_ok(), "step {step}: {result:?}"),
            }
            // Recovery has nothing to do until the writer has left a file.
            if is_committed || !find_files(&fixture, "owner.json").await.is_empty() {
                pending_count += usize::from(!is_committed);
                check_later_commits(&mut fixture, step).await;
            }
            // The steps after the commit are the same for both statements.
            if storage.get_step_count() <= step || is_committed && statement == OVERWRITE {
                break;
            }
        }
        assert!(pending_count > 10, "{pending_count}");
    }
}

#[tokio::test]
async fn cancellation_at_each_step_commits_all_or_nothing_and_reports_which() {
    let check = async |fixture: &mut Fixture, is_reported: bool, step: usize| {
        assert_eq!(
            is_committed(fixture, step).await,
            is_reported,
            "step {step}"
        );
        assert_eq!(
            find_files(fixture, "owner.json").await,
            [""; 0],
            "step {step}"
        );
    };
    cancel_at_each_step(UPSERT, reset_table, check).await;
}

/// Runs `statement`, and `interfere` just before it writes the first path that ends with `suffix`.
async fn run_with_interference(
    fixture: &mut Fixture,
    statement: &str,
    suffix: &'static str,
    interfere: impl AsyncFnOnce(&mut Fixture),
) -> metastore::Result<()> {
    let (sender, mut receiver) = tokio::sync::mpsc::unbounded_channel();
    let storage = HookedStorage::new(false, move |step| {
        let (resume, resumed) = tokio::sync::oneshot::channel::<()>();
        if step.operation == "write" && step.location.path().ends_with(suffix) {
            _ = sender.send(resume);
        } else {
            drop(resume);
        }
        async move {
            _ = resumed.await;
            Ok(())
        }
    });
    let mut session = open_session(fixture, storage);
    let interfere = async move {
        let _resume = receiver.recv().await;
        interfere(fixture).await;
        drop(receiver);
    };
    let (result, ()) = tokio::join!(session.sql(statement), interfere);
    result.map(drop).map_err(to_metastore_error)
}

async fn start_mock() -> (MockHms, Fixture) {
    let server = MockHms::start().await.unwrap();
    let config = Config::from_uri(&server.uri()).unwrap();
    (server, Fixture::connect(config, "db").await)
}

/// Our own client would wait for the table's lock, so the changes bypass it.
#[tokio::test]
async fn concurrent_rename_alter_or_drop_is_a_conflict() {
    let (server, mut fixture) = start_mock().await;
    for suffix in ["owner.json", ".parquet"] {
        for change in ["renamed", "dropped", "location", "options", "columns"] {
            reset_table(&mut fixture).await;
            let files = find_files(&fixture, ".parquet").await;
            let interfere = async |_: &mut _| change_entry(&*server.store(), change).await.unwrap();
            let error = run_with_interference(&mut fixture, UPSERT, suffix, interfere)
                .await
                .unwrap_err();
            assert!(
                error.kind() == ErrorKind::Conflict && error.to_string().contains(change),
                "{error}"
            );
            assert_eq!(find_files(&fixture, ".parquet").await, files, "{change}");
            fixture.run("DROP TABLE IF EXISTS u").await;
        }
    }
}

#[tokio::test]
async fn writer_that_dies_while_it_replaces_a_clean_leaves_one_completed() {
    let mut fixture = Fixture::start(Backend::Hms).await;
    for step in 0.. {
        reset_cleaned_table(&mut fixture).await;
        let first_start_time = read_clean_start_time(&fixture).await;
        // The steps count from the first call for a clean's file.
        let step_count = Arc::new(AtomicUsize::new(0));
        let counter = step_count.clone();
        let storage = HookedStorage::failing(false, move |current| {
            let has_started =
                counter.load(Relaxed) > 0 || current.location.path().contains(".clean");
            has_started && counter.fetch_add(1, Relaxed) >= step
        });
        open_session(&fixture, storage).sql(UPSERT).await.unwrap();
        assert_eq!(select_rows(&mut fixture).await, NEW_ROWS, "step {step}");
        assert!(
            read_clean_start_time(&fixture).await >= first_start_time,
            "step {step}"
        );
        check_later_commits(&mut fixture, step).await;
        if step_count.load(Relaxed) <= step {
            assert!(step > 8, "{step}");
            break;
        }
    }
}

/// The rows are committed by then, and cleaning depends only on the timeline.
#[tokio::test]
async fn concurrent_rename_alter_or_drop_during_cleaning_loses_no_row() {
    let (server, mut fixture) = start_mock().await;
    for suffix in [".clean.requested", ".clean", ".archive.1_0-0-0"] {
        for change in ["renamed", "dropped", "columns"] {
            reset_cleaned_table(&mut fixture).await;
            let interfere = async |_: &mut _| change_entry(&*server.store(), change).await.unwrap();
            run_with_interference(&mut fixture, UPSERT, suffix, interfere)
                .await
                .unwrap();
            fixture
                .run("DROP TABLE IF EXISTS t; DROP TABLE IF EXISTS u")
                .await;
            create_table(&mut fixture, "").await;
            assert_eq!(
                select_rows(&mut fixture).await,
                NEW_ROWS,
                "{suffix}, {change}"
            );
        }
    }
}

#[tokio::test]
async fn failed_create_table_leaves_no_entry_and_can_be_repeated() {
    const CREATE: &str =
        "CREATE TABLE db.t (id INT PRIMARY KEY NOT ENFORCED) WITH ('connector' = 'hudi')";
    let (server, mut fixture) = start_mock().await;
    for step in 0.. {
        remove_table(&mut fixture).await;
        // From `step` on, storage calls and catalog calls fail, except the release of the lock.
        let step_count = Arc::new(AtomicUsize::new(0));
        let should_fail = move || step_count.fetch_add(1, Relaxed) >= step;
        let should_fail_call = should_fail.clone();
        server.inject(Fault::choosing(move |request| {
            let is_failing = request.method != "unlock" && should_fail_call();
            is_failing.then(|| Reaction::meta_exception("injected"))
        }));
        let storage = HookedStorage::failing(false, move |_| should_fail());
        let result = open_session(&fixture, storage).sql(CREATE).await;
        server.clear_faults();
        if let Err(error) = &result {
            assert!(
                error.to_string().contains("injected"),
                "step {step}: {error}"
            );
            assert_eq!(fixture.run("SHOW TABLES").await, [""; 0], "step {step}");
            fixture.run(CREATE).await;
        }
        fixture.run("INSERT INTO t VALUES (1)").await;
        assert_eq!(fixture.run("SELECT id FROM t").await, ["1"], "step {step}");
        if result.is_ok() {
            assert!(step > 5, "{step}");
            break;
        }
    }
}

async fn change_entry(store: &dyn Metastore, change: &str) -> metastore::Result<()> {
    let name = TableName::new("db", "t");
    let mut table = store.get_table(&name).await?;
    match change {
        "dropped" => return store.drop_table(&name).await,
        "location" => {
            let serde = std::sync::Arc::make_mut(table.sd_mut().serde_info.as_mut().unwrap());
            serde.parameters_mut().insert("path", "file:/elsewhere");
        }
        "renamed" => table.table_name = Some("u".into()),
        "options" => _ = table.parameters_mut().insert("flink.index.type", "BUCKET"),
        _ => table.columns_mut().push(FieldSchema::new("added", "int")),
    }
    store
        .alter_table_opts(&name, table, &Default::default())
        .await
}

#[tokio::test]
async fn failed_sync_is_reported_and_never_recreates_the_entry() {
    let (server, mut fixture) = start_mock().await;
    reset_table(&mut fixture).await;
    server.inject(Fault::new(Reaction::meta_exception("injected")).on("add_partitions_req"));
    fixture
        .assert_error(UPSERT, &["the rows are committed", "injected"])
        .await;
    server.clear_faults();
    assert_eq!(select_rows(&mut fixture).await, NEW_ROWS);
    assert_eq!(fixture.run("SHOW PARTITIONS t").await.len(), 2);
    check_later_commits(&mut fixture, 0).await;

    let drop_entry = async |_: &mut _| change_entry(&*server.store(), "dropped").await.unwrap();
    let error = run_with_interference(&mut fixture, UPSERT, ".commit", drop_entry)
        .await
        .unwrap_err();
    assert!(
        error.to_string().contains("the rows are committed"),
        "{error}"
    );
    assert_eq!(fixture.run("SHOW TABLES").await, [""; 0]);
}

#[tokio::test]
async fn writer_that_takes_no_lock_causes_a_conflict() {
    let mut fixture = Fixture::start(Backend::Hms).await;
    for (path, cause) in [
        ("29990101000000000.commit", "began the commit"),
        ("29990101000000000.commit.requested", "began the commit"),
        ("29990101000000000.rollback.requested", "began the rollback"),
        ("hoodie.properties", "hoodie.properties changed"),
    ] {
        reset_table(&mut fixture).await;
        let result =
            run_with_interference(
                &mut fixture,
                UPSERT,
                ".parquet",
                async |fixture| match path {
                    "hoodie.properties" => {
                        super::set_properties(fixture, "hoodie.table.metadata.partitions=files")
                    }
                    _ => fixture.write_file(&format!("t/.hoodie/{path}"), ""),
                },
            );
        let error = result.await.unwrap_err();
        assert!(
            error.kind() == ErrorKind::Conflict && error.to_string().contains(cause),
            "{error}"
        );
        assert_eq!(select_rows(&mut fixture).await, OLD_ROWS);
    }
}

#[tokio::test]
async fn overwrite_conflicts_with_a_commit_after_its_plan() {
    let mut fixture = Fixture::start(Backend::Hms).await;
    reset_table(&mut fixture).await;
    let (storage, signals) = pause_at(1);
    let mut session = open_session(&fixture, storage);
    let interfere = async {
        signals[0].notified().await;
        fixture.run(UPSERT).await;
        signals[1].notify_one();
    };
    let (result, ()) = tokio::join!(
        session.sql("INSERT OVERWRITE db.t VALUES (1, 'x', 1, 'mon')"),
        interfere
    );
    assert_eq!(
        to_metastore_error(result.unwrap_err()).kind(),
        ErrorKind::Conflict
    );
    assert_eq!(select_rows(&mut fixture).await, NEW_ROWS);
}

/// A second entry of one table has another lock.
#[tokio::test]
async fn pending_commit_of_another_entry_is_rolled_back_only_after_a_timeout() {
    let mut fixture = Fixture::start(Backend::Hms).await;
    create_table(
        &mut fixture,
        ", 'hive_sync.enable' = 'true', 'hive_sync.table' = 'synced'",
    )
    .await;
    fixture
        .run("INSERT INTO t VALUES (1, 'old', 1, 'mon')")
        .await;
    let result = run_with_interference(&mut fixture, UPSERT, ".parquet", async |fixture| {
        let insert = "INSERT INTO synced VALUES (2, 'old', 1, 'tue')";
        fixture
            .assert_error(insert, &["another writer has the pending commit"])
            .await;
        for path in find_files(fixture, "")
            .await
            .iter()
            .filter(|path| path.contains(".temp/"))
        {
            let file = fs::File::open(fixture.get_path(&format!("t/{path}"))).unwrap();
            file.set_modified(SystemTime::now() - Duration::from_secs(3600))
                .unwrap();
        }
        fixture.run(insert).await;
    });
    assert_eq!(result.await.unwrap_err().kind(), ErrorKind::Conflict);
    assert_eq!(select_rows(&mut fixture).await, OLD_ROWS);
    assert_eq!(find_files(&fixture, ".parquet").await.len(), 2);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn concurrent_writers_lose_no_row_and_readers_see_whole_commits() {
    for backend in [Backend::Hms, Backend::Dlf] {
        let mut fixture = Fixture::start(backend).await;
        create_table(
            &mut fixture,
            ", 'archive.min_commits' = '10', 'archive.max_commits' = '11'",
        )
        .await;
        let writers = [0, 1].map(|writer| {
            let mut session = open_session(&fixture, HookedStorage::failing(false, |_| false));
            tokio::spawn(async move {
                for id in (writer..20).step_by(2) {
                    let insert = format!(
                        "INSERT INTO db.t VALUES ({id}, 'a', 1, 'mon'), ({}, 'a', -1, 'tue')",
                        id + 100
                    );
                    session.sql(&insert).await.unwrap();
                }
            })
        });
        while !writers.iter().all(|writer| writer.is_finished()) {
            assert_eq!(
                fixture.run("SELECT coalesce(sum(ts), 0) FROM t").await,
                ["0"]
            );
        }
        for writer in writers {
            writer.await.unwrap();
        }
        assert_eq!(
            fixture
                .run("SELECT count(*), count(DISTINCT id) FROM t")
                .await,
            ["40|40"]
        );
    }
}
