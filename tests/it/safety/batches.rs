//! Partition writes that take several requests to Hive.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use metastore::model::{ColumnStatisticsData, ColumnStatisticsObj, LongColumnStatsData};
use metastore::prelude::*;
use metastore::server::{Fault, Reaction};
use metastore::{
    AddOptions, DropOptions, ErrorKind, Feature, Filter, PartialWrite, Partition, Result,
    StringList, Table,
};

use super::fixture::{Fixture, assert_error_kind, read_directory, write_file};

cases!([mock_2_3, mock_3_1, mock_4_0, real_hive]
    batched_writes_are_complete,
    invalid_batched_write_changes_nothing,
    statistics_are_kept_per_engine,
);
cases!([mock_2_3, mock_4_0]
    failure_reports_the_applied_batches,
    concurrent_rename_reports_the_applied_batches,
    failed_drop_keeps_the_files_of_remaining_partitions,
);
cases!([mock_2_3, mock_3_1, mock_4_0] drops_are_concurrent_only_on_hive_4);

const DELETE_DATA: DropOptions = DropOptions::new().delete_data(true);

/// A client that writes two partitions per request, and an empty partitioned table.
async fn set_up(f: &Fixture) -> Result<(Arc<dyn Metastore>, Table)> {
    let config = f
        .config
        .clone()
        .set("metastore.client.write.batch.size", "2");
    let config = config.set("metastore.client.write.concurrency", "1");
    let builder = f.table_builder("events").columns([("id", "bigint")]);
    let table = f.create_table(builder.partition_keys([("day", "string")]));
    Ok((metastore::connect(config).await?, table.await?))
}

fn build_partitions(table: &Table, days: impl IntoIterator<Item = usize>) -> Vec<Partition> {
    let build = |day: usize| {
        let mut partition = table.new_partition([day.to_string()]);
        partition.parameters_mut().insert("revision", "1");
        partition
    };
    days.into_iter().map(build).collect()
}

fn build_revisions(table: &Table, days: Range<usize>) -> Vec<Partition> {
    let mut partitions = build_partitions(table, days);
    for partition in &mut partitions {
        partition.parameters_mut().insert("revision", "2");
    }
    partitions
}

fn build_names(days: impl IntoIterator<Item = usize>) -> StringList {
    days.into_iter().map(|day| format!("day={day}")).collect()
}

/// Each stored partition as `day:revision`.
async fn describe(f: &Fixture, table: &Table) -> Result<String> {
    let format = |partition: Partition| {
        let revision = partition.parameters().get("revision").unwrap();
        format!("{}:{revision}", &partition.values()[0])
    };
    let partitions = f.store.partitions(table, Filter::all()).map_ok(format);
    Ok(partitions.try_collect::<Vec<_>>().await?.join(" "))
}

/// The error's kind, and the indexes that it reports as applied and as unknown.
fn get_progress(result: Result<()>) -> (ErrorKind, Vec<usize>, Vec<usize>) {
    let error = result.unwrap_err();
    let progress = PartialWrite::from_error(&error).unwrap_or_else(|| panic!("{error}"));
    let flatten = |ranges: &[Range<usize>]| ranges.iter().cloned().flatten().collect();
    (
        error.kind(),
        flatten(&progress.applied),
        flatten(&progress.unknown),
    )
}

async fn batched_writes_are_complete(f: &Fixture) -> Result<()> {
    let (store, table) = set_up(f).await?;
    store
        .add_partitions(&table, build_partitions(&table, 0..3))
        .await?;
    let options = AddOptions::new().if_not_exists(true).return_added(true);
    let added = store.add_partitions_opts(&table, build_partitions(&table, 0..7), options);
    let days: Vec<_> = (added.await?.iter())
        .map(|added| added.values()[0].to_owned())
        .collect();
    assert_eq!(days, ["3", "4", "5", "6"]);
    store
        .alter_partitions(&table, build_revisions(&table, 2..7))
        .await?;
    let repeated = build_names([0, 3, 0, 3, 6]);
    store
        .drop_partitions_opts(&table, &repeated, DropOptions::new())
        .await?;
    assert_eq!(describe(f, &table).await?, "1:1 2:2 4:2 5:2");
    let names = build_names([1, 2, 3, 4]);
    store
        .drop_partitions_opts(&table, &names, DELETE_DATA.if_exists(true))
        .await?;
    assert_eq!(describe(f, &table).await?, "5:2");
    Ok(())
}

