//! SIGKILL at random moments of a streaming insert, with a model of what the table must then hold.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use metastore::prelude::*;
use tokio::time::sleep;

use super::fixture::{Backend, FileSystem, Fixture, TIMEOUT};

/// The rows of run `r` have the versions `r * RUN_LENGTH + 1`, `+ 2` and so on, in that order.
const RUN_LENGTH: u64 = 1_000_000;
/// Over a few commits, so that the kills reach each of their steps.
const MAX_KILL_DELAY_MILLIS: u64 = 400;

/// A table `t (id, version, part)`. The key of a row is its version modulo `key_count`.
pub(super) struct KilledTable {
    /// `{root}` is the database's parent directory.
    pub(super) definition: &'static str,
    pub(super) key_count: u64,
}

/// Every row has a new key.
pub(super) const APPENDED: KilledTable = KilledTable {
    definition: "(id BIGINT, version BIGINT) PARTITIONED BY (part BIGINT) STORED AS PARQUET",
    key_count: i64::MAX as u64,
};

/// Each commit replaces some rows of earlier ones.
pub(super) const UPSERTED: KilledTable = KilledTable {
    definition:
        "(id BIGINT PRIMARY KEY NOT ENFORCED, version BIGINT, part BIGINT) PARTITIONED BY (part)
        WITH ('connector' = 'hudi', 'path' = '{root}/killed.db/t', 'precombine.field' = 'version',
            'hive_sync.enable' = 'true', 'hive_sync.db' = 'killed', 'hive_sync.table' = 't')",
    key_count: 2999,
};

async fn get_latest_version(fixture: &mut Fixture) -> u64 {
    let rows = fixture
        .run("SELECT coalesce(max(version), 0) FROM killed.t")
        .await;
    rows[0].parse().unwrap()
}

/// Kills `kill_count` writers in turn. Returns how many of them held or awaited the table's lock.
///
/// Consecutive rows go to different partitions, so a partial commit leaves a gap among a run's
/// versions. A commit is lost if a version that was read before a kill is missing after it.
pub(super) async fn check_kills(
    backend: Backend,
    table: &KilledTable,
    kill_count: u64,
    seed: u64,
) -> u64 {
    let mut fixture = Fixture::new(FileSystem::Local);
    fixture
        .add_catalog("lake", backend, "'metastore.sql.lock.lease' = '2s',")
        .await;
    fixture.create_database("lake", "killed").await;
    let definition = table.definition.replace("{root}", &fixture.root);
    fixture
        .run(&format!("CREATE TABLE killed.t {definition}"))
        .await;
    let store = fixture.session.catalogs().catalogs()[0].store().clone();

    let (mut random, key_count) = (fastrand::Rng::with_seed(seed), table.key_count);
    let (mut model, mut locked_count) = (BTreeMap::new(), 0);
    for run in 1..=kill_count {
        let first_version = run * RUN_LENGTH + 1;
        let mut process = fixture.start_process(&format!(
            "SET execution.checkpointing.interval = 20;
            CREATE TABLE source (n BIGINT) WITH ('connector' = 'datagen', 'rows-per-second' = '1000',
                'fields.n.kind' = 'sequence', 'fields.n.start' = '{first_version}', 'fields.n.end' = '{}');
            INSERT INTO killed.t SELECT n % {key_count}, n, n % {key_count} % 3 FROM source",
            run * RUN_LENGTH + RUN_LENGTH
        ));
        let (start, mut seen_version) = (Instant::now(), 0);
        while seen_version < first_version {
            assert!(start.elapsed() < TIMEOUT, "run {run} has not committed");
            process.assert_running();
            sleep(Duration::from_millis(200)).await;
            seen_version = get_latest_version(&mut fixture).await;
        }
        sleep(Duration::from_millis(random.u64(..MAX_KILL_DELAY_MILLIS))).await;
        assert_eq!(process.stop("KILL"), (None, String::new()));
        let locks = store.list_locks(Default::default()).await.unwrap();
        locked_count += u64::from(locks.iter().any(|lock| lock.dbname == "killed"));

        let rows = fixture
            .run("SELECT id, version FROM killed.t ORDER BY id")
            .await;
        let last_version = get_latest_version(&mut fixture).await;
        assert!(
            last_version >= seen_version,
            "seed {seed}, run {run}: a commit is lost"
        );
        model.extend((first_version..=last_version).map(|version| (version % key_count, version)));
        let expected = Vec::from_iter(
            model
                .iter()
                .map(|(key, version)| format!("{key}|{version}")),
        );
        let difference = rows
            .iter()
            .zip(&expected)
            .find(|(row, expected)| row != expected);
        assert_eq!(
            (rows.len(), difference),
            (expected.len(), None),
            "seed {seed}, run {run}"
        );
        // The next run would otherwise count this one's lock again.
        store
            .lock(&"killed.t".parse().unwrap())
            .await
            .unwrap()
            .release()
            .await
            .unwrap();
    }
    locked_count
}
