//! Rules with an array that need not be a start yet.

use bismar_fairy::spec::Region;
use bismar_fairy::{Piece, Square, text};
use bismar_game::Side;
use bismar_input::InputError;

use super::lineage::Lineage;
use super::setup::{Setup, compiled, from_fault};
use super::view::{drawn_places, men};
use super::{keys, lapse};
use crate::start::Start;
use crate::{Changes, Man};

impl Setup {
    pub fn sketch(&self, changes: &Changes) -> Result<Setup, InputError> {
        let lineage = Lineage { parent: "", inherited: keys::essential_keys(&self.rules().spec), changes };
        let mut keys = keys::changed_keys(lineage.inherited.clone(), changes)?;
        lapse::remove_misfits(&mut keys, &lineage);
        let rules = compiled(keys::spec_of(&keys)).map_err(from_fault)?;
        let written = match Start::of(Some(self), changes)? {
            Start::Position(board) | Start::Diagram(board) => board.read()?,
            Start::Inherited(_) => self.array_text(&self.men(), self.mover()),
        };
        Ok(Setup(text::parse_array(&rules, &written).map_err(from_fault)?.into()))
    }

    pub fn men(&self) -> Vec<Man> {
        men(&self.0, &drawn_places(self.rules()))
    }

    pub fn mover(&self) -> Side {
        self.0.mover()
    }

    pub fn array_text(&self, men: &[Man], mover: Side) -> String {
        let (rules, places) = (self.rules(), drawn_places(self.rules()));
        let piece = |man: &Man| {
            let kind = rules.kinds().nth(man.kind / 2);
            kind.map_or(Piece::WALL, |kind| rules.piece(Side::BOTH[man.kind % 2], kind))
        };
        let pieces = men.iter().filter_map(|man| Some((*places.get(man.cell)?, piece(man))));
        text::array_text(&self.0, &Vec::from_iter(pieces), mover)
    }

    pub fn regions(&self) -> Vec<(&'static str, Vec<usize>)> {
        let (rules, places) = (self.rules(), drawn_places(self.rules()));
        let (spec, nowhere) = (&rules.spec, Region::Squares("-".to_owned()));
        let regions = [
            ("promotion_zone", Some(&spec.promotion_zone)),
            ("goal", spec.goal.as_ref()),
            ("drop_region", spec.drop_region.as_ref()),
        ];
        let cells = |(key, region): (&'static str, Option<&Region>)| {
            let region =
                Some(region.unwrap_or(&nowhere)).filter(|it| !matches!(it, Region::BySide { .. }))?;
            let squares = rules.geometry.region(region).ok()?.a;
            Some((key, Vec::from_iter((0..places.len()).filter(|&cell| squares.contains(places[cell])))))
        };
        regions.into_iter().filter_map(cells).collect()
    }

    /// A region names squares by file and rank, whatever the board's labels are.
    pub fn region_names(&self, cells: &[usize]) -> Vec<String> {
        let (geometry, places) = (&self.rules().geometry, drawn_places(self.rules()));
        let name = |&place: &Square| geometry.name(geometry.ground(place));
        cells.iter().filter_map(|&cell| places.get(cell)).map(name).collect()
    }
}
