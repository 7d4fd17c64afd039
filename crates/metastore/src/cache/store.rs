//! For each operation: its cache key, the scopes that it invalidates, or that it is only forwarded.

use std::sync::Arc;

use async_trait::async_trait;
use futures_util::{StreamExt, TryStreamExt, stream};
use metastore_thrift::model::{Catalog, ColumnStatisticsObj, Database, Function, Partition, Table};
use metastore_thrift::{StringList, Text};

use super::CachedStore;
use super::invalidator::Invalidator;
use super::keys::{CacheKey, TableCacheKey};
use metastore_core::{
    AddOptions, AlterOptions, CacheScope, Constraint, DatabaseName, DropOptions, EventService,
    Feature, FunctionName, LockContext, LockService, Metastore, MetastoreExt, NamePattern,
    PartitionQuery, PartitionStatistics, PartitionStream, Result, TableName, TableQuery,
    ThriftService,
};
use metastore_core::{PartitionFields, TableExt};

fn database_scope(name: impl Into<DatabaseName>) -> CacheScope {
    CacheScope::Database(name.into())
}

fn table_scope(name: impl Into<TableName>) -> CacheScope {
    CacheScope::Table(name.into())
}

/// Implements the trait from three lists of methods.
macro_rules! implement_store {
    (
        forwarded { $($call:ident($($call_arg:ident: $call_ty:ty),*) -> $call_output:ty;)* }
        cached { $($read:ident($($read_arg:ident: $read_ty:ty),*) -> $value:ty => $key:expr;)* }
        invalidating { $($write:ident($($arg:ident: $ty:ty),*) -> $output:ty => $scopes:expr;)* }
    ) => {
        #[async_trait]
        impl Metastore for CachedStore {
            $(async fn $call(&self, $($call_arg: $call_ty),*) -> Result<$call_output> {
                self.inner.$call($($call_arg),*).await
            })*

            $(async fn $read(&self, $($read_arg: $read_ty),*) -> Result<$value> {
                // Not through `read`: each nested future moves the value once more.
                if let Some(entry) = self.find_hit(&$key) {
                    return entry.to_result();
                }
                // A miss runs as a task, so it needs copies of the arguments.
                let missing = {
                    let (key, inner) = ($key, self.inner.clone());
                    $(let $read_arg = Clone::clone($read_arg);)*
                    self.read_missing(key, async move { inner.$read($(&$read_arg),*).await })
                };
                missing.await
            })*

            $(async fn $write(&self, $($arg: $ty),*) -> Result<$output> {
                let scopes = $scopes;
                self.write(&scopes, self.inner.$write($($arg),*)).await
            })*

            async fn list_databases_opts(
                &self,
                catalog: Option<&str>,
                pattern: &NamePattern,
            ) -> Result<StringList> {
                let key = CacheKey::Databases(catalog.map(Text::new), pattern.clone());
                let load = |inner: Arc<dyn Metastore>| {
                    let (catalog, pattern) = (catalog.map(Text::new), pattern.clone());
                    async move { inner.list_databases_opts(catalog.as_deref(), &pattern).await }
                };
                self.read(key, load).await
            }

            async fn get_partitions_by_names(&self, table: &Table, names: &StringList) -> Result<Vec<Partition>> {
                self.read_by_names(table, names).await
            }

            async fn list_partition_names_opts(&self, table: &Table, query: &PartitionQuery) -> Result<StringList> {
                self.read_names(table, query).await
            }

            async fn count_partitions_opts(&self, table: &Table, query: &PartitionQuery) -> Result<usize> {
                self.read_count(table, query).await
            }

            fn partitions_opts(&self, table: &Table, query: PartitionQuery) -> PartitionStream {
                let listing = self.clone().read_partitions(table.clone(), query);
                stream::once(listing).try_flatten().boxed()
            }

            fn handle(&self) -> Arc<dyn Metastore> {
                Arc::new(self.clone())
            }

            fn uncached(&self) -> Arc<dyn Metastore> {
                match self.is_bypassed {
                    true => self.handle(),
                    false => self.create_bypass_handle(self.inner.uncached()),
                }
            }

            fn invalidate(&self, scope: CacheScope) {
                self.inner.invalidate(scope.clone());
                self.shared.versions.invalidate(&scope);
            }

            fn as_user(&self, name: &str) -> Result<Arc<dyn Metastore>> {
                Ok(Arc::new(Self {
                    inner: self.inner.as_user(name)?,
                    entries: Arc::new(self.entries.for_user(name)),
                    ..self.clone()
                }))
            }

            fn under_lock(&self, context: LockContext) -> Arc<dyn Metastore> {
                self.create_bypass_handle(self.inner.under_lock(context))
            }

            fn lock_context(&self) -> &LockContext {
                self.inner.lock_context()
            }

            fn lock_service(&self, catalog: Option<&str>) -> Result<Arc<dyn LockService>> {
                self.inner.with_layer(Invalidator(self.clone())).lock_service(catalog)
            }

            fn event_service(&self, catalog: Option<&str>) -> Result<Arc<dyn EventService>> {
                self.inner.event_service(catalog)
            }

            fn thrift_service(&self, catalog: Option<&str>) -> Result<Arc<dyn ThriftService>> {
                self.inner.with_layer(Invalidator(self.clone())).thrift_service(catalog)
            }
        }
    };
}

