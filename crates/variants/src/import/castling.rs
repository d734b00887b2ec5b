//! Castlings, which an ini file leaves to be found in its start position.

use bismar_fairy::Spec;
use bismar_game::Side;

use super::army::Army;
use super::fen::Fen;
use super::remark::Remark;
use super::settings::{Settings, sided};
use super::squares::Square;

/// A piece's id and its file.
type Castler = (String, u8);

/// Returns the rights of the start position that have a king and a rook to use them.
pub fn add(spec: &mut Spec, settings: &Settings, army: &Army, fen: &Fen) -> Result<String, Remark> {
    let mut rights = String::new();
    if !settings.is("castling") {
        return Ok(rights);
    }
    if let Some(letter) = fen.rights.chars().find(|&letter| !"KQkq".contains(letter)) {
        return Err(
            settings.refuse("startFen", format_args!("`{letter}` is not one of the castling rights KQkq"))
        );
    }
    for (letter, side, is_kingside) in
        [('K', Side::A, true), ('Q', Side::A, false), ('k', Side::B, true), ('q', Side::B, false)]
    {
        let standing =
            standing(settings, army, fen, side, is_kingside).filter(|_| fen.rights.contains(letter));
        rights.extend(standing.is_some().then_some(letter));
        for (king, rook) in standing.into_iter().chain(dropped(settings, army, side, is_kingside)) {
            let castling = text(settings, king, rook, is_kingside);
            if !spec.castling.contains(&castling) {
                spec.castling.push(castling);
            }
        }
    }
    Ok(rights)
}

fn standing(
    settings: &Settings,
    army: &Army,
    fen: &Fen,
    side: Side,
    is_kingside: bool,
) -> Option<(Castler, Castler)> {
    let on_rank = |key: &str| {
        let ids = army.listed(settings, &sided(key, side));
        let pieces = fen.pieces.iter().filter(|placed| placed.side == side && ids.contains(&placed.id));
        let squares = pieces
            .filter_map(|placed| Some((placed.id.clone(), placed.square?.seen_by(side, settings.size().1))));
        let castlers = squares.filter(|(_, square)| square.rank == settings.number("castlingRank"));
        castlers.map(|(id, square)| (id, square.file)).collect::<Vec<Castler>>()
    };
    let kings = on_rank("castlingKingPiece");
    let king = kings.iter().find(|king| kings.len() == 1 || king.1 == settings.number("castlingKingFile"))?;
    let (corner, mut rooks) = (corner(settings, is_kingside), on_rank("castlingRookPieces").into_iter());
    let rook = match is_kingside {
        true => rooks.rfind(|rook| king.1 < rook.1 && rook.1 <= corner),
        false => rooks.find(|rook| corner <= rook.1 && rook.1 < king.1),
    };
    Some((king.clone(), rook?))
}

fn dropped(settings: &Settings, army: &Army, side: Side, is_kingside: bool) -> Option<(Castler, Castler)> {
    let id = |key: &str| {
        army.listed(settings, &sided(key, side)).pop().filter(|_| settings.is("castlingDroppedPiece"))
    };
    let king = (id("castlingKingPiece")?, settings.number("castlingKingFile"));
    Some((king, (id("castlingRookPieces")?, corner(settings, is_kingside))))
}

fn corner(settings: &Settings, is_kingside: bool) -> u8 {
    let key = if is_kingside { "castlingRookKingsideFile" } else { "castlingRookQueensideFile" };
    settings.number(key).min(settings.size().0)
}

fn text(settings: &Settings, king: Castler, rook: Castler, is_kingside: bool) -> String {
    let king_to = settings.number(if is_kingside { "castlingKingsideFile" } else { "castlingQueensideFile" });
    let rook_to = if is_kingside { king_to - 1 } else { king_to + 1 };
    let name = |file: u8| Square { file, rank: settings.number("castlingRank") }.name();
    format!("{}{}-{} {}{}-{}", king.0, name(king.1), name(king_to), rook.0, name(rook.1), name(rook_to))
}
