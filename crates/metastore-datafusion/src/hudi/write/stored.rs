//! A table's base files as of one timeline, which are listed when they are first needed.

use std::collections::{BTreeMap, HashSet};

use datafusion::error::{DataFusionError, Result};

use super::index::has_field_names;
use super::layout::RowLayout;
use crate::hudi::directory::TableDirectory;
use crate::hudi::files::{GroupFile, Listing};
use crate::hudi::timeline::Timeline;
use crate::types::to_datafusion_error;

/// A partition and a file id.
pub(super) type GroupId = (String, String);

pub(super) struct StoredFiles<'a> {
    pub(super) directory: &'a TableDirectory,
    timeline: Timeline,
    replaced: HashSet<GroupId>,
    pub(super) files: BTreeMap<GroupId, GroupFile>,
    /// `None` once all are.
    listed_partitions: Option<HashSet<String>>,
    /// The directories that have partition metadata.
    pub(super) partitions: HashSet<String>,
}

impl<'a> StoredFiles<'a> {
    pub(super) async fn new(directory: &'a TableDirectory, timeline: &Timeline) -> Result<Self> {
        let replaced = timeline.read_replaced_groups(directory).await;
        Ok(Self {
            directory,
            timeline: timeline.clone(),
            replaced: replaced.map_err(to_datafusion_error)?,
            files: BTreeMap::new(),
            listed_partitions: Some(HashSet::new()),
            partitions: HashSet::new(),
        })
    }

    /// Lists `partitions`, or else all.
    pub(super) async fn list(&mut self, partitions: Option<&[String]>) -> Result<()> {
        let listing = match (&mut self.listed_partitions, partitions) {
            (None, _) => return Ok(()),
            (Some(listed), Some(partitions)) => {
                let unlisted = partitions
                    .iter()
                    .filter(|path| listed.insert(path.to_string()));
                let unlisted: Vec<_> = unlisted.cloned().collect();
                Listing::list_partitions(self.directory, &unlisted).await
            }
            (Some(_), None) => {
                self.listed_partitions = None;
                Listing::list_table(self.directory, None).await
            }
        };
        let listing = listing.map_err(to_datafusion_error)?;
        let base_files = listing.select_base_files(&self.timeline, &self.replaced);
        self.files
            .extend(base_files.into_iter().map(|file| (file.get_group(), file)));
        self.partitions.extend(listing.partitions);
        Ok(())
    }

    /// Whether a record key has the form `field:value`.
    pub(super) async fn has_field_names(&mut self, layout: &RowLayout) -> Result<bool> {
        if !layout.has_ambiguous_keys() {
            return Ok(layout.key_indices.len() > 1);
        }
        self.list(None).await?;
        for file in self.files.values() {
            let found = has_field_names(self.directory, file, layout).await;
            if let Some(has_names) = found.map_err(|error| add_file_context(error, file))? {
                return Ok(has_names);
            }
        }
        Ok(true)
    }
}

pub(super) fn add_file_context(error: DataFusionError, file: &GroupFile) -> DataFusionError {
    error.context(format!("the file {}", file.get_path()))
}
