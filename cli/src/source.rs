//! The arguments that name a JVM.

use std::path::{Path, PathBuf};

use hotcore_host::Source;

use crate::progress::Terminal;

#[derive(clap::Args)]
pub struct SourceArgs {
    /// A core or snapshot, plain or compressed (- for standard input), or the id of a process
    #[arg(value_name = "SOURCE")]
    pub path: PathBuf,
    #[command(flatten)]
    options: Options,
}

#[derive(clap::Args)]
pub struct Options {
    /// Tables saved by `fields`, for memory that lacks its own
    #[arg(long, value_name = "FILE")]
    vmstructs: Option<PathBuf>,
    /// Where a moved core's libjvm and class archive are: a copy of its JDK, or of its machine's /
    #[arg(long, value_name = "DIR")]
    sysroot: Option<PathBuf>,
}

impl SourceArgs {
    pub fn source(&self) -> Source {
        self.options.source(&self.path)
    }

    pub const fn has_options(&self) -> bool {
        self.options.vmstructs.is_some() || self.options.sysroot.is_some()
    }
}

impl Options {
    pub fn source(&self, path: &Path) -> Source {
        hotcore_host::exit_when_a_file_shrinks();
        let source = Source::new(path).observer(Terminal::default());
        let source = self.vmstructs.iter().fold(source, Source::vmstructs);
        self.sysroot.iter().fold(source, Source::sysroot)
    }
}
