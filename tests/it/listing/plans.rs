//! The calls that a listing makes.

use metastore::partition_name::DEFAULT_PARTITION;
use metastore::prelude::*;
use metastore::server::{Fault, MockHms, Reaction};
use metastore::{
    ErrorKind, Filter, HmsClient, PartitionFields, PartitionQuery, Result, StringList, Table, calls,
};

use crate::faults::support::{create_client, create_table, new_table_builder, start_mock};

const BY_FILTER: &str = "get_partitions_by_filter";
const BY_NAMES: &str = "get_partitions_by_names";
const COUNT: &str = "get_num_partitions_by_filter";
const NAMES: &str = "get_partition_names";
const PROJECTED: &str = "get_partitions_with_specs";

struct Fixture {
    hms: MockHms,
    client: HmsClient,
    table: Table,
}

impl Fixture {
    /// A table with the days `10` to `39` and the hours `0` to `11`.
    async fn start(settings: &[(&str, &str)]) -> Result<Self> {
        let hms = start_mock().await;
        let builder =
            new_table_builder("events").partition_keys([("day", "string"), ("hour", "int")]);
        let table = create_table(&*hms.store(), builder).await;
        let rows = (120..480).map(|index| [index / 12, index % 12].map(|it| it.to_string()));
        hms.store()
            .add_partitions(&table, rows.map(|row| table.new_partition(row)).collect())
            .await?;
        let client = create_client(&hms.uri(), settings);
        Ok(Self { hms, client, table })
    }

    /// The names that `query` returns, and the methods for partitions that were called.
    async fn list(&self, query: impl Into<PartitionQuery>) -> Result<(Vec<String>, Vec<String>)> {
        let start = self.hms.calls().len();
        let partitions: Vec<_> = self
            .client
            .partitions(&self.table, query)
            .try_collect()
            .await?;
        let names = partitions
            .iter()
            .map(|it| self.table.partition_name(it.values()));
        let methods = self
            .hms
            .calls()
            .split_off(start)
            .into_iter()
            .map(|call| call.method.to_string());
        Ok((
            names.collect::<Result<_>>()?,
            methods
                .filter(|method| method.contains("partition"))
                .collect(),
        ))
    }
}

#[tokio::test]
async fn string_range_is_pushed_down_after_one_probe() -> Result<()> {
    let fixture = Fixture::start(&[]).await?;
    for expected in [&[NAMES, COUNT, BY_FILTER][..], &[BY_FILTER]] {
        let (names, methods) = fixture.list(col("day").ge("38")).await?;
        assert_eq!(
            (names.len(), methods),
            (24, expected.iter().map(ToString::to_string).collect())
        );
    }
    Ok(())
}

#[tokio::test]
async fn string_range_is_not_pushed_down_if_probe_fails() -> Result<()> {
    let fixture = Fixture::start(&[]).await?;
    fixture
        .hms
        .inject(Fault::new(Reaction::UnknownMethod).on(COUNT));
    let (names, methods) = fixture.list(col("day").ge("38")).await?;
    assert_eq!(names.len(), 24);
    assert_eq!(methods, [NAMES, COUNT, NAMES, BY_NAMES]);
    Ok(())
}

/// The gateway evaluates Hive's `day >= '38'` as this filter.
#[tokio::test]
async fn range_with_null_is_pushed_down() -> Result<()> {
    let fixture = Fixture::start(&[]).await?;
    let (store, table) = (fixture.hms.store(), &fixture.table);
    let null = table.new_partition([DEFAULT_PARTITION, "0"]);
    store.add_partitions(table, vec![null]).await?;
    let open = col("day").ge("38").or(col("day").is_null());
    fixture.list(open.clone()).await?;
    for (filter, expected_count) in [(open.clone(), 25), (open.and(col("day").le("38")), 12)] {
        let (names, methods) = fixture.list(filter).await?;
        assert_eq!(
            (names.len(), methods),
            (expected_count, vec![BY_FILTER.to_owned()])
        );
    }
    Ok(())
}

#[tokio::test]
async fn listing_that_was_small_takes_one_call_until_it_grows() -> Result<()> {
    const ALL: &str = "get_partitions";
    let fixture = Fixture::start(&[("metastore.batch.retrieve.max", "400")]).await?;
    let check = async |expected_count: usize, expected_methods: &[&str]| {
        let (names, mut methods) = fixture.list(Filter::all()).await.unwrap();
        methods.dedup();
        assert_eq!(names.len(), expected_count);
        assert_eq!(methods, expected_methods);
    };
    check(360, &[NAMES, BY_NAMES]).await;
    check(360, &[ALL]).await;
    let (store, table) = (fixture.hms.store(), &fixture.table);
    let added = (0..50).map(|hour| table.new_partition(["40", &hour.to_string()]));
    store.add_partitions(table, added.collect()).await?;
    check(410, &[ALL, NAMES, BY_NAMES]).await;
    check(410, &[NAMES, BY_NAMES]).await;
    Ok(())
}

#[tokio::test]
async fn listing_that_was_small_reports_a_dropped_table() -> Result<()> {
    let fixture = Fixture::start(&[("metastore.batch.retrieve.max", "400")]).await?;
    fixture.list(Filter::all()).await?;
    fixture
        .hms
        .store()
        .drop_table(&fixture.table.full_name())
        .await?;
    let error = fixture.list(Filter::all()).await.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::NotFound, "{error}");
    Ok(())
}

