//! The SQL shells of `tests/interop/engines`.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

const STATEMENT_TIMEOUT: Duration = Duration::from_secs(600);

pub(super) const HUDI_SESSION: &str = "SESSION org.apache.spark.sql.hudi.catalog.HoodieCatalog";

pub(crate) fn get_variable(name: &str) -> String {
    std::env::var(name)
        .unwrap_or_else(|_| panic!("{name} is not set: run this test with cargo xtask interop"))
}

/// The URI of the real Hive Metastore.
pub(crate) fn get_hive_uri() -> String {
    get_variable("METASTORE_TEST_URI")
}

/// A running engine. It stops when dropped, or when the tests end.
pub(crate) struct Shell {
    process: Mutex<(Child, Receiver<String>)>,
    log: PathBuf,
}

impl Shell {
    /// Starts `FLINK`, or another engine with a metastore's URI.
    pub(crate) fn start(engine: &str, arguments: &[&str]) -> Self {
        static SHELL_COUNT: AtomicUsize = AtomicUsize::new(0);
        let name = format!(
            "{}-{}",
            engine.to_lowercase(),
            SHELL_COUNT.fetch_add(1, Relaxed)
        );
        let home = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        _ = fs::remove_dir_all(&home);
        fs::create_dir_all(&home).unwrap();
        let log = home.with_extension("log");
        let command = get_variable(&format!("METASTORE_TEST_{engine}"));
        let mut command_arguments = command.lines();
        let program = command_arguments.next().unwrap();
        let is_java = program.ends_with("java");
        let mut child = Command::new(program)
            .args(is_java.then(|| format!("-Djava.io.tmpdir={}", home.display())))
            .args(command_arguments)
            .args(arguments)
            // Variables such as HADOOP_CONF_DIR could connect the engine to a real cluster.
            .env_clear()
            .env("PATH", get_variable("PATH"))
            .envs([("LC_ALL", "C.UTF-8"), ("SPARK_LOCAL_IP", "127.0.0.1")])
            .current_dir(home)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(File::create(&log).unwrap())
            .spawn()
            .unwrap();
        let (sender, responses) = mpsc::channel();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        thread::spawn(move || {
            lines
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        Self {
            process: Mutex::new((child, responses)),
            log,
        }
    }

    /// The Spark shell on the real Hive Metastore, which the tests share because it starts slowly.
    pub(super) fn get_spark() -> &'static Self {
        static SPARK: LazyLock<Shell> = LazyLock::new(|| Shell::start("SPARK", &[&get_hive_uri()]));
        &SPARK
    }

    /// Starts a session of Flink in `mode`, in which `catalog` is the metastore at `uri`.
    pub(crate) fn start_flink_session(&self, mode: &str, catalog: &str, uri: &str, home: &Path) {
        let setting =
            format!("<property><name>hive.metastore.uris</name><value>{uri}</value></property>");
        fs::write(
            home.join("hive-site.xml"),
            format!("<configuration>{setting}</configuration>"),
        )
        .unwrap();
        self.run(&format!("MODE {mode}"));
        self.run(&format!(
            "CREATE CATALOG {catalog} WITH ('type' = 'hive', 'hive-conf-dir' = '{}')",
            home.display()
        ));
    }

    /// Runs a statement, and returns its rows with `|` between the values.
    #[track_caller]
    pub(crate) fn run(&self, statement: &str) -> Vec<String> {
        match self.try_run(statement) {
            Ok(rows) => rows,
            Err(failure) => panic!("{statement}\n{failure}"),
        }
    }

    /// [`run`](Self::run), with the engine's failure as the error.
    pub(crate) fn try_run(&self, statement: &str) -> Result<Vec<String>, String> {
        let (child, responses) = &mut *self.process.lock().unwrap_or_else(PoisonError::into_inner);
        // If the engine has exited, the read below fails.
        _ = writeln!(
            child.stdin.as_mut().unwrap(),
            "{}",
            statement.replace('\n', " ")
        );
        let mut rows = Vec::new();
        loop {
            let line = responses
                .recv_timeout(STATEMENT_TIMEOUT)
                .unwrap_or_else(|error| error.to_string());
            match line.strip_prefix("row ") {
                Some(row) => rows.push(row.to_owned()),
                None if line == "ok" => return Ok(rows),
                None => return Err(format!("{line}\nthe log is {}", self.log.display())),
            }
        }
    }

    /// Checks a query's rows, in any order.
    #[track_caller]
    pub(super) fn assert_rows(&self, query: &str, expected: &[impl AsRef<str>]) {
        let mut rows = self.run(query);
        let mut expected: Vec<_> = expected.iter().map(AsRef::as_ref).collect();
        rows.sort();
        expected.sort();
        assert_eq!(rows, expected, "{query}");
    }
}

impl Drop for Shell {
    fn drop(&mut self) {
        let (child, _) = self
            .process
            .get_mut()
            .unwrap_or_else(PoisonError::into_inner);
        _ = child.kill();
        _ = child.wait();
    }
}
