//! The session, and the dispatch of each statement by its first keywords.

use std::collections::BTreeMap;
use std::fmt;

use metastore_core::backend::quote_excerpt;
use metastore_core::{Config, DatabaseName, Error, Result, TableName};

use super::catalogs::{Catalogs, SessionCatalog};
use super::clauses::find_file_format;
use super::connector_table::{ConnectorTable, find_connector};
use super::connectors::{self, CreateConnectorTable};
use super::lexer::Token;
use super::parser::Parser;
use super::script::{Statement, split_script};
use super::show::{self, Rows};
use super::tables::{self, CreateTableAs};
use super::views::{self, CreateView};
use super::{alter, databases, repair};

const DEFAULT_FORMAT: &str = "hive.default.fileformat";

/// The first keywords of each statement that is not a query. A phrase precedes its prefixes.
const STATEMENTS: [&str; 28] = [
    "ALTER DATABASE",
    "ALTER SCHEMA",
    "ALTER TABLE",
    "ALTER VIEW",
    "CREATE CATALOG",
    "CREATE DATABASE",
    "CREATE EXTERNAL TABLE",
    "CREATE OR REPLACE VIEW",
    "CREATE SCHEMA",
    "CREATE TABLE",
    "CREATE TEMPORARY TABLE",
    "CREATE VIEW",
    "DESC",
    "DESCRIBE",
    "DROP CATALOG",
    "DROP DATABASE",
    "DROP SCHEMA",
    "DROP TABLE",
    "DROP TEMPORARY TABLE",
    "DROP VIEW",
    "MSCK REPAIR TABLE",
    "REPAIR TABLE",
    "RESET",
    "SET",
    "SHOW",
    "USE CATALOG",
    "USE DATABASE",
    "USE",
];
const ENGINE_STATEMENTS: [&str; 3] = ["INSERT", "EXPLAIN", "SHOW FUNCTIONS"];

/// What remains to be done for a statement after [`Session::execute`].
#[derive(Debug)]
pub enum Outcome {
    /// Nothing.
    Done,
    /// Nothing; these are the rows of `SHOW`, `DESCRIBE` or `SET`.
    Rows(Rows),
    /// It is a query, an `INSERT` or an `EXPLAIN`: an engine must run the statement's text.
    Query,
    /// An engine must plan the query, create the table and insert the rows.
    CreateTableAs(Box<CreateTableAs>),
    /// The view needs the columns of its query.
    CreateView(Box<CreateView>),
    /// An engine must create the table of Flink's connector `hudi`.
    CreateConnectorTable(Box<CreateConnectorTable>),
    /// An engine must run these `INSERT` statements of a `STATEMENT SET` concurrently.
    StatementSet(Vec<Statement>),
}

/// Named catalogs, the current database, and the settings of `SET`.
#[derive(Clone, Default)]
pub struct Session {
    catalogs: Catalogs,
    settings: BTreeMap<String, String>,
    overrides: Config,
}

impl Session {
    /// A session with no catalog.
    pub fn new() -> Self {
        Self::default()
    }

    /// A session with one catalog, named [`SessionCatalog::DEFAULT_NAME`].
    pub async fn connect(config: impl TryInto<Config, Error: Into<Error>>) -> Result<Self> {
        let config = config.try_into().map_err(Into::into)?;
        let store = crate::connect::connect(&config).await?;
        let catalog = SessionCatalog::new(SessionCatalog::DEFAULT_NAME, store, config)?;
        let mut session = Self::new();
        session.add_catalog(catalog)?;
        Ok(session)
    }

    /// Applies `overrides` over the options of each later `CREATE CATALOG`.
    #[must_use]
    pub fn with_overrides(self, overrides: Config) -> Self {
        Self { overrides, ..self }
    }

    /// Adds a catalog with an unused name. The first one becomes the current catalog.
    pub fn add_catalog(&mut self, catalog: SessionCatalog) -> Result<()> {
        self.catalogs.add(catalog)
    }

