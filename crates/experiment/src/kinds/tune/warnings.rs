use bismar_stats::sprt::Decision;

use super::report::{SpsaFlag, TuneReport};
use crate::base::BasePlan;
use crate::machine::{Warning, some_of};

pub(crate) fn about_tune(plan: &BasePlan, tune: &TuneReport, is_finished: bool) -> Vec<Warning> {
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
    warnings.extend(tune.confirmation.warnings(plan, tune.is_unchanged()));
    warnings
}

pub(crate) fn no_gain(tune: &TuneReport) -> Warning {
    let subject = tune.subject();
    let text = match tune.confirmation.verdict {
        _ if tune.is_unchanged() => format!("The tune gained nothing: its {subject} are the ones that it started with."),
        Decision::Failed => format!("The tune gained nothing: its {subject} play worse than the ones that it started with."),
        _ => "The tune gained nothing that its confirmation match could show. More games may show a small gain.".to_owned(),
    };
    Warning::new("no-gain", text)
}
