//! What `openboot` firmware takes from the PROM. Each test first has OpenBIOS change the machine.

use super::{error, output, probe_on};
use hotcore_setup::{Board, Boot};
use std::collections::BTreeSet;

/// The probe, with one of the PROM's variables set.
fn probe_with(variable: &str, args: &[&str]) -> Boot {
    Boot { qemu_args: vec!["-prom-env".into(), variable.into()], ..probe_on(Board::OpenBoot, args) }
}

/// Forth that takes this RAM for the PROM.
fn claim(megabytes: &std::ops::Range<u64>) -> String {
    let (start, size) = (megabytes.start << 20, (megabytes.end - megabytes.start) << 20);
    format!(r#"{start:x} 0 {size:x} 0 " claim" " /memory" open-dev $call-method 2drop "#)
}

#[test]
fn the_clock_rate_and_the_holes_in_memory_are_the_proms() {
    let holes = [41..42, 100..160, 203..205];
    let clock = r#"" /SUNW,UltraSPARC-IIi" find-device d# 440000000 encode-int " clock-frequency" property device-end"#;
    let command =
        format!("boot-command={}{clock} boot", holes.iter().map(claim).collect::<String>());
    let printed = output(probe_with(&command, &["machine"])).stdout;
    let numbers: Vec<u64> = printed.lines().map(|line| line.parse().unwrap()).collect();
    let (rate, megabytes) = numbers.split_first().unwrap();
    assert_eq!(*rate, 440_000_000);
    assert!(megabytes.len() > 150, "{printed}");
    assert_eq!(BTreeSet::from_iter(megabytes).len(), megabytes.len(), "{printed}");
    let is_free = |it| it < &255 && !holes.iter().any(|hole| hole.contains(it));
    assert!(megabytes.iter().all(is_free), "{printed}");
}

#[test]
fn too_little_memory_is_an_error_on_the_proms_console() {
    let command = format!("boot-command={}{} boot", claim(&(9..15)), claim(&(24..252)));
    let error = error(probe_with(&command, &[]));
    assert!(error.contains("hotcore: the PROM has too little free memory"), "{error}");
}

#[test]
fn without_the_runner_it_prints_plain_text_and_returns_to_the_prompt() {
    let error = error(probe_with("boot-file=args  one 100%20", &[]));
    assert!(error.contains("[one]\n  [100%20]\n  args one 100%20\n  EXIT\n  0 >"), "{error}");
}
