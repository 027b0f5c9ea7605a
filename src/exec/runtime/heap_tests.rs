//! The heap and its collector, with each coding of cells. No Java code runs here.

extern crate std;

use hotcore_fixtures::Seeded;
use std::string::{String, ToString};
use std::vec::Vec;
use std::{format, vec};

use super::cells::Coding;
use super::collector::{Collection, Soft};
use super::copying::SUMMARY;
use super::error::Error;
use super::machine::{Backend, Limits, Machine, Outcome};
use super::pool::Pool;
use super::stack::{Code, Stack};
use super::value::{Console, Handle, Value};
use crate::exec::image::machine_code::abi::Word;
use crate::exec::image::{Exception, Image, Program, address};
use crate::memory::{Address, Memory, MemoryMut};
use crate::oops::{self, Mirrored, Vm};

const EMBEDDED: &[u8] = include_bytes!("../../../tests/images/embedded.img");
const LATER: &[u8] = include_bytes!("../../../tests/images/format-2.img");
/// Addresses from here have their top bit set.
const BASE: u64 = 0x9000_0008;
const CODINGS: [Coding; 2] = [Coding::Indices, Coding::AddressesFrom(BASE)];
const LIMITS: Limits =
    Limits { heap_bytes: 128 << 10, stack_bytes: 0, handles: 64, collects_always: false };

struct NoCode;

impl Backend for NoCode {
    fn run(
        &self,
        _: &mut Machine<'_>,
        _: u16,
        _: &[Value],
        _: &mut Console<'_>,
    ) -> Result<Outcome, Error> {
        Err(Error::WrongValues)
    }

    fn forward_roots(
        &self,
        _: &Code<'_>,
        _: &mut Stack<'_>,
        _: &mut Collection<'_, '_>,
    ) -> Option<()> {
        Some(())
    }

    fn trace(&self, _: &Code<'_>, _: &Stack<'_>, _: usize, _: &mut dyn FnMut(u32)) {}
}

/// The memory is dirty, to show any word that is used before it is zeroed.
fn load(image: &'static [u8], coding: Coding, limits: Limits) -> Result<Machine<'static>, Error> {
    let program = Program::bind(Image::parse(image).unwrap())?;
    let memory = vec![u64::MAX; Machine::words_needed(program.image(), &limits)].leak();
    let code = Code { instructions: &[], pool: Pool(&[]), methods: 0, largest_offset: 0 };
    Machine::new(program, &NoCode, code, coding, limits, &[], memory)
}

/// Each element, field or static of an object, as the decoder reads it.
fn values<M: Memory>(vm: &Vm<'_, M>, at: Address) -> String {
    let object = vm.object(at).unwrap();
    if let Some(array) = object.as_array().unwrap() {
        return (0..array.len()).map(|index| format!("{:?}", array.get(index).unwrap())).collect();
    }
    let fields = object.klass().supers().flat_map(|it| it.unwrap().fields().unwrap());
    let mut fields: Vec<_> = fields.map(Result::unwrap).filter(|it| !it.is_static()).collect();
    if let Some(Mirrored::Klass(klass)) = object.mirrored().unwrap() {
        fields.extend(klass.fields().unwrap().map(Result::unwrap).filter(|it| it.is_static()));
    }
    fields.iter().map(|field| format!("{:?}", object.value_of(field).unwrap())).collect()
}

#[test]
fn the_images_objects_read_as_in_the_file() {
    for image in [EMBEDDED, LATER] {
        let mut machine = load(image, CODINGS[1], LIMITS).unwrap();
        machine.collect().unwrap();
        let (file, objects) = (machine.image().vm(), machine.image().contents().objects);
        let mut at = objects.start;
        while at < objects.end {
            assert_eq!(values(&machine.vm(), at), values(&file, at), "at {at}");
            at = at + file.object(at).unwrap().size().unwrap();
        }
    }
}

#[test]
fn a_heap_beyond_4_gb_is_refused() {
    let error = load(EMBEDDED, Coding::AddressesFrom(0xffff_0000), LIMITS).unwrap_err();
    assert!(error.to_string().starts_with("compiled code needs its heap below 4 GB"), "{error}");
}

#[test]
fn code_allocates_through_the_first_words() {
    let mut machine = load(EMBEDDED, CODINGS[1], LIMITS).unwrap();
    let first = machine.new_array_of(b"12345678").unwrap();
    let [top, limit] = [Word::Top, Word::Limit].map(|it| machine.heap.words[it as usize]);
    assert_eq!(top, BASE + machine.address_of(first).unwrap().get() + 24);
    let room = &machine.heap.words[(top - BASE) as usize / 8..(limit - BASE) as usize / 8];
    assert!(room.len() > 100 && room.iter().all(|&word| word == 0));

    machine.heap.set_word(Word::Top, top + 40);
    assert_eq!(machine.statistics().allocated_bytes, 64);
    let second = machine.new_array_of(b"").unwrap();
    assert_eq!(BASE + machine.address_of(second).unwrap().get(), top + 40);
}

#[test]
fn exceptions_print_alike() {
    let [indices, addresses] = CODINGS.map(|coding| {
        let limits = Limits { collects_always: true, ..LIMITS };
        let (mut machine, mut err) = (load(EMBEDDED, coding, limits).unwrap(), String::new());
        for exception in Exception::ALL {
            let error = machine.throw(exception, Some(format_args!("größe")));
            let Error::Thrown(thrown) = error else { panic!("{error}") };
            let console = &mut Console { out: &mut String::new(), err: &mut err };
            machine.print_uncaught(thrown, console).unwrap();
            err += &machine.noted(error).to_string();
            err += &values(&machine.vm(), machine.address_of(thrown).unwrap());
        }
        err
    });
    assert!(indices.contains("\"main\" java.lang.ArithmeticException: größe\n"), "{indices}");
    assert_eq!(indices, addresses);
}

/// Links cells at random, through fields and arrays, and keeps the same graph as numbers.
fn shuffle_a_graph(coding: Coding, limits: Limits, steps: i32) {
    const ROOTS: usize = 40;
    let (mut machine, mut random) = (load(EMBEDDED, coding, limits).unwrap(), Seeded(12));
    let cell = machine.class("Embedded$Cell").unwrap();
    let [value, next, arrays] =
        ["value", "next", "arrays"].map(|it| machine.field(cell, it).unwrap());
    let roots = machine.new_object_array(cell, &[None; ROOTS]).unwrap();
    let (mut numbers, mut successors) = ([None::<i32>; ROOTS], Vec::new());
    let take = |machine: &mut Machine<'_>, object: Handle, field| {
        let Value::Object(found) = machine.get_field(object, field).unwrap() else { panic!() };
        found
    };
    for number in 0..steps {
        let [from, to] = [0; 2].map(|_| random.below(ROOTS as u64) as usize);
        let new = machine.allocate_instance(machine.klass_for(cell).unwrap()).unwrap();
        let new = machine.handle(new).unwrap();
        assert_eq!(take(&mut machine, new, next), None);
        let text = number.to_string();
        let texts = machine.new_string_array([text.as_str()].into_iter()).unwrap();
        let old = machine.object_element(roots, from).unwrap().filter(|it| {
            number % 4 != 0 || {
                machine.release(*it);
                false
            }
        });
        successors.push(old.and(numbers[from]));
        for (field, it) in
            [(value, Value::Int(number)), (next, Value::Object(old)), (arrays, texts.into())]
        {
            machine.set_field(new, field, it).unwrap();
        }
        let copy = machine.duplicate(new).unwrap();
        machine.set_object_element(roots, to, Some(copy)).unwrap();
        numbers[to] = Some(number);
        [new, texts, copy].into_iter().chain(old).for_each(|it| machine.release(it));

        let mut expected = numbers[from];
        let mut found = machine.object_element(roots, from).unwrap();
        while let Some(object) = found {
            let number = expected.unwrap();
            assert_eq!(machine.get_field(object, value), Ok(Value::Int(number)));
            let decoded = machine.inspect(object, |it| -> Result<_, oops::Error> {
                let texts = it.follow("arrays")?.as_array()?.unwrap();
                Ok(texts.reference(0)?.unwrap().expect_string()?.is(&number.to_string()))
            });
            assert_eq!(decoded, Ok(Ok(true)));
            (found, expected) = (take(&mut machine, object, next), successors[number as usize]);
            machine.release(object);
        }
        assert_eq!(expected, None);
    }
    assert!(machine.statistics().collections > 5);
}

