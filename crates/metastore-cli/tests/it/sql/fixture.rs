//! Catalogs and files for Flink's scripts, and the two ways to run one.

use std::any::Any;
use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use metastore::credentials::Credentials;
use metastore::dlf::mock::{MockDlf, MockOptions};
use metastore::las::LasMock;
use metastore::{MemoryStore, MockHms};
use metastore_datafusion::Session;
use metastore_datafusion::datafusion::arrow::array::RecordBatch;
use metastore_datafusion::datafusion::arrow::util::display::array_value_to_string;
use tempfile::{NamedTempFile, TempDir};

use crate::support::{metastore, send_signal};
use crate::{get_hive_uri, get_variable};

pub(super) const TIMEOUT: Duration = Duration::from_secs(120);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Backend {
    Hms,
    Las,
    Dlf,
    RealHive,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum FileSystem {
    Local,
    S3,
}

pub(super) struct Fixture {
    /// The URI of an empty directory.
    pub(super) root: String,
    /// The `CREATE CATALOG` statements so far.
    pub(super) catalogs: String,
    pub(super) session: Session,
    storage_options: String,
    /// Keeps the mocks running.
    servers: Vec<Box<dyn Any>>,
    _directory: TempDir,
}

impl Fixture {
    pub(super) fn new(file_system: FileSystem) -> Self {
        let directory = tempfile::Builder::new().prefix("jobs").tempdir().unwrap();
        let (root, storage_options) = match file_system {
            FileSystem::Local => (
                format!("file:{}", directory.path().display()),
                String::new(),
            ),
            FileSystem::S3 => (
                format!(
                    "s3a://lake/{}",
                    directory.path().file_name().unwrap().display()
                ),
                format!(
                    "'fs.s3a.endpoint' = 'http://{}', 'fs.s3a.access.key' = 'test-key',
                    'fs.s3a.secret.key' = 'test-secret',",
                    get_variable("METASTORE_TEST_S3")
                ),
            ),
        };
        Self {
            root,
            catalogs: String::new(),
            session: Session::new(metastore::sql::Session::new()),
            storage_options,
            servers: Vec::new(),
            _directory: directory,
        }
    }

    /// Adds the catalog `name`, with the options that users of `backend` write, and `extra_options`.
    pub(super) async fn add_catalog(&mut self, name: &str, backend: Backend, extra_options: &str) {
        let keys = Credentials::new("example-id", "example-secret");
        let format_hive = |uri| format!("'type' = 'hive', 'hive.metastore.uris' = '{uri}'");
        let (options, server): (_, Box<dyn Any>) = match backend {
            Backend::RealHive => (format_hive(get_hive_uri()), Box::new(())),
            Backend::Hms => {
                let server = MockHms::start().await.unwrap();
                (format_hive(server.uri()), Box::new(server))
            }
            Backend::Las => {
                let server = LasMock::new(keys, "cn-beijing").serve(MockHms::builder());
                let server = server.start().await.unwrap();
                let options = format_hive(server.uri())
                    + ", 'is-lf' = 'true', 'hive.client.las.region.name' = 'cn-beijing',
                    'hive.client.las.ak' = 'example-id', 'hive.client.las.sk' = 'example-secret'";
                (options, Box::new(server))
            }
            Backend::Dlf => {
                let server =
                    MockDlf::start(Arc::new(MemoryStore::new()), keys, MockOptions::default());
                let server = server.await.unwrap();
                let options = format!(
                    "'type' = 'dlf', 'access.key.id' = 'example-id', 'access.key.secret' = 'example-secret',
                    'warehouse' = '{}', 'dlf.endpoint' = 'http://{}', 'dlf.region-id' = 'cn-hangzhou'",
                    self.root,
                    server.address()
                );
                (options, Box::new(server))
            }
        };
        self.servers.push(server);
        let storage_options = &self.storage_options;
        let statement =
            format!("CREATE CATALOG {name} WITH ({storage_options} {extra_options} {options});\n");
        self.run(&statement).await;
        self.catalogs += &statement;
    }

    /// Creates the database `name` in a directory of that name, replacing any of an earlier test.
    pub(super) async fn create_database(&mut self, catalog: &str, name: &str) {
        let (root, database) = (&self.root, format!("{catalog}.`{name}`"));
        let script = format!(
            "DROP DATABASE IF EXISTS {database} CASCADE; CREATE DATABASE {database} LOCATION '{root}/{name}.db'"
        );
        self.run(&script).await;
    }

    /// Runs a script in the fixture's session, and returns the last statement's rows.
    pub(super) async fn run(&mut self, script: &str) -> Vec<String> {
        let batches = self.session.sql(script).await;
        format_rows(&batches.unwrap_or_else(|error| panic!("{script}\n{error}")))
    }

    /// Starts `metastore sql -f` on the catalogs and `script`.
    pub(super) fn start_process(&self, script: &str) -> SqlProcess {
        let file = NamedTempFile::new().unwrap();
        fs::write(&file, format!("{}{script}", self.catalogs)).unwrap();
        let mut command = metastore(&["sql", "-f", file.path().to_str().unwrap()]);
        let mut child = command
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let (stdout, (sender, lines)) = (child.stdout.take().unwrap(), mpsc::channel());
        std::thread::spawn(move || {
            (BufReader::new(stdout).lines().map_while(Result::ok))
                .try_for_each(|line| sender.send(line))
        });
        SqlProcess {
            child,
            lines,
            _script: file,
        }
    }
}

/// Each row, with `|` between its values.
pub(super) fn format_rows(batches: &[RecordBatch]) -> Vec<String> {
    let format_row = |batch: &RecordBatch, row| {
        let values = batch
            .columns()
            .iter()
            .map(|column| array_value_to_string(column, row).unwrap());
        Vec::from_iter(values).join("|")
    };
    let rows = batches
        .iter()
        .flat_map(|batch| (0..batch.num_rows()).map(move |row| format_row(batch, row)));
    rows.collect()
}

/// A running `metastore sql`, which is killed when this is dropped.
pub(super) struct SqlProcess {
    child: Child,
    lines: Receiver<String>,
    _script: NamedTempFile,
}

impl SqlProcess {
    /// The next line of standard output, with `|` between the cells of a table. `None` is its end.
    pub(super) fn read_line(&self) -> Option<String> {
        match self.lines.recv_timeout(TIMEOUT) {
            Ok(line) => {
                let cells = line
                    .split("  ")
                    .map(str::trim)
                    .filter(|cell| !cell.is_empty());
                Some(Vec::from_iter(cells).join("|"))
            }
            Err(mpsc::RecvTimeoutError::Disconnected) => None,
            Err(error) => panic!("{error}"),
        }
    }

    pub(super) fn assert_running(&mut self) {
        if self.child.try_wait().unwrap().is_some() {
            panic!("the process has exited: {:?}", self.wait_for_exit());
        }
    }

    /// Sends a signal such as `INT`, and then waits for the exit.
    pub(super) fn stop(mut self, signal: &str) -> (Option<i32>, String) {
        self.assert_running();
        send_signal(&self.child, signal);
        self.wait_for_exit()
    }

    /// The exit status and standard error.
    pub(super) fn wait_for_exit(&mut self) -> (Option<i32>, String) {
        let stderr = std::io::read_to_string(self.child.stderr.take().unwrap()).unwrap();
        (self.child.wait().unwrap().code(), stderr)
    }
}

impl Drop for SqlProcess {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
