//! Deletes the files of a dropped table.

use std::collections::{HashMap, HashSet};

use futures_util::{StreamExt, TryStreamExt, stream};
use iceberg::spec::{ManifestFile, TableProperties};
use iceberg::table::Table as IcebergTable;
use iceberg::{Result, TableIdent};
use metastore::backend::{not_found_to_none, ownership};
use metastore::storage::Location;
use metastore::{
    DatabaseName, Layer, Metastore, MetastoreExt, StringList, Table, TableExt, async_trait,
};

use crate::entry::{UUID, get_metadata_location};
use crate::error::convert_error;
use crate::metadata::{MetadataFile, is_inside};
use crate::settings::get_flag;
use crate::tables::Tables;

const MAX_CONCURRENT_READS: usize = 8;

/// Deletes what `file` refers to, in the directories that no other catalog object uses.
///
/// A file is deleted before any that refers to it, so an interrupted purge can be repeated.
pub(crate) async fn delete_own_files(
    tables: &Tables,
    table: &TableIdent,
    entry: Table,
    file: &MetadataFile,
) -> Result<()> {
    let directories = find_own_directories(&*tables.store, entry, file).await;
    let directories =
        directories.map_err(|error| convert_error(error, "cannot check other tables"))?;
    let purge = Purge {
        table: tables.build_table(table, file.clone())?,
        directories,
    };
    let metadata = &file.metadata;
    let manifests = purge.list_manifests().await?;
    if get_flag(metadata, TableProperties::PROPERTY_GC_ENABLED) != Some(false) {
        let manifests = stream::iter(manifests.values()).map(Ok);
        let delete = |manifest| purge.delete_content_files(manifest);
        manifests
            .try_for_each_concurrent(MAX_CONCURRENT_READS, delete)
            .await?;
    }
    purge
        .delete_files(manifests.keys().map(String::as_str).collect())
        .await?;

    let mut paths: Vec<_> = metadata
        .snapshots()
        .map(|snapshot| snapshot.manifest_list())
        .collect();
    paths.extend(
        metadata
            .statistics_iter()
            .map(|file| &*file.statistics_path),
    );
    paths.extend(
        metadata
            .partition_statistics_iter()
            .map(|file| &*file.statistics_path),
    );
    paths.extend(
        metadata
            .metadata_log()
            .iter()
            .map(|entry| &*entry.metadata_file),
    );
    purge.delete_files(paths).await?;
    purge.delete_files(vec![&file.location]).await
}

struct Purge {
    table: IcebergTable,
    directories: Vec<Location>,
}

impl Purge {
    /// The manifests of all snapshots, by path.
    async fn list_manifests(&self) -> Result<HashMap<String, ManifestFile>> {
        let mut reads = Vec::new();
        for snapshot in self.table.metadata().snapshots() {
            let reader = self.table.manifest_list_reader(snapshot);
            reads.push(async move {
                self.skip_missing(reader.load().await, snapshot.manifest_list())
                    .await
            });
        }
        let mut lists = stream::iter(reads).buffer_unordered(MAX_CONCURRENT_READS);
        let mut manifests = HashMap::new();
        while let Some(list) = lists.try_next().await? {
            for manifest in list.into_iter().flat_map(|list| list.consume_entries()) {
                manifests.insert(manifest.manifest_path.clone(), manifest);
            }
        }
        Ok(manifests)
    }

    /// Deletes the data files or delete files of a manifest.
    async fn delete_content_files(&self, file: &ManifestFile) -> Result<()> {
        let read = self.table.manifest_reader().read(file).await;
        let Some(manifest) = self.skip_missing(read, &file.manifest_path).await? else {
            return Ok(());
        };
        let paths = manifest.entries().iter().map(|entry| entry.file_path());
        self.delete_files(paths.collect()).await
    }

    /// The result of reading `path`, or `None` if an earlier purge has deleted it.
    async fn skip_missing<T>(&self, read: Result<T>, path: &str) -> Result<Option<T>> {
        match read {
            Err(_) if !self.table.file_io().exists(path).await? => Ok(None),
            read => read.map(Some),
        }
    }

    async fn delete_files(&self, paths: Vec<&str>) -> Result<()> {
        let own = paths
            .into_iter()
            .filter(|path| is_inside(&self.directories, path));
        let own: HashSet<_> = own.map(str::to_owned).collect();
        self.table.file_io().delete_stream(stream::iter(own)).await
    }
}

/// The table's directories that no other catalog object overlaps, now that `entry` is dropped.
async fn find_own_directories(
    store: &dyn Metastore,
    mut entry: Table,
    file: &MetadataFile,
) -> metastore::Result<Vec<Location>> {
    let filter = OtherIcebergTables {
        uuid: file.metadata.uuid().to_string(),
    };
    // The ownership check skips this name, under which the table may have been registered again.
    let successor = not_found_to_none(store.get_table(&entry.full_name()).await)?;
    let uuid = successor
        .as_ref()
        .and_then(|table| table.parameters().get(UUID));
    if uuid == Some(&filter.uuid) {
        return Ok(Vec::new());
    }
    let store = store.with_layer(filter);
    entry
        .parameters_mut()
        .insert("external.table.purge", "true");
    let mut directories = Vec::new();
    for directory in file.get_directories() {
        entry.sd_mut().location = Some(directory.to_string().into());
        let plan = ownership::plan_table_drop(&*store, entry.clone()).await?;
        directories.extend(plan.directory);
    }
    Ok(directories)
}

/// Hides the locations of the Iceberg tables with another UUID from the ownership check.
///
/// A renamed table keeps its directory, so the next table of its old name shares that. Each refers
/// only to files of its own.
struct OtherIcebergTables {
    uuid: String,
}

#[async_trait]
impl Layer for OtherIcebergTables {
    async fn get_tables(
        &self,
        inner: &dyn Metastore,
        database: &DatabaseName,
        names: &StringList,
    ) -> metastore::Result<Vec<Table>> {
        let mut entries = inner.get_tables(database, names).await?;
        for entry in &mut entries {
            let has_other_uuid = entry
                .parameters()
                .get(UUID)
                .is_some_and(|uuid| uuid != self.uuid);
            if has_other_uuid && get_metadata_location(entry).is_ok() {
                entry.sd = None;
            }
        }
        Ok(entries)
    }
}
