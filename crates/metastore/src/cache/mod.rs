//! A cache in front of any [`Metastore`].
//!
//! ```
//! use std::time::Duration;
//!
//! use metastore::cache::{CacheOptions, CachedStore};
//! use metastore::{CacheScope, Metastore, Result, TableName};
//!
//! async fn look_up(store: &dyn Metastore, name: &TableName) -> Result<()> {
//!     let options = CacheOptions { max_age: Duration::from_secs(10), ..Default::default() };
//!     let cached = CachedStore::new(store.handle(), options);
//!     cached.get_table(name).await?; // a miss
//!     cached.get_table(name).await?; // a hit
//!     cached.invalidate(CacheScope::Table(name.clone()));
//!     Ok(())
//! }
//! ```

mod entries;
mod follow;
mod invalidator;
mod keys;
mod names;
mod partitions;
mod single_flight;
mod store;
mod versions;

use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures_util::future::BoxFuture;
use metastore_core::{CacheScope, Config, Metastore, MetastoreExt, Result, TableName};
use metastore_thrift::codec::Wire;
use tokio::task::JoinSet;
use tokio::time::Instant;

pub use entries::CacheMetrics;
use entries::{Entries, Entry, Snapshot};
use keys::CacheKey;
use names::LoadPolicy;
use single_flight::lock_mutex;
use versions::{VersionScope, Versions};

const MAX_AGE: &[&str] = &["metastore.cache.max-age"];
const MAX_BYTES: &[&str] = &["metastore.cache.max-bytes"];
const NOT_FOUND_MAX_AGE: &[&str] = &["metastore.cache.not-found-max-age"];
const FOLLOW_EVENTS: &[&str] = &["metastore.cache.follow-events"];
/// A partition listing is cached if its size is at most `max_bytes` divided by this.
const LISTING_SIZE_DIVISOR: u64 = 8;

/// The bounds of a cache.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CacheOptions {
    /// The TTL of an entry, which bounds how long another client's change is invisible: one
    /// minute by default.
    pub max_age: Duration,
    /// The limit on the estimated size of all entries: 128 MiB by default.
    pub max_bytes: u64,
}

impl Default for CacheOptions {
    fn default() -> Self {
        Self {
            max_age: Duration::from_secs(60),
            max_bytes: 128 << 20,
        }
    }
}

/// A [`Metastore`] that caches the results of another. Clones share one cache.
///
/// Concurrent misses share one request, and a read always sees the writes that were made through
/// this cache before it began. Errors are not cached, except as [`cache_not_found`](Self::cache_not_found) allows.
#[derive(Clone)]
pub struct CachedStore {
    inner: Arc<dyn Metastore>,
    shared: Arc<Shared>,
    entries: Arc<Entries>,
    /// Whether reads bypass the cache. Writes always invalidate it.
    is_bypassed: bool,
    not_found_max_age: Duration,
}

struct Shared {
    options: CacheOptions,
    load_policy: LoadPolicy,
    versions: Arc<Versions>,
    /// By lock id: what it covers, and what was written under it.
    locks: Mutex<HashMap<i64, Vec<CacheScope>>>,
    /// Dropped with the last handle, which stops the task.
    event_task: Mutex<JoinSet<()>>,
}

impl CachedStore {
    /// An empty cache in front of `store`.
    pub fn new(store: Arc<dyn Metastore>, options: CacheOptions) -> Self {
        let shared = Shared {
            options,
            load_policy: LoadPolicy::new(),
            versions: Arc::new(Versions::new()),
            locks: Mutex::default(),
            event_task: Mutex::default(),
        };
        Self {
            inner: store,
            shared: Arc::new(shared),
            entries: Arc::new(Entries::new(options.max_age, options.max_bytes)),
            is_bypassed: false,
            not_found_max_age: Duration::ZERO,
        }
    }

    /// Caches `NotFound` errors too, for `max_age` and no longer than other entries. An object that
    /// another client creates stays invisible for that long.
    #[must_use]
    pub fn cache_not_found(mut self, max_age: Duration) -> Self {
        self.not_found_max_age = max_age;
        self
    }

    /// The hit and miss counts since the cache was created, and its current size.
    pub fn metrics(&self) -> CacheMetrics {
        self.entries.metrics()
    }

