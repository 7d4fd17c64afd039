//! The rows to write, with their record keys and partition paths.

use std::sync::Arc;

use arrow::array::{
    Array, ArrayRef, AsArray, RecordBatch, StringArray, StringBuilder, make_comparator,
};
use arrow::compute::{SortOptions, concat};
use arrow::datatypes::{DataType, TimeUnit, TimestampMicrosecondType};
use datafusion::common::{HashMap, exec_datafusion_err, exec_err, not_impl_err};
use datafusion::error::Result;
use jiff::tz::TimeZone;
use metastore::HiveType;
use metastore::partition_name::{DEFAULT_PARTITION, escape};

use super::layout::{RowLayout, find_timestamp_type};
use crate::hudi::avro::Column;
use crate::types::calendar::to_instant_micros;
use crate::write::{cast_exactly, map_leaves};

/// A column in which `true` makes Hudi delete the row.
const DELETE_MARKER: &str = "_hoodie_is_deleted";

/// The index of the row that is kept for each record key.
pub(super) type KeyMap = HashMap<Box<str>, usize>;

pub(super) struct Incoming {
    /// The table's own columns, with the types that they have in a file.
    pub(super) columns: Vec<ArrayRef>,
    pub(super) keys: StringArray,
    pub(super) partitions: Vec<String>,
    /// For each row, an index into `partitions`.
    pub(super) partition_indices: Vec<usize>,
    /// One for each partition, or with a global index one for all. An append has none.
    key_maps: Vec<KeyMap>,
    has_global_index: bool,
}

impl Incoming {
    /// `batches` are not empty, and have the table's columns in the order of its schema.
    pub(super) fn new(
        batches: Vec<RecordBatch>,
        layout: &RowLayout,
        has_field_names: bool,
        zone: Option<&TimeZone>,
    ) -> Result<Self> {
        let convert_column = |(index, column): (usize, &Column)| {
            let arrays = batches
                .iter()
                .map(|batch| to_file_type(batch.column(index), column, zone));
            let arrays = arrays.collect::<Result<Vec<_>>>();
            let arrays =
                arrays.map_err(|error| error.context(format!("column {:?}", column.name)))?;
            let array = concat(&Vec::from_iter(arrays.iter().map(AsRef::as_ref)))?;
            let is_marker = column.name == DELETE_MARKER;
            if array.null_count() > 0 && !column.field.is_nullable() {
                return exec_err!("column {:?} is NOT NULL", column.name);
            } else if is_marker
                && array
                    .as_boolean_opt()
                    .is_some_and(|flags| flags.true_count() > 0)
            {
                return not_impl_err!("deleting rows through the column {DELETE_MARKER}");
            }
            Ok(array)
        };
        let columns = layout.columns.iter().enumerate().map(convert_column);
        let columns = columns.collect::<Result<Vec<_>>>()?;
        let (partitions, partition_indices) = assign_partitions(&columns, layout)?;
        Ok(Self {
            keys: format_keys(&columns, layout, has_field_names)?,
            columns,
            partitions,
            partition_indices,
            key_maps: Vec::new(),
            has_global_index: layout.has_global_index,
        })
    }

    /// Selects one row for each key.
    pub(super) fn deduplicate(&mut self, layout: &RowLayout) -> Result<()> {
        let mut compare = None;
        if let Some(index) = layout.precombine_index {
            let values = &self.columns[index];
            if values.null_count() > 0 {
                return exec_err!(
                    "the precombine field {:?} is NULL",
                    layout.columns[index].name
                );
            }
            compare = Some(make_comparator(values, values, SortOptions::default())?);
        }
        let map_count = if self.has_global_index {
            1
        } else {
            self.partitions.len()
        };
        self.key_maps = vec![KeyMap::default(); map_count];
        for (row, &partition_index) in self.partition_indices.iter().enumerate() {
            let key_map = &mut self.key_maps[partition_index.min(map_count - 1)];
            let kept = key_map.entry(self.keys.value(row).into()).or_insert(row);
            if compare
                .as_ref()
                .is_none_or(|compare| compare(row, *kept).is_ge())
            {
                *kept = row;
            }
        }
        Ok(())
    }

    /// For each row, whether it was not dropped as a duplicate.
    pub(super) fn get_kept_mask(&self) -> Vec<bool> {
        let mut mask = vec![self.key_maps.is_empty(); self.keys.len()];
        for &row in self.key_maps.iter().flat_map(KeyMap::values) {
            mask[row] = true;
        }
        mask
    }

    /// The keys to look for in the partition with this index, or in one that gets no rows.
    pub(super) fn get_key_map(&self, partition_index: Option<usize>) -> Option<&KeyMap> {
        self.key_maps.get(if self.has_global_index {
            0
        } else {
            partition_index?
        })
    }
}

