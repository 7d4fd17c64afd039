//! Arrow batches as a table or as JSON lines.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use arrow::array::{Array, AsArray, RecordBatch};
use arrow::datatypes::{DataType, FieldRef, Schema};
use arrow::error::ArrowError;
use arrow::json::writer::{Encoder, EncoderFactory, EncoderOptions, NullableEncoder, make_encoder};
use arrow::util::display::{ArrayFormatter, FormatOptions};
use futures_util::{Stream, TryStreamExt};
use metastore::sql::{Rows, Statement};
use metastore_datafusion::datafusion::arrow;
use serde_json::Value;
use tokio::time::{Instant, timeout_at};

use crate::Output;

const TIMESTAMP_FORMAT: &str = "%Y-%m-%d %H:%M:%S%.f";
/// How long a row may stay buffered, since an unbounded query may never fill a page.
const FLUSH_DELAY: Duration = Duration::from_millis(500);

/// The batches of a result, and when to write the rows that are buffered.
struct TimedBatches<S> {
    batches: S,
    flush_deadline: Option<Instant>,
}

impl<S: Stream<Item = metastore::Result<RecordBatch>> + Unpin> TimedBatches<S> {
    /// Waits for the next batch, and calls `flush` if the deadline passes meanwhile.
    async fn read_batch(
        &mut self,
        flush: impl FnOnce() -> Result<()>,
    ) -> Result<Option<RecordBatch>> {
        if let Some(deadline) = self.flush_deadline {
            match timeout_at(deadline, self.batches.try_next()).await {
                Ok(next) => return Ok(next?),
                Err(_) => flush()?,
            }
        }
        let next = self.batches.try_next().await?;
        self.flush_deadline = Some(Instant::now() + FLUSH_DELAY);
        Ok(next)
    }
}

pub(super) async fn print_batches(
    statement: &Statement,
    schema: &Schema,
    batches: impl Stream<Item = metastore::Result<RecordBatch>> + Unpin,
    output: &mut Output,
) -> Result<()> {
    let mut batches = TimedBatches {
        batches,
        flush_deadline: None,
    };
    let names = Vec::from_iter(schema.fields().iter().map(|field| field.name().as_str()));
    let keyword = statement.text().get(..4).unwrap_or_default().to_uppercase();
    if output.is_json() {
        let keys = build_json_keys(&names);
        while let Some(batch) = batches.read_batch(|| output.flush()).await? {
            print_json_rows(&keys, &batch, output)?;
        }
    } else if keyword == "SHOW" && names == [Rows::STATEMENT_COLUMN] {
        while let Some(batch) = batches.read_batch(|| output.flush()).await? {
            let mut statements = batch.column(0).as_string::<i32>().iter().flatten();
            statements.try_for_each(|statement| output.print_ddl(statement))?;
        }
    } else if !names.is_empty() {
        let null_text = if keyword == "DESC" { "" } else { "NULL" };
        let options = FormatOptions::new()
            .with_null(null_text)
            .with_timestamp_format(Some(TIMESTAMP_FORMAT));
        let mut rows = output.start_result_rows();
        rows.push(names)?;
        while let Some(batch) = batches.read_batch(|| rows.flush()).await? {
            let columns = batch.columns().iter();
            let formatters = columns.map(|column| ArrayFormatter::try_new(column, &options));
            let formatters = formatters.collect::<Result<Vec<_>, _>>()?;
            let mut cells = vec![String::new(); formatters.len()];
            for index in 0..batch.num_rows() {
                for (cell, formatter) in cells.iter_mut().zip(&formatters) {
                    cell.clear();
                    formatter.value(index).write(cell)?;
                }
                // A plan has a line for each node.
                if keyword == "EXPL"
                    && let [label, plan] = &cells[..]
                {
                    let labels = [label.as_str()].into_iter().chain(std::iter::repeat(""));
                    labels
                        .zip(plan.lines())
                        .try_for_each(|(label, line)| rows.push([label, line]))?;
                } else {
                    rows.push(cells.iter().map(String::as_str))?;
                }
            }
        }
        rows.finish()?;
    }
    Ok(())
}

