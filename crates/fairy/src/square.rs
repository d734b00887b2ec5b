//! Every board lies in the corner of one grid of 32 by 32, whose other squares are walls. The grid's
//! edges meet, so no leap needs a test for leaving it.

use std::fmt;
use std::ops::{Add, Mul};

pub const GRID: usize = 1024;
/// The most files or ranks. With the longest leap they fill the grid.
pub const MAX_SIZE: usize = 25;
pub const MAX_LEAP: i32 = 7;
/// A second board, or the second piece of each shared square, lies this many files to the right.
pub(crate) const TWIN: u16 = 16;
/// The number of values of [`Square::offset_to`].
pub const OFFSETS: usize = 4096;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(pub(crate) u16);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Vector {
    pub x: i32,
    pub y: i32,
}

/// The queen's lines. Directions `d` and `d ^ 4` are opposite.
pub const DIRECTIONS: [Vector; 8] = {
    const fn to(x: i32, y: i32) -> Vector {
        Vector { x, y }
    }
    [to(1, 0), to(0, 1), to(1, 1), to(-1, 1), to(-1, 0), to(0, -1), to(-1, -1), to(1, -1)]
};

const STRIDES: [u16; 8] = {
    let (mut strides, mut direction) = ([0; 8], 0);
    while direction < 8 {
        strides[direction] = DIRECTIONS[direction].stride();
        direction += 1;
    }
    strides
};

/// By offset: the direction in which it lies, or 8.
static BEARINGS: [u8; OFFSETS] = {
    let (mut bearings, mut index) = ([8; OFFSETS], 0);
    while index < 8 * 31 {
        let (Vector { x, y }, distance) = (DIRECTIONS[index % 8], index as i32 / 8 + 1);
        bearings[Vector { x: x * distance, y: y * distance }.offset()] = (index % 8) as u8;
        index += 1;
    }
    bearings
};

impl Square {
    #[inline]
    pub const fn new(file: usize, rank: usize) -> Square {
        Square(((rank & 31) * 32 + (file & 31)) as u16)
    }

    #[inline]
    pub const fn file(self) -> usize {
        self.0 as usize & 31
    }

    #[inline]
    pub const fn rank(self) -> usize {
        (self.0 as usize >> 5) & 31
    }

    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize % GRID
    }

    #[inline]
    pub(crate) const fn shifted(self, stride: u16) -> Square {
        Square(self.0.wrapping_add(stride) % GRID as u16)
    }

    #[inline]
    pub const fn along(self, direction: usize, distance: u32) -> Square {
        self.shifted(STRIDES[direction % 8].wrapping_mul(distance as u16))
    }

    #[inline]
    pub(crate) const fn twin(self) -> Square {
        Square(self.0 ^ TWIN)
    }

    #[inline]
    pub const fn vector_to(self, other: Square) -> Vector {
        Vector { x: other.file() as i32 - self.file() as i32, y: other.rank() as i32 - self.rank() as i32 }
    }

    /// An index for tables of what depends only on the vector between two squares.
    #[inline]
    pub const fn offset_to(self, other: Square) -> usize {
        let (from, to) = (self.0 as usize, other.0 as usize);
        (to + (to & !31) + 32 * 64 + 32).wrapping_sub(from + (from & !31)) % OFFSETS
    }

    /// The queen's line on which `other` lies.
    #[inline]
    pub fn bearing(self, other: Square) -> Option<usize> {
        Some(usize::from(BEARINGS[self.offset_to(other)])).filter(|&direction| direction < 8)
    }

    /// In king steps.
    #[inline]
    pub fn distance(self, other: Square) -> u32 {
        self.vector_to(other).length()
    }

    pub fn neighbours(self) -> impl Iterator<Item = Square> {
        (0..8).map(move |direction| self.along(direction, 1))
    }

    #[inline]
    pub(crate) const fn is_light(self) -> bool {
        (self.file() + self.rank()) % 2 == 1
    }
}

impl Add<Vector> for Square {
    type Output = Square;

    #[inline]
    fn add(self, vector: Vector) -> Square {
        self.shifted(vector.stride())
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", char::from(b'a' + self.file() as u8), self.rank() + 1)
    }
}

impl fmt::Debug for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Vector {
    pub(crate) const fn stride(self) -> u16 {
        (self.y * 32 + self.x) as u16
    }

    /// As [`Square::offset_to`].
    pub const fn offset(self) -> usize {
        ((self.y + 32) * 64 + self.x + 32) as usize % OFFSETS
    }

    /// In king steps.
    #[inline]
    pub fn length(self) -> u32 {
        self.x.unsigned_abs().max(self.y.unsigned_abs())
    }

    pub(crate) fn direction(self) -> Option<usize> {
        DIRECTIONS.iter().position(|&direction| direction == self)
    }
}

impl Add for Vector {
    type Output = Vector;

    fn add(self, other: Vector) -> Vector {
        Vector { x: self.x + other.x, y: self.y + other.y }
    }
}

impl Mul<i32> for Vector {
    type Output = Vector;

    fn mul(self, factor: i32) -> Vector {
        Vector { x: self.x * factor, y: self.y * factor }
    }
}

/// A set of squares.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SquareSet([u32; 32]);

impl SquareSet {
    pub const ALL: SquareSet = SquareSet([u32::MAX; 32]);

    #[inline]
    pub fn contains(&self, square: Square) -> bool {
        self.0[square.rank()] >> square.file() & 1 != 0
    }

    /// True if it was not there yet.
    #[inline]
    pub fn insert(&mut self, square: Square) -> bool {
        let is_new = !self.contains(square);
        self.0[square.rank()] |= 1 << square.file();
        is_new
    }

    pub fn is_empty(&self) -> bool {
        *self == SquareSet::default()
    }

    /// Rank by rank from `a1`.
    pub fn iter(&self) -> impl Iterator<Item = Square> + '_ {
        self.0.iter().enumerate().flat_map(|(rank, &row)| {
            let rests = std::iter::successors(Some(row), |rest| Some(rest & rest.wrapping_sub(1)));
            rests
                .take_while(|&rest| rest != 0)
                .map(move |rest| Square::new(rest.trailing_zeros() as usize, rank))
        })
    }
}

impl FromIterator<Square> for SquareSet {
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> SquareSet {
        let mut set = SquareSet::default();
        for square in squares {
            set.insert(square);
        }
        set
    }
}
