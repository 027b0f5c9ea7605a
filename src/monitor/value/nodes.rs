//! Walking the collections that are made of nodes: lists, hash tables and trees.

use super::cursor::{Cursor, Walked};
use super::reader::{NULL, Reader};
use super::slots::unmasker;
use crate::oops::{Array, Backing, CycleGuard, Error, Object};

/// The hash of a `ConcurrentHashMap`'s bin that has moved to the next table.
const MOVED: i64 = -1;
/// The hash of one that is a tree. Its nodes are a list too.
const TREE: i64 = -2;
/// A red-black tree of 2^31 nodes is no higher.
const MAX_HEIGHT: u32 = 64;

type Link<'v, M> = Option<Object<'v, M>>;

fn cycle<M: Backing>(node: Object<'_, M>) -> Error {
    Error::Expected(node.address(), &"sound: its links form a cycle")
}

impl<'v, M: Backing> Reader<'v, M> {
    /// Visits the nodes that the field `next` links.
    fn chain(
        &self,
        mut link: Link<'v, M>,
        next: &'static str,
        visit: &mut dyn FnMut(Object<'v, M>) -> Walked,
    ) -> Walked {
        let mut guard = CycleGuard::NEW;
        while let Some(node) = link {
            if guard.repeats(node.address()) {
                return Err(cycle(node).into());
            }
            visit(node)?;
            link = self.reference(node, next)?;
        }
        Ok(())
    }

    fn entry(&self, node: Object<'v, M>, cursor: &mut Cursor<'_>) -> Walked {
        cursor.give(self.get(node, "key")?, Some(self.get(node, "value")?))
    }

    pub(super) fn linked(&self, list: Object<'v, M>, cursor: &mut Cursor<'_>) -> Walked {
        let first = self.reference(list, "first")?;
        self.chain(first, "next", &mut |node| cursor.give(self.get(node, "item")?, None))
    }

    pub(super) fn queue(&self, queue: Object<'v, M>, cursor: &mut Cursor<'_>) -> Walked {
        self.chain(self.reference(queue, "head")?, "next", &mut |node| {
            let item = self.get(node, "item")?;
            if item == NULL { Ok(()) } else { cursor.give(item, None) }
        })
    }

    pub(super) fn linked_map(&self, map: Object<'v, M>, cursor: &mut Cursor<'_>) -> Walked {
        self.chain(self.reference(map, "head")?, "after", &mut |node| self.entry(node, cursor))
    }

    pub(super) fn skip_list(&self, map: Object<'v, M>, cursor: &mut Cursor<'_>) -> Walked {
        let Some(index) = self.reference(map, "head")? else { return Ok(()) };
        self.chain(self.reference(index, "node")?, "next", &mut |node| {
            let value = self.find(node, "val")?.map_or_else(|| self.get(node, "value"), Ok)?;
            // The header and the markers have no key, and a deleted node has no value.
            match self.get(node, "key")? {
                key if key == NULL || value == NULL => Ok(()),
                key => cursor.give(key, Some(value)),
            }
        })
    }

    /// A map's table, which it may not have made yet.
    fn table(&self, map: Object<'v, M>) -> Result<Option<Array<'v, M>>, Error> {
        self.reference(map, "table")?.map(|_| self.array(map, "table")).transpose()
    }

    /// Visits the nodes of each bin, in the order of the map's own iterator.
    fn bins(
        &self,
        map: Object<'v, M>,
        is_backwards: bool,
        visit: &mut dyn FnMut(Object<'v, M>) -> Walked,
    ) -> Walked {
        let Some(table) = self.table(map)? else { return Ok(()) };
        (0..table.len()).try_for_each(|bin| {
            let bin = if is_backwards { table.len() - 1 - bin } else { bin };
            self.chain(table.reference(bin)?, "next", visit)
        })
    }

    pub(super) fn hashed(
        &self,
        map: Object<'v, M>,
        is_backwards: bool,
        cursor: &mut Cursor<'_>,
    ) -> Walked {
        self.bins(map, is_backwards, &mut |node| self.entry(node, cursor))
    }

    pub(super) fn weak(&self, map: Object<'v, M>, cursor: &mut Cursor<'_>) -> Walked {
        let unmask = unmasker(map, "NULL_KEY")?;
        self.bins(map, true, &mut |node| match self.get(node, "referent")? {
            NULL => Ok(()),
            key => cursor.give(unmask(key), Some(self.get(node, "value")?)),
        })
    }

    pub(super) fn concurrent(&self, map: Object<'v, M>, cursor: &mut Cursor<'_>) -> Walked {
        let Some(table) = self.table(map)? else { return Ok(()) };
        (0..table.len()).try_for_each(|bin| self.concurrent_bin(table, bin, cursor))
    }

    fn concurrent_bin(&self, table: Array<'v, M>, bin: u32, cursor: &mut Cursor<'_>) -> Walked {
        let Some(head) = table.reference(bin)? else { return Ok(()) };
        let first = match self.number(head, "hash")? {
            MOVED => {
                // Each table is twice the last, which also bounds this recursion.
                let next = self.array(head, "nextTable")?;
                if next.len() != table.len() * 2 {
                    return Err(Error::BadField("nextTable").into());
                }
                self.concurrent_bin(next, bin, cursor)?;
                return self.concurrent_bin(next, bin + table.len(), cursor);
            }
            TREE => self.reference(head, "first")?,
            // The bin is reserved for a value that is being computed.
            ..0 => None,
            _ => Some(head),
        };
        self.chain(first, "next", &mut |node| {
            cursor.give(self.get(node, "key")?, Some(self.get(node, "val")?))
        })
    }

    pub(super) fn tree(&self, map: Object<'v, M>, cursor: &mut Cursor<'_>) -> Walked {
        let mut link = self.reference(map, "root")?.map(|it| self.leftmost(it)).transpose()?;
        let mut guard = CycleGuard::NEW;
        while let Some(node) = link {
            if guard.repeats(node.address()) {
                return Err(cycle(node).into());
            }
            self.entry(node, cursor)?;
            link = match self.reference(node, "right")? {
                Some(right) => Some(self.leftmost(right)?),
                None => self.next_ancestor(node)?,
            };
        }
        Ok(())
    }

    fn leftmost(&self, mut node: Object<'v, M>) -> Result<Object<'v, M>, Error> {
        for _ in 0..MAX_HEIGHT {
            let Some(left) = self.reference(node, "left")? else { return Ok(node) };
            node = left;
        }
        Err(cycle(node))
    }

    /// The nearest ancestor that has `node` on its left.
    fn next_ancestor(&self, mut node: Object<'v, M>) -> Result<Link<'v, M>, Error> {
        for _ in 0..MAX_HEIGHT {
            match self.reference(node, "parent")? {
                Some(parent) if self.reference(parent, "right")? == Some(node) => node = parent,
                parent => return Ok(parent),
            }
        }
        Err(cycle(node))
    }
}
