//! Reads parts of one file, and writes one in parts.

use std::error::Error as StdError;
use std::io::{self, Read, Seek, SeekFrom};
use std::mem;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use async_trait::async_trait;
use bytes::Bytes;
use iceberg::io::{FileMetadata, FileRead, FileWrite};
use iceberg::{Error, ErrorKind, Result};
use metastore::storage::{CloudStorage, Location, Storage};
use opendal::Operator;
use tokio::io::AsyncWriteExt;
use tokio::sync::OnceCell;

use crate::error::convert_error;

/// A file up to this size is written in one atomic call, and a larger one in parts of this size.
const PART_SIZE: usize = 8 << 20;

/// How to access a part of a file, for which `Storage` has no method.
pub(super) enum Access {
    Local,
    Remote(Arc<CloudStorage>),
    /// Through the whole file, in a `Storage` of the user's.
    Whole,
}

pub(super) struct File {
    storage: Arc<dyn Storage>,
    location: Location,
    access: Access,
    /// For [`Access::Whole`].
    contents: OnceCell<Bytes>,
}

impl File {
    pub(super) fn new(storage: Arc<dyn Storage>, location: Location, access: Access) -> Self {
        Self {
            storage,
            location,
            access,
            contents: OnceCell::new(),
        }
    }

    pub(super) async fn read_whole(&self) -> Result<Bytes> {
        let contents = self.storage.read(&self.location).await;
        Ok(contents.map_err(|error| self.convert_error(error))?.into())
    }

    pub(super) async fn write_whole(&self, contents: Vec<u8>) -> Result<()> {
        let written = self.storage.write(&self.location, contents).await;
        written.map_err(|error| self.convert_error(error))
    }

    pub(super) async fn get_size(&self) -> Result<u64> {
        match &self.access {
            Access::Local => {
                let metadata = tokio::fs::metadata(self.get_local_path()).await;
                Ok(metadata.map_err(|error| self.convert_error(error))?.len())
            }
            Access::Remote(cloud) => {
                let metadata = self.connect(cloud).await?.stat(self.location.path()).await;
                Ok((metadata.map_err(|error| self.convert_error(error))?).content_length())
            }
            Access::Whole => Ok(self.read_whole().await?.len() as u64),
        }
    }

    pub(super) fn into_writer(self) -> FileWriter {
        FileWriter {
            file: self,
            sink: Sink::Buffer(Vec::new()),
            size: 0,
        }
    }

    fn get_local_path(&self) -> PathBuf {
        let root = if cfg!(windows) { "" } else { "/" };
        format!("{root}{}", self.location.path()).into()
    }

    /// Called for each request, so that a reader can outlast temporary credentials.
    async fn connect(&self, cloud: &CloudStorage) -> Result<Operator> {
        let operator = cloud.open_operator(&self.location).await;
        operator.map_err(|error| self.convert_error(error))
    }

    /// An object store's error can quote the signed request, so it is redacted.
    fn convert_error(&self, error: impl StdError + Send + Sync + 'static) -> Error {
        let cause = match CloudStorage::redact_error(error.into()).downcast() {
            Ok(error) => *error,
            Err(other) => metastore::Error::new(metastore::ErrorKind::Other, other.to_string()),
        };
        convert_error(cause, format!("cannot access {}", self.location))
    }
}

fn read_local_range(path: PathBuf, range: Range<u64>) -> io::Result<Bytes> {
    let mut file = std::fs::File::open(path)?;
    // The range comes from a file's footer, so it does not decide how much is allocated.
    let length = range
        .end
        .min(file.metadata()?.len())
        .saturating_sub(range.start);
    let mut contents = Vec::with_capacity(length as usize);
    file.seek(SeekFrom::Start(range.start))?;
    file.take(length).read_to_end(&mut contents)?;
    Ok(contents.into())
}

