//! Function names and lines for the addresses in a firmware's backtrace.

use crate::firmware::Firmware;
use addr2line::gimli::{BigEndian, Dwarf, EndianSlice, SectionId};
use anyhow::Result;
use elf::abi::{SHF_EXECINSTR, STT_FUNC};
use std::io::{self, Write};
use std::path::Path;

/// Longer than any line of a backtrace.
const LONGEST_LINE: usize = 64;

/// Passes text on at once, and completes each `  #N 0xADDRESS` that follows `backtrace:`.
pub(crate) struct Annotated<'a> {
    firmware: &'a Firmware,
    output: &'a mut dyn Write,
    line: Vec<u8>,
    in_backtrace: bool,
}

impl<'a> Annotated<'a> {
    pub fn new(firmware: &'a Firmware, output: &'a mut dyn Write) -> Self {
        Self { firmware, output, line: Vec::new(), in_backtrace: false }
    }

    fn end_line(&mut self) -> io::Result<()> {
        let line = std::mem::take(&mut self.line);
        let address = frame_address(&line).filter(|_| self.in_backtrace);
        // The firmware names Java's frames itself, in lines that are passed on as they are.
        self.in_backtrace = self.in_backtrace && line.starts_with(b"  ") || line == b"backtrace:";
        // Damaged debug information must not cost the report itself.
        let places = address.and_then(|address| places(self.firmware, address).ok());
        for (index, place) in places.unwrap_or_default().iter().enumerate() {
            match index {
                0 => write!(self.output, " {place}")?,
                _ => write!(self.output, "\n{:1$} inlined in {place}", "", line.len())?,
            }
        }
        self.output.write_all(b"\n")
    }
}

impl Write for Annotated<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            let text = piece.strip_suffix(b"\n").unwrap_or(piece);
            self.output.write_all(text)?;
            self.line.extend(text.iter().take(LONGEST_LINE - self.line.len()));
            if text.len() < piece.len() {
                self.end_line()?;
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}

fn frame_address(line: &[u8]) -> Option<u64> {
    let (_number, address) = str::from_utf8(line).ok()?.strip_prefix("  #")?.split_once(" 0x")?;
    u64::from_str_radix(address, 16).ok()
}

/// The function at `address`, then each one that it is inlined in.
fn places(firmware: &Firmware, address: u64) -> Result<Vec<String>> {
    let elf = firmware.elf()?;
    // The debug information still has the functions that the linker discarded, at address 0.
    let is_code = elf.section_headers().into_iter().flatten().any(|header| {
        header.sh_flags & u64::from(SHF_EXECINSTR) != 0
            && address.wrapping_sub(header.sh_addr) < header.sh_size
    });
    if !is_code {
        return Ok(vec!["outside the code".into()]);
    }
    let section = |id: SectionId| -> Result<_> {
        let header = elf.section_header_by_name(id.name())?;
        let data = header.map(|header| elf.section_data(&header)).transpose()?;
        Ok(EndianSlice::new(data.map_or(&[], |(bytes, _)| bytes), BigEndian))
    };
    let context = addr2line::Context::from_dwarf(Dwarf::load(section)?)?;
    let mut frames = context.find_frames(address).skip_all_loads()?;
    let mut places = Vec::new();
    while let Some(frame) = frames.next()? {
        let name = frame.function.and_then(|name| Some(name.demangle().ok()?.into_owned()));
        let line = frame.location.and_then(|at| Some((at.file?, at.line?)));
        places.push((name, line.map(|(file, line)| format!(" at {}:{line}", shorten(file)))));
    }
    if places.is_empty() {
        places.push((None, None));
    }
    // Line tables give bare names, and the symbol has the whole path.
    if let (Some(outermost), Some(name)) = (places.last_mut(), symbol_at(firmware, address)) {
        outermost.0 = Some(name);
    }
    let describe = |(name, line): (Option<String>, Option<String>)| {
        name.unwrap_or_else(|| "?".into()) + &line.unwrap_or_default()
    };
    Ok(places.into_iter().map(describe).collect())
}

fn symbol_at(firmware: &Firmware, address: u64) -> Option<String> {
    let elf = firmware.elf().ok()?;
    let (symbols, names) = elf.symbol_table().ok()??;
    let symbol = symbols.iter().find(|symbol| {
        symbol.st_symtype() == STT_FUNC && address.wrapping_sub(symbol.st_value) < symbol.st_size
    })?;
    let name = names.get(symbol.st_name as usize).ok()?;
    Some(addr2line::demangle_auto(name.into(), None).into_owned())
}

fn shorten(file: &str) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    Path::new(file).strip_prefix(here).unwrap_or(file.as_ref()).display().to_string()
}
