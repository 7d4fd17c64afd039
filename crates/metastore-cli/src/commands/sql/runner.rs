//! Running statements in order, until an error or a signal.

use std::cell::Cell;

use anyhow::{Result, bail};
use metastore::sql::Statement;
use tokio::signal::ctrl_c;

use super::engine::Engine;
use crate::Output;
use crate::output::LOCK_RELEASE_DELAY;

/// `stop` cancels the running statement.
pub(super) async fn run_statements(
    engine: &mut Engine,
    statements: &[Statement],
    output: &mut Output,
    stop: impl Future,
) -> Result<()> {
    let line = Cell::new(1);
    let run = async {
        for statement in statements {
            line.set(statement.line());
            let progress = output.restart_progress();
            progress.set_message(format!("line {}", statement.line()));
            engine.execute(statement, output, &progress).await?;
            output.finish()?;
            // A store in memory never yields, and so would hide the signal.
            tokio::task::yield_now().await;
        }
        Ok(())
    };
    tokio::select! {
        biased;
        _ = stop => {}
        result = run => return result,
    }
    output
        .restart_progress()
        .set_message("cancelling; Ctrl-C again skips the cleanup");
    let cleanup = async {
        tokio::time::sleep(LOCK_RELEASE_DELAY).await;
        engine.wait_for_cleanup().await
    };
    let outcome = tokio::select! {
        _ = ctrl_c() => "its outcome is unknown".to_owned(),
        is_committed = cleanup => match is_committed {
            Ok(true) => "the rows that it had read are committed".to_owned(),
            Ok(false) => "it wrote no rows, but DDL that was already sent may be applied".to_owned(),
            Err(error) => error.to_string(),
        },
    };
    bail!("cancelled the statement at line {}; {outcome}", line.get())
}
