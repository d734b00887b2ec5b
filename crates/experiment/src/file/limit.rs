//! What a player may spend on a move, as a file gives it.

use bismar_ticket::{Clock, Limit};

use super::document::Either;
use crate::check::{Fault, check_limit, check_rung_count};

pub(super) fn limits(
    nodes: Option<Either<u64, Vec<u64>>>,
    time: Option<&str>,
    depth: Option<u32>,
) -> Result<Option<Vec<Limit>>, Fault> {
    let both =
        |one, other| Err(Fault::new(other, format_args!("both `{one}` and `{other}` are set"), "keep one"));
    let limits = match (nodes, time, depth) {
        (None, None, None) => return Ok(None),
        (Some(_), Some(_), _) => return both("nodes", "clock"),
        (Some(_), _, Some(_)) => return both("nodes", "depth"),
        (_, Some(_), Some(_)) => return both("clock", "depth"),
        (Some(Either::One(nodes)), ..) => vec![Limit::Nodes(nodes)],
        (Some(Either::Many(ladder)), ..) => ladder.into_iter().map(Limit::Nodes).collect(),
        (.., Some(depth)) => vec![Limit::Depth(depth)],
        (_, Some(text), _) => vec![Limit::Clock(clock(text).ok_or_else(|| {
            let remedy = "write a time for each move, such as \"50ms\", for the game with an increment, such as \"10s+0.1s\", or for so many moves, such as \"40/10\"";
            Fault::new("clock", format_args!("`{text}` is not a clock"), remedy)
        })?)],
    };
    check_rung_count(limits.len())?;
    limits.iter().copied().try_for_each(check_limit)?;
    Ok(Some(limits))
}

fn clock(text: &str) -> Option<Clock> {
    let text = text.to_lowercase();
    let (period, text) = match text.split_once('/') {
        Some((moves, rest)) => (Some(moves.trim().parse().ok()?), rest),
        None => (None, text.as_str()),
    };
    Some(match text.split_once('+').or(period.map(|_| (text, "0"))) {
        Some((base, increment)) => {
            Clock::PerGame { base_millis: millis(base)?, increment_millis: millis(increment)?, period }
        }
        // Other tools read a bare number as the time for a whole game.
        None if text.trim_end().ends_with(char::is_alphabetic) => Clock::PerMove { millis: millis(text)? },
        None => return None,
    })
}

fn millis(text: &str) -> Option<u64> {
    if let Some((minutes, seconds)) = text.split_once(':').filter(|(_, seconds)| !seconds.contains(':')) {
        return minutes.trim().parse::<u64>().ok()?.checked_mul(60_000)?.checked_add(millis(seconds)?);
    }
    let units = [("ms", 1.0), ("s", 1000.0), ("min", 60_000.0), ("", 1000.0)];
    let (number, unit) =
        units.into_iter().find_map(|(name, unit)| Some((text.trim().strip_suffix(name)?, unit)))?;
    let millis = number.trim().parse::<f64>().ok()? * unit;
    (millis >= 0.0).then(|| millis.round() as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clock_is_for_a_move_or_for_a_game_with_an_increment() {
        assert_eq!(clock(" 50 MS"), Some(Clock::PerMove { millis: 50 }));
        assert_eq!(clock("1.5s"), Some(Clock::PerMove { millis: 1500 }));
        assert_eq!(
            clock("10+0.1"),
            Some(Clock::PerGame { base_millis: 10_000, increment_millis: 100, period: None })
        );
        assert_eq!(
            clock("1min + 0s"),
            Some(Clock::PerGame { base_millis: 60_000, increment_millis: 0, period: None })
        );
        for (text, written) in [("40/10", "40/10"), ("40 / 1:30+0.5", "40/90+0.5"), ("2:00+0", "120")] {
            assert_eq!(clock(text).unwrap().to_string(), written);
        }
        for text in ["10", "", "fast", "-1s", "nans", "1+2+3", "40/", "/10", "1/2/3"] {
            assert_eq!(clock(text), None, "{text}");
        }
    }
}
