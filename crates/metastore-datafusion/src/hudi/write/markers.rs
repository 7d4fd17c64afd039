//! Markers: the list of a pending commit's files, by which we or a Java writer roll it back.
//!
//! They have the form that Hudi's timeline server writes, in which Hudi ignores any other file of
//! the directory. One such file says that the commit is ours.

use std::time::{Duration, SystemTime};

use futures_util::{StreamExt, TryStreamExt, stream};
use metastore::{Error, Result, Table};
use serde::{Deserialize, Serialize};

use crate::hudi::directory::{REQUEST_CONCURRENCY, TableDirectory};
use crate::hudi::files::GroupFile;

const MARKER_ROOT: &str = ".hoodie/.temp";
const LIST_PREFIX: &str = "MARKERS";
const TYPE_FILE: &str = "MARKERS.type";
const OWNER_FILE: &str = "metastore-owner.json";
const OWNER_VERSION: u32 = 1;
/// A writer that holds another lock counts as dead once it has written no marker for this long.
const OWNER_TIMEOUT: Duration = Duration::from_secs(600);

/// The catalog entry whose lock a writer holds.
#[derive(Debug, PartialEq, Eq, Deserialize, Serialize)]
pub(super) struct Owner {
    version: u32,
    table: String,
    create_time: Option<i32>,
}

impl Owner {
    pub(super) fn new(entry: &Table) -> Self {
        Self {
            version: OWNER_VERSION,
            table: format!("{}.{}", entry.database(), entry.name()),
            create_time: entry.create_time,
        }
    }
}

/// The markers of one instant.
#[derive(Debug)]
pub(super) struct Markers<'a> {
    pub(super) directory: &'a TableDirectory,
    pub(super) time: String,
}

impl<'a> Markers<'a> {
    /// The markers that our own writers have left, and for each whether its writer is dead. The
    /// caller holds the lock of `owner`.
    pub(super) async fn find_own(
        directory: &'a TableDirectory,
        owner: &Owner,
    ) -> Result<Vec<(Self, bool)>> {
        let mut found = Vec::new();
        for time in directory.list_directories(MARKER_ROOT).await? {
            let markers = Self { directory, time };
            let files = directory.list_recursively(&markers.get_path("")).await?;
            if !files.iter().any(|file| file.path == OWNER_FILE) {
                continue;
            }
            let path = markers.get_path(OWNER_FILE);
            let stored = serde_json::from_slice::<Owner>(&directory.read_file(&path).await?).ok();
            let stored = stored.filter(|stored| stored.version == OWNER_VERSION);
            let stored = stored
                .ok_or_else(|| Error::unsupported(format!("{path} has an unknown format")))?;
            let last_write = files.iter().filter_map(|file| file.modified).max();
            let is_expired =
                last_write.is_some_and(|time| time + OWNER_TIMEOUT < SystemTime::now());
            found.push((markers, stored == *owner || is_expired));
        }
        Ok(found)
    }

    fn get_path(&self, name: &str) -> String {
        format!("{MARKER_ROOT}/{}/{name}", self.time)
    }

    /// It precedes the instant, because Hudi takes markers without a type for another form.
    pub(super) async fn create(&self, owner: &Owner) -> Result<()> {
        let owner = serde_json::to_vec(owner).expect("an owner is valid JSON");
        self.directory
            .write_file(&self.get_path(OWNER_FILE), owner)
            .await?;
        self.directory
            .write_file(&self.get_path(TYPE_FILE), "TIMELINE_SERVER_BASED".into())
            .await
    }

    /// Records files before they are written. `true` marks a new version of an existing file group.
    pub(super) async fn add(&self, round: usize, files: &[(String, bool)]) -> Result<()> {
        let format_line = |(path, is_merge): &(String, bool)| {
            format!(
                "{path}.marker.{}\n",
                if *is_merge { "MERGE" } else { "CREATE" }
            )
        };
        let contents = String::from_iter(files.iter().map(format_line));
        self.directory
            .write_file(
                &self.get_path(&format!("{LIST_PREFIX}{round}")),
                contents.into(),
            )
            .await
    }

    /// The paths of the marked files.
    pub(super) async fn read_paths(&self) -> Result<Vec<String>> {
        let mut paths = Vec::new();
        for file in self.directory.list_recursively(&self.get_path("")).await? {
            if file.path.starts_with(LIST_PREFIX) && file.path != TYPE_FILE {
                let contents = self.directory.read_file(&self.get_path(&file.path)).await?;
                let contents = String::from_utf8_lossy(&contents);
                let marked = contents
                    .lines()
                    .filter_map(|line| Some(line.rsplit_once(".marker.")?.0));
                let is_own = |path: &&str| {
                    GroupFile::parse(path, 0).is_some_and(|file| file.time == self.time)
                };
                paths.extend(marked.filter(is_own).map(str::to_owned));
            }
        }
        Ok(paths)
    }

    pub(super) async fn delete(&self) -> Result<()> {
        self.directory.delete_directory(&self.get_path("")).await
    }
}

pub(super) async fn delete_files(directory: &TableDirectory, paths: &[String]) -> Result<()> {
    let deletions = Vec::from_iter(paths.iter().map(|path| directory.delete_file(path)));
    stream::iter(deletions)
        .buffer_unordered(REQUEST_CONCURRENCY)
        .try_collect()
        .await
}
