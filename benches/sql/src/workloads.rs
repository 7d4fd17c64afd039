//! The workloads. The sides alternate within each round, and their rows must be equal.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};

use crate::data::{Data, EVENT_COLUMNS};
use crate::report::Row;
use crate::shell::{Shell, check_equal};
use crate::{hudi, tpch};

const MAX_INSERT_MEGABYTES: u64 = 1000;
const SPARK: &str = "Spark";
const SPARK_WITH_HUDI: &str = "Spark with Hudi";
const SAIL: &str = "Sail";
const BY_PATH: &str = "DataFusion by path";
const OURS: &str = "ours";

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Workload {
    Tpch,
    Recent,
    Text,
    Orc,
    Insert,
    Hudi,
}

pub(crate) struct Benchmark {
    uri: String,
    directory: PathBuf,
    round_count: u8,
    spark: Shell,
}

fn start_shell(side: &str, uri: &str, directory: &Path) -> Result<Shell> {
    let program = env::current_exe()?.display().to_string();
    let command = match side {
        OURS => format!("{program}\nours\n{uri}"),
        BY_PATH => format!("{program}\nby-path"),
        _ => {
            let variable = format!("METASTORE_TEST_{}", side.to_uppercase().replace(' ', "_"));
            env::var(&variable).context(variable)? + "\n" + uri
        }
    };
    let mut words = Vec::from_iter(command.lines());
    if side == SPARK_WITH_HUDI {
        words.splice(1..1, hudi::SPARK_PROPERTIES);
    }
    Shell::start(side, &words, directory)
}

fn get_median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    (times[times.len() / 2] + times[(times.len() - 1) / 2]) / 2.0
}

/// Each side's median time over `round_count` rounds, after a warm-up round. `run` takes the index
/// of a side, of which ours is the first, and returns its time and rows.
fn measure<const SIDES: usize>(
    label: &str,
    round_count: u8,
    mut run: impl FnMut(usize) -> Result<(f64, Vec<String>)>,
) -> Result<[f64; SIDES]> {
    let mut times = [const { Vec::new() }; SIDES];
    for round in 0..=round_count {
        let results: Vec<_> = (0..SIDES).map(&mut run).collect::<Result<_>>()?;
        for ((time, rows), times) in results.iter().zip(&mut times) {
            check_equal(label, &results[0].1, rows)?;
            times.extend((round > 0).then_some(*time));
        }
    }
    let medians = times.map(get_median);
    eprintln!("{label}: {medians:.3?}");
    Ok(medians)
}

fn build_row(workload: &str, peer: &'static str, times: [f64; 2], target: f64) -> Row {
    Row {
        workload: workload.to_owned(),
        peer,
        our_time: times[0],
        peer_time: times[1],
        target,
        is_within_limits: true,
    }
}

impl Benchmark {
    pub(crate) fn start(uri: String, directory: &Path, round_count: u8) -> Result<Self> {
        fs::create_dir_all(directory)?;
        let directory = directory.canonicalize()?;
        Ok(Self {
            spark: start_shell(SPARK, &uri, &directory)?,
            uri,
            directory,
            round_count,
        })
    }

    pub(crate) fn run(&mut self, workload: Workload) -> Result<Vec<Row>> {
        match workload {
            Workload::Tpch => self.run_tpch(),
            Workload::Recent => self.run_recent_days(),
            Workload::Text => self.run_scan(false, "A scan of 1 GB of text"),
            Workload::Orc => self.run_scan(true, "A scan of 1 GB of ORC"),
            Workload::Insert => self.run_insert(),
            Workload::Hudi => self.run_hudi_upsert(),
        }
    }