implement_store! {
    forwarded {
        supports(feature: Feature) -> bool;
        list_catalogs() -> StringList;
        get_catalog(name: &str) -> Catalog;
        alter_catalog(catalog: Catalog) -> ();
        get_tables(database: &DatabaseName, names: &StringList) -> Vec<Table>;
        get_constraints(table: &TableName) -> Vec<Constraint>;
        add_constraint(table: &TableName, constraint: &Constraint) -> ();
        drop_constraint(table: &TableName, name: &str) -> ();
    }

    cached {
        get_database(name: &DatabaseName) -> Database
            => CacheKey::Database(name.clone());
        list_tables_opts(database: &DatabaseName, query: &TableQuery) -> StringList
            => CacheKey::Tables(database.clone(), query.clone());
        get_table(name: &TableName) -> Table
            => CacheKey::Table(name.clone());
        get_partition(table: &Table, values: &StringList) -> Partition
            => CacheKey::Partition(table.into(), table.partition_name(values)?.into(), PartitionFields::ALL);
        get_table_statistics(table: &TableName, columns: &StringList) -> Vec<ColumnStatisticsObj>
            => TableCacheKey::TableStatistics(columns.clone()).for_table(table.clone());
        get_partition_statistics(table: &TableName, partitions: &StringList, columns: &StringList)
            -> PartitionStatistics
            => TableCacheKey::PartitionStatistics(partitions.clone(), columns.clone())
                .for_table(table.clone());
        list_functions(database: &DatabaseName, pattern: &NamePattern) -> StringList
            => CacheKey::Functions(database.clone(), pattern.clone());
        get_function(name: &FunctionName) -> Function
            => CacheKey::Function(name.clone());
    }

    invalidating {
        create_catalog(catalog: Catalog) -> () => [CacheScope::All];
        drop_catalog(name: &str) -> () => [CacheScope::All];

        create_database(database: Database) -> () => [database_scope(&database)];
        alter_database(name: &DatabaseName, database: Database) -> ()
            => [database_scope(name.clone())];
        drop_database_opts(name: &DatabaseName, options: DropOptions) -> ()
            => [database_scope(name.clone())];

        create_table(table: Table) -> () => [table_scope(&table)];
        alter_table_opts(name: &TableName, table: Table, options: &AlterOptions) -> ()
            => [table_scope(name.clone()), table_scope(&table)];
        drop_table_opts(name: &TableName, options: DropOptions) -> ()
            => [table_scope(name.clone())];

        add_partitions_opts(table: &Table, partitions: Vec<Partition>, options: AddOptions)
            -> Vec<Partition> => [table_scope(table)];
        alter_partitions_opts(table: &Table, partitions: Vec<Partition>, options: &AlterOptions)
            -> () => [table_scope(table)];
        rename_partition(table: &Table, values: &StringList, renamed: Partition) -> ()
            => [table_scope(table)];
        drop_partitions_opts(table: &Table, names: &StringList, options: DropOptions) -> ()
            => [table_scope(table)];

        set_statistics(
            table: &TableName, partition: Option<&str>, statistics: Vec<ColumnStatisticsObj>
        ) -> () => [table_scope(table.clone())];
        set_partition_statistics(table: &TableName, statistics: PartitionStatistics) -> ()
            => [table_scope(table.clone())];
        delete_statistics(table: &TableName, partition: Option<&str>, column: Option<&str>) -> ()
            => [table_scope(table.clone())];

        create_function(function: Function) -> ()
            => [database_scope(DatabaseName::new(function.database()))];
        alter_function(name: &FunctionName, function: Function) -> ()
            => [name.database(), function.database()].map(DatabaseName::new).map(database_scope);
        drop_function(name: &FunctionName) -> ()
            => [database_scope(name.database_name().clone())];
    }
}
