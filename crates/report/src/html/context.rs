use bismar_experiment::Report;
use bismar_ticket::StreamId;

use crate::archive::{Archive, first_games};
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
    pub fn sample(&self, stream: StreamId, most: u64) -> Result<Sample> {
        let among = self.report.streams.iter().find(|found| found.stream == stream).map_or(0, |it| it.games);
        Ok(Sample::of(first_games(self.report, self.archive, stream, most))?.among(among))
    }
}
