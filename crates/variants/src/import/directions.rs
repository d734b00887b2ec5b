//! What the direction letters of a Betza term mean to Fairy-Stockfish, which pairs them in a way of its own.

const VERTICAL: &str = "fbvh";
const HORIZONTAL: &str = "rlsh";

/// The eight leaps of an oblique atom. For each: the pairs of letters that select it, and our letters for it when
/// the atom is oblique, diagonal and orthogonal.
const LEAPS: [(&str, [&str; 3]); 8] = [
    ("ff vv lf lv fh lh hl", ["lf", "fl", "f"]),
    ("ff vv rf rv fh rh hr", ["rf", "fr", "f"]),
    ("bb vv lb lv bh lh hr", ["lb", "bl", "b"]),
    ("bb vv rb rv bh rh hl", ["rb", "br", "b"]),
    ("ll ss fl fs fh lh hr", ["fl", "fl", "l"]),
    ("ll ss bl bs bh lh hl", ["bl", "bl", "l"]),
    ("rr ss fr fs fh rh hl", ["fr", "fr", "r"]),
    ("rr ss br bs bh rh hr", ["br", "br", "r"]),
];

/// Our direction letters for the same moves of one atom, or None if it has no moves. `is_half` says that the atom
/// is the straight or the diagonal half of a `K` or a `Q`.
pub fn ours(modifiers: &str, atom: char, is_half: bool) -> Option<String> {
    let shape = if "WDHR".contains(atom) { 2 } else { usize::from("FAGB".contains(atom)) };
    let mut pairs = pairs(modifiers);
    if shape == 2 && !is_half {
        pairs = pairs.iter().flatten().map(|&letter| [letter; 2]).collect();
    }
    if pairs.is_empty() {
        return Some(String::new());
    }
    let selects = |list: &str| pairs.iter().any(|pair| list.split(' ').any(|known| known.chars().eq(*pair)));
    let mut chosen: Vec<&str> = Vec::new();
    for (_, letters) in LEAPS.iter().filter(|(list, _)| selects(list)) {
        chosen.extend((!chosen.contains(&letters[shape])).then_some(letters[shape]));
    }
    let letters = chosen.concat();
    let short = [("lfrf", "ff"), ("flfr", "f"), ("blbr", "b")].into_iter().find(|(long, _)| *long == letters);
    match short {
        Some((_, short)) if (shape == 0) == (short == "ff") => Some(short.to_owned()),
        _ => Some(letters).filter(|letters| !letters.is_empty()),
    }
}

/// A letter joins the next if that is the same or lies across it. Otherwise it stands for itself twice.
fn pairs(modifiers: &str) -> Vec<[char; 2]> {
    let (mut letters, mut pairs) = (modifiers.chars().peekable(), Vec::new());
    while let Some(first) = letters.next() {
        let crosses = |one: char, other: char| VERTICAL.contains(one) && HORIZONTAL.contains(other);
        if is_direction(first) {
            let second =
                letters.next_if(|&next| next == first || crosses(first, next) || crosses(next, first));
            pairs.push([first, second.unwrap_or(first)]);
        }
    }
    pairs
}

pub fn is_direction(letter: char) -> bool {
    VERTICAL.contains(letter) || HORIZONTAL.contains(letter)
}
