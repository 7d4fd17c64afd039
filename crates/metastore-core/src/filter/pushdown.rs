//! Predicate pushdown: the parts of a filter that a server can evaluate without losing a row.

use std::ops::RangeInclusive;

use super::Comparison;
use super::bound::{BoundFilter, Key};
use super::clause::{Clause, MAX_VALUE_BYTES, quote};
use super::node::{Node, Operator};
use super::ranges::{Cut, Interval, Ranges, get_point};
use super::support::{KeySupport, TextOrder};
use super::value::{Kind, Value};
use crate::HiveType;
use crate::layout::time::{SECONDS_PER_DAY, format_date};
use crate::partition_name::{self, DEFAULT_PARTITION};

/// A range of integers that is narrower than this grows noticeably when it is widened by one.
const MIN_TIGHT_WIDTH: i128 = 16;
/// 1583-01-01 to 9999-12-31. Hive reads an earlier date in the Julian calendar, and a later one has
/// more digits.
const GREGORIAN_DAYS: RangeInclusive<i64> = -141_349..=2_932_896;

/// The call that a filter is for. Hive evaluates them differently.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum FilterTarget {
    /// A call for partitions, which casts integers in the database.
    Partitions,
    /// A call for names, which compares only the stored text.
    Names,
}

impl BoundFilter {
    /// A value for each key, `""` meaning any, for Hive's `*_ps` calls. `None` if it would not
    /// narrow anything.
    ///
    /// The server may return more than the filter selects, so check each result.
    pub fn partial_spec(&self) -> Option<Vec<String>> {
        // The server makes the spec into a regex or a LIKE pattern without escaping it. There
        // these characters match at least themselves.
        let is_safe = |byte: u8| byte.is_ascii_alphanumeric() || b"-_. ".contains(&byte);
        let get_value = |key| match self.list_required_texts(key)?[..] {
            [text]
                if text.len() <= MAX_VALUE_BYTES
                    && text.bytes().all(is_safe)
                    && !text.contains("..")
                    && text.trim() == text =>
            {
                Some(text.to_owned())
            }
            _ => None,
        };
        let spec: Vec<_> = (0..self.keys.len())
            .map(|key| get_value(key).unwrap_or_default())
            .collect();
        spec.iter().any(|value| !value.is_empty()).then_some(spec)
    }

    /// The part of the filter that Hive 1.2 to 4.x and DLF all evaluate without losing rows, in
    /// their common grammar, whatever their collation. `None` if there is no such part.
    ///
    /// The server may return more than the filter selects, so check each result. It may also
    /// reject the text, as Hive does for integer keys when its direct SQL is off.
    pub fn server_filter(&self) -> Option<String> {
        Some(self.build_clause(&[], FilterTarget::Partitions)?.text)
    }

    /// Filters that together select every stored value of the first key, in any collation. They are
    /// split at its values in the partitions `boundary_names`.
    pub(crate) fn split_first_key<'a>(
        &self,
        boundary_names: impl Iterator<Item = &'a str>,
    ) -> Option<Vec<String>> {
        let key = self.keys.first().filter(|key| key.type_name == "string")?;
        let (mut filters, mut lower) = (Vec::new(), None);
        for name in boundary_names {
            let value = quote(partition_name::values(name).ok()?.first()?)?;
            let compare = |op| Clause::compare(0, key, op, &value);
            let bounds = lower
                .replace(compare(">=")?)
                .into_iter()
                .chain(compare("<"));
            filters.push(Clause::all(bounds.map(Some))?.text);
        }
        filters.push(lower?.text);
        Some(filters)
    }

    /// The stored texts of which the key with index `key` must have one, if the filter lists them.
    pub(crate) fn list_required_texts(&self, key: usize) -> Option<Vec<&str>> {
        // A `char` can be stored with any amount of padding.
        if matches!(self.keys[key].hive_type, HiveType::Char(_)) {
            return None;
        }
        let points = self
            .root
            .get_terms(Operator::And)
            .iter()
            .find_map(|term| match term {
                Node::Ranges(own, ranges) if *own == key => ranges.points(),
                _ => None,
            })?;
        points.into_iter().map(Value::as_text).collect()
    }

    /// Whether a probe of `key` could let more of the filter be pushed down than `unprobed` does.
    pub(crate) fn depends_on_support(&self, key: usize, unprobed: KeySupport) -> bool {
        let full = KeySupport {
            order: TextOrder::Ascii,
            has_like: true,
            ..unprobed
        };
        let build_texts = |key_support| {
            let mut support = vec![full; self.keys.len()];
            support[key] = key_support;
            [FilterTarget::Partitions, FilterTarget::Names]
                .map(|target| Some(self.build_clause(&support, target)?.text))
        };
        build_texts(full) != build_texts(unprobed)
    }

    /// A clause that holds wherever the filter does. `support` has an entry for each key, or none.
    pub(crate) fn build_clause(
        &self,
        support: &[KeySupport],
        target: FilterTarget,
    ) -> Option<Clause> {
        Pushdown {
            keys: &self.keys,
            support,
            target,
        }
        .build_node(&self.root)
    }
}

