//! One suite for every back end.

use iceberg::ErrorKind::{
    CatalogCommitConflicts, DataInvalid, NamespaceAlreadyExists, NamespaceNotFound,
    PreconditionFailed, TableAlreadyExists, TableNotFound, Unexpected,
};
use iceberg::{Catalog, NamespaceIdent, TableRequirement, TableUpdate};
use metastore::{MetastoreExt, Table};
use metastore_iceberg::IcebergCatalog;

use crate::fixture::{Fixture, assert_error};
use crate::server::Backend;
use crate::tables::{add_column, append_row, create_namespace, create_table, parse_name, to_map};

macro_rules! run_on_each_backend {
    ($($test:ident),* $(,)?) => {
        run_on_each_backend!(hms: Hms, $($test),*);
        run_on_each_backend!(las: Las, $($test),*);
        run_on_each_backend!(dlf: Dlf, $($test),*);
    };
    ($module:ident: $backend:ident, $($test:ident),*) => {
        mod $module {$(
            #[tokio::test]
            async fn $test() {
                super::$test(super::Fixture::start(super::Backend::$backend).await).await;
            }
        )*}
    };
}

run_on_each_backend!(
    namespace_life_cycle,
    invalid_namespace_is_rejected,
    table_life_cycle,
    missing_objects_are_named,
    hive_table_is_never_touched,
    failed_requirement_is_retryable,
    foreign_properties_survive_commit,
    dropped_table_can_be_registered,
    managed_entry_keeps_its_files,
    purge_deletes_every_file,
    concurrent_appends_are_all_kept,
);

async fn namespace_life_cycle(fixture: Fixture) {
    let (catalog, name) = (&fixture.catalog, NamespaceIdent::new("sales".into()));
    let mut properties = to_map(&[
        ("location", &fixture.get_location("sales")),
        ("comment", "Orders"),
        ("hive.metastore.database.owner", "finance"),
        ("hive.metastore.database.owner-type", "GROUP"),
        ("team", "data"),
    ]);
    catalog
        .create_namespace(&name, properties.clone())
        .await
        .unwrap();
    assert_eq!(
        catalog.get_namespace(&name).await.unwrap().properties(),
        &properties
    );
    assert!(catalog.list_namespaces(None).await.unwrap().contains(&name));
    assert_eq!(catalog.list_namespaces(Some(&name)).await.unwrap(), []);
    let duplicate = catalog.create_namespace(&name, to_map(&[])).await;
    assert_error(duplicate, NamespaceAlreadyExists, "sales");

    let update = to_map(&[("comment", "Invoices"), ("tier", "gold")]);
    catalog
        .update_namespace(&name, update.clone())
        .await
        .unwrap();
    properties.remove("team");
    properties.extend(update);
    assert_eq!(
        catalog.get_namespace(&name).await.unwrap().properties(),
        &properties
    );

    fixture.create_table("sales.t", &[]).await;
    assert_error(
        catalog.drop_namespace(&name).await,
        PreconditionFailed,
        "sales",
    );
    catalog.drop_table(&parse_name("sales.t")).await.unwrap();
    let files = fixture.list_files().await;
    catalog.drop_namespace(&name).await.unwrap();
    assert!(!catalog.namespace_exists(&name).await.unwrap());
    assert_eq!(fixture.list_files().await, files);
}

async fn invalid_namespace_is_rejected(Fixture { catalog, .. }: Fixture) {
    let nested = NamespaceIdent::from_strs(["db", "inner"]).unwrap();
    assert_error(
        catalog.create_namespace(&nested, to_map(&[])).await,
        DataInvalid,
        "one level",
    );
    assert_error(
        catalog.drop_namespace(&nested).await,
        NamespaceNotFound,
        "one level",
    );
    assert!(!catalog.namespace_exists(&nested).await.unwrap());
    assert!(
        !catalog
            .table_exists(&parse_name("db.inner.t"))
            .await
            .unwrap()
    );

    let name = NamespaceIdent::new("sales".into());
    let properties = to_map(&[("hive.metastore.database.owner-type", "USER")]);
    assert_error(
        catalog.create_namespace(&name, properties).await,
        DataInvalid,
        "requires",
    );
}

