//! Finds the stored rows that have the keys of incoming ones. It fetches only a file's footer, keys
//! and precombine values.

use std::sync::Arc;

use arrow::array::{ArrayRef, AsArray, make_comparator};
use arrow::compute::SortOptions;
use arrow::datatypes::DataType;
use datafusion::datasource::listing::PartitionedFile;
use datafusion::datasource::physical_plan::parquet::{
    DefaultParquetFileReaderFactory, ParquetFileReaderFactory,
};
use datafusion::error::Result;
use datafusion::parquet::arrow::ParquetRecordBatchStreamBuilder;
use datafusion::parquet::arrow::arrow_reader::ArrowReaderMetadata;
use datafusion::parquet::arrow::async_reader::AsyncFileReader;
use datafusion::parquet::file::metadata::RowGroupMetaData;
use datafusion::physical_plan::metrics::ExecutionPlanMetricsSet;
use futures_util::TryStreamExt;

use super::base_file::{
    BATCH_ROW_COUNT, COMMIT_TIME_INDEX, ColumnReader, RECORD_KEY_INDEX, get_reader_options,
};
use super::incoming::Incoming;
use super::layout::RowLayout;
use crate::file_store::{FileStore, to_object_path};
use crate::hudi::avro::{Column, META_COLUMNS};
use crate::hudi::directory::TableDirectory;
use crate::hudi::files::GroupFile;
use crate::types::to_datafusion_error;
use crate::write::cast_exactly;

/// Enough for the footer of a small file in one request.
const FOOTER_SIZE_HINT: usize = 64 << 10;

/// A stored row with the key of an incoming one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Match {
    pub(super) stored_row: usize,
    pub(super) incoming_row: usize,
    pub(super) outcome: Outcome,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Outcome {
    /// The stored row has the greater precombine value.
    Kept,
    Updated,
    /// The incoming row belongs to another partition.
    Deleted,
}

#[derive(Debug)]
pub(super) struct LocatedFile {
    pub(super) file: GroupFile,
    pub(super) row_count: usize,
    /// In the order of the stored rows.
    pub(super) matches: Vec<Match>,
}

struct OpenFile {
    reader: Box<dyn AsyncFileReader>,
    footer: ArrowReaderMetadata,
}

async fn open_file(directory: &TableDirectory, file: &GroupFile) -> Result<OpenFile> {
    let open_store = || {
        let location = directory.location.join(&file.get_path())?;
        Ok((
            FileStore::open(&directory.storage, &location)?,
            to_object_path(&location)?,
        ))
    };
    let (store, path) = open_store().map_err(to_datafusion_error)?;
    let mut object = PartitionedFile::new("", file.size);
    object.object_meta.location = path;
    let factory = DefaultParquetFileReaderFactory::new(Arc::new(store));
    let mut reader: Box<dyn AsyncFileReader> = factory.create_reader(
        0,
        object,
        Some(FOOTER_SIZE_HINT),
        &ExecutionPlanMetricsSet::new(),
    )?;
    let footer = ArrowReaderMetadata::load_async(&mut reader, get_reader_options()).await?;
    Ok(OpenFile { reader, footer })
}

/// The search of one round's keys.
pub(super) struct KeyLookup {
    pub(super) directory: TableDirectory,
    pub(super) layout: Arc<RowLayout>,
    pub(super) incoming: Arc<Incoming>,
    /// The least and the greatest incoming key.
    pub(super) key_range: (String, String),
    pub(super) commit_time: String,
}

