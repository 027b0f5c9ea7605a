//! A JVMTI agent that decodes objects through raw pointers, inside a `SIGPROF` handler.
//!
//! A thread names an object with `hotcore.Agent.request`. The next tick of the profiling timer that
//! finds the thread in Java code prints a line about it, or the thread's stack if it named itself.
//! `docs/in-process.md` says why that is safe.

mod bind;
pub mod jvm;
mod report;
mod stack;

use std::ffi::{c_int, c_void};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU64, AtomicUsize, Ordering::SeqCst};
use std::{io, mem, ptr};

use hotcore::memory::Address;

use bind::Jvm;
use jvm::{Handle, JavaVm, Jni};

/// Set before the handler is installed. Reading it is one atomic load.
static JVM: OnceLock<Jvm> = OnceLock::new();

/// The `pthread_t` that has made a request, or 0. Only that thread touches the next three.
static OWNER: AtomicUsize = AtomicUsize::new(0);
static JAVA_THREAD: AtomicU64 = AtomicU64::new(0);
static OBJECT: AtomicPtr<c_void> = AtomicPtr::new(ptr::null_mut());
static PENDING: AtomicBool = AtomicBool::new(false);

/// The JVM calls this for `-agentpath`.
#[unsafe(no_mangle)]
pub extern "C" fn Agent_OnLoad(vm: JavaVm, _options: Handle, _reserved: Handle) -> c_int {
    if vm.subscribe(on_vm_init, on_thread_end) { 0 } else { -1 }
}

extern "C" fn on_vm_init(_: Handle, _: Jni, _: Handle) {
    let started = Jvm::bind().and_then(|jvm| {
        JVM.get_or_init(|| jvm);
        Ok(start_timer()?)
    });
    if let Err(error) = started {
        eprintln!("hotcore agent: switched off: {error}");
    }
}

/// A later thread may get the same `pthread_t`, and must not inherit the request.
extern "C" fn on_thread_end(_: Handle, jni: Jni, _: Handle) {
    if is_owner() {
        release(&jni);
    }
}

fn start_timer() -> io::Result<()> {
    let tick = libc::timeval { tv_sec: 0, tv_usec: 1000 };
    let timer = libc::itimerval { it_interval: tick, it_value: tick };
    // SAFETY: zeros are a valid `sigaction`, and the handler is async-signal-safe.
    let is_running = unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        action.sa_sigaction = on_signal as extern "C" fn(c_int, Handle, Handle) as usize;
        action.sa_flags = libc::SA_RESTART | libc::SA_SIGINFO;
        libc::sigaction(libc::SIGPROF, &action, ptr::null_mut()) == 0
            && libc::setitimer(libc::ITIMER_PROF, &timer, ptr::null_mut()) == 0
    };
    if is_running { Ok(()) } else { Err(io::Error::last_os_error()) }
}

/// It calls only `pthread_self` and bare system calls, which are async-signal-safe.
extern "C" fn on_signal(_: c_int, _info: Handle, context: Handle) {
    let Some(jvm) = JVM.get().filter(|_| is_owner() && PENDING.load(SeqCst)) else { return };
    if !jvm.holds_off_safepoints(Address::new(JAVA_THREAD.load(SeqCst))) {
        return;
    }
    let [global, context] =
        [OBJECT.load(SeqCst), context].map(|it| Address::new(it.expose_provenance() as u64));
    // SAFETY: the bytes are `line`'s, and `errno` is this thread's.
    unsafe {
        let errno = *libc::__errno_location();
        if let Some(line) =
            report::line(jvm, global, Address::new(JAVA_THREAD.load(SeqCst)), context)
        {
            libc::write(libc::STDOUT_FILENO, line.as_ptr().cast(), line.len());
            PENDING.store(false, SeqCst);
        }
        *libc::__errno_location() = errno;
    }
}

/// `hotcore.Agent.submit`.
///
/// # Safety
///
/// `object` is a reference that is not null, and `thread` refers to the current thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn Java_hotcore_Agent_submit(
    jni: Jni,
    _class: Handle,
    thread: Handle,
    object: Handle,
) -> bool {
    // SAFETY: `thread` is a `Thread`. Its `eetop` is its `JavaThread`, or 0 if it is virtual.
    let java_thread = unsafe { jni.long(thread, c"java/lang/Thread", c"eetop") }.unwrap_or(0);
    let claim = || OWNER.compare_exchange(0, this_thread(), SeqCst, SeqCst).is_ok();
    if JVM.get().is_none() || java_thread == 0 || !claim() {
        return false;
    }
    // SAFETY: the caller vouches for `object`.
    let global = unsafe { jni.new_global(object) };
    if global.is_null() {
        release(&jni);
        return false;
    }
    JAVA_THREAD.store(java_thread.cast_unsigned(), SeqCst);
    OBJECT.store(global, SeqCst);
    PENDING.store(true, SeqCst);
    true
}

/// `hotcore.Agent.isPending`.
#[unsafe(no_mangle)]
pub extern "C" fn Java_hotcore_Agent_isPending(jni: Jni, _class: Handle) -> bool {
    if is_owner() && !PENDING.load(SeqCst) {
        release(&jni);
    }
    is_owner()
}

fn release(jni: &Jni) {
    PENDING.store(false, SeqCst);
    // SAFETY: the reference is null or comes from `new_global`, and the swap forgets it.
    unsafe { jni.delete_global(OBJECT.swap(ptr::null_mut(), SeqCst)) };
    OWNER.store(0, SeqCst);
}

fn is_owner() -> bool {
    OWNER.load(SeqCst) == this_thread()
}

fn this_thread() -> usize {
    // SAFETY: it has no preconditions.
    unsafe { libc::pthread_self() as usize }
}
