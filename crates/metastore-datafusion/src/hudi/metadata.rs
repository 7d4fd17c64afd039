//! What a completed commit records.

use std::collections::BTreeMap;

use metastore::{Error, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub(super) const SCHEMA_KEY: &str = "schema";
const AVRO_MAGIC: &[u8] = b"Obj\x01";

/// The fields that we use. In Hudi's Avro form, each can be null.
#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct CommitMetadata {
    pub(super) operation_type: Option<String>,
    pub(super) partition_to_write_stats: Option<BTreeMap<String, Vec<WriteStat>>>,
    /// Only a replace commit has them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) partition_to_replace_file_ids: Option<BTreeMap<String, Vec<String>>>,
    pub(super) extra_metadata: Option<BTreeMap<String, Option<String>>>,
}

/// One file that a commit wrote.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct WriteStat {
    pub(super) file_id: Option<String>,
    pub(super) path: Option<String>,
    pub(super) partition_path: Option<String>,
    /// The instant of the file that it supersedes, or the text `null`.
    pub(super) prev_commit: Option<String>,
    pub(super) num_writes: Option<u64>,
    pub(super) num_inserts: Option<u64>,
    pub(super) num_update_writes: Option<u64>,
    pub(super) num_deletes: Option<u64>,
    pub(super) total_write_bytes: Option<u64>,
    pub(super) file_size_in_bytes: Option<u64>,
}

/// A commit of table version 6 is JSON. Later commits, and cleans, are Avro files with one record.
pub(super) fn parse_instant_file<T: DeserializeOwned + Default>(
    contents: &[u8],
) -> Result<T, Box<dyn std::error::Error>> {
    if contents.is_empty() {
        return Ok(T::default());
    } else if !contents.starts_with(AVRO_MAGIC) {
        return Ok(serde_json::from_slice(contents)?);
    }
    let record = apache_avro::Reader::new(contents)?.next();
    let record = record.ok_or("the Avro file has no record")??;
    Ok(serde_json::from_value(record.try_into()?)?)
}

impl CommitMetadata {
    pub(super) fn parse(contents: &[u8]) -> Result<Self> {
        parse_instant_file(contents)
            .map_err(|error| Error::invalid_input(format!("invalid commit metadata: {error}")))
    }

    pub(super) fn get_write_stats(&self) -> impl Iterator<Item = &WriteStat> {
        let partitions = self.partition_to_write_stats.iter();
        partitions.flat_map(BTreeMap::values).flatten()
    }

    /// Each replaced file group, as its partition and id.
    pub(super) fn get_replaced_groups(&self) -> impl Iterator<Item = (String, String)> {
        let partitions = self.partition_to_replace_file_ids.iter().flatten();
        partitions.flat_map(|(partition, ids)| ids.iter().map(|id| (partition.clone(), id.clone())))
    }

    /// The partitions in which it wrote or replaced files.
    pub(super) fn get_partitions(&self) -> impl Iterator<Item = &String> {
        let written = self
            .partition_to_write_stats
            .iter()
            .flat_map(BTreeMap::keys);
        written.chain(
            self.partition_to_replace_file_ids
                .iter()
                .flat_map(BTreeMap::keys),
        )
    }

    /// The table's Avro schema. A table service records the one from when it was scheduled.
    pub(super) fn get_table_schema(&self) -> Option<&str> {
        let operation = self.operation_type.as_deref().unwrap_or_default();
        let is_service = ["CLUSTER", "COMPACT", "INDEX", "LOG_COMPACT"].contains(&operation);
        let schema = self.extra_metadata.as_ref()?.get(SCHEMA_KEY)?.as_deref()?;
        // A delete by key can have Avro's `null` type as its schema.
        (!is_service && schema.trim_start().starts_with('{')).then_some(schema)
    }
}
