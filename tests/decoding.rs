//! Real JVMs' heaps, against what the JVMs themselves said of them.
#![cfg_attr(target_os = "none", no_std, no_main)]

use hotcore::heap::{Reached, Tally};
use hotcore::jvm::{Attached, Jvm, OpenError, Storage};
use hotcore::memory::{
    Address, Buffer, ByteOrder, CoreError, CoreFile, Memory, MemoryError, RawMemory, Segment,
    Segments, Span, Window,
};
use hotcore::monitor::{self, Answer, Command, Monitor};
use hotcore::oops::{BasicType, Error, LockState, Value};
use hotcore_fixtures::{
    AMD64_JDK25, PageAligned, Patched, SPARCV9_JDK8, SPARCV9_JDK11, Vm, assert_same_histogram,
    columns,
};

static SPARC_VMS: [&Vm; 2] = [&SPARCV9_JDK8, &SPARCV9_JDK11];
static VMS: [&Vm; 3] = [&SPARCV9_JDK8, &SPARCV9_JDK11, &AMD64_JDK25];

type Text = heapless::String<4096>;

fn run<'c>(
    attached: &Attached<'_>,
    memory: &impl Memory,
    command: Command<'c>,
    out: &mut dyn core::fmt::Write,
) -> Result<Answer, monitor::Error<'c>> {
    let mut tallies = [Tally::EMPTY; 2048];
    Monitor::attached(attached, memory, &mut tallies).run(&command, out, &mut Text::new())
}

/// Why `bytes` do not lead to a JVM.
fn assert_refused(bytes: &[u8], is_expected: impl Fn(OpenError) -> bool) {
    let error = Jvm::open(bytes, &mut Storage::for_snapshot()).map(drop).unwrap_err();
    assert!(is_expected(error), "{error}");
}

/// What `command` prints when the Latin-1 string at `string` starts with `bytes`.
fn with_string(
    attached: &Attached<'_>,
    memory: &Segments<'_>,
    (string, bytes): (Address, &[u8]),
    command: Command<'_>,
) -> Text {
    let vm = attached.vm(memory);
    let value = vm.object(string).unwrap().follow_array("value", BasicType::Byte).unwrap();
    let (patched, mut out) =
        (Patched { memory, at: value.address_of(0).unwrap(), bytes }, Text::new());
    run(attached, &patched, command, &mut out).unwrap();
    out
}

