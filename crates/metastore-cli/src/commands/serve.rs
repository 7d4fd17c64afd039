use std::net::SocketAddr;
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use metastore::config::Backend;
use metastore::credentials::Credentials;
use metastore::dlf::mock::{MockDlf, MockOptions};
use metastore::las::LasMock;
use metastore::server::{MockHms, MockHmsBuilder, Server};
use metastore::wrappers::{AllowList, Federation, ReadOnly};
use metastore::{Config, MemoryStore, Metastore, MetastoreExt};

use crate::signals::listen_for_signal;
use crate::{Connection, Output};

const EXAMPLES: &str = "\
Examples:
  metastore --uri 'memory://sample?version=3.1' serve --listen 127.0.0.1:9083
  metastore --config dlf.properties serve --listen 127.0.0.1:9083
  metastore --config catalogs.sql --catalog hive serve --listen 127.0.0.1:9083 --mount dlf_=lake --read-only
  metastore --uri memory:// serve --listen 127.0.0.1:0 --protocol dlf --access-key id --secret-key key

It prints \"listening on HOST:PORT\" when ready, and runs until SIGINT or SIGTERM.";

const LIST_TIMEOUT: &[&str] = &["metastore.server.mount.list.timeout"];
const LAS_KEY_VARIABLES: [&str; 2] = ["VOLCENGINE_ACCESS_KEY", "VOLCENGINE_SECRET_KEY"];
const DLF_KEY_VARIABLES: [&str; 2] = [
    "ALIBABA_CLOUD_ACCESS_KEY_ID",
    "ALIBABA_CLOUD_ACCESS_KEY_SECRET",
];

/// Serve the connection: as a mock over memory://, otherwise as a gateway
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// HOST:PORT to listen on; port 0 picks a free one
    #[arg(long, value_name = "ADDR")]
    listen: String,
    /// Reject every write
    #[arg(long)]
    read_only: bool,
    /// Hide all databases but those that match a PATTERN, in which * is a wildcard
    #[arg(long, value_name = "PATTERN")]
    allow_database: Vec<String>,
    /// Also serve this CREATE CATALOG of the --config script, with PREFIX before its database names
    #[arg(long, value_name = "PREFIX=CATALOG", value_parser = parse_mount)]
    mount: Vec<(String, String)>,
    /// The protocol that clients use
    #[arg(long, value_enum, default_value_t = Protocol::Hms)]
    protocol: Protocol,
    /// The access key that clients sign with; the default is in the vendor's environment variable
    #[arg(long, value_name = "ID", requires = "secret_key")]
    access_key: Option<String>,
    /// Its secret, with the same default
    #[arg(
        long,
        value_name = "SECRET",
        requires = "access_key",
        allow_hyphen_values = true
    )]
    secret_key: Option<String>,
    /// The region to emulate; DLF's signatures do not depend on it
    #[arg(long, value_name = "R", default_value = "cn-beijing")]
    region: String,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Protocol {
    Hms,
    Las,
    Dlf,
}

fn parse_mount(text: &str) -> Result<(String, String), &'static str> {
    let (prefix, catalog) = text.split_once('=').ok_or("expected PREFIX=CATALOG")?;
    Ok((prefix.trim().into(), catalog.trim().into()))
}

impl Args {
    pub(super) async fn run(self, connection: &Connection, output: &mut Output) -> Result<()> {
        let config = connection.load_config()?;
        match self.protocol {
            Protocol::Hms => {
                ensure!(
                    self.access_key.is_none(),
                    "Hive's protocol has no access keys to check; choose another --protocol"
                );
                if self.is_mock(&config)? {
                    let mut mock = self.build_mock(connection, &config).await?.start().await?;
                    return serve_until_signal(&mut mock, output).await;
                }
                let builder = Server::builder().listen(&self.listen).configure(&config)?;
                let builder = builder.gateway(self.open_store(connection, &config).await?);
                serve_until_signal(&mut builder.start().await?, output).await
            }
            Protocol::Las => {
                let keys = self.get_credentials(&config, LAS_KEY_VARIABLES)?;
                let las = LasMock::new(keys, &self.region).configure(&config)?;
                let builder = self.build_mock(connection, &config).await?;
                let mut mock = las.serve(builder).start().await?;
                serve_until_signal(&mut mock, output).await
            }
            Protocol::Dlf => {
                let keys = self.get_credentials(&config, DLF_KEY_VARIABLES)?;
                let options = MockOptions::from_config(&config)?;
                let store = self.open_store(connection, &config).await?;
                let server = MockDlf::bind(&self.listen, store, keys, options).await?;
                announce_and_wait(server.address(), None, output).await
            }
        }
    }

