//! A loaded libjvm: its dynamic symbols, and the tables that it exports.

use hotcore::config::{Libjvm, RowKind, Tables, export_tables};
use hotcore::memory::{Address, ByteOrder, Segment, Segments};

use crate::elf::{self, words};
use crate::{Damaged, SUBJECTS, report};

/// Where the image is loaded.
pub(crate) const BASE: u64 = 0x1_0000;

/// Runs one input.
pub fn run(input: &[u8]) {
    export(input);
}

fn export(image: &[u8]) -> Option<String> {
    let segments = [Segment::new(Address::new(BASE), image)];
    let memory = Segments::new(ByteOrder::Big, &segments);
    let (libjvm, mut text) = (Libjvm::find(&memory)?, String::new());
    let counted = Damaged::new(memory, &[], SUBJECTS[0].jvm.snapshot);
    let symbol = |name: &str| libjvm.symbol(name);
    export_tables(&counted, libjvm.word_size(), &symbol, &mut text).map_err(report).ok()?;
    Tables::parse(&text).map_err(report).ok();
    Some(text)
}

/// Small libraries that export some of a real VM's rows, with each sort of hash table, and
/// one whose program headers were moved.
pub fn seeds() -> Vec<Vec<u8>> {
    let seeds = vec![library(false), library(true), with_moved_headers(library(true))];
    assert!(
        seeds.iter().all(|seed| export(seed).unwrap().ends_with("flag\tUseG1GC\tbool\ttrue\n"))
    );
    seeds
}

struct Image {
    bytes: Vec<u8>,
    symbols: Vec<(String, u64)>,
}

impl Image {
    /// Appends bytes, and returns their address.
    fn put(&mut self, bytes: &[u8]) -> u64 {
        let start = self.bytes.len();
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(8), 0);
        BASE + start as u64
    }

    fn text(&mut self, text: &str) -> u64 {
        self.put(format!("{text}\0").as_bytes())
    }

    /// Exports an array whose columns are a word each, and the variables that describe it.
    fn export(&mut self, entry: &str, columns: &str, cells: &[u64]) {
        let columns: Vec<_> = columns.split(' ').collect();
        let array = self.put(&words(&[cells, &vec![0; columns.len()]].concat()));
        let offsets = columns.iter().zip(0..).map(|(it, at)| (format!("Entry{it}Offset"), 8 * at));
        let stride = ("EntryArrayStride".into(), 8 * columns.len() as u64);
        for (suffix, value) in offsets.chain([("s".into(), array), stride]) {
            let at = self.put(&value.to_be_bytes());
            self.symbols.push((format!("gHotSpotVM{entry}{suffix}"), at - BASE));
        }
    }

    fn export_tables(&mut self) {
        let flag = [self.text("UseG1GC"), self.put(&[1]), self.text("bool")];
        let flags = self.put(&words(&flag));
        let (mut structs, mut types, mut constants) = (Vec::new(), Vec::new(), Vec::new());
        let text = format!(
            "static\tFlag::flags\tFlag*\t1\t{flags}\nstatic\tFlag::numFlags\tsize_t\t1\t1\n\
             offset\tFlag::_name\t\t0\noffset\tFlag::_addr\t\t8\noffset\tFlag::_type\tchar*\t16\n\
             type\tFlag\t\t24\ntype\tsize_t\t\t8"
        );
        let real = SUBJECTS[0].attached.tables().rows().step_by(200);
        for row in real.chain(Tables::parse(&text).unwrap().rows()) {
            let (owner, field) = row.name.rsplit_once("::").unwrap_or_default();
            match row.kind {
                RowKind::Offset | RowKind::Static => {
                    structs.extend([owner, field, row.detail].map(|text| self.text(text)));
                    let is_static = u64::from(row.kind == RowKind::Static) << 32;
                    let value = self.put(&words(&[row.value.unwrap_or(0)]));
                    structs.extend([is_static, row.number, value]);
                }
                RowKind::Type => {
                    types.extend([self.text(row.name), self.text(row.detail), row.number])
                }
                _ => constants.extend([self.text(row.name), row.number]),
            }
        }
        self.export("Struct", "TypeName FieldName TypeString IsStatic Offset Address", &structs);
        self.export("Type", "TypeName SuperclassName Size", &types);
        self.export("IntConstant", "Name Value", &constants);
        self.export("LongConstant", "Name Value", &constants);
    }
}

fn library(is_gnu: bool) -> Vec<u8> {
    let mut image = Image { bytes: vec![0; 64 + 2 * 56], symbols: Vec::new() };
    image.export_tables();
    let (mut names, mut symbols, count) = (vec![0], vec![0; 3], image.symbols.len() as u32);
    // One bucket holds every symbol, and GNU's Bloom filter lets all names through.
    let mut hash = if is_gnu { vec![1, 1, 1, 6, !0, !0, 1] } else { vec![1, count + 1, 1, 0] };
    for ((name, value), index) in image.symbols.iter().zip(1..) {
        symbols.extend([(names.len() as u64) << 32 | 1, *value, 8]);
        names.extend(name.bytes().chain([0]));
        let gnu =
            name.bytes().fold(5381u32, |sum, it| sum.wrapping_mul(33).wrapping_add(it.into()));
        hash.push(if is_gnu {
            gnu & !1 | u32::from(index == count)
        } else {
            (index + 1) % (count + 1)
        });
    }
    let hash: Vec<_> = hash.into_iter().flat_map(u32::to_be_bytes).collect();
    // DT_GNU_HASH or DT_HASH, then DT_STRTAB, DT_SYMTAB and DT_NULL.
    let tag = if is_gnu { 0x6fff_fef5 } else { 4 };
    let dynamic =
        [tag, image.put(&hash), 5, image.put(&names), 6, image.put(&words(&symbols)), 0, 0];
    let dynamic = image.put(&words(&dynamic)) - BASE;
    let whole = [elf::LOAD, 0, 0, image.bytes.len() as u64];
    let headers = elf::headers(&[whole, [elf::DYNAMIC, dynamic, dynamic, 64]]);
    image.bytes[..headers.len()].copy_from_slice(&headers);
    image.bytes
}

/// The headers go to the end, where the file is said to have them 16 pages further on.
fn with_moved_headers(mut image: Vec<u8>) -> Vec<u8> {
    let (address, table) = (image.len() as u64, image[64..][..2 * 56].to_vec());
    let offset = address + (16 << 12);
    let own = elf::headers(&[[elf::LOAD, offset, address, 3 * 56]]);
    image.extend([&table, &own[64..]].concat());
    image[32..40].copy_from_slice(&offset.to_be_bytes()); // e_phoff
    image[56..58].copy_from_slice(&3u16.to_be_bytes()); // e_phnum
    image
}
