use bismar_game::{Game, MoveCode, MoveError, Outcome, Side};
use bismar_tafl::{Kind, Layout, Move, Piece, Point, Position, Size, Tafl, ending, study, text};

use crate::{
    AnyGame, BoardView, Cause, Cell, Gesture, Look, Man, PieceKind, Referee, Role, Shape, Step, Stronghold,
};

struct TaflReferee(AnyGame);

pub fn referee(game: Tafl) -> Box<dyn Referee> {
    Box::new(TaflReferee(AnyGame::Tafl(game)))
}

impl TaflReferee {
    fn tafl(&self) -> &Tafl {
        let AnyGame::Tafl(game) = &self.0 else { unreachable!("it was made from one") };
        game
    }

    fn cell(&self, point: Point) -> usize {
        cell_of(self.tafl().size(), point)
    }
}

/// The index of a point in [`Point::all`], and so among the cells of [`board`].
pub(super) fn cell_of(size: Size, point: Point) -> usize {
    point.rank() * size.files + point.file()
}

pub(super) fn men(position: &Position) -> Vec<Man> {
    let man =
        |(&point, piece): (&Point, &Piece)| Man { cell: cell_of(position.size, point), kind: piece.index() };
    position.pieces.iter().map(man).collect()
}

impl Referee for TaflReferee {
    fn chooser(&self) -> Side {
        self.tafl().chooser()
    }

    fn outcome(&self) -> Option<Outcome> {
        self.tafl().outcome()
    }

    fn legal_moves(&self) -> Vec<MoveCode> {
        let mut moves = Vec::new();
        if self.outcome().is_none() {
            self.tafl().legal_moves(&mut moves);
        }
        moves.into_iter().map(|legal| self.tafl().encode(legal)).collect()
    }

    fn count_moves(&self) -> u64 {
        if self.outcome().is_none() { self.tafl().count_moves() } else { 0 }
    }

    fn split_moves(&self, text: &str) -> Vec<String> {
        text::split_moves(text)
    }

    fn parse_move(&self, text: &str) -> Result<MoveCode, MoveError> {
        text::parse_move(self.tafl(), text).map(|legal| self.tafl().encode(legal))
    }

    fn move_text(&self, code: MoveCode) -> String {
        self.tafl().decode(code).map_or_else(|| format!("#{}", code.0), |known| known.to_string())
    }

    fn play(&mut self, code: MoveCode) -> Result<(), MoveError> {
        let legal = checked(self.tafl(), code)?;
        if let AnyGame::Tafl(game) = &mut self.0 {
            game.play(legal);
        }
        Ok(())
    }

    fn play_noted(&mut self, code: MoveCode) -> Result<String, MoveError> {
        let legal = checked(self.tafl(), code)?;
        let AnyGame::Tafl(game) = &mut self.0 else { unreachable!("it was made from one") };
        Ok(text::play_recorded(game, legal))
    }

    fn gesture(&self, code: MoveCode) -> Gesture {
        let slide = self.tafl().decode(code).filter(|&known| known != Move::PASS);
        let cells =
            slide.into_iter().flat_map(|slide| [slide.from(), slide.to()]).map(|point| self.cell(point));
        Gesture { cells: cells.collect(), ..Gesture::default() }
    }

    fn position_text(&self) -> String {
        text::position_text(&self.tafl().position())
    }

    fn diagram(&self) -> String {
        text::diagram(&self.tafl().position())
    }

    fn men(&self) -> Vec<Man> {
        men(&self.tafl().position())
    }

    fn last_step(&self) -> Option<Step> {
        let last = self.tafl().last_move().filter(|&last| last != Move::PASS)?;
        let captured = self.tafl().last_captures().iter().map(|&point| self.cell(point)).collect();
        Some(Step { from: self.cell(last.from()), to: self.cell(last.to()), captured })
    }

    fn fallen(&self) -> Option<usize> {
        let is_taken = self.outcome().is_some_and(|outcome| outcome.ending == ending::KING_CAPTURED);
        is_taken.then(|| self.cell(self.tafl().king()))
    }

    fn stronghold(&self) -> Option<Stronghold> {
        let game = self.tafl();
        let (cause, men) = (study::fortress(game).map(|wall| (Cause::Fortress, wall)))
            .or_else(|| Some((Cause::Anchor, study::anchor(game)?)))
            .or_else(|| Some((Cause::KingCutOff, study::cordon(game)?)))?;
        Some(Stronghold { cause, cells: men.iter().map(|point| self.cell(point)).collect() })
    }

    fn game(&self) -> &AnyGame {
        &self.0
    }
}

/// The legal move that has this code.
pub fn checked(game: &Tafl, code: MoveCode) -> Result<Move, MoveError> {
    match game.decode(code) {
        Some(legal) if game.outcome().is_none() && game.is_legal(legal) => Ok(legal),
        // Reading its text finds the reason.
        Some(illegal) => text::parse_move(game, &illegal.to_string()),
        None => {
            Err(MoveError::Syntax { text: format!("#{}", code.0), remedy: "no move has this code".into() })
        }
    }
}

pub fn board(layout: &Layout) -> BoardView {
    let size = layout.size;
    let cell = |point: Point| Cell {
        x: point.file() as f64,
        y: (size.ranks - 1 - point.rank()) as f64,
        name: point.to_string(),
        shape: Shape::Square,
        shade: 0,
        role: role(layout, point),
    };
    let kind = |piece: Piece| PieceKind {
        name: piece.name(),
        side: piece.side(),
        glyph: piece.letter().to_uppercase().filter(|&letter| letter != 'T').collect(),
        letter: piece.letter().to_string(),
        look: Look::Plain,
    };
    BoardView {
        width: size.files as f64,
        height: size.ranks as f64,
        files: ('a'..).take(size.files).map(String::from).collect(),
        ranks: (1..=size.ranks).rev().map(|rank| rank.to_string()).collect(),
        cells: Point::all(size).map(cell).collect(),
        kinds: Piece::ALL.map(kind).into(),
        links: Vec::new(),
        borders: Vec::new(),
    }
}

fn role(layout: &Layout, point: Point) -> Role {
    let rules = &layout.rules;
    let is_special = |kind| {
        !layout.may_stop(kind, point)
            || layout.walls(kind).contains(point)
            || layout.is_hostile_when_empty(point, kind)
    };
    if rules.camps.contains(&point) {
        Role::Camp
    } else if layout.is_goal(point) && layout.may_stop(Kind::King, point) {
        Role::Goal
    } else if Kind::ALL.into_iter().any(is_special) || rules.ruled_points(layout.size).contains(point) {
        Role::Special
    } else {
        Role::Plain
    }
}
