//! Names for the Java frames in the backtrace of a panic or a fatal trap.

use core::fmt::Write;

use super::activation::Words;
use crate::exec::image::machine_code::MachineCode;
use crate::exec::image::{Program, address};
use crate::rt::stderr;

/// Continues the line of a frame, if `pc` is in the code of a call from Rust that is under way.
pub(super) fn name_frame(pc: usize) {
    let mut heap = Words::innermost();
    // SAFETY: each heap is that of a call under way. The calls are only read, and none will go on.
    unsafe {
        while let Some(mut call) = heap.and_then(|it| it.activation().as_ref()) {
            let offset = pc.wrapping_sub(call.code.bytes().as_ptr().addr());
            if offset < call.code.bytes().len() {
                return describe(&call.caller.machine.program, call.code, offset as u32);
            }
            while let Some(outer) = call.outer.as_ref() {
                call = outer;
            }
            heap = call.previous_heap();
        }
    }
}

/// Prints a site's lines, and for any other instruction its method.
fn describe(program: &Program<'_>, code: &MachineCode<'_>, offset: u32) {
    let mut before = None;
    let mut print = |name| {
        // There is nowhere left to report a failure of this.
        let _ = write!(stderr(), "{}{name}", before.replace("\n       inlined in ").unwrap_or(" "));
    };
    // Plain loops, since adapters would add a kilobyte to every firmware.
    if let Some((_, calls)) = code.site_at(offset) {
        for call in calls {
            let mut lines = program.positions(address(call));
            while let Some(Ok(line)) = lines.next() {
                print(line.frame);
            }
        }
    }
    if let (None, Some(name)) =
        (before, code.method_at(offset).and_then(|it| program.method_name(it)))
    {
        let _ = write!(stderr(), " {name}");
    }
}
