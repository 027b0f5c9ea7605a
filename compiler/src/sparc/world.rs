//! What the closed world says of classes and calls.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::OnceLock;

use anyhow::Result;
use hotcore::config::tables::SPARC_11;
use hotcore::exec::image::{Method, Program, address, compress};
use hotcore::memory::{Address, Memory};
use rustc_hash::FxHashMap;

pub struct World<'p> {
    pub program: &'p Program<'p>,
    pub methods: Vec<Method<'p>>,
    /// For each selector, its compressed klasses in ascending order, and the method of each.
    pub selectors: Vec<Vec<(u32, u16)>>,
    /// The compressed klasses that an object can have, ascending.
    pub klasses: Vec<u32>,
    /// The `Class` of `java.lang.ref.Reference`.
    pub reference_class: Option<Address>,
    subtypes: FxHashMap<u32, OnceLock<Vec<u32>>>,
}

impl<'p> World<'p> {
    pub fn of(program: &'p Program<'p>) -> Result<Self> {
        const ACCESS_FLAGS: u64 = SPARC_11.offset("Klass::_access_flags");
        const IS_INTERFACE: u32 = 0x200;
        let (image, mut selectors) = (program.image(), Vec::new());
        for selector in program.selectors() {
            let selector = selector?;
            let targets = program.targets(&selector).map(|it| it.map(|it| (compress(it.0), it.1)));
            selectors.push(targets.collect::<Result<Vec<_>, _>>()?);
        }
        selectors.iter_mut().for_each(|it| it.sort_unstable());

        let (vm, mut klasses, mut subtypes) = (image.vm(), Vec::new(), FxHashMap::default());
        let mut reference_class = None;
        for klass in vm.klasses() {
            let klass = klass?;
            if klass.name()?.to_string() == "java.lang.ref.Reference" {
                reference_class = Some(klass.mirror()?.address());
            }
            subtypes.insert(compress(klass.address()), OnceLock::new());
            if image.contents().objects.contains(klass.mirror()?.address())
                && image.load::<u32>(klass.address() + ACCESS_FLAGS)? & IS_INTERFACE == 0
            {
                klasses.push(compress(klass.address()));
            }
        }
        klasses.sort_unstable();
        let methods = program.methods().collect::<Result<_, _>>()?;
        Ok(Self { program, methods, selectors, klasses, reference_class, subtypes })
    }

    pub fn method(&self, index: u16) -> &Method<'p> {
        &self.methods[usize::from(index)]
    }

    /// The methods that Rust can call: the entries, and those that print a result or an exception.
    pub fn roots(&self) -> Result<Vec<u16>> {
        let printers =
            self.methods.iter().filter_map(|it| it.printer).chain(self.program.message_selector()?);
        let entries = self.methods.iter().filter(|it| it.is_entry).map(|it| it.index);
        let all =
            entries.chain(self.program.reporter()?).chain(printers.flat_map(|it| self.targets(it)));
        Ok(all.collect::<BTreeSet<_>>().into_iter().collect())
    }

    /// The methods that a selector can call. One may come several times.
    pub fn targets(&self, selector: u16) -> impl Iterator<Item = u16> {
        self.selectors[usize::from(selector)].iter().map(|it| it.1)
    }

    /// How far a receiver's compressed klass must be shifted to give each a word of its own in a table.
    pub fn dispatch_shift(&self, selector: u16) -> u32 {
        let bits = self.selectors[usize::from(selector)].iter().fold(4, |bits, it| bits | it.0);
        2 - bits.trailing_zeros()
    }

    /// Those of [`klasses`](Self::klasses) whose objects are instances of `klass`.
    pub fn subtypes(&self, klass: u32) -> &[u32] {
        self.subtypes[&klass].get_or_init(|| {
            let vm = self.program.image().vm();
            let is_subtype = |it| vm.klass(address(it))?.is_subtype_of(&vm.klass(address(klass))?);
            self.klasses.iter().copied().filter(|&it| is_subtype(it) == Ok(true)).collect()
        })
    }

    /// The range that has all subtypes of `klass` and no other klass, if there is one.
    pub fn range_of_subtypes(&self, klass: u32) -> Option<RangeInclusive<u32>> {
        let subtypes = self.subtypes(klass);
        let first = self.klasses.binary_search(subtypes.first()?).ok()?;
        self.klasses[first..]
            .starts_with(subtypes)
            .then(|| subtypes[0]..=subtypes[subtypes.len() - 1])
    }

    /// How many low bits a compressed klass can lose, and still be told from every other.
    pub fn klass_shift(&self) -> u32 {
        self.klasses.windows(2).map(|it| (it[1] - it[0]).ilog2()).min().unwrap_or(0)
    }

    /// The word at an address of the image.
    pub fn word(&self, at: i64) -> Option<u32> {
        self.program.image().load(Address::new(at.try_into().ok()?)).ok()
    }
}
