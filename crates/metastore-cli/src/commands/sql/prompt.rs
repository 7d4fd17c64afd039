//! The interactive prompt and its history.

use std::path::PathBuf;

use anyhow::Result;
use metastore::sql::{Session, is_complete, may_contain_secret, split_script};
use rustyline::error::ReadlineError;
use rustyline::history::{FileHistory, History};
use rustyline::{Config, DefaultEditor};

use super::engine::Engine;
use super::runner::run_statements;
use crate::Output;
use crate::output::{PipeClosed, escape_controls, print_error};

const HISTORY_FILE: &str = ".metastore_history";
const MAX_HISTORY_ENTRIES: usize = 1000;

/// Runs each entry until `quit` or the end of input. An error does not end the prompt.
pub(super) async fn run_prompt(engine: &mut Engine, output: &mut Output) -> Result<()> {
    let config = Config::builder()
        .max_history_size(MAX_HISTORY_ENTRIES)?
        .build();
    // The editor's own history has every entry, and is never saved.
    let mut saved_history = FileHistory::with_config(&config);
    let mut editor = DefaultEditor::with_config(config)?;
    let mut history_path = get_history_path();
    if let Some(path) = &history_path {
        // There is no file before the first entry.
        _ = editor.load_history(path);
        _ = saved_history.load(path);
    }
    output.finish()?;
    while let Some(entry) = read_entry(&mut editor, &format_prompt(engine.session()))? {
        editor.add_history_entry(&entry)?;
        if let Some(path) = history_path
            .as_ref()
            .filter(|_| !may_contain_secret(&entry))
        {
            saved_history.add(&entry)?;
            if let Err(error) = saved_history.append(path) {
                print_error(&anyhow::anyhow!("cannot write {}: {error}", path.display()));
                history_path = None;
            }
        }
        let result = run_statements(
            engine,
            &split_script(&entry)?,
            output,
            tokio::signal::ctrl_c(),
        )
        .await;
        output.finish()?;
        match result {
            Err(error) if !error.is::<PipeClosed>() => print_error(&error),
            result => result?,
        }
    }
    Ok(())
}

/// `METASTORE_HISTORY`, which is empty for no file, or else a file in the home directory.
fn get_history_path() -> Option<PathBuf> {
    match std::env::var_os("METASTORE_HISTORY") {
        Some(path) => (!path.is_empty()).then(|| path.into()),
        None => Some(std::env::home_dir()?.join(HISTORY_FILE)),
    }
}

fn format_prompt(session: &Session) -> String {
    match session.current_catalog().zip(session.current_database()) {
        Some((catalog, database)) => {
            escape_controls(&format!("{}:{database}> ", catalog.name())).into_owned()
        }
        None => "> ".to_owned(),
    }
}

/// Reads lines up to a semicolon. Ctrl-C discards them. `None` is the end of the session.
fn read_entry(editor: &mut DefaultEditor, prompt: &str) -> Result<Option<String>> {
    let continuation = format!("{:>1$}", "> ", prompt.chars().count());
    let mut lines = Vec::new();
    loop {
        match editor.readline(if lines.is_empty() {
            prompt
        } else {
            &continuation
        }) {
            Ok(line) if lines.is_empty() && is_exit_command(&line) => return Ok(None),
            Ok(line) => lines.push(line),
            Err(ReadlineError::Interrupted) => lines.clear(),
            Err(ReadlineError::Eof) => return Ok(None),
            Err(error) => return Err(error.into()),
        }
        let entry = lines.join("\n");
        if is_complete(&entry) {
            return Ok(Some(entry));
        }
    }
}

fn is_exit_command(line: &str) -> bool {
    let word = line.trim().trim_end_matches(';').trim_end();
    ["exit", "quit"]
        .iter()
        .any(|command| word.eq_ignore_ascii_case(command))
}
