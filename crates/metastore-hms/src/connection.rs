use std::io;
use std::sync::Arc;
use std::time::Duration;

use bytes::{Buf, BytesMut};
use metastore_core::backend::retry::AttemptError;
use metastore_core::{Error, ErrorKind};
use metastore_thrift::codec::DecodeError;
use metastore_thrift::schema::Method;
use metastore_thrift::{Call, Exception, ExceptionKind};
use tokio::runtime;

use crate::hosts::Host;
use crate::message::{Message, TypedMessage};
use crate::options::Options;
use crate::receiver::{DecodingReceiver, Receiver};
use crate::transport::{self, ClassifiedIoError, MISMATCH_HINT, Transport, reply_too_large};

/// A receive buffer that has grown beyond this size is freed after the call.
const MAX_IDLE_BUFFER: usize = 1 << 20;
/// Hive 2 and 3 write a reply 1 KB at a time, and waking for each write costs more than decoding it.
/// After so many small reads of one reply, each is followed by a delay in which more data arrives.
const MAX_SMALL_READ_COUNT: usize = 256;
const SMALL_READ_SIZE: usize = 8 << 10;
const READ_DELAY: Duration = Duration::from_millis(1);

type Reply<C> = Result<Option<<C as Call>::Output>, Exception>;

/// A connection that carries one call at a time.
pub(crate) struct Connection {
    pub(crate) host: Arc<Host>,
    options: Arc<Options>,
    /// Taken for a call and restored only after the complete reply. A failed or cancelled call
    /// therefore closes the connection, and no other caller can receive its reply.
    transport: Option<Box<dyn Transport>>,
    buffer: BytesMut,
    has_replied: bool,
    /// Whether the last request may have been fully sent. A server cannot apply a partial request.
    has_sent: bool,
    /// Only the runtime that opened a socket wakes its readers.
    runtime: runtime::Id,
}

impl Connection {
    /// A connection of the configured user.
    pub(crate) async fn open(host: Arc<Host>, options: Arc<Options>) -> Result<Self, AttemptError> {
        let mut connection = Self::open_with(host, options.clone(), &options.transport).await?;
        if let Some(identity) = &options.identity {
            // As in Hive's client, a server that rejects the user name is still used.
            _ = connection.call_during_login(identity).await?;
        }
        Ok(connection)
    }

    /// A connection over `transport`, on which no call has been made.
    pub(crate) async fn open_with(
        host: Arc<Host>,
        options: Arc<Options>,
        transport: &transport::Options,
    ) -> Result<Self, AttemptError> {
        Ok(Self {
            transport: Some(transport.open(&host.endpoint).await?),
            host,
            options,
            buffer: BytesMut::new(),
            has_replied: false,
            has_sent: false,
            runtime: runtime::Handle::current().id(),
        })
    }

    /// Makes one attempt of a call.
    pub(crate) async fn call<C: Call<Output: Send>>(
        &mut self,
        call: C,
    ) -> Result<Reply<C>, AttemptError> {
        let message = TypedMessage::new(C::METHOD, 0, call.arguments());
        let mut receiver = DecodingReceiver::new(C::Decoder::default);
        let reply = self.exchange(C::METHOD, 0, &message, &mut receiver).await?;
        Ok(reply.map(|()| receiver.into_value()))
    }

    /// Like [`call`](Self::call). The caller's own request has not been sent, however this fails.
    pub(crate) async fn call_during_login<C: Call<Output: Send>>(
        &mut self,
        call: C,
    ) -> Result<Reply<C>, AttemptError> {
        self.call(call).await.map_err(|failure| match failure {
            AttemptError::ResponseLost(error) | AttemptError::InvalidResponse(error) => {
                AttemptError::NotApplied(error)
            }
            other => other,
        })
    }

    /// False once a call on it has failed or been dropped.
    pub(crate) fn is_open(&self) -> bool {
        self.transport.is_some()
    }

    pub(crate) fn is_alive(&self) -> bool {
        self.transport.as_ref().is_some_and(|open| open.is_alive())
    }

