//! iceberg-rust's `Storage` over the metastore's.

mod file;
mod foreign;

use std::any::Any;
use std::sync::Arc;

use async_trait::async_trait;
use bytes::Bytes;
use futures_util::stream::BoxStream;
use futures_util::{StreamExt, TryStreamExt};
use iceberg::Result;
use iceberg::io::{
    FileIO, FileIOBuilder, FileMetadata, FileRead, FileWrite, InputFile, OutputFile, Storage,
    StorageConfig, StorageFactory,
};
use metastore::Config;
use metastore::storage::{LocalStorage, Location, Storage as _};
use serde::{Deserialize, Serialize};

use crate::error::convert_error;
use file::{Access, File};
pub(crate) use foreign::build_foreign_file_io;

const MAX_CONCURRENT_DELETES: usize = 16;
const SERIALIZED_VERSION: u32 = 1;

/// A [`metastore::storage::Storage`] as iceberg-rust's `Storage` and `StorageFactory`: local files,
/// S3, OSS, TOS and HDFS. Convert it into a `FileIO` to use it without a catalog.
///
/// Its serialized form has no settings, since they include credentials. A deserialized one has the
/// storage of an empty [`Config`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(into = "Serialized", try_from = "Serialized")]
pub struct FileStorage(Arc<dyn metastore::storage::Storage>);

impl FileStorage {
    /// Wraps a storage, such as that of [`metastore::open_storage`].
    pub fn new(storage: Arc<dyn metastore::storage::Storage>) -> Self {
        Self(storage)
    }

    fn open_file(&self, path: &str) -> Result<File> {
        let location = parse_location(path)?;
        let any: Arc<dyn Any + Send + Sync> = self.0.clone();
        let access = match any.downcast() {
            _ if !self.0.supports_location(&location) => Access::Whole,
            Ok(_) if LocalStorage.supports_location(&location) => Access::Local,
            Ok(cloud) => Access::Remote(cloud),
            Err(other) if other.is::<LocalStorage>() => Access::Local,
            Err(_) => Access::Whole,
        };
        Ok(File::new(self.0.clone(), location, access))
    }
}

fn parse_location(path: &str) -> Result<Location> {
    path.parse()
        .map_err(|error| convert_error(error, "invalid file location"))
}

impl From<FileStorage> for FileIO {
    fn from(storage: FileStorage) -> Self {
        FileIOBuilder::new(Arc::new(storage)).build()
    }
}

#[derive(Serialize, Deserialize)]
struct Serialized {
    version: u32,
}

impl From<FileStorage> for Serialized {
    fn from(_: FileStorage) -> Self {
        Self {
            version: SERIALIZED_VERSION,
        }
    }
}

impl TryFrom<Serialized> for FileStorage {
    type Error = metastore::Error;

    fn try_from(Serialized { version }: Serialized) -> metastore::Result<Self> {
        if version != SERIALIZED_VERSION {
            let message = format!("a serialized FileStorage has the unknown version {version}");
            return Err(metastore::Error::unsupported(message));
        }
        metastore::open_storage(&Config::new()).map(Self)
    }
}

#[typetag::serde(name = "MetastoreFileStorage")]
impl StorageFactory for FileStorage {
    fn build(&self, _: &StorageConfig) -> Result<Arc<dyn Storage>> {
        Ok(Arc::new(self.clone()))
    }
}

#[async_trait]
#[typetag::serde(name = "MetastoreFileStorage")]
impl Storage for FileStorage {
    async fn exists(&self, path: &str) -> Result<bool> {
        let exists = self.0.exists(&parse_location(path)?).await;
        exists.map_err(|error| convert_error(error, "cannot check a file"))
    }

    async fn metadata(&self, path: &str) -> Result<FileMetadata> {
        let size = self.open_file(path)?.get_size().await?;
        Ok(FileMetadata { size })
    }

    async fn read(&self, path: &str) -> Result<Bytes> {
        self.open_file(path)?.read_whole().await
    }

    async fn reader(&self, path: &str) -> Result<Box<dyn FileRead>> {
        Ok(Box::new(self.open_file(path)?))
    }

    async fn write(&self, path: &str, contents: Bytes) -> Result<()> {
        self.open_file(path)?.write_whole(contents.into()).await
    }

    async fn writer(&self, path: &str) -> Result<Box<dyn FileWrite>> {
        Ok(Box::new(self.open_file(path)?.into_writer()))
    }

    async fn delete(&self, path: &str) -> Result<()> {
        let deleted = self.0.delete_file(&parse_location(path)?).await;
        deleted.map_err(|error| convert_error(error, "cannot delete a file"))
    }

    async fn delete_prefix(&self, path: &str) -> Result<()> {
        let deleted = self.0.delete_dir(&parse_location(path)?).await;
        deleted.map_err(|error| convert_error(error, "cannot delete a directory"))
    }

    async fn delete_stream(&self, paths: BoxStream<'static, String>) -> Result<()> {
        let delete = |path: String| async move { self.delete(&path).await };
        (paths.map(Ok))
            .try_for_each_concurrent(MAX_CONCURRENT_DELETES, delete)
            .await
    }

    fn new_input(&self, path: &str) -> Result<InputFile> {
        Ok(InputFile::new(Arc::new(self.clone()), path.to_owned()))
    }

    fn new_output(&self, path: &str) -> Result<OutputFile> {
        Ok(OutputFile::new(Arc::new(self.clone()), path.to_owned()))
    }
}
