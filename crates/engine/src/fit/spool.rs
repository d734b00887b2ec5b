//! Chunks of samples in a temporary file.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, MutexGuard};

use rayon::prelude::*;

use super::job::{FitError, Progress, check};

/// The chunks that a pass works on between two looks at its progress.
pub(super) const BATCH: usize = 64;

/// Any thread may write or read a chunk, while the others work on theirs.
pub(super) struct Spool {
    file: Mutex<File>,
    /// In the order that sums follow, which need not be that of the file.
    pub chunks: Vec<Extent>,
}

/// Where a chunk lies in the file.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    start: u64,
    length: usize,
}

impl Spool {
    pub fn new() -> io::Result<Spool> {
        Ok(Spool { file: tempfile::tempfile()?.into(), chunks: Vec::new() })
    }

    fn file(&self) -> MutexGuard<'_, File> {
        self.file.lock().expect("no holder panics")
    }

    pub fn write(&self, chunk: &[u8]) -> io::Result<Extent> {
        let mut file = self.file();
        let start = file.seek(SeekFrom::End(0))?;
        file.write_all(chunk).map(|()| Extent { start, length: chunk.len() })
    }

    pub fn read<'a>(&self, number: usize, buffer: &'a mut Vec<u8>) -> io::Result<&'a [u8]> {
        let Extent { start, length } = self.chunks[number];
        buffer.resize(length, 0);
        let mut file = self.file();
        file.seek(SeekFrom::Start(start))?;
        file.read_exact(buffer).map(|()| &buffer[..])
    }

    /// Maps the chunks in parallel, each with its number, and folds the results in order.
    pub fn pass<T: Send>(
        &self,
        progress: Progress,
        map: impl Fn(usize, &[u8]) -> T + Sync,
        mut fold: impl FnMut(T),
    ) -> Result<(), FitError> {
        for first in (0..self.chunks.len()).step_by(BATCH) {
            check(progress)?;
            let batch = (first..self.chunks.len().min(first + BATCH)).into_par_iter().with_max_len(4);
            let results: io::Result<Vec<T>> = batch
                .map_init(Vec::new, |buffer, number| Ok(map(number, self.read(number, buffer)?)))
                .collect();
            results?.into_iter().for_each(&mut fold);
        }
        Ok(())
    }
}
