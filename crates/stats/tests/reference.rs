//! Every row of the reference tables, which other programs computed.

use bismar_stats::balance::{Evidence, Verdict, log_wealth};
use bismar_stats::elo::{self, Estimate};
use bismar_stats::race::{self, Runner};
use bismar_stats::sprt::{Model, Sprt};
use bismar_stats::spsa::Schedule;
use bismar_test_support::{Row, reference_table};

fn rows(table: &str) -> Vec<Row> {
    reference_table(&format!("stats/{table}.tsv")).unwrap()
}

fn list<T: std::str::FromStr<Err: std::fmt::Debug>>(text: &str) -> Vec<T> {
    text.split(',').filter(|item| *item != "-").map(|item| item.parse().unwrap()).collect()
}

fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

#[track_caller]
fn assert_near(got: f64, row: &Row, column: &str, tolerance: f64) {
    let want = number(row, column);
    assert!((got - want).abs() <= tolerance * want.abs().max(1.0), "{column} is {got} for {row:?}");
}

fn verdict(row: &Row) -> Verdict {
    serde_json::from_value(row["verdict"].as_str().into()).unwrap()
}

#[test]
fn balance() {
    for row in rows("balance") {
        let counts: Vec<u64> = list(&row["counts"]);
        let reversed: Vec<u64> = counts.iter().rev().copied().collect();
        assert_near(log_wealth(&counts, 0.5), &row, "log_k_a", 1e-8);
        assert_near(log_wealth(&reversed, 0.5), &row, "log_k_b", 1e-8);
        let (evidence, alpha) = (Evidence::new(&counts), number(&row, "alpha"));
        assert_near(evidence.interval(alpha).lower, &row, "lower", 1e-8);
        assert_near(evidence.interval(alpha).upper, &row, "upper", 1e-8);
        assert_eq!(evidence.verdict(alpha, number(&row, "margin")), verdict(&row), "{row:?}");
    }
}

#[test]
fn balance_stream() {
    for row in rows("balance-stream") {
        let (mut counts, mut reached) = ([0; 3], Verdict::Undecided);
        for result in row["results"].chars() {
            counts["LDW".find(result).unwrap()] += 1;
            reached = Evidence::new(&counts).verdict(number(&row, "alpha"), number(&row, "margin"));
            if reached != Verdict::Undecided {
                break;
            }
        }
        assert_eq!((reached, counts.to_vec()), (verdict(&row), list(&row["counts"])));
    }
}

#[test]
fn race() {
    for row in rows("race") {
        let arms: Vec<Vec<u64>> = row["arms"].split(';').map(list).collect();
        let level = number(&row, "alpha") / arms.len() as f64;
        let runner =
            |counts: &Vec<u64>| Runner { interval: Evidence::new(counts).interval(level), may_lead: true };
        let runners: Vec<Runner> = arms.iter().map(runner).collect();
        let (least, most): (Vec<f64>, Vec<f64>) = (list(&row["imbalance_lo"]), list(&row["imbalance_hi"]));
        for (index, Runner { interval, .. }) in runners.iter().enumerate() {
            assert!((interval.least_imbalance() - least[index]).abs() < 1e-8, "{row:?}");
            assert!((interval.most_imbalance() - most[index]).abs() < 1e-8, "{row:?}");
        }
        let standing = race::judge(&runners, number(&row, "epsilon"));
        assert_eq!(standing.leader, row["leader"].parse().ok(), "{row:?}");
        assert_eq!(standing.eliminated, list::<usize>(&row["eliminated"]), "{row:?}");
        assert_eq!(standing.concluded, row["stop"] == "1", "{row:?}");
    }
}

#[test]
fn gsprt() {
    for row in rows("gsprt") {
        let (counts, sprt) = (list(&row["counts"]), Sprt::new(number(&row, "elo0"), number(&row, "elo1")));
        assert_near(sprt.llr(&counts), &row, "llr_normalized", 1e-6);
        assert_near(Sprt { model: Model::Logistic, ..sprt }.llr(&counts), &row, "llr_logistic", 1e-6);
    }
}

#[test]
fn elo() {
    for row in rows("elo") {
        let estimate = Estimate::new(&list(&row["counts"]));
        let [lower, upper] = [estimate.interval.lower, estimate.interval.upper].map(elo::from_score);
        let columns = [
            ("score", estimate.score),
            ("elo", elo::from_score(estimate.score)),
            ("elo_lo", lower),
            ("elo_hi", upper),
            ("elo95", estimate.elo95()),
            ("nelo", estimate.nelo),
            ("nelo95", estimate.nelo95),
            ("los", estimate.los),
        ];
        columns.into_iter().for_each(|(column, got)| assert_near(got, &row, column, 1e-6));
    }
}

#[test]
fn spsa() {
    for row in rows("spsa") {
        let [a_ratio, alpha, gamma, c_end, r_end] =
            ["a_ratio", "alpha", "gamma", "c_end", "r_end"].map(|c| number(&row, c));
        let schedule = Schedule { pairs: row["n_iter"].parse().unwrap(), a_ratio, alpha, gamma };
        let gains = schedule.gains(row["k"].parse().unwrap());
        let (c_k, step) = (gains.perturbation(c_end), gains.step(c_end, r_end));
        for (column, got) in [("c_k", c_k), ("step", step), ("r_k", step / c_k), ("a_k", step * c_k)] {
            assert!((got / number(&row, column) - 1.0).abs() < 1e-9, "{column} is {got} for {row:?}");
        }
    }
}
