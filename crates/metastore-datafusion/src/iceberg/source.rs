//! Reads the files of a scan, as a `DataSource`.

use std::fmt;
use std::sync::Arc;

use arrow::array::{RecordBatch, RecordBatchOptions};
use arrow::datatypes::SchemaRef;
use datafusion::common::Statistics;
use datafusion::common::stats::Precision;
use datafusion::common::tree_node::TreeNodeRecursion;
use datafusion::datasource::source::DataSource;
use datafusion::error::{DataFusionError, Result};
use datafusion::execution::{SendableRecordBatchStream, TaskContext};
use datafusion::physical_expr::projection::ProjectionExprs;
use datafusion::physical_expr::{EquivalenceProperties, PhysicalExpr};
use datafusion::physical_plan::stream::RecordBatchStreamAdapter;
use datafusion::physical_plan::{DisplayFormatType, Partitioning};
use futures_util::{StreamExt, stream};
use iceberg::arrow::{ArrowFileReader, arrow_schema_to_schema};
use iceberg::expr::BoundPredicate;
use iceberg::io::FileMetadata;
use iceberg::metadata_columns::RESERVED_FIELD_ID_FILE;
use iceberg::scan::FileScanTask;
use iceberg::spec::{NestedField, NestedFieldRef, Schema};
use iceberg::table::Table;
use metastore::HiveType;
use parquet_58::arrow::arrow_reader::{ArrowReaderMetadata, ArrowReaderOptions};

use super::import::import_array;
use super::plan::Split;
use crate::types::convert::{Conventions, convert_array};

/// One scan of a table.
#[derive(Clone, Debug)]
pub(super) struct IcebergSource {
    pub(super) table: Table,
    /// The columns to read, each with its type in the query.
    pub(super) columns: Arc<[(NestedFieldRef, HiveType)]>,
    pub(super) schema: SchemaRef,
    pub(super) conventions: Conventions,
    pub(super) predicate: Option<BoundPredicate>,
    pub(super) partitions: Arc<[Vec<Split>]>,
    pub(super) file_count: usize,
    pub(super) row_count: Precision<usize>,
}

/// An error that names the table, and keeps `error` as its source.
pub(super) fn convert_error(table: impl fmt::Display, error: iceberg::Error) -> DataFusionError {
    DataFusionError::External(error.into()).context(format!("cannot read {table}"))
}

impl IcebergSource {
    async fn build_task(&self, Split { task, range }: &Split) -> iceberg::Result<FileScanTask> {
        // With as many columns in the file as in the result, iceberg-rust may match them by name or
        // position. An extra one makes it use field ids, and lets it count rows without reading any.
        let ids = self.columns.iter().map(|(field, _)| field.id);
        FileScanTask::builder()
            .with_project_field_ids(ids.chain([RESERVED_FIELD_ID_FILE]).collect())
            .with_schema(self.build_file_schema(task).await?)
            .with_predicate(self.predicate.clone())
            .with_start(range.start)
            .with_length(range.end - range.start)
            .with_data_file_path(task.data_file_path().to_owned())
            .with_data_file_format(task.data_file_format())
            .with_file_size_in_bytes(task.file_size_in_bytes())
            .with_deletes(task.deletes().to_vec())
            .with_partition(task.partition().cloned())
            .with_partition_spec(task.partition_spec().cloned())
            .with_name_mapping(task.name_mapping().cloned())
            .with_case_sensitive(true)
            .build()
    }

    /// The table's schema, with the file's own types for nested columns. iceberg-rust converts a
    /// struct by the names or positions of its fields, so that is left to [`import_array`].
    async fn build_file_schema(&self, task: &FileScanTask) -> iceberg::Result<Arc<Schema>> {
        let nested = self
            .columns
            .iter()
            .filter(|(field, _)| field.field_type.is_nested());
        let nested_ids: Vec<_> = nested.map(|(field, _)| field.id).collect();
        if nested_ids.is_empty() {
            return Ok(task.schema_ref());
        }
        let file = self.table.file_io().new_input(task.data_file_path())?;
        let size = task.file_size_in_bytes();
        let mut reader = ArrowFileReader::new(FileMetadata { size }, file.reader().await?);
        let footer =
            ArrowReaderMetadata::load_async(&mut reader, ArrowReaderOptions::new()).await?;
        let stored = arrow_schema_to_schema(footer.schema()).map_err(|cause| {
            let message = format!(
                "nested columns need field ids, and {} has none",
                file.location()
            );
            iceberg::Error::new(iceberg::ErrorKind::FeatureUnsupported, message).with_source(cause)
        })?;
        let to_stored = |field: &NestedFieldRef| match stored.as_struct().field_by_id(field.id) {
            Some(stored) if nested_ids.contains(&field.id) => Arc::new(NestedField {
                field_type: stored.field_type.clone(),
                ..(**field).clone()
            }),
            _ => field.clone(),
        };
        let fields = task.schema().as_struct().fields().iter().map(to_stored);
        Ok(Arc::new(Schema::builder().with_fields(fields).build()?))
    }

