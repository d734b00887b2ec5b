//! Cases that can be worked out by hand.

use bismar_stats::balance::{Evidence, Verdict, log_wealth};
use bismar_stats::elo::{self, Estimate};
use bismar_stats::ladder::{Summary, summarise};
use bismar_stats::race::{self, Runner, Standing};
use bismar_stats::sprt::{Model, Sprt};
use bismar_stats::spsa::Schedule;
use bismar_stats::{Interval, score};

fn interval(lower: f64, upper: f64) -> Interval {
    Interval { lower, upper }
}

fn near(one: f64, other: f64) -> bool {
    (one - other).abs() < 1e-9
}

#[test]
fn one_win_pays_the_mean_stake() {
    assert!(near(log_wealth(&[0, 0, 1], 0.5), (1.0 + 255.0 / 256.0 / 8.0_f64).ln()));
    assert!(near(log_wealth(&[0, 9, 0], 0.5), 0.0));
    assert_eq!(Evidence::new(&[0, 0, 0]).interval(0.05), interval(0.0, 1.0));
    assert_eq!((score(&[1, 1, 2]), score(&[0; 5])), (Some(0.625), None));
}

#[test]
fn the_quick_verdict_agrees_with_the_interval() {
    for losses in (0..600).step_by(37) {
        for wins in (0..600).step_by(41) {
            let evidence = Evidence::new(&[losses, 50, wins]);
            let expected = match evidence.interval(0.05) {
                Interval { lower: 0.4.., upper: ..=0.6 } => Verdict::Balanced,
                Interval { lower: 0.5.., .. } => Verdict::FavoursA,
                Interval { upper: ..=0.5, .. } => Verdict::FavoursB,
                _ => Verdict::Undecided,
            };
            assert_eq!(evidence.verdict(0.05, 0.1), expected, "{losses} and {wins}");
        }
    }
}

#[test]
fn unresolved_games_count_against_each_bound() {
    let bounds = Evidence::with_unresolved(&[40, 10, 50], 7).interval(0.05);
    assert_eq!(bounds.lower, Evidence::new(&[47, 10, 50]).interval(0.05).lower);
    assert_eq!(bounds.upper, Evidence::new(&[40, 10, 57]).interval(0.05).upper);
}

#[test]
fn a_ladder_is_summarised_by_the_first_rule_that_holds() {
    let (for_a, far_a) = ((interval(0.52, 0.7), Verdict::FavoursA), (interval(0.8, 0.9), Verdict::FavoursA));
    let (for_b, fair) = ((interval(0.2, 0.5), Verdict::FavoursB), (interval(0.46, 0.54), Verdict::Balanced));
    assert_eq!(summarise(&[for_a, fair, for_b]), Summary::Flips);
    assert_eq!(summarise(&[for_a, far_a]), Summary::StrengthDependent);
    assert_eq!(summarise(&[for_a, for_a]), Summary::FavoursAOnAllRungs);
    assert_eq!(summarise(&[for_b]), Summary::FavoursBOnAllRungs);
    assert_eq!(summarise(&[fair, fair]), Summary::BalancedOnAllRungs);
    assert_eq!(summarise(&[fair, for_a]), Summary::Undecided);
}

#[test]
fn a_runner_with_many_draws_eliminates_nobody() {
    let runner = |lower, upper, may_lead| Runner { interval: interval(lower, upper), may_lead };
    let mut runners = [runner(0.49, 0.51, true), runner(0.55, 0.65, true), runner(0.7, 0.8, true)];
    assert_eq!(
        race::judge(&runners, 0.02),
        Standing { leader: Some(0), eliminated: vec![1, 2], concluded: true }
    );
    runners[0].may_lead = false;
    assert_eq!(
        race::judge(&runners, 0.02),
        Standing { leader: Some(1), eliminated: vec![2], concluded: false }
    );
    assert_eq!(race::judge(&runners[..1], 0.02), Standing::default());
}

#[test]
fn drawish_needs_more_than_a_high_share() {
    assert!(!race::draws_are_few([4, 12, 4], 0.5) && !race::is_drawish([4, 12, 4], 0.5, 0.05));
    assert!(race::is_drawish([400, 1200, 400], 0.5, 0.05));
    assert!(race::draws_are_few([0, 500, 0], 1.0) && !race::is_drawish([0, 500, 0], 1.0, 0.05));
}

#[test]
fn elo_is_logistic_and_normalized_elo_counts_deviations() {
    assert!(near(elo::from_score(10.0 / 11.0), 400.0) && near(elo::to_score(-400.0), 1.0 / 11.0));
    let estimate = Estimate::new(&[10, 20, 70]);
    assert!(near(estimate.nelo, 0.3 / 0.11_f64.sqrt() * 800.0 / 10.0_f64.ln()));
    assert!(Estimate::suits(&[0, 5, 20, 5, 0]) && !Estimate::suits(&[0, 0, 0, 1, 99]));
}

#[test]
fn without_draws_the_logistic_llr_is_walds() {
    let (sprt, win) = (Sprt { model: Model::Logistic, ..Sprt::new(0.0, 30.0) }, elo::to_score(30.0));
    let wald = 600.0 * (2.0 * win).ln() + 400.0 * (2.0 - 2.0 * win).ln();
    assert!((sprt.llr(&[400, 0, 600]) - wald).abs() < 1e-4);
    assert!(near(sprt.bounds()[1], 19.0_f64.ln()));
}

#[test]
fn the_llr_has_the_right_sign_for_extreme_counts_and_bounds() {
    for sprt in [Sprt::new(-100.0, 100.0), Sprt { model: Model::Logistic, ..Sprt::new(-1000.0, 1000.0) }] {
        for count in [1, 1000, 1_000_000_000] {
            let [losing, winning] =
                [[count, 0, 0, 0, 0], [0, 0, 0, count, 0]].map(|counts| sprt.llr(&counts));
            assert!(
                losing < 0.0 && losing.is_finite() && winning > 0.0 && winning.is_finite(),
                "{sprt:?} {count}"
            );
        }
    }
}

#[test]
fn spsa_ends_on_its_final_gains() {
    let schedule = Schedule::new(1000);
    let (first, last) = (schedule.gains(1), schedule.gains(1000));
    assert!(near(last.perturbation(4.0), 4.0) && near(last.step(4.0, 0.002), 0.008));
    assert!(near(first.perturbation(4.0), 4.0 * 1000.0_f64.powf(0.101)));
}
