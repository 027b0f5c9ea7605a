//! The list syntax for declarations.

/// Declares what some code needs of a VM, as a struct with one accessor an entry.
///
/// An entry is `accessor = GET "Name" | "Other name" as "C++ type" | "Other type", WHERE;`.
///
/// | Part | Meaning |
/// |---|---|
/// | `GET` | `offset`, `address` or `value` of a field; `size` of a type; `constant`; `flag` |
/// | `as …` | The types that the field may have. Without it, any type passes |
/// | no `WHERE` | Required everywhere. The accessor returns the value |
/// | `required on Sparc \| Amd64` | Required on those [`Arch`](crate::config::Arch)s. The accessor returns a `Result` |
/// | `optional` | Required nowhere. The accessor returns a `Result` |
///
/// The struct gets `bind`, for a VM's own tables, and `from_const`, for a
/// [`ConstTable`](crate::config::ConstTable).
///
/// ```
/// use hotcore::config::tables::SPARC_11;
///
/// hotcore::declarations! {
///     /// What a stack walker needs.
///     pub struct Anchors {
///         anchor = offset "JavaThread::_anchor" as "JavaFrameAnchor";
///         last_fp = offset "JavaFrameAnchor::_last_Java_fp" as "intptr_t*", required on Amd64;
///         stack_bias = constant "STACK_BIAS", required on Sparc;
///     }
/// }
///
/// const ANCHORS: Anchors = Anchors::from_const(&SPARC_11);
/// assert_eq!(ANCHORS.stack_bias(), Ok(2047));
/// assert!(ANCHORS.last_fp().is_err());
/// ```
///
/// An entry that the const table does not satisfy fails to compile:
///
/// ```compile_fail,E0080
/// hotcore::declarations! {
///     struct Wrong {
///         name = offset "Klass::_name" as "int";
///     }
/// }
/// const WRONG: Wrong = Wrong::from_const(&hotcore::config::tables::SPARC_11);
/// ```
#[macro_export]
macro_rules! declarations {
    (
        $(#[$attribute:meta])*
        $visibility:vis struct $list:ident {$(
            $(#[$doc:meta])*
            $accessor:ident = $get:ident $name:literal $(| $alias:literal)* $(as $($type:literal)|+)?
                $(, $need:ident $(on $($arch:ident)|+)?)?;
        )*}
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        $visibility struct $list($crate::config::Bound<{ [$($name),*].len() }>);

        const _: () = {
            #[allow(non_camel_case_types)]
            enum Index { $($accessor),* }

            #[allow(dead_code)]
            impl $list {
                /// The entries, in the order of the list.
                pub const DECLARATIONS: &'static [$crate::config::Declaration; [$($name),*].len()] = &[$(
                    $crate::config::Declaration {
                        name: $name,
                        aliases: &[$($alias),*],
                        types: &[$($($type),+)?],
                        get: $crate::__declaration!(get $get),
                        required: $crate::__declaration!(need $($need $($($arch)+)?)?),
                    }
                ),*];

                /// Binds to a VM's own tables, reading the values of statics from `memory`.
                pub fn bind(
                    arch: $crate::config::Arch,
                    tables: &$crate::config::Tables<'_>,
                    memory: &impl $crate::memory::Memory,
                ) -> ::core::result::Result<Self, $crate::config::BindError> {
                    $crate::config::Bound::bind(Self::DECLARATIONS, arch, tables, memory).map(Self)
                }

                /// Binds to a const table.
                ///
                /// # Panics
                ///
                /// If the table does not satisfy an entry. In a `const` that is a compile error.
                pub const fn from_const(table: &$crate::config::ConstTable) -> Self {
                    Self($crate::config::Bound::from_const(Self::DECLARATIONS, table))
                }

                $($crate::__declaration! {
                    accessor [$($need)?] $get $accessor (Index::$accessor as usize) $name
                    $(#[$doc])*
                    #[doc = concat!("\n\nThe ", stringify!($get), " `", $name, "`.")]
                })*
            }
        };
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __declaration {
    (get offset) => { $crate::config::Get::Offset };
    (get address) => { $crate::config::Get::Address };
    (get value) => { $crate::config::Get::Value };
    (get size) => { $crate::config::Get::Size };
    (get constant) => { $crate::config::Get::Constant };
    (get flag) => { $crate::config::Get::Flag };

    (need) => { $crate::config::Required::Everywhere };
    (need optional) => { $crate::config::Required::Nowhere };
    (need required $($arch:ident)+) => {
        $crate::config::Required::On(&[$($crate::config::Arch::$arch),+])
    };

    (type address) => { $crate::memory::Address };
    (type $get:ident) => { u64 };
    (wrap address $bits:expr) => { $crate::memory::Address::new($bits) };
    (wrap $get:ident $bits:expr) => { $bits };

    (accessor [] $get:ident $accessor:ident ($index:expr) $name:literal $(#[$doc:meta])*) => {
        $(#[$doc])*
        #[inline(always)]
        pub const fn $accessor(&self) -> $crate::__declaration!(type $get) {
            $crate::__declaration!(wrap $get self.0.required($index))
        }
    };
    (accessor [$need:ident] $get:ident $accessor:ident ($index:expr) $name:literal $(#[$doc:meta])*) => {
        $(#[$doc])*
        #[inline(always)]
        pub const fn $accessor(
            &self,
        ) -> ::core::result::Result<$crate::__declaration!(type $get), $crate::config::Missing> {
            match self.0.optional($index) {
                Some(bits) => Ok($crate::__declaration!(wrap $get bits)),
                None => Err($crate::config::Missing($name)),
            }
        }
    };
}
