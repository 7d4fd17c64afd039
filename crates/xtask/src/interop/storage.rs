//! Directories and SQL on a real S3-compatible server and on a real HDFS.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use super::java::Jdk;
use super::server::Options;
use crate::process::{self, Daemon};
use crate::{cache, maven};

const HADOOP: [&str; 5] = [
    "org.apache.hadoop:hadoop-client-api:3.4.2",
    "org.apache.hadoop:hadoop-client-minicluster:3.4.2",
    "org.apache.hadoop:hadoop-client-runtime:3.4.2",
    "org.mockito:mockito-core:4.11.0",
    "org.slf4j:slf4j-simple:1.7.36",
];
/// Its own dependency, the SDK's bundle, has over 500 MB, so it gets only [`AWS_SDK`].
const HADOOP_AWS: &str = "org.apache.hadoop:hadoop-aws:3.4.1";
const AWS_SDK: [&str; 2] = [
    "software.amazon.awssdk:apache-client:2.57.6",
    "software.amazon.awssdk:s3-transfer-manager:2.57.6",
];
const IDENTITIES: &str = r#"{"identities": [{
    "name": "test",
    "credentials": [{"accessKey": "test-key", "secretKey": "test-secret"}],
    "actions": ["Admin", "Read", "Write", "List"]
}]}"#;

pub(super) fn run() -> Result<()> {
    let (s3, directory) = (Seaweed::start()?, tempfile::tempdir()?);
    let (_hdfs, hdfs_port) = start_hdfs(directory.path())?;
    let status = super::build_test_command(&["--ignored", "s3::", "hdfs::", "remote_files::"])
        .env("METASTORE_TEST_S3", s3.get_address())
        .env("METASTORE_TEST_HDFS", format!("127.0.0.1:{hdfs_port}"))
        .env_remove("HADOOP_CONF_DIR")
        .status()?;
    ensure!(status.success(), "a storage check failed");
    Ok(())
}

/// Hadoop's mini cluster, and its name node's port.
fn start_hdfs(directory: &Path) -> Result<(Daemon, u16)> {
    let (jdk, mut class_path) = (Jdk::find(8)?, maven::fetch_with_dependencies(&HADOOP)?);
    let source = super::get_workspace_root().join("tests/interop/storage/MiniHdfs.java");
    class_path.push(jdk.compile(&[source], &class_path)?);
    let ports = [process::find_free_port()?, process::find_free_port()?];
    let mut java = jdk.java(&class_path)?;
    java.arg("MiniHdfs").arg(directory.join("data"));
    java.args(ports.map(|port| port.to_string()));
    java.current_dir(directory).stdin(Stdio::piped());
    let daemon = Daemon::start(&mut java, ports[1], &directory.join("log"))?;
    Ok((daemon, ports[0]))
}

/// SeaweedFS's program: the one on `PATH`, or else conda-forge's.
fn find_weed() -> Result<PathBuf> {
    if Command::new("weed").arg("version").output().is_ok() {
        return Ok("weed".into());
    }
    let directory = cache::get_or_create("seaweedfs-4.18", |directory| {
        process::install_conda_package("seaweedfs=4.18", &directory.join("env"))
            .context("install SeaweedFS (`weed`) or micromamba")
    })?;
    Ok(directory.join("env/bin/weed"))
}

/// SeaweedFS on loopback, with the bucket `lake`. It stops when this is dropped.
pub(super) struct Seaweed {
    _process: Daemon,
    port: u16,
    _directory: tempfile::TempDir,
}

impl Seaweed {
    pub(super) fn start() -> Result<Self> {
        let (weed, directory) = (find_weed()?, tempfile::tempdir()?);
        fs::write(directory.path().join("s3.json"), IDENTITIES)?;
        let mut server = Command::new(&weed);
        server.args(
            "server -s3 -dir=. -ip=127.0.0.1 -ip.bind=127.0.0.1 -s3.config=s3.json".split(' '),
        );
        server
            .args("-master.telemetry=false -master.volumeSizeLimitMB=16 -volume.max=0".split(' '));
        server.args(["-volume.minFreeSpace=0", "-s3.port.iceberg=0"]);
        let mut ports = Vec::new();
        for part in ["master", "volume", "filer", "s3"] {
            for flag in ["port", "port.grpc"] {
                let port = process::find_free_port()?;
                server.arg(format!("-{part}.{flag}={port}"));
                ports.push(port);
            }
        }
        let (port, log) = (ports[6], directory.path().join("log"));
        let process = Daemon::start(server.current_dir(&directory), port, &log)?;
        create_bucket(&weed, &format!("127.0.0.1:{}.{}", ports[0], ports[1]))?;
        Ok(Self {
            _process: process,
            port,
            _directory: directory,
        })
    }

    pub(super) fn get_address(&self) -> String {
        format!("127.0.0.1:{}", self.port)
    }

    /// The options of a Hive Metastore that makes its `s3a://` directories on this server.
    pub(super) fn build_hive_options(&self) -> Result<Options> {
        let settings = [
            ("endpoint", &*format!("http://{}", self.get_address())),
            ("endpoint.region", "us-east-1"),
            ("path.style.access", "true"),
            ("access.key", "test-key"),
            ("secret.key", "test-secret"),
            // The default chain ends at the instance metadata service.
            (
                "aws.credentials.provider",
                "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
            ),
        ]
        .map(|(key, value)| (format!("fs.s3a.{key}"), value.to_owned()));
        let mut class_path = maven::fetch_with_dependencies(&AWS_SDK)?;
        class_path.push(maven::fetch(HADOOP_AWS)?);
        Ok(Options {
            core_site: settings.into(),
            class_path,
            ..Options::default()
        })
    }
}

fn create_bucket(weed: &Path, master: &str) -> Result<()> {
    let mut shell = Command::new(weed)
        .args(["shell", "-master", master])
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .spawn()?;
    shell
        .stdin
        .take()
        .context("no pipe to the shell")?
        .write_all(b"s3.bucket.create -name lake\n")?;
    ensure!(shell.wait()?.success(), "cannot create the bucket");
    Ok(())
}
