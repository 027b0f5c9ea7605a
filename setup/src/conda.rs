//! Packages from conda-forge.

use crate::cache::install;
use crate::process::output_of;
use anyhow::Result;
use std::path::PathBuf;
use std::process::Command;

/// The prefix of one conda-forge package, without its dependencies.
pub(crate) fn conda_package(name: &str, version: &str) -> Result<PathBuf> {
    let what = format!("{name} {version} from conda-forge");
    install(&format!("{name}-{version}"), &what, |prefix| {
        let mut micromamba = Command::new("micromamba");
        micromamba.args(["create", "-qy", "--no-deps", "--override-channels", "-c", "conda-forge"]);
        micromamba.arg("--root-prefix").arg(prefix.with_file_name("micromamba"));
        output_of(micromamba.arg("-p").arg(prefix).arg(format!("{name}={version}"))).map(drop)
    })
}
