//! The names of methods.

use super::{Backing, Error, Klass, Symbol, Vm};
use crate::memory::{Address, Memory};

/// One of HotSpot's `Method`s.
pub struct Method<'v, M> {
    vm: &'v Vm<'v, M>,
    address: Address,
    pub(crate) const_method: Address,
    pub(crate) pool: Address,
}

super::handle!(Method, |method| method.address);

impl<M: Backing> Vm<'_, M> {
    /// The method at `at`.
    pub fn method(&self, at: Address) -> Result<Method<'_, M>, Error> {
        let follow = |from: Address, offset| {
            let from = from.non_null().ok_or(Error::Damaged(at))?;
            self.pointer(from + offset)?.non_null().ok_or(Error::Damaged(at))
        };
        let const_method = follow(at, self.layout().method_const())?;
        let pool = follow(const_method, self.layout().method_constants())?;
        Ok(Method { vm: self, address: at, const_method, pool })
    }
}

impl<'v, M: Backing> Method<'v, M> {
    /// Where it is.
    pub const fn address(&self) -> Address {
        self.address
    }

    /// The class that declares it.
    pub fn holder(&self) -> Result<Klass<'v, M>, Error> {
        self.vm.klass(self.vm.pointer(self.pool + self.vm.layout().constant_pool_holder())?)
    }

    /// Its name.
    pub fn name(&self) -> Result<Symbol<'v, M>, Error> {
        self.symbol(self.vm.layout().method_name_index())
    }

    /// Its descriptor, such as `(I)J`.
    pub fn signature(&self) -> Result<Symbol<'v, M>, Error> {
        self.symbol(self.vm.layout().method_signature_index())
    }

    fn symbol(&self, index_offset: u64) -> Result<Symbol<'v, M>, Error> {
        let index = self.vm.memory().load::<u16>(self.const_method + index_offset)?;
        self.vm.pool_symbol(self.pool, index.into())
    }
}
