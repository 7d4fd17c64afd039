//! The options of a table's entry, its CREATE TABLE, and an INSERT's hint.

use datafusion::common::{not_impl_err, plan_err};
use datafusion::error::Result;
use datafusion::parquet::basic::Compression;
use metastore::lakehouse::TableFormat;
use metastore::layout::get_flink_connector;
use metastore::{Error, Table, TableName};

use super::config::{HIVE_STYLE, KeyGenerator, KeyLayout, URL_ENCODE, split_fields};
use crate::options::{OptionMap, OptionReader};

pub(super) const PATH: &str = "path";
pub(super) const SYNC_URIS: &str = "hive_sync.metastore.uris";
pub(super) const RECORD_KEY: &str = "hoodie.datasource.write.recordkey.field";
const PARTITION_FIELDS: &str = "hoodie.datasource.write.partitionpath.field";
const KEY_GENERATOR: &str = "hoodie.datasource.write.keygenerator.class";
const QUERY_TYPE: &str = "hoodie.datasource.query.type";
const MEBIBYTE: u64 = 1 << 20;

/// Each option that we implement under several names, with the one that we use first.
const ALIASES: [&[&str]; 11] = [
    &[
        "table.type",
        "hoodie.table.type",
        "hoodie.datasource.write.table.type",
    ],
    &[
        "precombine.field",
        "write.precombine.field",
        "hoodie.datasource.write.precombine.field",
    ],
    &[
        "payload.class",
        "write.payload.class",
        "hoodie.datasource.write.payload.class",
        "payloadClass",
    ],
    &["write.operation", "hoodie.datasource.write.operation"],
    &["index.type", "hoodie.index.type"],
    &["metadata.enabled", "hoodie.metadata.enable"],
    &["cdc.enabled", "hoodie.table.cdc.enabled"],
    &["hive_sync.enabled", "hive_sync.enable"],
    &["clean.retain_commits", "hoodie.cleaner.commits.retained"],
    &["archive.min_commits", "hoodie.keep.min.commits"],
    &["archive.max_commits", "hoodie.keep.max.commits"],
];

/// Options, each with the only value that we implement.
const FIXED_OPTIONS: [(&str, &str); 14] = [
    ("table.type", "COPY_ON_WRITE"),
    ("metadata.enabled", "false"),
    ("cdc.enabled", "false"),
    ("changelog.enabled", "false"),
    ("write.ignore.failed", "false"),
    ("clustering.schedule.enabled", "false"),
    ("clustering.async.enabled", "false"),
    ("clean.async.enabled", "true"),
    ("clean.policy", "KEEP_LATEST_COMMITS"),
    ("hive_sync.support_timestamp", "true"),
    ("hive_sync.auto_create_db", "true"),
    (
        "hive_sync.partition_extractor_class",
        "org.apache.hudi.hive.MultiPartKeysValueExtractor",
    ),
    ("hoodie.write.table.version", "6"),
    ("hoodie.datasource.write.drop.partition.columns", "false"),
];

/// Options that tune a JVM's job, or apply to reads or to merge-on-read tables. None changes a row.
const IGNORED_PREFIXES: [&str; 21] = [
    "compaction.",
    "read.",
    "write.tasks",
    "write.bucket_assign.tasks",
    "write.index_bootstrap.tasks",
    "write.task.max.size",
    "write.batch.size",
    "write.merge.max_memory",
    "write.rate.limit",
    "write.retry.",
    "write.commit.ack.timeout",
    "index.bootstrap.enabled",
    "hive_sync.mode",
    "hive_sync.use_jdbc",
    "hoodie.embed.timeline.server",
    "hoodie.query.as.ro.table",
    "hoodie.insert.shuffle.parallelism",
    "hoodie.upsert.shuffle.parallelism",
    "hoodie.bulkinsert.shuffle.parallelism",
    "hoodie.datasource.merge.type",
    QUERY_TYPE,
];

/// How Hudi's options start, among the other properties of an entry that Spark or Hudi's own
/// catalog created.
const OPTION_PREFIXES: [&str; 12] = [
    "hoodie.",
    "write.",
    "read.",
    "index.",
    "precombine.",
    "payload",
    "metadata.enabled",
    "changelog.",
    "cdc.",
    "clean.",
    "archive.",
    "hive_sync.",
];

/// The Hudi options among the properties of `entry`.
pub(super) fn read_entry_options(entry: &Table) -> OptionMap {
    let to_owned = |(key, value): (&str, &str)| (key.to_owned(), value.to_owned());
    let properties = entry
        .serde_parameters()
        .iter()
        .chain(entry.parameters().iter());
    if get_flink_connector(entry).is_none() {
        let is_option = |key: &str| OPTION_PREFIXES.iter().any(|prefix| key.starts_with(prefix));
        // Spark copies `hoodie.properties` into the entry. The file is authoritative.
        let is_copy = |key: &str| key.starts_with("hoodie.table.") || key == "hoodie.database.name";
        return properties
            .filter(|(key, _)| is_option(key) && !is_copy(key))
            .map(to_owned)
            .collect();
    }
    let is_definition = |key: &str| {
        ["connector", "comment"].contains(&key)
            || key.starts_with("schema.")
            || key.starts_with("partition.keys.")
    };
    let options = properties.filter_map(|(key, value)| Some((key.strip_prefix("flink.")?, value)));
    options
        .filter(|(key, _)| !is_definition(key))
        .map(to_owned)
        .collect()
}

