//! Reads and writes the Parquet of base files, in the types of the table's Avro schema.

use std::sync::Arc;

use arrow::array::{ArrayRef, AsArray, RecordBatch, new_empty_array, new_null_array};
use arrow::datatypes::{Schema, SchemaRef};
use datafusion::common::not_impl_err;
use datafusion::error::Result;
use datafusion::parquet::arrow::arrow_reader::{ArrowReaderMetadata, ArrowReaderOptions};
use datafusion::parquet::arrow::arrow_writer::ArrowWriterOptions;
use datafusion::parquet::arrow::{ArrowSchemaConverter, ArrowWriter, ProjectionMask};
use datafusion::parquet::basic::{Compression, ConvertedType, Type as PhysicalType};
use datafusion::parquet::file::metadata::KeyValue;
use datafusion::parquet::file::properties::{EnabledStatistics, WriterProperties};
use datafusion::parquet::schema::types::{SchemaDescriptor, Type, TypePtr};

use super::bloom::KeySummary;
use super::incoming::to_file_type;
use crate::hudi::avro::{Column, META_COLUMNS};
use crate::read::read_conventions;
use crate::types::columns::find_name;
use crate::types::convert::{Conventions, convert_nested};
use crate::write::{FOOTER_PROPERTIES, get_decimal_length, reset_column_orders};

pub(super) const BATCH_ROW_COUNT: usize = 8192;
pub(super) const COMMIT_TIME_INDEX: usize = 0;
pub(super) const SEQUENCE_NUMBER_INDEX: usize = 1;
pub(super) const RECORD_KEY_INDEX: usize = 2;
const MAX_ROW_GROUP_SIZE: usize = 64 << 20;

pub(super) fn get_reader_options() -> ArrowReaderOptions {
    ArrowReaderOptions::new().with_skip_arrow_metadata(true)
}

/// Takes some of the table's columns from a file that may have an older schema.
pub(super) struct ColumnReader {
    pub(super) mask: ProjectionMask,
    /// Each with its index in a projected batch, if the file has it.
    columns: Vec<(Column, Option<usize>)>,
    conventions: Conventions,
}

impl ColumnReader {
    /// Rejects a file that does not have valid values for `columns`.
    pub(super) fn new(file: &ArrowReaderMetadata, columns: Vec<Column>) -> Result<Self> {
        let (fields, leaves) = (file.schema().fields(), file.parquet_schema().columns());
        if leaves
            .iter()
            .any(|leaf| leaf.physical_type() == PhysicalType::INT96)
        {
            return not_impl_err!("it has INT96 timestamps");
        } else if fields.find("_hoodie_operation").is_some() {
            return not_impl_err!("it has a changelog (changelog.enabled)");
        }
        let find_field = |column: &Column| {
            find_name(
                fields.iter().map(|field| field.name().as_str()),
                &column.name,
            )
        };
        let mut roots: Vec<_> = columns.iter().filter_map(find_field).collect();
        roots.sort_unstable();
        roots.dedup();
        let conventions = read_conventions(file.metadata(), None)?;
        let mut sources = Vec::new();
        for column in columns {
            let root = find_field(&column);
            match root {
                Some(root) => {
                    _ = convert_column(
                        &new_empty_array(fields[root].data_type()),
                        &column,
                        &conventions,
                    )?
                }
                None if column.field.is_nullable() && !META_COLUMNS.contains(&&*column.name) => {}
                None => return not_impl_err!("it lacks the column {:?}", column.name),
            }
            sources.push((
                column,
                root.and_then(|root| roots.binary_search(&root).ok()),
            ));
        }
        Ok(Self {
            mask: ProjectionMask::roots(file.parquet_schema(), roots),
            columns: sources,
            conventions,
        })
    }

    /// `batch` was read with `self.mask`.
    pub(super) fn convert(&self, batch: &RecordBatch) -> Result<Vec<ArrayRef>> {
        let convert = |(column, index): &(Column, Option<usize>)| match index {
            Some(index) => convert_column(batch.column(*index), column, &self.conventions),
            None => Ok(new_null_array(column.field.data_type(), batch.num_rows())),
        };
        self.columns.iter().map(convert).collect()
    }
}

