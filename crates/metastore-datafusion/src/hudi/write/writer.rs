//! One commit, from taking the table's lock to the sync of its entry.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use arrow::array::RecordBatch;
use async_trait::async_trait;
use datafusion::common::ScalarValue;
use datafusion::common::config::ConfigOptions;
use datafusion::error::{DataFusionError, Result};
use datafusion::execution::TaskContext;
use datafusion::logical_expr::dml::InsertOp;
use futures_util::stream::BoxStream;
use metastore::backend::{not_found_to_none, ownership};
use metastore::lakehouse::Lakehouse;
use metastore::{ErrorKind, LockGuard, MetastoreExt, Table, TableExt};
use tokio_util::sync::CancellationToken;

use super::incoming::format_static_path;
use super::maintenance::clean_and_archive;
use super::markers::Owner;
use super::open::{HudiWriter, OverwriteScope, get_location};
use super::rounds::Rounds;
use super::stored::StoredFiles;
use super::transaction::{Transaction, build_conflict};
use super::upsert::Upsert;
use crate::hudi::config::TableConfig;
use crate::hudi::metadata::{CommitMetadata, SCHEMA_KEY};
use crate::hudi::options::read_entry_options;
use crate::hudi::sync::{CommitSync, is_syncable};
use crate::hudi::timeline::{COMMIT, REPLACE_COMMIT, Timeline};
use crate::options::OptionMap;
use crate::types::columns::TableColumns;
use crate::types::to_datafusion_error;
use crate::write::{CommitWriter, build_cancellation_error};

const MAX_THREAD_COUNT: usize = 8;

/// Rejects a table that we cannot write without damage.
pub(crate) async fn open_writer(
    lake: &Lakehouse,
    entry: &Table,
    hint: OptionMap,
    options: &ConfigOptions,
) -> Result<Box<dyn CommitWriter>> {
    match HudiWriter::open(lake, entry, hint, options).await {
        Ok(writer) => Ok(Box::new(writer)),
        Err(error) => Err(add_table_context(error, entry)),
    }
}

fn add_table_context(error: DataFusionError, entry: &Table) -> DataFusionError {
    error.context(format!("cannot write to {}", entry.full_name()))
}

/// One call of [`CommitWriter::write`].
struct WriteRequest<'a> {
    rounds: Rounds,
    first_round: Vec<RecordBatch>,
    is_overwrite: bool,
    thread_count: usize,
    cancellation: &'a CancellationToken,
}

impl HudiWriter {
    /// The entry as it is now. It is a `Conflict` if that is not what the statement was planned for.
    async fn get_current_entry(&self, guard: &LockGuard) -> metastore::Result<Table> {
        let current = not_found_to_none(guard.store()?.get_table(&self.entry.full_name()).await)?;
        let current =
            current.ok_or_else(|| build_conflict("it was dropped or renamed during the write"))?;
        ownership::check_same_table(&self.entry, &current)?;
        let get_definition = |entry| {
            (
                get_location(entry),
                read_entry_options(entry),
                is_syncable(entry, &self.table),
            )
        };
        match get_definition(&self.entry) == get_definition(&current) {
            true => Ok(current),
            false => Err(build_conflict(
                "its location, format or options changed during the write",
            )),
        }
    }

