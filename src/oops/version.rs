//! The version that a VM gives of itself.

use core::fmt::{self, Write};

use super::{Backing, Binding, Error, Value, Vm};
use crate::memory::{Address, Memory};

type Name = heapless::String<128>;

/// A VM's version strings, as far as its memory has them. It displays as one line.
///
/// ```
/// hotcore_fixtures::SPARCV9_JDK11.attach(|attached, memory| {
///     assert!(attached.binding().version(memory).to_string().starts_with("11.0.30"));
/// });
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Version {
    runtime: Option<Name>,
    vm: Option<Name>,
}

impl Version {
    /// The property `java.runtime.version`, such as `1.8.0_402-b06`.
    pub fn runtime(&self) -> Option<&str> {
        self.runtime.as_deref()
    }

    /// The property `java.vm.version`. After JDK 8 it is usually the same.
    pub fn vm(&self) -> Option<&str> {
        self.vm.as_deref()
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.runtime().unwrap_or("not in the source"))?;
        match self.vm().filter(|_| self.vm != self.runtime) {
            Some(vm) => write!(f, " (VM {vm})"),
            None => Ok(()),
        }
    }
}

impl Binding {
    /// Reads the VM's version from libjvm's strings, or where those are absent from the heap.
    pub fn version(&self, memory: &impl Memory) -> Version {
        let statics = self.statics();
        // "OpenJDK 64-Bit Server VM (25.402-b06) for linux-amd64 JRE (1.8.0_402-b06), built on …"
        let description = statics.vm_description().ok().and_then(|at| c_string::<1024>(memory, at));
        let described = description.and_then(|it| {
            // Some vendors put a name of their own between "JRE" and the version.
            let (_, runtime) = it.split_once("), built on")?.0.rsplit_once('(')?;
            Name::try_from(runtime).ok()
        });
        let runtime = described.or_else(|| in_heap(&self.vm(memory)).ok()?);
        Version { runtime, vm: c_string(memory, statics.vm_release()) }
    }
}

/// The text at an address, up to its end or the first byte that is not printable ASCII.
fn c_string<const N: usize>(memory: &impl Memory, at: u64) -> Option<heapless::String<N>> {
    let (start, mut text) = (Address::new(at).non_null()?, heapless::String::new());
    while let byte @ b' '..=b'~' = memory.load::<u8>(start + text.len() as u64).ok()? {
        text.push(byte.into()).ok()?;
    }
    (!text.is_empty()).then_some(text)
}

/// The constant from which the class library sets `java.runtime.version`.
fn in_heap<M: Backing>(vm: &Vm<'_, M>) -> Result<Option<Name>, Error> {
    for klass in vm.klasses() {
        let (klass, symbol) = (klass?, klass?.symbol()?);
        if !symbol.is("java/lang/VersionProps")? && !symbol.is("sun/misc/Version")? {
            continue;
        }
        for name in ["java_runtime_version", "VERSION_STRING"] {
            if let Some(field) = klass.declared_field(name)?
                && let Value::Object(at) = field.static_value()?
            {
                let (string, mut text) = (vm.object(at)?.expect_name()?, Name::new());
                return Ok(write!(text, "{string}").ok().map(|()| text));
            }
        }
    }
    Ok(None)
}
