//! What the trap types of both CPUs share.

/// Defines `Kind`, with a constant and a name for each of these types. `Kind::family` names the rest.
macro_rules! kinds {
    ($($constant:ident = $number:literal $name:literal,)*) => {
        /// A trap type: the index of an entry in the trap table.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct Kind(u16);

        impl Kind {
            $(
                #[doc = concat!("Trap ", stringify!($number), ": ", $name, ".")]
                pub const $constant: Self = Self($number);
            )*

            /// The trap type's number, as the CPU's manual has it.
            pub const fn number(self) -> u16 {
                self.0
            }

            /// What the trap means, in a few words.
            pub fn name(self) -> &'static str {
                // Every firmware holds these, and a table of `&str` would be larger than the text.
                const NUMBERS: &[u8] = &[$($number),*];
                const NAME_LENGTHS: &[u8] = &[$($name.len() as u8),*];
                let mut names = concat!($($name),*);
                // Knowing the numbers, the compiler would unroll the loop.
                for (&number, &length) in core::hint::black_box(NUMBERS).iter().zip(NAME_LENGTHS) {
                    let (name, rest) = names.split_at_checked(length.into()).unwrap_or_default();
                    if self.0 == number.into() {
                        return name;
                    }
                    names = rest;
                }
                self.family()
            }
        }
    };
}

pub(super) use kinds;
