//! Figures and lists for people.

use std::collections::BTreeSet;

/// With thousands set apart: `12,345`.
pub fn count(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", count(number / 1000), number % 1000),
    }
}

/// `1 game`, `2 games`.
pub fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}

/// `1 ply`, `2 plies`. To a chess player a move is two.
pub fn plies(number: u64) -> String {
    format!("{} {}", count(number), if number == 1 { "ply" } else { "plies" })
}

/// Whole percent, but that only nothing is 0% and only everything is 100%.
pub fn percent(share: f64) -> String {
    match (share * 100.0).round() {
        0.0 if share > 0.0 => "<1%".to_owned(),
        100.0 if share < 1.0 => ">99%".to_owned(),
        whole => format!("{whole}%"),
    }
}

pub(crate) fn share(part: u64, whole: u64) -> String {
    if whole == 0 { "–".to_owned() } else { percent(part as f64 / whole as f64) }
}

/// `41–52%`.
pub(crate) fn range(lower: f64, upper: f64) -> String {
    let [lower, upper] = outward(lower, upper);
    format!("{lower}–{upper}%")
}

/// `between 41% and 52%`.
pub(crate) fn between(lower: f64, upper: f64) -> String {
    let [lower, upper] = outward(lower, upper);
    format!("between {lower}% and {upper}%")
}

/// Bounds in percent, rounded away from each other so that they claim no more than was shown.
fn outward(lower: f64, upper: f64) -> [String; 2] {
    let (digits, scale) = if upper - lower < 0.15 { (1, 10.0) } else { (0, 1.0) };
    let [lower, upper] = [lower, upper].map(|bound| (bound * 100.0 * scale * 1e6).round() / 1e6);
    [lower.floor(), upper.ceil()].map(|bound| format!("{:.digits$}", bound / scale))
}

/// A whole number with its sign.
pub(crate) fn signed(value: f64) -> String {
    match value.round() as i64 {
        0 => "0".to_owned(),
        whole => format!("{}{}", if whole > 0 { '+' } else { '−' }, count(whole.unsigned_abs())),
    }
}

/// Elo is reported up to about ±1,200, where a score is taken as 0.1% or 99.9%. A bound there is no bound.
pub(crate) const ELO_LIMIT: f64 = 1199.0;

pub(crate) fn elo(value: f64) -> String {
    let bound = if value >= ELO_LIMIT {
        "at least "
    } else if value <= -ELO_LIMIT {
        "at most "
    } else {
        ""
    };
    format!("{bound}{}", signed(value))
}

/// The day in UTC, as `2027-01-31`, of a time in seconds since 1970. Zero stands for an unknown time.
pub fn date(seconds: i64) -> Option<String> {
    let time = time::OffsetDateTime::from_unix_timestamp(seconds).ok().filter(|_| seconds > 0)?;
    Some(time.date().to_string())
}

pub fn duration(seconds: f64) -> String {
    match seconds {
        ..9.95 => format!("{seconds:.1} s"),
        ..90.0 => format!("{seconds:.0} s"),
        ..5400.0 => format!("{:.0} min", seconds / 60.0),
        ..172_800.0 => format!("{:.1} h", seconds / 3600.0),
        _ => counted((seconds / 86_400.0).round() as u64, "day"),
    }
}

/// `A, B and C`. Past `most` items, the rest are only counted.
pub(crate) fn list(items: &[impl AsRef<str>], most: usize) -> String {
    let mut items: Vec<String> = items.iter().map(|item| item.as_ref().to_owned()).collect();
    if items.len() > most {
        let others = items.split_off(most - 1).len();
        items.push(counted(others as u64, "other"));
    }
    match items.as_slice() {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => items.concat(),
    }
}

/// A share in percentage points, without the noise of binary fractions.
pub(crate) fn points(share: f64) -> f64 {
    (share * 1e8).round() / 1e6
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

pub(crate) fn in_order(items: impl Iterator<Item = String>) -> Vec<String> {
    let mut seen = BTreeSet::new();
    items.filter(|item| seen.insert(item.clone())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_interval_is_never_shown_narrower_than_it_is() {
        assert_eq!(range(0.4999, 0.5501), "49.9–55.1%");
        assert_eq!(range(0.45, 0.55), "45.0–55.0%");
        assert_eq!(between(0.299, 0.571), "between 29% and 58%");
    }

    #[test]
    fn a_rare_thing_is_not_rounded_away() {
        assert_eq!([0.0, 0.001, 0.504, 0.999, 1.0].map(percent), ["0%", "<1%", "50%", ">99%", "100%"]);
    }

    #[test]
    fn numbers_and_lists_read_naturally() {
        assert_eq!(counted(1_002_030, "game"), "1,002,030 games");
        assert_eq!([-0.4, -1200.0, 35.5].map(signed), ["0", "−1,200", "+36"]);
        assert_eq!([1199.8, -1199.8, 35.0].map(elo), ["at least +1,200", "at most −1,200", "+35"]);
        assert_eq!(list(&["A"], 3), "A");
        assert_eq!(list(&["A", "B", "C"], 3), "A, B and C");
        assert_eq!(list(&["A", "B", "C", "D"], 3), "A, B and 2 others");
    }
}
