//! `hotcore code`.

use super::build;
use crate::readers::{host, whole};
use hotcore::exec::Image;
use std::fs;
use std::path::Path;

const APP: &str = "public class App {
    public static int fib(int n) {
        return n < 2 ? n : fib(n - 1) + fib(n - 2);
    }
    static int at(int[] values, int index) {
        return values[index];
    }
    public static int pick(int[] values, int index) {
        return at(values, index);
    }
    public static long[] make(int length) {
        return new long[length];
    }
}";

#[test]
fn a_listing_has_the_images_words_beside_their_targets_actions_and_frames() {
    let (folder, output) = build(APP);
    whole(output);
    let image = folder.path().join("app.img");
    let list = |name| whole(host(&image, &format!("code {name}")));
    for (name, parts) in [
        ("App.fib", &["App.fib(I)I, ", "call 0x", "! App.fib(I)I", "! at App.fib(App.java:3)"][..]),
        (
            "App.pick",
            &["throws IndexOutOfBounds(%", "at App.at(App.java:6)", "at App.pick(App.java:9)"],
        ),
        ("App.make(I)[J", &["makes [J of length %", "at App.make(App.java:12)"]),
    ] {
        let text = list(name);
        assert!(parts.iter().all(|part| text.contains(part)), "{text}");
        let class = list("App");
        assert!(text.split("\n\n").all(|piece| class.contains(piece)), "{text}");
    }
    assert!(!list("App.fib").contains("App.pick"));

    let (bytes, all) = (fs::read(&image).unwrap(), whole(host(&image, "code")));
    let code = Image::parse(&bytes).unwrap().machine_code().unwrap();
    let mut listed = 0;
    for line in all.lines().filter_map(|line| line.trim_start().strip_prefix("0x")) {
        let mut numbers = line.split([' ', '>']).flat_map(|it| u32::from_str_radix(it, 16));
        let (offset, word) = (numbers.next().unwrap() as usize, numbers.next().unwrap());
        assert_eq!(code.bytes()[offset..][..4], word.to_be_bytes(), "{line}");
        listed += 4;
    }
    assert_eq!(listed, code.pieces().map(|(offsets, _)| offsets.len()).sum::<usize>());

    let missing = host(&image, "code App.fob");
    assert_eq!((missing.status, missing.stdout.as_str()), (1, ""));
    assert!(missing.stderr.contains("the image has no App.fob"), "{missing:?}");
}

#[test]
fn an_image_without_machine_code_is_refused() {
    let old = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("tests/images/format-1.img");
    let output = host(old, "code");
    assert_eq!(output.status, 1);
    assert!(output.stderr.contains("format-1.img: the image has no machine code"), "{output:?}");
}
