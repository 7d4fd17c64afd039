//! Drops a table's catalog entry.

use iceberg::{Result, TableIdent};
use metastore::backend::not_found_to_none;
use metastore::{ErrorKind, Metastore, MetastoreExt, Table, TableExt};

use crate::entry::{UUID, get_metadata_location};
use crate::error::{convert_table_error, is_rejection};
use crate::metadata::MetadataFile;
use crate::purge::delete_own_files;
use crate::tables::{Tables, to_table_name};

/// How it is known that an entry is gone.
enum Confirmation {
    Reply,
    /// The reply was lost. A client that takes no lock may have renamed the table instead.
    ReadBack,
}

pub(crate) async fn drop_table(tables: &Tables, table: &TableIdent) -> Result<()> {
    drop_entry(tables, table, async |_| Ok(())).await.map(drop)
}

pub(crate) async fn purge_table(tables: &Tables, table: &TableIdent) -> Result<()> {
    let read = async |entry: &Table| Ok((entry.clone(), tables.read_metadata(table, entry).await?));
    let ((entry, file), confirmation) = drop_entry(tables, table, read).await?;
    let cause = match confirmation {
        Confirmation::Reply => match delete_own_files(tables, table, entry, &file).await {
            Ok(()) => return Ok(()),
            Err(error) => error.to_string(),
        },
        Confirmation::ReadBack => "the drop was not acknowledged, so the table may have been \
                                   renamed instead"
            .to_owned(),
    };
    Err(build_partial_purge_error(table, &file, &cause))
}

fn build_partial_purge_error(
    table: &TableIdent,
    file: &MetadataFile,
    cause: &str,
) -> iceberg::Error {
    let message = format!(
        "{table} no longer exists, but some of its files remain: {cause}; to delete them, register \
         {} and purge it again",
        file.location
    );
    let error = metastore::Error::new(ErrorKind::OutcomeUnknown, message);
    convert_table_error(error, "purge", table)
}

/// Under the table's lock, checks that it is an Iceberg table, calls `inspect`, and drops the entry.
async fn drop_entry<T>(
    tables: &Tables,
    table: &TableIdent,
    inspect: impl AsyncFnOnce(&Table) -> Result<T>,
) -> Result<(T, Confirmation)> {
    let convert = |error| convert_table_error(error, "drop", table);
    let name = to_table_name(table).map_err(convert)?;
    let guard = match tables.store.lock_opts(&name, tables.settings.lock).await {
        // A back end without locks has no writer to wait for.
        Err(error) if error.kind() == ErrorKind::Unsupported => None,
        guard => Some(guard.map_err(convert)?),
    };
    let run = async {
        let store = match &guard {
            Some(guard) => guard.immediate_store().map_err(convert)?,
            None => tables.store.clone(),
        };
        let entry = store.get_table(&name).await.map_err(convert)?;
        get_metadata_location(&entry).map_err(convert)?;
        let inspected = inspect(&entry).await?;
        Ok((
            inspected,
            send_drop(&*store, &entry).await.map_err(convert)?,
        ))
    };
    let result = run.await;
    if let Some(guard) = guard {
        // Nothing is staged in the lock, so a failed release does not change the outcome.
        _ = guard.release().await;
    }
    result
}

async fn send_drop(store: &dyn Metastore, entry: &Table) -> metastore::Result<Confirmation> {
    let name = entry.full_name();
    let error = match store.drop_table(&name).await {
        Ok(()) => return Ok(Confirmation::Reply),
        Err(error) if is_rejection(&error) || error.kind() == ErrorKind::NotFound => {
            return Err(error);
        }
        Err(error) => error,
    };
    let is_same = |stored: &Table| stored.parameters().get(UUID) == entry.parameters().get(UUID);
    match not_found_to_none(store.get_table(&name).await) {
        Ok(Some(stored)) if is_same(&stored) => Err(error),
        Ok(_) => Ok(Confirmation::ReadBack),
        Err(cause) => Err(error
            .with_kind(ErrorKind::OutcomeUnknown)
            .with_note(format_args!("reading back failed: {cause}"))),
    }
}
