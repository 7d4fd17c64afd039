//! Queries of Iceberg tables, and on demand tables that are shared with Spark and PyIceberg.

mod deletes;
mod entries;
mod environment;
mod evolution;
mod lake;
mod pushdown;
#[expect(dead_code, reason = "the tests of metastore-iceberg use the rest")]
#[path = "../../../../metastore-iceberg/tests/it/server.rs"]
mod server;
mod shared_tables;
mod spark_reads;
#[expect(dead_code, reason = "the tests of metastore-iceberg use the rest")]
#[path = "../../../../metastore-iceberg/tests/it/tables.rs"]
mod tables;
