//! What the evaluation counts. All of it follows from the rules; no feature names a variant.

use fearless_simd::prelude::*;
use fearless_simd::{i16x32, i32x16, u32x8, u32x16};

/// A [`Count`], or its `cap` if that is less.
pub(super) struct Feature {
    pub name: &'static str,
    /// The attackers' view, in tenths of a point.
    pub untuned: i32,
    count: Count,
    cap: i16,
}

/// Declares each set of points that is counted, with one or two features of its size.
macro_rules! counts {
    ($($(#[$doc:meta])* $count:ident { $($name:ident $(<= $cap:literal)? : $untuned:literal),+ })+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) enum Count { $($(#[$doc])* $count,)+ }

        pub(super) const FEATURES: &[Feature] = &[$($(
            Feature { name: stringify!($name), untuned: $untuned, count: Count::$count, cap: [$($cap,)? i16::MAX][0] },
        )+)+];
    };
}

counts! {
    Attackers { attackers: 1000 }
    Defenders { defenders: -1800 }

    /// Points that some man of the side can slide to.
    AttackerReach { attacker_reach: 5 }
    DefenderReach { defender_reach: -10, defender_reach_first_16 <= 16: -60 }
    /// Points from which the side could take a man now.
    AttackerCaptures { attacker_captures: 250, attacker_can_capture <= 1: -100 }
    DefenderCaptures { defender_captures: -220, defender_can_capture <= 1: 100 }
    /// Such points that the side cannot reach yet.
    AttackerChances { attacker_chances: 20 }
    DefenderChances { defender_chances: -20 }
    /// Men with a friend beside them, and with one diagonally next to them.
    AttackersSideBySide { attackers_side_by_side: 0 }
    AttackersLinked { attackers_linked: 30 }
    DefendersSideBySide { defenders_side_by_side: -10 }
    DefendersLinked { defenders_linked: 0 }
    /// Men with an enemy man beside them.
    AttackersInContact { attackers_in_contact: 0 }
    DefendersInContact { defenders_in_contact: 0 }
    /// Defenders who shield each other on both axes.
    Solid { defenders_solid: -20 }

    /// Points that the king reaches within one, two and three moves.
    KingReach1 { king_reach_1: -30, king_can_move <= 1: -60 }
    KingReach2 { king_reach_2: -15 }
    KingReach3 { king_reach_3: -5 }
    /// Those of them with a clear line to a goal.
    Routes1 { routes_1 <= 6: -150, goal_in_2 <= 1: -400 }
    Routes2 { routes_2 <= 6: -60, goal_in_3 <= 1: -300 }
    Routes3 { routes_3 <= 6: 0, goal_in_4 <= 1: -200 }
    /// Those with two such lines.
    Forks1 { fork_in_1 <= 1: -1200 }
    Forks2 { fork_in_2 <= 1: -400 }
    /// All points with a clear line to a goal, and with a line that no attacker bars.
    OpenLines { open_lines: -4 }
    UnguardedLines { unguarded_lines: -4 }

    /// Points that the king would reach but for his own men: the room inside the cordon.
    Room1 { room_1: -15 }
    Room2 { room_2: -8 }
    Room3 { room_3: -6, room_3_first_24 <= 24: 0 }
    /// Goals in the room of one move, and points of unguarded lines in the room of one and of two.
    Leaks0 { leak_in_1 <= 1: -200 }
    Leaks1 { leaks_1 <= 8: -30, leak_in_2 <= 1: -200 }
    Leaks2 { leaks_2 <= 8: -20, leak_in_3 <= 1: -200 }
    /// These three go by the room of three moves.
    EdgeInRoom { edge_in_room <= 12: -20, any_edge_in_room <= 1: 0 }
    DefendersOutside { defenders_outside: -150, any_defender_outside <= 1: -300 }
    AttackersOnCordon { attackers_on_cordon: 0 }

    /// The king's sides that are closed against him; and again, where two are enough to take him.
    KingClosed { king_closed: 500, king_closed_first_2 <= 2: -250 }
    WeakKingClosed { weak_king_closed: 300 }
    KingSidesInReach { king_sides_in_reach: 80 }
    AttackersBesideKingReach { attackers_beside_king_reach: 10 }

    /// Men beside the king, and in squares of growing size round him.
    AttackersBeside { attackers_beside_king: 0, any_attacker_beside_king <= 1: 0 }
    AttackersWithin1 { attackers_within_1: 60 }
    AttackersWithin2 { attackers_within_2: 40 }
    AttackersWithin3 { attackers_within_3: 20 }
    AttackersWithin5 { attackers_within_5: 10 }
    DefendersBeside { defenders_beside_king: 0, any_defender_beside_king <= 1: 0 }
    DefendersWithin1 { defenders_within_1: -50 }
    DefendersWithin2 { defenders_within_2: -50 }
    DefendersWithin3 { defenders_within_3: -40 }
    DefendersWithin5 { defenders_within_5: 0 }
}

/// Summing across a vector's lanes is slow, so counts are packed three to a lane and sixteen sums are
/// done together. That is room for 48 counts.
pub(super) const FIELDS: usize = 3;
pub(super) const COUNTS: usize = 16 * FIELDS;
const FIELD_BITS: u32 = 10;

impl Count {
    const fn lane(self) -> usize {
        self as usize / FIELDS
    }

    const fn field(self) -> usize {
        self as usize % FIELDS
    }
}

/// The name of the first feature of the count with this number.
pub(super) fn first_feature(count: usize) -> &'static str {
    FEATURES.iter().find(|feature| feature.count as usize == count).expect("every count has a feature").name
}

impl Feature {
    pub fn value(&self, counts: &Counts) -> i16 {
        (counts.get(self.count) as i16).min(self.cap)
    }
}

/// Counts that have not been summed across the lanes yet.
pub(super) struct Counter<S: Simd> {
    whole: [u32x16<S>; 16],
    /// Used in its place where a plane takes several registers.
    folded: [u32x8<S>; 16],
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(64))]
pub(super) struct Counts([u32; 16]);

