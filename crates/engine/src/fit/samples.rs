//! Sparse samples, packed in chunks and kept in a temporary file.

use std::fs::File;
use std::io::{self, Read, Seek, Write};

use rayon::prelude::*;

use super::{BATCH, FitError, Progress, check};
use crate::judge::Term;

#[derive(Clone, Copy, Debug)]
pub(super) struct Label {
    /// The probability to predict.
    pub target: f32,
    /// Side A's half points in the sample's game.
    pub class: usize,
    pub held_out: bool,
}

/// Samples end to end in words of four bytes: the length, class and hold-out; the target; then the terms.
#[derive(Default)]
pub(super) struct Chunk(Vec<u8>);

pub(super) struct Sample<'a> {
    pub label: Label,
    terms: &'a [[u8; 4]],
}

impl Sample<'_> {
    /// Indices and counts, in rising order of index and with no count of zero.
    #[inline]
    pub fn terms(&self) -> impl Iterator<Item = (usize, f64)> + Clone + '_ {
        self.terms
            .iter()
            .map(|&[a, b, c, d]| (u16::from_le_bytes([a, b]).into(), i16::from_le_bytes([c, d]).into()))
    }
}

impl Chunk {
    pub fn push(&mut self, label: Label, mut terms: Vec<Term>) {
        terms.sort_unstable_by_key(|term| term.index);
        terms.dedup_by(|later, first| {
            let is_same = later.index == first.index;
            first.count += if is_same { later.count } else { 0 };
            is_same
        });
        terms.retain(|term| term.count != 0);
        self.0.extend((terms.len() as u16).to_le_bytes());
        self.0.extend([label.class as u8, label.held_out.into()]);
        self.0.extend(label.target.to_le_bytes());
        for term in terms {
            self.0.extend(term.index.to_le_bytes());
            self.0.extend(term.count.to_le_bytes());
        }
    }

    pub fn samples(&self) -> impl Iterator<Item = Sample<'_>> {
        let mut words = self.0.as_chunks::<4>().0;
        std::iter::from_fn(move || {
            let (&[[low, high, class, held_out], target], rest) = words.split_first_chunk()?;
            let terms;
            (terms, words) = rest.split_at(u16::from_le_bytes([low, high]).into());
            let label =
                Label { target: f32::from_le_bytes(target), class: class.into(), held_out: held_out != 0 };
            Some(Sample { label, terms })
        })
    }
}

pub(super) struct Spool {
    file: File,
    chunks: usize,
    /// Kept from pass to pass, which saves faulting their pages in again.
    buffers: Vec<Chunk>,
}

impl Spool {
    pub fn new() -> io::Result<Spool> {
        Ok(Spool { file: tempfile::tempfile()?, chunks: 0, buffers: Vec::new() })
    }

    pub fn append(&mut self, chunk: &Chunk) -> io::Result<()> {
        self.file.write_all(&chunk.0.len().to_le_bytes())?;
        self.chunks += 1;
        self.file.write_all(&chunk.0)
    }

    /// Maps the chunks in parallel, each with its number, and folds the results in order.
    pub fn pass<T: Send>(
        &mut self,
        progress: Progress,
        map: impl Fn(usize, &Chunk) -> T + Sync,
        mut fold: impl FnMut(T),
    ) -> Result<(), FitError> {
        self.file.rewind()?;
        for first in (0..self.chunks).step_by(BATCH) {
            check(progress)?;
            let count = BATCH.min(self.chunks - first);
            self.buffers.resize_with(BATCH, Chunk::default);
            for Chunk(bytes) in &mut self.buffers[..count] {
                let mut length = [0; size_of::<usize>()];
                self.file.read_exact(&mut length)?;
                bytes.resize(usize::from_le_bytes(length), 0);
                self.file.read_exact(bytes)?;
            }
            let batch = self.buffers[..count].par_iter().enumerate();
            batch
                .map(|(number, chunk)| map(first + number, chunk))
                .collect::<Vec<T>>()
                .into_iter()
                .for_each(&mut fold);
        }
        Ok(())
    }
}
