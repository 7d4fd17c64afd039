//! A Hudi table as a `TableProvider`.

use std::sync::Arc;

use arrow::datatypes::SchemaRef;
use async_trait::async_trait;
use datafusion::catalog::{Session, TableProvider};
use datafusion::common::not_impl_err;
use datafusion::error::Result;
use datafusion::logical_expr::dml::InsertOp;
use datafusion::logical_expr::{Expr, TableProviderFilterPushDown, TableType};
use datafusion::physical_expr::{PhysicalExpr, expressions};
use datafusion::physical_plan::ExecutionPlan;
use datafusion::physical_plan::projection::ProjectionExec;
use metastore::lakehouse::{
    DataFile, FileDescriptor, Lakehouse, PartitionValue, ScannedPartition, TableFormat,
};
use metastore::{Error, ErrorKind, Table, TableExt};

use super::avro::{Column, META_COLUMNS};
use super::evolution::check_names_are_stable;
use super::files::{GroupFile, Listing};
use super::options::is_read_optimized;
use super::pruning::{PartitionPruner, split_values};
use super::table::{HudiTable, is_flink_table};
use super::timeline::Timeline;
use super::write::open_writer;
use crate::pruning::is_partition_condition;
use crate::read::FileScan;
use crate::types::columns::TableColumns;
use crate::types::to_datafusion_error;
use crate::write::{DEFAULT_COMMIT_INTERVAL, InsertTarget, WriteJobs};

/// By default, Hudi's cleaner keeps the files of this many commits.
const RETAINED_COMMIT_COUNT: usize = 10;
const MAX_LISTING_ATTEMPTS: usize = 5;

/// Its schema is that of the time when it was loaded. Each scan reads the timeline anew.
#[derive(Debug)]
struct HudiProvider {
    lake: Lakehouse,
    entry: Table,
    table: HudiTable,
    /// It has partition keys only if the files omit them.
    columns: Arc<TableColumns>,
    /// Has only the partition keys, and none if paths do not show their values.
    path_columns: Arc<TableColumns>,
    is_read_optimized: bool,
}

pub(crate) async fn load_provider(
    lake: &Lakehouse,
    entry: &Table,
) -> Result<Arc<dyn TableProvider>> {
    match HudiProvider::load(lake, entry).await {
        Ok(provider) => Ok(Arc::new(provider)),
        Err(error) => {
            Err(to_datafusion_error(error).context(format!("cannot read {}", entry.full_name())))
        }
    }
}

impl HudiProvider {
    async fn load(lake: &Lakehouse, entry: &Table) -> metastore::Result<Self> {
        let is_read_optimized = is_read_optimized(entry)?;
        let table = HudiTable::open(lake, entry).await?;
        let load_schema = async { table.load_schema(&table.load_timeline().await?).await };
        let (schema, ()) = tokio::try_join!(load_schema, check_names_are_stable(&table.directory))?;

        let config = &table.config;
        let to_column = |index: usize| schema.columns[index].to_table_column();
        let meta_columns = META_COLUMNS.iter().filter(|_| !is_flink_table(entry));
        let meta_columns = meta_columns.map(|name| Column::new_string(name).to_table_column());
        let own_columns = schema
            .get_sql_order(entry, config)
            .into_iter()
            .map(to_column);
        let mut data: Vec<_> = meta_columns.chain(own_columns).collect();

        let (_, key_indices) = schema.split_columns(&config.keys.partition_fields);
        let has_path_values =
            config.has_plain_paths && key_indices.len() == config.keys.partition_fields.len();
        let path_keys = key_indices.into_iter().filter(|_| has_path_values);
        let path_keys: Vec<_> = path_keys.map(to_column).collect();
        let omitted_keys = match config.drops_partition_columns {
            true if has_path_values => data.split_off(data.len() - path_keys.len()),
            true => {
                return Err(Error::unsupported(
                    "neither its files nor its paths have the partition values",
                ));
            }
            false => Vec::new(),
        };
        Ok(Self {
            lake: lake.clone(),
            entry: entry.clone(),
            columns: TableColumns::from_columns(data, omitted_keys)?.into(),
            path_columns: TableColumns::from_columns(Vec::new(), path_keys)?.into(),
            is_read_optimized,
            table,
        })
    }

    /// The base files of one snapshot, in the partitions that `pruner` selects.
    async fn list_base_files(&self, pruner: &PartitionPruner<'_>) -> Result<Vec<GroupFile>> {
        let HudiTable { directory, config } = &self.table;
        for _ in 0..MAX_LISTING_ATTEMPTS {
            let timeline = self
                .table
                .load_timeline()
                .await
                .map_err(to_datafusion_error)?;
            let replaced = timeline.read_replaced_groups(directory).await;
            let replaced = replaced.map_err(to_datafusion_error)?;
            let listing =
                Listing::list_table(directory, pruner.select_directories(directory).await?).await;
            let mut listing = listing.map_err(to_datafusion_error)?;
            if !self
                .is_consistent(&timeline, &listing)
                .await
                .map_err(to_datafusion_error)?
            {
                continue;
            }
            pruner.retain_files(&mut listing.files)?;
            let base_files = listing.select_base_files(&timeline, &replaced);
            if config.is_merge_on_read
                && !self.is_read_optimized
                && let Some(log) =
                    listing.find_unmerged_log(&base_files, &timeline, &replaced, config.version)
            {
                return not_impl_err!(
                    "it is a merge-on-read snapshot with log files, such as {}; compact it, or query its read-optimized view",
                    log.get_path()
                );
            }
            return Ok(base_files);
        }
        let message = format!(
            "its timeline changed too fast for {MAX_LISTING_ATTEMPTS} listings of its files"
        );
        Err(to_datafusion_error(Error::new(
            ErrorKind::Conflict,
            message,
        )))
    }

