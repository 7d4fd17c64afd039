//! The mocks, and the metastore that `cargo xtask interop iceberg` selects.

use std::any::Any;
use std::sync::Arc;

use metastore::credentials::Credentials;
use metastore::dlf::mock::{MockDlf, MockOptions};
use metastore::las::LasMock;
use metastore::server::Server;
use metastore::storage::LocalStorage;
use metastore::{Config, MemoryStore, Metastore, MockHms};
use tempfile::TempDir;

use crate::shell::{get_hive_uri, get_variable};

pub(crate) const SECRET: &str = "fake-secret-not-real";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Backend {
    Hms,
    Las,
    Dlf,
}

/// A running mock, on which directories are created, moved and deleted as by the real service.
pub(crate) struct Mock {
    /// For a client.
    pub(crate) config: Config,
    /// The mock's own state. A write to it takes no lock.
    pub(crate) memory: Arc<dyn Metastore>,
    pub(crate) warehouse: TempDir,
    pub(crate) server: Box<dyn Any + Send + Sync>,
}

impl Mock {
    /// `uri` has the settings of the mock's store.
    pub(crate) async fn start(backend: Backend, uri: &str) -> Self {
        let warehouse = tempfile::Builder::new()
            .prefix("iceberg")
            .tempdir()
            .unwrap();
        let location = format!("file:{}", warehouse.path().display());
        let mut memory =
            MemoryStore::from_config(&Config::from_uri(uri).unwrap().set("warehouse", &location))
                .unwrap();
        if backend != Backend::Dlf {
            memory = memory.with_storage(Arc::new(LocalStorage));
        }
        let (keys, builder) = (
            Credentials::new("AKFAKEEXAMPLE", SECRET),
            MockHms::builder().store(memory.clone()),
        );
        let memory = Arc::new(memory);
        let (config, server): (_, Box<dyn Any + Send + Sync>) = match backend {
            Backend::Hms => {
                let server = builder.log_calls().start().await.unwrap();
                (Config::from_uri(&server.uri()).unwrap(), Box::new(server))
            }
            Backend::Las => {
                let las = LasMock::new(keys, "cn-beijing");
                let server = las.serve(builder).start().await.unwrap();
                (las.client_config(&server), Box::new(server))
            }
            Backend::Dlf => {
                let server = MockDlf::start(memory.clone(), keys, MockOptions::default())
                    .await
                    .unwrap();
                (server.config().set("warehouse", location), Box::new(server))
            }
        };
        Self {
            config,
            memory,
            warehouse,
            server,
        }
    }
}

/// A real Hive, or the gateway in front of a mock. It needs a runtime with worker threads, since
/// the engines' shells block the test's own.
pub(crate) struct Target {
    /// `las`, `dlf`, or the version of Hive.
    pub(crate) name: String,
    /// The Thrift address, for other engines.
    pub(crate) uri: String,
    /// Connects without the gateway.
    pub(crate) direct: Config,
    _servers: Box<dyn Any + Send + Sync>,
}

impl Target {
    pub(crate) async fn start() -> Self {
        let name = get_variable("METASTORE_TEST_TARGET");
        let mock = match name.as_str() {
            "las" => Mock::start(Backend::Las, "memory://").await,
            "dlf" => Mock::start(Backend::Dlf, "memory://").await,
            _ => {
                let uri = get_hive_uri();
                let direct = Config::from_uri(&uri).unwrap();
                return Self {
                    name,
                    uri,
                    direct,
                    _servers: Box::new(()),
                };
            }
        };
        let gateway = start_gateway(&mock.config).await;
        Self {
            name,
            uri: gateway.uri(),
            direct: mock.config.clone(),
            _servers: Box::new((gateway, mock)),
        }
    }
}

pub(crate) async fn start_gateway(backend: &Config) -> Server {
    let store = metastore::connect(backend).await.unwrap();
    Server::builder().gateway(store).start().await.unwrap()
}
