//! JDKs for this machine.

use crate::cache::{cache_dir, install, keyed};
use crate::conda::conda_package;
use crate::debian::Packages;
use crate::process::{output_of, path_from_env};
use anyhow::{Context, Result, ensure};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The last release that is taken from conda-forge.
const LAST_IN_CONDA: u32 = 25;

/// The home of a JDK, which holds `bin/java`: `JAVA11_HOME` for release 11, else conda-forge's,
/// or from release 26 [Debian's](sid_jdk).
pub fn jdk(release: u32) -> Result<PathBuf> {
    let variable = format!("JAVA{release}_HOME");
    if let Some(home) = path_from_env(&variable) {
        ensure!(home.join("bin/javac").exists(), "{variable} is no JDK: {}", home.display());
        return Ok(home);
    }
    let home = if release > LAST_IN_CONDA { sid_jdk(release) } else { conda_jdk(release) };
    home.with_context(|| format!("install JDK {release} and set {variable}"))
}

fn conda_jdk(release: u32) -> Result<PathBuf> {
    let prefix = conda_package("openjdk", &release.to_string())?;
    // conda-forge's JDK 8 is laid out directly in the prefix.
    Ok(Some(prefix.join("lib/jvm")).filter(|home| home.exists()).unwrap_or(prefix))
}

/// The home of a JDK from Debian's unstable suite. Its programs run on that suite's C library,
/// and its `java` also takes `-zero`, for the Zero VM.
pub fn sid_jdk(release: u32) -> Result<PathBuf> {
    let [jdk, jre, zero] =
        ["jdk-headless", "jre-headless", "jre-zero"].map(|it| format!("openjdk-{release}-{it}"));
    let names = [&jdk, &jre, &zero, "libc6", "libgcc-s1", "libstdc++6", "zlib1g"];
    let port = output_of(Command::new("dpkg").arg("--print-architecture"))?;
    let home = format!("usr/lib/jvm/java-{release}-openjdk-{}", port.trim());
    // The programs hold the cache's path, so a cache that has moved needs new ones.
    let name = keyed(&jdk, (names, cache_dir()?));
    let root = install(&name, &format!("{jdk} from Debian's sid"), |partial| {
        Packages { names: &names, ..Packages::default() }.unpack_from_sid(partial)?;
        let (home, root) = (partial.join(&home), cache_dir()?.join(&name));
        for program in fs::read_dir(home.join("bin"))? {
            let program = program?.path().canonicalize()?;
            // JDK 8 has a script among them.
            if fs::read(&program)?.starts_with(b"\x7fELF") {
                use_libraries_of(&root, &program)?;
            }
        }
        Ok(())
    })?;
    Ok(root.join(home))
}

/// Makes a program start in the loader under `root`, and take its libraries from there.
fn use_libraries_of(root: &Path, program: &Path) -> Result<()> {
    let patchelf = Packages { names: &["patchelf"], ..Packages::default() }.program("patchelf")?;
    let patch = |options: &[&str]| output_of(Command::new(&patchelf).args(options).arg(program));
    let (loader, own) = (patch(&["--print-interpreter"])?, patch(&["--print-rpath"])?);
    let (root, machine) = (root.display(), std::env::consts::ARCH);
    patch(&["--set-interpreter", &format!("{root}/usr{}", loader.trim())])?;
    // Unlike a RUNPATH, an RPATH also serves libjvm, which the program loads later.
    let folders = format!("{}:{root}/usr/lib/{machine}-linux-gnu", own.trim());
    patch(&["--force-rpath", "--set-rpath", &folders]).map(drop)
}
