//! What an INSERT needs of a table format.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use arrow::array::RecordBatch;
use async_trait::async_trait;
use datafusion::common::ScalarValue;
use datafusion::error::{DataFusionError, Result};
use datafusion::execution::TaskContext;
use datafusion::logical_expr::dml::InsertOp;
use futures_util::stream::BoxStream;
use metastore::Table;
use tokio_util::sync::CancellationToken;

use crate::types::columns::TableColumns;

/// Writes rows into one table, one commit at a time.
#[async_trait]
pub(crate) trait CommitWriter: fmt::Debug + Send + Sync {
    fn table(&self) -> &Table;

    /// The columns for which an INSERT has values.
    fn columns(&self) -> &TableColumns;

    /// Creates the partition with `values`, one of each key's type, or empties it in an overwrite,
    /// even if there are no rows.
    fn set_static_partition(&mut self, values: &[ScalarValue]) -> Result<()>;

    /// Records that the statement has a `PARTITION` clause in which a key is dynamic.
    fn set_partial_partition(&mut self) {}

    /// Rejects the options that a streaming insert does not implement.
    fn check_streaming(&self) -> Result<()> {
        Ok(())
    }

    /// Commits all of `rows` or none, and returns their number, which it also adds to `progress`.
    /// A streaming insert calls it once for each interval that has rows.
    async fn write(
        &self,
        rows: BoxStream<'static, Result<RecordBatch>>,
        operation: InsertOp,
        context: &TaskContext,
        progress: Arc<AtomicU64>,
        cancellation: &CancellationToken,
    ) -> Result<u64>;
}

#[derive(Debug)]
struct Cancelled;

impl fmt::Display for Cancelled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the write was cancelled")
    }
}

impl std::error::Error for Cancelled {}

/// The error of a write that was cancelled, and has left its table unchanged.
pub(crate) fn build_cancellation_error() -> DataFusionError {
    DataFusionError::External(Box::new(Cancelled))
}

pub(crate) fn is_cancellation(error: &DataFusionError) -> bool {
    matches!(error.find_root(), DataFusionError::External(source) if source.is::<Cancelled>())
}
