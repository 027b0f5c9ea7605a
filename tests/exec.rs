//! A machine's limits and handles, graphs as a back end reads them, and images that are forged and sealed again.
#![cfg_attr(target_os = "none", no_std, no_main)]

use hotcore::exec::image::{
    Block, Condition, Graph, Graphs, Location, Operand, Operation, Program, Test, Variable,
};
use hotcore::exec::{Console, Error, Image, Limits, Machine, Value};
use hotcore::heap::HeapError;
use hotcore::memory::{Address, Buffer, MemoryMut, Scalar};
use hotcore::oops::{self, BasicType, Object};

const PRIMES: &[u8] = include_bytes!("../examples/java/primes.img");
const STORED: &[u8] = include_bytes!("images/format-1.img");
const SMALL: Limits =
    Limits { heap_bytes: 8 << 10, stack_bytes: 4 << 10, handles: 8, collects_always: false };

type Text = heapless::String<1024>;

fn with_machine<T>(
    bytes: &[u8],
    limits: Limits,
    work: impl FnOnce(&mut Machine<'_>) -> T,
) -> Result<T, Error> {
    let mut memory = [0; 16 << 10];
    Machine::load(Image::parse(bytes).unwrap(), limits, &[], &mut memory)
        .map(|mut it| work(&mut it))
}

/// How many primes lie below `limit`, or else the first line of what is thrown.
fn count_primes(machine: &mut Machine<'_>, limit: i32) -> Result<Result<Value, Text>, Error> {
    let (entry, mut out, mut err) =
        (machine.entry("Primes.gaps").unwrap(), Text::new(), Text::new());
    let console = &mut Console { out: &mut out, err: &mut err };
    match machine.call(entry, &[Value::Int(limit), Value::Int(0)], console) {
        Err(Error::Thrown(exception)) => {
            machine.print_uncaught(exception, console)?;
            machine.release(exception);
            let line = err.lines().next().unwrap().strip_prefix("Exception in thread \"main\" ");
            Ok(Err(line.unwrap().try_into().unwrap()))
        }
        other => other.map(Ok),
    }
}

fn thrown(line: &str) -> Result<Result<Value, Text>, Error> {
    Ok(Err(line.try_into().unwrap()))
}

/// The image with one field changed in each object of some classes.
fn forged<T: Scalar>(
    classes: &[&str],
    field: &str,
    value: impl Fn(Object<'_, Image<'_>>) -> T,
) -> heapless::Vec<u8, { PRIMES.len() }> {
    let (image, mut bytes) =
        (Image::parse(PRIMES).unwrap(), heapless::Vec::from_slice(PRIMES).unwrap());
    let (vm, mut copy) = (image.vm(), Buffer::new(Address::NULL, Image::BYTE_ORDER, &mut bytes));
    let mut edit = |object: Object<'_, _>, _| {
        if object.klass().ancestor(classes)?.is_some() {
            let offset = object.klass().field(field)?.unwrap().offset();
            copy.store(object.address() + offset, value(object))?;
        }
        Ok::<_, oops::Error>(())
    };
    assert!(image.heap().walk::<_, _, HeapError>(&vm, &mut edit).unwrap().is_nothing());
    assert!(bytes != PRIMES);
    Image::seal(&mut bytes, image.contents()).unwrap();
    bytes
}

/// A compressed reference.
fn narrow(object: Object<'_, Image<'_>>) -> u32 {
    (object.address().get() / 8) as u32
}

/// What a register allocator must know of a graph, by id.
#[derive(Default)]
struct Flow {
    defined: heapless::Vec<Variable, 512>,
    used: heapless::Vec<Variable, 1024>,
    begun: heapless::Vec<Block, 256>,
    /// Each edge's target, with its phis.
    edges: heapless::Vec<(Block, heapless::Vec<Variable, 16>), 256>,
}

impl Flow {
    fn of(graph: &Graph<'_>) -> Self {
        let (mut flow, mut is_in_block) = (Self::default(), false);
        for statement in graph.statements() {
            let statement = statement.unwrap();
            assert_eq!(matches!(statement.operation, Operation::Begin(_)), !is_in_block);
            is_in_block = !statement.operation.ends_block();
            flow.defined.extend(statement.result);
            flow.add(statement.operation);
        }
        flow
    }

