//! The names of a variant's weights, and where each lies in the list of values.
//!
//! Every feature has two weights: one for a full board, in a table `mid_…`, and one for an empty one, in `end_…`.

use std::fmt;

use bismar_fairy::{Kind, MAX_SIZE, Rules, Square};

use super::params;
use super::trace::PHASES;
use crate::model::{Schema, Tunable};
use crate::score::EVAL_UNITS;

const MAX_WEIGHT: i32 = 200_000;
const MAX_KINDS: usize = 255;
/// The most entries that the tables by square, or else by rank, may have. A fit of more would need more games
/// than anyone plays.
const MAX_SQUARE_ENTRIES: usize = 700;
const MAX_RANK_ENTRIES: usize = 500;
/// Beyond these a look at every piece costs too much for every node.
const SMALL_KINDS: usize = 20;
const SMALL_SQUARES: usize = 128;

macro_rules! features {
    ($(#[$doc:meta])* $name:ident { $($(#[$note:meta])* $feature:ident = $text:literal,)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) enum $name {
            $($(#[$note])* $feature,)+
        }

        impl $name {
            const NAMES: &[&str] = &[$($text,)+];
        }
    };
}

features! {
    /// What each kind has a weight for.
    OfKind {
        Value = "value",
        Hand = "hand",
        Advance = "advance",
        Centre = "centre",
        /// Nearness to the promotion zone.
        Promotion = "promotion",
        Goal = "goal",
        /// Nearness to the enemy's royal piece: by the step, and again from close by.
        Approach = "approach",
        NearEnemy = "near_enemy",
        NearOwn = "near_own",
        // Only small games have the rest.
        Mobility = "mobility",
        /// Routes to the squares around the enemy's royal piece.
        Pressure = "pressure",
        /// Attacks on a more valuable piece.
        Threat = "threat",
        PawnThreat = "pawn_threat",
        Pair = "pair",
        OpenFile = "open_file",
    }
}

features! {
    OfSide {
        Tempo = "tempo",
        MovesLeft = "moves_left",
        Royals = "royals",
        ChecksGiven = "checks_given",
        /// Against a side that has little left: its king's distance from the centre, and from the other king.
        Cornered = "cornered",
        Cornering = "cornering",
        /// The empty squares in line with the royal piece, and those times the enemy's pieces in hand.
        Exposure = "exposure",
        ExposureToDrops = "exposure_to_drops",
        Guards = "guards",
        Shield = "shield",
        /// The pieces that bear on the enemy's royal piece, squared, and times the pieces in hand.
        Siege = "siege",
        SiegeWithDrops = "siege_with_drops",
        /// The side to move can take a more valuable piece.
        Opportunity = "opportunity",
        Doubled = "doubled",
        Isolated = "isolated",
        Supported = "supported",
        Phalanx = "phalanx",
        /// The rest are times a passed pawn's nearness to promotion.
        Passed = "passed",
        PassedBlocked = "passed_blocked",
        PassedOwnKing = "passed_own_king",
        PassedEnemyKing = "passed_enemy_king",
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Indices {
    files: usize,
    ranks: usize,
    ids: Vec<String>,
}

impl Indices {
    pub fn of(rules: &Rules) -> Indices {
        let ids = rules.piece_types.iter().map(|piece| piece.id.clone()).collect();
        Indices { files: rules.geometry.files, ranks: rules.geometry.ranks, ids }
    }

    pub fn named(name: &str) -> Option<Indices> {
        let name = name.to_ascii_uppercase();
        let (size, ids) = name.strip_prefix("FAIRY-")?.split_once('-')?;
        let side = |text: &str| text.parse().ok().filter(|side| (1..=MAX_SIZE).contains(side));
        let (files, ranks) = size.split_once('X')?;
        let ids: Vec<String> = ids.split('.').map(str::to_owned).collect();
        let is_id = |id: &String| {
            (1..=5).contains(&id.len())
                && id.trim_start_matches('+').bytes().all(|letter| letter.is_ascii_uppercase())
        };
        let is_sound =
            ids.len() <= MAX_KINDS && ids.iter().all(is_id) && ids.is_sorted_by(|one, other| one < other);
        is_sound.then_some(Indices { files: side(files)?, ranks: side(ranks)?, ids })
    }

    pub fn schema(&self) -> Schema {
        // It takes more of a lead to win in a larger army.
        let points_per_logit = f64::max(200.0, 28.0 * self.ids.len().min(50) as f64);
        Schema::new(self.to_string(), params::declared(), self.weights())
            .with_scale(points_per_logit, EVAL_UNITS * PHASES)
    }

    pub fn is_small(&self) -> bool {
        self.ids.len() <= SMALL_KINDS && self.files * self.ranks <= SMALL_SQUARES
    }

    fn kind_features(&self) -> usize {
        if self.is_small() { OfKind::NAMES.len() } else { OfKind::Mobility as usize }
    }

    /// The entries of each kind's table by rank, and of that by square, whose two wings are alike.
    fn table_sizes(&self) -> (usize, usize) {
        let within = |size: usize, most: usize| if size * self.ids.len() <= most { size } else { 0 };
        (
            within(self.ranks, MAX_RANK_ENTRIES),
            within(self.ranks * self.files.div_ceil(2), MAX_SQUARE_ENTRIES),
        )
    }

    #[inline(always)]
    pub fn of_side(feature: OfSide) -> usize {
        feature as usize
    }

    #[inline(always)]
    pub fn of_kind(&self, feature: OfKind, kind: Kind) -> usize {
        OfSide::NAMES.len() + feature as usize * self.ids.len() + kind.index()
    }

    /// The features of a piece on a square, as side A sees it.
    pub fn of_square(&self, kind: Kind, square: Square) -> impl Iterator<Item = usize> + use<> {
        let (ranks, squares) = self.table_sizes();
        let first =
            OfSide::NAMES.len() + self.kind_features() * self.ids.len() + kind.index() * (ranks + squares);
        let entry =
            square.rank() * self.files.div_ceil(2) + square.file().min(self.files - 1 - square.file());
        (ranks > 0)
            .then_some(first + square.rank())
            .into_iter()
            .chain((squares > 0).then_some(first + ranks + entry))
    }

    pub fn features(&self) -> usize {
        let (ranks, squares) = self.table_sizes();
        OfSide::NAMES.len() + self.ids.len() * (self.kind_features() + ranks + squares)
    }

    /// Where a feature's two weights lie among all the values.
    pub fn phases(&self, feature: usize) -> [usize; 2] {
        [feature, feature + self.features()]
    }

    /// Their first guesses depend on the rules, and are left 0.
    fn weights(&self) -> Vec<Tunable> {
        let ids: Vec<String> =
            self.ids.iter().map(|id| id.to_lowercase().replace('+', "promoted_")).collect();
        let (ranks, squares) = self.table_sizes();
        let mut names: Vec<String> = OfSide::NAMES.iter().map(|name| format!("side.{name}")).collect();
        for name in &OfKind::NAMES[..self.kind_features()] {
            names.extend(ids.iter().map(|id| format!("{name}.{id}")));
        }
        for id in &ids {
            let width = self.files.div_ceil(2);
            names.extend((1..=ranks).map(|rank| format!("square_{id}.rank_{rank}")));
            names.extend(
                (0..squares)
                    .map(|square| format!("square_{id}.{}", Square::new(square % width, square / width))),
            );
        }
        let weight = |phase: &str, name: &String| Tunable {
            name: format!("{phase}_{name}"),
            untuned: 0,
            min: -MAX_WEIGHT,
            max: MAX_WEIGHT,
        };
        ["mid", "end"]
            .into_iter()
            .flat_map(|phase| names.iter().map(move |name| weight(phase, name)))
            .collect()
    }
}

impl fmt::Display for Indices {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "fairy-{}x{}-{}", self.files, self.ranks, self.ids.join("."))
    }
}
