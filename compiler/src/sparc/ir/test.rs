//! Comparisons.

use std::cmp::Ordering;

use hotcore::kind::SparcKind;

/// A comparison of two values, as the outcomes for which it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Test {
    pub kind: SparcKind,
    pub is_unsigned: bool,
    pub outcomes: u8,
    /// Whether both operands are so near to the range of an `Int` that their multiples never wrap.
    pub is_small: bool,
}

pub const EQUAL: u8 = 1;
pub const LESS: u8 = 2;
pub const GREATER: u8 = 4;
pub const UNORDERED: u8 = 8;
pub const UNEQUAL: u8 = LESS | GREATER;
pub const AT_MOST: u8 = LESS | EQUAL;
pub const AT_LEAST: u8 = GREATER | EQUAL;

pub const fn outcome(ordering: Option<Ordering>) -> u8 {
    match ordering {
        Some(Ordering::Less) => LESS,
        Some(Ordering::Equal) => EQUAL,
        Some(Ordering::Greater) => GREATER,
        None => UNORDERED,
    }
}

impl Test {
    pub const fn new(kind: SparcKind, outcomes: u8) -> Self {
        Self { kind, is_unsigned: false, outcomes, is_small: false }
    }

    pub const fn word(outcomes: u8) -> Self {
        Self::new(SparcKind::Word, outcomes)
    }

    /// Of `Long`s, or of references.
    pub const fn wide(outcomes: u8) -> Self {
        Self::new(SparcKind::Xword, outcomes)
    }

    pub const fn unsigned(self) -> Self {
        Self { is_unsigned: true, ..self }
    }

    /// Every outcome that values of its kind can have.
    pub const fn possible(self) -> u8 {
        UNEQUAL | EQUAL | if self.kind.is_float() { UNORDERED } else { 0 }
    }

    pub const fn negated(self) -> Self {
        Self { outcomes: self.outcomes ^ self.possible(), ..self }
    }

    /// It, or its opposite if it does not `hold`.
    pub const fn when(self, holds: bool) -> Self {
        if holds { self } else { self.negated() }
    }

    /// The same test of the operands in the other order.
    pub const fn swapped(self) -> Self {
        let is_lopsided = matches!(self.outcomes & UNEQUAL, LESS | GREATER);
        Self { outcomes: self.outcomes ^ if is_lopsided { UNEQUAL } else { 0 }, ..self }
    }

    /// Whether it asks only if two integers are equal.
    pub const fn is_equality(self) -> bool {
        self.kind.is_integer() && matches!(self.outcomes, EQUAL | UNEQUAL)
    }

    /// Its answer, if the outcome is one of `possible`.
    pub const fn answer(self, possible: u8) -> Option<bool> {
        match possible & self.outcomes {
            0 => Some(false),
            all if all == possible => Some(true),
            _ => None,
        }
    }
}
