//! Declarations and const tables, against the tables that two real SPARC JVMs exported.
#![cfg_attr(target_os = "none", no_std, no_main)]

use hotcore::config::tables::{AMD64_11, AMD64_27, SPARC_8, SPARC_11};
use hotcore::config::{
    Arch, Bound, Cause, Declaration, Get, Layout, Required, RowKind, Tables, TypeName,
};
use hotcore::memory::{ByteOrder, Segments};
use hotcore::monitor::{Attached, OpenError, TableInUse};
use hotcore::oops::AttachError;
use hotcore_fixtures::{SPARCV9_JDK8, SPARCV9_JDK11, Vm, columns};

static VMS: [&Vm; 2] = [&SPARCV9_JDK8, &SPARCV9_JDK11];
const NO_MEMORY: Segments = Segments::new(ByteOrder::Big, &[]);

type Text = heapless::String<{ 128 << 10 }>;

hotcore::declarations! {
    struct Mine {
        heap_address = address "Universe::_collectedHeap" as "CollectedHeap*";
        heap = value "Universe::_collectedHeap" as "CollectedHeap*";
        shift = value "CompressedOops::_shift" | "Universe::_narrow_oop._shift" as "int";
        superclass = offset "Klass::_super" as "Klass*";
        anchor = size "JavaFrameAnchor";
        flushed = constant "JavaFrameAnchor::flushed", required on Sparc;
        compressed = flag "UseCompressedOops";
        absent = offset "Klass::_absent", optional;
    }
}

hotcore::declarations! {
    struct Anchors {
        last_fp = offset "JavaFrameAnchor::_last_Java_fp" as "intptr_t*", required on Amd64;
        flags = offset "JavaFrameAnchor::_flags" as "int", required on Sparc;
    }
}

hotcore::declarations! {
    struct Young {
        value = value "ParallelScavengeHeap::_young_gen" as "PSYoungGen*", optional;
        offset = offset "ParallelScavengeHeap::_young_gen" as "PSYoungGen*", optional;
        top = offset "MutableSpace::_top" as "HeapWord*";
    }
}

fn exported(jvm: &Vm) -> Tables<'static> {
    Tables::parse(jvm.text("vmstructs.tsv")).unwrap()
}

/// A number in `vmstructs.tsv`, read without the parser under test.
fn number(jvm: &Vm, name: &str, column: usize) -> u64 {
    let row = jvm.text("vmstructs.tsv").lines().map(columns).find(|row| row[1] == name);
    let text = row.expect(name)[column];
    text.strip_prefix("0x")
        .map_or_else(|| text.parse(), |hex| u64::from_str_radix(hex, 16))
        .unwrap()
}

