//! Hive's waiting locks, over a back end that may have none.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use metastore_core::{DatabaseName, Error, ErrorKind, LockService, Metastore, Result, TableName};
use metastore_thrift::Text;
use metastore_thrift::model::{
    LockComponent, LockRequest, LockResponse, LockState, LockType, ShowLocksRequest,
    ShowLocksResponseElement,
};
use parking_lot::Mutex;
use tokio::sync::{OwnedRwLockReadGuard, RwLock};
use tokio::time::Instant;

/// Hive's `hive.txn.timeout`: a request that no client refers to for this long is removed.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(300);
/// The ids of waiting requests are above the back ends' sequential ids. Bits 56 to 61 are zero,
/// because a federation that mounts this server uses them.
const WAITING_IDS: std::ops::Range<i64> = 1 << 62..(1 << 62) + (1 << 56);

/// The locks that clients have requested from this server, by the ids that they know.
pub(super) struct LockQueue {
    store: Arc<dyn Metastore>,
    requests: Mutex<HashMap<i64, Arc<TrackedLockRequest>>>,
}

struct TrackedLockRequest {
    /// The service of `catalog`, to which the back end's id belongs.
    service: Arc<dyn LockService>,
    catalog: Option<Text>,
    request: LockRequest,
    connection: u64,
    last_access_time: Mutex<Instant>,
    is_acquired: AtomicBool,
    /// The back end's id, once it has given one.
    backend_lock_id: tokio::sync::Mutex<Option<i64>>,
    /// Shared by the writes that run under this lock, which its release waits for.
    writes: Arc<RwLock<()>>,
}

/// A lock that a client holds. This server does not release it while this value exists.
pub(super) struct ClientLock {
    pub(super) backend_lock_id: i64,
    _write: Option<OwnedRwLockReadGuard<()>>,
}

impl TrackedLockRequest {
    /// The components that lock the table `name`, a partition of it, or its database exclusively.
    fn find_components(&self, name: &TableName) -> impl Iterator<Item = &LockComponent> {
        self.request.component.iter().filter(move |component| {
            let table = component.tablename.as_deref().unwrap_or(name.table());
            let target = TableName::new(&component.dbname, table);
            target.in_catalog(self.catalog.as_deref()) == *name
                && (component.tablename.is_some() || component.r#type == LockType::EXCLUSIVE)
        })
    }
}

impl LockQueue {
    pub(super) fn new(store: Arc<dyn Metastore>) -> Self {
        Self {
            store,
            requests: Mutex::default(),
        }
    }

    /// A rejection becomes a wait, unless the client asked not to wait.
    pub(super) async fn request_lock(
        &self,
        catalog: Option<Text>,
        request: LockRequest,
        connection: u64,
    ) -> Result<LockResponse> {
        let service = self.store.lock_service(catalog.as_deref())?;
        let mut response = service.request_lock(request.clone()).await?;
        let backend_lock_id =
            (response.state != LockState::NOT_ACQUIRED).then_some(response.lockid);
        if backend_lock_id.is_none() {
            if request.zero_wait_read_enabled == Some(true) {
                return Ok(response);
            }
            (response.lockid, response.state) = (fastrand::i64(WAITING_IDS), LockState::WAITING);
        }
        let tracked = TrackedLockRequest {
            service,
            catalog,
            request,
            connection,
            last_access_time: Instant::now().into(),
            is_acquired: (response.state == LockState::ACQUIRED).into(),
            backend_lock_id: backend_lock_id.into(),
            writes: Arc::default(),
        };
        let mut requests = self.requests.lock();
        if requests.len() == requests.capacity() {
            requests
                .retain(|_, tracked| tracked.last_access_time.lock().elapsed() < REQUEST_TIMEOUT);
        }
        requests.insert(response.lockid, tracked.into());
        Ok(response)
    }

    fn find_request(&self, id: i64) -> Option<Arc<TrackedLockRequest>> {
        let tracked = self.requests.lock().get(&id).cloned();
        tracked.inspect(|tracked| *tracked.last_access_time.lock() = Instant::now())
    }

