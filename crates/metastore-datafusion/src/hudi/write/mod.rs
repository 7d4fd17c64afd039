//! Upserts and overwrites of copy-on-write tables, at table version 6.
//!
//! Under the catalog's table lock, rows are deduplicated, located in the base files, and merged into
//! new versions of those. One file on the timeline then commits them all.

mod archive;
mod base_file;
mod bloom;
mod clean;
mod incoming;
mod index;
mod layout;
mod maintenance;
mod markers;
mod merge;
mod open;
mod record_schema;
mod rounds;
mod stored;
mod transaction;
mod upsert;
mod writer;

pub(super) use layout::RowLayout;
pub(crate) use writer::open_writer;
