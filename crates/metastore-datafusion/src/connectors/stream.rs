//! A stream of batches as an unbounded table.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use arrow::datatypes::SchemaRef;
use datafusion::catalog::streaming::StreamingTable;
use datafusion::common::exec_err;
use datafusion::error::Result;
use datafusion::execution::{SendableRecordBatchStream, TaskContext};
use datafusion::physical_plan::stream::RecordBatchStreamAdapter;
use datafusion::physical_plan::streaming::PartitionStream;
use futures_util::stream;

/// A table that can be scanned once.
pub(crate) fn build_stream_table(batches: SendableRecordBatchStream) -> Result<StreamingTable> {
    let schema = batches.schema();
    let partition = SingleUseStream {
        schema: schema.clone(),
        batches: Mutex::new(Some(batches)),
    };
    Ok(StreamingTable::try_new(schema, vec![Arc::new(partition)])?.with_infinite_table(true))
}

struct SingleUseStream {
    schema: SchemaRef,
    batches: Mutex<Option<SendableRecordBatchStream>>,
}

impl fmt::Debug for SingleUseStream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SingleUseStream").finish_non_exhaustive()
    }
}

impl PartitionStream for SingleUseStream {
    fn schema(&self) -> &SchemaRef {
        &self.schema
    }

    fn execute(&self, _context: Arc<TaskContext>) -> SendableRecordBatchStream {
        let mut batches = self.batches.lock().unwrap_or_else(PoisonError::into_inner);
        batches.take().unwrap_or_else(|| {
            let error = stream::iter([exec_err!("a registered stream can be read only once")]);
            Box::pin(RecordBatchStreamAdapter::new(self.schema.clone(), error))
        })
    }
}
