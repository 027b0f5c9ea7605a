//! What a call costs, between Rust and Java and within Java.

use super::tools::{BackEnd, Firmware, build_image};
use crate::bench::Row;
use crate::in_workspace;
use anyhow::Result;
use std::fs;
use std::path::Path;

pub fn measure(firmware: &Firmware, folder: &Path) -> Result<Vec<Row>> {
    let (mut sources, image) =
        (vec![in_workspace("xtask/src/bench/Calls.java")], folder.join("calls.img"));
    for receivers in [2, 64] {
        let path = folder.join(format!("Among{receivers}.java"));
        fs::write(&path, virtual_calls(receivers))?;
        sources.push(path);
    }
    build_image(&sources, &[], &image)?;
    let mut rows = Vec::new();
    for back_end in [BackEnd::Compiled, BackEnd::Interpreted] {
        let figures = firmware.run(back_end, &image)?;
        let get = |name| figures.get(name).map(f64::round);
        // The compiler may inline a call with few receivers, so there more of them cost more.
        let (from_rust, native, among_many) = match back_end {
            BackEnd::Compiled => (100.0, 40.0, None),
            BackEnd::Interpreted => (300.0, 100.0, Some(get("Among2.run")?)),
        };
        for (what, name, at_most) in [
            ("a call from Rust of an empty method", "empty", Some(from_rust)),
            ("making and passing a 512-byte array", "array", Some(2000.0)),
            ("a call of a native from Java", "Calls.natives", Some(native)),
            ("System.identityHashCode", "Calls.hashes", None),
            ("System.arraycopy of 16 bytes", "Calls.copies", None),
            ("a virtual call with 2 receivers", "Among2.run", None),
            ("a virtual call with 64 receivers", "Among64.run", among_many),
        ] {
            let what = format!("{}: {what}", back_end.name()).leak();
            rows.push(Row { at_most, ..Row::alone(what, get(name)?) });
        }
    }
    Ok(rows)
}

/// A class whose `run` calls one method on objects of so many classes, a power of 2, in turn.
fn virtual_calls(receivers: usize) -> String {
    let each = |text: fn(usize) -> String| (0..receivers).map(text).collect::<String>();
    let classes = each(|n| {
        format!("static class R{n} implements R {{ public int get() {{ return {n}; }} }}")
    });
    let objects = each(|n| format!("new R{n}(),"));
    format!(
        "public class Among{receivers} {{
            interface R {{ int get(); }}
            {classes}
            static final R[] ALL = {{ {objects} }};
            public static long run(int count) {{
                R[] all = ALL;
                int sum = 0;
                for (int i = 0; i < count; i++) {{ sum += all[i & {receivers} - 1].get(); }}
                return sum;
            }}
        }}"
    )
}
