//! The files under a table's base path.

use std::sync::Arc;

use datafusion::object_store::ObjectStore;
use metastore::storage::{FileInfo, Location, Storage};
use metastore::{Error, ErrorKind, Result};

use crate::file_store::{FileStore, to_object_path};

/// How many small files are read, listed or deleted at a time.
pub(super) const REQUEST_CONCURRENCY: usize = 16;

/// Every path is relative to the base path, which is the empty one.
#[derive(Clone, Debug)]
pub(super) struct TableDirectory {
    pub(super) storage: Arc<dyn Storage>,
    pub(super) location: Location,
}

/// The path of `name` in `directory`.
pub(super) fn join_path(directory: &str, name: &str) -> String {
    match directory {
        "" => name.to_owned(),
        _ => format!("{directory}/{name}"),
    }
}

/// The directory and the name of the file at `path`.
pub(super) fn split_path(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

impl TableDirectory {
    pub(super) async fn exists(&self, path: &str) -> Result<bool> {
        self.storage.exists(&self.location.join(path)?).await
    }

    pub(super) async fn read_file(&self, path: &str) -> Result<Vec<u8>> {
        self.storage.read(&self.location.join(path)?).await
    }

    pub(super) async fn write_file(&self, path: &str, contents: Vec<u8>) -> Result<()> {
        let file = self.location.join(path)?;
        self.storage.write(&file, contents).await
    }

    pub(super) async fn delete_file(&self, path: &str) -> Result<()> {
        self.storage.delete_file(&self.location.join(path)?).await
    }

    pub(super) async fn delete_directory(&self, path: &str) -> Result<()> {
        self.storage.delete_dir(&self.location.join(path)?).await
    }

    pub(super) async fn list_directories(&self, path: &str) -> Result<Vec<String>> {
        let directory = self.location.join(path)?;
        self.storage.list_directories(&directory).await
    }

    /// The files at any depth.
    pub(super) async fn list_recursively(&self, path: &str) -> Result<Vec<FileInfo>> {
        self.storage.list(&self.location.join(path)?).await
    }

    /// The files directly in a directory. Under `.hoodie` lie an archive and a metadata table, which
    /// can be far larger than the timeline.
    pub(super) async fn list_files(&self, path: &str) -> Result<Vec<FileInfo>> {
        let directory = self.location.join(path)?;
        let store = FileStore::open(&self.storage, &directory)?;
        let listing = (store.list_with_delimiter(Some(&to_object_path(&directory)?))).await;
        let listing = listing.map_err(|error| {
            Error::new(
                ErrorKind::Other,
                format!("cannot list {directory}: {error}"),
            )
        })?;
        let files = listing.objects.into_iter().map(|object| FileInfo {
            path: object.location.filename().unwrap_or_default().to_owned(),
            size: object.size,
            modified: Some(object.last_modified.into()),
            etag: object.e_tag,
        });
        Ok(files.collect())
    }
}
