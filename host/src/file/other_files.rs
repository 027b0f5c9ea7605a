//! Files that are taken for cores, or that hold one out of reach.

use std::path::Path;

use anyhow::{Result, bail};
use hotcore::memory::{CoreError, CoreFile};

const TAKE_CORE: &str = "name a core, which `gcore PID` writes, or the JVM's process id";
const ELF_ONLY: &str = "only ELF cores are read, as Linux and Solaris write them";
const WHOLE_MACHINE: &str = "extract the JVM's core with the gcore extension of `crash`";

/// Where a format has its mark, the mark, and what to say of it.
const FORMATS: &[(usize, &[u8], &str, &str)] = &[
    (257, b"ustar", "a tar archive", "take the core out with `tar -xf`"),
    (0, b"PK\x03\x04", "a zip archive", "take the core out with `unzip`"),
    (0, b"PK\x07\x08", "part of a zip archive", "take the core out with `7z x`"),
    (0, b"7z\xbc\xaf\x27\x1c", "a 7z archive", "take the core out with `7z x`"),
    (0, b"Rar!\x1a\x07", "a RAR archive", "take the core out with `unrar x`"),
    (0, b"07070", "a cpio archive", "take the core out with `cpio -i`"),
    (0, b"\xc7\x71", "a cpio archive", "take the core out with `cpio -i`"),
    (0, b"\x1f\x9d", "compressed with compress", "unpack it with `gzip -d`"),
    (0, b"\x89LZO\0", "compressed with lzop", "unpack it with `lzop -d`"),
    (0, b"LRZI", "compressed with lrzip", "unpack it with `lrzip -d`"),
    (0, b"BZ3v1", "compressed with bzip3", "unpack it with `bzip3 -d`"),
    (0, b"\xff\x06\0\0sNaPpY", "compressed with Snappy", "unpack it with `snzip -d`"),
    (0, b"LPKSHHRH", "a systemd journal", "take the core out with `coredumpctl dump --file`"),
    (0, b"JAVA PROFILE ", "an HPROF heap dump", TAKE_CORE),
    (2, b"portable heap dump", "an OpenJ9 heap dump", "only HotSpot is read"),
    (0, b"FLR\0", "a flight recording", TAKE_CORE),
    (0, b"#\n# ", "a JVM's crash log", "name the core that was written with it"),
    (0, b"#\r\n# ", "a JVM's crash log", "name the core that was written with it"),
    (0, b"\xca\xfe\xba\xbe", "a class file", TAKE_CORE),
    (0, b"MDMP", "a minidump", ELF_ONLY),
    (0, b"\xcf\xfa\xed\xfe", "a Mach-O file", ELF_ONLY),
    (0, b"KDUMP   ", "a kernel's dump", WHOLE_MACHINE),
    (0, b"makedumpfile", "a kernel's dump", WHOLE_MACHINE),
];

/// Fails for a file that can be named as something other than a core, and gives the cure.
pub fn refuse(start: &[u8], path: &Path) -> Result<()> {
    let has = |at, mark| start.get(at..).is_some_and(|it: &[u8]| it.starts_with(mark));
    let (what, cure) = match CoreFile::parse(start) {
        Err(CoreError::NotACore) => ("an ELF program or library", TAKE_CORE),
        Err(CoreError::NotElf) => match FORMATS.iter().find(|&&(at, mark, ..)| has(at, mark)) {
            Some(&(.., what, cure)) => (what, cure),
            None if start.is_empty() => {
                ("empty", "see to `ulimit -c` and free space where it was written")
            }
            // Brotli has no mark.
            None if path.extension().is_some_and(|it| it == "br") => {
                ("compressed with Brotli, by its name", "unpack it with `brotli -d`")
            }
            None => return Ok(()),
        },
        _ => return Ok(()),
    };
    bail!("not a core file: it is {what}; {cure}")
}
