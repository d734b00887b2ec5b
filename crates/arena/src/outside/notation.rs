//! Moves and scores as UCI and USI write them.

use bismar_engine::{WIN, is_proved};
use bismar_fairy::spec::Notation;
use bismar_fairy::{Action, text};
use bismar_game::{Game, MoveCode};
use bismar_variants::{AnyGame, Referee, Variant};

use super::Info;

const PASS: &str = "pass";
const NULL_MOVE: &str = "0000";

/// A move of the referee's position.
pub fn write_move(referee: &dyn Referee, code: MoveCode) -> String {
    let AnyGame::Fairy(game) = referee.game() else { return to_uci(&referee.move_text(code)) };
    let Some(known) = game.decode(code) else { return NULL_MOVE.to_owned() };
    let position = game.position();
    let is_kingless = position.board().royals(position.mover()).is_empty();
    match position.lowest_piece() {
        // Fairy-Stockfish has a side without a king pass with its lowest piece.
        Some(lowest) if known.action() == Action::Pass && known.wall().is_none() && is_kingless => {
            format!("{lowest}{lowest}")
        }
        _ => text::move_text_in(position.rules(), known, Notation::Uci),
    }
}

/// The text that the referee takes for a move.
pub fn read_move(referee: &dyn Referee, theirs: &str) -> String {
    match referee.game() {
        AnyGame::Tafl(_) => from_uci(theirs),
        AnyGame::Fairy(_) => theirs.to_owned(),
    }
}

/// In the chess family it is a FEN, even where the variant's own notation is SFEN.
pub fn write_position(referee: &dyn Referee) -> String {
    match referee.game() {
        AnyGame::Tafl(_) => referee.position_text(),
        AnyGame::Fairy(game) => text::position_text_in(&game.position(), Notation::Uci),
    }
}

pub(super) fn write_sfen(referee: &dyn Referee) -> String {
    match referee.game() {
        AnyGame::Tafl(_) => referee.position_text(),
        AnyGame::Fairy(game) => text::position_text_in(&game.position(), Notation::Usi),
    }
}

/// Any move of the referee's game, past or present.
pub(super) fn write_usi_move(referee: &dyn Referee, code: MoveCode) -> String {
    match referee.game() {
        AnyGame::Fairy(game) if let Some(known) = game.decode(code) => {
            text::move_text_in(game.position().rules(), known, Notation::Usi)
        }
        _ => NULL_MOVE.to_owned(),
    }
}

pub(super) fn castles_onto_rook(variant: &Variant) -> bool {
    variant.fairy_rules().is_some_and(|rules| rules.spec.castling_from_any_file)
}

/// `h1-h3` becomes `h1h3`.
fn to_uci(ours: &str) -> String {
    if ours == PASS { NULL_MOVE.to_owned() } else { ours.replace('-', "") }
}

/// `h1h3` becomes `h1-h3`. Text of any other shape is left for the referee to judge.
fn from_uci(theirs: &str) -> String {
    if theirs == NULL_MOVE {
        return PASS.to_owned();
    }
    let is_point = |text: &str| {
        let rank = text.strip_prefix(|file: char| file.is_ascii_alphabetic());
        rank.is_some_and(|rank| !rank.is_empty() && rank.bytes().all(|digit| digit.is_ascii_digit()))
    };
    let mut splits = [2, 3].into_iter().filter_map(|at| theirs.split_at_checked(at));
    match splits.find(|(from, to)| is_point(from) && is_point(to)) {
        Some((from, to)) => format!("{from}-{to}").to_lowercase(),
        None => theirs.to_owned(),
    }
}

/// `cp 25`, or `mate -3` for a loss in three turns.
pub fn write_score(score: i32) -> String {
    match is_proved(score) {
        true => format!("mate {}", score.signum() * ((WIN - score.abs() + 1) / 2)),
        false => format!("cp {score}"),
    }
}

