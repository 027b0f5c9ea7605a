//! The host tool and the monitor firmware, as their users run them.

mod bad_input;
mod batch;
mod commands;
mod console;
mod cores;
mod crashes;
mod damaged_marks;
mod deployments;
mod embedded;
mod files;
mod filters;
mod frames;
mod images;
mod json;
mod leaks;
mod live;
mod raw;
mod readers;
mod secrets;
mod sources;
#[expect(dead_code, reason = "the matrix uses the rest")]
mod thread_dump;
mod threads;
mod unloading;
mod values;
mod zgc;
mod zoo;