async fn invalid_batched_write_changes_nothing(f: &Fixture) -> Result<()> {
    let (store, table) = set_up(f).await?;
    store
        .add_partitions(&table, build_partitions(&table, 0..4))
        .await?;
    let add = async |days| {
        store
            .add_partitions(&table, build_partitions(&table, days))
            .await
    };
    assert_error_kind(add([7, 8, 9, 3]).await, ErrorKind::AlreadyExists);
    assert_error_kind(add([7, 8, 9, 7]).await, ErrorKind::InvalidInput);
    let altered = store.alter_partitions(&table, build_revisions(&table, 0..5));
    assert_error_kind(altered.await, ErrorKind::NotFound);
    for options in [DropOptions::new(), DELETE_DATA] {
        let dropped = store
            .drop_partitions_opts(&table, &build_names(0..5), options)
            .await;
        assert_error_kind(dropped, ErrorKind::NotFound);
    }
    assert_eq!(describe(f, &table).await?, "0:1 1:1 2:1 3:1");
    Ok(())
}

async fn failure_reports_the_applied_batches(f: &Fixture) -> Result<()> {
    let ((store, table), server) = (set_up(f).await?, f.server.as_ref().unwrap());
    let fail_second =
        |method, reaction| server.inject(Fault::new(reaction).on(method).after(1).times(1));

    fail_second("add_partitions_req", Reaction::CloseAfterApplying);
    let added = store
        .add_partitions(&table, build_partitions(&table, 0..6))
        .await;
    assert_eq!(
        get_progress(added),
        (ErrorKind::OutcomeUnknown, vec![0, 1], vec![2, 3])
    );
    assert_eq!(describe(f, &table).await?, "0:1 1:1 2:1 3:1");

    fail_second("alter_partitions*", Reaction::meta_exception("disk full"));
    let altered = store
        .alter_partitions(&table, build_revisions(&table, 0..4))
        .await;
    assert_eq!(
        get_progress(altered),
        (ErrorKind::Other, vec![0, 1], vec![])
    );
    assert_eq!(describe(f, &table).await?, "0:2 1:2 2:1 3:1");

    fail_second("drop_partitions_req", Reaction::meta_exception("disk full"));
    let names = build_names([3, 2, 1]);
    let dropped = store
        .drop_partitions_opts(&table, &names, DropOptions::new())
        .await;
    assert_eq!(
        get_progress(dropped),
        (ErrorKind::Other, vec![0, 1], vec![])
    );
    assert_eq!(describe(f, &table).await?, "0:2 1:2");
    Ok(())
}

async fn concurrent_rename_reports_the_applied_batches(f: &Fixture) -> Result<()> {
    let ((store, mut table), server) = (set_up(f).await?, f.server.as_ref().unwrap());
    let (name, new_name) = (table.full_name(), f.database.table("renamed"));
    let delay = Reaction::Delay(Duration::from_secs(2));
    server.inject(Fault::new(delay).on("add_partitions_req").after(1));
    let rename = async {
        while f.store.count_partitions(&table, Filter::all()).await? == 0 {}
        f.store.rename_table(&name, &new_name).await
    };
    let add = store.add_partitions(&table, build_partitions(&table, 0..6));
    let (added, renamed) = tokio::join!(add, rename);
    renamed?;
    assert_eq!(
        get_progress(added),
        (ErrorKind::NotFound, vec![0, 1], vec![])
    );
    table.set_full_name(&new_name);
    assert_eq!(describe(f, &table).await?, "0:1 1:1");
    Ok(())
}

