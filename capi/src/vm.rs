//! Opening a VM.

use crate::arguments::{items, member, room};
use crate::memory::{Source, hotcore_reader};
use crate::opaque::{Opaque, opaque};
use crate::status::{Out, Result, damaged, fail, given, hotcore_error, hotcore_status, report};
use crate::tables::hotcore_tables;
use core::ffi::c_void;
use core::mem::MaybeUninit;
use core::ops::Deref;
use core::ptr;
use hotcore::config::{Arch, Tables, snapshot};
use hotcore::memory::{ByteOrder, CoreFile, Segment};
use hotcore::oops::{Binding, Vm};

/// A VM's memory, bound to its tables.
#[repr(C)]
pub struct hotcore_vm {
    opaque: [u64; 384],
}
opaque!(hotcore_vm, Opened, "vm", b"hcOpenVm");

/// Room for one of a snapshot's segments.
#[repr(C)]
pub struct hotcore_segment {
    opaque: [u64; 5],
}
const _: () = assert!(size_of::<Segment>() <= size_of::<hotcore_segment>());

pub struct Opened {
    source: Source,
    tables: Tables<'static>,
    binding: Binding,
    /// Making a decoder costs more than a short call, so one is kept. It points into this struct,
    /// and so holds only at `home`: C may have copied the struct since.
    decoder: MaybeUninit<Vm<'static, Source>>,
    home: *const Self,
}

/// Fills `vm` with what `find` gives, bound together.
fn open(
    mut vm: Out<hotcore_vm>,
    find: impl FnOnce() -> Result<(Arch, Tables<'static>, Source)>,
) -> Result {
    hotcore_vm::init(vm.as_deref_mut(), || {
        let (arch, tables, source) = find()?;
        let binding = Binding::new(arch, &tables, &source).map_err(damaged)?;
        Ok(Opened { source, tables, binding, decoder: MaybeUninit::uninit(), home: ptr::null() })
    })?;
    let opened = hotcore_vm::inner_of(given(vm, "vm")?.as_mut_ptr());
    // SAFETY: `init` has filled it, and `decoder` lends the references only while it lies here.
    unsafe {
        (*opened).decoder.write((*opened).binding.vm(&(*opened).source));
        (*opened).home = opened;
    }
    Ok(())
}

/// A VM's kept decoder, or one that was made for a copy.
pub enum Decoder<'a> {
    Kept(&'a Vm<'a, Source>),
    Made(Vm<'a, Source>),
}

impl<'a> Deref for Decoder<'a> {
    type Target = Vm<'a, Source>;

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        match self {
            Self::Kept(vm) => vm,
            Self::Made(vm) => vm,
        }
    }
}

#[inline(always)]
pub fn decoder(vm: Option<&hotcore_vm>) -> Result<Decoder<'_>> {
    let opened = hotcore_vm::get(vm)?;
    Ok(match ptr::eq(opened, opened.home) {
        // SAFETY: `open` wrote it along with `home`.
        true => Decoder::Kept(unsafe { opened.decoder.assume_init_ref() }),
        false => Decoder::Made(opened.binding.vm(&opened.source)),
    })
}

/// Opens an unpacked snapshot. Its bytes, and the `capacity` segments, must outlive `vm`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hotcore_open_snapshot(
    vm: Option<&mut MaybeUninit<hotcore_vm>>,
    bytes: *const c_void,
    length: usize,
    segments: *mut hotcore_segment,
    capacity: usize,
    error: Option<&mut MaybeUninit<hotcore_error>>,
) -> hotcore_status {
    report(error, || {
        open(vm, || {
            // SAFETY: the header's contract, and a `Segment` fits in a `hotcore_segment`.
            let (bytes, room) = unsafe {
                (
                    items(bytes.cast(), length, "bytes")?,
                    room(segments.cast(), capacity, "segments")?,
                )
            };
            let core = CoreFile::parse(bytes).map_err(damaged)?;
            let tables = snapshot::read_note(&core).map_err(damaged)?;
            let tables =
                tables.ok_or_else(|| damaged("this core is no snapshot: it has no tables"))?;
            let memory = core.memory_in(room);
            let source = Source::Snapshot(memory.map_err(|full| fail(hotcore_status::Full, full))?);
            Ok((Arch::from_elf(core.machine(), core.byte_order()), tables, source))
        })
    })
}

/// Opens a VM of a `hotcore_arch` through a reader, such as `hotcore_read_raw`.
///
/// The tables must be that run's own, since they hold its addresses. `context` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hotcore_open_memory(
    vm: Option<&mut MaybeUninit<hotcore_vm>>,
    arch: u32,
    tables: Option<&hotcore_tables>,
    read: hotcore_reader,
    context: *mut c_void,
    error: Option<&mut MaybeUninit<hotcore_error>>,
) -> hotcore_status {
    report(error, || {
        open(vm, || {
            let arch = member(&Arch::ALL, arch, "hotcore_arch")?;
            let is_big = matches!(arch, Arch::Sparc | Arch::S390x);
            let order = if is_big { ByteOrder::Big } else { ByteOrder::Little };
            given(read, "read")?;
            Ok((arch, *hotcore_tables::get(tables)?, Source::Reader { read, context, order }))
        })
    })
}

/// The VM's own tables.
#[unsafe(no_mangle)]
pub extern "C" fn hotcore_vm_tables(
    vm: Option<&hotcore_vm>,
    tables: Option<&mut MaybeUninit<hotcore_tables>>,
    error: Option<&mut MaybeUninit<hotcore_error>>,
) -> hotcore_status {
    report(error, || hotcore_tables::init(tables, || Ok(hotcore_vm::get(vm)?.tables)))
}
