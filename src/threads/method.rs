//! What a method's record says beyond its name: flags, bytecode, lines and handlers.

use super::Threads;
use super::stream::Stream;
use crate::memory::{Address, Span};
use crate::oops::{Backing, Error, Method, Symbol};

pub(super) const ACC_STATIC: u32 = 0x8;
pub(super) const ACC_SYNCHRONIZED: u32 = 0x20;
pub(super) const ACC_NATIVE: u32 = 0x100;
/// The byte in a line table that is followed by two whole numbers.
const LONG_STEP: u8 = 0xff;

impl<'a, M: Backing> Threads<'a, M> {
    pub(super) fn has_access(&self, method: &Method<'_, M>, flag: u32) -> Result<bool, Error> {
        let at = method.address() + self.config.method_access();
        let flags = match self.heap.access_flags_bytes()? {
            2 => self.load::<u16>(at)?.into(),
            _ => self.load::<u32>(at)?,
        };
        Ok(flags & flag != 0)
    }

    /// One of the method's 16-bit sizes, such as `max_locals`.
    pub(super) fn size_of(&self, method: &Method<'_, M>, offset: u64) -> Result<u64, Error> {
        self.load::<u16>(method.const_method + offset).map(u64::from)
    }

    pub(super) fn bytecode(&self, method: &Method<'_, M>) -> Result<Span, Error> {
        let start = method.const_method + self.config.const_method_size();
        Ok(Span::sized(start, self.size_of(method, self.config.code_size())?))
    }

    pub(super) fn source_file(
        &self,
        method: &Method<'a, M>,
    ) -> Result<Option<Symbol<'a, M>>, Error> {
        let index = match self.config.pool_source_file() {
            Ok(offset) => method.pool + offset,
            Err(_) => method.holder()?.address() + self.config.klass_source_file()?,
        };
        let index = self.load::<u16>(index)?;
        (index != 0).then(|| self.vm.pool_symbol(method.pool, index.into())).transpose()
    }

    /// The line of the last entry that starts at or before `bci`.
    pub(super) fn line(&'a self, method: &Method<'_, M>, bci: u32) -> Result<Option<u32>, Error> {
        if self.method_flags(method)? & self.config.has_lines() == 0 {
            return Ok(None);
        }
        let (mut table, end) =
            (Stream::new(self, self.bytecode(method)?.end), self.end_of(method)?);
        let (mut start, mut line, mut best) = (0u32, 0u32, None);
        while table.at < end {
            let (bytes, lines) = match table.byte()? {
                0 => return Ok(best.map(|(_, line)| line)),
                LONG_STEP => (table.signed()?, table.signed()?),
                both => ((both >> 3).into(), (both & 7).into()),
            };
            (start, line) = (start.wrapping_add_signed(bytes), line.wrapping_add_signed(lines));
            if start == bci {
                return Ok(Some(line));
            } else if start < bci && best.is_none_or(|(best, _)| start >= best) {
                best = Some((start, line));
            }
        }
        Err(Error::Damaged(method.const_method))
    }

    /// The exception table, of four 16-bit numbers an entry. The tables before it are laid out from
    /// the record's end, each after its length.
    pub(super) fn handlers(&self, method: &Method<'_, M>) -> Result<Span, Error> {
        let (config, flags) = (&self.config, self.method_flags(method)?);
        let annotations = config.has_annotations()
            | config.has_parameter_annotations()
            | config.has_type_annotations()
            | config.has_default_annotations();
        let back = |from: Address, bytes: u64| from + bytes.wrapping_neg();
        let pointers = u64::from((flags & annotations).count_ones()) * self.vm.layout().word_size();
        let signature = if flags & config.has_generic_signature() == 0 { 0 } else { 2 };
        let mut table = Span::sized(back(self.end_of(method)?, pointers + signature), 0);
        for (flag, entry_bytes) in
            [(config.has_parameters(), 4), (config.has_throws(), 2), (config.has_handlers(), 8)]
        {
            table.end = table.start;
            if flags & flag != 0 {
                table.end = back(table.start, 2);
                table.start =
                    back(table.end, u64::from(self.load::<u16>(table.end)?) * entry_bytes);
            }
        }
        Ok(table)
    }

    fn method_flags(&self, method: &Method<'_, M>) -> Result<u64, Error> {
        match self.config.wide_method_flags() {
            Ok(offset) => self.load::<u32>(method.const_method + offset).map(u64::from),
            Err(_) => self.size_of(method, self.config.method_flags()?),
        }
    }

    fn end_of(&self, method: &Method<'_, M>) -> Result<Address, Error> {
        let words = self.load::<u32>(method.const_method + self.config.method_words())?;
        // A class file's limits keep a method's tables far below this.
        let words =
            Some(words).filter(|&it| it < 1 << 19).ok_or(Error::Damaged(method.const_method))?;
        Ok(method.const_method + u64::from(words) * self.vm.layout().word_size())
    }
}
