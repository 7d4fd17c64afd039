//! A query bound to a table, which selects and orders partition names.

use std::cmp::Ordering;
use std::sync::Arc;

use metastore_thrift::StringList;
use tokio::runtime::Handle;

use crate::backend::task;
use crate::{BoundFilter, Result};

/// Evaluating more leaves of a filter than this takes about a millisecond.
const MAX_INLINE_COST: usize = 20_000;
/// The number of leaves for each partition above which a filter is expensive.
const MAX_CHEAP_COST: usize = 32;

/// The order of a listing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Order {
    #[default]
    Name,
    Ascending,
    Descending,
}

/// A [`PartitionQuery`](crate::PartitionQuery) bound to a table. A back end may narrow a listing with
/// a [`Plan`](crate::listing::Plan), and then checks every result here, so that all back ends return
/// the same rows.
#[derive(Clone, Debug)]
pub struct Selection {
    pub(crate) filter: BoundFilter,
    pub(crate) spec: BoundFilter,
    pub(crate) limit: Option<usize>,
    pub(crate) order: Order,
}

impl Selection {
    /// Whether every partition matches.
    pub fn is_all(&self) -> bool {
        self.filter.is_all() && self.spec.is_all()
    }

    /// The maximum number of partitions to return.
    pub fn limit(&self) -> Option<usize> {
        self.limit
    }

    /// Whether the order is the default one, by the bytes of the name.
    pub fn is_ordered_by_name(&self) -> bool {
        self.order == Order::Name
    }

    pub(crate) fn is_descending(&self) -> bool {
        self.order == Order::Descending
    }

    /// Whether matching one partition evaluates so many terms that it belongs in
    /// [`select_async`](Self::select_async).
    pub fn is_expensive(&self) -> bool {
        self.filter.estimate_cost() > MAX_CHEAP_COST
    }

    /// Whether the partition with that name matches.
    pub fn matches_name(&self, name: &str) -> bool {
        self.spec.matches_name(name) && self.filter.matches_name(name)
    }

    /// Whether the partition with these values matches.
    pub fn matches_values(&self, values: &StringList) -> bool {
        self.spec.matches_values(values) && self.filter.matches_values(values)
    }

    /// A hint: a full-length partial spec that selects these partitions and perhaps more.
    pub fn partial_spec(&self) -> Option<Vec<String>> {
        self.spec
            .partial_spec()
            .or_else(|| self.filter.partial_spec())
    }

    /// About `count` filters in Hive's grammar, each of which selects a similar share of `names`,
    /// the whole table. `None` if its first key does not allow that.
    pub fn split_table(&self, names: &SelectedNames, count: usize) -> Option<Vec<String>> {
        let step = names.len().div_ceil(count).max(1);
        let mut boundary_names = Vec::from_iter(names.iter().step_by(step).skip(1));
        // Descending boundaries would give ranges that overlap.
        boundary_names.sort_unstable();
        self.filter.split_first_key(boundary_names.into_iter())
    }

    /// The names that match, in order, up to the limit.
    pub fn select(&self, names: StringList) -> StringList {
        self.select_while(names, || true).into()
    }

    /// [`select`](Self::select) without copying the names. Much work is done on a blocking thread,
    /// and stops if the future is dropped.
    pub async fn select_async(&self, names: StringList) -> Result<SelectedNames> {
        let cost = names.len().saturating_mul(1 + self.filter.estimate_cost());
        let Some(runtime) = Handle::try_current()
            .ok()
            .filter(|_| cost > MAX_INLINE_COST)
        else {
            return Ok(self.select_while(names, || true));
        };
        let (selection, caller) = (self.clone(), Arc::new(()));
        let observer = Arc::downgrade(&caller);
        let work = move || selection.select_while(names, || observer.strong_count() > 0);
        match runtime.spawn_blocking(work).await {
            Err(error) if error.is_panic() => std::panic::resume_unwind(error.into_panic()),
            selected => selected.map_err(|_| task::runtime_stopped()),
        }
    }

    fn select_while(&self, names: StringList, is_needed: impl Fn() -> bool) -> SelectedNames {
        let entries = (0..).zip(&names).take_while(|_| is_needed());
        let matching = entries.filter(|(_, name)| self.is_all() || self.matches_name(name));
        let mut indexes: Vec<u32> = matching.map(|(index, _)| index).collect();
        let compare =
            |&a: &u32, &b: &u32| self.compare_names(&names[a as usize], &names[b as usize]);
        match self.limit {
            Some(1) => indexes = Vec::from_iter(indexes.into_iter().min_by(compare)),
            // This sort is linear on the ascending or descending runs that servers return.
            _ => indexes.sort_by(compare),
        }
        indexes.truncate(self.limit.unwrap_or(usize::MAX));
        SelectedNames { names, indexes }
    }

    fn compare_names(&self, a: &str, b: &str) -> Ordering {
        match self.order {
            Order::Name => a.cmp(b),
            _ => self.filter.compare_names(a, b, self.is_descending()),
        }
    }
}

/// Some of a list of names, in the order of a listing.
#[derive(Clone, Debug, Default)]
pub struct SelectedNames {
    names: StringList,
    indexes: Vec<u32>,
}

impl SelectedNames {
    /// The number of names.
    pub fn len(&self) -> usize {
        self.indexes.len()
    }

    /// Whether there are no names.
    pub fn is_empty(&self) -> bool {
        self.indexes.is_empty()
    }

    /// The names, in order.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.indexes
            .iter()
            .map(|&index| &self.names[index as usize])
    }

    /// Up to `count` names, from the position `start`.
    pub(crate) fn copy_range(&self, start: usize, count: usize) -> StringList {
        let indexes = self.indexes[start..].iter().take(count);
        indexes.map(|&index| &self.names[index as usize]).collect()
    }
}

impl From<StringList> for SelectedNames {
    fn from(names: StringList) -> Self {
        let indexes = (0..).take(names.len()).collect();
        Self { names, indexes }
    }
}

impl From<SelectedNames> for StringList {
    fn from(selected: SelectedNames) -> Self {
        match selected.len() == selected.names.len() && selected.indexes.is_sorted() {
            true => selected.names,
            false => selected.iter().collect(),
        }
    }
}

/// Sorts names by their bytes. A server sorts by its database's collation, if at all.
pub fn sort_names(names: StringList) -> StringList {
    if names.iter().is_sorted() {
        return names;
    }
    let mut names: Vec<&str> = names.iter().collect();
    names.sort_unstable();
    names.into()
}
