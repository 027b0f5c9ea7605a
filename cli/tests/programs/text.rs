//! Dates and locales agree with a real JVM, and an image has their data only if it needs them.

use crate::runners::{compiled, host, hotcore};
use crate::suite::Suite;
use hotcore_setup::{Scratch, output_of};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// These have an image of their own, since each collection of the other programs would scan their data.
static LOCAL: LazyLock<Suite> =
    LazyLock::new(|| Suite::build("text", ["Dates", "LocalNames"].map(source).into()));

fn source(class: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../tests/programs/text/{class}.java"))
}

/// Builds one program alone. Gives the image's size, and what a run with each argument prints.
fn outcomes<const N: usize>(class: &str, arguments: [&str; N]) -> (u64, [String; N]) {
    let work = Scratch::inside(Path::new(env!("CARGO_TARGET_TMPDIR"))).unwrap();
    let image = work.path().join("app.img");
    let mut build = hotcore();
    build.args(["build", "--no-machine-code"]).arg(source(class));
    output_of(build.arg("-o").arg(&image)).unwrap();
    let printed = arguments.map(|argument| {
        let mut run = hotcore();
        let output = run.arg("run").arg(&image).args([&format!("{class}.main"), argument]);
        let output = output.output().unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    });
    (image.metadata().unwrap().len(), printed)
}

#[test]
fn dates_and_names_on_the_host() {
    LOCAL.assert_agrees(host, "--heap 4194304", |_| true);
}

#[test]
fn dates_and_names_under_qemu() {
    LOCAL.assert_agrees(compiled, "--heap 4194304", |_| true);
}

#[test]
fn a_part_that_is_left_out_says_how_to_get_it() {
    let (size, [plain, date]) = outcomes("Sparing", ["%x ,ß  b", "%tY,"]);
    assert_eq!(plain, "12d687 2\n5\nca\n");
    assert!(date.contains("no string constant of the program has %t"), "{date}");
    assert!(size < 2_000_000, "{size} bytes");
}

#[test]
fn a_locale_that_is_not_named_has_numbers_but_no_names() {
    let (_, [english, german]) = outcomes("AnyLocale", ["en-US", "de-DE"]);
    assert_eq!(english, "1,234.5\nEuro\n");
    assert!(german.starts_with("1.234,5\n"), "{german}");
    assert!(german.contains("no data for the locale de_DE"), "{german}");
}
