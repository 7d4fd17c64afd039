//! Hudi's hive sync: the catalog entries through which engines find a Hudi table.

use std::cmp::Ordering;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use futures_util::{StreamExt, TryStreamExt, stream};
use metastore_core::backend::quote_excerpt;
use metastore_core::layout::TableLayout;
use metastore_core::layout::hudi::{HUDI_INPUT, HUDI_READ_OPTIMIZED, HUDI_REALTIME_INPUT};
use metastore_core::listing::{self, BATCH_SIZE};
use metastore_core::storage::Location;
use metastore_core::types::StructField;
use metastore_core::{
    AddOptions, DropOptions, Error, ErrorKind, FileFormat, Filter, HiveType, Metastore,
    MetastoreExt, Result, TableBuilder, TableExt, TableName, UpdateOptions, partition_name,
};
use metastore_thrift::StringList;
use metastore_thrift::model::{FieldSchema, Partition, Table};

use super::schema::spark;
use super::{Field, Lakehouse};

/// The code of a conflict that repeating the sync does not resolve.
const ENTRY_CONFLICT: &str = "HudiEntryConflict";
const LAST_COMMIT: &str = "last_commit_time_sync";
const LAST_COMPLETION: &str = "last_commit_completion_time_sync";
/// `version,commit time,completion time` of a sync that has begun to change partitions and has not
/// stamped its commit. It keeps an older sync from undoing those changes.
const PENDING_SYNC: &str = "metastore.hudi.pending_sync";
const PENDING_SYNC_VERSION: &str = "1";
const META_COLUMNS: [&str; 5] = [
    "_hoodie_commit_time",
    "_hoodie_commit_seqno",
    "_hoodie_record_key",
    "_hoodie_partition_path",
    "_hoodie_file_name",
];

/// How a Hudi table takes updates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HudiKind {
    /// It rewrites files. It has one entry.
    CopyOnWrite,
    /// It logs changes. It has a read-optimized entry `<name>_ro`, and a snapshot entry `<name>_rt`.
    MergeOnRead,
}

/// Partitions of a Hudi table, by their paths under it, such as `day=2024-06-01` or `2024/06/01`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum HudiPartitions {
    /// All that it has. Any other is dropped from the catalog, and keeps its files.
    All(Vec<String>),
    /// What has changed since the last sync.
    Changed {
        /// The partitions that were written.
        written: Vec<String>,
        /// The partitions that were deleted.
        dropped: Vec<String>,
    },
}

/// A Hudi table of Parquet files, as of one commit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HudiTable {
    /// The name in the catalog, without `_ro` or `_rt`.
    pub name: TableName,
    /// Copy-on-write or merge-on-read.
    pub kind: HudiKind,
    /// The base path, which holds `.hoodie`.
    pub location: Location,
    /// The data columns. The `_hoodie_*` columns are put before them.
    pub columns: Vec<Field>,
    /// The partition keys, which are not among the data columns.
    pub partition_keys: Vec<Field>,
    /// The partitions.
    pub partitions: HudiPartitions,
    /// The instant of the commit, such as `20240601120000000`.
    pub commit_time: String,
    /// When the commit was completed, in the same form.
    pub completion_time: Option<String>,
}

/// How [`Lakehouse::sync_hudi_opts`] syncs.
#[derive(Clone, Debug, Default)]
pub struct HudiSyncOptions {
    is_url_encoded: bool,
    existing_entry: Option<Table>,
}

impl HudiSyncOptions {
    /// The options of [`Lakehouse::sync_hudi`].
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether the values in partition paths are escaped, as with Hudi's
    /// `hoodie.datasource.write.partitionpath.urlencode`.
    #[must_use]
    pub fn url_encoded(mut self, is_url_encoded: bool) -> Self {
        self.is_url_encoded = is_url_encoded;
        self
    }

    /// Syncs only into `entry`, as the caller read it. If that was dropped, renamed or replaced,
    /// the sync fails and creates nothing.
    #[must_use]
    pub fn existing_entry(mut self, entry: Table) -> Self {
        self.existing_entry = Some(entry);
        self
    }
}

