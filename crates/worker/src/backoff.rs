use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use bismar_game::Random;

const SHORTEST: Duration = Duration::from_millis(100);
const LONGEST: Duration = Duration::from_secs(8);

/// Pauses between attempts. They double up to a cap, and are random so that a fleet does not return as one.
pub struct Backoff {
    ceiling: Duration,
    random: Random,
}

impl Default for Backoff {
    fn default() -> Self {
        Backoff { ceiling: SHORTEST, random: Random::new(RandomState::new().hash_one(())) }
    }
}

impl Backoff {
    pub fn next_pause(&mut self) -> Duration {
        let pause = self.ceiling.mul_f64(0.5 + self.random.unit() / 2.0);
        self.ceiling = LONGEST.min(self.ceiling * 2);
        pause
    }

    pub async fn wait(&mut self) {
        tokio::time::sleep(self.next_pause()).await;
    }

    pub fn reset(&mut self) {
        self.ceiling = SHORTEST;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pauses(backoff: &mut Backoff) -> Vec<Duration> {
        (0..100).map(|_| backoff.next_pause()).collect()
    }

    #[test]
    fn pauses_grow_to_a_cap_and_differ_between_workers() {
        let mut backoff = Backoff::default();
        let first = pauses(&mut backoff);
        assert!(first[0] <= SHORTEST);
        assert!(first[10..].iter().all(|pause| (LONGEST / 2..=LONGEST).contains(pause)));
        assert_ne!(first, pauses(&mut Backoff::default()));
        backoff.reset();
        assert!(backoff.next_pause() <= SHORTEST);
    }
}
