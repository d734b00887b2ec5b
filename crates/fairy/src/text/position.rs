//! FEN and SFEN.

use std::sync::Arc;

use bismar_game::Side;

use super::moves::{parse_square, square_text};
use super::number::number;
use super::pieces::board_text;
use super::stock::MAX_PIECES_WITH_DROPS;
use crate::spec::{LionTrading, Notation, Royalty};
use crate::{Fault, Piece, Position, Rules, Square, Stock};

/// Far more than any position needs.
const MAX_LENGTH: usize = 20_000;

pub fn position_text(position: &Position) -> String {
    position_text_in(position, position.rules().spec.notation)
}

pub fn position_text_in(position: &Position, notation: Notation) -> String {
    let (rules, board, now) = (position.rules(), board_text(position), &position.now);
    let mut fields = Vec::new();
    if notation == Notation::Usi {
        let hand = position.stock_text(Stock::Hand, true);
        let lion = now.extras.lion.map(|square| square_text(rules, square, Notation::Usi));
        let third = lion.or(Some(hand).filter(|hand| !hand.is_empty())).unwrap_or_else(|| "-".to_owned());
        fields.extend([board, ["b", "w"][now.mover as usize].to_owned(), third, (now.turn + 1).to_string()]);
    } else {
        let hand = if !rules.spec.has_hands() {
            String::new()
        } else {
            format!("[{}]", position.stock_text(Stock::Hand, false))
        };
        fields.extend([board + &hand, ["w", "b"][now.mover as usize].to_owned(), position.rights_text()]);
        let is_counting = now.extras.count_limit > 0;
        fields.push(if is_counting {
            now.extras.count_limit.to_string()
        } else {
            position.en_passant_text()
        });
        let checks_left = |side: Side| rules.spec.check_limit.saturating_sub(now.extras.checks[side]);
        fields.extend(
            (rules.spec.check_limit > 0)
                .then(|| format!("{}+{}", checks_left(Side::A), checks_left(Side::B))),
        );
        fields.extend([
            if is_counting { now.extras.count } else { now.clock }.to_string(),
            position.move_number().to_string(),
        ]);
    }
    fields.extend(position.named_fields(notation));
    fields.join(" ")
}

/// Reads a FEN, an SFEN, a diagram or a list of pieces. Fields that are left out get their likeliest values.
pub fn parse_position(rules: &Arc<Rules>, text: &str) -> Result<Position, Fault> {
    let (mut position, has_hand, stated, fields) = read_pieces(rules, text)?;
    let (named, plain): (Vec<&str>, Vec<&str>) =
        fields.iter().map(String::as_str).partition(|it| it.contains(':'));
    position.read_fields(has_hand, stated, &plain)?;
    position.now.chooser = position.now.mover;
    position.read_named_fields(&named)?;
    position.check_pieces()?;
    position.begin();
    position.resume_choice(&named)?;
    Ok(position)
}

/// Reads only the pieces and the side to move, which need not make a position that can be played.
pub fn parse_array(rules: &Arc<Rules>, text: &str) -> Result<Position, Fault> {
    if text.trim().is_empty() {
        return Ok(Position::empty(rules.clone()));
    }
    let (mut position, has_hand, stated, fields) = read_pieces(rules, text)?;
    // The rights that come after the side may be for pieces that have gone.
    let _ = position.read_fields(has_hand, stated, &Vec::from_iter(fields.iter().map(String::as_str)));
    Ok(position)
}

/// A FEN with these pieces on the board, the hands of `like`, and every right that they allow.
pub fn array_text(like: &Position, pieces: &[(Square, Piece)], mover: Side) -> String {
    let mut array = Position::empty(like.rules.clone());
    for &(square, piece) in pieces {
        if array.board[square].is_empty() {
            array.board.put(square, piece);
        }
    }
    let spec = &like.rules.spec;
    let form = if spec.notation == Notation::Usi { "fen " } else { "" };
    let hand =
        if spec.has_hands() { format!("[{}]", like.stock_text(Stock::Hand, false)) } else { String::new() };
    format!("{form}{}{hand} {}", board_text(&array), ["w", "b"][mover as usize])
}

