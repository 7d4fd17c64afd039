//! Selects partitions by their paths. A path that may not show a row's values is always selected.

use std::sync::Arc;

use datafusion::catalog::Session;
use datafusion::common::tree_node::TreeNode;
use datafusion::error::Result;
use datafusion::logical_expr::{Expr, Operator};
use futures_util::{StreamExt, TryStreamExt, stream};
use metastore::HiveType;
use metastore::layout::PartitionValue;
use metastore::partition_name::{DEFAULT_PARTITION, unescape};

use super::config::KeyLayout;
use super::directory::{REQUEST_CONCURRENCY, TableDirectory};
use super::files::{GroupFile, list_subdirectories};
use crate::pruning::PartitionPredicate;
use crate::types::columns::TableColumns;
use crate::types::to_datafusion_error;

/// The unescaped text of each of the first partition fields in `path`. `None` if it has another form.
pub(super) fn split_values(path: &str, keys: &KeyLayout) -> Option<Vec<String>> {
    let field_count = keys.partition_fields.len();
    let parts = path.splitn(if field_count == 1 { 1 } else { usize::MAX }, '/');
    let parse_part = |(index, part): (usize, &str)| {
        let field = keys.partition_fields.get(index)?;
        let text = match part
            .strip_prefix(field)
            .and_then(|rest| rest.strip_prefix('='))
        {
            Some(text) => text,
            None if keys.is_hive_style => return None,
            None => part,
        };
        Some(if keys.is_url_encoded {
            unescape(text).into()
        } else {
            text.to_owned()
        })
    };
    parts.enumerate().map(parse_part).collect()
}

pub(super) struct PartitionPruner<'a> {
    pub(super) session: &'a dyn Session,
    pub(super) keys: &'a KeyLayout,
    /// Has only the partition keys.
    pub(super) columns: &'a Arc<TableColumns>,
    /// Conditions on the partition keys alone.
    pub(super) conditions: Vec<&'a Expr>,
}

