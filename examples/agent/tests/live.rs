//! The agent in live JVMs, against what Java says of the same objects.

use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use hotcore_setup::{jdk, output_of};

const SOURCES: &str = env!("CARGO_MANIFEST_DIR");

#[test]
fn the_handler_sees_what_java_sees_and_does_not_allocate() -> Result<()> {
    let folder = tempfile::tempdir()?;
    build(folder.path())?;
    for (release, flags) in [
        (8, "-XX:+UseParallelGC"),
        (11, "-XX:+UseG1GC -Xcheck:jni"),
        (17, "-XX:+UseSerialGC -XX:-UseCompressedOops"),
        (21, "-XX:+UseG1GC"),
        (25, "-XX:+UseParallelGC"),
        (25, "-XX:+UseG1GC -XX:+UseCompactObjectHeaders"),
        (27, "-XX:+UseG1GC"),
    ] {
        let (out, messages) = run(folder.path(), release, flags)?;
        let case = format!("JDK {release} {flags}\n{out}{messages}");
        let mut lines: Vec<_> = out.lines().filter_map(|line| line.split_once(' ')).collect();
        let [(_, stack), (_, javas)] = lines.split_off(lines.len() - 2)[..] else {
            panic!("{case}")
        };
        let outer = stack.split_once(" at Subjects.descend(").and_then(|it| it.1.split_once(") "));
        assert!(outer.is_some_and(|it| it.1.starts_with(javas)), "{case}");
        assert_eq!(lines.len(), 20, "{case}");
        let mut owls = HashSet::new();
        for &[(address, agent), (source, java)] in lines.as_chunks().0 {
            assert_eq!((source, agent), ("java", java), "{case}");
            owls.extend(agent.starts_with("Subjects$Owl ").then_some(address));
        }
        assert!(owls.len() > 1, "the owl never moved: {case}");
        assert!(!messages.contains("signals 0\n"), "{case}");
        assert!(messages.contains("allocator: handlers 0, control 1\n"), "{case}");
    }
    for flags in ["-XX:+UseZGC", "-XX:+UseShenandoahGC"] {
        let (out, messages) = run(folder.path(), 21, flags)?;
        assert_eq!(out, "refused\n");
        assert!(messages.contains("switched off: ZGC and Shenandoah move objects"), "{messages}");
    }
    Ok(())
}

#[test]
fn the_declared_entries_are_those_of_the_headers() -> Result<()> {
    let mut source = String::from("#include <stddef.h>\n#include <jvmti.h>\n");
    source += "#define SLOT(table, entry) (offsetof(table, entry) / sizeof(void *))\n";
    for (number, expression) in hotcore_agent::jvm::NUMBERS {
        source += &format!("_Static_assert({expression} == {number}, \"{expression}\");\n");
    }
    let file = tempfile::NamedTempFile::with_suffix(".c")?;
    fs::write(&file, source)?;
    for release in [8, 25] {
        let mut cc = Command::new("cc");
        cc.current_dir(jdk(release)?).args(["-fsyntax-only", "-Iinclude", "-Iinclude/linux"]);
        output_of(cc.arg(file.path()))?;
    }
    Ok(())
}

/// Builds the Java program, which is also a Java agent so that it can ask for sizes.
fn build(folder: &Path) -> Result<()> {
    let (sources, tools) = (Path::new(SOURCES), jdk(8)?.join("bin"));
    let tool = |program: &Path, options: &str, files: &[&str]| {
        let mut command = Command::new(program);
        command.current_dir(folder).args(options.split(' '));
        output_of(command.args(files.iter().map(|file| sources.join(file)))).map(drop)
    };
    let java = ["java/hotcore/Agent.java", "tests/Subjects.java"];
    tool(&tools.join("javac"), "-Xlint:all -Werror -d .", &java)?;
    fs::write(folder.join("manifest"), "Premain-Class: Subjects\n")?;
    tool(&tools.join("jar"), "cfm sizes.jar manifest", &[])?;
    let options = "-Wall -Wextra -Werror -shared -fPIC -o watchdog.so";
    tool(Path::new("cc"), options, &["tests/watchdog.c"])
}

/// What the program printed after its start, and the JVM's messages.
fn run(folder: &Path, release: u32, flags: &str) -> Result<(String, String)> {
    let agent = std::env::current_exe()?.with_file_name("libhotcore_agent.so");
    let mut java = Command::new(jdk(release)?.join("bin/java"));
    java.current_dir(folder).env("LD_PRELOAD", folder.join("watchdog.so"));
    java.arg(format!("-agentpath:{}", agent.display())).args(flags.split(' '));
    // A background job ignores SIGINT, and `-Xcheck:jni` says so on standard output.
    java.arg("-Xrs");
    java.args(["-Xmx64m", "-Xmn4m", "-XX:TieredStopAtLevel=1", "-javaagent:sizes.jar"]);
    let output = java.args(["-cp", ".", "Subjects"]).output()?;
    let (out, messages) = (String::from_utf8(output.stdout)?, String::from_utf8(output.stderr)?);
    ensure!(output.status.success(), "JDK {release} {flags} failed\n{out}{messages}");
    Ok((out.split_once("start\n").context("no start")?.1.to_owned(), messages))
}
