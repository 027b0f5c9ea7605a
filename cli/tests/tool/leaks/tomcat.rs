//! Retained sizes in Debian's Tomcat, against those that VisualVM finds in the JVM's own dump.

use super::oracle::{ask, compile_with};
use super::programs::Idle;
use crate::readers::text;
use hotcore_host::Origin;
use hotcore_setup::Packages;

const JARS: &str =
    "annotations-api api catalina coyote jaspic-api jni juli servlet-api util util-scan";

/// A dump has no padding, injected fields or sizes of classes, so VisualVM estimates those.
fn is_close(ours: u64, theirs: &str) -> bool {
    ours.abs_diff(theirs.parse().unwrap()) * 100 <= ours
}

#[test]
fn the_largest_retained_sizes_are_those_of_visualvm() {
    let root =
        Packages { names: &["libtomcat10-java"], ..Packages::default() }.unpack_alone().unwrap();
    let jars = JARS.split(' ').map(|it| root.join(format!("usr/share/java/tomcat10-{it}.jar")));
    let jars: Vec<_> = jars.collect();
    let class_path = compile_with("WebServer", &jars.iter().map(|it| &**it).collect::<Vec<_>>());
    let arguments = ["-XX:+UseSerialGC", "-cp", class_path.to_str().unwrap(), "WebServer"];
    let server = Idle::start(17, &arguments);
    let (own, jvm) = (server.own_dump(), hotcore_host::open(server.pid()).unwrap());
    drop(server.jvm);

    let (largest, mut same) = (ask(&["largest", text(&own), "30"]), 0);
    for (rank, row) in largest.iter().enumerate() {
        let [_, at, class, bytes, lost_without] = &row[..] else { panic!("{row:?}") };
        let ours = jvm.retained(at.parse().unwrap()).unwrap();
        assert_eq!(ours.lacks, [""; 0]);
        if is_close(ours.size.bytes, bytes) {
            same += 1;
        } else {
            // VisualVM lets a softly reachable object share what it refers to. Then strong references
            // alone must give our count. But a dump lacks what the VM holds for a loader.
            let chain = jvm.paths(ours.object.address).unwrap().chains.remove(0);
            let mut nearest =
                chain.steps.iter().rev().map(|it| &it.object).chain([&chain.start]).take(3);
            let is_list =
                ["ClassLoader", "ArrayList", "Object[]"].iter().any(|it| class.ends_with(it));
            let is_loaders = is_list && nearest.any(|it| it.class.ends_with("$AppClassLoader"));
            // It also has no root for some classes that are never unloaded, such as those of arrays.
            let is_lasting_class = |at: &&str| {
                let paths = jvm.paths(at.parse().unwrap()).unwrap();
                paths.chains.iter().any(|it| it.origin == Origin::Class && it.steps.is_empty())
            };
            let lost = Vec::from_iter(lost_without.split(' '));
            let is_near = |count: usize| is_close(ours.size.objects, &count.to_string());
            let is_explained = is_loaders
                || is_near(lost.len())
                || is_near(lost.len() - lost.iter().filter(|it| is_lasting_class(it)).count());
            assert!(rank >= 3 && is_explained, "{class}: {bytes}, {} and {ours:?}", lost.len());
        }
    }
    assert!(same >= 20, "only {same} sizes agree");

    let sessions = &jvm.top_holders(1).unwrap().holders[0];
    assert!(largest[..3].iter().any(|it| it[1] == sessions.object.address.to_string()));
    assert_eq!(sessions.chain.steps.last().unwrap().via.to_string(), ".sessions");
}
