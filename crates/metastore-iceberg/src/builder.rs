//! Builds a catalog from a config, or from the properties of iceberg-catalog-hms.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use iceberg::encryption::kms::KmsClientFactory;
use iceberg::io::StorageFactory;
use iceberg::{CatalogBuilder, Result, Runtime};
use metastore::{Config, Metastore};

use crate::catalog::IcebergCatalog;
use crate::error::convert_error;
use crate::metadata::MetadataFiles;
use crate::settings::Settings;
use crate::storage::{FileStorage, build_foreign_file_io};
use crate::tables::Tables;

const URI: &str = "uri";
const TRANSPORT: &str = "thrift_transport";
/// The properties that iceberg-catalog-hms keeps from its storage factory.
const CATALOG_PROPERTIES: [&str; 3] = [URI, TRANSPORT, "warehouse"];
/// Each key of iceberg-rust's storage that `Config` knows by another name.
const STORAGE_KEY_ALIASES: [(&str, &str); 3] = [
    ("oss.access-key-id", "fs.oss.accessKeyId"),
    ("oss.access-key-secret", "fs.oss.accessKeySecret"),
    ("client.region", "s3.region"),
];

/// Builds an [`IcebergCatalog`].
///
/// The properties of [`load`](CatalogBuilder::load) are any keys of a [`Config`], and those of
/// iceberg-catalog-hms: `uri`, whose scheme may be left out, `thrift_transport` and `warehouse`.
#[derive(Default)]
pub struct IcebergCatalogBuilder {
    config: Config,
    store: Option<Arc<dyn Metastore>>,
    storage_factory: Option<Arc<dyn StorageFactory>>,
    kms_client_factory: Option<Arc<dyn KmsClientFactory>>,
    runtime: Option<Runtime>,
}

impl IcebergCatalogBuilder {
    /// Starts from `config`, which the properties override.
    #[must_use]
    pub fn with_config(mut self, config: Config) -> Self {
        self.config = config;
        self
    }

    /// Uses `store`, in place of a connection to the metastore that the settings name.
    #[must_use]
    pub fn with_store(mut self, store: Arc<dyn Metastore>) -> Self {
        self.store = Some(store);
        self
    }

    async fn build(
        self,
        name: String,
        mut properties: HashMap<String, String>,
    ) -> Result<IcebergCatalog> {
        let convert = |error| convert_error(error, format!("cannot load the catalog {name}"));
        let config = self.config.merge(to_config(&properties).map_err(convert)?);
        let settings = Settings::read(&config).map_err(convert)?;
        let store = match self.store {
            Some(store) => store,
            None => metastore::connect(&config).await.map_err(convert)?,
        };
        let kms_client = match self.kms_client_factory {
            Some(factory) => Some(factory.create_kms_client(&properties).await?),
            None => None,
        };
        properties.retain(|key, _| !CATALOG_PROPERTIES.contains(&key.as_str()));
        let file_io = match self.storage_factory {
            Some(factory) => build_foreign_file_io(factory, properties),
            None => FileStorage::new(metastore::open_storage(&config).map_err(convert)?).into(),
        };
        let tables = Arc::new(Tables {
            store: store.uncached(),
            files: MetadataFiles::new(file_io),
            settings,
            runtime: self.runtime,
            kms_client,
        });
        Ok(IcebergCatalog { name, tables })
    }
}

fn to_config(properties: &HashMap<String, String>) -> metastore::Result<Config> {
    let aliases = STORAGE_KEY_ALIASES.iter();
    let aliases = aliases.filter_map(|(key, alias)| Some((alias, properties.get(*key)?)));
    let mut properties = properties.clone();
    if let Some(uri) = properties
        .get_mut(URI)
        .filter(|uri| !uri.contains("://") && !uri.is_empty())
    {
        *uri = format!("thrift://{}", uri.trim());
    }
    let config = Config::from_pairs(aliases).merge(Config::from_pairs(properties));
    let is_framed = config.get_enum(&[TRANSPORT], &[("framed", "true"), ("buffered", "false")])?;
    Ok(match is_framed {
        Some(flag) => config.set("metastore.thrift.framed.transport.enabled", flag),
        None => config,
    })
}

impl CatalogBuilder for IcebergCatalogBuilder {
    type C = IcebergCatalog;

    /// Accesses files through `factory`, which gets the properties other than `uri`,
    /// `thrift_transport` and `warehouse`. The default is a [`FileStorage`].
    fn with_storage_factory(mut self, factory: Arc<dyn StorageFactory>) -> Self {
        self.storage_factory = Some(factory);
        self
    }

    fn with_kms_client_factory(mut self, factory: Arc<dyn KmsClientFactory>) -> Self {
        self.kms_client_factory = Some(factory);
        self
    }

    fn with_runtime(mut self, runtime: Runtime) -> Self {
        self.runtime = Some(runtime);
        self
    }

    fn load(
        self,
        name: impl Into<String>,
        properties: HashMap<String, String>,
    ) -> impl Future<Output = Result<IcebergCatalog>> + Send {
        self.build(name.into(), properties)
    }
}

/// Another library's factory may print its secrets, so the factories are left out.
impl fmt::Debug for IcebergCatalogBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("IcebergCatalogBuilder")
            .field("config", &self.config)
            .field("store", &self.store)
            .finish_non_exhaustive()
    }
}

impl IcebergCatalog {
    /// Connects to the metastore and the storage that a URI or a [`Config`] names.
    pub async fn connect(
        config: impl TryInto<Config, Error: Into<metastore::Error>>,
    ) -> Result<Self> {
        let config = config.try_into();
        let config =
            config.map_err(|error| convert_error(error.into(), "cannot read the config"))?;
        let builder = IcebergCatalogBuilder::default().with_config(config);
        builder
            .load(metastore::DEFAULT_CATALOG, HashMap::new())
            .await
    }
}
