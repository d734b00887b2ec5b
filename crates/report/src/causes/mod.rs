//! Why a game is as it is: its openings, its rules, its pieces, what skill is worth in it, and how its games run.
//! All of it is read from the stored games, and none of it affects a verdict.

mod course;
mod openings;
mod pieces;
mod rules;
mod score;
mod skill;
mod words;

use bismar_experiment::{Phase, Report, RungReport};
use serde::Serialize;

pub use self::course::Course;
use self::openings::{Line, OpeningTree};
use self::pieces::{Deeds, PieceTally};
use self::rules::RuleTally;
use self::skill::Skill;
pub use self::words::{Table, blocks};
use crate::archive::{Archive, first_games};
use crate::error::Result;
use crate::words::Sides;

/// So many games are replayed to their ends, and once more for each rule.
const REPLAYED: u64 = 120;

#[derive(Serialize)]
pub struct Causes {
    proposal: String,
    first_moves: Vec<Line>,
    skill: Option<Skill>,
    /// The games behind the rest.
    games: u64,
    rules: RuleTally,
    pieces: Vec<Deeds>,
    pub course: Course,
    #[serde(skip)]
    sides: Sides,
    #[serde(skip)]
    folds_mirror_images: bool,
}

impl Causes {
    /// From the first `most` games of a proposal's `rung`, and from its further games.
    pub fn of(
        report: &Report,
        archive: &dyn Archive,
        proposal: usize,
        rung: &RungReport,
        most: u64,
    ) -> Result<Causes> {
        let variant = report.roster().variant(proposal)?;
        let further = |phase: Phase| {
            let stream = report.streams.iter().find(|it| it.proposal == proposal && it.phase == phase);
            stream.into_iter().flat_map(|it| first_games(report, archive, it.stream, most))
        };
        let (mut openings, mut rules) = (OpeningTree::new(&variant)?, RuleTally::new(&variant));
        let (mut pieces, mut course, mut games) = (PieceTally::default(), Course::default(), 0);
        for game in first_games(report, archive, rung.stream, most) {
            let game = game?;
            openings.add(&game.record)?;
            course.add(game.record.result, &game.chances());
            if games < REPLAYED {
                pieces.add_game(&game)?;
                rules.add(&variant, &game.record);
                games += 1;
            }
        }
        further(Phase::FirstMoves).try_for_each(|game| openings.add(&game?.record))?;
        Ok(Causes {
            proposal: report.roster().proposal(proposal).name.clone(),
            folds_mirror_images: openings.is_folded(),
            first_moves: openings.lines(),
            skill: Skill::of(rung, further(Phase::Skill))?,
            games,
            rules,
            pieces: pieces.deeds(&variant.board()),
            course,
            sides: Sides::of(&variant),
        })
    }
}
