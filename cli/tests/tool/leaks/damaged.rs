//! Seeded damage to a snapshot, which no question about its graph may panic or hang on.

use hotcore::memory::{Address, CoreFile};
use hotcore::monitor::Format;
use hotcore_fixtures::{SPARCV9_JDK8_THREADS, Seeded};
use hotcore_host::{GraphQuestion, Jvm};
use std::io;

use crate::readers::{file, host, text};

const CASES: u64 = 30;

fn leak(jvm: &Jvm) -> Address {
    jvm.top_holders(1).unwrap().holders[0].object.address
}

#[test]
fn seeded_damage_gives_an_answer_or_an_error() {
    let whole = SPARCV9_JDK8_THREADS.snapshot;
    let at = leak(&hotcore_host::open(file(whole).path()).unwrap());
    let (words, (mut answered, mut partial)) = (whole.as_chunks::<4>().0, (0, 0));
    // The headers and the tables come first, and have tests of their own.
    let used: Vec<_> = (1 << 15..words.len()).filter(|&it| words[it] != [0; 4]).collect();
    for seed in 0..CASES {
        let (mut random, mut damaged) = (Seeded(seed), words.to_vec());
        for _ in 0..1 << random.below(12) {
            let (place, other) = (random.pick(&used), words[random.pick(&used)]);
            let flipped = u32::from_be_bytes(words[place]) ^ 1 << random.below(32);
            damaged[place] = random.pick(&[other, other, flipped.to_be_bytes(), [0; 4], [0xff; 4]]);
        }
        let source = file(damaged.as_flattened());
        let Ok(jvm) = hotcore_host::open(source.path()) else { continue };
        for question in
            [GraphQuestion::TopHolders(10), GraphQuestion::Path(at), GraphQuestion::Retained(at)]
        {
            let (mut out, mut notes) = (String::new(), String::new());
            if jvm.explain(question, Format::Json, &mut out, &mut notes).is_ok() {
                let answer: serde_json::Value = serde_json::from_str(&out).unwrap();
                assert_eq!(answer["partial"], !notes.is_empty(), "seed {seed}");
                (answered, partial) = (answered + 1, partial + u64::from(!notes.is_empty()));
            }
        }
        let _any_outcome = (jvm.live_histogram(), jvm.write_hprof(io::sink()));
    }
    assert!(partial > CASES / 2 && answered > partial, "{answered} answers, {partial} partial");
}

#[test]
fn a_dangling_reference_makes_the_answer_partial() {
    let mut bytes = SPARCV9_JDK8_THREADS.snapshot.to_vec();
    let jvm = hotcore_host::open(file(&bytes).path()).unwrap();
    let (vm, at) = (jvm.vm(), leak(&jvm));
    let leak = vm.object(at).unwrap();
    let slot = at + leak.klass().field("items").unwrap().unwrap().offset();
    let core = CoreFile::parse(&bytes).unwrap();
    let segment = core.segments().find(|it| it.span().contains(slot)).unwrap();
    let start = segment.bytes().as_ptr().addr() - bytes.as_ptr().addr();
    let lowest_byte = start + (slot.get() - segment.span().start.get()) as usize + 3;
    // The reference then leads into the array's header.
    bytes[lowest_byte] += 1;

    let (source, items) = (file(&bytes), leak.follow("items").unwrap().address());
    let output = host(text(source.path()), &format!("path {items}"));
    assert_eq!(output.status, 3);
    assert!(output.stdout.contains("may be alive"), "{}", output.stdout);
    assert!(output.stderr.contains(&format!("1 in all, the first at {at}")), "{}", output.stderr);
}
