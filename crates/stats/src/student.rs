//! Student's t distribution. It is written out because a verdict needs the same bits on every machine.

use std::f64::consts::FRAC_PI_2;

const BISECTIONS: u32 = 50;

/// The `t` that is exceeded, to either side, with the chance `alpha`.
pub(crate) fn critical_value(freedom: usize, alpha: f64) -> f64 {
    let (mut low, mut high) = (0.0, FRAC_PI_2);
    for _ in 0..BISECTIONS {
        let middle = f64::midpoint(low, high);
        if central_share(freedom, middle) < 1.0 - alpha { low = middle } else { high = middle }
    }
    libm::sqrt(freedom as f64) * libm::tan(high)
}

/// The chance that `|t|` is under `sqrt(freedom) * tan(angle)`, which has a finite series in the angle's cosine.
fn central_share(freedom: usize, angle: f64) -> f64 {
    let (sine, cosine) = libm::sincos(angle);
    let is_odd = freedom % 2 == 1;
    let (mut term, mut sum) = (if is_odd { cosine } else { 1.0 }, 0.0);
    for power in (freedom % 2..freedom - 1).step_by(2) {
        sum += term;
        term *= cosine * cosine * (power + 1) as f64 / (power + 2) as f64;
    }
    if is_odd { (angle + sine * sum) / FRAC_PI_2 } else { sine * sum }
}

#[cfg(test)]
mod tests {
    use super::critical_value;

    #[test]
    fn agrees_with_the_printed_tables() {
        let table =
            [(1, 0.05, 12.706), (2, 0.05, 4.303), (7, 0.05, 2.365), (7, 0.01, 3.499), (30, 0.05, 2.042)];
        for (freedom, alpha, value) in table {
            assert!((critical_value(freedom, alpha) - value).abs() < 1e-3, "{freedom} at {alpha}");
        }
    }
}
