//! A session's catalogs, and the resolution of names against them.

use std::collections::BTreeMap;
use std::sync::Arc;

use metastore_core::backend::quote_excerpt;
use metastore_core::{Config, DatabaseName, Error, ErrorKind, Metastore, Result, TableName};

use super::connector_table::ConnectorTable;
use super::parser::Parser;
use super::quoting::quote_name;

/// Flink's built-in catalog and its database, which hold only temporary tables.
pub(super) const BUILTIN_NAMES: [&str; 2] = ["default_catalog", "default_database"];

/// The catalog and database of a temporary table, with `None` for the built-in ones, and its name.
pub(super) type TemporaryName = (Option<(String, String)>, String);

/// A connection, under the name that statements use for it.
#[derive(Clone, Debug)]
pub struct SessionCatalog {
    name: String,
    store: Arc<dyn Metastore>,
    config: Config,
    default_database: DatabaseName,
}

impl SessionCatalog {
    /// The name of a connection that no `CREATE CATALOG` statement named.
    pub const DEFAULT_NAME: &str = "metastore";

    /// Names `store`. `config` gives the default database, and an engine the keys for the files.
    pub fn new(name: &str, store: Arc<dyn Metastore>, config: Config) -> Result<Self> {
        Ok(Self {
            name: name.to_lowercase(),
            default_database: config.default_database()?,
            store,
            config,
        })
    }

    /// The name, in lower case.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The connection.
    pub fn store(&self) -> &Arc<dyn Metastore> {
        &self.store
    }

