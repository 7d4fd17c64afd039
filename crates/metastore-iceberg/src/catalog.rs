//! iceberg-rust's `Catalog` over a `Metastore`.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use async_trait::async_trait;
use iceberg::io::FileIO;
use iceberg::table::Table;
use iceberg::{
    Catalog, Namespace, NamespaceIdent, Result, TableCommit, TableCreation, TableIdent,
    TableRequirement, TableUpdate,
};
use metastore::MetastoreExt;
use metastore::backend::not_found_to_none;

use crate::error::{convert_error, convert_namespace_error, convert_table_error};
use crate::namespace::{self, to_database_name};
use crate::tables::Tables;
use crate::{commit, create, drop, rename};

/// The Iceberg tables of a Hive Metastore, LAS or DLF. It is cheap to clone.
///
/// A namespace is a database, and has one level. Other tables and views are not listed, and are
/// never replaced, renamed or dropped. The source of an error from the metastore or the storage is
/// a [`metastore::Error`].
#[derive(Clone)]
pub struct IcebergCatalog {
    pub(crate) name: String,
    pub(crate) tables: Arc<Tables>,
}

impl IcebergCatalog {
    /// The name that it was loaded under.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The storage of its tables.
    pub fn file_io(&self) -> FileIO {
        self.tables.files.file_io.clone()
    }

    /// Applies `updates` to an existing table if it meets `requirements`, as
    /// [`update_table`](Catalog::update_table) does for a `TableCommit`, which only iceberg-rust
    /// can build.
    ///
    /// A failed requirement is a retryable `CatalogCommitConflicts`. After any error the commit is
    /// not applied, unless [`is_outcome_unknown`](crate::is_outcome_unknown) is true.
    pub async fn commit(
        &self,
        table: &TableIdent,
        requirements: &[TableRequirement],
        updates: &[TableUpdate],
    ) -> Result<Table> {
        let file = commit::commit(&self.tables, table, requirements, updates).await?;
        self.tables.build_table(table, file)
    }
}

impl fmt::Debug for IcebergCatalog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("IcebergCatalog")
            .field("name", &self.name)
            .field("store", &self.tables.store)
            .finish_non_exhaustive()
    }
}

#[async_trait]
impl Catalog for IcebergCatalog {
    async fn list_namespaces(
        &self,
        parent: Option<&NamespaceIdent>,
    ) -> Result<Vec<NamespaceIdent>> {
        if let Some(parent) = parent {
            return self.get_namespace(parent).await.map(|_| Vec::new());
        }
        let names = self.tables.store.list_databases().await;
        let names = names.map_err(|error| convert_error(error, "cannot list the namespaces"))?;
        Ok((names
            .iter()
            .map(|name| NamespaceIdent::new(name.to_owned())))
        .collect())
    }

    async fn create_namespace(
        &self,
        namespace: &NamespaceIdent,
        properties: HashMap<String, String>,
    ) -> Result<Namespace> {
        let warehouse = self.tables.settings.warehouse.as_deref();
        namespace::create_namespace(&*self.tables.store, namespace, properties, warehouse).await
    }

    async fn get_namespace(&self, namespace: &NamespaceIdent) -> Result<Namespace> {
        let database = namespace::get_database(&*self.tables.store, namespace).await?;
        Ok(namespace::to_namespace(namespace, &database))
    }

    async fn namespace_exists(&self, namespace: &NamespaceIdent) -> Result<bool> {
        let Ok(name) = to_database_name(namespace) else {
            return Ok(false);
        };
        let exists = self.tables.store.database_exists(&name).await;
        exists.map_err(|error| convert_namespace_error(error, "read", namespace))
    }

    async fn update_namespace(
        &self,
        namespace: &NamespaceIdent,
        properties: HashMap<String, String>,
    ) -> Result<()> {
        namespace::update_namespace(&*self.tables.store, namespace, properties).await
    }

    async fn drop_namespace(&self, namespace: &NamespaceIdent) -> Result<()> {
        let drop = async {
            (self
                .tables
                .store
                .drop_database(&to_database_name(namespace)?))
            .await
        };
        (drop.await).map_err(|error| convert_namespace_error(error, "drop", namespace))
    }

    async fn list_tables(&self, namespace: &NamespaceIdent) -> Result<Vec<TableIdent>> {
        self.tables.list_tables(namespace).await
    }

    async fn create_table(
        &self,
        namespace: &NamespaceIdent,
        creation: TableCreation,
    ) -> Result<Table> {
        let table = TableIdent::new(namespace.clone(), creation.name.clone());
        let file = create::create_table(&self.tables, &table, creation).await?;
        self.tables.build_table(&table, file)
    }

    async fn load_table(&self, table: &TableIdent) -> Result<Table> {
        self.tables
            .build_table(table, self.tables.load(table).await?)
    }

    async fn drop_table(&self, table: &TableIdent) -> Result<()> {
        drop::drop_table(&self.tables, table).await
    }

    async fn purge_table(&self, table: &TableIdent) -> Result<()> {
        drop::purge_table(&self.tables, table).await
    }

    async fn table_exists(&self, table: &TableIdent) -> Result<bool> {
        let entry = not_found_to_none(self.tables.get_entry(table).await);
        Ok((entry.map_err(|error| convert_table_error(error, "read", table))?).is_some())
    }

    async fn rename_table(&self, source: &TableIdent, destination: &TableIdent) -> Result<()> {
        rename::rename_table(&self.tables, source, destination).await
    }

    async fn register_table(&self, table: &TableIdent, metadata_location: String) -> Result<Table> {
        let file = create::register_table(&self.tables, table, &metadata_location).await?;
        self.tables.build_table(table, file)
    }

    async fn update_table(&self, mut commit: TableCommit) -> Result<Table> {
        let (requirements, updates) = (commit.take_requirements(), commit.take_updates());
        self.commit(commit.identifier(), &requirements, &updates)
            .await
    }
}
