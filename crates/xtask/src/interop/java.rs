//! Finding a JDK, and compiling and running the Java programs under `tests/interop`.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::{cache, process};

/// A JDK of one major version.
#[derive(Debug)]
pub(crate) struct Jdk {
    pub(super) major: u32,
    /// Empty for the one on `PATH`.
    bin: PathBuf,
}

impl Jdk {
    /// The JDK that `JAVA<major>_HOME` names, the one on `PATH` if it fits, or conda-forge's.
    pub(crate) fn find(major: u32) -> Result<Self> {
        let variable = format!("JAVA{major}_HOME");
        if let Some(home) = env::var_os(&variable) {
            let jdk = Self {
                major,
                bin: std::path::absolute(home)?.join("bin"),
            };
            ensure!(jdk.is_usable(), "{variable} does not name a JDK {major}");
            return Ok(jdk);
        }
        let prefix = cache::get_root()?.join(format!("java{major}"));
        let installed = Self {
            major,
            bin: prefix.join("bin"),
        };
        if installed.is_usable() {
            return Ok(installed);
        }
        let on_path = Self {
            major,
            bin: PathBuf::new(),
        };
        if on_path.is_usable() {
            return Ok(on_path);
        }
        process::install_conda_package(&format!("openjdk={major}"), &prefix).with_context(
            || format!("Java {major} is needed: set {variable} to a JDK, or install micromamba"),
        )?;
        Ok(installed)
    }

    fn is_usable(&self) -> bool {
        self.tool("javac")
            .arg("-version")
            .output()
            .is_ok_and(|output| {
                // Java 8 prints "javac 1.8.0" to standard error, later ones "javac 17.0" to standard output.
                let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat())
                    .replace("javac 1.", "javac ");
                text.contains(&format!("javac {}", self.major))
            })
    }

    /// One of the JDK's programs, such as `keytool`.
    pub(crate) fn tool(&self, name: &str) -> Command {
        Command::new(self.bin.join(name))
    }

    /// `java`, set up to start quickly and to let Hive use reflection as it does on Java 8.
    pub(crate) fn java(&self, class_path: &[PathBuf]) -> Result<Command> {
        let mut java = self.tool("java");
        java.args([
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-Xshare:auto",
            "-Xmx2g",
        ])
        .args(["-Djava.net.preferIPv4Stack=true", "-Dfile.encoding=UTF-8"])
        // File names hold partition values, and the JVM encodes them by the locale.
        .env("LC_ALL", "C.UTF-8")
        .arg("-cp")
        .arg(env::join_paths(class_path)?);
        if self.major > 8 {
            java.args(
                ["lang", "net", "util"]
                    .map(|p| format!("--add-opens=java.base/java.{p}=ALL-UNNAMED")),
            );
        }
        Ok(java)
    }

    /// The directory of the classes compiled from `sources`.
    pub(crate) fn compile(&self, sources: &[PathBuf], class_path: &[PathBuf]) -> Result<PathBuf> {
        let texts = sources
            .iter()
            .map(|source| read(source))
            .collect::<Result<Vec<_>>>()?;
        cache::get_or_create(
            &cache::build_name("classes", (self.major, texts, class_path)),
            |classes| {
                let mut javac = self.tool("javac");
                javac
                    .args([
                        "-J-XX:TieredStopAtLevel=1",
                        "-proc:none",
                        "-encoding",
                        "UTF-8",
                        "-cp",
                    ])
                    .arg(env::join_paths(class_path)?)
                    .arg("-d")
                    .arg(classes)
                    .args(sources);
                process::capture_output(&mut javac).map(drop)
            },
        )
    }
}

/// The text of a file, with its path in the error.
pub(crate) fn read(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}
