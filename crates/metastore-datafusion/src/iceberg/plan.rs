//! Lists the files of a scan, and divides them among partitions.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Range;

use futures_util::TryStreamExt;
use iceberg::expr::Predicate;
use iceberg::scan::{FileScanTask, FileScanTaskDeleteFile};
use iceberg::spec::{
    DataContentType, DataFileFormat, ManifestContentType, NestedField, Schema, Snapshot,
    SnapshotRef, TableMetadata,
};
use iceberg::table::Table;
use iceberg::{Error, ErrorKind, Result};

use super::evolution::{
    find_latest_field, find_promoted_partition_source, get_partition_fields, may_be_implicit,
    may_be_promoted, may_be_renamed,
};

const MAX_CONCURRENT_MANIFESTS: usize = 16;

/// The row groups of a file whose midpoints are in `range`.
#[derive(Debug)]
pub(super) struct Split {
    pub(super) task: FileScanTask,
    pub(super) range: Range<u64>,
}

/// The files of the current snapshot that may have rows for `predicate`, sorted by path.
pub(super) async fn list_files(
    table: &Table,
    predicate: Option<Predicate>,
) -> Result<Vec<FileScanTask>> {
    let Some(current) = table.metadata().current_snapshot() else {
        return Ok(Vec::new());
    };
    if let Some(source) = find_promoted_partition_source(table.metadata())
        && has_delete_manifests(table, current).await?
    {
        let cause = format!(
            "the type of its partition column {} may have changed",
            source.name
        );
        return Err(build_delete_error(&cause));
    }
    let (table, snapshot_id) = add_current_schema_snapshot(table, current)?;
    let scan = table.scan().snapshot_id(snapshot_id).select_empty();
    let scan = scan.with_concurrency_limit(MAX_CONCURRENT_MANIFESTS);
    let scan = scan.with_filter(predicate.unwrap_or(Predicate::AlwaysTrue));
    let mut tasks: Vec<_> = scan.build()?.plan_files().await?.try_collect().await?;
    tasks.sort_by(|a, b| a.data_file_path().cmp(b.data_file_path()));
    for task in &tasks {
        check_task(table.metadata(), task)?;
    }
    Ok(tasks)
}

async fn has_delete_manifests(table: &Table, snapshot: &SnapshotRef) -> Result<bool> {
    let list = table.manifest_list_reader(snapshot).load().await?;
    let mut manifests = list.entries().iter();
    Ok(manifests.any(|manifest| {
        manifest.content == ManifestContentType::Deletes
            && (manifest.has_added_files() || manifest.has_existing_files())
    }))
}

/// iceberg-rust scans a snapshot with the schema that it was written with, and so misses later
/// changes. This adds, in memory, a snapshot with the files of `current` and the current schema.
fn add_current_schema_snapshot(table: &Table, current: &Snapshot) -> Result<(Table, i64)> {
    let builder = table.metadata().clone().into_builder(None);
    let schema = add_dropped_partition_sources(table.metadata())?;
    let metadata = builder.add_current_schema(schema)?.build()?.metadata;
    let snapshot_id = (0..)
        .find(|id| metadata.snapshot_by_id(*id).is_none())
        .unwrap_or_default();
    let snapshot = Snapshot::builder()
        .with_snapshot_id(snapshot_id)
        .with_sequence_number(metadata.next_sequence_number())
        .with_timestamp_ms(metadata.last_updated_ms())
        .with_manifest_list(current.manifest_list())
        .with_summary(current.summary().clone())
        .with_schema_id(metadata.current_schema_id())
        .with_row_range(metadata.next_row_id(), 0)
        .build();
    let builder = metadata.into_builder(None).add_snapshot(snapshot)?;
    let table = Table::builder()
        .identifier(table.identifier().clone())
        .metadata(builder.build()?.metadata)
        .file_io(table.file_io().clone())
        .runtime(iceberg::Runtime::try_current()?)
        .disable_cache()
        .build()?;
    Ok((table, snapshot_id))
}

/// The current schema, with the dropped columns that iceberg-rust needs to decode older partitions.
fn add_dropped_partition_sources(table: &TableMetadata) -> Result<Schema> {
    let schema = table.current_schema();
    let ids: BTreeSet<_> = get_partition_fields(table)
        .map(|field| field.source_id)
        .collect();
    let dropped = ids
        .into_iter()
        .filter(|id| schema.field_by_id(*id).is_none());
    let fields = dropped.filter_map(|id| {
        let data_type = (*find_latest_field(table, id)?.field_type).clone();
        Some(NestedField::optional(id, format!("_dropped_{id}"), data_type).into())
    });
    (**schema)
        .clone()
        .into_builder()
        .with_fields(fields)
        .build()
}

