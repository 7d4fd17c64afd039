//! Executes the [`Plan`] of a partition listing.

use std::collections::HashMap;
use std::sync::Arc;

use futures_util::future;
use futures_util::stream::{self, StreamExt, TryStreamExt};
use metastore_core::listing::{self, Plan, SelectedNames, Selection};
use metastore_core::{
    Error, PartitionFields, PartitionQuery, PartitionStream, Result, TableExt, partition_name,
};
use metastore_thrift::model::{Partition, Table};
use metastore_thrift::{IndexSet, StringList, calls};

use super::diagnose::check_exists;
use super::partition_calls::TableReader;
use super::scope::Scope;
use super::tables;
use crate::client::HmsClient;

/// A page for a limit has this many more names, whose order is evidence of the server's.
const EXTRA_PAGE_SIZE: usize = 16;
/// A filtered call for names returns each as a list of values, which takes more memory.
const MAX_FILTERED_NAME_COUNT: usize = 30_000;
/// A server is faster on the projection of so many partitions as several concurrent ranges.
const MIN_SPLIT_COUNT: usize = 10_000;
const SPLIT_RANGE_COUNT: usize = 3;

pub(super) async fn resolve_table_scope(client: &HmsClient, table: &Table) -> Result<Scope> {
    let name = table.full_name();
    client.resolve_scope(name.database_name()).await
}

pub(super) async fn reload_table(client: &HmsClient, table: &Table) -> Result<Table> {
    tables::get_table(client, &table.full_name()).await
}

pub(super) async fn get_partition(
    client: &HmsClient,
    table: &Table,
    values: &StringList,
) -> Result<Partition> {
    table.partition_name(values)?;
    let scope = resolve_table_scope(client, table).await?;
    let call = calls::GetPartition {
        db_name: scope.argument(),
        tbl_name: table.table_name.clone(),
        part_vals: Some(values.clone()),
    };
    let mut partition = client.call(call).await?;
    scope.set_catalog_name(&mut partition.cat_name);
    Ok(partition)
}

pub(super) async fn get_partitions_by_names(
    client: &HmsClient,
    table: &Table,
    names: &StringList,
) -> Result<Vec<Partition>> {
    let reader = TableReader::new(client, table).await?;
    let names: StringList = IndexSet::<&str>::from_iter(names).into_iter().collect();
    let partitions = if names.len() <= client.options().batch_size {
        let partitions = reader
            .get_by_names(names.clone(), PartitionFields::ALL)
            .await?;
        listing::order_by_names(table, &names, partitions)
    } else {
        let partitions =
            fetch_partitions(reader, names.into(), HashMap::new(), PartitionFields::ALL);
        partitions.try_collect().await?
    };
    if partitions.is_empty() {
        check_exists(reload_table(client, table)).await?;
    }
    Ok(partitions)
}

pub(super) async fn list_partition_names_opts(
    client: &HmsClient,
    table: &Table,
    query: &PartitionQuery,
) -> Result<StringList> {
    let reader = TableReader::new(client, table).await?;
    Ok(find_partitions(&reader, query, None).await?.names.into())
}

pub(super) async fn count_partitions_opts(
    client: &HmsClient,
    table: &Table,
    query: &PartitionQuery,
) -> Result<usize> {
    let (reader, selection) = (TableReader::new(client, table).await?, query.bind(table)?);
    // A server's count under a filter is only an upper bound.
    if selection.is_all()
        && let Some(count @ 1..) = reader.count_by_filter("").await?
    {
        return Ok(count.min(selection.limit().unwrap_or(usize::MAX)));
    }
    Ok(find_partitions(&reader, query, None).await?.names.len())
}

pub(super) fn stream_partitions(
    client: &HmsClient,
    table: &Table,
    query: PartitionQuery,
) -> PartitionStream {
    let (client, table) = (client.clone(), table.clone());
    let listing = async move {
        let (reader, fields) = (
            TableReader::new(&client, &table).await?,
            query.selected_fields(),
        );
        let found = find_partitions(&reader, &query, Some(fields)).await?;
        Ok::<_, Error>(fetch_partitions(
            reader,
            found.names,
            found.partitions,
            fields,
        ))
    };
    stream::once(listing).try_flatten().boxed()
}

