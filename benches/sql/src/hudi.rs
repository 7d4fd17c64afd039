//! The Hudi workload. Both sides write a copy-on-write table of version 6 with Snappy, no metadata
//! table, and keys that are unique in each of 10 partitions.

use std::path::Path;

use crate::data::EVENT_COLUMNS;

/// The million rows of the table, and the new ones of the upsert.
pub(crate) const SOURCE_ROW_COUNT: u32 = 1_050_000;

pub(crate) const SPARK_PROPERTIES: [&str; 3] = [
    "-Dspark.serializer=org.apache.spark.serializer.KryoSerializer",
    "-Dspark.sql.extensions=org.apache.spark.sql.hudi.HoodieSparkSessionExtension",
    "-Dspark.sql.catalog.spark_catalog=org.apache.spark.sql.hudi.catalog.HoodieCatalog",
];

/// The statements that create the table, load it, upsert into it, and summarize it. Half of the
/// upsert's rows are updates, which are spread over every file.
pub(crate) fn build_statements(name: &str, directory: &Path, is_ours: bool) -> [String; 4] {
    let (columns, path) = (
        format!("{EVENT_COLUMNS}, ts bigint, bucket int"),
        directory.display(),
    );
    let create = match is_ours {
        true => format!(
            "CREATE TABLE {name} ({columns}, PRIMARY KEY (id) NOT ENFORCED) PARTITIONED BY (bucket)
             WITH ('connector' = 'hudi', 'path' = 'file:{path}', 'index.global.enabled' = 'false')"
        ),
        // Hudi's timeline server would listen on every interface.
        false => format!(
            "CREATE TABLE {name} ({columns}) USING hudi PARTITIONED BY (bucket) LOCATION 'file:{path}'
             TBLPROPERTIES (primaryKey = 'id', preCombineField = 'ts', hoodie.write.table.version = '6',
               hoodie.write.auto.upgrade = 'false', hoodie.spark.sql.insert.into.operation = 'upsert',
               hoodie.parquet.compression.codec = 'snappy', hoodie.metadata.enable = 'false',
               hoodie.embed.timeline.server = 'false')"
        ),
    };
    let insert = |ts: u8, condition: &str| {
        format!(
            "INSERT INTO {name} SELECT id, visitor, amount, score + {ts}, CAST({ts} AS bigint),
             CAST(id % 10 AS int) FROM hudi_events WHERE {condition}"
        )
    };
    [
        create,
        insert(1, "id < 1000000"),
        insert(2, "id >= 1000000 OR id % 200 < 10"),
        format!(
            "SELECT bucket, count(*), sum(id), sum(ts), sum(amount), max(visitor) FROM {name}
             GROUP BY bucket ORDER BY bucket"
        ),
    ]
}
