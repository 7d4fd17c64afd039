//! File groups, and the latest committed base file of each.

use std::collections::{BTreeMap, HashSet};

use futures_util::{StreamExt, TryStreamExt, stream};
use metastore::Result;
use metastore::storage::FileInfo;

use super::directory::{REQUEST_CONCURRENCY, TableDirectory, join_path, split_path};
use super::timeline::{Timeline, is_time};

/// The file that makes a directory a partition. It can have an extension.
pub(super) const PARTITION_METADATA: &str = ".hoodie_partition_metadata";

/// A base file, `id_token_time.parquet`, or a log file, `.id_time.log.version_token`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct GroupFile {
    pub(super) partition: String,
    pub(super) file_id: String,
    pub(super) time: String,
    pub(super) name: String,
    pub(super) size: u64,
    pub(super) is_log: bool,
}

impl GroupFile {
    /// `None` for any other file.
    pub(super) fn parse(path: &str, size: u64) -> Option<Self> {
        let (partition, name) = split_path(path);
        let (file_id, time, is_log) = match name.strip_prefix('.') {
            Some(name) => {
                let (stem, suffix) = name.split_once(".log.")?;
                let (file_id, time) = stem.split_once('_')?;
                // Neither a log for change data capture nor Hadoop's checksum of a log.
                let is_data = suffix
                    .bytes()
                    .all(|byte| matches!(byte, b'0'..=b'9' | b'_' | b'-'));
                is_data.then_some((file_id, time, true))?
            }
            None => match *name
                .strip_suffix(".parquet")?
                .split('_')
                .collect::<Vec<_>>()
            {
                [file_id, _, time] => (file_id, time, false),
                _ => return None,
            },
        };
        is_time(time).then(|| Self {
            partition: partition.to_owned(),
            file_id: file_id.to_owned(),
            time: time.to_owned(),
            name: name.to_owned(),
            size,
            is_log,
        })
    }

    pub(super) fn get_path(&self) -> String {
        join_path(&self.partition, &self.name)
    }

    /// The partition and id of its file group.
    pub(super) fn get_group(&self) -> (String, String) {
        (self.partition.clone(), self.file_id.clone())
    }
}

/// The base and log files of some partitions, committed or not.
#[derive(Debug, Default)]
pub(super) struct Listing {
    pub(super) files: Vec<GroupFile>,
    /// The directories that have partition metadata.
    pub(super) partitions: HashSet<String>,
}

impl Listing {
    /// Lists exactly `partitions`.
    pub(super) async fn list_partitions(
        directory: &TableDirectory,
        partitions: &[String],
    ) -> Result<Self> {
        let lists = partitions.iter().map(|path| directory.list_files(path));
        let mut listing = Self::default();
        listing.add_all(partitions, lists.collect()).await?;
        Ok(listing)
    }

    /// Lists the base path, and all that is under `subdirectories`, or else under every one.
    pub(super) async fn list_table(
        directory: &TableDirectory,
        subdirectories: Option<Vec<String>>,
    ) -> Result<Self> {
        let mut listing = Self::list_partitions(directory, &[String::new()]).await?;
        // As in Hudi, the base path of an unpartitioned table has no partitions under it.
        if listing.partitions.is_empty() {
            let subdirectories = match subdirectories {
                Some(selected) => selected,
                None => list_subdirectories(directory, "").await?,
            };
            let lists = subdirectories
                .iter()
                .map(|path| directory.list_recursively(path));
            listing.add_all(&subdirectories, lists.collect()).await?;
        }
        let Self { files, partitions } = &mut listing;
        files.retain(|file| file.partition.is_empty() || partitions.contains(&file.partition));
        Ok(listing)
    }

    /// `lists` has the listing of each of `directories`.
    async fn add_all(
        &mut self,
        directories: &[String],
        lists: Vec<impl Future<Output = Result<Vec<FileInfo>>>>,
    ) -> Result<()> {
        let mut lists = stream::iter(lists).buffered(REQUEST_CONCURRENCY);
        for directory in directories {
            for file in lists.try_next().await?.unwrap_or_default() {
                let path = join_path(directory, &file.path);
                match split_path(&path) {
                    (parent, name) if name.starts_with(PARTITION_METADATA) => {
                        self.partitions.insert(parent.to_owned());
                    }
                    _ => self.files.extend(GroupFile::parse(&path, file.size)),
                }
            }
        }
        Ok(())
    }

    /// The latest committed base file of each file group that is not among `replaced`, sorted by
    /// partition and id.
    pub(super) fn select_base_files(
        &self,
        timeline: &Timeline,
        replaced: &HashSet<(String, String)>,
    ) -> Vec<GroupFile> {
        let mut latest = BTreeMap::<_, &GroupFile>::new();
        let files = self.files.iter();
        for file in files.filter(|file| !file.is_log && timeline.is_committed(&file.time)) {
            let selected = latest.entry(file.get_group()).or_insert(file);
            // A failed attempt of a task can leave a shorter file with the same time.
            if (&file.time, file.size) > (&selected.time, selected.size) {
                *selected = file;
            }
        }
        latest.retain(|group, _| !replaced.contains(group));
        latest.into_values().cloned().collect()
    }

    /// A log file whose records may not be in `base_files`, as [`Self::select_base_files`] gave them.
    pub(super) fn find_unmerged_log(
        &self,
        base_files: &[GroupFile],
        timeline: &Timeline,
        replaced: &HashSet<(String, String)>,
        table_version: u32,
    ) -> Option<&GroupFile> {
        let base_times = base_files.iter().map(|file| (file.get_group(), &file.time));
        let base_times: BTreeMap<_, _> = base_times.collect();
        let is_unmerged = |log: &&GroupFile| {
            let base_time = base_times.get(&log.get_group());
            let follows_base = |time: &String| base_time.is_none_or(|base_time| time >= *base_time);
            if table_version < 8 {
                // The name has the time of the file slice, which can be a pending compaction's.
                return follows_base(&log.time);
            }
            // The name has the time of the delta commit, whose completion selects the file slice.
            let instant = timeline.writes.get(&log.time);
            let completion_time = instant.map(|i| i.completion_time.as_ref().unwrap_or(&log.time));
            timeline.is_committed(&log.time) && completion_time.is_none_or(follows_base)
        };
        let logs = self.files.iter().filter(|file| file.is_log);
        logs.filter(|log| !replaced.contains(&log.get_group()))
            .find(is_unmerged)
    }
}

/// The paths of the directories in `parent` that can be partitions, or lead to some.
pub(super) async fn list_subdirectories(
    directory: &TableDirectory,
    parent: &str,
) -> Result<Vec<String>> {
    let names = directory.list_directories(parent).await?;
    let names = names.iter().filter(|name| *name != ".hoodie");
    Ok(names.map(|name| join_path(parent, name)).collect())
}
