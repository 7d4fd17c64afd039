//! The constraints of a table that Hive enforces on an insert.

use arrow::array::RecordBatch;
use datafusion::common::{exec_err, not_impl_err};
use datafusion::error::Result;
use metastore::{ConstraintKind, ErrorKind, Feature, Metastore, TableName};

use crate::types::columns::{TableColumns, find_name};
use crate::types::to_datafusion_error;

const NOT_NULL_REASON: &str = "is NOT NULL";
const DEFAULT_REASON: &str =
    "has a DEFAULT constraint, which is not applied; give it a value other than NULL";

/// The columns that take no NULL, each as its index and the reason.
#[derive(Clone, Debug)]
pub(crate) struct RequiredColumns(Vec<(usize, &'static str)>);

impl RequiredColumns {
    /// `indices` are those of the columns that the schema declares NOT NULL.
    pub(crate) fn new(indices: impl Iterator<Item = usize>) -> Self {
        Self(indices.map(|index| (index, NOT_NULL_REASON)).collect())
    }

    /// Adds the enabled constraints of `table`, and rejects one that we cannot check.
    pub(super) async fn add_constraints(
        &mut self,
        store: &dyn Metastore,
        table: &TableName,
        columns: &TableColumns,
    ) -> Result<()> {
        if !store
            .supports(Feature::ValueConstraints)
            .await
            .map_err(to_datafusion_error)?
        {
            return Ok(());
        }
        let constraints = store
            .get_constraints(table)
            .await
            .map_err(|error| match error.kind() {
                // The table was read, so another client has renamed or dropped it since.
                ErrorKind::NotFound => error.with_kind(ErrorKind::Conflict),
                _ => error,
            })
            .map_err(to_datafusion_error)?;
        for constraint in constraints
            .iter()
            .filter(|constraint| constraint.is_enabled)
        {
            let (column, reason) = match &constraint.kind {
                ConstraintKind::NotNull(column) => (column, NOT_NULL_REASON),
                // An omitted column arrives as NULL.
                ConstraintKind::Default { column, .. } => (column, DEFAULT_REASON),
                ConstraintKind::Check { .. } => {
                    return not_impl_err!(
                        "it has the enabled CHECK constraint {}",
                        constraint.name
                    );
                }
                // Hive does not enforce keys.
                _ => continue,
            };
            let names = columns.data.iter().chain(&columns.keys);
            let index = find_name(names.map(|column| column.name.as_str()), column);
            self.0.extend(index.map(|index| (index, reason)));
        }
        Ok(())
    }

    pub(crate) fn check_nulls(&self, rows: &RecordBatch) -> Result<()> {
        match self
            .0
            .iter()
            .find(|(index, _)| rows.column(*index).null_count() > 0)
        {
            Some((index, reason)) => exec_err!(
                "column {:?} {reason}",
                rows.schema_ref().field(*index).name()
            ),
            None => Ok(()),
        }
    }
}
