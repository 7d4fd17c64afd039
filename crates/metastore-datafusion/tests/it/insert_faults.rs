//! An overwrite that fails, is cancelled, or meets another client, at each step of its storage.

#[expect(dead_code, reason = "the workspace's own tests use the rest")]
#[path = "../../../../tests/it/safety/storage.rs"]
pub(crate) mod storage;

use std::sync::Arc;

use metastore::sql::{self, SessionCatalog};
use metastore_datafusion::Session;
use metastore_datafusion::datafusion::execution::runtime_env::RuntimeEnvBuilder;
use tokio::sync::Notify;

use crate::fixture::{Backend, Fixture};
use crate::insert::list_files;
use storage::HookedStorage;

const OVERWRITE: &str = "INSERT OVERWRITE db.t VALUES ('new', 1), ('new', 3)";
const OLD_ROWS: [&str; 2] = ["old|1", "old|2"];
const NEW_ROWS: [&str; 3] = ["new|1", "old|2", "new|3"];

pub(crate) fn open_session(fixture: &Fixture, storage: Arc<HookedStorage>) -> Session {
    let config = fixture.config.clone().with_storage(storage);
    let mut catalogs = sql::Session::new();
    catalogs
        .add_catalog(SessionCatalog::new("hooked", fixture.store.clone(), config).unwrap())
        .unwrap();
    Session::new(catalogs)
}

async fn reset_table(fixture: &mut Fixture) {
    fixture.run("DROP TABLE IF EXISTS t").await;
    _ = std::fs::remove_dir_all(fixture.get_path("t"));
    fixture
        .run("CREATE TABLE t (note string) PARTITIONED BY (k int)")
        .await;
    fixture
        .run("INSERT INTO t VALUES ('old', 1), ('old', 2)")
        .await;
}

/// Checks the rows and the partitions, and after a rollback also that no file is left over.
async fn check_outcome(fixture: &mut Fixture, is_committed: bool, step: usize) {
    let expected: &[_] = if is_committed { &NEW_ROWS } else { &OLD_ROWS };
    if !is_committed {
        let files = list_files(fixture, "t").await;
        assert_eq!(files.len(), expected.len(), "step {step}: {files:?}");
    }
    assert_eq!(
        fixture.run("SHOW PARTITIONS t").await.len(),
        expected.len(),
        "step {step}"
    );
    assert_eq!(
        fixture.run("SELECT * FROM t ORDER BY k").await,
        expected,
        "step {step}"
    );
}

#[tokio::test]
async fn storage_error_at_each_step_applies_all_or_nothing() {
    let mut fixture = Fixture::start(Backend::Hms).await;
    let mut failure_count = 0;
    for step in 0.. {
        reset_table(&mut fixture).await;
        let storage = HookedStorage::failing(false, move |current| current.index == step);
        let result = open_session(&fixture, storage.clone()).sql(OVERWRITE).await;
        check_outcome(&mut fixture, result.is_ok(), step).await;
        if let Err(error) = result {
            assert!(
                error.to_string().contains("injected storage error"),
                "{error}"
            );
            failure_count += 1;
        }
        if storage.get_step_count() <= step {
            break;
        }
    }
    assert!(failure_count > 20, "{failure_count}");
}

/// A storage that notifies the first result at `step`, and then waits for the second.
pub(crate) fn pause_at(step: usize) -> (Arc<HookedStorage>, Arc<[Notify; 2]>) {
    let signals = Arc::new([Notify::new(), Notify::new()]);
    let shared = signals.clone();
    let storage = HookedStorage::new(false, move |current| {
        let signals = shared.clone();
        async move {
            if current.index == step {
                signals[0].notify_one();
                signals[1].notified().await;
            }
            Ok(())
        }
    });
    (storage, signals)
}