impl Lakehouse {
    /// Creates or evolves the entries of a Hudi table, and its database if need be, updates their
    /// partitions, and stamps the commit last, all under each entry's lock. A sync that fails
    /// part-way is [`OutcomeUnknown`](ErrorKind::OutcomeUnknown): run it again.
    ///
    /// An entry that is of another table, or whose sync to a later commit has begun, is a
    /// [`Conflict`](ErrorKind::Conflict).
    pub async fn sync_hudi(&self, hudi: &HudiTable) -> Result<()> {
        self.sync_hudi_opts(hudi, &HudiSyncOptions::new()).await
    }

    /// [`sync_hudi`](Self::sync_hudi), with options.
    pub async fn sync_hudi_opts(&self, hudi: &HudiTable, options: &HudiSyncOptions) -> Result<()> {
        if hudi.commit_time.is_empty() || !hudi.commit_time.bytes().all(|b| b.is_ascii_digit()) {
            let time = quote_excerpt(&hudi.commit_time);
            return Err(Error::invalid_input(format!(
                "the commit time {time} is not all digits"
            )));
        }
        let entries = hudi.build_entries()?;
        let changes = hudi.parse_changes(&entries[0], options.is_url_encoded)?;
        let (database, existing) = (hudi.name.database_name(), options.existing_entry.as_ref());
        if existing.is_none() && !self.store.uncached().database_exists(database).await? {
            ignore_already_exists(self.store.create_database(database.into()).await)?;
        }
        let mut has_written = false;
        let sync_entries = async {
            for entry in &entries {
                let guard = self
                    .store
                    .lock_opts(&entry.full_name(), self.lock_options)
                    .await?;
                let sync = async {
                    let store = guard.immediate_store()?;
                    EntrySync {
                        store,
                        hudi,
                        entry,
                        existing,
                    }
                    .run(&changes, &mut has_written)
                    .await
                };
                let result = sync.await;
                // Nothing is staged in the lock, so a failed release does not change the outcome.
                _ = guard.release().await;
                result?;
            }
            Ok(())
        };
        sync_entries
            .await
            .map_err(|error: Error| match has_written {
                true if error.code() == Some(ENTRY_CONFLICT) => {
                    error.with_note("the sync is partly applied")
                }
                true => error
                    .with_kind(ErrorKind::OutcomeUnknown)
                    .with_note("the sync is partly applied; run it again"),
                false => error,
            })
    }
}

/// The sync of one entry.
struct EntrySync<'a> {
    /// Under the entry's lock.
    store: Arc<dyn Metastore>,
    hudi: &'a HudiTable,
    /// The entry as a first sync creates it.
    entry: &'a Table,
    /// The stored entry, if the sync must not create one.
    existing: Option<&'a Table>,
}

