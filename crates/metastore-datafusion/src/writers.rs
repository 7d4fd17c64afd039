//! Choosing the writer for a table's format.

use datafusion::common::config::ConfigOptions;
use datafusion::error::Result;
use metastore::Table;
use metastore::lakehouse::Lakehouse;

use crate::hudi;
use crate::options::OptionMap;
use crate::write::{CommitWriter, TableWriter};

/// Rejects a table that we cannot write correctly, and an option of `hint` that we do not implement.
pub(crate) async fn open_writer(
    lake: &Lakehouse,
    table: &Table,
    hint: OptionMap,
    options: &ConfigOptions,
) -> Result<Box<dyn CommitWriter>> {
    if hudi::is_hudi(table) {
        return hudi::open_writer(lake, table, hint, options).await;
    }
    Ok(Box::new(TableWriter::new(lake, table, hint, options)?))
}
