//! The Thrift calls that read the partitions of one table.

use std::error::Error as _;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use metastore_core::listing::{self, ProbeSource};
use metastore_core::{
    Error, ErrorKind, Feature, PartitionFields, Result, TableExt, partition_name,
};
use metastore_thrift::codec::DecodeError;
use metastore_thrift::model::{
    GetPartitionsByNamesRequest, Partition, PartitionFilterMode, PartitionValuesRequest, Table,
};
use metastore_thrift::{StringList, calls};

use super::diagnose::{Diagnose, check_exists, is_ambiguous_error};
use super::scope::Scope;
use super::{features, projection, tables};
use crate::client::HmsClient;

pub(super) struct TableReader {
    pub(super) client: HmsClient,
    pub(super) table: Arc<Table>,
    scope: Scope,
}

impl TableReader {
    pub(super) async fn new(client: &HmsClient, table: &Table) -> Result<Self> {
        Ok(Self {
            scope: client
                .resolve_scope(table.full_name().database_name())
                .await?,
            client: client.clone(),
            table: Arc::new(table.clone()),
        })
    }

    async fn reload_table(&self) -> Result<Table> {
        tables::get_table(&self.client, &self.table.full_name()).await
    }

    /// The names that match `spec`. Without one, they are the first `limit` in the server's order.
    pub(super) async fn list_names(
        &self,
        spec: Option<Vec<String>>,
        limit: Option<usize>,
    ) -> Result<StringList> {
        let (db_name, tbl_name) = (self.scope.argument(), self.table.table_name.clone());
        let max_parts = to_max_parts(limit);
        let names = match spec.map(StringList::from) {
            part_vals @ Some(_) => {
                self.client
                    .call(calls::GetPartitionNamesPs {
                        db_name,
                        tbl_name,
                        part_vals,
                        max_parts,
                    })
                    .await
            }
            None => {
                self.client
                    .call(calls::GetPartitionNames {
                        db_name,
                        tbl_name,
                        max_parts,
                    })
                    .await
            }
        };
        self.check_names(names.map_to_not_found(self.reload_table()).await?)
            .await
    }

    /// The first `limit` names that match `filter`, in the server's order. `None` if it is rejected.
    pub(super) async fn list_names_by_filter(
        &self,
        filter: &str,
        limit: usize,
    ) -> Result<Option<StringList>> {
        if self.client.options().is_las {
            return Ok(None);
        }
        let keys = self.table.partition_keys();
        let request = Some(PartitionValuesRequest {
            cat_name: self.scope.cat_field(),
            db_name: self.scope.db_field(),
            tbl_name: self.table.name().into(),
            partition_keys: keys.clone(),
            filter: Some(filter.into()),
            ascending: Some(true),
            max_parts: Some(limit as i64),
            ..Default::default()
        });
        let response = self
            .client
            .call_if_supported(calls::GetPartitionValues { request });
        let Some(response) = rejection_to_none(response.await)? else {
            return Ok(None);
        };
        let rows = response.partition_values.into_iter();
        let names = rows.map(|row| partition_name::format(keys.names(), &row.row));
        self.check_names(names.collect()).await.map(Some)
    }

    /// Hive lists a missing table as empty.
    async fn check_names(&self, names: StringList) -> Result<StringList> {
        if names.is_empty() {
            check_exists(self.reload_table()).await?;
        }
        Ok(names)
    }

    /// The number of partitions that match `filter`. `None` if it is rejected.
    pub(super) async fn count_by_filter(&self, filter: &str) -> Result<Option<usize>> {
        let call = calls::GetNumPartitionsByFilter {
            db_name: self.scope.argument(),
            tbl_name: self.table.table_name.clone(),
            filter: Some(filter.into()),
        };
        let count = rejection_to_none(self.client.call_if_supported(call).await)?;
        Ok(count.and_then(|count| count.try_into().ok()))
    }

    /// Up to `limit` partitions that match `filter`, or any if it is empty. `None` if it is rejected.
    pub(super) async fn get_by_filter(
        &self,
        filter: &str,
        limit: usize,
    ) -> Result<Option<Vec<Partition>>> {
        let (db_name, tbl_name) = (self.scope.argument(), self.table.table_name.clone());
        let max_parts = to_max_parts(Some(limit));
        let partitions = if filter.is_empty() {
            let call = calls::GetPartitions {
                db_name,
                tbl_name,
                max_parts,
            };
            let partitions = self.client.call_if_supported(call).await;
            if matches!(&partitions, Ok(Some(found)) if found.is_empty()) {
                check_exists(self.reload_table()).await?;
            }
            partitions
        } else {
            let filter = Some(filter.into());
            let call = calls::GetPartitionsByFilter {
                db_name,
                tbl_name,
                filter,
                max_parts,
            };
            self.client.call_if_supported(call).await
        };
        let partitions = rejection_to_none(partitions)?;
        Ok(partitions.map(|partitions| self.set_catalog_names(partitions)))
    }

    /// A recent number of the table's partitions.
    pub(super) async fn estimate_partition_count(&self) -> Result<Option<usize>> {
        let state = &self.client.inner.listing_state;
        (state.estimate_partition_count(&self.table, self.count_by_filter(""))).await
    }

    /// The `fields` of every partition that matches `filter`, if there is one. `None` if that is
    /// rejected.
    pub(super) async fn get_projected_by_filter(
        &self,
        filter: Option<&str>,
        fields: PartitionFields,
    ) -> Result<Option<Vec<Partition>>> {
        let filters = filter.into_iter().collect();
        let projected = self.get_projected(PartitionFilterMode::BY_EXPR, filters, fields);
        Ok((projected.await?)
            .map(|partitions| fields.project_all(self.set_catalog_names(partitions))))
    }

