//! A balance experiment.

mod conditions;
mod forest;
mod headline;
mod html;
mod judged;
mod panels;
mod players;
mod proofs;
mod proposal;
mod standing;
mod summary;

use bismar_experiment::{BalancePlan, BalanceReport, Report, Status};
use maud::Markup;

use self::judged::{Judged, ranked, table};
use super::tune::values::piece_values;
use super::tune::words::tune_answer;
use crate::archive::Archive;
use crate::causes::Causes;
use crate::cell::SummaryRows;
use crate::error::Result;
use crate::html::Reel;
use crate::html::context::Context;
use crate::section::{DETAILED, Section, Synopsis};
use crate::words::{Block, MOST_CHANGES, Sides, counted};

pub struct BalanceSection<'a> {
    report: &'a Report,
    design: &'a BalancePlan,
    findings: &'a BalanceReport,
    /// Best first.
    ranked: Vec<Judged<'a>>,
}

impl<'a> BalanceSection<'a> {
    pub fn new(
        report: &'a Report,
        first: usize,
        design: &'a BalancePlan,
        findings: &'a BalanceReport,
    ) -> Self {
        BalanceSection { report, design, findings, ranked: ranked(report, first, design, findings) }
    }
}

impl Section for BalanceSection<'_> {
    fn synopsis(&self) -> Synopsis {
        let (headline, support) = headline::headline(self.report, self.findings, &self.ranked);
        let next_step = self.findings.next_step.as_ref().map(|step| step.text.clone());
        Synopsis { headline, support, proved: proofs::proved(&self.ranked), next_step }
    }

    fn players(&self) -> Option<String> {
        let has_games = self.findings.proposals.iter().any(|proposal| proposal.top_rung().is_some());
        (has_games || self.report.state != Status::Finished)
            .then(|| conditions::players(&self.report.plan, self.design, Sides::of_report(self.report)))
    }

    fn method(&self) -> String {
        conditions::method(&self.report.plan, self.design)
    }

    fn blocks(&self, proposals: usize) -> Vec<Block> {
        let hidden = self.ranked.len().saturating_sub(proposals);
        let rest = (hidden > 0).then(|| {
            format!("The page and the exports have {} too.", counted(hidden as u64, "more proposal"))
        });
        let notes = self.ranked.iter().take(DETAILED).filter_map(|judged| {
            let description = self.report.roster().proposal(judged.index).description.clone();
            let tune = judged.proposal.tune.as_ref().map(|tune| tune_answer(tune, true).0);
            let changes =
                Some(judged.changes(self.report)).filter(|it| (1..=MOST_CHANGES).contains(&it.len()));
            let changes = changes.map(|sentences| format!("Changed: {}", sentences.join(" ")));
            let parts = [
                Some(description),
                changes,
                Some(judged.endings()?),
                judged.widening(),
                tune,
                judged.training(),
            ];
            Some((judged.proposal.name.clone(), Vec::from_iter(parts.into_iter().flatten()).join(" ")))
        });
        let values = self.ranked.iter().take(DETAILED).filter_map(|judged| {
            Some(piece_values(judged.proposal.tune.as_ref()?, &format!("{}: ", judged.proposal.name)))
        });
        let table = table(&self.ranked[..self.ranked.len() - hidden], Sides::of_report(self.report));
        let blocks =
            [Block::Table(table), Block::Paragraph(rest.unwrap_or_default()), Block::Notes(notes.collect())];
        let chances = self.ranked.first().and_then(|best| best.chances_table());
        blocks.into_iter().chain(chances.map(Block::Table)).chain(values.flatten()).collect()
    }

    fn causes(&self, archive: &dyn Archive) -> Result<Vec<Causes>> {
        let played =
            self.ranked.iter().take(DETAILED).filter_map(|it| Some((it.index, it.proposal.top_rung()?)));
        played
            .map(|(index, rung)| Causes::of(self.report, archive, index, rung, html::sampled(&self.ranked)))
            .collect()
    }

    fn html(&self, context: &Context, reel: &mut Reel) -> Result<Markup> {
        html::sections(context, self.design, &self.ranked, reel)
    }

    fn summary(&self) -> SummaryRows<'static> {
        summary::summary(&self.ranked)
    }
}
