//! The metastore's errors as iceberg-rust's.

use std::error::Error as _;

use iceberg::{Error, ErrorKind, NamespaceIdent, TableIdent};
use metastore::ErrorKind as StoreKind;

/// Whether `error` is from a write that may have been applied, or may yet be. Keep the files that
/// the write refers to, and load the table before you repeat it.
///
/// iceberg-rust has no kind for this, so such an error is `Unexpected`, and is never retryable.
pub fn is_outcome_unknown(error: &Error) -> bool {
    let cause = error.source().and_then(|source| source.downcast_ref());
    cause.is_some_and(|cause: &metastore::Error| cause.kind() == StoreKind::OutcomeUnknown)
}

/// An error with `message`, whose source is `cause`.
pub(crate) fn convert_error(cause: metastore::Error, message: impl Into<String>) -> Error {
    let kind = match cause.kind() {
        StoreKind::InvalidInput | StoreKind::InvalidConfig => ErrorKind::DataInvalid,
        StoreKind::Conflict => ErrorKind::CatalogCommitConflicts,
        StoreKind::Unsupported => ErrorKind::FeatureUnsupported,
        _ => ErrorKind::Unexpected,
    };
    Error::new(kind, message)
        .with_retryable(cause.is_retryable() || cause.kind() == StoreKind::Conflict)
        .with_source(cause)
}

/// The error of an attempt to `verb` a table.
pub(crate) fn convert_table_error(
    cause: metastore::Error,
    verb: &str,
    table: &TableIdent,
) -> Error {
    let message = format!("cannot {verb} the table {table}");
    match cause.kind() {
        StoreKind::NotFound => Error::new(ErrorKind::TableNotFound, message).with_source(cause),
        StoreKind::AlreadyExists => {
            Error::new(ErrorKind::TableAlreadyExists, message).with_source(cause)
        }
        _ => convert_error(cause, message),
    }
}

/// The error of an attempt to `verb` a namespace.
pub(crate) fn convert_namespace_error(
    cause: metastore::Error,
    verb: &str,
    namespace: &NamespaceIdent,
) -> Error {
    let message = format!("cannot {verb} the namespace {namespace}");
    let kind = match cause.kind() {
        StoreKind::NotFound => ErrorKind::NamespaceNotFound,
        StoreKind::AlreadyExists => ErrorKind::NamespaceAlreadyExists,
        StoreKind::Conflict => ErrorKind::PreconditionFailed,
        _ => return convert_error(cause, message),
    };
    Error::new(kind, message).with_source(cause)
}

/// Whether a write that failed in this way was certainly not applied. Hive can throw after it has
/// committed, and then repeat the call, so its other exceptions prove nothing.
pub(crate) fn is_rejection(error: &metastore::Error) -> bool {
    use StoreKind::{
        InvalidConfig, InvalidInput, PermissionDenied, TimedOut, Unauthenticated, Unavailable,
        Unsupported,
    };
    matches!(
        error.kind(),
        InvalidConfig
            | InvalidInput
            | PermissionDenied
            | TimedOut
            | Unauthenticated
            | Unavailable
            | Unsupported
    )
}
