//! Relocating and dropping by a filter, with failures and against other clients.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use metastore::maintenance::{RelocateEvent, Relocation, drop_matching_partitions};
use metastore::model::{FunctionType, PrincipalType, ResourceType, ResourceUri};
use metastore::prelude::*;
use metastore::server::{Fault, MockHms, Reaction};
use metastore::storage::{LocalStorage, Storage};
use metastore::{
    AddOptions, Database, DatabaseName, DropOptions, ErrorKind, Filter, Function, FunctionName,
    Layer, Result, StringList, Table, TableName, async_trait,
};

use super::fixture::{Fixture, assert_error_kind, write_file};

cases!(
    relocation_maps_whole_segments_and_keeps_statistics,
    relocation_covers_database,
    relocation_respects_concurrent_change,
    filter_drops_only_matching_partitions,
    filtered_drop_respects_concurrent_change,
);
cases!(
    [mock_3_1]
    relocation_is_completed_after_failure_at_each_call,
    function_survives_failure_at_each_write,
    filtered_drop_is_completed_after_failure_at_each_call,
);

/// An external table under `old`, with partitions 1 and 2 below it and 3 under `older`. As
/// in Spark, every partition's SerDe has the table's `path`.
async fn create_table(f: &Fixture, name: &str) -> Result<Table> {
    let location = f.external_location(&format!("old/{name}"));
    let builder = f.table_builder(name).partition_keys([("day", "int")]);
    let table = f
        .create_table(builder.serde_property("path", &location).external(location))
        .await?;
    let mut partitions = ["1", "2", "3"].map(|day| table.new_partition([day]));
    partitions[0].parameters_mut().extend([
        ("numFiles", "7"),
        ("totalSize", "8"),
        ("numRows", "9"),
    ]);
    partitions[2].sd_mut().location = Some(f.external_location("older/3").into());
    f.store.add_partitions(&table, partitions.into()).await?;
    Ok(table)
}

/// The locations of a table, of its `path` and of its partitions, relative to the external directory.
async fn list_locations(f: &Fixture, name: &TableName) -> Result<Vec<String>> {
    let table = f.store.get_table(name).await?;
    let partitions: Vec<_> = f
        .store
        .partitions(&table, Filter::all())
        .try_collect()
        .await?;
    let locations = [table.location(), table.serde_parameters().get("path")].into_iter();
    let locations = locations.chain(partitions.iter().map(|it| it.location()));
    Ok(locations
        .map(|it| it.unwrap().replace(&f.external_location(""), ""))
        .collect())
}

fn build_relocation(f: &Fixture, to: &str) -> Result<Relocation> {
    Relocation::new(&f.external_location("old"), &f.external_location(to))
}

async fn relocation_maps_whole_segments_and_keeps_statistics(f: &Fixture) -> Result<()> {
    let table = create_table(f, "t").await?;
    let (name, relocation) = (table.full_name(), build_relocation(f, "old/v2")?);
    let before = list_locations(f, &name).await?;
    let statistics = f
        .store
        .get_partition(&table, &["1"].into())
        .await?
        .parameters;
    let dry_run = relocation.clone().dry_run(true);
    assert_eq!(
        dry_run
            .apply_to_table(&*f.store, &name, drop)
            .await?
            .changed_count,
        4
    );
    assert_eq!(list_locations(f, &name).await?, before);
    for expected_count in [4, 0] {
        let summary = relocation.apply_to_table(&*f.store, &name, drop).await?;
        assert_eq!(
            (summary.changed_count, summary.failure_count),
            (expected_count, 0)
        );
        let expected = [
            "old/v2/t",
            "old/v2/t",
            "old/v2/t/day=1",
            "old/v2/t/day=2",
            "older/3",
        ];
        assert_eq!(list_locations(f, &name).await?, expected);
    }
    assert_eq!(
        f.store
            .get_partition(&table, &["1"].into())
            .await?
            .parameters,
        statistics
    );
    Ok(())
}