    async fn begin<'a>(
        &'a self,
        guard: &'a LockGuard,
        is_overwrite: bool,
    ) -> metastore::Result<(Table, Transaction<'a>)> {
        let entry = self.get_current_entry(guard).await?;
        if TableConfig::load(&self.table.directory).await?.as_ref() != Some(&self.table.config) {
            return Err(build_conflict(
                "its hoodie.properties changed during the write",
            ));
        }
        let action = if is_overwrite { REPLACE_COMMIT } else { COMMIT };
        let transaction =
            Transaction::begin(&self.table, guard, Owner::new(&entry), action).await?;
        if transaction.timeline.get_last_commit_time() != self.planned_commit_time.as_deref() {
            // The rows of an overwrite often derive from the table itself. Upserts just queue up.
            if is_overwrite {
                return Err(build_conflict(
                    "another writer committed during the overwrite",
                ));
            } else if self.table.load_schema(&transaction.timeline).await?.columns
                != self.schema.columns
            {
                return Err(build_conflict("its schema changed during the write"));
            }
        }
        Ok((entry, transaction))
    }

    async fn write_under_lock(
        &self,
        guard: &LockGuard,
        request: &mut WriteRequest<'_>,
    ) -> Result<()> {
        let (entry, mut transaction) = self
            .begin(guard, request.is_overwrite)
            .await
            .map_err(to_datafusion_error)?;
        let prepare = async {
            let metadata = self.write_files(&mut transaction, request).await?;
            let check = async {
                transaction.start().await?;
                let current = self.get_current_entry(guard).await?;
                if current.columns() != entry.columns() {
                    return Err(build_conflict("its columns changed during the write"));
                }
                transaction.check_unchanged().await
            };
            check.await.map_err(to_datafusion_error)?;
            match request.cancellation.is_cancelled() {
                true => Err(build_cancellation_error()),
                false => Ok(metadata),
            }
        };
        let metadata = match prepare.await {
            Ok(metadata) => metadata,
            Err(error) => {
                transaction.abort().await;
                return Err(error);
            }
        };
        let timeline = transaction
            .commit(&metadata)
            .await
            .map_err(to_datafusion_error)?;
        let synced = self.sync(guard, &entry, &timeline, &metadata).await;
        if let Err(error) = clean_and_archive(&self.table, &timeline, &self.options, guard).await {
            tracing::warn!(%error, "cannot clean and archive a Hudi table; the next write does");
        }
        synced.map_err(|error| {
            let time = timeline.get_last_commit_time().unwrap_or_default();
            let note = format!("the rows are committed as {time}, and only the catalog's sync failed; the next write repeats that");
            to_datafusion_error(error.with_kind(ErrorKind::OutcomeUnknown).with_note(note))
        })
    }

    async fn write_files(
        &self,
        transaction: &mut Transaction<'_>,
        request: &mut WriteRequest<'_>,
    ) -> Result<CommitMetadata> {
        let mut stored = StoredFiles::new(&self.table.directory, &transaction.timeline).await?;
        let has_field_names = self
            .has_field_names
            .get_or_try_init(|| stored.has_field_names(&self.layout));
        let has_field_names = *has_field_names.await?;
        let mut upsert = Upsert {
            layout: &self.layout,
            options: &self.options,
            zone: self.zone.clone(),
            has_field_names,
            is_overwrite: request.is_overwrite,
            thread_count: request.thread_count,
            cancellation: request.cancellation,
            stored,
            written: BTreeMap::new(),
            round: 0,
        };
        let mut batches = std::mem::take(&mut request.first_round);
        while !batches.is_empty() {
            upsert.apply(batches, transaction).await?;
            batches = request
                .rounds
                .read_next(&self.input_indices, request.cancellation)
                .await?;
        }
        let mut write_stats = BTreeMap::<_, Vec<_>>::new();
        for ((partition, _), (_, stat)) in upsert.written {
            write_stats.entry(partition).or_default().push(stat);
        }
        let mut replaced_ids = None;
        if request.is_overwrite {
            replaced_ids = Some(
                self.list_replaced_ids(upsert.stored, write_stats.keys().cloned().collect())
                    .await?,
            );
        }
        let operation = match self.overwrite_scope {
            OverwriteScope::Table if request.is_overwrite => "INSERT_OVERWRITE_TABLE",
            _ if request.is_overwrite => "INSERT_OVERWRITE",
            _ if self.options.is_append => "INSERT",
            _ => "UPSERT",
        };
        Ok(CommitMetadata {
            operation_type: Some(operation.to_owned()),
            partition_to_write_stats: Some(write_stats),
            partition_to_replace_file_ids: replaced_ids,
            extra_metadata: Some([(SCHEMA_KEY.to_owned(), Some(self.schema.avro.clone()))].into()),
        })
    }

    async fn list_replaced_ids(
        &self,
        mut stored: StoredFiles<'_>,
        written_partitions: BTreeSet<String>,
    ) -> Result<BTreeMap<String, Vec<String>>> {
        let partitions = match &self.overwrite_scope {
            OverwriteScope::Table => None,
            OverwriteScope::WrittenPartitions => Some(written_partitions),
            OverwriteScope::Partition(path) => Some([path.clone()].into()),
        };
        stored
            .list(partitions.clone().map(Vec::from_iter).as_deref())
            .await?;
        let mut replaced_ids = BTreeMap::<_, Vec<_>>::new();
        for (partition, file_id) in stored.files.into_keys() {
            if partitions
                .as_ref()
                .is_none_or(|selected| selected.contains(&partition))
            {
                replaced_ids.entry(partition).or_default().push(file_id);
            }
        }
        Ok(replaced_ids)
    }

    /// The table's own entry is synced even without `hive_sync`, or Hive would miss partitions.
    async fn sync(
        &self,
        guard: &LockGuard,
        entry: &Table,
        timeline: &Timeline,
        metadata: &CommitMetadata,
    ) -> metastore::Result<()> {
        let lake = Lakehouse::new(guard.immediate_store()?, self.lake.storage().clone());
        let partitions: Vec<_> = metadata.get_partitions().cloned().collect();
        let sync = CommitSync {
            lake: &lake.with_lock_options(self.lake.lock_options()),
            table: &self.table,
            schema: &self.schema,
            timeline,
            written_partitions: Some(&partitions),
        };
        if is_syncable(entry, &self.table) {
            sync.sync_entry(entry).await?;
        }
        match &self.options.sync_target {
            Some(name) => sync.sync_name(name).await,
            None => Ok(()),
        }
    }
}

