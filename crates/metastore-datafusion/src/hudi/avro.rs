//! A table's Avro schema.

use std::collections::HashMap;
use std::sync::Arc;

use arrow::datatypes::{DataType, Field, FieldRef, Fields, TimeUnit};
use metastore::types::StructField;
use metastore::{Error, HiveType, Result, lakehouse};
use serde_json::{Value, json};

use crate::types::columns::TableColumn;
use crate::write::get_decimal_length;

/// The columns with which every base file starts.
pub(super) const META_COLUMNS: [&str; 5] = [
    "_hoodie_commit_time",
    "_hoodie_commit_seqno",
    "_hoodie_record_key",
    "_hoodie_partition_path",
    "_hoodie_file_name",
];
/// Each reuse of a named type can double the size of a schema.
const MAX_TYPE_COUNT: usize = 1 << 20;
/// A record can contain itself.
const MAX_DEPTH: usize = 64;

/// A column, without the meta columns.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Column {
    pub(super) name: String,
    pub(super) hive_type: HiveType,
    pub(super) comment: Option<String>,
    /// Its exact type in a base file.
    pub(super) field: FieldRef,
    /// An Avro type in it that we can read and cannot write.
    pub(super) unwritable_type: Option<String>,
}

impl Column {
    pub(super) fn new_string(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            hive_type: HiveType::String,
            comment: None,
            field: Field::new(name, DataType::Utf8, true).into(),
            unwritable_type: None,
        }
    }

    pub(super) fn to_table_column(&self) -> TableColumn {
        TableColumn {
            name: self.name.clone(),
            hive_type: self.hive_type.clone(),
        }
    }

    pub(super) fn to_catalog_field(&self) -> lakehouse::Field {
        lakehouse::Field {
            nullable: self.field.is_nullable(),
            comment: self.comment.clone(),
            ..lakehouse::Field::new(&self.name, &self.hive_type)
        }
    }
}

/// The columns of the Avro record `schema`.
pub(super) fn parse_columns(schema: &str) -> Result<Vec<Column>> {
    let record: Value = serde_json::from_str(schema)
        .map_err(|error| Error::invalid_input(format!("invalid Avro schema: {error}")))?;
    let mut parser = Parser::default();
    let (namespace, mut columns) = (parser.define_name(&record, ""), Vec::new());
    for json in get_fields(&record)? {
        let name = json["name"].as_str().unwrap_or_default();
        let parsed = parser.parse_field(name, &json["type"], &namespace, 0);
        let (field, hive_type) =
            parsed.map_err(|error| error.with_note(format!("the column is {name:?}")))?;
        columns.push(Column {
            name: name.to_owned(),
            hive_type,
            comment: json["doc"]
                .as_str()
                .filter(|text| !text.is_empty())
                .map(str::to_owned),
            field,
            unwritable_type: parser.unwritable_type.take(),
        });
    }
    columns.retain(|column| !META_COLUMNS.contains(&&*column.name));
    Ok(columns)
}

fn get_fields(record: &Value) -> Result<&Vec<Value>> {
    let fields = record["fields"].as_array();
    fields.ok_or_else(|| Error::invalid_input("invalid Avro schema: a record has no fields"))
}

#[derive(Default)]
struct Parser<'a> {
    /// Each named type by its full name, with its namespace.
    definitions: HashMap<String, (&'a Value, String)>,
    type_count: usize,
    unwritable_type: Option<String>,
}

fn qualify_name(name: &str, namespace: &str) -> String {
    match name.contains('.') || namespace.is_empty() {
        true => name.to_owned(),
        false => format!("{namespace}.{name}"),
    }
}

impl<'a> Parser<'a> {
    /// Records `definition` if it has a name, and returns the namespace of the types in it.
    fn define_name(&mut self, definition: &'a Value, enclosing: &str) -> String {
        let Some(name) = definition["name"].as_str() else {
            return enclosing.to_owned();
        };
        let name = qualify_name(name, definition["namespace"].as_str().unwrap_or(enclosing));
        let namespace = name.rsplit_once('.').unwrap_or_default().0.to_owned();
        self.definitions
            .insert(name, (definition, namespace.clone()));
        namespace
    }

