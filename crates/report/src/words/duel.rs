//! Words for matches and tunes.

use bismar_experiment::{Design, MatchReport, Report, SpsaFlag, TuneReport};
use bismar_game::Side;
use bismar_stats::sprt::Decision;

use super::{Sides, Table, count, counted, percent, share, signed};

/// Elo is reported up to about ±1,200, where a score is taken as 0.1% or 99.9%. A bound there is no bound.
const ELO_LIMIT: f64 = 1199.0;

/// Such as "+20 to +95", rounded outward.
pub fn elo_range(duel: &MatchReport) -> Option<String> {
    let (lower, upper) = (duel.elo_lower?, duel.elo_upper?);
    Some(match (lower > -ELO_LIMIT, upper < ELO_LIMIT) {
        (true, true) => format!("{} to {}", signed(lower.floor()), signed(upper.ceil())),
        (true, false) => format!("at least {}", signed(lower.floor())),
        (false, true) => format!("at most {}", signed(upper.ceil())),
        (false, false) => "any number of".to_owned(),
    })
}

/// The games outside the pairs that a fault spoilt.
fn scored(duel: &MatchReport) -> u64 {
    2 * duel.pairs.iter().sum::<u64>()
}

/// Such as ": +20 to +95 Elo, from a score of 58% in 400 games".
fn evidence(duel: &MatchReport) -> String {
    let figures = elo_range(duel).zip(duel.score);
    figures.map_or_else(String::new, |(elo, score)| {
        format!(": {elo} Elo, from a score of {} in {}", percent(score), counted(scored(duel), "game"))
    })
}

pub fn match_answer(report: &Report, duel: &MatchReport) -> (String, String) {
    let has_test = matches!(&report.plan.design, Design::Match(design) if design.sprt.is_some());
    let claim = match duel.verdict {
        Decision::Passed if has_test => "The candidate passed its test against the baseline",
        Decision::Failed if has_test => "The candidate failed its test against the baseline",
        Decision::Undecided if has_test => "The candidate's test is undecided",
        Decision::Passed => "The candidate is stronger than the baseline",
        Decision::Failed => "The candidate is weaker than the baseline",
        Decision::Undecided => "Neither player is shown to be stronger",
    };
    let test = duel.llr.zip(duel.llr_bounds).map(|(llr, [fail, pass])| {
        format!("The evidence (LLR) stands at {llr:.2}: the test fails at {fail:.2} and passes at {pass:.2}.")
    });
    let spans_zero =
        duel.elo_lower.zip(duel.elo_upper).is_some_and(|(lower, upper)| lower < 0.0 && upper > 0.0);
    let why = if has_test && spans_zero && duel.verdict != Decision::Undecided {
        " A test only chooses between two claims, so it can end while the range of Elo still holds zero."
    } else if duel.verdict == Decision::Undecided && scored(duel) < duel.games {
        " A verdict must hold even if its winner had lost every pair in which it failed."
    } else {
        ""
    };
    (format!("{claim}{}.", evidence(duel)), (test.unwrap_or_default() + why).trim_start().to_owned())
}

pub fn tune_answer(tune: &TuneReport, is_finished: bool) -> (String, String) {
    let (confirmation, subject) = (&tune.confirmation, tune.subject());
    let claim = match confirmation.verdict {
        _ if tune.gained => &format!("The tuned {subject} are stronger than those that they started from"),
        _ if !is_finished && confirmation.games == 0 => "Training is not over, so no gain is confirmed",
        _ if !is_finished => &format!("The tuned {subject} are being tested against the start"),
        _ if tune.is_unchanged() => return ("The tune gained nothing.".to_owned(), training(tune)),
        Decision::Failed => &format!("The tune gained nothing, and its {subject} play worse than the start"),
        _ => "The tune gained nothing that its final match could show",
    };
    (format!("{claim}{}.", evidence(confirmation)), training(tune))
}

fn training(tune: &TuneReport) -> String {
    if !tune.options.is_empty() {
        let options: Vec<String> =
            tune.options.iter().map(|(name, value)| format!("{name:?} = {value}")).collect();
        return format!("The options are now: params = {{ {} }}", options.join(", "));
    }
    let judged: Vec<bool> = tune.generations.iter().filter_map(|generation| generation.accepted).collect();
    match judged.iter().filter(|&&accepted| accepted).count() {
        _ if judged.is_empty() => String::new(),
        kept => format!("Of {}, {kept} gave better weights.", counted(judged.len() as u64, "generation")),
    }
}

pub fn match_table(duel: &MatchReport, sides: Sides) -> Table {
    let row = |name: String, [lost, drawn, won]: [u64; 3]| {
        let games = lost + drawn + won;
        vec![name, count(games), count(won), count(drawn), count(lost), share(2 * won + drawn, 2 * games)]
    };
    let both = std::array::from_fn(|cell| duel.sides.a[cell] + duel.sides.b[cell]);
    let rows = Side::BOTH.map(|side| row(format!("With the {}", sides.name(side)), duel.sides[side]));
    Table {
        header: ["The candidate", "Games", "Won", "Drawn", "Lost", "Score"].map(str::to_owned).into(),
        rows: rows.into_iter().chain([row("In all".to_owned(), both)]).collect(),
    }
}

pub fn tune_table(tune: &TuneReport) -> Table {
    if tune.paths.is_empty() { generations(tune) } else { paths(tune) }
}

fn generations(tune: &TuneReport) -> Table {
    let dash = || "–".to_owned();
    let rows = tune.generations.iter().zip(1..).map(|(generation, number): (_, u64)| {
        let loss = generation.loss_before.zip(generation.loss_after);
        let gate = generation.gate.as_ref();
        vec![
            number.to_string(),
            count(generation.counts.iter().sum()),
            generation.positions.map_or_else(dash, count),
            loss.map_or_else(dash, |(before, after)| format!("{before:.4} → {after:.4}")),
            gate.map_or_else(dash, |gate| count(gate.games)),
            gate.and_then(|gate| gate.elo).map_or_else(dash, signed),
            generation
                .accepted
                .map_or("not judged", |kept| if kept { "kept" } else { "rejected" })
                .to_owned(),
        ]
    });
    let header = ["Generation", "Games", "Positions", "Held-out loss", "Trial games", "Trial Elo", "Weights"];
    Table { header: header.map(str::to_owned).into(), rows: rows.collect() }
}

fn paths(tune: &TuneReport) -> Table {
    let rows = tune.paths.iter().map(|path| {
        let numbers = [path.start, path.value, path.min, path.max].map(|number| number.to_string());
        let note = match path.flag {
            Some(SpsaFlag::HardlyMoved) => "hardly moved",
            Some(SpsaFlag::OnLimit) => "on a limit",
            None => "",
        };
        [path.name.clone()].into_iter().chain(numbers).chain([note.to_owned()]).collect()
    });
    Table {
        header: ["Value", "Start", "Now", "Least", "Most", "Note"].map(str::to_owned).into(),
        rows: rows.collect(),
    }
}

/// How a match's games went, in a few sentences.
pub fn games(duel: &MatchReport) -> Option<String> {
    let endings = super::games::shares(&duel.endings, super::ending);
    Some(format!(
        "Pairs worth 0, ½, 1, 1½ and 2 points: {}. {} of the games were drawn, and they took {:.0} moves on average. Endings: {endings}.",
        duel.pairs.map(|pairs| pairs.to_string()).join(", "),
        percent(duel.draw_rate?),
        duel.mean_plies?,
    ))
}
