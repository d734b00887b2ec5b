//! A section for each kind of experiment.

mod balance;
mod contest;
mod design;
mod duel;
mod tournament;
mod tune;

use bismar_experiment::{Design, Findings, Report};
use maud::Markup;

use self::balance::BalanceSection;
use self::contest::MatchSection;
use self::design::DesignSection;
use self::tournament::TournamentSection;
use self::tune::TuneSection;
use crate::cell::SummaryRows;
use crate::error::Result;
use crate::html::Reel;
use crate::html::context::Context;
use crate::section::{Section, Synopsis};
use crate::words::Block;

pub fn of(report: &Report) -> Box<dyn Section + '_> {
    match (&report.plan.design, &report.findings) {
        (Design::Balance(design), Findings::Balance(findings)) => {
            Box::new(BalanceSection::new(report, 0, design, findings))
        }
        (Design::Match(design), Findings::Match(findings)) => {
            Box::new(MatchSection { report, design, duel: &findings.r#match, variants: &findings.variants })
        }
        (Design::Tune(design), Findings::Tune(findings)) => {
            Box::new(TuneSection { report, design, tune: &findings.tune })
        }
        (Design::Design(design), Findings::Design(findings)) => {
            Box::new(DesignSection::new(report, design, findings))
        }
        (Design::Tournament(design), Findings::Tournament(findings)) => {
            Box::new(TournamentSection { report, design, findings })
        }
        // Each is named, so that a new kind does not compile without a section.
        (
            Design::Balance(_)
            | Design::Match(_)
            | Design::Tune(_)
            | Design::Design(_)
            | Design::Tournament(_),
            _,
        ) => Box::new(Damaged),
    }
}

/// For a report whose JSON was tampered with.
struct Damaged;

impl Section for Damaged {
    fn synopsis(&self) -> Synopsis {
        let headline = "This report is damaged: its findings are not of its plan's kind.".to_owned();
        Synopsis { headline, ..Synopsis::default() }
    }

    fn players(&self) -> Option<String> {
        None
    }

    fn method(&self) -> String {
        String::new()
    }

    fn blocks(&self, _: usize) -> Vec<Block> {
        Vec::new()
    }

    fn html(&self, _: &Context, _: &mut Reel) -> Result<Markup> {
        Ok(Markup::default())
    }

    fn summary(&self) -> SummaryRows<'static> {
        SummaryRows::default()
    }
}
