//! The constants and tables that stand before the instructions.

use std::collections::{BTreeMap, BTreeSet};

use hotcore::exec::image::machine_code::MachineCode;

use super::ir::{Exit, Function, Op, Symbol, Type};
use super::world::World;

pub struct Data {
    /// With room for the header. Words that hold offsets of code are still zero.
    pub bytes: Vec<u8>,
    /// The offset of each word that is to hold a method's offset, and that method.
    pub targets: Vec<(usize, u16)>,
    /// For each function, the offsets of its jump tables.
    pub jump_tables: Vec<Vec<u32>>,
    reals: BTreeMap<u64, i32>,
    symbols: BTreeMap<Symbol, Op>,
}

/// A constant takes 8 bytes, and a single is in the first four.
fn cell_of(bits: u64, ty: Type) -> u64 {
    if ty == Type::Float { bits << 32 } else { bits }
}

impl Data {
    /// The offset of as many zeros as any load reads in place of a null object.
    pub const ZEROS: i32 = MachineCode::HEADER_BYTES as i32;

    pub fn of<'f>(
        world: &World<'_>,
        functions: impl Iterator<Item = &'f Function> + Clone,
    ) -> Self {
        let (mut reals, mut symbols, mut zeros) = (BTreeSet::new(), BTreeSet::new(), 0);
        for function in functions.clone() {
            for (node, _) in function.nodes.iter().zip(function.use_counts()).filter(|it| it.1 > 0)
            {
                match node.op {
                    Op::Real(bits) => _ = reals.insert(cell_of(bits, node.ty)),
                    Op::Symbol(symbol) => _ = symbols.insert(symbol),
                    Op::LoadOrZero(access) => zeros = zeros.max(access.offset as usize / 8 * 8 + 8),
                    _ => {}
                }
            }
        }
        let (bytes, (targets, jump_tables)) =
            (vec![0; MachineCode::HEADER_BYTES + zeros], Default::default());
        let mut data =
            Self { bytes, targets, jump_tables, reals: BTreeMap::new(), symbols: BTreeMap::new() };
        for cell in reals {
            data.reals.insert(cell, data.bytes.len() as i32);
            data.bytes.extend(cell.to_be_bytes());
        }
        for function in functions {
            let lengths = function.blocks.iter().filter_map(|it| {
                if let Exit::Table(it) = &it.exit { Some(it.len()) } else { None }
            });
            let offsets = lengths.map(|it| data.reserve(4 * it) as u32).collect();
            data.jump_tables.push(offsets);
        }
        let (mut selectors, mut klasses) = (Vec::new(), BTreeSet::new());
        for symbol in symbols {
            match symbol {
                Symbol::Targets(selector) => selectors.push(selector),
                Symbol::Subtypes(klass) | Symbol::SubtypeBit(klass) => _ = klasses.insert(klass),
            }
        }
        data.add_targets(world, selectors);
        data.add_subtypes(world, &Vec::from_iter(klasses));
        data
    }

    fn reserve(&mut self, bytes: usize) -> usize {
        let start = self.bytes.len();
        self.bytes.resize((start + bytes).next_multiple_of(4), 0);
        start
    }

    /// A compressed klass is the index into a table. Klasses lie far apart, so the tables of all
    /// selectors fit into each other's gaps.
    fn add_targets(&mut self, world: &World<'_>, mut selectors: Vec<u16>) {
        let receivers = |selector: u16| &world.selectors[usize::from(selector)];
        selectors.sort_by_key(|&it| usize::MAX - receivers(it).len());
        let (start, mut is_taken, mut first_free) = (self.bytes.len(), Vec::new(), 0);
        for selector in selectors {
            let is_free = |place: usize| is_taken.get(place) != Some(&true);
            let (receivers, lowest) = (receivers(selector), receivers(selector)[0].0);
            let shift = world.dispatch_shift(selector);
            let place = |first: usize, klass: u32| first + ((klass - lowest) << shift) as usize / 4;
            first_free = (first_free..).find(|&it| is_free(it)).unwrap_or_default();
            let first = (first_free..)
                .find(|&first| receivers.iter().all(|it| is_free(place(first, it.0))))
                .unwrap_or_default();
            is_taken.resize(
                is_taken.len().max(place(first, receivers[receivers.len() - 1].0) + 1),
                false,
            );
            for &(klass, method) in receivers {
                is_taken[place(first, klass)] = true;
                self.targets.push((start + 4 * place(first, klass), method));
            }
            let table = (start + 4 * first) as i64 - (i64::from(lowest) << shift);
            self.symbols.insert(Symbol::Targets(selector), Op::Code(table));
        }
        self.reserve(4 * is_taken.len());
    }

    /// Eight types share each table.
    fn add_subtypes(&mut self, world: &World<'_>, types: &[u32]) {
        let shift = world.klass_shift();
        let index = |klass: &u32| (klass >> shift) as usize;
        for group in types.chunks(8) {
            let table = self.reserve(world.klasses.last().map_or(0, index) + 1);
            for (&of, bit) in group.iter().zip(0..) {
                world.subtypes(of).iter().for_each(|it| self.bytes[table + index(it)] |= 1 << bit);
                self.symbols.insert(Symbol::Subtypes(of), Op::Code(table as i64));
                self.symbols.insert(Symbol::SubtypeBit(of), Op::Integer(1 << bit));
            }
        }
    }

    /// The offset of a float constant.
    pub fn real(&self, bits: u64, ty: Type) -> i32 {
        self.reals[&cell_of(bits, ty)]
    }

    pub fn symbol(&self, symbol: Symbol) -> Op {
        self.symbols[&symbol]
    }
}
