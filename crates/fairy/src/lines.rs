//! Which squares of each rank, file and diagonal are taken, so that the length of a slide is one shift
//! and one bit scan on a board of any size.

use crate::square::{GRID, Square};

/// A word for each line. Its low half runs forwards and its high half backwards.
#[derive(Clone)]
pub(crate) struct Lines([u64; 128]);

/// The line through a square along an axis, and the square's place in it. Place 0 is always a wall.
#[inline(always)]
const fn locate(square: Square, axis: usize) -> (usize, u32) {
    let (file, rank) = (square.file(), square.rank());
    let (line, place) = match axis {
        0 => (rank, file),
        1 => (file, rank),
        2 => ((file + 32 - rank) % 32, rank),
        _ => ((file + rank) % 32, rank),
    };
    (32 * axis + line, (place as u32 + 1) % 32)
}

/// By square and direction: the line, and the shift that brings the next square to bit 0.
static SIGHT: [[[u8; 2]; 8]; GRID] = {
    let (mut sight, mut index) = ([[[0; 2]; 8]; GRID], 0);
    while index < 8 * GRID {
        let (line, place) = locate(Square((index / 8) as u16), index % 4);
        let shift = if index % 8 < 4 { place + 1 } else { 64 - place };
        sight[index / 8][index % 8] = [line as u8, shift as u8];
        index += 1;
    }
    sight
};

impl Lines {
    pub const FULL: Lines = Lines([u64::MAX; 128]);

    #[inline(always)]
    pub fn toggle(&mut self, square: Square) {
        for axis in 0..4 {
            let (line, place) = locate(square, axis);
            self.0[line] ^= 1 << place | 1 << (63 - place);
        }
    }

    /// The number of empty squares in a row, from a square of the board.
    #[inline(always)]
    pub fn gap(&self, from: Square, direction: usize) -> u32 {
        let [line, shift] = SIGHT[from.index()][direction % 8];
        (self.0[usize::from(line) % 128].wrapping_shr(shift.into()) | 1 << 31).trailing_zeros()
    }
}
