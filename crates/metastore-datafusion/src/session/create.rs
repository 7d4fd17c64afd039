//! CREATE TABLE AS SELECT.

use datafusion::common::{exec_err, not_impl_err, plan_datafusion_err};
use datafusion::error::Result;
use datafusion::execution::SessionState;
use datafusion::logical_expr::LogicalPlan;
use datafusion::logical_expr::dml::InsertOp;
use datafusion::physical_plan::execute_stream;
use futures_util::StreamExt;
use metastore::backend::{not_found_to_none, ownership};
use metastore::lakehouse::Lakehouse;
use metastore::layout::TableLayout;
use metastore::prelude::*;
use metastore::sql::CreateTableAs;
use metastore::{ErrorKind, HiveType, Table};

use super::insert::{ColumnSource, coerce_types, project_columns};
use crate::options::OptionMap;
use crate::types::columns::{TableColumns, find_name};
use crate::types::to_datafusion_error;
use crate::write::{CommitWriter, TableWriter, WriteJobs};

/// The names and Hive types of a query's columns.
pub(super) fn describe_columns(query: &LogicalPlan) -> Result<Vec<(String, HiveType)>> {
    let mut columns = Vec::new();
    for field in query.schema().fields() {
        let hive_type = HiveType::from_arrow(field.data_type()).map_err(|error| {
            to_datafusion_error(error).context(format!("column {:?}", field.name()))
        })?;
        // Hive 2 has only one timestamp type, which is also what `current_timestamp` has there.
        let is_zoned = hive_type == HiveType::TimestampLocalTz;
        columns.push((
            field.name().clone(),
            if is_zoned {
                HiveType::Timestamp
            } else {
                hive_type
            },
        ));
    }
    Ok(columns)
}

/// Creates the table and inserts the rows of `query`. If that fails, it drops the table again.
pub(super) async fn create_table_as(
    statement: &CreateTableAs,
    query: LogicalPlan,
    lake: Lakehouse,
    state: &SessionState,
    jobs: &WriteJobs,
) -> Result<()> {
    let query = coerce_types(query, state)?;
    let definition = statement
        .build_table(describe_columns(&query)?)
        .map_err(to_datafusion_error)?;
    // Rejects a table that cannot be written before it exists.
    let writer = TableWriter::new(&lake, &definition, OptionMap::new(), state.config_options())?;
    let sources = assign_columns(&query, writer.columns())?;
    let input = project_columns(query, &sources, writer.columns())?;
    let plan = state.create_physical_plan(&input).await?;
    if plan.properties().boundedness.is_unbounded() {
        return not_impl_err!("CREATE TABLE AS from an unbounded source would never commit");
    }

    let (context, progress) = (state.task_ctx(), jobs.row_count.clone());
    let if_not_exists = statement.if_not_exists();
    let create = |cancellation| async move {
        let table = match create_table(&lake, definition).await {
            Err(error) if if_not_exists && error.kind() == ErrorKind::AlreadyExists => {
                return Ok(0);
            }
            created => created.map_err(to_datafusion_error)?,
        };
        let insert = async {
            check_no_data_files(&lake, &table).await?;
            let (writer, rows) = (
                TableWriter::new(
                    &lake,
                    &table,
                    OptionMap::new(),
                    context.session_config().options(),
                )?,
                execute_stream(plan, context.clone())?.boxed(),
            );
            writer
                .write(rows, InsertOp::Append, &context, progress, &cancellation)
                .await
        };
        let cause = match insert.await {
            Ok(row_count) => return Ok(row_count),
            Err(cause) => cause,
        };
        Err(match drop_created_table(&lake, &table).await {
            Ok(()) => cause,
            Err(error) => cause.context(format!(
                "{} was created, and cannot be dropped: {error}",
                table.full_name()
            )),
        })
    };
    jobs.run(create).await.map(drop)
}

/// The partition keys are the query's columns of their names. The others are the data columns.
fn assign_columns(query: &LogicalPlan, columns: &TableColumns) -> Result<Vec<ColumnSource>> {
    let names = query
        .schema()
        .fields()
        .iter()
        .map(|field| field.name().as_str());
    let mut keys = Vec::new();
    for key in &columns.keys {
        let index = find_name(names.clone(), &key.name);
        keys.push(
            index.ok_or_else(|| plan_datafusion_err!("the query has no column {:?}", key.name))?,
        );
    }
    let data = (0..names.len()).filter(|index| !keys.contains(index));
    Ok(data
        .chain(keys.iter().copied())
        .map(ColumnSource::Query)
        .collect())
}

/// Returns the table with the location that the catalog gave it.
async fn create_table(lake: &Lakehouse, definition: Table) -> metastore::Result<Table> {
    let (store, name) = (lake.store().uncached(), definition.full_name());
    store.create_table(definition).await?;
    let created = store.get_table(&name).await;
    created.map_err(|error| error.with_note(format_args!("{name} was created with no rows")))
}

/// A DROP without PURGE keeps the files, which would become rows of the new table.
async fn check_no_data_files(lake: &Lakehouse, table: &Table) -> Result<()> {
    let Some(location) = TableLayout::of(table).location() else {
        return Ok(());
    };
    let list_files = async { lake.storage().list(&location.parse()?).await };
    let files = list_files.await.map_err(to_datafusion_error)?;
    match files.iter().find(|file| !file.is_hidden()) {
        None => Ok(()),
        Some(file) => exec_err!(
            "cannot create {}: {location} already has data files, such as {:?}; delete them, or give another LOCATION",
            table.full_name(),
            file.path
        ),
    }
}

/// Deletes no files: the writer has removed its own, and any others are not ours.
async fn drop_created_table(lake: &Lakehouse, table: &Table) -> metastore::Result<()> {
    let (store, name) = (lake.store().uncached(), table.full_name());
    match not_found_to_none(store.get_table(&name).await)? {
        Some(current) if ownership::check_same_table(table, &current).is_ok() => {
            store.drop_table(&name).await
        }
        _ => Ok(()),
    }
}
