//! The numbering of a material's positions.
//!
//! Like men make one group, whose number is the rank of its set of squares. The first group's sets are taken once for
//! all their images, and of the images of a position that remain the least number stands for all.

use std::ops::Range;

use bismar_game::Side;

use super::family::{Family, Man, SQUARES, Square, Symmetry};

pub(crate) const MOST_MEN: usize = 16;
/// The squares of the men that are no tokens, in their order.
pub(super) type Squares = [Square; MOST_MEN];

const ELSEWHERE: u16 = u16::MAX;
/// The most sets of squares that the first group may have.
const MOST_LEADS: f64 = (1 << 24) as f64;

struct Group {
    slots: Range<usize>,
    squares: Vec<Square>,
    /// By square, its place in `squares`.
    numbers: Box<[u16; SQUARES]>,
    /// `binomials[k][n]` is the number of ways to choose k + 1 of n.
    binomials: Vec<Vec<u32>>,
    stride: u32,
}

impl Group {
    fn new(slots: Range<usize>, squares: Vec<Square>) -> Group {
        let mut numbers = Box::new([ELSEWHERE; SQUARES]);
        squares.iter().zip(0..).for_each(|(&square, number)| numbers[usize::from(square)] = number);
        let row = |k: usize| (0..=squares.len()).map(|n| choose(n, k) as u32).collect();
        Group { binomials: (1..=slots.len()).map(row).collect(), slots, squares, numbers, stride: 0 }
    }

    fn size(&self) -> u32 {
        self.binomials[self.slots.len() - 1][self.squares.len()]
    }

    #[inline(always)]
    fn number(&self, square: Square) -> u16 {
        self.numbers[usize::from(square) % SQUARES]
    }

    #[inline(always)]
    fn rank(&self, squares: &Squares, symmetry: &[Square; SQUARES]) -> u32 {
        let number = |slot: usize| self.number(symmetry[usize::from(squares[slot % MOST_MEN]) % SQUARES]);
        if self.slots.len() == 1 {
            return number(self.slots.start).into();
        }
        let term = |slot: usize| {
            let below = self.slots.clone().filter(|&other| number(other) < number(slot)).count();
            self.binomials[below][usize::from(number(slot))]
        };
        self.slots.clone().map(term).sum()
    }

    #[inline]
    fn place(&self, mut rank: u32, squares: &mut Squares) {
        for (k, slot) in self.slots.clone().enumerate().rev() {
            let number = if k == 0 {
                rank as usize
            } else {
                self.binomials[k].partition_point(|&ways| ways <= rank) - 1
            };
            rank -= self.binomials[k][number];
            squares[slot] = self.squares[number];
        }
    }
}

fn choose(n: usize, k: usize) -> f64 {
    (0..k).fold(1.0, |ways, taken| ways * n.saturating_sub(taken) as f64 / (taken + 1) as f64).round()
}

/// One set of squares of the first group.
#[derive(Clone, Copy, Default)]
struct Lead {
    orbit: u32,
    /// A bit for each symmetry that takes it to the first set of its orbit.
    symmetries: u16,
}

pub(super) struct Index {
    groups: Vec<Group>,
    /// By slot.
    group_of: [u8; MOST_MEN],
    men: usize,
    symmetries: Vec<[Square; SQUARES]>,
    leads: Vec<Lead>,
    /// By orbit, the rank of its first set.
    firsts: Vec<u32>,
    /// The numbers with one side to move. Side A's come first.
    half: u32,
}

/// A position that stands for its images.
pub(super) struct Placed {
    pub number: u32,
    pub mover: Side,
    pub squares: Squares,
    /// Whether every symmetry but the identity moves the first group.
    is_lopsided: bool,
}

impl Index {
    /// Refuses a material whose numbers would not fit 32 bits, and says about how many it has.
    pub fn new<F: Family>(family: &F, men: &[Man]) -> Result<Index, f64> {
        let (mut parts, mut slots) = (Vec::new(), 0);
        for like in men.chunk_by(|one, other| one == other) {
            parts.extend(family.squares(like[0]).map(|squares| (slots..slots + like.len(), squares)));
            slots = parts.last().map_or(0, |part| part.0.end);
        }
        parts.sort_by_key(|(slots, squares)| (slots.len(), std::cmp::Reverse(squares.len())));
        let keeps_squares = |symmetry: &Symmetry| {
            let keeps = |squares: &Vec<Square>| {
                squares.iter().all(|&at| squares.binary_search(&symmetry[usize::from(at)]).is_ok())
            };
            parts.iter().all(|part| keeps(&part.1))
        };
        let symmetries: Vec<Symmetry> = family.symmetries(men).into_iter().filter(keeps_squares).collect();
        let sizes: Vec<f64> =
            parts.iter().map(|(slots, squares)| choose(squares.len(), slots.len())).collect();
        let estimate = 2.0 * sizes.iter().product::<f64>() / symmetries.len() as f64;
        if slots > MOST_MEN
            || estimate > u32::MAX.into()
            || sizes.first().is_some_and(|&size| size > MOST_LEADS)
        {
            return Err(estimate);
        }
        let mut index = Index {
            groups: parts.into_iter().map(|(slots, squares)| Group::new(slots, squares)).collect(),
            group_of: [0; MOST_MEN],
            men: slots,
            symmetries: symmetries
                .into_iter()
                .map(|it| it.try_into().expect("an image for each square"))
                .collect(),
            leads: Vec::new(),
            firsts: Vec::new(),
            half: 0,
        };
        index.find_orbits();
        let mut stride = 1u64;
        for (number, group) in index.groups.iter_mut().enumerate().rev() {
            index.group_of[group.slots.clone()].fill(number as u8);
            group.stride = stride as u32;
            stride *= if number == 0 { index.firsts.len() as u64 } else { group.size().into() };
        }
        index.half = u32::try_from(2 * stride).map_err(|_| estimate)? / 2;
        Ok(index)
    }

