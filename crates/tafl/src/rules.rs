//! The rule switches. Field names are the keys of a variant file, and the defaults are a bare game:
//! an armed, strong king who runs for the edge past a throne that only he may use.
//!
//! Stored plans leave out keys that have their default, so a default here can never change.

use serde::{Deserialize, Serialize};

pub use crate::region::{Goal, Site};
use crate::{ByPiece, Kind, Kinds, Piece, Point, Points, Region, Size, Special};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rules {
    pub goal: Goal,
    pub king_arms: KingArms,
    pub king_strength: KingStrength,

    /// Usually the centre point. A board with an even side then has no throne.
    pub throne: Site,
    /// Who may stop on the throne. Without `king` he may start there, and never returns.
    pub throne_stop: Kinds,
    pub throne_cross: Kinds,
    /// With `king`, the empty throne counts as a side against him.
    pub empty_throne_hostile_to: Kinds,
    /// Whom the throne is hostile to while the king stands on it.
    pub occupied_throne_hostile_to: Kinds,

    /// Usually the four corner points, or the four 2x2 blocks where those are the goal.
    pub corners: Site,
    pub corner_stop: Kinds,
    pub corners_hostile_to: Kinds,
    /// Whom the space beyond the edge is hostile to.
    pub edge_hostile_to: Kinds,

    /// Points that no piece may enter or cross, but for an attacker who is still inside that camp.
    pub camps: Vec<Point>,
    /// A camp is hostile to these, empty or not, while they stand outside the camps.
    pub camps_hostile_to: Kinds,

    /// Points that stand in for a captor while they are empty, by the piece that is taken.
    pub hostile: ByPiece<Region>,
    /// Points that do so while a piece stands on them.
    pub hostile_when_occupied: ByPiece<Region>,
    pub no_stop: ByPiece<Region>,
    pub no_cross: ByPiece<Region>,
    /// Points that a piece may neither stop on nor cross, unless it begins its move on one of them.
    pub no_entry: ByPiece<Region>,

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
    /// Ranges that replace those, for single pieces. One of 18 or more is no limit.
    pub piece_ranges: ByPiece<u8>,

    pub king_jump: Jump,
    pub commander_jump: Jump,
    pub knight_jump: Jump,
    pub mercenary_jump: Jump,
    pub guard_jump: Jump,
    pub commander_capture: CommanderCapture,
    pub berserk: Berserk,
}

