//! Locks, compare-and-swap, and commits whose outcome is hard to determine.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use futures_util::future::BoxFuture;
use iceberg::table::Table;
use iceberg::{Catalog, ErrorKind, TableUpdate};
use metastore::server::{Fault, Reaction};
use metastore::{
    AlterOptions, Config, Error, ErrorKind as StoreKind, Layer, Metastore, MetastoreExt, MockHms,
    TableName, async_trait,
};
use metastore_iceberg::{IcebergCatalog, is_outcome_unknown};

use crate::fixture::{Fixture, assert_error, build_catalog};
use crate::server::{Backend, start_gateway};
use crate::tables::{append_row, to_map};

const LOCK_FREE: (&str, &str) = ("engine.hive.lock-enabled", "false");
const HIVE_3: &str = "memory://?version=3.1";

/// The Thrift methods that an append calls.
async fn list_calls(fixture: &Fixture, catalog: &IcebergCatalog, table: &Table) -> Vec<String> {
    append_row(catalog, table, 2).await.unwrap();
    fixture.get_hms().take_calls();
    append_row(catalog, table, 3).await.unwrap();
    let calls = fixture
        .get_hms()
        .take_calls()
        .into_iter()
        .map(|call| call.method.to_string());
    calls
        .filter(|method| method != "heartbeat" && method != "set_ugi")
        .collect()
}

#[tokio::test]
async fn lock_is_taken_unless_disabled_on_a_server_with_compare_and_swap() {
    let (get, alter) = ("get_table_req", "alter_table_with_environment_context");
    let (locked, lock_free) = (
        vec![get, "lock", get, alter, "unlock"],
        vec![get, get, alter],
    );
    for (uri, setting, properties, expected) in [
        ("memory://", "", &[][..], &locked),
        ("memory://", "", &[LOCK_FREE], &lock_free),
        ("memory://", "false", &[], &lock_free),
        ("memory://", "false", &[(LOCK_FREE.0, "true")], &locked),
        (HIVE_3, "false", &[LOCK_FREE], &locked),
    ] {
        let fixture = Fixture::start_with(Backend::Hms, uri).await;
        let config = fixture
            .config
            .clone()
            .set("iceberg.engine.hive.lock-enabled", setting);
        let (catalog, table) = (
            IcebergCatalog::connect(config).await.unwrap(),
            fixture.create_table("db.t", properties).await,
        );
        assert_eq!(
            &list_calls(&fixture, &catalog, &table).await,
            expected,
            "{uri} {setting} {properties:?}"
        );
    }
}

#[tokio::test]
async fn lock_that_another_writer_enabled_is_respected() {
    let fixture = Fixture::start(Backend::Hms).await;
    let name = fixture
        .create_table("db.t", &[LOCK_FREE])
        .await
        .identifier()
        .clone();
    let config = fixture
        .config
        .clone()
        .set("iceberg.hive.lock-timeout-ms", "20");
    let stale = IcebergCatalog::connect(config).await.unwrap();
    stale.load_table(&name).await.unwrap();
    let updates = [TableUpdate::SetProperties {
        updates: to_map(&[(LOCK_FREE.0, "true")]),
    }];
    fixture.catalog.commit(&name, &[], &updates).await.unwrap();

    let _guard = fixture.memory.lock(&"db.t".parse().unwrap()).await.unwrap();
    let result = stale.commit(&name, &[], &updates).await;
    assert!(assert_error(result, ErrorKind::Unexpected, "waiting for the lock").retryable());
}

#[tokio::test]
async fn cache_of_the_store_is_bypassed() {
    let fixture = Fixture::start(Backend::Hms).await;
    let table = fixture
        .create_table("db.t", &[("commit.retry.num-retries", "0")])
        .await;
    let store = metastore::connect(
        fixture
            .config
            .clone()
            .set("metastore.cache.enabled", "true"),
    )
    .await
    .unwrap();
    store.load_table("db.t").await.unwrap();
    append_row(&fixture.catalog, &table, 2).await.unwrap();
    let table = append_row(
        &build_catalog(store.clone(), Config::new()).await,
        &table,
        3,
    )
    .await
    .unwrap();
    assert_eq!(fixture.read_ids("db.t").await, [1, 2, 3]);
    assert_eq!(
        store
            .load_table("db.t")
            .await
            .unwrap()
            .parameters()
            .get("metadata_location"),
        table.metadata_location()
    );
}

