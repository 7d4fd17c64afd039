//! `copy`, `diff`, `export` and `import`.

mod concurrent;
mod copies;
mod files;
mod ownership;
mod replace;

use std::sync::Arc;

use metastore::migration::{self, MigrationOptions, Outcome, Report, Scope};
use metastore::model::{
    ColumnStatisticsData, ColumnStatisticsObj, FunctionType, LongColumnStatsData, PrincipalType,
    ResourceType, ResourceUri,
};
use metastore::prelude::*;
use metastore::{
    Constraint, ConstraintKind, DatabaseName, FileFormat, Function, MemoryStore, Result,
    TableBuilder, TableName,
};

type Store = Arc<dyn Metastore>;

fn get_name(table: &str) -> TableName {
    TableName::new("sales", table)
}

fn get_scopes() -> [Scope; 1] {
    [Scope::Database(DatabaseName::new("sales"))]
}

fn build_statistics(column: &str, high_value: i64) -> Vec<ColumnStatisticsObj> {
    let data = LongColumnStatsData {
        low_value: Some(0),
        high_value: Some(high_value),
        num_d_vs: high_value,
        ..Default::default()
    };
    vec![ColumnStatisticsObj {
        col_name: column.into(),
        col_type: "bigint".into(),
        stats_data: ColumnStatisticsData::LongStats(data),
        ..Default::default()
    }]
}

fn new_table_builder(table: &str) -> TableBuilder {
    TableBuilder::new(&get_name(table), FileFormat::Parquet).columns([("id", "bigint")])
}

fn create_target() -> Store {
    Arc::new(MemoryStore::in_warehouse("s3a://new/warehouse"))
}

/// The sample catalog, with statistics, constraints and a function.
async fn create_source() -> Result<Store> {
    let store = MemoryStore::sample();
    let (customers, orders) = (get_name("customers"), get_name("orders"));
    store
        .set_statistics(&customers, None, build_statistics("customer_id", 7))
        .await?;
    let partition = Some("day=2024-06-01/region=eu");
    store
        .set_statistics(&orders, partition, build_statistics("order_id", 9))
        .await?;
    let key = ConstraintKind::PrimaryKey(["customer_id"].into());
    store
        .add_constraint(&customers, &Constraint::new("customers_pk", key))
        .await?;
    let not_null = ConstraintKind::NotNull("total".into());
    store
        .add_constraint(&orders, &Constraint::new("total_nn", not_null))
        .await?;
    let reference = ConstraintKind::ForeignKey {
        columns: ["customer_id"].into(),
        parent: customers,
        parent_columns: ["customer_id"].into(),
    };
    store
        .add_constraint(&orders, &Constraint::new("orders_fk", reference))
        .await?;
    let jar = ResourceUri {
        resource_type: Some(ResourceType::JAR),
        uri: Some("s3a://example-lake/udf.jar".into()),
        ..Default::default()
    };
    let function = Function {
        function_name: Some("mask".into()),
        db_name: Some("sales".into()),
        class_name: Some("com.example.Mask".into()),
        owner_type: Some(PrincipalType::USER),
        function_type: Some(FunctionType::JAVA),
        resource_uris: Some(vec![jar]),
        ..Default::default()
    };
    store.create_function(function).await?;
    Ok(Arc::new(store))
}

/// Appends a line for each object of `report` that is not equal, without notes.
fn append_lines(lines: &mut Vec<String>, report: Report) {
    let outcome = match &report.outcome {
        Outcome::Equal | Outcome::Note(_) => return,
        Outcome::Different(differences) | Outcome::Replaced(differences) => {
            let is_replaced = matches!(report.outcome, Outcome::Replaced(_));
            let fields: Vec<_> = differences.iter().map(|one| one.field.as_str()).collect();
            format!(
                "{}({})",
                if is_replaced { "Replaced" } else { "Different" },
                fields.join(" ")
            )
        }
        Outcome::Skipped(_) => "Skipped".to_owned(),
        Outcome::Failed(error) => format!("Failed({})", error.kind()),
        other => format!("{other:?}"),
    };
    let line = format!("{outcome} {} {}", report.kind, report.name);
    match report.items.is_empty() {
        true => lines.push(line),
        false => lines.extend(report.items.iter().map(|item| format!("{line} {item}"))),
    }
    lines.sort();
}

async fn copy_with(
    source: &Store,
    target: &Store,
    options: &MigrationOptions,
) -> Result<Vec<String>> {
    let mut lines = Vec::new();
    let observe = |report| append_lines(&mut lines, report);
    migration::copy(source, &get_scopes(), target, options, observe).await?;
    Ok(lines)
}

async fn copy(source: &Store, target: &Store) -> Result<Vec<String>> {
    copy_with(source, target, &MigrationOptions::new()).await
}

async fn diff_with(
    source: &Store,
    target: &Store,
    options: &MigrationOptions,
) -> Result<Vec<String>> {
    let mut lines = Vec::new();
    let observe = |report| append_lines(&mut lines, report);
    let summary = migration::diff(source, &get_scopes(), target, options, observe).await?;
    assert_eq!(summary.is_complete(), lines.is_empty());
    Ok(lines)
}

async fn diff(source: &Store, target: &Store) -> Result<Vec<String>> {
    diff_with(source, target, &MigrationOptions::new()).await
}

fn remove_created(mut lines: Vec<String>) -> Vec<String> {
    lines.retain(|line| !line.starts_with("Created"));
    lines
}

const NOTHING: [&str; 0] = [];
