//! Our writers and Java's on one table at once.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use iceberg::Catalog;
use iceberg::table::Table;
use metastore::Config;
use metastore_iceberg::IcebergCatalog;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;

use crate::server::Target;
use crate::shell::Shell;
use crate::tables::{append_row, create_namespace, create_table, read_ids};

const APPEND_COUNT: i64 = 25;
const BARRIER_TIMEOUT: Duration = Duration::from_secs(180);
const REPLY_LOSS_RATE: f64 = 0.08;

/// Forwards connections to `uri`, and closes one in place of a reply at random. Returns its own URI.
async fn start_lossy_proxy(uri: &str, loss_count: Arc<AtomicUsize>) -> String {
    let (listener, server) = (
        TcpListener::bind("127.0.0.1:0").await.unwrap(),
        uri.replace("thrift://", ""),
    );
    let proxy = format!("thrift://{}", listener.local_addr().unwrap());
    tokio::spawn(async move {
        let mut seeds = fastrand::Rng::with_seed(17);
        while let Ok((client, _)) = listener.accept().await {
            let server = TcpStream::connect(&server).await.unwrap();
            _ = (client.set_nodelay(true), server.set_nodelay(true));
            let ((mut requests, mut to_client), (mut replies, mut to_server)) =
                (client.into_split(), server.into_split());
            let (mut random, loss_count) = (seeds.fork(), loss_count.clone());
            tokio::spawn(async move { tokio::io::copy(&mut requests, &mut to_server).await });
            tokio::spawn(async move {
                let mut buffer = vec![0; 64 << 10];
                while let Ok(length @ 1..) = replies.read(&mut buffer).await {
                    if random.f64() < REPLY_LOSS_RATE {
                        loss_count.fetch_add(1, Relaxed);
                        break;
                    }
                    _ = to_client.write_all(&buffer[..length]).await;
                }
            });
        }
    });
    proxy
}

/// After every five appends, waits until all six writers have made as many. Otherwise Java's writers
/// could finish while ours back off, or the reverse.
async fn wait_at_barrier(catalog: &IcebergCatalog, table: &Table, append_count: i64) {
    let (expected, started) = ((append_count / 5 * 5 * 6) as usize, Instant::now());
    while catalog
        .load_table(table.identifier())
        .await
        .unwrap()
        .metadata()
        .snapshots()
        .len()
        < expected
    {
        assert!(
            started.elapsed() < BARRIER_TIMEOUT,
            "fewer than {expected} snapshots"
        );
        tokio::time::sleep(Duration::from_millis(200)).await;
    }
}

/// Runs a writer of ours for each config, and two of Java's, and checks that every append is there once.
async fn run_writers(
    java: &Arc<Shell>,
    name: &str,
    lock_property: &str,
    java_locks: bool,
    configs: [Config; 4],
) {
    let catalog = IcebergCatalog::connect(&configs[0]).await.unwrap();
    let mut properties = vec![
        ("commit.retry.num-retries", "1000"),
        ("commit.retry.min-wait-ms", "50"),
        ("commit.retry.max-wait-ms", "800"),
    ];
    properties
        .extend((!lock_property.is_empty()).then_some(("engine.hive.lock-enabled", lock_property)));
    let table = create_table(&catalog, name, &properties).await.unwrap();

    // Java loads its classes first, so that all the writers start together.
    java.run(&format!("LOAD {name}"));
    let mut writers = JoinSet::new();
    let (java, command) = (
        java.clone(),
        format!(
            "APPEND {name} {} {APPEND_COUNT} {java_locks}",
            4 * APPEND_COUNT
        ),
    );
    writers.spawn_blocking(move || drop(java.run(&command)));
    for (index, config) in (0..).zip(configs) {
        let (catalog, table) = (
            IcebergCatalog::connect(config).await.unwrap(),
            table.clone(),
        );
        writers.spawn(async move {
            for id in index * APPEND_COUNT..(index + 1) * APPEND_COUNT {
                wait_at_barrier(&catalog, &table, id % APPEND_COUNT).await;
                append_row(&catalog, &table, id).await.unwrap();
            }
        });
    }
    writers.join_all().await;

    let table = catalog.load_table(table.identifier()).await.unwrap();
    let metadata = table.metadata();
    assert_eq!(
        (metadata.snapshots().len(), metadata.history().len()),
        (150, 150),
        "{name}"
    );
    assert_eq!(read_ids(&table).await, Vec::from_iter(0..150), "{name}");
    let is_java = |id| {
        metadata
            .snapshot_by_id(id)
            .unwrap()
            .summary()
            .additional_properties
            .contains_key("iceberg-version")
    };
    let runs = metadata
        .history()
        .chunk_by(|a, b| is_java(a.snapshot_id) == is_java(b.snapshot_id));
    let switch_count = runs.count() - 1;
    eprintln!("{name}: 150 snapshots, alternating between Java and Rust {switch_count} times");
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Java and Hive: cargo xtask interop iceberg"]
async fn iceberg_writers_lose_no_commit() {
    let (target, directory) = (Target::start().await, tempfile::tempdir().unwrap());
    let namespace = format!("writers_{}", std::process::id());
    create_namespace(
        &IcebergCatalog::connect(&target.direct).await.unwrap(),
        &namespace,
        directory.path(),
    )
    .await;
    let java = Arc::new(Shell::start("ICEBERG", &[&target.uri]));
    let loss_count = Arc::new(AtomicUsize::new(0));
    let lossy =
        Config::from_uri(&start_lossy_proxy(&target.uri, loss_count.clone()).await).unwrap();
    // The default number of attempts would sometimes lose every reply of a read.
    let lossy = lossy.set("metastore.connect.retries", "10");
    let configs = [
        target.direct.clone(),
        Config::from_uri(&target.uri).unwrap(),
        lossy.clone(),
        lossy,
    ];

    // With the property, we too take no lock, wherever we can tell that the server has compare-and-swap.
    let mut runs = vec![("locks", "", true), ("lock_free", "false", true)];
    match target.name.as_str() {
        "3.1.3" => runs.truncate(1),
        // We lock by default, and only Java's own setting says that it does not.
        "4.0.1" => runs.push(("mixed", "", false)),
        _ => {}
    }
    for (table, lock_property, java_locks) in runs {
        run_writers(
            &java,
            &format!("{namespace}.{table}"),
            lock_property,
            java_locks,
            configs.clone(),
        )
        .await;
        let loss_count = loss_count.swap(0, Relaxed);
        assert!(loss_count > 0);
        eprintln!("{namespace}.{table}: {loss_count} replies were lost");
    }
}
