//! What a fit learns from, as its temporary files hold it.

use bismar_game::Side;

use crate::model::Term;
use crate::model::network::{Layout, NetworkInputs};

#[derive(Clone, Copy, Debug)]
pub(super) struct Label {
    /// The probability to predict.
    pub target: f32,
    /// The logit of the part of the evaluation that is not being fitted.
    pub offset: f32,
    /// Side A's half points in the sample's game.
    pub class: u8,
    pub held_out: bool,
}

impl Label {
    /// The loss of predicting `logit`, and its derivative.
    pub fn cross_entropy(self, logit: f64) -> (f64, f64) {
        let (likelier, target) = (sigmoid(logit.abs()), f64::from(self.target));
        let predicted = if logit >= 0.0 { likelier } else { 1.0 - likelier };
        (logit.max(0.0) - logit * target - libm::log(likelier), predicted - target)
    }

    /// Appends a sample for a regression: each weight's index and count.
    pub fn write_terms(self, mut terms: Vec<Term>, chunk: &mut Vec<u8>) {
        terms.sort_unstable_by_key(|term| term.index);
        terms.dedup_by(|later, first| {
            let is_same = later.index == first.index;
            first.count += if is_same { later.count } else { 0 };
            is_same
        });
        terms.retain(|term| term.count != 0);
        self.write(2 * terms.len(), terms.iter().flat_map(|term| [term.index, term.count as u16]), chunk);
    }

    /// Appends a sample for the network. Each perspective has its head, the number of its sparse inputs, the dense
    /// ones and the sparse ones.
    pub fn write_inputs(self, perspectives: &[NetworkInputs], chunk: &mut Vec<u8>) {
        let mut words = Vec::with_capacity(512);
        for NetworkInputs { head, sparse, dense } in perspectives {
            words.extend([*head as u16, sparse.len() as u16]);
            words.extend(dense.iter().map(|input| input.cast_unsigned()));
            words.extend(sparse);
        }
        self.write(words.len(), words.into_iter(), chunk);
    }

    fn write(self, count: usize, words: impl Iterator<Item = u16>, chunk: &mut Vec<u8>) {
        chunk.extend([self.target, self.offset].map(f32::to_le_bytes).as_flattened());
        chunk.extend([self.class, self.held_out.into()]);
        chunk.extend([count as u16].into_iter().chain(words).flat_map(u16::to_le_bytes));
    }
}

pub(super) fn sigmoid(logit: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-logit))
}

pub(super) struct Sample<'a> {
    pub label: Label,
    words: &'a [[u8; 2]],
}

impl<'a> Sample<'a> {
    pub fn all(mut chunk: &'a [u8]) -> impl Iterator<Item = Sample<'a>> {
        std::iter::from_fn(move || {
            let (&[a, b, c, d, e, f, g, h, class, held_out, low, high], rest) = chunk.split_first_chunk()?;
            let [target, offset] = [[a, b, c, d], [e, f, g, h]].map(f32::from_le_bytes);
            let words;
            (words, chunk) = rest.split_at(2 * usize::from(u16::from_le_bytes([low, high])));
            let label = Label { target, offset, class, held_out: held_out != 0 };
            Some(Sample { label, words: words.as_chunks().0 })
        })
    }

    /// Shuffled samples lie far apart.
    #[inline(always)]
    pub fn prefetch(&self) {
        (0..self.words.len()).step_by(32).for_each(|word| prefetch_index::prefetch_index(self.words, word));
    }

    /// Indices and counts, in rising order of index and with no count of zero.
    pub fn terms(&self) -> impl Iterator<Item = (usize, f64)> + Clone + '_ {
        let terms = self.words.as_chunks().0.iter();
        terms.map(|&[index, count]| (u16::from_le_bytes(index).into(), i16::from_le_bytes(count).into()))
    }

    #[inline(always)]
    pub fn perspectives(&self, layout: Layout) -> impl Iterator<Item = Perspective<'a>> {
        let mut words = self.words;
        std::iter::from_fn(move || {
            let (&[head, count], rest) = words.split_first_chunk()?;
            let (dense, rest) = rest.split_at(layout.dense);
            let sparse;
            (sparse, words) = rest.split_at(u16::from_le_bytes(count).into());
            Some(Perspective { head: Side::BOTH[usize::from(head[0])], dense, sparse })
        })
    }
}

/// A network's inputs, as they lie in a sample.
#[derive(Clone, Copy)]
pub(super) struct Perspective<'a> {
    pub head: Side,
    dense: &'a [[u8; 2]],
    sparse: &'a [[u8; 2]],
}

impl Perspective<'_> {
    #[inline(always)]
    pub fn dense(self) -> impl Iterator<Item = i16> {
        self.dense.iter().map(|&word| i16::from_le_bytes(word))
    }

    #[inline(always)]
    pub fn sparse(self) -> impl Iterator<Item = usize> {
        self.sparse.iter().map(|&word| u16::from_le_bytes(word).into())
    }
}