    fn parse_field(
        &mut self,
        name: &str,
        json: &'a Value,
        namespace: &str,
        depth: usize,
    ) -> Result<(FieldRef, HiveType)> {
        let members = json
            .as_array()
            .map_or(std::slice::from_ref(json), Vec::as_slice);
        let [member] = *Vec::from_iter(members.iter().filter(|member| *member != "null")) else {
            return Err(Error::unsupported(format!(
                "the Avro type {json} is not supported"
            )));
        };
        let (data_type, hive_type) = self.parse_type(member, namespace, depth + 1)?;
        Ok((
            Field::new(name, data_type, members.len() > 1).into(),
            hive_type,
        ))
    }

    fn parse_type(
        &mut self,
        json: &'a Value,
        namespace: &str,
        depth: usize,
    ) -> Result<(DataType, HiveType)> {
        use {DataType as D, HiveType as T};
        self.type_count += 1;
        if self.type_count > MAX_TYPE_COUNT || depth > MAX_DEPTH {
            return Err(Error::unsupported(format!(
                "the Avro schema has more than {MAX_TYPE_COUNT} types or {MAX_DEPTH} levels"
            )));
        }
        let namespace = &self.define_name(json, namespace);
        let kind = json.as_str().or(json["type"].as_str()).unwrap_or_default();
        let utc = Some(Arc::from("+00:00"));
        Ok(match (kind, json["logicalType"].as_str()) {
            ("boolean", None) => (D::Boolean, T::Boolean),
            ("int", None) => (D::Int32, T::Int),
            ("long", None) => (D::Int64, T::BigInt),
            ("float", None) => (D::Float32, T::Float),
            ("double", None) => (D::Float64, T::Double),
            ("string", None) => (D::Utf8, T::String),
            ("bytes", None) => (D::Binary, T::Binary),
            ("int", Some("date")) => (D::Date32, T::Date),
            ("long", Some("timestamp-millis")) => {
                (D::Timestamp(TimeUnit::Millisecond, utc), T::Timestamp)
            }
            ("long", Some("timestamp-micros")) => {
                (D::Timestamp(TimeUnit::Microsecond, utc), T::Timestamp)
            }
            ("long", Some("local-timestamp-millis")) => {
                (D::Timestamp(TimeUnit::Millisecond, None), T::Timestamp)
            }
            ("long", Some("local-timestamp-micros")) => {
                (D::Timestamp(TimeUnit::Microsecond, None), T::Timestamp)
            }
            ("bytes" | "fixed", Some("decimal")) => {
                let text = format!(
                    "decimal({},{})",
                    json["precision"],
                    json["scale"].as_u64().unwrap_or(0)
                );
                let hive_type: HiveType = text.parse()?;
                let data_type = hive_type.to_arrow()?;
                // Arrow's writer gives a decimal the shortest fixed length.
                if !matches!(data_type, D::Decimal128(precision, _) if json["size"] == get_decimal_length(precision))
                {
                    self.unwritable_type = Some(json.to_string());
                }
                (data_type, hive_type)
            }
            ("enum" | "string" | "fixed", _) => {
                self.unwritable_type = Some(json.to_string());
                if kind == "fixed" {
                    (D::Binary, T::Binary)
                } else {
                    (D::Utf8, T::String)
                }
            }
            ("array", None) => {
                let (field, element) =
                    self.parse_field("element", &json["items"], namespace, depth)?;
                (D::List(field), T::Array(element.into()))
            }
            ("map", None) => {
                let (field, value) =
                    self.parse_field("value", &json["values"], namespace, depth)?;
                let fields = Fields::from(vec![Field::new("key", D::Utf8, false).into(), field]);
                let entries = Field::new_struct("key_value", fields, false);
                (
                    D::Map(entries.into(), false),
                    T::Map(T::String.into(), value.into()),
                )
            }
            ("record", None) => {
                let (mut fields, mut members) = (Vec::new(), Vec::new());
                for json in get_fields(json)? {
                    let name = json["name"].as_str().unwrap_or_default();
                    let (field, hive_type) =
                        self.parse_field(name, &json["type"], namespace, depth)?;
                    fields.push(field);
                    members.push(StructField::new(name, hive_type));
                }
                (D::Struct(fields.into()), T::Struct(members))
            }
            (name, _) => {
                let definition = self.definitions.get(&qualify_name(name, namespace));
                let Some((definition, namespace)) =
                    definition.or(self.definitions.get(name)).cloned()
                else {
                    return Err(Error::unsupported(format!(
                        "the Avro type {json} is not supported"
                    )));
                };
                self.parse_type(definition, &namespace, depth + 1)?
            }
        })
    }
}

