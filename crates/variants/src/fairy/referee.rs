use std::cell::RefMut;

use bismar_fairy::{Action, Edit, Fairy, Piece, Position, Square, Stock, text};
use bismar_game::{Game, MoveCode, MoveError, Outcome, Side};

use super::view::{cell_of, drawn_places, kind_index, men};
use crate::{AnyGame, Gesture, Man, Referee, Step, Stronghold};

/// The endings for which a player at the board must ask.
const CLAIMS: [&str; 6] =
    ["repetition", "perpetual-check", "perpetual-chase", "move-rule", "counting", "impasse"];

struct FairyReferee {
    game: AnyGame,
    places: Vec<Square>,
    waives_claims: bool,
}

pub fn referee(game: Fairy) -> Box<dyn Referee> {
    let places = drawn_places(game.position().rules());
    Box::new(FairyReferee { game: AnyGame::Fairy(game), places, waives_claims: false })
}

impl FairyReferee {
    fn fairy(&self) -> &Fairy {
        let AnyGame::Fairy(game) = &self.game else { unreachable!("it was made from one") };
        game
    }

    fn position(&self) -> RefMut<'_, Position> {
        self.fairy().position()
    }

    /// The ending, if it stops play.
    fn end(&self) -> Option<Outcome> {
        let is_waived = |outcome: &Outcome| self.waives_claims && CLAIMS.contains(&outcome.ending);
        self.outcome().filter(|outcome| !is_waived(outcome))
    }

    fn kinds_in(&self, stock: Stock) -> Vec<usize> {
        let position = self.position();
        let (rules, count) = (position.rules(), |piece| position.board().stock(stock, piece) as usize);
        rules
            .plain_pieces()
            .flat_map(|piece| std::iter::repeat_n(kind_index(rules, piece), count(piece)))
            .collect()
    }

    fn cell(&self, position: &Position, place: Square) -> usize {
        cell_of(position.rules(), &self.places, place)
    }
}

impl Referee for FairyReferee {
    fn chooser(&self) -> Side {
        self.fairy().chooser()
    }

    fn outcome(&self) -> Option<Outcome> {
        self.fairy().outcome()
    }

    fn legal_moves(&self) -> Vec<MoveCode> {
        let mut moves = Vec::new();
        if self.outcome().is_none() {
            self.fairy().legal_moves(&mut moves);
        }
        moves.into_iter().map(|legal| self.fairy().encode(legal)).collect()
    }

    fn count_moves(&self) -> u64 {
        if self.outcome().is_none() { self.fairy().count_moves() } else { 0 }
    }

    /// Where a promotion is two choices, a text that names it once stands for both.
    fn split_moves(&self, text: &str) -> Vec<String> {
        let words = text::split_moves(text);
        if !self.position().rules().traits.is_listed {
            return words;
        }
        let mut position = self.position().clone();
        let mut choices = Vec::new();
        for word in words {
            let step = word.trim_end_matches(|c: char| !c.is_ascii_digit());
            if text::find_move(&mut position, &word).is_err()
                && let Ok(open) = text::find_move(&mut position, step)
            {
                position.play(open);
                if position.is_undecided() && text::find_move(&mut position, &word).is_ok() {
                    choices.push(step.to_owned());
                } else {
                    position.undo();
                }
            }
            if let Ok(legal) = text::find_move(&mut position, &word) {
                position.play(legal);
            }
            choices.push(word);
        }
        choices
    }

    fn with_our_ranks(&self, game: &str) -> Option<String> {
        let position = self.position();
        text::counts_ranks_from_zero(&position, game).then(|| text::shift_ranks(position.rules(), game, 1))
    }

    fn parse_move(&self, text: &str) -> Result<MoveCode, MoveError> {
        let read = if self.end().is_some() { text::parse_move } else { text::find_move };
        read(&mut self.position(), text).map(|legal| MoveCode(legal.bits()))
    }

    fn move_text(&self, code: MoveCode) -> String {
        self.fairy()
            .decode(code)
            .map_or_else(|| format!("#{}", code.0), |known| self.fairy().move_text(known))
    }

