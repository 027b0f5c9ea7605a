//! The klasses and other data outside the heap that a snapshot holds.

use std::cell::RefCell;
use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};
use hotcore::config::{RowKind, Tables};
use hotcore::memory::{Address, Segments, Span};
use hotcore::oops::{BasicType, Error, Klass, LockState, Shape, Symbol, Vm};

use super::recorder::Recorder;

hotcore::declarations! {
    /// Metadata that the decoder does not read and that a later reader could want.
    pub struct Metadata {
        object_array_klass_size = size "ObjArrayKlass";
        type_array_klass_size = size "TypeArrayKlass";
        method_size = size "Method";
        const_method_size = size "ConstMethod";
        monitor_size = size "ObjectMonitor";
        loader_data_size = size "ClassLoaderData";
        loader_data = offset "Klass::_class_loader_data" | "InstanceKlass::_class_loader_data" as "ClassLoaderData*";
        array_klasses = offset "InstanceKlass::_array_klasses";
        higher_dimension = offset "ArrayKlass::_higher_dimension";
        methods = offset "InstanceKlass::_methods" as "Array<Method*>*";
        local_interfaces = offset "InstanceKlass::_local_interfaces";
        transitive_interfaces = offset "InstanceKlass::_transitive_interfaces";
    }
}

/// Reads what a snapshot needs, through a memory that keeps whatever is read.
pub struct Keeper<'a> {
    pub vm: Vm<'a, Recorder<'a>>,
    metadata: Metadata,
    /// Where the texts start that are kept. Thousands of members share a name or a signature.
    symbols: RefCell<HashSet<Address>>,
}

impl<'a> Keeper<'a> {
    pub fn new(vm: Vm<'a, Recorder<'a>>, metadata: Metadata) -> Self {
        Self { vm, metadata, symbols: RefCell::default() }
    }

    fn symbol(&self, symbol: Symbol<'_, Recorder<'_>>) -> Result<(), Error> {
        let start = symbol.body().start;
        if !self.symbols.borrow().contains(&start) {
            symbol.text()?;
            self.symbols.borrow_mut().insert(start);
        }
        Ok(())
    }

    /// What `object` prints of a klass: its name and its fields'.
    fn names(&self, klass: &Klass<'_, Recorder<'_>>) -> Result<(), Error> {
        klass.name()?;
        for field in klass.fields()? {
            self.symbol(field?.name()?)?;
            self.symbol(field?.signature()?)?;
        }
        Ok(())
    }

    fn keep(&self, start: Address, bytes: u64) {
        if !start.is_null() {
            self.vm.memory().keep(Span::sized(start, bytes));
        }
    }

    /// Each static that is a scalar.
    pub fn statics(&self, tables: &Tables<'_>) {
        let types = tables.rows().filter(|row| row.kind == RowKind::Type);
        let sizes: HashMap<_, _> = types.map(|row| (row.name, row.number)).collect();
        for row in tables.rows().filter(|row| row.kind == RowKind::Static && row.value.is_some()) {
            let size = match row.detail.ends_with('*') {
                true => self.vm.layout().word_size(),
                false => sizes.get(row.detail).map_or(0, |&size| size.min(8)),
            };
            self.keep(Address::new(row.number), size);
        }
    }

    /// Adds the klasses of a mirror. Only that leads to the klass of a primitive array with no objects.
    pub fn mirrored(
        &self,
        direct: &Vm<'_, Segments<'_>>,
        mirror: Address,
        klasses: &mut BTreeSet<Address>,
    ) -> Result<(), Error> {
        let roots = self.vm.roots()?;
        for offset in [roots.mirror_klass_offset, roots.mirror_array_klass_offset] {
            let Ok(klass) = direct.klass(direct.pointer(mirror + offset)?) else {
                continue;
            };
            if klass.mirror().is_ok() {
                klasses.insert(klass.address());
            } else {
                // The class is archived and not yet loaded, or unloaded and partly gone.
                let _ = self.vm.klass(klass.address()).and_then(|it| self.names(&it));
            }
        }
        Ok(())
    }

    /// A displaced header, and the monitor around it.
    pub fn lock(&self, object: Address) -> Result<(), Error> {
        let mark = self.vm.object(object)?.mark()?;
        if mark.lock == LockState::Inflated {
            self.keep(Address::new(mark.bits & !3), self.metadata.monitor_size());
        }
        Ok(())
    }

    /// Keeps klasses and those that they lead to, unless they are `kept`. Returns the first problem.
    pub fn with_related(
        &self,
        mut pending: Vec<Address>,
        kept: &mut BTreeSet<Address>,
    ) -> Option<Error> {
        let mut first = None;
        while let Some(klass) = pending.pop() {
            match kept.insert(klass).then(|| self.klass(klass)) {
                Some(Ok(related)) => pending.extend(related),
                Some(Err(problem)) => first = first.or(Some(problem)),
                None => {}
            }
        }
        first
    }

    /// Keeps a klass, and returns the others that it leads to.
    fn klass(&self, at: Address) -> Result<Vec<Address>, Error> {
        let (vm, layout, metadata) = (&self.vm, self.vm.layout(), &self.metadata);
        let klass = vm.klass(at)?;
        klass.name()?;
        // Reading the handle keeps it. A class that is being loaded or unloaded has no mirror.
        let _ = klass.mirror();
        let mut related = self.pointers(at + layout.secondary_supers())?;
        related.extend(
            klass.superclass()?.into_iter().chain(klass.element_klass()?).map(|it| it.address()),
        );
        self.keep(vm.pointer(at + metadata.loader_data())?, metadata.loader_data_size());
        let arrays = match klass.shape()? {
            Shape::Array { element: BasicType::Object, .. } => {
                self.keep(at, metadata.object_array_klass_size());
                metadata.higher_dimension()
            }
            Shape::Array { .. } => {
                self.keep(at, metadata.type_array_klass_size());
                metadata.higher_dimension()
            }
            Shape::Instance { .. } => {
                self.instance_klass(&klass)?;
                metadata.array_klasses()
            }
        };
        related.extend(vm.pointer(at + arrays)?.non_null());
        Ok(related)
    }

    fn instance_klass(&self, klass: &Klass<'_, Recorder<'_>>) -> Result<(), Error> {
        let (vm, layout, metadata, at) =
            (&self.vm, self.vm.layout(), &self.metadata, klass.address());
        self.keep(at, layout.instance_klass_size());
        self.keep(vm.pointer(at + layout.constants())?, layout.constant_pool_size());
        self.names(klass)?;
        self.pointers(at + metadata.local_interfaces())?;
        self.pointers(at + metadata.transitive_interfaces())?;
        for method in self.pointers(at + metadata.methods())? {
            self.keep(method, metadata.method_size());
            // The bytecode starts after this size.
            self.keep(vm.pointer(method + layout.method_const())?, metadata.const_method_size());
            let method = vm.method(method)?;
            self.symbol(method.name()?)?;
            self.symbol(method.signature()?)?;
        }
        Ok(())
    }

    /// The `Array<T*>` that the pointer at `at` leads to.
    fn pointers(&self, at: Address) -> Result<Vec<Address>, Error> {
        let Some(array) = self.vm.pointer(at)?.non_null() else { return Ok(Vec::new()) };
        let data = array + self.vm.layout().klass_array_data();
        (0..self.vm.metadata_length(array)?)
            .map(|index| Ok(self.vm.pointer_in(data, index.into())?))
            .collect()
    }
}
