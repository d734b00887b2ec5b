//! The players' limits in one game, and the time that each has left.

use std::time::Duration;

use bismar_game::{BySide, Side};
use bismar_ticket::{Clock, Limit};

use crate::outside::Go;

pub(crate) struct Clocks {
    limits: BySide<Option<Limit>>,
    remaining: BySide<Duration>,
    /// The opening's count too, since an XBoard engine tells the end of a period by the move number.
    moves: BySide<u32>,
}

impl Clocks {
    pub fn new(limits: BySide<Option<Limit>>) -> Clocks {
        let remaining = BySide::from_fn(|side| match limits[side] {
            Some(Limit::Clock(Clock::PerGame { base_millis, .. })) => Duration::from_millis(base_millis),
            _ => Duration::ZERO,
        });
        Clocks { limits, remaining, moves: BySide::both(0) }
    }

    pub fn count_opening_move(&mut self, mover: Side) {
        self.moves[mover] += 1;
    }

    pub fn go(&self, mover: Side) -> Go {
        match self.limits[mover] {
            None => Go::Nodes(0),
            Some(Limit::Nodes(nodes)) => Go::Nodes(nodes),
            Some(Limit::Depth(depth)) => Go::Depth(depth),
            Some(Limit::Clock(Clock::PerMove { millis })) => Go::MoveTime(Duration::from_millis(millis)),
            Some(Limit::Clock(Clock::PerGame { increment_millis, period, .. })) => Go::Clock {
                remaining: self.remaining,
                increment: Duration::from_millis(increment_millis),
                moves_to_go: period.map(|period| period - self.moves[mover] % period),
                mover,
            },
        }
    }

    /// Charges a move. The error tells of a loss on time.
    pub fn charge(&mut self, mover: Side, spent: Duration) -> Result<(), String> {
        self.moves[mover] += 1;
        let Some(Limit::Clock(Clock::PerGame { base_millis, increment_millis, period })) = self.limits[mover]
        else {
            return Ok(());
        };
        let had = self.remaining[mover];
        let overrun = || format!("it took {} ms with {} ms left", spent.as_millis(), had.as_millis());
        let ends_period = period.is_some_and(|period| self.moves[mover].is_multiple_of(period));
        let added = Duration::from_millis(increment_millis + if ends_period { base_millis } else { 0 });
        self.remaining[mover] = had.checked_sub(spent).ok_or_else(overrun)?.saturating_add(added);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_period_counts_down_and_then_adds_its_time_again() {
        let clock = Clock::PerGame { base_millis: 1000, increment_millis: 10, period: Some(3) };
        let mut clocks = Clocks::new(BySide::both(Some(Limit::Clock(clock))));
        clocks.count_opening_move(Side::A);
        let shown = [300, 300, 5].map(|millis| {
            let Go::Clock { remaining, moves_to_go, .. } = clocks.go(Side::A) else { panic!() };
            clocks.charge(Side::A, Duration::from_millis(millis)).unwrap();
            (remaining.a.as_millis(), moves_to_go.unwrap())
        });
        assert_eq!(shown, [(1000, 2), (710, 1), (1420, 3)]);
        assert_eq!(
            clocks.charge(Side::B, Duration::from_millis(1001)).unwrap_err(),
            "it took 1001 ms with 1000 ms left"
        );
    }
}
