use std::collections::HashMap;
use std::hash::Hash;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use crate::lock;

/// Allows each key a steady rate and a burst, by the generic cell rate algorithm.
pub struct RateLimit<K> {
    interval: Duration,
    burst: Duration,
    /// When each key will have paid for the calls that it has made.
    paid_at: Mutex<HashMap<K, Instant>>,
}

impl<K: Eq + Hash> RateLimit<K> {
    pub fn new(per_second: u32, burst: u32) -> Self {
        let interval = Duration::from_secs(1) / per_second;
        RateLimit { interval, burst: interval * burst, paid_at: Mutex::default() }
    }

    pub fn allows(&self, key: K, now: Instant) -> bool {
        let mut paid_at = lock(&self.paid_at);
        let paid_at = paid_at.entry(key).or_insert(now);
        let next = (*paid_at).max(now) + self.interval;
        let allowed = next <= now + self.burst;
        if allowed {
            *paid_at = next;
        }
        allowed
    }

    /// Whether the next call would be refused.
    pub fn is_spent(&self, key: &K, now: Instant) -> bool {
        lock(&self.paid_at).get(key).is_some_and(|&paid_at| paid_at + self.interval > now + self.burst)
    }

    pub fn forget_idle(&self, now: Instant) {
        lock(&self.paid_at).retain(|_, paid_at| *paid_at > now);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_passes_and_then_only_the_rate() {
        let (limit, start) = (RateLimit::new(10, 5), Instant::now());
        let passed = |key, millis| {
            (0..100).filter(|_| limit.allows(key, start + Duration::from_millis(millis))).count()
        };
        assert_eq!([passed('a', 0), passed('a', 300), passed('b', 300)], [5, 3, 5]);
        assert!(limit.is_spent(&'b', start + Duration::from_millis(399)));
        assert!(!limit.is_spent(&'b', start + Duration::from_millis(400)));
        limit.forget_idle(start + Duration::from_millis(400));
        assert_eq!([passed('a', 400), passed('a', 60_000)], [1, 5]);
    }
}
