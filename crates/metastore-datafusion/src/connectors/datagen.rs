//! The `datagen` connector: generated rows at a fixed rate.

use std::sync::Arc;
use std::time::Duration;

use arrow::array::RecordBatch;
use arrow::datatypes::SchemaRef;
use async_trait::async_trait;
use datafusion::catalog::{Session, TableProvider};
use datafusion::error::Result;
use datafusion::execution::{SendableRecordBatchStream, TaskContext};
use datafusion::logical_expr::{Expr, TableType};
use datafusion::physical_plan::ExecutionPlan;
use datafusion::physical_plan::stream::RecordBatchStreamAdapter;
use datafusion::physical_plan::streaming::{PartitionStream, StreamingTableExec};
use fastrand::Rng;
use futures_util::{StreamExt, stream};
use jiff::tz::TimeZone;
use metastore::sql::ConnectorColumn;
use tokio::time::{Instant, sleep_until};

use super::generators::ColumnGenerator;
use crate::options::OptionReader;
use crate::types::calendar::get_session_zone;
use crate::types::columns::TableColumns;
use crate::types::to_datafusion_error;

const DEFAULT_ROWS_PER_SECOND: u64 = 10_000;
const MAX_BATCH_ROW_COUNT: u64 = 1024;
/// A low rate has smaller batches, so that its rows arrive evenly.
const MIN_BATCHES_PER_SECOND: u64 = 20;

/// In a session's config, it makes a generator report that it is unbounded even if its rows end.
pub(crate) struct UnboundedGenerators;

#[derive(Clone, Debug)]
pub(crate) struct DataGenerator {
    schema: SchemaRef,
    columns: Vec<ColumnGenerator>,
    rows_per_second: u64,
    /// `None` is unbounded.
    row_count: Option<u64>,
    seed: u64,
    zone: Option<TimeZone>,
}

impl DataGenerator {
    pub(super) fn new(
        columns: &[ConnectorColumn],
        options: &mut OptionReader,
        seed: u64,
    ) -> Result<Self> {
        let generators = columns
            .iter()
            .map(|column| ColumnGenerator::new(column, options));
        let generators = generators.collect::<Result<Vec<_>>>()?;
        let rows_per_second = options.take_in_range("rows-per-second", &(1..=u64::MAX))?;
        let row_limit = options.take_in_range("number-of-rows", &(0..=u64::MAX))?;
        options.ignore(&["scan.parallelism"]);
        let sequence_lengths = generators
            .iter()
            .filter_map(ColumnGenerator::get_sequence_length);
        Ok(Self {
            schema: TableColumns::from_connector(columns)
                .map_err(to_datafusion_error)?
                .get_arrow_schema(),
            rows_per_second: rows_per_second.unwrap_or(DEFAULT_ROWS_PER_SECOND),
            row_count: sequence_lengths.chain(row_limit).min(),
            columns: generators,
            seed,
            zone: None,
        })
    }

    fn generate_batch(
        &self,
        offset: u64,
        row_count: usize,
        random: &mut Rng,
    ) -> Result<RecordBatch> {
        let columns = self.columns.iter().zip(self.schema.fields());
        let arrays = columns.map(|(column, field)| {
            column.generate_array(
                field.data_type(),
                offset,
                row_count,
                self.zone.as_ref(),
                random,
            )
        });
        Ok(RecordBatch::try_new(
            self.schema.clone(),
            arrays.collect::<Result<_>>()?,
        )?)
    }
}

impl PartitionStream for DataGenerator {
    fn schema(&self) -> &SchemaRef {
        &self.schema
    }

    fn execute(&self, _context: Arc<TaskContext>) -> SendableRecordBatchStream {
        let (start, rate) = (Instant::now(), self.rows_per_second);
        let batch_size = (rate / MIN_BATCHES_PER_SECOND).clamp(1, MAX_BATCH_ROW_COUNT);
        let end = self.row_count.unwrap_or(u64::MAX);
        let wait_until_due = move |offset| async move {
            let due = start + Duration::from_secs_f64(offset as f64 / rate as f64);
            if due > Instant::now() {
                sleep_until(due).await;
            }
            offset
        };
        let (generator, mut random) = (self.clone(), Rng::with_seed(self.seed));
        let offsets = stream::iter((0..end).step_by(batch_size as usize)).then(wait_until_due);
        let batches = offsets.map(move |offset| {
            generator.generate_batch(offset, batch_size.min(end - offset) as usize, &mut random)
        });
        Box::pin(RecordBatchStreamAdapter::new(self.schema.clone(), batches))
    }
}

#[async_trait]
impl TableProvider for DataGenerator {
    fn schema(&self) -> SchemaRef {
        self.schema.clone()
    }

    fn table_type(&self) -> TableType {
        TableType::Temporary
    }

    async fn scan(
        &self,
        session: &dyn Session,
        projection: Option<&[usize]>,
        _filters: &[Expr],
        limit: Option<usize>,
    ) -> Result<Arc<dyn ExecutionPlan>> {
        let generator = Self {
            zone: get_session_zone(session.config_options())?,
            ..self.clone()
        };
        let is_unbounded = self.row_count.is_none()
            || session
                .config()
                .get_extension::<UnboundedGenerators>()
                .is_some();
        Ok(Arc::new(StreamingTableExec::try_new(
            self.schema.clone(),
            vec![Arc::new(generator)],
            projection,
            [],
            is_unbounded && limit.is_none(),
            limit,
        )?))
    }
}
