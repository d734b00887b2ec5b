//! The evaluation again, from the board and the weights' names alone. Of the engine it takes only the first guesses.

use std::collections::BTreeMap;

use bismar_fairy::spec::{Capture, Flips, Tiling};
use bismar_fairy::{Kind, Piece, Position, Square, Stock, Vector};
use bismar_game::Side;

use crate::model::Weights;

pub struct Twin<'a> {
    pub position: &'a Position,
    pub guesses: &'a [i32],
    pieces: Vec<(Square, Piece)>,
    /// Side A's lead in each feature, by its name without `mid_` or `end_`.
    counts: BTreeMap<String, i32>,
}

/// Side A's score in tenths of a point.
pub fn score(position: &Position, start: &Position, weights: &Weights, guesses: &[i32]) -> i32 {
    let twin = |position| {
        let board = Position::board(position);
        // A neutral piece is worth as much to either side.
        let pieces = board
            .occupied()
            .map(|it| (it, board[it]))
            .filter(|it| it.1.is_piece() && !it.1.is_neutral())
            .collect();
        Twin { position, guesses, pieces, counts: BTreeMap::new() }
    };
    let (mut now, start) = (twin(position), twin(start));
    Side::BOTH.into_iter().for_each(|side| now.count_side(side));
    let full = (start.force(Side::A) + start.force(Side::B)).max(guesses.iter().sum()).max(1);
    let phase = i64::from((24 * (now.force(Side::A) + now.force(Side::B)) / full).min(24));
    // A large game lacks the weights that would cost too much.
    let weight = |stage, name| i64::from(weights.get(&format!("{stage}_{name}")).unwrap_or(0));
    let blend = |name| weight("mid", name) * phase + weight("end", name) * (24 - phase);
    (now.counts.iter().map(|(name, &count)| blend(name) * i64::from(count)).sum::<i64>() / 24) as i32
}

