//! JVMs inside other programs, and libraries that were renamed, patched or never on disk.

use crate::cores::{gcore, kernel_core, set_filter};
use crate::deployments::assert_served;
use crate::readers::{host, hotcore, text};
use crate::sources::assert_refused;
use crate::zoo::{Running, SOURCES, compile};
use hotcore_setup::{Packages, jdk, output_of};
use std::env::consts::ARCH;
use std::fs;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

/// `embed.c`, and a JDK 8 whose libjvm may be replaced. That release leaves its `coredump_filter`
/// alone, so its cores need the library's file.
struct Host {
    folder: TempDir,
    /// The JDK's own libjvm, and the folder for a copy.
    original: PathBuf,
    server: PathBuf,
}

impl Host {
    /// `flags` are the C compiler's.
    fn new(flags: &[String]) -> Self {
        let (home, folder) = (jdk(8).unwrap(), TempDir::new().unwrap());
        compile(&home, folder.path(), &["Server"]);
        let includes = ["include", "include/linux"].map(|it| format!("-I{}", text(&home.join(it))));
        cc(folder.path(), "embed.c", "embed", &[&includes, flags].concat());
        output_of(Command::new("cp").arg("-rs").arg(home.join("jre")).arg(folder.path())).unwrap();
        let server = format!("jre/lib/{}/server", ARCH.replace("x86_64", "amd64"));
        let original = home.join(&server).join("libjvm.so");
        Self { original, server: folder.path().join(server), folder }
    }

    /// A copy of libjvm that has this name.
    fn library(&self, name: &str) -> PathBuf {
        let library = self.server.join(name);
        let _ = fs::remove_file(&library);
        fs::copy(&self.original, &library).unwrap();
        library
    }

    fn start(&self, library: &Path, quirks: &[&str]) -> Running {
        let mut embed = Command::new(self.folder.path().join("embed"));
        embed.current_dir(&self.folder).env("MALLOC_ARENA_MAX", "1");
        // musl does not know a loaded library by its soname, and looks for libjvm again.
        let search = std::env::join_paths([self.folder.path(), &self.server]).unwrap();
        embed.env("LD_LIBRARY_PATH", search);
        let mut jvm = Running::start(embed.arg(library).args(quirks));
        jvm.until_ready();
        jvm
    }

    /// Reads a JVM live, from gdb's core and from the kernel's. Returns the last.
    fn assert_read(&self, jvm: &Running) -> PathBuf {
        assert_served(host(jvm.pid().to_string(), "histo"));
        assert_served(host(gcore(jvm.pid(), self.folder.path()), "histo"));
        let core = kernel_core(jvm.pid());
        assert_served(host(&core, "histo"));
        core
    }
}

fn cc(folder: &Path, source: &str, output: &str, flags: &[impl AsRef<str>]) {
    let mut cc = Command::new("cc");
    cc.current_dir(folder).args(["-Wall", "-Werror", "-o", output]);
    output_of(cc.arg(format!("{SOURCES}/{source}")).args(flags.iter().map(AsRef::as_ref))).unwrap();
}

/// Gives a library a long search path, for which patchelf moves its dynamic section and strings to
/// a new segment. Then moves its program headers to another, as some releases of patchelf do.
fn patch(library: &Path) {
    let patchelf = Packages { names: &["patchelf"], ..Packages::default() };
    let mut patchelf = Command::new(patchelf.program("patchelf").unwrap());
    patchelf.args(["--add-needed", "libdl.so.2", "--set-rpath", &"/nowhere".repeat(40)]);
    output_of(patchelf.arg(library)).unwrap();

    let bytes = fs::read(library).unwrap();
    let word = |bytes: &[u8], at: usize| u64::from_ne_bytes(*bytes[at..].first_chunk().unwrap());
    let count = u16::from_ne_bytes([bytes[56], bytes[57]]);
    let table = &bytes[word(&bytes, 32) as usize..][..56 * usize::from(count)];
    let end = table.chunks(56).map(|row| word(row, 16) + word(row, 40)).max().unwrap();
    let [offset, address] = [bytes.len() as u64, end].map(|it| it.next_multiple_of(1 << 16));
    let size = table.len() as u64 + 56;
    // A PT_LOAD that can be read and written.
    let load = [6 << 32 | 1, offset, address, address, size, size, 1 << 16].map(u64::to_ne_bytes);
    let file = fs::File::options().write(true).open(library).unwrap();
    file.write_all_at(&[table, load.as_flattened()].concat(), offset).unwrap();
    file.write_all_at(&offset.to_ne_bytes(), 32).unwrap();
    file.write_all_at(&(count + 1).to_ne_bytes(), 56).unwrap();
}

