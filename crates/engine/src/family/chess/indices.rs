//! Where each of a variant's weights lies in the list of values.
//!
//! Every feature of a position has two weights, one for a full board and one for an empty one. The policy's follow them.

use std::fmt;

use bismar_fairy::{Kind, MAX_SIZE, Rules, Square};

use super::features::{OF_LARGE_GAMES, OfKind, OfSide, POLICY_FEATURES};

const MAX_KINDS: usize = 255;
/// The most entries that the tables by square, or else by rank, may have. A fit of more would need more games
/// than anyone plays.
const MAX_SQUARE_ENTRIES: usize = 700;
const MAX_RANK_ENTRIES: usize = 500;
/// Beyond these a look at every piece costs too much for every node.
pub(super) const SMALL_KINDS: usize = 20;
const SMALL_SQUARES: usize = 128;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Indices {
    pub files: usize,
    pub ranks: usize,
    pub ids: Vec<String>,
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

    pub fn kinds(&self) -> usize {
        self.ids.len()
    }

    pub fn is_small(&self) -> bool {
        self.ids.len() <= SMALL_KINDS && self.files * self.ranks <= SMALL_SQUARES
    }

    pub fn kind_features(&self) -> usize {
        if self.is_small() { OfKind::NAMES.len() } else { OfKind::Mobility as usize }
    }

    /// The entries of each kind's table by rank, and of that by square, whose two wings are alike.
    pub fn table_sizes(&self) -> (usize, usize) {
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
        self.nth_of_kind(feature as usize, kind.index())
    }

    #[inline(always)]
    pub fn nth_of_kind(&self, feature: usize, kind: usize) -> usize {
        OfSide::NAMES.len() + feature * self.ids.len() + kind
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

    pub fn own_policy_features(&self) -> usize {
        if self.is_small() { POLICY_FEATURES } else { OF_LARGE_GAMES }
    }

    /// The place of the weight that all kinds share for a policy feature.
    pub fn of_policy(&self, feature: usize) -> usize {
        2 * self.features() + feature
    }

    /// That place, and the kind's own if it has one.
    pub fn of_move(&self, feature: usize, kind: Kind) -> impl Iterator<Item = usize> + use<> {
        let own = self.of_policy(POLICY_FEATURES) + kind.index() * self.own_policy_features() + feature;
        [self.of_policy(feature)].into_iter().chain((feature < self.own_policy_features()).then_some(own))
    }
}

impl fmt::Display for Indices {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "fairy-{}x{}-{}", self.files, self.ranks, self.ids.join("."))
    }
}
