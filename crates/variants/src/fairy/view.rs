//! The board as it is drawn.

use bismar_fairy::spec::{Grid, Layers, Notation, Tiling};
use bismar_fairy::{Piece, Position, Rules, Square, Vector, text};
use bismar_game::Side;

use crate::{BoardView, Cell, Look, Man, PieceKind, Role, Shape};

/// The distance between neighbouring lines of hexagons, in cell widths. A little more than that of
/// regular ones, so that every centre falls on a whole tenth.
const HEX_PITCH: f64 = 0.9;

/// The places that are drawn, in the order of the view's cells: the second board follows the first.
pub(super) fn drawn_places(rules: &Rules) -> Vec<Square> {
    let geometry = &rules.geometry;
    let second = geometry
        .places
        .iter()
        .filter(|&place| rules.spec.layers == Layers::Alice && geometry.ground(place) != place);
    geometry.squares.iter().chain(second).collect()
}

/// A place's cell among the [`drawn_places`]. The second piece of a shared square is drawn on that square.
pub(super) fn cell_of(rules: &Rules, places: &[Square], place: Square) -> usize {
    let find = |wanted: Square| places.iter().position(|&drawn| drawn == wanted);
    find(place).or_else(|| find(rules.geometry.ground(place))).unwrap_or_default()
}

pub(super) fn men(position: &Position, places: &[Square]) -> Vec<Man> {
    let (rules, mut occupied) = (position.rules(), Vec::from_iter(position.board().occupied()));
    occupied.sort_unstable();
    let man =
        |place| Man { cell: cell_of(rules, places, place), kind: kind_index(rules, position.board()[place]) };
    occupied.into_iter().map(man).collect()
}

/// A piece's place among the view's kinds. A wall comes last.
pub(super) fn kind_index(rules: &Rules, piece: Piece) -> usize {
    if piece.is_piece() {
        2 * piece.kind().index() + piece.side() as usize
    } else {
        2 * rules.piece_types.len()
    }
}

pub fn board(rules: &Rules) -> BoardView {
    let (geometry, places) = (&rules.geometry, drawn_places(rules));
    let mut cells: Vec<Cell> = places.iter().map(|&place| cell(rules, place)).collect();
    let is_square = rules.spec.tiling == Tiling::Squares;
    if !is_square {
        crop(&mut cells);
    }
    let name =
        |file: usize, rank: usize| text::square_text(rules, Square::new(file, rank), rules.spec.notation);
    let is_file_part = |c: &char| c.is_ascii_digit() == (rules.spec.notation == Notation::Usi);
    let mut files: Vec<String> =
        (0..geometry.files).map(|file| name(file, 0).chars().filter(is_file_part).collect()).collect();
    if rules.spec.layers == Layers::Alice {
        files = [&files[..], &[String::new()], &files[..]].concat();
    }
    let ranks =
        (0..geometry.ranks).rev().map(|rank| name(0, rank).chars().filter(|c| !is_file_part(c)).collect());
    let extent = |edge: fn(&Cell) -> f64| cells.iter().map(edge).fold(0.0, f64::max) + 1.0;
    BoardView {
        width: extent(|cell| cell.x),
        height: extent(|cell| cell.y),
        // Labels along the sides would not line up with hexagons.
        files: if is_square { files } else { Vec::new() },
        ranks: ranks.filter(|_| is_square).collect(),
        kinds: kinds(rules),
        links: links(rules, &places),
        borders: if is_square { borders(rules) } else { Vec::new() },
        cells,
    }
}

/// Hexagons seldom reach the corners of their files and ranks.
fn crop(cells: &mut [Cell]) {
    let least = |edge: fn(&Cell) -> f64| cells.iter().map(edge).fold(f64::INFINITY, f64::min);
    let (left, top) = (least(|cell| cell.x), least(|cell| cell.y));
    cells.iter_mut().for_each(|cell| (cell.x, cell.y) = (cell.x - left, cell.y - top));
}

