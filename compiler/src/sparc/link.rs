//! Joining the pieces into one [`MachineCode`](hotcore::exec::image::machine_code::MachineCode).

use std::collections::BTreeSet;

use hotcore::exec::Exception;
use hotcore::exec::image::machine_code::abi::{VERSION, Word};
use hotcore::exec::image::machine_code::{Action, Site, Source};
use rustc_hash::FxHashMap;

use super::data::Data;
use super::instruction::{Alu, Instruction, Register, Transfer};
use super::ir::test::LESS;
use super::ir::{Callee, Function, Test};
use super::machine::{Piece, trap_if};
use super::stack::{StackTests, place_tests};
use super::world::World;

/// A method's own code, or that by which Rust calls it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Unit {
    pub is_entry: bool,
    pub method: u16,
}

const STACK_TEST_BYTES: usize = 12;

fn stack_test() -> [Instruction; STACK_TEST_BYTES / 4] {
    [
        Instruction::memory(
            Transfer::Ldx,
            Register::HEAP,
            Word::StackLimit.offset(),
            Register::SCRATCH,
        ),
        Instruction::compute(Alu::Subcc, Register::STACK, Register::SCRATCH, Register::ZERO),
        trap_if(Test::wide(LESS).unsigned()),
    ]
}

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
    units: &[(Unit, Function)],
    pieces: &[Piece],
) -> Vec<u8> {
    let place_of = |method| {
        units
            .binary_search_by_key(&Unit { is_entry: false, method }, |it| it.0)
            .expect("each callee is compiled")
    };
    let StackTests { is_tested, margin } = stack_tests(world, units, pieces, place_of);
    let (mut bytes, mut starts) = (data.bytes, Vec::new());
    pieces.iter().zip(&is_tested).fold(bytes.len(), |start, (piece, &is_tested)| {
        starts.push(start);
        start + 4 * piece.lines.len() + if is_tested { STACK_TEST_BYTES } else { 0 }
    });
    let put = |bytes: &mut [u8], at: usize, word: usize| {
        bytes[at..at + 4].copy_from_slice(&(word as u32).to_be_bytes())
    };
    data.targets.into_iter().for_each(|(at, method)| put(&mut bytes, at, starts[place_of(method)]));

    let (mut sites, mut entries, mut methods) = (Sites::default(), Vec::new(), Vec::new());
    for (((unit, _), piece), &is_tested) in units.iter().zip(pieces).zip(&is_tested) {
        methods.extend([bytes.len() as u32, unit.method.into()]);
        if unit.is_entry {
            entries.resize(unit.method.into(), 0);
            entries.push(bytes.len() as u32);
        }
        if is_tested {
            bytes.extend(stack_test().into_iter().flat_map(|it| it.encode().to_be_bytes()));
            let action = Action::Fail {
                exception: Exception::StackOverflow,
                operands: [Source::Constant(0); 2],
            };
            let site = Site {
                action,
                is_leaf: true,
                distance: 0,
                root_registers: 0,
                root_slots: Vec::new(),
            };
            sites.add(bytes.len() - 4, &site, &[]);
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
                distance: (starts[place_of(method)] as i32 - bytes.len() as i32) / 4,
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

fn stack_tests(
    world: &World<'_>,
    units: &[(Unit, Function)],
    pieces: &[Piece],
    place_of: impl Fn(u16) -> usize,
) -> StackTests {
    let (mut nodes, mut selectors) = (Vec::new(), BTreeSet::new());
    for ((_, function), piece) in units.iter().zip(pieces) {
        let callees = function.callees().filter_map(|callee| match callee {
            Callee::Method(method) => Some(place_of(method)),
            Callee::Selected(selector) => {
                selectors.insert(selector);
                Some(units.len() + usize::from(selector))
            }
            _ => None,
        });
        nodes.push((piece.frame_bytes, callees.collect()));
    }
    nodes.resize(units.len() + world.selectors.len(), (0, Vec::new()));
    for selector in selectors {
        nodes[units.len() + usize::from(selector)].1 =
            world.targets(selector).map(&place_of).collect();
    }
    place_tests(&nodes, |node| node < units.len())
}