#[async_trait]
impl CommitWriter for HudiWriter {
    fn table(&self) -> &Table {
        &self.entry
    }

    fn columns(&self) -> &TableColumns {
        &self.columns
    }

    fn set_static_partition(&mut self, values: &[ScalarValue]) -> Result<()> {
        if !values.is_empty() {
            let arrays = values
                .iter()
                .map(ScalarValue::to_array)
                .collect::<Result<Vec<_>>>()?;
            self.overwrite_scope =
                OverwriteScope::Partition(format_static_path(&arrays, &self.layout)?);
        }
        Ok(())
    }

    fn set_partial_partition(&mut self) {
        self.overwrite_scope = OverwriteScope::WrittenPartitions;
    }

    async fn write(
        &self,
        rows: BoxStream<'static, Result<RecordBatch>>,
        operation: InsertOp,
        context: &TaskContext,
        progress: Arc<AtomicU64>,
        cancellation: &CancellationToken,
    ) -> Result<u64> {
        let mut rounds = Rounds::new(rows, context, progress);
        let write = async {
            let mut request = WriteRequest {
                first_round: rounds.read_next(&self.input_indices, cancellation).await?,
                rounds,
                is_overwrite: operation == InsertOp::Overwrite,
                thread_count: context
                    .session_config()
                    .target_partitions()
                    .clamp(1, MAX_THREAD_COUNT),
                cancellation,
            };
            if request.first_round.is_empty() && !request.is_overwrite {
                return Ok(0);
            }
            let name = self.entry.full_name();
            let lock = self.lake.store().lock_opts(&name, self.lake.lock_options());
            let guard = cancellation
                .run_until_cancelled(lock)
                .await
                .ok_or_else(build_cancellation_error)?;
            let guard = guard.map_err(to_datafusion_error)?;
            let result = Box::pin(self.write_under_lock(&guard, &mut request)).await;
            // No write depends on the release, and a lock that stays ends with its lease.
            _ = guard.release().await;
            result.map(|()| request.rounds.row_count)
        };
        write
            .await
            .map_err(|error| add_table_context(error, &self.entry))
    }
}
