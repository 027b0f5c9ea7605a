//! Reading an image's methods, selectors and positions.

use super::bytes::{Bytes, List};
use super::classes::{Classes, require_klass};
use super::error::{Result, VerifyError, require};
use super::exception::Exception;
use super::file::Image;
use super::method::{Entry, EntryKey, MAX_NATIVE_PARAMETERS, Method, Selector, Signature};
use super::name::Name;
use super::positions::Positions;
use crate::frame::FrameSlotKind;
use crate::memory::{Address, Memory};
use crate::oops::{Klass, Mirrored, Vm};

/// The most methods, and the most selectors.
const MAX_METHODS: usize = 1 << 16;

/// An image with the fields of its descriptions bound.
///
/// ```
/// use hotcore::exec::image::{Image, Program};
/// use hotcore::frame::FrameSlotKind::Int;
///
/// let program = Program::bind(Image::parse(include_bytes!("../../../examples/java/primes.img"))?)?;
/// let entry = program.methods().flatten().find(|it| it.is_entry).expect("it has one");
/// assert_eq!(format!("{}{}", entry.name, entry.descriptor), "Primes.gaps(II)I");
/// assert!(entry.signature.parameters().eq([Int, Int]));
/// # Ok::<(), Box<dyn core::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Program<'a> {
    image: Image<'a>,
    pub(crate) classes: Classes,
    methods: List<'a>,
    selectors: List<'a>,
}

impl<'a> Program<'a> {
    /// Finds the classes that describe the program, and their fields.
    pub fn bind(image: Image<'a>) -> Result<Self> {
        Self::with_classes(image, Classes::bind(&image)?)
    }

    /// The same, where they have been found before.
    #[inline(always)]
    pub(crate) fn with_classes(image: Image<'a>, classes: Classes) -> Result<Self> {
        let (bytes, at) = (Bytes(image.bytes()), image.contents().program);
        require_klass(bytes, at, classes.program.klass)?;
        let methods = bytes.list_in(at + classes.program.methods)?;
        let selectors = bytes.list_in(at + classes.program.selectors)?;
        let is_short = methods.len().max(selectors.len()) <= MAX_METHODS;
        require(is_short, at, "a program has at most 65,536 methods")?;
        Ok(Self { image, classes, methods, selectors })
    }

