//! The places at which compiled code can enter the runtime, and their records.

use crate::exec::image::exception::Exception;

/// Where the runtime finds an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    /// In the integer register with this number: `%g0` is 0, `%o0` 8, `%l0` 16 and `%i0` 24. Only the
    /// low half of an `int` counts.
    Register(u8),
    /// Nowhere: it is this `int`, or the object at this word of the image.
    Constant(u32),
}

/// What a site is. All but a call are traps. Those that return go on after [`Site::distance`] bytes,
/// and the others leave their method.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Action {
    /// A call. If the distance is not 0, it leads to the handler of any exception.
    Call,
    /// Throws this exception, with the operands of its message, as a failed check does.
    Fail { exception: Exception, operands: [Source; 2] },
    /// Throws an object. Null throws `NullPointerException`.
    Throw { exception: Source },
    /// Returns if `array` can hold `value`, and throws `ArrayStoreException` if not.
    CheckStore { array: Source, value: Source },
    /// Makes an instance of the compressed `klass`, and returns it in the register `result`.
    NewInstance { klass: u32, result: u8 },
    /// The same for an array. A negative length throws.
    NewArray { klass: u32, length: Source, result: u8 },
    /// The same for the exception of a failed check.
    NewException { exception: Exception, operands: [Source; 2], result: u8 },
}

/// An instruction that calls or may trap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Site<Slots> {
    /// What it is.
    pub action: Action,
    /// Whether its method has no window there. The caller's site is then at `%o7`, in the same window.
    pub is_leaf: bool,
    /// A distance in bytes from the instruction. The action says to what.
    pub distance: i32,
    /// A bit for each register that holds a reference which is still needed.
    pub root_registers: u32,
    /// Where the frame has such references, each in 64 bits, as distances from `%sp` and its bias.
    pub root_slots: Slots,
}

/// The words of a record before its root slots.
const FIXED: usize = 5;
const IS_LEAF: u8 = 4;

impl<Slots: AsRef<[u32]>> Site<Slots> {
    /// The words of its record.
    pub fn words(&self) -> impl Iterator<Item = u32> {
        const NONE: Source = Source::Register(0);
        let klass = Source::Constant;
        let (code, [first, second], exception, result) = match self.action {
            Action::Call => (0, [NONE; 2], 0, 0),
            Action::Fail { exception, operands } => (1, operands, exception as u8, 0),
            Action::Throw { exception } => (2, [exception, NONE], 0, 0),
            Action::CheckStore { array, value } => (3, [array, value], 0, 0),
            Action::NewInstance { klass: of, result } => (4, [klass(of), NONE], 0, result),
            Action::NewArray { klass: of, length, result } => (5, [klass(of), length], 0, result),
            Action::NewException { exception, operands, result } => {
                (6, operands, exception as u8, result)
            }
        };
        let split = |source| match source {
            Source::Register(number) => (0, number.into()),
            Source::Constant(value) => (1, value),
        };
        let ((first_flag, first), (second_flag, second)) = (split(first), split(second));
        let flags = first_flag | second_flag << 1 | if self.is_leaf { IS_LEAF } else { 0 };
        let head = u32::from_be_bytes([code, flags, exception, result]);
        let slots = self.root_slots.as_ref();
        let fixed: [_; FIXED] = [head, first, second, self.distance as u32, self.root_registers];
        fixed.into_iter().chain([slots.len() as u32]).chain(slots.iter().copied())
    }
}

impl<'a> Site<&'a [[u8; 4]]> {
    /// Reads the record at the start of `words`.
    #[inline]
    pub(super) fn read(words: &'a [[u8; 4]]) -> Option<Self> {
        let (&[head, first, second, distance, registers, count], rest) =
            words.split_first_chunk::<{ FIXED + 1 }>()?;
        let [code, flags, exception, result] = head;
        let source = |word, bit: u8| match flags & bit {
            0 => Source::Register(u32::from_be_bytes(word) as u8),
            _ => Source::Constant(u32::from_be_bytes(word)),
        };
        let (klass, operands) = (u32::from_be_bytes(first), [source(first, 1), source(second, 2)]);
        let exception = *Exception::ALL.get(usize::from(exception))?;
        Some(Self {
            action: match code {
                0 => Action::Call,
                1 => Action::Fail { exception, operands },
                2 => Action::Throw { exception: operands[0] },
                3 => Action::CheckStore { array: operands[0], value: operands[1] },
                4 => Action::NewInstance { klass, result },
                5 => Action::NewArray { klass, length: operands[1], result },
                6 => Action::NewException { exception, operands, result },
                _ => return None,
            },
            is_leaf: flags & IS_LEAF != 0,
            distance: i32::from_be_bytes(distance),
            root_registers: u32::from_be_bytes(registers),
            root_slots: rest.get(..u32::from_be_bytes(count) as usize)?,
        })
    }
}
