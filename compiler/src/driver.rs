//! The Java half of the build, which runs Graal. The library carries its sources.
//!
//! `java/runtime` is the code that goes into images. `java/builder` runs only during a build.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::{env, fs, thread};

use anyhow::{Context, Result, bail};
use hotcore_setup::{cache_dir, cached, keyed, output_of, write_files};

use crate::jdk::Jdk;
use crate::paths::is_java;
use crate::program::Program;

const EMBEDDED: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/driver.rs"));
/// Names a working copy of `compiler/java` to use instead.
const WORKING_COPY: &str = "HOTCORE_JAVA_DRIVER";
const RUNTIME: &str = "runtime";
const BUILDER: &str = "builder";
/// The driver's exit status when it refuses the program, as in `Main.java`.
const REFUSED: i32 = 3;

/// Writes the dump of a program whose sources were compiled into `classes`. Returns the summary.
pub fn run(
    jdk: &Jdk,
    program: &Program,
    classes: Option<&Path>,
    dump: &Path,
    messages: &mut dyn Write,
) -> Result<String> {
    let (driver, mut java) = (compiled(jdk)?, jdk.java());
    java.args(["-XX:+UnlockExperimentalVMOptions", "-XX:+EnableJVMCI"]);
    java.args([RUNTIME, BUILDER].map(|part| module_options(&driver.join(part))));
    // A large program's graphs all stay alive, and a heap that grew bit by bit would copy them often.
    java.args(["-Xms1g", "-Xmn400m", "-XX:MetaspaceSize=256m"]);
    java.args(["--add-opens", "java.base/java.lang.invoke=ALL-UNNAMED"]);
    java.arg(format!("-Dhotcore.explain={}", program.explains));
    java.arg("-cp").arg(driver.join("classes")).arg("hotcore.Main").arg(dump);
    java.arg(program.class_path.after(classes)?).arg(classes.is_some().to_string());
    java.args(&program.entries);
    let output = relaying_errors(&mut java, messages).context("cannot start java")?;
    let printed = String::from_utf8_lossy(&output.stdout);
    match output.status.code() {
        Some(0) => Ok(printed.trim_end().to_owned()),
        Some(REFUSED) => bail!("{}", printed.trim_end()),
        _ => {
            // A JVM that cannot start says so on standard output.
            _ = messages.write_all(&output.stdout);
            bail!("the JVM that runs Graal failed ({})", output.status)
        }
    }
}

/// Runs a command, and copies its standard error to `messages` as it comes.
fn relaying_errors(command: &mut Command, messages: &mut dyn Write) -> io::Result<Output> {
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let mut errors = child.stderr.take().expect("it is piped");
    thread::scope(|scope| {
        let output = scope.spawn(|| child.wait_with_output());
        if io::copy(&mut errors, messages).is_err() {
            // The build goes on when nobody listens.
            _ = io::copy(&mut errors, &mut io::sink());
        }
        output.join().expect("waiting does not panic")
    })
}

/// The argument that gives one part of the driver the JDK's internal packages that it needs.
fn module_options(part: &Path) -> OsString {
    OsString::from_iter(["@".as_ref(), part.join("options.args").as_os_str()])
}

/// The driver's folder in the cache. It is compiled once for each content and JDK.
fn compiled(jdk: &Jdk) -> Result<PathBuf> {
    let files = match env::var_os(WORKING_COPY).filter(|it| !it.is_empty()) {
        Some(root) => read_files(root.as_ref(), "".as_ref()).context(WORKING_COPY)?,
        None => EMBEDDED.iter().map(|&(name, text)| (name.into(), text.into())).collect(),
    };
    let folder = cached(&keyed("driver", (&files, jdk)), |folder| {
        write_files(folder, files.iter().map(|(name, text)| (name, text)))?;
        let classes = folder.join("classes");
        fs::create_dir(&classes)?;
        // The runtime comes first and alone, so that it can use neither the builder nor Graal.
        [RUNTIME, BUILDER].into_iter().try_for_each(|part| {
            let names = files.iter().map(|(name, _)| name);
            let sources = names.filter(|name| name.starts_with(part) && is_java(name));
            let mut javac = jdk.javac(&classes, classes.as_ref());
            javac.args(["-Xlint:all", "-Werror"]).arg(module_options(&folder.join(part)));
            output_of(javac.args(sources.map(|name| folder.join(name)))).map(drop)
        })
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
