//! Opens connections, fails over between hosts, and validates idle connections.

use std::sync::Arc;
use std::time::Duration;

use metastore_core::backend::retry::AttemptError;
use metastore_core::backend::telemetry::{self, OpenConnection};
use metastore_core::{Error, ErrorKind, Result};
use metastore_thrift::Text;
use metastore_thrift::calls::GetStatus;
use tokio::time::{Instant, timeout};

use crate::connection::Connection;
use crate::hosts::{Host, Hosts};
use crate::impersonation::open_as_user;
use crate::methods::KnownMethods;
use crate::options::Options;

/// The age at which a call starts a new lookup of the servers, in the background.
const DISCOVERY_INTERVAL: Duration = Duration::from_secs(30);

/// The end and the result of a lookup of the servers.
type Lookup = (Instant, Result<()>);

pub(crate) struct PooledConnection {
    pub(crate) connection: Connection,
    /// `None` for the configured user.
    pub(crate) user: Option<Text>,
    pub(crate) idle_deadline: Option<Instant>,
    opened_at: Instant,
    failure_count_at_last_success: u64,
    is_new: bool,
    _gauge: OpenConnection,
}

impl PooledConnection {
    pub(crate) fn record_success(&mut self) {
        let host = &self.connection.host;
        self.failure_count_at_last_success = host.failure_count();
        // A successful connect is not enough: a proxy in front of a dead server also accepts.
        if std::mem::take(&mut self.is_new) {
            host.mark_healthy();
        }
    }
}

pub(crate) struct Connector {
    pub(crate) options: Arc<Options>,
    pub(crate) hosts: Hosts,
    pub(crate) known_methods: KnownMethods,
    /// The timeout for one host, short enough that a call can try every host.
    pub(crate) failover_timeout: Duration,
    /// Concurrent callers share one lookup.
    last_lookup: Arc<tokio::sync::Mutex<Option<Lookup>>>,
}

impl Connector {
    pub(crate) fn new(options: Arc<Options>) -> Self {
        let host_count = match options.discovery {
            Some(_) => 2,
            None => options.endpoints.len() as u32,
        };
        Self {
            hosts: Hosts::new(&options.endpoints),
            known_methods: KnownMethods::default(),
            failover_timeout: match host_count {
                2.. => (options.retry.timeout / 2 / host_count).min(options.connect_timeout),
                _ => options.connect_timeout,
            },
            last_lookup: Arc::default(),
            options,
        }
    }

    pub(crate) fn can_fail_over(&self) -> bool {
        self.options.endpoints.len() > 1 || self.options.discovery.is_some()
    }

    /// Returns only once `host` is unresponsive. A slow call is indistinguishable from a hung
    /// server, so this runs health checks on a separate connection.
    pub(crate) async fn wait_until_unresponsive(&self, host: &Arc<Host>) -> Error {
        while self.check_health(host).await {
            tokio::time::sleep(self.failover_timeout).await;
        }
        Error::new(ErrorKind::Unavailable, "the server is unresponsive")
    }

    /// Deprioritizes `host` for new connections, and invalidates its idle ones.
    pub(crate) fn record_host_failure(&self, host: &Host, error: &Error) {
        telemetry::record_server_failure(self.options.backend(), &host.endpoint, error);
        host.mark_failed();
        // The server may restart as another version.
        self.known_methods.clear();
    }

    async fn check_health(&self, host: &Arc<Host>) -> bool {
        let mut last = host.last_check.lock().await;
        if let Some((checked_at, is_healthy)) = *last
            && checked_at.elapsed() < self.failover_timeout
        {
            return is_healthy;
        }
        let check = async {
            let mut connection = Connection::open(host.clone(), self.options.clone()).await?;
            connection.call(GetStatus {}).await
        };
        let is_healthy = matches!(timeout(self.failover_timeout, check).await, Ok(Ok(_)));
        *last = Some((Instant::now(), is_healthy));
        is_healthy
    }

