//! Edits of the board: its men, its regions and its shape.

use std::collections::BTreeSet;

use bismar_fairy::spec::Symmetry;
use bismar_game::Side;
use bismar_input::InputError;
use bismar_variants::{BoardView, Family, Look, Man, Sketch};
use serde_json::Value;

use super::file::File;
use super::subject::Subject;
use super::typed;
use super::view::{ERASER, View};

/// How a click is repeated: by these of [`BoardView::images`], and perhaps for the other side.
pub struct Repeat {
    pub name: &'static str,
    pub label: &'static str,
    images: &'static [u8],
    is_for_both: bool,
}

const fn repeat(name: &'static str, label: &'static str, images: &'static [u8], is_for_both: bool) -> Repeat {
    Repeat { name, label, images, is_for_both }
}

const TAFL_REPEATS: [Repeat; 4] = [
    repeat("full", "By turns and mirrors", &[0, 1, 2, 3, 4, 5, 6, 7], false),
    repeat("quarter-turn", "By quarter turns", &[0, 3, 5, 6], false),
    repeat("mirror", "By a left–right mirror", &[0, 1], false),
    repeat("none", "Not at all", &[0], false),
];
const FAIRY_REPEATS: [Repeat; 4] = [
    repeat("sides", "For the other side", &[0], true),
    repeat("sides-mirror", "For the other side, and by a mirror", &[0, 1], true),
    repeat("mirror", "By a left–right mirror", &[0, 1], false),
    repeat("none", "Not at all", &[0], false),
];

/// The keys that give the board other cells. Tafl has no `files` and `ranks`: its start sets them.
pub const SHAPING: [&str; 8] = ["files", "ranks", "shape", "size", "tiling", "hex_ranks", "cells", "layers"];
const USUAL_HEXAGONS: u8 = 5;

pub enum Brush {
    Man(usize),
    Region(&'static str, Vec<usize>),
    Eraser,
}

impl View {
    pub fn repeats(&self, sketch: &Sketch) -> (&'static [Repeat], &'static Repeat) {
        let all = if sketch.family() == Family::Tafl { &TAFL_REPEATS } else { &FAIRY_REPEATS };
        (all, all.iter().find(|it| it.name == self.symmetry).unwrap_or(&all[0]))
    }