/// Boards of squares are chequered where there are Western pawns, and no lines are drawn on them.
fn shade(rules: &Rules, ground: Square) -> u8 {
    let is_plain =
        rules.spec.diagonals.is_some() || rules.piece_types.iter().all(|piece_type| !piece_type.spec.pawn);
    let (file, rank) = (ground.file() as u8, ground.rank() as u8);
    match rules.spec.tiling {
        Tiling::Squares if is_plain => 0,
        Tiling::Squares => (file + rank + 1) % 2 * 2,
        Tiling::HexColumns => rank % 3,
        Tiling::HexRows => (file + rank) % 3,
    }
}

fn cell(rules: &Rules, place: Square) -> Cell {
    let (geometry, ground) = (&rules.geometry, rules.geometry.ground(place));
    let (file, row) = (ground.file() as f64, (geometry.ranks - 1 - ground.rank()) as f64);
    let (x, y, shape, across) = match rules.spec.tiling {
        Tiling::Squares => (file, row, Shape::Square, geometry.files as f64),
        Tiling::HexColumns => (file * HEX_PITCH, row / 2.0, Shape::HexColumn, geometry.files as f64),
        Tiling::HexRows => (file + row / 2.0, row * HEX_PITCH, Shape::HexRow, 1.5 * geometry.files as f64),
    };
    let is_goal = Side::BOTH.iter().any(|&side| {
        rules.kinds().any(|kind| rules.goal(side, kind).is_some_and(|goal| goal.contains(place)))
    });
    let is_palace = |side: Side| {
        rules.piece_types.iter().any(|piece_type| {
            piece_type.spec.royal
                && piece_type.spec.region.is_some()
                && piece_type.region[side].contains(place)
        })
    };
    let role = match () {
        () if is_goal => Role::Goal,
        () if Side::BOTH.into_iter().any(is_palace) => Role::Camp,
        () => Role::Plain,
    };
    let (x, mark) = if place == ground { (x, "") } else { (x + across + 1.0, "'") };
    Cell {
        x,
        y,
        name: text::square_text(rules, place, rules.spec.notation) + mark,
        shape,
        role,
        shade: shade(rules, ground),
    }
}

fn kinds(rules: &Rules) -> Vec<PieceKind> {
    let of_side = |kind, side: Side| {
        let piece_type = rules.piece_type(kind);
        let look = match () {
            () if piece_type.spec.neutral => Look::Neutral,
            () if piece_type.is_promoted_form() => Look::Promoted,
            () => Look::Plain,
        };
        let letter = if side == Side::A { piece_type.id.clone() } else { piece_type.id.to_lowercase() };
        PieceKind { name: piece_type.name().to_owned(), side, glyph: piece_type.id.clone(), letter, look }
    };
    let wall = PieceKind {
        name: "wall".to_owned(),
        side: Side::A,
        glyph: String::new(),
        letter: "*".to_owned(),
        look: Look::Wall,
    };
    rules.kinds().flat_map(|kind| Side::BOTH.map(|side| of_side(kind, side))).chain([wall]).collect()
}

fn links(rules: &Rules, places: &[Square]) -> Vec<(usize, usize)> {
    let is_on_line = |place: Square| rules.geometry.diagonals.is_some_and(|squares| squares.contains(place));
    let upwards = |(from, &place): (usize, &Square)| {
        let ends = [-1, 1]
            .map(|x| place + Vector { x, y: 1 })
            .into_iter()
            .filter(move |&end| is_on_line(place) && is_on_line(end));
        ends.filter_map(move |end| Some((from, places.iter().position(|&other| other == end)?)))
    };
    places.iter().enumerate().flat_map(upwards).collect()
}

fn borders(rules: &Rules) -> Vec<[[f64; 2]; 2]> {
    let (first, spacing) = match (rules.spec.grid, usize::from(rules.spec.sub_boards)) {
        (Grid::Aligned, _) => (2, 2),
        (Grid::Displaced, _) => (1, 2),
        (Grid::None, 0) => return Vec::new(),
        (Grid::None, size) => (size, size),
    };
    let (files, ranks) = (rules.geometry.files, rules.geometry.ranks);
    let (width, height) = (files as f64, ranks as f64);
    let upright = (first..files).step_by(spacing).map(|file| [[file as f64, 0.0], [file as f64, height]]);
    let level = (first..ranks)
        .step_by(spacing)
        .map(|rank| [[0.0, height - rank as f64], [width, height - rank as f64]]);
    upright.chain(level).collect()
}