#[test]
fn a_process_whose_first_thread_has_ended() {
    let embed = Host::new(&[]);
    let jvm = embed.start(&embed.original, &["leave"]);
    let status = fs::read_to_string(format!("/proc/{}/status", jvm.pid())).unwrap();
    assert!(status.contains("(zombie)"), "{status}");
    let threads = fs::read_dir(format!("/proc/{}/task", jvm.pid())).unwrap();
    for thread in threads.take(2) {
        assert_served(host(thread.unwrap().file_name(), "histo"));
    }
}

#[test]
fn a_library_with_another_name_or_none() {
    let embed = Host::new(&[]);
    embed.assert_read(&embed.start(&embed.library("engine.bin"), &["view"]));
    for quirk in ["delete", "memfd"] {
        let jvm = embed.start(&embed.library("engine.bin"), &[quirk]);
        assert_served(host(jvm.pid().to_string(), "histo"));
        let core = kernel_core(jvm.pid());
        assert_refused(host(&core, "histo"), &["engine", "not here", "--sysroot"]);
        let folder = embed.original.parent().unwrap();
        assert_served(hotcore(&["histo", text(&core), "--sysroot", text(folder)]));
    }
}

#[test]
fn a_library_whose_program_headers_were_moved() {
    let embed = Host::new(&[]);
    let library = embed.library("libjvm.so");
    patch(&library);
    embed.assert_read(&embed.start(&library, &[]));

    // This core has the library's pages, and needs no file.
    let jvm = embed.start(&library, &[]);
    set_filter(jvm.pid(), 0x37);
    let core = kernel_core(jvm.pid());
    fs::remove_file(library).unwrap();
    assert_served(host(core, "histo"));
}

/// musl does not relocate the dynamic section, so once patchelf has moved that a core lacks it.
#[test]
fn a_jvm_on_musl() {
    let root = Packages { names: &["musl-dev"], ..Packages::default() }.unpack().unwrap();
    let [include, lib, usr_lib] = ["usr/include", "lib", "usr/lib"]
        .map(|it| format!("{}/{it}/{ARCH}-linux-musl", text(&root)));
    let libc = [format!("{lib}/libc.so"), format!("{usr_lib}/libc.so")];
    let libc = libc.into_iter().find(|it| Path::new(it).exists()).unwrap();
    let musl = ["-nostdlib".into(), format!("-isystem{include}"), libc.clone()];
    let program = [format!("{usr_lib}/Scrt1.o"), format!("-Wl,--dynamic-linker={libc}")];
    let embed = Host::new(&[&musl[..], &program].concat());
    // libjvm asks for glibc's loader by name, and gets this.
    let loader = if ARCH == "x86_64" { "ld-linux-x86-64.so.2" } else { "ld-linux-aarch64.so.1" };
    let shared = ["-shared", "-fPIC", "-fno-builtin"].map(String::from);
    cc(embed.folder.path(), "musl.c", loader, &[musl, shared].concat());

    let library = embed.library("libjvm.so");
    let jvm = embed.start(&library, &[]);
    let maps = fs::read_to_string(format!("/proc/{}/maps", jvm.pid())).unwrap();
    assert!(maps.contains(&libc) && !maps.contains("libc.so.6"), "{maps}");
    embed.assert_read(&jvm);
    patch(&library);
    let core = embed.assert_read(&embed.start(&library, &[]));
    fs::copy(jdk(11).unwrap().join("lib/server/libjvm.so"), &library).unwrap();
    assert_refused(host(core, "histo"), &["another build"]);
}

/// No JDK at hand has a static libjvm, so this shows only that the program's symbols are found.
#[test]
fn a_program_at_a_fixed_address_is_searched_too() {
    let folder = TempDir::new().unwrap();
    cc(folder.path(), "linked.c", "linked", &["-no-pie", "-rdynamic"]);
    let mut program =
        Running::start(Command::new(folder.path().join("linked")).current_dir(&folder));
    program.until_ready();
    assert_refused(host(program.pid().to_string(), "info"), &["does not export gHotSpotVMTypes"]);
    // Without even its first page.
    set_filter(program.pid(), 0x01);
    assert_refused(host(kernel_core(program.pid()), "info"), &["does not export gHotSpotVMTypes"]);
}

/// OpenJ9 has such a file.
#[test]
fn a_libjvm_that_is_not_hotspot() {
    let folder = TempDir::new().unwrap();
    cc(folder.path(), "linked.c", "libjvm.so", &["-fvisibility=hidden"]);
    let mut program = Command::new(folder.path().join("libjvm.so"));
    let mut program = Running::start(program.current_dir(&folder));
    program.until_ready();
    assert_refused(host(program.pid().to_string(), "info"), &["no JVM found"]);
    assert_refused(host(kernel_core(program.pid()), "info"), &["no JVM found: nothing"]);
}
