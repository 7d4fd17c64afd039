//! The statements on tables of Flink's connectors.

use metastore_core::backend::quote_excerpt;
use metastore_core::{Error, ErrorKind, Result, TableName};

use super::catalogs::{Catalogs, SessionCatalog};
use super::connector_table::ConnectorTable;
use super::parser::Parser;

/// These store no rows, so their tables exist only in the session.
const TEMPORARY_CONNECTORS: [&str; 3] = ["blackhole", "datagen", "print"];
const STORED_CONNECTOR: &str = "hudi";

/// A `CREATE TABLE` with the connector `hudi`. The session has not checked whether its name is used.
#[derive(Clone, Debug)]
pub struct CreateConnectorTable {
    catalog: SessionCatalog,
    name: TableName,
    if_not_exists: bool,
    definition: ConnectorTable,
}

impl CreateConnectorTable {
    /// The catalog of the new table.
    pub fn catalog(&self) -> &SessionCatalog {
        &self.catalog
    }

    /// The name of the new table.
    pub fn name(&self) -> &TableName {
        &self.name
    }

    /// Whether the statement succeeds if the name is in use.
    pub fn if_not_exists(&self) -> bool {
        self.if_not_exists
    }

    /// The columns, keys and options. There are no computed columns.
    pub fn definition(&self) -> &ConnectorTable {
        &self.definition
    }
}

/// Creates a temporary table, or returns the stored table that an engine must create.
pub(super) fn create(
    catalogs: &mut Catalogs,
    parser: &mut Parser<'_>,
    connector: String,
    is_temporary: bool,
) -> Result<Option<Box<CreateConnectorTable>>> {
    let is_stored = connector == STORED_CONNECTOR;
    if !is_stored && !TEMPORARY_CONNECTORS.contains(&&*connector) {
        return Err(Error::unsupported(format!(
            "the connector {} is not supported; use {} or {STORED_CONNECTOR}",
            quote_excerpt(&connector),
            TEMPORARY_CONNECTORS.join(", ")
        )));
    }
    let (if_not_exists, parts) = (parser.consume("IF NOT EXISTS"), parser.parse_path()?);
    let definition = ConnectorTable::parse(parser, connector)?;
    if !is_stored {
        let key = catalogs.resolve_temporary_name(&parts)?;
        if catalogs.temporary_tables.contains_key(&key) && !if_not_exists {
            let message = format!("the temporary table {} exists", quote_excerpt(&key.1));
            return Err(Error::new(ErrorKind::AlreadyExists, message));
        }
        catalogs.temporary_tables.entry(key).or_insert(definition);
        return Ok(None);
    }
    if is_temporary {
        let message = "a hudi table cannot be TEMPORARY; create it in a catalog";
        return Err(Error::unsupported(message));
    } else if let Some(column) = definition.computed_columns.first() {
        return Err(Error::unsupported(format!(
            "the computed column {} is not supported in a hudi table",
            quote_excerpt(&column.name)
        )));
    }
    let (catalog, name) = catalogs.resolve_table(&parts)?;
    Ok(Some(Box::new(CreateConnectorTable {
        catalog: catalog.clone(),
        name,
        if_not_exists,
        definition,
    })))
}

/// Runs the rest of a `DROP TABLE`, or returns `false` if its table can only be a stored one.
pub(super) fn drop_temporary(
    catalogs: &mut Catalogs,
    mut parser: Parser<'_>,
    is_temporary: bool,
) -> Result<bool> {
    let (if_exists, parts) = (parser.consume("IF EXISTS"), parser.parse_path()?);
    let key = catalogs.resolve_temporary_name(&parts)?;
    let is_found = catalogs.temporary_tables.contains_key(&key);
    if !is_found && !is_temporary && !catalogs.is_builtin_database(&parts[..parts.len() - 1]) {
        return Ok(false);
    }
    parser.expect_end()?;
    if catalogs.temporary_tables.remove(&key).is_none() && !if_exists {
        let message = format!("there is no temporary table {}", quote_excerpt(&key.1));
        return Err(Error::not_found(message));
    }
    Ok(true)
}
