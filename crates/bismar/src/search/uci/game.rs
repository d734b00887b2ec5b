//! The game that `position` describes, and what UCI says about it.

use bismar_arena::outside::notation::{read_move, write_move, write_score};
use bismar_engine::{Analysis, divide, is_proved};
use bismar_game::{Leaves, MoveCode};
use bismar_input::InputError;
use bismar_variants::{Family, Referee, Variant};

use super::limits;

/// Reads `startpos`, `fen TEXT` or `sfen TEXT`, and then perhaps `moves ...`.
///
/// A chess GUI plays on after a repetition or fifty moves unless someone claims the draw, and so must we.
pub fn game_at(variant: &Variant, words: &str) -> Result<Box<dyn Referee>, InputError> {
    let strict = replay(variant, words);
    if variant.family() == Family::Tafl || strict.as_ref().is_ok_and(|game| game.outcome().is_none()) {
        return strict;
    }
    replay(&variant.without_history(), words).or(strict)
}

fn replay(variant: &Variant, words: &str) -> Result<Box<dyn Referee>, InputError> {
    let mut words = words.split_whitespace();
    let start: Vec<&str> = words.by_ref().take_while(|word| *word != "moves").collect();
    let mut game = match start.split_first() {
        Some((&"startpos", [])) => variant.referee(),
        Some((&"fen", text)) => variant.playable_at(&text.join(" "))?,
        Some((&"sfen", _)) => variant.playable_at(&start.join(" "))?,
        _ => {
            return Err(InputError::new(
                "write `position startpos` or `position fen TEXT`, then any `moves`",
            ));
        }
    };
    for text in words {
        game.play_text(&read_move(&*game, text)).map_err(InputError::new)?;
    }
    Ok(game)
}

/// The moves that follow `searchmoves` among the words of a `go`. They end where its next key begins.
pub fn search_moves(game: &dyn Referee, words: &str) -> Result<Vec<MoveCode>, InputError> {
    let after = words.split_whitespace().skip_while(|word| *word != "searchmoves").skip(1);
    let texts = after.take_while(|word| !limits::KEYS.contains(word));
    let (moves, faults): (Vec<_>, Vec<_>) = texts
        .map(|text| game.parse_move(&read_move(game, text)).map_err(InputError::new))
        .partition(Result::is_ok);
    // UCI has an engine pass over the words that it cannot use.
    if moves.is_empty() { faults } else { moves }.into_iter().collect()
}

/// The answer to `go perft`: each move's count, and then their sum.
pub fn perft(variant: &Variant, position: &str, depth: &str) -> Result<String, InputError> {
    let depth = depth.parse().ok().filter(|&depth| depth > 0);
    let depth = depth.ok_or_else(|| InputError::new("`perft` needs a depth of 1 or more"))?;
    let referee = replay(&variant.without_history(), position)?;
    let (mut lines, mut total) = (String::new(), 0);
    for (text, nodes) in divide(&mut referee.game().clone(), depth, Leaves::Counted) {
        let text = referee.parse_move(&text).map_or(text, |code| write_move(&*referee, code));
        lines += &format!("{text}: {nodes}\n");
        total += nodes;
    }
    Ok(format!("{lines}\nNodes searched: {total}"))
}

/// The score and the moves of the principal variation, as an `info` line has them.
pub fn score_and_line(analysis: &Analysis, mut game: Box<dyn Referee>) -> (String, Vec<String>) {
    let (mut line, mut choosers) = (Vec::new(), Vec::new());
    let winner = if analysis.score > 0 { game.chooser() } else { !game.chooser() };
    for &code in &analysis.pv {
        let (text, chooser) = (write_move(&*game, code), game.chooser());
        if game.play(code).is_err() {
            break;
        }
        line.push(text);
        choosers.push(chooser);
    }
    // A mate is counted in the winner's turns, and a turn may have several moves.
    choosers.dedup();
    let turns = choosers.iter().filter(|&&chooser| chooser == winner).count().max(1) as i32;
    let score = match is_proved(analysis.score) && game.outcome().is_some() {
        true => format!("mate {}", analysis.score.signum() * turns),
        false => write_score(analysis.score),
    };
    (score, line)
}
