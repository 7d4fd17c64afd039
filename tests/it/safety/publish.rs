//! Insert, overwrite and partition commit.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use metastore::cache::{CacheOptions, CachedStore};
use metastore::lakehouse::{Batch, Lakehouse};
use metastore::prelude::*;
use metastore::storage::{LocalStorage, Location, Storage};
use metastore::{DropOptions, ErrorKind, FileFormat, Filter, Result, StringList, Table};
use tokio::sync::Notify;

use super::fixture::{Fixture, assert_error_kind, read_directory, write_file};
use super::storage::{HookedStorage, Step};

cases!(
    overwrite_rejects_table_that_took_the_name,
    insert_fails_after_managed_table_is_renamed,
    insert_fails_after_table_is_dropped_and_recreated,
    unknown_batch_id_is_not_found,
    publish_rejects_changes_that_affect_staged_files,
    publish_accepts_appended_column_and_property,
    commit_keeps_change_that_cache_has_not_seen,
    overwrite_rejects_table_at_database_directory,
    overwrite_rejects_directory_of_another_partition,
    overwrite_rejects_unstaged_partition_with_equal_value,
    overlong_file_name_leaves_table_intact,
    recovery_keeps_file_that_reuses_replaced_name,
    interrupted_overwrite_survives_drop_of_partition,
    interrupted_overwrite_follows_renames,
    insert_rejects_partition_with_other_delimiter,
    commit_rejects_partition_with_other_format,
    rollback_restores_replaced_descriptor,
    file_staged_during_publish_is_a_conflict,
    cancelled_overwrite_rolls_back,
    insert_times_out_while_another_client_holds_lock,
    deletion_that_arrives_after_rollback_loses_no_row,
);
#[cfg(target_os = "linux")]
cases!(
    overwrite_on_another_mount_leaves_table_intact,
    overwrite_rejects_file_name_that_is_not_utf_8,
);
cases!(
    [mock_2_3, mock_3_1, mock_4_0, real_hive]
    rejected_partition_does_not_block_later_inserts,
);

const DELETE_DATA: DropOptions = DropOptions::new().delete_data(true);

pub(super) async fn create_daily_table(f: &Fixture, name: &str) -> Result<Table> {
    f.create_table(f.table_builder(name).partition_keys([("day", "string")]))
        .await
}

/// Stages each row as a file of the partition before its space, or of an unpartitioned table.
pub(super) async fn stage_rows(lake: &Lakehouse, table: &Table, rows: &[&str]) -> Result<Batch> {
    let batch = lake.begin(table)?;
    for (index, row) in rows.iter().enumerate() {
        let (values, row) = match row.split_once(' ') {
            Some((day, row)) => ([day].into(), row),
            None => (StringList::new(), *row),
        };
        write_file(&batch.stage(&values).await?, &format!("part-{index}"), row).await?;
    }
    Ok(batch)
}

/// Writes `part-0`, `part-1` and so on as another engine does, and commits the partition.
pub(super) async fn commit_rows(
    f: &Fixture,
    table: &Table,
    day: &str,
    rows: &[&str],
) -> Result<Location> {
    let directory = f.lake.directory(table, &[day].into()).await?;
    for (index, row) in rows.iter().enumerate() {
        write_file(&directory, &format!("part-{index}"), row).await?;
    }
    f.lake.commit_partition(table, &[day].into()).await?;
    Ok(directory)
}

fn is_commit(step: &Step) -> bool {
    step.operation == "move_file" && step.location.path().ends_with(".pending")
}

/// Overwrites with `rows`, and crashes when only the commit is left.
async fn interrupt_overwrite(f: &Fixture, table: &Table, rows: &[&str]) -> Result<Batch> {
    let batch = stage_rows(&f.lake, table, rows).await?;
    let has_crashed = AtomicBool::new(false);
    let storage = HookedStorage::failing(false, move |step| {
        has_crashed.fetch_or(is_commit(step), Ordering::SeqCst) || is_commit(step)
    });
    let crashing = Lakehouse::new(f.store.clone(), storage).batch(table, batch.id())?;
    assert_error_kind(crashing.overwrite().await, ErrorKind::OutcomeUnknown);
    Ok(batch)
}

