//! What a catalog entry holds. `cargo xtask interop iceberg` compares entries with Java's own.

use iceberg::ErrorKind::{DataInvalid, FeatureUnsupported};
use iceberg::spec::Schema;
use iceberg::{Catalog, NamespaceIdent, TableUpdate};
use metastore::{MetastoreExt, Table};
use metastore_iceberg::IcebergCatalog;
use serde_json::json;

use crate::fixture::{Fixture, assert_error};
use crate::server::Backend;
use crate::tables::{append_row, build_creation, parse_name, to_map};

async fn edit_entry(fixture: &Fixture, edit: impl Fn(&mut Table) + Send + Sync) {
    let edit = |entry: &mut Table| {
        edit(entry);
        Ok(())
    };
    fixture
        .memory
        .update_table(&"db.t".parse().unwrap(), edit)
        .await
        .unwrap();
}

#[tokio::test]
async fn entry_describes_current_snapshot() {
    let fixture = Fixture::start(Backend::Hms).await;
    let base = fixture
        .create_table(
            "db.t",
            &[
                ("gc.enabled", "false"),
                ("hive.metastore.table.owner", "bob"),
            ],
        )
        .await;
    let table = append_row(&fixture.catalog, &base, 2).await.unwrap();
    let (entry, metadata) = (fixture.get_entry("db.t").await, table.metadata());
    assert_eq!(
        (entry.owner.as_deref(), entry.table_type.as_deref()),
        (Some("bob"), Some(Table::EXTERNAL))
    );
    for (key, expected) in [
        ("metadata_location", table.metadata_location()),
        ("previous_metadata_location", base.metadata_location()),
        ("uuid", Some(&metadata.uuid().to_string())),
        (
            "current-snapshot-id",
            Some(&metadata.current_snapshot_id().unwrap().to_string()),
        ),
        ("snapshot-count", Some("2")),
        ("numRows", Some("2")),
        ("numFiles", Some("2")),
        ("external.table.purge", Some("false")),
        ("gc.enabled", None),
        ("hive.metastore.table.owner", None),
        ("default-partition-spec", None),
        ("storage_handler", None),
    ] {
        assert_eq!(entry.parameters().get(key), expected, "{key}");
    }
    let schema: Schema = serde_json::from_str(&entry.parameters()["current-schema"]).unwrap();
    assert_eq!(&schema, &**metadata.current_schema());

    let config = fixture
        .config
        .clone()
        .set("iceberg.hive.table-property-max-size", "50");
    append_row(&IcebergCatalog::connect(config).await.unwrap(), &table, 3)
        .await
        .unwrap();
    assert_eq!(
        fixture
            .get_entry("db.t")
            .await
            .parameters()
            .get("current-schema"),
        None
    );
}

#[tokio::test]
async fn entry_keeps_storage_handler_and_zoned_type_name() {
    let fixture = Fixture::start(Backend::Hms).await;
    let mut creation = build_creation("t", &[("engine.hive.enabled", "true")]);
    let field = json!({"id": 1, "name": "at", "required": false, "type": "timestamptz"});
    creation.schema =
        serde_json::from_value(json!({"type": "struct", "schema-id": 0, "fields": [field]}))
            .unwrap();
    let name = parse_name("db.t");
    fixture
        .catalog
        .create_table(name.namespace(), creation)
        .await
        .unwrap();
    let mut entry = fixture.get_entry("db.t").await;
    assert_eq!(entry.columns().find("at").unwrap().data_type, "timestamp");
    assert!(entry.serde_class().unwrap().ends_with("HiveIcebergSerDe"));

    // As Hive 4 creates it.
    *entry.columns_mut() = [("at", "timestamp with local time zone")]
        .into_iter()
        .collect();
    edit_entry(&fixture, |stored| *stored = entry.clone()).await;
    let removal = [TableUpdate::RemoveProperties {
        removals: vec!["engine.hive.enabled".into()],
    }];
    fixture.catalog.commit(&name, &[], &removal).await.unwrap();
    let committed = fixture.get_entry("db.t").await;
    assert_eq!(committed.sd, entry.sd);
    assert_eq!(
        committed.parameters()["storage_handler"],
        entry.parameters()["storage_handler"]
    );
}

#[tokio::test]
async fn encryption_cannot_be_weakened() {
    let fixture = Fixture::start(Backend::Hms).await;
    let (catalog, table) = (&fixture.catalog, fixture.create_table("db.t", &[]).await);
    let updates = [TableUpdate::SetProperties {
        updates: to_map(&[("encryption.key-id", "k")]),
    }];
    assert_error(
        catalog.commit(table.identifier(), &[], &updates).await,
        FeatureUnsupported,
        "cannot change",
    );
    edit_entry(&fixture, |entry| {
        _ = entry.parameters_mut().insert("metadata_hash", "AAAA")
    })
    .await;
    assert_error(
        append_row(catalog, &table, 2).await,
        FeatureUnsupported,
        "metadata_hash",
    );
    edit_entry(&fixture, |entry| {
        _ = entry.parameters_mut().insert("encryption.key-id", "k")
    })
    .await;
    assert_error(
        catalog.load_table(table.identifier()).await,
        DataInvalid,
        "encryption.key-id",
    );
}

#[tokio::test]
async fn namespace_change_that_hive_2_ignores_is_an_error() {
    let fixture = Fixture::start_with(Backend::Hms, "memory://?version=2.3").await;
    let (name, properties) = (
        NamespaceIdent::new("db".into()),
        to_map(&[("comment", "New")]),
    );
    assert_error(
        fixture.catalog.update_namespace(&name, properties).await,
        FeatureUnsupported,
        "comment",
    );
}
