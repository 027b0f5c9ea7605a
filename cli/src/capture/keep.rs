//! Choosing what a snapshot holds.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Result, anyhow};
use hotcore::config::{RowKind, Tables};
use hotcore::heap::{HeapError, Tally};
use hotcore::memory::{Address, Memory, Span};
use hotcore::monitor::Attached;
use hotcore::oops::{BasicType, Error, Klass, Object, Shape, Vm};

use super::fillers::{self, Filler};
use super::objects::Objects;
use super::recorder::Recorder;
use crate::histo;
use crate::source::Jvm;
use crate::spans::{gaps, merged};

hotcore::declarations! {
    /// Metadata that the decoder does not read and that a later reader could want.
    struct Metadata {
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

/// What goes into a snapshot.
pub struct Kept {
    /// The bytes that are copied, by address.
    pub spans: Vec<Span>,
    pub objects: Objects,
    pub fillers: Vec<Filler>,
    /// Why the snapshot will give partial answers.
    pub lack: Option<String>,
}

pub fn what_readers_need(jvm: &Jvm<'_>) -> Result<Kept> {
    let (arch, tables) = (jvm.attached.binding().arch(), jvm.attached.tables());
    let recorder = Recorder::new(jvm.memory);
    let attached = Attached::to(arch, *tables, &recorder).map_err(|it| anyhow!("{it}"))?;
    let metadata = Metadata::bind(arch, tables, &recorder).map_err(|it| anyhow!("{it}"))?;
    let keeper = Keeper { vm: attached.vm(&recorder), metadata };
    let (direct, heap) = (jvm.vm(), jvm.attached.heap());

    // The snapshot is to answer as `histo` does of its source.
    let mut tallies = histo::tallies(&direct)?;
    let (histogram, mut skipped) = histo::count(jvm, &mut tallies)?;
    let counted = histogram.into_loaded(&direct, &heap, &mut skipped);
    let mut klasses: BTreeSet<_> = counted.iter().map(Tally::klass).collect();

    let mut areas = Vec::new();
    heap.areas(&direct, |area| {
        areas.push(area);
        Ok::<_, HeapError>(())
    })?;
    let used = merged(areas.iter().map(|area| area.span).collect());
    let bounds =
        used.first().zip(used.last()).map(|(first, last)| Span::new(first.start, last.end));
    let mut fillers = fillers::Search::new(&direct, heap, bounds.unwrap_or_default());
    let role = |&at: &Address| (at, direct.klass(at).and_then(|it| fillers.role_of(&it)));
    let roles: HashMap<_, _> = klasses.iter().map(role).collect();
    let (mut objects, mut problems) = (Objects::default(), Vec::new());
    let mut visit = |object: Object<'_, _>, size| {
        let Some(&role) = roles.get(&object.klass().address()) else { return Ok(()) };
        let span = Span::sized(object.address(), size);
        objects.add(span);
        fillers.visit(object, span, role.unwrap_or(fillers::Role::Other))?;
        keeper.mirrored(object, &mut klasses)?;
        if object.mark().is_ok_and(|mark| mark.displaced.is_some()) {
            keeper.lock(object.address())?;
        }
        Ok::<_, Error>(())
    };
    for area in areas {
        let _as_counted = heap.walk_area(&direct, area, &mut visit)?;
    }
    let fillers = fillers.finish(jvm);

    let (mut loaded, mut kept) = (Vec::new(), BTreeSet::new());
    for klass in keeper.vm.klasses() {
        problems.extend(klass.map(|klass| loaded.push(klass.address())).err());
    }
    problems.extend(keeper.with_related(loaded, &mut kept));
    // The rest are arrays of primitives, and unloaded classes, whose metadata may be gone.
    keeper.with_related(klasses.into_iter().collect(), &mut kept);
    keeper.statics(tables);
    // Only an injected field is sure to have its symbol in the core.
    for index in 1..keeper.vm.layout().vm_symbol_limit().min(u16::MAX.into()) {
        let _ = keeper.vm.vm_symbol(index as u32).and_then(|symbol| symbol.text());
    }
    let _ = crate::table::build_name(&attached, &recorder);

    let cut_off = (jvm.core.missing_bytes() > 0).then(|| "the core is cut off".to_owned());
    let lack = (!skipped.is_nothing()).then(|| skipped.explain(&direct, &heap).to_string());
    let lack = lack.or(problems.first().map(Error::to_string)).or(cut_off);
    let withheld = merged(fillers.iter().map(|filler| filler.elements).collect());
    let outside = recorder.into_spans().into_iter().flat_map(|span| gaps(&used, span));
    let spans = outside.chain(objects.runs.iter().flat_map(|&run| gaps(&withheld, run))).collect();
    Ok(Kept { spans: merged(spans), objects, fillers, lack })
}

/// What `object` prints of a klass: its name and its fields'.
fn keep_names(klass: &Klass<'_, Recorder<'_>>) -> Result<(), Error> {
    klass.name()?;
    for field in klass.fields()? {
        field?.name()?.text()?;
        field?.signature()?.text()?;
    }
    Ok(())
}

struct Keeper<'a> {
    vm: Vm<'a, Recorder<'a>>,
    metadata: Metadata,
}

impl Keeper<'_> {
    fn keep(&self, start: Address, bytes: u64) {
        if !start.is_null() {
            self.vm.memory().keep(Span::sized(start, bytes));
        }
    }

    /// Each static that is a scalar.
    fn statics(&self, tables: &Tables<'_>) {
        for row in tables.rows().filter(|row| row.kind == RowKind::Static && row.value.is_some()) {
            let size = match row.detail.ends_with('*') {
                true => self.vm.layout().word_size(),
                false => tables.find(RowKind::Type, row.detail).map_or(0, |it| it.number.min(8)),
            };
            self.keep(Address::new(row.number), size);
        }
    }

    /// Adds the klasses of a mirror. Only that leads to the klass of a primitive array with no objects.
    fn mirrored(
        &self,
        object: Object<'_, impl Memory>,
        klasses: &mut BTreeSet<Address>,
    ) -> Result<(), Error> {
        let (direct, roots) = (object.vm(), self.vm.roots()?);
        if object.klass().address() != roots.class_klass {
            return Ok(());
        }
        for offset in [roots.mirror_klass_offset, roots.mirror_array_klass_offset] {
            let Ok(klass) = direct.klass(direct.pointer(object.address() + offset)?) else {
                continue;
            };
            if klass.mirror().is_ok() {
                klasses.insert(klass.address());
            } else {
                // The class is archived and not yet loaded, or unloaded and partly gone.
                let _ = self.vm.klass(klass.address()).and_then(|it| keep_names(&it));
            }
        }
        Ok(())
    }

    /// A displaced header, and the monitor around it.
    fn lock(&self, object: Address) -> Result<(), Error> {
        let mark = self.vm.object(object)?.mark()?;
        if mark.lock == hotcore::oops::LockState::Inflated {
            self.keep(Address::new(mark.bits & !3), self.metadata.monitor_size());
        }
        Ok(())
    }

    /// Keeps klasses and those that they lead to, unless they are `kept`. Returns the first problem.
    fn with_related(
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
        keep_names(klass)?;
        self.pointers(at + metadata.local_interfaces())?;
        self.pointers(at + metadata.transitive_interfaces())?;
        for method in self.pointers(at + metadata.methods())? {
            self.keep(method, metadata.method_size());
            // The bytecode starts after this size.
            self.keep(vm.pointer(method + layout.method_const())?, metadata.const_method_size());
            let method = vm.method(method)?;
            method.name()?.text()?;
            method.signature()?.text()?;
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
