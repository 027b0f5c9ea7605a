//! An image's machine code as text, beside its Java.

use std::collections::HashSet;
use std::fmt::Write;
use std::ops::Range;

use anyhow::{Context, Result, ensure};
use hotcore::exec::image::machine_code::{Action, MachineCode, Site, Source, abi::STACK_BIAS};
use hotcore::exec::image::{Exception, Image, Method, Program};
use hotcore::memory::Address;

use super::instruction::{Instruction, Register};

/// The width of an instruction's text, after which its notes start.
const TEXT_WIDTH: usize = 32;

/// Writes the machine code of an image's methods, with what each site does and its Java frames.
///
/// `only` is a class, a method such as `App.fib`, or a method with its descriptor.
///
/// ```
/// use hotcore::exec::Image;
///
/// let bytes = std::fs::read("../examples/java/primes.img")?;
/// let mut text = String::new();
/// hotcore_compiler::sparc::list(Image::parse(&bytes)?, Some("Primes.gaps"), &mut text)?;
/// assert!(text.starts_with("Primes.gaps(II)I"));
/// # anyhow::Ok(())
/// ```
pub fn list(image: Image<'_>, only: Option<&str>, out: &mut dyn Write) -> Result<()> {
    let code = image.machine_code().context("the image has no machine code; build it again")?;
    let listing = Listing { program: Program::bind(image)?, code };
    let mut count = 0;
    for (offsets, index) in code.pieces() {
        let method = listing.program.method(index)?;
        if only.is_none_or(|only| is_named(&method, only)) {
            out.write_str(if count == 0 { "" } else { "\n" })?;
            listing.write_piece(&method, offsets, out)?;
            count += 1;
        }
    }
    if let Some(only) = only.filter(|_| count == 0) {
        let is_known = listing.program.methods().flatten().any(|it| is_named(&it, only));
        ensure!(!is_known, "{only} has no code of its own; it is inlined everywhere");
        anyhow::bail!("the image has no {only}; it is unreachable, or inlined everywhere");
    }
    Ok(())
}

fn is_named(method: &Method<'_>, wanted: &str) -> bool {
    let name = method.name.to_string();
    let class = name.rsplit_once('.').map_or("", |(class, _)| class);
    [class, &name, &format!("{name}{}", method.descriptor)].contains(&wanted)
}

struct Listing<'a> {
    program: Program<'a>,
    code: MachineCode<'a>,
}