    pub fn brush(&self, sketch: &Sketch) -> Brush {
        match sketch.regions().into_iter().find(|region| region.0 == self.brush) {
            Some((key, cells)) => Brush::Region(key, cells),
            None if self.brush == ERASER => Brush::Eraser,
            None => Brush::Man(
                sketch.board().kinds.iter().position(|kind| kind.letter == self.brush).unwrap_or(0),
            ),
        }
    }
}

/// A click puts the brush on a cell and its images, or takes it off them if it is there already.
pub fn paint(file: &mut File, subject: &Subject, view: &View, cell: usize) -> Result<(), InputError> {
    let (sketch, board, repeat) = (&subject.sketch, subject.sketch.board(), view.repeats(&subject.sketch).1);
    if cell >= board.cells.len() {
        return Ok(());
    }
    let images =
        BTreeSet::from_iter(repeat.images.iter().filter_map(|&image| Some(board.images(image)?[cell])));
    let kind = match view.brush(sketch) {
        Brush::Region(key, cells) => {
            paint_region(file, subject, key, cells, cell, images);
            return Ok(());
        }
        Brush::Man(kind) => Some(kind),
        Brush::Eraser => None,
    };
    let mut men = subject.men()?;
    let kind = kind.filter(|&kind| !men.contains(&Man { cell, kind }));
    let is_king = |kind: usize| match sketch.fairy_rules() {
        Some(rules) => {
            repeat.name != "none" && rules.piece_types.get(kind / 2).is_some_and(|it| it.spec.royal)
        }
        None => board.kinds[kind].letter == "K",
    };
    // A king is moved and not multiplied, and no image covers him.
    let is_free = |image: &usize| {
        !kind.is_some_and(is_king) && !men.iter().any(|man| man.cell == *image && is_king(man.kind))
    };
    let mut placed = Vec::from_iter(
        images.into_iter().filter(|image| *image == cell || is_free(image)).map(|at| (at, kind)),
    );
    let is_rotated = sketch.fairy_rules().is_some_and(|rules| rules.spec.symmetry == Symmetry::Rotated);
    let across = board.images(if is_rotated { 3 } else { 2 }).or_else(|| board.images(3));
    if let Some(across) = across.filter(|_| repeat.is_for_both) {
        let rival = |kind: usize| if board.kinds[kind].look == Look::Wall { kind } else { kind ^ 1 };
        let others = Vec::from_iter(placed.iter().map(|&(at, kind)| (across[at], kind.map(rival))));
        placed.splice(..0, others);
    }
    for (cell, kind) in placed {
        men.retain(|man| man.cell != cell && !(Some(man.kind) == kind && is_king(man.kind)));
        men.extend(kind.map(|kind| Man { cell, kind }));
    }
    subject.set_start(file, sketch.start(&men, sketch.first_mover()));
    Ok(())
}

fn paint_region(
    file: &mut File,
    subject: &Subject,
    key: &str,
    cells: Vec<usize>,
    cell: usize,
    images: BTreeSet<usize>,
) {
    let cells = BTreeSet::from_iter(cells);
    let cells = if cells.contains(&cell) { &cells - &images } else { &cells | &images };
    let names = subject.sketch.region_names(&Vec::from_iter(cells)).join(" ");
    let nowhere = if subject.sketch.family() == Family::Tafl { Value::from("-") } else { false.into() };
    file.set(&subject.path(&format!("rules.{key}")), if names.is_empty() { nowhere } else { names.into() });
}

pub fn set_first_mover(file: &mut File, subject: &Subject, side: Side) -> Result<(), InputError> {
    subject.set_start(file, subject.sketch.start(&subject.men()?, side));
    Ok(())
}

/// Sets one of the [`SHAPING`] keys, and carries the men over to the new board.
pub fn reshape(
    file: &mut File,
    subject: &Subject,
    view: &View,
    key: &str,
    value: &str,
) -> Result<(), InputError> {
    let (old, men) = (subject.sketch.board(), subject.men()?);
    let rule = |key: &str| subject.path(&format!("rules.{key}"));
    let mut blank = String::new();
    if subject.sketch.family() == Family::Tafl {
        let extent = |name: &str, now: &[String]| {
            value.parse().ok().filter(|_| key == name).unwrap_or(now.len() as u8)
        };
        blank = format!(
            "/{}",
            format!("{}/", extent("files", &old.files)).repeat(extent("ranks", &old.ranks).into())
        );
    } else {
        file.set(&rule(key), typed::value(value));
        if key == "shape" {
            SHAPING
                .iter()
                .filter(|it| !["shape", "layers"].contains(it))
                .for_each(|it| file.set(&rule(it), Value::Null));
            file.set(&rule("size"), (value != "none").then_some(vec![USUAL_HEXAGONS]));
        }
    }
    subject.set_start(file, ("position", blank));
    let new = Subject::whole(file, view.proposal)?;
    let men = carried(&men, &old, &new.board());
    subject.set_start(file, new.start(&men, subject.sketch.first_mover()));
    Ok(())
}

/// Along each axis a man keeps his distance from the nearer edge, or from the middle if that is nearer still.
fn carried(men: &[Man], old: &BoardView, new: &BoardView) -> Vec<Man> {
    let moved = |corner: f64, before: f64, after: f64| {
        let anchor = (2.0 * corner / (before - 1.0).max(1.0)).round() / 2.0;
        corner + anchor * (after - before)
    };
    let mut placed: Vec<Man> = Vec::new();
    for man in men {
        let (from, is_free) =
            (&old.cells[man.cell], |cell: &usize| placed.iter().all(|other| other.cell != *cell));
        let (x, y) = (moved(from.x, old.width, new.width), moved(from.y, old.height, new.height));
        let distance = |&cell: &usize| ((new.cells[cell].x - x).hypot(new.cells[cell].y - y) * 100.0) as u32;
        let nearest = (0..new.cells.len()).filter(is_free).min_by_key(distance);
        placed.extend(nearest.map(|cell| Man { cell, ..*man }));
    }
    placed
}