async fn overwrite_rejects_table_that_took_the_name(f: &Fixture) -> Result<()> {
    let build_table = |path| f.table_builder("live").external(f.external_location(path));
    let table = f.create_table(build_table("first")).await?;
    stage_rows(&f.lake, &table, &["old"])
        .await?
        .insert()
        .await?;
    let batch = stage_rows(&f.lake, &table, &["new"]).await?;
    let backup = f.database.table("live_backup");
    f.store.rename_table(&table.full_name(), &backup).await?;
    f.create_table(build_table("second")).await?;

    let directory = table.location().unwrap().parse()?;
    let files = LocalStorage.list(&directory).await?;
    assert_error_kind(batch.overwrite().await, ErrorKind::Conflict);
    assert_eq!(LocalStorage.list(&directory).await?, files);
    assert_eq!(f.read_rows(&backup).await?, ["old"]);
    assert_eq!(f.read_rows(&table.full_name()).await?, [""; 0]);
    Ok(())
}

async fn insert_fails_after_managed_table_is_renamed(f: &Fixture) -> Result<()> {
    let table = create_daily_table(f, "orders").await?;
    let batch = stage_rows(&f.lake, &table, &["1 new"]).await?;
    let new_name = f.database.table("renamed");
    f.store.rename_table(&table.full_name(), &new_name).await?;
    assert_error_kind(batch.insert().await, ErrorKind::Conflict);
    let recreated = create_daily_table(f, "orders").await?;
    assert_error_kind(batch.insert().await, ErrorKind::Conflict);
    assert_eq!(f.read_rows(&recreated.full_name()).await?, [""; 0]);

    let renamed = f.store.get_table(&new_name).await?;
    f.lake.batch(&renamed, batch.id())?.insert().await?;
    assert_eq!(f.read_rows(&new_name).await?, ["1 new"]);
    Ok(())
}

async fn insert_fails_after_table_is_dropped_and_recreated(f: &Fixture) -> Result<()> {
    let table = create_daily_table(f, "orders").await?;
    let batch = stage_rows(&f.lake, &table, &["1 first"]).await?;
    f.store
        .drop_table_opts(&table.full_name(), DELETE_DATA)
        .await?;
    create_daily_table(f, "orders").await?;
    write_file(batch.location(), "day=1/part-1", "second").await?;
    assert_error_kind(batch.stage(&["1"].into()).await, ErrorKind::Conflict);
    assert_error_kind(batch.insert().await, ErrorKind::Conflict);
    assert_eq!(f.read_rows(&table.full_name()).await?, [""; 0]);
    Ok(())
}

async fn unknown_batch_id_is_not_found(f: &Fixture) -> Result<()> {
    let table = create_daily_table(f, "orders").await?;
    let batch = f.lake.batch(&table, "never-staged")?;
    assert_error_kind(batch.insert().await, ErrorKind::NotFound);
    assert_error_kind(batch.overwrite().await, ErrorKind::NotFound);
    f.lake.begin(&table)?.insert().await
}

fn set_delimiter(table: &mut Table, delimiter: &str) {
    table
        .sd_mut()
        .serde_info_mut()
        .parameters_mut()
        .insert("field.delim", delimiter);
}

fn set_parquet_format(table: &mut Table) {
    let [input_format, output_format, serde_class] = FileFormat::Parquet.classes();
    let descriptor = table.sd_mut();
    descriptor.input_format = Some(input_format.into());
    descriptor.output_format = Some(output_format.into());
    descriptor.serde_info_mut().serialization_lib = Some(serde_class.into());
}

async fn alter_table(
    f: &Fixture,
    table: &Table,
    change: impl Fn(&mut Table) + Send + Sync,
) -> Result<Table> {
    let update = |table: &mut Table| {
        change(table);
        Ok(())
    };
    f.store.update_table(&table.full_name(), update).await
}

