//! Iceberg's types as Hive's.

use iceberg::spec::{NestedFieldRef, PrimitiveType, Schema, Type};
use metastore::types::StructField;
use metastore::{Columns, FieldSchema, HiveType};

/// The Hive type that represents an Iceberg type. As in Java's `HiveCatalog`, `time` and `uuid` are
/// strings.
pub fn to_hive_type(data_type: &Type) -> HiveType {
    use PrimitiveType as P;
    let convert = |field: &NestedFieldRef| to_hive_type(&field.field_type);
    match data_type {
        Type::Primitive(primitive) => match primitive {
            P::Boolean => HiveType::Boolean,
            P::Int => HiveType::Int,
            P::Long => HiveType::BigInt,
            P::Float => HiveType::Float,
            P::Double => HiveType::Double,
            P::Decimal { precision, scale } => HiveType::Decimal {
                precision: u8::try_from(*precision).unwrap_or(u8::MAX),
                scale: u8::try_from(*scale).unwrap_or(u8::MAX),
            },
            P::Date => HiveType::Date,
            P::Timestamp | P::TimestampNs => HiveType::Timestamp,
            P::Timestamptz | P::TimestamptzNs => HiveType::TimestampLocalTz,
            P::Time | P::String | P::Uuid => HiveType::String,
            P::Fixed(_) | P::Binary => HiveType::Binary,
        },
        Type::Struct(record) => HiveType::Struct(
            (record.fields().iter())
                .map(|field| StructField::new(&field.name, convert(field)))
                .collect(),
        ),
        Type::List(list) => HiveType::Array(convert(&list.element_field).into()),
        Type::Map(map) => HiveType::Map(
            convert(&map.key_field).into(),
            convert(&map.value_field).into(),
        ),
        Type::Variant(_) => HiveType::Binary,
    }
}

/// The columns that replace `stored` in a catalog entry.
///
/// Java names `timestamptz` by the version of its Hive client, and Hive rejects a change from one
/// name to the other. So an entry keeps the name that it has, and a new one gets Spark's.
pub(crate) fn build_columns(schema: &Schema, stored: &Columns) -> Columns {
    let zoned_name = HiveType::TimestampLocalTz.to_string();
    let is_zoned = (stored.iter()).any(|column| column.data_type.contains(&zoned_name));
    let to_column = |field: &NestedFieldRef| FieldSchema {
        comment: field.doc.as_deref().map(Into::into),
        ..FieldSchema::new(&field.name, format_type(&field.field_type, is_zoned))
    };
    schema.as_struct().fields().iter().map(to_column).collect()
}

/// Unlike `HiveType`'s `Display`, Java never quotes a field's name.
fn format_type(data_type: &Type, is_zoned: bool) -> String {
    let format = |field: &NestedFieldRef| format_type(&field.field_type, is_zoned);
    match data_type {
        Type::Primitive(_) => match to_hive_type(data_type) {
            HiveType::TimestampLocalTz if !is_zoned => HiveType::Timestamp.to_string(),
            hive_type => hive_type.to_string(),
        },
        Type::Struct(record) => {
            let fields = record.fields().iter();
            let fields = fields.map(|field| format!("{}:{}", field.name, format(field)));
            format!("struct<{}>", Vec::from_iter(fields).join(","))
        }
        Type::List(list) => format!("array<{}>", format(&list.element_field)),
        Type::Map(map) => format!(
            "map<{},{}>",
            format(&map.key_field),
            format(&map.value_field)
        ),
        Type::Variant(_) => "unknown".to_owned(),
    }
}
