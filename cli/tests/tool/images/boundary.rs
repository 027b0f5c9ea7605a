//! What Rust may hand to Java: arguments, natives' results, exceptions, handles and entries.

use super::{build, example};
use crate::readers::whole;
use hotcore::exec::{Call, Console, Error, Handle, Image, Limits, Machine, Native, Value};
use std::cell::Cell;
use std::sync::LazyLock;

const SOURCE: &str = r#"import java.io.Serializable;
import java.lang.reflect.Type;
public class App {
    interface Flies {}
    static class Bird { int legs = 2; }
    static class Öwl extends Bird implements Flies {}
    static class 梟 extends Öwl {}
    static class NeverMade {}
    // An image's Class lacks this interface.
    static Type type = String.class;
    static Type[][] types = {new Class<?>[] {int.class}};
    static final Object[] SAMPLES = {new Object(), "text", new byte[1], new int[1], new int[1][1],
        new String[1], new Object[1], new Bird(), new Öwl(), new 梟(), new Öwl[1], new Öwl[1][1],
        new Error(), type, types};
    static final Class<?>[] TYPES = {Object.class, String.class, CharSequence.class, Serializable.class,
        byte[].class, int[].class, Object[].class, String[].class, Bird.class, Öwl.class, 梟.class,
        Flies.class, Flies[].class, Bird[][].class, Throwable.class};

    public static Object sample(int index) { return index < SAMPLES.length ? SAMPLES[index] : null; }
    public static void main(String[] words) {
        for (Class<?> wanted : TYPES) {
            for (Object sample : SAMPLES) { System.out.print(wanted.isInstance(sample) ? 'y' : 'n'); }
            System.out.println();
        }
    }
    TAKERS
    public static void neverMade(long first, NeverMade it) {}
    public static int narrow(boolean z, byte b, char c, short s) { return (z ? 1 : 0) + b + c + s; }
    public static int count() { return types.length + (type == null ? 0 : 1); }
    public static String text() { return "text"; }
    public static Bird bird() { return new Bird(); }

    static native byte[] bytes(Object unused);
    native Bird hatch(int unused);
    static native byte small();
    public static int length() { return bytes(null).length; }
    public static int legs() { return new App().hatch(0).legs; }
    public static int widen() { return small(); }
    public static String caught() {
        try { small(); return null; } catch (Throwable thrown) { return thrown.getMessage(); }
    }
}"#;

/// As in the source's `TYPES`.
const TYPES: &str = "Object String CharSequence Serializable byte[] int[] Object[] String[] Bird Öwl 梟 \
                     Flies Flies[] Bird[][] Throwable";

struct App {
    image: Vec<u8>,
    /// A line for each type and a letter for each sample, from a JVM.
    is_instance: String,
}

static APP: LazyLock<App> = LazyLock::new(|| {
    let takers = TYPES.split(' ').enumerate();
    let takers = takers.map(|(index, it)| format!("public static void take{index}({it} it) {{}}"));
    let (folder, output) = build(&SOURCE.replace("TAKERS", &takers.collect::<String>()));
    whole(output);
    let mut java = super::jdk_tool("java");
    java.arg("-Dfile.encoding=UTF-8").arg(folder.path().join("App.java"));
    let is_instance = hotcore_setup::output_of(&mut java).unwrap();
    App { image: std::fs::read(folder.path().join("app.img")).unwrap(), is_instance }
});

thread_local! {
    /// What every native returns.
    static ANSWER: Cell<Result<Value, Error>> = const { Cell::new(Ok(Value::Void)) };
}

const fn native(name: &'static str, descriptor: &'static str) -> Native {
    Native { name, descriptor, function: |_: &mut Call<'_, '_, '_>| ANSWER.get() }
}

const NATIVES: &[Native] = &[
    native("App.bytes", "(Ljava/lang/Object;)[B"),
    native("App.hatch", "(I)LApp$Bird;"),
    native("App.small", "()B"),
];

fn load(image: &'static [u8], natives: &'static [Native]) -> Result<Machine<'static>, Error> {
    let image = Image::parse(image).unwrap();
    let limits = Limits { heap_bytes: 64 << 10, stack_bytes: 4 << 10, ..Limits::default() };
    Machine::load(image, limits, natives, vec![0; Machine::words_needed(&image, &limits)].leak())
}

fn machine() -> Machine<'static> {
    load(&APP.image, NATIVES).unwrap()
}

