//! A FEN's fields for castling and capture in passing, and the named fields, such as `made:2`, that follow
//! its last for what a FEN has no place for.

use bismar_game::Side;

use super::moves::{move_text, parse_move, parse_square, square_text};
use super::position::number;
use crate::spec::{Layers, Notation, Sides, Unit};
use crate::specials::Passant;
use crate::turns::Pending;
use crate::{Cells, Fault, Man, Move, Position, Square, Stock};

impl Position {
    pub(super) fn rights_text(&self) -> String {
        let mut letters = String::new();
        for side in Side::BOTH {
            let mut rooks: Vec<(Square, bool)> = Vec::new();
            for castling in &self.rules.castlings[side] {
                let rook = self
                    .castlers(castling, side, Man::UNMOVED)
                    .filter(|_| castling.king.kind == self.rules.castlings[side][0].king.kind);
                rooks.extend(rook.map(|(_, rook)| (rook, castling.is_to_the_right())));
            }
            rooks.sort_by(|one, other| other.cmp(one));
            rooks.dedup();
            for (rook, is_right) in rooks {
                let letter = if self.rules.spec.castling_from_any_file {
                    b'A' + rook.file() as u8
                } else {
                    b"QK"[usize::from(is_right)]
                };
                letters.push(char::from(if side == Side::A { letter } else { letter.to_ascii_lowercase() }));
            }
        }
        if letters.is_empty() { "-".to_owned() } else { letters }
    }

    /// The men who count as unmoved, given these rights or else all that the board allows.
    fn unmoved_by(&self, rights: Option<&str>) -> Result<Cells, Fault> {
        let mut unmoved: Vec<Square> = Vec::new();
        for side in Side::BOTH {
            let at_home = |&cell: &Square| {
                let piece = self.rules.piece(self.board[cell].kind());
                piece.has_first_move && piece.home[side].contains(cell)
            };
            unmoved.extend(self.board.men_of(side).filter(at_home));
            let castlings = self.rules.castlings[side].iter().filter(|_| rights.is_none());
            unmoved.extend(
                castlings
                    .filter_map(|castling| self.castlers(castling, side, 0))
                    .flat_map(<[Square; 2]>::from),
            );
        }
        let letters = rights
            .unwrap_or_default()
            .chars()
            .filter(|&letter| letter != '-' && !self.rules.spec.castling.is_empty());
        for letter in letters {
            let side = if letter.is_ascii_uppercase() { Side::A } else { Side::B };
            let before = unmoved.len();
            for castling in &self.rules.castlings[side] {
                let Some((king, outermost)) = self.castlers(castling, side, 0) else { continue };
                let named = match letter.to_ascii_lowercase() {
                    wing @ ('k' | 'q') => {
                        Some(outermost).filter(|_| (wing == 'k') == castling.is_to_the_right())
                    }
                    file => {
                        self.rules.geometry.file(&file.to_string()).map(|file| Square::new(file, king.rank()))
                    }
                };
                let is_partner = |&rook: &Square| {
                    let is_like = self.board[rook].piece() == self.board[outermost].piece()
                        && (rook > king) == (outermost > king);
                    rook == outermost || is_like && self.rules.spec.castling_from_any_file
                };
                unmoved.extend(named.filter(is_partner).into_iter().flat_map(|rook| [king, rook]));
            }
            if unmoved.len() == before {
                return Err(Fault::new(
                    format_args!("the castling right `{letter}` has no king and rook at home"),
                    "remove that letter",
                ));
            }
        }
        Ok(unmoved.into_iter().collect())
    }

    pub(super) fn grant_rights(&mut self, rights: Option<&str>) -> Result<(), Fault> {
        self.unmoved_by(rights).map(|unmoved| self.set_unmoved(&unmoved))
    }

    fn set_unmoved(&mut self, unmoved: &Cells) {
        let men: Vec<Square> = self.board.occupied().filter(|&cell| self.board[cell].is_man()).collect();
        for cell in men {
            let man = self.board[cell].without(Man::UNMOVED);
            self.board.flag(cell, man.with(Man::UNMOVED * u32::from(unmoved.contains(cell))));
        }
    }

    pub(super) fn passant_text(&self) -> String {
        let ground = |cell: Square| self.rules.geometry.ground(cell);
        let written = |passant: &Passant| match self.is_oblique_pawn(passant.pawn) {
            true => format!("{}{}", passant.crossed.min(passant.pawn), passant.crossed.max(passant.pawn)),
            false => ground(passant.crossed).to_string(),
        };
        let fields: Vec<String> = self.passants().iter().map(written).collect();
        if fields.is_empty() { "-".to_owned() } else { fields.join(",") }
    }

