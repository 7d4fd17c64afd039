//! What a client has learned about its server's tables.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use metastore_thrift::StringList;
use metastore_thrift::model::Table;
use tokio::sync::OnceCell;

use super::plan::Plan;
use crate::filter::{KeySupport, Probes, TextOrder};
use crate::selection::{SelectedNames, Selection};
use crate::{PartitionQuery, Result, TableExt, TableName};

/// The number of names in which a value for the probes is sought.
const SAMPLE_SIZE: usize = 16;
const MAX_ENTRY_COUNT: usize = 4096;
const ENTRY_TTL: Duration = Duration::from_secs(3600);

/// The calls with which a [`ListingState`] tests how a server evaluates filters on one table.
pub trait ProbeSource: Sync {
    /// The table.
    fn table(&self) -> &Table;

    /// Up to `count` partition names.
    fn sample_names(&self, count: usize) -> impl Future<Output = Result<StringList>> + Send;

    /// Whether the server accepts `filter` and finds a partition with it. If `is_name_filter`, it
    /// must be sent as a [`Plan::name_filter`] is.
    fn has_match(
        &self,
        filter: &str,
        is_name_filter: bool,
    ) -> impl Future<Output = Result<bool>> + Send;
}

/// What a client has learned from earlier listings. It holds no partitions.
#[derive(Debug, Default)]
pub struct ListingState {
    /// By table, since a proxy may keep its tables in different databases, and by key name and type.
    support: Memo<(TableName, String, String), KeySupport>,
    /// The last name that a descending query with a limit returned, by the query's hash.
    last_names: Memo<(TableName, u64), String>,
    partition_counts: Memo<TableName, Option<usize>>,
    /// The listings that last had few partitions, by the keys that their partial spec restricts.
    small_listings: Memo<(TableName, Vec<bool>), ()>,
    assumed_support: KeySupport,
}

impl ListingState {
    /// A state whose plans take from `assumed_support` the fields that no probe tests.
    pub fn new(assumed_support: KeySupport) -> Self {
        Self {
            assumed_support,
            ..Self::default()
        }
    }

    /// Plans `selection`. The first filter that depends on a key's [`KeySupport`] probes the server.
    pub async fn plan(&self, source: &impl ProbeSource, selection: &Selection) -> Result<Plan> {
        let (mut support, sample) = (Vec::new(), OnceCell::new());
        for key in 0..selection.filter.key_names().len() {
            let probed = match selection
                .filter
                .depends_on_support(key, self.assumed_support)
            {
                true => self.get_support(source, selection, key, &sample).await?,
                false => KeySupport::default(),
            };
            support.push(KeySupport {
                order: probed.order,
                has_like: probed.has_like,
                ..self.assumed_support
            });
        }
        Ok(Plan::new(selection, &support))
    }

    /// Whether the last listing of `table` with a plan like `plan` was recorded as small.
    pub fn is_listing_small(&self, table: &Table, plan: &Plan) -> bool {
        self.small_listings
            .get(&build_plan_key(table, plan))
            .is_some()
    }

    /// Records the size of a listing, for [`is_listing_small`](Self::is_listing_small).
    pub fn record_listing_size(&self, table: &Table, plan: &Plan, is_small: bool) {
        self.small_listings
            .set(build_plan_key(table, plan), is_small.then_some(()));
    }

    /// A recent number of the partitions of `table`. It is from `count` if there is none.
    pub async fn estimate_partition_count(
        &self,
        table: &Table,
        count: impl Future<Output = Result<Option<usize>>>,
    ) -> Result<Option<usize>> {
        let name = table.full_name();
        if let Some(count) = self.partition_counts.get(&name) {
            return Ok(count);
        }
        let count = count.await?;
        self.partition_counts.set(name, Some(count));
        Ok(count)
    }

