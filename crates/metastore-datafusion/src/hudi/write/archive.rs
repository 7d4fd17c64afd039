//! The archived timeline of table version 6: a Hudi log file with an Avro record for each commit.

use apache_avro::Schema;
use apache_avro::types::Value as AvroValue;
use apache_avro::writer::datum::GenericDatumWriter;
use metastore::{Error, ErrorKind, Result};
use serde_json::{Value, json};

use super::record_schema::{array_of, map_of, optional, record, string};
use crate::hudi::metadata::CommitMetadata;
use crate::hudi::table::HudiTable;
use crate::hudi::timeline::REPLACE_COMMIT;

const FILE_PREFIX: &str = ".commits_.archive.";
/// No Java writer has this write token. Its files can have checksums beside them.
const FILE_SUFFIX: &str = "_0-0-0";
/// A smaller file is rewritten with one more block, so that a stream leaves few files.
const MAX_EXTENDED_SIZE: u64 = 1 << 20;

const BLOCK_MAGIC: &[u8] = b"#HUDI#";
const LOG_FORMAT_VERSION: i32 = 1;
const AVRO_BLOCK_TYPE: i32 = 3;
const AVRO_BLOCK_VERSION: i32 = 3;
const SCHEMA_HEADER: i32 = 2;

/// A completed commit.
pub(super) struct ArchivedCommit<'a> {
    pub(super) time: &'a str,
    pub(super) action: &'a str,
    pub(super) metadata: &'a CommitMetadata,
}

pub(super) async fn append_to_archive(
    table: &HudiTable,
    commits: &[ArchivedCommit<'_>],
) -> Result<()> {
    let block = encode_block(commits);
    let block = block.map_err(|error| {
        Error::new(
            ErrorKind::Other,
            format!("cannot encode archived commits: {error}"),
        )
    })?;
    let (directory, archive) = (&table.directory, &table.config.archive_directory);
    let files = directory.list_recursively(archive).await?;
    let versions = files.iter().filter_map(|file| {
        let version = file.path.strip_prefix(FILE_PREFIX)?.split('_').next()?;
        Some((version.parse::<u32>().ok()?, file))
    });
    match versions.max_by_key(|(version, _)| *version) {
        Some((_, file)) if file.path.ends_with(FILE_SUFFIX) && file.size < MAX_EXTENDED_SIZE => {
            let path = format!("{archive}/{}", file.path);
            let contents = [directory.read_file(&path).await?, block].concat();
            directory.write_file(&path, contents).await
        }
        last => {
            let version = last.map_or(0, |(version, _)| u64::from(version)) + 1;
            directory
                .write_file(
                    &format!("{archive}/{FILE_PREFIX}{version}{FILE_SUFFIX}"),
                    block,
                )
                .await
        }
    }
}

/// The part of Hudi's `HoodieArchivedMetaEntry` that we fill. Its readers give the rest defaults.
fn build_schema() -> Value {
    let texts =
        ["fileId", "path", "partitionPath", "prevCommit"].map(|name| optional(name, string()));
    let counts = [
        "numWrites",
        "numInserts",
        "numUpdateWrites",
        "numDeletes",
        "totalWriteBytes",
        "fileSizeInBytes",
    ];
    let counts = counts.map(|name| optional(name, json!("long")));
    let commit_fields = |write_stat| {
        vec![
            optional("partitionToWriteStats", map_of(array_of(write_stat))),
            optional("extraMetadata", map_of(string())),
            optional("operationType", string()),
        ]
    };
    let commit = commit_fields(record("HoodieWriteStat", [&texts[..], &counts].concat()));
    let mut replace_commit = commit_fields(json!("org.apache.hudi.avro.model.HoodieWriteStat"));
    replace_commit.push(optional(
        "partitionToReplaceFileIds",
        map_of(array_of(string())),
    ));
    let mut fields = vec![
        optional(
            "hoodieCommitMetadata",
            record("HoodieCommitMetadata", commit),
        ),
        optional(
            "hoodieReplaceCommitMetadata",
            record("HoodieReplaceCommitMetadata", replace_commit),
        ),
    ];
    fields.extend(
        [
            "commitTime",
            "actionType",
            "actionState",
            "stateTransitionTime",
        ]
        .map(|name| optional(name, string())),
    );
    record("HoodieArchivedMetaEntry", fields)
}

fn encode_block(commits: &[ArchivedCommit]) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let schema_text = build_schema().to_string();
    let schema = Schema::parse_str(&schema_text)?;
    let writer = GenericDatumWriter::builder(&schema).build()?;
    let mut records = [AVRO_BLOCK_VERSION, commits.len().try_into()?]
        .map(i32::to_be_bytes)
        .concat();
    for commit in commits {
        let mut metadata = serde_json::to_value(commit.metadata)?;
        if let Some(extra) = metadata["extraMetadata"].as_object_mut() {
            extra.retain(|_, value| !value.is_null());
        }
        let field = if commit.action == REPLACE_COMMIT {
            "hoodieReplaceCommitMetadata"
        } else {
            "hoodieCommitMetadata"
        };
        let entry = json!({
            field: metadata,
            "commitTime": commit.time,
            "actionType": commit.action,
            "actionState": "COMPLETED",
            "stateTransitionTime": commit.time,
        });
        let record = writer.write_value_to_vec(AvroValue::try_from(entry)?.resolve(&schema)?)?;
        records.extend(i32::try_from(record.len())?.to_be_bytes());
        records.extend(record);
    }
    let (header_count, footer_count) = (1, 0_i32);
    let header = [
        LOG_FORMAT_VERSION,
        AVRO_BLOCK_TYPE,
        header_count,
        SCHEMA_HEADER,
        schema_text.len().try_into()?,
    ];
    let body = [
        header.map(i32::to_be_bytes).as_flattened(),
        schema_text.as_bytes(),
        &(records.len() as u64).to_be_bytes(),
        &records,
        &footer_count.to_be_bytes(),
    ]
    .concat();
    // The first length counts all that follows it, and the second all that precedes it.
    let length = (body.len() + size_of::<u64>()) as u64;
    let total_length = length + BLOCK_MAGIC.len() as u64;
    Ok([
        BLOCK_MAGIC,
        &length.to_be_bytes(),
        &body,
        &total_length.to_be_bytes(),
    ]
    .concat())
}