    /// The mock's quirks access the in-memory store directly, so they would bypass a wrapper.
    fn is_mock(&self, config: &Config) -> Result<bool> {
        let has_wrapper =
            self.read_only || !self.allow_database.is_empty() || !self.mount.is_empty();
        Ok(config.backend()? == Backend::Memory && !has_wrapper)
    }

    async fn build_mock(&self, connection: &Connection, config: &Config) -> Result<MockHmsBuilder> {
        let builder = MockHms::builder().listen(&self.listen).configure(config)?;
        Ok(match self.is_mock(config)? {
            true => builder.store(MemoryStore::from_config(config)?),
            false => builder.gateway(self.open_store(connection, config).await?),
        })
    }

    async fn open_store(
        &self,
        connection: &Connection,
        config: &Config,
    ) -> Result<Arc<dyn Metastore>> {
        let mut store = match self.mount.is_empty() {
            true => metastore::connect(config).await?,
            false => self.open_federation(connection, config).await?.handle(),
        };
        if !self.allow_database.is_empty() {
            store = store.with_layer(AllowList::new(&self.allow_database));
        }
        if self.read_only {
            store = store.with_layer(ReadOnly);
        }
        Ok(store)
    }

    /// It starts even if some back ends are down.
    async fn open_federation(
        &self,
        connection: &Connection,
        config: &Config,
    ) -> Result<Federation> {
        let mut federation = Federation::new(metastore::connect_lazy(config).await?);
        for (prefix, catalog) in &self.mount {
            let store = metastore::connect_lazy(&connection.load_other_catalog(catalog)?).await?;
            federation = federation.mount(prefix, store)?;
        }
        Ok(match config.get_duration(LIST_TIMEOUT)? {
            Some(timeout) => federation.list_timeout(timeout),
            None => federation,
        })
    }

    /// The keys that clients must sign with: those of the options, or else of `variables`.
    fn get_credentials(&self, config: &Config, variables: [&str; 2]) -> Result<Credentials> {
        let [id, secret] = variables;
        let from_options = self.access_key.clone().zip(self.secret_key.clone());
        from_options
            .or_else(|| config.env_var(id).zip(config.env_var(secret)))
            .filter(|(id, secret)| !id.is_empty() && !secret.is_empty())
            .map(|(id, secret)| Credentials::new(id, secret))
            .ok_or_else(|| anyhow!("give --access-key and --secret-key, or set {id} and {secret}"))
    }
}

async fn serve_until_signal(server: &mut Server, output: &mut Output) -> Result<()> {
    announce_and_wait(server.address(), server.metrics_address(), output).await?;
    tokio::select! {
        () = server.stop() => {}
        // A second signal ends the wait for the writes that are running.
        _ = listen_for_signal()? => {}
    }
    Ok(())
}

async fn announce_and_wait(
    address: SocketAddr,
    metrics_address: Option<SocketAddr>,
    output: &mut Output,
) -> Result<()> {
    // The reader of this line may send a signal immediately, so install the handlers first.
    let stopped = listen_for_signal()?;
    output.print_trusted_line(&format!("listening on {address}"))?;
    if let Some(address) = metrics_address {
        output.print_trusted_line(&format!("metrics on {address}"))?;
    }
    output.finish()?;
    stopped.await;
    Ok(())
}