#[tokio::test]
async fn lost_replies_and_requests_are_resolved() {
    for (uri, properties) in [
        ("memory://", &[][..]),
        ("memory://", &[LOCK_FREE]),
        (HIVE_3, &[]),
    ] {
        let fixture = Fixture::start_with(Backend::Hms, uri).await;
        let table = fixture.create_table("db.t", properties).await;
        // `update_table` itself sends a request three times.
        let faults = [
            (Reaction::CloseAfterApplying, 1),
            (Reaction::CloseBeforeApplying, 4),
        ];
        for (id, (reaction, count)) in (2..).zip(faults) {
            fixture
                .get_hms()
                .inject(Fault::new(reaction).on("alter_table*").times(count));
            append_row(&fixture.catalog, &table, id).await.unwrap();
        }
        assert_eq!(fixture.read_ids("db.t").await, [1, 2, 3]);
    }
}

/// After any other message, Java's `HiveCatalog` takes the outcome for unknown, and does not retry.
#[tokio::test]
async fn gateway_reports_a_conflict_in_the_words_of_hive() {
    let fixture = Fixture::start(Backend::Dlf).await;
    fixture.create_table("db.t", &[]).await;
    let (gateway, entry) = (
        start_gateway(&fixture.config).await,
        fixture.get_entry("db.t").await,
    );
    let store = metastore::connect(gateway.uri()).await.unwrap();
    let options = AlterOptions::new().expected("metadata_location", "stale");
    let error = store
        .alter_table_opts(&(&entry).into(), entry, &options)
        .await
        .unwrap_err();
    let expected =
        "The table has been modified. The parameter value for key 'metadata_location' is";
    assert!(error.message().contains(expected), "{error}");
}

#[tokio::test]
async fn lost_lock_reply_of_the_gateway_leaves_no_lock_on_dlf() {
    let fixture = Fixture::start(Backend::Dlf).await;
    let table = fixture
        .create_table("db.t", &[("commit.retry.num-retries", "0")])
        .await;
    let dlf = metastore::connect(&fixture.config).await.unwrap();
    let gateway = MockHms::builder().gateway(dlf).start().await.unwrap();
    gateway.inject(Fault::new(Reaction::CloseAfterApplying).on("lock").times(1));
    append_row(
        &IcebergCatalog::connect(gateway.uri()).await.unwrap(),
        &table,
        2,
    )
    .await
    .unwrap();
    append_row(&fixture.catalog, &table, 3).await.unwrap();
    assert_eq!(fixture.read_ids("db.t").await, [1, 2, 3]);
}

type Request = Arc<dyn Fn() -> BoxFuture<'static, metastore::Result<()>> + Send + Sync>;
type Script =
    Box<dyn Fn(usize, Request) -> BoxFuture<'static, metastore::Result<()>> + Send + Sync>;

/// Replaces each alter with a script, which gets its index and a function that delivers it.
struct ScriptedAlters {
    script: Script,
    server: Arc<dyn Metastore>,
    count: AtomicUsize,
}

#[async_trait]
impl Layer for ScriptedAlters {
    async fn alter_table_opts(
        &self,
        _: &dyn Metastore,
        name: &TableName,
        entry: metastore::Table,
        options: &AlterOptions,
    ) -> metastore::Result<()> {
        let arguments = (self.server.clone(), name.clone(), entry, options.clone());
        let deliver = move || -> BoxFuture<'static, _> {
            let (server, name, entry, options) = arguments.clone();
            Box::pin(async move { server.alter_table_opts(&name, entry, &options).await })
        };
        (self.script)(self.count.fetch_add(1, SeqCst), Arc::new(deliver)).await
    }
}

async fn script_alters<F: Future<Output = metastore::Result<()>> + Send + 'static>(
    fixture: &Fixture,
    script: impl Fn(usize, Request) -> F + Send + Sync + 'static,
) -> IcebergCatalog {
    let server = metastore::connect(&fixture.config).await.unwrap();
    let layer = ScriptedAlters {
        script: Box::new(move |index, request| Box::pin(script(index, request))),
        server: server.clone(),
        count: AtomicUsize::new(0),
    };
    build_catalog(server.with_layer(layer), Config::new()).await
}

fn lose_reply() -> metastore::Result<()> {
    Err(Error::new(StoreKind::OutcomeUnknown, "the reply was lost"))
}

