//! Inserts and queries whose source is unbounded.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use arrow::array::{Int64Array, RecordBatch};
use arrow::datatypes::{DataType, Field, Schema, SchemaRef};
use futures_util::{TryStreamExt, stream};
use metastore::ErrorKind;
use metastore_datafusion::datafusion::common::exec_err;
use metastore_datafusion::datafusion::error::Result;
use metastore_datafusion::datafusion::physical_plan::stream::RecordBatchStreamAdapter;
use metastore_datafusion::{Session, to_metastore_error};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio::time::{sleep, timeout};

use crate::fixture::{Backend, Fixture};
use crate::insert::list_files;
use crate::rows::format_rows;

const TIMEOUT: Duration = Duration::from_secs(60);
const CREATE_TABLE: &str =
    "CREATE EXTERNAL TABLE t (n BIGINT) PARTITIONED BY (k INT) STORED AS PARQUET";
const INSERT: &str = "INSERT INTO t SELECT n, n % 2 FROM datafusion.public.input";
const QUERY: &str = "SELECT n FROM t ORDER BY n";

/// Feeds the stream `input`, which has the column `n`, and ends it when dropped.
struct Input(UnboundedSender<Result<RecordBatch>>);

impl Input {
    fn get_schema() -> SchemaRef {
        Schema::new(vec![Field::new("n", DataType::Int64, false)]).into()
    }

    fn send_rows(&self, values: &[i64]) {
        let column = Arc::new(Int64Array::from(values.to_vec()));
        let batch = RecordBatch::try_new(Self::get_schema(), vec![column]);
        self.0.send(Ok(batch.unwrap())).unwrap();
    }
}

/// A second session on the fixture's database, with a registered stream.
async fn open_writer(fixture: &Fixture, interval: &str) -> (Session, Input) {
    let mut session = Session::new(fixture.session.catalogs().clone());
    let setting = format!("SET 'execution.checkpointing.interval' = '{interval}'");
    session.sql(&setting).await.unwrap();
    let (sender, mut receiver) = unbounded_channel();
    let batches = stream::poll_fn(move |task| receiver.poll_recv(task));
    let batches = RecordBatchStreamAdapter::new(Input::get_schema(), batches);
    session.register_stream("input", Box::pin(batches)).unwrap();
    (session, Input(sender))
}

async fn wait_for_rows(fixture: &mut Fixture, query: &str, expected: &[&str]) {
    let poll = async {
        while fixture.run(query).await != expected {
            sleep(Duration::from_millis(10)).await;
        }
    };
    let is_timed_out = timeout(TIMEOUT, poll).await.is_err();
    assert!(!is_timed_out, "{query}: {:?}", fixture.run(query).await);
}

/// Runs `insert` until it has read `row_count` rows, and then cancels it.
async fn cancel_after(session: &mut Session, insert: &str, row_count: u64) {
    let progress = session.progress();
    let wait = async {
        while progress.load(Relaxed) < row_count {
            sleep(Duration::from_millis(1)).await;
        }
    };
    tokio::select! {
        biased;
        result = session.sql(insert) => panic!("{result:?}"),
        waited = timeout(TIMEOUT, wait) => waited.unwrap(),
    }
}

#[tokio::test]
async fn idle_source_is_committed_on_the_timer_and_then_causes_no_commits() {
    for backend in [Backend::Las, Backend::Dlf] {
        let mut fixture = Fixture::start(backend).await;
        fixture.run(CREATE_TABLE).await;
        let (mut writer, input) = open_writer(&fixture, "5 ms").await;
        let feed = async {
            input.send_rows(&[1, 2]);
            wait_for_rows(&mut fixture, QUERY, &["1", "2"]).await;
            for _ in 0..10 {
                input.send_rows(&[]);
                sleep(Duration::from_millis(10)).await;
            }
            input.send_rows(&[3]);
            drop(input);
        };
        tokio::join!(writer.sql(INSERT), feed).0.unwrap();
        assert_eq!(fixture.run(QUERY).await, ["1", "2", "3"]);
        assert_eq!(list_files(&fixture, "t").await.len(), 3);
        let journal = std::fs::read_dir(fixture.get_path("t/.staging/plans")).unwrap();
        let names = journal.map(|entry| entry.unwrap().file_name().into_string().unwrap());
        assert_eq!(names.filter(|name| name.ends_with(".published")).count(), 2);
    }
}