hotcore::tests! {
    fn declared_addresses_and_values_are_the_vms() {
        for jvm in VMS {
            let mine = jvm.attach(|attached, memory| {
                Mine::bind(Arch::Sparc, attached.tables(), memory).unwrap()
            });
            assert_eq!(mine.heap_address().get(), number(jvm, "Universe::_collectedHeap", 3));
            assert_eq!(mine.heap(), number(jvm, "Universe::_collectedHeap", 4));
            assert_eq!(mine.shift(), number(jvm, "Universe::_narrow_oop._shift", 4));
            assert_eq!(mine.superclass(), number(jvm, "Klass::_super", 3));
            assert_eq!(mine.anchor(), number(jvm, "JavaFrameAnchor", 3));
            assert_eq!(mine.flushed(), Ok(number(jvm, "JavaFrameAnchor::flushed", 3)));
            assert_eq!(mine.compressed(), number(jvm, "UseCompressedOops", 3));
            assert!(mine.absent().is_err());
        }
    }

    fn a_wrong_declaration_names_the_field_and_the_cause() {
        let (tables, types) = (exported(&SPARCV9_JDK11), &["int"][..]);
        for (name, get, cause) in [
            ("Klass::_absent", Get::Offset, Cause::Missing(Arch::Sparc)),
            ("Klass::_super", Get::Offset, Cause::WrongType { declared: types, found: TypeName::new("Klass*") }),
            ("Universe::_narrow_oop._shift", Get::Offset, Cause::IsStatic),
            ("JavaFrameAnchor::_flags", Get::Value, Cause::IsNotStatic),
            ("JavaFrameAnchor::_flags", Get::Address, Cause::IsNotStatic),
        ] {
            let list =
                [Declaration { name, aliases: &[], types, get, required: Required::Everywhere }];
            let error = Bound::bind(&list, Arch::Sparc, &tables, &NO_MEMORY).unwrap_err();
            assert_eq!((error.name, error.cause), (name, cause));
            assert!(heapless::format!(256; "{error}").unwrap().starts_with(name));
        }
    }

    fn an_entry_can_be_required_on_one_architecture() {
        let (flags, fp) = ("JavaFrameAnchor::_flags", "JavaFrameAnchor::_last_Java_fp");
        for (name, only) in [(flags, Arch::Sparc), (fp, Arch::Amd64)] {
            let declared = Anchors::DECLARATIONS.iter().find(|it| it.name == name).unwrap();
            assert!(Arch::ALL.iter().all(|&arch| declared.required.on(arch) == (arch == only)));
        }
        for jvm in VMS {
            let anchors = Anchors::bind(Arch::Sparc, &exported(jvm), &NO_MEMORY).unwrap();
            assert_eq!(anchors.flags(), Ok(number(jvm, flags, 3)));
            assert!(anchors.last_fp().is_err());
            let error = Anchors::bind(Arch::Amd64, &exported(jvm), &NO_MEMORY).unwrap_err();
            assert_eq!((error.name, error.cause), (fp, Cause::Missing(Arch::Amd64)));
        }
        let error = Anchors::bind(Arch::Sparc, &AMD64_11.tables(), &NO_MEMORY).unwrap_err();
        assert_eq!((error.name, error.cause), (flags, Cause::Missing(Arch::Sparc)));
    }

    fn a_field_may_become_atomic_or_stop_being_static() {
        let new = Young::bind(Arch::Amd64, &AMD64_27.tables(), &NO_MEMORY).unwrap();
        let top = AMD64_27.row(RowKind::Offset, "MutableSpace::_top").unwrap();
        assert_eq!((top.detail, top.number), ("Atomic<HeapWord*>", new.top()));
        assert!(new.offset().is_ok() && new.value().is_err());
        let old = SPARCV9_JDK11.attach(|it, memory| Young::bind(Arch::Sparc, it.tables(), memory).unwrap());
        assert!(old.offset().is_err() && old.value().is_ok());
    }

    fn flags_are_written_as_they_were_read() {
        for (line, number) in [
            ("flag\tA\tbool\ttrue", 1),
            ("flag\tA\tintx\t-1", u64::MAX),
            ("flag\tA\tuintx\t18446744073709551615", u64::MAX),
            ("flag\tA\t\t-1", u64::MAX),
            ("flag\tA\tdouble\t12.500000", 0),
            ("flag\tA\tccstr\t", 0),
            ("flag\tA\tccstr\t007", 0),
            ("flag\tA\tccstrlist\tgröße\\n# 2", 0),
        ] {
            let row = Tables::parse(line).unwrap().rows().next().unwrap();
            assert_eq!((&*heapless::format!(64; "{row}").unwrap(), row.number), (line, number));
        }
        for line in ["flag\tA\tccstr\t\x1b[2J", "flag\tA\tccstr\t\u{202e}", "flag\tA\tbool\tyes"] {
            assert!(Tables::parse(line).is_err(), "{line}");
        }
        let (get, required) = (Get::Flag, Required::Nowhere);
        let list = [Declaration { name: "A", aliases: &[], types: &[], get, required }];
        let tables = Tables::parse("flag\tA\tccstr\t1").unwrap();
        assert_eq!(Bound::bind(&list, Arch::Sparc, &tables, &NO_MEMORY).unwrap_err().cause, Cause::NotWhole);
    }

    fn a_vm_that_flattens_values_is_refused() {
        let rows = SPARCV9_JDK11.text("vmstructs.tsv");
        let text: Text = heapless::format!("{rows}flag\tUseArrayFlattening\tbool\ttrue").unwrap();
        SPARCV9_JDK11.attach(|_, memory| {
            let refused = Attached::to(Arch::Sparc, Tables::parse(&text).unwrap(), memory);
            assert_eq!(refused.unwrap_err(), OpenError::Attach(AttachError::FlatValues));
        });
    }

    fn a_const_table_fits_its_own_build_alone() {
        for (jvm, own, other) in [(VMS[0], SPARC_8, SPARC_11), (VMS[1], SPARC_11, SPARC_8)] {
            let tables = exported(jvm);
            assert_eq!(own.verify(&tables), Ok(()));
            assert!(other.verify(&tables).is_err() && AMD64_11.verify(&tables).is_err());
            assert_eq!(
                Ok(Layout::from_const(&own)),
                Layout::bind(Arch::Sparc, &tables, &NO_MEMORY)
            );
            jvm.attach(|attached, _| {
                assert!(matches!(attached.table_in_use(), TableInUse::Const(_)))
            });
        }
    }

    fn another_build_of_a_release_is_read_with_its_own_tables() {
        let row = "JavaFrameAnchor::_flags\tint\t";
        let (before, after) = SPARCV9_JDK11.text("vmstructs.tsv").split_once(row).unwrap();
        let text: Text = heapless::format!("{before}{row}1{after}").unwrap();
        let tables = Tables::parse(&text).unwrap();
        SPARCV9_JDK11.attach(|_, memory| {
            let attached = Attached::to(Arch::Sparc, tables, memory).unwrap();
            let TableInUse::OwnAfterMismatch(_, mismatch) = attached.table_in_use() else {
                panic!("the other build went unnoticed");
            };
            assert_eq!(
                (mismatch.expected.name, mismatch.found),
                ("JavaFrameAnchor::_flags", Some(116))
            );
            assert_eq!(attached.vm(memory).layout().anchor_flags(), Ok(116));
        });
    }

    fn tables_read_the_same_however_an_editor_saved_them() {
        let clean = SPARCV9_JDK8.text("vmstructs.tsv");
        assert_eq!(exported(&SPARCV9_JDK8).rows().count(), clean.lines().count());
        assert!(clean.contains("\t\n"));
        for (start, trimmed, end) in [("", "", "\r\n"), ("\u{feff}", "", "\n"), ("", "\t", "\n")] {
            let mut text = Text::new();
            let lines = clean
                .lines()
                .flat_map(|line| [line.trim_end_matches(|it| trimmed.contains(it)), end]);
            core::iter::once(start).chain(lines).for_each(|part| text.push_str(part).unwrap());
            assert!(Tables::parse(&text).unwrap().rows().eq(exported(&SPARCV9_JDK8).rows()));
        }
        assert_eq!(Tables::parse("type\toop\t\t8\ntype oop 8\n").unwrap_err().line, 2);
        assert!(Tables::parse("").unwrap().find(RowKind::Type, "oop").is_none());
    }
}
