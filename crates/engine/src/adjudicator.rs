//! Tells when a training game is settled.

use bismar_game::{GameResult, Side};
use bismar_ticket::{PlayJob, PlyScore};
use bismar_variants::Variant;

use crate::catalogue::schema_of;

/// A game is level once no lead has reached an eightieth of a winning one for three times as many plies, late in it.
const LEVEL_SHARE: i32 = 80;
const LEVEL_LENGTH: usize = 3;
const LATE_PLY: usize = 80;

#[derive(Clone, Copy)]
pub struct Adjudicator {
    /// In points.
    lead: i32,
    plies: usize,
}

impl Adjudicator {
    /// None if the job's games are played out.
    pub fn of(variant: &Variant, job: &PlayJob) -> Option<Adjudicator> {
        let rule = job.adjudication?;
        Some(Adjudicator {
            lead: (rule.logits * schema_of(variant).points_per_logit) as i32,
            plies: rule.plies as usize,
        })
    }

    pub fn verdict(self, scores: &[PlyScore]) -> Option<GameResult> {
        self.winner(scores).map(GameResult::win_for).or(self.is_level(scores).then_some(GameResult::Draw))
    }

    fn is_level(self, scores: &[PlyScore]) -> bool {
        let is_level =
            |score: &PlyScore| score.get().is_some_and(|score| score.abs() * LEVEL_SHARE < self.lead);
        scores.len() >= LATE_PLY && scores.iter().rev().take(LEVEL_LENGTH * self.plies).all(is_level)
    }

    /// The lead must have been won in the game. One that a side had from the start would only confirm itself.
    fn winner(self, scores: &[PlyScore]) -> Option<Side> {
        let last = &scores[scores.len().checked_sub(self.plies)?..];
        let first = scores.iter().find_map(|score| score.get())?;
        let leads = |side: &Side| {
            2 * side.sign() * first < self.lead
                && last.iter().all(|score| score.get().is_some_and(|score| side.sign() * score >= self.lead))
        };
        Side::BOTH.into_iter().find(leads)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_lasting_lead_that_was_won_in_the_game_or_a_long_level_stretch_settles_it() {
        let verdict = |scores: &[i32]| {
            let scores = scores.iter().map(|&score| PlyScore::new(score));
            Adjudicator { lead: 800, plies: 3 }
                .verdict(&Vec::from_iter([PlyScore::NONE].into_iter().chain(scores)))
        };
        assert_eq!(verdict(&[0, 800, 900, 29_990]), Some(GameResult::A));
        assert_eq!([79, 80].map(|plies| verdict(&vec![9; plies - 1])), [None, Some(GameResult::Draw)]);
        assert_eq!(verdict(&[[0; 91].as_slice(), &[10], &[0; 8]].concat()), None);
        assert_eq!(verdict(&[500, -800, -800, -800]), Some(GameResult::B));
        for scores in
            [&[][..], &[0, 900, 900], &[0, 900, 799, 900], &[0, 900, -900, 900], &[400, 900, 900, 900]]
        {
            assert_eq!(verdict(scores), None, "{scores:?}");
        }
    }
}