struct Pushdown<'a> {
    keys: &'a [Key],
    support: &'a [KeySupport],
    target: FilterTarget,
}

impl Pushdown<'_> {
    fn build_node(&self, node: &Node) -> Option<Clause> {
        let build_point =
            |value: &Value<'static>| Ranges::from_comparison(Comparison::Eq, value.clone());
        match node {
            Node::Chain(Operator::And, terms) => {
                Clause::all(terms.iter().map(|term| self.build_node(term)))
            }
            Node::Chain(Operator::Or, terms) => {
                Clause::any(terms.iter().map(|term| self.build_node(term)))
            }
            Node::Ranges(key, ranges) => self.build_ranges(*key, ranges),
            Node::Index(Operator::Or, key, cases) => {
                let values = cases.iter().map(|(value, _)| build_point(value));
                let clause = self.build_ranges(*key, &Ranges::combine(values.collect(), false))?;
                Some(clause.keep_tight_if(false))
            }
            Node::IsNull {
                key,
                is_negated: false,
            } => self.build_null(*key),
            Node::Index(..) | Node::Like { .. } | Node::IsNull { .. } => None,
        }
    }

    /// NULL is stored as the default partition's name or as `""`. Both ranges hold in any collation,
    /// and unlike an equality they need no test of the partition's name.
    fn build_null(&self, index: usize) -> Option<Clause> {
        let key = &self.keys[index];
        if key.type_name != "string" || !self.support.get(index)?.has_text_null {
            return None;
        }
        let compare = |op, text| Clause::compare(index, key, op, &quote(text)?);
        let default = [">=", "<="].map(|op| compare(op, DEFAULT_PARTITION));
        Clause::any([compare("<", "0"), Clause::all(default.into_iter())].into_iter())
    }

    fn build_ranges(&self, index: usize, ranges: &Ranges) -> Option<Clause> {
        let (key, hull) = (&self.keys[index], ranges.hull()?);
        let support = self.support.get(index).copied().unwrap_or_default();
        // What excludes a few values is not worth a comparison.
        if hull == (None, None) {
            return None;
        }
        let build_interval = |interval| match (&key.hive_type, self.target) {
            // Before Hive 4 only `string` is accepted. A known order shows that this type is.
            _ if key.type_name == "string" => build_text_interval(index, key, interval, support),
            (HiveType::Varchar(_), _) if support.order != TextOrder::Unknown => {
                build_text_interval(index, key, interval, support)
            }
            (HiveType::Date, FilterTarget::Names) if support.has_like => {
                build_date_pattern(index, key, interval)
            }
            (hive_type, FilterTarget::Partitions)
                if support.has_canonical_values
                    && (*hive_type == HiveType::Date || Kind::of(hive_type) == Kind::Integer) =>
            {
                build_canonical_interval(index, key, interval)
            }
            (hive_type, FilterTarget::Partitions) if Kind::of(hive_type) == Kind::Integer => {
                build_integer_interval(index, key, interval)
            }
            _ => None,
        };
        Clause::any(ranges.intervals().map(build_interval))
            .or_else(|| Some(build_interval(hull)?.keep_tight_if(false)))
    }
}

fn build_text_interval(
    index: usize,
    key: &Key,
    interval: Interval<'_>,
    support: KeySupport,
) -> Option<Clause> {
    let compare = |op: &str, text: &str| Clause::compare(index, key, op, &quote(text)?);
    if let Some(point) = get_point(interval) {
        return compare("=", point.as_text()?);
    }
    let [low, high] = [interval.0, interval.1].map(|cut| cut.and_then(|cut| cut.value.as_text()));
    let order = support.order;
    if order == TextOrder::Unknown {
        // Whatever is between two strings starts with their common prefix.
        let pairs = low?.chars().zip(high?.chars());
        let common = pairs.take_while(|&(a, b)| a == b && (a.is_ascii_alphanumeric() || a == '-'));
        let prefix: String = common.map(|(a, _)| a).collect();
        let clause = compare("like", &format!("{prefix}%"));
        return Some(
            clause
                .filter(|_| support.has_like && !prefix.is_empty())?
                .keep_tight_if(false),
        );
    }
    let lower = low.map(|text| {
        // Some databases pad with spaces, so that `a<tab>` is below `a`. It is still above the
        // preceding string followed by `~`.
        let prefix = order.get_ordered_prefix(text);
        let clause = compare(">", &(order.shift_last_character(prefix, -1)? + "~"))?;
        Some(clause.keep_tight_if(prefix == text))
    });
    let upper = high
        .zip(interval.1)
        .map(|(text, cut)| match order.get_ordered_prefix(text) {
            prefix if prefix == text => compare(if cut.is_above { "<=" } else { "<" }, text),
            prefix => {
                Some(compare("<", &order.shift_last_character(prefix, 1)?)?.keep_tight_if(false))
            }
        });
    Clause::all(lower.into_iter().chain(upper))
}

