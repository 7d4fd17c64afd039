//! Moves arrays from iceberg-rust's version of Arrow to DataFusion's.

use std::sync::Arc;

use arrow::array::{ArrayRef, AsArray as _, NullArray, StringArray};
use arrow::compute::cast;
use arrow::datatypes::DataType;
use arrow_array_58::Array as OldArray;
use arrow_array_58::cast::AsArray;
use datafusion::common::{exec_datafusion_err, exec_err};
use datafusion::error::Result;
use iceberg::spec::{NestedField, PrimitiveType, Type};
use parquet_58::arrow::PARQUET_FIELD_ID_META_KEY;
use uuid::Uuid;

use crate::types::import::{import_leaf, import_nulls, import_shape};
use crate::types::nested::build_struct;

/// Imports the values that a file has for `field`. A struct gets the fields of the table, which are
/// matched by id; the leaves keep the file's types.
pub(super) fn import_array(array: &dyn OldArray, field: &NestedField) -> Result<ArrayRef> {
    let nulls = import_nulls!(array);
    let mismatch = || {
        exec_datafusion_err!(
            "{} has the type {} in a file",
            field.name,
            array.data_type()
        )
    };
    match &*field.field_type {
        Type::Struct(record) => {
            let source = array.as_struct_opt().ok_or_else(mismatch)?;
            let children = record.fields().iter().map(|child| {
                let id = child.id.to_string();
                let mut stored = source.fields().iter();
                match stored.position(|stored| {
                    stored.metadata().get(PARQUET_FIELD_ID_META_KEY) == Some(&id)
                }) {
                    Some(index) => import_array(source.column(index), child),
                    None if child.initial_default.is_none() => {
                        Ok(Arc::new(NullArray::new(array.len())) as _)
                    }
                    None => exec_err!(
                        "the default value of the nested field {} is not supported",
                        child.name
                    ),
                }
            });
            let names = record.fields().iter().map(|child| child.name.as_str());
            build_struct(names, children.collect::<Result<_>>()?, nulls, array.len())
        }
        Type::List(list) => {
            let source = array.as_list_opt::<i32>().ok_or_else(mismatch)?;
            import_shape!(source, nulls)
                .build_list(import_array(source.values(), &list.element_field)?)
        }
        Type::Map(map) => {
            let source = array.as_map_opt().ok_or_else(mismatch)?;
            let keys = import_array(source.keys(), &map.key_field)?;
            import_shape!(source, nulls)
                .build_map(keys, import_array(source.values(), &map.value_field)?)
        }
        Type::Primitive(primitive) => {
            let data_type: DataType = array.data_type().to_string().parse()?;
            let imported = import_leaf!(array, data_type, nulls)?;
            match primitive {
                PrimitiveType::Time => Ok(cast(&imported, &DataType::Utf8)?),
                PrimitiveType::Uuid => {
                    let values = imported.as_fixed_size_binary_opt().ok_or_else(mismatch)?;
                    let format = |bytes| Some(Uuid::from_slice(bytes).ok()?.to_string());
                    Ok(Arc::new(StringArray::from_iter(
                        values.iter().map(|bytes| format(bytes?)),
                    )))
                }
                _ => Ok(imported),
            }
        }
        Type::Variant(_) => Err(mismatch()),
    }
}
