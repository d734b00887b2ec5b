//! Correction history: how far the search has found the evaluation to be off, in positions that share a structure.

use bismar_game::Side;

/// A family describes a position by so many keys, each of one part of it.
pub(crate) const PARTS: usize = 3;
const INDEX_BITS: u32 = 12;
/// Entries are in these parts of a point.
const GRAIN: i32 = 64;
/// No entry passes this.
const LIMIT: i32 = 64 * GRAIN;

/// Where a position's entries lie.
#[derive(Clone, Copy, Default)]
pub(crate) struct Structure([u16; PARTS]);

pub(crate) struct Corrections(Box<[[i16; 2 << INDEX_BITS]; PARTS]>);

impl Structure {
    #[inline(always)]
    pub fn new(chooser: Side, keys: [u64; PARTS]) -> Structure {
        let index = |key: u64| (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - INDEX_BITS)) as u16;
        Structure(keys.map(|key| 2 * index(key) + chooser as u16))
    }
}

impl Corrections {
    pub fn new() -> Corrections {
        Corrections(Box::new([[0; 2 << INDEX_BITS]; PARTS]))
    }

    /// In points, for the chooser.
    #[inline(always)]
    pub fn of(&self, structure: Structure) -> i32 {
        let entries =
            self.0.iter().zip(structure.0).map(|(table, index)| table[usize::from(index) % table.len()]);
        entries.map(i32::from).sum::<i32>() / GRAIN
    }

    /// Takes in `rate` 1,024ths of an error that remains after the correction.
    pub fn update(&mut self, structure: Structure, error: i32, rate: i32) {
        let step = (error.clamp(-1000, 1000) * GRAIN * rate / 1024).clamp(-LIMIT / 4, LIMIT / 4);
        for (table, index) in self.0.iter_mut().zip(structure.0) {
            let entry = &mut table[usize::from(index)];
            *entry += (step - i32::from(*entry) * step.abs() / LIMIT) as i16;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lasting_error_is_learnt_for_its_side_and_shared_by_its_parts() {
        let (mut corrections, erring) = (Corrections::new(), Structure::new(Side::A, [1, 2, 3]));
        for _ in 0..100 {
            corrections.update(erring, 60 - corrections.of(erring), 100);
        }
        let of = |side, keys| corrections.of(Structure::new(side, keys));
        assert_eq!([of(Side::A, [1, 2, 3]), of(Side::A, [1, 8, 9]), of(Side::B, [1, 2, 3])], [60, 20, 0]);
        (0..1000).for_each(|_| corrections.update(erring, -30_000, 12_800));
        assert!((-192..-185).contains(&corrections.of(erring)));
    }
}