async fn create_function(f: &Fixture, name: &DatabaseName) -> Result<()> {
    let jar = ResourceUri {
        resource_type: Some(ResourceType::JAR),
        uri: Some(f.external_location("old/udf.jar").into()),
        ..Default::default()
    };
    let function = Function {
        function_name: Some("udf".into()),
        db_name: Some(name.database().into()),
        class_name: Some("Udf".into()),
        function_type: Some(FunctionType::JAVA),
        owner_type: Some(PrincipalType::USER),
        resource_uris: Some(vec![jar]),
        ..Default::default()
    };
    f.store.create_function(function).await
}

/// Ignores new resources as Hive does, and fails the write with the index `failed_write`.
struct HiveFunctions {
    failed_write: usize,
    write_count: AtomicUsize,
}

impl HiveFunctions {
    fn count_write(&self) -> Result<()> {
        match self.write_count.fetch_add(1, Relaxed) == self.failed_write {
            true => Err(metastore::Error::new(ErrorKind::Other, "injected")),
            false => Ok(()),
        }
    }
}

#[async_trait]
impl Layer for HiveFunctions {
    async fn alter_function(
        &self,
        inner: &dyn Metastore,
        name: &FunctionName,
        mut function: Function,
    ) -> Result<()> {
        self.count_write()?;
        function.resource_uris = inner.get_function(name).await?.resource_uris;
        inner.alter_function(name, function).await
    }

    async fn create_function(&self, inner: &dyn Metastore, function: Function) -> Result<()> {
        self.count_write()?;
        inner.create_function(function).await
    }

    async fn drop_function(&self, inner: &dyn Metastore, name: &FunctionName) -> Result<()> {
        self.count_write()?;
        inner.drop_function(name).await
    }
}

async fn function_survives_failure_at_each_write(f: &Fixture) -> Result<()> {
    let (name, relocation) = (f.database.function("udf"), build_relocation(f, "new")?);
    for failed_write in 0..5 {
        create_function(f, &f.database).await?;
        let write_count = AtomicUsize::new(0);
        let store = f.store.with_layer(HiveFunctions {
            failed_write,
            write_count,
        });
        for failure_count in [1, 0] {
            let summary = relocation
                .apply_to_database(&*store, &f.database, drop)
                .await?;
            assert_eq!(summary.failure_count, failure_count, "write {failed_write}");
        }
        let names = f.store.list_functions(&f.database, &"*".into()).await?;
        assert_eq!(names, StringList::from(["udf"]));
        let resources = f.store.get_function(&name).await?.resource_uris.unwrap();
        assert_eq!(
            resources[0].uri.as_deref(),
            Some(&*f.external_location("new/udf.jar"))
        );
        f.store.drop_function(&name).await?;
    }
    Ok(())
}

async fn relocation_covers_database(f: &Fixture) -> Result<()> {
    let name = DatabaseName::new(format!("{}_2", f.database));
    let mut database = Database::from(&name);
    database.location_uri = Some(f.external_location("old").into());
    f.store.create_database(database).await?;
    let iceberg = f
        .table_builder("iceberg")
        .external(f.external_location("old/iceberg"));
    let iceberg = iceberg.property(
        "metadata_location",
        f.external_location("old/iceberg/1.json"),
    );
    for builder in [
        iceberg,
        f.table_builder("plain")
            .external(f.external_location("old/plain")),
    ] {
        let mut table = builder.build();
        table.db_name = Some(name.database().into());
        f.store.create_table(table).await?;
    }
    create_function(f, &name).await?;

    let (mut changed, mut failures) = (Vec::new(), Vec::new());
    let record = |event| match event {
        RelocateEvent::Changed { kind, .. } => changed.push(kind),
        RelocateEvent::Failed(error) => failures.push(error),
        _ => {}
    };
    build_relocation(f, "new")?
        .apply_to_database(&*f.store, &name, record)
        .await?;
    assert!(
        failures
            .iter()
            .all(|it| it.kind() == ErrorKind::Unsupported),
        "{failures:?}"
    );
    assert!(failures.last().unwrap().message().contains("Iceberg"));
    // Hive 2 cannot change a database's location.
    let is_moved =
        f.store.get_database(&name).await?.location() == Some(&f.external_location("new"));
    assert_eq!(is_moved, f.check_catalog_support().await);
    assert_eq!(failures.len(), 2 - usize::from(is_moved));
    assert_eq!(
        changed,
        ["database", "function", "table"][usize::from(!is_moved)..]
    );
    for (table, expected) in [("iceberg", "old/iceberg"), ("plain", "new/plain")] {
        let table = f.store.get_table(&name.table(table)).await?;
        assert_eq!(table.location(), Some(&*f.external_location(expected)));
    }
    let resources = f
        .store
        .get_function(&name.function("udf"))
        .await?
        .resource_uris
        .unwrap();
    assert_eq!(
        resources[0].uri.as_deref(),
        Some(&*f.external_location("new/udf.jar"))
    );
    Ok(())
}

