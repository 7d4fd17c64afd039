//! An iceberg-rust catalog over Hive Metastore, LAS and DLF.
//!
//! [`IcebergCatalog`] implements [`iceberg::Catalog`], and stores tables as Java's `HiveCatalog`
//! does. Build one with [`IcebergCatalog::connect`] or [`IcebergCatalogBuilder`]. The repository's
//! `docs/iceberg.md` has a complete example.

mod builder;
mod catalog;
mod commit;
mod create;
mod drop;
mod entry;
mod error;
mod metadata;
mod namespace;
mod purge;
mod rename;
mod settings;
mod storage;
mod tables;
mod types;

pub use builder::IcebergCatalogBuilder;
pub use catalog::IcebergCatalog;
pub use error::is_outcome_unknown;
pub use storage::FileStorage;
pub use types::to_hive_type;
pub use {iceberg, metastore};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/iceberg.md")]
mod iceberg_page {}
