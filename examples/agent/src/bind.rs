//! All that allocates or looks a name up in the tables. It runs once, outside the handler.

use std::error::Error;
use std::ffi::CString;

use hotcore::config::{Arch, Tables, export_tables};
use hotcore::jvm::Attached;
use hotcore::memory::{Address, ByteOrder, Memory, RawMemory};
use hotcore::oops::{Encoding, Locking, Vm};

// SAFETY: it reads libjvm's tables, `java.lang.Class` while the VM starts, and then objects only
// while `Jvm::holds_off_safepoints` says that they stay in place.
pub const MEMORY: RawMemory = unsafe { RawMemory::new(ByteOrder::NATIVE) };

hotcore::declarations! {
    /// What tells whether objects may move.
    struct Safepoints {
        thread_state = offset "JavaThread::_thread_state" as "JavaThreadState";
        in_java = constant "_thread_in_Java";
        zgc = flag "UseZGC", optional;
        shenandoah = flag "UseShenandoahGC", optional;
    }
}

/// The JVM that this process runs.
pub struct Jvm {
    pub attached: Attached<'static>,
    safepoints: Safepoints,
}

impl Jvm {
    /// Reads the JVM's own tables, which are complete once it has started.
    pub fn bind() -> Result<Self, Box<dyn Error>> {
        let mut text = String::new();
        export_tables(&MEMORY, size_of::<usize>() as u64, &symbol, &mut text)?;
        let (tables, arch) = (Tables::parse(text.leak())?, arch()?);
        let safepoints = Safepoints::bind(arch, &tables, &MEMORY)?;
        if safepoints.zgc() == Ok(1) || safepoints.shenandoah() == Ok(1) {
            return Err("ZGC and Shenandoah move objects while Java code runs".into());
        }
        Ok(Self { attached: Attached::to(arch, tables, &MEMORY)?, safepoints })
    }

    /// Whether the current thread, whose `JavaThread` is at `thread`, was stopped in Java code.
    ///
    /// The VM waits for such a thread before it moves an object, unloads a class or frees a
    /// monitor, and the thread cannot answer until the handler returns.
    pub fn holds_off_safepoints(&self, thread: Address) -> bool {
        let state = MEMORY.load::<u32>(thread + self.safepoints.thread_state());
        state.map(u64::from) == Ok(self.safepoints.in_java())
    }

    /// A decoder that never follows a locked object's header into its owner's stack, which may be
    /// gone at any moment. The hash that it gives for such an object means nothing.
    pub fn decoder(&self) -> Result<Vm<'_, RawMemory>, hotcore::oops::Error> {
        let vm = self.attached.vm(&MEMORY);
        let locking = match vm.encoding().locking {
            Locking::Displacing => Locking::Lightweight,
            other => other,
        };
        let encoding = Encoding { locking, ..*vm.encoding() };
        Ok(Vm::new(&MEMORY, vm.layout(), encoding).with_roots(*vm.roots()?))
    }
}

fn symbol(name: &str) -> Option<Address> {
    let name = CString::new(name).ok()?;
    // SAFETY: the name is a C string. The `java` launcher makes libjvm's symbols global.
    let address = unsafe { libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr()) };
    Address::new(address.expose_provenance() as u64).non_null()
}

/// The machine in the program's ELF header.
fn arch() -> std::io::Result<Arch> {
    let mut header = [0; 20];
    std::io::Read::read_exact(&mut std::fs::File::open("/proc/self/exe")?, &mut header)?;
    let [.., first, second] = header;
    Ok(Arch::from_elf(u16::from_ne_bytes([first, second]), ByteOrder::NATIVE))
}
