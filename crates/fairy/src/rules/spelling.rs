//! Writes terms in Betza notation.

use std::collections::BTreeSet;

use super::betza::{Manner, Term, UNLIMITED, corners, parse};
use crate::Vector;
use crate::spec::Tiling;
use crate::square::MAX_LEAP;

const ATOMS: [(&str, [i32; 2]); 9] = [
    ("W", [1, 0]),
    ("F", [1, 1]),
    ("D", [2, 0]),
    ("N", [2, 1]),
    ("A", [2, 2]),
    ("H", [3, 0]),
    ("C", [3, 1]),
    ("Z", [3, 2]),
    ("G", [3, 3]),
];
const DIRECTIONS: [&str; 8] = ["", "v", "s", "f", "b", "l", "r", "h"];

/// The longer and the shorter leg of the atom that has this step. None if no atom reaches so far.
pub fn leap(step: Vector, tiling: Tiling) -> Option<[i32; 2]> {
    let corners = corners(tiling);
    let mut leaps = (1..=MAX_LEAP).flat_map(|long| (0..=long).map(move |short| [long, short]));
    leaps.find(|&[long, short]| {
        corners.iter().any(|&(straight, aside)| straight * long + aside * short == step)
    })
}

/// Every step of the atom that has this one.
pub fn images(step: Vector, tiling: Tiling) -> BTreeSet<Vector> {
    leap(step, tiling).map(|leap| steps(&atom(leap), tiling)).unwrap_or_default()
}

/// Text that reads back as `terms`. On hexagons the letters cannot single out every step, and it may then have a few more.
pub fn write(terms: &[Term], tiling: Tiling) -> String {
    let mut groups: Vec<(_, BTreeSet<Vector>)> = Vec::new();
    for term in terms {
        let Some(leap) = leap(term.vector, tiling) else { continue };
        let key = (leap, term.range, modifiers(term));
        match groups.iter_mut().find(|group| group.0 == key) {
            Some(group) => _ = group.1.insert(term.vector),
            None => groups.push((key, [term.vector].into())),
        }
    }
    let words = groups.into_iter().flat_map(|((leap, range, modifiers), wanted)| {
        let atom = atom(leap);
        let ride = ride(&atom, range);
        directions(&atom, &wanted, tiling)
            .into_iter()
            .map(move |letters| format!("{letters}{modifiers}{ride}"))
    });
    let mut words = Vec::from_iter(words);
    for (parts, whole) in [(["W", "F"], "K"), (["R", "B"], "Q")] {
        if let [Some(first), Some(second)] = parts.map(|part| words.iter().position(|word| word == part)) {
            words[first] = whole.to_owned();
            words.remove(second);
        }
    }
    words.join(" ")
}

fn atom(leap: [i32; 2]) -> String {
    let named = ATOMS.iter().find(|atom| atom.1 == leap);
    named.map_or_else(|| format!("({},{})", leap[0], leap[1]), |atom| atom.0.to_owned())
}

fn ride(atom: &str, range: u32) -> String {
    match (atom, range) {
        (_, 1) => atom.to_owned(),
        ("W", UNLIMITED) => "R".to_owned(),
        ("F", UNLIMITED) => "B".to_owned(),
        (_, UNLIMITED) => atom.repeat(2),
        _ => format!("{atom}{range}"),
    }
}

fn modifiers(term: &Term) -> String {
    let is_plain = term.is_quiet && term.captures && !term.takes_en_passant;
    let letters = [
        ('i', term.is_first_move),
        ('m', term.is_quiet && !is_plain),
        ('c', term.captures && !is_plain),
        ('e', term.takes_en_passant),
        ('n', matches!(term.manner, Manner::Lame(_))),
        ('p', term.manner == Manner::Cannon),
        ('g', term.manner == Manner::Grasshopper),
    ];
    letters.into_iter().filter(|letter| letter.1).map(|letter| letter.0).collect()
}

fn steps(text: &str, tiling: Tiling) -> BTreeSet<Vector> {
    parse(text, tiling).into_iter().flatten().map(|term| term.vector).collect()
}

/// Few runs of direction letters that together pick the `wanted` steps of an atom.
fn directions(atom: &str, wanted: &BTreeSet<Vector>, tiling: Tiling) -> Vec<String> {
    let runs = DIRECTIONS.iter().flat_map(|first| {
        DIRECTIONS.iter().flat_map(move |second| DIRECTIONS.map(|third| format!("{first}{second}{third}")))
    });
    let runs = Vec::from_iter(runs.map(|run| (steps(&format!("{run}{atom}"), tiling), run)));
    let (mut left, mut chosen) = (wanted.clone(), Vec::new());
    while let Some((picked, run)) =
        runs.iter().filter(|run| !run.0.is_disjoint(&left)).min_by_key(|(picked, run)| {
            (picked.difference(wanted).count(), left.difference(picked).count(), run.len())
        })
    {
        left.retain(|step| !picked.contains(step));
        chosen.push(run.clone());
    }
    chosen
}
