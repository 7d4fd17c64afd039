//! The commit: writes the next metadata file, and points the table's entry at it.
//!
//! `update_table` supplies the lock, the compare-and-swap and a first read-back. It knows only the
//! entry, so the metadata log is consulted here, each time that it passes the entry again.

use std::time::Duration;

use iceberg::spec::TableMetadata;
use iceberg::{Error, ErrorKind, Result, TableIdent, TableRequirement, TableUpdate};
use metastore::backend::METADATA_LOCATION;
use metastore::{ErrorKind as StoreKind, Feature, MetastoreExt, Table, TableName, UpdateOptions};
use tokio::sync::Mutex;

use crate::entry::update_entry;
use crate::error::{convert_table_error, is_rejection};
use crate::metadata::{MetadataFile, is_inside};
use crate::settings::get_flag;
use crate::tables::{ENCRYPTION_KEY_ID, Tables, to_table_name};

/// The maximum number of calls of `update_table` for one commit.
const MAX_UPDATE_CALLS: u32 = 4;
/// The delay before the second call. It doubles after each.
const INITIAL_DELAY: Duration = Duration::from_millis(100);
/// Java's digest of an encrypted table's metadata, which depends on Java's own JSON text.
const METADATA_HASH: &str = "metadata_hash";
const DELETE_AFTER_COMMIT: &str = "write.metadata.delete-after-commit.enabled";

/// A metadata file that was written, and that the entry may point at.
struct Attempt {
    base: MetadataFile,
    file: MetadataFile,
    /// The error of a request for it that may still be running.
    unknown_outcome: Option<metastore::Error>,
}

/// Why the entry was left as it is.
enum Decision {
    /// The commit ends with this result.
    Finish(Result<MetadataFile>),
    /// The table now requires its writers to take the lock.
    TakeLock,
}

#[derive(Default)]
struct Progress {
    attempt: Option<Attempt>,
    decision: Option<Decision>,
}

struct Commit<'a> {
    tables: &'a Tables,
    table: &'a TableIdent,
    name: TableName,
    requirements: &'a [TableRequirement],
    updates: &'a [TableUpdate],
    /// Whether the store rejects a delayed request once another commit has replaced its base.
    is_fenced: bool,
}

pub(crate) async fn commit(
    tables: &Tables,
    table: &TableIdent,
    requirements: &[TableRequirement],
    updates: &[TableUpdate],
) -> Result<MetadataFile> {
    let convert = |error| convert_table_error(error, "commit to", table);
    let (name, store) = (to_table_name(table).map_err(convert)?, &tables.store);
    let can_swap = (store.supports(Feature::CompareAndSwap).await).map_err(convert)?;
    let can_stage = (store.supports(Feature::LockTransactions).await).map_err(convert)?;
    // If this version is stale, `prepare_entry` corrects the choice.
    let known = match tables.files.get_cached(&name) {
        Some(known) => known,
        None => tables.load(table).await?,
    };
    let mut options = UpdateOptions::new().lock(tables.settings.lock);
    if can_swap && !tables.settings.is_lock_enabled(&known.metadata) {
        options = options.lock_free(METADATA_LOCATION);
    }
    let commit = Commit {
        tables,
        table,
        name,
        requirements,
        updates,
        is_fenced: can_swap || can_stage,
    };
    commit.run(options).await
}