    fn add(&mut self, operation: Operation<'_>) {
        use Operation::*;

        match operation {
            Begin(block) => self.begun.extend([block]),
            Parameter(_) | Constant(_) | NewInstance { .. } => {}
            Integer(_, _, x, y) | Real(_, _, x, y) | Divide { x, y, .. } => self.uses([x, y]),
            Unary(_, x) | ArrayLength { array: x, .. } | NewArray { length: x, .. } => {
                self.uses([x])
            }
            Throw { exception, .. } => self.uses([exception]),
            Return(value) => self.uses(value),
            Load { from, .. } => self.locates(from),
            Store { to, value, .. } => {
                self.locates(to);
                self.uses([value]);
            }
            Select { condition, if_true, if_false } => {
                self.tests(condition);
                self.uses([if_true, if_false]);
            }
            NewException { arguments, .. } => self.uses(arguments.map(Result::unwrap)),
            Call(call) => {
                self.uses(call.arguments.map(Result::unwrap));
                self.defined.extend(call.catch.and_then(|it| it.exception));
                self.goes_to(call.catch.into_iter().flat_map(|it| [it.next, it.handler]));
            }
            Jump(block, moves) => {
                let moves = moves.map(Result::unwrap);
                self.uses(moves.clone().map(|it| it.value));
                self.edges.extend([(block, moves.map(|it| it.phi).collect())]);
            }
            Branch { condition, if_true, if_false } => {
                self.tests(condition);
                self.goes_to([if_true, if_false]);
            }
            Switch(switch) => {
                self.uses([switch.value]);
                self.goes_to(switch.successors().map(Result::unwrap));
            }
        }
    }

    fn uses(&mut self, operands: impl IntoIterator<Item = Operand>) {
        self.used.extend(operands.into_iter().filter_map(|operand| match operand {
            Operand::Variable(variable) => Some(variable),
            Operand::Constant(_, variable) => variable,
        }));
    }

    fn locates(&mut self, location: Location) {
        match location {
            Location::Field { object, .. } => self.uses([object]),
            Location::Element { array, index } => self.uses([array, index]),
        }
    }

    fn tests(&mut self, condition: Condition) {
        match condition.test {
            Test::Constant(_) => {}
            Test::IsNull(value) | Test::InstanceOf { value, .. } => self.uses([value]),
            Test::Same(x, y) | Test::Integer(_, _, x, y) | Test::Real(_, _, x, y) => {
                self.uses([x, y])
            }
        }
    }

    fn goes_to(&mut self, blocks: impl IntoIterator<Item = Block>) {
        self.edges.extend(blocks.into_iter().map(|block| (block, heapless::Vec::new())));
    }
}

