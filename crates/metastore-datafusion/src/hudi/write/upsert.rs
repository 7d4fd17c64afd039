//! Applies rows to a table's file groups, in rounds that each fit in memory. A later round merges
//! with the files of an earlier one, so that all of them make one commit.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use arrow::array::{Array, RecordBatch};
use arrow::compute::{max_string, min_string};
use datafusion::common::runtime::SpawnedTask;
use datafusion::error::{DataFusionError, Result};
use futures_util::{StreamExt, TryStreamExt, stream};
use jiff::tz::TimeZone;
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;

use super::incoming::Incoming;
use super::index::{KeyLookup, LocatedFile, Outcome};
use super::layout::RowLayout;
use super::merge::{GroupChange, Merger};
use super::stored::{GroupId, StoredFiles, add_file_context};
use super::transaction::Transaction;
use crate::hudi::directory::{REQUEST_CONCURRENCY, join_path};
use crate::hudi::files::{GroupFile, PARTITION_METADATA};
use crate::hudi::metadata::WriteStat;
use crate::hudi::options::WriteOptions;
use crate::types::to_datafusion_error;
use crate::write::build_cancellation_error;

/// The most mebibytes of files that are being built at a time, unless one alone is larger.
const MAX_MEBIBYTES_IN_FLIGHT: u32 = 256;
/// An estimate of the compressed meta columns of a row.
const META_SIZE_PER_ROW: usize = 24;

pub(super) struct Upsert<'a> {
    pub(super) layout: &'a Arc<RowLayout>,
    pub(super) options: &'a WriteOptions,
    pub(super) zone: Option<TimeZone>,
    pub(super) has_field_names: bool,
    /// Whether the stored files are left alone, to be replaced.
    pub(super) is_overwrite: bool,
    pub(super) thread_count: usize,
    pub(super) cancellation: &'a CancellationToken,
    pub(super) stored: StoredFiles<'a>,
    /// The latest file that this commit has written for each group.
    pub(super) written: BTreeMap<GroupId, (GroupFile, WriteStat)>,
    pub(super) round: usize,
}

