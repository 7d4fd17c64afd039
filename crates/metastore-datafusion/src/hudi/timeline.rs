//! The active timeline: which commits are complete.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use futures_util::{StreamExt, TryStreamExt, stream};
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use metastore::backend::not_found_to_none;
use metastore::{Error, Result};

use super::config::TableConfig;
use super::directory::{REQUEST_CONCURRENCY, TableDirectory};
use super::metadata::CommitMetadata;

pub(super) const CLEAN: &str = "clean";
pub(super) const COMMIT: &str = "commit";
pub(super) const REPLACE_COMMIT: &str = "replacecommit";
/// The actions that write data files. The last three have these names only while they are pending.
const WRITE_ACTIONS: [&str; 6] = [
    COMMIT,
    REPLACE_COMMIT,
    "deltacommit",
    "compaction",
    "logcompaction",
    "clustering",
];
const TIME_FORMAT: &str = "%Y%m%d%H%M%S%3f";

/// One action, with its files in each state.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Instant {
    pub(super) action: String,
    /// The paths of its requested and inflight files.
    pub(super) pending_paths: BTreeSet<String>,
    pub(super) completed_path: Option<String>,
    /// Table versions 8 and later record it.
    pub(super) completion_time: Option<String>,
}

/// Instants by the time at which they were requested. Hudi compares times as text.
#[derive(Clone, Debug, Default)]
pub(super) struct Timeline {
    pub(super) writes: BTreeMap<String, Instant>,
    /// Cleans, rollbacks, restores and index builds.
    pub(super) services: BTreeMap<String, Instant>,
    pub(super) savepoints: BTreeSet<String>,
    /// Every instant before this one is archived, or has a savepoint.
    start_time: Option<String>,
}

impl Timeline {
    pub(super) async fn load(directory: &TableDirectory, config: &TableConfig) -> Result<Self> {
        let mut timeline = Self::default();
        for file in directory.list_files(&config.timeline_directory).await? {
            timeline.add_file(&config.timeline_directory, &file.path);
        }
        let mut times = timeline.get_completed().map(|(time, _)| time).peekable();
        let first_time = times.peek().copied();
        let start_time = times.find(|time| !timeline.savepoints.contains(*time));
        let start_time = start_time.or(first_time).cloned();
        drop(times);
        Ok(Self {
            start_time,
            ..timeline
        })
    }

    /// Ignores a name that is not `time[_completion].action[.state]`.
    fn add_file(&mut self, directory: &str, name: &str) {
        let (times, action, is_completed) = match *name.split('.').collect::<Vec<_>>() {
            [times, "inflight"] => (times, COMMIT, false),
            [times, action] => (times, action, true),
            [times, action, "requested" | "inflight"] => (times, action, false),
            _ => return,
        };
        let (time, completion_time) = times.split_once('_').unzip();
        let time = time.unwrap_or(times).to_owned();
        let instants = match action {
            _ if !is_time(&time) => return,
            _ if WRITE_ACTIONS.contains(&action) => &mut self.writes,
            CLEAN | "rollback" | "restore" | "indexing" => &mut self.services,
            "savepoint" => {
                self.savepoints.insert(time);
                return;
            }
            _ => return,
        };
        let (instant, path) = (
            instants.entry(time).or_default(),
            format!("{directory}/{name}"),
        );
        if instant.completed_path.is_none() {
            instant.action = action.to_owned();
        }
        if is_completed {
            instant.completed_path = Some(path);
            instant.completion_time = completion_time.map(str::to_owned);
        } else {
            instant.pending_paths.insert(path);
        }
    }

    /// The completed writes, oldest first.
    pub(super) fn get_completed(&self) -> impl DoubleEndedIterator<Item = (&String, &Instant)> {
        let instants = self.writes.iter();
        instants.filter(|(_, instant)| instant.completed_path.is_some())
    }

