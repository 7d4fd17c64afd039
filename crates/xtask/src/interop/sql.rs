//! Runs the SQL benchmark of `benches/sql` on a real Hive over PostgreSQL.

use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::engines;
use super::java::{self, Jdk};
use super::postgres::{Collation, Postgres};
use super::release::Release;
use super::server::Server;
use crate::{cache, process};

const SPARK_CLASS: &str = "SparkBenchmarkShell";

#[derive(Debug, clap::Args)]
#[command(disable_help_flag = true)]
#[group(skip)]
pub(super) struct Args {
    /// Passed on to the benchmark: `--check`, `--only WORKLOAD,...` and `--rounds N`.
    #[arg(allow_hyphen_values = true)]
    arguments: Vec<String>,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let (jdk, sail) = (Jdk::find(17)?, build_sail_command()?);
    let spark = tune_spark_command(&engines::build_spark_command(&jdk, SPARK_CLASS)?);
    let hudi = tune_spark_command(&engines::build_hudi_command(&jdk, SPARK_CLASS)?);
    // The newest release that Spark's own client supports.
    let (_postgres, options) = Postgres::for_hive(Release::V3_1, Collation::C)?;
    let server = Server::start(Release::V3_1, &options)?;
    let status = super::cargo()
        .args("run --quiet --release --package metastore-sql-bench -- run".split(' '))
        .arg(server.uri())
        .arg(cache::get_root()?.join("sql-benchmark"))
        .args(&args.arguments)
        .env("METASTORE_TEST_SPARK", spark)
        .env("METASTORE_TEST_SPARK_WITH_HUDI", hudi)
        .env("METASTORE_TEST_SAIL", sail)
        .status()?;
    ensure!(status.success(), "the benchmark failed");
    Ok(())
}

/// One word a line. Unlike in the tests, the JVM has its optimizing compiler and a large heap.
fn tune_spark_command(command: &str) -> String {
    let is_for_tests = |word: &&str| word.starts_with("-X");
    let mut words: Vec<_> = (command.lines().filter(|word| !is_for_tests(word)))
        .map(str::to_owned)
        .collect();
    let memory = ["-Xmx8g", "-XX:+UseParallelGC"].map(str::to_owned);
    words.splice(1..1, memory);
    words.join("\n")
}

/// Sail has no build for Python 3.15.
fn build_sail_command() -> Result<String> {
    let directory = super::get_workspace_root().join("tests/interop/sql");
    let requirements = directory.join("requirements.txt");
    let name = cache::build_name("sail", java::read(&requirements)?);
    let prefix = cache::get_or_create(&name, |prefix| {
        process::install_conda_package("python=3.14", &prefix.join("env"))?;
        let mut pip = Command::new(prefix.join("env/bin/python"));
        pip.args("-m pip install --quiet --requirement".split(' '));
        let installed = process::capture_output(pip.arg(&requirements));
        installed.map(drop).context("cannot install Sail")
    })?;
    let words = [
        prefix.join("env/bin/python"),
        directory.join("sail_shell.py"),
    ];
    Ok(words.map(|word| word.display().to_string()).join("\n"))
}