#[test]
fn a_graph_survives_collections() {
    for coding in CODINGS {
        shuffle_a_graph(coding, LIMITS, 10_000);
        shuffle_a_graph(coding, Limits { collects_always: true, ..LIMITS }, 500);
    }
}

/// A forged image can have the interpreter store anything anywhere in the heap.
#[test]
fn collecting_a_ruined_heap_ends_and_writes_nothing_beyond_it() {
    let limits = Limits { heap_bytes: 2 << 10, stack_bytes: 4 << 10, ..LIMITS };
    let mut machine = load(EMBEDDED, Coding::Indices, limits).unwrap();
    let texts = machine.new_string_array(["ruin"; 16].into_iter()).unwrap();
    machine.throw(Exception::Arithmetic, None);
    machine.collect().unwrap();
    let (sound, used) =
        (machine.heap.words.to_vec(), machine.heap.active.start..machine.heap.room().start);
    let (mut random, mut refused) = (Seeded(7), 0);
    let classes = machine.program.classes;
    let klasses = [classes.string.klass, classes.byte_array, machine.klass_of(texts).unwrap()];
    for _ in 0..5000 {
        machine.heap.words.copy_from_slice(&sound);
        for _ in 0..=random.below(6) {
            let object = used.start as u64 + random.below(used.len() as u64);
            let klass = u64::from(random.pick(&klasses));
            let word = random.pick(&[object, object, klass + 1, klass + SUMMARY as u64]);
            let values = [object ^ 1, klass, random.below(300), random.bits(), 0x8000_0c02];
            let half = address(word as u32) + 4 * random.below(2);
            machine.heap.store(half, random.pick(&values) as u32).unwrap();
        }
        let mut collection = Collection::start(&mut machine.heap, machine.pool);
        let root = collection.forward(machine.handles.get(texts).unwrap());
        match root.and(collection.finish(machine.image_roots, &classes, Soft::Keep)) {
            None => refused += 1,
            Some(()) => {
                let heap = &mut machine.heap;
                assert!(heap.room().end <= heap.active.end);
                core::mem::swap(&mut heap.active, &mut heap.spare);
                heap.set_room(used.end..used.end);
                heap.counted = used.end;
            }
        }
        // The stack follows the heap.
        assert!(machine.stack.words.iter().all(|&word| word == u64::MAX));
    }
    assert!((100..4900).contains(&refused), "{refused}");
}
