//! An Iceberg table as a `TableProvider`.

use std::sync::Arc;

use arrow::datatypes::{Field, Schema, SchemaRef};
use async_trait::async_trait;
use datafusion::catalog::{Session, TableProvider};
use datafusion::common::not_impl_err;
use datafusion::common::stats::Precision;
use datafusion::datasource::source::DataSourceExec;
use datafusion::error::Result;
use datafusion::logical_expr::dml::InsertOp;
use datafusion::logical_expr::{Expr, TableProviderFilterPushDown, TableType};
use datafusion::physical_plan::ExecutionPlan;
use iceberg::expr::Bind;
use iceberg::scan::FileScanTask;
use iceberg::spec::NestedFieldRef;
use iceberg::table::{StaticTable, Table};
use iceberg::{NamespaceIdent, TableIdent};
use metastore::HiveType;
use metastore::lakehouse::{Resolved, TableFormat};
use metastore::storage::Storage;
use metastore::types::StructField;
use metastore_iceberg::{FileStorage, to_hive_type};

use super::plan::{assign_splits, list_files, truncate_files};
use super::predicate::{Stage, Translator};
use super::source::{IcebergSource, convert_error};
use crate::types::calendar::get_session_zone;
use crate::types::columns::get_column_type;
use crate::types::convert::Conventions;
use crate::types::to_datafusion_error;

/// Whether `table` is an Iceberg table whose current state is in the catalog.
pub(crate) fn is_iceberg(table: &Resolved) -> bool {
    table.format() == Some(&TableFormat::Iceberg) && table.metadata_location().is_some()
}

/// The current snapshot of an Iceberg table when a statement was planned.
#[derive(Debug)]
pub(crate) struct IcebergTable {
    table: Table,
    columns: Vec<(NestedFieldRef, HiveType)>,
    schema: SchemaRef,
}

impl IcebergTable {
    pub(crate) async fn load(storage: &Arc<dyn Storage>, resolved: &Resolved) -> Result<Self> {
        let entry = resolved.table();
        let name = TableIdent::new(
            NamespaceIdent::new(entry.database().into()),
            entry.name().into(),
        );
        let location = resolved.metadata_location().unwrap_or_default();
        let file_io = FileStorage::new(storage.clone()).into();
        let table = StaticTable::from_metadata_file(location, name.clone(), file_io).await;
        let table = table
            .map_err(|error| convert_error(name, error))?
            .into_table();

        let (mut columns, mut fields) = (Vec::new(), Vec::new());
        for field in table.metadata().current_schema().as_struct().fields() {
            let hive_type = use_local_times(to_hive_type(&field.field_type));
            let data_type = get_column_type(&hive_type).map_err(to_datafusion_error)?;
            fields.push(Field::new(field.name.to_lowercase(), data_type, true));
            columns.push((field.clone(), hive_type));
        }
        Ok(Self {
            table,
            columns,
            schema: Arc::new(Schema::new(fields)),
        })
    }

    fn build_translator(&self, stage: Stage, is_utc: bool) -> Translator<'_> {
        let table = self.table.metadata();
        Translator {
            table,
            stage,
            is_utc,
        }
    }
}

/// Spark's `timestamp` is Iceberg's `timestamptz`. It is read in the session's zone, as the instants
/// of a Hive table are, so that the two can be compared.
fn use_local_times(hive_type: HiveType) -> HiveType {
    let convert = |inner: Box<HiveType>| Box::new(use_local_times(*inner));
    match hive_type {
        HiveType::TimestampLocalTz => HiveType::Timestamp,
        HiveType::Array(element) => HiveType::Array(convert(element)),
        HiveType::Map(key, value) => HiveType::Map(convert(key), convert(value)),
        HiveType::Struct(fields) => {
            let convert =
                |field: StructField| StructField::new(field.name, use_local_times(field.hive_type));
            HiveType::Struct(fields.into_iter().map(convert).collect())
        }
        other => other,
    }
}

/// The rows of whole files, which is exact unless some are deleted or left out.
fn count_rows(tasks: &[FileScanTask], is_whole_table: bool) -> Precision<usize> {
    let mut counts = tasks.iter().map(FileScanTask::record_count);
    let count = counts.try_fold(0usize, |sum, count| {
        sum.checked_add(count?.try_into().ok()?)
    });
    match count {
        Some(count) if is_whole_table && tasks.iter().all(|task| task.deletes().is_empty()) => {
            Precision::Exact(count)
        }
        Some(count) => Precision::Inexact(count),
        None => Precision::Absent,
    }
}

#[async_trait]
impl TableProvider for IcebergTable {
    fn schema(&self) -> SchemaRef {
        self.schema.clone()
    }

    fn table_type(&self) -> TableType {
        TableType::Base
    }

    fn supports_filters_pushdown(
        &self,
        filters: &[&Expr],
    ) -> Result<Vec<TableProviderFilterPushDown>> {
        Ok(vec![TableProviderFilterPushDown::Inexact; filters.len()])
    }

    async fn scan(
        &self,
        session: &dyn Session,
        projection: Option<&[usize]>,
        filters: &[Expr],
        limit: Option<usize>,
    ) -> Result<Arc<dyn ExecutionPlan>> {
        let (table, options) = (&self.table, session.config_options());
        let convert = |error| convert_error(table.identifier(), error);
        let zone = get_session_zone(options)?;
        let translate = |stage| {
            self.build_translator(stage, zone.is_none())
                .translate_all(filters)
        };
        let mut tasks = list_files(table, translate(Stage::Planning))
            .await
            .map_err(convert)?;
        let limit = limit.filter(|_| filters.is_empty());
        if let Some(limit) = limit {
            truncate_files(&mut tasks, limit);
        }
        let predicate = translate(Stage::Reading)
            .map(|predicate| predicate.bind(table.current_schema_ref(), true));
        let indexes = projection.map_or_else(|| (0..self.columns.len()).collect(), <[_]>::to_vec);
        Ok(DataSourceExec::from_data_source(IcebergSource {
            table: table.clone(),
            columns: indexes
                .iter()
                .map(|&index| self.columns[index].clone())
                .collect(),
            schema: Arc::new(self.schema.project(&indexes)?),
            predicate: predicate.transpose().map_err(convert)?,
            conventions: Conventions {
                zone,
                positional_fields: true,
                ..Conventions::default()
            },
            file_count: tasks.len(),
            row_count: count_rows(&tasks, filters.is_empty() && limit.is_none()),
            partitions: assign_splits(
                tasks,
                session.config().target_partitions(),
                options.optimizer.repartition_file_min_size as u64,
            )
            .into(),
        }))
    }

    async fn insert_into(
        &self,
        _: &dyn Session,
        _: Arc<dyn ExecutionPlan>,
        _: InsertOp,
    ) -> Result<Arc<dyn ExecutionPlan>> {
        not_impl_err!(
            "cannot insert into {}: its format is iceberg",
            self.table.identifier()
        )
    }
}