fn build_delete_error(cause: &str) -> Error {
    let message = format!("cannot apply its delete files, because {cause}; rewrite its data files");
    Error::new(ErrorKind::FeatureUnsupported, message)
}

/// Rejects a file for which iceberg-rust would fail obscurely, or give wrong rows.
fn check_task(table: &TableMetadata, task: &FileScanTask) -> Result<()> {
    if task.data_file_format() != DataFileFormat::Parquet {
        let (path, format) = (task.data_file_path(), task.data_file_format());
        let message = format!("{path} has the format {format}, and only Parquet is supported");
        return Err(Error::new(ErrorKind::FeatureUnsupported, message));
    }
    let mut causes = task
        .deletes()
        .iter()
        .filter_map(|file| find_delete_problem(table, file));
    causes
        .next()
        .map_or(Ok(()), |cause| Err(build_delete_error(&cause)))
}

fn find_delete_problem(table: &TableMetadata, file: &FileScanTaskDeleteFile) -> Option<String> {
    let path = &file.file_path;
    match (file.file_type, file.file_format) {
        (DataContentType::PositionDeletes, DataFileFormat::Parquet | DataFileFormat::Puffin) => {
            return None;
        }
        (DataContentType::EqualityDeletes, DataFileFormat::Parquet) => {}
        (_, format) => return Some(format!("{path} has the format {format}")),
    }
    let ids = file.equality_ids.as_deref().unwrap_or_default();
    if ids.is_empty() {
        return Some(format!("{path} has no equality fields"));
    }
    ids.iter().find_map(|id| {
        let Some(field) = table.current_schema().as_struct().field_by_id(*id) else {
            return Some(format!(
                "the equality field {id} of {path} is dropped or nested"
            ));
        };
        let problem = if may_be_promoted(table, field) {
            "may have changed its type"
        } else if may_be_implicit(table, field) {
            "has a default value or imported files"
        } else if ids.len() > 1 && may_be_renamed(table, field) {
            // iceberg-rust then matches the delete file's columns by position.
            "may have been renamed"
        } else {
            return None;
        };
        Some(format!(
            "the equality field {} of {path} {problem}",
            field.name
        ))
    })
}

/// Keeps enough files for `limit` rows. Every row of a file without deletes counts.
pub(super) fn truncate_files(tasks: &mut Vec<FileScanTask>, limit: usize) {
    let mut row_count = 0;
    tasks.retain(|task| {
        let is_needed = row_count < limit as u64;
        row_count += task
            .record_count()
            .filter(|_| task.deletes().is_empty())
            .unwrap_or(0);
        is_needed
    });
}

/// Divides the files among up to `partition_count` partitions of similar size. A file is split
/// only into parts of `min_split_size` bytes or more.
pub(super) fn assign_splits(
    tasks: Vec<FileScanTask>,
    partition_count: usize,
    min_split_size: u64,
) -> Vec<Vec<Split>> {
    let total_size: u64 = tasks
        .iter()
        .map(FileScanTask::file_size_in_bytes)
        .fold(0, u64::saturating_add);
    let split_size = total_size
        .div_ceil(partition_count.max(1) as u64)
        .max(min_split_size)
        .max(1);
    let mut splits = Vec::new();
    for task in tasks {
        let size = task.file_size_in_bytes();
        let count = (size / split_size).max(1);
        let get_offset = |index| {
            if index == count {
                size
            } else {
                size / count * index
            }
        };
        splits.extend((0..count).map(|index| Split {
            task: task.clone(),
            range: get_offset(index)..get_offset(index + 1),
        }));
    }
    let get_size = |split: &Split| split.range.end - split.range.start;
    splits.sort_by_key(|split| Reverse(get_size(split)));
    let mut partitions: Vec<(u64, Vec<Split>)> = Vec::new();
    partitions.resize_with(partition_count.min(splits.len()).max(1), Default::default);
    for split in splits {
        if let Some((size, assigned)) = partitions.iter_mut().min_by_key(|(size, _)| *size) {
            *size = size.saturating_add(get_size(&split));
            assigned.push(split);
        }
    }
    partitions.into_iter().map(|(_, splits)| splits).collect()
}
