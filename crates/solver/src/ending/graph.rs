//! The moves of a table's positions, made once by the rules and kept as a graph.
//!
//! So no rule needs to be run backwards. A whole turn is one edge, which always gives the other side the move.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU32, Ordering};

use bismar_game::{Game, Side};

use super::Value;
use super::catalogue::{Catalogue, Found, Reading, State, Table};
use super::family::{Family, Man, Material};
use super::index::Placed;
use crate::solvable::Solvable;

/// The most moves running that may lead through positions which no table holds.
pub(super) const MOST_PASSING: u32 = 24;

/// A position whose value is not yet known.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub number: u32,
    /// Its edges, less those at the start that are known to lose.
    pub next: u32,
    pub end: u32,
    /// The value of its best turn that ends the game or leads to a solved table.
    pub exit: Value,
    pub side: Side,
}

#[derive(Clone, Default)]
pub(super) struct Block {
    pub nodes: Vec<Node>,
    pub edges: Vec<u32>,
    /// Whether some edge leads to a mirror image, in which the same side seems to move again.
    pub has_mirrors: bool,
}

/// Play can go on for ever without coming to a position that a table holds.
pub(super) struct Restless;

pub(super) struct Expander<'a, F: Family> {
    catalogue: &'a Catalogue<F>,
    men: &'a [Man],
    table: &'a Table,
    /// The number of the table's first position, and the next free one for a position that no table holds.
    offset: u32,
    spare_number: &'a AtomicU32,
    game: F::Game,
    moves: Vec<<F::Game as Game>::Move>,
    reading: Reading,
    /// The edges of the nodes that are being expanded.
    edges: Vec<u32>,
    pub block: Block,
    /// The materials that were met, and are neither solved nor open.
    pub unknown: BTreeSet<Material>,
    pub moves_made: u64,
}

impl<'a, F: Family> Expander<'a, F> {
    pub fn new(
        catalogue: &'a Catalogue<F>,
        men: &'a [Man],
        table: &'a Table,
        spare_number: &'a AtomicU32,
    ) -> Self {
        Expander {
            catalogue,
            men,
            table,
            offset: if let State::Open(offset) = table.state { offset } else { 0 },
            spare_number,
            game: catalogue.family.board_for(men),
            moves: Vec::new(),
            reading: Reading::default(),
            edges: Vec::new(),
            block: Block::default(),
            unknown: BTreeSet::new(),
            moves_made: 0,
        }
    }

    /// Returns the position's value if the game is over, and otherwise a draw, with a node if it may be more.
    pub fn expand(&mut self, number: u32) -> Result<Value, Restless> {
        let Some(placed) = self.table.index.position(number) else { return Ok(Value::NONE) };
        if !self.catalogue.family.set_up(&mut self.game, self.men, &placed.squares, placed.mover) {
            return Ok(Value::NONE);
        }
        if let Some(outcome) = self.game.sudden_outcome() {
            return Ok(Value::of(outcome, placed.mover));
        }
        self.game.legal_moves(&mut self.moves);
        if self.moves.is_empty() {
            return Ok(Value::of(self.game.outcome().expect("a game without moves is over"), placed.mover));
        }
        let exit = self.try_moves(0, Some(&placed), 0)?;
        self.close_node(self.offset + number, 0, exit);
        Ok(Value::DRAW)
    }

    /// Its edges are those from `first` on.
    #[inline]
    fn close_node(&mut self, number: u32, first: usize, exit: Value) {
        let (next, side) = (self.block.edges.len() as u32, self.game.chooser());
        if self.edges.len() > first || exit != Value::DRAW {
            self.block.edges.extend_from_slice(&self.edges[first..]);
            self.edges.truncate(first);
            self.block.nodes.push(Node { number, next, end: self.block.edges.len() as u32, exit, side });
        }
    }

    /// Adds the edges of the moves from `base` on, and returns the best exit.
    fn try_moves(&mut self, base: usize, placed: Option<&Placed>, depth: u32) -> Result<Value, Restless> {
        let (side, mut exit) = (self.game.chooser(), Value::NONE);
        for index in base..self.moves.len() {
            let legal = self.moves[index];
            if let Some(placed) = placed
                && let Some((from, to)) = self.catalogue.family.shift(&self.game, legal)
                && let Some(number) = self.table.index.after_shift(placed, from, to)
            {
                self.edges.push(self.offset + number);
                continue;
            }
            self.moves_made += 1;
            self.game.play(legal);
            exit = exit.max(self.arrive(side, depth)?);
            self.game.undo();
        }
        self.moves.truncate(base);
        Ok(exit)
    }

    /// After a move of `side`: adds an edge, or returns an exit.
    fn arrive(&mut self, side: Side, depth: u32) -> Result<Value, Restless> {
        if let Some(outcome) = self.game.outcome() {
            return Ok(Value::of(outcome, !side).before());
        }
        if self.game.chooser() == side {
            return self.go_on(depth);
        }
        match self.catalogue.find(&self.game, &mut self.reading, Some((self.men, self.table))) {
            Found::At(Table { state: State::Solved(values), .. }, number) => {
                return Ok(values[number as usize].before());
            }
            Found::At(Table { state: State::Open(offset), index }, number) => {
                self.block.has_mirrors |= index.mover(number) == side;
                self.edges.push(offset + number);
            }
            Found::At(..) | Found::NoTable => {
                if !self.unknown.contains(&self.reading.men[..]) {
                    self.unknown.insert(Material(self.reading.men.clone()));
                }
                // A sample counts it as an edge, which it may become.
                self.edges.push(0);
            }
            Found::Passing => {
                let (number, first) = (self.spare_number.fetch_add(1, Ordering::Relaxed), self.edges.len());
                let exit = self.go_on(depth)?;
                self.close_node(number, first, exit);
                self.edges.push(number);
            }
        }
        Ok(Value::NONE)
    }

    fn go_on(&mut self, depth: u32) -> Result<Value, Restless> {
        if depth == MOST_PASSING {
            return Err(Restless);
        }
        let base = self.moves.len();
        self.game.legal_moves(&mut self.moves);
        self.try_moves(base, None, depth + 1)
    }
}