    /// Whether the server can omit what is not among `fields`, which Hive 4 can.
    pub(super) async fn can_project(&self, fields: PartitionFields) -> Result<bool> {
        let is_possible = fields != PartitionFields::ALL && !self.client.options().is_las;
        Ok(is_possible && features::supports(&self.client, Feature::CompareAndSwap).await?)
    }

    /// Those of the partitions `names` that exist, in any order. A request that is too large is split.
    pub(super) async fn get_by_names(
        &self,
        names: StringList,
        fields: PartitionFields,
    ) -> Result<Vec<Partition>> {
        let (mut pending, mut partitions) = (vec![names], Vec::new());
        while let Some(batch) = pending.pop_if(|batch| !batch.is_empty()) {
            let has_grown = batch.len() > self.client.options().batch_size;
            match self.get_batch(&batch, fields).await {
                Ok(found) if partitions.is_empty() => partitions = found,
                Ok(found) => partitions.extend(found),
                Err(error)
                    if (batch.len() > 1 && is_size_limit_error(&error))
                        || (has_grown && is_server_failure(&error)) =>
                {
                    self.client.inner.batch_sizer.stop_growth();
                    let size = batch
                        .len()
                        .div_ceil(2)
                        .min(self.client.options().batch_size);
                    pending.extend(listing::split_into_batches(batch, size));
                }
                failed => return failed.map_to_not_found(self.reload_table()).await,
            }
        }
        Ok(fields.project_all(self.set_catalog_names(partitions)))
    }

    async fn get_batch(
        &self,
        names: &StringList,
        fields: PartitionFields,
    ) -> Result<Vec<Partition>> {
        if !self.can_project(fields).await? {
            return self.get_whole_batch(names).await;
        }
        let projected = self.get_projected(PartitionFilterMode::BY_NAMES, names.clone(), fields);
        if let Some(partitions) = projected.await? {
            return Ok(partitions);
        }
        let req = Some(GetPartitionsByNamesRequest {
            db_name: self.scope.argument().unwrap_or_default(),
            tbl_name: self.table.name().into(),
            names: Some(names.clone()),
            skip_column_schema_for_partition: Some(!fields.contains(PartitionFields::COLUMNS)),
            ..Default::default()
        });
        let partitions = match self
            .client
            .call_if_supported(calls::GetPartitionsByNamesReq { req })
            .await?
        {
            Some(result) => result.partitions,
            None => self.get_whole_batch(names).await?,
        };
        self.client.inner.has_projection_failed.store(true, Relaxed);
        Ok(partitions)
    }

    /// `None` if the call fails. Without commons-beanutils, Hive closes the connection.
    async fn get_projected(
        &self,
        mode: PartitionFilterMode,
        filters: StringList,
        fields: PartitionFields,
    ) -> Result<Option<Vec<Partition>>> {
        if self.client.inner.has_projection_failed.load(Relaxed) {
            return Ok(None);
        }
        let call = projection::build_call(&self.scope, &self.table, mode, filters, fields);
        match self.client.call_once(call).await {
            Ok(response) => Ok(Some(projection::expand_response(&self.table, response))),
            Err(error) if error.kind() == ErrorKind::TimedOut => Err(error),
            Err(_) => Ok(None),
        }
    }

    async fn get_whole_batch(&self, names: &StringList) -> Result<Vec<Partition>> {
        let call = calls::GetPartitionsByNames {
            db_name: self.scope.argument(),
            tbl_name: self.table.table_name.clone(),
            names: Some(names.clone()),
        };
        self.client.call(call).await
    }

    fn set_catalog_names(&self, mut partitions: Vec<Partition>) -> Vec<Partition> {
        for partition in &mut partitions {
            self.scope.set_catalog_name(&mut partition.cat_name);
        }
        partitions
    }
}

impl ProbeSource for TableReader {
    fn table(&self) -> &Table {
        &self.table
    }

    async fn sample_names(&self, count: usize) -> Result<StringList> {
        self.list_names(None, Some(count)).await
    }

    async fn has_match(&self, filter: &str, is_name_filter: bool) -> Result<bool> {
        let count = match is_name_filter {
            true => self
                .list_names_by_filter(filter, 1)
                .await?
                .map(|names| names.len()),
            false => self.count_by_filter(filter).await?,
        };
        Ok(count > Some(0))
    }
}

/// The limit argument has 16 bits, and -1 means none.
fn to_max_parts(limit: Option<usize>) -> Option<i16> {
    Some(limit.and_then(|limit| limit.try_into().ok()).unwrap_or(-1))
}

/// `None` if the server rejected a call that only makes a listing faster.
fn rejection_to_none<T>(result: Result<Option<T>>) -> Result<Option<T>> {
    match result {
        Err(error) if is_ambiguous_error(&error) || is_size_limit_error(&error) => Ok(None),
        result => result,
    }
}

/// Whether `error` is the client's message size limit or the server's partition count limit.
fn is_size_limit_error(error: &Error) -> bool {
    let cause = error.source().and_then(|cause| cause.downcast_ref());
    matches!(cause, Some(DecodeError::TooLarge(_)))
        || error.message().contains("limit.partition.request")
}

/// Whether `error` can be a stack overflow, which many names cause where direct SQL is off.
fn is_server_failure(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::Unavailable | ErrorKind::Other)
}
