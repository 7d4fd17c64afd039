//! Numbers an operation's calls to the metastore and the storage, and disturbs one of them.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use futures_util::future::BoxFuture;
use metastore::backend::prelude::*;
use metastore::storage::{FileInfo, LocalStorage, Location, Storage};
use metastore::{ErrorKind, Layer, async_trait};

pub(crate) enum Disturbance {
    /// The call fails without effect.
    Failure,
    /// A write is applied, and its reply is lost.
    LostReply,
    /// Another client acts before the call.
    Concurrent(Box<dyn Fn() -> BoxFuture<'static, ()> + Send + Sync>),
}

/// A `Layer`, and a `Storage` of local files.
#[derive(Clone)]
pub(crate) struct Steps {
    disturbance: Arc<Disturbance>,
    disturbed_index: usize,
    count: Arc<AtomicUsize>,
}

impl Steps {
    pub(crate) fn new(disturbance: Disturbance, disturbed_index: usize) -> Self {
        Self {
            disturbance: Arc::new(disturbance),
            disturbed_index,
            count: Arc::default(),
        }
    }

    pub(crate) fn was_disturbed(&self) -> bool {
        self.count.load(SeqCst) > self.disturbed_index
    }

    async fn run<T>(&self, is_write: bool, call: impl Future<Output = Result<T>>) -> Result<T> {
        if self.count.fetch_add(1, SeqCst) != self.disturbed_index {
            return call.await;
        }
        match &*self.disturbance {
            Disturbance::Concurrent(act) => {
                act().await;
                call.await
            }
            Disturbance::LostReply if is_write => call
                .await
                .and(Err(Error::new(ErrorKind::OutcomeUnknown, "injected"))),
            _ => Err(Error::new(ErrorKind::Unavailable, "injected")),
        }
    }
}

impl std::fmt::Debug for Steps {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Steps").finish_non_exhaustive()
    }
}

macro_rules! implement_layer {
    ($($is_write:literal $name:ident($inner:ident $(, $argument:ident: $ty:ty)*) -> $output:ty;)*) => {
        #[async_trait]
        impl Layer for Steps {$(
            async fn $name(&self, inner: &dyn $inner, $($argument: $ty),*) -> Result<$output> {
                self.run($is_write, inner.$name($($argument),*)).await
            }
        )*}
    };
}

implement_layer! {
    false get_database(Metastore, name: &DatabaseName) -> Database;
    false get_table(Metastore, name: &TableName) -> Table;
    false list_tables_opts(Metastore, name: &DatabaseName, query: &TableQuery) -> StringList;
    false request_lock(LockService, request: LockRequest) -> LockResponse;
    true create_table(Metastore, table: Table) -> ();
    true alter_table_opts(Metastore, name: &TableName, table: Table, options: &AlterOptions) -> ();
    true drop_table_opts(Metastore, name: &TableName, options: DropOptions) -> ();
}

macro_rules! implement_storage {
    ($($is_write:literal $name:ident($($argument:ident: $ty:ty),*) -> $output:ty;)*) => {
        #[async_trait]
        impl Storage for Steps {
            fn supports_location(&self, location: &Location) -> bool {
                LocalStorage.supports_location(location)
            }

            $(async fn $name(&self, $($argument: $ty),*) -> Result<$output> {
                self.run($is_write, LocalStorage.$name($($argument),*)).await
            })*
        }
    };
}

implement_storage! {
    false exists(location: &Location) -> bool;
    false list(directory: &Location) -> Vec<FileInfo>;
    false read(file: &Location) -> Vec<u8>;
    true write(file: &Location, contents: Vec<u8>) -> ();
    true create_dir(directory: &Location) -> ();
    true delete_file(file: &Location) -> ();
    true delete_dir(directory: &Location) -> ();
    true move_file(from: &Location, to: &Location) -> ();
    true move_dir(from: &Location, to: &Location) -> ();
}
