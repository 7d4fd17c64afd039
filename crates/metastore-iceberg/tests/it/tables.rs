//! Creates, writes and reads tables through iceberg-rust.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use futures_util::TryStreamExt;
use iceberg::arrow::{RecordBatchPartitionSplitter, schema_to_arrow_schema};
use iceberg::spec::{
    DataFile, DataFileFormat, NestedField, PartitionKey, PrimitiveType, Schema, Struct, Type,
};
use iceberg::table::Table;
use iceberg::transaction::{AddColumn, ApplyTransactionAction, Transaction};
use iceberg::writer::base_writer::data_file_writer::DataFileWriterBuilder;
use iceberg::writer::file_writer::ParquetWriterBuilder;
use iceberg::writer::file_writer::location_generator::{
    DefaultFileNameGenerator, DefaultLocationGenerator,
};
use iceberg::writer::file_writer::rolling_writer::RollingFileWriterBuilder;
use iceberg::writer::{IcebergWriter, IcebergWriterBuilder};
use iceberg::{Catalog, NamespaceIdent, Result, TableCreation, TableIdent};

use crate::arrow_array::cast::AsArray;
use crate::arrow_array::types::Int64Type;
use crate::arrow_array::{ArrayRef, Int64Array, RecordBatch, StringArray};
use crate::parquet::file::properties::WriterProperties;

/// Small, so that a file of a few rows has several row groups.
const ROW_GROUP_ROW_COUNT: usize = 4;

/// Parses `namespace.table`.
pub(crate) fn parse_name(name: &str) -> TableIdent {
    TableIdent::from_strs(name.split('.')).unwrap()
}

pub(crate) fn to_map(pairs: &[(&str, &str)]) -> HashMap<String, String> {
    pairs
        .iter()
        .map(|(key, value)| (key.to_string(), value.to_string()))
        .collect()
}

/// Creates a namespace whose tables are under `directory`.
pub(crate) async fn create_namespace(catalog: &dyn Catalog, name: &str, directory: &Path) {
    let properties = to_map(&[("location", &format!("file:{}", directory.display()))]);
    let name = NamespaceIdent::new(name.to_owned());
    catalog.create_namespace(&name, properties).await.unwrap();
}

/// A table of the columns `id` and `name`.
pub(crate) fn build_creation(name: &str, properties: &[(&str, &str)]) -> TableCreation {
    let fields = [
        NestedField::optional(1, "id", Type::Primitive(PrimitiveType::Long)).into(),
        NestedField::optional(2, "name", Type::Primitive(PrimitiveType::String)).into(),
    ];
    TableCreation::builder()
        .name(name.to_owned())
        .schema(Schema::builder().with_fields(fields).build().unwrap())
        .properties(to_map(properties))
        .build()
}

pub(crate) async fn create_table(
    catalog: &dyn Catalog,
    name: &str,
    properties: &[(&str, &str)],
) -> Result<Table> {
    let name = parse_name(name);
    catalog
        .create_table(name.namespace(), build_creation(name.name(), properties))
        .await
}

/// Writes a file for each partition that the rows are in.
pub(crate) async fn write_files(table: &Table, columns: Vec<ArrayRef>) -> Vec<DataFile> {
    let (schema, spec) = (
        table.current_schema_ref(),
        table.metadata().default_partition_spec(),
    );
    let batch =
        RecordBatch::try_new(schema_to_arrow_schema(&schema).unwrap().into(), columns).unwrap();
    let parts = if spec.is_unpartitioned() {
        vec![(
            PartitionKey::new((**spec).clone(), schema.clone(), Struct::empty()),
            batch,
        )]
    } else {
        let splitter = RecordBatchPartitionSplitter::try_new_with_computed_values(
            schema.clone(),
            spec.clone(),
        );
        splitter.unwrap().split(&batch).unwrap()
    };
    let properties =
        WriterProperties::builder().set_max_row_group_row_count(Some(ROW_GROUP_ROW_COUNT));
    let prefix = format!("{:016x}", fastrand::u64(..));
    let builder = DataFileWriterBuilder::new(RollingFileWriterBuilder::new_with_default_file_size(
        ParquetWriterBuilder::new(properties.build(), schema),
        table.file_io().clone(),
        DefaultLocationGenerator::new(table.metadata()).unwrap(),
        DefaultFileNameGenerator::new(prefix, None, DataFileFormat::Parquet),
    ));
    let mut files = Vec::new();
    for (key, batch) in parts {
        let mut writer = builder.build(Some(key)).await.unwrap();
        writer.write(batch).await.unwrap();
        files.extend(writer.close().await.unwrap());
    }
    files
}

/// Writes the row of `id`: its name is `n<id>`, and each added column has `10 * id`.
pub(crate) async fn write_row(table: &Table, id: i64) -> Vec<DataFile> {
    let mut columns: Vec<ArrayRef> = vec![
        Arc::new(Int64Array::from(vec![id])),
        Arc::new(StringArray::from(vec![format!("n{id}")])),
    ];
    let column_count = table.metadata().current_schema().as_struct().fields().len();
    columns.resize(column_count, Arc::new(Int64Array::from(vec![10 * id])));
    write_files(table, columns).await
}

/// Appends without iceberg-rust's check for duplicate files, which would hide a repeated commit.
pub(crate) async fn append_files(
    catalog: &dyn Catalog,
    table: &Table,
    files: Vec<DataFile>,
) -> Result<Table> {
    let transaction = Transaction::new(table);
    let append = transaction.fast_append().with_check_duplicate(false);
    append
        .add_data_files(files)
        .apply(transaction)?
        .commit(catalog)
        .await
}

pub(crate) async fn append_row(catalog: &dyn Catalog, table: &Table, id: i64) -> Result<Table> {
    append_files(catalog, table, write_row(table, id).await).await
}

pub(crate) async fn add_column(catalog: &dyn Catalog, table: &Table, name: &str) -> Result<Table> {
    let transaction = Transaction::new(table);
    let column = AddColumn::optional(name, Type::Primitive(PrimitiveType::Long));
    transaction
        .update_schema()
        .add_column(column)
        .apply(transaction)?
        .commit(catalog)
        .await
}

/// The sorted values of the column `id`.
pub(crate) async fn read_ids(table: &Table) -> Vec<i64> {
    let scan = table.scan().select(["id"]).build().unwrap();
    let batches: Vec<_> = scan.to_arrow().await.unwrap().try_collect().await.unwrap();
    let columns = batches
        .iter()
        .map(|batch| batch.column(0).as_primitive::<Int64Type>());
    let mut ids: Vec<_> = columns.flatten().flatten().collect();
    ids.sort_unstable();
    ids
}
