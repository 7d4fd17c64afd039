//! Checks of a column's type and values that hold for every file format.

use arrow::array::{Array, ArrayRef, AsArray};
use arrow::compute::cast_with_options;
use arrow::datatypes::DataType;
use datafusion::common::exec_err;
use datafusion::common::format::DEFAULT_CAST_OPTIONS;
use datafusion::error::Result;
use metastore::HiveType;

use crate::types::nested::{ListShape, build_struct};

/// The first type in `hive_type` that Hive 2.3 cannot read from Parquet or text, or we cannot write.
pub(super) fn find_unwritable_type(hive_type: &HiveType) -> Option<&HiveType> {
    use HiveType as T;
    match hive_type {
        T::Array(element) => find_unwritable_type(element),
        T::Map(key, value) => find_unwritable_type(key).or_else(|| find_unwritable_type(value)),
        T::Struct(fields) if !fields.is_empty() => {
            (fields.iter()).find_map(|field| find_unwritable_type(&field.hive_type))
        }
        T::Boolean | T::TinyInt | T::SmallInt | T::Int | T::BigInt | T::Float | T::Double => None,
        T::Decimal { .. } | T::Date | T::Timestamp => None,
        T::String | T::Char(_) | T::Varchar(_) | T::Binary => None,
        other => Some(other),
    }
}

/// A cast that fails, where Arrow's default would give NULL.
pub(crate) fn cast_exactly(array: &ArrayRef, data_type: &DataType) -> Result<ArrayRef> {
    Ok(cast_with_options(array, data_type, &DEFAULT_CAST_OPTIONS)?)
}

/// Rebuilds `array` with `convert` applied to the values of each primitive type in it.
pub(crate) fn map_leaves(
    array: &ArrayRef,
    hive_type: &HiveType,
    convert: &dyn Fn(&ArrayRef, &HiveType) -> Result<ArrayRef>,
) -> Result<ArrayRef> {
    let nulls = array.nulls().cloned();
    match hive_type {
        HiveType::Array(element) => {
            let list = array.as_list::<i32>();
            let offsets = list.offsets().clone();
            ListShape { offsets, nulls }.build_list(map_leaves(list.values(), element, convert)?)
        }
        HiveType::Map(key, value) => {
            let map = array.as_map();
            let offsets = map.offsets().clone();
            let keys = map_leaves(map.keys(), key, convert)?;
            ListShape { offsets, nulls }.build_map(keys, map_leaves(map.values(), value, convert)?)
        }
        HiveType::Struct(fields) => {
            let children = array.as_struct().columns().iter().zip(fields);
            let children =
                children.map(|(child, field)| map_leaves(child, &field.hive_type, convert));
            let names = fields.iter().map(|field| field.name.as_str());
            build_struct(names, children.collect::<Result<_>>()?, nulls, array.len())
        }
        _ => convert(array, hive_type),
    }
}

/// Rejects a string that readers would truncate to the length of its `char` or `varchar`.
pub(super) fn check_lengths(array: &ArrayRef, hive_type: &HiveType) -> Result<()> {
    let check_leaf = |leaf: &ArrayRef, leaf_type: &HiveType| {
        let (limit, padding): (usize, &[char]) = match *leaf_type {
            HiveType::Char(length) => (length.into(), &[' ']),
            HiveType::Varchar(length) => (length.into(), &[]),
            _ => return Ok(leaf.clone()),
        };
        let values = leaf.as_string::<i32>().iter().flatten();
        let mut lengths = (values.filter(|text| text.len() > limit))
            .map(|text| text.trim_end_matches(padding).chars().count());
        match lengths.find(|&length| length > limit) {
            Some(length) => exec_err!("a value of {length} characters does not fit {leaf_type}"),
            None => Ok(leaf.clone()),
        }
    };
    map_leaves(array, hive_type, &check_leaf).map(drop)
}