/// Whether `entry` stands for the base files alone. An entry that selects neither those nor the
/// latest snapshot is an error.
pub(super) fn is_read_optimized(entry: &Table) -> metastore::Result<bool> {
    let options = read_entry_options(entry);
    for (key, value) in &options {
        let is_supported = match key.as_str() {
            "read.start-commit" | "read.end-commit" => false,
            "read.streaming.enabled" => value.eq_ignore_ascii_case("false"),
            "read.utc-timezone" => value.eq_ignore_ascii_case("true"),
            QUERY_TYPE => ["snapshot", "read_optimized"].contains(&value.as_str()),
            _ => true,
        };
        if !is_supported {
            return Err(Error::unsupported(format!(
                "the option '{key}' = '{value}' is not supported"
            )));
        }
    }
    Ok(match options.get(QUERY_TYPE) {
        Some(query_type) => query_type == "read_optimized",
        None => {
            TableFormat::of(entry)
                == Some(TableFormat::HudiMergeOnRead {
                    read_optimized: true,
                })
        }
    })
}

/// Gives each option its first name, so that a hint overrides a table's option under any name.
pub(super) fn resolve_aliases(options: OptionMap) -> Result<OptionMap> {
    let mut resolved = OptionMap::new();
    for (key, value) in options {
        let names = ALIASES.iter().find(|names| names.contains(&key.as_str()));
        let name = names.map_or(key.as_str(), |names| names[0]);
        if resolved
            .insert(name.to_owned(), value.clone())
            .is_some_and(|other| other != value)
        {
            return plan_err!("the option '{name}' has two values, one of them as '{key}'");
        }
    }
    Ok(resolved)
}

/// The options that define a table, as far as they are given.
#[derive(Debug)]
pub(super) struct DefinitionOptions {
    pub(super) path: Option<String>,
    pub(super) record_key: Option<Vec<String>>,
    pub(super) partition_fields: Option<Vec<String>>,
    pub(super) key_generator: Option<KeyGenerator>,
    pub(super) is_hive_style: Option<bool>,
    pub(super) is_url_encoded: Option<bool>,
}

impl DefinitionOptions {
    /// Rejects an option that contradicts the table's own definition.
    pub(super) fn check_matches(&self, keys: &KeyLayout) -> Result<()> {
        let differ = |given: &Option<Vec<String>>, stored: &[String]| {
            given.as_ref().is_some_and(|given| {
                given.join(",").to_lowercase() != stored.join(",").to_lowercase()
            })
        };
        let mismatches = [
            (RECORD_KEY, differ(&self.record_key, &keys.record_key)),
            (
                PARTITION_FIELDS,
                differ(&self.partition_fields, &keys.partition_fields),
            ),
            (
                KEY_GENERATOR,
                self.key_generator
                    .as_ref()
                    .is_some_and(|given| *given != keys.key_generator),
            ),
            (HIVE_STYLE, self.is_hive_style == Some(!keys.is_hive_style)),
            (
                URL_ENCODE,
                self.is_url_encoded == Some(!keys.is_url_encoded),
            ),
        ];
        match mismatches.iter().find(|(_, is_mismatch)| *is_mismatch) {
            Some((key, _)) => plan_err!(
                "the option '{key}' contradicts the table, whose record key is ({}) and partition fields are ({})",
                keys.record_key.join(", "),
                keys.partition_fields.join(", ")
            ),
            None => Ok(()),
        }
    }
}

#[derive(Debug)]
pub(super) struct WriteOptions {
    pub(super) definition: DefinitionOptions,
    pub(super) precombine_field: Option<String>,
    pub(super) payload_class: Option<String>,
    /// Whether rows are added with no regard to their keys.
    pub(super) is_append: bool,
    /// Whether a key is unique in the table, and not only in its partition.
    pub(super) has_global_index: bool,
    /// Whether an overwrite with no PARTITION clause keeps the partitions that it does not write.
    pub(super) is_dynamic_overwrite: bool,
    /// The entry that `hive_sync` names, if that is enabled.
    pub(super) sync_target: Option<TableName>,
    pub(super) compression: Compression,
    pub(super) max_file_size: u64,
    /// A smaller file takes new rows.
    pub(super) small_file_size: u64,
    /// A timeline of more than `max_commits` commits is cut to `min_commits`.
    pub(super) min_commits: usize,
    pub(super) max_commits: usize,
}

