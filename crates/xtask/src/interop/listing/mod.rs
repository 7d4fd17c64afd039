//! This library beside Hive's own Java client, on real Hive Metastores over PostgreSQL.

mod client;
mod workloads;

use std::iter;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::postgres::{Collation, Postgres};
use super::release::Release;
use super::server::{self, Server};
use crate::process;
use client::{Client, Sample};
use workloads::*;

/// A row has at least this many rounds after its warm-up, and more until it has run for `ROW_TIME`.
const MIN_ROUND_COUNT: usize = 3;
const MAX_ROUND_COUNT: usize = 41;
const ROW_TIME: Duration = Duration::from_secs(2);
const WARM_UP_WRITE_COUNT: usize = 300;

#[derive(Debug, clap::Args)]
#[group(skip)]
pub(super) struct Args {
    #[command(flatten)]
    releases: super::Releases,
    /// Fails if a target is missed.
    #[arg(long)]
    check: bool,
    /// The groups of rows to run [default: all]
    #[arg(long, value_delimiter = ',', value_parser = ["string", "date", "integer", "levels", "wide", "small", "crawl", "writes"])]
    only: Vec<String>,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let mut build = super::cargo();
    build.args("build --quiet --release -p metastore-listing-bench -p metastore-cli".split(' '));
    process::capture_output(&mut build)?;
    let is_selected =
        |group: &str| args.only.is_empty() || args.only.iter().any(|name| name == group);
    let mut misses = Vec::new();
    for &release in args.releases.get() {
        let mut benchmark = Benchmark::start(release)?;
        println!("\n| Hive {release} | Rows | Ours | Java | Ratio | Target | CPU ratio | |");
        println!("|---|--:|--:|--:|--:|--:|--:|---|");
        for table in TABLES.iter().filter(|table| is_selected(table.name)) {
            benchmark.measure_listings(table)?;
        }
        if is_selected("crawl") {
            benchmark.measure_crawl()?;
        }
        if is_selected("writes") {
            benchmark.measure_writes()?;
        }
        misses.append(&mut benchmark.misses);
    }
    ensure!(
        !args.check || misses.is_empty(),
        "missed targets:\n{}",
        misses.join("\n")
    );
    Ok(())
}

/// A file under `tests/interop/listing`.
fn get_source_path(name: &str) -> PathBuf {
    super::get_workspace_root()
        .join("tests/interop/listing")
        .join(name)
}

struct Benchmark {
    /// Ours, then Java's.
    clients: [Client; 2],
    release: Release,
    misses: Vec<String>,
    _hive: Server,
    postgres: Postgres,
}

impl Benchmark {
    fn start(release: Release) -> Result<Self> {
        let (postgres, mut options) = Postgres::for_hive(release, Collation::C)?;
        // Later flags win, so both JVMs get their optimising compiler.
        options.jvm.push("-XX:TieredStopAtLevel=4".to_owned());
        let hive = Server::start(release, &options)?;
        let site = hive.hive_site();
        let home = site
            .parent()
            .context("hive-site.xml has no parent directory")?;
        let mut java = server::build_java_command(
            release,
            home,
            &[get_source_path("Listing.java")],
            &options,
        )?;
        java.arg("Listing").arg(hive.port().to_string());
        java.arg(get_java_drop_batch_size(release).to_string());
        let binaries = super::get_workspace_root().join("target/release");
        let mut ours = Command::new(binaries.join("metastore-listing-bench"));
        ours.arg(hive.uri()).arg(binaries.join("metastore"));
        Ok(Self {
            clients: [Client::start(&mut ours)?, Client::start(&mut java)?],
            release,
            misses: Vec::new(),
            _hive: hive,
            postgres,
        })
    }

    fn measure_listings(&mut self, table: &Table) -> Result<()> {
        let name = format!("by_{}", table.name);
        self.clients[0].run_command("create", &name, &table.format_schema())?;
        let (keys, values): (Vec<_>, Vec<_>) = table.keys.iter().map(|key| (key.0, key.2)).unzip();
        let variables = [
            ("table", name.as_str()),
            ("count", &table.partition_count.to_string()),
            ("column_count", &table.column_count.to_string()),
            ("keys", &keys.join(",")),
            ("values", &values.join(",")),
        ];
        for script in iter::once("load.sql").chain(table.is_evolving.then_some("evolve.sql")) {
            (self.postgres).run_script(&get_source_path(script), &variables)?;
        }
        for query in table.build_queries(self.release) {
            let label = format!("{}: {}", table.name, query.label);
            self.measure_read(&label, query.target, query.command, &name, |_| {
                query.filter.clone()
            })?;
        }
        if table.name == "string" {
            let label = "cache: a sliding window of 90 days";
            self.measure_read(
                label,
                Some(CACHE_TARGET),
                "cached",
                &name,
                format_sliding_window,
            )?;
        }
        Ok(())
    }

