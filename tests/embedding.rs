//! What Rust and Java can do with each other: contexts, typed natives, calls both ways, arrays and fields.
#![cfg_attr(target_os = "none", no_std, no_main)]

use core::fmt::{Debug, Display, Write};

use hotcore::exec::{Call, Console, Element, Error, Handle, Image, Limits, Machine, Native, Value};
use hotcore::native;
use hotcore::oops::BasicType;

const IMAGE: &[u8] = include_bytes!("images/embedded.img");
/// Every allocation collects, so a lost root shows at once.
const LIMITS: Limits =
    Limits { heap_bytes: 64 << 10, stack_bytes: 16 << 10, handles: 200, collects_always: true };

type Text = heapless::String<1024>;

#[derive(Default)]
struct Device {
    total: i32,
    sent: heapless::Vec<u8, 8>,
    /// The entry that `back` calls.
    callee: &'static str,
}

const NATIVES: &[Native] = &[
    native!("Embedded.add", "(I)I", add),
    native!("Embedded.back", "(ILEmbedded$Cell;)I", back),
    native!("Embedded.mix", "(ZBCSJFD)D", mix),
    native!("Embedded.send", "([B)V", send),
    native!("Embedded$Cell.weigh", "(J)I", weigh),
];

fn add(call: &mut Call<'_, '_, '_>, amount: i32) -> Result<i32, Error> {
    let device = call.context::<Device>()?;
    device.total += amount;
    Ok(device.total)
}

fn back(call: &mut Call<'_, '_, '_>, depth: i32, cell: Handle) -> Result<i32, Error> {
    let name = call.context::<Device>()?.callee;
    let entry = call.machine.find_entry(name)?;
    match call.machine.call(entry, &[Value::Int(depth)], call.console)? {
        Value::Int(below) => Ok(below + weigh(call, cell, 1)?),
        _ => Err(Error::WrongValues),
    }
}

#[expect(clippy::too_many_arguments, reason = "it has one of each type")]
fn mix(
    _: &mut Call<'_, '_, '_>,
    z: bool,
    b: i8,
    c: u16,
    s: i16,
    j: i64,
    f: f32,
    d: f64,
) -> Result<f64, Error> {
    assert_eq!((z, b, c, s, j, f), (true, -2, 0xffff, -4, 1 << 40, 0.5));
    Ok(-d)
}

fn send(call: &mut Call<'_, '_, '_>, packet: Handle) -> Result<(), Error> {
    call.machine.with_context(|device: &mut Device, machine| {
        device.sent.extend_from_slice(machine.bytes(packet)?).map_err(|_| Error::Output)
    })
}

fn weigh(call: &mut Call<'_, '_, '_>, cell: Handle, scale: i64) -> Result<i32, Error> {
    Ok(call.machine.inspect(cell, |it| it.int("value"))?? * scale as i32)
}

