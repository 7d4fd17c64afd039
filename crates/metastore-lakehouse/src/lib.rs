//! The catalog's part in reading and writing tables of files.
//!
//! A [`Lakehouse`] joins a metastore to the storage that holds its tables. It
//! [resolves](Lakehouse::resolve) and [scans](Lakehouse::scan) a table for a reader,
//! [commits](Lakehouse::commit_partition) a partition, publishes a [`Batch`] of files,
//! [repairs](Lakehouse::repair) a table's partitions, and [syncs](Lakehouse::sync_hudi) a Hudi table.

mod batch;
mod commit;
mod encoding;
mod files;
mod hudi;
mod publish;
mod register;
mod repair;
mod resolve;
mod scan;
mod schema;
mod target;

use std::sync::Arc;

pub use batch::Batch;
pub use commit::CommitOptions;
pub use files::PartitionFiles;
pub use hudi::{HudiKind, HudiPartitions, HudiSyncOptions, HudiTable};
pub use repair::{RepairEvent, RepairOptions, RepairSummary};
pub use resolve::Resolved;
pub use scan::{DataFile, FileDescriptor, ScannedPartition};
pub use schema::spark::{has_spark_schema, replace_spark_columns};
pub use schema::{Field, Schema, SchemaSource};

pub use metastore_core::layout::{PartitionValue, TableFormat};
use metastore_core::storage::Storage;
use metastore_core::{LockOptions, Metastore};

/// A metastore, and the storage that holds its tables' files. Clones share both.
#[derive(Clone, Debug)]
pub struct Lakehouse {
    store: Arc<dyn Metastore>,
    storage: Arc<dyn Storage>,
    lock_options: LockOptions,
}

impl Lakehouse {
    /// Joins `store` to `storage`.
    pub fn new(store: Arc<dyn Metastore>, storage: Arc<dyn Storage>) -> Self {
        Self {
            store,
            storage,
            lock_options: LockOptions::default(),
        }
    }

    /// The metastore.
    pub fn store(&self) -> &Arc<dyn Metastore> {
        &self.store
    }

    /// The storage.
    pub fn storage(&self) -> &Arc<dyn Storage> {
        &self.storage
    }

    /// The options of the locks that it takes.
    pub fn lock_options(&self) -> LockOptions {
        self.lock_options
    }

    /// Sets the timeout, heartbeat interval and lease of the locks that it takes. They are always
    /// exclusive.
    #[must_use]
    pub fn with_lock_options(mut self, options: LockOptions) -> Self {
        self.lock_options = options.mode(metastore_thrift::model::LockType::EXCLUSIVE);
        self
    }
}
