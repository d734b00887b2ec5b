//! What a kind of experiment adds to a report, in every format.

use maud::Markup;

use crate::cell::SummaryRows;
use crate::error::Result;
use crate::html::Reel;
use crate::html::context::Context;
use crate::words::Block;

/// So many proposals are shown in detail.
pub const DETAILED: usize = 20;

pub trait Section {
    fn synopsis(&self) -> Synopsis;

    /// Who played, in a sentence or two. None if it has finished without a game to judge by.
    fn players(&self) -> Option<String>;

    fn method(&self) -> String;

    /// The figures for plain text and Markdown, of the best `proposals` at most.
    fn blocks(&self, proposals: usize) -> Vec<Block>;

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