impl Twin<'_> {
    pub fn add(&mut self, side: Side, name: impl ToString, count: i32) {
        *self.counts.entry(name.to_string()).or_default() += side.sign() * count;
    }

    pub fn id(&self, kind: Kind) -> String {
        self.position.rules().piece_type(kind).id.to_lowercase().replace('+', "promoted_")
    }

    pub fn is_pawn(&self, kind: Kind) -> bool {
        self.position.rules().piece_type(kind).spec.pawn
    }

    pub fn is_officer(&self, kind: Kind) -> bool {
        !self.is_pawn(kind) && !self.position.rules().piece_type(kind).spec.royal
    }

    pub fn of(&self, side: Side) -> Vec<(Square, Kind)> {
        self.pieces.iter().filter(|it| it.1.side() == side).map(|it| (it.0, it.1.kind())).collect()
    }

    pub fn pawns(&self, side: Side) -> Vec<(Square, Kind)> {
        self.of(side).into_iter().filter(|it| self.is_pawn(it.1)).collect()
    }

    pub fn bare_king(&self, side: Side) -> Option<(Square, Kind)> {
        let pieces = self.of(side);
        pieces.first().copied().filter(|it| pieces.len() == 1 && self.position.board()[it.0].is_royal())
    }

    fn steps_to_mating_corner(&self, side: Side) -> Option<i32> {
        let (rules, hunters) = (self.position.rules(), self.of(!side));
        let king = rules.geometry.ground(self.bare_king(side)?.0);
        let changes_colour = |kind: Kind| {
            let it = rules.piece_type(kind);
            !it.spec.powers.is_empty()
                || it.spec.region.is_some()
                || it.terms.iter().any(|term| (term.0.vector.x + term.0.vector.y) % 2 != 0)
        };
        let [(bound, _)] = Vec::from_iter(hunters.iter().filter(|it| !changes_colour(it.1)))[..] else {
            return None;
        };
        let is_light = |square: Square| (square.file() + square.rank()) % 2 == 1;
        let [files, ranks] = [rules.geometry.files, rules.geometry.ranks].map(|size| [0, size - 1]);
        let corners = files.into_iter().flat_map(|file| ranks.map(|rank| Square::new(file, rank)));
        let ways = corners
            .filter(|&corner| is_light(corner) == is_light(*bound))
            .map(|corner| king.vector_to(corner));
        let is_plain = rules.geometry.is_flat() && rules.spec.tiling == Tiling::Squares;
        let is_pair = hunters.len() == 3 && self.pawns(!side).is_empty() && self.force(!side) < 760;
        ways.map(|way| way.x.abs() + way.y.abs()).min().filter(|_| is_plain && is_pair)
    }

    fn held(&self, side: Side, kind: Kind) -> i32 {
        let stock = |stock, side| self.position.board().stock(stock, Piece::new(side, kind));
        (stock(Stock::Hand, side) + stock(Stock::Prison, !side)) as i32
    }

    pub fn force(&self, side: Side) -> i32 {
        let number =
            |kind| self.of(side).iter().filter(|it| it.1 == kind).count() as i32 + self.held(side, kind);
        let officers = self.position.rules().kinds().filter(|&kind| self.is_officer(kind));
        officers.map(|kind| number(kind) * self.guesses[kind.index()]).sum()
    }

    pub fn is_helpless(&self, side: Side) -> bool {
        self.pawns(side).is_empty() && self.force(side) < self.force(!side).min(350)
    }

    fn pawn_attacks(&self, side: Side, target: Square) -> bool {
        self.pawns(side).into_iter().any(|(square, kind)| {
            self.position
                .rules()
                .piece_type(kind)
                .capturing_steps()
                .any(|step| square + step * side.sign() == target)
        })
    }

    fn off_centre(&self, square: Square) -> i32 {
        let geometry = &self.position.rules().geometry;
        let off = |at: usize, size: usize| (2 * at as i32 + 1 - size as i32).abs();
        off(square.file(), geometry.files) + off(square.rank(), geometry.ranks)
    }

    /// The nearest rank on which the kind promotes, as its owner counts them.
    fn zone(&self, side: Side, kind: Kind) -> Option<i32> {
        let (rules, piece) = (self.position.rules(), self.position.rules().piece_type(kind));
        let ranks =
            piece.promotion_zone[side].iter().map(|it| rules.geometry.seen_by(side, it).rank() as i32);
        ranks.min().filter(|_| !piece.promotes_to.is_empty())
    }

    fn count_mechanisms(&mut self, side: Side) {
        let (position, spec) = (self.position, &self.position.rules().spec);
        let board = position.board();
        for square in board.pieces_of(side) {
            let is_beside_king = board.chief_royal(side).is_some_and(|king| king.distance(square) == 1);
            let is_fuse =
                spec.capture == Capture::Explode && is_beside_king && position.is_attacked(square, !side);
            let is_open = square.neighbours().any(|beside| board[beside].is_empty());
            self.add(side, "side.fuses", is_fuse.into());
            self.add(side, "side.frontier", (spec.flips != Flips::None && is_open).into());
        }
        if spec.gating {
            let ungated = board.pieces_in_hand(side).saturating_sub(position.open_gates(side));
            self.add(side, "side.ungated", ungated as i32);
        }
        let Some(prospects) = position.prospects(side) else { return };
        for (name, count) in ["one", "two", "three"].into_iter().zip(prospects.lacking) {
            self.add(side, format!("side.lacks_{name}"), count);
        }
        self.add(
            side,
            "side.connection_to_make",
            (prospects.lacking[0] > 0 && side == position.mover()).into(),
        );
        self.add(
            side,
            "side.chain_nearness",
            prospects.chain_gap.map_or(0, |gap| (24 - gap).max(0).pow(2) / 4),
        );
    }

    fn count_side(&mut self, side: Side) {
        let (position, board) = (self.position, self.position.board());
        if side == position.chooser() {
            self.add(side, "side.tempo", 1);
            let spare_moves = position.moves_left_in_turn().min(8) as i32 - 1;
            self.add(
                side,
                "side.moves_left",
                spare_moves * i32::from(position.rules().traits.has_long_turns),
            );
        }
        for kind in position.rules().kinds() {
            self.add(side, format!("hand.{}", self.id(kind)), self.held(side, kind));
        }
        self.of(side).into_iter().for_each(|(square, kind)| self.count_placement(side, square, kind));
        let passers = self.count_pawns(side);
        self.count_attacks(side, &passers);
        self.count_mechanisms(side);
        let in_hand = |side| board.pieces_in_hand(side).min(6) as i32;
        self.add(side, "side.royals", board.royals(side).len().min(3) as i32);
        self.add(side, "side.checks_given", position.checks_given(side).min(5).pow(2) as i32);
        let Some(king) = board.chief_royal(side) else { return };
        for direction in 0..8 {
            let open =
                (1..=4).take_while(|&steps| board[king.along(direction, steps)].is_empty()).count() as i32;
            self.add(side, "side.exposure", open);
            self.add(side, "side.exposure_to_drops", open * in_hand(!side));
            self.add(side, "side.guards", board[king.along(direction, 1)].belongs_to(side).into());
        }
        let has_pawn = |file: &usize| self.pawns(side).iter().any(|pawn| pawn.0.file() == *file);
        let shield = (king.file().saturating_sub(1)..=king.file() + 1).filter(has_pawn).count();
        self.add(side, "side.shield", shield as i32);
        if self.is_helpless(side) {
            let ground = |square| position.rules().geometry.ground(square);
            self.add(side, "side.cornered", -self.off_centre(ground(king)));
            self.add(
                side,
                "side.cornered",
                self.steps_to_mating_corner(side).map_or(0, |steps| 5 * (steps - 2)),
            );
            if let Some(Vector { x, y }) =
                board.chief_royal(!side).map(|it| ground(king).vector_to(ground(it)))
            {
                self.add(side, "side.cornering", 8 - x.abs() - y.abs());
            }
        }
    }

    fn count_placement(&mut self, side: Side, square: Square, kind: Kind) {
        let (rules, id) = (self.position.rules(), self.id(kind));
        let (geometry, piece) = (&rules.geometry, rules.piece_type(kind));
        let (seen, span) = (geometry.seen_by(side, square), geometry.files.max(geometry.ranks) as i32);
        let (rank, steps_to) =
            (seen.rank() as i32, |to| geometry.ground(square).distance(geometry.ground(to)) as i32);
        let closeness = |steps: i32| 12i32.checked_div(steps).unwrap_or(0);
        let mut features = vec![("value", 1), ("advance", rank - geometry.ranks as i32 / 4)];
        features.push(("centre", span - self.off_centre(seen)));
        features.extend(self.zone(side, kind).map(|zone| ("promotion", closeness((zone - rank).max(0) + 1))));
        let has_goal = |&kind: &Kind| Side::BOTH.iter().any(|&side| rules.goal(side, kind).is_some());
        let is_racer = has_goal(&kind) || piece.promotes_to.iter().any(has_goal);
        let goal = rules.goal(side, kind).or(is_racer.then_some(&piece.promotion_zone[side]));
        let covered =
            goal.and_then(|goal| goal.iter().map(steps_to).min()).map(|steps| (span - steps).max(0));
        features.extend(covered.map(|covered| ("goal", covered * (covered + 4) * 2 / span)));
        let [own, enemy] = [side, !side].map(|of| self.position.board().chief_royal(of).map(steps_to));
        features.extend(own.map(|steps| ("near_own", closeness(steps))));
        features.extend(enemy.map(|steps| ("near_enemy", closeness(steps))));
        features.extend(enemy.map(|steps| ("approach", span * 2 / 3 - steps)));
        features.into_iter().for_each(|(name, count)| self.add(side, format!("{name}.{id}"), count));
        let on_the_left = Square::new(seen.file().min(geometry.files - 1 - seen.file()), seen.rank());
        self.add(side, format!("square_{id}.rank_{}", rank + 1), 1);
        self.add(side, format!("square_{id}.{on_the_left}"), 1);
    }

    /// Returns the foremost passed pawns, each with its nearness to promotion.
    fn count_pawns(&mut self, side: Side) -> Vec<(i32, Square)> {
        let (own, enemy, board) = (self.pawns(side), self.pawns(!side), self.position.board());
        let mut passers = Vec::new();
        for &(square, kind) in &own {
            let any = |pawns: &[(Square, Kind)], test: fn(i32, i32) -> bool| {
                let offset = |other: Square| {
                    (other.file() as i32 - square.file() as i32, other.rank() as i32 - square.rank() as i32)
                };
                pawns.iter().map(|it| offset(it.0)).any(|(files, ranks)| test(files, ranks * side.sign()))
            };
            let is_doubled = any(&own, |files, ahead| files == 0 && ahead > 0);
            self.add(side, "side.doubled", is_doubled.into());
            self.add(side, "side.isolated", (!any(&own, |files, _| files.abs() == 1)).into());
            self.add(side, "side.phalanx", any(&own, |files, ahead| files == 1 && ahead == 0).into());
            self.add(side, "side.supported", self.pawn_attacks(side, square).into());
            if !is_doubled && !any(&enemy, |files, ahead| files.abs() <= 1 && ahead > 0) {
                let rank = self.position.rules().geometry.seen_by(side, square).rank() as i32;
                let nearness =
                    |zone: i32| [24, 24, 14, 8, 4, 2, 1][(zone - rank).unsigned_abs().min(6) as usize];
                passers.push((self.zone(side, kind).map_or(0, nearness), square));
            }
        }
        self.add(side, "side.passed", passers.iter().map(|passer| passer.0).sum());
        passers.sort();
        passers.drain(..passers.len().saturating_sub(4));
        for &(nearness, square) in &passers {
            let stop = square + Vector { x: 0, y: side.sign() };
            let far = |of| board.chief_royal(of).map_or(0, |royal| royal.distance(stop).min(6) as i32 - 3);
            self.add(side, "side.passed_blocked", nearness * i32::from(board[stop].is_piece()));
            self.add(side, "side.passed_own_king", nearness * far(side));
            self.add(side, "side.passed_enemy_king", nearness * far(!side));
        }
        passers
    }
}