    fn get_data(&mut self) -> Data<'_> {
        Data {
            root: &self.directory,
            spark: &mut self.spark,
        }
    }

    fn start_shell(&self, side: &str) -> Result<Shell> {
        start_shell(side, &self.uri, &self.directory)
    }

    fn run_tpch(&mut self) -> Result<Vec<Row>> {
        let (mut ours, mut by_path) = (self.start_shell(OURS)?, self.start_shell(BY_PATH)?);
        for statement in self.get_data().create_tpch_tables()? {
            by_path.run(&statement)?;
        }
        let (shells, mut totals) = ([&mut ours, &mut by_path, &mut self.spark], [0.0; 3]);
        for (number, query) in (1..).zip(tpch::build_queries()) {
            let run = |side: usize| shells[side].time(&[&query]);
            let times: [_; 3] = measure(&format!("TPC-H {number}"), self.round_count, run)?;
            totals = std::array::from_fn(|side| totals[side] + times[side]);
        }
        let workload = "TPC-H scale 1, all 22 queries";
        Ok(vec![
            build_row(workload, SPARK, [totals[0], totals[2]], 3.0),
            build_row(workload, BY_PATH, [totals[0], totals[1]], 1.0 / 1.1),
        ])
    }

    /// Each round starts new processes. Their start is not timed, which favours the JVM.
    fn run_recent_days(&mut self) -> Result<Vec<Row>> {
        let uri = self.uri.clone();
        let (directory, first_day) = self.get_data().create_hourly_table(&uri)?;
        let register = format!(
            "CREATE EXTERNAL TABLE hourly ({EVENT_COLUMNS}, dt string, hr string) \
             STORED AS PARQUET PARTITIONED BY (dt, hr) LOCATION '{}/'",
            directory.display()
        );
        let query = format!(
            "SELECT dt, count(*), sum(amount) FROM hourly WHERE dt >= '{first_day}' \
             GROUP BY dt ORDER BY dt"
        );
        let (workload, sides) = (
            "The last 7 days of 20,000 partitions, first query of a process",
            [OURS, BY_PATH, SAIL, SPARK],
        );
        let times: [_; 4] = measure(workload, self.round_count, |side| {
            let mut shell = self.start_shell(sides[side])?;
            match sides[side] {
                BY_PATH => shell.time(&[&register, &query]),
                _ => shell.time(&[&query]),
            }
        })?;
        let to_row = |side: usize| build_row(workload, sides[side], [times[0], times[side]], 2.0);
        Ok((1..sides.len()).map(to_row).collect())
    }

    fn run_scan(&mut self, is_orc: bool, workload: &str) -> Result<Vec<Row>> {
        let table = self.get_data().create_scan_table(is_orc)?;
        let aggregate = |(name, data_type)| match data_type {
            "string" => format!("sum(length({name}))"),
            "date" => format!("max({name})"),
            _ => format!("sum({name})"),
        };
        let every_column = Vec::from_iter(tpch::LINEITEM.get_columns().into_iter().map(aggregate));
        let query = format!("SELECT {} FROM {table}", every_column.join(", "));
        let shells = [&mut self.start_shell(OURS)?, &mut self.spark];
        let times = measure(workload, self.round_count, |side| {
            shells[side].time(&[&query])
        })?;
        Ok(vec![build_row(workload, SPARK, times, 2.0)])
    }

    /// Each side writes a new table, which the other one then reads.
    fn run_insert(&mut self) -> Result<Vec<Row>> {
        self.get_data().create_event_table("events", 10_000_000)?;
        let (mut ours, directory) = (self.start_shell(OURS)?, self.directory.join("inserted"));
        let mut peak_memory = 0;
        let workload = "INSERT of 10 million rows into 500 partitions";
        let times = measure(workload, self.round_count, |side| {
            _ = fs::remove_dir_all(&directory);
            self.spark.run("DROP TABLE IF EXISTS inserted")?;
            self.spark.run(&format!(
                "CREATE EXTERNAL TABLE inserted ({EVENT_COLUMNS}) PARTITIONED BY (bucket int) \
                 STORED AS PARQUET LOCATION 'file:{}'",
                directory.display()
            ))?;
            let mut shells = [&mut ours, &mut self.spark];
            shells.rotate_left(side);
            let [writer, reader] = shells;
            let insert =
                "INSERT INTO inserted PARTITION (bucket) SELECT *, id * 7919 % 500 FROM events";
            let (time, _) = writer.time(&[insert])?;
            if side == 0 {
                peak_memory = writer.get_peak_memory()?;
            }
            let summary = "SELECT bucket, count(*), sum(id), sum(amount), max(visitor) \
                FROM inserted GROUP BY bucket ORDER BY bucket";
            Ok((time, reader.run(summary)?))
        })?;
        let workload = format!("{workload}, in {peak_memory} MB");
        Ok(vec![Row {
            is_within_limits: peak_memory < MAX_INSERT_MEGABYTES,
            ..build_row(&workload, SPARK, times, 2.0)
        }])
    }

    /// Each round loads a new table, and times the upsert into it. The other side then reads it.
    fn run_hudi_upsert(&mut self) -> Result<Vec<Row>> {
        self.get_data()
            .create_event_table("hudi_events", hudi::SOURCE_ROW_COUNT)?;
        let mut shells = [self.start_shell(OURS)?, self.start_shell(SPARK_WITH_HUDI)?];
        let workload = "A Hudi upsert of 100,000 rows into 1 million";
        let mut table_count = 0;
        let times = measure(workload, self.round_count, |side| {
            table_count += 1;
            let (name, directory) = (
                format!("upserted_{table_count}"),
                self.directory.join("upserted"),
            );
            _ = fs::remove_dir_all(&directory);
            let [create, load, upsert, summary] =
                hudi::build_statements(&name, &directory.join(&name), side == 0);
            shells[side].time(&[&create, &load])?;
            let (time, _) = shells[side].time(&[&upsert])?;
            Ok((time, shells[1 - side].run(&summary)?))
        })?;
        Ok(vec![build_row(workload, SPARK_WITH_HUDI, times, 2.0)])
    }
}