async fn table_life_cycle(fixture: Fixture) {
    let catalog = &fixture.catalog;
    let table = fixture.create_table("db.Orders", &[]).await;
    assert_eq!(
        table.metadata().location(),
        fixture.get_location("db/orders")
    );
    assert_error(
        create_table(catalog, "db.orders", &[]).await,
        TableAlreadyExists,
        "orders",
    );
    let table = add_column(catalog, &table, "total").await.unwrap();
    append_row(catalog, &table, 2).await.unwrap();
    assert_eq!(
        Vec::from_iter(fixture.get_entry("db.orders").await.columns().names()),
        ["id", "name", "total"]
    );

    create_namespace(catalog, "other", &fixture.directory.path().join("other")).await;
    let (old_name, new_name) = (parse_name("db.orders"), parse_name("other.invoices"));
    catalog.rename_table(&old_name, &new_name).await.unwrap();
    assert_eq!(catalog.list_tables(old_name.namespace()).await.unwrap(), []);
    assert_eq!(
        catalog.list_tables(new_name.namespace()).await.unwrap(),
        std::slice::from_ref(&new_name)
    );
    assert_error(append_row(catalog, &table, 9).await, TableNotFound, "rders");
    append_row(catalog, &catalog.load_table(&new_name).await.unwrap(), 3)
        .await
        .unwrap();
    assert_eq!(fixture.read_ids("other.invoices").await, [1, 2, 3]);

    fixture.create_table("db.orders", &[]).await;
    for destination in [&old_name, &new_name] {
        assert_error(
            catalog.rename_table(&new_name, destination).await,
            TableAlreadyExists,
            "exists",
        );
    }
}

async fn missing_objects_are_named(fixture: Fixture) {
    let (catalog, missing) = (&fixture.catalog, parse_name("db.missing"));
    assert!(!catalog.table_exists(&missing).await.unwrap());
    assert_error(
        catalog.load_table(&missing).await,
        TableNotFound,
        "db.missing",
    );
    assert_error(
        catalog.drop_table(&missing).await,
        TableNotFound,
        "db.missing",
    );
    assert_error(
        catalog.purge_table(&missing).await,
        TableNotFound,
        "db.missing",
    );
    assert_error(
        catalog.commit(&missing, &[], &[]).await,
        TableNotFound,
        "db.missing",
    );
    assert_error(
        catalog.rename_table(&missing, &parse_name("db.t")).await,
        TableNotFound,
        "db.missing",
    );
    let location = fixture.get_location("missing.metadata.json");
    assert_error(
        catalog.register_table(&missing, location).await,
        Unexpected,
        "missing.metadata.json",
    );
    assert_error(
        create_table(catalog, "db.a//b", &[]).await,
        DataInvalid,
        "directory name",
    );

    let (table, elsewhere) = (
        fixture.create_table("db.t", &[]).await,
        parse_name("nowhere.t"),
    );
    let nowhere = elsewhere.namespace();
    assert_error(
        create_table(catalog, "nowhere.t", &[]).await,
        NamespaceNotFound,
        "nowhere",
    );
    assert_error(
        catalog.rename_table(table.identifier(), &elsewhere).await,
        NamespaceNotFound,
        "nowhere",
    );
    assert_error(
        catalog.list_tables(nowhere).await,
        NamespaceNotFound,
        "nowhere",
    );
    assert_error(
        catalog.list_namespaces(Some(nowhere)).await,
        NamespaceNotFound,
        "nowhere",
    );
    assert_error(
        catalog.update_namespace(nowhere, to_map(&[])).await,
        NamespaceNotFound,
        "nowhere",
    );
}

async fn hive_table_is_never_touched(fixture: Fixture) {
    let (catalog, hive) = (&fixture.catalog, parse_name("db.hive"));
    let table = fixture.create_table("db.t", &[]).await;
    fixture.create_hive_table("hive").await;
    let before = (
        fixture.get_entry("db.hive").await,
        fixture.list_files().await,
    );

    assert_eq!(
        catalog.list_tables(hive.namespace()).await.unwrap(),
        [parse_name("db.t")]
    );
    assert!(!catalog.table_exists(&hive).await.unwrap());
    let cause = "not an Iceberg table";
    assert_error(catalog.load_table(&hive).await, TableNotFound, cause);
    assert_error(catalog.drop_table(&hive).await, TableNotFound, cause);
    assert_error(catalog.purge_table(&hive).await, TableNotFound, cause);
    assert_error(catalog.commit(&hive, &[], &[]).await, TableNotFound, cause);
    assert_error(
        catalog.rename_table(&hive, &parse_name("db.new")).await,
        TableNotFound,
        cause,
    );
    let location = table.metadata_location().unwrap().to_owned();
    assert_error(
        create_table(catalog, "db.hive", &[]).await,
        TableAlreadyExists,
        "db.hive",
    );
    assert_error(
        catalog.register_table(&hive, location).await,
        TableAlreadyExists,
        "db.hive",
    );
    assert_error(
        catalog.rename_table(table.identifier(), &hive).await,
        TableAlreadyExists,
        "db.hive",
    );
    assert_eq!(
        (
            fixture.get_entry("db.hive").await,
            fixture.list_files().await
        ),
        before
    );
}

async fn failed_requirement_is_retryable(fixture: Fixture) {
    let table = fixture.create_table("db.t", &[]).await;
    let before = (fixture.get_entry("db.t").await, fixture.list_files().await);
    let requirements = [TableRequirement::RefSnapshotIdMatch {
        r#ref: "main".into(),
        snapshot_id: None,
    }];
    let updates = [TableUpdate::SetProperties {
        updates: to_map(&[("a", "1")]),
    }];
    let result = fixture
        .catalog
        .commit(table.identifier(), &requirements, &updates)
        .await;
    assert!(assert_error(result, CatalogCommitConflicts, "main").retryable());
    assert_eq!(
        (fixture.get_entry("db.t").await, fixture.list_files().await),
        before
    );
}

