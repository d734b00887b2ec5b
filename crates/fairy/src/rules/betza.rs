//! Betza notation: terms of modifiers, an atom and a range.

use crate::spec::Tiling;
use crate::square::MAX_LEAP;
use crate::{Fault, Vector};

/// More steps than any ride has, even round a sphere.
pub const UNLIMITED: u32 = 64;

/// One direction of one term, as side A sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Term {
    pub vector: Vector,
    pub range: u32,
    pub is_quiet: bool,
    pub captures: bool,
    pub takes_en_passant: bool,
    pub is_first_move: bool,
    pub manner: Manner,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Manner {
    Free,
    /// It can be blocked on the way: first on so many straight steps, then on so many diagonal ones.
    Lame([(Vector, i32); 2]),
    /// It must jump one piece, and lands anywhere beyond.
    Cannon,
    /// It must jump one piece, and lands just beyond.
    Grasshopper,
}

/// The pairs of neighbouring straight steps, whose sums make every leap. Each turns left, then right.
pub(super) fn corners(tiling: Tiling) -> Vec<(Vector, Vector)> {
    let ring: &[(i32, i32)] = match tiling {
        Tiling::Squares => &[(1, 0), (0, 1), (-1, 0), (0, -1)],
        Tiling::HexColumns => &[(1, 1), (0, 2), (-1, 1), (-1, -1), (0, -2), (1, -1)],
        Tiling::HexRows => &[(1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1), (0, -1)],
    };
    let step = |index: usize| Vector { x: ring[index % ring.len()].0, y: ring[index % ring.len()].1 };
    (0..ring.len()).flat_map(|at| [(step(at), step(at + 1)), (step(at + 1), step(at))]).collect()
}

pub fn parse(text: &str, tiling: Tiling) -> Result<Vec<Term>, Fault> {
    let mut terms = Vec::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let (modifiers, tail) =
            rest.split_at(rest.find(|c: char| !c.is_ascii_lowercase()).unwrap_or(rest.len()));
        let (atoms, range, tail) = read_atom(tail).map_err(|fault| fault.about(format_args!("`{text}`")))?;
        for atom in atoms {
            expand(modifiers, atom, range, tiling, &mut terms)
                .map_err(|fault| fault.about(format_args!("`{text}`")))?;
        }
        rest = tail.trim_start();
    }
    Ok(terms)
}

/// The steps to the squares that share a side or a corner with one, or to the hexagons that share a side.
pub(crate) fn adjacent(tiling: Tiling) -> Vec<Vector> {
    let terms = parse(if tiling == Tiling::Squares { "K" } else { "W" }, tiling).expect("it is an atom");
    terms.into_iter().map(|term| term.vector).collect()
}

type Atom = (i32, i32);

fn read_atom(text: &str) -> Result<(Vec<Atom>, u32, &str), Fault> {
    let remedy = "use W F D N A H C Z G K R B Q, or a leap such as (4,1)";
    let Some(letter) = text.chars().next().filter(|letter| !letter.is_whitespace()) else {
        return Err(Fault::new("a term has no atom", remedy));
    };
    let (name, tail) = text.split_at(if letter == '(' {
        text.find(')').map_or(1, |end| end + 1)
    } else {
        letter.len_utf8()
    });
    let atoms = match letter {
        'W' | 'R' => vec![(1, 0)],
        'F' | 'B' => vec![(1, 1)],
        'K' | 'Q' => vec![(1, 0), (1, 1)],
        'D' => vec![(2, 0)],
        'N' => vec![(2, 1)],
        'A' => vec![(2, 2)],
        'H' => vec![(3, 0)],
        'C' => vec![(3, 1)],
        'Z' => vec![(3, 2)],
        'G' => vec![(3, 3)],
        '(' => vec![read_leap(name)?],
        'L' | 'J' => {
            let message = format_args!("programs disagree on what `{letter}` means");
            return Err(Fault::new(message, "write C for the camel and Z for the zebra"));
        }
        _ => return Err(Fault::new(format_args!("`{letter}` is not an atom"), remedy)),
    };
    let digits = tail.find(|c: char| !c.is_ascii_digit()).unwrap_or(tail.len());
    Ok(match (tail[..digits].parse::<u32>(), tail.strip_prefix(name)) {
        (Ok(range @ 1..UNLIMITED), _) => (atoms, range, &tail[digits..]),
        _ if digits > 0 => (atoms, UNLIMITED, &tail[digits..]),
        (_, Some(tail)) => (atoms, UNLIMITED, tail),
        _ => (atoms, if "RBQ".contains(letter) { UNLIMITED } else { 1 }, tail),
    })
}

fn read_leap(name: &str) -> Result<Atom, Fault> {
    let number = |text: &str| text.trim().parse::<u8>().ok().map(i32::from);
    let pair =
        name.trim_matches(['(', ')']).split_once(',').and_then(|(x, y)| Some((number(x)?, number(y)?)));
    let leap = pair.map(|(x, y)| (x.max(y), x.min(y))).filter(|&(long, _)| long > 0);
    leap.ok_or_else(|| Fault::new(format_args!("`{name}` is not a leap"), "write two numbers, such as (4,1)"))
}

