//! The connectors `print` and `blackhole`: a line of text for each row, or nothing.

use std::io::{self, Write};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use arrow::array::{Array, AsArray, RecordBatch, StructArray};
use arrow::datatypes::{DataType, Float32Type, Float64Type};
use arrow::util::display::{ArrayFormatter, FormatOptions};
use datafusion::error::{DataFusionError, Result};
use datafusion::execution::SendableRecordBatchStream;
use futures_util::TryStreamExt;
use metastore::sql::{ConnectorColumn, is_terminal_control};

use crate::options::OptionReader;
use crate::types::columns::TableColumns;
use crate::types::to_datafusion_error;
use crate::types::values::format_float;
use crate::write::RequiredColumns;

pub(crate) type PrintOutput = Arc<Mutex<dyn Write + Send>>;

pub(crate) struct Printer {
    pub(crate) columns: TableColumns,
    required_columns: RequiredColumns,
    prefix: String,
    /// `None` discards the rows.
    output: Option<PrintOutput>,
}

impl Printer {
    pub(super) fn new(
        columns: &[ConnectorColumn],
        options: &mut OptionReader,
        output: Option<&PrintOutput>,
    ) -> Result<Self> {
        options.ignore(&["sink.parallelism"]);
        let required = (0..columns.len()).filter(|&index| !columns[index].is_nullable);
        let mut printer = Self {
            columns: TableColumns::from_connector(columns).map_err(to_datafusion_error)?,
            required_columns: RequiredColumns::new(required),
            prefix: String::new(),
            output: output.cloned(),
        };
        if output.is_some() {
            let identifier = options.take_string("print-identifier");
            printer.prefix = identifier.map_or_default(|identifier| identifier + "> ");
            if options.take_bool("standard-error")? == Some(true) {
                printer.output = Some(Arc::new(Mutex::new(io::stderr())));
            }
        }
        Ok(printer)
    }

    /// Prints each batch as it arrives, and adds its rows to `progress`.
    pub(crate) async fn print_rows(
        &self,
        mut rows: SendableRecordBatchStream,
        progress: &AtomicU64,
    ) -> Result<()> {
        while let Some(batch) = rows.try_next().await? {
            self.required_columns.check_nulls(&batch)?;
            if let Some(output) = self.output.clone() {
                let lines = self.format_lines(&batch)?;
                let task = tokio::task::spawn_blocking(move || {
                    let mut output = output.lock().unwrap_or_else(PoisonError::into_inner);
                    output.write_all(lines.as_bytes())?;
                    output.flush()
                });
                (task.await).map_err(|error| DataFusionError::ExecutionJoin(error.into()))??;
            }
            progress.fetch_add(batch.num_rows() as u64, Relaxed);
        }
        Ok(())
    }

    /// Flink's form, `identifier> +I[a, b]`, with control characters escaped.
    fn format_lines(&self, batch: &RecordBatch) -> Result<String> {
        let (rows, mut lines) = (StructArray::from(batch.clone()), String::new());
        for index in 0..rows.len() {
            for character in self
                .prefix
                .chars()
                .chain(format_value(&rows, index)?.chars())
            {
                match is_terminal_control(character) {
                    true => lines.extend(character.escape_default()),
                    false => lines.push(character),
                }
            }
            lines.push('\n');
        }
        Ok(lines)
    }
}

/// Formats a value as Java's `toString` does for its class in Flink.
fn format_value(array: &dyn Array, index: usize) -> Result<String> {
    if array.is_null(index) {
        return Ok("null".to_owned());
    }
    Ok(match array.data_type() {
        DataType::Float32 => format_float(array.as_primitive::<Float32Type>().value(index)),
        DataType::Float64 => format_float(array.as_primitive::<Float64Type>().value(index)),
        DataType::Binary => {
            let bytes = array.as_binary::<i32>().value(index).iter();
            format!("{:?}", Vec::from_iter(bytes.map(|byte| byte.cast_signed())))
        }
        DataType::List(_) => {
            let list = array.as_list::<i32>().value(index);
            format!(
                "[{}]",
                join_values(list.len(), |element| format_value(&list, element))?
            )
        }
        DataType::Map(..) => {
            let map = array.as_map().value(index);
            let format_entry = |entry| {
                let [key, value] = [0, 1].map(|side| format_value(map.column(side), entry));
                Ok(format!("{}={}", key?, value?))
            };
            format!("{{{}}}", join_values(map.len(), format_entry)?)
        }
        DataType::Struct(fields) => {
            let format_field = |field| format_value(array.as_struct().column(field), index);
            format!("+I[{}]", join_values(fields.len(), format_field)?)
        }
        data_type => {
            let formatter = ArrayFormatter::try_new(array, &FormatOptions::new())?;
            let text = formatter.value(index).try_to_string()?;
            match data_type {
                // `LocalDateTime` omits zero seconds.
                DataType::Timestamp(_, None) => text.trim_suffix(":00").to_owned(),
                _ => text,
            }
        }
    })
}

fn join_values(count: usize, format: impl Fn(usize) -> Result<String>) -> Result<String> {
    Ok((0..count)
        .map(format)
        .collect::<Result<Vec<_>>>()?
        .join(", "))
}
