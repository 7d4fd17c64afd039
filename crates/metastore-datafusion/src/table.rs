//! A table of files as a `TableProvider`.

use std::sync::Arc;

use arrow::datatypes::SchemaRef;
use async_trait::async_trait;
use datafusion::catalog::{Session, TableProvider};
use datafusion::common::not_impl_err;
use datafusion::error::Result;
use datafusion::logical_expr::dml::InsertOp;
use datafusion::logical_expr::{Expr, TableProviderFilterPushDown, TableType};
use datafusion::physical_plan::ExecutionPlan;
use futures_util::TryStreamExt;
use metastore::lakehouse::{Lakehouse, Resolved, TableFormat};
use metastore::{ErrorKind, TableExt};

use crate::options::OptionMap;
use crate::pruning::{PartitionPredicate, build_filter, is_partition_condition};
use crate::read::FileScan;
use crate::types::columns::TableColumns;
use crate::types::to_datafusion_error;
use crate::write::{DEFAULT_COMMIT_INTERVAL, InsertTarget, WriteJobs};
use crate::writers::open_writer;

/// A table of Parquet, ORC, text, CSV or JSON files, as the catalog described it when a statement
/// was planned. Each scan lists the partitions and files anew.
///
/// Its columns are the data columns and then the partition keys, with names in lower case.
#[derive(Debug)]
pub struct MetastoreTable {
    lakehouse: Lakehouse,
    resolved: Resolved,
    columns: Arc<TableColumns>,
}

impl MetastoreTable {
    /// Fails if the table's schema is unknown. A table that cannot be read fails when it is
    /// scanned, so that it can still be described.
    pub fn new(lakehouse: Lakehouse, resolved: Resolved) -> Result<Self> {
        let columns = match resolved.schema().and_then(TableColumns::new) {
            Ok(columns) => Arc::new(columns),
            Err(error) => return check_readable(&resolved).and(Err(to_datafusion_error(error))),
        };
        Ok(Self {
            lakehouse,
            resolved,
            columns,
        })
    }

    /// The metastore and the storage.
    pub fn lakehouse(&self) -> &Lakehouse {
        &self.lakehouse
    }

    /// The table's catalog entry, format and declared schema.
    pub fn resolved(&self) -> &Resolved {
        &self.resolved
    }
}

/// Rejects, with the cause, a table whose files would give wrong rows.
fn check_readable(resolved: &Resolved) -> Result<()> {
    use TableFormat as F;
    let (name, layout) = (resolved.table().full_name(), resolved.layout());
    match layout.format() {
        Some(F::Parquet | F::Orc | F::Text | F::Csv | F::Json) | None => {}
        Some(F::Acid) => {
            return not_impl_err!("cannot read {name}: it is a transactional (ACID) table");
        }
        Some(F::Iceberg) if cfg!(not(feature = "iceberg")) => {
            return not_impl_err!("cannot read {name}: its format needs the feature `iceberg`");
        }
        Some(format) => return not_impl_err!("cannot read {name}: its format is {format}"),
    }
    layout.check_plain_files().map_err(to_datafusion_error)?;
    if !layout.tracks_partitions() && !layout.partition_keys().is_empty() {
        return not_impl_err!(
            "cannot read {name}: Spark does not keep its partitions in the catalog; run MSCK \
             REPAIR TABLE in Spark"
        );
    }
    Ok(())
}

#[async_trait]
impl TableProvider for MetastoreTable {
    fn schema(&self) -> SchemaRef {
        self.columns.get_arrow_schema()
    }

    fn table_type(&self) -> TableType {
        TableType::Base
    }

    /// Other conditions reach the file readers later, through the physical optimizer.
    fn supports_filters_pushdown(
        &self,
        filters: &[&Expr],
    ) -> Result<Vec<TableProviderFilterPushDown>> {
        let classify = |filter: &&Expr| match is_partition_condition(filter, &self.columns) {
            true => TableProviderFilterPushDown::Exact,
            false => TableProviderFilterPushDown::Unsupported,
        };
        Ok(filters.iter().map(classify).collect())
    }

    async fn scan(
        &self,
        session: &dyn Session,
        projection: Option<&[usize]>,
        filters: &[Expr],
        limit: Option<usize>,
    ) -> Result<Arc<dyn ExecutionPlan>> {
        check_readable(&self.resolved)?;
        let columns = &self.columns;
        let conditions = filters
            .iter()
            .filter(|filter| is_partition_condition(filter, columns));
        let conditions: Vec<_> = conditions.collect();
        let predicate = PartitionPredicate::new(session, &conditions, columns.clone())?;
        let filter = build_filter(&conditions, &columns.keys);
        let files = (self.lakehouse).scan_with(self.resolved.table(), filter, move |partitions| {
            (predicate.evaluate(partitions))
                .map_err(|error| metastore::Error::new(ErrorKind::InvalidInput, error.message()))
        });
        let files: Vec<_> = files.try_collect().await.map_err(to_datafusion_error)?;
        let scan = FileScan {
            session,
            storage: self.lakehouse.storage(),
            columns,
            projection,
            limit: limit.filter(|_| conditions.len() == filters.len()),
        };
        let name = self.resolved.table().full_name();
        let plan = scan.plan(&files).await;
        plan.map_err(|error| error.context(format!("cannot read {name}")))
    }

    async fn insert_into(
        &self,
        session: &dyn Session,
        input: Arc<dyn ExecutionPlan>,
        operation: InsertOp,
    ) -> Result<Arc<dyn ExecutionPlan>> {
        let (table, options) = (self.resolved.table(), session.config_options());
        let writer = open_writer(&self.lakehouse, table, OptionMap::new(), options).await?;
        let target = InsertTarget {
            writer: writer.into(),
            jobs: WriteJobs::default(),
            commit_interval: DEFAULT_COMMIT_INTERVAL,
        };
        target.insert_into(session, input, operation).await
    }
}
