//! One insert or overwrite: the checks of its table, and staging and publishing its rows.

use std::collections::HashSet;
use std::future::ready;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use arrow::array::RecordBatch;
use async_trait::async_trait;
use datafusion::common::config::ConfigOptions;
use datafusion::common::{ScalarValue, exec_datafusion_err, not_impl_err};
use datafusion::error::{DataFusionError, Result};
use datafusion::execution::TaskContext;
use datafusion::logical_expr::dml::InsertOp;
use futures_util::{StreamExt, TryStreamExt};
use metastore::lakehouse::{Batch, Lakehouse, Resolved, TableFormat};
use metastore::{ErrorKind, StringList, Table, TableExt};
use tokio_util::sync::CancellationToken;

use super::buffers::Stage;
use super::columns::find_unwritable_type;
use super::commit_writer::{CommitWriter, build_cancellation_error};
use super::constraints::RequiredColumns;
use super::parquet::ParquetEncoder;
use super::partition_commit::PartitionCommit;
use super::partitions::format_values;
use super::staging::{EncodedFile, Limits, Uploader, encode_files};
use super::text::TextEncoder;
use crate::options::OptionMap;
use crate::types::columns::TableColumns;
use crate::types::to_datafusion_error;

/// Writes rows into one table.
#[derive(Clone, Debug)]
pub(crate) struct TableWriter {
    lake: Lakehouse,
    table: Arc<Table>,
    columns: Arc<TableColumns>,
    encoder: Encoder,
    partition_commit: PartitionCommit,
    /// The columns that Spark declares NOT NULL.
    required_columns: RequiredColumns,
    /// The partition that is written even if there are no rows. An unpartitioned table has one.
    static_partition: Option<StringList>,
}

#[derive(Clone, Debug)]
enum Encoder {
    Parquet(Arc<ParquetEncoder>),
    Text(Arc<TextEncoder>),
}

impl TableWriter {
    /// Rejects a table that we cannot write correctly.
    pub(crate) fn new(
        lake: &Lakehouse,
        table: &Table,
        hint: OptionMap,
        options: &ConfigOptions,
    ) -> Result<Self> {
        Self::build(lake, table, hint, options).map_err(|error| add_table_context(error, table))
    }

    fn build(
        lake: &Lakehouse,
        table: &Table,
        hint: OptionMap,
        options: &ConfigOptions,
    ) -> Result<Self> {
        let resolved = Resolved::from(table.clone());
        let descriptor = resolved.descriptor().map_err(to_datafusion_error)?;
        if resolved.layout().bucket_count().is_some() {
            return not_impl_err!("the table is bucketed");
        }
        let schema = resolved.schema().map_err(to_datafusion_error)?;
        let columns = TableColumns::new(schema).map_err(to_datafusion_error)?;
        for column in columns.data.iter().chain(&columns.keys) {
            if let Some(unwritable) = find_unwritable_type(&column.hive_type) {
                return not_impl_err!("column {:?} has the type {unwritable}", column.name);
            }
        }
        let encoder = match &descriptor.format {
            TableFormat::Parquet => {
                let encoder = ParquetEncoder::new(&columns.data, &descriptor.properties, options)?;
                Encoder::Parquet(encoder.into())
            }
            TableFormat::Text => {
                Encoder::Text(TextEncoder::new(&columns.data, &descriptor)?.into())
            }
            other => {
                return not_impl_err!("its format is {other}; only parquet and text are written");
            }
        };
        let indices = 0..descriptor.columns.len();
        Ok(Self {
            lake: lake.clone(),
            table: table.clone().into(),
            required_columns: RequiredColumns::new(
                indices.filter(|&index| !descriptor.columns[index].nullable),
            ),
            static_partition: columns.keys.is_empty().then(StringList::new),
            columns: columns.into(),
            encoder,
            partition_commit: PartitionCommit::new(table, hint)?,
        })
    }
}

#[async_trait]
impl CommitWriter for TableWriter {
    fn table(&self) -> &Table {
        &self.table
    }

    fn columns(&self) -> &TableColumns {
        &self.columns
    }

    fn set_static_partition(&mut self, values: &[ScalarValue]) -> Result<()> {
        let arrays = values.iter().map(ScalarValue::to_array);
        let arrays = arrays.collect::<Result<Vec<_>>>()?;
        self.static_partition = Some(format_values(arrays.into_iter(), &self.columns.keys)?);
        Ok(())
    }

