use std::fmt;
use std::sync::atomic::{AtomicBool, AtomicI32, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use metastore_core::backend::retry::Idempotency;
use metastore_core::backend::rules::check_user_name;
use metastore_core::config::Backend;
use metastore_core::listing::{BatchSizer, KeySupport, ListingState};
use metastore_core::{Config, Error, ErrorKind, LockContext, Result};
use metastore_thrift::calls::{GetCatalogs, GetPartitionNames};
use metastore_thrift::codec::{Header, RawDecoder, Sink, VisitorDecoder, Wire};
use metastore_thrift::schema::Method;
use metastore_thrift::{Bytes, Call, ExceptionKind, Text};

use crate::channel::{Channel, Request};
use crate::exceptions;
use crate::impersonation::Mechanism;
use crate::message::{Message, StaticRequest, TypedMessage};
use crate::options::Options;
use crate::receiver::{DecodingReceiver, Receiver};

/// A client of a Hive Metastore or of LAS. It implements [`Metastore`](metastore_core::Metastore).
///
/// Clones are cheap and share one pool of connections.
#[derive(Clone)]
pub struct HmsClient {
    pub(crate) inner: Arc<Inner>,
    pub(crate) lock_context: LockContext,
    /// The user to act as, in place of the configured one.
    user: Option<Text>,
}

pub(crate) struct Inner {
    channel: Channel,
    sequence: AtomicI32,
    pub(crate) listing_state: ListingState,
    pub(crate) batch_sizer: Arc<BatchSizer>,
    /// Whether `get_partitions_with_specs` has failed where another call succeeded.
    pub(crate) has_projection_failed: AtomicBool,
    #[cfg(feature = "las")]
    signer: Option<crate::las::Signer>,
}

impl HmsClient {
    /// A client that has opened its first connection.
    pub async fn connect(config: &Config) -> Result<Self> {
        let client = Self::new(config)?;
        let (channel, user) = (&client.inner.channel, client.user.as_deref());
        channel.open_first_connection(user).await?;
        Ok(client)
    }

    /// A client that connects on its first call.
    pub fn new(config: &Config) -> Result<Self> {
        let new_inner = |options: Options| {
            Ok::<_, Error>(Inner {
                listing_state: ListingState::new(KeySupport {
                    has_canonical_values: options.has_canonical_values,
                    has_text_null: !options.is_las,
                    ..KeySupport::default()
                }),
                batch_sizer: Arc::new(BatchSizer::new(options.batch_size, options.max_batch_size)),
                has_projection_failed: AtomicBool::new(false),
                channel: Channel::new(options),
                sequence: AtomicI32::new(1),
                #[cfg(feature = "las")]
                signer: None,
            })
        };
        let inner = Arc::new(match config.backend()? {
            Backend::Hms => new_inner(Options::new(config, None)?)?,
            #[cfg(feature = "las")]
            Backend::Las => {
                let signer = crate::las::Signer::new(config)?;
                let options = Options::new(
                    config,
                    Some(crate::las::get_default_endpoint(signer.region())?),
                )?;
                Inner {
                    signer: Some(signer),
                    ..new_inner(options)?
                }
            }
            #[cfg(not(feature = "las"))]
            Backend::Las => {
                return Err(crate::transport::missing_feature_error("LAS", "las"));
            }
            other => {
                let message = format!("the config is for {other}, not for a Thrift service");
                return Err(Error::invalid_config(message));
            }
        });
        let client = Self {
            inner,
            lock_context: LockContext::default(),
            user: None,
        };
        match config.env_var("HADOOP_PROXY_USER") {
            Some(user) if !client.options().is_las => (client.impersonate(&user))
                .map_err(|error| error.with_note("HADOOP_PROXY_USER is set")),
            _ => Ok(client),
        }
    }

    pub(crate) fn impersonate(&self, user: &str) -> Result<Self> {
        check_user_name(user)?;
        Mechanism::select(self.options())?;
        Ok(Self {
            user: Some(user.into()),
            ..self.clone()
        })
    }

    /// The owner of the objects that are created without one.
    pub(crate) fn get_owner(&self) -> Option<&str> {
        self.user.as_deref().or(self.options().user.as_deref())
    }

    /// Calls any Thrift method, exactly as given; see [`metastore_thrift::calls`]. The reply is
    /// decoded as it arrives. Pass `&call` to keep the arguments.
    pub fn call<C: Call>(&self, call: C) -> impl Future<Output = Result<C::Output>> + Send
    where
        C::Output: Send,
    {
        self.call_with_idempotency(Idempotency::of(C::METHOD), call)
    }

    /// Calls a method that returns a list and passes each element to `visit` as it is decoded, so
    /// the list is never held in memory. An interrupted reply is an error and is not retried.
    pub async fn call_each<T, C>(&self, call: C, visit: impl FnMut(T) + Send) -> Result<()>
    where
        T: Wire + Send,
        C: Call<Output = Vec<T>>,
    {
        let request = Request {
            may_resend: false,
            ..self.new_request(C::METHOD, Idempotency::of(C::METHOD))
        };
        let message = TypedMessage::new(C::METHOD, request.sequence, call.arguments());
        let visit = Mutex::new(visit);
        let mut receiver = DecodingReceiver::new(|| {
            VisitorDecoder::new(|element| {
                visit.lock().unwrap_or_else(PoisonError::into_inner)(element)
            })
        });
        self.send(request, &message, &mut receiver).await?;
        receiver
            .into_value()
            .ok_or_else(|| Error::null_result().with_operation(C::METHOD.name))
    }

    /// Like [`call`](Self::call), for a call whose idempotency depends on its arguments.
    pub(crate) async fn call_with_idempotency<C: Call<Output: Send>>(
        &self,
        idempotency: Idempotency,
        call: C,
    ) -> Result<C::Output> {
        self.send_call(self.new_request(C::METHOD, idempotency), call)
            .await
    }

    /// Like [`call`](Self::call), but a request whose reply is lost is not sent again.
    pub(crate) async fn call_once<C: Call<Output: Send>>(&self, call: C) -> Result<C::Output> {
        let mut request = self.new_request(C::METHOD, Idempotency::of(C::METHOD));
        request.may_resend = false;
        self.send_call(request, call).await
    }

    async fn send_call<C: Call<Output: Send>>(
        &self,
        request: Request<'_>,
        call: C,
    ) -> Result<C::Output> {
        let message = TypedMessage::new(C::METHOD, request.sequence, call.arguments());
        let mut receiver = DecodingReceiver::new(C::Decoder::default);
        self.send(request, &message, &mut receiver).await?;
        receiver.into_output(C::METHOD)
    }

    pub(crate) async fn call_binary(
        &self,
        method: &'static Method,
        arguments: &[u8],
    ) -> Result<Option<Bytes>> {
        let request = self.new_request(method, Idempotency::of(method));
        let mut message = Vec::new();
        Header::request(method, request.sequence).write(&mut message);
        message.put(arguments);
        let mut receiver = DecodingReceiver::new(RawDecoder::default);
        self.send(request, &message, &mut receiver).await?;
        Ok(receiver.into_value())
    }

    fn new_request(&self, method: &'static Method, idempotency: Idempotency) -> Request<'_> {
        Request {
            user: self.user.as_deref(),
            method,
            idempotency,
            sequence: self.inner.sequence.fetch_add(1, Ordering::Relaxed),
            may_resend: true,
        }
    }

    async fn send(
        &self,
        request: Request<'_>,
        message: &dyn Message,
        receiver: &mut dyn Receiver,
    ) -> Result<()> {
        match self.dispatch(request, message, receiver).await {
            Err(error) if request.method.name == GetPartitionNames::METHOD.name => {
                Err(self.remap_hive2_exception(error).await)
            }
            outcome => outcome,
        }
    }

    async fn dispatch(
        &self,
        request: Request<'_>,
        message: &dyn Message,
        receiver: &mut dyn Receiver,
    ) -> Result<()> {
        #[cfg(feature = "las")]
        if let Some(signer) = &self.inner.signer {
            let message = message.encode_and_write_prefix(None).into_owned();
            return Box::pin(signer.call(&self.inner.channel, request, message, receiver)).await;
        }
        let mut source = StaticRequest(message);
        self.inner.channel.run(request, &mut source, receiver).await
    }

    /// Hive 3 reassigned the field id of this method's `MetaException` to `NoSuchObjectException`.
    fn remap_hive2_exception(&self, error: Error) -> futures_util::future::BoxFuture<'_, Error> {
        Box::pin(async move {
            if error.kind() == ErrorKind::NotFound && matches!(self.has_catalogs().await, Ok(false))
            {
                return error
                    .with_kind(ErrorKind::Other)
                    .with_code(ExceptionKind::Meta.name());
            }
            error
        })
    }

    pub(crate) fn options(&self) -> &Options {
        &self.inner.channel.options
    }

    pub(crate) async fn has_catalogs(&self) -> Result<bool> {
        Ok(self.options().is_las || self.has_method(GetCatalogs {}).await?)
    }

    /// Whether the server has the method of `probe`, a read-only call that is sent on a cache miss.
    pub(crate) async fn has_method<C: Call<Output: Send>>(&self, probe: C) -> Result<bool> {
        let known = &self.inner.channel.pool.connector.known_methods;
        if let Some(has) = known.has(C::METHOD) {
            return Ok(has);
        }
        let has = match self.call(probe).await {
            Err(error) if error.kind() == ErrorKind::Unsupported => false,
            Err(error) if !exceptions::is_exception(&error) => return Err(error),
            _ => true,
        };
        known.record(C::METHOD, has);
        Ok(has)
    }

    /// Makes a call that not every version has. `None` means that the server lacks the method.
    pub(crate) async fn call_if_supported<C: Call<Output: Send>>(
        &self,
        call: C,
    ) -> Result<Option<C::Output>> {
        let known = &self.inner.channel.pool.connector.known_methods;
        if known.has(C::METHOD) == Some(false) {
            return Ok(None);
        }
        match self.call(call).await {
            Err(error) if error.kind() == ErrorKind::Unsupported => {
                known.record(C::METHOD, false);
                Ok(None)
            }
            outcome => outcome.map(Some),
        }
    }
}

impl fmt::Debug for HmsClient {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "HmsClient({})", self.inner.channel.pool.connector.hosts)
    }
}
