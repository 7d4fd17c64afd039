//! `replace`, with a failure at each write and with another client that changes the target.

use std::sync::atomic::{AtomicBool, Ordering};

use metastore::backend::prelude::*;
use metastore::{Layer, async_trait};

use super::concurrent::FailWrite;
use super::*;

/// A copy of `source` in which each kind of object differs. `customers` can be altered back, and
/// `daily_revenue`, a view in the source, has to be dropped and created.
async fn create_diverged_target(source: &Store) -> Result<Store> {
    let target = create_target();
    copy(source, &target).await?;
    let name = DatabaseName::new("sales");
    let mut database = target.get_database(&name).await?;
    database.description = Some("diverged".into());
    target.alter_database(&name, database).await?;
    let mut function = target.get_function(&name.function("mask")).await?;
    function.class_name = Some("com.example.Diverged".into());
    (target.alter_function(&name.function("mask"), function)).await?;
    set_comment(&target, "customers", "diverged").await?;
    target.drop_table(&get_name("daily_revenue")).await?;
    let table = new_table_builder("daily_revenue").external("s3a://other/t");
    target.create_table(table.build()).await?;
    let orders = target.get_table(&get_name("orders")).await?;
    let values = ["2024-06-02", "us"].into();
    let mut partition = target.get_partition(&orders, &values).await?;
    partition.set_location("s3a://elsewhere/us");
    target.alter_partitions(&orders, vec![partition]).await?;
    Ok(target)
}

async fn set_comment(store: &dyn Metastore, table: &str, comment: &str) -> Result<()> {
    let mut table = store.get_table(&get_name(table)).await?;
    table.parameters_mut().insert("comment", comment);
    store.alter_table(table).await
}

async fn replace(source: &Store, target: &Store) -> Result<Vec<String>> {
    copy_with(source, target, &MigrationOptions::new().replace(true)).await
}

fn retain_failures(mut lines: Vec<String>) -> Vec<String> {
    lines.retain(|line| line.starts_with("Failed"));
    lines
}

#[tokio::test]
async fn replace_resumes_after_failure_of_each_write() -> Result<()> {
    // Three alters, and a drop and a create of both the function and the view.
    const WRITE_COUNT: usize = 7;
    let source = create_source().await?;
    for (index, is_applied) in (0..=WRITE_COUNT).flat_map(|index| [(index, false), (index, true)]) {
        let target = create_diverged_target(&source).await?;
        let failing = target.with_layer(FailWrite {
            remaining_count: index.into(),
            is_applied,
        });
        let failures = retain_failures(replace(&source, &failing).await?);
        let expected_count = usize::from(index < WRITE_COUNT);
        assert_eq!(
            failures.len(),
            expected_count,
            "write {index}: {failures:?}"
        );
        assert_eq!(retain_failures(replace(&source, &target).await?), NOTHING);
        assert_eq!(diff(&source, &target).await?, NOTHING, "write {index}");
    }
    Ok(())
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Change {
    Rename,
    Alter,
    Drop,
}

/// Changes `table` after its first read, which is the one that the job plans with.
struct ChangeAfterRead {
    other_client: Store,
    table: &'static str,
    change: Change,
    is_done: AtomicBool,
}

#[async_trait]
impl Layer for ChangeAfterRead {
    async fn get_table(&self, inner: &dyn Metastore, name: &TableName) -> Result<Table> {
        let (table, store) = (inner.get_table(name).await?, &self.other_client);
        if name.table() == self.table && !self.is_done.swap(true, Ordering::Relaxed) {
            match self.change {
                Change::Rename => store.rename_table(name, &get_name("renamed")).await?,
                Change::Alter => set_comment(store, self.table, "concurrent").await?,
                Change::Drop => store.drop_table(name).await?,
            }
        }
        Ok(table)
    }
}

#[tokio::test]
async fn replace_keeps_concurrent_change_of_table() -> Result<()> {
    let source = create_source().await?;
    for table in ["customers", "daily_revenue"] {
        for change in [Change::Rename, Change::Alter, Change::Drop] {
            let target = create_diverged_target(&source).await?;
            let before = target.get_table(&get_name(table)).await?;
            let changing = target.with_layer(ChangeAfterRead {
                other_client: target.clone(),
                table,
                change,
                is_done: AtomicBool::new(false),
            });
            let failures = retain_failures(replace(&source, &changing).await?);
            let kind = match change {
                Change::Alter => "conflict",
                _ => "not found",
            };
            assert_eq!(failures, [format!("Failed({kind}) table sales.{table}")]);
            let exists = target.table_exists(&get_name(table)).await?;
            assert_eq!(exists, change == Change::Alter, "{table}: {change:?}");
            let (name, comment) = match change {
                Change::Rename => ("renamed", before.parameters().get("comment")),
                Change::Alter => (table, Some("concurrent")),
                Change::Drop => continue,
            };
            let after = target.get_table(&get_name(name)).await?;
            assert_eq!(after.parameters().get("comment"), comment);
            assert_eq!(after.sd, before.sd, "{table}: {change:?}");
        }
    }
    Ok(())
}
