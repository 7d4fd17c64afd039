//! A `CommitWriter` in DataFusion's plans.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use arrow::datatypes::SchemaRef;
use async_trait::async_trait;
use datafusion::catalog::{Session, TableProvider};
use datafusion::common::{SchemaExt, internal_err, not_impl_err};
use datafusion::datasource::sink::{DataSink, DataSinkExec};
use datafusion::error::Result;
use datafusion::execution::{SendableRecordBatchStream, TaskContext};
use datafusion::logical_expr::dml::InsertOp;
use datafusion::logical_expr::{Expr, TableType};
use datafusion::physical_plan::{DisplayAs, DisplayFormatType, ExecutionPlan};
use futures_util::StreamExt;
use metastore::TableExt;
use tokio_util::sync::CancellationToken;

use super::commit_writer::CommitWriter;
use super::jobs::WriteJobs;
use super::streaming::{add_stop_signal, write_stream};

/// The table of an INSERT. DataFusion's own node has no field for a static partition.
#[derive(Clone, Debug)]
pub(crate) struct InsertTarget {
    pub(crate) writer: Arc<dyn CommitWriter>,
    pub(crate) jobs: WriteJobs,
    /// How long the rows of an unbounded source are buffered.
    pub(crate) commit_interval: Duration,
}

#[async_trait]
impl TableProvider for InsertTarget {
    fn schema(&self) -> SchemaRef {
        self.writer.columns().get_arrow_schema()
    }

    fn table_type(&self) -> TableType {
        TableType::Base
    }

    async fn scan(
        &self,
        _state: &dyn Session,
        _projection: Option<&[usize]>,
        _filters: &[Expr],
        _limit: Option<usize>,
    ) -> Result<Arc<dyn ExecutionPlan>> {
        internal_err!("the target of an INSERT is never scanned")
    }

    async fn insert_into(
        &self,
        _state: &dyn Session,
        mut input: Arc<dyn ExecutionPlan>,
        operation: InsertOp,
    ) -> Result<Arc<dyn ExecutionPlan>> {
        if operation == InsertOp::Replace {
            return not_impl_err!("REPLACE INTO needs a primary key; use INSERT OVERWRITE");
        }
        let mut stop = None;
        if input.properties().boundedness.is_unbounded() {
            if operation == InsertOp::Overwrite {
                return not_impl_err!(
                    "INSERT OVERWRITE from an unbounded source would never commit"
                );
            }
            self.writer.check_streaming()?;
            input = add_stop_signal(input, stop.insert(CancellationToken::new()))?;
        }
        let schema = self.schema();
        schema.logically_equivalent_names_and_types(&input.schema())?;
        let sink = TableSink {
            target: self.clone(),
            schema,
            operation,
            stop,
        };
        Ok(Arc::new(DataSinkExec::new(input, Arc::new(sink), None)))
    }
}

#[derive(Debug)]
struct TableSink {
    target: InsertTarget,
    schema: SchemaRef,
    operation: InsertOp,
    /// Ends the sources of a streaming insert.
    stop: Option<CancellationToken>,
}

impl DisplayAs for TableSink {
    fn fmt_as(&self, _format: DisplayFormatType, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} {}",
            self.operation,
            self.target.writer.table().full_name()
        )
    }
}

#[async_trait]
impl DataSink for TableSink {
    fn schema(&self) -> &SchemaRef {
        &self.schema
    }

    async fn write_all(
        &self,
        rows: SendableRecordBatchStream,
        context: &Arc<TaskContext>,
    ) -> Result<u64> {
        let InsertTarget {
            writer,
            jobs,
            commit_interval,
        } = self.target.clone();
        let (operation, context, progress) =
            (self.operation, context.clone(), jobs.row_count.clone());
        let (rows, is_streaming) = (rows.boxed(), self.stop.is_some());
        let _stop_on_drop = self.stop.clone().map(CancellationToken::drop_guard);
        let write = |cancellation| async move {
            match is_streaming {
                true => write_stream(&*writer, rows, commit_interval, &context, progress).await,
                false => (writer.write(rows, operation, &context, progress, &cancellation)).await,
            }
        };
        jobs.run(write).await
    }
}
