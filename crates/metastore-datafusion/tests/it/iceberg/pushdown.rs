//! Filters, projections and limits reach the scan, and lose no row.

use std::sync::Arc;

use arrow_array_58::{
    ArrayRef, BooleanArray, Date32Array, Decimal128Array, Float64Array, Int32Array, StringArray,
    TimestampMicrosecondArray,
};
use iceberg::spec::{Transform, UnboundPartitionSpec};
use serde_json::json;

use super::lake::{Lake, build_longs};
use super::tables::{append_row, create_table};

const ROW_COUNT: i64 = 24;
const MICROS_PER_HOUR: i64 = 3_600_000_000;
/// 2024-11-03 05:00 UTC, two hours before New York repeats 01:00 to 02:00.
const AUTUMN_MICROS: i64 = 1_730_610_000_000_000 - MICROS_PER_HOUR;

/// Each column, with literals to compare it with.
const LITERALS: [(&str, &[&str]); 8] = [
    (
        "n",
        &[
            "0",
            "-7",
            "128",
            "2147483647",
            "-2147483648",
            "3000000000",
            "1.5",
            "'128'",
        ],
    ),
    ("s", &["''", "'é'", "'éa'", "'b'", "NULL"]),
    ("x", &["0.0", "1.5", "CAST('NaN' AS double)"]),
    ("d", &["1.28", "-0.01", "1.285", "2"]),
    (
        "day",
        &["DATE '1969-12-31'", "'1970-01-01'", "DATE '2024-11-03'"],
    ),
    (
        "at",
        &[
            "TIMESTAMP '2024-11-03 01:00:00'",
            "'2024-11-03 05:00:00'",
            "TIMESTAMP '1969-12-31 23:00:00'",
        ],
    ),
    ("flag", &["true", "false"]),
    (
        "CAST(at AS date)",
        &["DATE '2024-11-02'", "DATE '2024-11-03'"],
    ),
];

fn build_columns(random: &mut fastrand::Rng) -> Vec<ArrayRef> {
    fn pick<T: Copy>(random: &mut fastrand::Rng, values: &[T]) -> Vec<Option<T>> {
        (0..ROW_COUNT)
            .map(|_| values.get(random.usize(..=values.len())).copied())
            .collect()
    }
    let times = [-1, 0, 1, 2, 3].map(|hours| AUTUMN_MICROS + hours * MICROS_PER_HOUR);
    let decimals = Decimal128Array::from(pick(random, &[128, -1, 200, 129]));
    let instants = TimestampMicrosecondArray::from(pick(
        random,
        &[&times[..], &[-1, -MICROS_PER_HOUR]].concat(),
    ));
    vec![
        build_longs(0..ROW_COUNT),
        Arc::new(Int32Array::from(pick(random, &[0, -7, 128, i32::MAX]))),
        Arc::new(StringArray::from(pick(random, &["", "é", "éa", "b", "ba"]))),
        Arc::new(Float64Array::from(pick(
            random,
            &[-0.0, 0.0, 1.5, f64::NAN],
        ))),
        Arc::new(decimals.with_precision_and_scale(9, 2).unwrap()),
        Arc::new(Date32Array::from(pick(random, &[-1, 0, 20_030]))),
        Arc::new(instants.with_timezone("+00:00")),
        Arc::new(BooleanArray::from(pick(random, &[true, false]))),
    ]
}

fn build_condition(random: &mut fastrand::Rng, depth: u8) -> String {
    let (column, literals) = random.choice(LITERALS).unwrap();
    let [first, second] = [(); 2].map(|()| *random.choice(literals).unwrap());
    let operator = random.choice(["=", "<>", "<", "<=", ">", ">="]).unwrap();
    let negation = random.choice(["", "NOT "]).unwrap();
    match random.u8(..if depth == 0 { 5 } else { 8 }) {
        0 | 1 => format!("{column} {operator} {first}"),
        2 => format!("{first} {operator} {column}"),
        3 => format!("{column} {negation}IN ({first}, {second}, {first}, {second})"),
        4 => format!("{column} IS {negation}NULL"),
        choice => {
            let [left, right] = [(); 2].map(|()| build_condition(random, depth - 1));
            format!(
                "{negation}({left} {} {right})",
                if choice == 5 { "AND" } else { "OR" }
            )
        }
    }
}

