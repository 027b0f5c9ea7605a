//! The variables through which a user's shell reaches every JVM.

use std::env;
use std::ffi::OsString;

/// What HotSpot, its launcher and javac read. Those with `_JAVA_` in front are many.
const READ_BY_THE_JDK: [&str; 6] =
    ["_JAVA_", "JAVA_TOOL_OPTIONS", "JAVA_COMPILER", "JDK_JAVA", "JDK_ALTERNATE_VM", "CLASSPATH"];

/// A JVM takes its charset, language and time zone from these, and spells file names by the first.
const FIXED: [(&str, &str); 2] = [("LC_ALL", "C.UTF-8"), ("TZ", "UTC")];

/// The variables to set or, with `None`, to remove, so that a JVM behaves alike for every user.
pub fn jvm_environment() -> Vec<(OsString, Option<&'static str>)> {
    let is_read = |name: &OsString| {
        READ_BY_THE_JDK.iter().any(|start| name.as_encoded_bytes().starts_with(start.as_bytes()))
    };
    let removed = env::vars_os().map(|(name, _)| name).filter(is_read).map(|name| (name, None));
    removed.chain(FIXED.map(|(name, value)| (name.into(), Some(value)))).collect()
}
