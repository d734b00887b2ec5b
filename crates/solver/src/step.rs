use serde::Serialize;

use crate::solvable::Solvable;

/// One move of a line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Step {
    /// As `--moves` takes it.
    #[serde(rename = "move")]
    pub text: String,
    /// As people print it.
    pub notation: String,
    /// The turns of either side before it.
    #[serde(skip)]
    pub turn: u32,
}

impl Step {
    pub(crate) fn new<G: Solvable>(game: &G, legal: G::Move, turn: u32) -> Step {
        Step { text: game.move_text(legal), notation: game.notation(legal), turn }
    }

    /// The steps of a line that begins in this turn. None stands for a move that is skipped.
    pub(crate) fn line<G: Solvable>(start: &G, line: &[Option<G::Move>], mut turn: u32) -> Vec<Step> {
        let (mut game, mut steps) = (start.clone(), Vec::new());
        for &choice in line {
            let holder = game.turn_holder();
            steps.extend(choice.map(|legal| Step::new(&game, legal, turn)));
            match choice {
                Some(legal) => game.play(legal),
                None => game.skip(),
            }
            turn += u32::from(game.turn_holder() != holder);
        }
        steps
    }
}
