//! The classes and fields that the machine itself needs of every image.

use super::managed::compress;
use super::{Error, Image};
use crate::heap::walk;
use crate::oops::{self, BasicType, Mirrored, Object};

const NEEDED: [&str; 5] =
    ["[B", "[I", "java/lang/String", "java/lang/Cloneable", "java/lang/Throwable"];

/// Compressed klasses, and offsets in a `String` and in a `Throwable`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Known {
    pub bytes: u32,
    pub ints: u32,
    pub string: u32,
    pub cloneable: u32,
    pub throwable: u32,
    pub string_value: u64,
    pub string_coder: u64,
    pub message: u64,
    pub cause: u64,
    pub backtrace: u64,
    /// By the code of the type. 0 for one that the image lacks.
    primitive_mirrors: [u32; BasicType::Object as usize + 1],
}

impl Known {
    pub fn find(image: &Image<'_>) -> Result<Self, Error> {
        let (vm, contents) = (image.vm(), image.contents());
        let (mut klasses, mut primitive_mirrors) = ([None; NEEDED.len()], [0; _]);
        let _checked_by_the_loader =
            walk(&vm, contents.objects.into(), &mut |object: Object<'_, _>, _| {
                match object.mirrored()? {
                    Some(Mirrored::Klass(klass)) => {
                        for (found, name) in klasses.iter_mut().zip(NEEDED) {
                            *found = found.or(klass.symbol()?.is(name)?.then_some(klass.address()));
                        }
                    }
                    Some(Mirrored::Primitive(it)) => {
                        primitive_mirrors[it as usize] = compress(object.address())
                    }
                    _ => {}
                }
                Ok::<_, Error>(())
            })?;
        let [Some(bytes), Some(ints), Some(string), Some(cloneable), Some(throwable)] = klasses
        else {
            return Err(Error::Invalid(
                contents.program,
                "every image has String, Throwable, byte[] and int[]",
            ));
        };
        let offset = |klass, name| {
            Ok::<_, Error>(
                vm.klass(klass)?.field(name)?.ok_or(oops::Error::NoField(name))?.offset(),
            )
        };
        Ok(Self {
            bytes: compress(bytes),
            ints: compress(ints),
            string: compress(string),
            cloneable: compress(cloneable),
            throwable: compress(throwable),
            string_value: offset(string, "value")?,
            string_coder: offset(string, "coder")?,
            message: offset(throwable, "detailMessage")?,
            cause: offset(throwable, "cause")?,
            backtrace: offset(throwable, "backtrace")?,
            primitive_mirrors,
        })
    }

    pub fn primitive_mirror(&self, primitive: BasicType) -> Option<u32> {
        Some(self.primitive_mirrors[primitive as usize]).filter(|&mirror| mirror != 0)
    }
}