async fn publish_rejects_changes_that_affect_staged_files(f: &Fixture) -> Result<()> {
    let changes: [fn(&mut Table); 6] = [
        set_parquet_format,
        |table| set_delimiter(table, "|"),
        |table| _ = table.parameters_mut().insert("skip.header.line.count", "1"),
        |table| *table.columns_mut() = [("first", "string"), ("note", "string")].into(),
        |table| _ = table.parameters_mut().insert("table_type", "ICEBERG"),
        |table| {
            table.sd_mut().location = Some(format!("{}-moved", table.location().unwrap()).into())
        },
    ];
    for (index, change) in changes.into_iter().enumerate() {
        let table = create_daily_table(f, &format!("orders_{index}")).await?;
        let batch = stage_rows(&f.lake, &table, &["1 new"]).await?;
        let altered = alter_table(f, &table, change).await?;
        assert_error_kind(batch.insert().await, ErrorKind::Conflict);
        assert_error_kind(
            f.lake.commit_partition(&table, &["1"].into()).await,
            ErrorKind::Conflict,
        );
        if index < 4 {
            let reopened = f.lake.batch(&altered, batch.id())?;
            assert_error_kind(reopened.overwrite().await, ErrorKind::Conflict);
        }
        assert!(
            f.store
                .list_partition_names(&table, Filter::all())
                .await?
                .is_empty()
        );
    }
    Ok(())
}

async fn publish_accepts_appended_column_and_property(f: &Fixture) -> Result<()> {
    let table = create_daily_table(f, "orders").await?;
    commit_rows(f, &table, "1", &["old"]).await?;
    let batch = stage_rows(&f.lake, &table, &["1 new"]).await?;
    let append = |table: &mut Table| {
        table.columns_mut().push(("added", "int"));
        table.parameters_mut().insert("steward", "finance");
    };
    alter_table(f, &table, append).await?;
    batch.insert().await?;
    assert_eq!(f.read_rows(&table.full_name()).await?, ["1 new", "1 old"]);
    let partition = f.store.get_partition(&table, &["1"].into()).await?;
    assert!(partition.columns().names().eq(["note", "added"]));
    Ok(())
}

async fn commit_keeps_change_that_cache_has_not_seen(f: &Fixture) -> Result<()> {
    let (table, values) = (create_daily_table(f, "orders").await?, ["1"].into());
    let cached = Arc::new(CachedStore::new(
        f.connect().await?,
        CacheOptions::default(),
    ));
    let lake = Lakehouse::new(cached.clone(), Arc::new(LocalStorage));
    lake.commit_partition(&table, &values).await?;
    let mut partition = cached.get_partition(&table, &values).await?;

    let location = f.external_location("moved");
    write_file(&location.parse()?, "part-0", "row").await?;
    partition.sd_mut().location = Some(location.as_str().into());
    partition.parameters_mut().insert("steward", "finance");
    f.store.alter_partitions(&table, vec![partition]).await?;

    assert_eq!(lake.directory(&table, &values).await?, location.parse()?);
    lake.commit_partition(&table, &values).await?;
    let stored = f.store.get_partition(&table, &values).await?;
    assert_eq!(stored.location(), Some(location.as_str()));
    assert_eq!(&stored.parameters()["steward"], "finance");
    assert_eq!(&stored.parameters()["numFiles"], "1");
    Ok(())
}

async fn overwrite_rejects_table_at_database_directory(f: &Fixture) -> Result<()> {
    let sibling = f.create_table(f.table_builder("sibling")).await?;
    stage_rows(&f.lake, &sibling, &["kept"])
        .await?
        .insert()
        .await?;
    let database = f.store.get_database(&f.database).await?;
    let builder = f
        .table_builder("everything")
        .external(database.location().unwrap());
    let table = f.create_table(builder).await?;
    let batch = stage_rows(&f.lake, &table, &["new"]).await?;
    assert_error_kind(batch.overwrite().await, ErrorKind::InvalidInput);
    assert_eq!(f.read_rows(&sibling.full_name()).await?, ["kept"]);
    Ok(())
}

async fn overwrite_rejects_directory_of_another_partition(f: &Fixture) -> Result<()> {
    let table = create_daily_table(f, "orders").await?;
    let directory = commit_rows(f, &table, "1", &["old"]).await?;
    let mut alias = table.new_partition(["latest"]);
    alias.sd_mut().location = Some(directory.to_string().into());
    f.store.add_partitions(&table, vec![alias]).await?;
    let batch = stage_rows(&f.lake, &table, &["latest new"]).await?;
    assert_error_kind(batch.overwrite().await, ErrorKind::InvalidInput);

    // A new partition must not adopt the directory either.
    f.store.drop_partition(&table, &["1"].into()).await?;
    let batch = stage_rows(&f.lake, &table, &["1 new"]).await?;
    assert_error_kind(batch.insert().await, ErrorKind::InvalidInput);
    assert_eq!(f.read_rows(&table.full_name()).await?, ["latest old"]);
    Ok(())
}

