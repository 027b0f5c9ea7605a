//! The Java half of the build, which runs Graal. The tool carries its sources.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::{env, fs};

use anyhow::{Context, Result, bail};
use hotcore_setup::{cache_dir, cached, keyed, output_of, write_files};

use super::is_java;
use super::jdk::Jdk;
use crate::output::note;

const EMBEDDED: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/driver.rs"));
/// Names a working copy of `cli/java` to use instead.
const WORKING_COPY: &str = "HOTCORE_JAVA_DRIVER";
const MODULE_OPTIONS: &str = "options.args";

/// Writes the dump of the program in `classes`, and returns the driver's summary. `None` is a
/// refusal, which the driver has explained on standard error.
pub fn run(jdk: &Jdk, classes: &Path, dump: &Path) -> Result<Option<String>> {
    let (driver, mut java) = (compiled(jdk)?, jdk.java());
    java.args(["-XX:+UnlockExperimentalVMOptions", "-XX:+EnableJVMCI", "-XX:+CompactStrings"]);
    java.arg(module_options(&driver)).arg("-cp");
    java.arg(env::join_paths([&driver.join("classes"), classes])?);
    java.arg("hotcore.Main").arg(classes).arg(dump).stderr(Stdio::inherit());
    let output = java.output().context("cannot start java")?;
    let printed = String::from_utf8_lossy(&output.stdout);
    if output.status.success() {
        return Ok(Some(printed.into_owned()));
    }
    // A JVM that cannot start says so on standard output.
    note(printed);
    match output.status.code() {
        Some(1) => Ok(None),
        _ => bail!("the JVM that runs Graal and the class initialisers failed ({})", output.status),
    }
}

fn module_options(driver: &Path) -> OsString {
    OsString::from_iter(["@".as_ref(), driver.join(MODULE_OPTIONS).as_os_str()])
}

/// The driver's folder in the cache. It is compiled once for each content and JDK.
fn compiled(jdk: &Jdk) -> Result<PathBuf> {
    let files = match env::var_os(WORKING_COPY).filter(|it| !it.is_empty()) {
        Some(root) => read_files(root.as_ref(), "".as_ref()).context(WORKING_COPY)?,
        None => EMBEDDED.iter().map(|&(name, text)| (name.into(), text.into())).collect(),
    };
    let folder = cached(&keyed("driver", (&files, jdk)), |folder| {
        write_files(folder, files.iter().map(|(name, text)| (name, text)))?;
        let mut javac = jdk.javac(&folder.join("classes"));
        let sources = files.iter().map(|(name, _)| folder.join(name)).filter(|it| is_java(it));
        output_of(javac.arg(module_options(folder)).args(sources)).map(drop)
    });
    let cache = cache_dir()?;
    folder.with_context(|| format!("cannot compile the driver into {}", cache.display()))
}

fn read_files(root: &Path, name: &Path) -> Result<Vec<(PathBuf, String)>> {
    let path = root.join(name);
    if !path.is_dir() {
        return Ok(vec![(name.to_owned(), fs::read_to_string(path)?)]);
    }
    let mut files = Vec::new();
    for entry in fs::read_dir(path)? {
        files.extend(read_files(root, &name.join(entry?.file_name()))?);
    }
    files.sort();
    Ok(files)
}
