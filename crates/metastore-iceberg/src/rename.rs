//! Renames a table, with no loss of a concurrent commit and no move of its files.

use iceberg::{Result, TableIdent};
use metastore::backend::METADATA_LOCATION;
use metastore::{
    AlterOptions, Error, ErrorKind, Feature, Layer, Metastore, MetastoreExt, Table, TableExt,
    TableName, async_trait,
};

use crate::entry::get_metadata_location;
use crate::error::convert_table_error;
use crate::namespace::get_database;
use crate::tables::{Tables, to_table_name};

/// The maximum number of attempts, if each meets a commit that took no lock.
const MAX_ATTEMPTS: usize = 20;

pub(crate) async fn rename_table(
    tables: &Tables,
    from: &TableIdent,
    to: &TableIdent,
) -> Result<()> {
    get_database(&*tables.store, to.namespace()).await?;
    let rename = async {
        let (old_name, new_name) = (to_table_name(from)?, to_table_name(to)?);
        let store = tables.store.with_layer(ConditionalRename);
        for _ in 1..MAX_ATTEMPTS {
            match store.rename_table(&old_name, &new_name).await {
                Err(error) if error.kind() == ErrorKind::Conflict => {}
                result => return result,
            }
        }
        store.rename_table(&old_name, &new_name).await
    };
    (rename.await).map_err(|error| convert_table_error(error, "rename", from))
}

/// Completes the write that `rename_table` makes under the locks of both names.
struct ConditionalRename;

#[async_trait]
impl Layer for ConditionalRename {
    async fn alter_table_opts(
        &self,
        inner: &dyn Metastore,
        name: &TableName,
        mut entry: Table,
        options: &AlterOptions,
    ) -> metastore::Result<()> {
        let mut options = (options.clone())
            .expected(METADATA_LOCATION, get_metadata_location(&entry)?)
            .context_entry("DO_NOT_UPDATE_STATS", "true");
        if !inner.supports(Feature::CompareAndSwap).await? {
            options.make_condition_optional();
        }
        if entry.full_name() == *name {
            return Err(Error::new(
                ErrorKind::AlreadyExists,
                format!("{name} already exists"),
            ));
        }
        // Hive would move a managed table's directory, and the metadata files hold absolute paths.
        if !entry.is_external() {
            entry.table_type = Some(Table::EXTERNAL.into());
            let mut external = entry.clone();
            external.set_full_name(name);
            inner.alter_table_opts(name, external, &options).await?;
        }
        inner.alter_table_opts(name, entry, &options).await
    }
}
