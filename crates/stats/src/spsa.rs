//! The gains of simultaneous perturbation stochastic approximation (Spall, 1998), set by their final
//! values as Fishtest sets them.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Schedule {
    pub pairs: u64,
    /// The share of the run by which the decay of the step is delayed.
    pub a_ratio: f64,
    pub alpha: f64,
    pub gamma: f64,
}

/// What one pair's gains are, as multiples of those of the last pair.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gains {
    perturbation: f64,
    rate: f64,
}

impl Schedule {
    /// With Spall's exponents.
    pub const fn new(pairs: u64) -> Self {
        Schedule { pairs, a_ratio: 0.1, alpha: 0.602, gamma: 0.101 }
    }

    /// The gains of pair `k`, counting from 1.
    pub fn gains(&self, k: u64) -> Gains {
        let (last, k) = (self.pairs as f64, k as f64);
        let delay = libm::floor(self.a_ratio * last);
        Gains {
            perturbation: libm::pow(last / k, self.gamma),
            rate: libm::pow((delay + last) / (delay + k), self.alpha),
        }
    }
}

impl Gains {
    /// How far each of the two players is from the current value.
    pub fn perturbation(self, c_end: f64) -> f64 {
        c_end * self.perturbation
    }

    /// How far the value moves for each net win.
    pub fn step(self, c_end: f64, r_end: f64) -> f64 {
        r_end * c_end * self.rate / self.perturbation
    }
}
