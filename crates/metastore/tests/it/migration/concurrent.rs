//! Failures at each step, and other clients that change either catalog during a copy.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use futures_util::future::{BoxFuture, FutureExt};
use metastore::backend::prelude::*;
use metastore::{ErrorKind, Layer, async_trait};

use super::*;

/// Fails the write with this index, before or after applying it.
pub(super) struct FailWrite {
    pub(super) remaining_count: AtomicUsize,
    pub(super) is_applied: bool,
}

macro_rules! define_fail_write {
    ([$($name:ident($($argument:ident: $ty:ty),*) -> $output:ty;)*] $($others:tt)*) => {
        #[async_trait]
        impl Layer for FailWrite {
            $(async fn $name(&self, inner: &dyn Metastore, $($argument: $ty),*) -> Result<$output> {
                if self.remaining_count.fetch_sub(1, Ordering::Relaxed) != 0 {
                    return inner.$name($($argument),*).await;
                }
                if self.is_applied {
                    inner.$name($($argument),*).await?;
                }
                Err(Error::new(ErrorKind::OutcomeUnknown, "injected"))
            })*
        }
    };
}

metastore_core::with_operations!(define_fail_write);

#[tokio::test]
async fn copy_resumes_after_failure_of_each_write() -> Result<()> {
    // A database, a function, 3 tables, a batch of partitions, 2 of statistics and 3 constraints.
    const WRITE_COUNT: usize = 11;
    let source = create_source().await?;
    for (index, is_applied) in (0..=WRITE_COUNT).flat_map(|index| [(index, false), (index, true)]) {
        let (target, remaining_count) = (create_target(), index.into());
        let lines = copy(
            &source,
            &target.with_layer(FailWrite {
                remaining_count,
                is_applied,
            }),
        )
        .await?;
        let has_failed = lines
            .iter()
            .any(|line| line.starts_with("Failed(outcome unknown)"));
        assert_eq!(has_failed, index < WRITE_COUNT, "write {index}: {lines:?}");
        assert_eq!(remove_created(copy(&source, &target).await?), NOTHING);
        assert_eq!(diff(&source, &target).await?, NOTHING);
    }
    Ok(())
}

/// Runs another client's change before the first read or add of partitions.
struct Interleave(Mutex<Option<BoxFuture<'static, Result<()>>>>);

impl Interleave {
    fn wrap(store: &Store, change: impl Future<Output = Result<()>> + Send + 'static) -> Store {
        store.with_layer(Self(Mutex::new(Some(change.boxed()))))
    }

    async fn run_change(&self) -> Result<()> {
        let change = self.0.lock().unwrap().take();
        change.unwrap_or(async { Ok(()) }.boxed()).await
    }
}

#[async_trait]
impl Layer for Interleave {
    async fn get_partitions_by_names(
        &self,
        inner: &dyn Metastore,
        table: &Table,
        names: &StringList,
    ) -> Result<Vec<Partition>> {
        self.run_change().await?;
        inner.get_partitions_by_names(table, names).await
    }

    async fn add_partitions_opts(
        &self,
        inner: &dyn Metastore,
        table: &Table,
        partitions: Vec<Partition>,
        options: AddOptions,
    ) -> Result<Vec<Partition>> {
        self.run_change().await?;
        inner.add_partitions_opts(table, partitions, options).await
    }
}

/// Renames `orders`, and creates a managed table with its name, its keys and one partition.
async fn replace_orders(store: Store) -> Result<()> {
    store
        .rename_table(&get_name("orders"), &get_name("renamed"))
        .await?;
    let keys = [("day", "string"), ("region", "string")];
    let table = new_table_builder("orders").partition_keys(keys).build();
    store.create_table(table.clone()).await?;
    store
        .add_partitions(&table, vec![table.new_partition(["2024-06-01", "eu"])])
        .await
}

async fn list_order_partitions(store: &Store) -> Result<StringList> {
    let table = store.get_table(&get_name("orders")).await?;
    store
        .list_partition_names(&table, PartitionQuery::default())
        .await
}

#[tokio::test]
async fn table_replaced_in_target_gets_no_source_partitions_or_constraints() -> Result<()> {
    let (source, target) = (create_source().await?, create_target());
    let lines = copy(
        &source,
        &Interleave::wrap(&target, replace_orders(target.clone())),
    )
    .await?;
    assert_eq!(
        remove_created(lines),
        ["Failed(conflict) partition sales.orders"]
    );
    assert_eq!(
        list_order_partitions(&target).await?,
        ["day=2024-06-01/region=eu"]
    );
    assert_eq!(target.get_constraints(&get_name("orders")).await?, []);
    Ok(())
}

#[tokio::test]
async fn table_replaced_in_source_is_not_mixed_with_its_successor() -> Result<()> {
    let (source, target) = (create_source().await?, create_target());
    let lines = copy(
        &Interleave::wrap(&source, replace_orders(source.clone())),
        &target,
    )
    .await?;
    assert_eq!(
        remove_created(lines),
        ["Failed(conflict) partition sales.orders"]
    );
    assert!(list_order_partitions(&target).await?.is_empty());
    Ok(())
}

#[tokio::test]
async fn table_dropped_in_either_catalog_fails_alone() -> Result<()> {
    for (is_source, kind) in [(true, "not found"), (false, "conflict")] {
        let mut stores = [create_target(), create_source().await?];
        let store = stores[usize::from(is_source)].clone();
        let other_client = store.clone();
        let change = async move { other_client.drop_table(&get_name("orders")).await };
        stores[usize::from(is_source)] = Interleave::wrap(&store, change);
        let lines = copy(&stores[1], &stores[0]).await?;
        assert!(lines.contains(&"Created table sales.customers".to_owned()));
        assert_eq!(
            remove_created(lines),
            [format!("Failed({kind}) partition sales.orders")]
        );
    }
    Ok(())
}

#[tokio::test]
async fn partition_added_in_target_meanwhile_is_kept() -> Result<()> {
    let (source, target) = (create_source().await?, create_target());
    let (store, orders) = (target.clone(), source.get_table(&get_name("orders")).await?);
    let change = async move {
        let mut partition = orders.new_partition(["2024-06-01", "eu"]);
        partition.set_location("s3a://other/eu");
        store.add_partitions(&orders, vec![partition]).await
    };
    let lines = remove_created(copy(&source, &Interleave::wrap(&target, change)).await?);
    let expected =
        "Different(parameters.numRows sd.location) partition sales.orders day=2024-06-01/region=eu";
    assert_eq!(lines, [expected]);
    let (names, columns) = (list_order_partitions(&target).await?, ["order_id"].into());
    assert_eq!(names.len(), 36);
    assert!(
        target
            .get_partition_statistics(&get_name("orders"), &names, &columns)
            .await?
            .is_empty()
    );
    Ok(())
}
