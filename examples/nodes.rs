//! Reads a node of a real JVM, and computes with its constant.
#![no_std]
#![no_main]

use hotcore::config::tables::SPARC_11;
use hotcore::jvm::{Jvm, Storage};
use hotcore::kind::integer::{Integer, Word};
use hotcore::node::NodeClass;
use hotcore::{memory::Address, oops::Error, println, rt};

/// The node for `n - 1`, in the graph that Graal made of `fib(n)` on a SPARC JVM.
const NODE: Address = Address::new(0x7bf82a978);

hotcore::entry!(|| run().map(|()| 0).expect("a sound heap"));

fn run() -> Result<(), Error> {
    // Take the offsets from a const table, and put the snapshot at the JVM's own addresses.
    let (snapshot, mut storage) = (rt::image().expect("an image"), Storage::for_snapshot());
    let jvm = Jvm::open_as(&SPARC_11, snapshot, &mut storage).expect("that build of JDK 11");
    let jvm = jvm.mapped().expect("a free MMU context");

    // Follow raw pointers from the header to the klass, and on to the node class.
    let vm = jvm.vm();
    let node = vm.object(NODE)?;
    println!("{} is {}", node.klass().name()?, NodeClass::of(&node)?.short_name()?);

    // Add the node's constant to the smallest int, with the bits and flags of SPARC's WORD.
    let constant = node.follow("y")?.follow("value")?;
    let bits: i64 = constant.read(&constant.klass().bind_field("primitive")?)?;
    let (sum, codes) = Word(0x8000_0000).add(Word(bits as u32));
    println!("0x80000000 + {bits} = {:#x}, icc {}", sum.0, codes.icc);
    Ok(())
}