hotcore::tests! {
    fn a_back_end_finds_each_block_and_one_definition_of_each_variable() {
        for bytes in [PRIMES, STORED] {
            let program = Program::bind(Image::parse(bytes).unwrap()).unwrap();
            let (graphs, mut phis_seen) = (Graphs::bind(&program).unwrap(), 0);
            for method in program.methods().map(Result::unwrap) {
                let graph = graphs.of(&method).unwrap();
                assert_eq!(graph.is_none(), method.is_native);
                let Flow { mut defined, used, begun, edges } = graph.as_ref().map(Flow::of).unwrap_or_default();
                for (index, block) in begun.iter().enumerate() {
                    let mut ways_in = edges.iter().filter(|edge| edge.0 == *block).map(|edge| &edge.1);
                    let phis = ways_in.next();
                    assert_eq!(phis.is_none(), index == 0, "{}", method.name);
                    assert!(ways_in.all(|others| Some(others) == phis), "{}", method.name);
                    defined.extend(phis.into_iter().flatten().copied().inspect(|_| phis_seen += 1));
                }
                assert!(edges.iter().all(|edge| begun.contains(&edge.0)), "{}", method.name);
                for variable in used {
                    assert_eq!(defined.iter().filter(|&&it| it == variable).count(), 1, "{}", method.name);
                }
            }
            assert!(phis_seen > 0);
        }
    }

    fn forged_control_is_refused_by_the_rule_that_it_breaks() {
        let refusal = |bytes: &[u8]| match with_machine(bytes, SMALL, |_| ()) {
            Err(Error::Invalid(_, rule)) => rule,
            other => panic!("{other:?}"),
        };
        let (branch, end) = (["org/graalvm/compiler/nodes/IfNode"], ["org/graalvm/compiler/nodes/EndNode"]);
        assert_eq!(refusal(&forged(&branch, "trueSuccessor", narrow)), "control goes to the start of a block");
        let to_its_graph = forged(&branch, "condition", |it| narrow(it.follow("graph").unwrap()));
        assert_eq!(refusal(&to_its_graph), "an edge stays in its graph");
        assert_eq!(refusal(&forged(&end, "index", |_| 99_u32)), "a phi has a value for each edge");
        // Only the start is left.
        let cut = forged(&["org/graalvm/compiler/graph/Graph"], "nodesSize", |_| 1_u32);
        assert_eq!(refusal(&cut), "a graph has a start, and its last block ends");
    }

    /// There are 168 primes below 1,000.
    fn a_machine_runs_on_after_its_heap_was_full() {
        with_machine(PRIMES, SMALL, |machine| {
            for _ in 0..20 {
                assert_eq!(count_primes(machine, 5000), thrown("java.lang.OutOfMemoryError: Java heap space"));
                assert_eq!(count_primes(machine, -1), thrown("java.lang.NegativeArraySizeException: -1"));
                assert_eq!(count_primes(machine, 1000), Ok(Ok(Value::Int(168))));
            }
        })
        .unwrap();
    }

    fn a_stack_with_no_room_for_one_frame_overflows() {
        let result = with_machine(PRIMES, Limits { stack_bytes: 0, ..SMALL }, |it| count_primes(it, 10));
        assert_eq!(result.unwrap(), thrown("java.lang.StackOverflowError"));
    }

    fn too_little_memory_and_wrong_arguments_are_refused() {
        let image = Image::parse(PRIMES).unwrap();
        assert_eq!(Machine::load(image, SMALL, &[], &mut [0; 100]).unwrap_err(), Error::TooSmall(100));
        let huge = Limits { heap_bytes: usize::MAX, ..SMALL };
        assert_eq!(with_machine(PRIMES, huge, |_| ()), Err(Error::TooSmall(16 << 10)));
        let called = with_machine(PRIMES, SMALL, |machine| {
            let console = &mut Console { out: &mut Text::new(), err: &mut Text::new() };
            machine.call(machine.entry("Primes.gaps").unwrap(), &[Value::Long(1), Value::Int(0)], console)
        });
        assert_eq!(called.unwrap(), Err(Error::WrongValues));
    }

    /// In 32 bits the first would take 16 bytes, and the second none.
    fn the_size_of_a_huge_array_does_not_wrap() {
        with_machine(PRIMES, SMALL, |machine| {
            for length in [1 << 30, (1 << 30) - 4] {
                assert!(matches!(machine.new_zeroed_array::<i32>(length), Err(Error::Thrown(_))));
            }
        })
        .unwrap();
    }

    #[cfg(cpu = "v8")]
    fn machine_code_is_never_run_on_v8() {
        let image = Image::parse(include_bytes!("images/format-3.img")).unwrap();
        let (code, mut memory) = (image.machine_code().unwrap(), [0; 8]);
        // SAFETY: `hotcore build` made both.
        let error = unsafe { Machine::load_compiled(image, code, SMALL, &[], &mut memory) }.unwrap_err();
        assert_eq!(error, Error::NotExecutable);
    }

    fn a_handle_follows_its_object_and_then_goes_stale() {
        with_machine(PRIMES, Limits { collects_always: true, ..SMALL }, |machine| {
            let owl = machine.new_string("フクロウ 🦉").unwrap();
            let before = machine.address_of(owl).unwrap();
            machine.collect().unwrap();
            assert_ne!(machine.address_of(owl), Ok(before));
            assert_eq!(machine.inspect(owl, |it| it.expect_string().unwrap().is("フクロウ 🦉")), Ok(true));

            let others = [(); 7].map(|()| machine.keep(owl).unwrap());
            assert_eq!(machine.keep(owl), Err(Error::TooManyHandles { capacity: 8 }));
            machine.release(owl);
            machine.keep(others[0]).unwrap();
            assert_eq!(machine.address_of(owl), Err(Error::StaleHandle));
        })
        .unwrap();
    }

    fn a_slot_of_the_wrong_kind_is_refused_at_load() {
        let array = ["org/graalvm/compiler/nodes/java/NewArrayNode"];
        // Slot 0 is an int parameter, and no frame here has a slot 200.
        for slot in [0_u32, 200] {
            let error = with_machine(&forged(&array, "slot", |_| slot), SMALL, |_| ()).unwrap_err();
            assert!(matches!(error, Error::Invalid(_, "a slot has its value's kind")), "{error}");
        }
    }

    /// The verifier cannot tell a `boolean[]` from an `int[]`.
    fn an_array_used_as_a_wider_one_stays_inside_the_machine() {
        let store = ["org/graalvm/compiler/nodes/java/StoreIndexedNode"];
        let bytes = forged(&store, "element", |_| BasicType::Int as u8);
        assert_eq!(with_machine(&bytes, SMALL, |it| count_primes(it, 4000)).unwrap(), Err(Error::Corrupt));
    }
}