impl WriteOptions {
    /// `options` has [resolved aliases](resolve_aliases). The defaults are those of Hudi's Flink
    /// connector, except that only a Flink table has a global index.
    pub(super) fn parse(
        mut options: OptionMap,
        name: &TableName,
        is_flink_table: bool,
    ) -> Result<Self> {
        options.retain(|key, _| {
            !IGNORED_PREFIXES
                .iter()
                .any(|prefix| key.starts_with(prefix))
        });
        for (key, expected) in FIXED_OPTIONS {
            if let Some(value) = options
                .remove(key)
                .filter(|value| !value.eq_ignore_ascii_case(expected))
            {
                return not_impl_err!(
                    "the option '{key}' is '{value}'; only '{expected}' is supported"
                );
            }
        }
        let mut reader = OptionReader::new(options);
        let is_state_global = reader
            .take_bool("index.global.enabled")?
            .unwrap_or(is_flink_table);
        let index_types = [
            ("FLINK_STATE", is_state_global),
            ("BLOOM", false),
            ("SIMPLE", false),
            ("GLOBAL_BLOOM", true),
            ("GLOBAL_SIMPLE", true),
        ];
        let operations = [("upsert", false), ("insert", true), ("bulk_insert", true)];
        let overwrite_modes = [("STATIC", false), ("DYNAMIC", true)];
        let codecs = [
            ("snappy", Compression::SNAPPY),
            ("gzip", Compression::GZIP(Default::default())),
            ("zstd", Compression::ZSTD(Default::default())),
            ("uncompressed", Compression::UNCOMPRESSED),
        ];
        let is_append = take_choice(&mut reader, "write.operation", &operations)?;
        let sync_database = reader.take_string("hive_sync.db");
        let sync_table = reader.take_string("hive_sync.table");
        let sync_target = TableName::new(
            sync_database.as_deref().unwrap_or(name.database()),
            sync_table.as_deref().unwrap_or(name.table()),
        );
        let retained = reader
            .take_in_range("clean.retain_commits", &(1..=1_000_000))?
            .unwrap_or(0);
        let min_commits = reader
            .take_in_range("archive.min_commits", &(2..=1_000_000))?
            .unwrap_or(40);
        let min_commits = usize::max(min_commits, retained + 1);
        let max_commits =
            reader.take_in_range("archive.max_commits", &(min_commits.min(3)..=1_000_000))?;
        let max_file_size = reader
            .take_in_range("write.parquet.max.file.size", &(1..=1024))?
            .unwrap_or(120)
            * MEBIBYTE;
        let small_file_size =
            reader.take_in_range("hoodie.parquet.small.file.limit", &(0..=u64::MAX))?;
        let parsed = Self {
            definition: DefinitionOptions {
                path: reader.take_string(PATH),
                record_key: reader
                    .take_string(RECORD_KEY)
                    .map(|list| split_fields(&list)),
                partition_fields: reader
                    .take_string(PARTITION_FIELDS)
                    .map(|list| split_fields(&list)),
                key_generator: reader
                    .take_string(KEY_GENERATOR)
                    .map(|class| KeyGenerator::parse(&class)),
                is_hive_style: reader.take_bool(HIVE_STYLE)?,
                is_url_encoded: reader.take_bool(URL_ENCODE)?,
            },
            precombine_field: reader.take_string("precombine.field"),
            payload_class: reader.take_string("payload.class"),
            is_append: is_append.unwrap_or(false),
            has_global_index: take_choice(&mut reader, "index.type", &index_types)?
                .unwrap_or(is_state_global),
            is_dynamic_overwrite: take_choice(
                &mut reader,
                "write.partition.overwrite.mode",
                &overwrite_modes,
            )?
            .unwrap_or(false),
            sync_target: (reader.take_bool("hive_sync.enabled")? == Some(true))
                .then(|| sync_target.in_catalog(name.catalog())),
            compression: take_choice(&mut reader, "hoodie.parquet.compression.codec", &codecs)?
                .unwrap_or(Compression::SNAPPY),
            max_file_size,
            small_file_size: small_file_size.unwrap_or(100 * MEBIBYTE).min(max_file_size),
            min_commits,
            max_commits: max_commits
                .filter(|count| *count > min_commits)
                .unwrap_or(min_commits + 10),
        };
        reader.finish()?;
        Ok(parsed)
    }
}

fn take_choice<T: Copy>(
    reader: &mut OptionReader,
    key: &str,
    choices: &[(&str, T)],
) -> Result<Option<T>> {
    let Some(value) = reader.take_string(key) else {
        return Ok(None);
    };
    match choices
        .iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(value.trim()))
    {
        Some((_, choice)) => Ok(Some(*choice)),
        None => {
            let names = Vec::from_iter(choices.iter().map(|(name, _)| *name)).join(", ");
            not_impl_err!("the option '{key}' is '{value}'; the supported values are {names}")
        }
    }
}