/// Lets another client act after the first read of a table, which precedes every lock.
struct Interference {
    other: Arc<dyn Metastore>,
    is_done: AtomicBool,
}

#[async_trait]
impl Layer for Interference {
    async fn get_table(&self, inner: &dyn Metastore, name: &TableName) -> Result<Table> {
        let table = inner.get_table(name).await?;
        if self.is_done.swap(true, Relaxed) {
            return Ok(table);
        }
        match name.table() {
            "rename" => {
                self.other
                    .rename_table(name, &name.database_name().table("renamed"))
                    .await?
            }
            "drop" => self.other.drop_table(name).await?,
            _ => {
                let mut altered = table.clone();
                altered.parameters_mut().insert("owner", "other");
                self.other.alter_table(altered).await?;
                self.other.drop_partition(&table, &["1"].into()).await?;
            }
        }
        Ok(table)
    }
}

async fn relocation_respects_concurrent_change(f: &Fixture) -> Result<()> {
    for (change, expected) in [("rename", (0, 1)), ("drop", (0, 1)), ("alter", (3, 0))] {
        let name = create_table(f, change).await?.full_name();
        let (other, is_done) = (f.connect().await?, AtomicBool::new(false));
        let store = f.store.with_layer(Interference { other, is_done });
        let summary = build_relocation(f, "new")?
            .apply_to_table(&*store, &name, drop)
            .await?;
        assert_eq!((summary.changed_count, summary.failure_count), expected);
    }
    assert_eq!(
        f.store.list_tables(&f.database).await?,
        StringList::from(["alter", "renamed"])
    );
    let altered = f.store.get_table(&f.database.table("alter")).await?;
    assert_eq!(altered.parameters().get("owner"), Some("other"));
    let expected = ["new/alter", "new/alter", "new/alter/day=2", "older/3"];
    assert_eq!(list_locations(f, &altered.full_name()).await?, expected);
    Ok(())
}

/// Fails the call with that index. The result tells whether it has been made.
fn fail_call(server: &MockHms, index: usize) -> Arc<AtomicBool> {
    let (mut call_count, has_fired) = (0, Arc::new(AtomicBool::new(false)));
    let flag = has_fired.clone();
    server.inject(Fault::choosing(move |request| {
        // A lock that cannot be released would block the second run.
        call_count += usize::from(request.method != "unlock");
        let is_due = call_count == index + 1 && !flag.swap(true, Relaxed);
        is_due.then(|| Reaction::meta_exception("injected"))
    }));
    has_fired
}

async fn relocation_is_completed_after_failure_at_each_call(f: &Fixture) -> Result<()> {
    let (server, relocation) = (f.server.as_ref().unwrap(), build_relocation(f, "new")?);
    for index in 0.. {
        let table = format!("t{index}");
        let name = create_table(f, &table).await?.full_name();
        let has_fired = fail_call(server, index);
        let first = relocation.apply_to_table(&*f.store, &name, drop).await;
        server.clear_faults();
        let second = relocation.apply_to_table(&*f.store, &name, drop).await?;
        let expected = ["new/t", "new/t", "new/t/day=1", "new/t/day=2", "older/3"];
        assert_eq!(
            list_locations(f, &name).await?,
            expected.map(|it| it.replace('t', &table))
        );
        let is_complete = first.is_ok_and(|summary| summary.failure_count == 0);
        assert_eq!(is_complete, second.changed_count == 0, "call {index}");
        if !has_fired.load(Relaxed) {
            assert!(index > 6);
            break;
        }
    }
    Ok(())
}