#[tokio::test]
async fn random_filters_lose_no_row() {
    let (mut lake, mut random) = (Lake::start().await, fastrand::Rng::with_seed(17));
    let types = [
        "long",
        "int",
        "string",
        "double",
        "decimal(9, 2)",
        "date",
        "timestamptz",
        "boolean",
    ];
    let names = ["id", "n", "s", "x", "d", "day", "at", "flag"];
    let columns = Vec::from_iter(
        (1..)
            .zip(names)
            .zip(types)
            .map(|((id, name), data_type)| (id, name, json!(data_type))),
    );
    let specs: [&[(i32, Transform)]; 4] = [
        &[],
        &[(2, Transform::Bucket(2)), (7, Transform::Day)],
        &[(3, Transform::Truncate(1)), (5, Transform::Truncate(100))],
        &[(6, Transform::Month), (8, Transform::Identity)],
    ];
    for (index, fields) in specs.into_iter().enumerate() {
        let mut spec = UnboundPartitionSpec::builder();
        for (source_id, transform) in fields {
            spec = spec
                .add_partition_field(*source_id, format!("p{source_id}"), *transform)
                .unwrap();
        }
        let table = format!("t{index}");
        lake.create(&table, &columns, Some(spec.build())).await;
        lake.append(&table, build_columns(&mut random)).await;
        for zone in ["+00:00", "America/New_York"] {
            lake.sql
                .run(&format!("SET datafusion.execution.time_zone = '{zone}'"))
                .await;
            let conditions = Vec::from_iter((0..25).map(|_| build_condition(&mut random, 1)));
            let labelled = conditions
                .iter()
                .enumerate()
                .map(|(index, text)| format!("({text}) AS c{index}"));
            let rows = lake
                .sql
                .run(&format!(
                    "SELECT id, {} FROM {table} ORDER BY id",
                    Vec::from_iter(labelled).join(", ")
                ))
                .await;
            for (index, condition) in conditions.iter().enumerate() {
                let rows = rows.iter().map(|row| Vec::from_iter(row.split('|')));
                let expected = Vec::from_iter(
                    rows.filter(|row| row[index + 1] == "true")
                        .map(|row| row[0]),
                );
                let query = format!("SELECT id FROM {table} WHERE {condition} ORDER BY id");
                assert_eq!(lake.sql.run(&query).await, expected, "{query} in {zone}");
            }
        }
    }
}

#[tokio::test]
async fn scan_reads_only_what_the_query_needs() {
    let mut lake = Lake::start().await;
    let table = create_table(&lake.catalog, "db.t", &[]).await.unwrap();
    for id in 1..=4 {
        append_row(&lake.catalog, &table, id).await.unwrap();
    }
    for (query, expected) in [
        (
            "SELECT * FROM t",
            "files=4, partitions=3, projection=[id, name]",
        ),
        (
            "SELECT id FROM t WHERE id > 2",
            "files=2, partitions=2, projection=[id], predicate=id > 2",
        ),
        (
            "SELECT name FROM t WHERE name = 'n1' OR name = 'n9'",
            "files=1,",
        ),
        ("SELECT name FROM t LIMIT 2", "files=2,"),
    ] {
        let plan = lake.sql.run(&format!("EXPLAIN {query}")).await.join("\n");
        assert!(plan.contains(expected), "{plan}");
    }
    lake.sql
        .run("CREATE TABLE hive (id bigint, city string) STORED AS parquet")
        .await;
    lake.sql
        .run("INSERT INTO hive VALUES (1, 'Oslo'), (3, 'Rome'), (7, 'Bern')")
        .await;
    lake.assert_rows(
        "SELECT name, city FROM t JOIN hive USING (id)",
        &["n1|Oslo", "n3|Rome"],
    )
    .await;
    lake.assert_rows("SELECT count(*) FROM t", &["4"]).await;
    lake.assert_rows(
        "SELECT count(*) FROM (SELECT * FROM t LIMIT 2 OFFSET 1)",
        &["2"],
    )
    .await;
    lake.assert_rows("SELECT 1 FROM t LIMIT 1", &["1"]).await;
}