/// The pieces, whether a hand came with them, the form that the text says it has, and its other fields.
fn read_pieces(
    rules: &Arc<Rules>,
    text: &str,
) -> Result<(Position, bool, Option<Notation>, Vec<String>), Fault> {
    if text.len() > MAX_LENGTH {
        return Err(Fault::new(
            "the position is too long",
            format_args!("give at most {MAX_LENGTH} characters"),
        ));
    }
    let mut position = Position::empty(rules.clone());
    // A web address has an underscore for each space.
    let text = text.replace('_', " ");
    let (text, second_board) = split_boards(rules, &text);
    // A CSV export puts an apostrophe before a `+`, lest a spreadsheet take it for a formula.
    let lines: Vec<&str> = text
        .trim_start_matches(['\u{feff}', '\''])
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .collect();
    let mut fields: Vec<&str> = lines.iter().flat_map(|line| line.split_whitespace()).collect();
    let forms = [("fen", Notation::Uci), ("sfen", Notation::Usi)];
    let is_first = |form: &(&str, _)| fields.first().is_some_and(|first| first.eq_ignore_ascii_case(form.0));
    let stated = forms.into_iter().find(is_first).map(|form| form.1);
    fields.drain(..usize::from(stated.is_some()));
    let mut has_hand = false;
    match fields[..] {
        [] => return Err(Fault::new("the position is empty", "give a FEN")),
        [first, ..] if first.contains('@') => {
            let listed = fields.iter().take_while(|item| item.contains('@') && !item.contains(':')).count();
            position.read_list(&fields[..listed])?;
            fields.drain(..listed);
        }
        [first, ..] if lines.len() > 1 && !first.contains('/') => {
            position.read_diagram(&lines)?;
            fields.clear();
        }
        _ => has_hand = position.read_board_field(fields.remove(0))?,
    }
    if let Some(board) = second_board {
        position.read_ranks(&board.split('/').collect::<Vec<_>>(), true)?;
    }
    Ok((position, has_hand, stated, fields.into_iter().map(str::to_owned).collect()))
}

/// Two boards may be two FENs with a bar between them. Of the second, only the pieces count.
fn split_boards<'a>(rules: &Rules, text: &'a str) -> (&'a str, Option<&'a str>) {
    let is_board = |half: &str| half.matches('/').count() + 1 == rules.geometry.chart.ranks;
    match text.split_once('|').filter(|(first, second)| is_board(first) && is_board(second)) {
        Some((first, second)) => (first, second.split_whitespace().next()),
        None => (text, None),
    }
}

/// `b` means opposite sides in the two forms, so the fields after it must tell them apart.
fn looks_like_sfen(rules: &Rules, fields: &[&str]) -> bool {
    let is_number = |field: &str| field.parse::<u32>().is_ok();
    let is_usi = rules.spec.notation == Notation::Usi;
    let is_shogi = is_usi
        || rules.piece_types.iter().any(|piece_type| piece_type.is_promoted_form())
            && rules.piece_types.iter().all(|piece_type| !piece_type.spec.pawn);
    match *fields {
        [] | [_] => is_usi,
        [_, hand] => is_shogi && !is_number(hand),
        [_, hand, ply] => is_shogi && !is_number(hand) && is_number(ply),
        _ => false,
    }
}

fn side_field(field: Option<&&str>, letters: [&str; 2]) -> Result<Side, Fault> {
    let Some(field) = field else { return Ok(Side::A) };
    // Xiangqi's first side is red.
    let field = if field.eq_ignore_ascii_case("r") && letters[0] == "w" { "w" } else { field };
    let side = Side::BOTH.into_iter().find(|&side| field.eq_ignore_ascii_case(letters[side as usize]));
    side.ok_or_else(|| Fault::new(format_args!("`{field}` is not the side to move"), "write w or b"))
}

impl Position {
    /// True if the field had a hand.
    fn read_board_field(&mut self, field: &str) -> Result<bool, Fault> {
        let (board, mut hand) = field
            .split_once('[')
            .map_or((field, None), |(board, hand)| (board, Some(hand.trim_end_matches(']'))));
        let mut ranks: Vec<&str> = board.split('/').collect();
        if hand.is_none() && self.rules.spec.has_hands() && ranks.len() == self.rules.geometry.ranks + 1 {
            hand = ranks.pop();
        }
        self.read_ranks(&ranks, false)?;
        self.read_stock(Stock::Hand, hand.unwrap_or_default())?;
        Ok(hand.is_some())
    }