impl Default for Rules {
    fn default() -> Self {
        Rules {
            goal: Goal::Edge,
            king_arms: KingArms::Armed,
            king_strength: KingStrength::Strong,
            throne: Site::Usual,
            throne_stop: Kinds::of(&[Kind::King]),
            throne_cross: Kinds::ALL,
            empty_throne_hostile_to: Kinds::NONE,
            occupied_throne_hostile_to: Kinds::NONE,
            corners: Site::Usual,
            corner_stop: Kinds::ALL,
            corners_hostile_to: Kinds::NONE,
            edge_hostile_to: Kinds::NONE,
            camps: Vec::new(),
            camps_hostile_to: Kinds::NONE,
            hostile: ByPiece::default(),
            hostile_when_occupied: ByPiece::default(),
            no_stop: ByPiece::default(),
            no_cross: ByPiece::default(),
            no_entry: ByPiece::default(),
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
            piece_ranges: ByPiece::default(),
            king_jump: Jump::Off,
            commander_jump: Jump::Plain,
            knight_jump: Jump::Capturing,
            mercenary_jump: Jump::Off,
            guard_jump: Jump::Off,
            commander_capture: CommanderCapture::Also,
            berserk: Berserk::Off,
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

    #[inline]
    pub fn king_is_hammer(&self) -> bool {
        matches!(self.king_arms, KingArms::Armed | KingArms::Hammer)
    }

    #[inline]
    pub fn king_is_anvil(&self) -> bool {
        matches!(self.king_arms, KingArms::Armed | KingArms::Anvil)
    }

    /// The most points that `piece` may slide; 0 is no limit.
    pub fn range(&self, piece: Piece) -> u8 {
        self.piece_ranges.of(piece).copied().min().unwrap_or(match piece.kind {
            Kind::Attacker => self.attacker_range,
            Kind::Defender => self.defender_range,
            Kind::King => self.king_range,
        })
    }

    #[inline]
    pub fn jump(&self, piece: Piece) -> Jump {
        match piece.special {
            None if piece.kind == Kind::King => self.king_jump,
            None => Jump::Off,
            Some(Special::Commander) => self.commander_jump,
            Some(Special::Knight) => self.knight_jump,
            Some(Special::Mercenary) => self.mercenary_jump,
            Some(Special::Guard) => self.guard_jump,
        }
    }

    pub fn throne_points(&self, size: Size) -> Points {
        self.throne.region().map_or_else(|| size.centre().into_iter().collect(), |region| region.points(size))
    }

    pub fn corner_points(&self, size: Size) -> Points {
        let width = if self.goal == Goal::CornerBlock { 2 } else { 1 };
        let ends = |lines: usize| ((1u32 << width) - 1) * (2 | 2 << (lines - width));
        let usual = || Points::from_rows(|row| (ends(size.ranks) >> row & 1) * ends(size.files));
        self.corners.region().map_or_else(usual, |region| region.points(size))
    }

    /// Whether the throne differs at all from other points.
    pub fn has_throne_rules(&self) -> bool {
        [self.throne_stop, self.throne_cross] != [Kinds::ALL; 2]
            || [self.empty_throne_hostile_to, self.occupied_throne_hostile_to] != [Kinds::NONE; 2]
            || matches!(self.king_strength, KingStrength::StrongNearThrone | KingStrength::StrongOnThrone)
            || self.linnaean_capture
    }

    pub fn has_corner_rules(&self) -> bool {
        self.has_corner_goal() || self.corner_stop != Kinds::ALL || self.corners_hostile_to != Kinds::NONE
    }

    pub fn has_corner_goal(&self) -> bool {
        matches!(self.goal, Goal::Corner | Goal::CornerBlock)
    }

    /// Whether it takes more than two men to capture the king anywhere in the open.
    pub fn has_strong_king(&self) -> bool {
        matches!(self.king_strength, KingStrength::Strong | KingStrength::Middleweight)
    }

    /// Every region, with its key.
    pub fn regions(&self) -> impl Iterator<Item = (&'static str, &Region)> {
        let sites = [
            ("goal", self.goal.region()),
            ("throne", self.throne.region()),
            ("corners", self.corners.region()),
        ];
        let sites = sites.into_iter().filter_map(|(key, region)| Some((key, region?)));
        sites.chain(self.regions_by_piece())
    }

    /// The points that a region closes, or makes hostile, to some piece.
    pub fn ruled_points(&self, size: Size) -> Points {
        self.regions_by_piece().fold(Points::default(), |all, (_, region)| all | region.points(size))
    }

    fn regions_by_piece(&self) -> impl Iterator<Item = (&'static str, &Region)> {
        let tables = [
            ("hostile", &self.hostile),
            ("hostile_when_occupied", &self.hostile_when_occupied),
            ("no_stop", &self.no_stop),
            ("no_cross", &self.no_cross),
            ("no_entry", &self.no_entry),
        ];
        tables.into_iter().flat_map(|(key, table)| table.iter().map(move |(_, region)| (key, region)))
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

switch!(
    /// A jump goes over one enemy beside the piece, who is not the king or an officer, to the point beyond.
    Jump {
        Off,
        /// Only from or to a point that has rules of its own.
        Restricted,
        Plain,
        /// It takes the man who is jumped.
        Capturing,
    }
);

switch!(
    /// Whether two officers take the king between them, or one against a corner.
    CommanderCapture {
        Off,
        Also,
        /// Nothing else takes him, as in OpenTafl.
        Only,
    }
);

switch!(
    /// When a piece that has captured moves again.
    Berserk {
        Off,
        /// If it can capture, and then it must.
        MustCapture,
        /// If it can capture, though it may then make any move.
        IfAbleToCapture,
        /// If it can slide at all.
        Always,
    }
);
