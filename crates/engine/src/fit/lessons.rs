//! Samples for the network.

use bismar_game::Side;

use super::samples::Label;
use crate::network::{Inputs, Layout};

/// In a chunk it is the label, then in words of two bytes: the head, the number of sparse inputs, the dense
/// inputs and the sparse ones.
pub(super) struct Lesson<'a> {
    pub label: Label,
    pub head: Side,
    dense: &'a [[u8; 2]],
    sparse: &'a [[u8; 2]],
}

impl<'a> Lesson<'a> {
    pub fn write(label: Label, Inputs { head, sparse, dense }: Inputs, chunk: &mut Vec<u8>) {
        chunk.extend(label.to_bytes());
        let dense = dense.into_iter().map(i16::cast_unsigned);
        let words = [head as u16, sparse.len() as u16].into_iter().chain(dense).chain(sparse);
        chunk.extend(words.flat_map(u16::to_le_bytes));
    }

    pub fn all(mut chunk: &'a [u8], layout: Layout) -> impl Iterator<Item = Lesson<'a>> {
        std::iter::from_fn(move || {
            let (label, rest) = chunk.split_first_chunk()?;
            let (&[[head, _], count], words) = rest.as_chunks::<2>().0.split_first_chunk()?;
            let (dense, words) = words.split_at(layout.dense);
            let (sparse, words) = words.split_at(u16::from_le_bytes(count).into());
            chunk = words.as_flattened();
            Some(Lesson {
                label: Label::from_bytes(label),
                head: Side::BOTH[usize::from(head)],
                dense,
                sparse,
            })
        })
    }

    #[inline(always)]
    pub fn dense(&self) -> impl Iterator<Item = u16> {
        self.dense.iter().map(|&word| u16::from_le_bytes(word))
    }

    #[inline(always)]
    pub fn sparse(&self) -> impl Iterator<Item = usize> {
        self.sparse.iter().map(|&word| u16::from_le_bytes(word).into())
    }
}
