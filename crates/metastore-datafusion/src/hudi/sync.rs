//! Keeps catalog entries up to date with a table's commits.

use metastore::backend::not_found_to_none;
use metastore::lakehouse::{
    self, HudiKind, HudiPartitions, HudiSyncOptions, Lakehouse, TableFormat,
};
use metastore::layout::hudi::HUDI_INPUT;
use metastore::{Result, Table, TableExt, TableName};

use super::files::Listing;
use super::table::{HudiTable, TableSchema};
use super::timeline::{Timeline, format_current_time};

/// Whether `entry` has the form that a sync maintains. One that only Flink reads has no columns.
pub(super) fn is_syncable(entry: &Table, table: &HudiTable) -> bool {
    let fields = table.config.keys.partition_fields.iter();
    TableFormat::of(entry) == Some(TableFormat::HudiCopyOnWrite)
        && entry.input_format() == Some(HUDI_INPUT)
        && (entry.partition_keys().names()).eq(fields.map(|name| name.to_lowercase()))
}

/// The table as the lakehouse describes it, with no commit and no partition.
pub(super) fn describe_table(
    name: &TableName,
    table: &HudiTable,
    schema: &TableSchema,
) -> lakehouse::HudiTable {
    let (data, keys) = schema.split_columns(&table.config.keys.partition_fields);
    let to_field = |index: usize| schema.columns[index].to_catalog_field();
    lakehouse::HudiTable {
        name: name.clone(),
        kind: HudiKind::CopyOnWrite,
        location: table.directory.location.clone(),
        columns: data.into_iter().map(to_field).collect(),
        partition_keys: keys.into_iter().map(to_field).collect(),
        partitions: HudiPartitions::All(Vec::new()),
        commit_time: String::new(),
        completion_time: None,
    }
}

/// The sync of a table's last commit.
pub(super) struct CommitSync<'a> {
    pub(super) lake: &'a Lakehouse,
    pub(super) table: &'a HudiTable,
    pub(super) schema: &'a TableSchema,
    /// It ends with the commit.
    pub(super) timeline: &'a Timeline,
    /// The partitions that the commit wrote, if they are known.
    pub(super) written_partitions: Option<&'a [String]>,
}

impl CommitSync<'_> {
    /// Syncs the table's own entry, which it never creates.
    pub(super) async fn sync_entry(&self, entry: &Table) -> Result<()> {
        let options = HudiSyncOptions::new().existing_entry(entry.clone());
        self.sync(&entry.full_name(), Some(entry), options).await
    }

    /// Creates or updates another entry.
    pub(super) async fn sync_name(&self, name: &TableName) -> Result<()> {
        let stored = not_found_to_none(self.lake.store().uncached().get_table(name).await)?;
        self.sync(name, stored.as_ref(), HudiSyncOptions::new())
            .await
    }

    async fn sync(
        &self,
        name: &TableName,
        stored: Option<&Table>,
        options: HudiSyncOptions,
    ) -> Result<()> {
        let mut times = self
            .timeline
            .get_completed()
            .rev()
            .map(|(time, _)| time.as_str());
        let Some(commit_time) = times.next() else {
            return Ok(());
        };
        let get_property = |key| stored?.parameters().get(key);
        // An entry lags if a writer does not sync, or was killed before it did.
        let is_current = get_property("last_commit_time_sync") == times.next();
        let written = match self.written_partitions {
            _ if self.table.config.keys.partition_fields.is_empty() => Vec::new(),
            Some(partitions) if is_current => partitions.to_vec(),
            _ => self.list_partitions().await?,
        };
        // The entry's time can be from a time zone further east, and must not decrease.
        let now = format_current_time(&self.table.config);
        let synced_time = get_property("last_commit_completion_time_sync").unwrap_or_default();
        let description = lakehouse::HudiTable {
            partitions: HudiPartitions::Changed {
                written,
                dropped: Vec::new(),
            },
            commit_time: commit_time.to_owned(),
            completion_time: Some(commit_time.max(&now).max(synced_time).to_owned()),
            ..describe_table(name, self.table, self.schema)
        };
        let options = options.url_encoded(self.table.config.keys.is_url_encoded);
        self.lake.sync_hudi_opts(&description, &options).await
    }

    async fn list_partitions(&self) -> Result<Vec<String>> {
        let directory = &self.table.directory;
        let replaced = self.timeline.read_replaced_groups(directory).await?;
        let listing = Listing::list_table(directory, None).await?;
        let base_files = listing.select_base_files(self.timeline, &replaced);
        let mut partitions = Vec::from_iter(base_files.into_iter().map(|file| file.partition));
        partitions.dedup();
        Ok(partitions)
    }
}
