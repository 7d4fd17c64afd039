//! A session and an Iceberg catalog on one mock.

use std::sync::Arc;

use arrow_array_58::{ArrayRef, Int64Array, StringArray};
use iceberg::spec::{Schema, UnboundPartitionSpec};
use iceberg::table::Table;
use iceberg::{Catalog, TableUpdate};
use metastore_iceberg::IcebergCatalog;
use serde_json::{Value, json};

use super::tables::{append_files, build_creation, parse_name, write_files};
use crate::fixture::{Backend, Fixture};

/// A column: its id, its name, and its type in Iceberg's JSON.
pub(super) type Column<'a> = (i32, &'a str, Value);

pub(super) fn build_struct_type(columns: &[Column<'_>]) -> Value {
    let to_field = |(id, name, data_type): &Column<'_>| json!({"id": id, "name": name, "required": false, "type": data_type});
    json!({"type": "struct", "schema-id": 0, "fields": Vec::from_iter(columns.iter().map(to_field))})
}

pub(super) fn build_schema(record: &Value) -> Schema {
    serde_json::from_str(&record.to_string()).unwrap()
}

pub(super) fn build_longs(values: impl IntoIterator<Item = i64>) -> ArrayRef {
    Arc::new(Int64Array::from_iter_values(values))
}

pub(super) fn build_strings(values: &[&str]) -> ArrayRef {
    Arc::new(StringArray::from_iter_values(values))
}

pub(super) struct Lake {
    pub(super) sql: Fixture,
    pub(super) catalog: IcebergCatalog,
}

impl Lake {
    /// On DLF, which allows any change of a table's columns.
    pub(super) async fn start() -> Self {
        let sql = Fixture::start(Backend::Dlf).await;
        let config = sql.config.clone().set(
            "hive.metastore.disallow.incompatible.col.type.changes",
            "false",
        );
        Self {
            catalog: IcebergCatalog::connect(config).await.unwrap(),
            sql,
        }
    }

    /// Creates `db.<name>`. The ids of its top-level columns must count from 1.
    pub(super) async fn create(
        &self,
        name: &str,
        columns: &[Column<'_>],
        spec: Option<UnboundPartitionSpec>,
    ) {
        let mut creation = build_creation(name, &[]);
        (creation.schema, creation.partition_spec) =
            (build_schema(&build_struct_type(columns)), spec);
        self.catalog
            .create_table(parse_name("db.t").namespace(), creation)
            .await
            .unwrap();
    }

    pub(super) async fn load(&self, name: &str) -> Table {
        self.catalog
            .load_table(&parse_name(&format!("db.{name}")))
            .await
            .unwrap()
    }

    pub(super) async fn append(&self, name: &str, columns: Vec<ArrayRef>) {
        let table = self.load(name).await;
        append_files(&self.catalog, &table, write_files(&table, columns).await)
            .await
            .unwrap();
    }

    pub(super) async fn commit(&self, name: &str, updates: &[TableUpdate]) {
        self.catalog
            .commit(&parse_name(&format!("db.{name}")), &[], updates)
            .await
            .unwrap();
    }

    pub(super) async fn set_schema(&self, name: &str, record: &Value) {
        let updates = [
            TableUpdate::AddSchema {
                schema: build_schema(record),
            },
            TableUpdate::SetCurrentSchema { schema_id: -1 },
        ];
        self.commit(name, &updates).await;
    }

    pub(super) async fn assert_rows(&mut self, query: &str, expected: &[&str]) {
        let mut rows = self.sql.run(query).await;
        rows.sort();
        assert_eq!(rows, expected, "{query}");
    }
}
