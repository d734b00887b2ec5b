mod catalogue;
mod endings;
mod faults;
mod files;
mod hexagons;
mod imported;
mod modern;
mod oracle;
mod properties;
mod records;
mod reference;
mod shogi;
mod spelling;
mod text;
mod twin;

use bismar_game::{Leaves, perft};
use bismar_input::Source;
use bismar_variants::{Family, Referee, Variant, with_game};

fn builtins() -> impl Iterator<Item = &'static Variant> {
    Variant::builtins().iter().filter(|variant| variant.family() == Family::Fairy)
}

fn builtin(id: &str) -> Variant {
    Variant::builtin(id).unwrap()
}

fn read(text: &str) -> Result<Variant, String> {
    Variant::from_source(&Source::new("mine.toml", text).unwrap(), None).map_err(|error| error.to_string())
}

/// A game from a position, or from the start if that is empty, after some moves.
fn game(variant: &Variant, position: &str, moves: &str) -> Box<dyn Referee> {
    let at =
        |text| variant.referee_at(text).unwrap_or_else(|error| panic!("{} at {text}: {error}", variant.id()));
    let mut referee = if position.is_empty() { variant.referee() } else { at(position) };
    for text in referee.split_moves(moves) {
        if let Err(error) = referee.play_text(&text) {
            panic!("{} at {}: {error}", variant.id(), referee.position_text());
        }
    }
    referee
}

fn count(referee: &dyn Referee, depth: u32) -> u64 {
    with_game!(referee.game().clone(), mut game => perft(&mut game, depth, Leaves::Counted))
}

/// A built-in variant with some keys changed.
fn changed(id: &str, keys: &str) -> Variant {
    read(&format!("extends = \"{id}\"\n{keys}")).unwrap_or_else(|error| panic!("{error}"))
}

fn moves(referee: &dyn Referee) -> Vec<String> {
    let mut texts: Vec<String> =
        referee.legal_moves().into_iter().map(|code| referee.move_text(code)).collect();
    texts.sort();
    texts
}

/// Checks a position, which `played` leads to, against claims parted by spaces:
/// `+move` is legal, `-move` is not, `e4=3` counts the moves that begin so, `~text` is part of the position's
/// text, `@a` names the chooser, and `#a:checkmate`, `#draw:stalemate` or `#none` the outcome.
#[track_caller]
fn claim(variant: &Variant, position: &str, played: &str, claims: &str) {
    let referee = game(variant, position, played);
    let (legal, text) = (moves(&*referee), referee.position_text());
    let outcome = referee
        .outcome()
        .map_or("none".to_owned(), |it| format!("{:?}:{}", it.result, it.ending).to_lowercase());
    for claim in claims.split(' ') {
        let holds = match (claim.split_at(1), claim.rsplit_once('=')) {
            (("+", wanted), _) => legal.iter().any(|known| known == wanted),
            (("-", unwanted), _) => legal.iter().all(|known| known != unwanted),
            (("~", part), _) => text.contains(&part.replace('_', " ")),
            (("@", side), _) => format!("{:?}", referee.chooser()).eq_ignore_ascii_case(side),
            (("#", ending), _) => outcome == ending,
            (_, Some((start, count))) => {
                legal.iter().filter(|known| known.starts_with(start)).count().to_string() == count
            }
            _ => panic!("`{claim}` is no claim"),
        };
        assert!(holds, "{}: {claim} at {text} ({outcome}) with {}", variant.id(), legal.join(" "));
    }
}
