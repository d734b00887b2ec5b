//! A game as the viewer's script takes it: the men at the start, and what each move changes.

use std::collections::BTreeMap;

use bismar_game::{MoveCode, Side};
use bismar_ticket::PlyScore;
use bismar_variants::{Referee, Stronghold};
use serde::Serialize;

use crate::{Result, words};

/// A cell, and the kind of man that now stands on it.
type Change = (usize, Option<usize>);

/// The fields are described in `viewer.js`.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Film {
    men: Vec<(usize, usize)>,
    moves: Vec<String>,
    movers: String,
    scores: Vec<Option<i32>>,
    steps: Vec<Vec<Option<usize>>>,
    extras: BTreeMap<usize, Vec<Change>>,
    stronghold: Option<Held>,
}

/// The stronghold of the last position, and the ply from which its men have stood still.
#[derive(Serialize)]
struct Held {
    ply: usize,
    cells: Vec<usize>,
    text: &'static str,
}

impl Film {
    /// Plays `moves` on `referee`. A stronghold is looked for only in a game that nobody has won.
    pub fn record(referee: &mut dyn Referee, moves: &[MoveCode], scores: &[PlyScore]) -> Result<Film> {
        let mut men = kinds_by_cell(referee);
        let mut film = Film {
            men: men.clone().into_iter().collect(),
            moves: Vec::new(),
            movers: String::new(),
            scores: (0..moves.len()).map(|ply| scores.get(ply).and_then(|score| score.get())).collect(),
            steps: Vec::new(),
            extras: BTreeMap::new(),
            stronghold: None,
        };
        for &code in moves {
            film.movers.push(if referee.chooser() == Side::A { 'a' } else { 'b' });
            film.moves.push(referee.move_text(code));
            referee.play(code)?;
            men = film.add_step(men, referee);
        }
        if referee.outcome().is_none_or(|outcome| outcome.result.winner().is_none()) {
            film.stronghold = referee.stronghold().map(|stronghold| film.hold(stronghold));
        }
        Ok(film)
    }

    /// Notes how the last move changed `men`, and returns the men as they now stand.
    fn add_step(&mut self, mut men: BTreeMap<usize, usize>, referee: &dyn Referee) -> BTreeMap<usize, usize> {
        let mut cells = vec![None, None];
        if let Some(step) = referee.last_step() {
            let mover = men.remove(&step.from);
            men.retain(|cell, _| *cell != step.to && !step.captured.contains(cell));
            men.extend(mover.map(|kind| (step.to, kind)));
            cells = [step.from, step.to].into_iter().chain(step.captured).map(Some).collect();
        }
        let now = kinds_by_cell(referee);
        if now != men {
            let changed = men.keys().chain(now.keys()).filter(|cell| men.get(cell) != now.get(cell));
            self.extras
                .insert(self.steps.len(), changed.map(|cell| (*cell, now.get(cell).copied())).collect());
        }
        self.steps.push(cells);
        now
    }

    fn hold(&self, Stronghold { cause, cells }: Stronghold) -> Held {
        let disturbs = |step: &Vec<Option<usize>>| step.iter().flatten().any(|cell| cells.contains(cell));
        let ply = self.steps.iter().rposition(disturbs).map_or(0, |index| index + 1);
        Held { ply, cells, text: words::stronghold(cause) }
    }
}

fn kinds_by_cell(referee: &dyn Referee) -> BTreeMap<usize, usize> {
    referee.men().into_iter().map(|man| (man.cell, man.kind)).collect()
}
