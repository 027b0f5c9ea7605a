//! Which of an interpreted frame's locals hold references.
//!
//! The VM keeps no map of them, and works one out from the bytecode, as this does. It matters because
//! a slot that is no longer a reference still has its old bits, which no collection has updated.

use super::Threads;
use super::method::ACC_STATIC;
use crate::memory::Span;
use crate::oops::{Backing, Error, Method};

const ISTORE: u8 = 54;
const ASTORE: u8 = 58;
const ISTORE_0: u8 = 59;
const ASTORE_3: u8 = 78;
const IINC: u8 = 132;
const GOTO: u8 = 167;
const WIDE: u8 = 196;
const GOTO_W: u8 = 200;
/// A method's jumps back rarely need more than three passes.
const MAX_PASSES: u32 = 64;

/// One instruction, as far as it bears on the locals.
#[derive(Default)]
struct Instruction {
    length: u64,
    /// The first slot that it writes, how many, and whether with a reference.
    store: Option<(u64, u64, bool)>,
    jump: Option<i32>,
    /// Where a switch's first jump is, the bytes to the next, and how many there are.
    cases: Option<(u64, u64, u64)>,
    ends_flow: bool,
    can_throw: bool,
}

/// A bit for each place in a method's bytecode.
struct Places([u64; 1024]);

impl Places {
    fn has(&self, bci: u64) -> bool {
        self.0[bci as u16 as usize / 64] >> (bci % 64) & 1 != 0
    }

    /// Says whether it is new.
    fn add(&mut self, bci: u64) -> bool {
        let is_new = !self.has(bci);
        self.0[bci as u16 as usize / 64] |= 1 << (bci % 64);
        is_new
    }
}