impl EntrySync<'_> {
    async fn run(&self, changes: &Changes, has_written: &mut bool) -> Result<()> {
        let (hudi, name) = (self.hudi, self.entry.full_name());
        let is_partitioned = !hudi.partition_keys.is_empty();
        if self.existing.is_none() && !self.store.table_exists(&name).await? {
            let created = self.store.create_table(self.entry.clone()).await;
            *has_written |= created.is_ok();
            ignore_already_exists(created)?;
        }
        let options = UpdateOptions::new().cascade(is_partitioned);
        let evolve = |table: &mut Table| {
            if let Some(existing) = self.existing {
                self.check_unchanged(existing, table)?;
            }
            hudi.evolve_entry(table, self.entry)?;
            match is_partitioned {
                true => hudi.mark_pending(table),
                false => hudi.stamp_commit(table),
            }
            Ok(())
        };
        let table = self.store.update_table_opts(&name, options, evolve).await?;
        *has_written = true;
        if !is_partitioned {
            return Ok(());
        }
        self.sync_partitions(&table, changes).await?;
        let stamp = |stored: &mut Table| {
            self.check_unchanged(&table, stored)?;
            hudi.stamp_commit(stored);
            Ok(())
        };
        self.store.update_table(&name, stamp).await.map(drop)
    }

    /// Locks are advisory, so a client that takes none may have replaced or synced the table.
    fn check_unchanged(&self, table: &Table, stored: &Table) -> Result<()> {
        if (table.id, table.create_time) != (stored.id, stored.create_time) {
            return Err(build_conflict(table, "was replaced during the sync"));
        }
        self.hudi.check_entry(stored, self.entry)
    }

    /// The store, once `table` is known to be still the stored one.
    async fn get_checked_store(&self, table: &Table) -> Result<&dyn Metastore> {
        self.check_unchanged(table, &self.store.get_table(&table.full_name()).await?)?;
        Ok(&*self.store)
    }

    async fn sync_partitions(&self, table: &Table, changes: &Changes) -> Result<()> {
        let mut missing = changes.written.clone();
        let (mut moved, mut dropped) = (Vec::new(), StringList::new());
        let mut stored = match &changes.dropped {
            None => self.store.partitions(table, Filter::all()),
            Some(dropped) => {
                let names: StringList = missing.keys().chain(dropped).collect();
                let (store, table) = (self.store.clone(), table.clone());
                let fetch = move |names: StringList| {
                    let (store, table) = (store.clone(), table.clone());
                    async move { store.get_partitions_by_names(&table, &names).await }
                };
                let batches = stream::iter(listing::split_into_batches(names, BATCH_SIZE));
                listing::flatten_batches(batches.then(fetch).boxed())
            }
        };
        while let Some(mut partition) = stored.try_next().await? {
            let name = table.partition_name(partition.values())?;
            match missing.remove(&name) {
                None => dropped.push(name),
                Some((_, expected)) if is_same_location(partition.location(), &expected) => {}
                Some((_, expected)) => {
                    partition.sd_mut().location = Some(expected.to_string().into());
                    moved.push(partition);
                }
            }
        }
        let added = missing.into_values().map(|(values, location)| {
            let mut partition = table.new_partition(values);
            partition.sd_mut().location = Some(location.to_string().into());
            partition
        });
        let add = AddOptions::new().if_not_exists(true);
        let drop = DropOptions::new().if_exists(true);
        for batch in added.collect::<Vec<Partition>>().chunks(BATCH_SIZE) {
            let store = self.get_checked_store(table).await?;
            store
                .add_partitions_opts(table, batch.to_vec(), add)
                .await?;
        }
        for batch in moved.chunks(BATCH_SIZE) {
            let store = self.get_checked_store(table).await?;
            store.alter_partitions(table, batch.to_vec()).await?;
        }
        for batch in listing::split_into_batches(dropped, BATCH_SIZE) {
            let store = self.get_checked_store(table).await?;
            store.drop_partitions_opts(table, &batch, drop).await?;
        }
        Ok(())
    }
}

struct Changes {
    /// The values and location, by partition name.
    written: BTreeMap<String, (StringList, Location)>,
    /// Partition names; `None` stands for all that were not written.
    dropped: Option<Vec<String>>,
}

impl HudiTable {
    /// The entries as a first sync creates them, before it stamps the commit.
    pub fn build_entries(&self) -> Result<Vec<Table>> {
        let variants: &[_] = match self.kind {
            HudiKind::CopyOnWrite => &[("", HUDI_INPUT, false)],
            HudiKind::MergeOnRead => &[
                ("_ro", HUDI_INPUT, true),
                ("_rt", HUDI_REALTIME_INPUT, false),
            ],
        };
        let (columns, keys) = self.build_stored_fields()?;
        let listed = |field: &Field| {
            FieldSchema::new(field.name.to_lowercase(), field.data_type.to_lowercase())
                .with_comment(field.comment.as_deref().unwrap_or_default())
        };
        let entry = |&(suffix, input, read_optimized): &(&str, &str, bool)| {
            let name = self
                .name
                .database_name()
                .table(format!("{}{suffix}", self.name.table()));
            let mut table = TableBuilder::new(&name, FileFormat::Parquet)
                .columns(columns.iter().map(listed))
                .partition_keys(keys.iter().map(listed))
                .external(self.location.to_string())
                .serde_property("path", self.location.to_string())
                .serde_property(HUDI_READ_OPTIMIZED, read_optimized.to_string())
                .build();
            table.sd_mut().input_format = Some(input.into());
            table.sd_mut().num_buckets = Some(0);
            table.owner = whoami::username().ok().map(Into::into);
            spark::write_properties(table.parameters_mut(), "hudi", &columns, &keys)?;
            Ok(table)
        };
        variants.iter().map(entry).collect()
    }

