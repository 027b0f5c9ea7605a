//! Joining the pieces into one [`MachineCode`](hotcore::exec::image::machine_code::MachineCode).

use hotcore::exec::image::machine_code::Site;
use hotcore::exec::image::machine_code::abi::VERSION;
use rustc_hash::FxHashMap;

use super::data::Data;
use super::instruction::Instruction;
use super::machine::Piece;
use super::units::Units;
use super::world::World;

/// The words of the tables of sites, frames and records. Equal frames and records are kept once.
#[derive(Default)]
struct Sites {
    sites: Vec<u32>,
    frames: Vec<u32>,
    records: Vec<u32>,
    known_frames: FxHashMap<[u32; 2], u32>,
    known_records: FxHashMap<Vec<u32>, u32>,
}

impl Sites {
    fn add(&mut self, offset: usize, site: &Site<Vec<u32>>, positions: &[u32]) {
        let frame = positions.iter().rev().fold(0, |caller, &position| {
            *self.known_frames.entry([position, caller]).or_insert_with_key(|frame| {
                self.frames.extend(frame);
                self.frames.len() as u32 / 2
            })
        });
        let record =
            *self.known_records.entry(site.words().collect()).or_insert_with_key(|words| {
                self.records.extend(words);
                (self.records.len() - words.len()) as u32
            });
        self.sites.extend([offset as u32, frame, record]);
    }
}

pub fn link(
    world: &World<'_>,
    data: Data,
    units: &Units,
    pieces: &[Piece],
    margin: u32,
) -> Vec<u8> {
    let (mut bytes, mut starts) = (data.bytes, Vec::new());
    pieces.iter().fold(bytes.len(), |start, piece| {
        starts.push(start);
        start + 4 * piece.lines.len()
    });
    let put = |bytes: &mut [u8], at: usize, word: usize| {
        bytes[at..at + 4].copy_from_slice(&(word as u32).to_be_bytes())
    };
    data.targets
        .into_iter()
        .for_each(|(at, method)| put(&mut bytes, at, starts[units.place_of(method)]));

    let (mut sites, mut entries, mut methods) = (Sites::default(), Vec::new(), Vec::new());
    for ((unit, _), piece) in units.0.iter().zip(pieces) {
        methods.extend([bytes.len() as u32, unit.method.into()]);
        if unit.is_entry {
            entries.resize(unit.method.into(), 0);
            entries.push(bytes.len() as u32);
        }
        let first = bytes.len();
        for (offset, targets) in &piece.tables {
            targets
                .iter()
                .zip((*offset as usize..).step_by(4))
                .for_each(|(line, at)| put(&mut bytes, at, first + 4 * line));
        }
        for line in &piece.lines {
            let call = |method| Instruction::Call {
                distance: (starts[units.place_of(method)] as i32 - bytes.len() as i32) / 4,
            };
            line.site.iter().for_each(|it| sites.add(bytes.len(), &it.0, &it.1));
            bytes.extend(line.callee.map_or(line.instruction, call).encode().to_be_bytes());
        }
    }
    entries.resize(world.methods.len(), 0);
    put(&mut bytes, 0, VERSION as usize);
    put(&mut bytes, 4, margin as usize);
    for (table, at) in [entries, methods, sites.sites, sites.frames, sites.records]
        .into_iter()
        .zip((8..).step_by(4))
    {
        let start = bytes.len();
        put(&mut bytes, at, start);
        bytes.extend(table.into_iter().flat_map(u32::to_be_bytes));
    }
    bytes
}
