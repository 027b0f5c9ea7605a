//! Loading a new image, so that none is handed out that a machine would refuse.

use anyhow::{Result, anyhow};
use hotcore::exec::{Error, Image, Limits, Machine};

pub fn loads(bytes: &[u8]) -> Result<()> {
    let image = Image::parse(bytes)?;
    // Nothing runs.
    let limits = Limits { heap_bytes: 0, stack_bytes: 0, ..Limits::default() };
    let mut memory = vec![0; Machine::words_needed(&image, &limits)];
    let loaded = Machine::load(image, limits, &[], &mut memory);
    loaded.map(drop).map_err(|error| match (error, oversized(&image, error)) {
        (Error::Invalid(_, rule), Some(method)) => {
            anyhow!("{method} is too large, since {rule}; split it, or move code out of its `try`")
        }
        _ => anyhow!("the image does not load, which is a fault of hotcore's: {error}"),
    })
}

/// The name of the method or graph that is past one of the machine's limits.
fn oversized(image: &Image<'_>, error: Error) -> Option<String> {
    let Error::Invalid(at, rule) = error else { return None };
    let vm = image.vm();
    let name = vm.object(at).ok()?.reference("name").ok()??.expect_string().ok()?;
    rule.contains("at most").then(|| name.to_string())
}