    /// Listings are not atomic. That of the timeline can miss a commit that is being completed or
    /// archived, and a cleaner can delete the files of an old snapshot before they are listed.
    async fn is_consistent(
        &self,
        timeline: &Timeline,
        listing: &Listing,
    ) -> metastore::Result<bool> {
        let times = listing.files.iter().map(|file| &*file.time);
        let skipped_times: Vec<_> = times.filter(|time| !timeline.is_committed(time)).collect();
        if skipped_times.is_empty() {
            return Ok(true);
        }
        let (current, last_time) = (
            self.table.load_timeline().await?,
            timeline.get_last_commit_time(),
        );
        let was_missed = |time: &&str| Some(*time) < last_time && current.is_committed(time);
        let new_commits = current
            .get_completed()
            .filter(|(time, _)| Some(time.as_str()) > last_time);
        let is_active = last_time.is_none_or(|time| current.writes.contains_key(time));
        Ok(is_active
            && new_commits.count() < RETAINED_COMMIT_COUNT
            && !skipped_times.iter().any(was_missed))
    }

    fn to_data_files(&self, base_files: &[GroupFile]) -> metastore::Result<Vec<DataFile>> {
        let descriptor = Arc::new(FileDescriptor::new(TableFormat::Parquet, Vec::new()));
        let mut data_files = Vec::new();
        for files in base_files.chunk_by(|a, b| a.partition == b.partition) {
            let path = &files[0].partition;
            let directory = self.table.directory.location.join(path)?;
            let partition = ScannedPartition::new(
                self.parse_omitted_values(path)?,
                directory,
                descriptor.clone(),
            );
            let partition = Arc::new(partition);
            for file in files {
                let location = partition.directory.join(&file.name)?;
                data_files.push(DataFile::new(location, file.size, partition.clone()));
            }
        }
        Ok(data_files)
    }

    fn parse_omitted_values(&self, path: &str) -> metastore::Result<Vec<PartitionValue>> {
        let keys = &self.columns.keys;
        let texts = split_values(path, &self.table.config.keys).unwrap_or_default();
        if texts.len() < keys.len() {
            return Err(Error::invalid_input(format!(
                "the path {path:?} lacks a partition value"
            )));
        }
        let values = keys.iter().zip(&texts);
        values
            .map(|(key, text)| PartitionValue::parse(text, &key.hive_type))
            .collect()
    }
}

#[async_trait]
impl TableProvider for HudiProvider {
    fn schema(&self) -> SchemaRef {
        self.columns.get_arrow_schema()
    }

    fn table_type(&self) -> TableType {
        TableType::Base
    }

    fn supports_filters_pushdown(
        &self,
        filters: &[&Expr],
    ) -> Result<Vec<TableProviderFilterPushDown>> {
        let classify = |filter: &&Expr| match is_partition_condition(filter, &self.path_columns) {
            true => TableProviderFilterPushDown::Inexact,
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
        let conditions = filters
            .iter()
            .filter(|filter| is_partition_condition(filter, &self.path_columns));
        let pruner = PartitionPruner {
            session,
            keys: &self.table.config.keys,
            columns: &self.path_columns,
            conditions: conditions.collect(),
        };
        let scan = FileScan {
            session,
            storage: self.lake.storage(),
            columns: &self.columns,
            projection,
            limit: limit.filter(|_| filters.is_empty()),
        };
        let plan = async {
            let files = self.to_data_files(&self.list_base_files(&pruner).await?);
            scan.plan(&files.map_err(to_datafusion_error)?).await
        };
        plan.await
            .map_err(|error| error.context(format!("cannot read {}", self.entry.full_name())))
    }

    async fn insert_into(
        &self,
        session: &dyn Session,
        input: Arc<dyn ExecutionPlan>,
        operation: InsertOp,
    ) -> Result<Arc<dyn ExecutionPlan>> {
        let writer = open_writer(
            &self.lake,
            &self.entry,
            Default::default(),
            session.config_options(),
        );
        let target = InsertTarget {
            writer: writer.await?.into(),
            jobs: WriteJobs::default(),
            commit_interval: DEFAULT_COMMIT_INTERVAL,
        };
        // The input has the provider's columns, and the writer generates the meta columns.
        let schema = input.schema();
        let own_columns = schema.fields().iter().enumerate();
        let own_columns = own_columns.filter(|(_, field)| !META_COLUMNS.contains(&&**field.name()));
        let projection = own_columns.map(|(index, field)| {
            let column = expressions::Column::new(field.name(), index);
            (
                Arc::new(column) as Arc<dyn PhysicalExpr>,
                field.name().clone(),
            )
        });
        let input = Arc::new(ProjectionExec::try_new(projection, input)?);
        target.insert_into(session, input, operation).await
    }
}
