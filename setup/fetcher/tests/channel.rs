//! Installing from a channel in memory.

use anyhow::{Context, Result};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use std::collections::HashMap;
use std::fs;
use std::io::{Cursor, Write};
use std::os::unix::fs::PermissionsExt;
use zip::write::SimpleFileOptions;

/// Its files by path.
struct Channel(HashMap<String, Vec<u8>>);

impl Channel {
    /// Each path is `FOLDER/NAME-VERSION-BUILD.FORMAT`.
    fn of(paths: &[&str]) -> Self {
        let mut indexes = json!({ "linux-64": {}, "noarch": {} });
        let mut files = HashMap::new();
        for &path in paths {
            let (folder, file) = path.split_once('/').unwrap();
            let (stem, list, archive) = match file.strip_suffix(".conda") {
                Some(stem) => (stem, "packages.conda", conda(stem, &tarball(file))),
                None => (file.strip_suffix(".tar.bz2").unwrap(), "packages", bzip(&tarball(file))),
            };
            let parts: Vec<_> = stem.rsplitn(3, '-').collect();
            indexes[folder][list][file] = json!({
                "name": parts[2],
                "version": parts[1],
                "build_number": parts[0].parse::<Value>().unwrap(),
                "sha256": hex::encode(Sha256::digest(&archive)),
            });
            files.insert(path.into(), archive);
        }
        for (folder, index) in indexes.as_object().unwrap() {
            let index = zstd::encode_all(index.to_string().as_bytes(), 1).unwrap();
            files.insert(format!("{folder}/repodata.json.zst"), index);
        }
        Self(files)
    }

    /// The name of the file that is installed.
    fn install(&self, name: &str, version: &str) -> Result<String> {
        let prefix = tempfile::tempdir()?;
        let download = |path: &str| self.0.get(path).cloned().context("no such file");
        let wanted = (name, &version.parse()?);
        hotcore_fetcher::install(download, &["linux-64", "noarch"], wanted, prefix.path())?;
        let link = prefix.path().join("bin/program");
        assert!(link.is_symlink() && link.metadata()?.permissions().mode() & 0o100 != 0);
        Ok(fs::read_to_string(link)?)
    }
}

/// A program that holds `text`, and a link to it.
fn tarball(text: &str) -> Vec<u8> {
    let (mut tar, mut header) = (tar::Builder::new(Vec::new()), tar::Header::new_gnu());
    header.set_mode(0o755);
    header.set_size(text.len() as u64);
    tar.append_data(&mut header, "lib/program", text.as_bytes()).unwrap();
    header.set_entry_type(tar::EntryType::Symlink);
    header.set_size(0);
    tar.append_link(&mut header, "bin/program", "../lib/program").unwrap();
    tar.into_inner().unwrap()
}

fn conda(stem: &str, tarball: &[u8]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (part, bytes) in [("info", &[][..]), ("pkg", tarball)] {
        zip.start_file(format!("{part}-{stem}.tar.zst"), SimpleFileOptions::default()).unwrap();
        zip.write_all(&zstd::encode_all(bytes, 1).unwrap()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn bzip(tarball: &[u8]) -> Vec<u8> {
    let mut packer = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    packer.write_all(tarball).unwrap();
    packer.finish().unwrap()
}

#[test]
fn the_newest_build_of_a_version_is_taken() {
    let channel = Channel::of(&[
        "linux-64/jdk-11.0.9-7.conda",
        "linux-64/jdk-11.0.30-2.conda",
        "linux-64/jdk-11.0.30-10.conda",
        "linux-64/jdk-11.0.30-10.tar.bz2",
        "linux-64/jdk-110.1-0.conda",
        "linux-64/jdk-docs-11.9-0.conda",
        "linux-64/jdk-8.0.112-0.tar.bz2",
        "noarch/source-1.95.0-1.conda",
    ]);
    for (name, version, file) in [
        ("jdk", "11", "jdk-11.0.30-10.conda"),
        ("jdk", "11.0.9", "jdk-11.0.9-7.conda"),
        ("jdk", "8", "jdk-8.0.112-0.tar.bz2"),
        ("source", "1.95.0", "source-1.95.0-1.conda"),
    ] {
        assert_eq!(channel.install(name, version).unwrap(), file);
    }
    let error = channel.install("jdk", "1").unwrap_err();
    assert_eq!(error.to_string(), "the channel has no jdk 1 for linux-64 or noarch");
}

#[test]
fn a_file_that_is_not_the_listed_one_is_refused() {
    let mut channel = Channel::of(&["linux-64/jdk-11-0.conda"]);
    channel.0.insert("linux-64/jdk-11-0.conda".into(), conda("jdk-11-0", &tarball("another")));
    let error = channel.install("jdk", "11").unwrap_err();
    assert!(error.to_string().contains("checksum"), "{error}");
}
