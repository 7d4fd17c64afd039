use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use serde_json::Value;

/// The binary, with no environment to take a connection or keys from.
pub(crate) fn metastore(args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_metastore"));
    command.args(args).env_clear().stdin(Stdio::null());
    command
}

pub(crate) fn sample(args: &[&str]) -> Command {
    metastore(&[&["--uri", "memory://sample"], args].concat())
}

pub(crate) trait Run {
    /// Standard output, after a success with nothing on standard error.
    fn ok(&mut self) -> String;

    /// Standard error, after an exit with `status` and nothing on standard output.
    fn fails(&mut self, status: i32) -> String;

    fn json_lines(&mut self) -> Vec<Value> {
        self.ok()
            .lines()
            .map(|line| line.parse().unwrap())
            .collect()
    }
}

impl Run for Command {
    fn ok(&mut self) -> String {
        let (status, stdout, stderr) = run(self);
        assert_eq!((status, &*stderr), (Some(0), ""), "{self:?}");
        stdout
    }

    fn fails(&mut self, expected: i32) -> String {
        let (status, stdout, stderr) = run(self);
        assert_eq!(
            (status, &*stdout),
            (Some(expected), ""),
            "{self:?}: {stderr}"
        );
        stderr
    }
}

fn run(command: &mut Command) -> (Option<i32>, String, String) {
    let output = command.output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|s| String::from_utf8(s).unwrap());
    (output.status.code(), stdout, stderr)
}

/// Sends SIGINT once `is_ready`, and returns standard error after an exit with status 1.
pub(crate) fn interrupt_when(command: &mut Command, is_ready: impl Fn() -> bool) -> String {
    let mut process = command.stderr(Stdio::piped()).spawn().unwrap();
    while !is_ready() {
        assert_eq!(process.try_wait().unwrap(), None);
    }
    send_signal(&process, "INT");
    let output = process.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    String::from_utf8(output.stderr).unwrap()
}

pub(crate) fn send_signal(process: &Child, signal: &str) {
    let arguments = [format!("-{signal}"), process.id().to_string()];
    assert!(
        Command::new("kill")
            .args(arguments)
            .status()
            .unwrap()
            .success()
    );
}

#[track_caller]
pub(crate) fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in {text:?}");
}

/// `metastore serve`, until it is dropped.
pub(crate) struct Server {
    pub(crate) process: Child,
    pub(crate) address: String,
}

impl Server {
    pub(crate) fn start(mut serve: Command) -> Self {
        serve
            .args(["--listen", "127.0.0.1:0"])
            .stdout(Stdio::piped());
        let mut server = Self {
            process: serve.spawn().unwrap(),
            address: String::new(),
        };
        let stdout = BufReader::new(server.process.stdout.as_mut().unwrap());
        let line = stdout.lines().next().unwrap().unwrap();
        server.address = line.strip_prefix("listening on ").unwrap().to_owned();
        server
    }

    pub(crate) fn sample() -> Self {
        Self::start(sample(&["serve"]))
    }

    pub(crate) fn client(&self, args: &[&str]) -> Command {
        metastore(&[&["--uri", &format!("thrift://{}", self.address)], args].concat())
    }

    /// Calls a method, with the arguments on standard input.
    pub(crate) fn call(&self, method: &str, arguments: &Value) -> String {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, arguments.to_string()).unwrap();
        let stdin = file.reopen().unwrap();
        self.client(&["call", method, "-"]).stdin(stdin).ok()
    }

    /// Adds partitions to `sales.orders`.
    pub(crate) fn add_orders(&self, values: impl IntoIterator<Item = [String; 2]>) {
        let partition = |values| {
            serde_json::json!({"dbName": "sales", "tableName": "orders", "values": values,
                "sd": {"cols": [], "serdeInfo": {}}})
        };
        let partitions: Value = values.into_iter().map(partition).collect();
        self.call(
            "add_partitions",
            &serde_json::json!({"new_parts": partitions}),
        );
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