impl Commit<'_> {
    async fn run(&self, mut options: UpdateOptions) -> Result<MetadataFile> {
        let mut progress = Mutex::new(Progress::default());
        let mut call_count = 0;
        loop {
            let (shared, is_lock_free) = (&progress, options.lock_free.is_some());
            let edit = |entry| self.edit_entry(shared, entry, is_lock_free);
            let result = (self.tables.store)
                .update_table_async(&self.name, options, edit)
                .await;
            let Progress { attempt, decision } = progress.get_mut();
            let error = match (decision.take(), result, attempt.as_ref()) {
                (Some(Decision::TakeLock), ..) => {
                    options.lock_free = None;
                    continue;
                }
                (Some(Decision::Finish(Err(error))), _, Some(attempt)) => {
                    return Err(self.to_unknown_outcome(attempt, &error).unwrap_or(error));
                }
                (Some(Decision::Finish(result)), ..) => return result,
                (None, Ok(_), Some(attempt)) => return Ok(self.complete(attempt).await),
                (None, Ok(_), None) => unreachable!("`edit_entry` decides or makes an attempt"),
                (None, Err(error), _) => error,
            };
            let Some(attempt) = attempt else {
                return Err(self.convert_error(error));
            };
            call_count += 1;
            if error.kind() == StoreKind::OutcomeUnknown {
                attempt.unknown_outcome = Some(error.clone());
            }
            // Hive repeats an alter that failed after its commit, and then reports a conflict.
            let is_open = attempt.unknown_outcome.is_some() || error.kind() == StoreKind::Conflict;
            if is_open && call_count < MAX_UPDATE_CALLS {
                tokio::time::sleep(INITIAL_DELAY * (1 << (call_count - 1))).await;
                continue;
            }
            if !is_open && is_rejection(&error) {
                (self.tables.files.delete_unused(&attempt.file.location)).await;
            }
            let unknown = self.to_unknown_outcome(attempt, &error);
            return Err(unknown.unwrap_or_else(|| self.convert_error(error)));
        }
    }

    /// Returns the entry to write, or else records a decision and returns `entry` unchanged.
    async fn edit_entry(
        &self,
        progress: &Mutex<Progress>,
        mut entry: Table,
        is_lock_free: bool,
    ) -> metastore::Result<Table> {
        let progress = &mut *progress.lock().await;
        let stored = entry.clone();
        let prepared = self.prepare_entry(&mut progress.attempt, &mut entry, is_lock_free);
        progress.decision =
            (prepared.await).unwrap_or_else(|error| Some(Decision::Finish(Err(error))));
        Ok(if progress.decision.is_some() {
            stored
        } else {
            entry
        })
    }

    async fn prepare_entry(
        &self,
        last_attempt: &mut Option<Attempt>,
        entry: &mut Table,
        is_lock_free: bool,
    ) -> Result<Option<Decision>> {
        let Tables {
            files, settings, ..
        } = self.tables;
        let current = self.tables.read_metadata(self.table, entry).await?;
        if is_lock_free && settings.is_lock_enabled(&current.metadata) {
            return Ok(Some(Decision::TakeLock));
        }
        if let Some(attempt) = last_attempt {
            if self.is_included(attempt, &current) {
                return Ok(Some(Decision::Finish(Ok(self.complete(attempt).await))));
            }
            if current.location != attempt.base.location {
                self.abandon(attempt, &current).await?;
                *last_attempt = None;
            }
        }
        // An attempt whose base is still current is sent again: the same swap is idempotent.
        let attempt = match last_attempt {
            Some(attempt) => attempt,
            None => {
                let Some(metadata) = self.apply_updates(entry, &current)? else {
                    return Ok(Some(Decision::Finish(Ok(current))));
                };
                last_attempt.insert(Attempt {
                    file: files.write(metadata, Some(&current)).await?,
                    base: current,
                    unknown_outcome: None,
                })
            }
        };
        update_entry(entry, Some(&attempt.base), &attempt.file, settings)?;
        Ok(None)
    }

    /// The metadata after the updates; `None` if there are none.
    fn apply_updates(&self, entry: &Table, base: &MetadataFile) -> Result<Option<TableMetadata>> {
        for requirement in self.requirements {
            requirement.check(Some(&base.metadata))?;
        }
        if self.updates.is_empty() {
            return Ok(None);
        }
        let mut builder = (*base.metadata)
            .clone()
            .into_builder(Some(base.location.clone()));
        for update in self.updates {
            builder = update.clone().apply(builder)?;
        }
        let metadata = builder.build()?.metadata;
        let get_key_id = |table: &TableMetadata| table.properties().get(ENCRYPTION_KEY_ID).cloned();
        let reason = if entry.parameters().contains_key(METADATA_HASH) {
            "it is encrypted, and only Java can compute its metadata_hash"
        } else if get_key_id(&base.metadata) != get_key_id(&metadata) {
            "its encryption.key-id cannot change"
        } else {
            return Ok(Some(metadata));
        };
        let message = format!("cannot commit to the table {}: {reason}", self.table);
        Err(Error::new(ErrorKind::FeatureUnsupported, message))
    }

    /// The log is limited in length, so a snapshot that the attempt added is evidence too.
    fn is_included(&self, attempt: &Attempt, current: &MetadataFile) -> bool {
        let is_added = |update: &TableUpdate| {
            matches!(update, TableUpdate::AddSnapshot { snapshot }
                if current.metadata.snapshot_by_id(snapshot.snapshot_id()).is_some())
        };
        current.descends_from(&attempt.file.location) || self.updates.iter().any(is_added)
    }

    /// Gives up an attempt that `current` does not include. It fails unless the attempt has
    /// certainly not been applied, and cannot be.
    async fn abandon(&self, attempt: &Attempt, current: &MetadataFile) -> Result<()> {
        let is_log_complete = current.descends_from(&attempt.base.location);
        let reason = match attempt.unknown_outcome {
            None if is_log_complete => {
                (self.tables.files.delete_unused(&attempt.file.location)).await;
                return Ok(());
            }
            Some(_) if !is_log_complete => "the metadata log no longer has the commit's base",
            Some(_) if !self.is_fenced => {
                "another writer has committed, but the server has no compare-and-swap and may \
                 still apply the request"
            }
            _ => return Ok(()),
        };
        Err(Error::new(ErrorKind::Unexpected, reason))
    }

    /// Follows a successful attempt: deletes the files that left the log, if the table asks for that.
    async fn complete(&self, Attempt { base, file, .. }: &Attempt) -> MetadataFile {
        self.tables.files.cache(&self.name, file);
        if get_flag(&file.metadata, DELETE_AFTER_COMMIT) == Some(true) {
            let directories = file.get_directories();
            for entry in base.metadata.metadata_log() {
                let location = &entry.metadata_file;
                if !file.descends_from(location) && is_inside(&directories, location) {
                    self.tables.files.delete_unused(location).await;
                }
            }
        }
        file.clone()
    }

    /// While a request may still be running, no later failure means that the commit has failed.
    fn to_unknown_outcome(
        &self,
        attempt: &Attempt,
        cause: &dyn std::fmt::Display,
    ) -> Option<Error> {
        let error = attempt.unknown_outcome.clone()?.with_note(format_args!(
            "the commit of {} may have been applied, so keep its files: {cause}",
            attempt.file.location
        ));
        Some(self.convert_error(error))
    }

    fn convert_error(&self, error: metastore::Error) -> Error {
        convert_table_error(error, "commit to", self.table)
    }
}