    /// Whether `selected`, which is from a `page` of the first names in the server's order, is also
    /// the start of the whole listing in the order of bytes, and reaches the limit.
    pub async fn is_page_sufficient(
        &self,
        source: &impl ProbeSource,
        selection: &Selection,
        page: &StringList,
        selected: &SelectedNames,
    ) -> Result<bool> {
        let (key_count, sample) = (
            selection.filter.key_names().len(),
            OnceCell::from(page.clone()),
        );
        let last = selected
            .iter()
            .next_back()
            .filter(|_| Some(selected.len()) == selection.limit());
        let Some(last) = last.filter(|_| page.iter().is_sorted()) else {
            return Ok(false);
        };
        // Hive's schemas give names and values one collation, so any key shows it.
        let mut order = TextOrder::Unknown;
        for key in (0..key_count).filter(|&key| selection.filter.is_text_key(key)) {
            order = order.max(
                self.get_support(source, selection, key, &sample)
                    .await?
                    .order,
            );
            let mut values = last.split('/').filter_map(|part| part.split_once('='));
            if values.all(|(_, value)| order.get_ordered_prefix(value) == value) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// `selection`, restricted to partitions that are no earlier than the last result of `query`. If
    /// that reaches the limit, it is the result of `selection` too.
    pub fn narrow_to_recent(
        &self,
        table: &Table,
        query: &PartitionQuery,
        selection: &Selection,
    ) -> Option<Selection> {
        let last_name = self
            .last_names
            .get(&build_query_key(table, query, selection)?)?;
        let mut narrowed = selection.clone();
        narrowed.filter = selection.filter.restrict_first_key(&last_name)?;
        Some(narrowed)
    }

    /// Records the result of `query`, for [`narrow_to_recent`](Self::narrow_to_recent).
    pub fn record_result(
        &self,
        table: &Table,
        query: &PartitionQuery,
        selection: &Selection,
        names: &SelectedNames,
    ) {
        let last_name = names
            .iter()
            .next_back()
            .filter(|_| Some(names.len()) == selection.limit());
        if let Some(key) = build_query_key(table, query, selection) {
            self.last_names.set(key, last_name.map(str::to_owned));
        }
    }

    async fn get_support(
        &self,
        source: &impl ProbeSource,
        selection: &Selection,
        index: usize,
        sample: &OnceCell<StringList>,
    ) -> Result<KeySupport> {
        let table = source.table();
        let key = table.partition_keys().get(index);
        let (name, hive_type) =
            key.map_or_default(|key| (key.name.to_owned(), key.data_type.to_owned()));
        let memo_key = (table.full_name(), name, hive_type);
        if let Some(support) = self.support.get(&memo_key) {
            return Ok(support);
        }
        let names = sample
            .get_or_try_init(|| source.sample_names(SAMPLE_SIZE))
            .await?;
        let support = match selection.filter.build_probes(index, names.iter()) {
            Some(probes) => run_probes(source, probes).await?,
            None if names.len() < SAMPLE_SIZE => return Ok(KeySupport::default()),
            None => KeySupport::default(),
        };
        self.support.set(memo_key, Some(support));
        Ok(support)
    }
}

async fn run_probes(source: &impl ProbeSource, probes: Probes) -> Result<KeySupport> {
    let mut support = KeySupport::default();
    for (probe, order) in [
        (probes.digit_order, TextOrder::Digits),
        (probes.ascii_order, TextOrder::Ascii),
    ] {
        match probe {
            Some(probe) if source.has_match(&probe, false).await? => support.order = order,
            _ => break,
        }
    }
    if support.order == TextOrder::Unknown {
        support.has_like = source
            .has_match(&probes.like, probes.needs_name_call)
            .await?;
    }
    Ok(support)
}

fn build_plan_key(table: &Table, plan: &Plan) -> (TableName, Vec<bool>) {
    let values = plan.spec.iter().flatten();
    (table.full_name(), values.map(String::is_empty).collect())
}

/// `None` unless `query` is descending and has a limit. A collision only makes a listing slower.
fn build_query_key(
    table: &Table,
    query: &PartitionQuery,
    selection: &Selection,
) -> Option<(TableName, u64)> {
    (selection.is_descending() && selection.limit().is_some()).then(|| {
        let mut hasher = DefaultHasher::new();
        query.hash(&mut hasher);
        (table.full_name(), hasher.finish())
    })
}

/// A map of bounded size, whose entries expire.
#[derive(Debug)]
struct Memo<K, V>(Mutex<HashMap<K, (V, Instant)>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    fn get(&self, key: &K) -> Option<V> {
        let entries = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (value, insertion_time) = entries.get(key)?;
        (insertion_time.elapsed() < ENTRY_TTL).then(|| value.clone())
    }

    fn set(&self, key: K, value: Option<V>) {
        let mut entries = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if entries.len() >= MAX_ENTRY_COUNT {
            entries.clear();
        }
        match value {
            Some(value) => entries.insert(key, (value, Instant::now())),
            None => entries.remove(&key),
        };
    }
}
