//! The named fields, such as `made:2`, that end a position with what a FEN has no place for.

use super::moves::{move_text, parse_square, square_text};
use super::number::number;
use super::reading::parse_move;
use crate::frame::Pending;
use crate::spec::{Notation, Sides, Unit};
use crate::{Fault, Move, Piece, Position, Square, SquareSet, Stock};

impl Position {
    pub(super) fn named_fields(&self, notation: Notation) -> Vec<String> {
        let (rules, now) = (&*self.rules, &self.now);
        let unmoved: SquareSet =
            self.board.occupied().filter(|&square| self.board[square].has(Piece::UNMOVED)).collect();
        let is_implied = self.unmoved_by(Some(&self.rights_text())).is_ok_and(|implied| implied == unmoved);
        let marks = |square: Square| std::iter::repeat_n(square, self.board[square].marks() as usize);
        let marked = self.place_names(self.board.occupied().flat_map(marks), notation);
        let lion = self.place_names(now.extras.lion.into_iter(), notation);
        let counts_turns = rules.spec.move_limit_in == Unit::Turns;
        let choices = match now.pending {
            Pending::Offered(offer) | Pending::Promoting(offer) => vec![offer],
            Pending::Refused(offer) => vec![offer, Move::REFUSE],
            Pending::Either(one, other) => vec![one, other],
            _ => Vec::new(),
        };
        let choices: Vec<String> = choices.into_iter().map(|choice| move_text(rules, choice)).collect();
        let (prison, swaps) = (self.stock_text(Stock::Prison, false), now.extras.swaps);
        let fields = [
            (!is_implied, "unmoved", self.place_names(unmoved.iter(), notation)),
            (!prison.is_empty(), "prison", prison),
            (rules.spec.first_chooser != Sides::None && now.turn > 0, "turn", (now.turn + 1).to_string()),
            (now.made > 0, "made", now.made.to_string()),
            (!marked.is_empty(), "moved", marked),
            (counts_turns && now.quiet_turns > 0, "quiet", now.quiet_turns.to_string()),
            (now.extras.length > 0, "length", now.extras.length.to_string()),
            (swaps.a + swaps.b > 0, "swaps", format!("{},{}", swaps.a, swaps.b)),
            (notation == Notation::Uci && !lion.is_empty(), "lion", lion),
            (now.pending == Pending::Removing, "removing", "1".to_owned()),
            (!choices.is_empty(), "chosen", choices.join(",")),
        ];
        fields.into_iter().filter(|field| field.0).map(|(_, name, value)| format!("{name}:{value}")).collect()
    }

    pub(super) fn read_named_fields(&mut self, fields: &[&str]) -> Result<(), Fault> {
        for (name, value) in fields.iter().filter_map(|field| field.split_once(':')) {
            match name {
                "unmoved" => self.set_unmoved(&self.places_named(value)?.into_iter().collect()),
                "prison" => self.read_stock(Stock::Prison, value)?,
                "turn" => self.now.turn = number::<u16>(value, "a turn")?.saturating_sub(1).into(),
                "made" => self.now.made = number::<u8>(value, "a number of moves")?.into(),
                "quiet" => self.now.quiet_turns = number(value, "a number of turns")?,
                "length" => self.now.extras.length = number(value, "a length")?,
                "lion" => self.now.extras.lion = self.places_named(value)?.pop(),
                "moved" => {
                    for square in self.places_named(value)? {
                        if self.board[square].is_piece() {
                            self.board
                                .flag(square, self.board[square].with_marks(self.board[square].marks() + 1));
                        }
                    }
                }
                "swaps" => {
                    let (a, b) = value.split_once(',').unwrap_or((value, "0"));
                    let count = |text: &str| number::<u8>(text, "a count").map(|count| count.min(100));
                    (self.now.extras.swaps.a, self.now.extras.swaps.b) = (count(a)?, count(b)?);
                }
                "removing" if self.rules.traits.is_listed => self.now.pending = Pending::Removing,
                "chosen" => {}
                _ => {
                    return Err(Fault::new(
                        format_args!("`{name}` is not a field of this variant's positions"),
                        "remove it",
                    ));
                }
            }
        }
        self.now.chooser = self.turn_holder();
        Ok(())
    }

    /// Makes again the choices that were pending.
    pub(super) fn resume_choice(&mut self, fields: &[&str]) -> Result<(), Fault> {
        let lists = fields.iter().filter_map(|field| field.strip_prefix("chosen:"));
        for text in lists.flat_map(|choices| choices.split(',')) {
            let choice =
                parse_move(self, text).map_err(|error| Fault::new(error, "correct the field `chosen`"))?;
            self.play(choice);
        }
        Ok(())
    }

    fn place_names(&self, places: impl Iterator<Item = Square>, notation: Notation) -> String {
        let name = |place: Square| {
            let board = if self.rules.geometry.ground(place) == place { "" } else { "'" };
            square_text(&self.rules, place, notation) + board
        };
        let mut names: Vec<String> = places.map(name).collect();
        names.sort();
        names.join(",")
    }

    fn places_named(&self, names: &str) -> Result<Vec<Square>, Fault> {
        let place = |name: &str| {
            let square = parse_square(&self.rules, name.trim_end_matches('\''));
            let place = square
                .map(|square| if name.ends_with('\'') { square.twin() } else { square })
                .filter(|&place| self.rules.geometry.places.contains(place));
            place.ok_or_else(|| {
                Fault::new(format_args!("`{name}` is not a square"), "write squares as e4, parted by commas")
            })
        };
        names.split(',').filter(|name| !name.is_empty()).map(place).collect()
    }
}
