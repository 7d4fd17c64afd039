//! Clean instants, by which Hudi's readers reject time travel to a snapshot whose files are deleted.

use std::collections::BTreeMap;

use apache_avro::types::Value as AvroValue;
use apache_avro::{Schema, Writer};
use metastore::backend::not_found_to_none;
use metastore::{Error, ErrorKind, Result};
use serde_json::{Value, json};

use super::markers::delete_files;
use super::record_schema::{array_of, map_of, optional, record, required, string};
use crate::hudi::directory::TableDirectory;
use crate::hudi::files::GroupFile;
use crate::hudi::metadata::parse_instant_file;
use crate::hudi::table::HudiTable;
use crate::hudi::timeline::{CLEAN, COMMIT, Instant, Timeline};

const POLICY: &str = "KEEP_LATEST_COMMITS";
/// The versions in which files have names, not absolute paths.
const PLAN_VERSION: i32 = 1;
const METADATA_VERSION: i32 = 2;

/// Deletes `files`, which no snapshot from `start_time` on has, as one clean instant. Hudi's own
/// cleaner can finish it from its plan.
pub(super) async fn clean_files(
    table: &HudiTable,
    timeline: &Timeline,
    files: &[GroupFile],
    start_time: &str,
) -> Result<()> {
    let directory = &table.directory;
    let cleans = timeline.services.values();
    let cleans = Vec::from_iter(cleans.filter(|instant| instant.action == CLEAN));
    let is_pending = |instant: &&Instant| instant.completed_path.is_none();
    if files.is_empty() && !cleans.last().is_some_and(is_pending) {
        return Ok(());
    }
    // Readers check only the last clean, and another writer can retain fewer commits than we do.
    let previous_start_time = match cleans.last() {
        Some(instant) => read_start_time(directory, instant).await?,
        None => String::new(),
    };
    let mut file_names = BTreeMap::<_, Vec<_>>::new();
    for file in files {
        let names = file_names.entry(file.partition.as_str()).or_default();
        names.push(file.name.as_str());
    }
    let clean = Clean {
        time: &timeline.generate_time(&table.config)?,
        start_time: start_time.max(&previous_start_time),
        last_commit_time: timeline.get_last_commit_time().unwrap_or_default(),
        file_names,
    };
    let path = format!("{}/{}.{CLEAN}", table.config.timeline_directory, clean.time);
    let plan = clean.encode_plan()?;
    for state in ["requested", "inflight"] {
        (directory.write_file(&format!("{path}.{state}"), plan.clone())).await?;
    }
    delete_files(
        directory,
        &Vec::from_iter(files.iter().map(GroupFile::get_path)),
    )
    .await?;
    (directory.write_file(&path, clean.encode_metadata()?)).await?;

    // A pending clean stays, because its writer may be alive.
    for instant in cleans.iter().filter(|instant| !is_pending(instant)) {
        instant.delete_files(directory).await?;
    }
    Ok(())
}

/// The earliest commit that the plan of `instant` retains. It is empty if there is none.
async fn read_start_time(directory: &TableDirectory, instant: &Instant) -> Result<String> {
    let mut paths = instant.pending_paths.iter();
    let Some(path) = paths.find(|path| path.ends_with(".requested")) else {
        return Ok(String::new());
    };
    let contents = not_found_to_none(directory.read_file(path).await)?;
    let plan: Value = parse_instant_file(&contents.unwrap_or_default())
        .map_err(|error| Error::invalid_input(format!("invalid clean plan {path}: {error}")))?;
    let time = plan["earliestInstantToRetain"]["timestamp"].as_str();
    Ok(time.unwrap_or_default().to_owned())
}

struct Clean<'a> {
    time: &'a str,
    /// The earliest commit as of which the table can be read.
    start_time: &'a str,
    last_commit_time: &'a str,
    /// By partition.
    file_names: BTreeMap<&'a str, Vec<&'a str>>,
}

impl Clean<'_> {
    fn encode_plan(&self) -> Result<Vec<u8>> {
        let instant = ["timestamp", "action", "state"].map(|name| required(name, string()));
        let fields = vec![
            optional(
                "earliestInstantToRetain",
                record("HoodieActionInstant", instant.into()),
            ),
            required("lastCompletedCommitTimestamp", string()),
            required("policy", string()),
            optional("filesToBeDeletedPerPartition", map_of(array_of(string()))),
            required("version", json!("int")),
        ];
        let plan = json!({
            "earliestInstantToRetain": {"timestamp": self.start_time, "action": COMMIT, "state": "COMPLETED"},
            "lastCompletedCommitTimestamp": self.last_commit_time,
            "policy": POLICY,
            "filesToBeDeletedPerPartition": self.file_names,
            "version": PLAN_VERSION,
        });
        encode_file(record("HoodieCleanerPlan", fields), plan)
    }

    fn encode_metadata(&self) -> Result<Vec<u8>> {
        let texts = ["partitionPath", "policy"].map(|name| required(name, string()));
        let lists = [
            "deletePathPatterns",
            "successDeleteFiles",
            "failedDeleteFiles",
        ];
        let lists = lists.map(|name| required(name, array_of(string())));
        let partition = record(
            "HoodieCleanPartitionMetadata",
            [&texts[..], &lists].concat(),
        );
        let fields = vec![
            required("startCleanTime", string()),
            required("timeTakenInMillis", json!("long")),
            required("totalFilesDeleted", json!("int")),
            required("earliestCommitToRetain", string()),
            required("lastCompletedCommitTimestamp", string()),
            required("partitionMetadata", map_of(partition)),
            required("version", json!("int")),
        ];
        let partitions = self.file_names.iter().map(|(partition, names)| {
            let metadata = json!({
                "partitionPath": partition,
                "policy": POLICY,
                "deletePathPatterns": names,
                "successDeleteFiles": names,
                "failedDeleteFiles": [],
            });
            (*partition, metadata)
        });
        let metadata = json!({
            "startCleanTime": self.time,
            "timeTakenInMillis": 0,
            "totalFilesDeleted": self.file_names.values().map(Vec::len).sum::<usize>(),
            "earliestCommitToRetain": self.start_time,
            "lastCompletedCommitTimestamp": self.last_commit_time,
            "partitionMetadata": Value::from_iter(partitions),
            "version": METADATA_VERSION,
        });
        encode_file(record("HoodieCleanMetadata", fields), metadata)
    }
}

/// An Avro file with one record.
fn encode_file(schema: Value, record: Value) -> Result<Vec<u8>> {
    let encode = || {
        let schema = Schema::parse(schema)?;
        let mut writer = Writer::new(&schema, Vec::new())?;
        writer.append_value(AvroValue::try_from(record)?.resolve(&schema)?)?;
        writer.into_inner()
    };
    encode().map_err(|error: apache_avro::Error| {
        Error::new(
            ErrorKind::Other,
            format!("cannot encode a clean instant: {error}"),
        )
    })
}
