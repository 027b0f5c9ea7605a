//! References that ZGC has left stale, against what `Moved.java` knows.

use crate::cores::{gcore, kernel_core, set_filter};
use crate::deployments::SMALL;
use crate::readers::{firmware, host, hotcore, text, whole};
use crate::sources::assert_refused;
use crate::zoo::{Running, compile, uncoloured};
use hotcore::heap::HeapError;
use hotcore::memory::{Address, Memory};
use hotcore::oops::Object;
use hotcore_host::Jvm;
use hotcore_setup::jdk;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;
use tempfile::TempDir;

const LINKS: i32 = 5000;
const FRAMES: usize = 100;
const GENERATIONAL: &str = "-XX:+ZGenerational";
const MARKER: u64 = 0x4d4f_5645;
/// The bits in which the views of one place agree.
const OFFSET: u64 = (1 << 42) - 1;

/// `Moved.java`, once it is ready. From 128 MB on, a heap has medium pages.
pub fn moved(release: u32, flags: &[&str]) -> (Running, TempDir) {
    static CLASSES: LazyLock<BTreeMap<std::ffi::OsString, Vec<u8>>> = LazyLock::new(|| {
        let folder = TempDir::new().unwrap();
        compile(&jdk(17).unwrap(), folder.path(), &["Moved"]);
        let files = folder.path().read_dir().unwrap().map(Result::unwrap);
        files.map(|it| (it.file_name(), std::fs::read(it.path()).unwrap())).collect()
    });
    let folder = TempDir::new().unwrap();
    CLASSES
        .iter()
        .for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());
    let mut java = std::process::Command::new(jdk(release).unwrap().join("bin/java"));
    java.current_dir(&folder).env("MALLOC_ARENA_MAX", "1").args(&SMALL[1..]).args(flags);
    java.args(["-XX:+UseZGC", "-Xint", "-Xms8m", "-cp", "."]);
    // Without generations, ZGC starts no cycle until a tenth of the heap is used.
    let has_generations = release > 21 || flags.contains(&GENERATIONAL);
    java.args(match has_generations {
        true => ["-Xmx128m", "-XX:+UnlockDiagnosticVMOptions", "-XX:+ZCollectionIntervalOnly"],
        false => ["-Xmx512m", "-XX:-ZProactive", "-XX:ZMarkStackSpaceLimit=32m"],
    });
    let mut jvm = Running::start(java.arg("Moved"));
    jvm.until_ready();
    (jvm, folder)
}

/// The links that a walk finds, by number.
fn links(jvm: &Jvm) -> BTreeMap<i32, Address> {
    let (vm, mut links) = (jvm.vm(), BTreeMap::new());
    let mut visit = |object: Object<'_, _>, _| {
        if object.klass().symbol()?.is("Moved$Link")? {
            assert_eq!(links.insert(object.int("number")?, object.address()), None);
        }
        Ok::<_, HeapError>(())
    };
    let skipped = jvm.heap().walk::<_, _, HeapError>(&vm, &mut visit).unwrap();
    assert!(skipped.is_nothing(), "{skipped}");
    links
}

/// Asserts that each link leads to the next, although in `moved` rings most bits name another place.
/// Returns one of those links.
fn assert_rings(jvm: &Jvm, moved: usize) -> Address {
    let (vm, links, mut stale) = (jvm.vm(), links(jvm), Vec::new());
    assert!(links.keys().copied().eq(0..3 * LINKS));
    for (&number, &at) in &links {
        let (link, next) = (vm.object(at).unwrap(), number / LINKS * LINKS + (number + 1) % LINKS);
        assert_eq!(link.follow("next").unwrap().address(), links[&next], "link {number}");
        let field = at + link.klass().field("next").unwrap().unwrap().offset();
        let named = uncoloured(vm.memory().load(field).unwrap());
        stale.extend((named & OFFSET != links[&next].get() & OFFSET).then_some(at));
    }
    let least = (2 * moved - 1) * LINKS as usize / 2;
    assert!(stale.len() > least, "only {} references are stale", stale.len());
    stale[0]
}

/// Asserts that each of the sleeping thread's frames leads to its link.
fn assert_frames(jvm: &Jvm) {
    let (vm, links, mut checked, mut stale) = (jvm.vm(), links(jvm), 0, 0);
    let listed = jvm.heap().config().unwrap().for_each_thread(&vm, |thread| {
        let (frames, held) = (thread.java_frames()?, thread.held_references()?);
        let slots = (frames.start.get()..frames.end.get()).step_by(8).map(Address::new);
        let markers = slots.filter_map(|at| Some((at, vm.memory().load::<u64>(at).ok()?)));
        let markers: Vec<_> = markers.filter(|(_, word)| word >> 32 == MARKER).collect();
        for pair in markers.windows(2) {
            // The locals grow down, and a frame ends a little below its callee's.
            let ((callee, _), (at, marker)) = (pair[0], pair[1]);
            let (bits, frame) = (vm.pointer(Address::new(at.get() - 8))?, callee.get() - 64);
            let link = links[&(marker as i32)];
            assert_eq!(held.relocated(bits, Some(Address::new(frame)))?, link, "{marker:x}");
            stale += usize::from(bits.get() & OFFSET != link.get() & OFFSET);
            checked += 1;
        }
        Ok(())
    });
    listed.unwrap();
    assert!(checked > 2 * FRAMES && stale > FRAMES / 2, "{stale} of {checked} frames are stale");
}

/// Asserts all that of a source, and the rings of its snapshot. Returns a command and its answer.
fn assert_followed(source: &str, snapshot: &Path, moved: usize) -> (String, String) {
    let jvm = hotcore_host::open(source).unwrap();
    let line = format!("object {}", assert_rings(&jvm, moved));
    assert_frames(&jvm);
    assert_eq!(whole(host(source, "instances [LMoved$Cargo;")).lines().count(), 5);
    whole(hotcore(&["capture", source, "-o", text(snapshot)]));
    assert_rings(&hotcore_host::open(snapshot).unwrap(), moved);
    let object = whole(host(source, &line));
    assert_eq!(whole(host(snapshot, &line)), object);
    (line, object)
}

#[test]
fn without_generations_in_a_process_and_in_firmware() {
    let (jvm, folder) = moved(21, &[]);
    let snapshot = folder.path().join("snapshot");
    let (line, object) = assert_followed(&jvm.pid().to_string(), &snapshot, 1);
    assert_eq!(whole(firmware(&snapshot, &line, "")), object);
}

#[test]
fn with_generations_in_a_core_by_gdb() {
    // gdb reads all that is reserved, which by default is 16 GB for marking.
    let (jvm, folder) = moved(21, &[GENERATIONAL, "-XX:ZMarkStackSpaceLimit=32m"]);
    assert_followed(text(&gcore(jvm.pid(), folder.path())), &folder.path().join("snapshot"), 2);
}

#[test]
fn the_newest_in_a_process_and_a_core_that_lacks_shared_memory() {
    let (jvm, folder) = moved(27, &[]);
    assert_followed(&jvm.pid().to_string(), &folder.path().join("snapshot"), 2);
    set_filter(jvm.pid(), 0x31);
    assert_refused(host(kernel_core(jvm.pid()), "histo"), &["omits the heap", "coredump_filter"]);
}