    fn measure_crawl(&mut self) -> Result<()> {
        self.clients[0].run_command("create-database", "crawled", "crawl")?;
        let count = CRAWL_TABLE_COUNT.to_string();
        let variables = [("table", "crawled"), ("count", &count)];
        self.postgres
            .run_script(&get_source_path("crawl.sql"), &variables)?;
        self.measure_read("a crawl of tables", Some(BULK_TARGET), "crawl", "", |_| {
            "crawl".to_owned()
        })
    }

    /// Runs a warm-up and then the measured rounds. The clients take turns to go first.
    fn measure_read(
        &mut self,
        label: &str,
        target: Option<f64>,
        command: &str,
        table: &str,
        format_argument: impl Fn(usize) -> String,
    ) -> Result<()> {
        let (mut samples, mut round, mut row_count) = ([Vec::new(), Vec::new()], 0, 0);
        for (min_round_count, duration) in [(1, ROW_TIME / 2), (MIN_ROUND_COUNT, ROW_TIME)] {
            samples.iter_mut().for_each(Vec::clear);
            let mut elapsed = Duration::ZERO;
            while samples[0].len() < min_round_count
                || (elapsed < duration && samples[0].len() < MAX_ROUND_COUNT)
            {
                let argument = format_argument(round);
                for side in [round % 2, 1 - round % 2] {
                    let sample = self.clients[side].run_command(command, table, &argument)?;
                    elapsed += sample.elapsed;
                    samples[side].push(sample);
                }
                let (ours, theirs) = (self.clients[0].take_rows()?, self.clients[1].take_rows()?);
                ensure!(
                    !theirs.is_empty() && ours == theirs,
                    "{label}: the rows are empty or differ"
                );
                (round, row_count) = (round + 1, ours.len());
            }
        }
        self.report_row(label, row_count, target, samples.map(compute_median));
        Ok(())
    }

    /// Each client writes a table of its own, and Java's client reads both back.
    fn measure_writes(&mut self) -> Result<()> {
        let tables = ["written_by_rust", "written_by_java"];
        for table in tables {
            self.clients[0].run_command("create", table, &STRING_TABLE.format_schema())?;
        }
        for count in [WARM_UP_WRITE_COUNT, WRITE_PARTITION_COUNT] {
            for (command, expected_count) in [("add", count), ("alter", count), ("drop", 0)] {
                let mut write = |side: usize| {
                    self.postgres.analyze()?;
                    let sample = self.clients[side].run_command(
                        command,
                        tables[side],
                        &count.to_string(),
                    )?;
                    self.clients[1].run_command("list", tables[side], "")?;
                    let rows = self.clients[1].take_rows()?;
                    let is_applied = rows.len() == expected_count
                        && rows.iter().all(|row| row.ends_with(command));
                    ensure!(is_applied, "{command} was not applied to {}", tables[side]);
                    anyhow::Ok(sample)
                };
                let samples = [write(0)?, write(1)?];
                if count == WRITE_PARTITION_COUNT {
                    self.report_row(
                        &format!("{command} partitions"),
                        count,
                        Some(BULK_TARGET),
                        samples,
                    );
                }
            }
        }
        Ok(())
    }

    fn report_row(
        &mut self,
        label: &str,
        row_count: usize,
        target: Option<f64>,
        [ours, java]: [Sample; 2],
    ) {
        let ratio = java.elapsed.div_duration_f64(ours.elapsed);
        let cpu_ratio = java.cpu_time.div_duration_f64(ours.cpu_time);
        let checks = [
            ("time", target.is_some_and(|target| ratio < target)),
            (
                "CPU",
                target.is_some() && row_count > CPU_MIN_ROW_COUNT && cpu_ratio < CPU_TARGET,
            ),
        ];
        let missed = checks.iter().filter(|(_, is_missed)| *is_missed);
        let missed = missed
            .map(|(name, _)| format!("missed {name}"))
            .collect::<Vec<_>>()
            .join(", ");
        let targeted = target.map_or(" | ".to_owned(), |target| {
            format!("{target}x | {cpu_ratio:.1}x")
        });
        println!(
            "| {label} | {row_count} | {:.1?} | {:.1?} | {ratio:.2}x | {targeted} | {missed} |",
            ours.elapsed, java.elapsed
        );
        if !missed.is_empty() {
            self.misses
                .push(format!("Hive {}, {label}: {missed}", self.release));
        }
    }
}

fn compute_median(samples: Vec<Sample>) -> Sample {
    let get_median = |get_time: fn(&Sample) -> Duration| {
        let mut times: Vec<_> = samples.iter().map(get_time).collect();
        *times.select_nth_unstable(samples.len() / 2).1
    };
    Sample {
        elapsed: get_median(|sample| sample.elapsed),
        cpu_time: get_median(|sample| sample.cpu_time),
    }
}
