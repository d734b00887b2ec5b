//! The text of a game.

use super::extension;
use super::moves::{move_text, move_text_in, square_text};
use super::reading::find_move;
use crate::spec::Notation;
use crate::{Action, Move, Position};

/// Evaluations that are typed with the signs that a move may end in too.
const TYPED_SIGNS: [&str; 13] =
    ["+/=", "=/+", "+/-", "-/+", "=/~", "~/=", "=/", "+--", "--+", "+-", "-+", "+=", "=+"];
/// The annotators' signs that are never part of a move.
const SIGNS: &str = "!?~<>±∓⩲⩱∞⯹≈≠≤≥‼⁇⁈⁉□⌓∆Δ∇→↑⇆⇄⟳↻⨀⊙⨁⊕○";
const FIGURINES: [(&str, &str); 6] =
    [("♔♚", "K"), ("♕♛", "Q"), ("♖♜", "R"), ("♗♝", "B"), ("♘♞", "N"), ("♙♟", "")];

/// A legal move in SAN, with `+` or `#`. One that would not read back so is written by its squares.
pub fn san(position: &mut Position, legal: Move) -> String {
    let mut moves = Vec::new();
    position.legal_moves(&mut moves);
    let written = extension::written(position, &moves, legal)
        .filter(|text| find_move(position, text).ok() == Some(legal));
    let Some(text) = written else { return move_text_in(position.rules(), legal, Notation::Uci) };
    position.play(legal);
    let sign = match position.outcome() {
        Some(outcome) if outcome.ending == "checkmate" => "#",
        _ if position.is_checked() && !position.is_undecided() => "+",
        _ => "",
    };
    position.undo();
    text + sign
}

/// A legal move as the game's players write it: in SAN, or on a board with shogi's numerals as `P-7f` and `Bx2b+`.
pub fn usual_text(position: &mut Position, legal: Move) -> String {
    let rules = position.shared_rules().clone();
    if rules.spec.notation == Notation::Uci {
        return san(position, legal);
    }
    let mut forms = Vec::new();
    if legal.action() == Action::Step && legal.is_direct() {
        let piece = &rules.piece_type(position.board()[legal.from()].kind()).id;
        let [from, to] = [legal.from(), legal.to()].map(|square| square_text(&rules, square, Notation::Usi));
        let sign = if position.is_capture(legal) { 'x' } else { '-' };
        let promotion = if legal.becomes().is_some() { "+" } else { "" };
        forms.extend(["", &from].map(|from| format!("{piece}{from}{sign}{to}{promotion}")));
    }
    let readable = forms.into_iter().find(|text| find_move(position, text).ok() == Some(legal));
    readable.unwrap_or_else(|| move_text(&rules, legal))
}

/// The moves of a game's text, without its move numbers, comments, variations, evaluations and result.
pub fn split_moves(text: &str) -> Vec<String> {
    let (mut plain, mut depth, mut closer) = (String::new(), 0u32, None);
    for letter in text.trim_start_matches('\'').chars() {
        match (closer, letter) {
            (Some(end), _) => closer = Some(end).filter(|_| letter != end),
            (None, '{') => closer = Some('}'),
            (None, ';') => closer = Some('\n'),
            (None, '(') => depth += 1,
            (None, ')') => depth = depth.saturating_sub(1),
            (None, _) if depth == 0 => {
                push_plainly(&mut plain, letter);
                continue;
            }
            _ => {}
        }
        plain.push(' ');
    }
    let words = plain.split_whitespace().map(|word| unsigned(unnumbered(word.trim_end_matches(','))));
    words.filter(|word| !is_noise(word)).map(str::to_owned).collect()
}

/// Turns what a typesetter prints into what a keyboard has.
fn push_plainly(text: &mut String, letter: char) {
    match (letter, FIGURINES.iter().find(|(figures, _)| figures.contains(letter))) {
        (_, Some((_, piece))) => text.push_str(piece),
        ('–' | '—' | '−' | '‑', _) => text.push('-'),
        ('×', _) => text.push('x'),
        ('…', _) => text.push('.'),
        _ => text.push(letter),
    }
}

fn unnumbered(word: &str) -> &str {
    let number = word.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(word.len());
    &word[word[..number].rfind('.').map_or(0, |dot| dot + 1)..]
}

fn unsigned(word: &str) -> &str {
    let is_sign = |letter: char| SIGNS.contains(letter);
    let word = word.trim_matches(is_sign);
    TYPED_SIGNS.iter().find_map(|sign| word.strip_suffix(sign)).unwrap_or(word).trim_end_matches(is_sign)
}

fn is_noise(word: &str) -> bool {
    word.starts_with('$')
        || word.bytes().all(|byte| byte.is_ascii_digit())
        || word != "--" && word.bytes().all(|byte| b"+-=/#".contains(&byte))
        || ["1-0", "0-1", "1/2-1/2", "½-½", "*", "e.p.", "ep", "N", "TN"].contains(&word)
}
