//! The array and the regions, by the cells of the board's view.

use bismar_game::Side;
use bismar_tafl::{ByPiece, Layout, Piece, Pieces, Point, Points, Position, Region, text};

use super::Setup;
use super::referee::{cell_of, men};
use crate::Man;

impl Setup {
    pub fn layout(&self) -> Layout {
        Layout::new(&self.rules, &self.position)
    }

    pub fn men(&self) -> Vec<Man> {
        men(&self.position)
    }

    pub fn array_text(&self, men: &[Man], mover: Side) -> String {
        let (mut array, points) = (Position::empty(self.position.size, mover), self.points());
        array
            .pieces
            .extend(men.iter().filter_map(|man| Some((*points.get(man.cell)?, *Piece::ALL.get(man.kind)?))));
        text::diagram(&array)
    }

    pub fn regions(&self) -> Vec<(&'static str, Vec<usize>)> {
        let (rules, layout) = (&self.rules, self.layout());
        let for_all = |table: &ByPiece<Region>| {
            table
                .iter()
                .all(|(pieces, _)| pieces == Pieces::ALL)
                .then(|| table.points(Piece::KING, layout.size))
        };
        let regions = [
            ("goal", Some(layout.goals)),
            ("throne", Some(layout.throne)),
            ("corners", Some(layout.corners)),
            ("camps", Some(layout.camps)),
            ("hostile", for_all(&rules.hostile)),
            ("no_stop", for_all(&rules.no_stop)),
            ("no_cross", for_all(&rules.no_cross)),
        ];
        let cells = |points: Points| Vec::from_iter(points.iter().map(|point| cell_of(layout.size, point)));
        regions.into_iter().filter_map(|(key, points)| Some((key, cells(points?)))).collect()
    }

    pub fn region_names(&self, cells: &[usize]) -> Vec<String> {
        let points = self.points();
        cells.iter().filter_map(|&cell| points.get(cell)).map(Point::to_string).collect()
    }

    fn points(&self) -> Vec<Point> {
        Point::all(self.position.size).collect()
    }
}
