//! The catalog entry of an Iceberg table, as Java's `HiveCatalog` writes it.

use std::collections::BTreeMap;
use std::time::UNIX_EPOCH;

use iceberg::Result;
use iceberg::spec::{TableMetadata, TableProperties};
use metastore::backend::METADATA_LOCATION;
use metastore::{StringMap, Table, TableExt, TableName};
use serde::Serialize;

use crate::metadata::MetadataFile;
use crate::settings::Settings;
use crate::types::build_columns;

pub(crate) const UUID: &str = TableProperties::PROPERTY_UUID;
const TABLE_TYPE: &str = "table_type";
const PREVIOUS_METADATA_LOCATION: &str = "previous_metadata_location";
const STORAGE_HANDLER: &str = "storage_handler";
const ICEBERG_STORAGE_HANDLER: &str = "org.apache.iceberg.mr.hive.HiveIcebergStorageHandler";
/// The table property that names the entry's owner, and is not copied to it.
const OWNER: &str = "hive.metastore.table.owner";

/// The input format, the output format and the SerDe, with and without Iceberg's storage handler.
const ICEBERG_CLASSES: [&str; 3] = [
    "org.apache.iceberg.mr.hive.HiveIcebergInputFormat",
    "org.apache.iceberg.mr.hive.HiveIcebergOutputFormat",
    "org.apache.iceberg.mr.hive.HiveIcebergSerDe",
];
const PLACEHOLDER_CLASSES: [&str; 3] = [
    "org.apache.hadoop.mapred.FileInputFormat",
    "org.apache.hadoop.mapred.FileOutputFormat",
    "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe",
];

/// Each of Hive's statistics, with its key in a snapshot's summary.
const STATISTICS: [(&str, &str); 3] = [
    ("numFiles", "total-data-files"),
    ("numRows", "total-records"),
    ("totalSize", "total-files-size"),
];

/// The current metadata file, or `NotFound` if `entry` is not an Iceberg table.
pub(crate) fn get_metadata_location(entry: &Table) -> metastore::Result<&str> {
    let table_type = entry.parameters().get(TABLE_TYPE);
    let is_iceberg = table_type.is_some_and(|name| name.eq_ignore_ascii_case("iceberg"));
    match entry.parameters().get(METADATA_LOCATION) {
        Some(location) if is_iceberg && !entry.is_view() => Ok(location),
        _ => Err(metastore::Error::not_found(format!(
            "{} is not an Iceberg table",
            entry.full_name()
        ))),
    }
}

/// The entry of a new table.
pub(crate) fn build_entry(
    name: &TableName,
    file: &MetadataFile,
    settings: &Settings,
) -> Result<Table> {
    let now = UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    let properties = file.metadata.properties();
    // The second key is that of iceberg-catalog-hms.
    let owner = properties.get(OWNER).or(properties.get("owner"));
    let mut entry = Table {
        owner: owner.map(Into::into),
        create_time: i32::try_from(now).ok(),
        last_access_time: i32::try_from(now).ok(),
        retention: Some(i32::MAX),
        partition_keys: Some(Default::default()),
        ..Table::default()
    };
    entry.set_full_name(name);
    update_entry(&mut entry, None, file, settings)?;
    Ok(entry)
}

/// Points `entry` from `base` to `file`, and keeps what other programs have set in it.
pub(crate) fn update_entry(
    entry: &mut Table,
    base: Option<&MetadataFile>,
    file: &MetadataFile,
    settings: &Settings,
) -> Result<()> {
    let metadata = &*file.metadata;
    let has_handler = settings
        .is_hive_engine_enabled(metadata)
        .unwrap_or(entry.parameters().get(STORAGE_HANDLER) == Some(ICEBERG_STORAGE_HANDLER));
    update_descriptor(entry, metadata, has_handler);
    entry.table_type = Some(Table::EXTERNAL.into());

    let parameters = entry.parameters_mut();
    copy_properties(parameters, base.map(|base| &*base.metadata), metadata);
    copy_state(parameters, metadata, settings.max_property_size)?;
    // Last, so that no table property can replace them.
    for (key, value) in [
        ("EXTERNAL", Some("TRUE")),
        (TABLE_TYPE, Some("ICEBERG")),
        (UUID, Some(&metadata.uuid().to_string())),
        (METADATA_LOCATION, Some(&file.location)),
        (PREVIOUS_METADATA_LOCATION, base.map(|base| &*base.location)),
        (
            STORAGE_HANDLER,
            has_handler.then_some(ICEBERG_STORAGE_HANDLER),
        ),
        ("COLUMN_STATS_ACCURATE", None),
        ("DO_NOT_UPDATE_STATS", Some("true")),
    ] {
        set_or_remove(parameters, key, value);
    }
    Ok(())
}