fn convert_column(
    array: &ArrayRef,
    column: &Column,
    conventions: &Conventions,
) -> Result<ArrayRef> {
    let is_julian = conventions.julian_dates || conventions.julian_timestamps;
    if array.data_type() == column.field.data_type() && !is_julian {
        return Ok(array.clone());
    }
    let converted = convert_nested(array, &column.hive_type, conventions);
    let converted = converted.and_then(|array| to_file_type(&array, column, None));
    converted.map_err(|error| error.context(format!("column {:?}", column.name)))
}

/// Builds one base file in memory.
pub(super) struct BaseFileWriter {
    writer: ArrowWriter<Vec<u8>>,
    schema: SchemaRef,
    leaf_count: usize,
    keys: KeySummary,
}

impl BaseFileWriter {
    pub(super) fn new(
        schema: &SchemaRef,
        compression: Compression,
        row_count: usize,
    ) -> Result<Self> {
        let parquet_schema = build_parquet_schema(schema)?;
        let footer =
            FOOTER_PROPERTIES.map(|(key, value)| KeyValue::new(key.into(), value.to_owned()));
        let mut properties = WriterProperties::builder()
            .set_compression(compression)
            .set_max_row_group_bytes(Some(MAX_ROW_GROUP_SIZE))
            .set_key_value_metadata(Some(footer.into()));
        for index in [SEQUENCE_NUMBER_INDEX, RECORD_KEY_INDEX] {
            properties =
                properties.set_column_dictionary_enabled(META_COLUMNS[index].into(), false);
        }
        for leaf in parquet_schema.columns() {
            // A range of floats would omit NaN, which is the largest value for Hive and Spark.
            if matches!(
                leaf.physical_type(),
                PhysicalType::FLOAT | PhysicalType::DOUBLE
            ) {
                properties = properties
                    .set_column_statistics_enabled(leaf.path().clone(), EnabledStatistics::None);
            }
        }
        let leaf_count = parquet_schema.num_columns();
        let options = ArrowWriterOptions::new()
            .with_properties(properties.build())
            .with_parquet_schema(parquet_schema)
            .with_skip_arrow_metadata(true);
        Ok(Self {
            writer: ArrowWriter::try_new_with_options(Vec::new(), schema.clone(), options)?,
            schema: schema.clone(),
            leaf_count,
            keys: KeySummary::new(row_count),
        })
    }

    /// `columns` starts with the meta columns.
    pub(super) fn write(&mut self, columns: Vec<ArrayRef>) -> Result<()> {
        self.keys.add_keys(columns[RECORD_KEY_INDEX].as_string());
        Ok(self
            .writer
            .write(&RecordBatch::try_new(self.schema.clone(), columns)?)?)
    }

    pub(super) fn finish(mut self) -> Result<Vec<u8>> {
        for entry in self.keys.into_footer_entries() {
            self.writer.append_key_value_metadata(entry);
        }
        let mut contents = self.writer.into_inner()?;
        reset_column_orders(&mut contents, self.leaf_count)?;
        Ok(contents)
    }
}

fn build_parquet_schema(schema: &Schema) -> Result<SchemaDescriptor> {
    let converted = ArrowSchemaConverter::new()
        .schema_root("schema")
        .convert(schema)?;
    Ok(SchemaDescriptor::new(use_fixed_decimals(
        &converted.root_schema_ptr(),
    )?))
}

/// Arrow would store a short decimal as an integer, which Avro's reader does not take for `fixed`.
fn use_fixed_decimals(node: &TypePtr) -> Result<TypePtr> {
    let basic_info = node.get_basic_info().clone();
    Ok(Arc::new(match &**node {
        Type::GroupType { fields, .. } => Type::GroupType {
            basic_info,
            fields: fields
                .iter()
                .map(use_fixed_decimals)
                .collect::<Result<_>>()?,
        },
        &Type::PrimitiveType {
            precision, scale, ..
        } if basic_info.converted_type() == ConvertedType::DECIMAL => Type::PrimitiveType {
            basic_info,
            physical_type: PhysicalType::FIXED_LEN_BYTE_ARRAY,
            type_length: get_decimal_length(precision as u8),
            precision,
            scale,
        },
        other => other.clone(),
    }))
}
