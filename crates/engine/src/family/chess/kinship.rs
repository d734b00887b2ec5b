//! What the weights of one game of the family say about those of another.

use std::sync::Arc;

use bismar_fairy::spec::Flips;
use bismar_fairy::{Kind, Rules, Square};

use super::features::{OfKind, OfSide, POLICY_FEATURES};
use super::guess::{is_giveaway, is_racer, seeks_mate, worths};
use super::indices::{Indices, SMALL_KINDS};
use crate::family::Counterpart;

/// The less this is, the more a new piece takes after the one that is nearest to it in worth.
const SPREAD: f64 = 0.25;
/// In points. A piece that can hardly move is no smaller a model than this.
const LEAST_WORTH: i32 = 10;

/// Games that differ in any of these are played in quite different ways.
pub(super) fn style(rules: &Rules) -> [bool; 8] {
    [
        seeks_mate(rules),
        is_giveaway(rules),
        !seeks_mate(rules) && rules.kinds().any(|kind| is_racer(rules, kind)),
        rules.piece_types.iter().any(|piece| piece.spec.royal),
        rules.spec.drops.reuses_victims(),
        rules.spec.flips != Flips::None,
        Indices::of(rules).is_small(),
        rules.piece_types.len() > SMALL_KINDS,
    ]
}

/// The games have the same [`style`].
pub(super) fn counterparts(rules: &Arc<Rules>, relative: &Arc<Rules>) -> Vec<Counterpart> {
    let [own, theirs] = [rules, relative].map(|rules| Indices::of(rules));
    let [own_worths, their_worths] = [rules, relative].map(|rules| {
        Vec::from_iter(worths(rules).into_iter().map(|worth| f64::from(worth.max(LEAST_WORTH))))
    });
    // Each has a feature or a place here, one there, and a share.
    let mut features = Vec::from_iter((0..OfSide::NAMES.len()).map(|feature| (feature, feature, 1.0)));
    let mut places =
        Vec::from_iter((0..POLICY_FEATURES).map(|at| (own.of_policy(at), theirs.of_policy(at), 1.0)));
    for kind in rules.kinds() {
        let ratio = |model: Kind| own_worths[kind.index()] / their_worths[model.index()];
        for (model, share) in models(rules, kind, relative, ratio) {
            for feature in 0..own.kind_features() {
                let scale = if feature <= OfKind::Hand as usize { ratio(model) } else { 1.0 };
                let [here, there] = [(&own, kind), (&theirs, model)];
                let [here, there] =
                    [here, there].map(|(indices, kind)| indices.nth_of_kind(feature, kind.index()));
                features.push((here, there, share * scale));
            }
            let mut squares = Vec::from_iter(half_board(&own).flat_map(|square| {
                own.of_square(kind, square).zip(theirs.of_square(model, image(square, &own, &theirs)))
            }));
            // The squares of a rank share an entry.
            squares.sort_unstable();
            squares.dedup();
            features.extend(squares.into_iter().map(|(here, there)| (here, there, share)));
            let policy = (0..POLICY_FEATURES)
                .flat_map(|at| own.of_move(at, kind).zip(theirs.of_move(at, model)).skip(1));
            places.extend(policy.map(|(here, there)| (here, there, share)));
        }
    }
    for (here, there, share) in features {
        places.extend(
            own.phases(here).into_iter().zip(theirs.phases(there)).map(|(here, there)| (here, there, share)),
        );
    }
    places.into_iter().map(|(own, theirs, share)| Counterpart { own, theirs, share }).collect()
}

/// The relative's pieces that this one takes after, each with its share: one that moves just so, or else all that
/// have its role, by their nearness to it in worth.
fn models(rules: &Rules, kind: Kind, relative: &Rules, ratio: impl Fn(Kind) -> f64) -> Vec<(Kind, f64)> {
    let piece = &rules.piece_type(kind).spec;
    let spec = |model: &Kind| &relative.piece_type(*model).spec;
    let peers = || {
        relative.kinds().filter(|model| (spec(model).royal, spec(model).pawn) == (piece.royal, piece.pawn))
    };
    let twins =
        peers().filter(|model| (&spec(model).moves, &spec(model).powers) == (&piece.moves, &piece.powers));
    if let Some(twin) = twins.min_by_key(|&twin| relative.piece_type(twin).id != rules.piece_type(kind).id) {
        return vec![(twin, 1.0)];
    }
    let nearness = |model| libm::pow(SPREAD + libm::log(ratio(model)).abs(), -2.0);
    let total: f64 = peers().map(nearness).sum();
    peers().map(|model| (model, nearness(model) / total)).collect()
}

/// The other wing has the same weights.
fn half_board(board: &Indices) -> impl Iterator<Item = Square> {
    (0..board.ranks).flat_map(|rank| (0..board.files.div_ceil(2)).map(move |file| Square::new(file, rank)))
}

/// Where a square of a half board lies once that is stretched to another.
fn image(square: Square, from: &Indices, to: &Indices) -> Square {
    let stretch =
        |at: usize, from: usize, to: usize| (2 * at * (to - 1) + from - 1) / (2 * (from - 1)).max(1);
    let file = stretch(square.file(), from.files.div_ceil(2), to.files.div_ceil(2));
    Square::new(file, stretch(square.rank(), from.ranks, to.ranks))
}
