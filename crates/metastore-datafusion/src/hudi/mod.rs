//! Hudi tables: queries of copy-on-write snapshots and read-optimized views, and writes of
//! copy-on-write tables. The table's own files are authoritative, not its catalog entry.

mod avro;
mod config;
mod create;
mod directory;
mod evolution;
mod files;
mod metadata;
mod options;
mod provider;
mod pruning;
mod sync;
mod table;
mod timeline;
mod write;

pub(crate) use create::create_table;
pub(crate) use provider::load_provider;
pub(crate) use table::is_hudi;
pub(crate) use write::open_writer;
