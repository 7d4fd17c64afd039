//! Parquet in the forms that Hive 2.3 reads: INT96 timestamps and fixed-length decimals.
//!
//! Arrow's writer cannot encode INT96. Its pages are the same as those of a 12-byte array, so
//! timestamps are encoded as that, and each column chunk then gets the INT96 descriptor.

use std::sync::Arc;

use arrow::array::{Array, ArrayRef, AsArray, FixedSizeBinaryArray, RecordBatch, new_empty_array};
use arrow::datatypes::{Field, Schema, TimestampMicrosecondType};
use datafusion::common::config::ConfigOptions;
use datafusion::common::{internal_err, not_impl_err, plan_err};
use datafusion::error::Result;
use datafusion::parquet::arrow::arrow_writer::{
    ArrowColumnChunk, ArrowRowGroupWriterFactory, compute_leaves,
};
use datafusion::parquet::basic::{Compression, LogicalType, Repetition, Type as PhysicalType};
use datafusion::parquet::file::metadata::{ColumnChunkMetaData, KeyValue};
use datafusion::parquet::file::properties::{EnabledStatistics, WriterProperties};
use datafusion::parquet::file::writer::SerializedFileWriter;
use datafusion::parquet::schema::types::{ColumnDescPtr, SchemaDescriptor, Type, TypePtr};
use jiff::tz::{AmbiguousOffset, TimeZone};
use metastore::{HiveType, StringMap};

use super::columns::map_leaves;
use super::encoder::FileEncoder;
use crate::types::calendar::{MICROS_PER_DAY, MICROS_PER_SECOND, get_session_zone, to_civil};
use crate::types::columns::{TableColumn, get_nested_type};
use crate::types::to_datafusion_error;

const INT96_LENGTH: usize = 12;
const JULIAN_DAY_OF_EPOCH: i64 = 2_440_588;
/// An estimate of the metadata that a file's writer keeps for each column chunk.
const CHUNK_METADATA_SIZE: usize = 1024;
/// The file writer's own buffer.
const WRITER_BUFFER_SIZE: usize = 8192;

/// Hive 2.3 converts timestamps from UTC only if the writer's name starts with `parquet-mr`.
const ZONED_WRITER_NAME: &str = concat!(
    "parquet-mr-compatible metastore version ",
    env!("CARGO_PKG_VERSION"),
    " (build none)"
);
/// Tells Hive and Spark that dates are in the proleptic Gregorian calendar. Spark 3 fails on old
/// dates in a file that has no version from 3.1 on.
pub(crate) const FOOTER_PROPERTIES: [(&str, &str); 2] = [
    ("writer.date.proleptic", "true"),
    ("org.apache.spark.version", "3.1.0"),
];

#[derive(Debug)]
pub(super) struct ParquetEncoder {
    columns: Vec<(HiveType, Field)>,
    /// The session's zone, from which timestamps are converted to UTC. `None` is UTC.
    zone: Option<TimeZone>,
    file_schema: SchemaDescriptor,
    properties: Arc<WriterProperties>,
    column_writers: ArrowRowGroupWriterFactory,
}

