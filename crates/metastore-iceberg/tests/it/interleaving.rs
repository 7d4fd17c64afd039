//! Each write, with a failure or another client's change at each of its steps.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use iceberg::table::Table;
use iceberg::{Catalog, Result, TableUpdate};
use metastore::{AlterOptions, Config, Metastore, MetastoreExt, TableExt};
use metastore_iceberg::{IcebergCatalog, is_outcome_unknown};

use crate::fixture::{Fixture, build_catalog};
use crate::server::Backend;
use crate::steps::{Disturbance, Steps};
use crate::tables::{append_files, create_table, parse_name, to_map, write_row};

const PROPERTIES: [(&str, &str); 1] = [("commit.retry.min-wait-ms", "1")];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Operation {
    Create,
    Register,
    Append,
    Rename,
    Drop,
    Purge,
}

/// What happens at one step. The other client takes no lock, as Java's does not.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Event {
    Failure,
    LostReply,
    /// `db.t` becomes `db.moved`.
    Rename,
    /// A commit to `db.t` with compare-and-swap.
    Alter,
    Drop,
    /// A table `db.t` is created.
    Create,
}

/// Makes the other client's change, and returns whether it succeeded.
async fn act(event: Event, store: Arc<dyn Metastore>) -> bool {
    let config = Config::new().set("iceberg.engine.hive.lock-enabled", "false");
    let (catalog, name) = (
        build_catalog(store.clone(), config).await,
        "db.t".parse().unwrap(),
    );
    let updates = [TableUpdate::SetProperties {
        updates: to_map(&[("altered", "true")]),
    }];
    match (event, store.get_table(&name).await) {
        (Event::Create, _) => create_table(&catalog, "db.t", &[("other", "true")])
            .await
            .is_ok(),
        (Event::Alter, _) => catalog
            .commit(&parse_name("db.t"), &[], &updates)
            .await
            .is_ok(),
        (Event::Drop, _) => store.drop_table(&name).await.is_ok(),
        (_, Ok(mut entry)) => {
            entry.set_full_name(&"db.moved".parse().unwrap());
            store
                .alter_table_opts(&name, entry, &AlterOptions::new())
                .await
                .is_ok()
        }
        (_, Err(_)) => false,
    }
}

struct Run {
    fixture: Fixture,
    operation: Operation,
    event: Event,
    /// The table before the operation, with the row 1.
    table: Option<Table>,
    has_other_succeeded: Arc<AtomicBool>,
}

impl Run {
    async fn start(backend: Backend, operation: Operation, event: Event) -> Self {
        let (fixture, mut table) = (Fixture::start(backend).await, None);
        if operation != Operation::Create {
            table = Some(fixture.create_table("db.t", &PROPERTIES).await);
        }
        if operation == Operation::Register {
            fixture
                .catalog
                .drop_table(&parse_name("db.t"))
                .await
                .unwrap();
        }
        Self {
            fixture,
            operation,
            event,
            table,
            has_other_succeeded: Arc::default(),
        }
    }

    fn build_steps(&self, index: usize) -> Steps {
        let (event, state) = (
            self.event,
            (
                self.fixture.memory.clone(),
                self.has_other_succeeded.clone(),
            ),
        );
        let disturbance = match event {
            Event::Failure => Disturbance::Failure,
            Event::LostReply => Disturbance::LostReply,
            _ => Disturbance::Concurrent(Box::new(move || {
                let (store, has_succeeded) = state.clone();
                Box::pin(async move { has_succeeded.store(act(event, store).await, SeqCst) })
            })),
        };
        Steps::new(disturbance, index)
    }

    async fn execute(&self, catalog: &IcebergCatalog) -> Result<()> {
        let name = parse_name("db.t");
        let Some(table) = &self.table else {
            return create_table(catalog, "db.t", &[]).await.map(drop);
        };
        match self.operation {
            Operation::Append => append_files(catalog, table, write_row(table, 2).await)
                .await
                .map(drop),
            Operation::Rename => catalog.rename_table(&name, &parse_name("db.new")).await,
            Operation::Drop => catalog.drop_table(&name).await,
            Operation::Purge => catalog.purge_table(&name).await,
            _ => catalog
                .register_table(&name, table.metadata_location().unwrap().into())
                .await
                .map(drop),
        }
    }

