//! Loading and running an image whose checksum is mended after damage. A fuzz target shares this.

use hotcore::exec::{Console, Handle, Image, Limits, Machine, Native, Value};
use hotcore::monitor::Run;
use std::cell::Cell;

/// A sound image, and calls that take it through most of its code.
pub struct Subject {
    pub bytes: &'static [u8],
    calls: &'static [&'static str],
}

pub const SUBJECTS: [Subject; 3] = [
    // Virtual calls, casts, caught exceptions, array copies and printing.
    Subject {
        bytes: include_bytes!("../../../../tests/images/format-1.img"),
        calls: &["Stored.main"],
    },
    // Arrays, and a stack trace.
    Subject {
        bytes: include_bytes!("../../../../examples/java/primes.img"),
        calls: &["Primes.gaps 200 3", "Primes.gaps -1 2"],
    },
    // Natives, handles and statics.
    Subject {
        bytes: include_bytes!("../../../../examples/java/lights.img"),
        calls: &["Lights.tick", "Lights.tick", "Lights.tick", "Lights.tick", "Lights.report"],
    },
];

/// What lies on both sides of the machine's memory, and must stay there.
static FENCE: [u64; 8192] = [0x5a5a_5a5a_5a5a_5a5a; _];

thread_local!(static KEPT: Cell<Option<Handle>> = const { Cell::new(None) });

impl Subject {
    /// Its bytes, with these numbers at these offsets, and a checksum that fits.
    pub fn damaged(&self, patches: impl IntoIterator<Item = (usize, u32)>) -> Vec<u8> {
        let mut bytes = self.bytes.to_vec();
        for (at, value) in patches {
            bytes[at..at + 4].copy_from_slice(&value.to_be_bytes());
        }
        let word = |index: usize| u64::from_be_bytes(bytes.as_chunks().0[index]);
        let mut contents = *Image::parse(self.bytes).unwrap().contents();
        let (objects, roots) = (&mut contents.objects, &mut contents.roots);
        [objects.start, objects.end, contents.program, roots.class_klass] =
            [3, 4, 5, 6].map(word).map(hotcore::memory::Address::new);
        [roots.mirror_klass_offset, roots.mirror_array_klass_offset, roots.mirror_size_offset] =
            [7, 8, 9].map(word);
        Image::seal(&mut bytes, &contents).unwrap();
        bytes
    }

    /// All that its calls print when `bytes` stand for it, or why those are refused.
    ///
    /// What comes after `loaded` is called may never end, as any Java program may not.
    pub fn run(
        &self,
        bytes: &[u8],
        collects_always: bool,
        loaded: impl FnOnce(),
    ) -> Result<String, String> {
        let image = Image::parse(bytes).map_err(|error| error.to_string())?;
        let limits =
            Limits { heap_bytes: 16 << 10, stack_bytes: 4 << 10, handles: 32, collects_always };
        let mut memory = [FENCE.to_vec(), vec![0; Machine::words_needed(&image, &limits)]].concat();
        let end = memory.len();
        memory.extend(FENCE);
        KEPT.set(None);
        let machine = Machine::load(image, limits, &NATIVES, &mut memory[FENCE.len()..end]);
        let outcome = machine.map_err(|error| error.to_string()).map(|mut machine| {
            loaded();
            let (mut out, mut err) = (String::new(), String::new());
            for call in self.calls {
                let run = Run::parse(call.split(' ')).unwrap();
                run.execute(&mut machine, &mut Console { out: &mut out, err: &mut err });
            }
            out + &err
        });
        assert!(memory.starts_with(&FENCE) && memory.ends_with(&FENCE), "it wrote outside");
        outcome
    }
}

const NATIVES: [Native; 5] = [
    Native {
        name: "Lights.log",
        descriptor: "(Ljava/lang/String;I)V",
        function: |call| {
            let text = call.object(0)?;
            let text = call.machine.inspect(text, |it| it.expect_string().map(|it| it.to_string()));
            writeln!(call.console.out, "{:?} {}", text?, call.int(1)?)?;
            Ok(Value::Void)
        },
    },
    Native { name: "Lights.setLamps", descriptor: "(I)V", function: |_| Ok(Value::Void) },
    Native { name: "Lights.lamps", descriptor: "()I", function: |_| Ok(Value::Int(1)) },
    Native {
        name: "Lights.keep",
        descriptor: "(Ljava/lang/Object;)V",
        function: |call| {
            let object = call.object(0)?;
            KEPT.set(Some(call.machine.keep(object)?));
            Ok(Value::Void)
        },
    },
    Native {
        name: "Lights.kept",
        descriptor: "()Ljava/lang/Object;",
        function: |_| Ok(Value::Object(KEPT.get())),
    },
];