#[tokio::test]
async fn full_filtered_reply_is_not_fetched_again() -> Result<()> {
    let fixture = Fixture::start(&[("metastore.batch.retrieve.max", "20")]).await?;
    assert_eq!(fixture.list(col("day").ge("38")).await?.0.len(), 24);
    let calls = fixture
        .hms
        .calls()
        .into_iter()
        .filter(|call| call.method == BY_NAMES);
    let count_names = |call: calls::GetPartitionsByNames| call.names.unwrap().len();
    let counts: Vec<_> = calls
        .map(|call| count_names(call.arguments().unwrap()))
        .collect();
    assert_eq!(counts, [4]);
    Ok(())
}

#[tokio::test]
async fn limit_is_pushed_down() -> Result<()> {
    let fixture = Fixture::start(&[]).await?;
    let (names, _) = fixture.list(PartitionQuery::default().limit(3)).await?;
    assert_eq!(names, ["day=10/hour=0", "day=10/hour=1", "day=10/hour=10"]);
    let calls = fixture
        .hms
        .calls()
        .into_iter()
        .filter(|call| call.method == NAMES);
    let limits: Vec<_> = calls
        .map(|call| {
            call.arguments::<calls::GetPartitionNames>()
                .unwrap()
                .max_parts
        })
        .collect();
    assert_eq!(limits, [Some(19)]);
    Ok(())
}

#[tokio::test]
async fn latest_partition_follows_adds_and_drops() -> Result<()> {
    let fixture = Fixture::start(&[]).await?;
    let (store, table) = (fixture.hms.store(), &fixture.table);
    let latest = || fixture.list(PartitionQuery::default().descending().limit(1));
    assert_eq!(latest().await?.0, ["day=39/hour=11"]);
    store
        .add_partitions(table, vec![table.new_partition(["40", "0"])])
        .await?;
    assert_eq!(latest().await?.0, ["day=40/hour=0"]);
    assert_eq!(latest().await?.1, [BY_FILTER]);
    store.drop_partition(table, &["40", "0"].into()).await?;
    assert_eq!(latest().await?.0, ["day=39/hour=11"]);
    Ok(())
}

#[tokio::test]
async fn projection_falls_back_if_server_closes_connection() -> Result<()> {
    let fixture = Fixture::start(&[]).await?;
    fixture
        .hms
        .inject(Fault::new(Reaction::CloseBeforeApplying).on(PROJECTED));
    let query = PartitionQuery::from(col("day").eq("20")).fields(PartitionFields::LOCATION);
    for expected_count in [1, 0] {
        let (names, methods) = fixture.list(query.clone()).await?;
        assert_eq!(names.len(), 12);
        assert_eq!(
            methods.iter().filter(|method| *method == PROJECTED).count(),
            expected_count
        );
    }
    Ok(())
}

/// The mock rejects projections, so this also tests the fallback.
#[tokio::test]
async fn projection_of_a_large_table_is_split_into_ranges() -> Result<()> {
    let fixture = Fixture::start(&[]).await?;
    let (store, table) = (fixture.hms.store(), &fixture.table);
    let rows = (480..10_120).map(|index| [index / 12, index % 12].map(|it| it.to_string()));
    store
        .add_partitions(table, rows.map(|row| table.new_partition(row)).collect())
        .await?;
    let query = PartitionQuery::default().fields(PartitionFields::LOCATION);
    let (names, methods) = fixture.list(query).await?;
    assert_eq!(
        StringList::from(names),
        store.list_partition_names(table, Filter::all()).await?
    );
    assert_eq!(methods.iter().filter(|method| *method == NAMES).count(), 1);
    let calls = fixture
        .hms
        .calls()
        .into_iter()
        .filter(|call| call.method == PROJECTED);
    let requests = calls.map(|call| {
        call.arguments::<calls::GetPartitionsWithSpecs>()
            .unwrap()
            .request
    });
    let filters = requests.map(|request| request.unwrap().filter_spec.unwrap().filters.unwrap());
    let mut filters = Vec::from_iter(filters.take(3).map(|filters| filters[0].to_owned()));
    filters.sort();
    assert_eq!(
        filters,
        [
            "day < '351'",
            "day >= '351' and day < '604'",
            "day >= '604'"
        ]
    );
    Ok(())
}

#[tokio::test]
async fn unfiltered_count_takes_one_call() -> Result<()> {
    let fixture = Fixture::start(&[]).await?;
    assert_eq!(
        fixture
            .client
            .count_partitions(&fixture.table, Filter::all())
            .await?,
        360
    );
    assert!(fixture.hms.calls().iter().all(|call| call.method != NAMES));
    Ok(())
}

#[tokio::test]
async fn duplicate_names_in_different_batches_are_returned_once() -> Result<()> {
    let fixture = Fixture::start(&[("metastore.batch.retrieve.max", "2")]).await?;
    let names = ["day=10/hour=0", "day=10/hour=1", "day=10/hour=0"].into();
    assert_eq!(
        fixture
            .client
            .get_partitions_by_names(&fixture.table, &names)
            .await?
            .len(),
        2
    );
    Ok(())
}
