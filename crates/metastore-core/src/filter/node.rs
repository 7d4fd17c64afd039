//! A filter in a normal form, whose evaluation does not visit every term.

use std::collections::{BTreeMap, BTreeSet};

use super::ranges::Ranges;
use super::value::{Value, compare_values};
use crate::wildcard::PatternToken;

/// A shorter chain is evaluated term by term.
const MIN_INDEXED_TERM_COUNT: usize = 16;

/// A condition in which keys are indexes. Negations are applied to the leaves, so a condition that
/// is unknown in SQL is false here.
#[derive(Clone, Debug)]
pub(super) enum Node {
    Chain(Operator, Vec<Node>),
    /// With `Or`, the key has one of the values and that value's condition holds. With `And`, the
    /// condition holds of every value that the key is not known to differ from. Values are sorted.
    Index(Operator, usize, Vec<(Value<'static>, Node)>),
    Ranges(usize, Ranges),
    Like {
        key: usize,
        pattern: Vec<PatternToken>,
        is_negated: bool,
    },
    IsNull {
        key: usize,
        is_negated: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operator {
    And,
    Or,
}

impl Operator {
    /// The other operator if `is_negated`, as in De Morgan's laws.
    pub(super) fn negate_if(self, is_negated: bool) -> Self {
        match (self == Self::And) ^ is_negated {
            true => Self::And,
            false => Self::Or,
        }
    }
}

impl Node {
    pub(super) fn from_ranges(key: usize, ranges: Ranges) -> Self {
        match ranges.is_empty() {
            true => Self::Chain(Operator::Or, Vec::new()),
            false => Self::Ranges(key, ranges),
        }
    }

    /// Joins `terms`. Those on one key become one set of ranges, and a long chain gets an index.
    pub(super) fn join(operator: Operator, terms: Vec<Self>) -> Self {
        let (mut ranges_by_key, mut others) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        let flatten =
            |terms: Vec<Self>| terms.into_iter().flat_map(|term| term.into_terms(operator));
        let terms = match operator {
            Operator::And => remove_excluded_nulls(flatten(terms).collect()),
            Operator::Or => terms,
        };
        for term in flatten(terms) {
            match term {
                Self::Ranges(key, ranges) => ranges_by_key.entry(key).or_default().push(ranges),
                other => others.push(other),
            }
        }
        let combine =
            |(key, sets)| Self::from_ranges(key, Ranges::combine(sets, operator == Operator::And));
        let mut terms: Vec<_> = ranges_by_key.into_iter().map(combine).collect();
        while let Some(index) = extract_index(operator, &mut others) {
            terms.push(index);
        }
        terms.append(&mut others);
        // An empty chain of the other operator is the constant that decides this one.
        let constant = terms.iter().position(|term| matches!(term, Self::Chain(inner, terms) if *inner != operator && terms.is_empty()));
        match constant.or((terms.len() == 1).then_some(0)) {
            Some(index) => terms.swap_remove(index),
            None => Self::Chain(operator, terms),
        }
    }

    fn into_terms(self, operator: Operator) -> Vec<Self> {
        match self {
            Self::Chain(own, terms) if own == operator => terms,
            term => vec![term],
        }
    }

    /// The terms that `operator` joins to give this node.
    pub(super) fn get_terms(&self, operator: Operator) -> &[Self] {
        match self {
            Self::Chain(own, terms) if *own == operator => terms,
            term => std::slice::from_ref(term),
        }
    }

    /// The keys and values under which an index can hold this term of a chain of `operator`.
    fn list_index_entries(
        &self,
        operator: Operator,
    ) -> impl Iterator<Item = (usize, &Value<'static>)> {
        let parts = self.get_terms(operator.negate_if(true)).iter();
        parts.filter_map(move |part| match part {
            Self::Ranges(key, ranges) => {
                Some((*key, ranges.get_single_point(operator == Operator::And)?))
            }
            _ => None,
        })
    }

    /// The maximum number of leaves that are evaluated for a partition without NULL values.
    pub(super) fn estimate_cost(&self) -> usize {
        match self {
            Self::Chain(_, terms) => terms.iter().map(Self::estimate_cost).sum(),
            Self::Index(_, _, cases) => {
                1 + cases
                    .iter()
                    .map(|(_, case)| case.estimate_cost())
                    .max()
                    .unwrap_or(0)
            }
            Self::Like { pattern, .. } => 1 + pattern.len() / 16,
            Self::Ranges(..) | Self::IsNull { .. } => 1,
        }
    }
}

/// Simplifies the terms of an AND: beside `day <= 'b'`, `day >= 'a' OR day IS NULL` is `day >= 'a'`.
fn remove_excluded_nulls(terms: Vec<Node>) -> Vec<Node> {
    let non_null_keys = BTreeSet::from_iter(terms.iter().filter_map(|term| match term {
        Node::Ranges(key, _) => Some(*key),
        _ => None,
    }));
    let is_excluded = |node: &Node| matches!(node, Node::IsNull { key, is_negated: false } if non_null_keys.contains(key));
    let simplify = |term| match term {
        Node::Chain(Operator::Or, mut cases) if cases.iter().any(is_excluded) => {
            cases.retain(|case| !is_excluded(case));
            Node::join(Operator::Or, cases)
        }
        term => term,
    };
    terms.into_iter().map(simplify).collect()
}

/// Moves terms such as `day = 'a' AND hour = 1` from `terms` into an index on their commonest key.
fn extract_index(operator: Operator, terms: &mut Vec<Node>) -> Option<Node> {
    let mut counts = BTreeMap::<usize, usize>::new();
    for (key, _) in terms
        .iter()
        .flat_map(|term| term.list_index_entries(operator))
    {
        *counts.entry(key).or_default() += 1;
    }
    let (key, _) = (counts.into_iter().rev())
        .filter(|&(_, count)| count >= MIN_INDEXED_TERM_COUNT)
        .max_by_key(|&(_, count)| count)?;
    let (inner, mut entries) = (operator.negate_if(true), Vec::new());
    for term in std::mem::take(terms) {
        let entry = term
            .list_index_entries(operator)
            .find(|entry| entry.0 == key);
        let Some(value) = entry.map(|(_, value)| value.clone()) else {
            terms.push(term);
            continue;
        };
        let mut rest = term.into_terms(inner);
        rest.retain(|part| !matches!(part, Node::Ranges(own, _) if *own == key));
        entries.push((value, Node::join(inner, rest)));
    }
    entries.sort_by(|(a, _), (b, _)| compare_values(a, b));
    let mut groups: Vec<(Value<'static>, Vec<Node>)> = Vec::new();
    for (value, rest) in entries {
        match groups.last_mut() {
            Some((last, group)) if *last == value => group.push(rest),
            _ => groups.push((value, vec![rest])),
        }
    }
    let cases = groups
        .into_iter()
        .map(|(value, group)| (value, Node::join(operator, group)));
    Some(Node::Index(operator, key, cases.collect()))
}
