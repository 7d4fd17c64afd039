//! Turning a stream of rows into the files of a batch, in bounded memory.
//!
//! Rows are gathered into chunks, split by partition, gathered into blocks, encoded, and appended to
//! a file per partition. Only finished files are uploaded, so no partition holds a descriptor or a
//! multipart upload open.

use std::collections::HashSet;
use std::sync::Arc;

use arrow::array::{ArrayRef, RecordBatch};
use arrow::compute::concat_batches;
use arrow::datatypes::{DataType, Schema};
use datafusion::common::exec_err;
use datafusion::error::{DataFusionError, Result};
use datafusion::execution::TaskContext;
use datafusion::execution::memory_pool::MemoryLimit;
use futures_util::{StreamExt, TryStreamExt, stream};
use metastore::StringList;
use metastore::lakehouse::Batch;
use metastore::storage::Storage;
use tokio::task::JoinSet;

use super::buffers::{BufferLimits, Stage, accumulate, map_in_parallel};
use super::columns::{cast_exactly, check_lengths};
use super::encoder::FileEncoder;
use super::partitions::split_by_partition;
use crate::types::columns::TableColumns;
use crate::types::to_datafusion_error;

/// The memory for an insert's buffers, unless that is over half of DataFusion's memory limit.
const MAX_BUFFER_SIZE: usize = 384 << 20;
/// Each thread holds a chunk or a block, so their number is limited too.
const MAX_THREAD_COUNT: usize = 8;
/// The memory of an array besides its values. It is most of a batch with few rows.
const ARRAY_OVERHEAD: usize = 512;
const MAX_UPLOADS_IN_FLIGHT: usize = 16;
/// More than this is nearly always a column in the wrong position.
const MAX_PARTITION_COUNT: usize = 100_000;

/// A finished file of the partition with these values.
pub(super) struct EncodedFile {
    values: StringList,
    extension: &'static str,
    contents: Vec<u8>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Limits {
    buffer_size: usize,
    thread_count: usize,
}

impl Limits {
    pub(super) fn new(context: &TaskContext) -> Self {
        Self {
            buffer_size: match context.memory_pool().memory_limit() {
                MemoryLimit::Finite(size) => MAX_BUFFER_SIZE.min(size / 2),
                _ => MAX_BUFFER_SIZE,
            },
            thread_count: (context.session_config().target_partitions()).clamp(1, MAX_THREAD_COUNT),
        }
    }