/// A pattern that every stored form of the interval's dates matches, such as `2024-6-1`, `2024-06`
/// or `+2024-06-01 12:00`. A comparison would lose these, wherever Hive falls back to comparing text.
fn build_date_pattern(index: usize, key: &Key, (low, high): Interval<'_>) -> Option<Clause> {
    let (Value::Time(first, _), Value::Time(last, _)) = (&low?.value, &high?.value) else {
        return None;
    };
    let [first, last] =
        [first, last].map(|seconds| format_date(seconds.div_euclid(SECONDS_PER_DAY)));
    let common = first
        .split('-')
        .zip(last.split('-'))
        .take_while(|(a, b)| a == b);
    let mut parts: Vec<_> = common
        .map(|(part, _)| part.trim_start_matches('0'))
        .collect();
    // A month or day that is omitted means 1.
    while parts.pop_if(|part| *part == "1").is_some() {}
    let is_supported = parts.first().is_some_and(|year| year.len() == 4);
    let clause = Clause::compare(index, key, "like", &format!("'%{}%'", parts.join("-%")));
    Some(clause.filter(|_| is_supported)?.keep_tight_if(false))
}

/// The first and last integer in an interval, or the first and last day since 1970-01-01.
fn get_inclusive_bounds((low, high): Interval<'_>) -> (Option<i128>, Option<i128>) {
    let get_next_above = |cut: &Cut| {
        let (floor, has_fraction) = match cut.value {
            Value::Exact(floor, fraction) => (floor, fraction > 0),
            Value::Time(seconds, nanos) => (
                seconds.div_euclid(SECONDS_PER_DAY).into(),
                seconds.rem_euclid(SECONDS_PER_DAY) > 0 || nanos > 0,
            ),
            _ => return None,
        };
        Some(floor + i128::from(cut.is_above || has_fraction))
    };
    (
        low.and_then(get_next_above),
        high.and_then(get_next_above).map(|next| next - 1),
    )
}

/// The exact bounds, which hold whether the server compares canonical values as text or casts them.
fn build_canonical_interval(index: usize, key: &Key, interval: Interval<'_>) -> Option<Clause> {
    let compare = |op, bound: i128| {
        let bound = i64::try_from(bound).ok()?;
        let literal = match key.hive_type {
            HiveType::Date if !GREGORIAN_DAYS.contains(&bound) => return None,
            HiveType::Date => quote(&format_date(bound))?,
            _ => bound.to_string(),
        };
        Clause::compare(index, key, op, &literal)
    };
    match get_inclusive_bounds(interval) {
        (Some(first), Some(last)) if first == last => compare("=", first),
        (first, last) => {
            let lower = first.map(|first| compare(">=", first));
            let upper = last.map(|last| compare("<=", last));
            Clause::all(lower.into_iter().chain(upper))
        }
    }
}

/// Equality is a range too: Hive can test it against the partition's name, where 7 does not find `07`.
fn build_integer_interval(index: usize, key: &Key, interval: Interval<'_>) -> Option<Clause> {
    let (first, last) = get_inclusive_bounds(interval);
    let compare = |op, bound: i128| {
        let clause = Clause::compare(index, key, op, &i64::try_from(bound).ok()?.to_string())?;
        Some(Clause {
            cast_count: 1,
            ..clause
        })
    };
    // A stored `7.9` means 7, but the database may round it to 8. So a bound that limits the
    // magnitude is moved away from zero by one.
    let lower = first.map(|first| compare(">=", first - i128::from(first <= 0)));
    let upper = last.map(|last| compare("<=", last + i128::from(last >= 0)));
    let is_wide = first
        .zip(last)
        .is_none_or(|(first, last)| last.saturating_sub(first) >= MIN_TIGHT_WIDTH);
    Some(Clause::all(lower.into_iter().chain(upper))?.keep_tight_if(is_wide))
}
