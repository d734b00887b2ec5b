use std::time::Duration;

use bismar_arena::outside::Go;
use bismar_game::{BySide, Side};
use bismar_input::InputError;

/// The words that `go` knows, but for `searchmoves`.
pub const KEYS: [&str; 11] = [
    "wtime",
    "btime",
    "winc",
    "binc",
    "movestogo",
    "depth",
    "nodes",
    "mate",
    "movetime",
    "infinite",
    "ponder",
];
/// The search prunes, so it may need so many plies more than a mate has.
const MATE_MARGIN: u64 = 6;

/// What `go` allows. With no limit, the search goes on until `stop`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    pub nodes: Option<u64>,
    pub depth: Option<u32>,
    pub time: Option<Duration>,
}

impl Limits {
    /// Side A has White's clock.
    pub fn parse(words: &str, mover: Side) -> Result<Self, InputError> {
        let number = |key: &str| {
            let mut from_key = words.split_whitespace().skip_while(|word| *word != key);
            from_key.next()?;
            let value = from_key.next().and_then(|value| value.parse::<i64>().ok());
            // Some GUIs send a negative time once a flag has fallen.
            Some(
                value
                    .map(|value| value.max(0).cast_unsigned())
                    .ok_or_else(|| InputError::new(format!("`{key}` needs a number"))),
            )
        };
        let time = |key| number(key).transpose().map(|millis| millis.map(Duration::from_millis));
        let (clock, increment) = if mover == Side::A { ("wtime", "winc") } else { ("btime", "binc") };
        let increment = time(increment)?.unwrap_or_default();
        let moves_to_go = number("movestogo").transpose()?.map(|moves| moves.clamp(1, 1000) as u32);
        let share = time(clock)?.and_then(|left| {
            Go::Clock { remaining: BySide::both(left), increment, moves_to_go, mover }.move_time()
        });
        let mate = number("mate").transpose()?.map(|turns| turns.min(100) * 2 + MATE_MARGIN);
        let depth = number("depth").transpose()?.or(mate);
        let limits = Limits {
            nodes: number("nodes").transpose()?,
            depth: depth.map(|depth| depth.try_into().unwrap_or(u32::MAX)),
            time: time("movetime")?.into_iter().chain(share).min(),
        };
        match words.split_whitespace().find(|word| KEYS.contains(word)) {
            Some(word) if limits.is_endless() && !["infinite", "ponder"].contains(&word) => {
                Err(InputError::with_remedy(
                    format!("`go {words}` sets no limit that this engine keeps"),
                    "give depth, nodes, movetime, the mover's clock or infinite",
                ))
            }
            _ => Ok(limits),
        }
    }

    pub fn is_endless(self) -> bool {
        self == Limits::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mover_spends_a_share_of_its_own_clock() {
        let time = |side| Limits::parse("wtime 25000 btime -5 winc 400 binc 400", side).unwrap().time;
        assert_eq!(time(Side::A), Some(Duration::from_millis(1300)));
        assert_eq!(time(Side::B), Some(Duration::ZERO));
        let to_go = |words| Limits::parse(words, Side::A).unwrap().time.unwrap().as_millis();
        assert_eq!([to_go("wtime 6000 movestogo 2"), to_go("wtime 6000 movestogo 59")], [2000, 100]);
    }

    #[test]
    fn only_a_bare_or_infinite_go_is_endless() {
        assert!(["", "infinite"].iter().all(|words| Limits::parse(words, Side::A).unwrap().is_endless()));
        assert!(
            ["movestogo 3", "nodes", "nodes many", "btime 5"].iter().all(|words| Limits::parse(
                words,
                Side::A
            )
            .is_err())
        );
    }
}
