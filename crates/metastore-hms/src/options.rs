//! The client's settings, and the keys that they come from.

use std::num::NonZeroUsize;
use std::time::Duration;

use metastore_core::backend::retry::RetryPolicy;
use metastore_core::backend::rules::get_user;
use metastore_core::config::{Backend, Endpoint, keys};
use metastore_core::{Config, Result, listing};
use metastore_thrift::Text;
use metastore_thrift::calls::SetUgi;

use crate::discovery::Discovery;
use crate::keys::{MAX_MESSAGE_SIZE, STATISTICS_ENGINE, TIMEOUT, hive_key};
use crate::transport;

const CONNECT_TIMEOUT: &[&str] = hive_key!(
    "client.connection.timeout",
    "hive.metastore.thrift.client.connect-timeout",
    "hive.metastore-timeout"
);
const LIFETIME: &[&str] = hive_key!("client.socket.lifetime");
const RETRIES: &[&str] = hive_key!(
    "connect.retries",
    "hive.metastore.thrift.client.max-retries"
);
const RETRY_DELAY: &[&str] = hive_key!(
    "client.connect.retry.delay",
    "hive.metastore.thrift.client.min-backoff-delay"
);
const MAX_BACKOFF: &[&str] = &["hive.metastore.thrift.client.max-backoff-delay"];
/// Trino tries its URIs in order.
const TRINO_URIS: &[&str] = &["hive.metastore.uri"];
const URI_SELECTION: &[&str] = &[
    "metastore.thrift.uri.selection",
    "hive.metastore.uri.selection",
];
const BATCH_SIZE: &[&str] = hive_key!("batch.retrieve.max");
const CANONICAL_VALUES: &[&str] = &["metastore.client.assume.canonical.values"];
const WRITE_BATCH_SIZE: &[&str] = &["metastore.client.write.batch.size"];
const WRITE_CONCURRENCY: &[&str] = &["metastore.client.write.concurrency"];
const SET_UGI: &[&str] = hive_key!("execute.setugi");
const CATALOG: &[&str] = &[
    "metastore.catalog.default",
    "las.catalog-name",
    "hive.metastore.thrift.catalog-name",
];
const POOL_RESERVE: &[&str] = &["metastore.client.pool.reserve"];
const POOL_SIZE: &[&str] = &["metastore.client.pool.size"];
const IDLE_TIMEOUT: &[&str] = &["metastore.client.pool.user.idle.timeout"];
const GROUPS: &[&str] = &["metastore.client.groups"];

#[derive(Clone, Debug)]
pub(crate) struct Options {
    pub(crate) is_las: bool,
    /// In the order in which they are tried. Empty with `discovery`.
    pub(crate) endpoints: Vec<Endpoint>,
    pub(crate) discovery: Option<Discovery>,
    pub(crate) is_order_random: bool,
    pub(crate) transport: transport::Options,
    pub(crate) identity: Option<SetUgi>,
    /// The owner of the objects that are created without one.
    pub(crate) user: Option<String>,
    pub(crate) retry: RetryPolicy,
    pub(crate) connect_timeout: Duration,
    pub(crate) lifetime: Option<Duration>,
    /// How long an impersonated user's connection stays open between calls.
    pub(crate) idle_timeout: Duration,
    pub(crate) pool_size: usize,
    /// The maximum number of connections beyond `pool_size`, for lock heartbeats and releases.
    pub(crate) pool_reserve: u16,
    pub(crate) max_message_size: usize,
    pub(crate) batch_size: usize,
    /// The size to which a batch of partitions can grow on a fast server.
    pub(crate) max_batch_size: usize,
    /// The limit of a filtered call for partitions. The rest are fetched by name.
    pub(crate) max_filtered_count: usize,
    /// A projected call has no limit, so it is filtered only on tables of up to this many partitions.
    pub(crate) max_projected_count: usize,
    pub(crate) has_canonical_values: bool,
    pub(crate) write_batch_size: usize,
    pub(crate) write_concurrency: usize,
    /// For Hive 4, which serializes the adds and alters of a table, but not its drops.
    pub(crate) drop_concurrency: usize,
    pub(crate) statistics_engine: Option<Text>,
    pub(crate) catalog: Option<Text>,
}

