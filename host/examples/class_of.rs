//! Prints the class of an object: `class_of SOURCE ADDRESS`.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let args: Vec<String> = std::env::args().collect();
    let [_, source, address] = &args[..] else { return Err("give a core and an address".into()) };
    let jvm = hotcore_host::open(source)?;
    println!("{}", jvm.vm().object(address.parse()?)?.klass().name()?);
    Ok(())
}
