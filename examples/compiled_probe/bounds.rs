//! The stack, the memory and the traps that a machine may use.

use core::ptr;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use hotcore::exec::Value::{Int, Object};
use hotcore::exec::{Error, Limits, Machine};
use hotcore::rt::trap::{self, Action, Kind};
use hotcore::rt::{self, MapCodeError};

use crate::program::{LIMITS, NATIVES, Program, assert_throws, call};

pub fn check(program: &mut Program) {
    stack(program);
    memory(program);
    traps(program);
}

fn stack(program: &mut Program) {
    let mut depth = |stack_bytes| {
        let machine = &mut program.machine_with(Limits { stack_bytes, ..LIMITS }, NATIVES);
        let Ok(Int(depth)) = call(machine, "Probe.overflow", &[]) else { panic!("no depth") };
        depth
    };
    // The last is stopped by the bottom of the firmware's stack.
    let depths = [depth(4 << 10), depth(64 << 10), depth(usize::MAX)];
    assert!(10 < depths[0] && 8 * depths[0] < depths[1] && 4 * depths[1] < depths[2], "{depths:?}");
}

fn memory(program: &mut Program) {
    let (Program { image, code, .. }, words) = (&*program, &mut [0; 1 << 17]);
    let limits = Limits { heap_bytes: 64 << 10, ..LIMITS };
    let mut divide = |code, length| {
        // SAFETY: the code is the image's.
        let loaded =
            unsafe { Machine::load_compiled(*image, code, limits, &[], &mut words[..length]) };
        call(&mut loaded?, "Probe.nest", &[Int(0), Int(4)])
    };
    assert_eq!(divide(*code, 1 << 17), Ok(Int(25)));
    assert_eq!(divide(*code, 3), Err(Error::TooSmall(3)));
    assert_eq!(divide(image.machine_code().unwrap(), 1 << 17), Err(Error::NotExecutable));

    // SAFETY: nothing calls these bytes.
    let map = |memory: &mut _, bytes| unsafe { rt::map_code(memory, bytes) };
    let large = &*program.free.split_off_mut(..5 << 20).unwrap();
    assert!(
        map(&mut program.free, large).is_ok_and(|it| it[4 << 20..][..64] == large[4 << 20..][..64])
    );
    let mut small = program.free.split_off_mut(..1 << 20).unwrap();
    assert_eq!(map(&mut small, &[0; 8]), Err(MapCodeError::NoRoom(4 << 20)));
    // The program has one of the 16 pages, and the large code two.
    (0..13).for_each(|_| assert!(map(&mut program.free, &[0; 8]).is_ok()));
    assert_eq!(map(&mut program.free, &[0; 8]), Err(MapCodeError::TooMuchCode));
}

/// The firmware's handlers see its own traps, and none of Java's.
fn traps(program: &mut Program) {
    static SEEN: AtomicU32 = AtomicU32::new(0);
    for kind in [Kind::DIVISION_BY_ZERO, Kind::DATA_TLB_MISS, Kind::software(0x70)] {
        trap::set_handler(kind, |_| {
            SEEN.fetch_add(1, Relaxed);
            // SAFETY: nothing uses what the load below gives.
            unsafe { Action::skip() }
        });
    }
    let machine = &mut program.machine();
    assert_throws(call(machine, "Probe.divide", &[Int(0)]), "java.lang.ArithmeticException");
    assert_throws(call(machine, "Probe.first", &[Object(None)]), "java.lang.NullPointerException");
    let empty = machine.new_array_of::<i32>(&[]).unwrap();
    assert_throws(call(machine, "Probe.first", &[empty.into()]), "java.lang.ArrayIndexOutOf");
    assert_eq!(SEEN.load(Relaxed), 0);
    // SAFETY: it traps, and is skipped.
    unsafe { ptr::without_provenance::<u64>(8).read_volatile() };
    assert_eq!(SEEN.load(Relaxed), 1);
}
