//! The JDK that builds images.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use hotcore_setup::{jvm_environment, supervised};

use crate::paths::name;

const RELEASE: u32 = 11;
const GRAAL: &str = "jdk.internal.vm.compiler";
/// Each JVM runs for seconds, so starting quickly matters most.
const OPTIONS: [&str; 5] = [
    "-XX:TieredStopAtLevel=1",
    "-XX:+UseSerialGC",
    "-XX:-UsePerfData",
    "-Xss64m",
    "-Dfile.encoding=UTF-8",
];

/// A JDK 11 that has Graal.
#[derive(Debug, Hash)]
pub struct Jdk {
    home: PathBuf,
    /// Each of its modules, as `name@version`.
    modules: String,
}

impl Jdk {
    /// The JDK whose home is `chosen`, or else [the usual one](hotcore_setup::jdk), which is
    /// installed if it is missing. Another release, or one without Graal, is an error.
    pub fn find(chosen: Option<&Path>) -> Result<Self> {
        let home = chosen.map_or_else(|| hotcore_setup::jdk(RELEASE), |it| Ok(it.to_owned()))?;
        let name = name(&home);
        ensure!(home.join("bin/javac").exists(), "{name} is no JDK: it has no bin/javac");
        let mut jdk = Self { home, modules: String::new() };
        // Not every JDK has a `release` file. JDK 8 has no modules, and lists none.
        let listing = jdk.java().arg("--list-modules").output().context("cannot start java")?;
        jdk.modules = String::from_utf8_lossy(&listing.stdout).into_owned();
        let version_of =
            |module| jdk.modules.lines().find_map(|it| it.strip_prefix(module)?.strip_prefix('@'));
        let version = version_of("java.base").unwrap_or("8 or older, or does not start");
        let is_right = version.split(['.', '-']).next() == Some(&RELEASE.to_string());
        ensure!(is_right, "images are built with JDK {RELEASE}, and {name} is JDK {version}");
        ensure!(version_of(GRAAL).is_some(), "{name} has no Graal: it lacks the module {GRAAL}");
        Ok(jdk)
    }

    /// A compiler that sees only the JDK, the class path and the files that it is given.
    pub(crate) fn javac(&self, classes: &Path, class_path: &OsStr) -> Command {
        let mut javac = self.tool("javac");
        javac.args(OPTIONS.map(|option| format!("-J{option}")));
        javac.args(["-encoding", "UTF-8", "-proc:none", "-cp"]).arg(class_path);
        // Otherwise it would also compile any sources that lie on the class path.
        javac.arg("-sourcepath").arg(classes).arg("-d").arg(classes);
        javac
    }

    pub(crate) fn java(&self) -> Command {
        let mut java = self.tool("java");
        java.args(OPTIONS).stdin(Stdio::null());
        java
    }

    fn tool(&self, name: &str) -> Command {
        let mut tool = Command::new(self.home.join("bin").join(name));
        for (variable, value) in jvm_environment() {
            match value {
                Some(value) => tool.env(variable, value),
                None => tool.env_remove(variable),
            };
        }
        supervised(&mut tool);
        tool
    }
}
