//! Reads the files of a table.

mod file;
mod orc;
mod parquet;
mod plan;
pub(crate) mod properties;
mod source;
pub(crate) mod text;

pub(crate) use parquet::read_conventions;
pub(crate) use plan::FileScan;
