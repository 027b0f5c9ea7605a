//! What a compiler has recorded at each call: the methods inlined there, and where their values are.

use super::code::Blob;
use super::stream::Stream;
use crate::memory::{Address, Span};
use crate::oops::{Backing, Error, Method};

/// From this release an object that was never allocated has a flag before its class.
const FIRST_WITH_ROOT_FLAG: u32 = 22;
/// More values than the objects of one call have.
const MAX_VALUES: u32 = 1 << 20;

/// The record of one place in compiled code.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub pc: Address,
    /// Where the innermost scope starts in the method's stream of them. 0 stands for none.
    pub scope: u32,
    objects: u32,
    pub calls_method_handle: bool,
}

/// One method at a place. The numbers say where lists start in the stream.
pub(super) struct Scope<'a, M> {
    pub method: Method<'a, M>,
    pub bci: u32,
    pub caller: u32,
    pub locals: u32,
    pub operands: u32,
    pub locks: u32,
}

crate::oops::handle!(Scope, |scope| scope.method);

/// Where a compiled frame keeps a reference.
#[derive(Clone, Copy)]
pub(super) struct Location {
    pub storage: Storage,
    pub is_narrow: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Storage {
    Register(u64),
    /// This many bytes into the frame.
    Frame(u64),
}

/// One entry of a scope's lists.
#[derive(Clone, Copy)]
pub(super) enum ScopeValue {
    Reference(Location),
    /// A constant, in this handle.
    Constant(Address),
    /// An object that was never allocated. Its fields follow.
    Dissolved {
        id: u32,
        mirror: Address,
        fields: u32,
    },
    /// The same, where it has been described before.
    Again(u32),
    /// One of several such, which follow.
    Choice(u32),
    Primitive,
}

impl<'a, M: Backing> Blob<'a, M> {
    /// The first place with a scope at or after `pc`, or else the last before it.
    pub fn place_near(&self, pc: Address) -> Result<Option<Place>, Error> {
        let (config, base, code) = (self.config, self.scopes_base()?, self.code()?);
        let end = config.dependencies_offset().or(config.scopes_offset())?;
        let all = Span::new(base + self.int(config.places_offset())?, base + self.int(end)?);
        let count = all.len().checked_div(config.place_size()).unwrap_or(0);
        let place = |index: u64| {
            let at = all.start + index * config.place_size();
            let field = |offset| self.threads.load::<u32>(at + offset);
            let handle_flag = config.method_handle_flag().unwrap_or(0);
            Ok::<_, Error>(Place {
                pc: code + i64::from(field(config.place_pc())?.cast_signed()).cast_unsigned(),
                scope: field(config.place_scope())?,
                objects: field(config.place_objects())?,
                calls_method_handle: u64::from(field(config.place_flags())?) & handle_flag != 0,
            })
        };
        let (mut low, mut high) = (0, count);
        while low < high {
            let middle = low.midpoint(high);
            if place(middle)?.pc < pc { low = middle + 1 } else { high = middle }
        }
        // A few entries at each end have no scope.
        let mut near = (low..count).take(8).chain((0..low).rev().take(8)).map(place);
        near.find(|place| !matches!(place, Ok(Place { scope: 0, .. }))).transpose()
    }

    pub fn scope(&self, offset: u32) -> Result<Scope<'a, M>, Error> {
        let mut stream = self.stream(offset)?;
        let (caller, method) = (stream.number()?, stream.number()?);
        // A caller is written first, so a chain of them ends.
        if caller >= offset {
            return Err(Error::Damaged(stream.at));
        }
        let metadata = match self.config.blob_mutable_data() {
            Ok(data) => self.pointer(data)? + self.int(self.config.blob_relocation_size()?)?,
            Err(_) => self.address + self.int(self.config.metadata_offset()?)?,
        };
        let vm = self.threads.vm;
        Ok(Scope {
            method: vm.method(vm.pointer_in(metadata, method.wrapping_sub(1).into())?)?,
            // It is stored plus one, so that 0 can stand for the entry of a synchronized method.
            bci: stream.number()?.saturating_sub(1),
            caller,
            locals: stream.number()?,
            operands: stream.number()?,
            locks: stream.number()?,
        })
    }

