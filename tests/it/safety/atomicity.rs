//! An overwrite as concurrent scans and lock-free clients see it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use metastore::lakehouse::Lakehouse;
use metastore::prelude::*;
use metastore::{AlterOptions, ErrorKind, Filter, Result, Table, calls};
use tokio::sync::Mutex;

use super::fixture::{Fixture, read_directory};
use super::publish::{commit_rows, create_daily_table, stage_rows};
use super::storage::HookedStorage;

cases!(scan_never_sees_partial_overwrite);
cases!(
    [mock_2_3, mock_3_1, mock_4_0, real_hive]
    overwrite_is_atomic_against_lock_free_client_at_each_step,
);

async fn scan_never_sees_partial_overwrite(f: &Fixture) -> Result<()> {
    let table = create_daily_table(f, "orders").await?;
    stage_rows(&f.lake, &table, &["1 x", "1 x", "2 x"])
        .await?
        .insert()
        .await?;
    let is_done = AtomicBool::new(false);
    let write = async {
        for _ in 0..5 {
            stage_rows(&f.lake, &table, &["1 x", "1 x", "2 x"])
                .await?
                .overwrite()
                .await?;
        }
        is_done.store(true, Ordering::SeqCst);
        Ok(())
    };
    let read = async {
        while !is_done.load(Ordering::SeqCst) {
            let files: Vec<_> = f.lake.scan(&table, Filter::all()).try_collect().await?;
            let paths: Vec<_> = files
                .iter()
                .filter_map(|file| file.partition.directory.relative(&file.location))
                .collect();
            assert_eq!(paths.len(), 3, "{paths:?}");
            let get_write_id = |path: &str| path.split('-').next().map(str::to_owned);
            assert!(
                paths
                    .iter()
                    .all(|path| get_write_id(path) == get_write_id(paths[0])),
                "{paths:?}"
            );
        }
        Ok(())
    };
    tokio::try_join!(write, read).map(drop)
}

/// What Spark or Hive does to the table without a lock.
#[derive(Clone, Copy, Debug, PartialEq)]
enum ForeignChange {
    Rename,
    AlterPartition,
    AddPartition,
    DropPartition,
    DropTable,
}

impl ForeignChange {
    async fn apply(self, store: &dyn Metastore, table: &Table) -> Result<()> {
        let (dbname, name) = (table.db_name.clone(), table.table_name.clone());
        match self {
            Self::Rename => {
                let mut renamed = table.clone();
                renamed.table_name = Some(format!("{}_renamed", table.name()).into());
                let call = calls::AlterTableWithEnvironmentContext {
                    dbname,
                    tbl_name: name,
                    new_tbl: Some(renamed),
                    environment_context: Some(Default::default()),
                };
                store.call(call).await
            }
            Self::AlterPartition => {
                let mut partition = store.get_partition(table, &["1"].into()).await?;
                partition.parameters_mut().insert("steward", "finance");
                store
                    .alter_partitions_opts(table, vec![partition], &AlterOptions::default())
                    .await
            }
            Self::AddPartition => match store
                .add_partitions(table, vec![table.new_partition(["2"])])
                .await
            {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(()),
                result => result,
            },
            Self::DropPartition => {
                let call = calls::DropPartition {
                    db_name: dbname,
                    tbl_name: name,
                    part_vals: Some(["1"].into()),
                    delete_data: Some(true),
                };
                store.call(call).await.map(drop)
            }
            Self::DropTable => {
                store
                    .call(calls::DropTable {
                        dbname,
                        name,
                        delete_data: Some(true),
                    })
                    .await
            }
        }
    }
}

async fn overwrite_is_atomic_against_lock_free_client_at_each_step(f: &Fixture) -> Result<()> {
    use ForeignChange::*;
    // A real server takes about a second for each run.
    let stride = if f.backend == "real_hive" { 5 } else { 1 };
    let other_client = f.connect().await?;
    for change in [
        Rename,
        AlterPartition,
        AddPartition,
        DropPartition,
        DropTable,
    ] {
        for step_index in (0..).step_by(stride) {
            let table = create_daily_table(f, &format!("{change:?}_{step_index}")).await?;
            commit_rows(f, &table, "1", &["old"]).await?;
            let batch = stage_rows(&f.lake, &table, &["1 new", "2 new"]).await?;
            let arguments = (Arc::new(Mutex::new(other_client.clone())), table.clone());
            let storage = HookedStorage::new(false, move |step| {
                let (store, table) = arguments.clone();
                async move {
                    // Concurrent steps wait, so that the change is one event.
                    let store = store.lock().await;
                    if step.index == step_index {
                        change.apply(&**store, &table).await.unwrap();
                    }
                    Ok(())
                }
            });
            let lake = Lakehouse::new(f.store.clone(), storage.clone());
            let result = lake.batch(&table, batch.id())?.overwrite().await;
            if storage.get_step_count() <= step_index {
                assert!(step_index > 15, "only {step_index} steps were tried");
                break;
            }
            let case = format!("{change:?} at step {step_index}: {result:?}");
            check_foreign_change(f, &table, change, result, &case).await?;
        }
    }
    Ok(())
}

async fn check_foreign_change(
    f: &Fixture,
    table: &Table,
    change: ForeignChange,
    result: Result<()>,
    case: &str,
) -> Result<()> {
    use ForeignChange::*;
    let name = match change {
        Rename => f.database.table(format!("{}_renamed", table.name())),
        _ => table.full_name(),
    };
    match result.as_ref().map_err(metastore::Error::kind) {
        Ok(()) => {}
        Err(ErrorKind::Conflict) if !matches!(change, AlterPartition | AddPartition) => {}
        Err(ErrorKind::OutcomeUnknown | ErrorKind::NotFound)
            if matches!(change, Rename | DropTable) => {}
        Err(_) => panic!("{case}"),
    }
    if change == DropTable {
        assert_eq!(
            read_directory(&table.location().unwrap().parse()?).await?,
            [""; 0],
            "{case}"
        );
        return Ok(());
    }
    let table = f.store.get_table(&name).await?;
    if result
        .as_ref()
        .is_err_and(|error| error.kind() == ErrorKind::OutcomeUnknown)
    {
        f.lake.recover(&table).await?;
    }
    let rows = f.read_rows(&name).await?;
    match (change, result.is_ok()) {
        // The drop came either before the overwrite or after it.
        (DropPartition, true) => assert!(
            rows == ["2 new"] || rows == ["1 new", "2 new"],
            "{case}: {rows:?}"
        ),
        (DropPartition, false) => assert_eq!(rows, [""; 0], "{case}"),
        (_, true) => assert_eq!(rows, ["1 new", "2 new"], "{case}"),
        (_, false) => assert_eq!(rows, ["1 old"], "{case}"),
    }
    if change == AlterPartition {
        let partition = f.store.get_partition(&table, &["1"].into()).await?;
        assert_eq!(
            partition.parameters().get("steward"),
            Some("finance"),
            "{case}"
        );
    }
    stage_rows(&f.lake, &table, &["1 later"])
        .await?
        .overwrite()
        .await?;
    // The ownership check of each overwrite reads every table of the database.
    f.store.drop_table(&name).await
}