impl KeyLookup {
    /// `partition_index` is that of the file's partition among the incoming ones. A file that we
    /// could not rewrite is an error.
    pub(super) async fn locate(
        &self,
        file: GroupFile,
        partition_index: Option<usize>,
    ) -> Result<LocatedFile> {
        let OpenFile { reader, footer } = open_file(&self.directory, &file).await?;
        ColumnReader::new(&footer, self.layout.columns.clone())?;
        let mut matches = Vec::new();
        let row_groups = footer.metadata().row_groups();
        let row_count = row_groups
            .iter()
            .map(|group| group.num_rows() as usize)
            .sum();
        let Some(key_map) = self.incoming.get_key_map(partition_index) else {
            return Ok(LocatedFile {
                file,
                row_count,
                matches,
            });
        };

        // Rows of an earlier round of this commit are always compared.
        let is_own_file = file.time == self.commit_time;
        let precombine_index = self
            .layout
            .precombine_index
            .filter(|_| self.layout.compares_stored_rows || is_own_file);
        let mut columns = vec![Column::new_string(META_COLUMNS[RECORD_KEY_INDEX])];
        columns.extend(precombine_index.map(|index| self.layout.columns[index].clone()));
        if precombine_index.is_some() && !self.layout.compares_stored_rows {
            columns.push(Column::new_string(META_COLUMNS[COMMIT_TIME_INDEX]));
        }
        let column_reader = ColumnReader::new(&footer, columns)?;

        let (mut selected_groups, mut row_ranges, mut start) = (Vec::new(), Vec::new(), 0);
        for (index, group) in row_groups.iter().enumerate() {
            let end = start + group.num_rows() as usize;
            if self.may_contain_keys(group) {
                selected_groups.push(index);
                row_ranges.push(start..end);
            }
            start = end;
        }
        let mut stored_rows = row_ranges.into_iter().flatten();
        let mut batches = ParquetRecordBatchStreamBuilder::new_with_metadata(reader, footer)
            .with_projection(column_reader.mask.clone())
            .with_row_groups(selected_groups)
            .with_batch_size(BATCH_ROW_COUNT)
            .build()?;
        while let Some(batch) = batches.try_next().await? {
            let arrays = column_reader.convert(&batch)?;
            // A stored NULL is less than every value.
            let compare = precombine_index.map(|index| {
                make_comparator(
                    &arrays[1],
                    &self.incoming.columns[index],
                    SortOptions::default(),
                )
            });
            let compare = compare.transpose()?;
            let is_compared = |row| {
                arrays
                    .get(2)
                    .is_none_or(|times| times.as_string::<i32>().value(row) == self.commit_time)
            };
            for ((row, key), stored_row) in arrays[0]
                .as_string::<i32>()
                .iter()
                .enumerate()
                .zip(&mut stored_rows)
            {
                let Some(&incoming_row) = key.and_then(|key| key_map.get(key)) else {
                    continue;
                };
                let outcome = match &compare {
                    Some(compare) if is_compared(row) && compare(row, incoming_row).is_gt() => {
                        Outcome::Kept
                    }
                    _ if partition_index == Some(self.incoming.partition_indices[incoming_row]) => {
                        Outcome::Updated
                    }
                    _ => Outcome::Deleted,
                };
                matches.push(Match {
                    stored_row,
                    incoming_row,
                    outcome,
                });
            }
        }
        Ok(LocatedFile {
            file,
            row_count,
            matches,
        })
    }

    fn may_contain_keys(&self, group: &RowGroupMetaData) -> bool {
        let mut chunks = group.columns().iter();
        let keys =
            chunks.find(|chunk| chunk.column_path().parts() == [META_COLUMNS[RECORD_KEY_INDEX]]);
        // The deprecated statistics are in the order of signed bytes.
        let statistics = keys
            .and_then(|keys| keys.statistics())
            .filter(|s| !s.is_min_max_deprecated());
        let range = statistics.and_then(|s| s.min_bytes_opt().zip(s.max_bytes_opt()));
        range.is_none_or(|(min, max)| {
            min <= self.key_range.1.as_bytes() && max >= self.key_range.0.as_bytes()
        })
    }
}

/// For a key of one field, whether the keys in `file` start with its name. `None` if it has no row.
pub(super) async fn has_field_names(
    directory: &TableDirectory,
    file: &GroupFile,
    layout: &RowLayout,
) -> Result<Option<bool>> {
    let OpenFile { reader, footer } = open_file(directory, file).await?;
    let columns = vec![
        Column::new_string(META_COLUMNS[RECORD_KEY_INDEX]),
        layout.columns[layout.key_indices[0]].clone(),
    ];
    let column_reader = ColumnReader::new(&footer, columns)?;
    let mut batches = ParquetRecordBatchStreamBuilder::new_with_metadata(reader, footer)
        .with_projection(column_reader.mask.clone())
        .with_limit(1)
        .build()?;
    let Some(batch) = batches.try_next().await? else {
        return Ok(None);
    };
    let arrays: Vec<ArrayRef> = column_reader.convert(&batch)?;
    let values = cast_exactly(&arrays[1], &DataType::Utf8)?;
    let [key, value] = [&arrays[0], &values].map(|texts| texts.as_string::<i32>().value(0));
    Ok(Some(
        key.strip_prefix(&*layout.keys.record_key[0])
            .and_then(|rest| rest.strip_prefix(':'))
            .is_some()
            && key != value,
    ))
}
