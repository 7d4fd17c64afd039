//! Hudi tables. `engines` checks both directions against real Spark, Flink and Hive.

mod engines;
mod faults;
mod reading;
mod rejections;
mod writing;

use std::fs;

use crate::fixture::Fixture;
use crate::insert::list_files;

/// Creates `t`, whose key `id` is unique across the partitions `day`, with more `options`.
async fn create_table(fixture: &mut Fixture, options: &str) {
    let statement = format!(
        "CREATE TABLE t (id INT PRIMARY KEY NOT ENFORCED, note STRING, ts BIGINT, day STRING)
         PARTITIONED BY (day) WITH ('connector' = 'hudi' {options})"
    );
    fixture.run(&statement).await;
}

/// Drops `t` with its files.
async fn remove_table(fixture: &mut Fixture) {
    fixture.run("DROP TABLE IF EXISTS t").await;
    _ = fs::remove_dir_all(fixture.get_path("t"));
}

async fn select_rows(fixture: &mut Fixture) -> Vec<String> {
    fixture.run("SELECT * FROM t ORDER BY id, day, note").await
}

/// The paths in `t` that end with `suffix`, sorted.
async fn find_files(fixture: &Fixture, suffix: &str) -> Vec<String> {
    let mut paths = list_files(fixture, "t").await;
    paths.retain(|path| path.ends_with(suffix));
    paths
}

/// The commit before which Hudi's readers reject time travel in `t`.
async fn read_clean_start_time(fixture: &Fixture) -> String {
    let path = find_files(fixture, ".clean").await.pop().unwrap();
    let file = fs::File::open(fixture.get_path(&format!("t/{path}"))).unwrap();
    let record = apache_avro::Reader::new(file).unwrap().next().unwrap();
    let metadata = serde_json::Value::try_from(record.unwrap()).unwrap();
    metadata["earliestCommitToRetain"]
        .as_str()
        .unwrap()
        .to_owned()
}

/// Appends `lines` to the properties of `t`, in which a later line overrides an earlier one.
fn set_properties(fixture: &Fixture, lines: &str) {
    let path = "t/.hoodie/hoodie.properties";
    let text = fs::read_to_string(fixture.get_path(path)).unwrap();
    fixture.write_file(path, format!("{text}{lines}\n"));
}