    /// Registers the socket with the caller's runtime, since its own may be idle or gone. False
    /// if that cannot be done.
    pub(crate) fn move_to_current_runtime(&mut self) -> bool {
        let current = runtime::Handle::current().id();
        if std::mem::replace(&mut self.runtime, current) == current {
            return true;
        }
        let tcp = self.transport.as_mut().and_then(|open| open.tcp_mut());
        tcp.is_some_and(|tcp| {
            let copy = socket2::SockRef::from(&*tcp).try_clone();
            let moved = copy.and_then(|copy| tokio::net::TcpStream::from_std(copy.into()));
            moved.map(|moved| *tcp = moved).is_ok()
        })
    }

    /// Sends `message` and feeds the reply to `receiver`.
    pub(crate) async fn exchange(
        &mut self,
        method: &'static Method,
        sequence: i32,
        message: &dyn Message,
        receiver: &mut dyn Receiver,
    ) -> Result<Result<(), Exception>, AttemptError> {
        let Some(mut transport) = self.transport.take() else {
            let error = Error::new(ErrorKind::Unavailable, "the connection is closed");
            return Err(AttemptError::NotApplied(error));
        };
        self.has_sent = transport.tcp_mut().is_none();
        let remainder = message.encode_and_write_prefix(transport.raw_socket());
        transport
            .send(&remainder)
            .await
            .map_err(|error| self.classify_io_error(error))?;
        drop(remainder);
        self.has_sent = true;
        receiver.start_attempt(method, sequence, self.options.max_message_size);
        let mut small_read_count = 0;
        let outcome = loop {
            if method.oneway {
                break Ok(());
            }
            let pending_size = self.buffer.len();
            transport
                .receive(&mut self.buffer)
                .await
                .map_err(|error| self.classify_io_error(error))?;
            // Through TLS, SASL or HTTP, a small read does not show that the socket is drained.
            let is_small_read = self.buffer.len() - pending_size < SMALL_READ_SIZE
                && transport.raw_socket().is_some();
            let used = receiver
                .feed(&self.buffer)
                .map_err(|error| self.classify_decode_error(error))?;
            self.buffer.advance(used);
            if let Some(outcome) = receiver.take_outcome() {
                break outcome;
            }
            small_read_count += usize::from(is_small_read);
            if is_small_read && small_read_count > MAX_SMALL_READ_COUNT {
                tokio::time::sleep(READ_DELAY).await;
            }
        };
        self.has_replied = true;
        let is_desynchronized = outcome
            .as_ref()
            .is_err_and(|exception| exception.kind == ExceptionKind::PROTOCOL_ERROR);
        if self.buffer.is_empty() && !is_desynchronized {
            self.transport = Some(transport);
        }
        if self.buffer.try_reclaim(MAX_IDLE_BUFFER) {
            self.buffer = BytesMut::new();
        }
        Ok(outcome)
    }

    fn classify_io_error(&self, cause: io::Error) -> AttemptError {
        let cause = match ClassifiedIoError::of(cause) {
            Ok(failure) => return failure,
            Err(cause) => cause,
        };
        let kind = if cause.kind() == io::ErrorKind::InvalidData {
            ErrorKind::Protocol
        } else {
            ErrorKind::Unavailable
        };
        let mut error = Error::new(kind, cause.to_string()).with_source(cause);
        if !self.buffer.is_empty() {
            error = error.with_note("the reply was truncated");
        } else if !self.has_replied && !self.options.is_las {
            error = error.with_note(MISMATCH_HINT);
        }
        self.classify_interruption(error)
    }

    /// Classifies an `error` that interrupted an exchange, by whether the request was sent.
    pub(crate) fn classify_interruption(&self, error: Error) -> AttemptError {
        if self.has_sent {
            AttemptError::ResponseLost(error)
        } else {
            AttemptError::NotApplied(error)
        }
    }

    fn classify_decode_error(&self, cause: DecodeError) -> AttemptError {
        let error = Error::from(cause);
        match cause {
            DecodeError::TooLarge(limit) => reply_too_large(limit),
            DecodeError::NotThrift(_) if !self.has_replied => {
                AttemptError::ResponseLost(error.with_note(MISMATCH_HINT))
            }
            DecodeError::TooDeep => AttemptError::InvalidResponse(error),
            _ => AttemptError::ResponseLost(error),
        }
    }
}