#[tokio::test]
async fn commit_under_later_commits_is_found_in_the_log() {
    // Hive reports a conflict if it repeats an alter that it has committed.
    for kind in [StoreKind::OutcomeUnknown, StoreKind::Conflict] {
        for log_length in ["100", "1"] {
            let fixture = Fixture::start(Backend::Hms).await;
            let table = fixture
                .create_table(
                    "db.t",
                    &[
                        LOCK_FREE,
                        ("write.metadata.previous-versions-max", log_length),
                    ],
                )
                .await;
            let other = (fixture.catalog.clone(), table.clone());
            let catalog = script_alters(&fixture, move |_, deliver| {
                let (catalog, table) = other.clone();
                async move {
                    deliver().await?;
                    for id in 3..=5 {
                        append_row(&catalog, &table, id).await.unwrap();
                    }
                    Err(Error::new(kind, "injected"))
                }
            });
            append_row(&catalog.await, &table, 2).await.unwrap();
            assert_eq!(fixture.read_ids("db.t").await, [1, 2, 3, 4, 5]);
        }
    }
}

#[tokio::test]
async fn delayed_request_is_never_reported_as_failed() {
    for (uri, rejection) in [
        ("memory://", None),
        (HIVE_3, None),
        ("memory://", Some(StoreKind::PermissionDenied)),
    ] {
        let fixture = Fixture::start_with(Backend::Hms, uri).await;
        let table = fixture.create_table("db.t", &[]).await;
        let (sender, delayed) = std::sync::mpsc::channel();
        let catalog = script_alters(&fixture, move |index, deliver| {
            sender.send(deliver).unwrap();
            let rejection = rejection.filter(|_| index > 0);
            async move { rejection.map_or(lose_reply(), |kind| Err(Error::new(kind, "injected"))) }
        });
        let error = assert_error(
            append_row(&catalog.await, &table, 2).await,
            ErrorKind::Unexpected,
            "keep its files",
        );
        assert!(is_outcome_unknown(&error) && !error.retryable());
        assert_eq!(fixture.read_ids("db.t").await, [1]);
        delayed.recv().unwrap()().await.unwrap();
        assert_eq!(fixture.read_ids("db.t").await, [1, 2]);
    }
}

#[tokio::test]
async fn overtaken_request_is_retried_only_if_it_cannot_be_applied() {
    for (uri, has_compare_and_swap) in [("memory://", true), (HIVE_3, false)] {
        let fixture = Fixture::start_with(Backend::Hms, uri).await;
        let table = fixture.create_table("db.t", &[]).await;
        let (sender, delayed) = tokio::sync::watch::channel(None);
        // The other writer runs once the lock is released, before the second call of `update_table`.
        let catalog = script_alters(&fixture, move |index, deliver| {
            sender.send_if_modified(|first| index == 0 && first.replace(deliver.clone()).is_none());
            async move {
                if index < 3 {
                    lose_reply()
                } else {
                    deliver().await
                }
            }
        });
        let overtake = async {
            delayed.clone().wait_for(Option::is_some).await.unwrap();
            let updates = [TableUpdate::SetProperties {
                updates: to_map(&[("other", "1")]),
            }];
            fixture
                .catalog
                .commit(table.identifier(), &[], &updates)
                .await
                .unwrap();
        };
        let catalog = catalog.await;
        let (result, ()) = tokio::join!(append_row(&catalog, &table, 2), overtake);
        let deliver = delayed.borrow().clone().unwrap();
        if has_compare_and_swap {
            assert_eq!(result.unwrap().metadata().properties()["other"], "1");
            assert_eq!(deliver().await.unwrap_err().kind(), StoreKind::Conflict);
        } else {
            assert!(is_outcome_unknown(&assert_error(
                result,
                ErrorKind::Unexpected,
                "no compare-and-swap"
            )));
            deliver().await.unwrap();
        }
        assert_eq!(fixture.read_ids("db.t").await, [1, 2]);
    }
}

#[tokio::test]
async fn rejected_commit_leaves_no_metadata_file() {
    let fixture = Fixture::start(Backend::Hms).await;
    let table = fixture.create_table("db.t", &[]).await;
    let files = fixture.list_files().await;
    let catalog = script_alters(&fixture, |_, _| async {
        Err(Error::new(StoreKind::PermissionDenied, "no grant"))
    })
    .await;
    let updates = [TableUpdate::SetProperties {
        updates: to_map(&[("a", "1")]),
    }];
    let error = assert_error(
        catalog.commit(table.identifier(), &[], &updates).await,
        ErrorKind::Unexpected,
        "no grant",
    );
    assert!(!is_outcome_unknown(&error) && !error.retryable());
    assert_eq!(fixture.list_files().await, files);
}
