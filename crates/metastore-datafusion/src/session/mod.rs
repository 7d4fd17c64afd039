//! Runs any statement: DDL through `metastore::sql`, and queries and inserts through DataFusion.

mod catalogs;
mod clock;
mod create;
mod errors;
mod hints;
mod insert;
mod planner;
mod settings;
mod streams;
mod syntax;
mod temporary;

use std::hash::RandomState;
use std::io::{self, Write};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use arrow::array::{ArrayRef, RecordBatch, StringArray};
use arrow::datatypes::Schema;
use datafusion::common::plan_err;
use datafusion::error::{DataFusionError, Result};
use datafusion::execution::runtime_env::RuntimeEnv;
use datafusion::execution::{SendableRecordBatchStream, SessionState};
use datafusion::physical_plan::stream::{EmptyRecordBatchStream, RecordBatchStreamAdapter};
use datafusion::physical_plan::{ExecutionPlan, collect, execute_stream};
use datafusion::prelude::{SessionConfig, SessionContext};
use futures_util::future::try_join_all;
use futures_util::{TryStreamExt, stream};
use metastore::Config;
use metastore::sql::{self, Outcome, Rows, Statement};

use crate::connectors::{PrintOutput, build_stream_table};
use crate::hudi;
use crate::semantics::build_session_state;
use crate::types::to_datafusion_error;
use crate::write::{WriteJobs, is_cancellation};
use catalogs::{RegisteredCatalogs, build_state};
pub use errors::to_metastore_error;
use planner::{Destination, Planner};

/// Runs DDL, queries and inserts in Hive's dialect on one or more catalogs.
///
/// Its errors are [`DataFusionError::External`] with a [`metastore::Error`] that names the
/// statement's line; see [`to_metastore_error`].
pub struct Session {
    catalogs: sql::Session,
    context: SessionContext,
    registered: RegisteredCatalogs,
    jobs: WriteJobs,
    print_output: PrintOutput,
}

impl Session {
    /// Adds a query engine to `catalogs`.
    pub fn new(catalogs: sql::Session) -> Self {
        Self::with_runtime(catalogs, Arc::default())
    }

    /// [`new`](Self::new), with the memory limit and spill directory of `runtime`.
    pub fn with_runtime(catalogs: sql::Session, runtime: Arc<RuntimeEnv>) -> Self {
        Self {
            catalogs,
            context: build_session_state(SessionConfig::new(), runtime).into(),
            registered: RegisteredCatalogs::default(),
            jobs: WriteJobs::default(),
            print_output: Arc::new(Mutex::new(io::stdout())),
        }
    }

    /// A session on the metastore that a URI or a [`Config`] names.
    pub async fn connect(
        config: impl TryInto<Config, Error: Into<metastore::Error>>,
    ) -> Result<Self> {
        let catalogs = sql::Session::connect(config).await;
        catalogs.map(Self::new).map_err(to_datafusion_error)
    }

    /// The catalogs, the current database and the settings.
    pub fn catalogs(&self) -> &sql::Session {
        &self.catalogs
    }

    /// For registering functions and tables of your own. Statements name such a table as
    /// `datafusion.public.name`.
    pub fn context(&self) -> &SessionContext {
        &self.context
    }

    /// Registers `batches` as the unbounded table `datafusion.public.name`, which one statement can
    /// read. An `INSERT` from it commits at each `execution.checkpointing.interval`.
    pub fn register_stream(&self, name: &str, batches: SendableRecordBatchStream) -> Result<()> {
        let table = Arc::new(build_stream_table(batches)?);
        self.context.deregister_table(name)?;
        self.context.register_table(name, table).map(drop)
    }

    /// Sends the lines of `print` tables to `output` instead of standard output.
    pub fn set_print_output(&mut self, output: impl Write + Send + 'static) {
        self.print_output = Arc::new(Mutex::new(output));
    }

    /// The number of rows that the current statement has written so far.
    pub fn progress(&self) -> Arc<AtomicU64> {
        self.jobs.row_count.clone()
    }

    /// Runs the statements of `script` up to the first error, and returns the rows of the last.
    /// A query whose rows never end is an error.
    pub async fn sql(&mut self, script: &str) -> Result<Vec<RecordBatch>> {
        let mut batches = Vec::new();
        for statement in sql::split_script(script).map_err(to_datafusion_error)? {
            batches = self.start(&statement, true).await?.try_collect().await?;
        }
        Ok(batches)
    }

    /// Runs a statement. One that has no rows, such as an `INSERT`, is complete on return, and its
    /// stream has no columns. Dropping the future or the stream cancels the statement.
    pub async fn execute(&mut self, statement: &Statement) -> Result<SendableRecordBatchStream> {
        self.start(statement, false).await
    }

    async fn start(
        &mut self,
        statement: &Statement,
        collects_rows: bool,
    ) -> Result<SendableRecordBatchStream> {
        self.jobs.row_count.store(0, Relaxed);
        let previous = self.catalogs.clone();
        let outcome = self
            .catalogs
            .execute(statement)
            .await
            .map_err(to_datafusion_error)?;
        let owned_statement = statement.clone();
        let add_line =
            move |error| to_datafusion_error(owned_statement.add_line(to_metastore_error(error)));

        let state = (self.registered.update(&self.catalogs, &self.context))
            .and_then(|()| build_state(&self.catalogs, &self.context));
        // An invalid SET or CREATE CATALOG would otherwise fail every later statement.
        let state = state
            .inspect_err(|_| self.catalogs = previous)
            .map_err(&add_line)?;
        let rows = Box::pin(self.complete(statement, outcome, &state, collects_rows)).await;
        Ok(match rows.map_err(&add_line)? {
            Some(rows) => Box::pin(RecordBatchStreamAdapter::new(
                rows.schema(),
                rows.map_err(add_line),
            )),
            None => Box::pin(EmptyRecordBatchStream::new(Schema::empty().into())),
        })
    }

