//! Planning `INSERT … PARTITION (…)`, which DataFusion rejects.

use std::sync::Arc;
use std::time::Duration;

use arrow::datatypes::DataType;
use datafusion::common::{
    DFSchema, ScalarValue, TableReference, not_impl_err, plan_datafusion_err, plan_err,
};
use datafusion::datasource::provider_as_source;
use datafusion::error::Result;
use datafusion::execution::SessionState;
use datafusion::logical_expr::dml::InsertOp;
use datafusion::logical_expr::{
    Expr, ExprSchemable, LogicalPlan, LogicalPlanBuilder, lit, try_cast,
};
use datafusion::sql::sqlparser::ast;
use metastore::partition_name::DEFAULT_PARTITION;

use crate::types::columns::{TableColumn, TableColumns, find_name};
use crate::write::{CommitWriter, InsertTarget, WriteJobs};

/// Where a column of the table gets its values.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum ColumnSource {
    /// The query's column with this index.
    Query(usize),
    Constant(ScalarValue),
}

/// Rejects the clauses of other dialects, which would otherwise be ignored.
pub(super) fn check_clauses(insert: &ast::Insert) -> Result<()> {
    let clauses = [
        ("OR", insert.or.is_some()),
        ("IGNORE", insert.ignore),
        ("REPLACE", insert.replace_into),
        ("ON CONFLICT or ON DUPLICATE KEY", insert.on.is_some()),
        (
            "RETURNING",
            insert.returning.is_some() || insert.output.is_some(),
        ),
        (
            "an alias",
            insert.table_alias.is_some() || insert.insert_alias.is_some(),
        ),
    ];
    match clauses.iter().find(|(_, is_present)| *is_present) {
        Some((clause, _)) => not_impl_err!("INSERT with {clause}"),
        None => Ok(()),
    }
}

/// Plans the write of `query`'s rows as the column list and partition clause of `insert` say.
pub(super) fn plan_insert(
    insert: &ast::Insert,
    query: LogicalPlan,
    mut writer: Box<dyn CommitWriter>,
    jobs: &WriteJobs,
    commit_interval: Duration,
    state: &SessionState,
) -> Result<LogicalPlan> {
    let (input, static_values) = plan_rows(insert, query, writer.columns(), state)?;
    match static_values {
        Some(values) => writer.set_static_partition(&values)?,
        None if insert.partitioned.is_some() => writer.set_partial_partition(),
        None => {}
    }
    let table = writer.table();
    let name = TableReference::partial(table.database(), table.name());
    let operation = match insert.overwrite {
        true => InsertOp::Overwrite,
        false => InsertOp::Append,
    };
    let target = provider_as_source(Arc::new(InsertTarget {
        writer: writer.into(),
        jobs: jobs.clone(),
        commit_interval,
    }));
    LogicalPlanBuilder::insert_into(input, name, target, operation)?.build()
}

/// The rows for a table with `columns`, and the values of its keys if they are all static.
pub(super) fn plan_rows(
    insert: &ast::Insert,
    query: LogicalPlan,
    columns: &TableColumns,
    state: &SessionState,
) -> Result<(LogicalPlan, Option<Vec<ScalarValue>>)> {
    let query = coerce_types(query, state)?;
    let static_values = match &insert.partitioned {
        Some(clause) => parse_partition_clause(clause, columns)?,
        None => vec![None; columns.keys.len()],
    };
    let sources = assign_columns(
        insert,
        columns,
        &static_values,
        query.schema().fields().len(),
    )?;
    let rows = project_columns(query, &sources, columns)?;
    Ok((rows, static_values.into_iter().collect()))
}

/// Gives `query` the table's columns. A value that does not fit its column fails the statement.
pub(super) fn project_columns(
    query: LogicalPlan,
    sources: &[ColumnSource],
    columns: &TableColumns,
) -> Result<LogicalPlan> {
    let mut projection = Vec::new();
    for (source, field) in sources.iter().zip(columns.get_arrow_schema().fields()) {
        let value = match source {
            ColumnSource::Query(index) => Expr::from(query.schema().qualified_field(*index)),
            ColumnSource::Constant(value) => lit(value.clone()),
        };
        let value = convert_value(value, field.data_type(), query.schema());
        let value = value.map_err(|error| error.context(format!("column {:?}", field.name())))?;
        projection.push(value.alias(field.name()));
    }
    LogicalPlanBuilder::from(query).project(projection)?.build()
}

fn convert_value(value: Expr, target: &DataType, schema: &DFSchema) -> Result<Expr> {
    let source = value.get_type(schema)?;
    // Arrow would take the number for a count of days or microseconds.
    if source.is_numeric() && target.is_temporal() || source.is_temporal() && target.is_numeric() {
        return plan_err!("a value of type {source} needs a CAST to be stored as {target}");
    }
    // These cannot fail, and are the casts that use Hive's formats and the session's time zone.
    let is_zoned = matches!(source, DataType::Timestamp(_, Some(_)));
    if is_zoned && target.is_temporal()
        || target.is_string() && (source.is_floating() || source.is_temporal())
    {
        return Ok(try_cast(value, target.clone()));
    }
    value.cast_to(target, schema)
}

/// Gives a query's columns their final types. Until then, a UNION has those of its first branch.
pub(super) fn coerce_types(query: LogicalPlan, state: &SessionState) -> Result<LogicalPlan> {
    state
        .analyzer()
        .execute_and_check(query, state.config_options(), |_, _| {})
}

