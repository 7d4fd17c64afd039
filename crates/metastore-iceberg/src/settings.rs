//! The catalog's own settings, under the keys of Java's `HiveCatalog`.

use std::time::Duration;

use iceberg::spec::TableMetadata;
use metastore::{Config, LockOptions, Result};

const WAREHOUSE: &[&str] = &["warehouse"];
const LOCK_ENABLED: &[&str] = &["iceberg.engine.hive.lock-enabled"];
const LOCK_TIMEOUT: &[&str] = &["iceberg.hive.lock-timeout-ms"];
const HIVE_ENGINE_ENABLED: &[&str] = &["iceberg.engine.hive.enabled"];
const MAX_PROPERTY_SIZE: &[&str] = &["iceberg.hive.table-property-max-size"];
const DEFAULT_MAX_PROPERTY_SIZE: usize = 32_672;

#[derive(Debug)]
pub(crate) struct Settings {
    /// The parent directory of new namespaces. Without it the metastore chooses.
    pub(crate) warehouse: Option<String>,
    pub(crate) lock: LockOptions,
    /// The longest JSON copy of a part of the metadata that a catalog entry gets.
    pub(crate) max_property_size: usize,
    is_lock_enabled: bool,
    is_hive_engine_enabled: Option<bool>,
}

impl Settings {
    pub(crate) fn read(config: &Config) -> Result<Self> {
        let mut lock = LockOptions::new();
        if let Some(millis) = config.get_number(LOCK_TIMEOUT)? {
            lock.acquire_timeout = Duration::from_millis(millis);
        }
        let max_property_size = config.get_number(MAX_PROPERTY_SIZE)?;
        Ok(Self {
            warehouse: config.get_string(WAREHOUSE)?,
            lock,
            max_property_size: max_property_size.unwrap_or(DEFAULT_MAX_PROPERTY_SIZE),
            is_lock_enabled: config.get_bool(LOCK_ENABLED)?.unwrap_or(true),
            is_hive_engine_enabled: config.get_bool(HIVE_ENGINE_ENABLED)?,
        })
    }

    /// Whether the table's writers take its lock.
    pub(crate) fn is_lock_enabled(&self, table: &TableMetadata) -> bool {
        get_flag(table, "engine.hive.lock-enabled").unwrap_or(self.is_lock_enabled)
    }

    /// Whether the table's entry names Iceberg's storage handler, if anything says so.
    pub(crate) fn is_hive_engine_enabled(&self, table: &TableMetadata) -> Option<bool> {
        get_flag(table, "engine.hive.enabled").or(self.is_hive_engine_enabled)
    }
}

/// A boolean property. As in Java, any value but `true` is false.
pub(crate) fn get_flag(table: &TableMetadata, key: &str) -> Option<bool> {
    let value = table.properties().get(key)?;
    Some(value.eq_ignore_ascii_case("true"))
}