    /// Starts a lookup of the servers if the last one is old. If it fails, the known ones remain.
    pub(crate) fn refresh_stale_hosts(self: &Arc<Self>) {
        if self.options.discovery.is_some()
            && let Ok(mut last) = self.last_lookup.clone().try_lock_owned()
            && matches!(&*last, Some((ended_at, _)) if ended_at.elapsed() > DISCOVERY_INTERVAL)
        {
            let connector = self.clone();
            tokio::spawn(async move { *last = Some(connector.look_up_hosts().await) });
        }
    }

    /// Looks up the servers, unless a lookup has ended after `since`.
    pub(crate) async fn refresh_hosts(&self, since: Instant) -> Result<()> {
        let mut last = self.last_lookup.lock().await;
        match &*last {
            Some((ended_at, result)) if *ended_at > since => result.clone(),
            _ => last.insert(self.look_up_hosts().await).1.clone(),
        }
    }

    async fn look_up_hosts(&self) -> Lookup {
        let result = match &self.options.discovery {
            Some(discovery) => discovery.look_up().await.map(|mut endpoints| {
                if self.options.is_order_random {
                    fastrand::shuffle(&mut endpoints);
                }
                self.hosts.replace(&endpoints);
            }),
            None => Ok(()),
        };
        (Instant::now(), result)
    }

    async fn open(
        &self,
        host: &Arc<Host>,
        user: Option<&str>,
    ) -> Result<PooledConnection, AttemptError> {
        let open = async {
            match user {
                Some(user) => open_as_user(host, &self.options, user).await,
                None => Connection::open(host.clone(), self.options.clone()).await,
            }
        };
        let limit = self.failover_timeout;
        let connection = timeout(limit, open).await.map_err(|_| {
            let message = format!("cannot connect: timed out after {limit:?}");
            AttemptError::NotApplied(Error::new(ErrorKind::Unavailable, message))
        })??;
        Ok(PooledConnection {
            connection,
            user: user.map(Text::new),
            idle_deadline: None,
            opened_at: Instant::now(),
            failure_count_at_last_success: host.failure_count(),
            is_new: true,
            _gauge: OpenConnection::new(self.options.backend()),
        })
    }

    /// Tries each known server, and then those that a new lookup finds.
    pub(crate) async fn open_any(
        &self,
        user: Option<&str>,
    ) -> Result<PooledConnection, AttemptError> {
        let (started_at, mut tried, mut errors) = (Instant::now(), Vec::new(), Vec::new());
        for needs_lookup in [false, true] {
            if needs_lookup {
                errors.extend(self.refresh_hosts(started_at).await.err());
            }
            while let Some(host) = self.hosts.select_next(&tried) {
                let add_endpoint = |error: Error| error.with_endpoint(&host.endpoint);
                match self.open(&host, user).await {
                    Ok(connection) => return Ok(connection),
                    Err(AttemptError::NotApplied(error)) => {
                        self.record_host_failure(&host, &error);
                        errors.push(add_endpoint(error));
                    }
                    Err(other) => return Err(other.map(add_endpoint)),
                }
                tried.push(host.endpoint.clone());
            }
        }
        let combined = errors
            .into_iter()
            .reduce(|first, next| match next.endpoint() {
                Some(endpoint) => first.with_note(format!("{endpoint}: {}", next.message())),
                None => first.with_note(next.message()),
            });
        let no_server = || Error::new(ErrorKind::Unavailable, "no server is known");
        Err(AttemptError::NotApplied(combined.unwrap_or_else(no_server)))
    }

    /// Whether an idle connection can carry another call.
    pub(crate) fn check_reusable(&self, idle: &mut PooledConnection) -> bool {
        let (host, lifetime) = (&idle.connection.host, self.options.lifetime);
        // A reboot or firewall that broke one connection has silently broken the idle ones too.
        if idle.failure_count_at_last_success != host.failure_count()
            || host.is_removed()
            || lifetime.is_some_and(|lifetime| idle.opened_at.elapsed() > lifetime)
            || !idle.connection.move_to_current_runtime()
        {
            return false;
        }
        let is_alive = idle.connection.is_alive();
        if !is_alive {
            // The server may have restarted as another version.
            self.known_methods.clear();
        }
        is_alive
    }
}
