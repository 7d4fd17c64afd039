//! Tests that run the binary.

mod call;
mod doctor;
mod edit_partitions;
mod layout;
mod listing;
mod load;
mod maintenance;
mod migration;
mod safety;
mod serve;
#[cfg(feature = "datafusion")]
#[expect(dead_code, reason = "the workspace's own engine tests use the rest")]
#[path = "../../../../tests/it/engines/shell.rs"]
mod shell;
mod sql;
mod support;
mod usage;

#[cfg(feature = "datafusion")]
use shell::{get_hive_uri, get_variable};
