//! DDL in Hive's dialect over any [`Metastore`](crate::Metastore), and the statements of a session:
//! `CREATE CATALOG`, `USE`, `SET`, `SHOW` and `DESCRIBE`.
//!
//! ```
//! use metastore::sql::Session;
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> metastore::Result<()> {
//! let mut session = Session::connect("memory://").await?;
//! let script = "
//!     CREATE TABLE clicks (url STRING) PARTITIONED BY (day DATE) STORED AS PARQUET;
//!     ALTER TABLE clicks ADD PARTITION (day = '2024-06-01');
//!     SHOW PARTITIONS clicks";
//! assert_eq!(session.sql(script).await?.rows, [[Some("day=2024-06-01".to_owned())]]);
//! # Ok(())
//! # }
//! ```
//!
//! A session reads no rows. [`Session::execute`] returns a query to its caller as an [`Outcome`],
//! and the crate `metastore-datafusion` has a session that runs those too.

mod alter;
mod catalogs;
mod changes;
mod clauses;
mod column_edits;
mod columns;
mod connector_table;
mod connectors;
mod constraints;
mod databases;
mod flink_types;
mod format;
mod format_constraints;
mod inference;
mod lexer;
mod parser;
mod partitions;
mod query_text;
mod quoting;
mod repair;
mod script;
mod session;
mod show;
mod tables;
mod views;

pub use catalogs::SessionCatalog;
pub use connector_table::{ComputedColumn, ConnectorColumn, ConnectorTable};
pub use connectors::CreateConnectorTable;
pub use format::{DdlOptions, format_database, format_table, sort_by_dependency};
pub use format_constraints::{format_constraint, list_constraints};
pub use quoting::{is_terminal_control, unquote_string};
pub use script::{Statement, is_complete, may_contain_secret, split_script};
pub use session::{Outcome, Session};
pub use show::Rows;
pub use tables::CreateTableAs;
pub use views::CreateView;