hotcore::tests! {
    /// Each address here has the low half of one that can be read.
    fn no_memory_wraps_an_address_to_32_bits() {
        let words = [1_u64, 2];
        let near = Address::new(words.as_ptr().expose_provenance() as u64);
        let far = near + (1 << 32);
        fn check(memory: &impl Memory, near: Address, far: Address) {
            assert_eq!(memory.load::<u64>(near + 8), Ok(2));
            assert_eq!(memory.load::<u64>(near + 4), Err(MemoryError::Misaligned(near + 4)));
            assert_eq!(memory.load::<u64>(far), Err(MemoryError::Unmapped(far)));
            assert_eq!(memory.probe::<u8>(far), u64::MAX);
            assert_eq!(memory.window(Span::sized(far, 16)).remaining(), 0);
        }
        // Off by four, so that the CPU cannot load a `u64` from it in one instruction.
        let mut aligned = PageAligned([0; 20]);
        let bytes = &mut aligned.0[4..];
        bytes.copy_from_slice(words.map(u64::to_ne_bytes).as_flattened());
        check(&Segments::new(ByteOrder::NATIVE, &[Segment::new(near, bytes)]), near, far);
        check(&Buffer::new(near, ByteOrder::NATIVE, bytes), near, far);
        if usize::BITS == 32 {
            // SAFETY: only `words` is read, since no other address here is a pointer.
            let raw = unsafe { RawMemory::new(ByteOrder::NATIVE) };
            check(&raw, near, far);
            let words_to_the_top = (u64::from(u32::MAX) - near.get()) / 4;
            assert_eq!(raw.window(Span::new(near, far)).remaining() as u64, words_to_the_top);
        }
    }

    fn storage_for_a_huge_heap_is_not_underestimated() {
        let needed = Reached::bytes_needed(Span::sized(Address::NULL, 1 << 37));
        assert_eq!(needed, usize::try_from(1_u64 << 32).unwrap_or(usize::MAX));
    }

    fn histo_equals_the_jvms_own() {
        for jvm in VMS {
            let mut out = heapless::String::<{ 96 << 10 }>::new();
            let answer =
                jvm.attach(|attached, memory| run(attached, memory, Command::Histo, &mut out));
            assert_eq!(answer, Ok(Answer::Whole));
            assert_same_histogram(jvm.text("histogram.txt"), &out);
        }
    }

    fn every_row_of_the_zoo_is_reproduced() {
        for jvm in VMS {
            jvm.attach(|attached, memory| {
                jvm.account().assert_reproduced(|specimen, out| {
                    for command in specimen.commands() {
                        let answer = run(attached, memory, command, out);
                        assert_eq!(answer, Ok(Answer::Whole), "{}", specimen.label);
                    }
                });
            });
        }
    }

    fn fields_found_by_name_have_the_holder_type_and_offset_that_reflection_gave() {
        for jvm in VMS {
            jvm.open(|vm, _| {
                for row in jvm.account().0.lines().filter(|row| row.starts_with("field\t")) {
                    let [_, label, holder, name, java_type, offset, ..] = columns(row);
                    let klass = vm.object(jvm.address_of(label)).unwrap().klass();
                    let field = klass.field(name).unwrap().expect(row);
                    assert!(field.holder().name().unwrap().is(holder), "{row}");
                    assert_eq!(Ok(field.offset()), offset.parse(), "{row}");
                    let signature = field.signature().unwrap().class_name().unwrap();
                    let class = heapless::format!(256; "L{java_type};").unwrap();
                    match field.basic_type().unwrap() {
                        BasicType::Object => {
                            assert!(signature.is(java_type) || signature.is(&class), "{row}")
                        }
                        primitive => assert_eq!(primitive.name(), java_type),
                    }
                }
            });
        }
    }

    fn marks_show_locks_and_displaced_hashes() {
        let mark =
            |jvm: &Vm, label| jvm.open(|vm, _| vm.object(jvm.address_of(label))?.mark()).unwrap();
        for jvm in SPARC_VMS {
            let (hashed, inflated) = (mark(jvm, "hashed"), mark(jvm, "inflated"));
            assert_eq!((hashed.lock, hashed.displaced), (LockState::Unlocked, None));
            assert_eq!(inflated.lock, LockState::Inflated);
            assert!(inflated.displaced.is_some());
            let row = heapless::format!(64; "hash\tinflated\t{}", inflated.hash.unwrap()).unwrap();
            assert!(jvm.account().0.lines().any(|it| it == row));
            assert_eq!((mark(jvm, "owl").hash, mark(jvm, "locked").hash), (None, None));
        }
        let on_stack = mark(&SPARCV9_JDK8, "locked");
        assert!(on_stack.lock == LockState::Locked && on_stack.displaced.is_some());
        assert!(matches!(mark(&SPARCV9_JDK11, "locked").lock, LockState::Biased(_)));
    }

    fn static_fields_are_read_from_mirrors() {
        for jvm in VMS {
            jvm.open(|vm, _| {
                let mice = vm.object(jvm.address_of("enum")).unwrap();
                assert_eq!(mice.get("MICE"), Ok(Value::Object(mice.address())));
                assert!(
                    mice.follow("SEEDS")
                        .unwrap()
                        .follow("name")
                        .unwrap()
                        .expect_string()
                        .unwrap()
                        .is("SEEDS")
                );
                assert!(mice.klass().field("ordinal").unwrap().unwrap().static_value().is_err());

                // The Java specification gives the serialised form of `String` this number.
                let string = vm.object(jvm.address_of("latin1")).unwrap();
                assert_eq!(string.get("serialVersionUID"), Ok(Value::Long(-6849794470754667710)));
                let owl = vm.object(jvm.address_of("owl")).unwrap().klass();
                assert_eq!(owl.mirror().unwrap().address(), jvm.address_of("mirror"));
            });
        }
    }

    fn subtypes_follow_the_java_language() {
        for jvm in VMS {
            jvm.open(|vm, _| {
                let klass_of = |label| vm.object(jvm.address_of(label)).unwrap().klass();
                let named = |name| {
                    let arrays = klass_of("birds").supers().chain(klass_of("matrix").supers());
                    let mut klasses = arrays.chain(vm.klasses()).map(Result::unwrap);
                    klasses.find(|klass| klass.symbol().unwrap().is(name).unwrap()).expect(name)
                };
                for (label, other, expected) in [
                    ("owl", "Zoo$Owl", true),
                    ("owl", "Zoo$Animal", true),
                    ("bird", "Zoo$Owl", false),
                    ("owl", "java/io/Serializable", false),
                    ("latin1", "java/lang/CharSequence", true),
                    ("enum", "java/lang/Comparable", true),
                    ("birds", "[LZoo$Animal;", true),
                    ("birds", "[[J", false),
                    ("birds", "Zoo$Bird", false),
                    ("ints", "java/lang/Cloneable", true),
                    ("ints", "[Ljava/lang/Object;", false),
                    ("matrix", "[Ljava/lang/Object;", true),
                    ("matrix", "[LZoo$Animal;", false),
                ] {
                    let is_subtype = klass_of(label).is_subtype_of(&named(other));
                    assert_eq!(is_subtype, Ok(expected), "{label} {other}");
                }
            });
        }
    }

    fn files_without_a_jvm_are_refused() {
        let snapshot = SPARCV9_JDK8.snapshot;
        assert_refused(b"", |error| error == CoreError::NotElf.into());
        assert_refused(b"JAVA PROFILE 1.0.2", |error| error == CoreError::NotElf.into());
        assert_refused(&snapshot[..100], |error| error == CoreError::CutOff.into());

        // The ELF header alone, with `e_phnum` zero; then with `e_type` that of a program.
        let mut header: [u8; 64] = snapshot[..64].try_into().unwrap();
        header[56..58].fill(0);
        assert_refused(&header, |error| error == OpenError::NoJvm);
        header[17] = 2;
        assert_refused(&header, |error| error == CoreError::NotACore.into());
    }

    fn a_core_cut_off_anywhere_says_so() {
        let snapshot = SPARCV9_JDK8.snapshot;
        for length in (4..22).map(|log| 1 << log).chain([snapshot.len() - 1]) {
            let mut storage = Storage::for_snapshot();
            let mut out = heapless::String::<{ 16 << 10 }>::new();
            let bytes = &snapshot[..length.min(snapshot.len() - 1)];
            let outcome = Jvm::open(bytes, &mut storage)
                .map(|jvm| run(jvm.attached(), jvm.memory(), Command::Histo, &mut out));
            let message = match outcome {
                Ok(Ok(answer)) => {
                    assert_eq!(answer, Answer::Partial);
                    assert_same_histogram(SPARCV9_JDK8.text("histogram.txt"), &out);
                    continue;
                }
                Ok(Err(error)) => heapless::format!(256; "{error}"),
                Err(error) => heapless::format!(256; "{error}"),
            };
            assert!(message.as_ref().unwrap().contains("cut off"), "{length}: {message:?}");
        }
    }

    fn addresses_of_no_object_are_refused() {
        for jvm in SPARC_VMS {
            jvm.attach(|attached, memory| {
                let (owl, low) = (jvm.address_of("owl"), Address::new(0x1000));
                let refused = |memory: &Patched<'_>, at| {
                    let mut out = Text::new();
                    let error = run(attached, memory, Command::Object(at), &mut out).unwrap_err();
                    assert_eq!(out, "");
                    error
                };
                let whole = Patched { memory, at: Address::NULL, bytes: &[] };
                assert_eq!(refused(&whole, low), MemoryError::Unmapped(low + 8).into());
                assert_eq!(refused(&whole, owl + 4), MemoryError::Misaligned(owl + 4).into());
                for at in [Address::NULL, owl + 8, owl + 16] {
                    assert_eq!(refused(&whole, at), Error::NotAnObject(at).into());
                }

                // The elements of a `long[]` that spell a real header.
                let at = jvm.address_of("longs") + 16;
                let bytes = &memory.bytes_from(jvm.address_of("hashed")).unwrap()[..16];
                let forged = Patched { memory, at, bytes };
                assert!(attached.vm(&forged).object(at).is_ok());
                assert_eq!(refused(&forged, at), Error::NotAnObject(at).into());
                assert!(
                    run(attached, memory, Command::Graph { at: owl, dot: true }, &mut Text::new())
                        .is_err()
                );
            });
        }
    }

    fn a_cycle_among_supers_is_an_error() {
        for jvm in VMS {
            jvm.attach(|attached, memory| {
                let (vm, owl) = (attached.vm(memory), jvm.address_of("owl"));
                let klass = |label| vm.object(jvm.address_of(label)).unwrap().klass().address();
                let at = klass("animal") + vm.layout().klass_super();
                let bytes = &memory.byte_order().convert(klass("owl").get()).to_ne_bytes();
                let patched = Patched { memory, at, bytes };
                let vm = attached.vm(&patched);
                let Err(cycle @ Error::SuperCycle(_)) = vm.object(owl).unwrap().get("absent")
                else {
                    panic!("the cycle went unnoticed");
                };
                assert_eq!(
                    run(attached, &patched, Command::Object(owl), &mut Text::new()),
                    Err(cycle.into())
                );
            });
        }
    }

    fn full_tables_name_their_capacity() {
        let core = CoreFile::parse(SPARCV9_JDK8.snapshot).unwrap();
        let full = core.memory(&mut heapless::Vec::<_, 2>::new()).map(drop);
        assert_eq!(full, Err(CoreError::TooManySegments { capacity: 2 }));
        SPARCV9_JDK8.attach(|attached, memory| {
            for (slots, capacity) in [(0, 0), (64, 48)] {
                let (mut tallies, mut out) = ([Tally::EMPTY; 64], Text::new());
                let mut monitor = Monitor::attached(attached, memory, &mut tallies[..slots]);
                let full = monitor.run(&Command::Histo, &mut out, &mut Text::new());
                assert_eq!(full, Err(Error::Full { of: &"classes", capacity }.into()));
                assert_eq!(out, "");
            }
        });
    }

    fn hostile_text_stays_text() {
        let jvm = &SPARCV9_JDK11;
        jvm.attach(|attached, memory| {
            let (vm, owl) = (attached.vm(memory), jvm.address_of("owl"));
            let at = vm.object(owl).unwrap().klass().symbol().unwrap().body().start;
            let (patched, mut out) =
                (Patched { memory, at, bytes: b"\x1b[2J\n\xff\\" }, Text::new());
            run(attached, &patched, Command::Object(owl), &mut out).unwrap();
            assert!(out.starts_with("class: \\u001b[2J\\n\u{fffd}\\\\\nsize"), "{out}");

            let string = jvm.address_of("latin1");
            let out =
                with_string(attached, memory, (string, b"\r\x9b\x07"), Command::Object(string));
            assert!(out.contains("text: \\r\\u009b\\u0007wig café\n"), "{out}");

            let class = vm.object(jvm.address_of("graph.poly.0.class")).unwrap();
            let name = (class.follow("shortName").unwrap().address(), &b"\"];\n&lt;\\"[..]);
            let graph = Command::Graph { at: jvm.address_of("graph.poly"), dot: true };
            let out = with_string(attached, memory, name, graph);
            assert!(out.contains(r#"  0 [label="0 \"];\\n&amp;lt;\\\\"];"#), "{out}");
        });
    }
}