    /// The settings of the connection.
    pub fn config(&self) -> &Config {
        &self.config
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Catalogs {
    pub(super) entries: Vec<SessionCatalog>,
    /// The current catalog and database. It is `None` without entries, or in the built-in catalog.
    pub(super) current: Option<(SessionCatalog, DatabaseName)>,
    /// Whether a `USE` has set `current`. Until then, as in Flink, a temporary table with an
    /// unqualified name is in the built-in database.
    is_current_selected: bool,
    pub(super) temporary_tables: BTreeMap<TemporaryName, ConnectorTable>,
}

impl Catalogs {
    pub(super) fn find(&self, name: &str) -> Option<&SessionCatalog> {
        let name = name.to_lowercase();
        self.entries.iter().find(|catalog| catalog.name == name)
    }

    pub(super) fn get(&self, name: &str) -> Result<&SessionCatalog> {
        self.find(name).ok_or_else(|| {
            let names = Vec::from_iter(self.entries.iter().map(SessionCatalog::name));
            let name = quote_excerpt(name);
            Error::not_found(format!("no catalog {name} among {names:?}"))
        })
    }

    pub(super) fn check_unused(&self, name: &str) -> Result<()> {
        if self.find(name).is_some() {
            let message = format!("the session has a catalog {}", quote_excerpt(name));
            return Err(Error::new(ErrorKind::AlreadyExists, message));
        }
        Ok(())
    }

    pub(super) fn add(&mut self, catalog: SessionCatalog) -> Result<()> {
        self.check_unused(&catalog.name)?;
        if self.entries.is_empty() {
            self.current = Some((catalog.clone(), catalog.default_database.clone()));
        }
        self.entries.push(catalog);
        Ok(())
    }

    pub(super) fn remove(&mut self, name: &str) -> Result<()> {
        let name = self.get(name)?.name.clone();
        if self.current.as_ref().is_some_and(|it| it.0.name == name) {
            let message = format!("{} is the current catalog", quote_excerpt(&name));
            return Err(Error::new(ErrorKind::Conflict, message));
        }
        self.entries.retain(|catalog| catalog.name != name);
        (self.temporary_tables)
            .retain(|(database, _), _| database.as_ref().is_none_or(|it| it.0 != name));
        Ok(())
    }

    pub(super) fn select(&mut self, name: &str) -> Result<()> {
        let current = match self.is_builtin_catalog(name) {
            true => None,
            false => Some(self.get(name)?),
        };
        self.set_current(current.map(|it| (it.clone(), it.default_database.clone())));
        Ok(())
    }

    /// `None` selects the built-in database.
    pub(super) fn set_current(&mut self, current: Option<(SessionCatalog, DatabaseName)>) {
        self.is_current_selected = current.is_some();
        self.current = current;
    }

    fn is_builtin_catalog(&self, name: &str) -> bool {
        name.eq_ignore_ascii_case(BUILTIN_NAMES[0]) && self.find(name).is_none()
    }

    /// Whether `parts` name the built-in database and no other. No parts mean the current one.
    pub(super) fn is_builtin_database(&self, parts: &[impl AsRef<str>]) -> bool {
        let is_named = |name: &str| name.eq_ignore_ascii_case(BUILTIN_NAMES[1]);
        match parts {
            [] => self.current.is_none(),
            [database] => self.current.is_none() && is_named(database.as_ref()),
            [catalog, database] => {
                self.is_builtin_catalog(catalog.as_ref()) && is_named(database.as_ref())
            }
            _ => false,
        }
    }

    /// The first part of the [`TemporaryName`] of each table in the database that `parts` name.
    pub(super) fn resolve_temporary_database(
        &self,
        parts: &[impl AsRef<str>],
    ) -> Result<Option<(String, String)>> {
        if self.is_builtin_database(parts) || parts.is_empty() && !self.is_current_selected {
            return Ok(None);
        }
        let (catalog, database) = self.resolve_database(parts)?;
        Ok(Some((catalog.name.clone(), database.to_string())))
    }

    pub(super) fn resolve_temporary_name(
        &self,
        parts: &[impl AsRef<str>],
    ) -> Result<TemporaryName> {
        let (table, database) = split_table_name(parts)?;
        Ok((
            self.resolve_temporary_database(database)?,
            table.as_ref().to_lowercase(),
        ))
    }

    pub(super) fn find_temporary_table(
        &self,
        parts: &[impl AsRef<str>],
    ) -> Option<&ConnectorTable> {
        self.temporary_tables
            .get(&self.resolve_temporary_name(parts).ok()?)
    }

    pub(super) fn get_current(&self) -> Result<(&SessionCatalog, &DatabaseName)> {
        let (catalog, database) = self.current.as_ref().ok_or_else(|| {
            Error::invalid_config(match self.entries.is_empty() {
                true => "the session has no catalog; connect one, or use CREATE CATALOG",
                false => {
                    "default_catalog has only temporary tables; name another catalog, or USE it"
                }
            })
        })?;
        Ok((catalog, database))
    }

    /// The connection and the server's catalog that `name` selects: one of the session's catalogs,
    /// or else one on the current server.
    pub(super) fn resolve_catalog(
        &self,
        name: Option<&str>,
    ) -> Result<(&SessionCatalog, Option<String>)> {
        let (catalog, server_catalog) = match name.and_then(|name| self.find(name)) {
            Some(catalog) => (catalog, catalog.default_database.catalog()),
            None => {
                let (current, database) = self.get_current()?;
                (current, name.or(database.catalog()))
            }
        };
        Ok((catalog, server_catalog.map(str::to_lowercase)))
    }

    /// No parts mean the current database.
    pub(super) fn resolve_database(
        &self,
        parts: &[impl AsRef<str>],
    ) -> Result<(&SessionCatalog, DatabaseName)> {
        let (catalog_name, database) = match parts {
            [] => return self.get_current().map(|(it, name)| (it, name.clone())),
            [database] => (None, database),
            [catalog, database] => (Some(catalog.as_ref()), database),
            _ => return Err(Error::invalid_input("the name has too many parts")),
        };
        let (catalog, server_catalog) = self.resolve_catalog(catalog_name)?;
        let name: DatabaseName = quote_name(database.as_ref()).parse()?;
        if name.catalog().is_none() {
            return Ok((catalog, name.in_catalog(server_catalog.as_deref())));
        }
        // LAS's `other_catalog.database` names the server's catalog itself.
        catalog_name.map(|name| self.get(name)).transpose()?;
        Ok((catalog, name))
    }

    pub(super) fn resolve_table(
        &self,
        parts: &[impl AsRef<str>],
    ) -> Result<(&SessionCatalog, TableName)> {
        let (table, database) = split_table_name(parts)?;
        let name = quote_excerpt(table.as_ref());
        if self.find_temporary_table(parts).is_some() {
            let message =
                format!("{name} is a temporary table, and the statement needs a stored one");
            return Err(Error::invalid_input(message));
        } else if !database.is_empty() && self.is_builtin_database(database) {
            let message =
                format!("default_catalog has only temporary tables, and {name} is not one");
            return Err(Error::not_found(message));
        }
        let (catalog, database) = self.resolve_database(database)?;
        Ok((catalog, database.table(table)))
    }

    /// Parses and resolves a database's name. The store is uncached, as DDL reads in order to write.
    pub(super) fn parse_database(
        &self,
        parser: &mut Parser<'_>,
    ) -> Result<(Arc<dyn Metastore>, DatabaseName)> {
        let (catalog, name) = self.resolve_database(&parser.parse_path()?)?;
        Ok((catalog.store.uncached(), name))
    }

    /// [`parse_database`](Self::parse_database) for a table or view.
    pub(super) fn parse_table(
        &self,
        parser: &mut Parser<'_>,
    ) -> Result<(Arc<dyn Metastore>, TableName)> {
        let (catalog, name) = self.resolve_table(&parser.parse_path()?)?;
        Ok((catalog.store.uncached(), name))
    }
}

fn split_table_name<T>(parts: &[T]) -> Result<(&T, &[T])> {
    (parts.split_last()).ok_or_else(|| Error::invalid_input("the table name is empty"))
}