    /// The catalogs, in the order of their creation.
    pub fn catalogs(&self) -> &[SessionCatalog] {
        &self.catalogs.entries
    }

    /// The catalog of a name that has none.
    pub fn current_catalog(&self) -> Option<&SessionCatalog> {
        Some(&self.catalogs.current.as_ref()?.0)
    }

    /// The database of a name that has none.
    pub fn current_database(&self) -> Option<&DatabaseName> {
        Some(&self.catalogs.current.as_ref()?.1)
    }

    /// The keys and values of `SET`.
    pub fn settings(&self) -> &BTreeMap<String, String> {
        &self.settings
    }

    /// The temporary table that the unquoted parts of a name denote. It hides a stored table.
    pub fn find_temporary_table(&self, parts: &[impl AsRef<str>]) -> Option<&ConnectorTable> {
        self.catalogs.find_temporary_table(parts)
    }

    /// Resolves the unquoted parts of `[[catalog.]database.]table`. A catalog that the session lacks
    /// is one on the current catalog's server.
    pub fn resolve_table(&self, parts: &[impl AsRef<str>]) -> Result<(&SessionCatalog, TableName)> {
        self.catalogs.resolve_table(parts)
    }

    /// Runs the statements of `script` up to the first error, and returns the rows of the last. One
    /// that needs an engine is [`Unsupported`](crate::ErrorKind::Unsupported).
    pub async fn sql(&mut self, script: &str) -> Result<Rows> {
        let mut rows = Rows::default();
        for statement in split_script(script)? {
            let message = "the statement requires a query engine, such as metastore-datafusion";
            let result = self.execute_without_engine(&statement).await?;
            rows = result.ok_or_else(|| statement.add_line(Error::unsupported(message)))?;
        }
        Ok(rows)
    }

    /// Runs a statement, or returns `None` if it needs an engine. It creates a view whose columns
    /// [can be inferred](CreateView::infer_columns). The result of DDL has no columns.
    pub async fn execute_without_engine(&mut self, statement: &Statement) -> Result<Option<Rows>> {
        let view = match self.execute(statement).await? {
            Outcome::Done => return Ok(Some(Rows::default())),
            Outcome::Rows(rows) => return Ok(Some(rows)),
            Outcome::CreateView(view) => view,
            _ => return Ok(None),
        };
        let created = async {
            match view.infer_columns().await? {
                Some(columns) => view.create(columns).await.map(|()| Some(Rows::default())),
                None => Ok(None),
            }
        };
        created.await.map_err(|error| statement.add_line(error))
    }

    /// Runs a statement as far as it can without an engine. An error names the statement's line.
    pub async fn execute(&mut self, statement: &Statement) -> Result<Outcome> {
        // Boxed, so that the caller's future does not contain that of every statement.
        let result = Box::pin(self.dispatch(statement)).await;
        result.map_err(|error| statement.add_line(error))
    }

