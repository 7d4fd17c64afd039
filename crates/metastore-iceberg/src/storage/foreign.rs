//! A storage factory of the user's, with its properties kept out of the `FileIO`.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use iceberg::Result;
use iceberg::io::{FileIO, FileIOBuilder, Storage, StorageConfig, StorageFactory};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

const NOT_SERIALIZABLE: &str =
    "this FileIO cannot be serialized, because its properties may contain credentials";

/// A `FileIO` prints and serializes its properties, and is part of every table's `Debug` output.
pub(crate) fn build_foreign_file_io(
    factory: Arc<dyn StorageFactory>,
    properties: HashMap<String, String>,
) -> FileIO {
    if properties.is_empty() {
        return FileIOBuilder::new(factory).build();
    }
    let config = StorageConfig::from_props(properties);
    FileIOBuilder::new(Arc::new(ConfiguredFactory { factory, config })).build()
}

struct ConfiguredFactory {
    factory: Arc<dyn StorageFactory>,
    config: StorageConfig,
}

#[typetag::serde(name = "MetastoreConfiguredFactory")]
impl StorageFactory for ConfiguredFactory {
    fn build(&self, _: &StorageConfig) -> Result<Arc<dyn Storage>> {
        self.factory.build(&self.config)
    }
}

impl fmt::Debug for ConfiguredFactory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ConfiguredFactory").finish_non_exhaustive()
    }
}

/// Without its credentials, the factory might ask an instance-metadata service for others.
impl Serialize for ConfiguredFactory {
    fn serialize<S: Serializer>(&self, _: S) -> std::result::Result<S::Ok, S::Error> {
        Err(ser::Error::custom(NOT_SERIALIZABLE))
    }
}

impl<'de> Deserialize<'de> for ConfiguredFactory {
    fn deserialize<D: Deserializer<'de>>(_: D) -> std::result::Result<Self, D::Error> {
        Err(de::Error::custom(NOT_SERIALIZABLE))
    }
}