/// `"name":` for each column. A repeated name gets `_1`, `_2` and so on, so that no value is lost.
fn build_json_keys(names: &[&str]) -> Vec<String> {
    let mut used = HashSet::new();
    let keys = names.iter().map(|&name| {
        let (mut key, mut number) = (name.to_owned(), 0);
        while used.contains(&key) || number > 0 && names.contains(&&*key) {
            number += 1;
            key = format!("{name}_{number}");
        }
        used.insert(key.clone());
        format!("{}:", Value::from(key))
    });
    keys.collect()
}

fn print_json_rows(keys: &[String], batch: &RecordBatch, output: &mut Output) -> Result<()> {
    let options = EncoderOptions::default()
        .with_explicit_nulls(true)
        .with_encoder_factory(Arc::new(LosslessEncoders));
    let columns = batch.schema_ref().fields().iter().zip(batch.columns());
    let encoders = columns.map(|(field, column)| make_encoder(field, column, &options));
    let mut encoders = encoders.collect::<Result<Vec<_>, _>>()?;
    let mut line = Vec::new();
    for index in 0..batch.num_rows() {
        line.clear();
        write_object(
            &mut line,
            keys.iter().zip(&mut encoders),
            |line, (key, encoder)| {
                line.extend(key.as_bytes());
                write_value(line, encoder, index);
            },
        );
        output.print_json_lines(str::from_utf8(&line)?)?;
    }
    Ok(())
}

fn write_object<T>(
    out: &mut Vec<u8>,
    entries: impl Iterator<Item = T>,
    mut write_entry: impl FnMut(&mut Vec<u8>, T),
) {
    out.push(b'{');
    for (index, entry) in entries.enumerate() {
        out.extend((index > 0).then_some(b','));
        write_entry(out, entry);
    }
    out.push(b'}');
}

fn write_value(out: &mut Vec<u8>, encoder: &mut NullableEncoder<'_>, index: usize) {
    match encoder.is_null(index) {
        true => out.extend(b"null"),
        false => encoder.encode(index, out),
    }
}

/// Arrow writes NaN and the infinities as null, and rejects a map whose keys are not strings. These
/// encoders write both as strings.
#[derive(Debug)]
struct LosslessEncoders;

impl EncoderFactory for LosslessEncoders {
    fn make_default_encoder<'a>(
        &self,
        field: &'a FieldRef,
        array: &'a dyn Array,
        options: &'a EncoderOptions,
    ) -> Result<Option<NullableEncoder<'a>>, ArrowError> {
        static TEXT_OPTIONS: FormatOptions<'_> = FormatOptions::new();
        let encoder: Box<dyn Encoder + 'a> = match array.data_type() {
            DataType::Float32 | DataType::Float64 => {
                let formatter = ArrayFormatter::try_new(array, &TEXT_OPTIONS)?;
                Box::new(FnEncoder(move |index, out: &mut Vec<u8>| {
                    let text = formatter.value(index).to_string();
                    out.extend(match &*text {
                        "NaN" => b"\"NaN\"",
                        "inf" => b"\"Infinity\"".as_slice(),
                        "-inf" => b"\"-Infinity\"",
                        number => number.as_bytes(),
                    });
                }))
            }
            DataType::Map(..) => {
                let map = array.as_map();
                let keys = ArrayFormatter::try_new(map.keys(), &TEXT_OPTIONS)?;
                let mut values = make_encoder(field, map.values(), options)?;
                Box::new(FnEncoder(move |index, out: &mut Vec<u8>| {
                    let [start, end] =
                        [index, index + 1].map(|at| map.value_offsets()[at] as usize);
                    write_object(out, start..end, |out, entry| {
                        let key = Value::from(keys.value(entry).to_string());
                        out.extend(format!("{key}:").as_bytes());
                        write_value(out, &mut values, entry);
                    });
                }))
            }
            _ => return Ok(None),
        };
        Ok(Some(NullableEncoder::new(encoder, array.nulls().cloned())))
    }
}

struct FnEncoder<F>(F);

impl<F: FnMut(usize, &mut Vec<u8>)> Encoder for FnEncoder<F> {
    fn encode(&mut self, index: usize, out: &mut Vec<u8>) {
        (self.0)(index, out);
    }
}
