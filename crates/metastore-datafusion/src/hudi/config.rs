//! `.hoodie/hoodie.properties`.

use std::fmt::Write;

use metastore::backend::not_found_to_none;
use metastore::{Config, Error, Result, TableName};

use super::directory::TableDirectory;

pub(super) const PROPERTIES_PATH: &str = ".hoodie/hoodie.properties";
/// Hudi deletes the properties while it updates them, and keeps this copy meanwhile.
const BACKUP_PATH: &str = ".hoodie/hoodie.properties.backup";
const READABLE_VERSIONS: [u32; 3] = [6, 8, 9];
const WRITABLE_VERSION: u32 = 6;

const VERSION: &str = "hoodie.table.version";
const TABLE_TYPE: &str = "hoodie.table.type";
const RECORD_KEY: &str = "hoodie.table.recordkey.fields";
const PARTITION_FIELDS: &str = "hoodie.table.partition.fields";
const PRECOMBINE_FIELD: &str = "hoodie.table.precombine.field";
const KEY_GENERATOR: &str = "hoodie.table.keygenerator.class";
const CREATE_SCHEMA: &str = "hoodie.table.create.schema";
const ARCHIVE_DIRECTORY: &str = "hoodie.archivelog.folder";
pub(super) const HIVE_STYLE: &str = "hoodie.datasource.write.hive_style_partitioning";
pub(super) const URL_ENCODE: &str = "hoodie.datasource.write.partitionpath.urlencode";
const DROP_PARTITION_COLUMNS: &str = "hoodie.datasource.write.drop.partition.columns";
const SLASH_SEPARATED_DATES: &str = "hoodie.datasource.write.slash.separated.date.partitioning";

/// Properties, each with the only value that we can read, and what any other value means.
const READ_REQUIREMENTS: [(&str, &str, &str); 4] = [
    (
        "hoodie.table.base.file.format",
        "PARQUET",
        "its base files are not Parquet",
    ),
    (
        "hoodie.table.multiple.base.file.formats.enable",
        "false",
        "its base files have several formats",
    ),
    (
        "hoodie.bootstrap.base.path",
        "",
        "it was bootstrapped from files elsewhere",
    ),
    (
        "hoodie.table.format",
        "native",
        "another table format keeps its metadata",
    ),
];

/// The same for writes.
const WRITE_REQUIREMENTS: [(&str, &str, &str); 9] = [
    (TABLE_TYPE, "COPY_ON_WRITE", "it is not copy-on-write"),
    (
        "hoodie.table.metadata.partitions",
        "",
        "it has a metadata table, which would become stale",
    ),
    (
        "hoodie.table.metadata.partitions.inflight",
        "",
        "a metadata table is being built for it",
    ),
    (
        "hoodie.table.cdc.enabled",
        "false",
        "it logs changes for change data capture",
    ),
    (
        "hoodie.populate.meta.fields",
        "true",
        "its files do not store record keys",
    ),
    (
        "hoodie.timeline.layout.version",
        "1",
        "its timeline has another layout",
    ),
    (
        "hoodie.partition.metafile.use.base.format",
        "false",
        "its partition metadata is Parquet",
    ),
    (
        DROP_PARTITION_COLUMNS,
        "false",
        "its files omit the partition columns",
    ),
    (
        SLASH_SEPARATED_DATES,
        "false",
        "it splits dates into directories",
    ),
];

/// How record keys and partition paths derive from a row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum KeyGenerator {
    /// Hudi's simple and non-partitioned generators.
    Simple,
    Complex,
    /// Any other, by its class or type.
    Other(String),
}

impl KeyGenerator {
    /// `name` is a class, or a `KeyGeneratorType` of Hudi 1.
    pub(super) fn parse(name: &str) -> Self {
        let simple_name = name.strip_prefix("org.apache.hudi.keygen.").unwrap_or(name);
        let kind = simple_name.trim_end_matches("KeyGenerator");
        match kind.trim_end_matches("Avro").trim_end_matches("_AVRO") {
            "Simple" | "SIMPLE" | "Nonpartitioned" | "NON_PARTITION" => Self::Simple,
            "Complex" | "COMPLEX" => Self::Complex,
            _ => Self::Other(name.to_owned()),
        }
    }

