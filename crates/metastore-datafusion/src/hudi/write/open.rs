//! What an INSERT learns about its table before it has any row.

use std::sync::Arc;

use datafusion::common::config::ConfigOptions;
use datafusion::common::{not_impl_err, plan_err};
use datafusion::error::Result;
use jiff::tz::TimeZone;
use metastore::backend::not_found_to_none;
use metastore::lakehouse::Lakehouse;
use metastore::layout::TableLayout;
use metastore::storage::Location;
use metastore::{Table, TableExt, TableName};
use tokio::sync::OnceCell;

use super::layout::RowLayout;
use super::upsert::is_bucket_id;
use crate::hudi::evolution::find_history;
use crate::hudi::options::{PATH, SYNC_URIS, WriteOptions, read_entry_options, resolve_aliases};
use crate::hudi::sync::is_syncable;
use crate::hudi::table::{HudiTable, TableSchema, is_flink_table};
use crate::options::OptionMap;
use crate::types::calendar::get_session_zone;
use crate::types::columns::TableColumns;
use crate::types::to_datafusion_error;

/// Which file groups an overwrite replaces.
#[derive(Debug)]
pub(super) enum OverwriteScope {
    Table,
    WrittenPartitions,
    Partition(String),
}

#[derive(Debug)]
pub(super) struct HudiWriter {
    pub(super) lake: Lakehouse,
    pub(super) entry: Table,
    pub(super) table: HudiTable,
    pub(super) schema: TableSchema,
    pub(super) options: WriteOptions,
    pub(super) layout: Arc<RowLayout>,
    /// What an INSERT supplies.
    pub(super) columns: TableColumns,
    /// For each column of the schema, its index in `columns`.
    pub(super) input_indices: Vec<usize>,
    pub(super) zone: Option<TimeZone>,
    pub(super) overwrite_scope: OverwriteScope,
    /// The last commit when the statement was planned.
    pub(super) planned_commit_time: Option<String>,
    /// Whether a record key has the form `field:value`, once that is known.
    pub(super) has_field_names: OnceCell<bool>,
}

impl HudiWriter {
    pub(super) async fn open(
        lake: &Lakehouse,
        entry: &Table,
        hint: OptionMap,
        session: &ConfigOptions,
    ) -> Result<Self> {
        let load = async {
            let table = HudiTable::open(lake, entry).await?;
            table.config.check_writable()?;
            let timeline = table.load_timeline().await?;
            Ok((table.load_schema(&timeline).await?, timeline, table))
        };
        let (schema, timeline, table) = load.await.map_err(to_datafusion_error)?;
        check_no_other_index(&table, &schema).await?;

        let mut options = resolve_aliases(read_entry_options(entry))?;
        // CREATE TABLE has checked the first, and the entry's location comes from the second.
        options.retain(|key, _| key != SYNC_URIS && key != PATH);
        options.extend(resolve_aliases(hint)?);
        let mut options = WriteOptions::parse(options, &entry.full_name(), is_flink_table(entry))?;
        options.definition.check_matches(&table.config.keys)?;
        let is_other_path = |path: &String| {
            !path
                .parse::<Location>()
                .is_ok_and(|path| path == table.directory.location)
        };
        if options.definition.path.as_ref().is_some_and(is_other_path) {
            return plan_err!("the option '{PATH}' is not the table's location");
        }
        let is_own_name = |name: &mut TableName| {
            (name.database(), name.table()) == (entry.database(), entry.name())
        };
        if options.sync_target.take_if(is_own_name).is_some() && !is_syncable(entry, &table) {
            return not_impl_err!(
                "'hive_sync.enabled' is set, and the entry lacks Hudi's input format or the partition keys"
            );
        }
        if let Some(name) = &options.sync_target {
            check_sync_target(lake, name, &table).await?;
        }
        let layout = RowLayout::new(&schema, &table.config, &options)?;

        let order = schema.get_sql_order(entry, &table.config);
        let mut data = Vec::from_iter(
            order
                .iter()
                .map(|&index| schema.columns[index].to_table_column()),
        );
        // A PARTITION clause can name only columns that come last.
        let key_count = if order.ends_with(&layout.partition_indices) {
            layout.partition_indices.len()
        } else {
            0
        };
        let keys = data.split_off(data.len() - key_count);
        let mut input_indices = Vec::from_iter(0..order.len());
        input_indices.sort_by_key(|&position| order[position]);
        Ok(Self {
            lake: lake.clone(),
            entry: entry.clone(),
            columns: TableColumns::from_columns(data, keys).map_err(to_datafusion_error)?,
            input_indices,
            zone: get_session_zone(session)?,
            overwrite_scope: match options.is_dynamic_overwrite
                && !layout.partition_indices.is_empty()
            {
                true => OverwriteScope::WrittenPartitions,
                false => OverwriteScope::Table,
            },
            planned_commit_time: timeline.get_last_commit_time().map(str::to_owned),
            has_field_names: OnceCell::new(),
            layout: layout.into(),
            table,
            schema,
            options,
        })
    }
}

/// Rejects what only the files show, because Hudi records it in a writer's options.
async fn check_no_other_index(table: &HudiTable, schema: &TableSchema) -> Result<()> {
    let directory = &table.directory;
    let signs = tokio::try_join!(
        directory.exists(".hoodie/metadata/.hoodie/hoodie.properties"),
        directory.exists(".hoodie/.bucket_index/consistent_hashing_metadata"),
        find_history(directory),
    );
    let (has_metadata_table, has_hashing_metadata, history) = signs.map_err(to_datafusion_error)?;
    let file_ids = Vec::from_iter(
        schema
            .commit
            .get_write_stats()
            .filter_map(|stat| stat.file_id.as_deref()),
    );
    if has_metadata_table {
        not_impl_err!("it has a metadata table, which would become stale (.hoodie/metadata)")
    } else if has_hashing_metadata || !file_ids.is_empty() && file_ids.into_iter().all(is_bucket_id)
    {
        not_impl_err!("it has a bucket index")
    } else if history.is_some() {
        not_impl_err!("it uses schema-on-read (hoodie.schema.on.read.enable)")
    } else {
        Ok(())
    }
}

/// A sync would fail only after the commit.
async fn check_sync_target(lake: &Lakehouse, name: &TableName, table: &HudiTable) -> Result<()> {
    let stored = not_found_to_none(lake.store().uncached().get_table(name).await);
    let is_of_table = |entry: &Table| {
        is_syncable(entry, table) && get_location(entry).as_ref() == Some(&table.directory.location)
    };
    match stored.map_err(to_datafusion_error)? {
        Some(entry) if !is_of_table(&entry) => {
            plan_err!("'hive_sync.table' is {name}, which is another table")
        }
        _ => Ok(()),
    }
}

pub(super) fn get_location(entry: &Table) -> Option<Location> {
    TableLayout::of(entry).location()?.parse().ok()
}
