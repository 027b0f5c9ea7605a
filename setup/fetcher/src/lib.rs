//! Picks one package from a conda channel, checks it and unpacks it.
//!
//! Its dependencies are left out and no path in it is rewritten: a JDK runs from any folder.

use anyhow::{Context, Result, bail, ensure};
use rattler_conda_version::Version;
use serde::Deserialize;
use serde_json::value::RawValue;
use sha2::{Digest, Sha256};
use std::collections::HashMap;
use std::io::Cursor;
use std::path::Path;

/// A folder's `repodata.json`. It lists some 700,000 files, so few entries are parsed.
#[derive(Deserialize)]
struct Index<'a> {
    #[serde(default, borrow)]
    packages: HashMap<String, &'a RawValue>,
    #[serde(default, borrow, rename = "packages.conda")]
    conda_packages: HashMap<String, &'a RawValue>,
}

#[derive(Deserialize)]
struct Record {
    name: String,
    version: Version,
    build_number: u64,
    #[serde(default)]
    timestamp: u64,
    sha256: Option<String>,
}

/// Unpacks into `prefix` the newest build of `name` whose version starts with `version`.
///
/// `download` is given a path in the channel, and `folders` are searched in order.
pub fn install(
    download: impl Fn(&str) -> Result<Vec<u8>>,
    folders: &[&str],
    (name, version): (&str, &Version),
    prefix: &Path,
) -> Result<()> {
    for folder in folders {
        let index = download(&format!("{folder}/repodata.json.zst"))?;
        let newest = newest(&index, name, version);
        if let Some((file, record)) = newest.with_context(|| format!("the index of {folder}"))? {
            let archive = download(&format!("{folder}/{file}"))?;
            let is_intact = record.sha256 == Some(hex::encode(Sha256::digest(&archive)));
            ensure!(is_intact, "{file} does not have the checksum that the index gives");
            return unpack(&file, &archive, prefix)
                .with_context(|| format!("cannot unpack {file} into {}", prefix.display()));
        }
    }
    bail!("the channel has no {name} {version} for {}", folders.join(" or "))
}

fn newest(index: &[u8], name: &str, version: &Version) -> Result<Option<(String, Record)>> {
    let text = String::from_utf8(zstd::decode_all(index)?)?;
    let index: Index<'_> = serde_json::from_str(&text)?;
    let (stem, mut builds) = (format!("{name}-"), Vec::new());
    // Of equals the last is taken, and the newer format unpacks faster.
    for (file, entry) in index.packages.into_iter().chain(index.conda_packages) {
        if file.starts_with(&stem) {
            builds.push((file, serde_json::from_str::<Record>(entry.get())?));
        }
    }
    builds.retain(|(_, it)| it.name == name && it.version.starts_with(version));
    Ok(builds.into_iter().max_by_key(|(_, it)| (it.version.clone(), it.build_number, it.timestamp)))
}

fn unpack(file: &str, archive: &[u8], prefix: &Path) -> Result<()> {
    let Some(stem) = file.strip_suffix(".conda") else {
        return Ok(tar::Archive::new(bzip2::read::MultiBzDecoder::new(archive)).unpack(prefix)?);
    };
    let mut parts = zip::ZipArchive::new(Cursor::new(archive))?;
    let files = zstd::Decoder::new(parts.by_name(&format!("pkg-{stem}.tar.zst"))?)?;
    Ok(tar::Archive::new(files).unpack(prefix)?)
}
