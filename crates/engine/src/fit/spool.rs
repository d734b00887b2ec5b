//! Chunks of samples in a temporary file.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

use rayon::prelude::*;

use super::job::{FitError, Progress, check};

/// Chunks in memory at once.
pub(super) const BATCH: usize = 16;

pub(super) struct Spool {
    file: File,
    /// Where each chunk begins, and where the last one ends.
    bounds: Vec<u64>,
    /// Kept from read to read, which saves faulting their pages in again.
    buffers: Vec<Vec<u8>>,
}

impl Spool {
    pub fn new() -> io::Result<Spool> {
        Ok(Spool { file: tempfile::tempfile()?, bounds: vec![0], buffers: Vec::new() })
    }

    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    /// All chunks are appended before any is read.
    pub fn append(&mut self, chunk: &[u8]) -> io::Result<()> {
        self.bounds.push(self.bounds[self.len()] + chunk.len() as u64);
        self.file.write_all(chunk)
    }

    pub fn read(&mut self, numbers: impl IntoIterator<Item = usize>) -> io::Result<&[Vec<u8>]> {
        let mut count = 0;
        for number in numbers {
            if count == self.buffers.len() {
                self.buffers.push(Vec::new());
            }
            self.buffers[count].resize((self.bounds[number + 1] - self.bounds[number]) as usize, 0);
            self.file.seek(SeekFrom::Start(self.bounds[number]))?;
            self.file.read_exact(&mut self.buffers[count])?;
            count += 1;
        }
        Ok(&self.buffers[..count])
    }

    /// Maps the chunks in parallel, each with its number, and folds the results in order.
    pub fn pass<T: Send>(
        &mut self,
        progress: Progress,
        map: impl Fn(usize, &[u8]) -> T + Sync,
        mut fold: impl FnMut(T),
    ) -> Result<(), FitError> {
        for first in (0..self.len()).step_by(BATCH) {
            check(progress)?;
            let batch = self.read(first..self.len().min(first + BATCH))?.par_iter().enumerate();
            let results: Vec<T> = batch.map(|(number, chunk)| map(first + number, chunk)).collect();
            results.into_iter().for_each(&mut fold);
        }
        Ok(())
    }
}