async fn filter_drops_only_matching_partitions(f: &Fixture) -> Result<()> {
    let table = f
        .create_table(f.table_builder("t").partition_keys([("day", "int")]))
        .await?;
    let days = ["9", "10", "11", "__HIVE_DEFAULT_PARTITION__"];
    f.store
        .add_partitions(&table, days.map(|day| table.new_partition([day])).into())
        .await?;
    let directory = f.lake.directory(&table, &["9"].into()).await?;
    write_file(&directory, "part-0", "kept").await?;
    let mut dropped = Vec::new();
    let record = |names: &StringList| dropped.push(names.clone());
    let (filter, options) = (col("day").lt(11), DropOptions::new());
    drop_matching_partitions(&*f.store, &table, filter.clone(), options, record).await?;
    assert_eq!(dropped, [StringList::from(["day=10", "day=9"])]);
    assert_eq!(f.store.count_partitions(&table, Filter::all()).await?, 2);
    assert!(LocalStorage.exists(&directory.join("part-0")?).await?);

    // The table that the caller read has since been replaced.
    let replaced = Table {
        create_time: Some(1),
        ..table.clone()
    };
    let result = drop_matching_partitions(&*f.store, &replaced, Filter::all(), options, |_| ());
    assert_error_kind(result.await, ErrorKind::Conflict);
    assert_eq!(f.store.count_partitions(&table, Filter::all()).await?, 2);
    Ok(())
}

async fn filtered_drop_respects_concurrent_change(f: &Fixture) -> Result<()> {
    for change in ["rename", "drop", "alter"] {
        let name = create_table(f, change).await?.full_name();
        let (other, is_done) = (f.connect().await?, AtomicBool::new(false));
        let store = f.store.with_layer(Interference { other, is_done });
        let (table, filter) = (store.get_table(&name).await?, col("day").lt(3));
        let result = drop_matching_partitions(&*store, &table, filter, DropOptions::new(), |_| ());
        match change {
            "alter" => result.await?,
            _ => assert_error_kind(result.await, ErrorKind::NotFound),
        }
    }
    for (name, expected) in [
        ("renamed", &["day=1", "day=2", "day=3"][..]),
        ("alter", &["day=3"]),
    ] {
        let table = f.store.get_table(&f.database.table(name)).await?;
        let names = f.store.list_partition_names(&table, Filter::all()).await?;
        assert_eq!(names.to_vec(), expected);
        assert_eq!(table.parameters().contains_key("owner"), name == "alter");
    }
    Ok(())
}

async fn filtered_drop_is_completed_after_failure_at_each_call(f: &Fixture) -> Result<()> {
    // More than one locked batch.
    const DROPPED_COUNT: usize = 3_100;
    let server = f.server.as_ref().unwrap();
    let builder = f.table_builder("t").partition_keys([("day", "int")]);
    let table = f.create_table(builder.external("s3a://bucket/t")).await?;
    let (filter, options) = (col("day").gt(0), DropOptions::new());
    for index in 0.. {
        let partitions = (0..=DROPPED_COUNT).map(|day| table.new_partition([day.to_string()]));
        let add_options = AddOptions::new().if_not_exists(true);
        (f.store
            .add_partitions_opts(&table, partitions.collect(), add_options))
        .await?;
        let (has_fired, mut reported_count) = (fail_call(server, index), 0);
        let record = |names: &StringList| reported_count += names.len();
        let first = drop_matching_partitions(&*f.store, &table, filter.clone(), options, record);
        let first = first.await;
        server.clear_faults();
        let dropped_count =
            DROPPED_COUNT - f.store.count_partitions(&table, filter.clone()).await?;
        assert!(reported_count <= dropped_count, "call {index}");
        assert_eq!(
            first.is_ok(),
            reported_count == DROPPED_COUNT,
            "call {index}"
        );
        drop_matching_partitions(&*f.store, &table, filter.clone(), options, |_| ()).await?;
        let names = f.store.list_partition_names(&table, Filter::all()).await?;
        assert_eq!(names, StringList::from(["day=0"]), "call {index}");
        if !has_fired.load(Relaxed) {
            assert!(index > 6);
            break;
        }
    }
    Ok(())
}
