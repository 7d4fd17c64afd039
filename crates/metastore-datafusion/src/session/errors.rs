//! DataFusion's errors as this library's.

use datafusion::error::DataFusionError;
use metastore::{Error, ErrorKind};

/// Converts an error of a [`Session`](crate::Session) or of a plan to one line with a kind. An
/// error of the metastore or the storage keeps its kind.
pub fn to_metastore_error(error: DataFusionError) -> Error {
    use DataFusionError as E;
    let root = error.find_root();
    let mut converted = match root {
        E::External(source) if let Some(original) = source.downcast_ref::<Error>() => {
            original.clone()
        }
        E::NotImplemented(message) => Error::unsupported(message),
        // The rest of DataFusion's message is the `Debug` text of the whole plan.
        E::Plan(message) if message.starts_with("Cannot execute pipeline breaking") => {
            return Error::unsupported(
                "the query sorts, aggregates or must otherwise keep all rows of an unbounded source",
            );
        }
        E::Plan(message) | E::Configuration(message) => Error::invalid_input(message),
        E::SQL(..) | E::SchemaError(..) => Error::invalid_input(root.message()),
        _ => Error::new(ErrorKind::Other, root.message()),
    };
    let chain = std::iter::successors(Some(&error as &dyn std::error::Error), |error| {
        error.source()
    });
    let contexts = chain.filter_map(|error| match error.downcast_ref() {
        Some(E::Context(context, _)) => Some(context),
        _ => None,
    });
    for context in contexts.collect::<Vec<_>>().into_iter().rev() {
        converted = converted.with_note(context);
    }
    converted
}
