//! A tune. A balance experiment's own tunes are told in its words too.

pub mod html;
pub mod values;
pub mod words;

use bismar_experiment::{Report, Status, TunePlan, TuneReport};
use maud::Markup;

use self::values::piece_values;
use self::words::{tune_answer, tune_method, tune_players, tune_table};
use super::duel::summary::summary;
use super::duel::words::{games, match_table};
use crate::cell::SummaryRows;
use crate::error::Result;
use crate::html::Reel;
use crate::html::context::Context;
use crate::section::{Section, Synopsis};
use crate::words::{Block, Sides};

pub struct TuneSection<'a> {
    pub report: &'a Report,
    pub design: &'a TunePlan,
    pub tune: &'a TuneReport,
}

impl Section for TuneSection<'_> {
    fn synopsis(&self) -> Synopsis {
        let (headline, support) = tune_answer(self.tune, self.report.state == Status::Finished);
        Synopsis { headline, support, ..Synopsis::default() }
    }

    fn players(&self) -> Option<String> {
        Some(tune_players(&self.report.plan, self.design, Sides::of_report(self.report)))
    }

    fn method(&self) -> String {
        tune_method(self.design)
    }

    fn blocks(&self, _: usize) -> Vec<Block> {
        let (tune, confirmation) = (self.tune, &self.tune.confirmation);
        let table = match_table(confirmation, Sides::of_report(self.report));
        let games = games(confirmation).map(|games| [Block::Table(table), Block::Paragraph(games)]);
        [Block::Table(tune_table(tune))]
            .into_iter()
            .chain(games.into_iter().flatten())
            .chain(piece_values(tune, ""))
            .collect()
    }

    fn html(&self, context: &Context, reel: &mut Reel) -> Result<Markup> {
        html::sections(context, self.tune, reel)
    }

    fn summary(&self) -> SummaryRows<'static> {
        let gates = self.tune.generations.iter().zip(1..).filter_map(|(generation, number)| {
            Some((format!("generation {number}"), generation.gate.as_ref()?))
        });
        summary(gates.chain([("confirmation".to_owned(), &self.tune.confirmation)]))
    }
}