/// A number for each feature, laid out to meet its count in a vector.
#[repr(align(64))]
pub(super) struct Slots([[i16; 32]; FIELDS]);

impl<S: Simd> Counter<S> {
    const FOLDS: bool = S::u32s::LEN < 16;

    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Counter { whole: [u32x16::splat(simd, 0); 16], folded: [u32x8::splat(simd, 0); 16] }
    }

    #[inline(always)]
    pub fn add<const WIDE: bool>(&mut self, count: Count, points: bismar_tafl::Plane<S, WIDE>) {
        let shift = FIELD_BITS * count.field() as u32;
        if Self::FOLDS {
            self.folded[count.lane()] |= points.folded_counts() << shift;
        } else {
            self.whole[count.lane()] |= points.counts_by_lane() << shift;
        }
    }

    #[inline(always)]
    pub fn total(self) -> Counts {
        macro_rules! halve {
            ($sums:ident: $($vectors:literal),+) => {$(
                for index in 0..$vectors {
                    let (first, second) = ($sums[2 * index], $sums[2 * index + 1]);
                    $sums[index] = first.unzip_low(second) + first.unzip_high(second);
                }
            )+};
        }
        let Counter { mut whole, mut folded } = self;
        if Self::FOLDS {
            halve!(folded: 8, 4, 2);
            return Counts(folded[0].combine(folded[1]).to_array());
        }
        halve!(whole: 8, 4, 2, 1);
        Counts(whole[0].to_array())
    }
}

impl Counts {
    #[inline(always)]
    pub fn get(&self, count: Count) -> u32 {
        (self.0[count.lane()] >> (FIELD_BITS * count.field() as u32)) % (1 << FIELD_BITS)
    }

    /// One count from each lane.
    #[inline(always)]
    pub fn field<S: Simd>(&self, simd: S, field: usize) -> u32x16<S> {
        u32x16::from_slice(simd, &self.0) >> (FIELD_BITS * field as u32) & ((1 << FIELD_BITS) - 1)
    }

    /// The sum of each feature times its weight.
    #[inline(always)]
    pub fn weighted<S: Simd>(&self, simd: S, weights: &Slots) -> i32 {
        let mut sum = i32x16::splat(simd, 0);
        for field in 0..FIELDS {
            let counts = self.field(simd, field);
            let twice: i16x32<S> = (counts | counts << 16).bitcast();
            let features = twice.min(i16x32::from_slice(simd, &CAPS.0[field]));
            sum += simd.pairwise_dot_product_i16x32(features, i16x32::from_slice(simd, &weights.0[field]));
        }
        sum.reduce_sum()
    }
}

static CAPS: Slots = {
    let (mut caps, mut number) = (Slots([[0; 32]; FIELDS]), 0);
    while number < FEATURES.len() {
        *caps.slot(number) = FEATURES[number].cap;
        number += 1;
    }
    caps
};

impl Slots {
    pub fn from_fn(value: impl Fn(usize) -> i16) -> Slots {
        let mut slots = Slots([[0; 32]; FIELDS]);
        (0..FEATURES.len()).for_each(|number| *slots.slot(number) = value(number));
        slots
    }

    const fn slot(&mut self, number: usize) -> &mut i16 {
        let count = FEATURES[number].count;
        let is_second = number > 0 && FEATURES[number - 1].count as usize == count as usize;
        &mut self.0[count.field()][2 * count.lane() + is_second as usize]
    }
}

/// Each circumstance adds its own weight to every feature's, so the evaluation can learn that material
/// counts for little once the king cannot be taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Circumstances {
    pub defenders_to_move: bool,
    /// Even without his own men in the way, the king is over four moves from a goal.
    pub sealed: bool,
    /// The king must be closed in on all sides, and touches a man who cannot be taken.
    pub anchored: bool,
}

impl Circumstances {
    /// The table of weights that always applies, then one for each field, with its untuned `bias`.
    pub const TABLES: [(&str, i32); 4] =
        [("eval", 1100), ("eval_defenders_to_move", -300), ("eval_sealed", 1000), ("eval_anchored", -1500)];
    pub const COMBINATIONS: usize = 8;

    #[inline(always)]
    pub fn combination(self) -> usize {
        usize::from(self.defenders_to_move) | usize::from(self.sealed) << 1 | usize::from(self.anchored) << 2
    }

    /// The numbers of the [`Circumstances::TABLES`] that apply in a combination.
    pub fn tables(combination: usize) -> impl Iterator<Item = usize> {
        (0..Self::TABLES.len()).filter(move |table| (combination << 1 | 1) >> table & 1 != 0)
    }
}
