//! Iceberg tables, which iceberg-rust plans and reads.

mod evolution;
mod import;
mod plan;
mod predicate;
mod source;
mod table;

pub(crate) use table::{IcebergTable, is_iceberg};