/// Converts an array of the column's SQL type. `zone` is that of its timestamps; `None` is UTC.
pub(super) fn to_file_type(
    array: &ArrayRef,
    column: &Column,
    zone: Option<&TimeZone>,
) -> Result<ArrayRef> {
    let Some((unit, is_instant)) = find_timestamp_type(column.field.data_type()) else {
        return cast_exactly(array, column.field.data_type());
    };
    // Arrow's cast to milliseconds would round a time before 1970 up.
    let step = if unit == TimeUnit::Millisecond {
        1000
    } else {
        1
    };
    let convert_time = |local: i64| {
        let micros = zone
            .filter(|_| is_instant)
            .map_or(Some(local), |zone| to_instant_micros(local, zone));
        let micros = micros.ok_or_else(|| exec_datafusion_err!("a timestamp is out of range"));
        micros.map(|micros| micros.saturating_sub(micros.rem_euclid(step)))
    };
    let converted = map_leaves(
        array,
        &column.hive_type,
        &|leaf, leaf_type| match leaf_type {
            HiveType::Timestamp => {
                let times = leaf.as_primitive::<TimestampMicrosecondType>();
                Ok(Arc::new(
                    times.try_unary::<_, TimestampMicrosecondType, _>(convert_time)?,
                ))
            }
            _ => Ok(leaf.clone()),
        },
    )?;
    cast_exactly(&converted, column.field.data_type())
}

/// For the types that a key can have, Arrow's text is Java's.
fn cast_to_text(columns: &[ArrayRef], indices: &[usize]) -> Result<Vec<StringArray>> {
    let cast = |&index: &usize| {
        Ok(cast_exactly(&columns[index], &DataType::Utf8)?
            .as_string()
            .clone())
    };
    indices.iter().map(cast).collect()
}

/// Each row's key: `value`, or with `has_field_names` `field:value,field:value`.
fn format_keys(
    columns: &[ArrayRef],
    layout: &RowLayout,
    has_field_names: bool,
) -> Result<StringArray> {
    let (mut texts, names) = (
        cast_to_text(columns, &layout.key_indices)?,
        &layout.keys.record_key,
    );
    let row_count = texts[0].len();
    let is_blank = |row| {
        texts
            .iter()
            .all(|text| text.is_null(row) || text.value(row).is_empty())
    };
    if (0..row_count).any(is_blank) {
        return exec_err!("the record key ({}) is NULL or empty", names.join(", "));
    } else if !has_field_names {
        return Ok(texts.remove(0));
    }
    let (mut keys, mut key) = (StringBuilder::with_capacity(row_count, 0), String::new());
    for row in 0..row_count {
        key.clear();
        for (name, text) in names.iter().zip(&texts) {
            let value = match text.is_valid(row).then(|| text.value(row)) {
                None => "__null__",
                Some("") => "__empty__",
                Some(value) => value,
            };
            key.extend([name, ":", value, ","]);
        }
        keys.append_value(&key[..key.len() - 1]);
    }
    Ok(keys.finish())
}

/// The distinct partition paths, and for each row the index of its own.
fn assign_partitions(
    columns: &[ArrayRef],
    layout: &RowLayout,
) -> Result<(Vec<String>, Vec<usize>)> {
    let texts = cast_to_text(columns, &layout.partition_indices)?;
    let (mut paths, mut path_indices, mut values) = (
        Vec::new(),
        HashMap::<Vec<&str>, usize>::default(),
        Vec::new(),
    );
    let mut row_indices = Vec::with_capacity(columns[0].len());
    for row in 0..columns[0].len() {
        values.clear();
        values.extend(texts.iter().map(|text| match text.value(row) {
            value if text.is_null(row) || value.is_empty() => DEFAULT_PARTITION,
            value => value,
        }));
        if !path_indices.contains_key(&values) {
            path_indices.insert(values.clone(), paths.len());
            paths.push(format_path(&values, layout)?);
        }
        row_indices.push(path_indices[&values]);
    }
    Ok((paths, row_indices))
}

/// The path of the partition with one value in each of `columns`, which has the partition columns.
pub(super) fn format_static_path(columns: &[ArrayRef], layout: &RowLayout) -> Result<String> {
    let texts = cast_to_text(columns, &Vec::from_iter(0..columns.len()))?;
    let values = texts
        .iter()
        .map(|text| text.iter().flatten().find(|value| !value.is_empty()));
    format_path(
        &Vec::from_iter(values.map(|value| value.unwrap_or(DEFAULT_PARTITION))),
        layout,
    )
}

fn format_path(values: &[&str], layout: &RowLayout) -> Result<String> {
    let keys = &layout.keys;
    let format_part = |(field, value): (&String, &&str)| {
        // Hadoop's paths and Hudi's sync would take these for separators.
        let is_separator = |c: char| {
            c.is_ascii_control() || matches!(c, '/' | ':') || c == '=' && !keys.is_hive_style
        };
        if !keys.is_url_encoded && value.contains(is_separator) {
            return exec_err!(
                "the value {value:?} of the partition field {field:?} needs a table with '{}' = 'true'",
                crate::hudi::config::URL_ENCODE
            );
        } else if !keys.is_hive_style && value.starts_with('.') {
            return exec_err!(
                "the value {value:?} of the partition field {field:?} would be a hidden directory"
            );
        }
        let value = if keys.is_url_encoded {
            escape(value)
        } else {
            (*value).into()
        };
        Ok(if keys.is_hive_style {
            format!("{field}={value}")
        } else {
            value.into_owned()
        })
    };
    let parts = keys.partition_fields.iter().zip(values).map(format_part);
    Ok(parts.collect::<Result<Vec<_>>>()?.join("/"))
}