    fn find_orbits(&mut self) {
        let Some(lead) = self.groups.first() else { return };
        let mut squares = Squares::default();
        for rank in 0..lead.size() {
            lead.place(rank, &mut squares);
            let images = || self.symmetries.iter().map(|symmetry| lead.rank(&squares, symmetry));
            let first = images().min().unwrap_or(rank);
            let orbit = self.leads.get(first as usize).map_or(self.firsts.len() as u32, |known| known.orbit);
            let symmetries = images().zip(0..).map(|(image, bit)| u16::from(image == first) << bit).sum();
            self.leads.push(Lead { orbit, symmetries });
            self.firsts.extend((first == rank).then_some(rank));
        }
    }

    pub fn len(&self) -> u32 {
        2 * self.half
    }

    #[inline]
    pub fn mover(&self, number: u32) -> Side {
        if number < self.half { Side::A } else { Side::B }
    }

    /// The numbers of those of a position's images whose first group stands as the first of its orbit.
    #[inline(always)]
    fn images(&self, squares: &Squares) -> impl Iterator<Item = u32> {
        let (first, others) = self.groups.split_first().map_or((None, &[][..]), |it| (Some(it.0), it.1));
        let (lead, start) = first.map_or((Lead { orbit: 0, symmetries: 1 }, 0), |group| {
            let lead = self.leads[group.rank(squares, &self.symmetries[0]) as usize];
            (lead, lead.orbit * group.stride)
        });
        bismar_tafl::Bits(lead.symmetries.into()).map(move |bit| {
            others
                .iter()
                .fold(start, |sum, group| sum + group.rank(squares, &self.symmetries[bit]) * group.stride)
        })
    }

    /// Each man stands on one of his own squares.
    #[inline]
    pub fn number(&self, squares: &Squares, mover: Side) -> u32 {
        self.images(squares).fold(u32::MAX, u32::min) + self.half * mover as u32
    }

    /// None if two men would share a square, or if an image has a lesser number.
    #[inline]
    pub fn position(&self, number: u32) -> Option<Placed> {
        let mover = self.mover(number);
        let (mut rest, mut squares, mut is_lopsided) =
            (number - self.half * mover as u32, Squares::default(), true);
        for (place, group) in self.groups.iter().enumerate() {
            let mut rank = rest / group.stride;
            rest %= group.stride;
            if place == 0 {
                rank = self.firsts[rank as usize];
                is_lopsided = self.leads[rank as usize].symmetries == 1;
            }
            group.place(rank, &mut squares);
        }
        let is_apart = (1..self.men).all(|slot| !squares[..slot].contains(&squares[slot]));
        (is_apart && (is_lopsided || self.number(&squares, mover) == number)).then_some(Placed {
            number,
            mover,
            squares,
            is_lopsided,
        })
    }

    /// How many positions it stands for.
    #[inline]
    pub fn weight(&self, placed: &Placed) -> u64 {
        let own = placed.number - self.half * placed.mover as u32;
        let alike = if placed.is_lopsided {
            1
        } else {
            self.images(&placed.squares).filter(|&image| image == own).count()
        };
        (self.symmetries.len() / alike) as u64
    }

    /// The number after one man's shift, with the other side to move. None if he leaves his squares.
    #[inline(always)]
    pub fn after_shift(&self, placed: &Placed, from: Square, to: Square) -> Option<u32> {
        let slot =
            (0..MOST_MEN).fold(0, |found, slot| found | u32::from(placed.squares[slot] == from) << slot);
        let slot = slot.trailing_zeros() as usize % MOST_MEN;
        let group = &self.groups[usize::from(self.group_of[slot])];
        let (old, new) = (group.number(from), group.number(to));
        if new == ELSEWHERE {
            return None;
        }
        if placed.is_lopsided && group.slots.len() == 1 && self.group_of[slot] != 0 {
            let turned =
                if placed.mover == Side::A { placed.number + self.half } else { placed.number - self.half };
            return Some(turned - u32::from(old) * group.stride + u32::from(new) * group.stride);
        }
        let mut squares = placed.squares;
        squares[slot] = to;
        Some(self.number(&squares, !placed.mover))
    }
}
