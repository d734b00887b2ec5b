//! The rule switches. Field names are the keys of a variant file, and the defaults are a bare game:
//! an armed, strong king who runs for the edge past a throne that only he may use.
//!
//! Stored plans leave out keys that have their default, so a default here can never change.

use serde::{Deserialize, Serialize};

use crate::{Kind, Kinds, Point};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rules {
    pub goal: Goal,
    pub king_arms: KingArms,
    pub king_strength: KingStrength,

    /// Who may stop on the throne. Without `king` he may start there, and never returns.
    pub throne_stop: Kinds,
    pub throne_cross: Kinds,
    /// With `king`, the empty throne counts as a side against him.
    pub empty_throne_hostile_to: Kinds,
    /// Whom the throne is hostile to while the king stands on it.
    pub occupied_throne_hostile_to: Kinds,

    /// The corners are the four corner points, or the four 2x2 blocks where those are the goal.
    pub corner_stop: Kinds,
    pub corners_hostile_to: Kinds,
    /// Whom the space beyond the edge is hostile to.
    pub edge_hostile_to: Kinds,

    /// Points that no piece may enter or cross, but for an attacker who is still inside that camp.
    pub camps: Vec<Point>,
    /// A camp is hostile to these, empty or not, while they stand outside the camps.
    pub camps_hostile_to: Kinds,

    pub shieldwall: Shieldwall,
    /// Whether only a move to the end of the row takes it, and not one that fills an inland point.
    pub shieldwall_flank: bool,
    pub exit_fort: bool,
    pub encirclement: Encirclement,
    pub encircled: Encircled,
    /// A defender beside the enthroned king, who has attackers on his other three sides, can be
    /// taken against the throne.
    pub linnaean_capture: bool,

    pub repetition: Repetition,
    /// The occurrence of a position at which `repetition` applies.
    pub repetition_count: u8,
    pub no_move: NoMove,
    /// Plies without a capture after which the game ends; 0 is no limit.
    pub move_limit: u32,
    pub move_limit_result: MoveLimitResult,

    /// The most points that a piece may slide; 0 is no limit.
    pub attacker_range: u8,
    pub defender_range: u8,
    pub king_range: u8,
}

impl Default for Rules {
    fn default() -> Self {
        Rules {
            goal: Goal::Edge,
            king_arms: KingArms::Armed,
            king_strength: KingStrength::Strong,
            throne_stop: Kinds::of(&[Kind::King]),
            throne_cross: Kinds::ALL,
            empty_throne_hostile_to: Kinds::NONE,
            occupied_throne_hostile_to: Kinds::NONE,
            corner_stop: Kinds::ALL,
            corners_hostile_to: Kinds::NONE,
            edge_hostile_to: Kinds::NONE,
            camps: Vec::new(),
            camps_hostile_to: Kinds::NONE,
            shieldwall: Shieldwall::Off,
            shieldwall_flank: true,
            exit_fort: false,
            encirclement: Encirclement::Off,
            encircled: Encircled::All,
            linnaean_capture: false,
            repetition: Repetition::Draw,
            repetition_count: 3,
            no_move: NoMove::Loss,
            move_limit: 0,
            move_limit_result: MoveLimitResult::Draw,
            attacker_range: 0,
            defender_range: 0,
            king_range: 0,
        }
    }
}

impl Rules {
    /// These rules as perft counts them: without repetition and the move limit.
    pub fn without_history(&self) -> Rules {
        Rules { repetition: Repetition::Ignored, move_limit: 0, ..self.clone() }
    }

    /// Whether defenders whose king can never be taken are sure of a draw.
    #[inline]
    pub fn waiting_draws(&self) -> bool {
        matches!(self.repetition, Repetition::Draw | Repetition::Ignored)
            && self.encirclement == Encirclement::Off
            && (self.move_limit == 0 || self.move_limit_result == MoveLimitResult::Draw)
    }

    pub fn range(&self, kind: Kind) -> u8 {
        match kind {
            Kind::Attacker => self.attacker_range,
            Kind::Defender => self.defender_range,
            Kind::King => self.king_range,
        }
    }
}

macro_rules! switch {
    ($(#[$doc:meta])* $name:ident { $($(#[$value_doc:meta])* $value:ident),+ $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(rename_all = "kebab-case")]
        pub enum $name { $($(#[$value_doc])* $value),+ }

        impl $name {
            pub const ALL: &[$name] = &[$($name::$value),+];
        }
    };
}

switch!(Goal { Edge, Corner, CornerBlock });

switch!(KingArms {
    Armed,
    Unarmed,
    /// He captures only by moving.
    Hammer,
    /// He captures only by standing still.
    Anvil,
});

switch!(
    /// Where the king is not strong he is taken between two sides, like a man.
    KingStrength {
        /// Taken on four sides, so safe on an edge that is not hostile to him.
        Strong,
        /// Taken on all the sides that exist.
        Middleweight,
        /// Strong on the throne and beside it.
        StrongNearThrone,
        StrongOnThrone,
        Weak,
    }
);

switch!(Shieldwall {
    Off,
    /// The mover's pieces must close both ends of the row.
    On,
    /// A corner may close one end.
    Corners,
});

switch!(Encirclement {
    Off,
    /// The encircled can reach no edge point.
    ClearOfEdge,
    /// The edge is part of the ring: the encircled can reach no goal point.
    UsingEdge,
});

switch!(Encircled { All, King });

switch!(Repetition {
    Ignored,
    Draw,
    DefendersLose,
    RepeaterLoses,
    RepeaterWins,
    Illegal,
    IllegalForDefenders,
});

switch!(NoMove {
    Loss,
    Draw,
    /// The side passes. It is a draw if the other side cannot move either.
    Pass,
});

switch!(MoveLimitResult { Draw, DefendersLose });
