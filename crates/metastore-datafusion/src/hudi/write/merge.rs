//! Builds the next version of a file group.

use std::fmt::Write;
use std::sync::Arc;

use arrow::array::{Array, ArrayRef, StringArray, StringBuilder, UInt64Array};
use arrow::compute::{interleave, take};
use bytes::Bytes;
use datafusion::error::Result;
use datafusion::parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ParquetRecordBatchReaderBuilder,
};
use datafusion::parquet::basic::Compression;

use super::base_file::{
    BATCH_ROW_COUNT, BaseFileWriter, ColumnReader, RECORD_KEY_INDEX, get_reader_options,
};
use super::incoming::Incoming;
use super::index::{LocatedFile, Match, Outcome};
use super::layout::RowLayout;
use crate::hudi::avro::{Column, META_COLUMNS};
use crate::hudi::files::GroupFile;

/// The changes to one file group in one round.
#[derive(Debug)]
pub(super) struct GroupChange {
    /// The file to write. Its size is not known yet.
    pub(super) target: GroupFile,
    /// The version to merge with. No match has the outcome `Kept`.
    pub(super) previous: Option<LocatedFile>,
    /// The incoming rows to add.
    pub(super) inserts: Vec<usize>,
}

impl GroupChange {
    pub(super) fn count_matches(&self, outcome: Outcome) -> usize {
        let matches = self.previous.iter().flat_map(|previous| &previous.matches);
        matches.filter(|found| found.outcome == outcome).count()
    }

    /// The number of rows in the new version.
    pub(super) fn count_rows(&self) -> usize {
        let previous_count = self
            .previous
            .as_ref()
            .map_or(0, |previous| previous.row_count);
        previous_count - self.count_matches(Outcome::Deleted) + self.inserts.len()
    }
}

pub(super) struct Merger<'a> {
    pub(super) change: &'a GroupChange,
    pub(super) layout: &'a RowLayout,
    pub(super) incoming: &'a Incoming,
    pub(super) round: usize,
}

impl Merger<'_> {
    /// The contents of the new version. `previous` has those of the one before.
    pub(super) fn encode(
        &self,
        previous: Option<Bytes>,
        compression: Compression,
    ) -> Result<Vec<u8>> {
        let (target, row_count) = (&self.change.target, self.change.count_rows());
        let mut writer = BaseFileWriter::new(&self.layout.file_schema, compression, row_count)?;
        let constants = [&target.partition, &target.name]
            .map(|text| StringArray::new_repeated(text, row_count.min(BATCH_ROW_COUNT)));
        // Every row gets the partition path and the file name, which follow the record key.
        let mut write = |mut columns: Vec<ArrayRef>| {
            let row_count = columns[0].len();
            let constants = constants
                .iter()
                .map(|array| Arc::new(array.slice(0, row_count)) as ArrayRef);
            columns.splice(RECORD_KEY_INDEX + 1..RECORD_KEY_INDEX + 1, constants);
            writer.write(columns)
        };
        if let Some((contents, located)) = previous.zip(self.change.previous.as_ref()) {
            let footer = ArrowReaderMetadata::load(&contents, get_reader_options())?;
            let meta_columns = META_COLUMNS[..=RECORD_KEY_INDEX]
                .iter()
                .map(|name| Column::new_string(name));
            let column_reader = ColumnReader::new(
                &footer,
                meta_columns.chain(self.layout.columns.clone()).collect(),
            )?;
            let batches = ParquetRecordBatchReaderBuilder::new_with_metadata(contents, footer)
                .with_projection(column_reader.mask.clone())
                .with_batch_size(BATCH_ROW_COUNT);
            let (mut start, mut remaining) = (0, &located.matches[..]);
            for batch in batches.build()? {
                let stored = column_reader.convert(&batch?)?;
                let end = start + stored[0].len();
                let matches;
                (matches, remaining) =
                    remaining.split_at(remaining.partition_point(|found| found.stored_row < end));
                write(self.apply_matches(stored, start, matches)?)?;
                start = end;
            }
        }
        for rows in self.change.inserts.chunks(BATCH_ROW_COUNT) {
            write(self.take_incoming(rows)?)?;
        }
        writer.finish()
    }

    /// `stored` has the file's rows from `start` on. An updated row keeps its position.
    fn apply_matches(
        &self,
        stored: Vec<ArrayRef>,
        start: usize,
        matches: &[Match],
    ) -> Result<Vec<ArrayRef>> {
        if matches.is_empty() {
            return Ok(stored);
        }
        let (mut sources, mut updates, mut next_row) =
            (Vec::with_capacity(stored[0].len()), Vec::new(), 0);
        for found in matches {
            sources.extend((next_row..found.stored_row - start).map(|row| (0, row)));
            next_row = found.stored_row - start + 1;
            if found.outcome == Outcome::Updated {
                sources.push((1, updates.len()));
                updates.push(found.incoming_row);
            }
        }
        sources.extend((next_row..stored[0].len()).map(|row| (0, row)));
        let pairs = stored.iter().zip(self.take_incoming(&updates)?);
        pairs
            .map(|(stored, updates)| Ok(interleave(&[stored, &updates], &sources)?))
            .collect()
    }

    /// The commit time, sequence number, record key and own columns of the incoming `rows`.
    fn take_incoming(&self, rows: &[usize]) -> Result<Vec<ArrayRef>> {
        let time = &self.change.target.time;
        let mut sequence_numbers = StringBuilder::with_capacity(rows.len(), 0);
        for row in rows {
            _ = write!(sequence_numbers, "{time}_{}_{row}", self.round);
            sequence_numbers.append_value("");
        }
        let indices = UInt64Array::from_iter_values(rows.iter().map(|&row| row as u64));
        let mut columns: Vec<ArrayRef> = vec![
            Arc::new(StringArray::new_repeated(time, rows.len())),
            Arc::new(sequence_numbers.finish()),
            take(&self.incoming.keys, &indices, None)?,
        ];
        for column in &self.incoming.columns {
            columns.push(take(column, &indices, None)?);
        }
        Ok(columns)
    }
}