#[tokio::test]
async fn filter_join_and_union_hold_no_rows_back() {
    let source = "datafusion.public.input";
    for (query, expected) in [
        (
            format!("SELECT n, 0 FROM {source} WHERE n > 1"),
            &["2", "3"][..],
        ),
        (
            format!("SELECT id * 10, 0 FROM {source} JOIN known ON n = id"),
            &["10", "30"],
        ),
        (
            format!("SELECT id, 0 FROM known JOIN {source} ON n = id WHERE n + id > 2"),
            &["3"],
        ),
        (
            format!("SELECT coalesce(id, -n), 0 FROM {source} LEFT JOIN known ON n = id"),
            &["-2", "1", "3"],
        ),
        (
            format!("SELECT n, 0 FROM {source} WHERE n IN (SELECT id FROM known)"),
            &["1", "3"],
        ),
        (
            format!("SELECT n, 0 FROM {source} UNION ALL SELECT 7, 0"),
            &["1", "2", "3", "7"],
        ),
    ] {
        let mut fixture = Fixture::start(Backend::Hms).await;
        fixture.run(CREATE_TABLE).await;
        fixture
            .run("CREATE TABLE known (id BIGINT); INSERT INTO known VALUES (1), (3)")
            .await;
        let (mut writer, input) = open_writer(&fixture, "5").await;
        input.send_rows(&[1, 2, 3]);
        let insert = format!("INSERT INTO t {query}");
        tokio::select! {
            result = writer.sql(&insert) => panic!("{query}: {result:?}"),
            () = wait_for_rows(&mut fixture, QUERY, expected) => {}
        }
        assert!(writer.wait_for_cleanup().await.unwrap());
        assert_eq!(fixture.run(QUERY).await, expected, "{query}");
    }
}

#[tokio::test]
async fn cancellation_commits_the_buffered_rows_and_marks_their_partitions() {
    let mut fixture = Fixture::start(Backend::Las).await;
    fixture.run(CREATE_TABLE).await;
    let (mut writer, input) = open_writer(&fixture, "1 h").await;
    input.send_rows(&[1, 2, 3]);
    let hint =
        "/*+ OPTIONS('sink.partition-commit.policy.kind' = 'metastore,success-file') */ SELECT";
    cancel_after(&mut writer, &INSERT.replace("SELECT", hint), 3).await;
    assert!(writer.wait_for_cleanup().await.unwrap());
    assert_eq!(fixture.run(QUERY).await, ["1", "2", "3"]);
    for partition in ["k=0", "k=1"] {
        assert!(
            fixture
                .get_path(&format!("t/{partition}/_SUCCESS"))
                .exists()
        );
    }
    let error = writer.sql(INSERT).await.unwrap_err().to_string();
    assert!(error.contains("only once"), "{error}");
}

#[tokio::test]
async fn failed_final_commit_is_reported() {
    let mut fixture = Fixture::start(Backend::Hms).await;
    fixture.run(CREATE_TABLE).await;
    let (mut writer, input) = open_writer(&fixture, "1 h").await;
    input.send_rows(&[1]);
    let drop_first = async {
        let progress = writer.progress();
        let drop_table = async {
            while progress.load(Relaxed) == 0 {
                sleep(Duration::from_millis(1)).await;
            }
            fixture.run("DROP TABLE t").await;
        };
        tokio::select! {
            result = writer.sql(INSERT) => panic!("{result:?}"),
            () = drop_table => {}
        }
    };
    timeout(TIMEOUT, drop_first).await.unwrap();
    let error = to_metastore_error(writer.wait_for_cleanup().await.unwrap_err());
    assert_eq!(error.kind(), ErrorKind::Conflict, "{error}");
}

#[tokio::test]
async fn source_error_commits_the_rows_before_it() {
    let mut fixture = Fixture::start(Backend::Hms).await;
    fixture.run(CREATE_TABLE).await;
    let (mut writer, input) = open_writer(&fixture, "1 h").await;
    input.send_rows(&[1, 2]);
    input.0.send(exec_err!("the feed broke")).unwrap();
    input.send_rows(&[3]);
    let error = writer.sql(INSERT).await.unwrap_err().to_string();
    assert!(
        error.contains("the feed broke") && error.contains("committed 2 row(s)"),
        "{error}"
    );
    assert_eq!(fixture.run(QUERY).await, ["1", "2"]);
}

#[tokio::test]
async fn incompatible_change_between_commits_is_a_conflict() {
    for (change, survivor) in [
        ("ALTER TABLE t RENAME TO u", Some("u")),
        ("ALTER TABLE t SET FILEFORMAT TEXTFILE", Some("t")),
        ("DROP TABLE t PURGE", None),
        ("DROP TABLE t PURGE; CREATE TABLE t (s STRING)", None),
    ] {
        let mut fixture = Fixture::start(Backend::Hms).await;
        fixture.run(CREATE_TABLE).await;
        let (mut writer, input) = open_writer(&fixture, "5 ms").await;
        let feed = async {
            input.send_rows(&[1]);
            wait_for_rows(&mut fixture, QUERY, &["1"]).await;
            fixture.run(change).await;
            input.send_rows(&[2]);
        };
        let (result, ()) = tokio::join!(timeout(TIMEOUT, writer.sql(INSERT)), feed);
        let error = to_metastore_error(result.expect(change).unwrap_err());
        assert_eq!(error.kind(), ErrorKind::Conflict, "{change}: {error}");
        assert!(error.message().contains("committed 1 row(s)"), "{error}");
        if let Some(name) = survivor {
            assert_eq!(fixture.run(&format!("SELECT n FROM {name}")).await, ["1"]);
        }
        let files = list_files(&fixture, "").await;
        assert!(
            files.iter().all(|path| !path.contains("k=0")),
            "{change}: {files:?}"
        );
    }
}