    fn check_streaming(&self) -> Result<()> {
        let checked = self.partition_commit.check_trigger();
        checked.map_err(|error| add_table_context(error, &self.table))
    }

    async fn write(
        &self,
        rows: Stage<RecordBatch>,
        operation: InsertOp,
        context: &TaskContext,
        progress: Arc<AtomicU64>,
        cancellation: &CancellationToken,
    ) -> Result<u64> {
        let write_batch = async {
            let mut required = self.required_columns.clone();
            let (store, name) = (self.lake.store().uncached(), self.table.full_name());
            required
                .add_constraints(&*store, &name, &self.columns)
                .await?;
            let rows = rows.and_then(move |rows| ready(required.check_nulls(&rows).map(|()| rows)));

            let batch = self.lake.begin(&self.table).map_err(to_datafusion_error)?;
            let row_count = Arc::new(AtomicU64::new(0));
            let counters = [row_count.clone(), progress];
            let rows = rows.inspect_ok(move |rows| {
                for counter in &counters {
                    counter.fetch_add(rows.num_rows() as u64, Relaxed);
                }
            });
            let mut result = self
                .stage(&batch, rows.boxed(), Limits::new(context), cancellation)
                .await;
            if result.is_ok() {
                result = self
                    .publish(&batch, operation, cancellation)
                    .await?
                    .and(result);
            }
            // Readers ignore staged files, so this failure must not hide the cause.
            if result.is_err()
                && let Err(error) = batch.discard().await
            {
                tracing::warn!(%error, "cannot delete the staged files of a failed insert");
            }
            (self
                .partition_commit
                .write_success_files(&self.lake, &self.table, result?))
            .await?;
            Ok(row_count.load(Relaxed))
        };
        write_batch
            .await
            .map_err(|error| add_table_context(error, &self.table))
    }
}

impl TableWriter {
    /// Returns the values of the staged partitions.
    async fn stage(
        &self,
        batch: &Batch,
        rows: Stage<RecordBatch>,
        limits: Limits,
        cancellation: &CancellationToken,
    ) -> Result<HashSet<StringList>> {
        if let Some(values) = &self.static_partition {
            batch.stage(values).await.map_err(to_datafusion_error)?;
        }
        let mut uploader = Uploader::new(batch.clone(), self.lake.storage().clone(), limits);
        let upload = uploader.upload_all(self.encode(rows, limits));
        let uploaded = cancellation.run_until_cancelled(upload).await;
        let mut partitions = uploader.finish().await;
        partitions.extend(self.static_partition.clone());
        uploaded
            .ok_or_else(build_cancellation_error)?
            .map(|()| partitions)
    }

    fn encode(&self, rows: Stage<RecordBatch>, limits: Limits) -> Stage<EncodedFile> {
        let rows = rows.try_filter(|rows| ready(rows.num_rows() > 0)).boxed();
        match self.encoder.clone() {
            Encoder::Parquet(encoder) => encode_files(rows, self.columns.clone(), encoder, limits),
            Encoder::Text(encoder) => encode_files(rows, self.columns.clone(), encoder, limits),
        }
    }

    /// The inner error means that the table is unchanged. The outer one means that that is unknown.
    async fn publish(
        &self,
        batch: &Batch,
        operation: InsertOp,
        cancellation: &CancellationToken,
    ) -> Result<Result<()>> {
        let publish = async {
            match operation {
                InsertOp::Overwrite => batch.overwrite().await,
                _ => batch.insert().await,
            }
        };
        let cause = match cancellation.run_until_cancelled(publish).await {
            Some(Err(error)) if error.kind() == ErrorKind::OutcomeUnknown => {
                exec_datafusion_err!("the write was interrupted, and then rolled back: {error}")
            }
            Some(result) => return Ok(result.map_err(to_datafusion_error)),
            None => build_cancellation_error(),
        };
        match batch.resolve_outcome().await {
            Ok(true) => Ok(Ok(())),
            Ok(false) => Ok(Err(cause)),
            Err(error) => {
                let note = format!(
                    "batch {} was interrupted, and may have committed",
                    batch.id()
                );
                Err(to_datafusion_error(
                    error.with_kind(ErrorKind::OutcomeUnknown).with_note(note),
                ))
            }
        }
    }
}

fn add_table_context(error: DataFusionError, table: &Table) -> DataFusionError {
    error.context(format!("cannot write to {}", table.full_name()))
}