    /// The generator that Hudi selects for these numbers of fields.
    pub(super) fn infer(key_count: usize, partition_count: usize) -> Self {
        match (key_count, partition_count) {
            (_, 0) | (..=1, 1) => Self::Simple,
            _ => Self::Complex,
        }
    }
}

/// What identifies a row, and selects its partition.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct KeyLayout {
    pub(super) record_key: Vec<String>,
    pub(super) partition_fields: Vec<String>,
    pub(super) key_generator: KeyGenerator,
    pub(super) is_hive_style: bool,
    pub(super) is_url_encoded: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct TableConfig {
    pub(super) version: u32,
    pub(super) is_merge_on_read: bool,
    pub(super) keys: KeyLayout,
    /// Whether a partition path has the value of each partition field as one part.
    pub(super) has_plain_paths: bool,
    pub(super) drops_partition_columns: bool,
    pub(super) precombine_field: Option<String>,
    pub(super) payload_class: Option<String>,
    pub(super) create_schema: Option<String>,
    pub(super) timeline_directory: String,
    pub(super) archive_directory: String,
    /// Whether instants are in UTC, and not in the writer's time zone.
    pub(super) has_utc_instants: bool,
    /// Why we cannot write the table.
    write_obstacle: Option<String>,
}

/// The names in a comma-separated list. A custom key generator puts `:TYPE` after each.
pub(super) fn split_fields(list: &str) -> Vec<String> {
    let names = list.split(',').filter_map(|field| field.split(':').next());
    let names = names.map(str::trim).filter(|name| !name.is_empty());
    names.map(str::to_owned).collect()
}

impl TableConfig {
    /// `None` if the directory has no Hudi table. A table that we cannot read is an error.
    pub(super) async fn load(directory: &TableDirectory) -> Result<Option<Self>> {
        for path in [PROPERTIES_PATH, BACKUP_PATH] {
            if let Some(contents) = not_found_to_none(directory.read_file(path).await)? {
                return Self::parse(&String::from_utf8_lossy(&contents)).map(Some);
            }
        }
        Ok(None)
    }

    fn parse(text: &str) -> Result<Self> {
        // A config would expand `${…}`. Only a comment in the schema has one, so JSON's escape fits.
        let properties = Config::from_properties(&text.replace("${", r"$\\u007b"))?;
        let get = |key: &str| properties.get_string(&[key]);
        let is_true = |key: &str| Ok::<_, Error>(properties.get_bool(&[key])? == Some(true));
        let get_fields = |key| Ok::<_, Error>(split_fields(&get(key)?.unwrap_or_default()));
        let find_obstacle = |requirements: &[(&str, &str, &str)]| {
            for (key, expected, cause) in requirements {
                if let Some(value) = get(key)?.filter(|v| !v.eq_ignore_ascii_case(expected)) {
                    return Ok(Some(format!("{cause} ({key}={value})")));
                }
            }
            Ok::<_, Error>(None)
        };

        let version = properties.get_number(&[VERSION])?.unwrap_or(0);
        if !READABLE_VERSIONS.contains(&version) {
            return Err(Error::unsupported(format!(
                "its Hudi table version is {version}; versions 6, 8 and 9 are supported"
            )));
        } else if let Some(obstacle) = find_obstacle(&READ_REQUIREMENTS)? {
            return Err(Error::unsupported(obstacle));
        }
        let (record_key, partition_fields) =
            (get_fields(RECORD_KEY)?, get_fields(PARTITION_FIELDS)?);
        let key_generator = match get(KEY_GENERATOR)?.or(get("hoodie.table.keygenerator.type")?) {
            Some(name) => KeyGenerator::parse(&name),
            None => KeyGenerator::infer(record_key.len(), partition_fields.len()),
        };
        let timeline_name = get("hoodie.timeline.path")?.unwrap_or("timeline".into());
        let archive_name = get(ARCHIVE_DIRECTORY)?.unwrap_or("archived".into());
        Ok(Self {
            version,
            is_merge_on_read: get(TABLE_TYPE)?.is_some_and(|kind| kind == "MERGE_ON_READ"),
            has_plain_paths: !matches!(key_generator, KeyGenerator::Other(_))
                && !is_true(SLASH_SEPARATED_DATES)?,
            keys: KeyLayout {
                record_key,
                partition_fields,
                key_generator,
                is_hive_style: is_true(HIVE_STYLE)?,
                is_url_encoded: is_true(URL_ENCODE)?,
            },
            drops_partition_columns: is_true(DROP_PARTITION_COLUMNS)?,
            precombine_field: get(PRECOMBINE_FIELD)?,
            payload_class: get("hoodie.compaction.payload.class")?,
            create_schema: get(CREATE_SCHEMA)?,
            timeline_directory: match version {
                ..8 => ".hoodie".to_owned(),
                _ => format!(".hoodie/{timeline_name}"),
            },
            archive_directory: format!(".hoodie/{archive_name}"),
            has_utc_instants: get("hoodie.table.timeline.timezone")?
                .is_some_and(|zone| zone == "UTC"),
            write_obstacle: match version {
                WRITABLE_VERSION => find_obstacle(&WRITE_REQUIREMENTS)?,
                _ => Some(format!(
                    "its Hudi table version is {version}; only version 6 is written"
                )),
            },
        })
    }

