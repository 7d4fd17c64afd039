//! The tables and queries of the benchmark, and their targets.

use crate::interop::release::Release;

pub(super) const CRAWL_TABLE_COUNT: usize = 2_000;
pub(super) const WRITE_PARTITION_COUNT: usize = 10_000;
/// The target for the cache, the crawl and the writes, as Java's time divided by ours.
pub(super) const CACHE_TARGET: f64 = 10.0;
pub(super) const BULK_TARGET: f64 = 1.5;
/// The target for CPU time, on listings of more than [`CPU_MIN_ROW_COUNT`] partitions.
pub(super) const CPU_TARGET: f64 = 5.0;
pub(super) const CPU_MIN_ROW_COUNT: usize = 1_000;

/// Hive 3.1 closes the connection on a drop of all the names, so before Hive 4 Java sends our batches.
pub(super) fn get_java_drop_batch_size(release: Release) -> usize {
    match release >= Release::V4_0 {
        true => WRITE_PARTITION_COUNT,
        false => 2_000,
    }
}

/// The name and type of a partition key, and the expression of `load.sql` for its stored value.
type Key = (&'static str, &'static str, &'static str);

const DAY: Key = ("dt", "string", "to_char(day, 'YYYY-MM-DD')");
const HOUR: Key = ("hr", "string", "to_char(hour, 'FM00')");

/// A table with a partition for each hour from 2020-01-01.
#[derive(Clone, Copy)]
pub(super) struct Table {
    pub(super) name: &'static str,
    pub(super) keys: &'static [Key],
    pub(super) partition_count: usize,
    pub(super) column_count: usize,
    /// Whether its partitions have older schemas, as `evolve.sql` describes.
    pub(super) is_evolving: bool,
}

pub(super) const STRING_TABLE: Table = Table {
    name: "string",
    keys: &[DAY, HOUR],
    partition_count: 48_000,
    column_count: 40,
    is_evolving: false,
};

pub(super) const TABLES: [Table; 6] = [
    STRING_TABLE,
    Table {
        name: "date",
        keys: &[("dt", "date", DAY.2), HOUR],
        ..STRING_TABLE
    },
    Table {
        name: "integer",
        keys: &[
            ("dt", "int", "to_char(day, 'YYYYMMDD')"),
            ("hr", "int", "hour::text"),
        ],
        ..STRING_TABLE
    },
    // Four regions of 500 days, so that the day is not the first key.
    Table {
        name: "levels",
        keys: &[
            ("region", "string", "'r' || number / 12000"),
            (
                "dt",
                "string",
                "to_char(day - number / 12000 * 500, 'YYYY-MM-DD')",
            ),
            HOUR,
        ],
        ..STRING_TABLE
    },
    Table {
        name: "wide",
        partition_count: 4_800,
        column_count: 400,
        is_evolving: true,
        ..STRING_TABLE
    },
    Table {
        name: "small",
        partition_count: 48,
        ..STRING_TABLE
    },
];

#[derive(Clone)]
pub(super) struct Query {
    pub(super) label: String,
    pub(super) command: &'static str,
    /// It means the same in Hive's grammar and in SQL.
    pub(super) filter: String,
    /// The minimum of Java's time divided by ours. `None` if ours does more work.
    pub(super) target: Option<f64>,
}

fn query(
    label: &str,
    command: &'static str,
    filter: &str,
    target: impl Into<Option<f64>>,
) -> Query {
    Query {
        label: label.to_owned(),
        command,
        filter: filter.to_owned(),
        target: target.into(),
    }
}

impl Table {
    /// The argument of the clients' `create` command: the number of columns, and each key's name and type.
    pub(super) fn format_schema(&self) -> String {
        let keys = self
            .keys
            .iter()
            .map(|(name, ty, _)| format!(" {name}:{ty}"));
        self.column_count.to_string() + &keys.collect::<String>()
    }

    /// The literal for a day or an hour, which is given as the table of strings stores it.
    fn format_literal(&self, text: &str) -> String {
        match self.name {
            "integer" => text.replace('-', "").trim_start_matches('0').to_owned(),
            _ => format!("\"{text}\""),
        }
    }

    pub(super) fn build_queries(&self, release: Release) -> Vec<Query> {
        let list =
            |label, filter: &str, target| query(label, "list", &filter.replace('\'', "\""), target);
        match self.name {
            // Over PostgreSQL, Hive 3.1 rejects every filter on a date, so Java's client has no time.
            "date" if release == Release::V3_1 => Vec::new(),
            "levels" => vec![
                list(
                    "one partition",
                    "region = 'r2' and dt = '2020-06-01' and hr = '03'",
                    0.9,
                ),
                list("one day", "dt = '2020-06-01'", 0.9),
                list("the last 7 days", "dt >= '2021-05-08'", 1.0),
                list(
                    "90 days of a region",
                    "region = 'r1' and dt >= '2020-01-01' and dt <= '2020-03-30'",
                    1.0,
                ),
            ],
            "wide" => vec![
                query("the table", "table", "", 0.9),
                list("the last 7 days", "dt >= '2020-07-12'", 0.9),
                list("all", "", 1.0),
            ],
            "small" => vec![
                query("the table", "table", "", 0.9),
                list("one day", "dt = '2020-01-02'", 0.9),
                list("all", "", 0.9),
            ],
            _ => self.build_daily_queries(release),
        }
    }

    fn build_daily_queries(&self, release: Release) -> Vec<Query> {
        let literal = |text| self.format_literal(text);
        let day = format!("dt = {}", literal("2024-06-01"));
        let week = format!("dt >= {}", literal("2025-06-16"));
        let quarter = format!(
            "dt >= {} and dt <= {}",
            literal("2024-01-01"),
            literal("2024-03-30")
        );
        let days = [
            "2021-03-04",
            "2022-07-19",
            "2023-11-30",
            "2024-02-29",
            "2025-01-15",
        ];
        let days = days
            .map(|day| format!("dt = {}", literal(day)))
            .join(" or ");
        let hour = format!("hr = {}", literal("03"));
        let is_hive4 = release >= Release::V4_0;
        let mut queries = vec![
            query("one day", "list", &day, 0.9),
            query("5 scattered days", "list", &days, 0.9),
            query("the last 7 days", "list", &week, 0.9),
            query("90 days", "list", &quarter, 1.0),
            query("one hour of each day", "list", &hour, 1.0),
        ];
        if self.name != "string" {
            let assume_canonical = |query: &Query| Query {
                label: format!("{}, assumed canonical", query.label),
                command: "canonical",
                ..query.clone()
            };
            let canonical: Vec<_> = queries.iter().map(assume_canonical).collect();
            return [queries, canonical].concat();
        }
        queries.extend([
            query(
                "a year",
                "list",
                "dt >= \"2023-01-01\" and dt < \"2024-01-01\"",
                1.0,
            ),
            query("all", "list", "", if is_hive4 { 2.0 } else { 1.0 }),
            query("90 days, blocking", "blocking", &quarter, 1.0),
            query(
                "the last 7 days, through the gateway",
                "gateway",
                &week,
                None,
            ),
            query("90 days, through the gateway", "gateway", &quarter, None),
            query("the last 7 days, a run of the CLI", "cli", &week, None),
            query("90 days, a run of the CLI", "cli", &quarter, None),
            query("the latest", "latest", "", 3.0),
            query("LIMIT 1", "first", "", 3.0),
        ]);
        if is_hive4 {
            queries.extend([
                query("locations of 90 days", "locations", &quarter, 2.0),
                query("locations of one hour of each day", "locations", &hour, 2.0),
                query("locations of all", "locations", "", 5.0),
            ]);
        }
        queries
    }
}

/// A range of about 90 days that moves by one day with each `round`.
pub(super) fn format_sliding_window(round: usize) -> String {
    let (month, day) = (1 + round / 28, 1 + round % 28);
    format!(
        "dt >= \"2022-{month:02}-{day:02}\" and dt < \"2022-{:02}-{day:02}\"",
        month + 3
    )
}
