//! Cleaning and archival, which keep the timeline and the old file versions bounded.
//!
//! Both stop at the same commit, so the table can be read as of every commit on the active timeline.

use std::collections::{BTreeSet, HashMap};

use metastore::{LockGuard, Result};

use super::archive::{ArchivedCommit, append_to_archive};
use super::clean::clean_files;
use crate::hudi::files::{GroupFile, Listing};
use crate::hudi::metadata::CommitMetadata;
use crate::hudi::options::WriteOptions;
use crate::hudi::table::HudiTable;
use crate::hudi::timeline::{Timeline, read_commits};

/// `timeline` has no pending write. Each step can be repeated after a failure.
pub(super) async fn clean_and_archive(
    table: &HudiTable,
    timeline: &Timeline,
    options: &WriteOptions,
    guard: &LockGuard,
) -> Result<()> {
    let completed = Vec::from_iter(timeline.get_completed());
    // A savepoint retains its files, and with them every later commit.
    if completed.len() <= options.max_commits || !timeline.savepoints.is_empty() {
        return Ok(());
    }
    let (archived, retained) = completed.split_at(completed.len() - options.min_commits);
    let directory = &table.directory;
    let commits = read_commits(
        directory,
        archived.iter().map(|(_, instant)| *instant).collect(),
    )
    .await?;

    // A replaced file group would reappear once its replace commit is archived.
    let partitions: BTreeSet<_> = commits
        .iter()
        .flat_map(CommitMetadata::get_partitions)
        .cloned()
        .collect();
    let listing = Listing::list_partitions(directory, &Vec::from_iter(partitions)).await?;
    let start_time = retained[0].0;
    let obsolete = select_obsolete_files(listing, &commits, timeline, start_time);
    guard.confirm().await?;
    clean_files(table, timeline, &obsolete, start_time).await?;

    let entries = archived.iter().zip(&commits);
    let entries = entries.map(|((time, instant), metadata)| ArchivedCommit {
        time,
        action: &instant.action,
        metadata,
    });
    let entries = Vec::from_iter(entries);
    append_to_archive(table, &entries).await?;
    // Oldest first, so that no commit is missing after the first.
    for (_, instant) in archived {
        guard.confirm().await?;
        instant.delete_files(directory).await?;
    }
    Ok(())
}

/// The base files that no snapshot from `start_time` on has. `commits` are those before it.
fn select_obsolete_files(
    mut listing: Listing,
    commits: &[CommitMetadata],
    timeline: &Timeline,
    start_time: &str,
) -> Vec<GroupFile> {
    listing
        .files
        .retain(|file| !file.is_log && file.time.as_str() < start_time);
    let replaced = commits
        .iter()
        .flat_map(CommitMetadata::get_replaced_groups)
        .collect();
    let current = listing.select_base_files(timeline, &replaced).into_iter();
    let current: HashMap<_, _> = current.map(|file| (file.get_group(), file)).collect();
    listing
        .files
        .retain(|file| current.get(&file.get_group()) != Some(file));
    listing.files
}