    /// The columns and keys, with the types that Hudi's files have for them.
    fn build_stored_fields(&self) -> Result<(Vec<Field>, Vec<Field>)> {
        let stored = |field: &Field| match convert_to_hudi_type(field.hive_type()?) {
            Some(stored) => Ok(Field {
                data_type: stored.to_string(),
                ..field.clone()
            }),
            None => Err(Error::invalid_input(format!(
                "column {}: Hudi has no type {}",
                quote_excerpt(&field.name),
                quote_excerpt(&field.data_type)
            ))),
        };
        let own = self
            .columns
            .iter()
            .filter(|field| !META_COLUMNS.contains(&&*field.name));
        let meta = META_COLUMNS.map(|name| Ok(Field::new(name, HiveType::String)));
        Ok((
            meta.into_iter()
                .chain(own.map(stored))
                .collect::<Result<_>>()?,
            self.partition_keys
                .iter()
                .map(stored)
                .collect::<Result<_>>()?,
        ))
    }

    fn parse_changes(&self, entry: &Table, is_url_encoded: bool) -> Result<Changes> {
        let (written, dropped) = match &self.partitions {
            HudiPartitions::All(all) => (all, None),
            HudiPartitions::Changed { written, dropped } => (written, Some(dropped)),
        };
        let mut changes = Changes {
            written: BTreeMap::new(),
            dropped: None,
        };
        // Hudi calls the root of an unpartitioned table its one partition.
        let is_partition = |path: &&String| !(path.is_empty() && self.partition_keys.is_empty());
        let name = |path: &String| {
            let name = entry.partition_name(&self.parse_values(path, is_url_encoded));
            name.map_err(|error| error.with_note(format!("the path is {}", quote_excerpt(path))))
        };
        for path in written.iter().filter(is_partition) {
            let (name, location) = (name(path)?, self.location.join(path)?);
            let earlier = changes.written.insert(
                name.clone(),
                (self.parse_values(path, is_url_encoded), location.clone()),
            );
            if earlier.is_some_and(|(_, other)| other != location) {
                return Err(Error::invalid_input(format!(
                    "two paths are the partition {name}"
                )));
            }
        }
        if let Some(dropped) = dropped {
            changes.dropped = Some(
                dropped
                    .iter()
                    .filter(is_partition)
                    .map(name)
                    .collect::<Result<_>>()?,
            );
        }
        Ok(changes)
    }

    /// The values in a partition path, as Hudi's default extractors read them.
    fn parse_values(&self, path: &str, is_url_encoded: bool) -> StringList {
        let parts = path.split('/').filter(|part| !part.is_empty());
        let values: Vec<_> = parts
            .map(|part| part.split_once('=').map_or(part, |(_, value)| value))
            .map(|value| match is_url_encoded {
                true => partition_name::unescape(value),
                false => value.into(),
            })
            .collect();
        match self.partition_keys.len() {
            1 if !values.is_empty() => [values.join("-")].into(),
            _ => values.iter().map(|value| &**value).collect(),
        }
    }

    fn compare_commit(&self, (commit_time, completion_time): Commit<'_>) -> Ordering {
        // With several writers, commits complete in another order than they begin.
        match self.completion_time.as_deref().zip(completion_time) {
            Some((own_time, stored_time)) => own_time.cmp(stored_time),
            None => self.commit_time.as_str().cmp(commit_time),
        }
    }

    fn mark_pending(&self, table: &mut Table) {
        if get_synced_commit(table).is_none_or(|commit| self.compare_commit(commit).is_gt()) {
            let completion_time = self.completion_time.as_deref().unwrap_or_default();
            let marker = format!(
                "{PENDING_SYNC_VERSION},{},{completion_time}",
                self.commit_time
            );
            table.parameters_mut().insert(PENDING_SYNC, marker);
        }
    }

    fn stamp_commit(&self, table: &mut Table) {
        let properties = table.parameters_mut();
        properties.remove(PENDING_SYNC);
        properties.insert(LAST_COMMIT, &self.commit_time);
        match &self.completion_time {
            Some(time) => properties.insert(LAST_COMPLETION, time),
            None => properties.remove(LAST_COMPLETION),
        };
    }

