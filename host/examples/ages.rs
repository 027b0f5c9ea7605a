//! Prints the age of each animal in a heap.

use hotcore::oops::{Error, Object};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let source = std::env::args().nth(1).ok_or("name a core, a snapshot or a process")?;
    let jvm = hotcore_host::open(source)?;
    let vm = jvm.vm();

    // Look each name up once.
    let klass = vm.find_klass("Zoo$Animal")?.ok_or("the class is not loaded")?;
    let (animal, age) = (klass.bind()?, klass.bind_field::<i32>("age")?);

    // From here on, no name is compared.
    let mut visit = |object: Object<'_, _>, _size| {
        if object.is_a(&animal)? {
            println!("{} {} {}", object.address(), object.klass().name()?, object.read(&age)?);
        }
        Ok::<(), Error>(())
    };
    let skipped = jvm.heap().walk::<_, _, Box<dyn std::error::Error>>(&vm, &mut visit)?;
    if !skipped.is_nothing() {
        eprintln!("warning: {}", skipped.explain(&vm, &jvm.heap()));
    }
    Ok(())
}