impl ParquetEncoder {
    pub(super) fn new(
        columns: &[TableColumn],
        table_properties: &StringMap,
        options: &ConfigOptions,
    ) -> Result<Self> {
        let file_schema = SchemaDescriptor::new(build_schema(columns, PhysicalType::INT96)?);
        let zone = get_session_zone(options)?;
        let zone_name = options.execution.time_zone.as_ref();
        let zone_name = zone_name.map_or("UTC", |name| name.as_str());
        let footer = (FOOTER_PROPERTIES.into_iter())
            .chain([("writer.time.zone", zone_name)])
            .map(|(key, value)| KeyValue::new(key.into(), value.to_owned()));
        let mut properties = WriterProperties::builder()
            .set_compression(get_compression(table_properties)?)
            .set_key_value_metadata(Some(footer.collect()));
        if zone.is_some() {
            properties = properties.set_created_by(ZONED_WRITER_NAME.to_owned());
        }
        for leaf in file_schema.columns() {
            // The order of the bytes is not that of the times. A range of floats would omit NaN,
            // which is the largest value for Hive and Spark.
            if matches!(
                leaf.physical_type(),
                PhysicalType::INT96 | PhysicalType::FLOAT | PhysicalType::DOUBLE
            ) {
                properties = properties
                    .set_column_statistics_enabled(leaf.path().clone(), EnabledStatistics::None);
            }
        }
        let properties = Arc::new(properties.build());

        let mut fields = Vec::new();
        for TableColumn { name, hive_type } in columns {
            let empty = new_empty_array(&get_nested_type(hive_type).map_err(to_datafusion_error)?);
            let encoded = encode_timestamps(&empty, hive_type, None)?;
            fields.push(Field::new(name, encoded.data_type().clone(), true));
        }
        let page_schema = build_schema(columns, PhysicalType::FIXED_LEN_BYTE_ARRAY)?;
        let column_writers = ArrowRowGroupWriterFactory::try_new(
            &SerializedFileWriter::new(std::io::sink(), page_schema, properties.clone())?,
            Arc::new(Schema::new(fields.clone())),
        )?;
        let types = columns.iter().map(|column| column.hive_type.clone());
        Ok(Self {
            columns: types.zip(fields).collect(),
            zone,
            file_schema,
            properties,
            column_writers,
        })
    }
}

impl FileEncoder for ParquetEncoder {
    /// A row group.
    type Block = Vec<ArrowColumnChunk>;
    type File = SerializedFileWriter<Vec<u8>>;

    const EXTENSION: &str = ".parquet";

    fn encode_block(&self, rows: &RecordBatch) -> Result<Self::Block> {
        let writers = self.column_writers.create_column_writers(0)?;
        let mut writers = writers.into_iter().zip(self.file_schema.columns());
        let mut chunks = Vec::new();
        for (array, (hive_type, field)) in rows.columns().iter().zip(&self.columns) {
            let array = encode_timestamps(array, hive_type, self.zone.as_ref())?;
            let leaves = compute_leaves(field, &array)?;
            for (leaf, (mut writer, descriptor)) in leaves.into_iter().zip(&mut writers) {
                writer.write(&leaf)?;
                let mut chunk = writer.close()?;
                if descriptor.physical_type() == PhysicalType::INT96 {
                    let metadata = &mut chunk.close_mut().metadata;
                    *metadata = replace_descriptor(metadata, descriptor.clone())?;
                }
                chunks.push(chunk);
            }
        }
        Ok(chunks)
    }

    fn create_file(&self) -> Result<Self::File> {
        let schema = self.file_schema.root_schema_ptr();
        Ok(SerializedFileWriter::new(
            Vec::new(),
            schema,
            self.properties.clone(),
        )?)
    }

    fn append_block(&self, file: &mut Self::File, block: Self::Block) -> Result<usize> {
        let mut overhead = block.len() * CHUNK_METADATA_SIZE;
        if file.flushed_row_groups().is_empty() {
            overhead += WRITER_BUFFER_SIZE;
        }
        let initial_size = file.bytes_written();
        let mut row_group = file.next_row_group()?;
        for chunk in block {
            chunk.append_to_row_group(&mut row_group)?;
        }
        row_group.close()?;
        Ok(file.bytes_written() - initial_size + overhead)
    }

    fn finish_file(&self, file: Self::File) -> Result<Vec<u8>> {
        let mut contents = file.into_inner()?;
        reset_column_orders(&mut contents, self.file_schema.num_columns())?;
        Ok(contents)
    }
}

