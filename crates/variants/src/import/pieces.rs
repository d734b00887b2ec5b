//! How each piece moves, promotes and is dropped.

use bismar_fairy::Spec;
use bismar_fairy::spec::{Drops, Hurdles, PieceSpec, Promotion, ResetsLimit, ZoneMoves};
use bismar_game::{BySide, Side};

use super::army::{Army, Form, pawn_promotions, promoted_id, promotes_as_pawn};
use super::fen::Fen;
use super::moves::{self, Term};
use super::remark::Remark;
use super::settings::{Settings, sided};
use super::squares::{self, Square, Squares};
use super::tables::PIECES;

/// One piece on its way to being ours.
struct Draft<'a> {
    settings: &'a Settings,
    id: &'a str,
    form: &'a Form,
    piece: PieceSpec,
    caveats: &'a mut Vec<Remark>,
}

/// Returns how the pieces differ from the file's.
pub fn add(spec: &mut Spec, settings: &Settings, army: &Army, fen: &Fen) -> Result<Vec<Remark>, Remark> {
    let mut caveats = Vec::new();
    let lines = settings.squares("diagonalLines");
    spec.diagonals = (!lines.is_empty()).then(|| squares::text(&lines, settings.size()));
    spec.drops = match (settings.is("pieceDrops"), settings.is("capturesToHand")) {
        (false, _) => Drops::None,
        (true, false) => Drops::Reserves,
        (true, true) => Drops::Captures,
    };
    for (id, form) in &army.0 {
        let mut draft = Draft { settings, id, form, piece: PieceSpec::default(), caveats: &mut caveats };
        draft.describe(spec.perpetual_chase || spec.komi.is_some());
        draft.add_moves(spec.diagonals.is_some(), fen)?;
        draft.add_promotion(army, fen)?;
        if spec.drops != Drops::None && !id.starts_with('+') {
            draft.add_drops(army)?;
        }
        spec.pieces.insert(id.clone(), draft.piece);
    }
    if spec.pieces.values().any(|piece| !piece.promotes_to.is_empty()) {
        spec.promotion_zone = squares::region(&settings.squares_by_side("promotionRegion"), settings.size());
    }
    Ok(caveats)
}

