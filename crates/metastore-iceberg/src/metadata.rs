//! Reads and writes metadata files.

use std::sync::Arc;

use iceberg::io::FileIO;
use iceberg::spec::{TableMetadata, TableMetadataRef};
use iceberg::{MetadataLocation, Result};
use metastore::TableName;
use metastore::storage::Location;
use quick_cache::Weighter;
use quick_cache::sync::Cache;

/// The cache's capacity in snapshots, log entries and columns, each of which takes up to about 1 KB.
const CACHE_WEIGHT: u64 = 50_000;
/// Small, so that the cache has few shards, and each has room for a large table.
const ESTIMATED_TABLE_COUNT: usize = 64;

/// One version of a table.
#[derive(Clone, Debug)]
pub(crate) struct MetadataFile {
    pub(crate) location: String,
    pub(crate) metadata: TableMetadataRef,
}

impl MetadataFile {
    /// Whether this version is the one at `location`, or its log has that one.
    pub(crate) fn descends_from(&self, location: &str) -> bool {
        let mut log = self.metadata.metadata_log().iter();
        self.location == location || log.any(|entry| entry.metadata_file == location)
    }

    /// The directories into which the table writes. A file elsewhere was imported, and is not its own.
    pub(crate) fn get_directories(&self) -> Vec<Location> {
        let properties = self.metadata.properties();
        let custom = ["write.data.path", "write.metadata.path"].map(|key| properties.get(key));
        let paths = custom.into_iter().flatten().map(String::as_str);
        let paths = paths.chain([self.metadata.location()]);
        paths.filter_map(|path| path.parse().ok()).collect()
    }
}

/// Whether the file at `path` is under one of `directories`.
pub(crate) fn is_inside(directories: &[Location], path: &str) -> bool {
    let file = path.parse();
    file.is_ok_and(|file| directories.iter().any(|parent| parent.contains(&file)))
}

#[derive(Clone)]
struct MetadataWeighter;

impl Weighter<TableName, MetadataFile> for MetadataWeighter {
    fn weight(&self, _: &TableName, file: &MetadataFile) -> u64 {
        let metadata = &file.metadata;
        let schemas = metadata.schemas_iter();
        let column_count: usize = schemas
            .map(|schema| schema.field_id_to_name_map().len())
            .sum();
        (1 + metadata.snapshots().len() + metadata.metadata_log().len() + column_count) as u64
    }
}

/// The storage, and the latest version that was seen of each table. A metadata file never changes,
/// so a transaction parses its base once, or not at all if it follows this catalog's own commit.
pub(crate) struct MetadataFiles {
    pub(crate) file_io: FileIO,
    latest: Cache<TableName, MetadataFile, MetadataWeighter>,
}

impl MetadataFiles {
    pub(crate) fn new(file_io: FileIO) -> Self {
        Self {
            file_io,
            latest: Cache::with_weighter(ESTIMATED_TABLE_COUNT, CACHE_WEIGHT, MetadataWeighter),
        }
    }

    /// A version of the table that may be stale.
    pub(crate) fn get_cached(&self, name: &TableName) -> Option<MetadataFile> {
        self.latest.get(name)
    }

    pub(crate) fn cache(&self, name: &TableName, file: &MetadataFile) {
        // A name without a UUID, such as `v1.metadata.json`, can be used again for other contents.
        if file.location.parse::<MetadataLocation>().is_ok() {
            self.latest.insert(name.clone(), file.clone());
        }
    }

    pub(crate) async fn read(&self, name: &TableName, location: &str) -> Result<MetadataFile> {
        if let Some(file) = self
            .get_cached(name)
            .filter(|file| file.location == location)
        {
            return Ok(file);
        }
        let file = self.read_uncached(location).await?;
        self.cache(name, &file);
        Ok(file)
    }

    pub(crate) async fn read_uncached(&self, location: &str) -> Result<MetadataFile> {
        let metadata = TableMetadata::read_from(&self.file_io, location).await;
        let metadata = metadata.map_err(|error| {
            error.with_context(
                "metadata_location",
                metastore::redact::redact_text(location),
            )
        })?;
        Ok(MetadataFile {
            location: location.to_owned(),
            metadata: Arc::new(metadata),
        })
    }

    /// Writes a new file, numbered after `base`. As in Java, numbers restart after a name that has none.
    pub(crate) async fn write(
        &self,
        metadata: TableMetadata,
        base: Option<&MetadataFile>,
    ) -> Result<MetadataFile> {
        let location = match base.and_then(|base| base.location.parse::<MetadataLocation>().ok()) {
            Some(base) => base.with_next_version().try_with_new_metadata(&metadata)?,
            None => MetadataLocation::try_new_with_metadata(&metadata)?,
        };
        metadata.write_to(&self.file_io, &location).await?;
        Ok(MetadataFile {
            location: location.to_string(),
            metadata: Arc::new(metadata),
        })
    }

    /// Deletes a file that no table uses. A failure leaves an orphan file, and is only logged.
    pub(crate) async fn delete_unused(&self, location: &str) {
        if let Err(error) = self.file_io.delete(location).await {
            tracing::warn!("cannot delete an unused metadata file: {error}");
        }
    }
}