fn try_with(
    natives: &[Native],
    limits: Limits,
    work: impl FnOnce(&mut Machine<'_>),
) -> Result<(), Error> {
    let (mut memory, mut device) = ([0; 32 << 10], Device::default());
    let mut machine = Machine::load(Image::parse(IMAGE).unwrap(), limits, natives, &mut memory)?;
    machine.set_context(&mut device);
    work(&mut machine);
    Ok(())
}

fn with_machine(work: impl FnOnce(&mut Machine<'_>)) {
    try_with(NATIVES, LIMITS, work).unwrap();
}

fn call(machine: &mut Machine<'_>, name: &str, arguments: &[Value]) -> Result<Value, Error> {
    let console = &mut Console { out: &mut Text::new(), err: &mut Text::new() };
    machine.call(machine.find_entry(name)?, arguments, console)
}

fn object(result: Result<Value, Error>) -> Handle {
    let Ok(Value::Object(Some(object))) = result else { panic!("{result:?}") };
    object
}

/// Calls `name`, whose native calls `callee`.
fn nest(
    machine: &mut Machine<'_>,
    name: &str,
    callee: &'static str,
    depth: i32,
) -> Result<Value, Error> {
    machine.context::<Device>()?.callee = callee;
    call(machine, name, &[Value::Int(depth)])
}

fn text(what: impl Display) -> Text {
    let mut text = Text::new();
    write!(text, "{what}").unwrap();
    text
}

/// Java has made sample `index` with the one element `value`.
fn assert_round_trip<T: Element + PartialEq + Debug>(
    machine: &mut Machine<'_>,
    index: usize,
    value: T,
) {
    let holder = object(call(machine, "Embedded.samples", &[]));
    let arrays = machine.field(machine.class("Embedded$Cell").unwrap(), "arrays").unwrap();
    let samples = object(machine.get_field(holder, arrays));
    let theirs = machine.object_element(samples, index).unwrap().unwrap();
    let ours = machine.new_array_of(&[value; 3]).unwrap();
    assert_eq!(machine.elements::<T>(theirs).unwrap()[0].get(), value);
    assert!(machine.elements::<T>(ours).unwrap().iter().map(|it| it.get()).eq([value; 3]));
    let [ours, theirs] = [ours, theirs].map(|it| machine.inspect(it, |it| it.klass().address()));
    assert_eq!(ours, theirs);
}

hotcore::tests! {
    fn natives_share_the_firmwares_context() {
        with_machine(|machine| {
            machine.context::<Device>().unwrap().total = 100;
            assert_eq!(call(machine, "Embedded.addTwice", &[Value::Int(-60)]), Ok(Value::Int(-20)));
            assert_eq!(call(machine, "Embedded.sendTwo", &[false.into()]), Ok(Value::Void));
            let device = machine.context::<Device>().unwrap();
            assert_eq!((device.total, &device.sent[..]), (-20, &[1, 255][..]));
            assert_eq!(text(machine.context::<u8>().unwrap_err()), "Machine::set_context has been given no u8");
        });
    }

    fn a_typed_native_gets_each_type_and_its_receiver() {
        with_machine(|machine| {
            assert_eq!(call(machine, "Embedded.mixAll", &[]), Ok(Value::Double(-0.25)));
            let cell = call(machine, "Embedded.cell", &[Value::Int(5)]).unwrap();
            assert_eq!(call(machine, "Embedded.weigh", &[cell]), Ok(Value::Int(15)));
            let null = call(machine, "Embedded.sendTwo", &[true.into()]).unwrap_err();
            assert_eq!(text(null), "java.lang.NullPointerException");
        });
    }

    fn load_checks_each_natives_descriptor() {
        let with = |descriptor| Native { descriptor, ..NATIVES[0] };
        assert_eq!(
            text(try_with(&[with("(J)I")], LIMITS, |_| ()).unwrap_err()),
            "the native Embedded.add has the descriptor (J)I, but Java declares (I)I",
        );
        for descriptor in ["", "I", "(I)", "(V)I", "(I)II", "(I)[V", "(L;)V", "(LA)V", "(Ljava.lang.String;)V"] {
            let refusal = Error::MalformedDescriptor { name: "Embedded.add", descriptor };
            assert_eq!(try_with(&[with(descriptor)], LIMITS, |_| ()), Err(refusal));
        }
        // An image lacks the overloads that nothing calls.
        try_with(&[with("([[JLA;)[I"), with("(I)I")], LIMITS, |machine| {
            assert!(matches!(machine.require_natives(), Err(Error::Unbound(_))));
            assert_eq!(call(machine, "Embedded.addTwice", &[Value::Int(1)]), Ok(Value::Int(2)));
        })
        .unwrap();
        with_machine(|machine| assert_eq!(machine.require_natives(), Ok(())));
    }

    fn objects_on_both_sides_of_a_native_outlive_collections() {
        with_machine(|machine| {
            for depth in [0, 1, 63, 5] {
                let expected = 1001 * depth * (depth + 1) / 2;
                assert_eq!(nest(machine, "Embedded.descend", "Embedded.descend", depth), Ok(Value::Int(expected)));
            }
        });
    }

    fn an_exception_passes_through_natives_with_its_whole_trace() {
        with_machine(|machine| {
            assert_eq!(nest(machine, "Embedded.divideAndCatch", "Embedded.divide", 3), Ok(Value::Int(-7)));
            let error = nest(machine, "Embedded.divide", "Embedded.divide", 3).unwrap_err();
            assert_eq!(text(error), "java.lang.ArithmeticException: / by zero");
            let (Error::Thrown(exception), mut err) = (error, Text::new()) else { panic!("{error}") };
            machine.print_uncaught(exception, &mut Console { out: &mut Text::new(), err: &mut err }).unwrap();
            assert_eq!(err.matches("\tat Embedded.divide(").count(), 4, "{err}");
        });
    }

    fn endless_calls_through_a_native_overflow_the_stack() {
        // First the count of calls runs out, and then the Java stack.
        for stack_bytes in [LIMITS.stack_bytes, 1000, 1008, 1016, 1024, 1032, 1040, 1048, 1056] {
            try_with(NATIVES, Limits { stack_bytes, ..LIMITS }, |machine| {
                let error = nest(machine, "Embedded.descend", "Embedded.descend", i32::MAX / 1000).unwrap_err();
                assert_eq!(text(error), "java.lang.StackOverflowError");
                assert_eq!(nest(machine, "Embedded.divideAndCatch", "Embedded.descend", 64), Ok(Value::Int(-7)));
                assert_eq!(nest(machine, "Embedded.descend", "Embedded.descend", 2), Ok(Value::Int(3003)));
            })
            .unwrap();
        }
    }

    fn a_descriptor_picks_among_overloads() {
        with_machine(|machine| {
            let overloaded = machine.find_entry("Embedded.sum").unwrap_err();
            assert_eq!(text(overloaded), "Embedded.sum is overloaded: add a descriptor to its name, such as (I)V");
            let missing = machine.find_entry("Embedded.sum(I)J").unwrap_err();
            assert_eq!(text(missing), "the image has no entry Embedded.sum(I)J");

            let bytes = machine.new_array_of(&[0xff_u8, 0, 2]).unwrap();
            let longs = machine.new_array_of(&[1_i64 << 40, -3]).unwrap();
            assert_eq!(call(machine, "Embedded.sum([B)J", &[bytes.into()]), Ok(Value::Long(1999)));
            assert_eq!(call(machine, "Embedded.sum([J)J", &[longs.into()]), Ok(Value::Long((1 << 40) - 3000)));
            assert_eq!(call(machine, "Embedded.sum([J)J", &[bytes.into()]), Err(Error::WrongArgument(0)));
        });
    }

    fn primitive_arrays_are_made_and_borrowed() {
        with_machine(|machine| {
            assert_round_trip(machine, 0, true);
            assert_round_trip(machine, 1, 0xfffe_u16);
            assert_round_trip(machine, 2, -3_i16);
            assert_round_trip(machine, 3, -5_i64);
            assert_round_trip(machine, 4, 1.5_f32);
            assert_round_trip(machine, 5, -2.5_f64);

            let longs = machine.new_zeroed_array::<i64>(2).unwrap();
            machine.elements_mut(longs).unwrap()[1].set(7_i64);
            assert_eq!(call(machine, "Embedded.sum([J)J", &[longs.into()]), Ok(Value::Long(7000)));
            assert_eq!(machine.array_length(longs), Ok(2));
            assert_eq!(machine.bytes_mut(longs), Err(Error::NotAnArray(Some(BasicType::Byte))));
            assert_eq!(text(machine.elements::<f64>(longs).unwrap_err()), "the object is no double[]");

            let empty = machine.new_array_of::<u8>(&[]).unwrap();
            assert_eq!(machine.bytes(empty), Ok(&[][..]));
            for length in [LIMITS.heap_bytes, usize::MAX] {
                let error = machine.new_zeroed_array::<u8>(length).unwrap_err();
                assert_eq!(text(error), "java.lang.OutOfMemoryError: Java heap space");
            }
        });
    }

    fn an_array_of_objects_holds_only_its_class() {
        with_machine(|machine| {
            let class = machine.class("Embedded$Cell").unwrap();
            let [one, two] = [1, 2].map(|it| Some(object(call(machine, "Embedded.cell", &[Value::Int(it)]))));
            let cells = machine.new_object_array(class, &[one, None, one]).unwrap();
            machine.set_object_element(cells, 2, two).unwrap();
            assert_eq!(call(machine, "Embedded.sum([LEmbedded$Cell;)J", &[cells.into()]), Ok(Value::Long(2001)));
            assert_eq!(machine.object_element(cells, 1), Ok(None));

            assert_eq!(machine.object_element(cells, 3), Err(Error::OutOfBounds { index: 3, length: 3 }));
            assert_eq!(machine.set_object_element(cells, 0, Some(cells)), Err(Error::WrongElement(0)));
            assert_eq!(machine.new_object_array(class, &[one, Some(cells)]), Err(Error::WrongElement(1)));
            assert_eq!(machine.elements_mut::<i32>(cells).unwrap_err(), Error::NotAnArray(Some(BasicType::Int)));
            assert_eq!(machine.array_length(one.unwrap()), Err(Error::NotAnArray(None)));
            assert_eq!(text(machine.class("Missing").unwrap_err()), "the image has no class Missing");
        });
    }

    fn fields_are_set_and_read_within_their_types() {
        with_machine(|machine| {
            let (class, reading) = (machine.class("Embedded$Reading").unwrap(), object(call(machine, "Embedded.reading", &[])));
            let cell = object(call(machine, "Embedded.cell", &[Value::Int(20)]));
            let array = machine.new_array_of(b"text").unwrap();
            let fields = [
                ("isValid", Value::Int(1), Value::Int(2)),
                ("gain", Value::Int(-128), Value::Int(128)),
                ("unit", Value::Int(65535), Value::Int(-1)),
                ("offset", Value::Int(-300), Value::Int(32768)),
                ("time", Value::Long(1 << 40), Value::Int(0)),
                ("low", Value::Float(-0.5), Value::Double(0.0)),
                ("high", Value::Double(0.25), Value::Void),
                ("value", Value::Int(-9), Value::Object(None)),
                ("next", cell.into(), array.into()),
            ];
            for (name, right, wrong) in fields {
                let field = machine.field(class, name).unwrap();
                assert_eq!(machine.set_field(reading, field, right), Ok(()), "{name}");
                assert_eq!(machine.set_field(reading, field, wrong), Err(Error::WrongFieldValue), "{name}");
                assert_eq!(machine.set_field(array, field, right), Err(Error::WrongObject), "{name}");
                match machine.get_field(reading, field).unwrap() {
                    Value::Object(Some(it)) => assert_eq!(machine.address_of(it), machine.address_of(cell)),
                    value => assert_eq!(value, right, "{name}"),
                }
            }
            let total = (1 - 128 + 65535 - 300 + (1_i64 << 40) - 9 + 20) as f64 - 0.25;
            assert_eq!(call(machine, "Embedded.total", &[reading.into()]), Ok(Value::Double(total)));

            assert!(matches!(machine.field(class, "missing"), Err(Error::NoField(_))));
            assert!(matches!(machine.field(class, "count"), Err(Error::ClosedField(_))));
            let string = machine.class("java.lang.String").unwrap();
            assert!(matches!(machine.field(string, "value"), Err(Error::ClosedField(_))));
        });
    }
}