/// Gives every column the order `TYPE_ORDER`. The writer has no option for that, and Hive fails on
/// a column with one of the newer orders of floats and INT96.
///
/// The orders are the footer's last field. Each is a union of empty structs in Thrift's compact
/// protocol: a byte with the field's id and type, and two stop bytes.
pub(crate) fn reset_column_orders(contents: &mut [u8], column_count: usize) -> Result<()> {
    /// The footer's stop byte, its length and `PAR1`.
    const TRAILER_LENGTH: usize = 9;
    const TYPE_ORDER: [u8; 3] = [0x1c, 0, 0];
    let end = contents.len() - TRAILER_LENGTH;
    let orders = &mut contents[end - column_count * TYPE_ORDER.len()..end];
    for order in orders.as_chunks_mut().0 {
        let [0x1c | 0x2c | 0x3c, 0, 0] = *order else {
            return internal_err!("the Parquet footer does not end with its column orders");
        };
        *order = TYPE_ORDER;
    }
    Ok(())
}

fn get_compression(properties: &StringMap) -> Result<Compression> {
    let keys = ["compression", "parquet.compression"];
    let codec = keys.iter().find_map(|key| properties.get(key));
    Ok(
        match codec.unwrap_or("snappy").trim().to_lowercase().as_str() {
            "snappy" => Compression::SNAPPY,
            "gzip" => Compression::GZIP(Default::default()),
            "zstd" => Compression::ZSTD(Default::default()),
            "uncompressed" | "none" => Compression::UNCOMPRESSED,
            other => {
                return not_impl_err!(
                    "parquet.compression is {other:?}; use SNAPPY, GZIP, ZSTD or UNCOMPRESSED"
                );
            }
        },
    )
}

fn encode_timestamps(
    array: &ArrayRef,
    hive_type: &HiveType,
    zone: Option<&TimeZone>,
) -> Result<ArrayRef> {
    map_leaves(array, hive_type, &|leaf, leaf_type| match leaf_type {
        HiveType::Timestamp => encode_int96(leaf, zone),
        _ => Ok(leaf.clone()),
    })
}

/// The offset of a local time. An ambiguous or skipped time has the earlier offset, as in Java.
fn get_offset_micros(local_micros: i64, zone: &TimeZone) -> i64 {
    let time = to_civil(local_micros).unwrap_or(match local_micros {
        ..0 => jiff::civil::DateTime::MIN,
        _ => jiff::civil::DateTime::MAX,
    });
    let (AmbiguousOffset::Unambiguous { offset }
    | AmbiguousOffset::Gap { before: offset, .. }
    | AmbiguousOffset::Fold { before: offset, .. }) = zone.to_ambiguous_timestamp(time).offset();
    i64::from(offset.seconds()) * MICROS_PER_SECOND
}

/// An instant becomes the nanoseconds of its day and then the Julian day, both little-endian.
fn encode_int96(array: &ArrayRef, zone: Option<&TimeZone>) -> Result<ArrayRef> {
    let mut bytes = Vec::with_capacity(array.len() * INT96_LENGTH);
    for &local in array.as_primitive::<TimestampMicrosecondType>().values() {
        let micros = local.saturating_sub(zone.map_or(0, |zone| get_offset_micros(local, zone)));
        let day = micros.div_euclid(MICROS_PER_DAY) + JULIAN_DAY_OF_EPOCH;
        bytes.extend((micros.rem_euclid(MICROS_PER_DAY) * 1000).to_le_bytes());
        bytes.extend((day as i32).to_le_bytes());
    }
    let nulls = array.nulls().cloned();
    Ok(Arc::new(FixedSizeBinaryArray::try_new(
        INT96_LENGTH as i32,
        bytes.into(),
        nulls,
    )?))
}

fn replace_descriptor(
    metadata: &ColumnChunkMetaData,
    descriptor: ColumnDescPtr,
) -> Result<ColumnChunkMetaData> {
    let builder = ColumnChunkMetaData::builder(descriptor)
        .set_compression_codec(metadata.compression_codec())
        .set_encodings_mask(*metadata.encodings_mask())
        .set_total_compressed_size(metadata.compressed_size())
        .set_total_uncompressed_size(metadata.uncompressed_size())
        .set_num_values(metadata.num_values())
        .set_data_page_offset(metadata.data_page_offset())
        .set_dictionary_page_offset(metadata.dictionary_page_offset());
    Ok(builder.build()?)
}