/// The first request to arrive fails, so only those that are concurrent with it are applied.
async fn drops_are_concurrent_only_on_hive_4(f: &Fixture) -> Result<()> {
    let ((store, table), server) = (set_up(f).await?, f.server.as_ref().unwrap());
    store
        .add_partitions(&table, build_partitions(&table, 0..6))
        .await?;
    let config = f
        .config
        .clone()
        .set("metastore.client.write.batch.size", "2");
    let store = metastore::connect(config).await?;
    let fault = Fault::new(Reaction::meta_exception("disk full"));
    server.inject(fault.on("drop_partitions_req").times(1));
    let names = build_names(0..6);
    let dropped = store
        .drop_partitions_opts(&table, &names, DropOptions::new())
        .await;
    let error = dropped.unwrap_err();
    let progress = PartialWrite::from_error(&error);
    let applied: Vec<_> = progress
        .iter()
        .flat_map(|it| it.applied.clone())
        .flatten()
        .collect();
    let is_hive_4 = store.supports(Feature::CompareAndSwap).await?;
    assert_eq!(applied.len(), if is_hive_4 { 4 } else { 0 }, "{error}");
    let remaining = build_names((0..6).filter(|day| !applied.contains(day)));
    assert_eq!(
        store.list_partition_names(&table, Filter::all()).await?,
        remaining
    );
    Ok(())
}

async fn failed_drop_keeps_the_files_of_remaining_partitions(f: &Fixture) -> Result<()> {
    let ((store, table), server) = (set_up(f).await?, f.server.as_ref().unwrap());
    let root = table.location().unwrap();
    let mut partitions = build_partitions(&table, 0..7);
    partitions[6].sd_mut().location = Some(format!("{root}/day=2/nested").into());
    store.add_partitions(&table, partitions).await?;
    for day in 0..6 {
        write_file(&root.parse()?, &format!("day={day}/data"), &day.to_string()).await?;
    }
    let fail_second = || {
        let reaction = Reaction::meta_exception("disk full");
        server.inject(
            Fault::new(reaction)
                .on("drop_partitions_req")
                .after(1)
                .times(1),
        );
    };

    fail_second();
    let names = build_names([9, 0, 1, 3, 4]);
    let dropped = store.drop_partitions_opts(&table, &names, DELETE_DATA.if_exists(true));
    assert_eq!(
        get_progress(dropped.await),
        (ErrorKind::Other, vec![0, 1], vec![])
    );
    assert_eq!(
        read_directory(&root.parse()?).await?,
        ["1", "2", "3", "4", "5"]
    );

    // `day=6` is inside `day=2`, so they are dropped in one request.
    fail_second();
    let names = build_names([2, 3, 4, 6]);
    store
        .drop_partitions_opts(&table, &names, DELETE_DATA)
        .await?;
    assert_eq!(f.read_rows(&table.full_name()).await?, ["1 1", "5 5"]);
    Ok(())
}

async fn statistics_are_kept_per_engine(f: &Fixture) -> Result<()> {
    let (store, table) = set_up(f).await?;
    store
        .add_partitions(&table, build_partitions(&table, 0..2))
        .await?;
    let config = f
        .config
        .clone()
        .set("metastore.client.statistics.engine", "impala");
    let (impala, name) = (metastore::connect(config).await?, table.full_name());
    let column = ColumnStatisticsObj {
        col_name: "id".into(),
        col_type: "bigint".into(),
        stats_data: ColumnStatisticsData::LongStats(LongColumnStatsData::default()),
        ..Default::default()
    };
    let statistics = ["day=0", "day=1"].map(|name| (name.into(), vec![column.clone()]));
    let written = impala
        .set_partition_statistics(&name, statistics.into())
        .await;
    // Only Hive 4 makes a managed table external.
    if !table.is_external() {
        assert_error_kind(written, ErrorKind::Unsupported);
        return Ok(());
    }
    written?;
    let count_analyzed = async |store: &dyn Metastore| {
        let total = store
            .aggregate_statistics(&table, Filter::all(), &["id"].into())
            .await;
        total.map(|total| total.analyzed_partition_count)
    };
    assert_eq!(count_analyzed(&*impala).await?, 2);
    // The mock has one set of statistics for all engines.
    if f.server.is_none() {
        assert_eq!(count_analyzed(&*store).await?, 0);
    }
    impala.delete_statistics(&name, Some("day=0"), None).await?;
    assert_eq!(count_analyzed(&*impala).await?, 1);
    Ok(())
}