fn update_descriptor(entry: &mut Table, metadata: &TableMetadata, has_handler: bool) {
    *entry.columns_mut() = build_columns(metadata.current_schema(), entry.columns());
    let classes = match has_handler {
        true => ICEBERG_CLASSES,
        false => PLACEHOLDER_CLASSES,
    };
    let [input_format, output_format, serde_class] = classes.map(|class| Some(class.into()));
    let sd = entry.sd_mut();
    sd.location = Some(metadata.location().into());
    (sd.input_format, sd.output_format) = (input_format, output_format);
    sd.serde_info_mut().serialization_lib = serde_class;
    sd.serde_info_mut().parameters.get_or_insert_default();
}

fn copy_properties(parameters: &mut StringMap, base: Option<&TableMetadata>, new: &TableMetadata) {
    fn to_hive_key(key: &str) -> &str {
        match key {
            TableProperties::PROPERTY_GC_ENABLED => "external.table.purge",
            other => other,
        }
    }
    for key in base.iter().flat_map(|base| base.properties().keys()) {
        if !new.properties().contains_key(key) {
            parameters.remove(to_hive_key(key));
        }
    }
    for (key, value) in new.properties() {
        if !key.eq_ignore_ascii_case(OWNER) {
            parameters.insert(to_hive_key(key), value);
        }
    }
}

/// Copies the schema, the partition spec, the sort order and the current snapshot.
fn copy_state(parameters: &mut StringMap, metadata: &TableMetadata, max_size: usize) -> Result<()> {
    use TableProperties as P;
    let summary = metadata
        .current_snapshot()
        .map(|snapshot| snapshot.summary());
    let summary = summary.map(|summary| BTreeMap::from_iter(&summary.additional_properties));
    for (key, summary_key) in STATISTICS {
        let mut entries = summary.iter().flatten();
        if let Some((_, value)) = entries.find(|(key, _)| **key == summary_key) {
            parameters.insert(key, *value);
        }
    }
    let snapshot = metadata.current_snapshot().filter(|_| max_size > 0);
    let spec = Some(metadata.default_partition_spec()).filter(|spec| !spec.is_unpartitioned());
    let order = Some(metadata.default_sort_order()).filter(|order| !order.is_unsorted());
    // Only some releases of Java write the format version, but it must not become stale.
    let format_version = (parameters.contains_key(P::PROPERTY_FORMAT_VERSION))
        .then(|| (metadata.format_version() as u8).to_string());
    for (key, value) in [
        (P::PROPERTY_FORMAT_VERSION, format_version),
        (
            P::PROPERTY_SNAPSHOT_COUNT,
            Some(metadata.snapshots().len().to_string()),
        ),
        (
            P::PROPERTY_CURRENT_SNAPSHOT_ID,
            snapshot.map(|snapshot| snapshot.snapshot_id().to_string()),
        ),
        (
            P::PROPERTY_CURRENT_SNAPSHOT_TIMESTAMP,
            snapshot.map(|snapshot| snapshot.timestamp_ms().to_string()),
        ),
        (
            P::PROPERTY_CURRENT_SNAPSHOT_SUMMARY,
            format_json(summary, max_size)?,
        ),
        (
            P::PROPERTY_CURRENT_SCHEMA,
            format_json(Some(metadata.current_schema()), max_size)?,
        ),
        (
            P::PROPERTY_DEFAULT_PARTITION_SPEC,
            format_json(spec, max_size)?,
        ),
        (
            P::PROPERTY_DEFAULT_SORT_ORDER,
            format_json(order, max_size)?,
        ),
    ] {
        set_or_remove(parameters, key, value.as_deref());
    }
    Ok(())
}

/// `None` if the text has more than `max_size` of Java's characters.
fn format_json(value: Option<impl Serialize>, max_size: usize) -> Result<Option<String>> {
    let json = value.as_ref().map(serde_json::to_string).transpose()?;
    Ok(json.filter(|json| json.encode_utf16().count() <= max_size))
}

fn set_or_remove(parameters: &mut StringMap, key: &str, value: Option<&str>) {
    match value {
        Some(value) => parameters.insert(key, value),
        None => parameters.remove(key),
    };
}
