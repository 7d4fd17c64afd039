//! The gateway's writes to a table that a client may have locked, and its compare-and-swap.
//!
//! A back end locks a table itself to move or delete its files. If a client holds that lock through
//! this server, the write must run under it, or it would deadlock with that client.

use std::ops::Deref;
use std::sync::Arc;

use metastore_core::{
    AlterOptions, DatabaseName, Error, ErrorKind, Feature, LockGuard, Metastore, MetastoreExt,
    Result, TableExt, TableName,
};
use metastore_thrift::model::Table;
use tokio::sync::OwnedMutexGuard;

use super::lock_queue::ClientLock;
use super::service::HiveService;

/// The store handle for one write. Keep it until the write has ended.
pub(super) struct TableWriter {
    store: Arc<dyn Metastore>,
    client_locks: Vec<ClientLock>,
    _serialization: Option<OwnedMutexGuard<()>>,
}

impl TableWriter {
    fn new(store: Arc<dyn Metastore>) -> Self {
        Self {
            store,
            client_locks: Vec::new(),
            _serialization: None,
        }
    }

    fn add_client_lock(&mut self, name: &TableName, lock: Option<ClientLock>) -> Result<()> {
        if let Some(lock) = lock {
            let guard = LockGuard::from_held_lock(&*self.store, name, lock.backend_lock_id)?;
            self.store = guard.immediate_store()?;
            self.client_locks.push(lock);
        }
        Ok(())
    }
}

impl Deref for TableWriter {
    type Target = dyn Metastore;

    fn deref(&self) -> &dyn Metastore {
        &*self.store
    }
}

impl HiveService {
    /// The store for a write that may move or delete files of the table `name`.
    pub(super) async fn begin_write(&self, name: &TableName) -> Result<TableWriter> {
        let mut writer = TableWriter::new(self.store.clone());
        writer.add_client_lock(name, self.locks.find_blocking_lock(name).await?)?;
        if !writer.client_locks.is_empty() {
            writer._serialization = Some(self.table_mutexes.lock_table(name).await);
        }
        Ok(writer)
    }

    /// The store for a drop of the database `name`, under the locks that clients hold on its tables.
    pub(super) async fn begin_database_write(&self, name: &DatabaseName) -> Result<TableWriter> {
        let mut writer = TableWriter::new(self.store.clone());
        if !self.locks.has_requests_in(name) {
            return Ok(writer);
        }
        for table in &self.store.uncached().list_tables(name).await? {
            let table = name.table(table);
            writer.add_client_lock(&table, self.locks.find_blocking_lock(&table).await?)?;
            // The back end confirms each lock as it reaches that table.
            writer.store = self.store.under_lock(writer.lock_context().clone());
        }
        Ok(writer)
    }

    /// Alters a table of the back end. If that cannot compare and swap, it is done here, under the
    /// table's lock: the caller's own, or else one that this waits for.
    pub(super) async fn alter_backend_table(
        &self,
        name: &TableName,
        table: Table,
        mut options: AlterOptions,
        connection: u64,
    ) -> Result<()> {
        let reported_lock_id = options.take_lock_id();
        let is_native = self.store.supports(Feature::CompareAndSwap).await?;
        let condition = options.expected.clone().filter(|_| !is_native);
        let new_name = table.full_name().in_catalog(name.catalog());
        let is_rename = new_name != *name;

        let mut writer = TableWriter::new(self.store.uncached());
        let mut own_guard = None;
        if condition.is_some() {
            options.make_condition_optional();
            let lock = match reported_lock_id {
                Some(Some(id)) => Some(self.locks.get_held_lock(id).await?.ok_or_else(|| {
                    Error::new(ErrorKind::Conflict, format!("the lock {id} is not held"))
                })?),
                Some(None) => None,
                None => self.locks.find_connection_lock(name, connection).await?,
            };
            if lock.is_none() {
                writer.store = own_guard
                    .insert(self.store.lock(name).await?)
                    .immediate_store()?;
            }
            writer.add_client_lock(name, lock)?;
        } else if is_rename {
            writer.add_client_lock(name, self.locks.find_blocking_lock(name).await?)?;
        }
        // Without the table's lock a rename may wait for it, and must not block its holder.
        if !is_rename || writer.lock_context().lock_id(name).is_some() {
            writer._serialization = Some(self.table_mutexes.lock_table(name).await);
        }
        if is_rename {
            writer.add_client_lock(&new_name, self.locks.find_blocking_lock(&new_name).await?)?;
        }

        let write = async {
            if let Some((key, value)) = condition
                && let stored = writer.get_table(name).await?
                && let stored = stored.parameters().get(&key)
                && stored != Some(&value)
            {
                // Iceberg's Java client retries its commit only if the message has Hive's words.
                let stored = stored.unwrap_or("null");
                let message =
                    format!("The parameter value for key '{key}' is '{stored}', not '{value}'");
                return Err(Error::new(ErrorKind::Conflict, message));
            }
            writer.alter_table_opts(name, table, &options).await
        };
        let result = write.await;
        if let Some(guard) = own_guard {
            // Nothing is staged in the lock, so a failed release does not change the outcome.
            _ = guard.release().await;
        }
        result
    }
}
