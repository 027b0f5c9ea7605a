//! Damage to a collection gives the entries before it, and a partial answer.

use hotcore::memory::{Address, Memory, Segments};
use hotcore::monitor::{Answer, Command, Format, Monitor};
use hotcore::oops::{BasicType, Object, Value};
use hotcore_fixtures::SPARCV9_JDK8;

use super::damaged::{Damaged, Patch};

type Undamaged<'v> = Object<'v, Segments<'v>>;

/// Stores 32 bits in the system properties. Returns how many lines their value has, and the warning.
fn printed(damage: impl Fn(Undamaged<'_>) -> (Address, u32)) -> (usize, heapless::String<256>) {
    SPARCV9_JDK8.attach(|attached, memory| {
        let vm = attached.vm(memory);
        let system = vm.find_klass("java.lang.System").unwrap().unwrap();
        let properties = system.field("props").unwrap().unwrap().static_value();
        let Ok(Value::Object(properties)) = properties else { panic!("no properties") };
        let (at, value) = damage(vm.object(properties).unwrap());
        let patches = [Patch { at, size: 4, value: value.into() }];
        let memory = Damaged::new(*memory, &patches, SPARCV9_JDK8.snapshot);
        let command = Command::parse(["value", "java.lang.System.props", "--all"]).unwrap();
        let [json, text] = [Format::Json, Format::Text].map(|format| {
            let (mut out, mut notes) = (heapless::String::<8192>::new(), heapless::String::new());
            let mut monitor = Monitor::attached(attached, &memory, &mut []);
            assert_eq!(monitor.run_as(&command, format, &mut out, &mut notes), Ok(Answer::Partial));
            (out.lines().count(), notes)
        });
        assert_eq!((json.0, &json.1), (1, &text.1));
        text
    })
}

fn place(object: Undamaged<'_>, name: &str) -> Address {
    object.address() + object.klass().field(name).unwrap().unwrap().offset()
}

/// The first entry, and the bits that refer to it.
fn first_entry(map: Undamaged<'_>) -> (Undamaged<'_>, u32) {
    let table = map.follow_array("table", BasicType::Object).unwrap();
    let bin = (0..table.len()).rfind(|&bin| table.reference(bin).unwrap().is_some()).unwrap();
    let bits = map.vm().memory().load(table.address_of(bin).unwrap()).unwrap();
    (table.reference(bin).unwrap().unwrap(), bits)
}

pub fn damaged_map() {
    let (lines, warning) = printed(|map| (place(first_entry(map).0, "next"), first_entry(map).1));
    assert!(lines == 2 && warning.ends_with("its links form a cycle\n"), "{warning}");

    let (lines, warning) = printed(|map| (place(map, "count"), 3));
    assert!(lines == 4 && warning.ends_with("its size and its entries differ\n"), "{warning}");

    let (all, warning) = printed(|map| (place(map, "count"), u32::MAX >> 1));
    assert!(all > 40 && warning.ends_with("its size and its entries differ\n"), "{warning}");

    let (lines, _) = printed(|map| (place(first_entry(map).0, "value"), 1));
    assert_eq!(lines, all);
}