/// Takes what an `info` line says of the best move. Its score is `score cp 25`, `score mate -3`, or a bare `score 25`.
/// USI `counts_plies` to a mate, and may give only the sign.
pub(super) fn read_info(line: &str, counts_plies: bool, info: &mut Info) {
    const FAR_MATE: i32 = 999;
    let Some(rest) = line.strip_prefix("info") else { return };
    let (mut words, mut score, mut depth) = (rest.split_ascii_whitespace(), None, 0);
    let number = |word: &str| Some(word.parse::<i64>().ok()?.clamp((-WIN).into(), WIN.into()) as i32);
    let mate = |word: &str| {
        let plies = match number(word).map_or(FAR_MATE, i32::abs) {
            plies if counts_plies => plies,
            turns => 2 * turns - i32::from(!word.starts_with('-') && turns > 0),
        };
        let is_lost = word.starts_with('-') || plies == 0;
        (WIN - plies.min(FAR_MATE)) * if is_lost { -1 } else { 1 }
    };
    while let Some(key) = words.next() {
        match key {
            "string" | "pv" => break,
            "multipv" if words.next() != Some("1") => return,
            "depth" => depth = words.next().and_then(|word| word.parse().ok()).unwrap_or(0),
            "nodes" => info.nodes = words.next().and_then(|word| word.parse().ok()).unwrap_or(info.nodes),
            "score" => {
                score = match words.next() {
                    Some("cp") => words.next().and_then(number),
                    Some("mate") => words.next().map(mate),
                    bare => bare.and_then(number),
                };
            }
            _ => {}
        }
    }
    if score.is_some() {
        (info.score, info.depth) = (score, depth);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(line: &str, counts_plies: bool) -> Info {
        let mut info = Info::default();
        read_info(line, counts_plies, &mut info);
        info
    }

    fn read_score(line: &str) -> Option<i32> {
        read(line, false).score
    }

    #[test]
    fn a_line_gives_its_depth_and_nodes_and_in_usi_a_mate_in_plies() {
        let info = read("info depth 7 seldepth 9 multipv 1 score mate -4 nodes 300 pv 7g7f", true);
        assert_eq!(info, Info { score: Some(4 - WIN), depth: 7, nodes: 300 });
        assert!(read("info score mate +", true).score.is_some_and(|score| score > 0 && is_proved(score)));
        assert_eq!(read("info depth 9 currmove e2e4", false), Info::default());
    }

    #[test]
    fn moves_lose_and_regain_their_hyphen() {
        for (ours, theirs) in [("h1-h3", "h1h3"), ("a10-a9", "a10a9"), ("s9-s19", "s9s19"), ("pass", "0000")]
        {
            assert_eq!(to_uci(ours), theirs);
            assert_eq!(from_uci(theirs), ours);
        }
        for other in ["h1-h3", "(none)", "", "é1é3"] {
            assert_eq!(from_uci(other), other);
        }
    }

    #[test]
    fn scores_survive_being_written() {
        for score in [0, -25, WIN - 1, WIN - 5, 2 - WIN, 6 - WIN] {
            assert_eq!(read_score(&format!("info score {}", write_score(score))), Some(score));
        }
    }

    #[test]
    fn scores_are_read_in_each_dialect() {
        assert_eq!(read_score("info depth 3 score cp -25 nodes 9 pv a1a2"), Some(-25));
        assert_eq!(read_score("info depth 2 score -253 nodes 511 bestmove a4c4"), Some(-253));
        assert_eq!(read_score("info score mate 2"), Some(WIN - 3));
        assert_eq!(read_score("info score mate -2"), Some(4 - WIN));
        assert_eq!(read_score("info score cp 99999999999"), Some(WIN));
        for scoreless in
            ["info string score 5", "info multipv 2 score cp 1", "Full command: score 4", "info score"]
        {
            assert_eq!(read_score(scoreless), None, "{scoreless}");
        }
    }
}
