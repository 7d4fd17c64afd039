//! One instant: from the rollback of a killed writer's, to its own commit or rollback.

use metastore::{Error, ErrorKind, LockGuard, Result};

use super::markers::{Markers, Owner, delete_files};
use crate::hudi::config::TableConfig;
use crate::hudi::metadata::CommitMetadata;
use crate::hudi::table::HudiTable;
use crate::hudi::timeline::{CLEAN, COMMIT, Instant, Timeline};

pub(super) struct Transaction<'a> {
    table: &'a HudiTable,
    guard: &'a LockGuard,
    owner: Owner,
    /// As it was before this instant.
    pub(super) timeline: Timeline,
    action: &'static str,
    markers: Markers<'a>,
    /// Whether it may have written anything.
    is_started: bool,
    marked_paths: Vec<String>,
}

pub(super) fn build_conflict(cause: impl Into<String>) -> Error {
    Error::new(ErrorKind::Conflict, cause.into())
}

impl<'a> Transaction<'a> {
    /// Rolls back what our dead writers have left. Any other pending write is a `Conflict`: its
    /// writer may take no lock, and would lose our rows or roll them back.
    pub(super) async fn begin(
        table: &'a HudiTable,
        guard: &'a LockGuard,
        owner: Owner,
        action: &'static str,
    ) -> Result<Self> {
        let directory = &table.directory;
        let own_markers = Markers::find_own(directory, &owner).await?;
        let mut timeline = table.load_timeline().await?;
        let time = timeline.generate_time(&table.config)?;
        let is_dead = |time: &str| {
            own_markers
                .iter()
                .any(|(markers, is_dead)| *is_dead && markers.time == time)
        };
        for (time, instant) in timeline.writes.iter().chain(&timeline.services) {
            if instant.completed_path.is_none() && instant.action != CLEAN && !is_dead(time) {
                return Err(build_conflict(format!(
                    "another writer has the pending {} {time}; it must be completed or rolled back first",
                    instant.action
                )));
            }
        }
        for (markers, is_dead) in &own_markers {
            match timeline.writes.get(&markers.time) {
                Some(instant) if instant.completed_path.is_none() => {
                    let paths = markers.read_paths().await?;
                    guard.confirm().await?;
                    roll_back(markers, &paths, instant.pending_paths.iter()).await?;
                    timeline.writes.remove(&markers.time);
                }
                None if !is_dead => {}
                _ => markers.delete().await?,
            }
        }
        Ok(Self {
            table,
            guard,
            owner,
            timeline,
            action,
            markers: Markers { directory, time },
            is_started: false,
            marked_paths: Vec::new(),
        })
    }

    pub(super) fn get_time(&self) -> &str {
        &self.markers.time
    }

    fn get_path(&self, suffix: &str) -> String {
        format!(
            "{}/{}.{suffix}",
            self.table.config.timeline_directory,
            self.get_time()
        )
    }

    /// The requested file, and the inflight one.
    fn get_pending_paths(&self) -> [String; 2] {
        let inflight = match self.action {
            COMMIT => "inflight".to_owned(),
            action => format!("{action}.inflight"),
        };
        [
            self.get_path(&format!("{}.requested", self.action)),
            self.get_path(&inflight),
        ]
    }

    /// Puts the instant on the timeline, unless it is there.
    pub(super) async fn start(&mut self) -> Result<()> {
        self.guard.confirm().await?;
        if !std::mem::replace(&mut self.is_started, true) {
            self.markers.create(&self.owner).await?;
            for path in self.get_pending_paths() {
                self.table.directory.write_file(&path, Vec::new()).await?;
            }
        }
        Ok(())
    }

    /// See [`Markers::add`].
    pub(super) async fn mark_files(
        &mut self,
        round: usize,
        files: &[(String, bool)],
    ) -> Result<()> {
        self.start().await?;
        self.marked_paths
            .extend(files.iter().map(|(path, _)| path.clone()));
        self.markers.add(round, files).await
    }