    /// Rejects a table that a write would damage.
    pub(super) fn check_writable(&self) -> Result<()> {
        match &self.write_obstacle {
            Some(obstacle) => Err(Error::unsupported(obstacle)),
            None => Ok(()),
        }
    }

    /// The config of a new table, and the text of its properties.
    pub(super) fn build(
        name: &TableName,
        keys: &KeyLayout,
        precombine_field: Option<&str>,
        schema: &str,
    ) -> Result<(Self, String)> {
        let key_generator = match &keys.key_generator {
            KeyGenerator::Simple if keys.partition_fields.is_empty() => {
                "org.apache.hudi.keygen.NonpartitionedKeyGenerator"
            }
            KeyGenerator::Simple => "org.apache.hudi.keygen.SimpleKeyGenerator",
            KeyGenerator::Complex => "org.apache.hudi.keygen.ComplexKeyGenerator",
            KeyGenerator::Other(class) => class,
        };
        let checksum = crc32fast::hash(format!("{}.{}", name.database(), name.table()).as_bytes());
        let properties = [
            ("hoodie.database.name", name.database()),
            ("hoodie.table.name", name.table()),
            ("hoodie.table.checksum", &checksum.to_string()),
            (VERSION, &WRITABLE_VERSION.to_string()),
            (TABLE_TYPE, "COPY_ON_WRITE"),
            ("hoodie.timeline.layout.version", "1"),
            (ARCHIVE_DIRECTORY, "archived"),
            (RECORD_KEY, &keys.record_key.join(",")),
            (PARTITION_FIELDS, &keys.partition_fields.join(",")),
            (PRECOMBINE_FIELD, precombine_field.unwrap_or_default()),
            (KEY_GENERATOR, key_generator),
            (HIVE_STYLE, &keys.is_hive_style.to_string()),
            (URL_ENCODE, &keys.is_url_encoded.to_string()),
            (CREATE_SCHEMA, schema),
        ];
        let mut text = String::new();
        for (key, value) in properties.iter().filter(|(_, value)| !value.is_empty()) {
            _ = writeln!(text, "{key}={}", escape_value(value));
        }
        Ok((Self::parse(&text)?, text))
    }
}

/// Java reads a properties file as Latin-1.
fn escape_value(value: &str) -> String {
    let mut escaped = String::new();
    for unit in value.encode_utf16() {
        match u8::try_from(unit) {
            Ok(b'\\') => escaped.push_str("\\\\"),
            Ok(byte) if byte.is_ascii_graphic() => escaped.push(byte.into()),
            _ => _ = write!(escaped, "\\u{unit:04x}"),
        }
    }
    escaped
}
