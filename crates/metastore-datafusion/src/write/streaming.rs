//! An insert from an unbounded source, as a series of commits.

use std::future::ready;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::task::Poll;
use std::time::Duration;

use arrow::array::RecordBatch;
use datafusion::common::tree_node::{Transformed, TransformedResult, TreeNode};
use datafusion::error::{DataFusionError, Result};
use datafusion::execution::TaskContext;
use datafusion::logical_expr::dml::InsertOp;
use datafusion::physical_plan::stream::RecordBatchStreamAdapter;
use datafusion::physical_plan::{ExecutionPlan, ExecutionPlanProperties};
use futures_util::{StreamExt, TryStreamExt, stream};
use tokio::sync::Mutex;
use tokio_util::sync::CancellationToken;

use super::buffers::Stage;
use super::commit_writer::CommitWriter;
use crate::adapter::AdapterExec;

pub(crate) const DEFAULT_COMMIT_INTERVAL: Duration = Duration::from_secs(60);

/// Makes each unbounded source of `plan` end once `stop` is cancelled. The operators above it then
/// emit the rows that they hold.
pub(super) fn add_stop_signal(
    plan: Arc<dyn ExecutionPlan>,
    stop: &CancellationToken,
) -> Result<Arc<dyn ExecutionPlan>> {
    let wrap_source = |node: Arc<dyn ExecutionPlan>| {
        if !node.children().is_empty() || !node.boundedness().is_unbounded() {
            return Ok(Transformed::no(node));
        }
        let stop = stop.clone();
        let wrapped = AdapterExec::wrap("StoppableExec", node, move |input, partition, context| {
            let rows = input
                .execute(partition, context)?
                .take_until(stop.clone().cancelled_owned());
            Ok(Box::pin(RecordBatchStreamAdapter::new(
                input.schema(),
                rows,
            )))
        });
        Ok(Transformed::yes(wrapped))
    };
    plan.transform_up(wrap_source).data()
}

/// The rows up to the end or the first error, which is kept.
struct Source {
    rows: Option<Stage<RecordBatch>>,
    error: Option<DataFusionError>,
}

impl Source {
    fn poll_rows(&mut self, task: &mut std::task::Context<'_>) -> Poll<Option<RecordBatch>> {
        if let Some(rows) = &mut self.rows {
            match std::task::ready!(rows.poll_next_unpin(task)) {
                Some(Ok(batch)) => return Poll::Ready(Some(batch)),
                end => (self.rows, self.error) = (None, end.and_then(Result::err)),
            }
        }
        Poll::Ready(None)
    }
}

/// Commits `rows` interval by interval until they end, and returns their number. A source cannot be
/// read again, so the rows that precede an error of it are committed too.
pub(super) async fn write_stream(
    writer: &dyn CommitWriter,
    rows: Stage<RecordBatch>,
    interval: Duration,
    context: &TaskContext,
    progress: Arc<AtomicU64>,
) -> Result<u64> {
    let rows = Some(rows.try_filter(|rows| ready(rows.num_rows() > 0)).boxed());
    let source = Arc::new(Mutex::new(Source { rows, error: None }));
    let (mut committed_count, never_cancelled) = (0, CancellationToken::new());
    let error = loop {
        let mut guard = source.clone().lock_owned().await;
        // An interval starts with its first row, so an idle source causes no commits.
        let Some(first) = std::future::poll_fn(|task| guard.poll_rows(task)).await else {
            match guard.error.take() {
                Some(error) => break error,
                None => return Ok(committed_count),
            }
        };
        let rest = stream::poll_fn(move |task| guard.poll_rows(task));
        let rows = stream::iter([first]).chain(rest.take_until(tokio::time::sleep(interval)));
        let (rows, progress) = (rows.map(Ok).boxed(), progress.clone());
        match (writer.write(rows, InsertOp::Append, context, progress, &never_cancelled)).await {
            Ok(row_count) => committed_count += row_count,
            Err(error) => break error,
        }
    };
    Err(error.context(format!(
        "the streaming insert had committed {committed_count} row(s)"
    )))
}
