//! The library on the stored snapshots of real JVMs.

use std::collections::{BTreeSet, HashMap};
use std::thread;

use hotcore::heap::HeapError;
use hotcore::memory::{Address, Segments};
use hotcore::monitor::{Answer, Command};
use hotcore::oops::{Error, Klass, Mirrored, Object, Value};
use hotcore_fixtures::{AMD64_JDK17, AMD64_JDK25, SPARCV9_JDK8, SPARCV9_JDK11};
use hotcore_host::{Jvm, Source};

fn sources() -> [Source; 4] {
    [&SPARCV9_JDK8, &SPARCV9_JDK11, &AMD64_JDK17, &AMD64_JDK25]
        .map(|vm| Source::new(format!("../tests/vms/{}/snapshot.xz", vm.name)))
}

fn for_each_object(jvm: &Jvm, mut each: impl FnMut(Object<'_, Segments<'_>>) -> Result<(), Error>) {
    let vm = jvm.vm();
    let walked = jvm.heap().walk::<_, _, HeapError>(&vm, &mut |object, _| each(object));
    assert!(walked.unwrap().is_nothing());
}

/// An object's references and their offsets, read field by field as `hotcore object` does.
fn decoded(object: Object<'_, Segments<'_>>) -> Result<BTreeSet<(u64, Address)>, Error> {
    let mut values = Vec::new();
    if let Some(array) = object.as_array()? {
        for index in 0..array.len() {
            values.push((array.offset_of(index), array.get(index)?));
        }
    }
    let mut holders: Vec<_> = object.klass().supers().map(|it| (it, false)).collect();
    if let Some(Mirrored::Klass(klass)) = object.mirrored()? {
        holders.push((Ok(klass), true));
    }
    for (holder, statics) in holders {
        for field in holder?.fields()?.map(Result::unwrap).filter(|it| it.is_static() == statics) {
            let at = object.address() + field.offset();
            values.push((field.offset(), object.vm().value(at, field.basic_type()?)?));
        }
    }
    let references = values.into_iter().filter_map(|(offset, value)| match value {
        Value::Object(target) => Some((offset, target.non_null()?)),
        _ => None,
    });
    Ok(references.collect())
}

#[test]
fn every_object_lists_the_references_that_its_fields_hold() {
    for source in sources() {
        let (jvm, mut bound, mut all) = (source.open().unwrap(), HashMap::new(), 0);
        for_each_object(&jvm, |object| {
            let (klass, mut listed) = (object.klass(), Vec::new());
            let references = (*bound.entry(klass.address()).or_insert_with(|| klass.references()))?;
            references.for_each(object.vm(), object.address(), |it| {
                listed.push((it.offset, it.target))
            })?;
            listed.sort_unstable();
            assert_eq!(listed, Vec::from_iter(decoded(object)?), "{jvm:?} {object:?}");
            all += listed.len();
            Ok(())
        });
        assert!(all > 10_000, "{jvm:?} has {all} references");
    }
}

/// `Serializable` has more classes than a search binds, and the others fewer.
#[test]
fn instances_are_those_that_a_plain_walk_finds() {
    for source in sources() {
        let jvm = source.open().unwrap();
        let vm = jvm.vm();
        for name in ["java.lang.String", "java.util.Map", "java.io.Serializable"] {
            let wanted: Klass<'_, _> = vm.find_klass(name).unwrap().unwrap();
            let (mut expected, mut out) = (String::new(), String::new());
            for_each_object(&jvm, |object| {
                if vm.klass(object.klass().address())?.is_subtype_of(&wanted)? {
                    expected += &format!("{}\n", object.address());
                }
                Ok(())
            });
            let answer = source.run(&Command::Instances(name), &mut out, &mut String::new());
            assert!(answer.unwrap() == Answer::Whole && out == expected, "{jvm:?} {name}");
        }
    }
}

#[test]
fn a_jvm_and_an_error_can_go_to_another_thread() {
    let jvm = sources()[0].open().unwrap();
    let count = move || jvm.histogram().unwrap().classes.iter().map(|it| it.instances()).sum();
    assert_eq!(thread::spawn(count).join().ok(), Some(28_911_u64));

    let open = || Ok::<_, Box<dyn std::error::Error + Send + Sync>>(hotcore_host::open("absent")?);
    let error = thread::spawn(open).join().unwrap().unwrap_err();
    assert!(error.to_string().starts_with("absent: No such file"), "{error}");
}
