//! The metastore and the engines of `cargo xtask interop iceberg`.

use std::sync::LazyLock;

use metastore::server::Server;
use tokio::runtime::Runtime;

use super::server::{Target, start_gateway};
use crate::fixture::Fixture;
use crate::shell::Shell;

/// The tests share it, because the engines start slowly.
pub(super) struct Environment {
    pub(super) target: Target,
    pub(super) spark: Shell,
    /// Java's `HiveCatalog`.
    pub(super) java: Shell,
    pub(super) python: Shell,
    _python_gateway: Option<Server>,
}

impl Environment {
    async fn start() -> Self {
        let target = Target::start().await;
        // PyIceberg calls `get_table`, which Hive 4.0.1 lacks and the gateway has.
        let gateway = match target.name.as_str() {
            "4.0.1" => Some(start_gateway(&target.direct).await),
            _ => None,
        };
        let [spark, java] = ["SPARK", "ICEBERG"].map(|engine| Shell::start(engine, &[&target.uri]));
        let python = Shell::start(
            "PYICEBERG",
            &[&gateway.as_ref().map_or(target.uri.clone(), Server::uri)],
        );
        spark.run("SET `spark.sql.catalog.iceberg.cache-enabled` = false");
        spark.run("SET spark.sql.session.timeZone = UTC");
        Self {
            target,
            spark,
            java,
            python,
            _python_gateway: gateway,
        }
    }

    /// Runs `test` with a session in a new database, whose name it also gets.
    pub(super) fn run(label: &str, test: impl AsyncFnOnce(&Self, Fixture, String)) {
        static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| Runtime::new().unwrap());
        static SHARED: LazyLock<Environment> =
            LazyLock::new(|| RUNTIME.block_on(Environment::start()));
        let (environment, database) = (&*SHARED, format!("{label}_{}", std::process::id()));
        RUNTIME.block_on(async {
            let fixture = Fixture::connect(environment.target.direct.clone(), &database).await;
            environment.spark.run(&format!("USE iceberg.{database}"));
            test(environment, fixture, database).await;
        });
    }

    /// Checks that `query` gives the same rows here and in Spark, and returns their number.
    pub(super) async fn compare_rows(&self, fixture: &mut Fixture, query: &str) -> usize {
        let mut rows = fixture.run(&query.replace("spark_catalog.", "")).await;
        let mut expected = self.spark.run(&format!("STRINGS {query}"));
        rows.sort();
        expected.sort();
        assert_eq!(rows, expected, "{query}");
        rows.len()
    }
}
