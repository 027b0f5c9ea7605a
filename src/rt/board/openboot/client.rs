//! The services of IEEE 1275's client interface that the board uses.
//!
//! Once the firmware has its own pages, the PROM can no longer reach a caller's buffer. Only
//! [`Instance::send`], [`Instance::receive`] and [`leave`] work from then on.

use crate::rt::cpu::prom::{self, Exchange};
use core::ffi::CStr;
use core::iter;

/// The cells before a service's arguments.
const HEADER: usize = 3;

fn request(exchange: &mut Exchange, service: &CStr, arguments: &[usize], results: usize) {
    exchange.name.iter_mut().zip(service.to_bytes_with_nul()).for_each(|(to, from)| *to = *from);
    let header = [exchange.name.as_ptr().expose_provenance(), arguments.len(), results];
    let cells = header.iter().chain(arguments);
    exchange.cells.iter_mut().zip(cells).for_each(|(to, from)| *to = *from);
}

/// Calls a service that has `N` results.
///
/// # Safety
///
/// What the service does with these arguments must be sound.
unsafe fn call<const N: usize>(service: &CStr, arguments: &[usize]) -> Option<[usize; N]> {
    let results = |exchange: &Exchange| {
        exchange.cells.get(HEADER + arguments.len()..)?.first_chunk().copied()
    };
    // SAFETY: the caller's promise.
    unsafe { prom::call(|exchange| request(exchange, service, arguments, N), results) }?
}

fn address(text: &CStr) -> usize {
    text.as_ptr().expose_provenance()
}

/// A handle has 32 bits, and both 0 and -1 stand for none.
fn handle(cell: usize) -> Option<usize> {
    Some(cell as u32).filter(|&it| !matches!(it, 0 | u32::MAX)).map(|it| it as usize)
}

/// A length, unless the cell is an error.
fn length(cell: usize) -> Option<usize> {
    usize::try_from(cell as i32).ok()
}

/// Gives the machine back to the PROM's prompt, or has the PROM turn it off.
pub fn leave(powers_off: bool) -> ! {
    loop {
        // SAFETY: neither comes back, unless the PROM lacks it.
        unsafe {
            if powers_off {
                call::<0>(c"SUNW,power-off", &[]);
            }
            call::<0>(c"exit", &[]);
        }
    }
}

/// A node of the device tree.
#[derive(Clone, Copy)]
pub struct Node(usize);

impl Node {
    pub fn at(path: &CStr) -> Option<Self> {
        Self::by(c"finddevice", address(path))
    }

    fn by(service: &CStr, argument: usize) -> Option<Self> {
        // SAFETY: these services only read the tree.
        unsafe { call(service, &[argument]) }.and_then(|[node]| handle(node)).map(Self)
    }

    /// The nearest node below this one whose `property` is `text`.
    pub fn find(self, property: &CStr, text: &CStr) -> Option<Self> {
        let children =
            || iter::successors(Self::by(c"child", self.0), |it| Self::by(c"peer", it.0));
        children()
            .find(|it| it.property(property, &mut [0; 16]) == Some(text.to_bytes_with_nul()))
            .or_else(|| children().find_map(|it| it.find(property, text)))
    }

    /// As much of a property as fits.
    pub fn property<'b>(self, name: &CStr, buffer: &'b mut [u8]) -> Option<&'b [u8]> {
        let arguments =
            [self.0, address(name), buffer.as_mut_ptr().expose_provenance(), buffer.len()];
        // SAFETY: it writes at most the buffer.
        let [size] = unsafe { call(c"getprop", &arguments) }?;
        buffer.get(..length(size)?.min(buffer.len()))
    }

    /// The big-endian number in the first `N` bytes of a property.
    pub fn number<const N: usize>(self, name: &CStr) -> Option<u64> {
        self.property(name, &mut [0; N]).map(number)
    }

    /// The open device that a property names.
    pub fn instance(self, name: &CStr) -> Option<Instance> {
        handle(self.number::<4>(name)? as usize).map(Instance)
    }
}

/// A number of up to 8 bytes in a property.
pub fn number(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0, |upper, &byte| upper << 8 | u64::from(byte))
}

/// An open device or file.
#[derive(Clone, Copy)]
pub struct Instance(usize);

impl Instance {
    pub fn open(path: &CStr) -> Option<Self> {
        // SAFETY: it touches none of the firmware's memory.
        unsafe { call(c"open", &[address(path)]) }.and_then(|[file]| handle(file)).map(Self)
    }

    pub fn close(self) {
        // SAFETY: likewise.
        unsafe { call::<0>(c"close", &[self.0]) };
    }

    /// Reads up to `bytes` to an address, and counts them.
    ///
    /// # Safety
    ///
    /// The PROM has mapped that memory, and nothing else uses it.
    pub unsafe fn read(self, to: usize, bytes: usize) -> Option<usize> {
        // SAFETY: the caller's promise.
        unsafe { call(c"read", &[self.0, to, bytes]) }.and_then(|[count]| length(count))
    }

    /// Calls a method, whose arguments start at the top of Forth's stack. The result is the status
    /// and then the method's own results, again from the top.
    ///
    /// # Safety
    ///
    /// What the method does with these arguments must be sound.
    pub unsafe fn method<const N: usize>(self, name: &CStr, stack: &[usize]) -> Option<[usize; N]> {
        let mut cells = [address(name), self.0, 0, 0, 0, 0, 0];
        let arguments = cells.get_mut(..2 + stack.len())?;
        arguments[2..].copy_from_slice(stack);
        // SAFETY: the caller's promise.
        unsafe { call::<N>(c"call-method", arguments) }.filter(|it| it.first() == Some(&0))
    }

    /// Writes all the bytes, unless the device fails.
    pub fn send(self, mut bytes: &[u8]) {
        while let Some(rest @ [_, ..]) = self.write(bytes).and_then(|count| bytes.get(count..)) {
            bytes = rest;
        }
    }

    /// Writes some of the bytes, and counts them.
    fn write(self, bytes: &[u8]) -> Option<usize> {
        let ask = |exchange: &mut Exchange| {
            let count = exchange.bytes.iter_mut().zip(bytes).map(|(to, from)| *to = *from).count();
            let buffer = exchange.bytes.as_ptr().expose_provenance();
            request(exchange, c"write", &[self.0, buffer, count], 1);
        };
        // SAFETY: the PROM reads only the exchange.
        unsafe { prom::call(ask, |exchange| length(exchange.cells[HEADER + 3])) }?
    }

    /// A byte, if one has arrived.
    pub fn receive(self) -> Option<u8> {
        let ask = |exchange: &mut Exchange| {
            let buffer = exchange.bytes.as_mut_ptr().expose_provenance();
            request(exchange, c"read", &[self.0, buffer, 1], 1);
        };
        let byte = |it: &Exchange| (length(it.cells[HEADER + 3]) == Some(1)).then_some(it.bytes[0]);
        // SAFETY: the PROM writes only the exchange.
        unsafe { prom::call(ask, byte) }?
    }
}
