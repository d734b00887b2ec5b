//! An experiment in one line of a list.

use bismar_game::Side;
use bismar_stats::grade::Grade;
use bismar_stats::ladder::Summary;
use bismar_stats::sprt::Decision;
use serde::{Deserialize, Serialize};

use crate::duel::MatchReport;
use crate::kinds::{BalanceReport, Design, Findings};
use crate::machine::some_of;
use crate::plan::Plan;
use crate::report::Report;

/// It is stored beside the experiment, so that a list reads no plan and no report.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Brief {
    /// The titles of its variants.
    pub game: String,
    /// Once it has finished: one word for scripts, and a phrase for people.
    pub verdict: Option<String>,
    pub answer: Option<String>,
    /// Of a match, or of a tune's confirmation.
    pub elo: Option<f64>,
    pub elo_lower: Option<f64>,
    pub elo_upper: Option<f64>,
    pub llr: Option<f64>,
}

impl Brief {
    pub const VERDICTS: [&str; 8] =
        ["passed", "failed", "undecided", "rated", "balanced", "unbalanced", "drawish", "broken"];

    pub fn unfinished(plan: &Plan, duel: Option<&MatchReport>) -> Brief {
        let mut titles = Vec::from_iter(plan.settings.iter().map(|setting| setting.about.title.as_str()));
        let mut seen = std::collections::BTreeSet::new();
        titles.retain(|title| seen.insert(*title));
        let figure = |of: fn(&MatchReport) -> Option<f64>| duel.and_then(of);
        Brief {
            game: some_of(titles),
            elo: figure(|duel| duel.elo),
            elo_lower: figure(|duel| duel.elo_lower),
            elo_upper: figure(|duel| duel.elo_upper),
            llr: figure(|duel| duel.llr),
            ..Brief::default()
        }
    }

    pub fn finished(report: &Report) -> Brief {
        let decided = |duel: &MatchReport, phrases: [&str; 3]| {
            let (verdict, phrase) = match duel.verdict {
                Decision::Passed => ("passed", phrases[0]),
                Decision::Failed => ("failed", phrases[1]),
                Decision::Undecided => ("undecided", phrases[2]),
            };
            (verdict, phrase.to_owned())
        };
        let (verdict, answer) = match (&report.findings, &report.plan.design) {
            (Findings::Match(findings), Design::Match(design)) if design.sprt.is_some() => decided(
                &findings.r#match,
                ["The candidate passed", "The candidate failed", "The test is undecided"],
            ),
            (Findings::Match(findings), _) => decided(
                &findings.r#match,
                ["The candidate is stronger", "The candidate is weaker", "Neither is shown to be stronger"],
            ),
            (Findings::Tune(findings), _) => decided(
                &findings.tune.confirmation,
                ["The tune gained", "The tune lost strength", "No gain was shown"],
            ),
            (Findings::Tournament(findings), _) => match findings.ratings.first() {
                Some(first) => ("rated", format!("{} is rated highest", first.name)),
                None => ("undecided", "No game was scored".to_owned()),
            },
            (Findings::Balance(findings), _) => judged(report, findings),
            (Findings::Design(findings), _) => match &findings.fair {
                Some(name) => ("balanced", format!("A fair game was found: {name}")),
                None => ("undecided", "No fair game was found".to_owned()),
            },
            #[cfg(test)]
            (Findings::Climb(_), _) => ("undecided", String::new()),
        };
        let brief = Brief::unfinished(&report.plan, report.duel());
        Brief { verdict: Some(verdict.to_owned()), answer: Some(answer), ..brief }
    }
}

/// By the best proposal.
fn judged(report: &Report, findings: &BalanceReport) -> (&'static str, String) {
    let Some((number, best)) =
        findings.proposals.iter().enumerate().min_by_key(|(_, proposal)| proposal.rank)
    else {
        return ("undecided", "Undecided".to_owned());
    };
    let variant = report.roster().variant(number);
    let name = |side: Side| {
        variant.as_ref().map_or(["side A players", "side B players"][side as usize], |it| it.side_name(side))
    };
    let top = best.top_rung();
    let (verdict, phrase) = match best.summary {
        Summary::Broken => ("broken", "Broken".to_owned()),
        Summary::Drawish => ("drawish", "Drawish".to_owned()),
        Summary::BalancedOnAllRungs => ("balanced", "Balanced".to_owned()),
        Summary::FavoursAOnAllRungs => ("unbalanced", format!("Favours the {}", name(Side::A))),
        Summary::FavoursBOnAllRungs => ("unbalanced", format!("Favours the {}", name(Side::B))),
        Summary::Flips | Summary::StrengthDependent => {
            ("undecided", "Depends on the players' strength".to_owned())
        }
        Summary::Undecided if top.is_some_and(|rung| rung.grade == Some(Grade::AboutEven)) => {
            ("undecided", "About even".to_owned())
        }
        Summary::Undecided => ("undecided", "Undecided".to_owned()),
    };
    let range = top.and_then(|rung| rung.lower.zip(rung.upper)).map(|(lower, upper)| {
        format!(
            ": the {} score {}% to {}%",
            name(Side::A),
            libm::floor(100.0 * lower),
            libm::ceil(100.0 * upper)
        )
    });
    let count = findings.proposals.len();
    let which = if count > 1 { format!(" ({}, the best of {count})", best.name) } else { String::new() };
    (verdict, format!("{phrase}{}{which}", range.unwrap_or_default()))
}
