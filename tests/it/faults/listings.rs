//! Listings that are too long, too large, or rejected by the server.

use std::collections::HashSet;

use metastore::prelude::*;
use metastore::server::{Fault, MockHms, Reaction};
use metastore::thrift::codec::encoded_len;
use metastore::{ErrorKind, PartitionQuery, Result, StringList, Table, TableBuilder};

use super::support::*;

async fn create_partitioned(
    hms: &MockHms,
    table: TableBuilder,
    values: impl Iterator<Item = StringList>,
) -> Table {
    let table = create_table(&*hms.store(), table).await;
    let partitions = values.map(|values| table.new_partition(values)).collect();
    hms.store()
        .add_partitions(&table, partitions)
        .await
        .unwrap();
    table
}

async fn create_numbered_partitions(hms: &MockHms, table: TableBuilder, count: usize) -> Table {
    let values = (0..count).map(|number| [number.to_string()].into());
    create_partitioned(hms, table.partition_keys([("n", "int")]), values).await
}

/// Counts the streamed partitions, and asserts that there are no duplicates.
async fn count_partitions(
    store: &impl Metastore,
    table: &Table,
    query: PartitionQuery,
) -> Result<usize> {
    let (mut seen, mut partitions) = (HashSet::new(), store.partitions(table, query));
    while let Some(partition) = partitions.try_next().await? {
        assert!(seen.insert(partition.values().clone()));
    }
    Ok(seen.len())
}

#[tokio::test]
async fn listing_exceeds_i16_partition_count() -> Result<()> {
    let hms = start_mock().await;
    let table = create_numbered_partitions(&hms, new_table_builder("long"), 33_000).await;
    let (store, all) = (create_client(&hms.uri(), &[]), PartitionQuery::default);
    for (query, expected) in [(all(), 33_000), (all().limit(32_900), 32_900)] {
        let names = store.list_partition_names(&table, query.clone()).await?;
        assert_eq!(names.iter().collect::<HashSet<_>>().len(), expected);
        assert_eq!(count_partitions(&store, &table, query).await?, expected);
    }
    Ok(())
}

#[tokio::test]
async fn listing_over_message_limit_is_streamed() -> Result<()> {
    if !enter_child_process() {
        return Ok(());
    }
    let hms = start_mock().await;
    let names: Vec<_> = (0..300).map(|column| format!("column_{column}")).collect();
    let columns = names.iter().map(|name| (name.as_str(), "string"));
    let wide =
        create_numbered_partitions(&hms, new_table_builder("wide").columns(columns), 5_000).await;
    let partition_size = encoded_len(&hms.store().get_partition(&wide, &["0"].into()).await?);

    // The second limit is less than a batch, too.
    for limit in [partition_size * 5_000 / 4, partition_size * 200] {
        let store = create_client(&hms.uri(), &[(MAX_MESSAGE_SIZE, &limit.to_string())]);
        assert_eq!(
            count_partitions(&store, &wide, PartitionQuery::default()).await?,
            5_000
        );

        let huge = new_table_builder(&format!("over_{limit}")).comment("x".repeat(limit));
        let name = create_table(&*hms.store(), huge).await.full_name();
        let error = store.get_table(&name).await.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Protocol);
        let names_both = [&limit.to_string(), MAX_MESSAGE_SIZE]
            .iter()
            .all(|word| error.message().contains(word));
        assert!(names_both, "{error}");
        read_concurrently(&store, 1).await;
    }
    Ok(())
}

#[tokio::test]
async fn rejected_filter_is_evaluated_on_client() -> Result<()> {
    let hms = start_mock().await;
    let months =
        |region: &'static str| (1..=12).map(move |month| [region, &month.to_string()].into());
    let sales = new_table_builder("sales").partition_keys([("region", "string"), ("month", "int")]);
    let sales = create_partitioned(&hms, sales, months("north").chain(months("south"))).await;
    let store = create_client(&hms.uri(), &[]);
    for reaction in [
        Reaction::RefuseNonStringFilters,
        Reaction::meta_exception("no filters"),
    ] {
        hms.clear_faults();
        hms.inject(Fault::new(reaction).on("get_partitions_by_filter"));
        let filter = col("region").eq("north").and(col("month").ge(9));
        let found: Vec<_> = store.partitions(&sales, filter).try_collect().await?;
        let found: Vec<_> = found
            .iter()
            .map(|it| Vec::from_iter(it.values()).join(" "))
            .collect();
        assert_eq!(found, ["north 10", "north 11", "north 12", "north 9"]);
    }
    Ok(())
}

#[tokio::test]
async fn listing_chooses_filter_pushdown_or_partial_spec() -> Result<()> {
    let hms = start_mock().await;
    let keys = [
        ("region", "string"),
        ("day", "varchar(10)"),
        ("kind", "string"),
        ("hour", "int"),
    ];
    let values = [["north", "2024-06-01", "sale", "7"].into()].into_iter();
    let sales = create_partitioned(
        &hms,
        new_table_builder("sales").partition_keys(keys),
        values,
    )
    .await;
    let store = create_client(&hms.uri(), &[]);
    let [region, day, kind] = [("region", "north"), ("day", "2024-06-01"), ("kind", "sale")]
        .map(|(key, value)| move || col(key).eq(value));
    let hour = || col("hour").eq(7);
    let by_filter = &["get_partitions_by_filter"][..];
    let by_spec = &["get_partition_names_ps", "get_partitions_by_names"][..];
    let by_names = &["get_partition_names", "get_partitions_by_names"][..];
    for (query, expected) in [
        (region().into(), by_filter),
        (region().and(hour()).into(), by_filter),
        (col("hour").ge(7).into(), by_filter),
        // The filter for one integer also selects the next one, which doubles the reply.
        (hour().into(), by_names),
        (kind().and(hour()).into(), by_spec),
        // Only the first listing uses the spec, as it does not know that few partitions match.
        (kind().into(), by_filter),
        (day().and(hour()).into(), by_spec),
        (region().and(day()).into(), by_filter),
        (PartitionQuery::from(hour()).spec(["north"]), by_spec),
    ] {
        // The first listing may also probe the server.
        count_partitions(&store, &sales, query.clone()).await?;
        let before = hms.calls().len();
        assert_eq!(count_partitions(&store, &sales, query.clone()).await?, 1);
        let calls = hms.calls().split_off(before);
        let methods = calls.iter().map(|call| call.method.as_str());
        let reads: Vec<_> = methods
            .filter(|method| method.contains("partition"))
            .collect();
        assert_eq!(reads, expected, "{query:?}");
    }
    let (new_store, before) = (create_client(&hms.uri(), &[]), hms.calls().len());
    assert_eq!(
        count_partitions(&new_store, &sales, PartitionQuery::from(kind())).await?,
        1
    );
    let calls = hms.calls().split_off(before);
    let methods = calls.iter().map(|call| call.method.as_str());
    assert_eq!(
        Vec::from_iter(methods.filter(|method| method.contains("partition"))),
        by_spec
    );
    Ok(())
}