impl Draft<'_> {
    fn is(&self, piece: &str) -> bool {
        self.form.piece == piece
    }

    fn describe(&mut self, points_count: bool) {
        let named = &PIECES[&self.form.piece];
        self.piece.name.clone_from(&named.name);
        if points_count {
            (self.piece.points, self.piece.minor) = (named.points, self.is("soldier"));
        }
    }

    fn add_moves(&mut self, has_lines: bool, fen: &Fen) -> Result<(), Remark> {
        let (settings, size) = (self.settings, self.settings.size());
        let terms = self.terms(has_lines)?;
        let takes_en_passant = self.takes_en_passant()?;
        self.piece.moves = terms.iter().map(|term| term.text(takes_en_passant)).collect::<Vec<_>>().join(" ");
        self.add_clock(&terms)?;
        self.note_differences(&terms, fen);
        self.piece.region = squares::restriction(&self.mobility(), size);
        let strides = |key: &str| {
            if settings.is("doubleStep") { settings.squares_by_side(key) } else { BySide::default() }
        };
        if terms.iter().any(Term::is_first_move) {
            self.piece.first_move_from = Some(squares::region(&strides("doubleStepRegion"), size));
        }
        if self.is("pawn") {
            self.add_zone_move("fmnD", &strides("doubleStepRegion"));
            self.add_zone_move("fmnH", &strides("tripleStepRegion"));
        } else if self.is("soldier") {
            let first = settings.number("soldierPromotionRank");
            let beyond = |side| {
                squares::all(size).filter(|square| square.seen_by(side, size.1).rank >= first).collect()
            };
            self.add_zone_move("sW", &BySide::from_fn(beyond));
        } else if self.is("janggicannon") {
            (self.piece.hurdles, self.piece.spares) = (Hurdles::OtherKinds, vec![self.id.to_owned()]);
        }
        Ok(())
    }

    /// There only a first move can be taken en passant, and only a move that cannot be taken back resets the clock.
    fn add_clock(&mut self, terms: &[Term]) -> Result<(), Remark> {
        let resets = self.form.is_listed(self.settings, "nMoveRuleTypes")?;
        self.piece.pawn = self.is("pawn")
            || terms.iter().any(Term::is_first_move)
            || resets && !terms.iter().any(Term::is_long_and_quiet);
        self.piece.resets_limit = match resets {
            true => (!self.is("pawn")).then_some(ResetsLimit::OneWay),
            false => self.piece.pawn.then_some(ResetsLimit::Never),
        };
        Ok(())
    }

    fn note_differences(&mut self, terms: &[Term], fen: &Fen) {
        let any = |test: fn(&Term) -> bool| terms.iter().any(test);
        let can_promote = promoted_id(self.settings, self.id).is_some()
            || !pawn_promotions(self.settings, &self.form.piece, Side::A).is_empty();
        let is_stuck_at_last = !can_promote && !terms.is_empty() && terms.iter().all(Term::is_forward);
        let overlap = terms.iter().any(|one| terms.iter().any(|other| one.overlaps(other)));
        let differences = [
            (
                any(Term::hops) && fen.has_walls(),
                "Fairy-Stockfish lets it hop over a wall, and Bismar does not",
            ),
            (
                any(Term::is_first_move) && any(Term::is_long_and_quiet),
                "in Bismar each of its long moves can be taken en passant, and not only a first one",
            ),
            (
                any(|term| term.is_first_move() && !term.is_forward()),
                "in Bismar a first move that can be taken back leaves the move clock running, and one sideways is safe from capture en passant",
            ),
            (
                is_stuck_at_last && self.settings.is("immobilityIllegal"),
                "Bismar lets a piece that cannot promote go where it has no further move",
            ),
            (overlap, "of two moves along one line Fairy-Stockfish keeps the later, and Bismar both"),
        ];
        let found = differences.into_iter().filter(|(holds, _)| *holds);
        self.caveats.extend(found.map(|(_, cause)| self.settings.refuse(&self.form.piece, cause)));
    }

    fn terms(&self, has_lines: bool) -> Result<Vec<Term>, Remark> {
        let written = self.settings.types[&self.form.piece].moves.as_ref();
        let (own, on_lines) = match (written, PIECES.get(written.unwrap_or(&self.form.piece))) {
            (_, Some(named)) => (named.moves.as_str(), named.on_lines.as_str()),
            (written, None) => (written.map_or("", String::as_str), ""),
        };
        let read =
            |text: &str| moves::terms(text).map_err(|cause| self.settings.refuse(&self.form.piece, cause));
        let mut terms = read(own)?;
        if has_lines {
            if terms.iter().any(Term::is_diagonal_step) {
                let cause = format_args!(
                    "where lines are drawn, Bismar lets no piece step diagonally off them, as {} does",
                    self.id
                );
                return Err(self.settings.refuse("diagonalLines", cause));
            }
            terms.extend(read(on_lines)?);
        }
        Ok(terms)
    }

    fn takes_en_passant(&self) -> Result<bool, Remark> {
        let (settings, key) = (self.settings, "enPassantRegion");
        let has_flag = self.form.piece != "king" && settings.has_en_passant_flag(&self.form.piece);
        if !self.is("pawn") && !has_flag && !self.form.is_listed(settings, "enPassantTypes")? {
            return Ok(false);
        }
        match self.form.for_owners(settings, key, |side| settings.get(&sided(key, side)))? {
            "**" => Ok(settings.is("doubleStep")),
            "-" => Ok(false),
            _ => {
                Err(settings.refuse(&sided(key, Side::A), "Bismar captures en passant everywhere or nowhere"))
            }
        }
    }

    fn add_zone_move(&mut self, moves: &str, from: &BySide<Squares>) {
        match squares::restriction(from, self.settings.size()) {
            _ if from.a.is_empty() && from.b.is_empty() => {}
            Some(from) => self.piece.zone_moves.push(ZoneMoves { moves: moves.to_owned(), from }),
            None => self.piece.moves += &format!(" {moves}"),
        }
    }

    fn mobility(&self) -> BySide<Squares> {
        BySide::from_fn(|side| {
            let squares = self.settings.squares(&(sided("mobilityRegion", side) + &self.form.piece));
            if squares.is_empty() { squares::all(self.settings.size()).collect() } else { squares }
        })
    }

    fn add_promotion(&mut self, army: &Army, fen: &Fen) -> Result<(), Remark> {
        let (settings, piece) = (self.settings, self.form.piece.as_str());
        let (limit_key, promoted_key) =
            (format!("promotionLimit.{piece}"), format!("promotedPieceType.{piece}"));
        self.piece.limit = Some(settings.number(&limit_key)).filter(|&limit| limit > 0);
        if self.piece.limit.is_some() {
            army.check_countable(settings, &limit_key, piece)?;
        }
        let options = self
            .form
            .for_owners(settings, "promotionPieceTypes", |side| pawn_promotions(settings, piece, side))?;
        let is_pawn = self
            .form
            .for_owners(settings, "promotionPawnTypes", |side| promotes_as_pawn(settings, piece, side))?;
        let promoted = promoted_id(settings, self.id);
        if self.id.starts_with('+') && (settings.get(&promoted_key) != "-" || !options.is_empty()) {
            return Err(settings.refuse(&promoted_key, "Bismar does not import a piece that promotes twice"));
        }
        let promotion = match &promoted {
            Some(_) if is_pawn && !self.is("pawn") => {
                return Err(settings.refuse(
                    &promoted_key,
                    "the piece also promotes as a pawn, and Bismar gives it one way",
                ));
            }
            Some(_) if !is_pawn && !settings.is("mandatoryPiecePromotion") => Promotion::TouchingZone,
            Some(promoted) if !is_pawn => {
                self.check_forced(&army.0[promoted], fen).map(|()| Promotion::Forced)?
            }
            _ if is_pawn && !settings.is("mandatoryPawnPromotion") => Promotion::InZone,
            _ => Promotion::Forced,
        };
        self.piece.promotes_to = options.into_iter().chain(promoted).collect();
        if self.is("pawn") && self.takes_en_passant()? && self.is_zone_crossed() {
            return Err(
                settings.refuse("doubleStep", "in Bismar a capture en passant into the zone would promote")
            );
        }
        self.piece.promotion = Some(promotion).filter(|&it| it != Promotion::Forced);
        if is_pawn && promotion == Promotion::Forced && self.piece.promotes_to.is_empty() {
            let zone = settings.squares_by_side("promotionRegion");
            if !zone.a.is_empty() || !zone.b.is_empty() {
                return Err(settings.refuse(
                    "promotionPieceTypesWhite",
                    format_args!("{} must promote, and has nothing to become", self.id),
                ));
            }
        }
        Ok(())
    }

    /// Whether a double step can cross a square on which the other side promotes.
    fn is_zone_crossed(&self) -> bool {
        let [starts, zone] =
            ["doubleStepRegion", "promotionRegion"].map(|key| self.settings.squares_by_side(key));
        let up = |square: &Square| Square { rank: square.rank + 1, ..*square };
        starts.a.iter().any(|start| zone.b.contains(&up(start)))
            || zone.a.iter().any(|square| starts.b.contains(&up(square)))
    }

    /// There a piece must also promote as it leaves the zone, and need not once its limit is reached.
    fn check_forced(&self, promoted: &Form, fen: &Fen) -> Result<(), Remark> {
        let (settings, size) = (self.settings, self.settings.size());
        let can_leave = |side: Side| {
            let (zone, drops) =
                (&settings.squares_by_side("promotionRegion")[side], &self.drop_squares()[side]);
            let own = || fen.pieces.iter().filter(|placed| placed.id == self.id && placed.side == side);
            let is_dropped = settings.is("capturesToHand") || own().any(|placed| placed.square.is_none());
            let starts_inside =
                own().any(|placed| placed.square.is_some_and(|square| zone.contains(&square)));
            let rank = |square: &Square| square.seen_by(side, size.1).rank;
            let nearest = zone.iter().map(rank).min();
            let is_far_ranks =
                squares::all(size).all(|square| zone.contains(&square) == (Some(rank(&square)) >= nearest));
            let is_trapped = is_far_ranks && PIECES[&self.form.piece].advances;
            let is_born_inside = settings.lists(&sided("promotionPieceTypes", side), &self.form.piece)
                && fen.pieces.iter().any(|placed| {
                    let piece = placed.id.chars().next().and_then(|letter| settings.type_of(letter));
                    piece.is_some_and(|piece| promotes_as_pawn(settings, piece, side))
                });
            !is_trapped
                && (starts_inside
                    || is_born_inside
                    || settings.is("pieceDrops") && is_dropped && !zone.is_disjoint(drops))
        };
        let cause = if Side::BOTH.into_iter().any(can_leave) {
            "Bismar forces no promotion on a move out of the zone"
        } else if settings.number(&format!("promotionLimit.{}", promoted.piece)) > 0 {
            "Bismar does not lift a forced promotion when its limit is reached"
        } else {
            return Ok(());
        };
        Err(settings.refuse("mandatoryPiecePromotion", cause))
    }

    fn add_drops(&mut self, army: &Army) -> Result<(), Remark> {
        let settings = self.settings;
        self.piece.drop_region = squares::restriction(&self.drop_squares(), settings.size());
        self.piece.no_drop_mate = self.is("shogipawn") && settings.is("shogiPawnDropMateIllegal");
        self.piece.opposite_colours = self.is("bishop") && settings.is("dropOppositeColoredBishop");
        if self.piece.opposite_colours && !settings.is("mustDrop") {
            return Err(
                settings.refuse("dropOppositeColoredBishop", "Bismar has this rule only with `mustDrop`")
            );
        }
        let is_one_rank = |squares: &Squares| {
            squares.first().map(|square| square.rank) == squares.last().map(|square| square.rank)
        };
        let region = settings.squares_by_side("dropRegion");
        if settings.is("mustDrop") && !(is_one_rank(&region.a) && is_one_rank(&region.b)) {
            return Err(settings.refuse(
                "mustDrop",
                "Bismar allows no other move when no drop is legal, which can matter beyond one rank",
            ));
        }
        if settings.lists("dropNoDoubled", &self.form.piece) {
            army.check_countable(settings, "dropNoDoubled", &self.form.piece)?;
            self.piece.per_file = Some(settings.number("dropNoDoubledCount"));
        }
        Ok(())
    }

    fn drop_squares(&self) -> BySide<Squares> {
        let (settings, mobility) = (self.settings, self.mobility());
        let (region, zone) =
            (settings.squares_by_side("dropRegion"), settings.squares_by_side("promotionRegion"));
        BySide::from_fn(|side| {
            let suits_pawn = |square: &Square| {
                (settings.is("promotionZonePawnDrops") || !zone[side].contains(square))
                    && (settings.is("firstRankPawnDrops") || square.seen_by(side, settings.size().1).rank > 1)
            };
            let open = region[side].intersection(&mobility[side]).copied();
            open.filter(|square| !self.is("pawn") || suits_pawn(square)).collect()
        })
    }
}
