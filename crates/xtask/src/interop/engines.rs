//! Real Spark, Flink and Hive, with Hudi, Iceberg and Delta, on local files and an S3 server.

use std::iter;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::java::Jdk;
use super::release::{self, Release};
use super::server::Server;
use super::storage::Seaweed;
use crate::maven;

/// Spark 3.5 runs on Java 17 at the latest, where it needs these packages.
pub(super) const SPARK_PACKAGES: [&str; 6] = [
    "java.io",
    "java.lang.invoke",
    "java.nio",
    "java.util.concurrent",
    "sun.nio.ch",
    "sun.util.calendar",
];

/// What an engine runs on.
struct Jars {
    /// Fetched with their dependencies. Where two require different versions, the earlier takes precedence.
    engine: &'static [&'static str],
    /// Jars that hold all they need.
    bundles: &'static [&'static str],
}

const SPARK: Jars = Jars {
    engine: &[
        "com.fasterxml.jackson.core:jackson-core:2.15.2",
        "org.apache.spark:spark-core_2.12:3.5.5",
        "org.apache.spark:spark-sql_2.12:3.5.5",
        "org.apache.spark:spark-hive_2.12:3.5.5",
        "org.slf4j:slf4j-api:2.0.7",
    ],
    bundles: &[
        "org.apache.hudi:hudi-spark3.5-bundle_2.12:1.0.2",
        "org.apache.iceberg:iceberg-spark-runtime-3.5_2.12:1.6.1",
        "io.delta:delta-spark_2.12:3.3.2",
        "io.delta:delta-storage:3.3.2",
        // For Hive's JsonSerDe.
        "org.apache.hive.hcatalog:hive-hcatalog-core:2.3.9",
    ],
};

/// Hudi 0.14 has no bundle for Spark 3.5.
const SPARK_OLDEST_HUDI: Jars = Jars {
    engine: &[
        "com.fasterxml.jackson.core:jackson-core:2.14.2",
        "org.apache.spark:spark-core_2.12:3.4.1",
        "org.apache.spark:spark-sql_2.12:3.4.1",
        "org.apache.spark:spark-hive_2.12:3.4.1",
    ],
    bundles: &["org.apache.hudi:hudi-spark3.4-bundle_2.12:0.14.0"],
};

/// It writes table versions 6, 8 and 9, and needs Java 11 or later.
const SPARK_NEWEST_HUDI: Jars = Jars {
    engine: SPARK.engine,
    bundles: &["org.apache.hudi:hudi-spark3.5-bundle_2.12:1.2.0"],
};

const FLINK: Jars = Jars {
    engine: &[
        "org.apache.flink:flink-clients:1.17.1",
        "javax.servlet:javax.servlet-api:3.1.0",
        "org.apache.flink:flink-connector-files:1.17.1",
        "org.apache.flink:flink-table-api-java-bridge:1.17.1",
        // Hudi's clustering needs classes that the planner's loader hides.
        "org.apache.flink:flink-table-planner_2.12:1.17.1",
        "org.apache.flink:flink-table-runtime:1.17.1",
        "org.apache.hadoop:hadoop-client-api:3.3.4",
        "org.apache.hadoop:hadoop-client-runtime:3.3.4",
        "org.apache.logging.log4j:log4j-1.2-api:2.24.3",
        "org.apache.logging.log4j:log4j-core:2.24.3",
        "org.apache.logging.log4j:log4j-slf4j-impl:2.24.3",
    ],
    bundles: &[
        "org.apache.hudi:hudi-flink1.17-bundle:0.14.0",
        "org.apache.flink:flink-sql-connector-hive-2.3.9_2.12:1.17.1",
    ],
};

#[derive(Debug, clap::Args)]
#[group(skip)]
pub(super) struct Args {
    #[command(flatten)]
    tests: super::Selection,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let jdk = Jdk::find(8)?;
    // Spark carries all of Hive 2.3 but its optimizer.
    let flink = build_shell_command(&jdk, "FlinkShell", &FLINK)?;
    let hive = build_shell_command(&jdk, "HiveShell", &SPARK)?;
    let spark = build_spark_command(&jdk, "SparkShell")?;
    let oldest_hudi = build_shell_command(&jdk, "SparkShell", &SPARK_OLDEST_HUDI)?;
    let newest_hudi = build_hudi_command(&Jdk::find(17)?, "SparkShell")?;
    let s3 = Seaweed::start()?;
    let environment = [
        ("METASTORE_TEST_FLINK", &*flink),
        ("METASTORE_TEST_HIVE", &hive),
        ("METASTORE_TEST_S3", &s3.get_address()),
        ("METASTORE_TEST_SPARK", &spark),
        ("METASTORE_TEST_SPARK_NEWEST_HUDI", &newest_hudi),
        ("METASTORE_TEST_SPARK_OLDEST_HUDI", &oldest_hudi),
    ];
    let server = Server::start(Release::V2_3, &s3.build_hive_options()?)?;
    ensure!(
        server.run_tests(&format!("engines::{}", args.tests.only), &environment)?,
        "an engine's check failed"
    );
    Ok(())
}

pub(super) fn build_spark_command(jdk: &Jdk, class: &str) -> Result<String> {
    build_shell_command(jdk, class, &SPARK)
}

pub(super) fn build_hudi_command(jdk: &Jdk, class: &str) -> Result<String> {
    build_shell_command(jdk, class, &SPARK_NEWEST_HUDI)
}

/// The command that starts a SQL shell, one word a line.
fn build_shell_command(jdk: &Jdk, class: &str, jars: &Jars) -> Result<String> {
    format_shell_command(jdk, class, fetch_jars(jars)?)
}

pub(super) fn fetch_spark_jars() -> Result<Vec<PathBuf>> {
    fetch_jars(&SPARK)
}

fn fetch_jars(jars: &Jars) -> Result<Vec<PathBuf>> {
    let mut class_path = maven::fetch_with_dependencies(jars.engine)?;
    class_path.extend(maven::fetch_all(jars.bundles)?);
    Ok(class_path)
}

/// Compiles the shell `class`, and returns its command.
pub(super) fn format_shell_command(
    jdk: &Jdk,
    class: &str,
    mut class_path: Vec<PathBuf>,
) -> Result<String> {
    let source =
        |class| super::get_workspace_root().join(format!("tests/interop/engines/{class}.java"));
    class_path.push(jdk.compile(&["Shell", class].map(source), &class_path)?);
    let mut java = jdk.java(&class_path)?;
    if jdk.major > 8 {
        java.args(SPARK_PACKAGES.map(|name| format!("--add-opens=java.base/{name}=ALL-UNNAMED")));
    }
    let logging = release::file("log4j2.properties");
    java.arg(format!("-Dlog4j.configurationFile={}", logging.display()))
        .arg(class);
    let words = iter::once(java.get_program()).chain(java.get_args());
    Ok(words
        .map(|word| word.to_string_lossy())
        .collect::<Vec<_>>()
        .join("\n"))
}