    /// Waits until the writes of cancelled statements have deleted their files, and streaming inserts
    /// have committed their buffered rows. Call it before the runtime stops. It returns whether one
    /// of them committed, and is an error if one failed for a cause other than its cancellation.
    pub async fn wait_for_cleanup(&self) -> Result<bool> {
        let mut has_committed = Ok(false);
        while let Some(result) = self.jobs.join_abandoned().await {
            match result {
                Ok(_) => has_committed = has_committed.map(|_| true),
                Err(error) if is_cancellation(&error) => {}
                Err(error) => has_committed = Err(to_datafusion_error(to_metastore_error(error))),
            }
        }
        has_committed
    }

    /// Does what `metastore::sql` has left to an engine.
    async fn complete(
        &self,
        statement: &Statement,
        outcome: Outcome,
        state: &SessionState,
        collects_rows: bool,
    ) -> Result<Option<SendableRecordBatchStream>> {
        let planner = Planner {
            catalogs: &self.catalogs,
            registered: &self.registered,
            jobs: &self.jobs,
            print_output: &self.print_output,
            state,
            seeds: RandomState::new(),
        };
        match outcome {
            Outcome::Done => {}
            Outcome::Rows(rows) => return convert_rows(&rows).map(Some),
            Outcome::Query => match planner.plan_text(statement.text()).await? {
                (plan, Destination::Caller) if collects_rows && streams::is_unbounded(&plan) => {
                    return plan_err!(
                        "the query is unbounded; add a LIMIT, or use Session::execute"
                    );
                }
                (plan, Destination::Caller) => {
                    return execute_stream(plan, state.task_ctx()).map(Some);
                }
                (plan, destination) => self.run_insert(plan, destination, state).await?,
            },
            Outcome::StatementSet(inserts) => self.run_statement_set(&inserts, &planner).await?,
            Outcome::CreateTableAs(table) => {
                let (query, hints) = syntax::parse_text(table.query())?;
                let query = planner.plan_query(query, hints).await?;
                let lake = self.registered.get_lakehouse(table.catalog()).clone();
                create::create_table_as(&table, query, lake, state, &self.jobs).await?;
            }
            Outcome::CreateConnectorTable(table) => {
                let lake = self.registered.get_lakehouse(table.catalog());
                hudi::create_table(&table, lake).await?;
            }
            Outcome::CreateView(view) => {
                let (query, hints) = syntax::parse_text(view.query())?;
                temporary::check_no_temporary_table(&query, &self.catalogs)?;
                let query = planner.plan_query(query, hints).await?;
                let columns = create::describe_columns(&insert::coerce_types(query, state)?)?;
                view.create(columns).await.map_err(to_datafusion_error)?;
            }
        }
        Ok(None)
    }

    async fn run_insert(
        &self,
        plan: Arc<dyn ExecutionPlan>,
        destination: Destination,
        state: &SessionState,
    ) -> Result<()> {
        match destination {
            Destination::Printer(printer) => {
                let rows = execute_stream(plan, state.task_ctx())?;
                printer.print_rows(rows, &self.jobs.row_count).await
            }
            _ => collect(plan, state.task_ctx()).await.map(drop),
        }
    }

    /// Plans all of `inserts`, and then runs them concurrently. The first error cancels the others.
    async fn run_statement_set(&self, inserts: &[Statement], planner: &Planner<'_>) -> Result<()> {
        let mut jobs = Vec::new();
        for insert in inserts {
            let add_line = |error: DataFusionError| {
                error.context(format!("in the INSERT at line {}", insert.line()))
            };
            let (plan, destination) = planner.plan_text(insert.text()).await.map_err(add_line)?;
            jobs.push(async move {
                self.run_insert(plan, destination, planner.state)
                    .await
                    .map_err(add_line)
            });
        }
        let Err(error) = try_join_all(jobs).await else {
            return Ok(());
        };
        Err(match self.wait_for_cleanup().await {
            Ok(_) => error,
            Err(other) => error.context(format!(
                "another INSERT failed too: {}",
                to_metastore_error(other)
            )),
        })
    }
}

impl std::fmt::Debug for Session {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.catalogs.fmt(f)
    }
}

fn convert_rows(rows: &Rows) -> Result<SendableRecordBatchStream> {
    let columns = rows.columns.iter().enumerate().map(|(index, name)| {
        let values = StringArray::from_iter(rows.rows.iter().map(|row| row[index].as_deref()));
        (name, Arc::new(values) as ArrayRef, true)
    });
    let batch = RecordBatch::try_from_iter_with_nullable(columns)?;
    let schema = batch.schema();
    let batches = stream::iter([Ok::<_, DataFusionError>(batch)]);
    Ok(Box::pin(RecordBatchStreamAdapter::new(schema, batches)))
}
