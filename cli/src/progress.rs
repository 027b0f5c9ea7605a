//! Progress and warnings on standard error. Only a terminal is shown progress, and it is erased at
//! the end.

use std::sync::Mutex;

use hotcore_host::{Observer, Task};
use indicatif::{ProgressBar, ProgressStyle};

use crate::output::note;

/// Less than this is done before anyone could read a bar.
const LONG_WORK: u64 = 128 << 20;
const LONG_TO_TRACE: u64 = 32 << 20;
const LONG_TO_UNPACK: u64 = 2 << 20;

#[derive(Default)]
pub struct Terminal(Mutex<Option<ProgressBar>>);

impl Observer for Terminal {
    fn begin(&self, task: Task, bytes: u64) {
        if task == Task::PreparingCopy {
            // Should the copy meet a container's limit, the kernel then ends the tool and not the JVM.
            let _ = std::fs::write("/proc/self/oom_score_adj", "1000");
        }
        let (doing, long) = match task {
            Task::Unpacking => ("unpacking", LONG_TO_UNPACK),
            Task::PreparingCopy => ("preparing to copy", LONG_WORK),
            Task::Copying => ("copying", LONG_WORK),
            Task::Counting => ("counting", LONG_WORK),
            Task::Tracing => ("tracing", LONG_TO_TRACE),
            Task::Measuring => ("measuring", LONG_TO_TRACE),
            Task::Writing => ("writing", LONG_WORK),
        };
        if bytes >= long {
            let style = ProgressStyle::with_template("{msg} {wide_bar} {bytes}/{total_bytes}");
            let bar = ProgressBar::new(bytes).with_style(style.expect("a valid template"));
            bar.set_message(doing);
            *self.0.lock().expect("no thread panics") = Some(bar);
        }
    }

    fn advance(&self, bytes: u64) {
        self.0.lock().expect("no thread panics").iter().for_each(|bar| bar.inc(bytes));
    }

    fn end(&self) {
        self.0.lock().expect("no thread panics").take();
    }

    fn warn(&self, message: &str) {
        note(format_args!("warning: {message}\n"));
    }
}
