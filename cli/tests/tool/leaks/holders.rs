//! Who holds what in `Leaks`, on live JVMs.

use super::programs::{Idle, LINKS, json, only, rows};
use crate::readers::{host, whole};
use crate::sources::assert_refused;
use serde_json::Value;
use std::collections::BTreeMap;

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

/// How each of a chain's last few objects is held.
fn ending(chain: &Value, count: usize) -> Vec<&str> {
    let steps = list(&chain["steps"]);
    let how = steps.iter().map(|it| it.get("name").unwrap_or(&it["via"]).as_str().unwrap());
    how.skip(steps.len().saturating_sub(count)).collect()
}

fn path_to(pid: &str, class: &str) -> Value {
    json(pid, &format!("path {}", only(pid, &format!("Leaks${class}"))))
}

fn assert_frames_hide_no_statics(pid: &str) {
    let shared = path_to(pid, "Shared");
    let [first, second, frame] = list(&shared["chains"]) else { panic!("{shared}") };
    let mut fields = [ending(first, 1), ending(second, 1)].concat();
    fields.sort_unstable();
    assert_eq!(fields, ["Leaks$First.held", "Leaks$Second.held"]);
    assert_eq!(frame["root"]["thread"], "main");
    assert!(frame["root"]["frame"].as_str().unwrap().starts_with("Leaks.main(Leaks.java:"));
}

fn assert_loader_is_explained(pid: &str) {
    let top = json(pid, "retained");
    let ballast = &top["holders"][0];
    let how = ["value", "class", "Leaks$Plugin.BALLAST"];
    assert_eq!(ending(&ballast["chain"], 3), how, "{ballast}");
    assert_eq!(
        (&ballast["chain"]["root"]["thread"], &ballast["objects"]),
        (&"main".into(), &1.into())
    );

    let loader = only(pid, "java.net.URLClassLoader");
    let path = json(pid, &format!("path {loader}"));
    assert_eq!(ending(&path["chains"][0], 3), ["value", "class", "classLoader"], "{path}");
    let plugin = json(pid, &format!("retained {}", only(pid, "Leaks$Plugin")));
    let loader = json(pid, &format!("retained {loader}"));
    assert!(plugin["bytes"].as_u64() > Some(loader["bytes"].as_u64().unwrap() + (3 << 20)));
}

fn assert_lists_are_folded(pid: &str) {
    let top = json(pid, "retained");
    let links = list(&top["holders"]).iter().filter(|it| it["class"] == "Leaks$Link");
    assert_eq!(links.map(|it| &it["objects"]).collect::<Vec<_>>(), [LINKS]);

    let tail = path_to(pid, "Tail");
    let steps = list(&tail["chains"][0]["steps"]);
    let queue = steps.iter().skip_while(|it| it["name"] != "Leaks.QUEUE");
    // The static field, the list's `first`, 400 times `next`, and `item`.
    assert_eq!(queue.clone().map(|it| 1 + it["folded"].as_u64().unwrap()).sum::<u64>(), 403);
    assert!(queue.count() < 8);
}

/// The JVM collects before it counts, so this comes last.
fn assert_live_objects_outlast_a_collection(idle: &Idle) {
    let jvm = hotcore_host::open(idle.pid()).unwrap();
    let (vm, live) = (jvm.vm(), jvm.live_histogram().unwrap());
    assert_eq!(live.lacks, [""; 0]);
    let name = |at| vm.klass(at).unwrap().name().unwrap().to_string();
    let ours = live.classes.iter().map(|it| (name(it.klass()), (it.instances(), it.bytes())));
    let ours: BTreeMap<_, _> = ours.filter(|it| it.0.starts_with("Leaks")).collect();
    let histogram = idle.jcmd(&["GC.class_histogram"]);
    // JDK 8 never clears a phantom reference.
    let own = rows(&histogram).filter(|it| it.0.starts_with("Leaks") && it.0 != "Leaks$Phantom");
    assert_eq!(ours, own.map(|it| (it.0.to_owned(), (it.1, it.2))).collect());
    assert!(ours.contains_key("Leaks$Softly"));
}

#[test]
fn hard_leaks_are_explained() {
    for (release, collector) in
        [(8, "-XX:+UseParallelGC"), (17, "-XX:+UseG1GC"), (25, "-XX:+UseZGC")]
    {
        let idle = Idle::leaks(release, &[collector]);
        let pid = idle.pid();
        for (class, expected) in [
            ("Softly", "soft"),
            ("Weakly", "weak"),
            ("Phantom", "phantom"),
            ("Garbage", "unreachable"),
        ] {
            let path = path_to(&pid, class);
            assert_eq!(path["reachability"], expected, "JDK {release}");
            assert_eq!(list(&path["chains"]).is_empty(), class == "Garbage");
        }
        assert_frames_hide_no_statics(&pid);
        assert_loader_is_explained(&pid);
        assert_lists_are_folded(&pid);
        let tail = whole(host(&pid, &format!("path {}", only(&pid, "Leaks$Tail"))));
        assert!(tail.contains("\n   ... 398 more references\n   .next -> "), "{tail}");
        assert_refused(host(&pid, "retained 0x18"), &["no object starts at 0x18"]);
        assert_live_objects_outlast_a_collection(&idle);
    }
}
