//! Hive's types as Arrow arrays, and the conversions between them.

pub(crate) mod calendar;
pub(crate) mod columns;
pub(crate) mod convert;
pub(crate) mod import;
pub(crate) mod nested;
pub(crate) mod time_pattern;
pub(crate) mod values;

use datafusion::error::DataFusionError;

/// Wraps an error of the metastore, which callers can downcast to get its kind.
pub(crate) fn to_datafusion_error(error: metastore::Error) -> DataFusionError {
    DataFusionError::External(Box::new(error))
}
