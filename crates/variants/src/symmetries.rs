//! The mirror images among a start's moves.

use std::collections::{BTreeMap, BTreeSet};

use bismar_game::MoveCode;

use crate::{BoardView, Variant};

impl Variant {
    /// The turns and reflections that leave the board and its men as they are, as each cell's image.
    /// The chess family gets none: its pieces, castlings and regions may all be lopsided where the array is not.
    pub fn start_symmetries(&self) -> Vec<Vec<usize>> {
        let sketch = self.sketch();
        let Some(layout) = sketch.tafl_layout() else { return Vec::new() };
        let view = self.board();
        let men = BTreeMap::from_iter(sketch.men().into_iter().map(|man| (man.cell, man.kind)));
        let regions = |cell: usize| {
            let point = view.cells[cell].name.parse().expect("a cell is named as its point");
            Vec::from_iter(layout.regions.iter().map(|region| region.contains(point)))
        };
        let looks =
            Vec::from_iter((0..view.cells.len()).map(|it| (view.cells[it].role, men.get(&it), regions(it))));
        let keeps_the_start =
            |image: &Vec<usize>| image.iter().zip(&looks).all(|(&to, look)| looks[to] == *look);
        (0..8).filter_map(|symmetry| view.images(symmetry)).filter(keeps_the_start).collect()
    }

    /// One of each set of first moves that are mirror images. None where each game draws its own start.
    pub fn first_moves(&self) -> Vec<MoveCode> {
        if self.drawn_position(0).is_some() {
            return Vec::new();
        }
        let (referee, symmetries, mut seen) = (self.referee(), self.start_symmetries(), BTreeSet::new());
        let is_new = |&code: &MoveCode| {
            let cells = referee.gesture(code).cells;
            let images = symmetries.iter().map(|image| Vec::from_iter(cells.iter().map(|&cell| image[cell])));
            images.min().is_none_or(|least| seen.insert(least))
        };
        referee.legal_moves().into_iter().filter(is_new).collect()
    }
}

impl BoardView {
    /// Each cell's image, if the board is its own. The three bits of `symmetry` flip the files, flip the ranks, and then exchange the two.
    pub fn images(&self, symmetry: u8) -> Option<Vec<usize>> {
        let from_centre = |corner: f64, extent: f64| ((2.0 * corner + 1.0 - extent) * 100.0).round() as i64;
        let points =
            self.cells.iter().map(|cell| (from_centre(cell.x, self.width), from_centre(cell.y, self.height)));
        let cells: BTreeMap<(i64, i64), usize> = points.clone().zip(0..).collect();
        let image = |(x, y): (i64, i64)| {
            let (x, y) = (if symmetry & 1 == 0 { x } else { -x }, if symmetry & 2 == 0 { y } else { -y });
            cells.get(&if symmetry & 4 == 0 { (x, y) } else { (y, x) }).copied()
        };
        points.map(image).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_forty_first_moves_of_brandubh_are_five_but_for_symmetry() {
        let count = |id| Variant::builtin(id).unwrap().first_moves().len();
        assert_eq!([count("brandubh"), count("chess"), count("chess960")], [5, 20, 0]);
    }

    #[test]
    fn only_the_symmetries_of_the_array_count() {
        let brandubh = Variant::builtin("brandubh").unwrap();
        let with = |position| brandubh.with_position(position).unwrap().start_symmetries().len();
        assert_eq!(brandubh.start_symmetries().len(), 8);
        assert_eq!(with("/7/3t3/3T3/ttTKTtt/3T3/3t3/3t3/"), 2);
        assert_eq!(with("/2t4/3t3/3T3/ttTKTtt/3T3/3t3/3t3/"), 1);
    }
}