#[tokio::test]
async fn stream_continues_after_compatible_changes() {
    let mut fixture = Fixture::start(Backend::Hms).await;
    fixture.run(CREATE_TABLE).await;
    let (mut writer, input) = open_writer(&fixture, "5 ms").await;
    let feed = async {
        input.send_rows(&[1]);
        wait_for_rows(&mut fixture, QUERY, &["1"]).await;
        fixture
            .run("ALTER TABLE t ADD COLUMNS (note STRING); INSERT OVERWRITE t VALUES (5, 'a', 1)")
            .await;
        input.send_rows(&[2, 3]);
        drop(input);
    };
    tokio::join!(writer.sql(INSERT), feed).0.unwrap();
    assert_eq!(
        fixture.run("SELECT * FROM t ORDER BY n").await,
        ["2|NULL|0", "3|NULL|1", "5|a|1"]
    );
}

#[tokio::test]
async fn clock_advances_with_each_batch() {
    let fixture = Fixture::start(Backend::Hms).await;
    let (mut session, input) = open_writer(&fixture, "1 s").await;
    let query = "SELECT current_timestamp, now() = current_timestamp FROM datafusion.public.input
        WHERE current_date > '2020-01-01'";
    let mut batches = session.execute(&query.parse().unwrap()).await.unwrap();
    let mut rows = Vec::new();
    for _ in 0..2 {
        input.send_rows(&[1]);
        let batch = timeout(TIMEOUT, batches.try_next()).await.unwrap();
        rows.extend(format_rows(&[batch.unwrap().unwrap()]));
        sleep(Duration::from_millis(2)).await;
    }
    assert!(rows[0] < rows[1] && rows[1].ends_with("|true"), "{rows:?}");
}

#[tokio::test]
async fn limit_bounds_a_stream() {
    let mut fixture = Fixture::start(Backend::Hms).await;
    let (mut session, input) = open_writer(&fixture, "1 s").await;
    input.send_rows(&[1, 2, 3]);
    let batches = session
        .sql("SELECT n FROM datafusion.public.input LIMIT 2")
        .await;
    assert_eq!(format_rows(&batches.unwrap()), ["1", "2"]);
    let script = "CREATE TABLE g (n INT) WITH ('connector' = 'datagen'); SELECT n > 0 FROM g WHERE n > 0 LIMIT 2";
    assert_eq!(fixture.run(script).await, ["true", "true"]);
}

#[tokio::test]
async fn bounded_generator_commits_by_interval_only_if_one_is_set() {
    let mut fixture = Fixture::start(Backend::Hms).await;
    fixture
        .run(
            "CREATE TABLE t (n BIGINT);
            CREATE TABLE g (n BIGINT) WITH ('connector' = 'datagen', 'rows-per-second' = '100',
                'fields.n.kind' = 'sequence', 'fields.n.start' = '1', 'fields.n.end' = '1000000')",
        )
        .await;
    let insert = "INSERT INTO t SELECT * FROM g";
    cancel_after(&mut fixture.session, insert, 1).await;
    assert!(!fixture.session.wait_for_cleanup().await.unwrap());
    assert_eq!(fixture.run("SELECT count(*) FROM t").await, ["0"]);

    fixture
        .run("SET execution.checkpointing.interval = 3600000")
        .await;
    cancel_after(&mut fixture.session, insert, 1).await;
    assert!(fixture.session.wait_for_cleanup().await.unwrap());
    assert_eq!(
        fixture.run("SELECT min(n), count(*) = max(n) FROM t").await,
        ["1|true"]
    );

    let source = "g /*+ OPTIONS('fields.n.end' = '3') */";
    let script = format!(
        "INSERT OVERWRITE t SELECT n FROM {source}; INSERT INTO t SELECT sum(n) FROM {source}; {QUERY}"
    );
    assert_eq!(fixture.run(&script).await, ["1", "2", "3", "6"]);
}

#[tokio::test]
async fn failed_insert_of_a_set_stops_the_others_after_they_commit() {
    let mut fixture = Fixture::start(Backend::Hms).await;
    fixture
        .run("CREATE TABLE t (n BIGINT); CREATE TABLE u (n BIGINT); CREATE TABLE g (n INT) WITH ('connector' = 'datagen')")
        .await;
    let (mut writer, input) = open_writer(&fixture, "1 h").await;
    let progress = writer.progress();
    let fail = async {
        while progress.load(Relaxed) == 0 {
            sleep(Duration::from_millis(1)).await;
        }
        input.0.send(exec_err!("the feed broke")).unwrap();
    };
    let script = "EXECUTE STATEMENT SET BEGIN INSERT INTO t SELECT * FROM g;
        INSERT INTO u SELECT * FROM datafusion.public.input; END";
    let error = tokio::join!(writer.sql(script), fail)
        .0
        .unwrap_err()
        .to_string();
    assert!(
        error.contains("the feed broke") && error.contains("INSERT at line 2"),
        "{error}"
    );
    assert_eq!(
        fixture.run("SELECT count(*) FROM t").await,
        [progress.load(Relaxed).to_string()]
    );
}
