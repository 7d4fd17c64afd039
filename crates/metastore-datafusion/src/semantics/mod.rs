//! SQL as Hive and Spark (without ANSI mode) define it, where DataFusion's defaults differ.

mod calls;
mod coercion;
mod dialect;
mod divide;
mod functions;
mod math;
mod operators;
mod select_list;
mod state;
mod statement;
mod strings;

pub use dialect::HiveDialect;
pub(crate) use dialect::{create_parser, tokenize};
pub use state::build_session_state;
pub use statement::{parse_statement, plan_statement};
