//! [`tests!`](crate::tests), and its reading of each test's attributes.

/// Declares a file's tests: plain `#[test]`s on the host, and a firmware on the target.
///
/// ```
/// #![cfg_attr(target_os = "none", no_std, no_main)]
///
/// hotcore::tests! {
///     #[timeout(5)]
///     fn addition_carries() {
///         assert_eq!(0xff + 1, 0x100);
///     }
///
///     #[should_panic(expected = "out of bounds")]
///     fn an_index_is_checked() {
///         [1, 2][core::hint::black_box(2)];
///     }
///
///     fn a_digit_parses() -> Result<(), core::num::ParseIntError> {
///         assert_eq!("7".parse::<u8>()?, 7);
///         Ok(())
///     }
/// }
/// ```
///
/// Use it once in a file. Beside `cfg`, `cfg_attr`, `ignore` and `should_panic`, a test may have:
///
/// | Attribute | Means |
/// |---|---|
/// | `#[timeout(SECONDS)]` | Fails after 1 to 255 seconds. On the target the default is 60 |
/// | `#[should_trap(MISALIGNED)]` | Must take this [`Kind`](crate::rt::trap::Kind) of trap. Target only |
/// | `#[should_overflow_stack]` | Must run out of stack. Target only |
#[macro_export]
macro_rules! tests {
    ($($(#[$($attribute:tt)*])* fn $name:ident() $(-> $result:ty)? $body:block)*) => {
        $($crate::__test!(item [] [] [$([$($attribute)*])*] $name [$($result)?] $body);)*
        $crate::__test!(main $($name [$([$($attribute)*])*])*);
    };
}

#[cfg(not(bare_metal))]
#[doc(hidden)]
#[macro_export]
macro_rules! __test {
    (main $($tests:tt)*) => {};

    (item $kept:tt $limit:tt [[cfg_attr $arguments:tt] $($rest:tt)*] $($test:tt)*) => {
        $crate::__cfg_attr!(item $arguments ($kept $limit) [$($rest)*] $($test)*);
    };
    (item $kept:tt $limit:tt [[timeout($seconds:expr)] $($rest:tt)*] $($test:tt)*) => {
        $crate::__test!(item $kept [$seconds] [$($rest)*] $($test)*);
    };
    (item $kept:tt $limit:tt [[should_trap $kind:tt] $($rest:tt)*] $($test:tt)*) => {};
    (item $kept:tt $limit:tt [[should_overflow_stack] $($rest:tt)*] $($test:tt)*) => {};
    (item [$($kept:tt)*] $limit:tt [$other:tt $($rest:tt)*] $($test:tt)*) => {
        $crate::__test!(item [$($kept)* #$other] $limit [$($rest)*] $($test)*);
    };
    (item [$($kept:tt)*] [] [] $name:ident [$($result:ty)?] $body:block) => {
        #[test]
        $($kept)*
        fn $name() $(-> $result)? $body
    };
    (item [$($kept:tt)*] [$seconds:expr] [] $name:ident [$($result:ty)?] $body:block) => {
        #[test]
        $($kept)*
        fn $name() $(-> $result)? {
            extern crate std;
            use std::{io::Write as _, sync::mpsc, time::Duration};
            fn body() $(-> $result)? $body

            // A thread cannot be stopped, so a hang ends the whole run.
            let (_running, ended) = mpsc::channel::<()>();
            std::thread::spawn(move || {
                let seconds: u8 = $seconds;
                let limit = Duration::from_secs(seconds.into());
                if ended.recv_timeout(limit) == Err(mpsc::RecvTimeoutError::Timeout) {
                    let name = stringify!($name);
                    _ = std::writeln!(std::io::stderr(), "{name} timed out after {seconds} s");
                    std::process::exit(101);
                }
            });
            body()
        }
    };
}

#[cfg(bare_metal)]
#[doc(hidden)]
#[macro_export]
macro_rules! __test {
    (main $($name:ident $attributes:tt)*) => {
        $crate::entry!(|| {
            const TESTS: &[Option<$crate::testing::Test>] =
                &[$($crate::__test!(entry $name [] [] $attributes)),*];
            // SAFETY: this is `main`, and docs/testing.md says what a failing test must not leave.
            unsafe { $crate::testing::run(TESTS) }
        });
    };

    // The function, without the attributes that the harness reads.
    (item $kept:tt $limit:tt [[cfg_attr $arguments:tt] $($rest:tt)*] $($test:tt)*) => {
        $crate::__cfg_attr!(item $arguments ($kept $limit) [$($rest)*] $($test)*);
    };
    (item $kept:tt [] [[timeout $($_:tt)*] $($rest:tt)*] $($test:tt)*) => {
        $crate::__test!(item $kept [] [$($rest)*] $($test)*);
    };
    (item $kept:tt [] [[ignore $($_:tt)*] $($rest:tt)*] $($test:tt)*) => {
        $crate::__test!(item $kept [] [$($rest)*] $($test)*);
    };
    (item $kept:tt [] [[should_panic $($_:tt)*] $($rest:tt)*] $name:ident [$result:ty] $body:block) => {
        compile_error!("functions using `#[should_panic]` must return `()`");
        $crate::__test!(item $kept [] [$($rest)*] $name [$result] $body);
    };
    (item $kept:tt [] [[should_panic $($_:tt)*] $($rest:tt)*] $($test:tt)*) => {
        $crate::__test!(item $kept [] [$($rest)*] $($test)*);
    };
    (item $kept:tt [] [[should_trap $($_:tt)*] $($rest:tt)*] $($test:tt)*) => {
        $crate::__test!(item $kept [] [$($rest)*] $($test)*);
    };
    (item $kept:tt [] [[should_overflow_stack] $($rest:tt)*] $($test:tt)*) => {
        $crate::__test!(item $kept [] [$($rest)*] $($test)*);
    };
    (item [$($kept:tt)*] [] [$other:tt $($rest:tt)*] $($test:tt)*) => {
        $crate::__test!(item [$($kept)* #$other] [] [$($rest)*] $($test)*);
    };
    (item [$($kept:tt)*] [] [] $name:ident [$($result:ty)?] $body:block) => {
        $($kept)*
        fn $name() $(-> $result)? $body
    };

    // Its `Test`, or `None` if a `cfg` leaves it out.
    (entry $name:ident [$($cfg:tt)*] $fields:tt [[cfg $condition:tt] $($rest:tt)*]) => {
        $crate::__test!(entry $name [$($cfg)* #[cfg $condition]] $fields [$($rest)*])
    };
    (entry $name:ident $cfg:tt $fields:tt [[cfg_attr $arguments:tt] $($rest:tt)*]) => {
        $crate::__cfg_attr!(entry $arguments ($name $cfg $fields) [$($rest)*])
    };
    (entry $name:ident $cfg:tt [$($fields:tt)*] [$attribute:tt $($rest:tt)*]) => {
        $crate::__test!(entry $name $cfg [$($fields)* $attribute] [$($rest)*])
    };
    (entry $name:ident [$($cfg:tt)*] [$([$($attribute:tt)*])*] []) => {{
        let _test: Option<$crate::testing::Test> = None;
        $($cfg)*
        let _test = {
            #[allow(unused_mut)]
            let mut test = $crate::testing::Test::new(stringify!($name), || {
                $crate::testing::Termination::report($name())
            });
            $($crate::__test!(set test $($attribute)*);)*
            Some(test)
        };
        _test
    }};

    (set $test:ident timeout($seconds:expr)) => { $test.timeout = $seconds };
    (set $test:ident ignore $(= $reason:literal)?) => { $test.ignore = Some(concat!($($reason)?)) };
    (set $test:ident should_panic $((expected = $text:literal))? $(= $short:literal)?) => {
        $test.ending = $crate::testing::Ending::Panic(concat!($($text)? $($short)?))
    };
    (set $test:ident should_trap($($kind:tt)+)) => {
        $test.ending = $crate::testing::Ending::Trap($crate::rt::trap::Kind::$($kind)+)
    };
    (set $test:ident should_overflow_stack) => {
        $test.ending = $crate::testing::Ending::StackOverflow
    };
    (set $test:ident $(timeout)? $(ignore)? $(should_panic)? $(should_trap)? $(($($_:tt)*))? $(= $__:literal)?) => {
        compile_error!("this test attribute is malformed: see the docs of `hotcore::tests!`")
    };
    (set $test:ident $($other:tt)*) => {};
}

/// Reads a `cfg_attr`. A macro cannot evaluate a condition, so this has `__test!` go on twice, with
/// the attributes and without them, and leaves the choice to `cfg`.
#[doc(hidden)]
#[macro_export]
macro_rules! __cfg_attr {
    ($mode:ident ($condition:meta, $($($name:ident)::+ $(($($list:tt)*))? $(= $value:expr)?),* $(,)?)
        $($rest:tt)*
    ) => {
        $crate::__cfg_attr! {
            $mode [$condition] [$([$($name)::+ $(($($list)*))? $(= $value)?])*] $($rest)*
        }
    };
    (item [$condition:meta] [$($added:tt)*] ($($state:tt)*) [$($rest:tt)*] $($test:tt)*) => {
        #[cfg($condition)]
        $crate::__test!(item $($state)* [$($added)* $($rest)*] $($test)*);
        #[cfg(not($condition))]
        $crate::__test!(item $($state)* [$($rest)*] $($test)*);
    };
    (entry [$condition:meta] [$($added:tt)*] ($($state:tt)*) [$($rest:tt)*]) => {{
        #[cfg($condition)]
        let test = $crate::__test!(entry $($state)* [$($added)* $($rest)*]);
        #[cfg(not($condition))]
        let test = $crate::__test!(entry $($state)* [$($rest)*]);
        test
    }};
    ($($other:tt)*) => {
        compile_error! { "`hotcore::tests!` cannot read this `cfg_attr`" }
    };
}
