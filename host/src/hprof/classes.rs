//! A dump's classes: their names, statics and fields.

use foldhash::HashMap;
use hotcore::memory::{Address, Segments};
use hotcore::oops::{BasicType, Error, Field, Klass, Shape, Vm};

use super::names::Names;
use super::records::{Buffer, Item, NO_TRACE, Record, type_code};

type JvmKlass<'a> = Klass<'a, Segments<'a>>;

/// The fields of `java.lang.Class` that a class's item has a place for, by their names in each release.
const LOADER: &[&str] = &["classLoader"];
const SIGNERS: &[&str] = &["signers", "signers_name"];
const DOMAIN: &[&str] = &["protectionDomain", "protection_domain"];
/// The field that has a class's initialisation lock, and its name in the JVM's dumps. Some releases use
/// the field that only an array type needs.
const INIT_LOCK: [(&str, &str); 3] =
    [("init_lock", "init_lock"), ("<init_lock>", "<init_lock>"), ("componentType", "<init_lock>")];

pub struct Classes {
    /// Each class's serial number, by its mirror, which is also its identifier.
    pub serials: HashMap<Address, u32>,
    pub loads: Buffer,
    /// Whole segments.
    pub items: Buffer,
    /// How many classes are left out because they do not decode.
    pub unreadable: u64,
}

/// The fields that Java code can see, as the JVM's dumps list them.
pub fn java_fields<'a>(
    klass: JvmKlass<'a>,
    statics: bool,
) -> Result<Vec<(Field<'a, Segments<'a>>, BasicType)>, Error> {
    let is_listed = |it: &Field<'_, _>| !it.is_injected() && it.is_static() == statics;
    let fields = klass.fields()?.filter(|it| it.as_ref().map_or(true, is_listed));
    fields.map(|it| Ok((it?, it?.basic_type()?))).collect()
}

impl Classes {
    /// Describes `klasses`, which come with their mirrors. `links` are sorted.
    pub fn of(
        vm: &Vm<'_, Segments<'_>>,
        mut klasses: Vec<(Address, JvmKlass<'_>)>,
        links: &[(Address, Address)],
        names: &mut Names,
    ) -> Result<Self, Error> {
        let [loads, items] = [(); 2].map(|()| Buffer::new(vm.layout().word_size()));
        let mut all = Self { serials: HashMap::default(), loads, items, unreadable: 0 };
        let writer = Writer::new(vm, links)?;
        // A class is left out with its superclass, without which no reader could size its objects.
        klasses.sort_by_cached_key(|it| it.1.supers().count());
        for (mirror, klass) in klasses {
            let mut item = Buffer::new(all.items.id_size);
            match writer.describe(klass, &all.serials, names, &mut item) {
                Ok(name) => {
                    let serial = all.serials.len() as u32 + 1;
                    all.serials.insert(mirror, serial);
                    all.loads.record(Record::LoadClass, |it| {
                        it.u32(serial).id(mirror.get()).u32(NO_TRACE).id(name)
                    });
                    all.items.record(Record::Segment, |it| it.put(&item.bytes));
                }
                Err(_) => all.unreadable += 1,
            }
        }
        Ok(all)
    }
}

struct Writer<'a> {
    vm: &'a Vm<'a, Segments<'a>>,
    links: &'a [(Address, Address)],
    /// The offsets of a mirror's references, by name.
    mirror_fields: HashMap<String, u64>,
}

impl<'a> Writer<'a> {
    fn new(vm: &'a Vm<'a, Segments<'a>>, links: &'a [(Address, Address)]) -> Result<Self, Error> {
        let mut mirror_fields = HashMap::default();
        for field in vm.klass(vm.roots()?.class_klass)?.fields()? {
            let field = field?;
            if !field.is_static() && field.basic_type()? == BasicType::Object {
                mirror_fields.insert(field.name()?.text()?.to_string(), field.offset());
            }
        }
        Ok(Self { vm, links, mirror_fields })
    }

    /// Writes a class's item, and returns the identifier of its name.
    fn describe(
        &self,
        klass: JvmKlass<'_>,
        described: &HashMap<Address, u32>,
        names: &mut Names,
        out: &mut Buffer,
    ) -> Result<u64, Error> {
        let (vm, mirror) = (self.vm, klass.mirror()?.address());
        let is_array = matches!(klass.shape()?, Shape::Array { .. });
        // To Java, every array type extends `Object`.
        let superclass = if is_array { klass.supers().last() } else { klass.supers().nth(1) };
        let superclass =
            superclass.map(|it| Ok::<_, Error>(it?.mirror()?.address())).transpose()?;
        if superclass.is_some_and(|it| !described.contains_key(&it)) {
            return Err(Error::Damaged(klass.address()));
        }
        out.item(Item::Class, mirror).u32(NO_TRACE).id(superclass.unwrap_or_default().get());
        for field in [LOADER, SIGNERS, DOMAIN] {
            out.id(self.mirror_field(mirror, field)?.get());
        }
        let mut size = 0;
        for holder in klass.supers() {
            size += java_fields(holder?, false)?.iter().map(|it| out.size_of(it.1)).sum::<u64>();
        }
        // Two reserved identifiers, and no constants.
        out.id(0).id(0).u32(size as u32).u16(0);

        let (statics, fields) = (java_fields(klass, true)?, java_fields(klass, false)?);
        let mut hidden = if is_array { Vec::new() } else { self.hidden_statics(mirror)? };
        let count = |count: usize| u16::try_from(count).or(Err(Error::Damaged(klass.address())));
        hidden.truncate(usize::from(u16::MAX - count(statics.len())?));
        out.u16(count(statics.len() + hidden.len())?);
        for (field, basic_type) in statics {
            out.id(names.id_at(vm.memory(), field.name()?.body())?).put(&[type_code(basic_type)]);
            out.value(vm, mirror + field.offset(), basic_type)?;
        }
        for (name, target) in hidden {
            out.id(names.id(name.as_bytes())).put(&[type_code(BasicType::Object)]).id(target.get());
        }
        out.u16(count(fields.len())?);
        for (field, basic_type) in fields {
            out.id(names.id_at(vm.memory(), field.name()?.body())?).put(&[type_code(basic_type)]);
        }
        names.id_at(vm.memory(), klass.symbol()?.body())
    }

    /// What the VM holds for a class, under the names of static fields that the JVM's dumps give it.
    fn hidden_statics(&self, mirror: Address) -> Result<Vec<(&'static str, Address)>, Error> {
        let links = self.links[self.links.partition_point(|it| it.0 < mirror)..].iter();
        let is_array =
            |&at: &Address| matches!(self.vm.object(at).and_then(|it| it.as_array()), Ok(Some(_)));
        let links = links.take_while(|it| it.0 == mirror).map(|it| it.1).filter(is_array);
        let links = links.map(|it| ("<resolved_references>", it));
        let known = INIT_LOCK.into_iter().find(|it| self.mirror_fields.contains_key(it.0));
        let (field, name) = known.unwrap_or_default();
        let lock = self.mirror_field(mirror, &[field])?.non_null();
        Ok(links.chain(lock.map(|it| (name, it))).collect())
    }

    fn mirror_field(&self, mirror: Address, names: &[&str]) -> Result<Address, Error> {
        let offset = names.iter().find_map(|&it| self.mirror_fields.get(it));
        Ok(offset.map_or(Ok(Address::NULL), |&it| self.vm.reference(mirror + it))?)
    }
}
