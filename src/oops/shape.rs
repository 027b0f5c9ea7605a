//! What a klass's layout helper says of its objects.

use super::BasicType;
use crate::config::Layout;

/// How the objects of one klass are laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Objects with fields.
    Instance {
        /// Their size in bytes. Mirrors and stack chunks have more after it.
        size: u32,
    },
    /// Arrays.
    Array {
        /// The offset of the first element.
        header: u8,
        /// The log2 of an element's size.
        shift: u8,
        /// The elements' type.
        element: BasicType,
    },
}

/// `Klass::_layout_helper`: an instance's size, or an array's header and elements, in one word.
///
/// [`Klass::shape`](super::Klass::shape) checks all of it. The single parts are for a klass that is
/// already trusted.
///
/// ```
/// use hotcore::config::{Layout, tables::SPARC_11};
/// use hotcore::oops::{BasicType, LayoutHelper, Shape};
///
/// const LAYOUT: Layout = Layout::from_const(&SPARC_11);
/// let ints = Shape::Array { header: 16, shift: 2, element: BasicType::Int };
/// assert_eq!(LayoutHelper(0xc010_0a02).shape(&LAYOUT, 4), Some(ints));
/// assert_eq!(LayoutHelper::of(ints, &LAYOUT), LayoutHelper(0xc010_0a02));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LayoutHelper(pub u32);

impl LayoutHelper {
    /// The helper that stands for `shape`.
    pub const fn of(shape: Shape, layout: &Layout) -> Self {
        match shape {
            Shape::Instance { size } => Self(size),
            Shape::Array { header, shift, element } => {
                let tag: u32 = if matches!(element, BasicType::Object) { 0b10 } else { 0b11 };
                Self(
                    tag.wrapping_shl(layout.helper_array_tag_shift() as u32)
                        | (header as u32).wrapping_shl(layout.helper_header_size_shift() as u32)
                        | (element as u32).wrapping_shl(layout.helper_element_type_shift() as u32)
                        | (shift as u32).wrapping_shl(layout.helper_element_size_shift() as u32),
                )
            }
        }
    }

    /// What it stands for, in a VM whose references have `reference_size` bytes. `None` is damage.
    #[inline]
    pub fn shape(self, layout: &Layout, reference_size: u64) -> Option<Shape> {
        if !self.is_array() {
            let size = self.instance_size();
            return (size >= 8 && size.is_multiple_of(8)).then_some(Shape::Instance { size });
        }
        let header = self.part(layout.helper_header_size_shift());
        let shift = self.element_shift(layout);
        let element = BasicType::from_code(self.element_code(layout))?;
        let size = element.size().unwrap_or(reference_size);
        let is_sound = header >= 8 && shift <= 3 && size == 1 << shift;
        is_sound.then_some(Shape::Array { header, shift, element })
    }

    /// Whether it describes arrays.
    #[inline(always)]
    pub const fn is_array(self) -> bool {
        self.0.cast_signed() < 0
    }

    /// Whether it describes instances. A klass that has no objects at all has the helper 0.
    #[inline(always)]
    pub const fn is_instance(self) -> bool {
        self.0.cast_signed() > 0
    }

    /// An instance's size in bytes.
    #[inline(always)]
    pub const fn instance_size(self) -> u32 {
        // The low bit only steers the VM's allocator.
        self.0 & !1
    }

    /// The log2 of the size of an array's elements.
    #[inline(always)]
    pub const fn element_shift(self, layout: &Layout) -> u8 {
        self.part(layout.helper_element_size_shift())
    }

    /// The [`BasicType`] of an array's elements, as its code.
    #[inline(always)]
    pub const fn element_code(self, layout: &Layout) -> u8 {
        self.part(layout.helper_element_type_shift())
    }

    #[inline(always)]
    const fn part(self, shift: u64) -> u8 {
        self.0.wrapping_shr(shift as u32) as u8
    }
}
