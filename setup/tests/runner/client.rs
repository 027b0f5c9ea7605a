//! That `openboot` firmware leaves the machine's devices to the PROM, as QEMU's trace shows.
//!
//! QEMU logs each access to a device, and each block of code that is entered from another page. Of
//! those blocks, only the firmware's and the PROM's entry are kept. So an access is the PROM's if the
//! last block before it is that entry, and otherwise it is the firmware's.

use super::probe_on;
use elf::{ElfBytes, abi::PF_X, endian::BigEndian};
use hotcore_setup::{Board, Boot};
use std::collections::BTreeSet;
use std::fs;
use std::ops::Range;
use tempfile::NamedTempFile;

const RAM: u64 = 256 << 20;
/// QEMU's names for the devices' registers.
const FW_CFG: &str = "fwcfg";
const UART: &str = "serial";

/// Which of the two devices were touched once the firmware had started.
#[derive(Debug, Default, PartialEq)]
struct Touched {
    by_firmware: BTreeSet<&'static str>,
    by_prom: BTreeSet<&'static str>,
}

#[test]
fn the_firmware_touches_neither_fw_cfg_nor_the_uart() {
    let prom = Some(prom_entry());
    // It reads its arguments, the memory's size and the console, and writes to the console.
    let well_behaved = touched(probe_on(Board::OpenBoot, &["input"]), prom, "97 None\n");
    assert_eq!(well_behaved, Touched { by_firmware: [].into(), by_prom: [UART].into() });

    // The check can fail. This probe stores to the UART between its calls of the PROM.
    let rude = touched(probe_on(Board::OpenBoot, &["control", "r"]), prom, "sent\n");
    assert_eq!(rude.by_firmware, [UART].into());
}

#[test]
fn the_same_check_catches_firmware_for_sun4u() {
    let touched = touched(probe_on(Board::Sun4u, &["input"]), None, "97 None\n");
    assert_eq!(touched.by_firmware, [FW_CFG, UART].into());
}

/// Where a client calls the PROM: what `%o4` holds at the client's first instruction.
fn prom_entry() -> u64 {
    let boot = probe_on(Board::OpenBoot, &["args"]);
    let (entry, _) = entry_and_code(&boot);
    let registers = log_of(boot, "cpu", &format!("{entry:#x}+4"), "");
    let outs = registers.lines().find_map(|line| line.strip_prefix("%o4-7:"));
    hex(outs.expect("QEMU logs the registers").split_whitespace().next().unwrap())
}

fn touched(boot: Boot, prom_entry: Option<u64>, prints: &str) -> Touched {
    let (_, code) = entry_and_code(&boot);
    let mut filter = format!("{:#x}+{:#x}", code.start, code.end - code.start);
    filter.extend(prom_entry.map(|entry| format!(",{entry:#x}+4")));
    let log = log_of(boot, "exec,trace:memory_region_ops_*", &filter, prints);

    let mut touched = Touched::default();
    // Nothing counts before the firmware starts.
    let mut running = None;
    for line in log.lines() {
        if line.starts_with("Trace ") {
            // `Trace 0: HOST [NPC/PC/FLAGS/FLAGS]`
            let pc = hex(line.split('/').nth(1).unwrap());
            running = if code.contains(&pc) { Some(pc) } else { running.and(Some(pc)) };
        } else if let Some(pc) = running {
            let devices =
                if code.contains(&pc) { &mut touched.by_firmware } else { &mut touched.by_prom };
            let is_named = |device: &&str| line.contains(&format!("name '{device}"));
            devices.extend([FW_CFG, UART].into_iter().filter(is_named));
        }
    }
    touched
}

/// Boots the firmware with `a` as its input, and returns QEMU's log of these items and addresses.
fn log_of(boot: Boot, items: &str, addresses: &str, prints: &str) -> String {
    let log = NamedTempFile::new().unwrap();
    let options = ["-d", items, "-dfilter", addresses, "-D", log.path().to_str().unwrap()];
    let boot = Boot { ram: Some(RAM), qemu_args: options.map(Into::into).into(), ..boot };
    let output = boot.capture("a").unwrap();
    assert_eq!((output.status, &*output.stdout), (0, prints));
    fs::read_to_string(log).unwrap()
}

fn entry_and_code(boot: &Boot) -> (u64, Range<u64>) {
    let bytes = fs::read(&boot.firmware).unwrap();
    let elf = ElfBytes::<BigEndian>::minimal_parse(&bytes).unwrap();
    let code = elf.segments().unwrap().iter().find(|it| it.p_flags & PF_X != 0).unwrap();
    (elf.ehdr.e_entry, code.p_vaddr..code.p_vaddr + code.p_memsz)
}

fn hex(digits: &str) -> u64 {
    u64::from_str_radix(digits, 16).unwrap()
}