impl<M: Backing> Threads<'_, M> {
    /// Whether every way to `bci` leaves a reference in `slot`. It is `None` for bytecode that cannot be
    /// followed: a subroutine, a breakpoint, or an instruction that hotcore does not know.
    pub(super) fn holds_reference(
        &self,
        method: &Method<'_, M>,
        bci: u32,
        slot: u64,
    ) -> Result<Option<bool>, Error> {
        let (code, handlers) = (self.bytecode(method)?, self.handlers(method)?);
        // The places that some way reaches with anything else in the slot.
        let mut spoilt = Places([0; _]);
        if !self.is_reference_parameter(method, slot)? {
            spoilt.add(0);
        }
        for _ in 0..MAX_PASSES {
            let (mut at, mut goes_back) = (0, false);
            while at < code.len() {
                let Some(instruction) = self.instruction(code, at)? else { return Ok(None) };
                let mut spoil =
                    |spoilt: &mut Places, to: u64| goes_back |= spoilt.add(to) && to <= at;
                if spoilt.has(at) && instruction.can_throw {
                    self.for_each_handler(handlers, at, |to| spoil(&mut spoilt, to))?;
                }
                let store = instruction.store.filter(|it| (it.0..it.0 + it.1).contains(&slot));
                if store.map_or(spoilt.has(at), |(.., is_reference)| !is_reference) {
                    let mut jump = |by: i32| spoil(&mut spoilt, at.wrapping_add_signed(by.into()));
                    instruction.jump.map(&mut jump);
                    let (first, step, count) = instruction.cases.unwrap_or_default();
                    for case in 0..count {
                        jump(self.operand(code, first + case * step, 4)?);
                    }
                    (!instruction.ends_flow).then(|| jump(instruction.length as i32));
                }
                at += instruction.length;
            }
            if !goes_back {
                return Ok(Some(!spoilt.has(bci.into())));
            }
        }
        Ok(None)
    }

    fn for_each_handler(
        &self,
        table: Span,
        bci: u64,
        mut each: impl FnMut(u64),
    ) -> Result<(), Error> {
        for entry in (0..table.len()).step_by(8) {
            let field =
                |index: u64| self.load::<u16>(table.start + entry + 2 * index).map(u64::from);
            if (field(0)?..field(1)?).contains(&bci) {
                each(field(2)?);
                // One that catches everything hides the rest.
                if field(3)? == 0 {
                    break;
                }
            }
        }
        Ok(())
    }

    fn is_reference_parameter(&self, method: &Method<'_, M>, wanted: u64) -> Result<bool, Error> {
        let signature = method.signature()?;
        let (mut slot, mut index) = (u64::from(!self.has_access(method, ACC_STATIC)?), 1);
        while slot <= wanted {
            let first = signature.byte(index)?.unwrap_or(b')');
            if first == b')' || slot == wanted {
                return Ok(matches!(first, b'L' | b'['));
            }
            while signature.byte(index)? == Some(b'[') {
                index += 1;
            }
            if signature.byte(index)? == Some(b'L') {
                while signature.byte(index)?.is_some_and(|byte| byte != b';') {
                    index += 1;
                }
            }
            (slot, index) = (slot + if matches!(first, b'J' | b'D') { 2 } else { 1 }, index + 1);
        }
        // The receiver comes first. Any other slot that was passed is the second of two.
        Ok(index == 1)
    }

    /// The codes are the JVM specification's, and from 203 those that HotSpot rewrites them to.
    fn instruction(&self, code: Span, at: u64) -> Result<Option<Instruction>, Error> {
        let byte = |ahead: u64| self.load::<u8>(code.start + at + ahead);
        let store = |kind: u8, slot: u64| {
            let is_double_width = matches!(kind, 1 | 3);
            Some((slot, 1 + u64::from(is_double_width), kind == ASTORE - ISTORE))
        };
        let opcode = match (byte(0)?, self.config.flattens_fields().is_ok()) {
            // A VM with value classes has a further way to get a field, and one to put it.
            (code @ 204..=212, true) => code - 1,
            (code @ 213.., true) => code - 2,
            (code, _) => code,
        };
        let length = match opcode {
            16 | 18 | 21..=25 | ISTORE..=ASTORE | 188 | 224..=226 | 230 | 237 => 2,
            17 | 19 | 20 | IINC | 153..=GOTO | 178..=184 | 187 | 189 | 192 | 193 | 198 | 199 => 3,
            203..=219 | 227 | 231 | 233..=235 => 3,
            197 => 4,
            185 | 186 | GOTO_W => 5,
            WIDE if byte(1)? == IINC => 6,
            WIDE => 4,
            168 | 169 | 201 | 202 | 238.. => return Ok(None),
            _ => 1,
        };
        let can_throw = matches!(opcode, 18..=20 | 46..=53 | 79..=86 | 108 | 109 | 112 | 113)
            || matches!(opcode, 178..=194 | 197 | 203..=219 | 227 | 230 | 231 | 233..=235);
        let ends_flow = matches!(opcode, GOTO | 170..=177 | 191 | GOTO_W | 228 | 229 | 232);
        let mut found = Instruction { length, can_throw, ends_flow, ..Instruction::default() };
        match opcode {
            ISTORE..=ASTORE => found.store = store(opcode - ISTORE, byte(1)?.into()),
            ISTORE_0..=ASTORE_3 => {
                found.store = store((opcode - ISTORE_0) / 4, ((opcode - ISTORE_0) % 4).into());
            }
            WIDE if (ISTORE..=ASTORE).contains(&byte(1)?) => {
                let slot = self.operand(code, at + 2, 2)? as u16;
                found.store = store(byte(1)? - ISTORE, slot.into());
            }
            153..=GOTO | 198 | 199 => found.jump = Some(self.operand(code, at + 1, 2)?),
            GOTO_W => found.jump = Some(self.operand(code, at + 1, 4)?),
            170 | 171 | 228 | 229 => {
                let default = (at + 1).next_multiple_of(4);
                let number = |index: u64| self.operand(code, default + 4 * index, 4).map(i64::from);
                let (step, count) =
                    if opcode == 170 { (4, number(2)? - number(1)? + 1) } else { (8, number(1)?) };
                let Ok(count) = u16::try_from(count).map(u64::from) else { return Ok(None) };
                found.jump = Some(number(0)? as i32);
                found.cases = Some((default + 12, step, count));
                found.length = default + 16 - step + count * step - at;
            }
            _ => {}
        }
        Ok(Some(found).filter(|it| at + it.length <= code.len()))
    }

    /// A signed number of `bytes` bytes, the highest first.
    fn operand(&self, code: Span, at: u64, bytes: u64) -> Result<i32, Error> {
        let first = self.load::<u8>(code.start + at)?.cast_signed().into();
        (1..bytes).try_fold(first, |high: i32, index| {
            Ok(high << 8 | i32::from(self.load::<u8>(code.start + at + index)?))
        })
    }
}