fn with_console<T>(work: impl FnOnce(&mut Console<'_>) -> T) -> T {
    work(&mut Console { out: &mut String::new(), err: &mut String::new() })
}

fn call(machine: &mut Machine<'_>, name: &str, arguments: &[Value]) -> Result<Value, Error> {
    let entry = machine.entry(&format!("App.{name}")).unwrap();
    with_console(|console| machine.call(entry, arguments, console))
}

fn sample(machine: &mut Machine<'_>, index: i32) -> Option<Handle> {
    let Ok(Value::Object(sample)) = call(machine, "sample", &[Value::Int(index)]) else { panic!() };
    sample
}

#[test]
fn an_argument_is_taken_where_a_jvm_calls_it_an_instance() {
    let (machine, mut taken) = (&mut machine(), String::new());
    let samples: Vec<_> = (0..).map_while(|index| sample(machine, index)).collect();
    for name in (0..TYPES.split(' ').count()).map(|index| format!("take{index}")) {
        assert_eq!(call(machine, &name, &[Value::Object(None)]), Ok(Value::Void));
        taken.extend(samples.iter().map(|&it| match call(machine, &name, &[it.into()]) {
            Ok(_) => 'y',
            Err(Error::WrongArgument(0)) => 'n',
            Err(error) => panic!("{name}: {error}"),
        }));
        taken.push('\n');
    }
    assert_eq!(taken, APP.is_instance);

    let [null, object] = [Value::Object(None), samples[0].into()].map(|it| [Value::Long(0), it]);
    assert_eq!(call(machine, "neverMade", &null), Ok(Value::Void));
    assert_eq!(call(machine, "neverMade", &object), Err(Error::WrongArgument(1)));
    assert_eq!(call(machine, "count", &[]), Ok(Value::Int(2)));
}

/// The ranges are those of the JVM specification, 2.3.
#[test]
fn a_narrow_argument_is_within_its_range() {
    let machine = &mut machine();
    for (index, (least, most)) in
        [(0, 1), (-128, 127), (0, 65535), (-32768, 32767)].into_iter().enumerate()
    {
        for value in [least - 1, least, most, most + 1] {
            let mut arguments = [Value::Int(0); 4];
            arguments[index] = Value::Int(value);
            let fits = (least..=most).contains(&value);
            let expected = fits.then_some(Value::Int(value)).ok_or(Error::WrongArgument(index));
            assert_eq!(call(machine, "narrow", &arguments), expected);
        }
    }
}

#[test]
fn a_native_returns_what_it_declares() {
    let machine = &mut machine();
    let [text, bytes, owl] = [1, 2, 8].map(|index| Value::Object(sample(machine, index)));
    for (entry, native, right, result, wrong) in [
        ("length", "App.bytes", bytes, 1, text),
        ("legs", "App.hatch", owl, 2, bytes),
        ("widen", "App.small", Value::Int(-128), -128, Value::Int(128)),
    ] {
        ANSWER.set(Ok(wrong));
        let refusal = call(machine, entry, &[]);
        assert!(
            matches!(refusal, Err(Error::WrongResult(it)) if it.as_str() == native),
            "{refusal:?}"
        );
        ANSWER.set(Ok(right));
        assert_eq!(call(machine, entry, &[]), Ok(Value::Int(result)));
    }
}

#[test]
fn only_a_throwable_is_thrown_or_printed_as_one() {
    let machine = &mut machine();
    let [text, error] = [1, 12].map(|index| sample(machine, index).unwrap());
    for (object, outcome) in [(text, Err(Error::NotThrowable)), (error, Ok(()))] {
        ANSWER.set(Err(Error::Thrown(object)));
        assert_eq!(call(machine, "caught", &[]).map(drop), outcome);
        assert_eq!(with_console(|console| machine.print_uncaught(object, console)), outcome);
    }
}

#[test]
fn a_result_of_another_class_is_not_printed() {
    let machine = &mut machine();
    let ints = Value::Object(sample(machine, 3));
    for entry in ["App.text", "App.bird"].map(|name| machine.entry(name).unwrap()) {
        assert_eq!(with_console(|it| machine.print(entry, ints, it)), Err(Error::WrongValues));
    }
}

#[test]
fn the_natives_that_make_objects_cannot_be_replaced() {
    for (name, descriptor) in [
        ("hotcore.Machine.newInstance", "(Ljava/lang/Class;)Ljava/lang/Object;"),
        ("java.lang.reflect.Array.newArray", "(Ljava/lang/Class;I)Ljava/lang/Object;"),
        ("java.lang.Object.clone", "()Ljava/lang/Object;"),
    ] {
        let error = load(&APP.image, vec![native(name, descriptor)].leak()).unwrap_err();
        assert_eq!(error.to_string(), format!("the machine's own {name} cannot be replaced"));
    }
}

#[test]
fn a_handle_means_nothing_in_another_machine() {
    let (first, second) = (&mut machine(), &mut machine());
    // Enough to take several blocks of serial numbers.
    for _ in 0..1000 {
        let [ours, theirs] = [&mut *first, second].map(|it| it.new_string("text").unwrap());
        assert_eq!(call(first, "take1", &[theirs.into()]), Err(Error::StaleHandle));
        ANSWER.set(Ok(theirs.into()));
        assert_eq!(call(first, "length", &[]), Err(Error::StaleHandle));
        first.release(theirs);
        assert_eq!(call(first, "take1", &[ours.into()]), Ok(Value::Void));
        first.release(ours);
        second.release(theirs);
    }
}

#[test]
fn an_entry_serves_the_machines_of_its_own_image() {
    let entry = machine().entry("App.count").unwrap();
    assert_eq!(with_console(|it| machine().call(entry, &[], it)), Ok(Value::Int(2)));

    // The same layout and methods, with another constant.
    let mut changed = APP.image.clone();
    let at = changed.windows(4).position(|it| it == b"text").unwrap();
    changed[at] = b'n';
    Image::seal(&mut changed, machine().image().contents()).unwrap();
    for image in [changed, std::fs::read(example("primes.img")).unwrap()] {
        let other = &mut load(image.leak(), &[]).unwrap();
        assert_eq!(with_console(|it| other.call(entry, &[], it)), Err(Error::ForeignEntry));
        let printed = with_console(|it| other.print(entry, Value::Int(2), it));
        assert_eq!(printed, Err(Error::ForeignEntry));
    }
}

#[test]
fn an_array_from_rust_has_its_methods_though_the_program_makes_none() {
    let (folder, output) = build(
        "public class App {
            public static boolean hasWords(Object it) { return it instanceof String[]; }
            public static boolean isNamed(Object it) { return it.toString().startsWith(\"[Ljava\"); }
        }",
    );
    whole(output);
    let image = std::fs::read(folder.path().join("app.img")).unwrap();
    let machine = &mut load(image.leak(), &[]).unwrap();
    let words = machine.new_string_array(["one"].into_iter()).unwrap();
    for entry in ["hasWords", "isNamed"] {
        assert_eq!(call(machine, entry, &[words.into()]), Ok(Value::Int(1)), "{entry}");
    }
}

#[test]
fn a_class_or_a_field_is_refused_by_another_image() {
    let machine = machine();
    let bird = machine.class("App$Bird").unwrap();
    let legs = machine.field(machine.class("App$梟").unwrap(), "legs").unwrap();
    let other = &mut load(std::fs::read(example("primes.img")).unwrap().leak(), &[]).unwrap();
    let text = other.new_string("text").unwrap();
    assert_eq!(other.set_field(text, legs, Value::Int(1)), Err(Error::ForeignClass));
    assert_eq!(other.new_object_array(bird, &[]), Err(Error::ForeignClass));
}

#[test]
fn a_native_that_replaces_its_machine_ends_the_call() {
    let function: fn(&mut Call<'_, '_, '_>) -> _ = |call| {
        *call.machine = machine();
        Ok(Value::Int(1))
    };
    let machine = &mut load(&APP.image, vec![Native { function, ..NATIVES[2] }].leak()).unwrap();
    assert_eq!(call(machine, "widen", &[]), Err(Error::Reentered));
    assert_eq!(call(machine, "count", &[]), Ok(Value::Int(2)));
}

#[test]
fn a_machine_can_be_shared_and_sent_whatever_it_has_been_lent() {
    fn assert_shareable(_: &(impl Send + Sync + std::panic::RefUnwindSafe)) {}
    let (mut context, mut machine) = (Cell::new(7), machine());
    machine.set_context(&mut context);
    assert_shareable(&machine);
    let read = || machine.context::<Cell<i32>>().map(|it| it.get());
    assert_eq!(std::thread::scope(|scope| scope.spawn(read).join().unwrap()), Ok(7));
}