impl PartitionPruner<'_> {
    /// The directories that can contain selected partitions. It lists one level for each key, up
    /// to the last one that has a condition.
    pub(super) async fn select_directories(
        &self,
        directory: &TableDirectory,
    ) -> Result<Option<Vec<String>>> {
        let usable = self
            .conditions
            .iter()
            .copied()
            .filter(|c| self.is_decided_by_prefix(c));
        let usable: Vec<_> = usable
            .map(|condition| (self.get_depth(condition), condition))
            .collect();
        let Some(max_depth) = usable.iter().map(|(depth, _)| *depth).max() else {
            return Ok(None);
        };
        let mut paths = vec![String::new()];
        for depth in 1..=max_depth {
            let lists = Vec::from_iter(
                paths
                    .iter()
                    .map(|path| list_subdirectories(directory, path)),
            );
            let children = stream::iter(lists)
                .buffered(REQUEST_CONCURRENCY)
                .try_concat()
                .await;
            let children = children.map_err(to_datafusion_error)?;
            let conditions = usable.iter().filter(|(needed, _)| *needed <= depth);
            let conditions: Vec<_> = conditions.map(|(_, condition)| *condition).collect();
            let mut mask = self.evaluate(&conditions, children.iter(), depth, "")?;
            if self.can_contain_slash(depth - 1) {
                let longer = self.evaluate(&conditions, children.iter(), depth, "/")?;
                mask.iter_mut()
                    .zip(longer)
                    .for_each(|(is_selected, other)| *is_selected |= other);
            }
            let selected = children
                .into_iter()
                .zip(mask)
                .filter(|(_, is_selected)| *is_selected);
            paths = selected.map(|(path, _)| path).collect();
        }
        Ok(Some(paths))
    }

    /// Removes the files of the partitions that are not selected.
    pub(super) fn retain_files(&self, files: &mut Vec<GroupFile>) -> Result<()> {
        if !self.conditions.is_empty() {
            let paths = files.iter().map(|file| &file.partition);
            let mask = self.evaluate(&self.conditions, paths, self.columns.keys.len(), "")?;
            let mut mask = mask.into_iter();
            files.retain(|_| mask.next() == Some(true));
        }
        Ok(())
    }

    /// The number of leading keys that `condition` needs.
    fn get_depth(&self, condition: &Expr) -> usize {
        let last_index = self.get_key_indices(condition).into_iter().max();
        last_index.unwrap_or(0) + 1
    }

    fn get_key_indices(&self, condition: &Expr) -> Vec<usize> {
        let keys = self.columns.schema.table_partition_cols();
        let references = condition.column_refs().into_iter();
        references
            .filter_map(|column| Some(keys.find(&column.name)?.0))
            .collect()
    }

    /// Such a value spans several directories, of which a listing of one level shows the first.
    fn can_contain_slash(&self, key_index: usize) -> bool {
        !self.keys.is_url_encoded && self.columns.keys[key_index].hive_type == HiveType::String
    }

    /// Whether `condition` has one result for all values that start with a given `name/`. That
    /// holds for comparisons with literals that have no slash.
    fn is_decided_by_prefix(&self, condition: &Expr) -> bool {
        use Operator as O;
        let is_other_node = |node: &Expr| {
            Ok(match node {
                Expr::Column(_) | Expr::InList(_) | Expr::IsNull(_) | Expr::IsNotNull(_) => false,
                Expr::Literal(value, _) => value.to_string().contains('/'),
                Expr::BinaryExpr(binary) => match binary.op {
                    O::And | O::Or => false,
                    O::Eq | O::NotEq | O::Lt | O::LtEq | O::Gt | O::GtEq => binary
                        .left
                        .as_literal()
                        .or(binary.right.as_literal())
                        .is_none(),
                    _ => true,
                },
                _ => true,
            })
        };
        let indices = self.get_key_indices(condition);
        !indices
            .into_iter()
            .any(|index| self.can_contain_slash(index))
            || condition
                .exists(is_other_node)
                .is_ok_and(|has_other| !has_other)
    }

    /// Whether `conditions` can hold for each path of `depth` values, with `suffix` after the last.
    fn evaluate<'p>(
        &self,
        conditions: &[&Expr],
        paths: impl Iterator<Item = &'p String>,
        depth: usize,
        suffix: &str,
    ) -> Result<Vec<bool>> {
        let parsed: Vec<_> = paths
            .map(|path| self.parse_values(path, depth, suffix))
            .collect();
        let known: Vec<_> = parsed.iter().flatten().cloned().collect();
        let predicate = PartitionPredicate::new(self.session, conditions, self.columns.clone())?;
        let mut results = predicate.evaluate(&known)?.into_iter();
        let is_selected = |values: &Option<_>| values.is_none() || results.next() == Some(true);
        Ok(parsed.iter().map(is_selected).collect())
    }

    /// A value for every key, which is NULL past `depth`.
    fn parse_values(&self, path: &str, depth: usize, suffix: &str) -> Option<Vec<PartitionValue>> {
        use HiveType as T;
        let mut texts = split_values(path, self.keys).filter(|texts| texts.len() == depth)?;
        // It stands for both NULL and the empty string.
        if texts
            .iter()
            .any(|text| text.is_empty() || text == DEFAULT_PARTITION)
        {
            return None;
        }
        texts.last_mut()?.push_str(suffix);
        let mut values = vec![PartitionValue::Null; self.columns.keys.len()];
        for ((value, text), key) in values.iter_mut().zip(&texts).zip(&self.columns.keys) {
            *value = PartitionValue::parse(text, &key.hive_type).ok()?;
            // Writers differ in how they format the other types, and Flink can write a date as days.
            let is_exact = matches!(
                key.hive_type,
                T::String | T::Int | T::BigInt | T::Boolean | T::Date
            );
            if !is_exact || *value == PartitionValue::Null || value.to_string() != *text {
                return None;
            }
        }
        Some(values)
    }
}
