//! The time of an Iceberg commit, beside Java's `HiveCatalog`.

#[expect(dead_code, reason = "the SQL benchmark uses the rest")]
#[path = "../../sql/src/shell.rs"]
mod shell;

use std::env;
use std::time::Instant;

use anyhow::{Result, ensure};
use iceberg::spec::{
    DataContentType, DataFileBuilder, DataFileFormat, NestedField, PrimitiveType, Schema, Type,
};
use iceberg::table::Table;
use iceberg::transaction::{ApplyTransactionAction, Transaction};
use iceberg::{Catalog, NamespaceIdent, TableCreation};
use metastore_iceberg::IcebergCatalog;

use shell::Shell;

/// Each operation, and whether it takes the lock.
const WORKLOADS: [(&str, bool); 4] = [
    ("append", true),
    ("append", false),
    ("property", true),
    ("property", false),
];
/// The commits to each new table.
const COMMIT_COUNT: usize = 20;
const WARM_UP_ROUNDS: usize = 10;
const MEASURED_ROUNDS: usize = 10;

async fn create_table(
    catalog: &IcebergCatalog,
    namespace: &NamespaceIdent,
    name: String,
    is_lock_enabled: bool,
) -> Result<Table> {
    let fields = (1..=10).map(|id| {
        NestedField::optional(id, format!("c{id}"), Type::Primitive(PrimitiveType::Long)).into()
    });
    let creation = TableCreation::builder()
        .name(name)
        .schema(Schema::builder().with_fields(fields).build()?)
        .properties([(
            "engine.hive.lock-enabled".into(),
            is_lock_enabled.to_string(),
        )]);
    Ok(catalog.create_table(namespace, creation.build()).await?)
}

/// The milliseconds of each commit. An append adds one file, which is not written.
async fn time_commits(
    catalog: &IcebergCatalog,
    mut table: Table,
    operation: &str,
) -> Result<Vec<f64>> {
    let mut times = Vec::new();
    for index in 0..COMMIT_COUNT {
        let file = DataFileBuilder::default()
            .content(DataContentType::Data)
            .file_format(DataFileFormat::Parquet)
            .file_path(format!(
                "{}/data/{index}.parquet",
                table.metadata().location()
            ))
            .record_count(1)
            .file_size_in_bytes(1000)
            .build()?;
        let started = Instant::now();
        let transaction = Transaction::new(&table);
        let transaction = if operation == "append" {
            // Java does not look for duplicates either.
            let append = transaction.fast_append().with_check_duplicate(false);
            append.add_data_files([file]).apply(transaction)?
        } else {
            let update = transaction.update_table_properties();
            update
                .set("counter".into(), index.to_string())
                .apply(transaction)?
        };
        table = transaction.commit(catalog).await?;
        times.push(started.elapsed().as_secs_f64() * 1e3);
    }
    Ok(times)
}

fn time_java_commits(java: &mut Shell, table: &Table, operation: &str) -> Result<Vec<f64>> {
    let times = java.run(&format!(
        "TIME {} {operation} {COMMIT_COUNT}",
        table.identifier()
    ))?;
    times.iter().map(|time| Ok(time.parse()?)).collect()
}

fn compute_median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

#[tokio::main]
async fn main() -> Result<()> {
    let (uri, command) = (
        env::var("METASTORE_TEST_URI")?,
        env::var("METASTORE_TEST_ICEBERG")?,
    );
    let directory = tempfile::tempdir()?;
    let mut java = Shell::start(
        "java",
        &Vec::from_iter(command.lines().chain([&*uri])),
        directory.path(),
    )?;
    let catalog = IcebergCatalog::connect(&uri).await?;
    let namespace = NamespaceIdent::new(format!("benchmark_{}", std::process::id()));
    let location = (
        "location".into(),
        format!("file:{}/tables", directory.path().display()),
    );
    catalog
        .create_namespace(&namespace, [location].into())
        .await?;

    let mut times = WORKLOADS.map(|_| [Vec::new(), Vec::new()]);
    for round in 0..WARM_UP_ROUNDS + MEASURED_ROUNDS {
        for ((operation, is_lock_enabled), times) in WORKLOADS.into_iter().zip(&mut times) {
            for side in [round % 2, 1 - round % 2] {
                let name = format!("{operation}_{is_lock_enabled}_{round}_{side}");
                let table = create_table(&catalog, &namespace, name, is_lock_enabled).await?;
                let measured = match side {
                    0 => time_commits(&catalog, table.clone(), operation).await?,
                    _ => time_java_commits(&mut java, &table, operation)?,
                };
                let table = catalog.load_table(table.identifier()).await?;
                ensure!(
                    table.metadata().metadata_log().len() == COMMIT_COUNT,
                    "{} lacks a commit",
                    table.identifier()
                );
                if round >= WARM_UP_ROUNDS {
                    times[side].extend(measured);
                }
            }
        }
    }
    println!("| Commit | Lock | Ours, ms | Java, ms | Ratio |\n|---|---|--:|--:|--:|");
    for ((operation, is_lock_enabled), times) in WORKLOADS.into_iter().zip(times) {
        let [ours, java] = times.map(compute_median);
        println!(
            "| {operation} | {is_lock_enabled} | {ours:.1} | {java:.1} | {:.2} |",
            ours / java
        );
    }
    Ok(())
}
