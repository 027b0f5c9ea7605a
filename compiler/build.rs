//! Lists the files of the Java driver, so that the library carries them.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=java");
    let (root, mut entries) = (Path::new("java").canonicalize()?, Vec::new());
    let mut pending = vec![root.clone()];
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            for entry in fs::read_dir(path)? {
                pending.push(entry?.path());
            }
        } else if let Ok(name) = path.strip_prefix(&root) {
            entries.push(format!("({name:?}, include_str!({path:?}))"));
        }
    }
    entries.sort();
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    fs::write(out.join("driver.rs"), format!("&[{}]", entries.join(",\n")))
}