    async fn dispatch(&mut self, statement: &Statement) -> Result<Outcome> {
        let parser = &mut Parser::new(statement);
        if parser.is_at_query() || parser.consume_any(&ENGINE_STATEMENTS).is_some() {
            return Ok(Outcome::Query);
        } else if let Some(inserts) = statement.split_statement_set() {
            return inserts.map(Outcome::StatementSet);
        }
        let Some(keywords) = parser.consume_any(&STATEMENTS) else {
            return Err(unknown_statement_error(parser));
        };
        if let Some(outcome) = self.try_execute_connector_statement(keywords, parser)? {
            return Ok(outcome);
        }
        let catalogs = &self.catalogs;
        match keywords {
            "ALTER DATABASE" | "ALTER SCHEMA" => databases::alter(catalogs, parser).await?,
            "ALTER TABLE" | "ALTER VIEW" => {
                let view = alter::alter(catalogs, parser, keywords == "ALTER VIEW").await?;
                return Ok(view.map_or(Outcome::Done, Outcome::CreateView));
            }
            "CREATE CATALOG" => self.create_catalog(statement, parser).await?,
            "CREATE DATABASE" | "CREATE SCHEMA" => databases::create(catalogs, parser).await?,
            "CREATE TABLE" | "CREATE EXTERNAL TABLE" => {
                let format = self.settings.get(DEFAULT_FORMAT);
                let classes = find_file_format(format.map_or("TEXTFILE", String::as_str))?;
                let is_external = keywords != "CREATE TABLE";
                let table = tables::create(catalogs, parser, is_external, classes).await?;
                return Ok(table.map_or(Outcome::Done, Outcome::CreateTableAs));
            }
            "CREATE VIEW" | "CREATE OR REPLACE VIEW" => {
                let view = views::create(catalogs, parser, keywords != "CREATE VIEW").await?;
                return Ok(view.map_or(Outcome::Done, Outcome::CreateView));
            }
            "CREATE TEMPORARY TABLE" => {
                let message = "CREATE TEMPORARY TABLE is supported only WITH a Flink connector";
                return Err(Error::unsupported(message));
            }
            "DESC" | "DESCRIBE" => {
                return show::describe(catalogs, parser).await.map(Outcome::Rows);
            }
            "DROP CATALOG" => {
                let (if_exists, name) = (parser.consume("IF EXISTS"), parser.parse_name()?);
                parser.expect_end()?;
                if !if_exists || catalogs.find(&name).is_some() {
                    self.catalogs.remove(&name)?;
                }
            }
            "DROP DATABASE" | "DROP SCHEMA" => databases::drop(catalogs, parser).await?,
            "DROP TABLE" | "DROP VIEW" => {
                tables::drop(catalogs, parser, keywords == "DROP VIEW").await?;
            }
            "MSCK REPAIR TABLE" | "REPAIR TABLE" => repair::repair(catalogs, parser).await?,
            "RESET" => match parse_setting(parser)? {
                (key, None) if key.is_empty() => self.settings.clear(),
                (key, None) => _ = self.settings.remove(&key),
                _ => return Err(Error::invalid_input("RESET takes a key without a value")),
            },
            "SET" => match parse_setting(parser)? {
                (key, Some(value)) => self.set(key, value)?,
                (key, None) => return Ok(Outcome::Rows(show::list_settings(&self.settings, &key))),
            },
            "SHOW" => return show::show(catalogs, parser).await.map(Outcome::Rows),
            "USE CATALOG" => {
                let name = parser.parse_name()?;
                parser.expect_end()?;
                self.catalogs.select(&name)?;
            }
            _ => {
                let parts = parser.parse_path()?;
                parser.expect_end()?;
                let mut current = None;
                if !catalogs.is_builtin_database(&parts) {
                    let (catalog, name) = catalogs.resolve_database(&parts)?;
                    catalog.store().get_database(&name).await?;
                    current = Some((catalog.clone(), name));
                }
                self.catalogs.set_current(current);
            }
        }
        Ok(Outcome::Done)
    }

    /// Creates or drops a table of a Flink connector. It returns `None` for any other statement.
    fn try_execute_connector_statement(
        &mut self,
        keywords: &str,
        parser: &mut Parser<'_>,
    ) -> Result<Option<Outcome>> {
        let (catalogs, is_temporary) = (&mut self.catalogs, keywords.contains("TEMPORARY"));
        Ok(match keywords {
            "CREATE TABLE" | "CREATE TEMPORARY TABLE"
                if let Some(connector) = find_connector(parser.clone())? =>
            {
                let table = connectors::create(catalogs, parser, connector, is_temporary)?;
                Some(table.map_or(Outcome::Done, Outcome::CreateConnectorTable))
            }
            "DROP TABLE" | "DROP TEMPORARY TABLE" => {
                connectors::drop_temporary(catalogs, parser.clone(), is_temporary)?
                    .then_some(Outcome::Done)
            }
            _ => None,
        })
    }

