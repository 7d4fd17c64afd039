//! A metastore as a `CatalogProvider`.

use std::sync::{Arc, LazyLock};

use async_trait::async_trait;
use datafusion::catalog::{
    CatalogProvider, CatalogProviderList, MemoryCatalogProviderList, SchemaProvider, TableProvider,
};
use datafusion::common::plan_err;
use datafusion::common::runtime::SpawnedTask;
use datafusion::error::{DataFusionError, Result};
use datafusion::execution::{SessionState, SessionStateBuilder};
use datafusion::prelude::SessionConfig;
use metastore::lakehouse::{Lakehouse, Resolved};
use metastore::{DEFAULT_CATALOG, DatabaseName, ErrorKind, TableName};

use crate::hudi;
use crate::semantics::build_session_state;
use crate::table::MetastoreTable;
use crate::types::to_datafusion_error;
use crate::view::{get_default_database, plan_view};

/// How deeply views may nest.
const MAX_VIEW_DEPTH: usize = 32;

/// The name by which Spark's views refer to their own catalog.
const VIEW_CATALOG: &str = "spark_catalog";

/// A metastore's databases and tables, for DataFusion.
///
/// A table is fetched when a statement names it, so no call blocks and no entry is stale.
/// DataFusion's synchronous `schema_names` and `table_names` cannot ask the metastore, and are
/// empty. [`register`](Self::register) makes `SHOW TABLES` and `information_schema` list them.
///
/// The schema `` `other.db` `` is the database `db` of the server's catalog `other`.
#[derive(Clone, Debug)]
pub struct MetastoreCatalog {
    lakehouse: Lakehouse,
    /// The name under which it is registered, which its views may use.
    pub(crate) name: String,
    /// The server's catalog of a schema whose name has none. `None` is the connection's default.
    server_catalog: Option<String>,
    /// The views that are being planned, outermost first.
    enclosing_views: Vec<TableName>,
}

impl MetastoreCatalog {
    /// The default catalog of the metastore of `lakehouse`.
    pub fn new(lakehouse: Lakehouse) -> Self {
        Self {
            lakehouse,
            name: DEFAULT_CATALOG.to_owned(),
            server_catalog: None,
            enclosing_views: Vec::new(),
        }
    }

    /// The metastore and the storage.
    pub fn lakehouse(&self) -> &Lakehouse {
        &self.lakehouse
    }

    /// A view is in Hive's or Spark's dialect whatever the session that reads it, so it is planned
    /// in a session of its own.
    async fn load_view(&self, name: TableName, view: Resolved) -> Result<Arc<dyn TableProvider>> {
        static VIEW_STATE: LazyLock<SessionState> =
            LazyLock::new(|| build_session_state(SessionConfig::new(), Arc::default()));

        if self.enclosing_views.contains(&name) {
            return plan_err!("the view {name} refers to itself");
        } else if self.enclosing_views.len() >= MAX_VIEW_DEPTH {
            return plan_err!("the view {name} is nested more than {MAX_VIEW_DEPTH} views deep");
        }
        let mut inner = self.clone();
        inner.enclosing_views.push(name.clone());
        let catalogs = MemoryCatalogProviderList::new();
        for (alias, server_catalog) in [
            (self.name.as_str(), None),
            (name.catalog().unwrap_or(DEFAULT_CATALOG), name.catalog()),
            (VIEW_CATALOG, name.catalog()),
        ] {
            inner.server_catalog = server_catalog.map(str::to_owned);
            catalogs.register_catalog(alias.to_owned(), Arc::new(inner.clone()));
        }
        let config = (VIEW_STATE.config().clone())
            .with_create_default_catalog_and_schema(false)
            .with_default_catalog_and_schema(VIEW_CATALOG, get_default_database(view.table()));
        let state = SessionStateBuilder::new_from_existing(VIEW_STATE.clone())
            .with_config(config)
            .with_catalog_list(Arc::new(catalogs))
            .build();
        // On a task of its own, so that nested views do not add to one stack.
        let task = SpawnedTask::spawn(async move { plan_view(&state, &view).await });
        match task
            .join_unwind()
            .await
            .map_err(|e| DataFusionError::ExecutionJoin(e.into()))?
        {
            Ok(view) => Ok(Arc::new(view)),
            Err(error) => Err(error.context(format!("cannot plan the view {name}"))),
        }
    }
}

impl CatalogProvider for MetastoreCatalog {
    fn schema_names(&self) -> Vec<String> {
        Vec::new()
    }

    fn schema(&self, name: &str) -> Option<Arc<dyn SchemaProvider>> {
        let name = match name.split_once('.') {
            Some((catalog, database)) => DatabaseName::new(database).in_catalog(catalog),
            None => DatabaseName::new(name).in_catalog(self.server_catalog.as_deref()),
        };
        Some(Arc::new(DatabaseProvider {
            catalog: self.clone(),
            name,
        }))
    }
}

#[derive(Debug)]
struct DatabaseProvider {
    catalog: MetastoreCatalog,
    name: DatabaseName,
}

#[async_trait]
impl SchemaProvider for DatabaseProvider {
    fn table_names(&self) -> Vec<String> {
        Vec::new()
    }

    async fn table(&self, name: &str) -> Result<Option<Arc<dyn TableProvider>>> {
        let (lakehouse, name) = (&self.catalog.lakehouse, self.name.table(name));
        match lakehouse.resolve(&name).await {
            Ok(view) if view.table().is_view() => {
                self.catalog.load_view(name, view).await.map(Some)
            }
            Ok(table) if hudi::is_hudi(table.table()) => {
                hudi::load_provider(lakehouse, table.table())
                    .await
                    .map(Some)
            }
            #[cfg(feature = "iceberg")]
            Ok(table) if crate::iceberg::is_iceberg(&table) => {
                let table = crate::iceberg::IcebergTable::load(lakehouse.storage(), &table).await?;
                Ok(Some(Arc::new(table)))
            }
            Ok(table) => Ok(Some(Arc::new(MetastoreTable::new(
                lakehouse.clone(),
                table,
            )?))),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(to_datafusion_error(error)),
        }
    }

    fn table_exist(&self, _name: &str) -> bool {
        false
    }
}
