//! A DataFusion catalog and SQL session over any `Metastore`.

mod adapter;
mod catalog;
mod connectors;
mod file_store;
mod hudi;
#[cfg(feature = "iceberg")]
mod iceberg;
mod listing;
mod options;
mod pruning;
mod read;
mod register;
mod semantics;
mod session;
mod table;
mod types;
mod view;
mod write;
mod writers;

pub use catalog::MetastoreCatalog;
pub use datafusion;
pub use register::register_catalog;
pub use semantics::{HiveDialect, build_session_state, parse_statement, plan_statement};
pub use session::{Session, to_metastore_error};
pub use table::MetastoreTable;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/sql.md")]
mod sql_page {}

#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
mod readme {}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/streaming.md")]
mod streaming_page {}
