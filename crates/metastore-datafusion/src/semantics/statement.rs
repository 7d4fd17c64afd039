//! Parses a statement, and rewrites the syntax that DataFusion would plan differently.

use std::ops::ControlFlow;

use datafusion::common::{not_impl_err, plan_err};
use datafusion::error::Result;
use datafusion::execution::SessionState;
use datafusion::logical_expr::LogicalPlan;
use datafusion::sql::parser::Statement as DataFusionStatement;
use datafusion::sql::sqlparser::ast::{
    AccessExpr, BinaryOperator, CastKind, DataType, ExactNumberInfo, Expr, Function,
    FunctionArguments, GroupByExpr, GroupByWithModifier, Ident, ObjectName, Select, Statement,
    TableFactor, Value, VisitMut, VisitorMut,
};

use super::dialect::create_parser;
use super::select_list::{alias_expressions, alias_repeated_items};

/// Spark's and Flink's functions that are registered under another name.
const FUNCTION_ALIASES: [(&str, &str); 9] = [
    ("array_agg", "collect_list"),
    ("cardinality", "size"),
    ("chr", "char"),
    ("first", "first_value"),
    ("last", "last_value"),
    ("proctime", "now"),
    ("sign", "signum"),
    ("to_unix_timestamp", "unix_timestamp"),
    ("variance", "var_samp"),
];

/// Parses one statement in [`HiveDialect`](super::HiveDialect).
pub fn parse_statement(sql: &str) -> Result<Statement> {
    match <[_; 1]>::try_from(create_parser(sql)?.parse_statements()?) {
        Ok([statement]) => Ok(statement),
        Err(statements) => plan_err!("expected one statement, found {}", statements.len()),
    }
}

/// Plans `statement` in a state from [`build_session_state`](super::build_session_state). Unlike
/// in `SessionContext::sql`, a name in backticks ignores case, and a `CAST` that fails gives NULL.
pub async fn plan_statement(state: &SessionState, mut statement: Statement) -> Result<LogicalPlan> {
    if let ControlFlow::Break(clause) = statement.visit(&mut Normalizer) {
        return not_impl_err!("{clause} is not supported");
    }
    let statement = DataFusionStatement::Statement(Box::new(statement));
    state.statement_to_plan(statement).await
}

struct Normalizer;

impl VisitorMut for Normalizer {
    /// A clause that DataFusion would ignore.
    type Break = String;

    fn pre_visit_ident(&mut self, identifier: &mut Ident) -> ControlFlow<String> {
        identifier.value = identifier.value.to_lowercase();
        ControlFlow::Continue(())
    }

    fn post_visit_select(&mut self, select: &mut Select) -> ControlFlow<String> {
        alias_repeated_items(&mut select.projection);
        apply_grouping_modifiers(&mut select.group_by)
    }

    /// Hive's text of a view with a column list selects `_c1` and the like from a subquery.
    fn post_visit_table_factor(&mut self, table: &mut TableFactor) -> ControlFlow<String> {
        match table {
            TableFactor::Table {
                sample: Some(_), ..
            }
            | TableFactor::Derived {
                sample: Some(_), ..
            } => {
                return ControlFlow::Break("TABLESAMPLE".to_owned());
            }
            TableFactor::Derived { subquery, .. } => alias_expressions(&mut subquery.body),
            _ => {}
        }
        ControlFlow::Continue(())
    }

    fn post_visit_expr(&mut self, expression: &mut Expr) -> ControlFlow<String> {
        match expression {
            Expr::Cast { kind, .. } => *kind = CastKind::TryCast,
            Expr::Value(literal) if matches!(&literal.value, Value::Number(n, _) if n.contains(['e', 'E'])) =>
            {
                *expression = build_double(&literal.to_string());
            }
            Expr::Function(call) if let Some(replacement) = expand_clock_call(call) => {
                *expression = replacement;
            }
            Expr::Function(call) => {
                let name = call.name.to_string().replace('`', "");
                if let Some((_, target)) = FUNCTION_ALIASES.iter().find(|(alias, _)| *alias == name)
                {
                    call.name = ObjectName::from(vec![Ident::new(*target)]);
                }
            }
            Expr::CompoundFieldAccess { root, access_chain } => {
                quote_field_names(root, access_chain);
            }
            Expr::RLike {
                negated,
                expr,
                pattern,
                ..
            } => {
                *expression = Expr::BinaryOp {
                    left: expr.clone(),
                    op: match negated {
                        true => BinaryOperator::PGRegexNotMatch,
                        false => BinaryOperator::PGRegexMatch,
                    },
                    right: pattern.clone(),
                };
            }
            _ => {}
        }
        ControlFlow::Continue(())
    }
}

/// DataFusion reads the field in `list[0].field` only from a string. The names before the first
/// subscript may be a table's and a column's, so they stay.
fn quote_field_names(root: &Expr, access_chain: &mut [AccessExpr]) {
    let has_named_root = matches!(root, Expr::Identifier(_) | Expr::CompoundIdentifier(_));
    let accesses = access_chain.iter_mut();
    for access in accesses.skip_while(|a| has_named_root && matches!(a, AccessExpr::Dot(_))) {
        if let AccessExpr::Dot(Expr::Identifier(name)) = access {
            let name = Value::SingleQuotedString(std::mem::take(&mut name.value));
            *access = AccessExpr::Dot(Expr::value(name));
        }
    }
}

/// The calls without arguments that DataFusion lacks, in terms of `now()`.
fn expand_clock_call(call: &Function) -> Option<Expr> {
    let text = match (&*call.name.to_string(), &call.args) {
        ("localtimestamp", FunctionArguments::None) => "TRY_CAST(now() AS TIMESTAMP)",
        ("unix_timestamp", FunctionArguments::List(list)) if list.args.is_empty() => {
            "unix_timestamp(now())"
        }
        _ => return None,
    };
    create_parser(text).ok()?.parse_expr().ok()
}

/// A number with an exponent is a double, where any other with a fraction is a decimal.
fn build_double(text: &str) -> Expr {
    Expr::Cast {
        kind: CastKind::Cast,
        expr: Expr::value(Value::SingleQuotedString(text.to_owned())).into(),
        data_type: DataType::Double(ExactNumberInfo::None),
        format: None,
    }
}

/// DataFusion ignores `GROUP BY a WITH ROLLUP` and the like, but knows `GROUP BY ROLLUP (a)`.
fn apply_grouping_modifiers(group_by: &mut GroupByExpr) -> ControlFlow<String> {
    let (keys, modifiers) = match group_by {
        GroupByExpr::Expressions(keys, modifiers) => (keys, modifiers),
        GroupByExpr::All(modifiers) => (&mut Vec::new(), modifiers),
    };
    for modifier in std::mem::take(modifiers) {
        let sets: Vec<_> = keys.drain(..).map(|key| vec![key]).collect();
        keys.push(match modifier {
            GroupByWithModifier::Rollup if !sets.is_empty() => Expr::Rollup(sets),
            GroupByWithModifier::Cube if !sets.is_empty() => Expr::Cube(sets),
            GroupByWithModifier::GroupingSets(sets) => sets,
            other => return ControlFlow::Break(other.to_string()),
        });
    }
    ControlFlow::Continue(())
}