/// The fewest bytes that hold `precision` digits and a sign.
pub(crate) fn get_decimal_length(precision: u8) -> i32 {
    let bit_count = (10_u128.pow(precision.into()) - 1).ilog2() + 2;
    bit_count.div_ceil(8) as i32
}

fn build_schema(columns: &[TableColumn], timestamp_type: PhysicalType) -> Result<TypePtr> {
    let fields = columns.iter().map(|column| {
        build_type(
            &column.name,
            &column.hive_type,
            Repetition::OPTIONAL,
            timestamp_type,
        )
    });
    let root = Type::group_type_builder("schema").with_fields(fields.collect::<Result<_>>()?);
    Ok(root.build()?.into())
}

fn build_type(
    name: &str,
    hive_type: &HiveType,
    repetition: Repetition,
    timestamp_type: PhysicalType,
) -> Result<TypePtr> {
    use {HiveType as T, LogicalType as L, PhysicalType as P};
    let build_child = |name, child| build_type(name, child, Repetition::OPTIONAL, timestamp_type);
    let build_group = |name, repetition, logical_type, fields| -> Result<TypePtr> {
        let group = Type::group_type_builder(name).with_repetition(repetition);
        Ok(group
            .with_logical_type(logical_type)
            .with_fields(fields)
            .build()?
            .into())
    };
    let primitive =
        |physical| Type::primitive_type_builder(name, physical).with_repetition(repetition);
    let annotated = |physical, logical| primitive(physical).with_logical_type(Some(logical));
    let builder = match hive_type {
        T::Array(element) => {
            let fields = vec![build_child("element", element)?];
            let list = build_group("list", Repetition::REPEATED, None, fields)?;
            return build_group(name, repetition, Some(L::List), vec![list]);
        }
        T::Map(key, value) => {
            let key = build_type("key", key, Repetition::REQUIRED, timestamp_type)?;
            let fields = vec![key, build_child("value", value)?];
            let entries = build_group("key_value", Repetition::REPEATED, None, fields)?;
            return build_group(name, repetition, Some(L::Map), vec![entries]);
        }
        T::Struct(fields) => {
            let fields = fields
                .iter()
                .map(|field| build_child(&field.name, &field.hive_type));
            return build_group(name, repetition, None, fields.collect::<Result<_>>()?);
        }
        T::Boolean => primitive(P::BOOLEAN),
        T::TinyInt => annotated(P::INT32, L::integer(8, true)),
        T::SmallInt => annotated(P::INT32, L::integer(16, true)),
        T::Int => primitive(P::INT32),
        T::BigInt => primitive(P::INT64),
        T::Float => primitive(P::FLOAT),
        T::Double => primitive(P::DOUBLE),
        T::Decimal { precision, scale } => {
            let length = get_decimal_length(*precision);
            let (precision, scale) = (i32::from(*precision), i32::from(*scale));
            annotated(P::FIXED_LEN_BYTE_ARRAY, L::decimal(scale, precision))
                .with_length(length)
                .with_precision(precision)
                .with_scale(scale)
        }
        T::String | T::Char(_) | T::Varchar(_) => annotated(P::BYTE_ARRAY, L::String),
        T::Binary => primitive(P::BYTE_ARRAY),
        T::Date => annotated(P::INT32, L::Date),
        T::Timestamp if timestamp_type == P::INT96 => primitive(P::INT96),
        T::Timestamp => primitive(timestamp_type).with_length(INT96_LENGTH as i32),
        other => return plan_err!("Parquet has no type for {other}"),
    };
    Ok(builder.build()?.into())
}
