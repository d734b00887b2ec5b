//! What the evaluation counts. All of it follows from the rules; no feature names a variant.

/// Declares each feature once, with its untuned weight: the attackers' view, in tenths of a point.
macro_rules! features {
    ($($(#[$doc:meta])* $name:ident = $untuned:literal,)+) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub(super) struct Features {
            $($(#[$doc])* pub $name: i16,)+
        }

        impl Features {
            pub const DECLARED: &[(&str, i32)] = &[$((stringify!($name), $untuned),)+];
            pub const COUNT: usize = Self::DECLARED.len();

            #[inline(always)]
            pub fn counts(&self) -> [i16; Self::COUNT] {
                [$(self.$name,)+]
            }
        }
    };
}

features! {
    bias = 0,
    attackers = 1000,
    defenders = -1800,

    /// Points that some man of the side can slide to.
    attacker_reach = 5,
    defender_reach = -10,
    /// How far the defenders' reach falls short of 16 points: they are running out of moves.
    defenders_cramped = 60,
    /// Points from which the side could take a man now.
    attacker_captures = 150,
    defender_captures = -120,
    attacker_captures_twice = 100,
    defender_captures_twice = -100,
    /// Such points that the side cannot reach yet.
    attacker_chances = 20,
    defender_chances = -20,
    /// Men with a friend beside them, and with one diagonally next to them.
    attackers_side_by_side = 0,
    attackers_linked = 30,
    defenders_side_by_side = -10,
    defenders_linked = 0,
    /// Men with an enemy man beside them.
    attackers_in_contact = 0,
    defenders_in_contact = 0,
    /// Defenders who shield each other on both axes.
    defenders_solid = -20,

    /// Points that the king reaches in one, two and three moves.
    king_reach_1 = -30,
    king_reach_2 = -15,
    king_reach_3 = -5,
    king_can_move = -60,
    /// The king is this many moves from a goal, or fewer.
    goal_in_2 = -400,
    goal_in_3 = -300,
    goal_in_4 = -200,
    /// Points with a clear line to a goal that he reaches in one move, and in two (at most 6 each).
    routes_in_1 = -150,
    routes_in_2 = -60,
    /// He reaches a point with two such lines in one move, or in two.
    fork_in_1 = -1200,
    fork_in_2 = -400,
    /// Points with a clear line to a goal.
    open_lines = -4,
    /// Points with a line to a goal that no attacker bars.
    unguarded_lines = -4,

    /// Points that he would reach in one, two and three moves but for his own men: the room in the cordon.
    room_1 = -15,
    room_2 = -8,
    room_3 = -6,
    /// But for his own men, he is this many moves from a goal, or fewer.
    leak_in_1 = -200,
    leak_in_2 = -200,
    leak_in_3 = -200,
    /// Points of unguarded lines in the room of one move, and of two (at most 8 each).
    leaks_in_1 = -30,
    leaks_in_2 = -20,
    /// Defenders beyond the room of three moves.
    defenders_outside = -150,
    any_defender_outside = -300,
    attackers_on_cordon = 0,
    /// Points of the edge within the room of three moves (at most 12).
    edge_in_room = -20,

    /// At least this many of the king's sides are closed against him.
    king_closed_1 = 150,
    king_closed_2 = 350,
    king_closed_3 = 700,
    /// The closed sides, where two sides are enough to take him.
    weak_king_closed = 300,
    /// Free sides of the king that an attacker can reach.
    king_sides_in_reach = 80,
    attackers_beside_king_lines = 10,
    /// Points that both the king and an attacker can reach.
    king_reach_contested = 10,

    /// Men by their distance from the king along the two axes.
    attackers_at_0_1 = 100,
    attackers_at_1_1 = 100,
    attackers_at_0_2 = 60,
    attackers_at_1_2 = 40,
    attackers_at_2_2 = 20,
    attackers_within_3 = 20,
    attackers_within_5 = 10,
    defenders_at_0_1 = -100,
    defenders_at_1_1 = -100,
    defenders_at_0_2 = -60,
    defenders_at_1_2 = -60,
    defenders_at_2_2 = -40,
    defenders_within_3 = -40,
    defenders_within_5 = 0,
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
        [("eval", 150), ("eval_defenders_to_move", -300), ("eval_sealed", 1000), ("eval_anchored", -1500)];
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
