//! SQL on the HMS, LAS and DLF mocks, and on demand against real Spark and Hive.

mod bad_files;
mod catalog;
mod encode;
mod engines;
mod examples;
mod files;
mod fixture;
mod flink_forms;
mod hudi;
mod iceberg;
mod insert;
mod insert_engines;
mod insert_faults;
mod pushdown;
mod remote_files;
mod rows;
mod script;
mod scripts_on_mocks;
mod session;
#[path = "../../../../tests/it/engines/shell.rs"]
mod shell;
mod streaming;

use shell::get_hive_uri;
// For the modules that `iceberg` shares with the tests of metastore-iceberg.
use {arrow_array_58 as arrow_array, parquet_58 as parquet};
