//! Splits large adds, alters and drops of partitions into bounded requests.
//!
//! One request is one transaction on the server. A write that takes several is checked first, so
//! that only a failure or another client's change leaves it partly applied.

use std::collections::HashSet;
use std::ops::Range;

use metastore_core::backend::batch::write_batches;
use metastore_core::backend::checks::{check_partitions_exist, find_partition_name};
use metastore_core::backend::prelude::*;
use metastore_core::backend::{quote_excerpt, rules};
use metastore_core::{ErrorKind, TableExt};
use metastore_thrift::codec::{Wire, encoded_len};

use super::partition_writes::{send_add, send_alter, send_drop};
use crate::client::HmsClient;

/// A third of the 100 MiB that a server accepts by default.
const MAX_REQUEST_BYTES: usize = 32 << 20;

/// The number of `items` per request: at most `max_count`, and within [`MAX_REQUEST_BYTES`].
pub(super) fn choose_batch_size(items: &[impl Wire], max_count: usize) -> usize {
    let sizes = items.iter().map(encoded_len);
    let (total, largest) = sizes.fold((0, 1), |(sum, max), size| (sum + size, size.max(max)));
    match total <= MAX_REQUEST_BYTES {
        true => max_count,
        false => (MAX_REQUEST_BYTES / largest).clamp(1, max_count),
    }
}

fn validate_partitions(table: &Table, partitions: &mut [Partition]) -> Result<StringList> {
    rules::validate_and_assign_partitions(table, partitions).map(StringList::from)
}

pub(super) async fn add_partitions_opts(
    client: &HmsClient,
    table: &Table,
    mut partitions: Vec<Partition>,
    options: AddOptions,
) -> Result<Vec<Partition>> {
    let batch_size = choose_batch_size(&partitions, client.options().write_batch_size);
    if partitions.len() <= batch_size {
        return send_add(client, table, partitions, options).await;
    }
    let names = validate_partitions(table, &mut partitions)?;
    if !options.if_not_exists
        && let Some(name) = find_partition_name(client, table, &names, true).await?
    {
        let (table, name) = (table.full_name(), quote_excerpt(name));
        let message = format!("{table} already has the partition {name}");
        return Err(Error::new(ErrorKind::AlreadyExists, message));
    }
    let partitions = &partitions;
    let add = |range: Range<usize>| async move {
        Ok(send_add(client, table, partitions[range].to_vec(), options).await?)
    };
    let concurrency = client.options().write_concurrency;
    let added = write_batches(partitions.len(), batch_size, concurrency, add).await?;
    Ok(added.into_iter().flatten().collect())
}

pub(super) async fn alter_partitions_opts(
    client: &HmsClient,
    table: &Table,
    mut partitions: Vec<Partition>,
    options: &AlterOptions,
) -> Result<()> {
    if options.expected.is_some() {
        return Err(Error::unsupported(
            "Hive supports an expected property only when altering a table",
        ));
    }
    let batch_size = choose_batch_size(&partitions, client.options().write_batch_size);
    if partitions.len() <= batch_size {
        return send_alter(client, table, partitions, options).await;
    }
    let names = validate_partitions(table, &mut partitions)?;
    check_partitions_exist(client, table, &names).await?;
    let partitions = &partitions;
    let alter = |range: Range<usize>| async move {
        Ok(send_alter(client, table, partitions[range].to_vec(), options).await?)
    };
    let concurrency = client.options().write_concurrency;
    let altered = write_batches(partitions.len(), batch_size, concurrency, alter);
    altered.await.map(drop)
}

/// Drops the named partitions and keeps their files.
pub(super) async fn drop_entries(
    client: &HmsClient,
    table: &Table,
    names: &StringList,
    options: DropOptions,
) -> Result<()> {
    let batch_size = client.options().write_batch_size;
    if names.len() <= batch_size {
        return send_drop(client, table, names, options).await;
    }
    if !options.if_exists {
        check_partitions_exist(client, table, names).await?;
    }
    // Concurrent drops deadlock on Hive 2.3 over Derby. Only Hive 4 has compare-and-swap.
    let concurrency = match client.supports(Feature::CompareAndSwap).await? {
        true => client.options().drop_concurrency,
        false => client.options().write_concurrency,
    };
    // A repeated name is sent only in the batch of its first index.
    let mut seen = HashSet::new();
    let drop_batch = |range: Range<usize>| {
        let batch = names.iter().skip(range.start).take(range.len());
        let batch: StringList = batch.filter(|name| seen.insert(*name)).collect();
        async move { Ok(send_drop(client, table, &batch, options).await?) }
    };
    let dropped = write_batches(names.len(), batch_size, concurrency, drop_batch);
    dropped.await.map(drop)
}
