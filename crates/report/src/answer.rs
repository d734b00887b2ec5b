//! The head of every report.

use bismar_experiment::{Report, Status, Warning};

use crate::conditions::sentence;
use crate::section::{Section, Synopsis};
use crate::words::{counted, kind};

/// So many warnings about single proposals stand beside the answer.
const FOREMOST_WARNINGS: usize = 8;

pub struct Answer {
    pub synopsis: Synopsis,
    pub warnings: Vec<String>,
    /// Those about the lesser of many proposals, which would bury the answer.
    pub more_warnings: Vec<String>,
    pub conditions: String,
}

impl Answer {
    pub fn of(report: &Report, section: &dyn Section) -> Answer {
        let mut synopsis = section.synopsis();
        if report.games == 0 && report.state != Status::Finished {
            (synopsis.headline, synopsis.support) =
                ("No games have been counted yet.".to_owned(), String::new());
        } else if report.state != Status::Finished {
            synopsis.headline.insert_str(0, "So far: ");
        }
        let repeats_headline = |warning: &Warning| warning.code == "no-gain" && warning.proposal.is_none();
        let warnings = report.warnings.iter().chain(&report.run.warnings).filter(|it| !repeats_headline(it));
        let mut particular = 0;
        let (foremost, more): (Vec<_>, Vec<_>) = warnings.partition(|warning| {
            particular += usize::from(warning.proposal.is_some());
            warning.proposal.is_none() || particular <= FOREMOST_WARNINGS
        });
        let [warnings, more_warnings] =
            [foremost, more].map(|some| some.iter().map(|it| it.text.clone()).collect());
        Answer { synopsis, warnings, more_warnings, conditions: sentence(report, section) }
    }
}

/// Such as "Balance experiment · finished · 450 games".
pub fn subtitle(report: &Report) -> String {
    format!("{} · {} · {}", kind(report.plan.kind()), report.state.name(), counted(report.games, "game"))
}

/// An experiment that is named after its game's file goes by the game's title.
pub fn title(report: &Report) -> &str {
    let game = report.plan.settings.first().map(|setting| &setting.about);
    game.filter(|game| game.id == report.name && !game.title.is_empty())
        .map_or(&report.name, |game| &game.title)
}

/// The experiment's own, or else that of its one game.
pub fn description(report: &Report) -> &str {
    match Vec::from_iter(report.roster().settings())[..] {
        [only] if report.plan.description.is_empty() => &only.about.description,
        _ => &report.plan.description,
    }
}
