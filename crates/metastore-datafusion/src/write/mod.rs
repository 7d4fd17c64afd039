//! INSERT: rows are encoded into the files of a lakehouse batch, which is then published.

mod buffers;
mod columns;
mod commit_writer;
mod constraints;
mod encoder;
mod jobs;
mod parquet;
mod partition_commit;
mod partitions;
mod sink;
mod staging;
mod streaming;
mod text;
mod writer;

pub(crate) use columns::{cast_exactly, map_leaves};
pub(crate) use commit_writer::{CommitWriter, build_cancellation_error, is_cancellation};
pub(crate) use constraints::RequiredColumns;
pub(crate) use jobs::WriteJobs;
pub(crate) use parquet::{FOOTER_PROPERTIES, get_decimal_length, reset_column_orders};
pub(crate) use sink::InsertTarget;
pub(crate) use streaming::DEFAULT_COMMIT_INTERVAL;
pub(crate) use writer::TableWriter;