    /// The list that starts at `offset`, and its length.
    pub fn list(&self, offset: u32) -> Result<(Stream<'a, M>, u16), Error> {
        let mut stream = self.stream(offset)?;
        let length = if offset == 0 { 0 } else { stream.length()? };
        Ok((stream, length))
    }

    /// Calls `each` with the values of a list, and with the fields of the objects among them.
    pub fn for_each_value(&self, list: u32, each: &mut dyn FnMut(ScopeValue)) -> Result<(), Error> {
        let (mut stream, length) = self.list(list)?;
        let mut left = u32::from(length);
        for _ in 0..MAX_VALUES {
            if left == 0 {
                return Ok(());
            }
            let value = self.value(&mut stream)?;
            let inner = match value {
                ScopeValue::Dissolved { fields: inner, .. } | ScopeValue::Choice(inner) => inner,
                _ => 0,
            };
            left = (left - 1).saturating_add(inner);
            each(value);
        }
        Err(Error::Damaged(stream.at))
    }

    /// The handle of the class of an object that was never allocated.
    pub fn class_of_dissolved(&self, place: &Place, wanted: u32) -> Result<Option<Address>, Error> {
        let mut found = None;
        self.for_each_value(place.objects, &mut |value| {
            if let ScopeValue::Dissolved { id, mirror, .. } = value {
                found = found.or((id == wanted).then_some(mirror));
            }
        })?;
        Ok(found)
    }

    /// No table has the codes that start a value.
    pub fn value(&self, stream: &mut Stream<'a, M>) -> Result<ScopeValue, Error> {
        Ok(match stream.number()? {
            5 | 7 => {
                let id = stream.number()?;
                if self.threads.release >= FIRST_WITH_ROOT_FLAG {
                    stream.byte()?;
                }
                let code = stream.number()?;
                let ScopeValue::Constant(mirror) = self.simple_value(code, stream)? else {
                    return Err(Error::Damaged(stream.at));
                };
                ScopeValue::Dissolved { id, mirror, fields: stream.length()?.into() }
            }
            9 => {
                stream.number()?;
                // What chooses among them, and the object if it was allocated after all.
                for _ in 0..2 {
                    self.simple_value(stream.number()?, stream)?;
                }
                ScopeValue::Choice(stream.length()?.into())
            }
            code => self.simple_value(code, stream)?,
        })
    }

    fn simple_value(&self, code: u32, stream: &mut Stream<'a, M>) -> Result<ScopeValue, Error> {
        let config = self.config;
        Ok(match code {
            0 => {
                let bits = u64::from(stream.number()?);
                let number = bits.wrapping_shr(config.location_offset_shift() as u32);
                let storage = match bits & config.location_register_mask() {
                    0 => Storage::Frame(number * 4),
                    _ => Storage::Register(number),
                };
                let kind = bits & config.location_type_mask();
                let is_narrow = kind == config.location_narrow_oop();
                match is_narrow || kind == config.location_oop() {
                    true => ScopeValue::Reference(Location { storage, is_narrow }),
                    false => ScopeValue::Primitive,
                }
            }
            1 => stream.number().map(|_| ScopeValue::Primitive)?,
            2 => {
                let oops = self.int(config.oops_offset().unwrap_or(config.blob_data_offset()))?;
                let index = stream.number()?.checked_sub(1).map(u64::from);
                index.map_or(ScopeValue::Primitive, |it| {
                    ScopeValue::Constant(self.address + oops + it * 8)
                })
            }
            3 | 4 => stream.number().and(stream.number()).map(|_| ScopeValue::Primitive)?,
            6 => ScopeValue::Again(stream.number()?),
            8 => ScopeValue::Primitive,
            _ => return Err(Error::Damaged(stream.at)),
        })
    }

    fn stream(&self, offset: u32) -> Result<Stream<'a, M>, Error> {
        let start = match self.config.scopes_begin() {
            Ok(begin) => self.pointer(begin)?,
            Err(_) => self.scopes_base()? + self.int(self.config.scopes_offset()?)?,
        };
        Ok(Stream::new(self.threads, start + offset.into()))
    }

    /// What the offsets of its places and scopes count from.
    fn scopes_base(&self) -> Result<Address, Error> {
        self.config.immutable_data().map_or(Ok(self.address), |offset| self.pointer(offset))
    }
}
