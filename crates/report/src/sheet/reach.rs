//! A piece's plain moves in words.

use std::collections::BTreeSet;

use bismar_fairy::betza::UNLIMITED;
use bismar_fairy::spec::Tiling;
use bismar_fairy::{Manner, Term, Vector, spelling};

use crate::words::in_order;

const NUMBERS: [&str; 8] = ["no", "one", "two", "three", "four", "five", "six", "seven"];

/// Where a step ends on the page, in cell widths to the right and upwards.
pub fn as_drawn(Vector { x, y }: Vector, tiling: Tiling) -> [f64; 2] {
    let [x, y] = [x, y].map(f64::from);
    match tiling {
        Tiling::Squares => [x, y],
        Tiling::HexColumns => [0.9 * x, y / 2.0],
        Tiling::HexRows => [x - y / 2.0, 0.9 * y],
    }
}

/// A sentence for each manner of moving. Each begins with `subject`.
pub(super) fn sentences(subject: &str, terms: &[Term], tiling: Tiling) -> Vec<String> {
    let sentence = |manner: String| {
        let alike = Vec::from_iter(terms.iter().copied().filter(|term| conditions(term) == manner));
        format!("{subject} {}{manner}.", moves(&alike, tiling))
    };
    in_order(terms.iter().map(conditions)).into_iter().map(sentence).collect()
}

/// The directions alone, such as "forwards or diagonally".
pub(super) fn ways(terms: &[Term], tiling: Tiling) -> String {
    in_order(terms.iter().map(|term| directions(term, terms, tiling))).join(" or ")
}

fn conditions(term: &Term) -> String {
    let manner = match term.manner {
        Manner::Free => "",
        Manner::Lame(_) => ", unless a piece stands in the way",
        Manner::Cannon => ", by hopping over exactly one piece",
        Manner::Grasshopper => ", by hopping over one piece to the square just beyond",
    };
    let mode = match (term.is_quiet, term.captures, term.takes_en_passant) {
        (true, true, false) => "",
        (true, true, true) => ", and so takes en passant too",
        (true, false, _) => ", but not to capture",
        (false, _, false) => ", but only to capture",
        (false, _, true) => ", but only to capture, also en passant",
    };
    format!("{}{manner}{mode}", if term.is_first_move { " on its first move" } else { "" })
}

fn moves(terms: &[Term], tiling: Tiling) -> String {
    let phrases = Vec::from_iter(terms.iter().filter_map(|term| {
        let alike = Vec::from_iter(terms.iter().copied().filter(|other| other.range == term.range));
        Some((motion(spelling::leap(term.vector, tiling)?, term, tiling), directions(term, &alike, tiling)))
    }));
    let whole = |motion: String| {
        let ways = in_order(phrases.iter().filter(|it| it.0 == motion).map(|it| it.1.clone())).join(" or ");
        let is_all =
            ["along a rank or file or diagonally", "diagonally or along a rank or file"].contains(&&*ways);
        let ways = if is_all { "in any direction" } else { &ways };
        motion.replace(" _", &if ways.is_empty() { String::new() } else { format!(" {ways}") })
    };
    Vec::from_iter(in_order(phrases.iter().map(|it| it.0.clone())).into_iter().map(whole)).join(", or ")
}

/// `_` stands for the directions.
fn motion([long, short]: [i32; 2], &Term { range, manner, .. }: &Term, tiling: Tiling) -> String {
    let verb = if matches!(manner, Manner::Lame(_)) { "moves" } else { "leaps" };
    let cell = if tiling == Tiling::Squares { "square" } else { "hexagon" };
    let [far, aside] = [long, short].map(|length| NUMBERS[length as usize]);
    let leap = match (long, range) {
        (1, 1) => return format!("steps one {cell} _"),
        (1, UNLIMITED) => return "slides any distance _".to_owned(),
        (1, _) => return format!("slides up to {range} {cell}s _"),
        _ if short == 0 || short == long => format!("{verb} {far} {cell}s _"),
        _ => format!("{verb} _ {far} {cell}s one way and {aside} to the side"),
    };
    match range {
        1 => leap,
        UNLIMITED => format!("{leap}, as often as it likes in one direction"),
        _ => format!("{leap}, up to {range} times in one direction"),
    }
}

/// The direction of one term, in words that take in its mirror image or its whole atom if `all` have those.
fn directions(term: &Term, all: &[Term], tiling: Tiling) -> String {
    let (steps, images) =
        (BTreeSet::from_iter(all.iter().map(|it| it.vector)), spelling::images(term.vector, tiling));
    let [long, short] = spelling::leap(term.vector, tiling).unwrap_or_default();
    if images.is_subset(&steps) {
        let straight = if tiling == Tiling::Squares { "along a rank or file" } else { "straight" };
        return if short == 0 {
            straight
        } else if short == long {
            "diagonally"
        } else {
            ""
        }
        .to_owned();
    }
    let [x, y] = as_drawn(term.vector, tiling);
    let hand = if steps.iter().any(|&step| as_drawn(step, tiling) == [-x, y]) {
        ""
    } else if x < 0.0 {
        " to the left"
    } else {
        " to the right"
    };
    let slant = match () {
        () if y == 0.0 => return format!("sideways{hand}"),
        () if short == long => "diagonally ",
        () if x == 0.0 => "",
        () if x.abs() < y.abs() => "narrowly ",
        () => "widely ",
    };
    format!("{slant}{}{hand}", if y > 0.0 { "forwards" } else { "backwards" })
}

#[cfg(test)]
mod tests {
    use bismar_fairy::betza;

    use super::*;

    #[test]
    fn moves_read_as_a_rule_book_has_them() {
        let told =
            |text| sentences("It", &betza::parse(text, Tiling::Squares).unwrap(), Tiling::Squares).join(" ");
        assert_eq!(told("Q"), "It slides any distance in any direction.");
        assert_eq!(told("WfF"), "It steps one square along a rank or file or diagonally forwards.");
        assert_eq!(
            told("B N"),
            "It slides any distance diagonally, or leaps two squares one way and one to the side."
        );
        assert_eq!(told("fN"), "It leaps narrowly forwards two squares one way and one to the side.");
        assert_eq!(told("flF3"), "It slides up to 3 squares diagonally forwards to the left.");
        assert_eq!(
            told("fmW ifmnD"),
            "It steps one square forwards, but not to capture. \
             It moves two squares forwards on its first move, unless a piece stands in the way, but not to capture."
        );
    }
}