impl Options {
    /// `default_endpoint` is used when the config has no URI.
    pub(crate) fn new(config: &Config, default_endpoint: Option<Endpoint>) -> Result<Self> {
        let is_las = config.backend()? == Backend::Las;
        let get_count = |key| config.get_number::<NonZeroUsize>(key);
        // In Hive, a timeout of zero means no timeout.
        let zero_to_max = |time: Duration| if time.is_zero() { Duration::MAX } else { time };
        let max_message_size = config
            .get_parsed(MAX_MESSAGE_SIZE, parse_size)?
            .unwrap_or(1 << 30);
        let transport = transport::Options::new(config, max_message_size)?;
        let retry_delay = config.get_duration(RETRY_DELAY)?;
        let max_delay = config.get_duration(MAX_BACKOFF)?.or(retry_delay);
        let discovery = Discovery::from_config(config)?;
        let selection =
            config.get_enum(URI_SELECTION, &[("RANDOM", true), ("SEQUENTIAL", false)])?;
        let timeout = config.get_duration(TIMEOUT)?;
        let batch_size = get_count(BATCH_SIZE)?.map(NonZeroUsize::get);
        let sets_ugi = !is_las && transport.uses_set_ugi();
        let mut endpoints = match discovery {
            Some(_) => Vec::new(),
            None => get_endpoints(config, default_endpoint)?,
        };
        let is_order_random = selection.unwrap_or(!config.contains(TRINO_URIS));
        if is_order_random {
            fastrand::shuffle(&mut endpoints);
        }
        Ok(Self {
            is_las,
            endpoints,
            discovery,
            is_order_random,
            transport,
            user: get_user(config)?,
            identity: if sets_ugi {
                build_set_ugi(config)?
            } else {
                None
            },
            retry: RetryPolicy::new()
                .retries(config.get_number(RETRIES)?.unwrap_or(3))
                .max_delay(max_delay.unwrap_or(Duration::from_secs(1)))
                .reconnect_delay(retry_delay.unwrap_or_default())
                .timeout(timeout.map_or(Duration::from_secs(600), zero_to_max)),
            connect_timeout: config
                .get_duration(CONNECT_TIMEOUT)?
                .map_or(Duration::from_secs(10), zero_to_max),
            lifetime: config
                .get_duration(LIFETIME)?
                .filter(|lifetime| !lifetime.is_zero()),
            idle_timeout: config
                .get_duration(IDLE_TIMEOUT)?
                .unwrap_or(Duration::from_secs(60)),
            pool_size: get_count(POOL_SIZE)?.map_or(64, |size| size.get().min(u16::MAX.into())),
            pool_reserve: config.get_number(POOL_RESERVE)?.unwrap_or(64),
            max_message_size,
            batch_size: batch_size.unwrap_or(listing::BATCH_SIZE),
            max_batch_size: batch_size.unwrap_or(1_000),
            max_filtered_count: batch_size.unwrap_or(5_000),
            max_projected_count: batch_size.unwrap_or(100_000),
            has_canonical_values: config.get_bool(CANONICAL_VALUES)?.unwrap_or(false),
            write_batch_size: get_count(WRITE_BATCH_SIZE)?.map_or(2000, NonZeroUsize::get),
            write_concurrency: get_count(WRITE_CONCURRENCY)?.map_or(1, NonZeroUsize::get),
            drop_concurrency: get_count(WRITE_CONCURRENCY)?.map_or(3, NonZeroUsize::get),
            statistics_engine: config.get_string(STATISTICS_ENGINE)?.map(Text::new),
            catalog: config
                .get_string(CATALOG)?
                .map(|catalog| catalog.to_lowercase().into()),
        })
    }

    pub(crate) fn backend(&self) -> Backend {
        if self.is_las {
            Backend::Las
        } else {
            Backend::Hms
        }
    }
}

fn get_endpoints(config: &Config, default: Option<Endpoint>) -> Result<Vec<Endpoint>> {
    let mut endpoints = config.uris()?;
    if endpoints.is_empty() {
        endpoints.push(default.ok_or_else(|| config.missing_key_error(keys::URIS))?);
    }
    Ok(endpoints)
}

fn build_set_ugi(config: &Config) -> Result<Option<SetUgi>> {
    if config.get_bool(SET_UGI)? == Some(false) {
        return Ok(None);
    }
    let groups = config.get_string(GROUPS)?.unwrap_or_default();
    let groups = groups.split(',').map(str::trim);
    Ok(get_user(config)?.map(|user| SetUgi {
        user_name: Some(user.into()),
        group_names: Some(groups.filter(|group| !group.is_empty()).collect()),
    }))
}

/// Hive's sizes: a whole number of bytes, or of kb, mb or gb. Thrift's own limit is 2 GiB,
/// which -1 and 0 stand for.
fn parse_size(text: &str) -> Result<usize, &'static str> {
    const EXPECTED: &str = "expected a size such as 104857600 or 100mb";
    const MAX_SIZE: usize = i32::MAX as usize;
    let negative = text.strip_prefix('-');
    let text = negative.unwrap_or(text);
    let unit = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let digits = &text[..text.len() - unit.len()];
    let shift = match unit.trim().to_ascii_lowercase().as_str() {
        "" | "b" | "bytes" => 0,
        "kb" => 10,
        "mb" => 20,
        "gb" => 30,
        _ => return Err(EXPECTED),
    };
    match (negative, digits.parse::<usize>()) {
        (None, Ok(0)) | (Some(_), Ok(1)) => Ok(MAX_SIZE),
        (None, Ok(number)) => Ok(number.saturating_mul(1 << shift).min(MAX_SIZE)),
        _ => Err(EXPECTED),
    }
}
