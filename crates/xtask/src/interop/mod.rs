//! `cargo xtask interop`: tests against real servers and clients.

mod conformance;
mod discovery;
mod dlf;
mod engines;
mod failover;
mod filters;
mod iceberg;
pub(crate) mod java;
mod kdc;
mod las;
mod listing;
mod migration;
mod postgres;
pub(crate) mod python;
mod release;
mod secure;
mod server;
mod sql;
mod storage;

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use clap::ValueEnum;

use postgres::{Collation, Postgres};
use release::Release;
use server::{Options, Server};

/// Arguments of `cargo xtask interop`.
#[derive(Debug, clap::Args)]
#[command(args_conflicts_with_subcommands = true)]
pub(crate) struct Args {
    #[command(subcommand)]
    suite: Option<Suite>,
    #[command(flatten)]
    hive: conformance::Args,
}

#[derive(Debug, clap::Args)]
struct Selection {
    /// Runs only the tests whose `module::name` starts with this.
    #[arg(
        long,
        value_name = "PREFIX",
        default_value = "",
        hide_default_value = true
    )]
    only: String,
}

#[derive(Debug, clap::Args)]
struct Releases {
    /// The releases to test, or `oldest` or `newest` [default: all]
    #[arg(value_name = "VERSION")]
    releases: Vec<Release>,
}

impl Releases {
    fn get(&self) -> &[Release] {
        match &self.releases[..] {
            [] => Release::value_variants(),
            releases => releases,
        }
    }
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Database {
    Derby,
    Postgres,
}

#[derive(Debug, clap::Args)]
struct StartArgs {
    version: Release,
    /// The server's database.
    #[arg(long, default_value = "derby")]
    database: Database,
    /// PostgreSQL's collation.
    #[arg(long, default_value = "c", requires = "database")]
    collation: Collation,
    /// A setting for the server's hive-site.xml.
    #[arg(long, value_name = "KEY=VALUE", value_parser = parse_setting)]
    set: Vec<(String, String)>,
}

#[derive(Debug, clap::Subcommand)]
enum Suite {
    /// Runs the conformance suite against real Hive Metastores (the default).
    Hive(conformance::Args),
    /// Runs real Spark, Flink and Hudi on our tables and through the gateway.
    Engines(engines::Args),
    /// Shares Iceberg tables with Spark, Java's HiveCatalog and PyIceberg, or times commits.
    Iceberg(iceberg::Args),
    /// Times SQL beside Spark, Sail and DataFusion reading by path.
    Sql(sql::Args),
    /// Copies catalogs through real Hives and Spark, at scale, and beside Hive's Java client.
    Migration(migration::Args),
    /// Checks DLF against its official SDK.
    Dlf,
    /// Checks directories and SQL on a real S3 server and on Hadoop's mini HDFS cluster.
    Storage,
    /// Checks LAS against the vendor's Python client and its signing code.
    Las,
    /// Times this library beside Hive's Java client, on real Hive Metastores over PostgreSQL.
    Listing(listing::Args),
    /// Checks random listings on real Hive Metastores with different databases and collations.
    Filters(Releases),
    /// Tests each transport and login against real Hive Metastores and an MIT KDC.
    Secure(secure::Args),
    /// Kills and replaces real Hive Metastores that are registered in a real ZooKeeper, under load.
    Discovery,
    /// Freezes and kills two real Hive Metastores on one PostgreSQL, under load.
    Failover,
    /// Starts a real Hive Metastore on loopback, and runs it until stopped.
    Start(StartArgs),
}

pub(crate) fn run(args: Args) -> Result<()> {
    match args.suite.unwrap_or(Suite::Hive(args.hive)) {
        Suite::Hive(args) => conformance::run(&args),
        Suite::Engines(args) => engines::run(&args),
        Suite::Iceberg(args) => iceberg::run(&args),
        Suite::Sql(args) => sql::run(&args),
        Suite::Migration(args) => migration::run(&args),
        Suite::Dlf => dlf::run(),
        Suite::Storage => storage::run(),
        Suite::Las => las::run(),
        Suite::Listing(args) => listing::run(&args),
        Suite::Secure(args) => secure::run(&args),
        Suite::Discovery => discovery::run(),
        Suite::Failover => failover::run(),
        Suite::Filters(releases) => filters::run(&releases),
        Suite::Start(args) => start(args),
    }
}

fn start(args: StartArgs) -> Result<()> {
    let (_postgres, mut options) = match args.database {
        Database::Derby => (None, Options::default()),
        Database::Postgres => {
            let (postgres, options) = Postgres::for_hive(args.version, args.collation)?;
            (Some(postgres), options)
        }
    };
    options.hive_site.extend(args.set);
    let server = Server::start(args.version, &options)?;
    println!("uri: {}", server.uri());
    println!("config: {}", server.hive_site().display());
    println!("log: {}", server.log().display());
    server.wait()
}

fn parse_setting(text: &str) -> Result<(String, String)> {
    let (key, value) = text.split_once('=').context("expected KEY=VALUE")?;
    Ok((key.to_owned(), value.to_owned()))
}

/// The root of the repository.
fn get_workspace_root() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))
}

/// Cargo, at the root of the repository.
fn cargo() -> Command {
    let mut cargo = crate::process::build_cargo_command();
    cargo.current_dir(get_workspace_root());
    cargo
}

/// The integration tests, with `arguments` for the harness. Selecting the whole workspace keeps the
/// features of `cargo test --workspace`, so only the command's engine is built again.
fn build_test_command(arguments: &[&str]) -> Command {
    let mut cargo = cargo();
    cargo
        .args(["test", "--quiet", "--workspace", "--test", "it"])
        .args(["--features", "metastore-cli/datafusion", "--"])
        .args(arguments);
    cargo
}
