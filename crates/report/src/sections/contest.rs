//! A match.

use bismar_experiment::{MatchPlan, MatchReport, Report};
use bismar_stats::sprt::Decision;
use maud::Markup;

use super::duel::html::section;
use super::duel::summary::summary;
use super::duel::words::{evidence, games, match_table, scored};
use crate::cell::SummaryRows;
use crate::error::Result;
use crate::html::Reel;
use crate::html::context::Context;
use crate::section::{Section, Synopsis};
use crate::words::{Block, Sides, counted, player, sprt};

pub struct MatchSection<'a> {
    pub report: &'a Report,
    pub design: &'a MatchPlan,
    pub duel: &'a MatchReport,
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
        Some(format!(
            "The candidate is {candidate}; the baseline is {baseline}. Each opening is played with both sides."
        ))
    }

    fn method(&self) -> String {
        let games = counted(self.design.max_games, "game");
        match self.design.sprt {
            Some(test) => format!("At most {games}, stopped by {}.", sprt(test)),
            None => format!("A match of {games}."),
        }
    }

    fn blocks(&self, _: usize) -> Vec<Block> {
        let table = match_table(self.duel, Sides::of_report(self.report));
        [Block::Table(table)].into_iter().chain(games(self.duel).map(Block::Paragraph)).collect()
    }

    fn html(&self, context: &Context, reel: &mut Reel) -> Result<Markup> {
        section(context, "The match", self.duel, reel)
    }

    fn summary(&self) -> SummaryRows<'static> {
        summary([("match".to_owned(), self.duel)])
    }
}
