//! Ends a game of a match by its players' scores, where the test asks for that.

use bismar_game::{BySide, GameResult, Side};
use bismar_ticket::{Conduct, DrawRule, PlyScore, ResignRule};
use bismar_variants::{AnyGame, Referee};

pub struct Arbiter {
    resign: Option<ResignRule>,
    draw: Option<DrawRule>,
    /// How many of its own scores in a row have said that a side is lost, and that it has won.
    losing: BySide<u32>,
    winning: BySide<u32>,
    /// The level scores in a row, of both sides.
    level: u32,
}

impl Arbiter {
    /// None if games are played out.
    pub fn of(&Conduct { resign, draw, .. }: &Conduct) -> Option<Arbiter> {
        let (losing, winning) = (BySide::both(0), BySide::both(0));
        (resign.is_some() || draw.is_some()).then_some(Arbiter { resign, draw, losing, winning, level: 0 })
    }

    /// Takes each move after the opening, with the game as it stands after so many `plies`.
    pub fn note(
        &mut self,
        mover: Side,
        score: PlyScore,
        game: &dyn Referee,
        plies: usize,
    ) -> Option<GameResult> {
        let (has_progressed, moves_made) = match game.game() {
            AnyGame::Tafl(game) => (game.quiet_plies() == 0, plies as u32 / 2),
            AnyGame::Fairy(game) => {
                let position = game.position();
                let (quiet, limit) = position.clock();
                (quiet == 0 && limit > 0, position.move_number().saturating_sub(1))
            }
        };
        self.judge(mover, score.get().map(|score| score * mover.sign()), has_progressed, moves_made)
    }

    /// `score` is the mover's. A move that resets the count for the move limit begins a level stretch afresh.
    fn judge(
        &mut self,
        mover: Side,
        score: Option<i32>,
        has_progressed: bool,
        moves_made: u32,
    ) -> Option<GameResult> {
        let extend = |run: &mut u32, holds: &dyn Fn(i32) -> bool| {
            *run = if score.is_some_and(holds) { *run + 1 } else { 0 }
        };
        if let Some(rule) = self.resign {
            extend(&mut self.losing[mover], &|score| score <= -rule.score);
            extend(&mut self.winning[mover], &|score| score >= rule.score);
            if self.losing[mover] >= rule.movecount
                && (!rule.twosided || self.winning[!mover] >= rule.movecount)
            {
                return Some(GameResult::win_for(!mover));
            }
        }
        let rule = self.draw?;
        if has_progressed {
            self.level = 0;
        }
        extend(&mut self.level, &|score| score.abs() <= rule.score);
        (moves_made >= rule.movenumber && self.level >= 2 * rule.movecount).then_some(GameResult::Draw)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The ply that ends a game of these scores, each its mover's, and the result. A score of 1 comes with a capture.
    fn end(conduct: &Conduct, scores: &[i32]) -> Option<(u32, GameResult)> {
        let mut arbiter = Arbiter::of(conduct).unwrap();
        scores.iter().zip(1..).find_map(|(&score, ply)| {
            Some((ply, arbiter.judge(Side::BOTH[(ply as usize - 1) % 2], Some(score), score == 1, ply / 2)?))
        })
    }

    #[test]
    fn a_loss_needs_both_players_unless_it_is_one_sided() {
        let rule = |twosided| Conduct {
            resign: Some(ResignRule { movecount: 2, score: 500, twosided }),
            ..Conduct::default()
        };
        assert_eq!(end(&rule(true), &[500, -500, 600, -29_990]), Some((4, GameResult::A)));
        assert_eq!(end(&rule(true), &[-500, 499, -500, 500, -500, 500, -500]), Some((7, GameResult::B)));
        assert_eq!(end(&rule(true), &[-500; 9]), None, "each thinks that it is lost");
        assert_eq!(end(&rule(false), &[-500, 0, -500]), Some((3, GameResult::B)));
    }

    #[test]
    fn a_draw_needs_a_late_level_stretch_without_progress() {
        let rule =
            Conduct { draw: Some(DrawRule { movenumber: 3, movecount: 2, score: 10 }), ..Conduct::default() };
        assert_eq!(end(&rule, &[0; 9]), Some((6, GameResult::Draw)));
        assert_eq!(end(&rule, &[0, 0, 0, 11, -10, 10, 0, 0]), Some((8, GameResult::Draw)));
        assert_eq!(end(&rule, &[0, 0, 0, 0, 0, 1, 0, 0, 0]), Some((9, GameResult::Draw)));
    }
}
