//! What the numbers show, in plain words. Nothing here is escaped: that is each format's job.

pub(crate) mod balance;
mod conditions;
pub(crate) mod duel;
mod games;
mod numbers;
pub(crate) mod values;

use std::collections::BTreeMap;

use bismar_experiment::{Findings, Plan, Report, Status, Warning};
use bismar_game::{BySide, GameResult, Side};
use bismar_variants::Variant;

pub(crate) use conditions::facts;
pub(crate) use games::{commonest_first, draw_cause, stronghold};
pub use games::{conclusion, ending, result};
pub(crate) use numbers::{between, list, range, share, signed};
pub use numbers::{count, counted, duration, percent};

/// So many warnings about single proposals stand beside the answer.
const FOREMOST_WARNINGS: usize = 8;

/// The head of every report.
pub(crate) struct Answer {
    pub headline: String,
    pub support: String,
    /// What was proved, which outweighs any score.
    pub proved: Vec<String>,
    pub next_step: Vec<String>,
    pub warnings: Vec<String>,
    /// Those about the lesser of many proposals, which would bury the answer.
    pub more_warnings: Vec<String>,
    pub conditions: String,
}

/// A table whose first column names its rows, and whose last is words.
pub(crate) struct Table {
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

/// What a colour stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    A,
    B,
    Draw,
    Fair,
    Warn,
    Plain,
    Ink,
}

/// The names of the sides, as in "the attackers".
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Sides(BySide<&'static str>);

impl Answer {
    pub fn of(report: &Report) -> Answer {
        let mut next_step = Vec::new();
        let ((mut headline, mut support), proved) = match &report.findings {
            Findings::Balance(findings) => {
                let proposals = balance::ranked(report, findings);
                next_step.extend(findings.next_step.iter().map(|step| step.text.clone()));
                (balance::answer(report, findings, &proposals), balance::proved(&proposals))
            }
            Findings::Match { r#match } => (duel::match_answer(report, r#match), Vec::new()),
            Findings::Tune { tune } => {
                (duel::tune_answer(tune, report.state == Status::Finished), Vec::new())
            }
        };
        if report.games == 0 && report.state != Status::Finished {
            (headline, support) = ("No games have been counted yet.".to_owned(), String::new());
        } else if report.state != Status::Finished {
            headline = format!("So far: {headline}");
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
        Answer {
            headline,
            support,
            proved,
            next_step,
            warnings,
            more_warnings,
            conditions: conditions::sentence(report),
        }
    }
}

/// The main figures of a report. A balance experiment's has at most `proposals`, best first.
pub(crate) fn table(report: &Report, proposals: usize) -> Table {
    let sides = Sides::of_report(report);
    match &report.findings {
        Findings::Balance(findings) => {
            let mut best = balance::ranked(report, findings);
            best.truncate(proposals);
            balance::table(&best, sides)
        }
        Findings::Match { r#match } => duel::match_table(r#match, sides),
        Findings::Tune { tune } => duel::tune_table(tune),
    }
}

/// Such as "Balance experiment · finished · 450 games".
pub(crate) fn subtitle(report: &Report) -> String {
    format!("{} · {} · {}", kind(report.plan.kind()), report.state.name(), counted(report.games, "game"))
}

pub fn kind(kind: &str) -> &str {
    match kind {
        "balance" => "Balance experiment",
        "match" => "Match",
        "tune" => "Tune",
        other => other,
    }
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

impl Sides {
    const UNNAMED: Sides = Sides(BySide { a: "side A players", b: "side B players" });

    pub fn of(variant: &Variant) -> Sides {
        Sides(BySide::from_fn(|side| variant.side_name(side)))
    }

    /// A report's figures can be read even where this release cannot load its variant.
    pub fn of_proposal(plan: &Plan, proposal: usize) -> Sides {
        plan.proposal_variant(proposal).map_or(Sides::UNNAMED, |variant| Sides::of(&variant))
    }

    /// The names that all its proposals share, if they do.
    pub fn of_report(report: &Report) -> Sides {
        let by_setting: BTreeMap<usize, usize> =
            report.plan.proposals.iter().map(|it| it.setting).zip(0..).collect();
        let mut all = by_setting.into_values().map(|proposal| Sides::of_proposal(&report.plan, proposal));
        all.next().filter(|first| all.all(|other| other == *first)).unwrap_or(Sides::UNNAMED)
    }

    pub fn name(self, side: Side) -> &'static str {
        self.0[side]
    }

    pub fn title(self, side: Side) -> String {
        capitalised(self.name(side))
    }
}

impl Tone {
    pub fn class(self) -> &'static str {
        match self {
            Tone::A => "a",
            Tone::B => "b",
            Tone::Draw => "draw",
            Tone::Fair => "fair",
            Tone::Warn => "warn",
            Tone::Plain => "plain",
            Tone::Ink => "ink",
        }
    }

    pub fn of(result: GameResult) -> Tone {
        match result {
            GameResult::A => Tone::A,
            GameResult::B => Tone::B,
            GameResult::Draw => Tone::Draw,
        }
    }
}

/// A result as JSON writes it.
pub fn result_code(result: GameResult) -> &'static str {
    Tone::of(result).class()
}
