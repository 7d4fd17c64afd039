//! Planning the queries and inserts of one statement.

use std::hash::RandomState;
use std::sync::Arc;

use datafusion::common::plan_err;
use datafusion::error::Result;
use datafusion::execution::SessionState;
use datafusion::logical_expr::{LogicalPlan, LogicalPlanBuilder};
use datafusion::physical_plan::ExecutionPlan;
use datafusion::sql::sqlparser::ast;
use metastore::backend::quote_excerpt;
use metastore::sql;

use super::catalogs::{RegisteredCatalogs, get_name_parts};
use super::hints::Hints;
use super::{insert, settings, streams, syntax, temporary};
use crate::connectors::{PrintOutput, Printer, open_sink};
use crate::semantics::plan_statement;
use crate::types::to_datafusion_error;
use crate::write::WriteJobs;
use crate::writers::open_writer;

/// Where the rows of a plan go.
pub(super) enum Destination {
    Caller,
    /// The plan writes them itself.
    Table,
    Printer(Box<Printer>),
}

pub(super) struct Planner<'a> {
    pub(super) catalogs: &'a sql::Session,
    pub(super) registered: &'a RegisteredCatalogs,
    pub(super) jobs: &'a WriteJobs,
    pub(super) print_output: &'a PrintOutput,
    pub(super) state: &'a SessionState,
    /// Gives each `datagen` table its seed.
    pub(super) seeds: RandomState,
}

impl Planner<'_> {
    /// Plans a query, an `INSERT` or an `EXPLAIN` of one.
    pub(super) async fn plan_text(
        &self,
        text: &str,
    ) -> Result<(Arc<dyn ExecutionPlan>, Destination)> {
        let (statement, hints) = syntax::parse_text(text)?;
        let (plan, destination) = self.plan_statement(statement, hints).await?;
        Ok((
            streams::create_physical_plan(plan, self.state, self.catalogs.settings()).await?,
            destination,
        ))
    }

    async fn plan_statement(
        &self,
        statement: ast::Statement,
        hints: Hints,
    ) -> Result<(LogicalPlan, Destination)> {
        let (explained, explain_options) = match &statement {
            ast::Statement::Explain {
                statement,
                verbose,
                analyze,
                ..
            } => (&**statement, Some((*verbose, *analyze))),
            other => (other, None),
        };
        if let ast::Statement::Insert(insert) = explained
            && let ast::TableObject::TableName(name) = &insert.table
            && !self
                .registered
                .is_foreign(&get_name_parts(name), self.state)
        {
            let (plan, destination) = self.plan_insert(insert, name, hints).await?;
            let Some((verbose, analyze)) = explain_options else {
                return Ok((plan, destination));
            };
            let plan = LogicalPlanBuilder::from(plan).explain(verbose, analyze)?;
            return Ok((plan.build()?, Destination::Caller));
        }
        Ok(match self.plan_query(statement, hints).await? {
            plan @ LogicalPlan::Dml(_) => (plan, Destination::Table),
            plan => (plan, Destination::Caller),
        })
    }

    pub(super) async fn plan_query(
        &self,
        mut statement: ast::Statement,
        mut hints: Hints,
    ) -> Result<LogicalPlan> {
        let extended_state = temporary::bind_temporary_tables(
            &mut statement,
            self.catalogs,
            &mut hints,
            &self.seeds,
            self.state,
        )
        .await?;
        hints.finish()?;
        let state = extended_state.as_ref().unwrap_or(self.state);
        (self.registered).qualify_names(&mut statement, self.catalogs, state);
        plan_statement(state, statement).await
    }

    async fn plan_insert(
        &self,
        insert: &ast::Insert,
        name: &ast::ObjectName,
        mut hints: Hints,
    ) -> Result<(LogicalPlan, Destination)> {
        insert::check_clauses(insert)?;
        let Some(source) = insert.source.clone() else {
            return plan_err!("an INSERT needs VALUES or a query");
        };
        let (hint, parts) = (hints.take_options(name), get_name_parts(name));
        let query = self.plan_query(ast::Statement::Query(source), hints);
        if let Some(table) = self.catalogs.find_temporary_table(&parts) {
            let query = query.await?;
            let plan = open_sink(table, hint, self.print_output).and_then(|printer| {
                if insert.overwrite {
                    return plan_err!("a {} table does not take INSERT OVERWRITE", table.connector);
                }
                let (rows, _) = insert::plan_rows(insert, query, &printer.columns, self.state)?;
                Ok((rows, Destination::Printer(printer.into())))
            });
            let context = format!("cannot write to {}", quote_excerpt(&parts.join(".")));
            return plan.map_err(|error| error.context(context));
        }

        let (catalog, name) = (self.catalogs.resolve_table(&parts)).map_err(to_datafusion_error)?;
        let table = catalog.store().uncached().get_table(&name).await;
        let (lake, table) = (
            self.registered.get_lakehouse(catalog),
            table.map_err(to_datafusion_error)?,
        );
        let writer = open_writer(lake, &table, hint, self.state.config_options()).await?;
        let interval = settings::get_commit_interval(self.catalogs.settings())?;
        let plan = insert::plan_insert(
            insert,
            query.await?,
            writer,
            self.jobs,
            interval,
            self.state,
        );
        let plan = plan.map_err(|error| error.context(format!("cannot write to {name}")))?;
        Ok((plan, Destination::Table))
    }
}
