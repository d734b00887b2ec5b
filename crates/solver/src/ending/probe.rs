//! One position's value, best moves and line.

use bismar_game::Game;

use super::catalogue::{Found, Reading, State, Table};
use super::family::{Family, Material};
use super::graph::MOST_PASSING;
use super::shelf::Shelf;
use super::{Error, Observer, Value};
use crate::Step;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Probe {
    pub value: Value,
    /// Each legal move with its value for the side that makes it, the best first.
    pub moves: Vec<(Step, Value)>,
    /// Best play to the end of the game. A draw has none.
    pub line: Vec<Step>,
}

type Move<F> = <<F as Family>::Game as Game>::Move;

impl<F: Family> Shelf<F> {
    pub fn probe(&mut self, start: &F::Game, observer: Observer) -> Result<Probe, Error> {
        let (mut game, mut line) = (start.clone(), Vec::new());
        let value = self.value(&mut game, 0, observer)?;
        let moves = self.moves(&mut game, 0, observer)?;
        while value != Value::DRAW
            && let Some(&(best, _)) = self.moves(&mut game, 0, observer)?.first()
        {
            line.push(Some(best));
            game.play(best);
        }
        let moves = moves.into_iter().map(|(legal, value)| (Step::new(start, legal, 0), value)).collect();
        Ok(Probe { value, moves, line: Step::line(start, &line, 0) })
    }

    /// It solves whatever table it needs. `depth` counts the positions just before that no table holds.
    pub fn value(&mut self, game: &mut F::Game, depth: u32, observer: Observer) -> Result<Value, Error> {
        let stored = match game.outcome() {
            Some(outcome) => Value::of(outcome, game.chooser()),
            None => self.look_up(game, observer)?,
        };
        match stored {
            Value::DRAWN => Ok(Value::DRAW),
            Value::NONE if depth == MOST_PASSING => Err(Error::restless()),
            Value::NONE => Ok(self.moves(game, depth + 1, observer)?[0].1),
            value => Ok(value),
        }
    }

    fn look_up(&mut self, game: &F::Game, observer: Observer) -> Result<Value, Error> {
        let mut reading = Reading::default();
        loop {
            match self.catalogue.find(game, &mut reading, None) {
                Found::At(Table { state: State::Solved(values), .. }, number) => {
                    return Ok(values[number as usize]);
                }
                Found::Passing => return Ok(Value::NONE),
                Found::At(..) | Found::NoTable => {
                    let material = Material(reading.men.clone());
                    let holder = self.admit(&material, &material)?;
                    self.solve(&holder, observer)?;
                }
            }
        }
    }

    /// The best first.
    pub fn moves(
        &mut self,
        game: &mut F::Game,
        depth: u32,
        observer: Observer,
    ) -> Result<Vec<(Move<F>, Value)>, Error> {
        let (side, mut moves, mut valued) = (game.chooser(), Vec::new(), Vec::new());
        if game.outcome().is_none() {
            game.legal_moves(&mut moves);
        }
        for legal in moves {
            game.play(legal);
            let value = match game.outcome() {
                Some(outcome) => Value::of(outcome, !side).before(),
                None if game.chooser() == side => self.value(game, depth, observer)?,
                None => self.value(game, depth, observer)?.before(),
            };
            game.undo();
            valued.push((legal, value));
        }
        valued.sort_by_key(|&(legal, value)| (std::cmp::Reverse(value), game.encode(legal)));
        Ok(valued)
    }
}
