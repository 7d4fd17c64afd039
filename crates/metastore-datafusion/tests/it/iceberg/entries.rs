//! Our catalog entries beside those that Java's `HiveCatalog` writes for the same metadata.

use iceberg::Catalog;
use iceberg::spec::NullOrder;
use iceberg::transaction::{ApplyTransactionAction, Transaction};
use metastore::{MetastoreExt, Table};
use metastore_iceberg::IcebergCatalog;
use serde_json::Value;

use super::environment::Environment;
use super::tables::{create_table, parse_name};
use crate::fixture::Fixture;

/// An entry, without its name, its times and its history, and with its JSON in one form.
async fn get_normalized_entry(fixture: &Fixture, name: &str) -> Table {
    let mut entry = fixture.store.load_table(name).await.unwrap();
    (
        entry.table_name,
        entry.id,
        entry.create_time,
        entry.last_access_time,
    ) = (None, None, None, None);
    let parameters = entry.parameters_mut();
    parameters
        .retain(|key, _| !["transient_lastDdlTime", "previous_metadata_location"].contains(&key));
    parameters.to_mut().sort_keys();
    for text in parameters.to_mut().values_mut() {
        if let Ok(mut json @ Value::Object(_)) = serde_json::from_str(text) {
            json.sort_all_objects();
            *text = json.to_string().into();
        }
    }
    entry
}

pub(super) async fn compare_entries(
    environment: &Environment,
    catalog: &IcebergCatalog,
    fixture: &Fixture,
    database: &str,
) {
    let name = format!("{database}.described");
    environment.spark.run(&format!(
        "CREATE TABLE {name} (id bigint NOT NULL COMMENT 'The key', Amount decimal(10,2), at timestamp,
           local_time timestamp_ntz, day date, bytes binary, flag boolean, ratio float,
           nested struct<Tags: array<string>, scores: map<int, double>>)
         USING iceberg PARTITIONED BY (days(at), bucket(4, id))
         TBLPROPERTIES ('gc.enabled' = 'false', 'old' = '1', 'hive.metastore.table.owner' = 'bob')"
    ));
    environment.spark.run(&format!("INSERT INTO {name} VALUES (1, 2.5, current_timestamp(), NULL, NULL, NULL, NULL, NULL, NULL)"));

    // Each side registers, and then commits, a version that the other has committed.
    let table = catalog.load_table(&parse_name(&name)).await.unwrap();
    let [ours, java] = ["ours", "java"].map(|side| format!("{name}_{side}"));
    let location = table.metadata_location().unwrap();
    catalog
        .register_table(&parse_name(&ours), location.to_owned())
        .await
        .unwrap();
    environment.java.run(&format!("REGISTER {java} {location}"));
    assert_eq!(
        get_normalized_entry(fixture, &ours).await,
        get_normalized_entry(fixture, &java).await
    );

    let transaction = Transaction::new(&table);
    let transaction = transaction
        .replace_sort_order()
        .asc("day", NullOrder::First)
        .apply(transaction)
        .unwrap();
    let properties = transaction.update_table_properties().remove("old".into());
    let properties = properties.set("engine.hive.enabled".into(), "true".into());
    let table = properties
        .apply(transaction)
        .unwrap()
        .commit(catalog)
        .await
        .unwrap();
    let twin = format!("{name}_twin");
    environment.java.run(&format!(
        "REGISTER {twin} {}",
        table.metadata_location().unwrap()
    ));
    environment.spark.run(&format!(
        "ALTER TABLE {twin} SET TBLPROPERTIES ('new' = '2')"
    ));
    let transaction = Transaction::new(&table);
    let properties = transaction
        .update_table_properties()
        .set("new".into(), "2".into());
    properties
        .apply(transaction)
        .unwrap()
        .commit(catalog)
        .await
        .unwrap();
    let mut entries = [
        get_normalized_entry(fixture, &name).await,
        get_normalized_entry(fixture, &twin).await,
    ];
    for entry in &mut entries {
        assert!(entry.parameters_mut().remove("metadata_location").is_some());
    }
    assert!(entries[0].parameters().contains_key("default-sort-order"));
    assert_eq!(entries[0], entries[1]);
}

/// Hive 4 has one directory for the managed tables of `default`, and another for its external ones.
pub(super) async fn compare_default_locations(
    environment: &Environment,
    catalog: &IcebergCatalog,
    fixture: &Fixture,
    database: &str,
) {
    if environment.target.name != "4.0.1" {
        return;
    }
    let [ours, java] = ["ours", "java"].map(|side| format!("default.{database}_{side}"));
    let table = create_table(catalog, &ours, &[]).await.unwrap();
    environment.java.run(&format!("CREATE {java} {ours}"));
    let expected = fixture.store.load_table(java).await.unwrap();
    assert_eq!(
        table.metadata().location(),
        expected.location().unwrap().replace("_java", "_ours")
    );
}
