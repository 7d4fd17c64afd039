//! Spark and PyIceberg write to our tables, and we write to theirs.

use iceberg::Catalog;
use metastore_iceberg::IcebergCatalog;

use super::entries::{compare_default_locations, compare_entries};
use super::environment::Environment;
use super::tables::{add_column, append_row, create_table, parse_name, read_ids};
use crate::fixture::Fixture;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Engine {
    Ours,
    Spark,
    Python,
}

/// One table, whose rows are those of `tables::write_row`.
struct SharedTable<'a> {
    environment: &'a Environment,
    catalog: &'a IcebergCatalog,
    name: String,
    added_column_count: usize,
    /// Each row so far, without the columns that were added after it.
    rows: Vec<Vec<String>>,
}

impl SharedTable<'_> {
    /// Runs `sql` in Spark, or `command` in PyIceberg.
    fn run_in(&self, engine: Engine, sql: &str, command: &str) -> Vec<String> {
        match engine {
            Engine::Spark => self.environment.spark.run(sql),
            _ => self.environment.python.run(command),
        }
    }

    async fn load(&self) -> iceberg::table::Table {
        self.catalog
            .load_table(&parse_name(&self.name))
            .await
            .unwrap()
    }

    async fn create(&self, engine: Engine) {
        let name = &self.name;
        if engine == Engine::Ours {
            create_table(self.catalog, name, &[]).await.unwrap();
        } else {
            let sql = format!("CREATE TABLE {name} (id bigint, name string) USING iceberg");
            self.run_in(engine, &sql, &format!("CREATE {name}"));
        }
    }

    async fn append(&mut self, engine: Engine) {
        let (name, id) = (&self.name, self.rows.len() as i64 + 1);
        let mut row = vec![id.to_string(), format!("n{id}")];
        row.resize(2 + self.added_column_count, (10 * id).to_string());
        if engine == Engine::Ours {
            append_row(self.catalog, &self.load().await, id)
                .await
                .unwrap();
        } else {
            let values = row.join(", ").replace(&row[1], &format!("'{}'", row[1]));
            self.run_in(
                engine,
                &format!("INSERT INTO {name} VALUES ({values})"),
                &format!("APPEND {name} {id}"),
            );
        }
        self.rows.push(row);
    }

    async fn add_column(&mut self, engine: Engine) {
        let (name, column) = (&self.name, format!("c{}", self.added_column_count));
        if engine == Engine::Ours {
            add_column(self.catalog, &self.load().await, &column)
                .await
                .unwrap();
        } else {
            let sql = format!("ALTER TABLE {name} ADD COLUMN {column} bigint");
            self.run_in(engine, &sql, &format!("ADD_COLUMN {name} {column}"));
        }
        self.added_column_count += 1;
    }

    async fn rename(&mut self, engine: Engine) {
        let (old, new) = (&self.name, format!("{}_renamed", self.name));
        if engine == Engine::Ours {
            self.catalog
                .rename_table(&parse_name(old), &parse_name(&new))
                .await
                .unwrap();
        } else {
            self.run_in(
                engine,
                &format!("ALTER TABLE {old} RENAME TO {new}"),
                &format!("RENAME {old} {new}"),
            );
        }
        self.name = new;
    }

    async fn check_rows(&mut self, engine: Engine, fixture: &mut Fixture) {
        let query = format!("SELECT * FROM {}", self.name);
        for row in &mut self.rows {
            row.resize(2 + self.added_column_count, "NULL".to_owned());
        }
        let expected = Vec::from_iter(self.rows.iter().map(|row| row.join("|")));
        let theirs = self.run_in(
            engine,
            &format!("STRINGS {query}"),
            &format!("READ {}", self.name),
        );
        for mut rows in [theirs, fixture.run(&query).await] {
            rows.sort();
            assert_eq!(rows, expected, "{query}");
        }
        assert_eq!(
            read_ids(&self.load().await).await,
            Vec::from_iter(1..=expected.len() as i64)
        );
    }
}

#[test]
#[ignore = "needs Spark, PyIceberg and Hive: cargo xtask interop iceberg"]
fn iceberg_engines_share_tables() {
    Environment::run("shared", async |environment, mut fixture, database| {
        let catalog = &IcebergCatalog::connect(&fixture.config).await.unwrap();
        let mut names = Vec::new();
        for engine in [Engine::Spark, Engine::Python] {
            for [first, second] in [[Engine::Ours, engine], [engine, Engine::Ours]] {
                let name = format!("{database}.{first:?}_{second:?}").to_lowercase();
                let mut table = SharedTable {
                    environment,
                    catalog,
                    name,
                    added_column_count: 0,
                    rows: Vec::new(),
                };
                table.create(first).await;
                table.append(second).await;
                for [changer, writer] in [[first, second], [second, first]] {
                    table.add_column(changer).await;
                    table.append(writer).await;
                    table.rename(changer).await;
                    table.append(writer).await;
                }
                table.check_rows(engine, &mut fixture).await;
                names.push(parse_name(&table.name).name);
            }
        }

        let hive = format!("spark_catalog.{database}.cities");
        environment.spark.run(&format!(
            "CREATE TABLE {hive} (id bigint, city string) USING hive OPTIONS (fileFormat 'parquet')"
        ));
        environment.spark.run(&format!(
            "INSERT INTO {hive} VALUES (1, 'Oslo'), (4, 'Rome'), (5, 'Rome'), (9, 'Bern')"
        ));
        let join = format!(
            "SELECT city, count(*), sum(c1) FROM {} t JOIN {hive} h ON t.id = h.id GROUP BY city",
            names[0]
        );
        assert_eq!(environment.compare_rows(&mut fixture, &join).await, 2);

        names.sort();
        let listed = catalog
            .list_tables(parse_name(&format!("{database}.t")).namespace())
            .await
            .unwrap();
        assert_eq!(
            Vec::from_iter(listed.into_iter().map(|table| table.name)),
            names
        );
        environment
            .java
            .assert_rows(&format!("LIST {database}"), &names);

        compare_entries(environment, catalog, &fixture, &database).await;
        compare_default_locations(environment, catalog, &fixture, &database).await;
    });
}
