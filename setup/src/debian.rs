//! Debian packages, unpacked into the cache by an apt with sources and state of its own.

use crate::cache::{install, keyed};
use crate::process::output_of;
use anyhow::{Context, Result, ensure};
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;

/// Packages of this machine's Debian release, with all that they depend on.
#[derive(Clone, Copy, Debug, Default, Hash)]
pub struct Packages<'a> {
    /// The packages' names.
    pub names: &'a [&'a str],
    /// A foreign architecture in Debian's spelling, such as `arm64`.
    pub architecture: Option<&'a str>,
    /// Prefer the release's backports.
    pub backports: bool,
}

impl Packages<'_> {
    /// The folder that stands for `/` in the unpacked packages.
    pub fn unpack(&self) -> Result<PathBuf> {
        let names = self.names.join(", ");
        let release = self.system_release()?;
        let first = self.names.first().context("no package is named")?;
        let suite = if self.backports { format!("{release}-backports") } else { release.clone() };
        let what = format!("{names} from Debian's {suite}");
        install(&keyed(first, (self, &release)), &what, |root| {
            let suites = if self.backports { &[&*release, &suite][..] } else { &[&*release] };
            let download = ["install", "-y", "--download-only", "--no-install-recommends"];
            self.download(root, suites, &[&download[..], &["-t", &suite]].concat())?;
            // Native programs start in the system's loader, which needs its own C library.
            extract(root, |name| self.architecture.is_some() || !name.starts_with("libc6_"))?;
            if self.architecture.is_none() { write_launchers(root) } else { repoint_links(root, 0) }
        })
    }

    /// The same without what they depend on, for a package of which one file is wanted.
    pub fn unpack_alone(&self) -> Result<PathBuf> {
        let (release, first) =
            (self.system_release()?, self.names.first().context("no package is named")?);
        let what = format!("{} from Debian's {release}", self.names.join(", "));
        install(&keyed(first, (self, &release, "alone")), &what, |root| {
            self.download(root, &[&release], &["download"])?;
            extract(root, |_| true)
        })
    }

    /// The packages' `/usr/bin/NAME`, set up to find its libraries. For native packages only.
    pub fn program(&self, name: &str) -> Result<PathBuf> {
        let launcher = self.unpack()?.join("launch").join(name);
        ensure!(launcher.exists(), "{} has no program {name}", self.names.join(", "));
        Ok(launcher)
    }

    /// Unpacks exactly these packages of Debian's unstable suite into `root`. Their dependencies
    /// are left to the caller, since in that suite they cannot always be resolved.
    pub(crate) fn unpack_from_sid(&self, root: &Path) -> Result<()> {
        self.download(root, &["sid"], &["download"])?;
        extract(root, |_| true)?;
        repoint_links(root, 0)
    }

    fn system_release(&self) -> Result<String> {
        let names = self.names.join(", ");
        release().with_context(|| {
            format!("this system is not Debian; install its equivalent of {names}")
        })
    }

    /// Runs an `apt-get` command that fetches the packages, for [`extract`].
    fn download(&self, root: &Path, suites: &[&str], command: &[&str]) -> Result<()> {
        let apt = &root.join(APT);
        for folder in ["state/lists/partial", "cache/archives/partial", "empty"] {
            fs::create_dir_all(apt.join(folder))?;
        }
        let mirror = mirror(&self.system_release()?)?;
        let source = |suite| format!("deb [signed-by={KEYRING}] {mirror} {suite} main\n");
        fs::write(apt.join("sources.list"), suites.iter().map(source).collect::<String>())?;
        fs::write(apt.join("status"), "")?;
        fs::write(apt.join("apt.conf"), self.apt_conf(apt))?;
        let apt_get = |arguments: &[&str]| {
            let mut apt_get = Command::new("apt-get");
            apt_get.current_dir(apt.join(ARCHIVES)).arg("-c").arg(apt.join("apt.conf"));
            output_of(apt_get.args(arguments))
        };
        apt_get(&["update", "--error-on=any"])?;
        apt_get(&[command, self.names].concat()).map(drop)
    }

    /// Keeps the system's proxy settings, but not its hooks, which act on the system's own state.
    fn apt_conf(&self, apt: &Path) -> String {
        let apt = apt.display();
        let architecture = self
            .architecture
            .map_or_else(String::new, |name| format!("APT::Architecture \"{name}\";"));
        format!(
            r#"#clear APT::Update;
#clear APT::Architectures;
#clear Acquire::IndexTargets::deb::DEP-11;
#clear DPkg;
Acquire::Languages "none";
Acquire::Retries "3";
Debug::NoLocking "true";
Dir::Cache "{apt}/cache";
Dir::Log "{apt}/state";
Dir::State "{apt}/state";
Dir::State::status "{apt}/status";
Dir::Etc::SourceList "{apt}/sources.list";
Dir::Etc::SourceParts "{apt}/empty";
Dir::Etc::Preferences "{apt}/status";
Dir::Etc::PreferencesParts "{apt}/empty";
{architecture}
"#
        )
    }
}

