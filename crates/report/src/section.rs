//! What a kind of experiment adds to a report, in every format.

use maud::Markup;

use crate::archive::Archive;
use crate::causes::Causes;
use crate::cell::SummaryRows;
use crate::error::Result;
use crate::html::Reel;
use crate::html::context::Context;
use crate::words::Block;

pub use bismar_experiment::limits::DETAILED;

pub trait Section {
    fn synopsis(&self) -> Synopsis;

    /// Who played, in a sentence or two. None if it has finished without a game to judge by.
    fn players(&self) -> Option<String>;

    fn method(&self) -> String;

    /// The figures for plain text and Markdown, of the best `proposals` at most.
    fn blocks(&self, proposals: usize) -> Vec<Block>;

    /// Why each of the best proposals is as it is, best first.
    fn causes(&self, _: &dyn Archive) -> Result<Vec<Causes>> {
        Ok(Vec::new())
    }

    fn html(&self, context: &Context, reel: &mut Reel) -> Result<Markup>;

    fn summary(&self) -> SummaryRows<'static>;
}

/// What the findings come to.
#[derive(Default)]
pub struct Synopsis {
    pub headline: String,
    pub support: String,
    /// What was proved, which outweighs any score.
    pub proved: Vec<String>,
    pub next_step: Option<String>,
}
