//! What every operation on tables works with, and the reads.

use std::sync::Arc;

use iceberg::encryption::KeyManagementClient;
use iceberg::table::Table as IcebergTable;
use iceberg::{Error, ErrorKind, NamespaceIdent, Result, Runtime, TableIdent};
use metastore::{Metastore, MetastoreExt, StringList, Table, TableName};

use crate::entry::get_metadata_location;
use crate::error::{convert_namespace_error, convert_table_error};
use crate::metadata::{MetadataFile, MetadataFiles};
use crate::namespace::to_database_name;
use crate::settings::Settings;

pub(crate) const ENCRYPTION_KEY_ID: &str = "encryption.key-id";
/// How many entries a listing holds in memory at once.
const LISTING_BATCH_SIZE: usize = 1000;

/// The Iceberg tables of one metastore.
pub(crate) struct Tables {
    /// Uncached, because a transaction loads its table in order to write it.
    pub(crate) store: Arc<dyn Metastore>,
    pub(crate) files: MetadataFiles,
    pub(crate) settings: Settings,
    /// Without it, a table spawns its tasks on the runtime that loaded it.
    pub(crate) runtime: Option<Runtime>,
    pub(crate) kms_client: Option<Arc<dyn KeyManagementClient>>,
}

pub(crate) fn to_table_name(table: &TableIdent) -> metastore::Result<TableName> {
    Ok(to_database_name(table.namespace())?.table(table.name()))
}

impl Tables {
    pub(crate) async fn list_tables(&self, namespace: &NamespaceIdent) -> Result<Vec<TableIdent>> {
        let list = async {
            let database = to_database_name(namespace)?;
            let names = self.store.list_tables(&database).await?;
            let mut tables = Vec::new();
            for batch in Vec::from_iter(names.iter()).chunks(LISTING_BATCH_SIZE) {
                let batch: StringList = batch.iter().copied().collect();
                for entry in self.store.get_tables(&database, &batch).await? {
                    if get_metadata_location(&entry).is_ok() {
                        tables.push(TableIdent::new(namespace.clone(), entry.name().to_owned()));
                    }
                }
            }
            Ok(tables)
        };
        (list.await).map_err(|error| convert_namespace_error(error, "list", namespace))
    }

    /// `NotFound` unless the table exists and is an Iceberg table.
    pub(crate) async fn get_entry(&self, table: &TableIdent) -> metastore::Result<Table> {
        let entry = self.store.get_table(&to_table_name(table)?).await?;
        get_metadata_location(&entry)?;
        Ok(entry)
    }

    pub(crate) async fn load(&self, table: &TableIdent) -> Result<MetadataFile> {
        let entry = self.get_entry(table).await;
        let entry = entry.map_err(|error| convert_table_error(error, "load", table))?;
        self.read_metadata(table, &entry).await
    }

    /// The current version of the table whose catalog entry is `entry`.
    pub(crate) async fn read_metadata(
        &self,
        table: &TableIdent,
        entry: &Table,
    ) -> Result<MetadataFile> {
        let location = get_metadata_location(entry);
        let location = location.map_err(|error| convert_table_error(error, "load", table))?;
        let file = self.files.read(&entry.into(), location).await?;
        // Whoever can write to the storage could otherwise turn encryption off.
        if let Some(key_id) = entry.parameters().get(ENCRYPTION_KEY_ID)
            && (file.metadata.properties().get(ENCRYPTION_KEY_ID)).is_none_or(|id| id != key_id)
        {
            let message = format!(
                "the metadata file of {table} and its catalog entry differ in {ENCRYPTION_KEY_ID}"
            );
            return Err(Error::new(ErrorKind::DataInvalid, message));
        }
        Ok(file)
    }

    pub(crate) fn build_table(
        &self,
        table: &TableIdent,
        file: MetadataFile,
    ) -> Result<IcebergTable> {
        let is_encrypted = file.metadata.properties().contains_key(ENCRYPTION_KEY_ID);
        let builder = IcebergTable::builder()
            .identifier(table.clone())
            .metadata_location(file.location)
            .metadata(file.metadata)
            .file_io(self.files.file_io.clone())
            .runtime(self.runtime.clone().map_or_else(Runtime::try_current, Ok)?);
        match self.kms_client.clone().filter(|_| is_encrypted) {
            Some(client) => builder.kms_client(client).build(),
            None => builder.build(),
        }
    }
}