fn find_column<'a>(
    columns: impl IntoIterator<Item = &'a TableColumn, IntoIter: Clone>,
    name: &ast::Ident,
) -> Option<usize> {
    find_name(
        columns.into_iter().map(|column| column.name.as_str()),
        &name.value,
    )
}

/// The value of each partition key, which is `None` if it is dynamic.
fn parse_partition_clause(
    clause: &[ast::Expr],
    columns: &TableColumns,
) -> Result<Vec<Option<ScalarValue>>> {
    let mut entries = Vec::new();
    for entry in clause {
        let (key, value) = match entry {
            ast::Expr::BinaryOp {
                left,
                op: ast::BinaryOperator::Eq,
                right,
            } => (&**left, Some(&**right)),
            key => (key, None),
        };
        let index = match key {
            ast::Expr::Identifier(name) => find_column(&columns.keys, name),
            _ => None,
        };
        let index = index.ok_or_else(|| plan_datafusion_err!("{key} is not a partition key"))?;
        let data_type = columns.schema.table_partition_cols()[index].data_type();
        let value = value
            .map(|value| parse_literal(value, data_type))
            .transpose();
        entries.push((
            index,
            value.map_err(|error| error.context(format!("partition key {key}")))?,
        ));
    }
    // The query's last columns are the dynamic keys in the table's order, whatever the clause says.
    let dynamic_keys = entries.iter().filter(|(_, value)| value.is_none());
    let is_ordered = dynamic_keys.is_sorted_by_key(|(index, _)| *index);
    entries.sort_by_key(|(index, _)| *index);
    if !is_ordered
        || !entries
            .iter()
            .map(|(index, _)| *index)
            .eq(0..columns.keys.len())
    {
        let keys: Vec<_> = columns.keys.iter().map(|key| key.name.as_str()).collect();
        return plan_err!(
            "PARTITION must name each key once, in the order ({})",
            keys.join(", ")
        );
    }
    Ok(entries.into_iter().map(|(_, value)| value).collect())
}

fn parse_literal(literal: &ast::Expr, data_type: &DataType) -> Result<ScalarValue> {
    let text = match literal {
        ast::Expr::Value(value) | ast::Expr::TypedString(ast::TypedString { value, .. }) => {
            match &value.value {
                ast::Value::Null => Some(DEFAULT_PARTITION.to_owned()),
                ast::Value::Number(digits, _) => Some(digits.clone()),
                ast::Value::Boolean(flag) => Some(flag.to_string()),
                other => other.clone().into_string(),
            }
        }
        ast::Expr::UnaryOp {
            op: ast::UnaryOperator::Minus,
            expr,
        } => match &**expr {
            ast::Expr::Value(value) if matches!(value.value, ast::Value::Number(..)) => {
                Some(literal.to_string())
            }
            _ => None,
        },
        _ => None,
    };
    match text.as_deref() {
        None => plan_err!("{literal} is not a literal; select it as a dynamic partition"),
        Some("" | DEFAULT_PARTITION) => ScalarValue::try_new_null(data_type),
        Some(text) => ScalarValue::from(text).cast_to(data_type),
    }
}

/// The source of each of the table's columns.
fn assign_columns(
    insert: &ast::Insert,
    columns: &TableColumns,
    static_values: &[Option<ScalarValue>],
    query_width: usize,
) -> Result<Vec<ColumnSource>> {
    let all_columns = columns.data.iter().chain(&columns.keys);
    let mut sources = vec![None; columns.data.len()];
    sources.extend(
        static_values
            .iter()
            .map(|value| value.clone().map(ColumnSource::Constant)),
    );

    let listed = insert
        .columns
        .iter()
        .map(|name| name.0.last().and_then(|part| part.as_ident()));
    let listed: Vec<_> = listed.flatten().chain(&insert.after_columns).collect();
    let find_listed = |name: &&ast::Ident| {
        let index = find_column(all_columns.clone(), name);
        index.ok_or_else(|| plan_datafusion_err!("the table has no column {name}"))
    };
    let indices: Vec<_> = match listed.is_empty() {
        true => (0..sources.len())
            .filter(|&index| sources[index].is_none())
            .collect(),
        false => listed.iter().map(find_listed).collect::<Result<_>>()?,
    };
    let names: Vec<_> = all_columns.map(|column| column.name.as_str()).collect();
    if indices.len() != query_width {
        let expected: Vec<_> = indices.iter().map(|&index| names[index]).collect();
        return plan_err!(
            "the query has {query_width} columns, and the INSERT needs {}: {}",
            expected.len(),
            expected.join(", ")
        );
    }
    for (position, index) in indices.into_iter().enumerate() {
        if sources[index]
            .replace(ColumnSource::Query(position))
            .is_some()
        {
            return plan_err!("column {:?} is given more than one value", names[index]);
        }
    }
    let fill_unlisted = |(index, source): (usize, Option<_>)| match source {
        Some(source) => Ok(source),
        None if index < columns.data.len() => Ok(ColumnSource::Constant(ScalarValue::Null)),
        None => plan_err!("the column list lacks the partition key {:?}", names[index]),
    };
    sources.into_iter().enumerate().map(fill_unlisted).collect()
}
