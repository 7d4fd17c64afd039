//! The columns of a table as DataFusion sees them.

use std::sync::Arc;

use arrow::datatypes::{DataType, Field, FieldRef, Schema, SchemaRef};
use datafusion::datasource::table_schema::TableSchema;
use metastore::sql::ConnectorColumn;
use metastore::types::StructField;
use metastore::{HiveType, Result, lakehouse};

/// A column with its declared name and type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TableColumn {
    pub(crate) name: String,
    pub(crate) hive_type: HiveType,
}

impl TableColumn {
    pub(crate) fn parse(field: &lakehouse::Field) -> Result<Self> {
        Ok(Self {
            name: field.name.clone(),
            hive_type: field.hive_type()?,
        })
    }

    /// DataFusion compares names exactly, so they are in lower case, as in a normalized statement.
    fn to_field(&self) -> Result<FieldRef> {
        let data_type = get_column_type(&self.hive_type)?;
        Ok(Field::new(self.name.to_lowercase(), data_type, true).into())
    }
}

/// The data columns of a table, followed by its partition keys.
#[derive(Debug)]
pub(crate) struct TableColumns {
    pub(crate) data: Vec<TableColumn>,
    pub(crate) keys: Vec<TableColumn>,
    pub(crate) schema: TableSchema,
}

impl TableColumns {
    pub(crate) fn new(schema: &lakehouse::Schema) -> Result<Self> {
        let columns = schema.fields.iter().map(TableColumn::parse);
        let mut data = columns.collect::<Result<Vec<_>>>()?;
        let take_key = |name: &String| {
            let index = find_name(data.iter().map(|column| column.name.as_str()), name)?;
            Some(data.remove(index))
        };
        let keys = schema.partition_keys.iter().filter_map(take_key).collect();
        Self::from_columns(data, keys)
    }

    /// The columns of an unpartitioned table of a Flink connector.
    pub(crate) fn from_connector(columns: &[ConnectorColumn]) -> Result<Self> {
        let columns = columns.iter().map(|column| TableColumn {
            name: column.name.clone(),
            hive_type: column.hive_type.clone(),
        });
        Self::from_columns(columns.collect(), Vec::new())
    }

    pub(crate) fn from_columns(data: Vec<TableColumn>, keys: Vec<TableColumn>) -> Result<Self> {
        let to_fields = |columns: &[TableColumn]| -> Result<Vec<_>> {
            columns.iter().map(TableColumn::to_field).collect()
        };
        let schema = TableSchema::builder(Arc::new(Schema::new(to_fields(&data)?)))
            .with_table_partition_cols(to_fields(&keys)?)
            .build();
        Ok(Self { data, keys, schema })
    }

    pub(crate) fn get_arrow_schema(&self) -> SchemaRef {
        self.schema.table_schema().clone()
    }
}

/// The Arrow type of a column. Strings are views, as in DataFusion's own tables.
pub(crate) fn get_column_type(hive_type: &HiveType) -> Result<DataType> {
    Ok(match get_nested_type(hive_type)? {
        DataType::Utf8 => DataType::Utf8View,
        other => other,
    })
}

/// The Arrow type of a value inside an array, map or struct.
pub(crate) fn get_nested_type(hive_type: &HiveType) -> Result<DataType> {
    lowercase_field_names(hive_type).to_arrow()
}

fn lowercase_field_names(hive_type: &HiveType) -> HiveType {
    let lowercase = |inner| Box::new(lowercase_field_names(inner));
    match hive_type {
        HiveType::Array(element) => HiveType::Array(lowercase(element)),
        HiveType::Map(key, value) => HiveType::Map(lowercase(key), lowercase(value)),
        HiveType::Struct(fields) => {
            let fields = fields.iter().map(|field| {
                StructField::new(field.name.to_lowercase(), *lowercase(&field.hive_type))
            });
            HiveType::Struct(fields.collect())
        }
        other => other.clone(),
    }
}

/// The index of `name` in `names`: an exact match, or else the first that differs only in case.
pub(crate) fn find_name<'a>(
    mut names: impl Iterator<Item = &'a str> + Clone,
    name: &str,
) -> Option<usize> {
    let lowercase = |text: &'a str| text.chars().flat_map(char::to_lowercase);
    names.clone().position(|other| other == name).or_else(|| {
        names.position(|other| lowercase(other).eq(name.chars().flat_map(char::to_lowercase)))
    })
}
