//! `metastore sql`.

#[cfg(feature = "datafusion")]
mod batches;
#[cfg_attr(not(feature = "datafusion"), path = "no_engine.rs")]
mod engine;
#[cfg(feature = "datafusion")]
mod print_output;
mod prompt;
mod runner;

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use metastore::sql::{Session, SessionCatalog, Statement, split_script};

use crate::signals::listen_for_signal;
use crate::{Connection, Output, connection};
use engine::Engine;

const MAX_SCRIPT_BYTES: u64 = 64 << 20;

const EXAMPLES: &str = "\
Examples:
  metastore --uri memory://sample sql -e 'SHOW PARTITIONS web.clicks'
  metastore --uri thrift://hms:9083 sql -f schema.sql
  metastore --config catalogs.sql sql

Without -e or -f, it shows a prompt on a terminal, and otherwise reads standard input.
A script stops at its first error. Ctrl-C or SIGTERM makes a streaming insert commit and stop.
A DROP keeps the files unless it says PURGE.
Queries and inserts need a build with the feature `datafusion`.";

/// Run DDL, queries and inserts in Hive's dialect
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Statements, separated by semicolons
    #[arg(
        short,
        long,
        value_name = "TEXT",
        conflicts_with = "file",
        allow_hyphen_values = true
    )]
    execute: Option<String>,
    /// A script, or - for standard input
    #[arg(short, long, value_name = "FILE")]
    file: Option<PathBuf>,
}

impl Args {
    pub(super) async fn run(self, connection: &Connection, output: &mut Output) -> Result<()> {
        let script = match (self.execute, self.file) {
            (Some(text), _) => Some(text),
            (None, None) if io::stdin().is_terminal() => None,
            (None, path) => {
                let path = path.unwrap_or_else(|| "-".into());
                Some(output.without_progress(|| read_script(&path))?)
            }
        };
        let statements = script.as_deref().map(split_script).transpose()?;
        let mut session = Session::new().with_overrides(connection.get_overrides());
        let connections = connect_catalogs(connection).await?;
        for (name, opened) in &connections {
            let (store, config) = (opened.store.clone(), opened.config.clone());
            session.add_catalog(SessionCatalog::new(name, store, config)?)?;
        }
        let mut engine = Engine::new(session);
        match statements {
            Some(statements) => {
                runner::run_statements(&mut engine, &statements, output, listen_for_signal()?).await
            }
            None => prompt::run_prompt(&mut engine, output).await,
        }
    }
}

/// Connects to what the options or the environment name: nothing, one server, or each catalog of a
/// Flink script.
async fn connect_catalogs(connection: &Connection) -> Result<Vec<(String, connection::Session)>> {
    let names = match (&connection.catalog, &connection.config) {
        (Some(name), _) => vec![name.clone()],
        // A pipe can be read only once.
        (None, Some(path)) if path.is_file() => list_catalogs(path).unwrap_or_default(),
        _ => Vec::new(),
    };
    let mut connections = Vec::new();
    for name in names {
        let config = connection.load_catalog_config(Some(&name))?;
        connections.push((name, connection::Session::connect(config).await?));
    }
    if connections.is_empty() {
        let config = connection.load_config()?;
        if connection.config.is_some() || config.backend().is_ok() {
            let opened = connection::Session::connect(config).await?;
            connections.push((SessionCatalog::DEFAULT_NAME.to_owned(), opened));
        }
    }
    Ok(connections)
}

/// Fails for some files that are no script, which the config's own reader then handles.
fn list_catalogs(path: &Path) -> Result<Vec<String>> {
    let statements = split_script(&read_script(path)?)?;
    Ok(statements
        .iter()
        .filter_map(Statement::created_catalog)
        .collect())
}

/// Reads UTF-8, or UTF-16 with a BOM.
fn read_script(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    let mut read =
        |source: &mut dyn Read| source.take(MAX_SCRIPT_BYTES + 1).read_to_end(&mut bytes);
    let (name, length) = match path == Path::new("-") {
        true => ("standard input".into(), read(&mut io::stdin())),
        false => (
            path.to_string_lossy(),
            File::open(path).and_then(|mut file| read(&mut file)),
        ),
    };
    let length = length.map_err(|error| anyhow!("cannot read {name}: {error}"))?;
    ensure!(
        length as u64 <= MAX_SCRIPT_BYTES,
        "{name} is over {} MiB",
        MAX_SCRIPT_BYTES >> 20
    );
    let (text, _, has_errors) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(
        !has_errors && !text.contains('\0'),
        "{name} is not UTF-8 text"
    );
    Ok(text.into_owned())
}
