//! Writing a V9 ELF executable that has segments and nothing else.

use elf::abi::{EM_SPARCV9, ET_EXEC};
use elf::segment::ProgramHeader;

const FILE_HEADER: u16 = 64;
const SEGMENT_HEADER: u16 = 56;
/// A segment has the same place in a page of the file as in one of memory.
const PAGE: u64 = 8 << 10;

/// The file for these segments and their contents. It sets their offsets, sizes on disk and alignment.
pub(crate) fn executable(entry: u64, segments: &[(ProgramHeader, &[u8])]) -> Vec<u8> {
    let count = segments.len() as u16;
    let mut file = b"\x7fELF\x02\x02\x01\0\0\0\0\0\0\0\0\0".to_vec();
    file.extend([ET_EXEC, EM_SPARCV9, 0, 1].map(u16::to_be_bytes).concat());
    file.extend([entry, FILE_HEADER.into(), 0].map(u64::to_be_bytes).concat());
    file.extend([0, 0, FILE_HEADER, SEGMENT_HEADER, count, 0, 0, 0].map(u16::to_be_bytes).concat());

    let start = file.len() + segments.len() * usize::from(SEGMENT_HEADER);
    let mut body = Vec::new();
    for (segment, contents) in segments {
        let padding = segment.p_vaddr.wrapping_sub((start + body.len()) as u64) % PAGE;
        body.resize(body.len() + padding as usize, 0);
        let (offset, length) = ((start + body.len()) as u64, contents.len() as u64);
        file.extend([segment.p_type, segment.p_flags].map(u32::to_be_bytes).concat());
        let words = [offset, segment.p_vaddr, segment.p_paddr, length, segment.p_memsz, PAGE];
        file.extend(words.map(u64::to_be_bytes).concat());
        body.extend_from_slice(contents);
    }
    [file, body].concat()
}