    fn read_fields(
        &mut self,
        has_hand: bool,
        stated: Option<Notation>,
        fields: &[&str],
    ) -> Result<(), Fault> {
        if stated.map_or_else(|| !has_hand && looks_like_sfen(&self.rules, fields), |it| it == Notation::Usi)
        {
            self.read_sfen_fields(fields)
        } else {
            self.read_fen_fields(fields)
        }
    }

    fn read_sfen_fields(&mut self, fields: &[&str]) -> Result<(), Fault> {
        self.now.mover = side_field(fields.first(), ["b", "w"])?;
        match fields.get(1).map(|&field| (field, parse_square(&self.rules, field))) {
            Some((_, Some(square))) if self.rules.spec.lion_trading != LionTrading::None => {
                self.now.extras.lion = Some(square)
            }
            Some((hand, _)) => self.read_stock(Stock::Hand, hand)?,
            None => {}
        }
        let ply = fields.get(2).map(|ply| number::<u16>(ply, "a move number")).transpose()?;
        self.now.turn = ply.unwrap_or(1).saturating_sub(1).into();
        self.grant_rights(None)
    }

    fn read_fen_fields(&mut self, fields: &[&str]) -> Result<(), Fault> {
        self.now.mover = side_field(fields.first(), ["w", "b"])?;
        let (checks, mut rest): (Vec<&str>, Vec<&str>) =
            fields.iter().skip(1).partition(|field| field.contains('+'));
        let is_number = |field: &str| field.bytes().all(|byte| byte.is_ascii_digit());
        let mut word = || rest.first().is_some_and(|field| !is_number(field)).then(|| rest.remove(0));
        let (rights, en_passant) = (word(), word());
        self.grant_rights(rights).map_err(|fault| {
            Fault { remedy: fault.remedy + ", or change `castling`", ..fault }.of("castling")
        })?;
        self.read_en_passants(en_passant.unwrap_or("-"))?;
        if self.rules.spec.counting.is_some() && rest.len() == 3 {
            self.now.extras.count_limit =
                number::<u16>(rest.remove(0), "a counting limit")?.min(u16::MAX - 1);
            self.now.extras.count = number::<u16>(rest[0], "a count")?.min(u16::MAX - 1);
        }
        if let Some(surplus) = rest.get(2) {
            return Err(Fault::new(format_args!("`{surplus}` follows the move number"), "remove it"));
        }
        self.now.clock = rest.first().map_or(Ok(0), |clock| number(clock, "a halfmove clock"))?;
        let moves: u16 = rest.get(1).map_or(Ok(1), |moves| number(moves, "a move number"))?;
        self.now.turn = 2 * u32::from(moves.saturating_sub(1)) + self.now.mover as u32;
        if let Some((a, b)) = checks.first().and_then(|field| field.split_once('+')) {
            let given = |left: &str| {
                Ok(self.rules.spec.check_limit.saturating_sub(number(left, "a count of checks")?))
            };
            (self.now.extras.checks.a, self.now.extras.checks.b) = (given(a)?, given(b)?);
        }
        Ok(())
    }

    fn check_pieces(&self) -> Result<(), Fault> {
        let (rules, board) = (&*self.rules, &self.board);
        let name = |side: Side| ["the upper-case side", "the lower-case side"][side as usize];
        if let Some(side) = Side::BOTH.into_iter().find(|&side| self.lacks_royal(side)) {
            let royal = rules
                .piece_types
                .iter()
                .find(|piece_type| piece_type.spec.royal)
                .map_or("", |piece_type| piece_type.name());
            let message = format_args!("{} has no {royal}", name(side));
            return Err(Fault::new(message, "add one, or name that side in `kingless`"));
        }
        let pieces = board.pieces_in_all(Side::A) + board.pieces_in_all(Side::B);
        if rules.spec.has_hands() && pieces > MAX_PIECES_WITH_DROPS {
            return Err(Fault::new(
                format_args!("there are {pieces} pieces"),
                format_args!("a game with drops may have {MAX_PIECES_WITH_DROPS}"),
            ));
        }
        if let Some(checker) = self.checker(!self.now.mover).filter(|_| rules.spec.royalty == Royalty::Check)
        {
            let message = format_args!(
                "{} is in check from {}, but is not to move",
                name(!self.now.mover),
                rules.geometry.name(checker)
            );
            return Err(Fault::new(message, "change the side to move, or the pieces"));
        }
        Ok(())
    }
}
