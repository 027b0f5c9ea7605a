//! The test for a stack overflow.

use std::sync::Arc;

use hotcore::exec::Exception;
use hotcore::exec::image::machine_code::abi::Word;
use hotcore::exec::image::machine_code::{Action, Site, Source};

use super::lines::{Line, LineBlock};
use super::select::trap_if;
use crate::sparc::instruction::{Alu, Instruction, Register, Transfer};
use crate::sparc::ir::test::LESS;
use crate::sparc::ir::{Frames, Test};

impl LineBlock {
    /// Starts it with the test, after any `save`. Its method has a window.
    pub fn test_stack(&mut self) {
        let action = Action::Fail {
            exception: Exception::StackOverflow,
            operands: [Source::Constant(0); 2],
        };
        let site =
            Site { action, is_leaf: false, distance: 0, root_registers: 0, root_slots: Vec::new() };
        let test = [
            Instruction::memory(
                Transfer::Ldx,
                Register::HEAP,
                Word::StackLimit.offset(),
                Register::SCRATCH,
            )
            .into(),
            Instruction::compute(Alu::Subcc, Register::STACK, Register::SCRATCH, Register::ZERO)
                .into(),
            Line {
                site: Some(Arc::new((site, Frames::default()))),
                ..trap_if(Test::wide(LESS).unsigned()).into()
            },
        ];
        let save = self
            .lines
            .iter()
            .position(|it| matches!(it.instruction, Instruction::Compute { op: Alu::Save, .. }));
        let at = save.map_or(0, |it| it + 1);
        self.lines.splice(at..at, test);
    }
}
