//! Links each of these firmwares with hotcore's linker script.

fn main() {
    println!("cargo::rustc-link-arg=-Thotcore.ld");
}
