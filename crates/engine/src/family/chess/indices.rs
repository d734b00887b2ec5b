//! The names of a variant's weights, and where each lies in the list of values.
//!
//! Every feature has two weights: one for a full board, in a table `mid_…`, and one for an empty one, in `end_…`.

use std::fmt;

use bismar_fairy::{Kind, MAX_SIZE, Rules, Square};

use super::inputs::Grid;
use super::trace::PHASES;
use super::{params, policy_features};
use crate::model::{Prior, Schema, Tunable};
use crate::score::EVAL_UNITS;

const MAX_WEIGHT: i32 = 200_000;
const MAX_POLICY_WEIGHT: i32 = 1000;
const MAX_KINDS: usize = 255;
/// The most entries that the tables by square, or else by rank, may have. A fit of more would need more games
/// than anyone plays.
const MAX_SQUARE_ENTRIES: usize = 700;
const MAX_RANK_ENTRIES: usize = 500;
/// Beyond these a look at every piece costs too much for every node.
pub(super) const SMALL_KINDS: usize = 20;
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

pub(super) use features;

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
        /// Moves to where no cheaper piece can take it, nor any piece for nothing; and having one such move at most.
        SafeMobility = "safe_mobility",
        Trapped = "trapped",
        /// Attacks on the squares around its own royal piece.
        Cover = "cover",
        /// It is attacked, it is unprotected, or both.
        Attacked = "attacked",
        Loose = "loose",
        Hanging = "hanging",
        /// A pawn protects it in the enemy's half.
        Outpost = "outpost",
        /// It can give check from a safe square: by a move, and by a drop.
        SafeCheck = "safe_check",
        DropCheck = "drop_check",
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
        /// And its king's safe steps.
        Roaming = "roaming",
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
        /// The squares around the enemy's royal piece that are attacked, and that only it protects; and those times
        /// the pieces in hand.
        Weak = "weak",
        WeakToDrops = "weak_to_drops",
        /// The besiegers, weak squares and safe checks together, squared.
        Danger = "danger",
        /// The side to move has a safe check.
        CheckToGive = "check_to_give",
        /// The royal piece's safe steps, and having none.
        Flights = "flights",
        Boxed = "boxed",
        /// The squares in the enemy's half that only this side attacks.
        Space = "space",
        /// The side to move has two pieces to save.
        Forked = "forked",
        Doubled = "doubled",
        Isolated = "isolated",
        Supported = "supported",
        Phalanx = "phalanx",
        /// The rest are times a passed pawn's nearness to promotion.
        Passed = "passed",
        PassedBlocked = "passed_blocked",
        PassedOwnKing = "passed_own_king",
        PassedEnemyKing = "passed_enemy_king",
        /// The square ahead of it is empty and not attacked, and is protected.
        PassedFree = "passed_free",
        PassedEscorted = "passed_escorted",
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Indices {
    pub files: usize,
    pub ranks: usize,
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
        let (scale, grid) = ((points_per_logit, EVAL_UNITS * PHASES), Grid::new(self));
        let network = (grid.layout(), grid.row_names(&self.names()));
        Schema::new(self.to_string(), params::declared(), (self.weights(), self.prior()), scale, network)
    }

    pub fn kinds(&self) -> usize {
        self.ids.len()
    }

    /// Each kind's id, as the names of weights have it.
    fn names(&self) -> Vec<String> {
        self.ids.iter().map(|id| id.to_lowercase().replace('+', "promoted_")).collect()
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

    fn first_square(&self, kind: Kind) -> usize {
        let (ranks, squares) = self.table_sizes();
        OfSide::NAMES.len() + self.kind_features() * self.ids.len() + kind.index() * (ranks + squares)
    }

    /// The features of a piece on a square, as side A sees it.
    pub fn of_square(&self, kind: Kind, square: Square) -> impl Iterator<Item = usize> + use<> {
        let (ranks, squares) = self.table_sizes();
        let first = self.first_square(kind);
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

    fn own_policy_features(&self) -> usize {
        if self.is_small() { policy_features::COUNT } else { policy_features::OF_LARGE_GAMES }
    }

    /// The place of the weight that all kinds share for a policy feature.
    pub fn of_policy(&self, feature: usize) -> usize {
        2 * self.features() + feature
    }

    /// That place, and the kind's own if it has one.
    pub fn of_move(&self, feature: usize, kind: Kind) -> impl Iterator<Item = usize> + use<> {
        let own =
            self.of_policy(policy_features::COUNT) + kind.index() * self.own_policy_features() + feature;
        [self.of_policy(feature)].into_iter().chain((feature < self.own_policy_features()).then_some(own))
    }

    /// The places of the weights that all kinds share, and of those of these kinds.
    pub fn of_kinds(&self, kinds: impl Iterator<Item = Kind>) -> Vec<usize> {
        let mut features = Vec::from_iter(0..OfSide::NAMES.len());
        let mut places = Vec::from_iter((0..policy_features::COUNT).map(|feature| self.of_policy(feature)));
        let (ranks, squares) = self.table_sizes();
        for kind in kinds {
            let first_square = self.first_square(kind);
            features.extend(
                (0..self.kind_features())
                    .map(|feature| OfSide::NAMES.len() + feature * self.ids.len() + kind.index()),
            );
            features.extend(first_square..first_square + ranks + squares);
            places
                .extend((0..policy_features::COUNT).filter_map(|feature| self.of_move(feature, kind).nth(1)));
        }
        places.into_iter().chain(features.into_iter().flat_map(|feature| self.phases(feature))).collect()
    }

    /// A piece's value may be far from its first guess, and one square's seldom is. What a feature means for one kind
    /// says much of what it means for the others.
    fn prior(&self) -> Prior {
        let (kinds, (ranks, squares)) = (self.ids.len(), self.table_sizes());
        let of_kinds = |feature| if feature <= OfKind::Hand as usize { 0.03 } else { 1.0 };
        let phase = [
            vec![1.0; OfSide::NAMES.len()],
            (0..self.kind_features()).flat_map(|feature| vec![of_kinds(feature); kinds]).collect(),
            [vec![3.0; ranks], vec![10.0; squares]].concat().repeat(kinds),
        ];
        let policy = [vec![0.2; policy_features::COUNT], vec![1.0; kinds * self.own_policy_features()]];
        // The schema knows only the ids, and these are nearly always the king's and the pawn's.
        let is_common = |kind: &usize| !["K", "P"].contains(&self.ids[*kind].as_str());
        let group = |feature: usize, phase: usize| {
            let place = |kind| self.phases(OfSide::NAMES.len() + feature * kinds + kind)[phase];
            ((0..kinds).filter(is_common).map(place).collect(), 3.0)
        };
        let shared = OfKind::Advance as usize..self.kind_features();
        Prior {
            firmness: [phase.concat().repeat(2), policy.concat()].concat(),
            groups: shared.flat_map(|feature| [0, 1].map(|phase| group(feature, phase))).collect(),
        }
    }

    /// Their first guesses depend on the rules, and are left 0.
    fn weights(&self) -> Vec<Tunable> {
        let ids = self.names();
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
        let weight = |name: String, max: i32| Tunable { name, untuned: 0, min: -max, max };
        let of_phase = |phase| names.iter().map(move |name| weight(format!("{phase}_{name}"), MAX_WEIGHT));
        let mut weights: Vec<Tunable> = ["mid", "end"].into_iter().flat_map(of_phase).collect();
        let features = policy_features::names();
        weights.extend(features.iter().map(|name| weight(format!("policy.{name}"), MAX_POLICY_WEIGHT)));
        for id in &ids {
            let own = &features[..self.own_policy_features()];
            weights.extend(own.iter().map(|name| weight(format!("policy_{id}.{name}"), MAX_POLICY_WEIGHT)));
        }
        weights
    }
}

impl fmt::Display for Indices {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "fairy-{}x{}-{}", self.files, self.ranks, self.ids.join("."))
    }
}