async fn overwrite_rejects_unstaged_partition_with_equal_value(f: &Fixture) -> Result<()> {
    let builder = f.table_builder("orders").partition_keys([("month", "int")]);
    let table = f.create_table(builder).await?;
    commit_rows(f, &table, "07", &["old"]).await?;
    commit_rows(f, &table, "8", &["old"]).await?;
    let batch = stage_rows(&f.lake, &table, &["7 new"]).await?;
    assert_error_kind(batch.overwrite().await, ErrorKind::InvalidInput);
    batch.stage(&["07"].into()).await?;
    batch.overwrite().await?;
    assert_eq!(f.read_rows(&table.full_name()).await?, ["7 new", "8 old"]);
    Ok(())
}

/// Checks that the partition `1` has only its old row, and that the table can be written.
async fn check_intact_and_writable(f: &Fixture, table: &Table, failed: Batch) -> Result<()> {
    assert_eq!(f.read_rows(&table.full_name()).await?, ["1 old"]);
    stage_rows(&f.lake, table, &["2 later"])
        .await?
        .insert()
        .await?;
    f.lake.recover(table).await?;
    failed.discard().await?;
    assert_eq!(f.read_rows(&table.full_name()).await?, ["1 old", "2 later"]);
    Ok(())
}

async fn overlong_file_name_leaves_table_intact(f: &Fixture) -> Result<()> {
    let table = create_daily_table(f, "orders").await?;
    commit_rows(f, &table, "1", &["old"]).await?;
    let batch = f.lake.begin(&table)?;
    write_file(&batch.stage(&["1"].into()).await?, &"x".repeat(240), "new").await?;
    assert_error_kind(batch.overwrite().await, ErrorKind::InvalidInput);
    check_intact_and_writable(f, &table, batch).await
}

#[cfg(target_os = "linux")]
async fn overwrite_on_another_mount_leaves_table_intact(f: &Fixture) -> Result<()> {
    let table = create_daily_table(f, "orders").await?;
    let mount = tempfile::tempdir_in("/dev/shm").unwrap();
    let location = format!("file:{}", mount.path().display());
    write_file(&location.parse()?, "part-0", "old").await?;
    let mut partition = table.new_partition(["1"]);
    partition.sd_mut().location = Some(location.into());
    f.store.add_partitions(&table, vec![partition]).await?;
    let batch = stage_rows(&f.lake, &table, &["1 new"]).await?;
    assert_error_kind(batch.overwrite().await, ErrorKind::Other);
    check_intact_and_writable(f, &table, batch).await
}

#[cfg(target_os = "linux")]
async fn overwrite_rejects_file_name_that_is_not_utf_8(f: &Fixture) -> Result<()> {
    use std::os::unix::ffi::OsStrExt;

    let table = create_daily_table(f, "orders").await?;
    let directory = commit_rows(f, &table, "1", &["old"]).await?;
    let file = std::path::Path::new("/").join(directory.path());
    let file = file.join(std::ffi::OsStr::from_bytes(b"part-\xff"));
    std::fs::write(&file, "old").unwrap();
    let batch = stage_rows(&f.lake, &table, &["1 new"]).await?;
    assert_error_kind(batch.overwrite().await, ErrorKind::InvalidInput);
    std::fs::remove_file(file).unwrap();
    check_intact_and_writable(f, &table, batch).await
}

async fn rejected_partition_does_not_block_later_inserts(f: &Fixture) -> Result<()> {
    let keys = ["a", "b", "c", "d"].map(|key| (key, "string"));
    let table = f
        .create_table(f.table_builder("orders").partition_keys(keys))
        .await?;
    let insert = async |value: &str| {
        let batch = f.lake.begin(&table)?;
        write_file(&batch.stage(&[value; 4].into()).await?, "part-0", "row").await?;
        batch.insert().await
    };
    let error = insert(&"x".repeat(200)).await.unwrap_err();
    assert!(
        matches!(error.kind(), ErrorKind::InvalidInput | ErrorKind::Other),
        "{error}"
    );
    assert_eq!(
        read_directory(&table.location().unwrap().parse()?).await?,
        [""; 0]
    );
    for index in 0..8 {
        insert(&index.to_string()).await?;
    }
    f.lake.recover(&table).await?;
    let expected: Vec<_> = (0..8).map(|index| format!("{index} row")).collect();
    assert_eq!(f.read_rows(&table.full_name()).await?, expected);
    Ok(())
}