    pub(super) async fn check_lock(&self, id: i64) -> Result<LockResponse> {
        let Some(tracked) = self.find_request(id) else {
            return self.store.lock_service(None)?.check_lock(id).await;
        };
        let mut backend_lock_id = tracked.backend_lock_id.lock().await;
        let mut response = match *backend_lock_id {
            Some(backend_lock_id) => tracked.service.check_lock(backend_lock_id).await?,
            // It was released while this call waited.
            None if self.find_request(id).is_none() => {
                return Err(Error::not_found(format!("there is no lock {id}")));
            }
            None => {
                tracked
                    .service
                    .request_lock(tracked.request.clone())
                    .await?
            }
        };
        match (response.state, *backend_lock_id) {
            (LockState::NOT_ACQUIRED, None) => response.state = LockState::WAITING,
            (_, None) => *backend_lock_id = Some(response.lockid),
            _ => {}
        }
        let is_acquired = response.state == LockState::ACQUIRED;
        tracked.is_acquired.store(is_acquired, Ordering::Relaxed);
        Ok(LockResponse {
            lockid: id,
            ..response
        })
    }

    /// The issuing service and the back end's id for a lock, unless the request is waiting here.
    /// An untracked id, which another server issued, goes to the default catalog.
    async fn resolve_lock(
        &self,
        id: i64,
        tracked: Option<Arc<TrackedLockRequest>>,
    ) -> Result<Option<(Arc<dyn LockService>, i64)>> {
        let Some(tracked) = tracked else {
            return Ok(Some((self.store.lock_service(None)?, id)));
        };
        let backend_lock_id = *tracked.backend_lock_id.lock().await;
        Ok(backend_lock_id.map(|id| (tracked.service.clone(), id)))
    }

    pub(super) async fn heartbeat_lock(&self, id: i64) -> Result<()> {
        match self.resolve_lock(id, self.find_request(id)).await? {
            Some((service, id)) => service.heartbeat_lock(id).await,
            None => Ok(()),
        }
    }

    pub(super) async fn unlock(&self, id: i64) -> Result<()> {
        let tracked = self.requests.lock().remove(&id);
        let _writes = match &tracked {
            Some(tracked) => Some(tracked.writes.clone().write_owned().await),
            None => None,
        };
        let Some((service, id)) = self.resolve_lock(id, tracked).await? else {
            return Ok(());
        };
        match service.unlock(id).await {
            // DLF reports an expired lock as a failed commit, but nothing was staged under this one.
            Err(error) if error.kind() == ErrorKind::Conflict => Ok(()),
            released => released,
        }
    }

    /// The back end's locks. If it cannot list them, a request for one table gets those that were
    /// requested here, so that a client whose reply was lost can find its own lock.
    pub(super) async fn list_locks(
        &self,
        catalog: Option<Text>,
        request: ShowLocksRequest,
    ) -> Result<Vec<ShowLocksResponseElement>> {
        let service = self.store.lock_service(catalog.as_deref())?;
        let name = match (
            service.list_locks(request.clone()).await,
            request.dbname.zip(request.tablename),
        ) {
            (Err(error), Some((database, table))) if error.kind() == ErrorKind::Unsupported => {
                TableName::new(&database, &table).in_catalog(catalog.as_deref())
            }
            (listed, _) => return listed,
        };
        let requests = self.requests.lock();
        let locks = requests.iter().flat_map(|(&lockid, tracked)| {
            // The times stay 0, for unknown: a client may send its heartbeats to another server.
            tracked
                .find_components(&name)
                .map(move |component| ShowLocksResponseElement {
                    lockid,
                    dbname: component.dbname.clone(),
                    tablename: component.tablename.clone(),
                    partname: component.partitionname.clone(),
                    state: match tracked.is_acquired.load(Ordering::Relaxed) {
                        true => LockState::ACQUIRED,
                        false => LockState::WAITING,
                    },
                    r#type: component.r#type,
                    user: tracked.request.user.clone(),
                    hostname: tracked.request.hostname.clone(),
                    agent_info: tracked.request.agent_info.clone(),
                    ..ShowLocksResponseElement::default()
                })
        });
        Ok(locks.collect())
    }