const KEYRING: &str = "/usr/share/keyrings/debian-archive-keyring.gpg";
/// Where apt keeps its state while a root is filled, and within that its downloads.
const APT: &str = ".apt";
const ARCHIVES: &str = "cache/archives";

/// Unpacks the downloads whose file names are wanted, and removes apt's state.
fn extract(root: &Path, is_wanted: impl Fn(&str) -> bool) -> Result<()> {
    for entry in fs::read_dir(root.join(APT).join(ARCHIVES))? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.ends_with(".deb") && is_wanted(&name) {
            output_of(Command::new("dpkg-deb").arg("-x").arg(entry.path()).arg(root))?;
        }
    }
    Ok(fs::remove_dir_all(root.join(APT))?)
}

/// This machine's Debian release, such as `bookworm`.
pub(crate) fn release() -> Option<String> {
    let text = fs::read_to_string("/etc/os-release").ok()?;
    let value = |key| text.lines().find_map(|line| line.strip_prefix(key));
    value("ID=").filter(|&id| id == "debian").and(value("VERSION_CODENAME=")).map(String::from)
}

/// The mirror from which the system takes its release.
fn mirror(release: &str) -> Result<String> {
    let list = ["indextargets", "--no-release-info", "--format", "$(RELEASE) $(REPO_URI)"];
    let sources = output_of(Command::new("apt-get").args(list))?;
    let sources = sources.lines().filter_map(|line| line.split_once(' '));
    let suites = [release, "stable", "oldstable", "testing"];
    let mirrors: Vec<_> = sources.filter(|(suite, _)| suites.contains(suite)).collect();
    // Other vendors name their suites after Debian's releases too.
    let debian = mirrors.iter().find(|(_, uri)| uri.trim_end_matches('/').ends_with("/debian"));
    let (_, uri) = debian
        .or(mirrors.first())
        .with_context(|| format!("apt's sources name no mirror of {release}"))?;
    Ok(uri.to_string())
}

/// Gives each program in `usr/bin` a script in `launch` that points it to the unpacked libraries.
fn write_launchers(root: &Path) -> Result<()> {
    let script = format!(
        "#!/bin/sh\nroot=\"${{0%/*}}/..\"\n\
         export LD_LIBRARY_PATH=\"$root/usr/lib/{0}-linux-gnu:$root/lib/{0}-linux-gnu\"\n\
         exec \"$root/usr/bin/${{0##*/}}\" \"$@\"\n",
        std::env::consts::ARCH
    );
    fs::create_dir_all(root.join("usr/bin"))?;
    fs::create_dir(root.join("launch"))?;
    for program in fs::read_dir(root.join("usr/bin"))? {
        let launcher = root.join("launch").join(program?.file_name());
        fs::write(&launcher, &script)?;
        fs::set_permissions(&launcher, fs::Permissions::from_mode(0o755))?;
    }
    Ok(())
}

/// Makes each absolute link lead to the unpacked file. `folder` lies `depth` below the root.
fn repoint_links(folder: &Path, depth: usize) -> Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let path = entry.path();
        if entry.file_type()?.is_dir() {
            repoint_links(&path, depth + 1)?;
        } else if let Ok(target) = fs::read_link(&path)
            && let Ok(from_root) = target.strip_prefix("/")
        {
            fs::remove_file(&path)?;
            symlink(Path::new(&"../".repeat(depth)).join(from_root), &path)?;
        }
    }
    Ok(())
}
