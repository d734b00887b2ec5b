//! A game as the viewer's script takes it: the men at the start, and what each move changes.

use std::collections::BTreeMap;

use bismar_game::{MoveCode, Side};
use bismar_ticket::PlyScore;
use bismar_variants::{Cause, Referee, Stronghold};
use serde::Serialize;

use crate::error::Result;
use crate::words;

/// A cell, and the kinds of the men that now stand on it. Some boards let two share a cell.
type Change = (usize, Vec<usize>);

type Men = BTreeMap<usize, Vec<usize>>;

/// The fields are described in `viewer.js`.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Film {
    men: Vec<Change>,
    moves: Vec<String>,
    movers: String,
    scores: Vec<Option<i32>>,
    steps: Vec<Vec<Option<usize>>>,
    extras: BTreeMap<usize, Vec<Change>>,
    hands: Vec<(usize, Vec<usize>)>,
    prisons: Vec<(usize, Vec<usize>)>,
    strongholds: Vec<Held>,
}

/// What is marked from this ply until the next entry. It may be nothing.
#[derive(Serialize)]
struct Held {
    ply: usize,
    cells: Vec<usize>,
    text: &'static str,
}

impl Film {
    /// Plays `moves` on `referee`. Strongholds are looked for only in a game that nobody has won.
    pub fn record(
        referee: &mut dyn Referee,
        moves: &[MoveCode],
        scores: &[PlyScore],
        is_won: bool,
    ) -> Result<Film> {
        let mut men = kinds_by_cell(referee);
        let mut film = Film {
            men: men.clone().into_iter().collect(),
            moves: Vec::new(),
            movers: String::new(),
            scores: (0..moves.len()).map(|ply| scores.get(ply).and_then(|score| score.get())).collect(),
            steps: Vec::new(),
            extras: BTreeMap::new(),
            hands: Vec::new(),
            prisons: Vec::new(),
            strongholds: Vec::new(),
        };
        film.note_stocks(referee);
        for &code in moves {
            film.movers.push(if referee.chooser() == Side::A { 'a' } else { 'b' });
            film.moves.push(referee.play_noted(code)?);
            men = film.add_step(men, referee);
            film.note_stocks(referee);
            if !is_won {
                // A cordon changes with nearly every move, so only the last is shown.
                let is_last = film.moves.len() == moves.len();
                film.mark(referee.stronghold().filter(|found| is_last || found.cause != Cause::KingCutOff));
            }
        }
        Ok(film)
    }

    /// Notes how the last move changed `men`, and returns the men as they now stand.
    fn add_step(&mut self, mut men: Men, referee: &dyn Referee) -> Men {
        let mut cells = vec![None, None];
        if let Some(step) = referee.last_step() {
            let mover = men.remove(&step.from);
            men.retain(|&cell, _| {
                cell != step.to && !step.captured.contains(&cell) && referee.fallen() != Some(cell)
            });
            // A man who is dropped comes from nowhere.
            cells = vec![mover.is_some().then_some(step.from), Some(step.to)];
            cells.extend(step.captured.into_iter().chain(referee.fallen()).map(Some));
            men.extend(mover.map(|kinds| (step.to, kinds)));
        }
        let now = kinds_by_cell(referee);
        if now != men {
            let changed = men.keys().chain(now.keys()).filter(|cell| men.get(cell) != now.get(cell));
            self.extras.insert(
                self.steps.len(),
                changed.map(|cell| (*cell, now.get(cell).cloned().unwrap_or_default())).collect(),
            );
        }
        self.steps.push(cells);
        now
    }

    fn note_stocks(&mut self, referee: &dyn Referee) {
        for (stock, kinds) in
            [(&mut self.hands, referee.reserves()), (&mut self.prisons, referee.prisoners())]
        {
            if stock.last().map_or(!kinds.is_empty(), |(_, last)| *last != kinds) {
                stock.push((self.moves.len(), kinds));
            }
        }
    }

    fn mark(&mut self, stronghold: Option<Stronghold>) {
        let (cells, text) =
            stronghold.map(|found| (found.cells, words::stronghold(found.cause))).unwrap_or_default();
        if self
            .strongholds
            .last()
            .map_or(!cells.is_empty(), |last| (&last.cells, last.text) != (&cells, text))
        {
            self.strongholds.push(Held { ply: self.moves.len(), cells, text });
        }
    }
}

fn kinds_by_cell(referee: &dyn Referee) -> Men {
    let mut men = Men::new();
    referee.men().into_iter().for_each(|man| men.entry(man.cell).or_default().push(man.kind));
    men
}

#[cfg(test)]
mod tests {
    use bismar_variants::Variant;

    use super::*;

    #[test]
    fn a_fortress_is_marked_from_the_move_that_closes_it() {
        let variant = Variant::builtin("perkis19").unwrap();
        let mut referee = variant.referee();
        let line = "e7-i7 j9-j8 o7-k7 i10-h10 m15-m11 k10-l10 m5-m9 j11-j12 a3-b3".split(' ');
        let moves: Vec<MoveCode> = line.map(|text| referee.play_text(text).unwrap()).collect();
        let film = Film::record(&mut *variant.referee(), &moves, &[], false).unwrap();

        let last = film.strongholds.last().unwrap();
        assert_eq!((last.ply, last.cells.len(), last.text), (8, 12, words::stronghold(Cause::Fortress)));
        let cells = variant.board().cells;
        let third: Vec<&str> =
            film.steps[2].iter().flatten().map(|&cell| cells[cell].name.as_str()).collect();
        assert_eq!(third, ["o7", "k7", "j7"]);
        assert!(film.extras.is_empty(), "steps explain every change in tafl");
    }

    #[test]
    fn a_captured_man_is_in_hand_until_he_is_dropped_from_nowhere() {
        let variant = Variant::builtin("minishogi").unwrap();
        let (mut referee, view) = (variant.referee(), variant.board());
        let line = "e1e4 d5e4 P@c3".split(' ');
        let moves: Vec<MoveCode> = line.map(|text| referee.play_text(text).unwrap()).collect();
        let film = Film::record(&mut *variant.referee(), &moves, &[], true).unwrap();

        let [pawn, rook] =
            ["P", "r"].map(|letter| view.kinds.iter().position(|kind| kind.letter == letter).unwrap());
        assert_eq!(film.hands, [(1, vec![pawn]), (2, vec![pawn, rook]), (3, vec![rook])]);
        let [None, Some(centre)] = film.steps[2][..] else { panic!("{:?}", film.steps[2]) };
        assert_eq!(film.extras[&2], [(centre, vec![pawn])]);
    }

    #[test]
    fn a_hostage_is_in_prison_and_not_in_hand() {
        let variant = Variant::builtin("hostage").unwrap();
        let mut referee = variant.referee();
        let moves = ["e4", "d5", "exd5"].map(|text| referee.play_text(text).unwrap());
        let film = Film::record(&mut *variant.referee(), &moves, &[], true).unwrap();

        let pawn = variant.board().kinds.iter().position(|kind| kind.letter == "p").unwrap();
        assert_eq!((film.hands, film.prisons), (vec![], vec![(3, vec![pawn])]));
    }
}