    async fn check(&self, result: Result<()>, files_before: &[String], context: &str) {
        let (fixture, operation) = (&self.fixture, self.operation);
        let context = format!("{context}: {result:?}");
        let is_unknown = result.as_ref().is_err_and(is_outcome_unknown);
        let other = self.has_other_succeeded.load(SeqCst).then_some(self.event);
        assert!(
            result.is_ok() || other.is_some() || context.contains("injected") || is_unknown,
            "{context}"
        );

        // Every table that exists is readable, and no concurrent change is undone.
        let names = fixture
            .memory
            .list_tables(&"db".parse().unwrap())
            .await
            .unwrap();
        assert!(
            names.len() <= 1 || other == Some(Event::Create),
            "{context}: {names:?}"
        );
        let mut state = None;
        for name in &names {
            let (entry, ids) = (
                fixture.get_entry(&format!("db.{name}")).await,
                fixture.read_ids(&format!("db.{name}")).await,
            );
            if !entry.parameters().contains_key("other") {
                assert_eq!(
                    entry.parameters().contains_key("altered"),
                    other == Some(Event::Alter),
                    "{context}"
                );
                state = Some((name, ids));
            }
        }
        match other {
            Some(Event::Drop) => assert_eq!(state, None, "{context}"),
            Some(Event::Rename) => assert_eq!(state.as_ref().unwrap().0, "moved", "{context}"),
            Some(Event::Create) => assert!(
                fixture
                    .get_entry("db.t")
                    .await
                    .parameters()
                    .contains_key("other")
            ),
            _ => {}
        }

        let is_applied = match (operation, &state) {
            (Operation::Append, Some((_, ids))) => {
                assert!(ids == &[1] || ids == &[1, 2], "{context}: {ids:?}");
                ids.len() == 2
            }
            (Operation::Rename, Some((name, _))) => *name == "new",
            (Operation::Drop | Operation::Purge, _) => state.is_none(),
            _ => state.is_some(),
        };
        if !is_unknown && other != Some(Event::Drop) {
            assert_eq!(result.is_ok(), is_applied, "{context}");
        }

        let files = fixture.list_files().await;
        if operation != Operation::Purge || result.is_err() && !is_unknown {
            assert!(
                files_before.iter().all(|file| files.contains(file)),
                "{context}"
            );
        } else if other.is_none() {
            if is_unknown && !files.is_empty() {
                let location = self.table.as_ref().unwrap().metadata_location().unwrap();
                fixture
                    .catalog
                    .register_table(&parse_name("db.t"), location.into())
                    .await
                    .unwrap();
                fixture
                    .catalog
                    .purge_table(&parse_name("db.t"))
                    .await
                    .unwrap();
            }
            assert_eq!(fixture.list_files().await, [""; 0], "{context}");
        }
    }
}

async fn disturb_each_step(backend: Backend, operation: Operation) {
    let mut events = vec![Event::Failure, Event::LostReply, Event::Rename, Event::Drop];
    // Without compare-and-swap, a writer that takes no lock is unsafe beside any other.
    events.extend((backend == Backend::Hms).then_some(Event::Alter));
    events.extend((operation != Operation::Append).then_some(Event::Create));
    for event in events {
        for index in 0.. {
            let run = Run::start(backend, operation, event).await;
            let (steps, files) = (run.build_steps(index), run.fixture.list_files().await);
            let store = metastore::connect(&run.fixture.config)
                .await
                .unwrap()
                .with_layer(steps.clone());
            let catalog =
                build_catalog(store, Config::new().with_storage(Arc::new(steps.clone()))).await;
            let result = run.execute(&catalog).await;
            run.check(result, &files, &format!("{event:?} at step {index}"))
                .await;
            if !steps.was_disturbed() {
                assert!(index >= 3, "{operation:?} has only {index} steps");
                break;
            }
        }
    }
}

macro_rules! disturb {
    ($($test:ident: $operation:ident),*) => {$(
        #[tokio::test]
        async fn $test() {
            disturb_each_step(Backend::Hms, Operation::$operation).await;
            disturb_each_step(Backend::Dlf, Operation::$operation).await;
        }
    )*};
}

disturb! {
    create_is_safe_at_each_step: Create,
    register_is_safe_at_each_step: Register,
    append_is_safe_at_each_step: Append,
    rename_is_safe_at_each_step: Rename,
    drop_is_safe_at_each_step: Drop,
    purge_is_safe_at_each_step: Purge
}
