//! Flink's connectors `datagen`, `print` and `blackhole`, and streams that a program provides.

mod datagen;
mod generators;
mod print;
mod stream;

use datafusion::common::{not_impl_err, plan_err};
use datafusion::error::Result;
use metastore::sql::ConnectorTable;

use crate::options::{OptionMap, OptionReader};
pub(crate) use datagen::{DataGenerator, UnboundedGenerators};
pub(crate) use print::{PrintOutput, Printer};
pub(crate) use stream::build_stream_table;

/// Opens a temporary table for reading. Generators with the same `seed` give the same values.
pub(crate) fn open_source(
    table: &ConnectorTable,
    hint: OptionMap,
    seed: u64,
) -> Result<DataGenerator> {
    open_table(table, hint, |options| match &*table.connector {
        "datagen" => DataGenerator::new(&table.columns, options, seed),
        other => plan_err!("a {other} table cannot be read"),
    })
}

/// Opens a temporary table for writing.
pub(crate) fn open_sink(
    table: &ConnectorTable,
    hint: OptionMap,
    output: &PrintOutput,
) -> Result<Printer> {
    open_table(table, hint, |options| match &*table.connector {
        "print" => Printer::new(&table.columns, options, Some(output)),
        "blackhole" => Printer::new(&table.columns, options, None),
        other => plan_err!("a {other} table cannot be written"),
    })
}

/// The options of `hint` override those of the table. One that `open` leaves is an error.
fn open_table<T>(
    table: &ConnectorTable,
    hint: OptionMap,
    open: impl FnOnce(&mut OptionReader) -> Result<T>,
) -> Result<T> {
    if !table.partition_keys.is_empty() {
        return not_impl_err!(
            "PARTITIONED BY is not supported in a {} table",
            table.connector
        );
    }
    let mut options = OptionReader::new(table.options.clone().into_iter().chain(hint).collect());
    let opened = open(&mut options)?;
    options.finish().map(|()| opened)
}