fn fetch_partitions(
    reader: TableReader,
    names: SelectedNames,
    fetched: HashMap<String, Partition>,
    fields: PartitionFields,
) -> PartitionStream {
    let (table, sizer) = (
        reader.table.clone(),
        reader.client.inner.batch_sizer.clone(),
    );
    let reader = Arc::new(reader);
    listing::fetch_in_batches(table, names, fetched, sizer, move |names| {
        let reader = reader.clone();
        async move { reader.get_by_names(names, fields).await }
    })
}

/// The names of a listing, and those of its partitions that were fetched to find them.
struct Found {
    names: SelectedNames,
    partitions: HashMap<String, Partition>,
}

/// `fields` is `None` if the caller needs only names.
async fn find_partitions(
    reader: &TableReader,
    query: &PartitionQuery,
    fields: Option<PartitionFields>,
) -> Result<Found> {
    let (table, state) = (&*reader.table, &reader.client.inner.listing_state);
    let selection = query.bind(table)?;
    let recent = match state.narrow_to_recent(table, query, &selection) {
        Some(narrowed) => Some(execute_plan(reader, &narrowed, fields).await?),
        None => None,
    };
    let found = match recent.filter(|found| Some(found.names.len()) == selection.limit()) {
        Some(found) => found,
        None => execute_plan(reader, &selection, fields).await?,
    };
    state.record_result(table, query, &selection, &found.names);
    Ok(found)
}

async fn execute_plan(
    reader: &TableReader,
    selection: &Selection,
    fields: Option<PartitionFields>,
) -> Result<Found> {
    let (client, table) = (&reader.client, &*reader.table);
    let state = &client.inner.listing_state;
    let mut plan = state.plan(reader, selection).await?;
    let page = match (fields, plan.candidates.take()) {
        (Some(fields), Some(candidates)) => {
            let names = selection.select_async(candidates).await?;
            if names.len() > client.options().batch_size {
                return Ok(Found {
                    names,
                    partitions: HashMap::new(),
                });
            }
            let partitions = reader.get_by_names(names.into(), fields).await?;
            if partitions.is_empty() {
                check_exists(reload_table(client, table)).await?;
            }
            Page {
                partitions,
                coverage: Coverage::Complete,
            }
        }
        (Some(fields), None) => get_first_page(reader, selection, &plan, fields).await?,
        (None, _) => Page::default(),
    };
    let key_by_name = |partition: Partition| {
        (
            partition_name::format(table.partition_keys().names(), partition.values()),
            partition,
        )
    };
    let partitions: HashMap<_, _> = page.partitions.into_iter().map(key_by_name).collect();
    let names = match page.coverage {
        Coverage::Complete => selection.select_async(partitions.keys().collect()).await?,
        Coverage::Listed(names) => names,
        Coverage::Partial => select_names(reader, selection, &plan).await?,
    };
    if plan.small_filter.is_some() {
        state.record_listing_size(table, &plan, names.len() < client.options().batch_size);
    }
    Ok(Found { names, partitions })
}

/// The partitions that a listing fetches before those that it requests by name.
#[derive(Default)]
struct Page {
    partitions: Vec<Partition>,
    coverage: Coverage,
}

#[derive(Default)]
enum Coverage {
    /// The page has every partition of the listing.
    Complete,
    /// The listing has these names.
    Listed(SelectedNames),
    /// The names have yet to be listed.
    #[default]
    Partial,
}

