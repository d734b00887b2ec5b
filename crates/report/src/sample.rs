//! What only replaying can tell, measured on a bounded sample of a stream's games.

use std::collections::{BTreeMap, BTreeSet};

use bismar_game::GameResult;
use bismar_ticket::PlyScore;

use crate::archive::Played;
use crate::error::Result;
use crate::words::counted;

/// A side leads once its score reaches half a man, and until the other side's does.
const LEAD: i32 = 50;

#[derive(Default)]
pub struct Sample {
    pub games: u64,
    /// The games that it was taken from.
    among: u64,
    plies: u64,
    /// Legal moves, summed over all plies.
    choices: u64,
    scored_games: u64,
    lead_changes: u64,
    /// Men taken, by cell.
    pub captures: BTreeMap<usize, f64>,
    /// Escapes, by the cell that was reached.
    pub escapes: BTreeMap<usize, f64>,
    /// The results with which each ending has come.
    pub endings: BTreeMap<String, BTreeSet<GameResult>>,
}

impl Sample {
    pub fn of<'a>(games: impl Iterator<Item = Result<Played<'a>>>) -> Result<Sample> {
        let mut sample = Sample::default();
        for game in games {
            sample.add(&game?)?;
        }
        Ok(sample)
    }

    pub fn among(self, among: u64) -> Sample {
        Sample { among, ..self }
    }

    /// Says which games these are.
    pub fn basis(&self) -> String {
        format!("{}{}", if self.games < self.among { "the first " } else { "" }, counted(self.games, "game"))
    }

    /// The mean number of legal moves.
    pub fn branching(&self) -> Option<f64> {
        (self.plies > 0).then(|| self.choices as f64 / self.plies as f64)
    }

    /// The mean for a game that has scores.
    pub fn lead_changes(&self) -> Option<f64> {
        (self.scored_games > 0).then(|| self.lead_changes as f64 / self.scored_games as f64)
    }

    fn add(&mut self, game: &Played) -> Result<()> {
        let (record, mut referee) = (&game.record, game.referee()?);
        for &code in &record.moves {
            self.choices += referee.count_moves();
            referee.play(code)?;
            let captured = referee.last_step().into_iter().flat_map(|step| step.captured);
            captured.for_each(|cell| *self.captures.entry(cell).or_default() += 1.0);
        }
        if let Some(step) = referee.last_step().filter(|_| record.ending == "escape") {
            *self.escapes.entry(step.to).or_default() += 1.0;
        }
        self.endings.entry(record.ending.clone()).or_default().insert(record.result);
        self.games += 1;
        self.plies += record.moves.len() as u64;
        self.scored_games += u64::from(record.scores.iter().any(|score| score.get().is_some()));
        self.lead_changes += lead_changes(&record.scores);
        Ok(())
    }
}

fn lead_changes(scores: &[PlyScore]) -> u64 {
    let leads =
        scores.iter().filter_map(|score| score.get()).filter(|score| score.abs() >= LEAD).map(i32::signum);
    leads.clone().zip(leads.skip(1)).filter(|(before, after)| before != after).count() as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wavering_about_zero_changes_no_lead() {
        let changes =
            |scores: &[i32]| lead_changes(&Vec::from_iter(scores.iter().copied().map(PlyScore::new)));
        assert_eq!(changes(&[10, -49, 49, -20, 300]), 0);
        assert_eq!(changes(&[60, 0, 80, -10, -50, -400, 20, 900]), 2);
    }
}
