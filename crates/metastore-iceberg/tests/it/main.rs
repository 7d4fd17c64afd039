//! The catalog on the HMS, LAS and DLF mocks, and on demand beside Java on real servers.

mod catalog;
mod commits;
mod config;
mod entries;
mod fixture;
mod interleaving;
mod purge;
mod server;
#[expect(dead_code, reason = "the workspace's own engine tests use the rest")]
#[path = "../../../../tests/it/engines/shell.rs"]
mod shell;
mod steps;
mod storage;
mod tables;
mod writers;

#[expect(
    clippy::single_component_path_imports,
    reason = "metastore-datafusion shares `tables`, and has other names for these crates"
)]
use {arrow_array, parquet};
