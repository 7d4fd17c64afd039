//! Parquet, read by DataFusion and adapted to each file's names, types and calendar.

mod adapter;
mod diagnose;
mod footer;
mod source;

pub(crate) use footer::read_conventions;
pub(super) use footer::{Footers, estimate_statistics};
pub(super) use source::HiveParquetSource;
