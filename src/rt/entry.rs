//! [`entry!`](crate::entry).

/// Names the firmware's main function, a `fn() -> u8` that returns the exit status.
#[cfg(bare_metal)]
#[macro_export]
macro_rules! entry {
    ($main:expr) => {
        const _: () = {
            #[unsafe(export_name = "hotcore_main")]
            extern "C" fn __hotcore_main() -> u8 {
                let main_function: fn() -> u8 = $main;
                main_function()
            }
        };
    };
}

/// Names the firmware's main function, a `fn() -> u8` that returns the exit status.
///
/// Built for the host, the program only says that it is firmware.
#[cfg(not(bare_metal))]
#[macro_export]
macro_rules! entry {
    ($main:expr) => {
        const _: () = {
            extern crate std;

            #[unsafe(export_name = "main")]
            extern "C" fn __hotcore_main() -> i32 {
                const _: fn() -> u8 = $main;
                std::eprintln!("this is SPARC firmware; boot it with `cargo sparc64 run`");
                2
            }
        };
    };
}