async fn foreign_properties_survive_commit(fixture: Fixture) {
    let table = fixture
        .create_table("db.t", &[("old", "1"), ("gc.enabled", "true")])
        .await;
    let edit = |entry: &mut Table| {
        entry.parameters_mut().insert("steward", "finance");
        entry.owner = Some("alice".into());
        Ok(())
    };
    fixture
        .memory
        .update_table(&"db.t".parse().unwrap(), edit)
        .await
        .unwrap();
    let updates = [
        TableUpdate::RemoveProperties {
            removals: vec!["old".into(), "gc.enabled".into()],
        },
        TableUpdate::SetProperties {
            updates: to_map(&[("new", "2"), ("EXTERNAL", "no"), ("table_type", "x")]),
        },
    ];
    fixture
        .catalog
        .commit(table.identifier(), &[], &updates)
        .await
        .unwrap();
    let entry = fixture.get_entry("db.t").await;
    let keys = [
        "steward",
        "new",
        "old",
        "external.table.purge",
        "EXTERNAL",
        "table_type",
    ];
    assert_eq!(
        keys.map(|key| entry.parameters().get(key)),
        [
            Some("finance"),
            Some("2"),
            None,
            None,
            Some("TRUE"),
            Some("ICEBERG")
        ]
    );
    assert_eq!(entry.owner.as_deref(), Some("alice"));
}

async fn dropped_table_can_be_registered(fixture: Fixture) {
    let catalog = &fixture.catalog;
    let table = fixture
        .create_table("db.t", &[("gc.enabled", "true")])
        .await;
    let files = fixture.list_files().await;
    catalog.drop_table(table.identifier()).await.unwrap();
    assert_eq!(fixture.list_files().await, files);

    // The name that a table in a directory tree has.
    let location = fixture.get_location("db/t/metadata/v2.metadata.json");
    let contents = table
        .file_io()
        .new_input(table.metadata_location().unwrap())
        .unwrap()
        .read()
        .await;
    table
        .file_io()
        .new_output(&location)
        .unwrap()
        .write(contents.unwrap())
        .await
        .unwrap();
    let table = catalog
        .register_table(&parse_name("db.u"), location)
        .await
        .unwrap();
    append_row(catalog, &table, 2).await.unwrap();
    assert_eq!(fixture.read_ids("db.u").await, [1, 2]);
}

async fn managed_entry_keeps_its_files(fixture: Fixture) {
    let make_managed = |entry: &mut Table| {
        entry.table_type = Some(Table::MANAGED.into());
        entry.parameters_mut().remove("EXTERNAL");
        Ok(())
    };
    for name in ["db.renamed", "db.dropped"] {
        fixture.create_table(name, &[]).await;
        fixture
            .memory
            .update_table(&name.parse().unwrap(), make_managed)
            .await
            .unwrap();
    }
    let (catalog, files) = (&fixture.catalog, fixture.list_files().await);
    catalog
        .rename_table(&parse_name("db.renamed"), &parse_name("db.new"))
        .await
        .unwrap();
    catalog.drop_table(&parse_name("db.dropped")).await.unwrap();
    assert_eq!(fixture.list_files().await, files);
    assert_eq!(fixture.read_ids("db.new").await, [1]);
}

async fn purge_deletes_every_file(fixture: Fixture) {
    let table = fixture.create_table("db.t", &[]).await;
    append_row(&fixture.catalog, &table, 2).await.unwrap();
    fixture
        .catalog
        .purge_table(table.identifier())
        .await
        .unwrap();
    assert!(
        !fixture
            .catalog
            .table_exists(table.identifier())
            .await
            .unwrap()
    );
    assert_eq!(fixture.list_files().await, [""; 0]);
}

async fn concurrent_appends_are_all_kept(fixture: Fixture) {
    for (name, is_lock_enabled) in [("db.locked", "true"), ("db.lock_free", "false")] {
        let properties = [
            ("engine.hive.lock-enabled", is_lock_enabled),
            ("commit.retry.num-retries", "100"),
            ("commit.retry.min-wait-ms", "1"),
            ("commit.retry.max-wait-ms", "50"),
        ];
        let table = fixture.create_table(name, &properties).await;
        let write = async |first_id| {
            let catalog = IcebergCatalog::connect(&fixture.config).await.unwrap();
            for id in first_id..first_id + 3 {
                append_row(&catalog, &table, id).await.unwrap();
            }
        };
        tokio::join!(write(2), write(5), write(8));
        assert_eq!(fixture.read_ids(name).await, Vec::from_iter(1..=10));
    }
}
