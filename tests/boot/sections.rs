//! Sections that the linker script does not name, or whose names mislead.

use core::arch::global_asm;
use core::hint::black_box;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

static ORDER: AtomicUsize = AtomicUsize::new(0);

/// Puts a function in each section, which appends its digit to `ORDER`.
macro_rules! constructors {
    ($($section:literal $digit:literal)*) => {$(
        const _: () = {
            extern "C" fn note() {
                ORDER.store(10 * ORDER.load(Relaxed) + $digit, Relaxed);
            }

            #[used]
            #[unsafe(link_section = $section)]
            static ENTRY: extern "C" fn() = note;
        };
    )*};
}

// As text, 1000 would sort before 200.
constructors! {
    ".init_array" 5  ".init_array.1000" 4  ".preinit_array" 1  ".init_array.200" 3
    ".init_array.00101" 2  ".fini_array" 9
}

/// The order is the ELF specification's, with GCC's priorities: the lowest first, and none last.
pub fn constructors_ran_in_order() {
    assert_eq!(ORDER.load(Relaxed), 12345);
}

/// Large enough to cross the end of a page.
type Words = [AtomicUsize; 16384 / size_of::<usize>()];

#[unsafe(link_section = ".sbss")]
static SMALL_BSS: Words = [const { AtomicUsize::new(0) }; _];
#[unsafe(link_section = ".sdata")]
static SMALL_DATA: Words = [const { AtomicUsize::new(7) }; _];
#[unsafe(link_section = "registry")]
static REGISTERED: Words = [const { AtomicUsize::new(7) }; _];
#[unsafe(link_section = ".rodata.counters")]
static AMONG_CONSTANTS: Words = [const { AtomicUsize::new(7) }; _];
#[unsafe(link_section = ".text.counters")]
static AMONG_CODE: Words = [const { AtomicUsize::new(7) }; _];

global_asm!(
    r#".pushsection .ring, "aw", @nobits
    .balign 32768
    .global RING
RING: .skip 16384
    .popsection"#
);

unsafe extern "C" {
    safe static RING: Words;
    static __start_registry: u8;
    static __stop_registry: u8;
}

pub fn statics_are_writable_and_apart_from(free: &mut [u8]) {
    free[..1 << 20].fill(0xaa);
    let zeroed = [&SMALL_BSS, &RING].map(|words| (words, 0));
    let set = [&SMALL_DATA, &REGISTERED, &AMONG_CONSTANTS, &AMONG_CODE].map(|words| (words, 7));
    for (words, first) in black_box(zeroed).into_iter().chain(black_box(set)) {
        assert!(words.iter().all(|word| word.swap(1, Relaxed) == first), "at {words:p}");
    }
    assert!(black_box(free)[..1 << 20].iter().all(|&byte| byte == 0xaa));
}

pub fn a_named_section_has_its_bounds() {
    let bounds = [&raw const __start_registry, &raw const __stop_registry].map(<*const u8>::addr);
    let words = black_box(&REGISTERED).as_ptr_range();
    assert_eq!(black_box(bounds), [words.start.addr(), words.end.addr()]);
}

pub fn code_runs() {
    #[unsafe(link_section = ".ramfunc")]
    fn double(value: u64) -> u64 {
        2 * value
    }

    #[unsafe(link_section = ".data.fast")]
    fn triple(value: u64) -> u64 {
        3 * value
    }

    assert_eq!(black_box([double, triple]).map(|function| function(7)), [14, 21]);
}

pub fn write_to_a_constant() {
    #[unsafe(link_section = ".tables")]
    static TABLE: [u64; 4] = [1, 2, 3, 4];
    assert_eq!(*black_box(&TABLE), [1, 2, 3, 4]);
    // SAFETY: the store traps, and so changes nothing.
    unsafe { core::arch::asm!("st %g0, [{}]", in(reg) &TABLE) };
}
