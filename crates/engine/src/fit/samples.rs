//! Samples for a regression.

use crate::judge::Term;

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
    pub fn to_bytes(self) -> [u8; 10] {
        let ([a, b, c, d], [e, f, g, h]) = (self.target.to_le_bytes(), self.offset.to_le_bytes());
        [a, b, c, d, e, f, g, h, self.class, self.held_out.into()]
    }

    #[inline]
    pub fn from_bytes(&[a, b, c, d, e, f, g, h, class, held_out]: &[u8; 10]) -> Label {
        let (target, offset) = (f32::from_le_bytes([a, b, c, d]), f32::from_le_bytes([e, f, g, h]));
        Label { target, offset, class, held_out: held_out != 0 }
    }
}

/// In a chunk it is the label, the number of terms in two bytes, and the terms in four each.
pub(super) struct Sample<'a> {
    pub label: Label,
    terms: &'a [[u8; 4]],
}

impl<'a> Sample<'a> {
    pub fn write(label: Label, mut terms: Vec<Term>, chunk: &mut Vec<u8>) {
        terms.sort_unstable_by_key(|term| term.index);
        terms.dedup_by(|later, first| {
            let is_same = later.index == first.index;
            first.count += if is_same { later.count } else { 0 };
            is_same
        });
        terms.retain(|term| term.count != 0);
        chunk.extend(label.to_bytes());
        chunk.extend((terms.len() as u16).to_le_bytes());
        for term in terms {
            chunk.extend(term.index.to_le_bytes());
            chunk.extend(term.count.to_le_bytes());
        }
    }

    pub fn all(mut chunk: &'a [u8]) -> impl Iterator<Item = Sample<'a>> {
        std::iter::from_fn(move || {
            let (label, rest) = chunk.split_first_chunk()?;
            let (&count, rest) = rest.split_first_chunk()?;
            let terms;
            (terms, chunk) = rest.split_at(4 * usize::from(u16::from_le_bytes(count)));
            Some(Sample { label: Label::from_bytes(label), terms: terms.as_chunks().0 })
        })
    }

    /// Indices and counts, in rising order of index and with no count of zero.
    #[inline]
    pub fn terms(&self) -> impl Iterator<Item = (usize, f64)> + Clone + '_ {
        self.terms
            .iter()
            .map(|&[a, b, c, d]| (u16::from_le_bytes([a, b]).into(), i16::from_le_bytes([c, d]).into()))
    }
}
