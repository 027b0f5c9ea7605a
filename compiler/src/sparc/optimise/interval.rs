//! Arithmetic on intervals of integers. It is wide enough never to wrap.

use hotcore::kind::SparcKind;

use crate::sparc::ir::Arithmetic;

/// It includes both ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    pub low: i128,
    pub high: i128,
}

impl Interval {
    /// Of an array's length. Both halves of a heap lie below 4 GB, and above the firmware's 4 MB.
    pub const LENGTHS: Self = Self::new(0, (1 << 31) - (1 << 21));

    pub const fn new(low: i128, high: i128) -> Self {
        Self { low, high }
    }

    pub const fn signed(kind: SparcKind) -> Self {
        let half = 1 << (kind.size_in_bits() - 1);
        Self::new(-half, half - 1)
    }

    pub const fn unsigned(kind: SparcKind) -> Self {
        Self::new(0, (1 << kind.size_in_bits()) - 1)
    }

    pub const fn is_within(self, other: Self) -> bool {
        other.low <= self.low && self.high <= other.high
    }

    pub fn only_value(self) -> Option<i128> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn join(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    fn corners(self, other: Self, op: impl Fn(i128, i128) -> i128) -> Self {
        let all =
            [self.low, self.high].into_iter().flat_map(|x| [op(x, other.low), op(x, other.high)]);
        all.map(|it| Self::new(it, it)).reduce(Self::join).expect("there are four")
    }

    /// The least power of two that no value's size passes.
    fn magnitude(self) -> i128 {
        ((self.high + 1).max(-self.low) as u128).next_power_of_two() as i128
    }

    /// The results of an operation, before they wrap. `None` if they can be anything.
    pub fn compute(self, op: Arithmetic, other: Self) -> Option<Self> {
        let both = self.join(other);
        Some(match op {
            Arithmetic::Add => self.corners(other, |x, y| x + y),
            Arithmetic::Sub => self.corners(other, |x, y| x - y),
            Arithmetic::Mul => self.corners(other, |x, y| x * y),
            Arithmetic::Div if other.low > 0 => self.corners(other, |x, y| x / y),
            Arithmetic::Div if both.low >= 0 => Self::new(0, self.high),
            Arithmetic::Div => Self::new(-self.magnitude(), self.magnitude()),
            Arithmetic::And if both.low >= 0 => Self::new(0, self.high.min(other.high)),
            Arithmetic::And | Arithmetic::AndNot if self.low >= 0 => Self::new(0, self.high),
            Arithmetic::And if other.low >= 0 => Self::new(0, other.high),
            Arithmetic::Or | Arithmetic::Xor if both.low >= 0 => Self::new(0, both.magnitude() - 1),
            Arithmetic::And | Arithmetic::AndNot | Arithmetic::Or | Arithmetic::Xor => {
                Self::new(-both.magnitude(), both.magnitude() - 1)
            }
            _ => return None,
        })
    }

    /// The results of shifting a value of a kind, before they wrap.
    pub fn shift(self, op: Arithmetic, kind: SparcKind, distance: Self) -> Self {
        let possible = Self::new(0, i128::from(kind.size_in_bits()) - 1);
        let distance = if distance.is_within(possible) { distance } else { possible };
        match op {
            Arithmetic::ShiftLeft => self.corners(distance, |x, y| x << y),
            Arithmetic::ShiftRightLogical if self.low < 0 => {
                Self::unsigned(kind).corners(distance, |x, y| x >> y)
            }
            _ => self.corners(distance, |x, y| x >> y),
        }
    }

    /// The remainders of a division.
    pub fn remainder(self, divisor: Self) -> Self {
        let most = (divisor.high.max(-divisor.low) - 1).max(0);
        Self::new(self.low.clamp(-most, 0), self.high.clamp(0, most))
    }

    /// A looser interval, from a short list, so that the analysis of a loop soon ends.
    pub fn widened(self, before: Self, whole: Self) -> Self {
        let words = Self::signed(SparcKind::Word);
        let lows = [before.low, 0, -1, words.low + 1, words.low, whole.low];
        let highs = [before.high, Self::LENGTHS.high, words.high - 1, words.high, whole.high];
        let low = lows.into_iter().find(|&it| it <= self.low).unwrap_or(whole.low);
        Self::new(low, highs.into_iter().find(|&it| it >= self.high).unwrap_or(whole.high))
    }
}