    /// The lock `id`, if it is held. A client may have taken it through another server.
    pub(super) async fn get_held_lock(&self, id: i64) -> Result<Option<ClientLock>> {
        let tracked = self.requests.lock().get(&id).cloned();
        let write = match &tracked {
            Some(tracked) => Some(tracked.writes.clone().read_owned().await),
            None => None,
        };
        let Some((service, backend_lock_id)) = self.resolve_lock(id, tracked).await? else {
            return Ok(None);
        };
        let state = match service.check_lock(backend_lock_id).await {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            response => response?.state,
        };
        Ok((state == LockState::ACQUIRED).then_some(ClientLock {
            backend_lock_id,
            _write: write,
        }))
    }

    pub(super) fn has_requests_in(&self, database: &DatabaseName) -> bool {
        let requests = self.requests.lock();
        let mut components = requests
            .values()
            .flat_map(|tracked| &tracked.request.component);
        components.any(|component| component.dbname.eq_ignore_ascii_case(database.database()))
    }

    /// A lock of any client that would block an exclusive lock on the table `name`.
    pub(super) async fn find_blocking_lock(&self, name: &TableName) -> Result<Option<ClientLock>> {
        self.find_table_lock(name, |tracked, name| {
            tracked.find_components(name).next().is_some()
        })
        .await
    }

    /// An exclusive lock on the whole table `name` that was requested on `connection`.
    pub(super) async fn find_connection_lock(
        &self,
        name: &TableName,
        connection: u64,
    ) -> Result<Option<ClientLock>> {
        let is_exclusive = |component: &LockComponent| {
            component.r#type == LockType::EXCLUSIVE && component.partitionname.is_none()
        };
        self.find_table_lock(name, |tracked, name| {
            tracked.connection == connection && tracked.find_components(name).any(is_exclusive)
        })
        .await
    }

    /// Hive's locks have no catalog, so a client requests the lock on `catalog.db.table` as that on
    /// `db.table`. The back end's listing tells whether those are the same lock there too.
    async fn find_table_lock(
        &self,
        name: &TableName,
        predicate: impl Fn(&TrackedLockRequest, &TableName) -> bool,
    ) -> Result<Option<ClientLock>> {
        let lock = self
            .find_held_lock(|tracked| predicate(tracked, name))
            .await?;
        if lock.is_some() || name.catalog().is_none() {
            return Ok(lock);
        }
        let unqualified = name.clone().in_catalog(None);
        let lock = self.find_held_lock(|tracked| predicate(tracked, &unqualified));
        let Some(lock) = lock.await? else {
            return Ok(None);
        };
        let request = ShowLocksRequest {
            dbname: Some(name.database().into()),
            ..ShowLocksRequest::default()
        };
        let service = self.store.lock_service(name.catalog())?;
        let listed = match service.list_locks(request).await {
            Err(error) if error.kind() == ErrorKind::Unsupported => return Ok(None),
            listed => listed?,
        };
        let is_same = listed
            .iter()
            .any(|other| other.lockid == lock.backend_lock_id);
        Ok(is_same.then_some(lock))
    }

    async fn find_held_lock(
        &self,
        predicate: impl Fn(&TrackedLockRequest) -> bool,
    ) -> Result<Option<ClientLock>> {
        // Checking a waiting request could grant it.
        let ids: Vec<i64> = self
            .requests
            .lock()
            .iter()
            .filter(|(_, tracked)| {
                tracked.is_acquired.load(Ordering::Relaxed) && predicate(tracked)
            })
            .map(|(id, _)| *id)
            .collect();
        for id in ids {
            if let Some(lock) = self.get_held_lock(id).await? {
                return Ok(Some(lock));
            }
        }
        Ok(None)
    }
}
