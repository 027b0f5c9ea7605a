//! Ending a firmware from anywhere in it.

use super::halt::halt;

/// Runs any destructors in `.fini_array`, reports `status` to the runner and powers the machine
/// off. In a test, it fails the test.
pub fn exit(status: u8) -> ! {
    #[cfg(bare_metal)]
    {
        super::fatal::refuse_exit_from_test(status);
        super::constructors::destruct();
    }
    halt(status)
}
