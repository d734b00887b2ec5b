//! A design experiment: its finalists as in a balance experiment, and what the search has learnt.

mod course;
mod effects;

use bismar_experiment::{DesignPlan, DesignReport, Report, Status};
use maud::{Markup, html};

use super::balance::BalanceSection;
use crate::archive::Archive;
use crate::causes::Causes;
use crate::cell::SummaryRows;
use crate::error::Result;
use crate::html::Reel;
use crate::html::context::Context;
use crate::section::{Section, Synopsis};
use crate::words::{Block, Sides, counted};

pub struct DesignSection<'a> {
    report: &'a Report,
    design: &'a DesignPlan,
    findings: &'a DesignReport,
    finalists: BalanceSection<'a>,
}

impl<'a> DesignSection<'a> {
    pub fn new(report: &'a Report, design: &'a DesignPlan, findings: &'a DesignReport) -> Self {
        let finalists =
            BalanceSection::new(report, findings.first_finalist, &design.judging, &findings.finalists);
        DesignSection { report, design, findings, finalists }
    }

    fn has_finalists(&self) -> bool {
        !self.findings.finalists.proposals.is_empty()
    }
}

impl Section for DesignSection<'_> {
    fn synopsis(&self) -> Synopsis {
        let (judged, search) = (self.finalists.synopsis(), &self.findings.search);
        let tried =
            format!("{} in {}", counted(search.designs as u64, "design"), counted(search.games, "game"));
        if !self.has_finalists() {
            return Synopsis {
                headline: format!("The search has tried {tried}, and has no finalists yet."),
                ..judged
            };
        }
        let has_games =
            self.findings.finalists.proposals.iter().any(|proposal| proposal.top_rung().is_some());
        let verdict = match (&self.findings.fair, self.report.state) {
            (Some(_), _) => "A fair game was found. ".to_owned(),
            (None, Status::Finished) if has_games => "No design was shown to be fair. ".to_owned(),
            (None, _) => String::new(),
        };
        Synopsis {
            headline: format!("{verdict}{}", judged.headline),
            support: format!(
                "The search tried {tried}, and its finalists were judged afresh. {}",
                judged.support
            )
            .trim_end()
            .to_owned(),
            ..judged
        }
    }

    fn players(&self) -> Option<String> {
        self.finalists.players()
    }

    fn method(&self) -> String {
        format!(
            "The search spends its games on the designs that a regression over all its games finds likeliest to be even, \
             decisive, not over at once and won by the stronger player. None of them counts towards a verdict. {}",
            self.finalists.method()
        )
    }

    fn blocks(&self, proposals: usize) -> Vec<Block> {
        let mut blocks = self.finalists.blocks(proposals);
        blocks.extend(effects::blocks(&self.findings.search.effects, Sides::of_report(self.report)));
        blocks
    }

    fn causes(&self, archive: &dyn Archive) -> Result<Vec<Causes>> {
        self.finalists.causes(archive)
    }

    fn html(&self, context: &Context, reel: &mut Reel) -> Result<Markup> {
        let search = &self.findings.search;
        Ok(html! {
            @if self.has_finalists() { (self.finalists.html(context, reel)?) }
            @if !search.rounds.is_empty() {
                (effects::section(&search.effects, context.sides))
                (course::section(search, self.design.judging.margin, context.sides))
            }
        })
    }

    fn summary(&self) -> SummaryRows<'static> {
        self.finalists.summary()
    }
}
