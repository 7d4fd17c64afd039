use std::sync::Arc;

use anyhow::{Context, Result};
use bytes::Bytes;
use futures_util::FutureExt;
use metastore::prelude::*;
use metastore::thrift::codec::{self, Wire};
use metastore::{
    Columns, Config, Filter, HmsClient, Partition, StringList, StringMap, Table, TableName, Text,
    calls, model,
};

use super::Client;
use crate::data::{DATABASE, TABLE};
use crate::measure::{self, Fields, Sample, Streamed, impl_fields};
use crate::workload::Subject;

#[derive(Clone)]
pub(super) struct Ours {
    client: HmsClient,
    name: TableName,
}

fn config(port: u16) -> Result<Config> {
    Ok(Config::from_uri(&format!("thrift://127.0.0.1:{port}"))?)
}

pub(super) async fn open(config: Config) -> Result<Ours> {
    Ok(Ours {
        client: HmsClient::connect(&config).await?,
        name: TableName::new(DATABASE, TABLE),
    })
}

pub(super) async fn connect(port: u16) -> Result<Ours> {
    open(config(port)?).await
}

pub(super) async fn connect_las(port: u16) -> Result<Ours> {
    let las = [
        ("is-lf", "true"),
        ("las.region", "cn-beijing"),
        ("las.access-key-id", "id"),
        ("las.secret-access-key", "key"),
    ];
    open(config(port)?.merge(Config::from_pairs(las))).await
}

fn all_partitions() -> calls::GetPartitions {
    calls::GetPartitions {
        db_name: Some(DATABASE.into()),
        tbl_name: Some(TABLE.into()),
        max_parts: Some(-1),
    }
}

/// Only the first pass, which is not timed, pays for a digest.
async fn streaming(
    mut pass: impl AsyncFnMut(&mut (dyn FnMut(Partition) + Send)) -> Result<()>,
) -> Result<Sample> {
    let mut first = true;
    let call = async |check: bool| {
        let mut digest = 0_u64;
        pass(&mut |mut partition| {
            if check {
                // The trait returns the catalog as it was requested, and a raw call as it was sent.
                partition.cat_name.get_or_insert_with(|| "hive".into());
                digest = digest.wrapping_add(partition.digest());
            }
        })
        .await?;
        Ok(Streamed(digest))
    };
    measure::calls(false, || std::mem::take(&mut first), call).await
}

pub(super) async fn each(port: u16) -> Result<Sample> {
    let client = connect(port).await?.client;
    streaming(async |visit| Ok(client.call_each(all_partitions(), visit).await?)).await
}

pub(super) async fn stream(ours: Ours) -> Result<Sample> {
    let table = ours.table().await?;
    streaming(async |visit| {
        let mut partitions = ours.client.partitions(&table, Filter::all());
        while let Some(partition) = partitions.try_next().await? {
            visit(partition);
        }
        Ok(())
    })
    .await
}

pub(super) async fn cached(port: u16) -> Result<Sample> {
    let store = metastore::connect(config(port)?.set("metastore.cache.enabled", "true")).await?;
    let name = TableName::new(DATABASE, TABLE);
    measure::calls(false, || (), async |()| Ok(store.get_table(&name).await?)).await
}

pub(super) fn blocking(port: u16, subject: Subject) -> Result<Sample> {
    let client = metastore::blocking::connect(config(port)?)?;
    let name = TableName::new(DATABASE, TABLE);
    let table = client.get_table(&name)?;
    let measured = match subject {
        Subject::Partitions(..) => streaming(async |visit| {
            let mut partitions = client.partitions(&table, Filter::all());
            Ok(partitions.try_for_each(|partition| partition.map(&mut *visit))?)
        })
        .now_or_never(),
        _ => measure::calls(false, || (), async |()| Ok(client.get_table(&name)?)).now_or_never(),
    };
    measured.context("a blocking call yielded")?
}

impl Client for Ours {
    type Table = Table;
    type Partition = Partition;

    async fn table(&self) -> Result<Table> {
        Ok(self.client.get_table(&self.name).await?)
    }

    async fn partitions(&self) -> Result<Vec<Partition>> {
        Ok(self.client.call(all_partitions()).await?)
    }

    async fn names(&self) -> Result<impl Fields> {
        let calls::GetPartitions {
            db_name,
            tbl_name,
            max_parts,
        } = all_partitions();
        Ok(self
            .client
            .call(calls::GetPartitionNames {
                db_name,
                tbl_name,
                max_parts,
            })
            .await?)
    }

    async fn add(&self, partitions: &mut Vec<Partition>) -> Result<i32> {
        let call = calls::AddPartitions {
            new_parts: Some(std::mem::take(partitions)),
        };
        let added = self.client.call(&call).await?;
        *partitions = call.new_parts.unwrap_or_default();
        Ok(added)
    }

    fn decode_table(bytes: Bytes) -> Result<Table> {
        Ok(codec::decode(&bytes)?)
    }

    fn decode_partitions(bytes: Bytes) -> Result<Vec<Partition>> {
        Ok(codec::decode(&bytes)?)
    }

    async fn encode(partitions: Vec<Partition>) -> Result<(Sample, Vec<u8>)> {
        let mut buffer = Vec::new();
        let encode = async |()| {
            buffer.clear();
            partitions.write(&mut buffer);
            Ok(())
        };
        Ok((measure::calls(false, || (), encode).await?, buffer))
    }
}

impl_fields!(model);

impl<T: Fields> Fields for Arc<T> {
    fn visit(&self, read: &mut impl FnMut(&str)) {
        T::visit(self, read);
    }
}

impl Fields for Text {
    fn visit(&self, read: &mut impl FnMut(&str)) {
        read(self);
    }
}

impl Fields for StringList {
    fn visit(&self, read: &mut impl FnMut(&str)) {
        self.iter().for_each(read);
    }
}

impl Fields for StringMap {
    fn visit(&self, read: &mut impl FnMut(&str)) {
        for (key, value) in self {
            read(key);
            read(value);
        }
    }
}

impl Fields for Columns {
    fn visit(&self, read: &mut impl FnMut(&str)) {
        for column in self {
            read(column.name);
            read(column.data_type);
            column.comment.map(&mut *read);
        }
    }
}