async fn recovery_keeps_file_that_reuses_replaced_name(f: &Fixture) -> Result<()> {
    let table = create_daily_table(f, "orders").await?;
    commit_rows(f, &table, "1", &["old"]).await?;
    interrupt_overwrite(f, &table, &["1 new"]).await?;
    commit_rows(f, &table, "1", &["other"]).await?;
    stage_rows(&f.lake, &table, &["2 later"])
        .await?
        .insert()
        .await?;
    assert_eq!(
        f.read_rows(&table.full_name()).await?,
        ["1 old", "1 other", "2 later"]
    );
    Ok(())
}

async fn interrupted_overwrite_survives_drop_of_partition(f: &Fixture) -> Result<()> {
    let table = create_daily_table(f, "orders").await?;
    commit_rows(f, &table, "1", &["old"]).await?;
    commit_rows(f, &table, "2", &["old"]).await?;
    let batch = interrupt_overwrite(f, &table, &["1 new", "2 new"]).await?;
    f.store
        .drop_partitions_opts(&table, &["day=1"].into(), DELETE_DATA)
        .await?;
    stage_rows(&f.lake, &table, &["1 later"])
        .await?
        .insert()
        .await?;
    // The drop deleted one of its files, so the rest must not pass for the whole.
    assert_error_kind(
        f.lake.batch(&table, batch.id())?.overwrite().await,
        ErrorKind::Conflict,
    );
    batch.discard().await?;
    assert_eq!(f.read_rows(&table.full_name()).await?, ["1 later", "2 old"]);
    Ok(())
}

async fn interrupted_overwrite_follows_renames(f: &Fixture) -> Result<()> {
    let table = create_daily_table(f, "orders").await?;
    commit_rows(f, &table, "1", &["old"]).await?;
    interrupt_overwrite(f, &table, &["1 new", "2 new"]).await?;
    let mut partition = f.store.get_partition(&table, &["1"].into()).await?;
    partition.values = Some(["9"].into());
    f.store
        .rename_partition(&table, &["1"].into(), partition)
        .await?;
    let new_name = f.database.table("renamed");
    f.store.rename_table(&table.full_name(), &new_name).await?;
    let renamed = f.store.get_table(&new_name).await?;
    f.lake.recover(&renamed).await?;
    assert_eq!(f.read_rows(&new_name).await?, ["9 old"]);
    assert_eq!(
        f.store
            .list_partition_names(&renamed, Filter::all())
            .await?,
        ["day=9"]
    );
    Ok(())
}

async fn insert_rejects_partition_with_other_delimiter(f: &Fixture) -> Result<()> {
    let table = create_daily_table(f, "orders").await?;
    let table = alter_table(f, &table, |table| set_delimiter(table, ",")).await?;
    commit_rows(f, &table, "1", &["1,2"]).await?;
    let table = alter_table(f, &table, |table| set_delimiter(table, "|")).await?;
    let read_delimiter = async || {
        let partition = f.store.get_partition(&table, &["1"].into()).await;
        partition.map(|partition| partition.serde_parameters()["field.delim"].to_owned())
    };
    let batch = stage_rows(&f.lake, &table, &["1 3|4"]).await?;
    assert_error_kind(batch.insert().await, ErrorKind::InvalidInput);
    assert_eq!(read_delimiter().await?, ",");
    assert_eq!(f.read_rows(&table.full_name()).await?, ["1 1,2"]);
    batch.overwrite().await?;
    assert_eq!(read_delimiter().await?, "|");
    Ok(())
}

async fn commit_rejects_partition_with_other_format(f: &Fixture) -> Result<()> {
    let (text_table, values) = (create_daily_table(f, "orders").await?, ["1"].into());
    commit_rows(f, &text_table, "1", &["old"]).await?;
    let table = alter_table(f, &text_table, set_parquet_format).await?;
    let before = f.store.get_partition(&table, &values).await?;
    assert_error_kind(
        f.lake.directory(&table, &values).await,
        ErrorKind::InvalidInput,
    );
    assert_error_kind(
        f.lake.commit_partition(&table, &values).await,
        ErrorKind::InvalidInput,
    );
    assert_eq!(f.store.get_partition(&table, &values).await?, before);
    Ok(())
}

