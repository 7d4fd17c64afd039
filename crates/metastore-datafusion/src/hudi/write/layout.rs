//! What a write needs to know about a table's rows.

use std::sync::Arc;

use arrow::datatypes::{DataType, Schema, SchemaRef, TimeUnit};
use datafusion::common::{not_impl_err, plan_err};
use datafusion::error::Result;
use metastore::HiveType;

use crate::hudi::avro::{Column, META_COLUMNS};
use crate::hudi::config::{KeyGenerator, KeyLayout, TableConfig};
use crate::hudi::options::WriteOptions;
use crate::hudi::table::TableSchema;
use crate::types::to_datafusion_error;

/// Each payload class that we implement, and whether it compares a new row with the stored one.
const PAYLOAD_CLASSES: [(&str, bool); 3] = [
    ("org.apache.hudi.common.model.EventTimeAvroPayload", true),
    (
        "org.apache.hudi.common.model.DefaultHoodieRecordPayload",
        true,
    ),
    (
        "org.apache.hudi.common.model.OverwriteWithLatestAvroPayload",
        false,
    ),
];

/// Every index is into `columns`.
#[derive(Debug)]
pub(in crate::hudi) struct RowLayout {
    pub(super) columns: Vec<Column>,
    /// The meta columns, and then `columns`.
    pub(super) file_schema: SchemaRef,
    pub(super) keys: KeyLayout,
    pub(super) key_indices: Vec<usize>,
    pub(super) partition_indices: Vec<usize>,
    /// Of two rows with one key, the one with the greater value here is kept, and on a tie the later.
    pub(super) precombine_index: Option<usize>,
    /// Whether that also holds for a row of an earlier commit. If not, that is always replaced.
    pub(super) compares_stored_rows: bool,
    /// Whether a key can move to another partition.
    pub(super) has_global_index: bool,
}

impl RowLayout {
    /// Flink's name for no precombine field.
    pub(in crate::hudi) const NO_PRECOMBINE: &str = "no_precombine";

    /// Rejects a table whose keys, partition paths or rows we would not write as Hudi does.
    pub(in crate::hudi) fn new(
        schema: &TableSchema,
        config: &TableConfig,
        options: &WriteOptions,
    ) -> Result<Self> {
        use HiveType as T;
        let keys = &config.keys;
        if let KeyGenerator::Other(name) = &keys.key_generator {
            return not_impl_err!(
                "its key generator is {name}; the simple, complex and non-partitioned ones are supported"
            );
        } else if keys.record_key.is_empty() {
            return not_impl_err!("it has no record key (hoodie.table.recordkey.fields)");
        }
        for column in &schema.columns {
            if let Some(avro_type) = &column.unwritable_type {
                return not_impl_err!("column {:?} has the Avro type {avro_type}", column.name);
            }
            let mut timestamp_types = Vec::new();
            collect_timestamp_types(column.field.data_type(), &mut timestamp_types);
            if timestamp_types
                .iter()
                .any(|other| *other != timestamp_types[0])
            {
                return not_impl_err!(
                    "column {:?} has timestamps of several Avro types",
                    column.name
                );
            }
        }
        let find_column = |name: &str, role: &str, is_supported: fn(&HiveType) -> bool| {
            let index = schema.find_column(name);
            let index = index
                .map_err(|error| to_datafusion_error(error).context(format!("invalid {role}")))?;
            match &schema.columns[index].hive_type {
                hive_type if is_supported(hive_type) => Ok(index),
                hive_type => not_impl_err!("the {role} {name:?} has the type {hive_type}"),
            }
        };
        // Hudi's engines differ in the text that they give the other types.
        fn has_portable_text(hive_type: &HiveType) -> bool {
            matches!(
                hive_type,
                T::String
                    | T::Int
                    | T::BigInt
                    | T::Boolean
                    | T::Date
                    | T::Decimal { scale: ..=6, .. }
            )
        }
        let find_columns = |names: &[String], role| {
            let indices = names
                .iter()
                .map(|name| find_column(name, role, has_portable_text));
            indices.collect::<Result<Vec<_>>>()
        };
        let key_indices = find_columns(&keys.record_key, "record key field")?;
        let partition_indices = find_columns(&keys.partition_fields, "partition field")?;
        if partition_indices.len() == schema.columns.len() {
            return plan_err!("every column is a partition field");
        }
        let is_ordered =
            |hive_type: &_| !matches!(hive_type, T::Array(_) | T::Map(..) | T::Struct(_));
        let precombine_field = options
            .precombine_field
            .as_ref()
            .or(config.precombine_field.as_ref());
        let precombine_field = precombine_field.filter(|name| *name != Self::NO_PRECOMBINE);
        let precombine_index =
            precombine_field.map(|name| find_column(name, "precombine field", is_ordered));

        let payload_class = options
            .payload_class
            .as_ref()
            .or(config.payload_class.as_ref());
        let payload_class = payload_class.map_or(PAYLOAD_CLASSES[0].0, String::as_str);
        let Some(&(_, compares_stored_rows)) = PAYLOAD_CLASSES
            .iter()
            .find(|(class, _)| *class == payload_class)
        else {
            return not_impl_err!("its payload class is {payload_class}");
        };
        let meta_fields = META_COLUMNS.map(|name| Column::new_string(name).field);
        let fields = meta_fields
            .into_iter()
            .chain(schema.columns.iter().map(|column| column.field.clone()));
        Ok(Self {
            columns: schema.columns.clone(),
            file_schema: Arc::new(Schema::new(Vec::from_iter(fields))),
            keys: keys.clone(),
            has_global_index: options.has_global_index
                && !partition_indices
                    .iter()
                    .all(|index| key_indices.contains(index)),
            key_indices,
            partition_indices,
            precombine_index: precombine_index.transpose()?,
            compares_stored_rows,
        })
    }

    /// Whether Hudi's releases differ in this table's keys: 0.14.1 to 1.0.2 store `value`, and
    /// those before and after them `field:value`.
    pub(super) fn has_ambiguous_keys(&self) -> bool {
        self.keys.key_generator == KeyGenerator::Complex && self.key_indices.len() == 1
    }
}

/// The unit of the timestamps in `data_type`, and whether they are instants.
pub(super) fn find_timestamp_type(data_type: &DataType) -> Option<(TimeUnit, bool)> {
    let mut types = Vec::new();
    collect_timestamp_types(data_type, &mut types);
    types.first().copied()
}

fn collect_timestamp_types(data_type: &DataType, types: &mut Vec<(TimeUnit, bool)>) {
    match data_type {
        DataType::Timestamp(unit, zone) => types.push((*unit, zone.is_some())),
        DataType::List(field) | DataType::Map(field, _) => {
            collect_timestamp_types(field.data_type(), types)
        }
        DataType::Struct(fields) => {
            for field in fields {
                collect_timestamp_types(field.data_type(), types);
            }
        }
        _ => {}
    }
}
