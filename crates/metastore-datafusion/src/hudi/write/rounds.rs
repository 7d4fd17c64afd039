//! Splits a write's rows into rounds that each fit in memory.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use arrow::array::RecordBatch;
use datafusion::error::Result;
use datafusion::execution::TaskContext;
use datafusion::execution::memory_pool::MemoryLimit;
use futures_util::TryStreamExt;
use futures_util::stream::BoxStream;
use tokio_util::sync::CancellationToken;

use crate::write::build_cancellation_error;

/// The memory for the rows of one round, unless that is over a quarter of DataFusion's limit.
const MAX_ROUND_SIZE: usize = 192 << 20;
/// An estimate of what a row takes besides its values: its key, and its entries in the indices.
const OVERHEAD_PER_ROW: usize = 96;

pub(super) struct Rounds {
    rows: BoxStream<'static, Result<RecordBatch>>,
    max_size: usize,
    has_ended: bool,
    pub(super) row_count: u64,
    progress: Arc<AtomicU64>,
}

impl Rounds {
    pub(super) fn new(
        rows: BoxStream<'static, Result<RecordBatch>>,
        context: &TaskContext,
        progress: Arc<AtomicU64>,
    ) -> Self {
        let max_size = match context.memory_pool().memory_limit() {
            MemoryLimit::Finite(size) => MAX_ROUND_SIZE.min(size / 4).max(1),
            _ => MAX_ROUND_SIZE,
        };
        Self {
            rows,
            max_size,
            has_ended: false,
            row_count: 0,
            progress,
        }
    }

    /// The columns at `indices` of the next rows. It is empty once there are no more.
    pub(super) async fn read_next(
        &mut self,
        indices: &[usize],
        cancellation: &CancellationToken,
    ) -> Result<Vec<RecordBatch>> {
        let (mut batches, mut size) = (Vec::new(), 0);
        while !self.has_ended && size < self.max_size {
            let next = cancellation.run_until_cancelled(self.rows.try_next()).await;
            match next.ok_or_else(build_cancellation_error)?? {
                None => self.has_ended = true,
                Some(batch) if batch.num_rows() == 0 => {}
                Some(batch) => {
                    // A batch can be a slice of a much larger one.
                    for array in batch.columns() {
                        size += array.to_data().get_slice_memory_size()?;
                    }
                    size += batch.num_rows() * OVERHEAD_PER_ROW;
                    self.row_count += batch.num_rows() as u64;
                    self.progress.fetch_add(batch.num_rows() as u64, Relaxed);
                    batches.push(batch.project(indices)?);
                }
            }
        }
        Ok(batches)
    }
}
