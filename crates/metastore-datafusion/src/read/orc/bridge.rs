//! Moves arrays from orc-rust's version of Arrow to DataFusion's, sharing their buffers.

use std::sync::Arc;

use arrow::array::{ArrayRef, TimestampMicrosecondArray};
use arrow::buffer::NullBuffer;
use arrow::datatypes::DataType;
use arrow_59::array::{Array as OldArray, AsArray};
use arrow_59::datatypes::{DataType as OldType, Decimal128Type, Field as OldField};
use datafusion::common::exec_err;
use datafusion::error::Result;
use jiff::tz::TimeZone;
use orc_rust::schema::DataType as OrcType;

use crate::types::calendar::{MICROS_PER_SECOND, parse_zone, to_instant_micros, to_local_micros};
use crate::types::import::{import_leaf, import_nulls, import_shape};
use crate::types::nested::build_struct;

/// The type to request from orc-rust. Timestamps are nanoseconds in 128 bits: as nanoseconds in
/// 64 bits it rejects the year 9999, and as microseconds it rejects any finer digit.
pub(super) fn get_decoded_type(orc_type: &OrcType) -> OldType {
    let to_field = |name, child, nullable| OldField::new(name, get_decoded_type(child), nullable);
    match orc_type {
        OrcType::Timestamp { .. } | OrcType::TimestampWithLocalTimezone { .. } => {
            OldType::Decimal128(38, 9)
        }
        OrcType::List { child, .. } => OldType::new_list(get_decoded_type(child), true),
        OrcType::Map { key, value, .. } => {
            let entry = vec![to_field("key", key, false), to_field("value", value, true)];
            OldType::Map(OldField::new_struct("entries", entry, false).into(), false)
        }
        OrcType::Struct { children, .. } => OldType::Struct(
            (children.iter())
                .map(|child| to_field(child.name(), child.data_type(), true))
                .collect(),
        ),
        other => other.to_arrow_data_type(),
    }
}

/// Imports an array of the type that [`get_decoded_type`] gives for `orc_type`.
pub(super) fn import_array(
    array: &dyn OldArray,
    orc_type: &OrcType,
    writer_zone: Option<&str>,
) -> Result<ArrayRef> {
    let import_child = |array: &dyn OldArray, orc_type| import_array(array, orc_type, writer_zone);
    let nulls = import_nulls!(array);
    let data_type = match orc_type {
        OrcType::Boolean { .. } => DataType::Boolean,
        OrcType::Byte { .. } => DataType::Int8,
        OrcType::Short { .. } => DataType::Int16,
        OrcType::Int { .. } => DataType::Int32,
        OrcType::Long { .. } => DataType::Int64,
        OrcType::Float { .. } => DataType::Float32,
        OrcType::Double { .. } => DataType::Float64,
        OrcType::String { .. } | OrcType::Varchar { .. } | OrcType::Char { .. } => DataType::Utf8,
        OrcType::Binary { .. } => DataType::Binary,
        OrcType::Date { .. } => DataType::Date32,
        OrcType::Decimal {
            precision, scale, ..
        } => DataType::Decimal128(*precision as u8, *scale as i8),
        OrcType::Timestamp { .. } => {
            let times = import_timestamps(array, nulls);
            return Ok(Arc::new(
                match writer_zone.map_or(Ok(None), parse_zone)? {
                    Some(zone) => to_writer_times(&times, &zone),
                    None => times,
                },
            ));
        }
        OrcType::TimestampWithLocalTimezone { .. } => {
            return Ok(Arc::new(
                import_timestamps(array, nulls).with_timezone_utc(),
            ));
        }
        OrcType::List { child, .. } => {
            let list = array.as_list::<i32>();
            let elements = import_child(list.values(), child)?;
            return import_shape!(list, nulls).build_list(elements);
        }
        OrcType::Map { key, value, .. } => {
            let map = array.as_map();
            let (keys, values) = (
                import_child(map.keys(), key)?,
                import_child(map.values(), value)?,
            );
            return import_shape!(map, nulls).build_map(keys, values);
        }
        OrcType::Struct { children, .. } => {
            let columns = (array.as_struct().columns().iter().zip(children))
                .map(|(column, child)| import_child(column, child.data_type()));
            let names = children.iter().map(|child| child.name());
            return build_struct(names, columns.collect::<Result<_>>()?, nulls, array.len());
        }
        OrcType::Union { .. } => return exec_err!("the type uniontype is not supported"),
    };
    Ok(import_leaf!(array, data_type, nulls)?)
}

fn import_timestamps(array: &dyn OldArray, nulls: Option<NullBuffer>) -> TimestampMicrosecondArray {
    let values = array.as_primitive::<Decimal128Type>().values().iter();
    // 128-bit division is several times slower.
    let micros = values.map(|&nanos| match i64::try_from(nanos) {
        Ok(nanos) => nanos.div_euclid(1000),
        Err(_) => nanos.div_euclid(1000) as i64,
    });
    TimestampMicrosecondArray::new(micros.collect(), nulls)
}

/// The local times that a writer in `zone` stored, from `times` that were decoded as UTC.
fn to_writer_times(
    times: &TimestampMicrosecondArray,
    zone: &TimeZone,
) -> TimestampMicrosecondArray {
    /// 2015-01-01, from whose local midnight ORC counts seconds.
    const BASE_MICROS: i64 = 1_420_070_400 * MICROS_PER_SECOND;
    let base_shift = to_instant_micros(BASE_MICROS, zone).map_or(0, |base| base - BASE_MICROS);
    // Before 1970, a time with milliseconds is stored one second late. The decoder has corrected
    // that by the wrong base.
    let get_correction = |micros: i64| {
        let is_late = micros < 0 && micros.rem_euclid(MICROS_PER_SECOND) >= 1000;
        i64::from(is_late) * MICROS_PER_SECOND
    };
    times.unary(|micros| {
        let stored = (micros + get_correction(micros)).saturating_add(base_shift);
        to_local_micros(stored.saturating_sub(get_correction(stored)), zone, true)
    })
}