/// The reply to a filtered call for partitions. It is empty if names should be listed first.
async fn get_first_page(
    reader: &TableReader,
    selection: &Selection,
    plan: &Plan,
    fields: PartitionFields,
) -> Result<Page> {
    let call = plan.filter_call.as_ref().filter(|call| call.is_preferred);
    let options = reader.client.options();
    let is_projected = reader.can_project(fields).await?;
    let is_tight = match call {
        Some(call) => call.is_tight && plan.spec.is_none(),
        None => selection.is_all() && selection.limit().is_none(),
    };
    let filter = call.map(|call| call.filter.as_str());
    if is_projected
        && is_tight
        && let Some(page) = get_projected_page(reader, selection, filter, fields).await?
    {
        return Ok(page);
    }
    let has_name_limit = selection.limit().is_some() && selection.is_ordered_by_name();
    let has_cheap_names = plan.name_filter.is_some() || plan.spec.is_some();
    let state = &reader.client.inner.listing_state;
    let (filter, limit) = match (call, &plan.small_filter) {
        _ if has_cheap_names && (is_projected || has_name_limit) => return Ok(Page::default()),
        (Some(call), _) if call.is_tight && !is_projected => {
            (&call.filter, options.max_filtered_count)
        }
        (Some(call), _) => (&call.filter, options.batch_size),
        (None, Some(filter)) if state.is_listing_small(&reader.table, plan) => {
            (filter, options.batch_size)
        }
        (None, _) => return Ok(Page::default()),
    };
    let limit = limit.min(i16::MAX as usize);
    let partitions = reader.get_by_filter(filter, limit).await?;
    Ok(partitions.map_or_default(|partitions| Page {
        coverage: match partitions.len() < limit {
            true => Coverage::Complete,
            false => Coverage::Partial,
        },
        partitions: fields.project_all(partitions),
    }))
}

/// `None` if the call is rejected, or the table is so large that the reply might be too.
async fn get_projected_page(
    reader: &TableReader,
    selection: &Selection,
    filter: Option<&str>,
    fields: PartitionFields,
) -> Result<Option<Page>> {
    let count = reader.estimate_partition_count().await?;
    let Some(count) = count.filter(|&count| count <= reader.client.options().max_projected_count)
    else {
        return Ok(None);
    };
    if filter.is_some() || count < MIN_SPLIT_COUNT {
        let partitions = reader.get_projected_by_filter(filter, fields).await?;
        return Ok(partitions.map(|partitions| Page {
            partitions,
            coverage: Coverage::Complete,
        }));
    }
    let names = selection
        .select_async(reader.list_names(None, None).await?)
        .await?;
    let filters = match selection.split_table(&names, SPLIT_RANGE_COUNT) {
        Some(ranges) => ranges.into_iter().map(Some).collect(),
        None => vec![None],
    };
    let calls = filters
        .iter()
        .map(|filter| reader.get_projected_by_filter(filter.as_deref(), fields));
    // The partitions of a rejected call are fetched by name.
    let replies = future::try_join_all(calls).await?;
    Ok(Some(Page {
        partitions: replies.into_iter().flatten().flatten().collect(),
        coverage: Coverage::Listed(names),
    }))
}

async fn select_names(
    reader: &TableReader,
    selection: &Selection,
    plan: &Plan,
) -> Result<SelectedNames> {
    let client = &reader.client;
    let limit = selection
        .limit()
        .filter(|_| selection.is_ordered_by_name() && !client.options().is_las);
    let page_size = limit.map(|limit| limit.saturating_add(EXTRA_PAGE_SIZE));
    let page_size = page_size.filter(|&size| size < MAX_FILTERED_NAME_COUNT);
    let max_size = plan
        .name_filter
        .is_some()
        .then_some(MAX_FILTERED_NAME_COUNT);
    for size in page_size.into_iter().chain(max_size) {
        let page = match &plan.name_filter {
            Some(filter) => reader.list_names_by_filter(filter, size).await?,
            None if selection.is_all() => Some(reader.list_names(None, Some(size)).await?),
            None => None,
        };
        let Some(page) = page else { break };
        let is_complete = page.len() < size;
        if is_complete || limit.is_some() {
            let selected = selection.select_async(page.clone()).await?;
            let state = &client.inner.listing_state;
            if is_complete
                || state
                    .is_page_sufficient(reader, selection, &page, &selected)
                    .await?
            {
                return Ok(selected);
            }
        }
    }
    selection
        .select_async(reader.list_names(plan.spec.clone(), None).await?)
        .await
}