    fn play(&mut self, code: MoveCode) -> Result<(), MoveError> {
        let (text, game) = (|| self.move_text(code), self.fairy());
        match (self.end(), game.decode(code)) {
            (Some(outcome), _) => Err(MoveError::GameOver { text: text(), ending: outcome.ending }),
            (None, Some(legal)) if game.is_legal(legal) => {
                self.position().play(legal);
                Ok(())
            }
            (None, _) => {
                Err(MoveError::Illegal { text: text(), reason: "no legal move has this code".to_owned() })
            }
        }
    }

    fn play_noted(&mut self, code: MoveCode) -> Result<String, MoveError> {
        let legal = self.fairy().decode(code).filter(|&known| self.fairy().is_legal(known));
        let text = legal.map(|legal| text::usual_text(&mut self.position(), legal));
        self.play(code).map(|()| text.unwrap_or_default())
    }

    fn gesture(&self, code: MoveCode) -> Gesture {
        let Some(chosen) = self.fairy().decode(code) else { return Gesture::default() };
        let (position, from, to) = (self.position(), chosen.from(), chosen.to());
        let mut squares = match chosen.action() {
            Action::Step | Action::Sweep => {
                [from].into_iter().chain(chosen.taken_on_the_way()).chain([to]).collect()
            }
            Action::Castle if from == to => vec![from, chosen.via().unwrap_or(to)],
            Action::EnPassant | Action::Castle | Action::Swap => vec![from, to],
            Action::Drop | Action::Remove => vec![to],
            Action::Pass | Action::Accept | Action::Refuse | Action::Null => Vec::new(),
        };
        let put_back = chosen.place().filter(|_| matches!(chosen.action(), Action::Step | Action::EnPassant));
        squares.extend(put_back.into_iter().chain(chosen.wall()));
        let kind = chosen.gate().map(|gate| gate.0).or(chosen.becomes());
        let kind = kind.map(|kind| kind_index(position.rules(), Piece::new(position.mover(), kind)));
        let (dropped, becomes) = if chosen.action() == Action::Drop { (kind, None) } else { (None, kind) };
        Gesture { dropped, cells: squares.into_iter().map(|it| self.cell(&position, it)).collect(), becomes }
    }

    fn waive_claims(&mut self) {
        self.waives_claims = true;
    }

    fn position_text(&self) -> String {
        text::position_text(&self.position())
    }

    fn diagram(&self) -> String {
        text::diagram(&self.position())
    }

    fn men(&self) -> Vec<Man> {
        men(&self.position(), &self.places)
    }

    fn reserves(&self) -> Vec<usize> {
        self.kinds_in(Stock::Hand)
    }

    fn prisoners(&self) -> Vec<usize> {
        self.kinds_in(Stock::Prison)
    }

    fn last_step(&self) -> Option<Step> {
        let position = self.position();
        let last = position
            .last_move()
            .filter(|last| last.action() != Action::Pass && !position.last_edits().is_empty())?;
        let (mut to, mut captured) = (last.to(), Vec::new());
        let mut has_arrived = false;
        for edit in position.last_edits().iter().filter(|_| last.is_step() || last.action() == Action::Remove)
        {
            match *edit {
                Edit::Shift { from, to: next, .. } if from == to || from == last.from() && !has_arrived => {
                    (to, has_arrived) = (next, true)
                }
                // The mover itself is lifted to be promoted.
                Edit::Lift { square, .. }
                    if square != to
                        || !has_arrived && last.to() != last.from()
                        || !position.board()[square].is_piece() =>
                {
                    captured.push(self.cell(&position, square));
                }
                _ => {}
            }
        }
        Some(Step { from: self.cell(&position, last.from()), to: self.cell(&position, to), captured })
    }

    fn lacks_mating_material(&self) -> bool {
        self.position().lacks_mating_material()
    }

    fn stronghold(&self) -> Option<Stronghold> {
        None
    }

    fn game(&self) -> &AnyGame {
        &self.game
    }
}