    /// The image that it reads.
    pub const fn image(&self) -> &Image<'a> {
        &self.image
    }

    /// Every method, by index.
    pub fn methods(&self) -> impl ExactSizeIterator<Item = Result<Method<'a>>> {
        (0..self.methods.len()).map(|index| self.method(index as u16))
    }

    /// The method with this index.
    pub fn method(&self, index: u16) -> Result<Method<'a>> {
        let (bytes, fields) = (self.bytes(), &self.classes.method);
        let at = self.methods.get(index.into()).unwrap_or_default();
        require(self.method_index(at)? == index, at, STANDS_AT_INDEX)?;
        let (signature, is_native) =
            (self.signature(at)?, bytes.reference(at + fields.graph)?.is_null());
        let fits = !is_native || signature.ordinals.len() <= MAX_NATIVE_PARAMETERS;
        require(fits, at, "a native method has at most 20 parameters")?;
        Ok(Method {
            index,
            address: at,
            name: self.text_in(at + fields.name)?,
            descriptor: self.text_in(at + fields.descriptor)?,
            signature,
            is_entry: bytes.load::<u8>(at + fields.is_entry)? != 0,
            is_native,
            printer: self.selector_in(at + fields.printer)?,
        })
    }

    /// The name of the method with this index. It needs far less code than [`method`](Self::method).
    pub(crate) fn method_name(&self, index: u16) -> Option<Name<'a>> {
        self.text_of(index, self.classes.method.name)
    }

    /// The methods that are entries, once all have been verified.
    pub(crate) fn entries(self) -> impl Iterator<Item = Entry<'a>> + Clone {
        (0..self.methods.len()).filter_map(move |index| self.entry(index as u16))
    }

    fn entry(&self, index: u16) -> Option<Entry<'a>> {
        let (at, fields) = (self.methods.get(index.into())?, &self.classes.method);
        self.bytes().load::<u8>(at + fields.is_entry).ok().filter(|&is_entry| is_entry != 0)?;
        let (name, descriptor) =
            (self.method_name(index)?, self.text_of(index, fields.descriptor)?);
        Some(Entry { key: EntryKey::new(self.image.checksum(), index), name, descriptor })
    }

    /// The string in a method's field.
    fn text_of(&self, method: u16, offset: u64) -> Option<Name<'a>> {
        self.text_in(self.methods.get(method.into())? + offset).ok()
    }

    /// Every selector, by index.
    pub fn selectors(&self) -> impl ExactSizeIterator<Item = Result<Selector<'a>>> {
        self.selectors.iter().enumerate().map(|(index, at)| {
            let selector = self.selector(at)?;
            require(usize::from(selector.index) == index, at, STANDS_AT_INDEX).map(|()| selector)
        })
    }

    /// For each exact class of receiver, its klass and the index of the method that runs.
    pub fn targets(&self, selector: &Selector<'a>) -> impl Iterator<Item = Result<(Address, u16)>> {
        selector.receivers.iter().zip(selector.targets.iter()).map(|(receiver, target)| {
            let index = self.method_index(target)?;
            let is_same = Some(self.signature(target)?) == selector.signature;
            require(is_same, selector.address, "a selector's targets have one signature")?;
            Ok((self.klass_of(&self.image.vm(), receiver)?.address(), index))
        })
    }

    /// The lines of a stack trace for a statement's position, from the innermost inlined method out.
    /// It ends after an error, and a null position has none.
    pub fn positions(&self, position: Address) -> Positions<'a> {
        Positions::new(self.bytes(), &self.classes, position)
    }

    /// The object that new exceptions of this sort are copied from.
    pub(crate) fn prototype(&self, exception: Exception) -> Result<Address> {
        let field = self.image.contents().program + self.classes.program.exceptions;
        self.own_object(self.bytes().list_in(field)?.get(exception as usize).unwrap_or_default())
    }

    /// The selector of `Throwable.toString`, if any class changes what that gives.
    pub fn message_selector(&self) -> Result<Option<u16>> {
        self.selector_in(self.image.contents().program + self.classes.program.message)
    }

    /// The index of the method that prints an uncaught exception, if the image has one.
    pub fn reporter(&self) -> Result<Option<u16>> {
        let Some(offset) = self.classes.reporter else { return Ok(None) };
        let field = self.image.contents().program + offset;
        let Some(at) = self.bytes().reference(field)?.non_null() else { return Ok(None) };
        let Method { index, signature, is_native, .. } = self.method(self.method_index(at)?)?;
        let fits = signature.parameters().eq([FrameSlotKind::Object])
            && signature.result() == FrameSlotKind::Illegal
            && !is_native;
        require(fits, at, "the reporter takes an exception and returns nothing")
            .map(|()| Some(index))
    }

    pub(super) const fn bytes(&self) -> Bytes<'a> {
        Bytes(self.image.bytes())
    }

    /// The string that the field at `at` refers to.
    fn text_in(&self, at: Address) -> Result<Name<'a>> {
        Ok(self.classes.string.text(self.bytes(), self.bytes().reference(at)?)?)
    }

    /// The index of the method at `at`, after a check that it stands there.
    pub(super) fn method_index(&self, at: Address) -> Result<u16> {
        require_klass(self.bytes(), at, self.classes.method.klass)?;
        self.index_in(self.methods, at, self.classes.method.index)
    }

    pub(super) fn signature(&self, method: Address) -> Result<Signature<'a>> {
        let (bytes, fields) = (self.bytes(), &self.classes.method);
        let parameters = bytes.bytes_in(method + fields.parameters)?;
        Signature::new(parameters, bytes.load(method + fields.result)?, method)
    }

    pub(super) fn selector(&self, at: Address) -> Result<Selector<'a>> {
        let (bytes, fields) = (self.bytes(), &self.classes.selector);
        let index = self.selector_index(at)?;
        let receivers = bytes.list_in(at + fields.receivers)?;
        let targets = bytes.list_in(at + fields.targets)?;
        require(receivers.len() == targets.len(), at, "each receiver has a target")?;
        Ok(Selector {
            index,
            signature: targets.get(0).map(|first| self.signature(first)).transpose()?,
            address: at,
            receivers,
            targets,
        })
    }

    /// The index of the selector that the field at `at` refers to, unless that is null.
    fn selector_in(&self, at: Address) -> Result<Option<u16>> {
        let selector = self.bytes().reference(at)?.non_null();
        selector.map(|at| self.selector_index(at)).transpose()
    }

    fn selector_index(&self, at: Address) -> Result<u16> {
        require_klass(self.bytes(), at, self.classes.selector.klass)?;
        self.index_in(self.selectors, at, self.classes.selector.index)
    }

    fn index_in(&self, list: List<'_>, at: Address, index_offset: u64) -> Result<u16> {
        let index = self.bytes().load::<u32>(at + index_offset)?;
        require(list.get(index as usize) == Some(at), at, STANDS_AT_INDEX).map(|()| index as u16)
    }

    /// Checks that `at` is one of the objects that a machine copies.
    pub(super) fn own_object(&self, at: Address) -> Result<Address> {
        self.image.vm().object(at)?;
        let is_own = self.image.contents().objects.contains(at);
        require(is_own, at, "code refers only to the program's objects").map(|()| at)
    }

    /// The klass that a `Class` mirrors.
    pub(super) fn klass_of<'v>(
        &self,
        vm: &'v Vm<'v, Image<'a>>,
        mirror: Address,
    ) -> Result<Klass<'v, Image<'a>>> {
        match vm.object(mirror)?.mirrored()? {
            Some(Mirrored::Klass(it)) if it.address() < self.image.contents().objects.start => {
                Ok(it)
            }
            _ => Err(VerifyError::Invalid(
                mirror,
                "a type is a class, and its klass lies before the objects",
            )),
        }
    }
}

const STANDS_AT_INDEX: &str = "it stands at its own index";
