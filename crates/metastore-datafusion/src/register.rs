//! Adds a metastore to a session.

use std::any::Any;
use std::sync::Arc;
use std::time::Duration;

use datafusion::error::Result;
use datafusion::execution::SessionStateBuilder;
use datafusion::prelude::SessionContext;
use metastore::lakehouse::Lakehouse;
use metastore::{Config, LockOptions, Metastore};

use crate::catalog::MetastoreCatalog;
use crate::listing::ListingPlanner;
use crate::types::to_datafusion_error;

const LOCK_LEASE: &[&str] = &["metastore.sql.lock.lease"];
const LOCK_TIMEOUT: &[&str] = &["metastore.sql.lock.timeout"];
/// Well under the timeout, so that the next statement outlasts the lock of a killed writer.
const DEFAULT_LOCK_LEASE: Duration = Duration::from_secs(60);

/// Connects to the metastore and the storage that a URI or a [`Config`] names, and registers them
/// in `context` as the catalog `name`.
pub async fn register_catalog(
    context: &SessionContext,
    name: &str,
    config: impl TryInto<Config, Error: Into<metastore::Error>>,
) -> Result<()> {
    let connect = async {
        let config = config.try_into().map_err(Into::into)?;
        open_lakehouse(metastore::connect(&config).await?, &config)
    };
    let lakehouse = connect.await.map_err(to_datafusion_error)?;
    MetastoreCatalog::new(lakehouse).register(context, name);
    Ok(())
}

/// Adds the storage and the lock options of `config` to `store`.
pub(crate) fn open_lakehouse(
    store: Arc<dyn Metastore>,
    config: &Config,
) -> metastore::Result<Lakehouse> {
    let mut options = LockOptions::new();
    options.lease = (config.get_duration(LOCK_LEASE)?).unwrap_or(DEFAULT_LOCK_LEASE);
    options.acquire_timeout =
        (config.get_duration(LOCK_TIMEOUT)?).unwrap_or(options.acquire_timeout);
    Ok(Lakehouse::new(store, metastore::open_storage(config)?).with_lock_options(options))
}

impl MetastoreCatalog {
    /// Registers it in `context` as `name`, in lower case, replacing any catalog of that name. It
    /// also wraps the session's query planner, to list tables without blocking.
    pub fn register(mut self, context: &SessionContext, name: &str) {
        self.name = name.to_lowercase();
        context.register_catalog(self.name.clone(), Arc::new(self));

        let state = context.state_ref();
        let mut state = state.write();
        let inner = state.query_planner().clone();
        if !(&*inner as &dyn Any).is::<ListingPlanner>() {
            *state = SessionStateBuilder::new_from_existing(state.clone())
                .with_session_id(state.session_id().to_owned())
                .with_query_planner(Arc::new(ListingPlanner { inner }))
                .build();
        }
    }
}