fn expand(
    modifiers: &str,
    (long, short): Atom,
    range: u32,
    tiling: Tiling,
    terms: &mut Vec<Term>,
) -> Result<(), Fault> {
    if let Some(unknown) = modifiers.chars().find(|&letter| !"fblrvshmcepgni".contains(letter)) {
        let remedy =
            "use the directions f b l r v s h and the modifiers m c e p g n i; other moves are `powers`";
        return Err(Fault::new(format_args!("`{unknown}` is not a modifier that Bismar knows"), remedy));
    }
    let has = |letter: char| modifiers.contains(letter);
    if ['p', 'g', 'n'].into_iter().filter(|&letter| has(letter)).count() > 1 {
        return Err(Fault::new("a term has more than one of p, g and n", "write a term for each"));
    }
    let directions: Vec<u8> = modifiers.bytes().filter(|letter| b"fblrvsh".contains(letter)).collect();
    let mut is_used = false;
    for (index, (straight, aside)) in corners(tiling).into_iter().enumerate() {
        let vector = straight * long + aside * short;
        if vector.length() > MAX_LEAP as u32 {
            return Err(Fault::new(
                format_args!("the leap ({long},{short}) is too long"),
                format_args!("a leap may span {MAX_LEAP} files or ranks"),
            ));
        }
        let is_wanted = match tiling {
            Tiling::Squares => on_squares(&directions, vector, index % 2 == 0),
            _ => on_hexagons(&directions, vector, tiling),
        };
        let manner = if has('p') {
            Manner::Cannon
        } else if has('g') {
            Manner::Grasshopper
        } else if has('n') && long > 1 {
            let legs = [(straight, long - short), (straight + aside, short)];
            Manner::Lame(legs.map(|leg| if leg.1 == 0 { (Vector::default(), 0) } else { leg }))
        } else {
            Manner::Free
        };
        let is_either = !has('m') && !has('c') && !has('e');
        let (is_quiet, captures) = (is_either || has('m'), is_either || has('c'));
        let term = Term {
            vector,
            range,
            is_quiet,
            captures,
            takes_en_passant: has('e'),
            is_first_move: has('i'),
            manner,
        };
        is_used |= is_wanted;
        if is_wanted && !terms.contains(&term) {
            terms.push(term);
        }
    }
    if has('e') && !has('c') {
        return Err(Fault::new("a piece takes en passant only where it captures", "write `ce`"));
    }
    if is_used {
        Ok(())
    } else {
        Err(Fault::new(format_args!("`{modifiers}` leaves no direction"), "change those letters"))
    }
}

/// Whether a vector lies in the half of the plane, or off the axis, that a letter names.
fn is_towards(letter: u8, Vector { x, y }: Vector) -> bool {
    match letter {
        b'f' => y > 0,
        b'b' => y < 0,
        b'l' => x < 0,
        b'r' => x > 0,
        b'v' => y != 0,
        _ => x != 0,
    }
}

fn is_vertical(letter: u8) -> bool {
    b"fbv".contains(&letter)
}

/// Letters add up, but off the orthogonals two can narrow each other: `flF`, `fsN`, `fhN`, `hrN`.
fn on_squares(mut letters: &[u8], vector: Vector, turns_left: bool) -> bool {
    let is_orthogonal = vector.x == 0 || vector.y == 0;
    let is_most = |letter: u8| {
        let (along, across) = if is_vertical(letter) { (vector.y, vector.x) } else { (vector.x, vector.y) };
        is_towards(letter, vector) && along.abs() >= across.abs()
    };
    let mut is_wanted = letters.is_empty();
    while !letters.is_empty() {
        let (matches, used) = match *letters {
            [b'h', hand @ (b'l' | b'r'), ..] => (is_orthogonal || turns_left == (hand == b'l'), 2),
            [b'h', ..] => (false, 1),
            [half, b'h', ..] => (is_towards(half, vector), 2),
            [half, pair, ..] if !is_orthogonal && is_vertical(half) != is_vertical(pair) => {
                (is_towards(half, vector) && is_most(pair), 2)
            }
            [letter, again, ..] if letter == again => (is_most(letter), 2),
            _ => (is_most(letters[0]), 1),
        };
        (is_wanted, letters) = (is_wanted || matches, &letters[used..]);
    }
    is_wanted
}

/// Every letter narrows the choice, as the eye sees the board: `fsF` is the two wide forward diagonals.
fn on_hexagons(letters: &[u8], vector: Vector, tiling: Tiling) -> bool {
    let Vector { x, y } = vector;
    let (seen, across, along) = match tiling {
        Tiling::HexRows => (Vector { x: 2 * x - y, y }, (2 * x - y).pow(2), 3 * y * y),
        _ => (vector, 3 * x * x, y * y),
    };
    letters.iter().all(|&letter| match letter {
        b'v' => along > across,
        b's' => across > along,
        b'h' => true,
        _ => is_towards(letter, seen),
    })
}