    /// Buffers of `1 / divisor` of the memory each. Blocks and files each get half in total.
    fn divide(self, divisor: usize) -> BufferLimits {
        BufferLimits {
            per_key: self.buffer_size / divisor,
            total: self.buffer_size / 2,
        }
    }
}

/// `rows` has the Arrow schema of `columns`.
pub(super) fn encode_files<E: FileEncoder>(
    rows: Stage<RecordBatch>,
    columns: Arc<TableColumns>,
    encoder: Arc<E>,
    limits: Limits,
) -> Stage<EncodedFile> {
    let Limits { thread_count, .. } = limits;
    let schema = columns.get_arrow_schema();
    let rows = map_in_parallel(rows, thread_count, move |rows| {
        Ok(((), normalize_types(&rows, &schema)?))
    });
    let chunks = accumulate(rows, limits.divide(48), |chunk: &mut Vec<_>, rows| {
        // A batch can be a slice of a much larger one.
        let get_size = |array: &ArrayRef| array.to_data().get_slice_memory_size();
        let sizes = RecordBatch::columns(&rows).iter().map(get_size);
        let size =
            sizes.sum::<Result<usize, _>>()? + ARRAY_OVERHEAD * RecordBatch::num_columns(&rows);
        chunk.push(rows);
        Ok(size)
    });
    let table_columns = columns.clone();
    let parts = map_in_parallel(chunks, thread_count, move |((), chunk)| {
        split_by_partition(&concat_rows(chunk)?, &table_columns)
    });
    let parts = parts
        .map_ok(|parts| stream::iter(parts).map(Ok))
        .try_flatten();

    let groups = accumulate(
        parts.boxed(),
        limits.divide(12),
        |group: &mut Vec<_>, rows| {
            let size = RecordBatch::get_array_memory_size(&rows);
            group.push(rows);
            Ok(size)
        },
    );
    let block_encoder = encoder.clone();
    let blocks = map_in_parallel(groups, thread_count, move |(values, group)| {
        let rows = concat_rows(group)?;
        for (array, column) in rows.columns().iter().zip(&columns.data) {
            check_lengths(array, &column.hive_type)
                .map_err(|error| error.context(format!("column {:?}", column.name)))?;
        }
        Ok((values, block_encoder.encode_block(&rows)?))
    });

    let file_encoder = encoder.clone();
    let files = accumulate(
        blocks,
        limits.divide(3),
        move |file: &mut Option<_>, block| {
            let file = match file {
                Some(file) => file,
                None => file.insert(file_encoder.create_file()?),
            };
            file_encoder.append_block(file, block)
        },
    );
    let finish_file = move |next: Result<(_, Option<_>)>| {
        let (values, file) = next?;
        Ok(EncodedFile {
            values,
            extension: E::EXTENSION,
            contents: encoder.finish_file(file.expect("a block was appended"))?,
        })
    };
    files.map(finish_file).boxed()
}

/// Casts `rows` to the types of `schema`, except that string views become strings: a view would
/// keep all of its source's buffers in memory.
fn normalize_types(rows: &RecordBatch, schema: &Schema) -> Result<RecordBatch> {
    let mut columns = Vec::new();
    for (field, array) in schema.fields().iter().zip(rows.columns()) {
        let data_type = match field.data_type() {
            DataType::Utf8View => &DataType::Utf8,
            other => other,
        };
        columns.push((field.name(), cast_exactly(array, data_type)?, true));
    }
    Ok(RecordBatch::try_from_iter_with_nullable(columns)?)
}

fn concat_rows(batches: Vec<RecordBatch>) -> Result<RecordBatch> {
    Ok(concat_batches(batches[0].schema_ref(), &batches)?)
}

/// Writes files into a batch's directory.
pub(super) struct Uploader {
    batch: Batch,
    storage: Arc<dyn Storage>,
    max_size_in_flight: usize,
    size_in_flight: usize,
    file_count: usize,
    partitions: HashSet<StringList>,
    /// Each returns the size of its file.
    uploads: JoinSet<metastore::Result<usize>>,
}

impl Uploader {
    pub(super) fn new(batch: Batch, storage: Arc<dyn Storage>, limits: Limits) -> Self {
        Self {
            batch,
            storage,
            max_size_in_flight: limits.divide(3).per_key,
            size_in_flight: 0,
            file_count: 0,
            partitions: HashSet::new(),
            uploads: JoinSet::new(),
        }
    }

    pub(super) async fn upload_all(&mut self, mut files: Stage<EncodedFile>) -> Result<()> {
        while let Some(file) = files.try_next().await? {
            self.start_upload(file)?;
            while self.uploads.len() >= MAX_UPLOADS_IN_FLIGHT
                || self.size_in_flight > self.max_size_in_flight
            {
                self.finish_upload().await?;
            }
        }
        while !self.uploads.is_empty() {
            self.finish_upload().await?;
        }
        Ok(())
    }

    fn start_upload(&mut self, file: EncodedFile) -> Result<()> {
        self.partitions.insert(file.values.clone());
        if self.partitions.len() > MAX_PARTITION_COUNT {
            return exec_err!("the rows belong to more than {MAX_PARTITION_COUNT} partitions");
        }
        let name = format!("part-{:05}{}", self.file_count, file.extension);
        let (batch, storage, size) = (
            self.batch.clone(),
            self.storage.clone(),
            file.contents.len(),
        );
        self.file_count += 1;
        self.size_in_flight += size;
        self.uploads.spawn(async move {
            let directory = batch.stage(&file.values).await?;
            storage
                .write(&directory.join(&name)?, file.contents)
                .await?;
            Ok(size)
        });
        Ok(())
    }

    async fn finish_upload(&mut self) -> Result<()> {
        if let Some(joined) = self.uploads.join_next().await {
            let uploaded = joined.map_err(|error| DataFusionError::ExecutionJoin(error.into()))?;
            self.size_in_flight -= uploaded.map_err(to_datafusion_error)?;
        }
        Ok(())
    }

    /// Waits for the started uploads, which would otherwise leave files in a discarded batch.
    /// Returns the values of the partitions that have files.
    pub(super) async fn finish(mut self) -> HashSet<StringList> {
        while self.uploads.join_next().await.is_some() {}
        self.partitions
    }
}
