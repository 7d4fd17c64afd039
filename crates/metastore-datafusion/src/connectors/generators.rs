//! The values of one `datagen` column, and its options `fields.<name>.*`.

use std::ops::RangeInclusive;
use std::sync::Arc;

use arrow::array::{
    ArrayRef, BooleanArray, Float64Array, Int64Array, StringBuilder, TimestampMicrosecondArray,
};
use arrow::compute::{cast, nullif};
use arrow::datatypes::DataType;
use datafusion::common::{not_impl_err, plan_err};
use datafusion::error::Result;
use fastrand::Rng;
use jiff::tz::TimeZone;
use metastore::HiveType;
use metastore::backend::quote_excerpt;
use metastore::sql::ConnectorColumn;

use crate::options::OptionReader;
use crate::types::calendar::to_local_micros;

const DEFAULT_STRING_LENGTH: usize = 100;
const MAX_STRING_LENGTH: usize = 65_535;
/// The decimal digits that a double holds exactly.
const DOUBLE_DIGIT_COUNT: u8 = 15;

#[derive(Clone, Debug)]
pub(super) struct ColumnGenerator {
    values: Values,
    null_rate: f64,
}

/// What is generated, and then cast to the column's type.
#[derive(Clone, Debug)]
enum Values {
    Sequence(RangeInclusive<i64>),
    Integers(RangeInclusive<i64>),
    Floats(RangeInclusive<f64>),
    Booleans,
    HexStrings {
        lengths: RangeInclusive<usize>,
    },
    /// The current time, less up to `max_past_millis`.
    Times {
        max_past_millis: i64,
        is_local: bool,
    },
}

impl ColumnGenerator {
    pub(super) fn new(column: &ConnectorColumn, options: &mut OptionReader) -> Result<Self> {
        let prefix = format!("fields.{}", column.name);
        let kind = options.take_string(&format!("{prefix}.kind"));
        let values = match kind.map(|kind| kind.trim().to_lowercase()).as_deref() {
            None | Some("random") => Values::parse_random(&prefix, column, options)?,
            Some("sequence") => Values::parse_sequence(&prefix, column, options)?,
            Some(other) => {
                let kind = quote_excerpt(other);
                return plan_err!("the option {prefix}.kind is {kind}; use random or sequence");
            }
        };
        let max_null_rate = if column.is_nullable { 1.0 } else { 0.0 };
        let null_rate =
            options.take_in_range(&format!("{prefix}.null-rate"), &(0.0..=max_null_rate))?;
        Ok(Self {
            values,
            null_rate: null_rate.unwrap_or_default(),
        })
    }

    pub(super) fn get_sequence_length(&self) -> Option<u64> {
        match &self.values {
            Values::Sequence(range) => Some(range.end().abs_diff(*range.start()).saturating_add(1)),
            _ => None,
        }
    }

    /// The values of `row_count` rows, of which the first has the index `offset`.
    pub(super) fn generate_array(
        &self,
        data_type: &DataType,
        offset: u64,
        row_count: usize,
        zone: Option<&TimeZone>,
        random: &mut Rng,
    ) -> Result<ArrayRef> {
        let rows = offset..offset + row_count as u64;
        let mut array: ArrayRef = match &self.values {
            Values::Sequence(range) => Arc::new(Int64Array::from_iter_values(
                rows.map(|row| range.start().wrapping_add_unsigned(row)),
            )),
            Values::Integers(range) => Arc::new(Int64Array::from_iter_values(
                rows.map(|_| random.i64(range.clone())),
            )),
            Values::Floats(range) => Arc::new(Float64Array::from_iter_values(rows.map(|_| {
                // The difference of the bounds can overflow.
                let (weight, min, max) = (random.f64(), *range.start(), *range.end());
                (min * (1.0 - weight) + max * weight).clamp(min, max)
            }))),
            Values::Booleans => Arc::new(BooleanArray::from_iter(rows.map(|_| random.bool()))),
            Values::HexStrings { lengths } => {
                let (mut strings, mut text) = (StringBuilder::new(), String::new());
                for _ in rows {
                    text.clear();
                    text.extend((0..random.usize(lengths.clone())).map(|_| random.digit(16)));
                    strings.append_value(&text);
                }
                Arc::new(strings.finish())
            }
            &Values::Times {
                max_past_millis,
                is_local,
            } => {
                let (now, zone) = (
                    jiff::Timestamp::now().as_millisecond(),
                    zone.filter(|_| is_local),
                );
                let times = rows.map(|_| {
                    let micros = (now - random.i64(0..=max_past_millis)) * 1000;
                    zone.map_or(micros, |zone| to_local_micros(micros, zone, false))
                });
                let times = TimestampMicrosecondArray::from_iter_values(times);
                Arc::new(times.with_timezone_opt((!is_local).then_some("+00:00")))
            }
        };
        if self.null_rate > 0.0 {
            let mask = (0..row_count).map(|_| random.f64() < self.null_rate);
            array = nullif(&array, &BooleanArray::from_iter(mask))?;
        }
        Ok(cast(&array, data_type)?)
    }
}

