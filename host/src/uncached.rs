//! Writing a large file past the page cache.
//!
//! A file that is synced at its end gains nothing from the cache. Filling it costs as much CPU as making
//! a heap dump does, and pushes out the core that is being read.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::{mem, panic, thread};

use memmap2::MmapMut;
use nix::fcntl::{FcntlArg, OFlag, fcntl};

/// Direct writes must be whole sectors from aligned memory, and these are whole pages.
const BLOCK: usize = 2 << 20;
const BLOCKS: usize = 4;

/// Gathers bytes into blocks, which another thread takes to the disk meanwhile.
pub struct BlockWriter {
    block: MmapMut,
    used: usize,
    full: SyncSender<MmapMut>,
    empty: Receiver<MmapMut>,
}

/// Lends `work` a writer that appends to `sink`, which writes to the empty `file`. An error of the
/// file's comes before what `work` returns.
pub fn write_with<T>(
    file: &File,
    mut sink: impl Write + Send,
    work: impl FnOnce(&mut BlockWriter) -> T,
) -> io::Result<T> {
    let ((full, to_write), (written, empty)) = (sync_channel(BLOCKS), sync_channel(BLOCKS));
    for _ in 1..BLOCKS {
        written.send(MmapMut::map_anon(BLOCK)?).map_err(io::Error::other)?;
    }
    let mut writer = BlockWriter { block: MmapMut::map_anon(BLOCK)?, used: 0, full, empty };
    set_direct(file, true);
    let (outcome, rest) = thread::scope(|scope| {
        let sink = &mut sink;
        let disk = scope.spawn(move || {
            to_write.iter().try_for_each(|block: MmapMut| {
                write_block(file, sink, &block).map(|()| _ = written.send(block))
            })
        });
        let outcome = work(&mut writer);
        let BlockWriter { block, used, full, .. } = writer;
        drop(full);
        disk.join().unwrap_or_else(|it| panic::resume_unwind(it)).map(|()| (outcome, (block, used)))
    })?;
    set_direct(file, false);
    sink.write_all(&rest.0[..rest.1]).map(|()| outcome)
}

fn write_block(file: &File, sink: &mut impl Write, block: &[u8]) -> io::Result<()> {
    match sink.write(block) {
        Ok(BLOCK) => Ok(()),
        Err(error) if !matches!(error.kind(), ErrorKind::InvalidInput | ErrorKind::Interrupted) => {
            Err(error)
        }
        // The file system refuses direct writes after all, or the rest is no longer aligned.
        part => {
            set_direct(file, false);
            sink.write_all(&block[part.unwrap_or(0)..])
        }
    }
}

/// Where the file system has no direct writes, the cache is used.
fn set_direct(file: &File, is_direct: bool) {
    _ = fcntl(file, FcntlArg::F_SETFL(if is_direct { OFlag::O_DIRECT } else { OFlag::empty() }));
}

impl Write for BlockWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.used == BLOCK {
            let next = self.empty.recv().map_err(io::Error::other)?;
            self.used = 0;
            self.full.send(mem::replace(&mut self.block, next)).map_err(io::Error::other)?;
        }
        let taken = (&mut self.block[self.used..]).write(bytes)?;
        self.used += taken;
        Ok(taken)
    }

    /// The last part of a block is written when the work ends.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