async fn rollback_restores_replaced_descriptor(f: &Fixture) -> Result<()> {
    let text_table = create_daily_table(f, "orders").await?;
    commit_rows(f, &text_table, "1", &["old"]).await?;
    let before = f.store.get_partition(&text_table, &["1"].into()).await?;
    let table = alter_table(f, &text_table, set_parquet_format).await?;
    interrupt_overwrite(f, &table, &["1 a", "1 b"]).await?;
    f.lake.recover(&table).await?;
    let after = f.store.get_partition(&table, &["1"].into()).await?;
    assert_eq!(after.sd, before.sd);
    assert_eq!(&after.parameters()["numFiles"], "1");
    Ok(())
}

async fn file_staged_during_publish_is_a_conflict(f: &Fixture) -> Result<()> {
    let table = create_daily_table(f, "orders").await?;
    let batch = stage_rows(&f.lake, &table, &["1 first"]).await?;
    let directory = batch.location().clone();
    let storage = HookedStorage::new(false, move |step| {
        let directory = directory.clone();
        async move {
            match step.operation == "write" && step.location.path().ends_with(".plan") {
                true => write_file(&directory, "day=1/late", "second").await,
                false => Ok(()),
            }
        }
    });
    let racing = Lakehouse::new(f.store.clone(), storage).batch(&table, batch.id())?;
    assert_error_kind(racing.insert().await, ErrorKind::Conflict);
    batch.insert().await?;
    assert_eq!(
        f.read_rows(&table.full_name()).await?,
        ["1 first", "1 second"]
    );
    Ok(())
}

async fn insert_times_out_while_another_client_holds_lock(f: &Fixture) -> Result<()> {
    let table = create_daily_table(f, "orders").await?;
    commit_rows(f, &table, "1", &["old"]).await?;
    let options = metastore::LockOptions::new().acquire_timeout(std::time::Duration::ZERO);
    let batch = stage_rows(
        &f.lake.clone().with_lock_options(options),
        &table,
        &["1 new"],
    )
    .await?;
    let guard = f.store.lock(&table.full_name()).await?;
    assert_error_kind(batch.insert().await, ErrorKind::TimedOut);
    guard.release().await?;
    check_intact_and_writable(f, &table, batch).await
}

async fn cancelled_overwrite_rolls_back(f: &Fixture) -> Result<()> {
    let table = create_daily_table(f, "orders").await?;
    commit_rows(f, &table, "1", &["old"]).await?;
    let batch = stage_rows(&f.lake, &table, &["1 new"]).await?;
    let (paused, resumed) = (Arc::new(Notify::new()), Arc::new(Notify::new()));
    let signals = (paused.clone(), resumed.clone());
    let storage = HookedStorage::new(false, move |step| {
        let (paused, resumed) = signals.clone();
        async move {
            if step.operation == "move_file"
                && step.location.path().contains("/batch-")
                && step.location.path().ends_with("part-0")
            {
                paused.notify_one();
                resumed.notified().await;
            }
            Ok(())
        }
    });
    let cancelled = Lakehouse::new(f.store.clone(), storage).batch(&table, batch.id())?;
    tokio::select! {
        result = cancelled.overwrite() => panic!("the overwrite did not pause: {result:?}"),
        () = paused.notified() => resumed.notify_one(),
    }
    f.store.lock(&table.full_name()).await?.release().await?;
    check_intact_and_writable(f, &table, batch).await
}

/// On an object store, a writer can be suspended between the copy and the deletion of one move.
async fn deletion_that_arrives_after_rollback_loses_no_row(f: &Fixture) -> Result<()> {
    let table = create_daily_table(f, "orders").await?;
    let old_file = commit_rows(f, &table, "1", &["old"])
        .await?
        .join("part-0")?;
    let batch = stage_rows(&f.lake, &table, &["1 new"]).await?;
    let (has_crashed, source) = (AtomicBool::new(false), old_file.clone());
    let storage = HookedStorage::failing(true, move |step| {
        let is_deletion = step.operation == "delete_file" && step.location == source;
        has_crashed.fetch_or(is_deletion, Ordering::SeqCst) || is_deletion
    });
    let suspended = Lakehouse::new(f.store.clone(), storage).batch(&table, batch.id())?;
    assert_error_kind(suspended.overwrite().await, ErrorKind::OutcomeUnknown);
    f.lake.recover(&table).await?;
    LocalStorage.delete_file(&old_file).await?;
    check_intact_and_writable(f, &table, batch).await
}