/// Cancels `statement` at each step of its storage. `check` gets the step, and whether the session
/// reported a commit.
pub(crate) async fn cancel_at_each_step(
    statement: &str,
    reset: impl AsyncFn(&mut Fixture),
    check: impl AsyncFn(&mut Fixture, bool, usize),
) {
    let mut fixture = Fixture::start(Backend::Hms).await;
    let mut outcomes = Vec::new();
    for step in 0.. {
        reset(&mut fixture).await;
        let (storage, signals) = pause_at(step);
        let mut session = open_session(&fixture, storage);
        tokio::select! {
            result = session.sql(statement) => {
                result.unwrap();
                break;
            }
            () = signals[0].notified() => signals[1].notify_one(),
        }
        let is_committed = session.wait_for_cleanup().await.unwrap();
        check(&mut fixture, is_committed, step).await;
        outcomes.push(is_committed);
    }
    assert!(
        outcomes[..20] == [false; 20] && outcomes.ends_with(&[true]),
        "{outcomes:?}"
    );
}

#[tokio::test]
async fn cancellation_at_each_step_applies_all_or_nothing_and_reports_which() {
    cancel_at_each_step(OVERWRITE, reset_table, check_outcome).await;
}

#[tokio::test]
async fn cancelled_create_table_as_drops_the_table() {
    let mut fixture = Fixture::start(Backend::Dlf).await;
    let (storage, signals) = pause_at(2);
    let mut session = open_session(&fixture, storage);
    tokio::select! {
        result = session.sql("CREATE TABLE db.t AS SELECT 1 AS n") => panic!("{result:?}"),
        () = signals[0].notified() => assert_eq!(fixture.run("SHOW TABLES").await, ["t"]),
    }
    signals[1].notify_one();
    assert!(!session.wait_for_cleanup().await.unwrap());
    assert_eq!(fixture.run("SHOW TABLES").await, [""; 0]);
    assert_eq!(list_files(&fixture, "").await, [""; 0]);
}

#[tokio::test]
async fn query_error_after_files_are_staged_leaves_the_table_unchanged() {
    let mut fixture = Fixture::start(Backend::Hms).await;
    reset_table(&mut fixture).await;
    let runtime = RuntimeEnvBuilder::new().with_memory_limit(100_000, 1.0);
    let storage = HookedStorage::failing(false, |_| false);
    let catalogs = open_session(&fixture, storage.clone()).catalogs().clone();
    let mut session = Session::with_runtime(catalogs, runtime.build_arc().unwrap());
    // The last row's key does not fit an int.
    let script = "SET datafusion.execution.target_partitions = 1;
        INSERT OVERWRITE db.t SELECT 'new', CASE value WHEN 99999 THEN 3000000000 ELSE 1 END FROM range(100000)";
    let error = session.sql(script).await.unwrap_err();
    assert!(error.to_string().contains("3000000000"), "{error}");
    assert!(storage.get_step_count() > 10);
    check_outcome(&mut fixture, false, 0).await;
}

/// The lakehouse's own tests make these changes at each step of the publish.
#[tokio::test]
async fn table_changed_while_rows_are_staged_is_a_conflict() {
    for (change, survivor) in [
        (
            "ALTER TABLE t SET SERDEPROPERTIES ('field.delim' = ',')",
            Some("t"),
        ),
        ("ALTER TABLE t RENAME TO u", Some("u")),
        ("DROP TABLE t PURGE", None),
    ] {
        // With a local warehouse, the DLF client moves and deletes directories.
        let mut mock = Fixture::start(Backend::Dlf).await;
        mock.run("DROP DATABASE db").await;
        let warehouse = format!("file:{}", mock.get_path("").display());
        let mut fixture =
            Fixture::connect(mock.config.clone().set("warehouse", warehouse), "db").await;
        reset_table(&mut fixture).await;
        let (storage, signals) = pause_at(0);
        let mut session = open_session(&fixture, storage);
        let interfere = async {
            signals[0].notified().await;
            fixture.run(change).await;
            signals[1].notify_one();
        };
        let (result, ()) = tokio::join!(session.sql(OVERWRITE), interfere);
        let error = metastore_datafusion::to_metastore_error(result.unwrap_err());
        assert_eq!(error.kind(), metastore::ErrorKind::Conflict, "{error}");
        if let Some(name) = survivor {
            assert_eq!(
                fixture
                    .run(&format!("SELECT * FROM {name} ORDER BY k"))
                    .await,
                OLD_ROWS
            );
        }
        // Files that were staged before a rename move with the directory, and stay hidden there.
        let files = list_files(&fixture, "t").await;
        assert!(
            files.iter().all(|path| !path.contains(".staging")),
            "{files:?}"
        );
    }
}