    async fn create_catalog(
        &mut self,
        statement: &Statement,
        parser: &mut Parser<'_>,
    ) -> Result<()> {
        let (if_not_exists, name) = (parser.consume("IF NOT EXISTS"), parser.parse_name()?);
        // The blank lines make the config's errors name the script's line.
        let script = "\n".repeat(statement.line() - 1) + statement.text();
        let config = Config::from_sql(&script)?.merge(self.overrides.clone());
        // The config's parser ignores whatever follows the options.
        while parser.advance().is_some_and(|token| !token.is(")")) {}
        parser.expect_end()?;
        if if_not_exists && self.catalogs.find(&name).is_some() {
            return Ok(());
        }
        self.catalogs.check_unused(&name)?;
        let store = crate::connect::connect(&config).await?;
        self.add_catalog(SessionCatalog::new(&name, store, config)?)
    }

    fn set(&mut self, key: String, value: String) -> Result<()> {
        if key.is_empty() {
            return Err(Error::invalid_input("expected a key before ="));
        } else if key.starts_with("hivevar:") {
            return Err(Error::unsupported("hivevar: variables are not supported"));
        } else if key == DEFAULT_FORMAT {
            find_file_format(&value)?;
        }
        self.settings.insert(key, value);
        Ok(())
    }
}

/// Omits the values of the settings, which can be secrets.
impl fmt::Debug for Session {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Session")
            .field("catalogs", &self.catalogs)
            .field("settings", &self.settings.keys())
            .finish_non_exhaustive()
    }
}

/// `[key [= value]]`, each bare as in Hive or quoted as in Flink.
fn parse_setting(parser: &mut Parser<'_>) -> Result<(String, Option<String>)> {
    let mut key = String::new();
    if parser.is_at_string() {
        key = parser.parse_string()?;
    }
    while let Some(token) = parser.peek().filter(|token| !token.is("=")) {
        // The error quotes no token, which could be the value.
        if !key.is_empty() && !parser.get_trivia().is_empty() {
            return Err(Error::invalid_input("expected = after the key"));
        }
        key.push_str(token.text);
        parser.advance();
    }
    if !parser.consume("=") {
        return Ok((key, None));
    }
    let value = parser.get_rest();
    match parser.is_at_string() && parser.peek().is_some_and(|token| token.text == value) {
        true => Ok((key, Some(parser.parse_string()?))),
        false => Ok((key, Some(value.to_owned()))),
    }
}

/// Names the statement by its first keywords.
fn unknown_statement_error(parser: &mut Parser<'_>) -> Error {
    let verbs = [
        "ABORT", "ADD", "ALTER", "ANALYZE", "BEGIN", "CACHE", "CALL", "COMMENT", "COMMIT",
        "CREATE", "DELETE", "DROP", "EXECUTE", "EXPORT", "GRANT", "IMPORT", "LOAD", "LOCK",
        "MERGE", "MSCK", "REFRESH", "REVOKE", "ROLLBACK", "START", "TRUNCATE", "UNLOCK", "UPDATE",
    ];
    let Some(verb) = parser.consume_any(&verbs) else {
        return parser.syntax_error("a statement");
    };
    let mut words = vec![verb];
    if ["ALTER", "CREATE", "DROP"].contains(&verb) {
        let modifiers = [
            "OR REPLACE",
            "GLOBAL",
            "TEMPORARY",
            "TRANSACTIONAL",
            "MATERIALIZED",
        ];
        words.extend(std::iter::from_fn(|| parser.consume_any(&modifiers)));
        words.extend(parser.peek().filter(Token::is_name).map(|token| token.text));
    }
    let statement = quote_excerpt(&words.join(" "));
    Error::unsupported(format!("the statement {statement} is not supported"))
}