/// A column of a new table.
pub(super) struct ColumnDefinition<'a> {
    pub(super) name: &'a str,
    pub(super) hive_type: &'a HiveType,
    pub(super) is_nullable: bool,
    pub(super) comment: Option<&'a str>,
    /// The Avro logical type of the timestamps in it.
    pub(super) timestamp_type: &'static str,
}

/// The schema of a new table, with the record names that Hudi gives.
pub(super) fn build_schema(table: &str, columns: &[ColumnDefinition]) -> Result<String> {
    let table = table.replace(|c: char| !c.is_ascii_alphanumeric() && c != '_', "__");
    let prefix = if table.starts_with(|c: char| c.is_ascii_digit()) {
        "__"
    } else {
        ""
    };
    let (name, namespace) = (
        format!("{prefix}{table}_record"),
        format!("hoodie.{prefix}{table}"),
    );
    let build = |column| {
        let field = build_field(column, &format!("{namespace}.{name}"));
        field.map_err(|error| error.with_note(format!("the column is {:?}", column.name)))
    };
    let fields = columns.iter().map(build).collect::<Result<Vec<_>>>()?;
    Ok(
        json!({"type": "record", "name": name, "namespace": namespace, "fields": fields})
            .to_string(),
    )
}

fn build_field(column: &ColumnDefinition, namespace: &str) -> Result<Value> {
    let name = column.name;
    let is_valid = name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && name
            .chars()
            .all(|c| c.is_alphabetic() || c.is_ascii_digit() || c == '_');
    if !is_valid || name.starts_with("_hoodie_") {
        return Err(Error::invalid_input(format!(
            "invalid name {name:?}: Hudi allows letters, digits and '_', with no digit or \"_hoodie_\" first"
        )));
    }
    let avro_type = build_type(column, column.hive_type, &format!("{namespace}.{name}"))?;
    let mut field = match column.is_nullable {
        true => json!({"name": name, "type": ["null", avro_type], "default": null}),
        false => json!({"name": name, "type": avro_type}),
    };
    if let Some(comment) = column.comment {
        field["doc"] = comment.into();
    }
    Ok(field)
}

fn build_type(column: &ColumnDefinition, hive_type: &HiveType, full_name: &str) -> Result<Value> {
    use HiveType as T;
    let build_nullable =
        |inner| Ok::<_, Error>(json!(["null", build_type(column, inner, full_name)?]));
    Ok(match hive_type {
        T::Boolean => json!("boolean"),
        T::TinyInt | T::SmallInt | T::Int => json!("int"),
        T::BigInt => json!("long"),
        T::Float => json!("float"),
        T::Double => json!("double"),
        T::String | T::Char(_) | T::Varchar(_) => json!("string"),
        T::Binary => json!("bytes"),
        T::Date => json!({"type": "int", "logicalType": "date"}),
        T::Timestamp => json!({"type": "long", "logicalType": column.timestamp_type}),
        T::Decimal { precision, scale } => json!({
            "type": "fixed", "name": "fixed", "namespace": full_name,
            "size": get_decimal_length(*precision),
            "logicalType": "decimal", "precision": precision, "scale": scale,
        }),
        T::Array(element) => json!({"type": "array", "items": build_nullable(element)?}),
        T::Map(key, value) if matches!(**key, T::String | T::Char(_) | T::Varchar(_)) => {
            json!({"type": "map", "values": build_nullable(value)?})
        }
        T::Struct(members) if !members.is_empty() => {
            let build_member = |member: &StructField| {
                let member = ColumnDefinition {
                    name: &member.name,
                    hive_type: &member.hive_type,
                    is_nullable: true,
                    comment: None,
                    timestamp_type: column.timestamp_type,
                };
                build_field(&member, full_name)
            };
            let fields = members
                .iter()
                .map(build_member)
                .collect::<Result<Vec<_>>>()?;
            json!({"type": "record", "name": full_name, "fields": fields})
        }
        other => return Err(Error::unsupported(format!("Hudi has no type {other}"))),
    })
}