    /// `store` behind the cache that the `metastore.cache.*` keys describe, or as it is if
    /// `metastore.cache.enabled` is not `true`.
    pub async fn if_configured(
        store: Arc<dyn Metastore>,
        config: &Config,
    ) -> Result<Arc<dyn Metastore>> {
        if config.get_bool(metastore_core::config::keys::CACHE)? != Some(true) {
            return Ok(store);
        }
        let defaults = CacheOptions::default();
        let options = CacheOptions {
            max_age: config.get_duration(MAX_AGE)?.unwrap_or(defaults.max_age),
            max_bytes: config.get_number(MAX_BYTES)?.unwrap_or(defaults.max_bytes),
        };
        let not_found_max_age = config.get_duration(NOT_FOUND_MAX_AGE)?.unwrap_or_default();
        let cached = Self::new(store, options).cache_not_found(not_found_max_age);
        if let Some(interval) = config.get_duration(FOLLOW_EVENTS)?.filter(|i| !i.is_zero()) {
            let note =
                "metastore.cache.follow-events requires a back end that supports notifications";
            let result = cached.follow_events(interval).await;
            result.map_err(|error| error.with_note(note))?;
        }
        Ok(Arc::new(cached))
    }

    /// Polls the server's events every `interval`, and invalidates what they change, until the
    /// last handle is dropped. It fails if the server does not let this client read events.
    pub async fn follow_events(&self, interval: Duration) -> Result<()> {
        let latest = self.inner.current_event_id().await?;
        self.inner.events_after(latest, 1).await?;
        self.invalidate(CacheScope::All);
        let notices = metastore_core::events::follow(self.inner.clone(), latest, interval);
        let mut event_task = JoinSet::new();
        event_task.spawn(follow::apply_events(notices, self.shared.versions.clone()));
        *lock_mutex(&self.shared.event_task) = event_task;
        Ok(())
    }

    fn create_bypass_handle(&self, inner: Arc<dyn Metastore>) -> Arc<dyn Metastore> {
        Arc::new(Self {
            inner,
            is_bypassed: true,
            ..self.clone()
        })
    }

    /// The current state of `scope`, or `None` if a read of it must bypass the cache.
    #[inline]
    fn take_snapshot(&self, scope: VersionScope<'_>) -> Option<Snapshot> {
        let version = self.shared.versions.get_version(scope)?;
        let time = Instant::now();
        (!self.is_bypassed).then_some(Snapshot { version, time })
    }

    fn take_table_snapshot(&self, table: &TableName) -> Option<Snapshot> {
        self.take_snapshot(VersionScope::table(table))
    }

    #[inline]
    fn get_entry(&self, key: &CacheKey, now: Snapshot) -> Option<Entry> {
        self.entries.get(key, now, self.not_found_max_age)
    }

    fn get_listing_size_limit(&self) -> usize {
        let limit = self.shared.options.max_bytes / LISTING_SIZE_DIVISOR;
        usize::try_from(limit).unwrap_or(usize::MAX)
    }

    /// The entry of `key`, if that is a hit.
    #[inline]
    fn find_hit(&self, key: &CacheKey) -> Option<Entry> {
        let entry = self.get_entry(key, self.take_snapshot(key.scope())?)?;
        self.entries.record_lookups(key.kind(), 1, 0);
        Some(entry)
    }

    /// The cached value of `key`, or else the result of `load`.
    async fn read<T: Wire + Clone + Send + Sync + 'static, F>(
        &self,
        key: CacheKey,
        load: impl FnOnce(Arc<dyn Metastore>) -> F,
    ) -> Result<T>
    where
        F: Future<Output = Result<T>> + Send + 'static,
    {
        match self.find_hit(&key) {
            Some(entry) => entry.to_result(),
            None => self.read_missing(key, load(self.inner.clone())).await,
        }
    }

    /// Boxed, to keep the future that every hit allocates small.
    fn read_missing<T: Wire + Clone + Send + Sync + 'static>(
        &self,
        key: CacheKey,
        load: impl Future<Output = Result<T>> + Send + 'static,
    ) -> BoxFuture<'_, Result<T>> {
        match self.take_snapshot(key.scope()) {
            Some(now) => Box::pin(self.entries.load(key, now, self.not_found_max_age, load)),
            None => Box::pin(load),
        }
    }

    /// Runs a write, and invalidates `scopes` whether it succeeds, fails or is cancelled.
    async fn write<T>(
        &self,
        scopes: &[CacheScope],
        write: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        if let Some(id) = self.inner.lock_context().staging_lock_id()
            && let Some(locked_scopes) = lock_mutex(&self.shared.locks).get_mut(&id)
        {
            for scope in scopes {
                if !locked_scopes.contains(scope) {
                    locked_scopes.push(scope.clone());
                }
            }
        }
        self.shared.versions.run_write(scopes, write).await
    }
}

impl fmt::Debug for CachedStore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CachedStore")
            .field("inner", &self.inner)
            .field("options", &self.shared.options)
            .field("not_found_max_age", &self.not_found_max_age)
            .field("is_bypassed", &self.is_bypassed)
            .finish()
    }
}
