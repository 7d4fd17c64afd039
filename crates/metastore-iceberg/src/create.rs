//! Creates and registers tables.

use iceberg::spec::TableMetadataBuilder;
use iceberg::{Result, TableCreation, TableIdent};
use metastore::backend::{not_found_to_none, rules};
use metastore::{
    Database, Error, ErrorKind, Feature, MetastoreExt, Table, TableExt, TableName, calls,
};

use crate::entry::{UUID, build_entry};
use crate::error::{convert_namespace_error, convert_table_error, is_rejection};
use crate::metadata::MetadataFile;
use crate::namespace::get_database;
use crate::tables::{ENCRYPTION_KEY_ID, Tables, to_table_name};

pub(crate) async fn create_table(
    tables: &Tables,
    table: &TableIdent,
    mut creation: TableCreation,
) -> Result<MetadataFile> {
    // Checked first, so that no file is written into the directory of a Hive table.
    let (name, database) = check_available(tables, table).await?;
    if creation.properties.contains_key(ENCRYPTION_KEY_ID) && tables.kms_client.is_none() {
        let error = Error::invalid_config(format!("{ENCRYPTION_KEY_ID} requires a KMS client"));
        return Err(convert_table_error(error, "create", table));
    }
    if creation.location.is_none() {
        let location = get_default_location(tables, &name, database).await;
        creation.location =
            location.map_err(|error| convert_table_error(error, "create", table))?;
    }
    let metadata = TableMetadataBuilder::from_table_creation(creation)?.build()?;
    let file = tables.files.write(metadata.metadata, None).await?;
    let entry = build_entry(&name, &file, &tables.settings)?;
    match add_entry(tables, entry).await {
        Ok(()) => {
            tables.files.cache(&name, &file);
            Ok(file)
        }
        Err(error) => {
            if error.kind() != ErrorKind::OutcomeUnknown {
                tables.files.delete_unused(&file.location).await;
            }
            Err(convert_create_error(error, table))
        }
    }
}

pub(crate) async fn register_table(
    tables: &Tables,
    table: &TableIdent,
    location: &str,
) -> Result<MetadataFile> {
    let (name, _) = check_available(tables, table).await?;
    let file = tables.files.read_uncached(location).await?;
    let added = add_entry(tables, build_entry(&name, &file, &tables.settings)?).await;
    added.map_err(|error| convert_create_error(error, table))?;
    Ok(file)
}

/// Fails unless the namespace exists, and has no table or view of that name.
async fn check_available(tables: &Tables, table: &TableIdent) -> Result<(TableName, Database)> {
    let database = get_database(&*tables.store, table.namespace()).await?;
    let check = async {
        let name = to_table_name(table)?;
        match tables.store.table_exists(&name).await? {
            true => Err(Error::new(
                ErrorKind::AlreadyExists,
                format!("{name} already exists"),
            )),
            false => Ok((name, database)),
        }
    };
    (check.await).map_err(|error| convert_create_error(error, table))
}

fn convert_create_error(error: Error, table: &TableIdent) -> iceberg::Error {
    match error.kind() {
        ErrorKind::NotFound => convert_namespace_error(error, "add a table to", table.namespace()),
        _ => convert_table_error(error, "create", table),
    }
}

async fn get_default_location(
    tables: &Tables,
    name: &TableName,
    mut database: Database,
) -> metastore::Result<Option<String>> {
    // Hive 4 keeps external tables out of its managed warehouse. For a database that is stored
    // there, it reports another directory to clients such as Java's, and the stored one as managed.
    if tables.store.supports(Feature::RawCalls).await? {
        let call = calls::GetDatabase {
            name: Some(name.database().into()),
        };
        // The call names no catalog, and a wrapper may reject it.
        if let Ok(reported) = tables.store.call(call).await
            && reported.managed_location_uri.is_some()
            && reported.managed_location_uri == database.location_uri
        {
            database = reported;
        }
    }
    if let Some(warehouse) = &tables.settings.warehouse {
        rules::locate_database(&mut database, warehouse)?;
    }
    let mut located = Table::default();
    located.set_full_name(name);
    rules::locate_table(&mut located, &database)?;
    Ok(located.location().map(str::to_owned))
}

/// Creates the entry. Any error but `OutcomeUnknown` means that it was not created.
async fn add_entry(tables: &Tables, entry: Table) -> metastore::Result<()> {
    let error = match tables.store.create_table(entry.clone()).await {
        Err(error) if !is_rejection(&error) => error,
        result => return result,
    };
    // The reply may be lost, or Hive may have repeated the call after its commit.
    let stored = not_found_to_none(tables.store.get_table(&entry.full_name()).await);
    match (stored, error.kind()) {
        (Ok(Some(stored)), _) if stored.parameters().get(UUID) == entry.parameters().get(UUID) => {
            Ok(())
        }
        (Ok(_), ErrorKind::AlreadyExists | ErrorKind::NotFound) => Err(error),
        // The request may still be running, or the new table may have been renamed.
        _ => Err(error
            .with_kind(ErrorKind::OutcomeUnknown)
            .with_note("reading the table back did not show it")),
    }
}
