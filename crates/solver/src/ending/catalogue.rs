//! The tables in hand, and the finding of a position among them.

use std::collections::{BTreeMap, BTreeSet};

use bismar_game::{Game, Side};

use super::Value;
use super::family::{Family, Man, Material, Square, Symmetry};
use super::index::{Index, Squares};

pub(super) struct Table {
    pub index: Index,
    pub state: State,
}

pub(super) enum State {
    /// Only sampled so far.
    Planned(Sample),
    /// Being solved, together with others. Its positions are numbered from here among theirs.
    Open(u32),
    Solved(Vec<Value>),
}

/// What a sample of a table's positions tells of all.
#[derive(Clone, Default)]
pub(super) struct Sample {
    /// Other materials to which a move leads, and that are not solved.
    pub leads_to: BTreeSet<Material>,
    pub nodes: f64,
    pub edges: f64,
    /// The moves that must be made and taken back.
    pub moves: f64,
}

pub(super) enum Entry {
    Table(Table),
    /// The same material with the sides changed holds its positions, as this symmetry shows them.
    Mirror(Symmetry),
}

pub(super) struct Catalogue<F> {
    pub family: F,
    pub entries: BTreeMap<Material, Entry>,
}

/// A position taken apart. Its lists are kept from one to the next.
#[derive(Default)]
pub(super) struct Reading {
    placed: Vec<(Man, Square)>,
    pub men: Vec<Man>,
}

pub(super) enum Found<'a> {
    At(&'a Table, u32),
    /// The reading's men have no table.
    NoTable,
    /// It is more than its men, and its value is that of its best move.
    Passing,
}

impl<F: Family> Catalogue<F> {
    pub fn table(&self, men: &[Man]) -> Option<&Table> {
        match self.entries.get(men)? {
            Entry::Table(table) => Some(table),
            Entry::Mirror(_) => None,
        }
    }

    pub fn swapped(&self, material: &Material) -> Material {
        Material::new(material.0.iter().map(|&man| self.family.swapped(man)))
    }

    /// `likeliest` spares a search of the catalogue.
    #[inline]
    pub fn find<'a>(
        &'a self,
        game: &F::Game,
        reading: &mut Reading,
        likeliest: Option<(&[Man], &'a Table)>,
    ) -> Found<'a> {
        reading.placed.clear();
        if !self.family.read(game, &mut reading.placed) {
            return Found::Passing;
        }
        reading.sort();
        if let Some((_, table)) = likeliest.filter(|it| it.0 == reading.men) {
            return reading.at(table, game.chooser());
        }
        match self.entries.get(&reading.men[..]) {
            None => Found::NoTable,
            Some(Entry::Table(table)) => reading.at(table, game.chooser()),
            Some(Entry::Mirror(mirror)) => {
                self.reflect(reading, mirror);
                self.table(&reading.men).map_or(Found::NoTable, |table| reading.at(table, !game.chooser()))
            }
        }
    }

    fn reflect(&self, reading: &mut Reading, mirror: &Symmetry) {
        for (man, square) in &mut reading.placed {
            (*man, *square) = (self.family.swapped(*man), mirror[usize::from(*square)]);
        }
        reading.sort();
    }

    /// In a table whose sides have the same men, the number of a position's image with the sides changed.
    pub fn mirrored_number(
        &self,
        men: &[Man],
        squares: &Squares,
        mover: Side,
        mirror: &Symmetry,
    ) -> Option<u32> {
        let mut reading =
            Reading { placed: men.iter().copied().zip(squares.iter().copied()).collect(), men: Vec::new() };
        self.reflect(&mut reading, mirror);
        let table = self.table(men).filter(|_| reading.men == men)?;
        Some(table.index.number(&reading.squares(), !mover))
    }
}

impl Reading {
    #[inline]
    fn sort(&mut self) {
        self.placed.sort_unstable_by_key(|placed| placed.0);
        self.men.clear();
        self.men.extend(self.placed.iter().map(|placed| placed.0));
    }

    #[inline]
    fn squares(&self) -> Squares {
        let mut squares = Squares::default();
        squares.iter_mut().zip(&self.placed).for_each(|(square, placed)| *square = placed.1);
        squares
    }

    #[inline]
    fn at<'a>(&self, table: &'a Table, mover: Side) -> Found<'a> {
        Found::At(table, table.index.number(&self.squares(), mover))
    }
}
