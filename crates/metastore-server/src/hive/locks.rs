//! Locks and notifications.

use metastore_core::{DEFAULT_CATALOG, DatabaseName, ErrorKind, MetastoreExt};
use metastore_thrift::model::{LockRequest, NotificationEvent, NotificationEventRequest};
use metastore_thrift::{ExceptionKind, StringList, Text, calls};

use super::route::{new, routes, to_limit};
use super::service::HiveService;
use crate::error::{CallResult, ResultExt};

/// How many events are read from the store at a time.
const PAGE_SIZE: usize = 1000;

impl HiveService {
    /// Removes the catalog prefixes from `request`, fills in its defaults, and returns its catalog.
    pub fn normalize_lock_request(&self, request: &mut LockRequest) -> Option<Text> {
        let mut catalog = None;
        for component in &mut request.component {
            let [parsed_catalog, database] = self.split_catalog(None, component.dbname.clone());
            (catalog, component.dbname) = (parsed_catalog, database.unwrap_or_default());
        }
        request.agent_info.get_or_insert("Unknown".into());
        catalog
    }

    /// A store without notifications has no events, like a Hive without a listener.
    async fn list_events(
        &self,
        request: &NotificationEventRequest,
    ) -> CallResult<Vec<NotificationEvent>> {
        let max_count = to_limit(request.max_events).filter(|max| *max > 0);
        let max_count = max_count.unwrap_or(usize::MAX);
        let (mut events, mut last_id) = (Vec::new(), request.last_event);
        while events.len() < max_count {
            let size = PAGE_SIZE.min(max_count - events.len());
            let page = self.store.events_after(last_id, size).await;
            let page = page.default_on(ErrorKind::Unsupported)?;
            let is_last = page.len() < size;
            last_id = page.last().map_or(last_id, |event| event.event_id);
            events.extend(
                page.into_iter()
                    .filter(|event| matches_request(event, request)),
            );
            if is_last {
                break;
            }
        }
        // Hive names the default catalog too.
        for event in events.iter_mut().filter(|event| event.cat_name.is_none()) {
            let database = event.db_name.as_deref().map(DatabaseName::new);
            event.cat_name = database.and_then(|database| self.get_reply_catalog(&database));
        }
        Ok(events)
    }
}

fn matches_request(event: &NotificationEvent, request: &NotificationEventRequest) -> bool {
    let equals = |expected: &Option<Text>, name: Option<&str>| {
        let expected = expected.as_ref().filter(|expected| !expected.is_empty());
        expected.is_none_or(|expected| name.is_some_and(|name| name.eq_ignore_ascii_case(expected)))
    };
    let contains = |list: &Option<StringList>, name: Option<&str>| {
        let list = list.as_ref().filter(|list| !list.is_empty());
        list.map(|list| {
            list.iter()
                .any(|item| name.is_some_and(|name| name.eq_ignore_ascii_case(item)))
        })
    };
    equals(
        &request.cat_name,
        event.cat_name.as_deref().or(Some(DEFAULT_CATALOG)),
    ) && equals(&request.db_name, event.db_name.as_deref())
        && contains(&request.table_names, event.table_name.as_deref()) != Some(false)
        && contains(&request.event_type_list, Some(&event.event_type)) != Some(false)
        && contains(&request.event_type_skip_list, Some(&event.event_type)) != Some(true)
}

routes! { |hive, session|
    Lock { rqst: Some(mut request) } => {
        let catalog = hive.normalize_lock_request(&mut request);
        hive.locks.request_lock(catalog, request, session.connection).await?
    },
    CheckLock { rqst: Some(rqst) } => hive.locks.check_lock(rqst.lockid).await?,
    Unlock { rqst: Some(rqst) } => hive.locks.unlock(rqst.lockid).await?,
    Heartbeat { ids: Some(ids) } => {
        if let Some(id) = ids.lockid.filter(|id| *id != 0) {
            hive.locks.heartbeat_lock(id).await?;
        }
        if let Some(id) = ids.txnid.filter(|id| *id != 0) {
            let ids = Some(new!(HeartbeatRequest { txnid: Some(id) }));
            hive.store.call(calls::Heartbeat { ids }).await?;
        }
    },
    ShowLocks { rqst: Some(mut request) } => {
        let mut catalog = None;
        hive.normalize_catalog(&mut catalog, &mut request.dbname);
        let locks = hive.locks.list_locks(catalog, request);
        let locks = locks.await.raise_on(ErrorKind::Unsupported, ExceptionKind::UNKNOWN_METHOD)?;
        new!(ShowLocksResponse { locks: Some(locks) })
    },

    GetCurrentNotificationEventId {} => {
        let event_id = hive.store.current_event_id().await.default_on(ErrorKind::Unsupported)?;
        new!(CurrentNotificationEventId { event_id })
    },
    GetNextNotification { rqst: Some(rqst) } => {
        new!(NotificationEventResponse { events: hive.list_events(&rqst).await? })
    },
    GetNotificationEventsCount { rqst: Some(request) } => {
        let events = hive.list_events(&new!(NotificationEventRequest {
            last_event: request.from_event_id,
            cat_name: request.cat_name,
            db_name: Some(request.db_name),
            table_names: request.table_names
        })).await?;
        let last_id = request.to_event_id.unwrap_or(i64::MAX);
        let count = events.partition_point(|event| event.event_id <= last_id) as i64;
        let events_count = count.min(request.limit.unwrap_or(i64::MAX));
        new!(NotificationEventsCountResponse { events_count })
    },
}
