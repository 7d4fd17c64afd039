//! Tests of the public API.

mod config;
#[cfg(all(feature = "jceks", feature = "sql", feature = "yaml"))]
mod config_dialects;
mod config_files;
mod errors;
mod filters;
mod layout;
mod names;
mod plans;
mod redact;
mod support;
mod types;
