use bismar_game::PLY_CAP;
use bismar_stats::sprt::Decision;

use super::{about_games, book_exhausted, some_of};
use crate::{MatchPlan, MatchReport, Plan, SpsaFlag, TuneReport, Warning};

pub(super) fn about_match(
    plan: &Plan,
    design: &MatchPlan,
    report: &MatchReport,
    is_finished: bool,
) -> Vec<Warning> {
    let mut warnings = about_pairs(plan, report, design.candidate == design.baseline);
    let is_open = design.sprt.is_none() || report.verdict == Decision::Undecided;
    if is_finished && is_open && design.pairs(plan) < design.max_games / 2 {
        warnings.push(book_exhausted(plan));
    }
    warnings
}

pub(super) fn about_tune(plan: &Plan, tune: &TuneReport, is_finished: bool) -> Vec<Warning> {
    let mut warnings = Vec::new();
    if is_finished && !tune.gained {
        warnings.push(no_gain(tune));
    }
    let flags = [
        (
            SpsaFlag::HardlyMoved,
            "spsa-hardly-moved",
            "hardly moved. Raise `c_end` or `max_games`, or leave them out",
        ),
        (SpsaFlag::OnLimit, "spsa-on-limit", "ended on a limit, and the best value may lie beyond it"),
    ];
    for (flag, code, advice) in flags {
        let flagged = tune.paths.iter().filter(|path| path.flag == Some(flag));
        let names: Vec<&str> = flagged.map(|path| path.name.as_str()).collect();
        if !names.is_empty() {
            warnings.push(Warning::new(code, format!("Of the tuned values, {} {advice}.", some_of(names))));
        }
    }
    warnings.extend(about_pairs(plan, &tune.confirmation, tune.is_unchanged()));
    warnings
}

pub(super) fn no_gain(tune: &TuneReport) -> Warning {
    let subject = tune.subject();
    let text = match tune.confirmation.verdict {
        _ if tune.is_unchanged() => format!("The tune gained nothing: its {subject} are the ones that it started with."),
        Decision::Failed => format!("The tune gained nothing: its {subject} play worse than the ones that it started with."),
        _ => "The tune gained nothing that its confirmation match could show. More games may show a small gain.".to_owned(),
    };
    Warning::new("no-gain", text)
}

fn about_pairs(plan: &Plan, report: &MatchReport, players_are_equal: bool) -> Vec<Warning> {
    // Equal players play the same game twice in each pair.
    let distinct = report.distinct * if players_are_equal { 2 } else { 1 };
    let capped = report.endings.get(PLY_CAP).copied().unwrap_or(0);
    let mut warnings = about_games(plan, report.games, distinct, report.distinct_estimated, capped);
    for (player, faults) in [("candidate", &report.candidate_faults), ("baseline", &report.baseline_faults)] {
        let kinds: Vec<String> = faults.iter().map(|(kind, games)| format!("{games} by {kind}")).collect();
        if !kinds.is_empty() {
            let fate =
                if plan.has_format_one() { "They count as its losses" } else { "Their pairs are not scored" };
            let text = format!("The {player} failed in some games: {}. {fate}.", kinds.join(", "));
            warnings.push(Warning::new("engine-faults", text));
        }
    }
    warnings
}
