//! What a reader should know before trusting a result.

use serde::{Deserialize, Serialize};

use crate::base::BasePlan;

/// The share of games above which the ply cap, or openings drawn again, may colour a result.
pub(crate) const NOTABLE_SHARE: f64 = 0.05;
const FEW_DISTINCT: f64 = 0.9;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Warning {
    /// In kebab case, such as `many-capped`.
    pub code: String,
    /// Whole sentences, which name the proposal.
    pub text: String,
    /// The one proposal that it is about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub proposal: Option<String>,
}

impl Warning {
    pub fn new(code: &str, text: impl Into<String>) -> Self {
        Warning { code: code.to_owned(), text: text.into(), proposal: None }
    }
}

/// Up to three names, and how many more there are.
pub(crate) fn some_of(names: Vec<&str>) -> String {
    match names.as_slice() {
        [] => String::new(),
        [only] => (*only).to_owned(),
        [first @ .., last] if names.len() <= 4 => format!("{} and {last}", first.join(", ")),
        _ => format!("{} and {} others", names[..3].join(", "), names.len() - 3),
    }
}

pub(crate) fn percent(part: u64, whole: u64) -> String {
    format!("{:.0}%", 100.0 * part as f64 / whole as f64)
}

pub(crate) fn exceeds_share(part: u64, whole: u64, share: f64) -> bool {
    part as f64 > share * whole as f64
}

/// Warnings about how a stream's games went, as codes and sentences.
pub(crate) fn about_games(
    plan: &BasePlan,
    games: u64,
    distinct: u64,
    is_estimate: bool,
    capped: u64,
    is_cap_a_draw: bool,
) -> Vec<Warning> {
    let mut warnings = Vec::new();
    if exceeds_share(capped, games, NOTABLE_SHARE) {
        let text = format!(
            "{} of the games reached `max_plies` and {}. Raise it to see how they end.",
            percent(capped, games),
            if is_cap_a_draw { "were counted as draws" } else { "have no result, which widens the range" }
        );
        warnings.push(Warning::new("many-capped", text));
    }
    // An estimate is given the benefit of its error.
    if (distinct as f64) < FEW_DISTINCT * games as f64 * if is_estimate { 0.8 } else { 1.0 } {
        let remedy = match plan.openings.variation {
            Some(_) => "The game may have few that are sensible.",
            None => "Raise `plies` or `window` in [openings].",
        };
        let text = format!(
            "Only {distinct} of the {games} games differ, so the result describes few lines of play. {remedy}"
        );
        warnings.push(Warning::new("few-distinct", text));
    }
    warnings
}

pub(crate) fn book_exhausted(plan: &BasePlan) -> Warning {
    let lines = plan.openings.supply();
    let text = match plan.openings.drawn_from {
        Some(_) => format!("The book ran out: a plan holds only {lines} of its openings, and none is left."),
        None => format!("The book ran out: it has {lines} different openings, and none is left."),
    };
    Warning::new("book-exhausted", text)
}