impl Listing<'_> {
    fn write_piece(
        &self,
        method: &Method<'_>,
        offsets: Range<u32>,
        out: &mut dyn Write,
    ) -> Result<()> {
        let bytes = self.code.bytes().get(offsets.start as usize..offsets.end as usize);
        let bytes = bytes.context("the table of methods is damaged")?;
        let is_entry = self.code.entry(method.index) == Some(offsets.start);
        let words = bytes.as_chunks().0.iter().map(|&word| u32::from_be_bytes(word));
        let words = offsets.step_by(4).zip(words);
        let targets: HashSet<_> =
            words.clone().filter_map(|(at, word)| target(at, Instruction::decode(word)?)).collect();

        let role = if is_entry { ", the entry from Rust" } else { "" };
        writeln!(out, "{}{}{role}, {} bytes", method.name, method.descriptor, bytes.len())?;
        for (at, word) in words {
            let mark = if targets.contains(&at) { '>' } else { ' ' };
            let (mut text, mut notes) = self.describe(at, word)?;
            notes.extend(self.site_notes(at)?);
            let mut head = format!("{at:#8x}{mark} {word:08x}");
            if notes.is_empty() {
                writeln!(out, "{head}  {text}")?;
            }
            for note in notes {
                writeln!(out, "{head:18}  {text:TEXT_WIDTH$} ! {note}")?;
                (head, text) = Default::default();
            }
        }
        Ok(())
    }

    /// A word's text, with a target as an offset. A target in another method is named in a note.
    fn describe(&self, at: u32, word: u32) -> Result<(String, Vec<String>)> {
        let Some(instruction) = Instruction::decode(word) else {
            return Ok((format!(".word {word:#x}"), Vec::new()));
        };
        let text = instruction.to_string();
        let (Some(target), Some((head, _))) = (target(at, instruction), text.rsplit_once('.'))
        else {
            return Ok((text, Vec::new()));
        };
        let is_call = matches!(instruction, Instruction::Call { .. });
        let callee = self.code.method_at(target);
        let callee = callee.filter(|_| is_call || callee != self.code.method_at(at));
        let callee = callee.map(|index| self.program.method(index)).transpose()?;
        let name = callee.map(|it| format!("{}{}", it.name, it.descriptor));
        Ok((format!("{head}{target:#x}"), Vec::from_iter(name)))
    }

    /// What the site there does, if there is one, and then its frames.
    fn site_notes(&self, at: u32) -> Result<Vec<String>> {
        let Some((site, positions)) = self.code.site_at(at) else { return Ok(Vec::new()) };
        let mut notes = Vec::from_iter(self.action(at, &site)?);
        let registers = (0..32).filter(|it| site.root_registers >> it & 1 != 0);
        let slots = site.root_slots.iter().map(|&it| u32::from_be_bytes(it));
        let roots: Vec<_> = (registers.map(|it| Register(it).to_string()))
            .chain(slots.map(|it| format!("[%sp + {}]", i64::from(it) + i64::from(STACK_BIAS))))
            .collect();
        notes.extend((!roots.is_empty()).then(|| format!("roots {}", roots.join(" "))));
        for position in positions.flat_map(|it| self.program.positions(address(it))) {
            notes.push(format!("at {}", position?.frame));
        }
        Ok(notes)
    }

    fn action<Slots>(&self, at: u32, site: &Site<Slots>) -> Result<Option<String>> {
        let next = at.wrapping_add_signed(site.distance);
        let made = |what, result: u8| {
            format!("makes {what} in {}, and goes on at {next:#x}", Register(result.into()))
        };
        Ok(Some(match site.action {
            Action::Call if site.distance == 0 => return Ok(None),
            Action::Call => format!("an exception goes to {next:#x}"),
            Action::Fail { exception, operands } => format!("throws {}", of(exception, operands)),
            Action::Throw { exception } => format!("throws {}", operand(exception)),
            Action::CheckStore { array, value } => {
                let (array, value) = (operand(array), operand(value));
                format!("checks that {array} can hold {value}, and goes on at {next:#x}")
            }
            Action::NewInstance { klass, result } => made(self.klass_name(klass)?, result),
            Action::NewArray { klass, length, result } => {
                made(format!("{} of length {}", self.klass_name(klass)?, operand(length)), result)
            }
            Action::NewException { exception, operands, result } => {
                made(of(exception, operands), result)
            }
        }))
    }

    fn klass_name(&self, klass: u32) -> Result<String> {
        Ok(self.program.image().vm().klass(address(klass))?.name()?.to_string())
    }
}

fn target(at: u32, instruction: Instruction) -> Option<u32> {
    match instruction {
        Instruction::Branch { distance, .. } | Instruction::Call { distance } => {
            Some(at.wrapping_add_signed(4 * distance))
        }
        _ => None,
    }
}

/// An exception, with the operands of its message unless it has none.
fn of(exception: Exception, operands: [Source; 2]) -> String {
    match operands.iter().all(|it| matches!(it, Source::Register(0) | Source::Constant(0))) {
        true => format!("{exception:?}"),
        false => format!("{exception:?}({})", operands.map(operand).join(", ")),
    }
}

fn operand(source: Source) -> String {
    match source {
        Source::Register(number) => Register(number.into()).to_string(),
        Source::Constant(value) => (value as i32).to_string(),
    }
}

/// An image's compressed pointers count its words.
const fn address(compressed: u32) -> Address {
    Address::new(8 * compressed as u64)
}
