//! `hotcore new`: a firmware crate that builds, boots and tests with plain Cargo.

use std::fs;
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::output::note;
use hotcore_host::whole_file::write_folder;
use hotcore_setup::Board;

/// The script that the crate's Cargo calls as rustc.
const COMPILER: &str = ".cargo/rustc";

/// The crate's files, in which [`fill`] replaces each `{word}`.
const FILES: [(&str, &str); 7] = [
    ("Cargo.toml", include_str!("../templates/manifest.toml")),
    (".cargo/config.toml", include_str!("../templates/config.toml")),
    (COMPILER, include_str!("../templates/rustc")),
    (".gitignore", include_str!("../templates/gitignore")),
    ("README.md", include_str!("../templates/README.md")),
    ("memory.x", include_str!("../templates/memory.x")),
    ("tests/machine.rs", include_str!("../templates/machine.rs")),
];
/// Its other files, with Java and without.
const WITH_JAVA: &[(&str, &str)] = &[
    ("build.rs", include_str!("../templates/build.rs")),
    ("java/App.java", include_str!("../templates/App.java")),
    ("src/main.rs", include_str!("../templates/main.rs")),
];
const WITHOUT_JAVA: &[(&str, &str)] = &[
    ("build.rs", include_str!("../templates/plain_build.rs")),
    ("src/main.rs", include_str!("../templates/plain_main.rs")),
];

/// The crates that firmware links, the folders beside its ELF file, and Rust's keywords.
const RESERVED: &str = "hotcore alloc compiler_builtins core proc_macro std test \
    build deps examples incremental \
    _ Self abstract as async await become box break const continue crate do dyn else enum extern \
    false final fn for gen if impl in let loop macro match mod move mut override priv pub ref \
    return self static struct super trait true try type typeof unsafe unsized use virtual where \
    while yield";

#[derive(clap::Args)]
pub struct Args {
    /// The folder to make, or an empty one
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// sun4u, openboot or leon3
    #[arg(long, default_value_t)]
    board: Board,
    /// The crate's name [default: the folder's]
    #[arg(long)]
    name: Option<String>,
    /// Take hotcore from this folder [default: the checkout that this tool was built in]
    #[arg(long, value_name = "DIR", conflicts_with = "git")]
    path: Option<PathBuf>,
    /// Take hotcore from this git repository
    #[arg(long, value_name = "URL")]
    git: Option<String>,
    /// Make a firmware in Rust alone, whose build needs no JDK
    #[arg(long)]
    no_java: bool,
}

/// Checks every argument, and only then writes the crate.
pub fn run(args: &Args) -> Result<u8> {
    let shown = args.folder.display();
    let cannot_write = || format!("cannot make a crate in {shown}");
    let folder = resolve(&args.folder).with_context(cannot_write)?;
    if folder.exists() {
        let mut entries = fs::read_dir(&folder).with_context(cannot_write)?;
        ensure!(entries.next().is_none(), "{shown} is not empty");
    }
    let folder_name = folder.file_name().unwrap_or_default().to_string_lossy();
    let name = args.name.as_deref().unwrap_or(&folder_name);
    check_name(name)?;
    let source = source(args, &folder)?;
    let filled = |template| fill(template, name, args.board, &source);
    let files = FILES.iter().chain(if args.no_java { WITHOUT_JAVA } else { WITH_JAVA });
    let files: Vec<_> = files.map(|&(path, template)| (path, filled(template))).collect();
    write_folder(&folder, &files).with_context(cannot_write)?;
    make_executable(&folder.join(COMPILER)).with_context(cannot_write)?;
    note(format_args!("hotcore: made the crate {name}, which depends on hotcore with {source}\n"));
    note(format_args!("hotcore: in {shown}, `cargo run` boots it and `cargo test` tests it\n"));
    Ok(0)
}

fn fill(template: &str, name: &str, board: Board, source: &str) -> String {
    let (cpu, features, ram_start, stack_size) = match board {
        Board::Sun4u => ("V9", r#"["rt", "quad"]"#, "4M", "3M"),
        Board::OpenBoot => ("V9", r#"["rt", "quad", "openboot"]"#, "12M", "3M"),
        Board::Leon3 => ("V8", r#"["rt"]"#, "0x40000000", "1M"),
    };
    let words = [
        ("{name}", name),
        ("{board}", board.name()),
        ("{target}", board.target()),
        ("{cpu}", cpu),
        ("{features}", features),
        ("{ram_start}", ram_start),
        ("{stack_size}", stack_size),
        // Last, since a path may hold any of the words above.
        ("{source}", source),
    ];
    words.into_iter().fold(template.into(), |text, (word, value)| text.replace(word, value))
}

/// Lets those run a file who may read it.
fn make_executable(file: &Path) -> io::Result<()> {
    let mode = fs::metadata(file)?.permissions().mode();
    fs::set_permissions(file, fs::Permissions::from_mode(mode | (mode & 0o444) >> 2))
}

fn check_name(name: &str) -> Result<()> {
    let is_word = name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_".contains(letter));
    ensure!(
        is_word,
        "{name:?} is not a crate name, which is a letter and then letters, digits, - and _; \
         give one with --name"
    );
    let is_reserved = RESERVED.split(' ').any(|word| word == name.replace('-', "_"));
    ensure!(!is_reserved, "the crate name {name:?} is reserved; give another with --name");
    Ok(())
}

/// The manifest's `path = "…"` or `git = "…"`, for a crate in `folder`.
fn source(args: &Args, folder: &Path) -> Result<String> {
    if let Some(url) = &args.git {
        ensure!(
            url.contains("://"),
            "--git takes a URL that starts with https://, ssh:// or file://, not {url:?}"
        );
        return key_and_string("git", url);
    }
    let given = args.path.as_deref().map_or_else(own_checkout, Ok)?;
    ensure!(is_hotcore(given), "{} does not hold the hotcore crate", given.display());
    // A relative path stays so, and the two folders can move together.
    let path = if given.is_relative() { relative(folder, &resolve(given)?) } else { given.into() };
    key_and_string("path", path.to_str().context("the path of hotcore is not UTF-8")?)
}

fn own_checkout<'a>() -> Result<&'a Path> {
    // `.cargo-ok` marks Cargo's private copy of a repository, which it may delete.
    let is_usable = |root: &&Path| is_hotcore(root) && !root.join(".cargo-ok").exists();
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).parent().filter(is_usable);
    checkout.context("say where the hotcore crate is, with --path DIR or --git URL")
}

fn is_hotcore(folder: &Path) -> bool {
    let manifest = fs::read_to_string(folder.join("Cargo.toml")).unwrap_or_default();
    manifest.lines().find(|line| line.starts_with("name = ")) == Some(r#"name = "hotcore""#)
}

fn key_and_string(key: &str, text: &str) -> Result<String> {
    ensure!(!text.contains(char::is_control), "{text:?} holds a control character");
    Ok(format!(r#"{key} = "{}""#, text.replace('\\', r"\\").replace('"', r#"\""#)))
}

/// An absolute path free of links and `..`, whose last parts need not exist.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    let mut resolved = PathBuf::new();
    for part in std::path::absolute(path)?.components() {
        if part == Component::ParentDir {
            resolved.pop();
        } else {
            resolved.push(part);
            resolved = resolved.canonicalize().unwrap_or(resolved);
        }
    }
    Ok(resolved)
}

/// The way from one resolved folder to another.
fn relative(from: &Path, to: &Path) -> PathBuf {
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    up.chain(to.components().skip(shared)).collect()
}
