//! Iceberg tables shared with Spark, Java's `HiveCatalog` and PyIceberg.

use std::io::ErrorKind;
use std::net::{Ipv4Addr, TcpListener};
use std::process::Command;

use anyhow::{Result, bail, ensure};
use clap::ValueEnum;

use super::java::Jdk;
use super::postgres::{Collation, Postgres};
use super::release::Release;
use super::server::Server;
use super::{engines, python};
use crate::{maven, process};

/// These precede Spark's own jars.
const JARS: [&str; 2] = [
    "org.apache.iceberg:iceberg-spark-runtime-3.5_2.12:1.12.0",
    // The client of 2.3.9, which Spark has, calls a method that Hive 4.0.1 lacks.
    "org.apache.hive:hive-metastore:2.3.8",
];

/// A real Hive over PostgreSQL, or the gateway in front of a mock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Target {
    #[value(name = "2.3.10", alias = "2.3")]
    Hive2,
    #[value(name = "3.1.3", alias = "3.1")]
    Hive3,
    #[value(name = "4.0.1", alias = "4.0")]
    Hive4,
    Las,
    Dlf,
}

#[derive(Debug, clap::Args)]
#[group(skip)]
pub(super) struct Args {
    /// The metastores to test [default: all]
    #[arg(value_name = "METASTORE")]
    targets: Vec<Target>,
    /// Runs only these checks [default: all, with `reads` on 4.0.1 alone]
    #[arg(long, value_delimiter = ',', value_parser = ["engines", "reads", "writers"])]
    only: Vec<String>,
    /// Times commits beside Java's, in place of the checks.
    #[arg(long, conflicts_with = "only")]
    benchmark: bool,
}

pub(super) fn run(args: &Args) -> Result<()> {
    // Each request of an engine for another host, such as an instance-metadata service, comes here.
    let proxy = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    proxy.set_nonblocking(true)?;
    let environment = build_shell_commands(proxy.local_addr()?.port(), args.benchmark)?;
    let targets = match &args.targets[..] {
        [] if args.benchmark => &[Target::Hive4],
        [] => Target::value_variants(),
        targets => targets,
    };
    let mut failed = Vec::new();
    for &target in targets {
        let name = target
            .to_possible_value()
            .unwrap_or_default()
            .get_name()
            .to_owned();
        eprintln!("== Iceberg on {name}");
        ensure!(
            !args.benchmark || !matches!(target, Target::Las | Target::Dlf),
            "the benchmark needs a real Hive"
        );
        let mut tests = build_test_command(args, target);
        tests
            .envs(environment.clone())
            .env("METASTORE_TEST_TARGET", &name);
        let hive = start_hive(target, args.benchmark)?;
        tests.envs(
            hive.iter()
                .map(|(server, _)| ("METASTORE_TEST_URI", server.uri())),
        );
        if !tests.status()?.success() {
            failed.push(name);
        }
    }
    ensure!(failed.is_empty(), "a check failed on {}", failed.join(", "));
    match proxy.accept() {
        Err(error) if error.kind() == ErrorKind::WouldBlock => Ok(()),
        _ => bail!("an engine tried to reach a host other than this one"),
    }
}

fn build_test_command(args: &Args, target: Target) -> Command {
    if args.benchmark {
        let mut cargo = super::cargo();
        cargo.args("run --quiet --release --package metastore-iceberg-bench".split(' '));
        return cargo;
    }
    // What a query reads does not depend on the metastore.
    let defaults = ["engines", "writers"]
        .into_iter()
        .chain((target == Target::Hive4).then_some("reads"));
    let checks: Vec<_> = match &args.only[..] {
        [] => defaults.collect(),
        only => only.iter().map(String::as_str).collect(),
    };
    let mut cargo = super::build_test_command(&["--ignored", "--nocapture", "--test-threads=1"]);
    cargo.args(checks.iter().map(|check| format!("::iceberg_{check}_")));
    cargo
}

/// Over PostgreSQL, since Hive deadlocks on Derby when lock calls overlap.
fn start_hive(target: Target, is_benchmark: bool) -> Result<Option<(Server, Postgres)>> {
    let release = match target {
        Target::Hive2 => Release::V2_3,
        Target::Hive3 => Release::V3_1,
        Target::Hive4 => Release::V4_0,
        Target::Las | Target::Dlf => return Ok(None),
    };
    let (postgres, mut options) = Postgres::for_hive(release, Collation::C)?;
    // Iceberg needs this setting to drop or reorder columns.
    let key = "hive.metastore.disallow.incompatible.col.type.changes";
    options.hive_site.push((key.to_owned(), "false".to_owned()));
    options
        .jvm
        .extend(is_benchmark.then(|| "-XX:TieredStopAtLevel=4".to_owned()));
    Ok(Some((Server::start(release, &options)?, postgres)))
}

/// The variables that hold the shells' commands, which reach other hosts only through `proxy_port`.
fn build_shell_commands(
    proxy_port: u16,
    is_benchmark: bool,
) -> Result<[(&'static str, String); 3]> {
    // The oldest Java that this Iceberg runs on, and the newest for Spark 3.5.
    let jdk = Jdk::find(17)?;
    let mut jars = engines::fetch_spark_jars()?;
    jars.retain(|jar| !jar.to_string_lossy().contains("iceberg-spark-runtime"));
    jars.splice(0..0, maven::fetch_all(&JARS)?);
    let build_java_command = |class| -> Result<String> {
        let command = engines::format_shell_command(&jdk, class, jars.clone())?;
        let is_kept = |word: &&str| !is_benchmark || !word.starts_with("-XX:TieredStopAtLevel");
        let mut words: Vec<_> = command.lines().filter(is_kept).map(str::to_owned).collect();
        let opens =
            engines::SPARK_PACKAGES.map(|name| format!("--add-opens=java.base/{name}=ALL-UNNAMED"));
        let proxy = [
            "-DsocksProxyHost=127.0.0.1".to_owned(),
            format!("-DsocksProxyPort={proxy_port}"),
        ];
        words.splice(1..1, opens.into_iter().chain(proxy));
        Ok(words.join("\n"))
    };
    let mut find_python = Command::new("python3");
    find_python.args(["-c", "import sys; print(sys.executable, end='')"]);
    let proxy = format!("http://127.0.0.1:{proxy_port}");
    let python = [
        "env".to_owned(),
        format!(
            "PYTHONPATH={}",
            python::install_packages("iceberg")?.display()
        ),
        // For Arrow's S3 client. The script itself rejects Python's connections to other hosts.
        format!("AWS_EC2_METADATA_SERVICE_ENDPOINT={proxy}"),
        format!("all_proxy={proxy}"),
        process::capture_output(&mut find_python)?,
        (super::get_workspace_root()
            .join("tests/interop/iceberg/shell.py")
            .display())
        .to_string(),
    ];
    Ok([
        ("METASTORE_TEST_SPARK", build_java_command("SparkShell")?),
        (
            "METASTORE_TEST_ICEBERG",
            build_java_command("IcebergShell")?,
        ),
        ("METASTORE_TEST_PYICEBERG", python.join("\n")),
    ])
}
