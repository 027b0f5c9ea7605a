//! Packages from conda-forge.

use crate::cache::{install, keyed};
use crate::cargo::{build_executable, host_cargo};
use crate::process::{output_of, path_from_env};
use crate::scratch::write_files;
use anyhow::Result;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const CHANNEL: &str = "conda-forge";
const CLIENTS: [&str; 3] = ["micromamba", "mamba", "conda"];

/// The crate in `setup/fetcher`. These are links to it, since Cargo packs no crate within another.
const FETCHER: [(&str, &str); 4] = [
    ("Cargo.toml", include_str!("fetcher/manifest.toml")),
    ("Cargo.lock", include_str!("fetcher/manifest.lock")),
    ("src/lib.rs", include_str!("fetcher/lib.rs")),
    ("src/main.rs", include_str!("fetcher/main.rs")),
];

/// The prefix of one conda-forge package, without its dependencies.
pub(crate) fn conda_package(name: &str, version: &str) -> Result<PathBuf> {
    let what = format!("{name} {version} from {CHANNEL}");
    install(&format!("{name}-{version}"), &what, |prefix| {
        let mut installer = match conda_client() {
            Some(client) => create_with(client, &format!("{name}={version}"), prefix),
            None => {
                let mut fetcher = Command::new(fetcher()?);
                fetcher.args([CHANNEL, name, version]);
                fetcher
            }
        };
        output_of(installer.arg(prefix)).map(drop)
    })
}

/// The first on the path that runs. A version manager leaves stubs there that do not.
pub(crate) fn conda_client() -> Option<&'static str> {
    CLIENTS.into_iter().find(|client| output_of(Command::new(client).arg("--version")).is_ok())
}

/// It keeps the user's mirrors and proxies, but its downloads go beside the prefix.
fn create_with(client: &str, spec: &str, prefix: &Path) -> Command {
    let mut command = Command::new(client);
    command.args(["create", "-qy", "--no-deps", "--override-channels", "-c", CHANNEL, spec, "-p"]);
    command.env("MAMBA_ROOT_PREFIX", prefix.with_file_name("root"));
    command.env("CONDA_PKGS_DIRS", prefix.with_file_name("downloads"));
    command.env("XDG_CACHE_HOME", prefix.with_file_name("cache"));
    command.env("CONDA_REGISTER_ENVS", "false");
    // Links into the downloads would outlive them.
    for setting in ["ALWAYS_SOFTLINK", "ALLOW_SOFTLINKS"] {
        command.envs(["CONDA", "MAMBA"].map(|family| (format!("{family}_{setting}"), "false")));
    }
    // mamba alone passes this over for the certificates that came with it.
    if let Some(certificates) = path_from_env("SSL_CERT_FILE").filter(|_| client == "mamba") {
        let chosen = ["MAMBA_SSL_VERIFY", "CONDA_SSL_VERIFY"].into_iter().find_map(path_from_env);
        command.env("MAMBA_SSL_VERIFY", chosen.unwrap_or(certificates));
    }
    command
}

/// A program that stands in for a client.
fn fetcher() -> Result<PathBuf> {
    const PROGRAM: &str = "hotcore-fetcher";
    let what = "a conda downloader, which takes a few minutes to compile,";
    let folder = install(&keyed("fetcher", FETCHER), what, |folder| {
        let source = folder.with_file_name("source");
        write_files(&source, FETCHER)?;
        let mut cargo = host_cargo("build");
        cargo.args(["-q", "--locked", "--message-format=json-render-diagnostics"]);
        cargo.arg("--manifest-path").arg(source.join("Cargo.toml"));
        // This may run within a firmware's build, whose target, flags and locks must not apply.
        cargo.current_dir("/").args(["--target", "host-tuple"]);
        cargo.envs(["CARGO_ENCODED_RUSTFLAGS", "RUSTC_WRAPPER"].map(|name| (name, "")));
        let target = source.join("target");
        cargo.envs(["CARGO_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"].map(|name| (name, &target)));
        let program = build_executable(&mut cargo)?;
        fs::create_dir(folder)?;
        Ok(fs::rename(program, folder.join(PROGRAM))?)
    })?;
    Ok(folder.join(PROGRAM))
}
