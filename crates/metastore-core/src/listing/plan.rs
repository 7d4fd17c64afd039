//! Chooses the calls of a listing. It does no I/O.

use metastore_thrift::StringList;

use crate::filter::{Clause, FilterTarget, KeySupport};
use crate::partition_name;
use crate::selection::Selection;

/// The maximum number of names that are requested without knowing that they exist.
const MAX_CANDIDATE_COUNT: usize = 10_000;
/// With more comparisons than these for each partition, a server lists all names sooner.
const MAX_CAST_COUNT: usize = 4;
const MAX_NAME_COMPARISON_COUNT: usize = 2;

/// The calls that can find a [`Selection`], best first. Each selects a superset of it. A back end
/// skips those that it lacks or that the server rejects; the last resort is to list every name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Plan {
    /// Names to fetch with no listing, because the filter gives the values of every key.
    pub candidates: Option<StringList>,
    /// A filtered call for the partitions themselves.
    pub filter_call: Option<FilterCall>,
    /// A filter, `""` for every partition, whose one call is faster than listing names first only if
    /// few partitions match.
    pub small_filter: Option<String>,
    /// A filter on stored text, for a call that lists names.
    pub name_filter: Option<String>,
    /// A partial spec, with a value or `""` for each key.
    pub spec: Option<Vec<String>>,
}

/// A filtered call for partitions.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FilterCall {
    /// The filter, in Hive's grammar.
    pub filter: String,
    /// Whether nearly all that it returns is needed, so that a large reply is not wasted.
    pub is_tight: bool,
    /// Whether listing names first is likely to be slower, on a server that can list them in one call.
    pub is_preferred: bool,
}

impl Plan {
    /// Plans `selection` for a server that has `support`, with an entry for each key or none.
    pub fn new(selection: &Selection, support: &[KeySupport]) -> Self {
        let spec = selection.partial_spec();
        let spec_value_count = spec
            .iter()
            .flatten()
            .filter(|value| !value.is_empty())
            .count();
        let has_first_value = spec.as_ref().is_some_and(|spec| !spec[0].is_empty());
        let exceeds_spec = |clause: &Clause| clause.comparison_count > spec_value_count;
        let build_clause = |target| selection.filter.build_clause(support, target);

        let to_call = |clause: Clause| {
            // Equalities on later keys select partitions from across the table, and a spec finds
            // their names sooner.
            let is_selective =
                clause.restricts_first_key || (clause.is_tight && exceeds_spec(&clause));
            let covers_spec = selection.spec.is_all() && clause.equality_count >= spec_value_count;
            let is_cheap = has_first_value || clause.cast_count <= MAX_CAST_COUNT;
            FilterCall {
                is_tight: clause.is_tight && selection.limit().is_none(),
                is_preferred: is_selective && covers_spec && is_cheap,
                filter: clause.text,
            }
        };
        let is_faster_than_spec = |clause: &Clause| {
            let range_count = clause.comparison_count - clause.equality_count;
            let is_cheap = has_first_value || range_count <= MAX_NAME_COMPARISON_COUNT;
            is_cheap && exceeds_spec(clause) && selection.spec.is_all()
        };
        // The results of an expensive filter are checked as names, away from the runtime.
        let filter_call = build_clause(FilterTarget::Partitions)
            .filter(|_| !selection.is_expensive())
            .map(to_call);
        let small_filter = match &filter_call {
            Some(call) => {
                let is_exact = call.is_tight && selection.spec.is_all() && spec.is_some();
                (is_exact && !call.is_preferred).then(|| call.filter.clone())
            }
            None => (selection.is_all() && selection.limit().is_none()).then(String::new),
        };
        Self {
            candidates: list_candidates(selection),
            filter_call,
            small_filter,
            name_filter: build_clause(FilterTarget::Names)
                .filter(is_faster_than_spec)
                .map(|clause| clause.text),
            spec,
        }
    }
}

/// Every combination of the values that `selection` lists for each key.
fn list_candidates(selection: &Selection) -> Option<StringList> {
    // A limit counts partitions that exist.
    if selection.limit().is_some() || selection.filter.key_names().len() == 0 {
        return None;
    }
    let mut names = vec![String::new()];
    for (index, key) in selection.filter.key_names().enumerate() {
        let values = selection.spec.list_required_texts(index);
        let values = values.or_else(|| selection.filter.list_required_texts(index))?;
        if names.len().saturating_mul(values.len()) > MAX_CANDIDATE_COUNT {
            return None;
        }
        let separator = if index == 0 { "" } else { "/" };
        let parts: Vec<_> = values
            .iter()
            .map(|value| partition_name::format([key], [value]))
            .collect();
        let extend = |name| {
            parts
                .iter()
                .map(move |part| format!("{name}{separator}{part}"))
        };
        names = names.iter().flat_map(extend).collect();
    }
    Some(names.into())
}
