//! How many bytes of an image's machine code some entries need.

use hotcore::exec::image::machine_code::MachineCode;
use hotcore::exec::image::{Callee, Graphs, Image, Operation, Program};
use hotcore::rt;

pub struct CodeSize {
    program: Program<'static>,
    code: MachineCode<'static>,
    /// For each method.
    is_reached: &'static mut [bool],
}

impl CodeSize {
    pub fn of(image: Image<'static>, free: &mut &'static mut [u8]) -> Self {
        let program = Program::bind(image).unwrap();
        let is_reached = rt::carve(free, program.methods().len(), || false).expect("RAM");
        Self { program, code: image.machine_code().expect("the image is compiled"), is_reached }
    }

    /// The instructions of these methods and of all that they can call.
    pub fn reached_from<'a>(&mut self, entries: impl IntoIterator<Item = &'a str>) -> usize {
        let program = self.program;
        let graphs = Graphs::bind(&program).unwrap();
        self.is_reached.fill(false);
        for name in entries {
            let named = program.methods().flatten().filter(|it| it.name.is(name));
            named.for_each(|it| self.reach(&graphs, it.index));
        }
        let reached = self.code.pieces().filter(|it| self.is_reached[usize::from(it.1)]);
        reached.map(|(offsets, _)| offsets.len()).sum()
    }

    /// The constants of the whole image, which its methods share.
    pub fn constants(&self) -> usize {
        self.code.pieces().next().map_or(0, |it| it.0.start as usize - MachineCode::HEADER_BYTES)
    }

    /// The tables of the whole image.
    pub fn tables(&self) -> usize {
        self.code.pieces().last().map_or(0, |it| self.code.bytes().len() - it.0.end as usize)
    }

    fn reach(&mut self, graphs: &Graphs<'_>, index: u16) {
        if core::mem::replace(&mut self.is_reached[usize::from(index)], true) {
            return;
        }
        let program = self.program;
        let Some(graph) = graphs.of(&program.method(index).unwrap()).unwrap() else { return };
        for statement in graph.statements() {
            let Operation::Call(call) = statement.unwrap().operation else { continue };
            match call.callee {
                Callee::Method(callee) | Callee::CheckedMethod(callee) => {
                    self.reach(graphs, callee)
                }
                Callee::Selector(index) => {
                    let selector = program.selectors().nth(index.into()).unwrap().unwrap();
                    program.targets(&selector).for_each(|it| self.reach(graphs, it.unwrap().1));
                }
            }
        }
    }
}
