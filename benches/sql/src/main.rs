//! Times SQL through a real Hive Metastore, beside Spark, Sail and DataFusion reading by path.

mod data;
mod hudi;
mod report;
mod serve;
mod shell;
mod tpch;
mod workloads;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{Parser, ValueEnum};

use crate::workloads::{Benchmark, Workload};

#[derive(Parser)]
enum Cli {
    /// Runs the benchmark. The METASTORE_TEST_* variables hold the peers' commands.
    Run(Args),
    /// Serves our session as a shell.
    Ours { uri: String },
    /// Serves DataFusion, with no catalog, as a shell.
    ByPath,
}

#[derive(clap::Args)]
struct Args {
    /// The metastore, which must be empty.
    uri: String,
    /// The directory of the generated files, which later runs reuse.
    directory: PathBuf,
    /// Fails if a target is missed.
    #[arg(long)]
    check: bool,
    /// The workloads to run [default: all]
    #[arg(long, value_delimiter = ',')]
    only: Vec<Workload>,
    /// How many timed rounds follow the warm-up.
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..))]
    rounds: u8,
}

fn main() -> Result<()> {
    let args = match Cli::parse() {
        Cli::Ours { uri } => return serve::serve_session(&uri),
        Cli::ByPath => return serve::serve_by_path(),
        Cli::Run(args) => args,
    };
    let mut benchmark = Benchmark::start(args.uri, &args.directory, args.rounds)?;
    let mut rows = Vec::new();
    for workload in Workload::value_variants() {
        if args.only.is_empty() || args.only.contains(workload) {
            rows.extend(benchmark.run(*workload)?);
        }
    }
    report::print_table(&rows);
    let miss_count = rows.iter().filter(|row| !row.is_met()).count();
    ensure!(
        !args.check || miss_count == 0,
        "{miss_count} targets were missed"
    );
    Ok(())
}
