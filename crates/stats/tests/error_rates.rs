//! Seeded simulations of how often a test is wrong, when it is checked after every observation.

use bismar_game::Random;
use bismar_stats::balance::{Evidence, Verdict};
use bismar_stats::elo::Estimate;
use bismar_stats::sprt::{Decision, Sprt};

fn draw(random: &mut Random, chances: &[f64]) -> usize {
    let mut left = random.unit();
    let passed = chances.iter().take_while(|&chance| {
        left -= chance;
        left >= 0.0
    });
    passed.count().min(chances.len() - 1)
}

/// The share of `runs` in which the first answer is `wanted`.
fn share<T: PartialEq>(
    runs: u32,
    chances: &[f64],
    wanted: &[T],
    answer: impl Fn(&[u64]) -> Option<T>,
) -> f64 {
    let mut random = Random::new(2026);
    let mut run = || {
        let mut counts = vec![0; chances.len()];
        loop {
            counts[draw(&mut random, chances)] += 1;
            if let Some(answer) = answer(&counts) {
                return answer;
            }
        }
    };
    (0..runs).filter(|_| wanted.contains(&run())).count() as f64 / f64::from(runs)
}

fn verdicts(score: f64, wanted: &[Verdict]) -> f64 {
    let verdict =
        |counts: &[u64]| Some(Evidence::new(counts).verdict(0.05, 0.1)).filter(|v| *v != Verdict::Undecided);
    share(400, &[0.95 - score, 0.1, score - 0.05], wanted, verdict)
}

#[test]
fn a_fair_game_is_seldom_said_to_favour_a_side() {
    let wrong = verdicts(0.5, &[Verdict::FavoursA, Verdict::FavoursB]);
    assert!(wrong > 0.0 && wrong <= 0.05, "{wrong}");
}

#[test]
fn a_game_just_past_the_margin_is_seldom_called_balanced() {
    assert!(verdicts(0.601, &[Verdict::Balanced, Verdict::FavoursB]) <= 0.025);
    assert!(verdicts(0.399, &[Verdict::FavoursB]) >= 0.975);
}

/// The chances of a pair's five scores, where one side wins `0.7 ± edge` of the games and none is drawn.
fn lopsided_pair(edge: f64) -> [f64; 5] {
    let (strong, weak) = (0.7 + edge, 0.3 + edge);
    [(1.0 - strong) * (1.0 - weak), 0.0, strong * (1.0 - weak) + weak * (1.0 - strong), 0.0, strong * weak]
}

#[test]
fn the_sprt_errs_about_as_often_as_it_promises() {
    let better = lopsided_pair(0.1);
    let nelo = Estimate::new(&better.map(|chance| (chance * 1e9) as u64)).nelo;
    let sprt = Sprt::new(0.0, nelo);
    let decide =
        |counts: &[u64]| Some(sprt.decide(counts)).filter(|decision| *decision != Decision::Undecided);
    let false_passes = share(600, &lopsided_pair(0.0), &[Decision::Passed], decide);
    let false_failures = share(600, &better, &[Decision::Failed], decide);
    for rate in [false_passes, false_failures] {
        assert!((0.02..0.07).contains(&rate), "{false_passes} and {false_failures} at {nelo}");
    }
}
