//! Flink's stock Hive catalog and Hudi connector, through the gateway.

use metastore::lakehouse::TableFormat;
use metastore::prelude::*;
use metastore::storage::{LocalStorage, Storage};
use metastore::{FileFormat, Filter, Result, TableBuilder, TableName};

use super::gateway::Gateway;
use super::shell::{HUDI_SESSION, Shell};
use super::{connect, get_hive_uri, write_rows};

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
#[ignore = "needs real engines: cargo xtask interop engines"]
async fn batch_and_streaming_jobs_succeed_on_las() -> Result<()> {
    let home = tempfile::tempdir().unwrap();
    let gateway = Gateway::start_las(home.path()).await;
    let (store, lake) = connect(gateway.direct.clone()).await;
    let flink = Shell::start("FLINK", &[]);
    flink.start_flink_session("batch", "hive", &gateway.uri, home.path());
    flink.run("CREATE DATABASE hive.shop");
    flink.run("USE hive.shop");

    let name = TableName::new("shop", "daily");
    let builder = TableBuilder::new(&name, FileFormat::Text).delimiter(',');
    let builder = builder.columns([("id", "int"), ("note", "string")]);
    store
        .create_table(builder.partition_keys([("dt", "string")]).build())
        .await?;
    let daily = store.get_table(&name).await?;
    write_rows(lake.directory(&daily, &["mon"].into()).await?, "1,a\n").await?;
    lake.commit_partition(&daily, &["mon"].into()).await?;
    flink.assert_rows("SELECT * FROM daily", &["1|a|mon"]);

    flink.run("INSERT INTO daily VALUES (2, 'b', 'mon'), (3, 'c', 'tue')");
    flink.assert_rows("SELECT * FROM daily", &["1|a|mon", "2|b|mon", "3|c|tue"]);
    flink.run("INSERT OVERWRITE daily PARTITION (dt = 'mon') VALUES (4, 'd')");
    flink.assert_rows("SELECT * FROM daily", &["4|d|mon", "3|c|tue"]);
    flink.run("INSERT OVERWRITE daily VALUES (5, 'e', 'tue'), (6, 'f', 'wed')");
    flink.assert_rows(
        "SELECT * FROM daily WHERE dt > 'mon'",
        &["5|e|tue", "6|f|wed"],
    );

    flink.run("CREATE TABLE whole (id int) WITH ('connector' = 'hive')");
    flink.run("INSERT INTO whole SELECT id FROM daily");
    flink.assert_rows("SELECT * FROM whole", &["4", "5", "6"]);
    flink.run("INSERT OVERWRITE whole VALUES (7)");
    flink.assert_rows("SELECT * FROM whole", &["7"]);

    flink.run(
        "CREATE TABLE clicks (id int, dt string) PARTITIONED BY (dt) WITH ('connector' = 'hive')",
    );
    flink.start_flink_session("streaming", "hive", &gateway.uri, home.path());
    flink.run(
        "CREATE TABLE ticks (id int) WITH ('connector' = 'datagen', 'rows-per-second' = '2',
           'fields.id.kind' = 'sequence', 'fields.id.start' = '1', 'fields.id.end' = '8')",
    );
    flink.run(
        "INSERT INTO hive.shop.clicks
         /*+ OPTIONS('sink.partition-commit.policy.kind' = 'metastore,success-file') */
         SELECT id, CAST(MOD(id, 2) AS string) FROM ticks",
    );
    let rows: Vec<_> = (1..=8).map(|id| format!("{id}|{}", id % 2)).collect();
    flink.assert_rows("SELECT * FROM hive.shop.clicks", &rows);
    let clicks = store.get_table(&TableName::new("shop", "clicks")).await?;
    assert_eq!(
        store.list_partition_names(&clicks, Filter::all()).await?,
        ["dt=0", "dt=1"]
    );
    for value in ["0", "1"] {
        let directory = lake.directory(&clicks, &[value].into()).await?;
        assert!(LocalStorage.exists(&directory.join("_SUCCESS")?).await?);
    }
    Ok(())
}

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
#[ignore = "needs real engines: cargo xtask interop engines"]
async fn hudi_tables_in_dlf_are_readable_by_spark_and_hive() -> Result<()> {
    let home = tempfile::tempdir().unwrap();
    let gateway = Gateway::start_dlf(home.path()).await;
    let flink = Shell::start("FLINK", &[]);
    flink.start_flink_session("batch", "hive", &get_hive_uri(), home.path());
    flink.run("CREATE DATABASE hive.people");
    flink.run("CREATE TABLE hive.people.users (id int, name string) WITH ('connector' = 'hive')");
    flink.run("INSERT INTO hive.people.users VALUES (1, 'ann'), (2, 'bo')");

    flink.start_flink_session("streaming", "hive", &get_hive_uri(), home.path());
    for (name, column) in [("orders", "buyer int"), ("named", "name string")] {
        // Hudi's timeline server would listen on every interface.
        flink.run(&format!(
            "CREATE TABLE {name} (id int PRIMARY KEY NOT ENFORCED, {column}, dt string) PARTITIONED BY (dt)
             WITH ('connector' = 'hudi', 'table.type' = 'COPY_ON_WRITE', 'path' = 'file://{}/{name}',
               'hoodie.embed.timeline.server' = 'false', 'metadata.enabled' = 'false',
               'hive_sync.enable' = 'true', 'hive_sync.mode' = 'hms', 'hive_sync.metastore.uris' = '{}',
               'hive_sync.db' = 'lake', 'hive_sync.table' = '{name}')",
            home.path().display(),
            gateway.uri
        ));
    }
    flink.run("INSERT INTO orders VALUES (10, 1, 'mon'), (11, 2, 'tue'), (12, 3, 'tue')");
    flink.run("INSERT INTO named SELECT o.id, u.name, o.dt FROM orders o JOIN hive.people.users u ON o.buyer = u.id");
    drop(flink);

    let (store, lake) = connect(gateway.direct.clone()).await;
    for name in ["orders", "named"] {
        let resolved = lake.resolve(&TableName::new("lake", name)).await?;
        assert_eq!(resolved.format(), Some(&TableFormat::HudiCopyOnWrite));
        assert!(
            resolved
                .table()
                .parameters()
                .contains_key("last_commit_time_sync")
        );
        let names = store
            .list_partition_names(resolved.table(), Filter::all())
            .await?;
        assert_eq!(names, ["dt=mon", "dt=tue"]);
    }
    for engine in ["SPARK", "HIVE"] {
        let reader = Shell::start(engine, &[&gateway.uri]);
        if engine == "SPARK" {
            reader.run(HUDI_SESSION);
        }
        reader.assert_rows(
            "SELECT id, buyer, dt FROM lake.orders",
            &["10|1|mon", "11|2|tue", "12|3|tue"],
        );
        reader.assert_rows(
            "SELECT id, name, dt FROM lake.named",
            &["10|ann|mon", "11|bo|tue"],
        );
        reader.assert_rows("SELECT name FROM lake.named WHERE dt = 'tue'", &["bo"]);
    }
    Ok(())
}
