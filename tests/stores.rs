//! A store into a space takes only what Java's own would, and stays inside its object.
#![cfg_attr(target_os = "none", no_std, no_main)]

use hotcore::define::{ClassSpec, Copier, DefineError, Forward, Graphs, NodeSpec, Reach, Space};
use hotcore::memory::{Address, Buffer, ByteOrder};
use hotcore::oops::{BasicType, Encoding, Error, Value};

type Own<'a> = Space<Buffer<'a>>;
type Bytes = [u8; 64 << 10];

const WRONG_CLASS: Result<(), DefineError> =
    Err(DefineError::Invalid("the object is not of the declared class"));

/// Every space has the same addresses.
fn space(bytes: &mut Bytes) -> Own<'_> {
    let buffer = Buffer::new(Address::new(0x40_0000), ByteOrder::Big, bytes);
    Space::in_buffer(buffer, 48 << 10, Encoding::WIDE).unwrap()
}

/// A class whose only field is `it`.
fn holder(space: &mut Own<'_>, descriptor: &str) -> Result<Address, DefineError> {
    space.class(ClassSpec { fields: &[("it", descriptor)], ..ClassSpec::new("Holder") })
}

hotcore::tests! {
    /// The rules are those of `aastore`, in chapter 6 of the JVM specification.
    fn a_field_or_element_takes_the_subtypes_of_its_class() -> Result<(), DefineError> {
        let mut bytes = [0; _];
        let space = &mut space(&mut bytes);
        let flies = space.class(ClassSpec::interface("zoo/Flies"))?;
        let bird = space.class(ClassSpec::new("I"))?;
        let owl = ClassSpec { superclass: Some(bird), interfaces: &[flies], ..ClassSpec::new("zoo/Owl") };
        let (owl, ints) = (space.class(owl)?, space.primitive_array_klass(BasicType::Int)?);
        let [birds, owls, fliers, rows] = [bird, owl, flies, ints].map(|it| space.array_klass(it).unwrap());
        let objects = space.array_klass(space.object_klass())?;
        let [a_bird, an_owl] = [bird, owl].map(|klass| space.instance(klass, &[]).unwrap());
        let arrays = [birds, owls, ints, rows].map(|klass| space.array(klass, 1).unwrap());

        // For a bird, an owl, and arrays of birds, owls, ints and arrays of ints.
        for (descriptor, klass, answers) in [
            ("Ljava/lang/Object;", space.object_klass(), "yyyyyy"),
            ("Ljava/lang/Cloneable;", space.built_in("java/lang/Cloneable").unwrap(), "nnyyyy"),
            ("LI;", bird, "yynnnn"),
            ("Lzoo.Owl;", owl, "nynnnn"),
            ("Lzoo/Flies;", flies, "nynnnn"),
            ("[LI;", birds, "nnyynn"),
            ("[Lzoo/Flies;", fliers, "nnnynn"),
            ("[Ljava/lang/Object;", objects, "nnyyny"),
            ("[I", ints, "nnnnyn"),
            ("[[I", rows, "nnnnny"),
        ] {
            let (fields, statics) = (&[("it", descriptor)], &[("shared", descriptor)]);
            let class = space.class(ClassSpec { fields, statics, ..ClassSpec::new("Holder") })?;
            let (object, slot, array) = (space.instance(class, &[])?, space.slot(class, "it")?, space.array_klass(klass)?);
            let array = space.array(array, 1)?;
            let values = [a_bird, an_owl].into_iter().chain(arrays).zip(answers.bytes());
            for (at, answer) in values.chain([(Address::NULL, b'y')]) {
                let (value, before) = (Value::Object(at), space.vm().object(object)?.get("it")?);
                let outcomes = [
                    space.set(object, "it", value),
                    space.set_slot(object, slot, value),
                    space.set_static(class, "shared", value),
                    space.set_element(array, 0, value),
                    space.instance(class, &[("it", value)]).map(drop),
                ];
                let (outcome, after) = if answer == b'y' { (Ok(()), value) } else { (WRONG_CLASS, before) };
                assert_eq!(outcomes, [outcome; 5], "{at} in {descriptor}");
                assert_eq!(space.vm().object(object)?.get("it")?, after);
            }
        }
        Ok(())
    }

    fn an_edge_leads_to_a_node() -> Result<(), DefineError> {
        let mut bytes = [0; _];
        let space = &mut space(&mut bytes);
        let text = space.string("no node")?;
        let mut graphs = Graphs::new(space)?;
        let negate = graphs.class(NodeSpec { inputs: &["value"], ..NodeSpec::new("NegateNode") })?;
        let graph = graphs.graph("g")?;
        assert_eq!(graphs.add(graph, negate, &[("value", Value::Object(text))]).map(drop), WRONG_CLASS);
        assert_eq!(graphs.list(&[text]).map(drop), WRONG_CLASS);
        Ok(())
    }

    fn a_slot_of_another_space_is_refused() -> Result<(), DefineError> {
        let mut bytes = [[0; _]; 2];
        let [first, second] = &mut bytes.each_mut().map(space);
        let (wide, narrow) = (holder(first, "J")?, holder(second, "B")?);
        assert_eq!(wide, narrow);
        let object = second.instance(narrow, &[])?;
        let refusal = second.set_slot(object, first.slot(wide, "it")?, Value::Long(-1));
        assert_eq!(refusal, Err(DefineError::Invalid("the slot is of another space")));
        Ok(())
    }

    /// A mirror's first field is a klass pointer, so the decoder takes its inside for an object.
    fn the_inside_of_an_object_is_no_object() -> Result<(), DefineError> {
        let mut bytes = [0; _];
        let space = &mut space(&mut bytes);
        let klass = holder(space, "Ljava/lang/Object;")?;
        let (inside, object) = (space.mirror(klass)? + 8, space.instance(klass, &[])?);
        assert_eq!(space.vm().object(inside)?.klass().address(), klass);
        let outcomes = [
            space.set(inside, "it", Value::Object(object)),
            space.set(object, "it", Value::Object(inside)),
            space.set_hash(inside, 1),
            space.set_node_class(klass, inside),
        ];
        assert_eq!(outcomes, [Err(Error::NotAnObject(inside).into()); 4]);
        Ok(())
    }

    fn a_copier_that_is_given_a_second_vm_keeps_each_field_to_its_type() -> Result<(), DefineError> {
        let mut bytes = [[0; _]; 3];
        let [first, second, target] = &mut bytes.each_mut().map(space);
        let (narrow, wide) = (holder(first, "B")?, holder(second, "J")?);
        let one = first.instance(narrow, &[])?;
        let [_, other] = [(); 2].map(|()| second.instance(wide, &[("it", Value::Long(-1))]).unwrap());

        let (first, second) = (first.vm(), second.vm());
        let (mut table, mut work) = ([Forward::EMPTY; 32], [Address::NULL; 16]);
        let mut copier = Copier::new(target, &mut table, &mut work, |_: Reach<'_, Buffer<'_>>| Ok(true));
        copier.copy(first.object(one)?)?;
        let refusal = copier.copy(second.object(other)?);
        assert_eq!(refusal, Err(DefineError::Invalid("the value is not of the field's type")));
        Ok(())
    }
}