impl Values {
    fn parse_sequence(
        prefix: &str,
        column: &ConnectorColumn,
        options: &mut OptionReader,
    ) -> Result<Self> {
        let limits = match get_integer_range(&column.hive_type) {
            Some(limits) => limits,
            None if column.hive_type == HiveType::String => i64::MIN..=i64::MAX,
            None => {
                return not_impl_err!(
                    "{prefix}.kind: a sequence of {} is not supported",
                    column.type_text
                );
            }
        };
        let start = options.take_in_range(&format!("{prefix}.start"), &limits)?;
        let limits = start.unwrap_or(*limits.start())..=*limits.end();
        match start.zip(options.take_in_range(&format!("{prefix}.end"), &limits)?) {
            Some((start, end)) => Ok(Self::Sequence(start..=end)),
            None => plan_err!("a sequence needs the options {prefix}.start and {prefix}.end"),
        }
    }

    fn parse_random(
        prefix: &str,
        column: &ConnectorColumn,
        options: &mut OptionReader,
    ) -> Result<Self> {
        use HiveType as T;
        let (min_key, max_key) = (format!("{prefix}.min"), format!("{prefix}.max"));
        let mut parse_floats = |limit: f64| -> Result<_> {
            let max = options
                .take_in_range(&max_key, &(-limit..=limit))?
                .unwrap_or(limit);
            let min = options.take_in_range(&min_key, &(-limit..=max))?;
            Ok(Self::Floats(
                min.unwrap_or(if max < 0.0 { -limit } else { 0.0 })..=max,
            ))
        };
        let (default_length, max_length) = match column.hive_type {
            T::Boolean => return Ok(Self::Booleans),
            T::Date | T::Timestamp | T::TimestampLocalTz => {
                let max_past = options.take_duration(&format!("{prefix}.max-past"))?;
                return Ok(Self::Times {
                    max_past_millis: max_past.unwrap_or_default().as_millis() as i64,
                    is_local: column.hive_type != T::TimestampLocalTz,
                });
            }
            T::Float => return parse_floats(f32::MAX.into()),
            T::Double => return parse_floats(f64::MAX),
            T::Decimal { precision, scale } => {
                // The largest value must not round up to one more digit.
                let digit_count = precision.min(DOUBLE_DIGIT_COUNT);
                let exponent = i32::from(precision - scale) - i32::from(digit_count);
                let largest = format!("{}e{exponent}", "9".repeat(digit_count.into()));
                return parse_floats(largest.parse().expect("it has digits and an exponent"));
            }
            T::String | T::Binary => (DEFAULT_STRING_LENGTH, MAX_STRING_LENGTH),
            T::Char(length) => (length.into(), length.into()),
            T::Varchar(length) => (length.into(), length.into()),
            _ if let Some(limits) = get_integer_range(&column.hive_type) => {
                let max = options
                    .take_in_range(&max_key, &limits)?
                    .unwrap_or(*limits.end());
                let min = options.take_in_range(&min_key, &(*limits.start()..=max))?;
                return Ok(Self::Integers(min.unwrap_or(*limits.start())..=max));
            }
            _ => {
                let name = quote_excerpt(&column.name);
                return not_impl_err!(
                    "datagen cannot generate the type {} of column {name}",
                    column.type_text
                );
            }
        };
        let length = options.take_in_range(&format!("{prefix}.length"), &(0..=max_length))?;
        let length = length.unwrap_or(default_length);
        let lengths = match options.take_bool(&format!("{prefix}.var-len"))? {
            Some(true) => length.min(1)..=length,
            _ => length..=length,
        };
        Ok(Self::HexStrings { lengths })
    }
}

/// The integers that a numeric type holds.
fn get_integer_range(hive_type: &HiveType) -> Option<RangeInclusive<i64>> {
    Some(match *hive_type {
        HiveType::TinyInt => i8::MIN.into()..=i8::MAX.into(),
        HiveType::SmallInt => i16::MIN.into()..=i16::MAX.into(),
        HiveType::Int => i32::MIN.into()..=i32::MAX.into(),
        HiveType::BigInt | HiveType::Float | HiveType::Double => i64::MIN..=i64::MAX,
        HiveType::Decimal { precision, scale } => {
            let max = 10_i64.saturating_pow((precision - scale).into()) - 1;
            -max..=max
        }
        _ => return None,
    })
}