    /// A `Conflict` if a writer that does not take our lock has changed the table.
    pub(super) async fn check_unchanged(&self) -> Result<()> {
        let (config, mut current) = tokio::try_join!(
            TableConfig::load(&self.table.directory),
            self.table.load_timeline()
        )?;
        let own = current.writes.remove(self.get_time()).unwrap_or_default();
        let is_new = |(time, instant): &(&String, &Instant)| {
            let earlier = self
                .timeline
                .writes
                .get(*time)
                .or(self.timeline.services.get(*time));
            instant.action != CLEAN && earlier.is_none()
        };
        let cause = if config.as_ref() != Some(&self.table.config) {
            "its hoodie.properties changed".to_owned()
        } else if let Some((time, instant)) =
            current.writes.iter().chain(&current.services).find(is_new)
        {
            format!("another writer began the {} {time}", instant.action)
        } else if own.completed_path.is_some()
            || own.pending_paths != self.get_pending_paths().into()
        {
            format!(
                "another writer changed or rolled back the instant {}",
                self.get_time()
            )
        } else if current.get_last_commit_time() != self.timeline.get_last_commit_time() {
            "its last commit was rolled back".to_owned()
        } else {
            return self.guard.confirm().await;
        };
        Err(build_conflict(format!("{cause} during the write")))
    }

    /// Completes the instant, and returns the timeline with it. Call it right after
    /// [`check_unchanged`](Self::check_unchanged). An error is a `Conflict` if nothing is committed,
    /// and otherwise an `OutcomeUnknown`.
    pub(super) async fn commit(self, metadata: &CommitMetadata) -> Result<Timeline> {
        let (directory, path) = (&self.table.directory, self.get_path(self.action));
        let contents = serde_json::to_vec_pretty(metadata).expect("commit metadata is valid JSON");
        let [requested_path, inflight_path] = self.get_pending_paths();
        let complete = async {
            // A failed write can still take effect later, so it is repeated, and never rolled back.
            if directory.write_file(&path, contents.clone()).await.is_err() {
                directory.write_file(&path, contents).await?;
            }
            // After a long pause, the lock's next holder has rolled the instant back.
            let was_rolled_back =
                self.guard.confirm().await.is_err() && !directory.exists(&inflight_path).await?;
            if was_rolled_back {
                directory.delete_file(&path).await?;
            }
            Ok(!was_rolled_back)
        };
        let is_committed = complete.await.map_err(|error: Error| {
            let note = format!("the commit {} may or may not be complete", self.get_time());
            error.with_kind(ErrorKind::OutcomeUnknown).with_note(note)
        })?;
        if !is_committed {
            self.abort().await;
            return Err(build_conflict(
                "the table's lock was lost, and another writer rolled back the commit",
            ));
        }
        // The next writer deletes markers that remain.
        _ = self.markers.delete().await;
        let instant = Instant {
            action: self.action.to_owned(),
            pending_paths: [requested_path, inflight_path].into(),
            completed_path: Some(path),
            completion_time: None,
        };
        let mut timeline = self.timeline;
        timeline.writes.insert(self.markers.time, instant);
        Ok(timeline)
    }

    /// Deletes what it has written. No write may be in flight.
    pub(super) async fn abort(&self) {
        if self.is_started
            && let Err(error) = roll_back(
                &self.markers,
                &self.marked_paths,
                self.get_pending_paths().iter(),
            )
            .await
        {
            tracing::warn!(%error, "cannot roll back a failed Hudi commit; the next write does");
        }
    }
}

/// The instant stays until its files are gone: without it, they would become visible on archival.
async fn roll_back(
    markers: &Markers<'_>,
    data_paths: &[String],
    pending_paths: impl Iterator<Item = &String>,
) -> Result<()> {
    delete_files(markers.directory, data_paths).await?;
    let mut pending_paths = Vec::from_iter(pending_paths);
    pending_paths.sort_by_key(|path| path.ends_with(".requested"));
    for path in pending_paths {
        markers.directory.delete_file(path).await?;
    }
    markers.delete().await
}
