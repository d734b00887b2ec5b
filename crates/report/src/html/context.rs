use bismar_experiment::Report;
use bismar_ticket::StreamId;
use bismar_variants::Variant;

use crate::archive::{Archive, games};
use crate::error::Result;
use crate::sample::Sample;
use crate::words::Sides;

/// What every section is drawn from.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub report: &'a Report,
    pub archive: &'a dyn Archive,
    pub sides: Sides,
}

impl Context<'_> {
    /// Replays the first games of a stream, which are as good a sample as any.
    pub fn sample(&self, stream: StreamId, variant: &Variant, most: u64) -> Result<Sample> {
        let stream = self.report.streams.iter().find(|found| found.stream == stream);
        let numbers = stream.map_or(0..0, |it| it.first_game..it.first_game + it.games.min(most));
        let sample = Sample::of(variant, games(self.report, self.archive, numbers))?;
        Ok(sample.among(stream.map_or(0, |stream| stream.games)))
    }
}
