//! Reads an experiment's counted games by their numbers.

use std::collections::BTreeMap;
use std::ops::Range;

use bismar_engine::Chances;
use bismar_experiment::{EngineBuild, Plan, Report, StreamReport};
use bismar_game::Side;
use bismar_input::InputError;
use bismar_ticket::{GameRecord, Hash, Output, StreamId};
use bismar_variants::{Referee, Variant};

use crate::error::{Error, Result};

/// What is stored for one experiment. Its calls may block.
pub trait Archive {
    /// The results of these tickets, in order, read as they are asked for.
    fn results(&self, stream: StreamId, tickets: Range<u64>)
    -> Box<dyn Iterator<Item = Result<Output>> + '_>;

    fn blobs(&self) -> Result<BTreeMap<Hash, Vec<u8>>>;
}

/// A counted game, and its place in the experiment.
pub struct Played<'a> {
    pub number: u64,
    pub plan: &'a Plan,
    /// Its proposal's name.
    proposal: &'a str,
    pub stream: &'a StreamReport,
    pub variant: Variant,
    pub record: GameRecord,
    /// What its players' scores meant, where that was measured.
    pub calibration: Option<&'a Chances>,
    pub builds: &'a [EngineBuild],
    /// When its experiment was submitted, in seconds since 1970.
    pub submitted_at: i64,
}

impl<'a> Played<'a> {
    pub fn proposal(&self) -> &'a str {
        self.proposal
    }

    /// Its stream and its place there. Unlike its number, that stays the same while the experiment runs.
    pub fn key(&self) -> String {
        format!("{}-{}", self.stream.stream, self.number - self.stream.first_game)
    }

    /// The ticket's number in its stream. The two games of a pair share it.
    pub fn ticket(&self) -> u64 {
        (self.number - self.stream.first_game) / self.stream.games_per_ticket
    }

    /// In a pair, the side of the player under test, if it plays this game.
    pub fn candidate(&self) -> Option<Side> {
        let is_first = (self.number - self.stream.first_game).is_multiple_of(2);
        match self.plan.candidate_side() {
            _ if self.stream.games_per_ticket != 2 => None,
            Some(side) => is_first.then_some(side),
            None => Some(if is_first { Side::A } else { Side::B }),
        }
    }

    /// Side A's chances of a loss, a draw and a win by each move's score.
    pub fn chances(&self) -> Vec<Option<[f64; 3]>> {
        self.record.scores.iter().map(|score| Some(self.calibration?.at(score.get()?))).collect()
    }

    /// A referee before the game's first move.
    pub fn referee(&self) -> Result<Box<dyn Referee>> {
        let mut referee = match &self.record.position {
            Some(position) => self.variant.referee_at(position)?,
            None => self.variant.referee(),
        };
        // The release that played it may have missed a repetition.
        referee.waive_claims();
        Ok(referee)
    }
}

/// Those of the games with these numbers that exist, in order and in constant memory.
pub fn games<'a>(
    report: &'a Report,
    archive: &'a dyn Archive,
    numbers: Range<u64>,
) -> impl Iterator<Item = Result<Played<'a>>> {
    report.streams.iter().flat_map(move |stream| {
        let within = numbers.start.max(stream.first_game)..numbers.end.min(stream.first_game + stream.games);
        let games: Box<dyn Iterator<Item = _>> = if within.is_empty() {
            Box::new(std::iter::empty())
        } else {
            match report.roster().variant(stream.proposal) {
                Ok(variant) => Box::new(stream_games(report, stream, variant, archive, within)),
                Err(error) => Box::new(std::iter::once(Err(error.into()))),
            }
        };
        games
    })
}

/// The first games of a stream, if it has any.
pub(crate) fn first_games<'a>(
    report: &'a Report,
    archive: &'a dyn Archive,
    stream: StreamId,
    most: u64,
) -> impl Iterator<Item = Result<Played<'a>>> {
    let stream = report.streams.iter().find(|found| found.stream == stream);
    games(report, archive, stream.map_or(0..0, |it| it.first_game..it.first_game + it.games.min(most)))
}

pub fn game<'a>(report: &'a Report, archive: &'a dyn Archive, number: u64) -> Result<Played<'a>> {
    games(report, archive, number..number.saturating_add(1)).next().unwrap_or_else(|| {
        let remedy = match report.games {
            0 => "it has no counted games yet".to_owned(),
            games => format!("its games have the numbers 0 to {}", games - 1),
        };
        Err(InputError::with_remedy(format!("the experiment has no game {number}"), remedy).into())
    })
}

/// The game with this [`Played::key`].
pub fn game_at<'a>(report: &'a Report, archive: &'a dyn Archive, key: &str) -> Result<Played<'a>> {
    let number = key.split_once('-').and_then(|(stream, place)| {
        let stream = report.streams.iter().find(|found| stream.parse() == Ok(found.stream))?;
        place.parse().ok().filter(|&place| place < stream.games).map(|place: u64| stream.first_game + place)
    });
    let unknown = || InputError::with_remedy("the experiment has no such game", "pick one from its list");
    game(report, archive, number.ok_or_else(unknown)?)
}

fn stream_games<'a>(
    report: &'a Report,
    stream: &'a StreamReport,
    variant: Variant,
    archive: &'a dyn Archive,
    numbers: Range<u64>,
) -> impl Iterator<Item = Result<Played<'a>>> {
    let (first, end) = (numbers.start - stream.first_game, numbers.end - stream.first_game);
    let tickets = first / stream.games_per_ticket..end.div_ceil(stream.games_per_ticket);
    let records = archive.results(stream.stream, tickets).flat_map(|output| match output {
        Ok(Output::Games(records)) => records.into_iter().map(Ok).collect(),
        Ok(_) => Vec::new(),
        Err(error) => vec![Err(error)],
    });
    // An error is never skipped with the first game of a pair.
    let mut to_skip = first % stream.games_per_ticket;
    let mut records = records.skip_while(move |record| record.is_ok() && std::mem::take(&mut to_skip) > 0);
    let (plan, calibration, builds) = (&report.plan, report.chances(stream), &report.run.outside_engines[..]);
    let submitted_at = report.run.submitted_at;
    let proposal = &report.roster().proposal(stream.proposal).name;
    numbers.map(move |number| {
        let gone = || Error::Archive(format!("game {number} is no longer counted; try again").into());
        let record = records.next().ok_or_else(gone)??;
        Ok(Played {
            number,
            plan,
            proposal,
            stream,
            variant: variant.clone(),
            record,
            calibration,
            builds,
            submitted_at,
        })
    })
}