impl Upsert<'_> {
    /// Runs one round. When it returns, no write is in flight.
    pub(super) async fn apply(
        &mut self,
        batches: Vec<RecordBatch>,
        transaction: &mut Transaction<'_>,
    ) -> Result<()> {
        let cancellation = self.cancellation;
        let plan = cancellation
            .run_until_cancelled(self.plan(batches, transaction.get_time()))
            .await;
        let (incoming, changes) = plan.ok_or_else(build_cancellation_error)??;
        let marked = changes
            .iter()
            .map(|change| (change.target.get_path(), change.previous.is_some()));
        let marked: Vec<_> = marked.collect();
        transaction
            .mark_files(self.round, &marked)
            .await
            .map_err(to_datafusion_error)?;

        let (budget, has_failed) = (
            Semaphore::new(MAX_MEBIBYTES_IN_FLIGHT as usize),
            AtomicBool::new(false),
        );
        let mut writes = Vec::new();
        for change in changes {
            let needs_metadata = self
                .stored
                .partitions
                .insert(change.target.partition.clone());
            writes.push((change, needs_metadata));
        }
        let (this, incoming, budget, has_failed) = (&*self, &incoming, &budget, &has_failed);
        let writes = writes
            .into_iter()
            .map(|(change, needs_metadata)| async move {
                let _permit = budget
                    .acquire_many(this.estimate_mebibytes(&change, incoming))
                    .await;
                if has_failed.load(Relaxed) {
                    return Ok(None);
                } else if cancellation.is_cancelled() {
                    return Err(build_cancellation_error());
                }
                let written = this.write_file(change, needs_metadata, incoming).await;
                written
                    .map(Some)
                    .inspect_err(|_| has_failed.store(true, Relaxed))
            });
        let writes = stream::iter(Vec::from_iter(writes)).buffer_unordered(2 * self.thread_count);
        for result in writes.collect::<Vec<_>>().await {
            if let Some((file, change)) = result? {
                self.record_write(file, &change);
            }
        }
        self.round += 1;
        Ok(())
    }

    async fn plan(
        &mut self,
        batches: Vec<RecordBatch>,
        time: &str,
    ) -> Result<(Arc<Incoming>, Vec<GroupChange>)> {
        let (layout, zone) = (self.layout.clone(), self.zone.clone());
        let (has_field_names, is_append) = (self.has_field_names, self.options.is_append);
        let prepare = SpawnedTask::spawn_blocking(move || {
            let mut incoming = Incoming::new(batches, &layout, has_field_names, zone.as_ref())?;
            if !is_append {
                incoming.deduplicate(&layout)?;
            }
            Ok(Arc::new(incoming))
        });
        let incoming = join_task(prepare).await?;
        let is_global = self.layout.has_global_index && !is_append;
        let needs_all = is_global && !self.is_overwrite;
        self.stored
            .list((!needs_all).then_some(&incoming.partitions[..]))
            .await?;
        let located = self.locate_keys(&incoming, is_global, time).await?;
        let changes = self.assign_rows(&incoming, located, time);
        Ok((incoming, changes))
    }

    /// Searches each file that can have an incoming key, or take new rows.
    async fn locate_keys(
        &self,
        incoming: &Arc<Incoming>,
        is_global: bool,
        time: &str,
    ) -> Result<Vec<LocatedFile>> {
        let key_range = [min_string(&incoming.keys), max_string(&incoming.keys)];
        let lookup = Arc::new(KeyLookup {
            directory: self.stored.directory.clone(),
            layout: self.layout.clone(),
            incoming: incoming.clone(),
            key_range: key_range
                .map(|key| key.unwrap_or_default().to_owned())
                .into(),
            commit_time: time.to_owned(),
        });
        let partition_indices: HashMap<_, _> = incoming.partitions.iter().zip(0..).collect();
        let stored = self
            .stored
            .files
            .iter()
            .filter(|(id, _)| !self.is_overwrite && !self.written.contains_key(*id));
        let files = stored
            .map(|(_, file)| file)
            .chain(self.written.values().map(|(file, _)| file));
        let mut searches = Vec::new();
        for file in files {
            let partition_index = partition_indices.get(&file.partition).copied();
            let is_useful = !self.options.is_append || file.size < self.options.small_file_size;
            if is_useful && (is_global || partition_index.is_some()) {
                let (lookup, file) = (lookup.clone(), file.clone());
                searches.push(async move {
                    let context = file.clone();
                    let task =
                        SpawnedTask::spawn(
                            async move { lookup.locate(file, partition_index).await },
                        );
                    join_task(task)
                        .await
                        .map_err(|error| add_file_context(error, &context))
                });
            }
        }
        let concurrency = REQUEST_CONCURRENCY.min(4 * self.thread_count);
        stream::iter(searches)
            .buffered(concurrency)
            .try_collect()
            .await
    }

    /// Gives each incoming row that replaces no stored one to a small file, or else to a new one.
    fn assign_rows(
        &self,
        incoming: &Incoming,
        mut located: Vec<LocatedFile>,
        time: &str,
    ) -> Vec<GroupChange> {
        let mut is_insert = incoming.get_kept_mask();
        for file in &mut located {
            for found in file
                .matches
                .iter()
                .filter(|found| found.outcome != Outcome::Deleted)
            {
                is_insert[found.incoming_row] = false;
            }
            file.matches.retain(|found| found.outcome != Outcome::Kept);
        }
        let mut inserts = vec![Vec::new(); incoming.partitions.len()];
        for row in (0..is_insert.len()).filter(|&row| is_insert[row]) {
            inserts[incoming.partition_indices[row]].push(row);
        }
        let mut remaining: BTreeMap<_, _> = incoming
            .partitions
            .iter()
            .zip(inserts.iter().map(Vec::as_slice))
            .collect();

        let (max_size, row_size) = (self.options.max_file_size, estimate_row_size(incoming));
        let name_file = |partition: &str, file_id: &str| GroupFile {
            partition: partition.to_owned(),
            file_id: file_id.to_owned(),
            time: time.to_owned(),
            name: format!("{file_id}_0-0-{}_{time}.parquet", self.round),
            size: 0,
            is_log: false,
        };
        let mut changes = Vec::new();
        // A file that is rewritten anyway takes rows first.
        located.sort_by_key(|located| (located.matches.is_empty(), located.file.size));
        for previous in located {
            let (file, mut inserts) = (&previous.file, Vec::new());
            if let Some(rows) = remaining
                .get_mut(&file.partition)
                .filter(|_| file.size < self.options.small_file_size)
            {
                let capacity = ((max_size - file.size) / row_size) as usize;
                inserts.extend(
                    rows.split_off(..capacity.min(rows.len()))
                        .unwrap_or_default(),
                );
            }
            if !inserts.is_empty() || !previous.matches.is_empty() {
                let target = name_file(&file.partition, &file.file_id);
                changes.push(GroupChange {
                    target,
                    previous: Some(previous),
                    inserts,
                });
            }
        }
        for (partition, rows) in remaining {
            changes.extend(
                rows.chunks((max_size / row_size).max(1) as usize)
                    .map(|rows| GroupChange {
                        target: name_file(partition, &generate_file_id()),
                        previous: None,
                        inserts: rows.to_vec(),
                    }),
            );
        }
        changes
    }

    fn estimate_mebibytes(&self, change: &GroupChange, incoming: &Incoming) -> u32 {
        let previous_size = change
            .previous
            .as_ref()
            .map_or(0, |previous| previous.file.size);
        let size = previous_size + change.inserts.len() as u64 * estimate_row_size(incoming);
        (size >> 20).min(MAX_MEBIBYTES_IN_FLIGHT.into()) as u32
    }

    /// Returns the file with its size.
    async fn write_file(
        &self,
        change: GroupChange,
        needs_metadata: bool,
        incoming: &Arc<Incoming>,
    ) -> Result<(GroupFile, GroupChange)> {
        let (directory, mut target) = (self.stored.directory, change.target.clone());
        let previous = change
            .previous
            .as_ref()
            .map(|previous| previous.file.clone());
        let previous_contents = match &previous {
            Some(file) => Some(
                directory
                    .read_file(&file.get_path())
                    .await
                    .map_err(to_datafusion_error)?
                    .into(),
            ),
            None => None,
        };
        let (layout, incoming) = (self.layout.clone(), incoming.clone());
        let (round, compression) = (self.round, self.options.compression);
        let encode = SpawnedTask::spawn_blocking(move || {
            let merger = Merger {
                change: &change,
                layout: &layout,
                incoming: &incoming,
                round,
            };
            Ok((merger.encode(previous_contents, compression)?, change))
        });
        let encoded = join_task(encode).await;
        let (contents, change) = encoded
            .map_err(|error| add_file_context(error, previous.as_ref().unwrap_or(&target)))?;
        target.size = contents.len() as u64;
        let write = async {
            if needs_metadata {
                let metadata = format!(
                    "commitTime={}\npartitionDepth={}\n",
                    target.time,
                    self.layout.partition_indices.len()
                );
                directory
                    .write_file(
                        &join_path(&target.partition, PARTITION_METADATA),
                        metadata.into(),
                    )
                    .await?;
            }
            directory.write_file(&target.get_path(), contents).await?;
            match previous.filter(|previous| previous.time == target.time) {
                Some(intermediate) => directory.delete_file(&intermediate.get_path()).await,
                None => Ok(()),
            }
        };
        write.await.map_err(to_datafusion_error)?;
        Ok((target, change))
    }

    fn record_write(&mut self, file: GroupFile, change: &GroupChange) {
        let earlier = self
            .written
            .remove(&file.get_group())
            .map(|(_, stat)| stat)
            .unwrap_or_default();
        let add = |earlier: Option<u64>, count: usize| Some(earlier.unwrap_or(0) + count as u64);
        let previous_time = change
            .previous
            .as_ref()
            .map_or("null", |previous| &previous.file.time);
        let stat = WriteStat {
            file_id: Some(file.file_id.clone()),
            path: Some(file.get_path()),
            partition_path: Some(file.partition.clone()),
            prev_commit: earlier.prev_commit.or(Some(previous_time.to_owned())),
            num_writes: Some(change.count_rows() as u64),
            num_inserts: add(earlier.num_inserts, change.inserts.len()),
            num_update_writes: add(
                earlier.num_update_writes,
                change.count_matches(Outcome::Updated),
            ),
            num_deletes: add(earlier.num_deletes, change.count_matches(Outcome::Deleted)),
            total_write_bytes: Some(file.size),
            file_size_in_bytes: Some(file.size),
        };
        self.written.insert(file.get_group(), (file, stat));
    }
}

/// The size of a row in memory, which is rarely less than that in a file.
fn estimate_row_size(incoming: &Incoming) -> u64 {
    let sizes = incoming
        .columns
        .iter()
        .map(|column| column.to_data().get_slice_memory_size().unwrap_or(0));
    (sizes.sum::<usize>() / incoming.keys.len() + META_SIZE_PER_ROW) as u64
}

/// Whether the id has the form that a bucket index gives: the bucket's number in eight digits.
pub(super) fn is_bucket_id(file_id: &str) -> bool {
    file_id.starts_with("0000") && file_id.bytes().take(8).all(|byte| byte.is_ascii_digit())
}

fn generate_file_id() -> String {
    let mut ids = std::iter::repeat_with(|| format!("{}-0", uuid::Uuid::new_v4()));
    ids.find(|id| !is_bucket_id(id))
        .expect("the iterator is endless")
}

/// A decoder that panics on a corrupt file gives an error.
async fn join_task<T: 'static>(task: SpawnedTask<Result<T>>) -> Result<T> {
    task.await
        .map_err(|error| DataFusionError::ExecutionJoin(error.into()))?
}
