//! Chess problems, in any game: direct mates, helpmates, selfmates, reflexmates, series and proof games.
//!
//! Repetition and move limits are ignored. Budgets are in nodes, so every machine gives the same answer.

mod answer;
mod assignment;
mod battle;
mod diagram;
mod itinerary;
mod keys;
mod lines;
mod stipulation;

use std::ops::ControlFlow;

use bismar_fairy::Rules;
use bismar_game::Side;
use bismar_game::proof::Budget;
use bismar_input::InputError;
use bismar_variants::{AnyGame, Variant, with_game};

pub use answer::{Answer, Solution, Try, Variation};
pub use lines::MOST_LINES;
pub use stipulation::{Goal, Play, Stipulation};

use crate::solvable::Timeless;
use diagram::HasDiagrams;

pub struct Problem<'a> {
    pub variant: &'a Variant,
    /// A game of that variant. The side to move begins, unless this is the target of a proof game.
    pub position: &'a AnyGame,
    pub stipulation: Stipulation,
    /// Whether the other side begins instead, as in the second half of a duplex.
    pub is_reversed: bool,
}

impl Problem<'_> {
    /// `progress` is called every thousand nodes or so. To break is to run out of them.
    pub fn solve(&self, nodes: u64, progress: &dyn Fn() -> ControlFlow<()>) -> Result<Answer, InputError> {
        self.check()?;
        let mut budget = Budget::new(nodes, progress);
        let mut answer = with_game!(self.position, game => self.solve_from(game, &mut budget))?;
        answer.first_moves.sort();
        answer.nodes = nodes - budget.left();
        Ok(answer)
    }

    /// Refuses a stipulation that has no meaning in the game.
    fn check(&self) -> Result<(), InputError> {
        let Stipulation { play, goal, is_series, .. } = self.stipulation;
        let refuse = |reason: &str, remedy: &str| {
            Err(InputError::with_remedy(format!("`{}` has no meaning {reason}", self.stipulation), remedy))
        };
        let has_check = |rules: &Rules| {
            rules.traits.has_check_rule && Side::BOTH.iter().any(|&side| rules.has_royals(side))
        };
        if goal.needs_check() && !self.variant.fairy_rules().is_some_and(|rules| has_check(rules)) {
            let remedy = "ask for stalemate or a proof game, or use `bismar prove --goal win`";
            return refuse("in a game without check", remedy);
        }
        if (is_series || play == Play::Reflex) && !self.variant.sides_alternate() {
            return refuse("in a game whose turns are not single moves", "use #, =, h#, h=, s# or dia");
        }
        if goal == Goal::Diagram && self.is_reversed {
            return refuse("as a duplex, since the array's own side begins", "leave out --duplex");
        }
        Ok(())
    }

    fn solve_from<G>(&self, position: &G, budget: &mut Budget) -> Result<Answer, InputError>
    where
        G: HasDiagrams + Timeless + TryFrom<AnyGame, Error = ()>,
    {
        let (mut game, mut diagram) = (position.timeless(), None);
        if self.stipulation.goal == Goal::Diagram {
            let array = G::try_from(self.variant.start()).expect("the position is of the variant").timeless();
            diagram = Some(array.diagram(&game));
            game = array;
        }
        if self.is_reversed {
            if game.is_in_check() {
                let message = "the other side cannot begin, since the side to move is in check";
                return Err(InputError::with_remedy(message, "leave out --duplex"));
            }
            game.skip_turn();
        }
        let mut answer = Answer::default();
        let finished = match self.stipulation.has_keys() {
            true => keys::solve(game, self.stipulation, budget, &mut answer),
            false => lines::solve(game, self.stipulation, diagram, budget, &mut answer),
        };
        Ok(Answer { is_complete: finished.is_ok(), ..answer })
    }
}
