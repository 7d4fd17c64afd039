//! The engine of a build with DataFusion.

use std::sync::atomic::Ordering;
use std::time::Duration;

use anyhow::Result;
use futures_util::TryStreamExt;
use indicatif::{HumanCount, ProgressBar};
use metastore::sql::{Session, Statement};
use metastore_datafusion::to_metastore_error;

use super::batches::print_batches;
use super::print_output::PrintOutput;
use crate::Output;
use crate::output::PipeClosed;

const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

pub(super) struct Engine(metastore_datafusion::Session);

impl Engine {
    pub(super) fn new(session: Session) -> Self {
        Self(metastore_datafusion::Session::new(session))
    }

    pub(super) fn session(&self) -> &Session {
        self.0.catalogs()
    }

    pub(super) async fn execute(
        &mut self,
        statement: &Statement,
        output: &mut Output,
        progress: &ProgressBar,
    ) -> Result<()> {
        let show_count = |row_count: u64| {
            progress.set_message(format!(
                "line {}: {} rows",
                statement.line(),
                HumanCount(row_count)
            ));
        };
        let print_output = PrintOutput::new(progress.clone(), output.is_json());
        self.0.set_print_output(print_output.clone());
        let written_count = self.0.progress();
        let show_written_count = async {
            loop {
                tokio::time::sleep(PROGRESS_INTERVAL).await;
                if let row_count @ 1.. = written_count.load(Ordering::Relaxed) {
                    show_count(row_count);
                }
            }
        };
        let batches = tokio::select! {
            batches = self.0.execute(statement) => match batches {
                Err(_) if print_output.is_closed() => return Err(PipeClosed.into()),
                batches => batches.map_err(to_metastore_error)?,
            },
            never = show_written_count => never,
        };
        let (schema, mut row_count) = (batches.schema(), 0);
        let batches = batches.map_err(to_metastore_error).inspect_ok(|batch| {
            row_count += batch.num_rows() as u64;
            show_count(row_count);
        });
        print_batches(statement, &schema, batches, output).await
    }

    /// Returns whether a cancelled write committed.
    pub(super) async fn wait_for_cleanup(&self) -> Result<bool> {
        Ok(self
            .0
            .wait_for_cleanup()
            .await
            .map_err(to_metastore_error)?)
    }
}