#[async_trait]
impl FileRead for File {
    async fn read(&self, range: Range<u64>) -> Result<Bytes> {
        let Range { start, end } = range;
        let contents = match &self.access {
            _ if range.is_empty() => Bytes::new(),
            Access::Local => {
                let path = self.get_local_path();
                let read = tokio::task::spawn_blocking(|| read_local_range(path, range)).await;
                (read.unwrap_or_else(|error| Err(error.into())))
                    .map_err(|error| self.convert_error(error))?
            }
            Access::Remote(cloud) => {
                let operator = self.connect(cloud).await?;
                let read = operator.read_with(self.location.path()).range(range).await;
                read.map_err(|error| self.convert_error(error))?.to_bytes()
            }
            Access::Whole => {
                let whole = self.contents.get_or_try_init(|| self.read_whole()).await?;
                let clamp = |offset: u64| offset.min(whole.len() as u64) as usize;
                whole.slice(clamp(start)..clamp(end))
            }
        };
        if end.checked_sub(start) != Some(contents.len() as u64) {
            let message = format!("{} does not have the bytes {start}..{end}", self.location);
            return Err(Error::new(ErrorKind::DataInvalid, message));
        }
        Ok(contents)
    }
}

enum Sink {
    Buffer(Vec<u8>),
    Local(tokio::fs::File),
    Remote(Box<opendal::Writer>),
    /// Also after a failure, so that a file with a missing part is never completed.
    Closed,
}

pub(super) struct FileWriter {
    file: File,
    sink: Sink,
    size: u64,
}

impl FileWriter {
    async fn open_stream(&self) -> Result<Sink> {
        let file = &self.file;
        if let Access::Remote(cloud) = &file.access {
            let operator = file.connect(cloud).await?;
            let writer = operator
                .writer_with(file.location.path())
                .chunk(PART_SIZE)
                .await;
            return Ok(Sink::Remote(
                writer.map_err(|error| file.convert_error(error))?.into(),
            ));
        }
        // This creates the directory.
        file.write_whole(Vec::new()).await?;
        let created = tokio::fs::File::create(file.get_local_path()).await;
        Ok(Sink::Local(
            created.map_err(|error| file.convert_error(error))?,
        ))
    }

    fn build_closed_error(&self) -> Error {
        let message = format!("the writer of {} is closed", self.file.location);
        Error::new(ErrorKind::DataInvalid, message)
    }
}

#[async_trait]
impl FileWrite for FileWriter {
    async fn write(&mut self, mut part: Bytes) -> Result<()> {
        self.size += part.len() as u64;
        let mut sink = mem::replace(&mut self.sink, Sink::Closed);
        if let Sink::Buffer(buffer) = &mut sink {
            buffer.extend_from_slice(&part);
            if buffer.len() > PART_SIZE && !matches!(self.file.access, Access::Whole) {
                part = mem::take(buffer).into();
                sink = self.open_stream().await?;
            }
        }
        let file = &self.file;
        match &mut sink {
            Sink::Buffer(_) => Ok(()),
            Sink::Local(local) => {
                (local.write_all(&part).await).map_err(|error| file.convert_error(error))
            }
            Sink::Remote(remote) => {
                (remote.write(part).await).map_err(|error| file.convert_error(error))
            }
            Sink::Closed => Err(self.build_closed_error()),
        }?;
        self.sink = sink;
        Ok(())
    }

    async fn close(&mut self) -> Result<FileMetadata> {
        let file = &self.file;
        match mem::replace(&mut self.sink, Sink::Closed) {
            Sink::Buffer(buffer) => file.write_whole(buffer).await,
            Sink::Local(mut local) => {
                (local.flush().await).map_err(|error| file.convert_error(error))
            }
            Sink::Remote(mut remote) => {
                (remote.close().await.map(drop)).map_err(|error| file.convert_error(error))
            }
            Sink::Closed => Err(self.build_closed_error()),
        }?;
        Ok(FileMetadata { size: self.size })
    }
}