    pub(super) fn read_passants(&mut self, field: &str) -> Result<(), Fault> {
        for text in field.split(',').filter(|&text| text != "-") {
            let fault = || {
                Fault::new(
                    format_args!("`{text}` is not a cell that a pawn has just crossed"),
                    "write that cell, or -",
                )
            };
            let starts: Vec<usize> = text
                .char_indices()
                .filter(|(_, c)| !c.is_ascii_digit())
                .map(|(at, _)| at)
                .chain([text.len()])
                .collect();
            let cells: Option<Vec<Square>> =
                starts.windows(2).map(|ends| self.rules.geometry.square(&text[ends[0]..ends[1]])).collect();
            let cells = cells.filter(|cells| !cells.is_empty()).ok_or_else(fault)?;
            if !self.rules.traits.has_passant {
                continue;
            }
            let is_pawn = |cell: &Square| {
                self.board[*cell].is_man() && self.rules.piece(self.board[*cell].kind()).spec.pawn
            };
            // In a long turn, another man may have followed onto the crossed cell.
            let followed = Some(cells[0]).filter(|_| self.rules.traits.has_long_turns);
            let crossed =
                cells.iter().copied().find(|&cell| self.is_vacant(cell)).or(followed).ok_or_else(fault)?;
            let pawn = cells
                .iter()
                .copied()
                .find(|cell| *cell != crossed && is_pawn(cell))
                .or_else(|| self.pawn_beyond(crossed))
                .ok_or_else(fault)?;
            let is_two_boards = self.rules.spec.layers == Layers::Alice;
            let crossed = if is_two_boards && pawn == self.rules.geometry.ground(pawn) {
                crossed.twin()
            } else {
                crossed
            };
            if self.rules.traits.has_long_turns && self.rules.traits.recycles
                || self.matters(Passant { crossed, pawn })
            {
                self.add_passant(Passant { crossed, pawn });
            }
        }
        Ok(())
    }

    /// The pawn whose long step crossed a cell: the enemy's, or in the middle of a turn the mover's own.
    fn pawn_beyond(&self, crossed: Square) -> Option<Square> {
        let sides = [!self.now.mover, self.now.mover]
            .into_iter()
            .take(1 + usize::from(self.rules.traits.has_long_turns));
        let pawns = sides.flat_map(|side| self.board.men_of(side).map(move |cell| (side, cell)));
        let has_crossed = |&(side, cell): &(Side, Square)| {
            let (piece, way) = (
                self.rules.piece(self.board[cell].kind()),
                self.rules.geometry.displacement(crossed, cell) * side.sign(),
            );
            piece.spec.pawn
                && piece.terms.iter().any(|(term, _)| {
                    term.is_quiet
                        && (term.vector == way
                            || term.vector == way + crate::Vector { x: 0, y: -1 } && way.x == 0)
                })
        };
        pawns
            .filter(has_crossed)
            .min_by_key(|&(side, cell)| {
                (side == self.now.mover, self.rules.geometry.ground(cell).distance(crossed))
            })
            .map(|pawn| pawn.1)
    }

    pub(super) fn named_fields(&self, notation: Notation) -> Vec<String> {
        let (rules, now) = (&*self.rules, &self.now);
        let names = |cells: &mut dyn Iterator<Item = Square>| {
            let name = |cell: Square| {
                square_text(rules, cell, notation)
                    + if rules.geometry.ground(cell) == cell { "" } else { "'" }
            };
            let mut names: Vec<String> = cells.map(name).collect();
            names.sort();
            names.join(",")
        };
        let unmoved: Cells =
            self.board.occupied().filter(|&cell| self.board[cell].has(Man::UNMOVED)).collect();
        let is_implied = self.unmoved_by(Some(&self.rights_text())).is_ok_and(|implied| implied == unmoved);
        let marked = names(
            &mut self
                .board
                .occupied()
                .flat_map(|cell| std::iter::repeat_n(cell, self.board[cell].marks() as usize)),
        );
        let choices = match now.pending {
            Pending::Offered(offer) | Pending::Promoting(offer) => vec![offer],
            Pending::Refused(offer) => vec![offer, Move::REFUSE],
            Pending::Either(one, other) => vec![one, other],
            _ => Vec::new(),
        };
        let choices: Vec<String> = choices.into_iter().map(|choice| move_text(rules, choice)).collect();
        let (prison, swaps) = (self.stock_text(Stock::Prison, false), now.extras.swaps);
        let fields = [
            (!is_implied, "unmoved", names(&mut unmoved.iter())),
            (!prison.is_empty(), "prison", prison),
            (rules.spec.first_chooser != Sides::None && now.turn > 0, "turn", (now.turn + 1).to_string()),
            (now.made > 0, "made", now.made.to_string()),
            (!marked.is_empty(), "moved", marked),
            (
                rules.spec.move_limit_in == Unit::Turns && now.quiet_turns > 0,
                "quiet",
                now.quiet_turns.to_string(),
            ),
            (now.extras.length > 0, "length", now.extras.length.to_string()),
            (swaps.a + swaps.b > 0, "swaps", format!("{},{}", swaps.a, swaps.b)),
            (
                notation == Notation::Uci && now.extras.lion.is_some(),
                "lion",
                names(&mut now.extras.lion.into_iter()),
            ),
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
                    for cell in self.places_named(value)? {
                        if self.board[cell].is_man() {
                            self.board.flag(cell, self.board[cell].with_marks(self.board[cell].marks() + 1));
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
        for text in fields
            .iter()
            .filter_map(|field| field.strip_prefix("chosen:"))
            .flat_map(|choices| choices.split(','))
        {
            let choice =
                parse_move(self, text).map_err(|error| Fault::new(error, "correct the field `chosen`"))?;
            self.play(choice);
        }
        Ok(())
    }

    fn places_named(&self, names: &str) -> Result<Vec<Square>, Fault> {
        let place = |name: &str| {
            let cell = parse_square(&self.rules, name.trim_end_matches('\''));
            let place = cell
                .map(|cell| if name.ends_with('\'') { cell.twin() } else { cell })
                .filter(|&place| self.rules.geometry.places.contains(place));
            place.ok_or_else(|| {
                Fault::new(format_args!("`{name}` is not a cell"), "write cells as e4, parted by commas")
            })
        };
        names.split(',').filter(|name| !name.is_empty()).map(place).collect()
    }
}