    fn import_batch(&self, batch: &arrow_array_58::RecordBatch) -> Result<RecordBatch> {
        let columns =
            (batch.columns().iter().zip(&*self.columns)).map(|(array, (field, target))| {
                convert_array(&import_array(array, field)?, target, &self.conventions)
            });
        let options = RecordBatchOptions::new().with_row_count(Some(batch.num_rows()));
        let columns = columns.collect::<Result<_>>()?;
        Ok(RecordBatch::try_new_with_options(
            self.schema.clone(),
            columns,
            &options,
        )?)
    }
}

impl DataSource for IcebergSource {
    fn open(
        &self,
        partition: usize,
        context: Arc<TaskContext>,
    ) -> Result<SendableRecordBatchStream> {
        let source = Arc::new(self.clone());
        let tasks = stream::iter(0..self.partitions[partition].len()).then({
            let source = source.clone();
            move |index| {
                let source = source.clone();
                async move {
                    source
                        .build_task(&source.partitions[partition][index])
                        .await
                }
            }
        });
        // One reader for all the files, which loads each delete file once.
        let reader = (self.table.reader_builder())
            .with_data_file_concurrency_limit(1)
            .with_batch_size(context.session_config().batch_size())
            .build();
        let batches = reader.read(tasks.boxed());
        let batches = batches.map_err(|error| convert_error(self.table.identifier(), error))?;
        let batches = batches.stream().map(move |batch| {
            source.import_batch(
                &batch.map_err(|error| convert_error(source.table.identifier(), error))?,
            )
        });
        Ok(Box::pin(RecordBatchStreamAdapter::new(
            self.schema.clone(),
            batches,
        )))
    }

    fn fmt_as(&self, _: DisplayFormatType, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (table, file_count) = (self.table.identifier(), self.file_count);
        let names = Vec::from_iter(self.columns.iter().map(|(field, _)| field.name.as_str()));
        write!(
            f,
            "iceberg={table}, files={file_count}, partitions={}",
            self.partitions.len()
        )?;
        write!(f, ", projection=[{}]", names.join(", "))?;
        (self.predicate.iter()).try_for_each(|predicate| write!(f, ", predicate={predicate}"))
    }

    fn output_partitioning(&self) -> Partitioning {
        Partitioning::UnknownPartitioning(self.partitions.len())
    }

    fn eq_properties(&self) -> EquivalenceProperties {
        EquivalenceProperties::new(self.schema.clone())
    }

    fn partition_statistics(&self, partition: Option<usize>) -> Result<Arc<Statistics>> {
        let mut statistics = Statistics::new_unknown(&self.schema);
        if partition.is_none() {
            statistics.num_rows = self.row_count;
        }
        Ok(Arc::new(statistics))
    }

    /// A limit above the scan stops it, by dropping its streams.
    fn with_fetch(&self, _: Option<usize>) -> Option<Arc<dyn DataSource>> {
        None
    }

    fn fetch(&self) -> Option<usize> {
        None
    }

    fn try_swapping_with_projection(
        &self,
        _: &ProjectionExprs,
    ) -> Result<Option<Arc<dyn DataSource>>> {
        Ok(None)
    }

    fn apply_expressions(
        &self,
        _: &mut dyn FnMut(&Arc<dyn PhysicalExpr>) -> Result<TreeNodeRecursion>,
    ) -> Result<TreeNodeRecursion> {
        Ok(TreeNodeRecursion::Continue)
    }
}
