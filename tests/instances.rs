//! `instances`, with class names as users type them.
#![cfg_attr(target_os = "none", no_std, no_main)]

use hotcore::heap::Tally;
use hotcore::monitor::{Answer, Command, Error, Monitor};
use hotcore_fixtures::AMD64_JDK25 as JVM;

type Text = heapless::String<{ 64 << 10 }>;

/// Gives `check` the answer and the output for each name.
fn for_each<'n>(names: &[&'n str], mut check: impl FnMut(&str, Result<Answer, Error<'n>>, &str)) {
    JVM.attach(|attached, memory| {
        for &name in names {
            let (mut tallies, mut out) = ([Tally::EMPTY; 2048], Text::new());
            let mut monitor = Monitor::attached(attached, memory, &mut tallies);
            let answer = monitor.run(&Command::Instances(name), &mut out, &mut Text::new());
            check(name, answer, &out);
        }
    });
}

hotcore::tests! {
    fn each_spelling_finds_as_many_objects_as_the_jvm_counted() {
        let mut words = JVM.text("histogram.txt").split_whitespace();
        let lambda = words.find(|it| it.starts_with("Variety$$Lambda/")).unwrap();
        for names in [
            &["java.util.HashMap$Node", "java/util/HashMap$Node", "java.util.HashMap.Node"][..],
            &["java.lang.Module", "Ljava/lang/Module;"],
            &["[I", "int[]"],
            &["[[J", "long[][]"],
            &["[Ljava.lang.Object;", "[Ljava/lang/Object;", "java.lang.Object[]"],
            &["[LZoo$Bird;", "Zoo$Bird[]", "Zoo.Bird[]"],
            &[lambda],
        ] {
            let mut rows = JVM.text("histogram.txt").lines().map(str::split_whitespace);
            let mut row = rows.find(|row| row.clone().nth(3) == Some(names[0])).unwrap();
            let count = row.nth(1).unwrap().parse::<usize>().unwrap();
            for_each(names, |name, answer, out| {
                assert_eq!((answer, out.lines().count()), (Ok(Answer::Whole), count), "{name}");
            });
        }
    }

    fn an_interface_or_abstract_class_has_the_objects_of_its_subtypes() {
        let counted = |class: &&str| {
            let mut rows = JVM.text("histogram.txt").lines().map(str::split_whitespace);
            let mut row = rows.find(|row| row.clone().nth(3) == Some(class)).unwrap();
            row.nth(1).unwrap().parse::<usize>().unwrap()
        };
        for (name, subtypes) in [
            ("java.util.concurrent.ConcurrentMap", &["java.util.concurrent.ConcurrentHashMap"][..]),
            ("java.lang.AbstractStringBuilder", &["java.lang.StringBuilder"]),
            // A concrete class has only its own, though it has subclasses with objects.
            ("java.util.HashMap", &["java.util.HashMap"]),
        ] {
            for_each(&[name], |name, answer, out| {
                let expected = (Ok(Answer::Whole), subtypes.iter().map(counted).sum());
                assert_eq!((answer, out.lines().count()), expected, "{name}");
            });
        }
    }

    fn a_known_type_may_have_no_objects() {
        for_each(&["Zoo", "Zoo[]", "[[LZoo;", "float[][][]"], |name, answer, out| {
            assert_eq!((answer, out), (Ok(Answer::Whole), ""), "{name}");
        });
    }

    fn a_misspelt_name_is_an_error() {
        let names = ["Zoo$Cat[]", "[LZoo$Cat;", "[LZoo$Bird", "[X", "[L", "[", "[]", "", "int", "Zoo$"];
        for_each(&names, |name, answer, out| {
            assert_eq!((answer, out), (Err(Error::NoSuchClass(name)), ""));
        });
    }
}
