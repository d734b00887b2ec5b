//! Gives an XBoard engine a time for each move.
//!
//! The protocol's own `st` counts whole seconds, and engines use anything from a tenth to the whole of it. So the
//! engine is shown a clock for the game instead, which grows while it has used less than its due and shrinks while
//! it has used more. Whatever share of a clock it likes to spend, its mean soon settles at the time asked for.

use std::time::Duration;

/// The clock of an engine that has used just its due, in moves.
const USUAL_CLOCK: f64 = 40.0;
/// By how many moves the clock grows for each move's time that is saved.
const GAIN: f64 = 8.0;
/// Time saved beyond so many moves' worth is lost, so that a run of forced moves buys no long think.
const MOST_SAVED: f64 = 20.0;
/// A busy machine can stall an engine for this long.
const GRACE: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Pace {
    pub due: Duration,
    pub used: Duration,
}

impl Pace {
    pub fn clock(&self, per_move: Duration) -> Duration {
        let saved = (self.due.as_secs_f64() - self.used.as_secs_f64()) / per_move.as_secs_f64().max(0.001);
        per_move.mul_f64((USUAL_CLOCK + GAIN * saved).max(1.0))
    }

    pub fn record(&mut self, per_move: Duration, spent: Duration) {
        self.used += spent;
        self.due = (self.due + per_move).min(self.used + per_move.mul_f64(MOST_SAVED));
    }

    /// Whether it has had so much more than its due that the game is no fair one.
    pub fn is_overdrawn(&self) -> bool {
        self.used > self.due.mul_f64(1.5) + GRACE
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PER_MOVE: Duration = Duration::from_millis(50);

    fn after_sixty_moves(spend: impl Fn(Duration) -> Duration) -> Pace {
        let mut pace = Pace::default();
        (0..60).for_each(|_| pace.record(PER_MOVE, spend(pace.clock(PER_MOVE))));
        pace
    }

    #[test]
    fn thrifty_and_lavish_engines_get_the_same_time() {
        for share in [10, 30, 80] {
            let pace = after_sixty_moves(|clock| clock / share);
            assert!((2700..3300).contains(&pace.used.as_millis()), "1/{share}: {:?}", pace.used);
            assert!(!pace.is_overdrawn());
        }
    }

    #[test]
    fn an_engine_that_ignores_its_clock_is_overdrawn() {
        assert!(after_sixty_moves(|_| 3 * PER_MOVE).is_overdrawn());
    }
}