    /// A `Conflict` unless `table` is this table's `entry`, at this commit or an earlier one.
    fn check_entry(&self, table: &Table, entry: &Table) -> Result<()> {
        let (stored, expected) = (TableLayout::of(table), TableLayout::of(entry));
        let (stored_keys, expected_keys) = (table.partition_keys(), entry.partition_keys());
        let is_later = |commit| self.compare_commit(commit).is_lt();
        let cause = if stored.format() != expected.format() {
            "has another format"
        } else if !is_same_location(stored.location(), &self.location) {
            "is at another location"
        } else if !stored_keys.names().eq(expected_keys.names()) {
            "has other partition keys"
        } else if get_synced_commit(table).is_some_and(is_later) {
            "is synced to a later commit"
        } else if get_pending_commit(table)?.is_some_and(is_later) {
            "is partly synced to a later commit"
        } else {
            return Ok(());
        };
        Err(build_conflict(table, cause))
    }

    /// Makes `table` agree with `entry`, and keeps whatever others have added to it.
    fn evolve_entry(&self, table: &mut Table, entry: &Table) -> Result<()> {
        self.check_entry(table, entry)?;
        let stored = table.columns().iter();
        let stored = stored.map(|column| (column.name.to_lowercase(), column.comment));
        let comments: HashMap<_, _> = stored.collect();
        let columns = entry.columns().iter().map(|mut column| {
            if column.comment == Some("") {
                column.comment = *comments.get(column.name).unwrap_or(&column.comment);
            }
            FieldSchema::from(column)
        });
        *table.columns_mut() = columns.collect();
        let (columns, keys) = self.build_stored_fields()?;
        spark::write_properties(table.parameters_mut(), "hudi", &columns, &keys)
    }
}

/// A commit time and a completion time.
type Commit<'a> = (&'a str, Option<&'a str>);

fn get_synced_commit(table: &Table) -> Option<Commit<'_>> {
    let properties = table.parameters();
    Some((
        properties.get(LAST_COMMIT)?,
        properties.get(LAST_COMPLETION),
    ))
}

fn get_pending_commit(table: &Table) -> Result<Option<Commit<'_>>> {
    let Some(marker) = table.parameters().get(PENDING_SYNC) else {
        return Ok(None);
    };
    match *marker.splitn(3, ',').collect::<Vec<_>>() {
        [PENDING_SYNC_VERSION, commit_time, ""] => Ok(Some((commit_time, None))),
        [PENDING_SYNC_VERSION, commit_time, time] => Ok(Some((commit_time, Some(time)))),
        _ => Err(Error::unsupported(format!(
            "the property {PENDING_SYNC} of {} has an unknown format: {}",
            table.full_name(),
            quote_excerpt(marker)
        ))),
    }
}

fn build_conflict(table: &Table, cause: &str) -> Error {
    let message = format!("the existing table {} {cause}", table.full_name());
    Error::new(ErrorKind::Conflict, message).with_code(ENTRY_CONFLICT)
}

/// Hudi's schemas are Avro's, which has fewer types. `None` if it has nothing like this one.
fn convert_to_hudi_type(hive_type: HiveType) -> Option<HiveType> {
    use HiveType as T;
    let inner = |inner: Box<T>| convert_to_hudi_type(*inner).map(Box::new);
    Some(match hive_type {
        T::TinyInt | T::SmallInt => T::Int,
        T::Char(_) | T::Varchar(_) => T::String,
        T::TimestampLocalTz => T::Timestamp,
        T::Array(element) => T::Array(inner(element)?),
        T::Map(key, value) => T::Map(inner(key)?, inner(value)?),
        T::Struct(members) => {
            let member =
                |m: StructField| Some(StructField::new(m.name, convert_to_hudi_type(m.hive_type)?));
            T::Struct(members.into_iter().map(member).collect::<Option<_>>()?)
        }
        T::Void | T::Union(_) | T::IntervalYearMonth | T::IntervalDayTime => return None,
        simple => simple,
    })
}

/// The server adds its default file system to a bare path.
fn is_same_location(stored: Option<&str>, expected: &Location) -> bool {
    let stored = stored.and_then(|uri| uri.parse::<Location>().ok());
    stored.is_some_and(|at| {
        at == *expected || expected.scheme().is_empty() && at.path() == expected.path()
    })
}

fn ignore_already_exists(created: Result<()>) -> Result<()> {
    match created {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(()),
        created => created,
    }
}
