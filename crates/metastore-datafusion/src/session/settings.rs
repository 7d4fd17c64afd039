//! The keys of `SET` that DataFusion, Flink, Spark and Hive define.

use std::time::Duration;

use datafusion::common::config::ConfigOptions;
use datafusion::common::{not_impl_err, plan_err};
use datafusion::error::Result;
use metastore::backend::quote_excerpt;
use metastore::partition_name::DEFAULT_PARTITION;

use crate::options::{OptionMap, parse_duration};
use crate::types::calendar::{parse_fixed_offset, parse_zone};
use crate::write::DEFAULT_COMMIT_INTERVAL;

const COMMIT_INTERVAL: &str = "execution.checkpointing.interval";
const RUNTIME_MODE: &str = "execution.runtime-mode";
const TIME_ZONE: &str = "datafusion.execution.time_zone";
const TIME_ZONE_KEYS: [&str; 3] = [
    TIME_ZONE,
    "spark.sql.session.timeZone",
    "table.local-time-zone",
];

/// Settings that change an engine's results, with the values for which ours are the same.
const RESTRICTED_SETTINGS: [(&str, &[&str]); 17] = [
    (RUNTIME_MODE, &["automatic", "batch", "streaming"]),
    ("execution.savepoint.path", &[]),
    ("execution.state-recovery.path", &[]),
    ("hive.exec.default.partition.name", &[DEFAULT_PARTITION]),
    ("spark.sql.ansi.enabled", &["false"]),
    ("spark.sql.caseSensitive", &["false"]),
    ("spark.sql.sources.partitionOverwriteMode", &["dynamic"]),
    ("table.builtin-catalog-name", &["default_catalog"]),
    ("table.builtin-database-name", &["default_database"]),
    ("table.dynamic-table-options.enabled", &["true"]),
    (
        "table.exec.hive.read-partition-with-subdirectory.enabled",
        &["true"],
    ),
    ("table.exec.legacy-cast-behaviour", &[]),
    ("table.exec.sink.nested-constraint-enforcer", &["ignore"]),
    ("table.exec.sink.not-null-enforcer", &["error"]),
    ("table.exec.sink.type-length-enforcer", &["error"]),
    ("table.exec.state.ttl", &["0", "0ms", "0 ms", "0s", "0 s"]),
    ("table.sql-dialect", &["default", "hive"]),
];
/// Spark passes these to every Hudi write, and Flink these to every Hive sink in batch mode.
const RESTRICTED_PREFIXES: [&str; 2] = ["hoodie.", "sink.partition-commit."];

/// Checks `settings`, and copies those that DataFusion has into `options`.
pub(super) fn apply_settings(settings: &OptionMap, options: &mut ConfigOptions) -> Result<()> {
    get_commit_interval(settings)?;
    for (key, value) in settings {
        check_supported(key, value)?;
        if key.starts_with("datafusion.") && key != TIME_ZONE {
            options.set(key, value)?;
        }
    }
    let mut zones = TIME_ZONE_KEYS
        .iter()
        .filter_map(|key| settings.get_key_value(*key));
    let Some((key, zone)) = zones.next() else {
        return Ok(());
    };
    if let Some((other_key, _)) = zones.find(|(_, other)| *other != zone) {
        return plan_err!("{key} and {other_key} name different time zones; RESET one of them");
    }
    parse_zone(zone).map_err(|error| error.context(format!("in the setting {key}")))?;
    // Arrow does not read Java's `GMT+08:00`.
    let offset = parse_fixed_offset(zone).filter(|_| key != TIME_ZONE);
    options.set(
        TIME_ZONE,
        &offset.map_or(zone.clone(), |offset| offset.to_string()),
    )
}

fn check_supported(key: &str, value: &str) -> Result<()> {
    if RESTRICTED_PREFIXES
        .iter()
        .any(|prefix| key.starts_with(prefix))
    {
        let key = quote_excerpt(key);
        return not_impl_err!(
            "the setting {key} is not supported; give it as an option of the table"
        );
    }
    match RESTRICTED_SETTINGS
        .iter()
        .find(|(restricted, _)| *restricted == key)
    {
        Some((_, allowed))
            if !allowed
                .iter()
                .any(|allowed| allowed.eq_ignore_ascii_case(value)) =>
        {
            not_impl_err!(
                "the setting {key} = {} is not supported",
                quote_excerpt(value)
            )
        }
        _ => Ok(()),
    }
}

pub(super) fn get_commit_interval(settings: &OptionMap) -> Result<Duration> {
    let interval = settings
        .get(COMMIT_INTERVAL)
        .map(|text| parse_duration(COMMIT_INTERVAL, text));
    match interval.transpose()? {
        Some(Duration::ZERO) => plan_err!("{COMMIT_INTERVAL} must be positive"),
        interval => Ok(interval.unwrap_or(DEFAULT_COMMIT_INTERVAL)),
    }
}

pub(super) fn has_commit_interval(settings: &OptionMap) -> bool {
    settings.contains_key(COMMIT_INTERVAL)
}

pub(super) fn is_batch_mode(settings: &OptionMap) -> bool {
    (settings.get(RUNTIME_MODE)).is_some_and(|mode| mode.eq_ignore_ascii_case("batch"))
}
