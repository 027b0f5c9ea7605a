//! JDKs for this machine.

use crate::conda::conda_package;
use crate::process::path_from_env;
use anyhow::{Context, Result, ensure};
use std::path::PathBuf;

/// The home of a JDK, which holds `bin/java`: `JAVA11_HOME` for release 11, else conda-forge's.
pub fn jdk(release: u32) -> Result<PathBuf> {
    let variable = format!("JAVA{release}_HOME");
    if let Some(home) = path_from_env(&variable) {
        ensure!(home.join("bin/javac").exists(), "{variable} is no JDK: {}", home.display());
        return Ok(home);
    }
    let prefix = conda_package("openjdk", &release.to_string())
        .with_context(|| format!("install JDK {release} and set {variable}"))?;
    // conda-forge's JDK 8 is laid out directly in the prefix.
    Ok(Some(prefix.join("lib/jvm")).filter(|home| home.exists()).unwrap_or(prefix))
}