    pub(super) fn get_last_commit_time(&self) -> Option<&str> {
        self.get_completed().next_back().map(|(time, _)| &**time)
    }

    /// Whether the files that were written at `time` are part of the table. Hudi archives an instant
    /// only once every earlier one is complete or rolled back, so the archive need not be read.
    pub(super) fn is_committed(&self, time: &str) -> bool {
        match self.writes.get(time) {
            Some(instant) => instant.completed_path.is_some(),
            None => self.start_time.as_deref().is_some_and(|start| time < start),
        }
    }

    /// The file groups that overwrites and clustering have replaced, as partitions and ids. Those of
    /// an archived commit have been deleted.
    pub(super) async fn read_replaced_groups(
        &self,
        directory: &TableDirectory,
    ) -> Result<HashSet<(String, String)>> {
        let instants = self.get_completed().map(|(_, instant)| instant);
        let instants = instants.filter(|instant| instant.action == REPLACE_COMMIT);
        let commits = read_commits(directory, instants.collect()).await?;
        let groups = commits.iter().flat_map(CommitMetadata::get_replaced_groups);
        Ok(groups.collect())
    }

    /// The time of a new instant. It follows every other, even one from a time zone further east.
    pub(super) fn generate_time(&self, config: &TableConfig) -> Result<String> {
        let now = format_current_time(config);
        let last_times = [&self.writes, &self.services].map(|instants| instants.keys().next_back());
        match last_times.into_iter().flatten().max() {
            Some(last_time) if *last_time >= now => increment_time(last_time),
            _ => Ok(now),
        }
    }
}

impl Instant {
    /// It is empty if the instant is pending, or was archived after the timeline was loaded.
    pub(super) async fn read_metadata(&self, directory: &TableDirectory) -> Result<CommitMetadata> {
        let Some(path) = &self.completed_path else {
            return Ok(CommitMetadata::default());
        };
        let contents = not_found_to_none(directory.read_file(path).await)?;
        let metadata = CommitMetadata::parse(&contents.unwrap_or_default());
        metadata.map_err(|error| error.with_note(format!("the file is {path}")))
    }

    /// The completed file is deleted last, so that the instant never appears pending.
    pub(super) async fn delete_files(&self, directory: &TableDirectory) -> Result<()> {
        for path in self.pending_paths.iter().chain(&self.completed_path) {
            directory.delete_file(path).await?;
        }
        Ok(())
    }
}

/// The metadata of each of `instants`, in order.
pub(super) async fn read_commits(
    directory: &TableDirectory,
    instants: Vec<&Instant>,
) -> Result<Vec<CommitMetadata>> {
    let reads = Vec::from_iter(
        instants
            .iter()
            .map(|instant| instant.read_metadata(directory)),
    );
    let reads = stream::iter(reads).buffered(REQUEST_CONCURRENCY);
    reads.try_collect().await
}

pub(super) fn is_time(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

pub(super) fn format_current_time(config: &TableConfig) -> String {
    let zone = match config.has_utc_instants {
        true => TimeZone::UTC,
        false => TimeZone::system(),
    };
    let now = zone.to_datetime(Timestamp::now());
    now.strftime(TIME_FORMAT).to_string()
}

/// One millisecond after `time`, which has no milliseconds if Hudi 0.9 or earlier wrote it.
fn increment_time(time: &str) -> Result<String> {
    let parsed = DateTime::strptime(TIME_FORMAT, format!("{time:0<17}"));
    let next = parsed.and_then(|parsed| parsed.checked_add(SignedDuration::from_millis(1)));
    let next =
        next.map_err(|error| Error::invalid_input(format!("invalid instant {time}: {error}")))?;
    Ok(next.strftime(TIME_FORMAT).to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn incremented_time_carries_into_the_year() -> Result<()> {
        assert_eq!(increment_time("20241231235959999")?, "20250101000000000");
        assert_eq!(increment_time("20240601120000")?, "20240601120000001");
        Ok(())
    }
}
