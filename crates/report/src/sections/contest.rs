//! A match.

use bismar_experiment::{MatchPlan, MatchReport, Report, VariantReport};
use bismar_stats::sprt::Decision;
use maud::{Markup, html};

use super::duel::html::{self as charts, section};
use super::duel::summary::summary;
use super::duel::words::{adjudicated, duels_table, evidence, games, match_table, scored};
use crate::cell::SummaryRows;
use crate::error::Result;
use crate::html::Reel;
use crate::html::context::Context;
use crate::html::parts::table;
use crate::section::{DETAILED, Section, Synopsis};
use crate::words::{Block, Sides, TextTable, counted, player, sprt};

pub struct MatchSection<'a> {
    pub report: &'a Report,
    pub design: &'a MatchPlan,
    pub duel: &'a MatchReport,
    pub variants: &'a [VariantReport],
}

impl MatchSection<'_> {
    fn title(&self, variant: usize) -> &str {
        &self.report.roster().setting(variant).about.title
    }

    fn shares(&self) -> TextTable {
        let parts = self.variants.iter().map(|variant| (variant.name.as_str(), &variant.r#match));
        duels_table("Variant", parts.chain([("In all", self.duel)]), self.design.sprt.is_some())
    }
}

impl Section for MatchSection<'_> {
    fn synopsis(&self) -> Synopsis {
        let (duel, has_test) = (self.duel, self.design.sprt.is_some());
        let claim = match duel.verdict {
            Decision::Passed if has_test => "The candidate passed its test against the baseline",
            Decision::Failed if has_test => "The candidate failed its test against the baseline",
            Decision::Undecided if has_test => "The candidate's test is undecided",
            Decision::Passed => "The candidate is stronger than the baseline",
            Decision::Failed => "The candidate is weaker than the baseline",
            Decision::Undecided => "Neither player is shown to be stronger",
        };
        let test = duel.llr.zip(duel.llr_bounds).map(|(llr, [fail, pass])| {
            format!(
                "The evidence (LLR) stands at {llr:.2}: the test fails at {fail:.2} and passes at {pass:.2}."
            )
        });
        let spans_zero =
            duel.elo_lower.zip(duel.elo_upper).is_some_and(|(lower, upper)| lower < 0.0 && upper > 0.0);
        let why = if has_test && spans_zero && duel.verdict != Decision::Undecided {
            " A test only chooses between two claims, so it can end while the range of Elo still holds zero."
        } else if duel.verdict == Decision::Undecided && scored(duel) < duel.games {
            " A verdict must hold even if its winner had lost every pair in which an engine failed."
        } else {
            ""
        };
        let support = (test.unwrap_or_default() + why).trim_start().to_owned();
        Synopsis { headline: format!("{claim}{}.", evidence(duel)), support, ..Synopsis::default() }
    }

    fn players(&self) -> Option<String> {
        let [candidate, baseline] =
            [&self.design.candidate, &self.design.baseline].map(|one| player(&self.report.plan, one));
        let [called, other] = [&self.design.candidate_name, &self.design.baseline_name]
            .map(|name| name.as_ref().map(|name| format!(", {name},")).unwrap_or_default());
        Some(format!(
            "The candidate{called} is {candidate}; the baseline{other} is {baseline}. Each opening is played with both sides."
        ))
    }

    fn method(&self) -> String {
        let games = match (counted(self.design.max_games, "game"), self.variants.len()) {
            (games, 0) => games,
            (games, variants) => format!("{games}, shared evenly among {variants} variants and pooled"),
        };
        match self.design.sprt {
            Some(test) => format!("At most {games}, stopped by {}.", sprt(test)),
            None => format!("A match of {games}."),
        }
    }

    fn blocks(&self, _: usize) -> Vec<Block> {
        let table = if self.variants.is_empty() {
            match_table(self.duel, Sides::of_report(self.report))
        } else {
            self.shares()
        };
        let notes = games(self.duel).into_iter().chain(adjudicated(&self.report.plan, [self.duel]));
        [Block::Table(table)].into_iter().chain(notes.map(Block::Paragraph)).collect()
    }

    fn html(&self, context: &Context, reel: &mut Reel) -> Result<Markup> {
        if self.variants.is_empty() || self.duel.games == 0 {
            return section(context, "The match", self.duel, reel);
        }
        let parts = self.variants.iter().enumerate().take(DETAILED).map(|(index, variant)| {
            let context = Context { sides: Sides::of_proposal(self.report.roster(), index), ..*context };
            section(&context, self.title(index), &variant.r#match, reel)
        });
        let parts = parts.collect::<Result<Vec<_>>>()?;
        Ok(html! {
            section {
                h2 { "All the variants together" }
                p.lede { "All from the candidate's view. The pairs of all the variants are pooled, and each variant has as many." }
                .card {
                    (table(&self.shares()))
                    @if let Some(text) = adjudicated(&self.report.plan, [self.duel]) { p.quiet { (text) } }
                    .panels { (charts::evidence(self.duel)) (charts::history(self.duel)) (charts::pairs(self.duel)) }
                }
            }
            @for part in parts { (part) }
        })
    }

    fn summary(&self) -> SummaryRows<'static> {
        let parts = self.variants.iter().map(|variant| (variant.name.clone(), &variant.r#match));
        summary([("match".to_owned(), self.duel)].into_iter().chain(parts))
    }
}
