//! What a table's history implies about its files, and so which features of iceberg-rust give
//! correct rows for them.

use iceberg::spec::{NestedField, PartitionField, PrimitiveType, TableMetadata, Transform, Type};

const NAME_MAPPING: &str = "schema.name-mapping.default";

/// Whether files may have been imported: they can lack field ids and partition columns, and have
/// other units of time.
pub(super) fn has_imported_files(table: &TableMetadata) -> bool {
    table.properties().contains_key(NAME_MAPPING)
}

/// Whether an older file may hold `field` in a narrower type. iceberg-rust compares values of two
/// types as unequal and unordered.
pub(super) fn may_be_promoted(table: &TableMetadata, field: &NestedField) -> bool {
    use PrimitiveType::{Decimal, Double, Long, Timestamp, TimestampNs};
    let is_promotion_target = matches!(
        &*field.field_type,
        Type::Primitive(Long | Double | Decimal { .. } | Timestamp | TimestampNs)
    );
    is_promotion_target && has_changed(table, field, |old| old.field_type != field.field_type)
}

pub(super) fn may_be_renamed(table: &TableMetadata, field: &NestedField) -> bool {
    has_changed(table, field, |old| old.name != field.name)
}

/// Whether any version of `field` differs, or a schema that could show that has been removed.
fn has_changed(
    table: &TableMetadata,
    field: &NestedField,
    differs: impl Fn(&NestedField) -> bool,
) -> bool {
    let schema_count = table.schemas_iter().len() as i32;
    table.schemas_iter().any(|schema| {
        schema.schema_id() >= schema_count
            || schema.field_by_id(field.id).is_some_and(|old| differs(old))
    }) || table
        .snapshots()
        .any(|snapshot| snapshot.schema_id().is_none())
}

/// The fields of all partition specs.
pub(super) fn get_partition_fields(table: &TableMetadata) -> impl Iterator<Item = &PartitionField> {
    table.partition_specs_iter().flat_map(|spec| spec.fields())
}

/// The field with `id` in the current schema, or else in the last one that had it.
pub(super) fn find_latest_field(table: &TableMetadata, id: i32) -> Option<&NestedField> {
    let schemas = table
        .schemas_iter()
        .filter(|schema| schema.field_by_id(id).is_some());
    let latest = schemas.max_by_key(|schema| {
        (
            schema.schema_id() == table.current_schema_id(),
            schema.schema_id(),
        )
    })?;
    latest.field_by_id(id).map(|field| &**field)
}

/// Whether a file may lack `field` although its rows have values. iceberg-rust's row filter then
/// takes them for NULL.
pub(super) fn may_be_implicit(table: &TableMetadata, field: &NestedField) -> bool {
    field.initial_default.is_some() || has_imported_files(table)
}

/// A column whose partition values may have two types, so that iceberg-rust would not match a
/// delete file with the data files of its partition.
pub(super) fn find_promoted_partition_source(table: &TableMetadata) -> Option<&NestedField> {
    get_partition_fields(table)
        .filter(|field| {
            matches!(
                field.transform,
                Transform::Identity | Transform::Truncate(_)
            )
        })
        .filter_map(|field| find_latest_field(table, field.source_id))
        .find(|source| may_be_promoted(table, source))
}
