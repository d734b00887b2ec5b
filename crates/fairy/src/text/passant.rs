//! A FEN's field for capture in passing: the crossed cells, each with its pawn's if he may have stepped aslant.

use bismar_game::Side;

use crate::spec::Layers;
use crate::specials::Passant;
use crate::{Fault, Position, Square, Vector};

impl Position {
    pub(super) fn passant_text(&self) -> String {
        let written = |&Passant { crossed, pawn }: &Passant| match self.is_oblique_pawn(pawn) {
            true => format!("{}{}", crossed.min(pawn), crossed.max(pawn)),
            false => self.rules.geometry.ground(crossed).to_string(),
        };
        let fields: Vec<String> = self.passants().iter().map(written).collect();
        if fields.is_empty() { "-".to_owned() } else { fields.join(",") }
    }

    pub(super) fn read_passants(&mut self, field: &str) -> Result<(), Fault> {
        let traits = self.rules.traits;
        for text in field.split(',').filter(|&text| text != "-") {
            let fault = || {
                let message = format_args!("`{text}` is not a cell that a pawn has just crossed");
                Fault::new(message, "write that cell, or -")
            };
            let cells = self.cells_run_together(text).ok_or_else(fault)?;
            if traits.has_passant {
                let passant = self.passant_on(&cells).ok_or_else(fault)?;
                // The man who could have taken may since have been taken himself, and may yet come back.
                if traits.has_long_turns && traits.recycles || self.matters(passant) {
                    self.add_passant(passant);
                }
            }
        }
        Ok(())
    }

    /// Reads one or more names with nothing between them, such as `c3d4`.
    fn cells_run_together(&self, text: &str) -> Option<Vec<Square>> {
        let letters = text.char_indices().filter(|(_, letter)| !letter.is_ascii_digit());
        let starts: Vec<usize> = letters.map(|(at, _)| at).chain([text.len()]).collect();
        let cells = starts.windows(2).map(|ends| self.rules.geometry.square(&text[ends[0]..ends[1]]));
        cells.collect::<Option<Vec<Square>>>().filter(|cells| !cells.is_empty())
    }

    fn passant_on(&self, cells: &[Square]) -> Option<Passant> {
        // In a long turn, another man may have followed onto the crossed cell.
        let followed = self.rules.traits.has_long_turns.then_some(cells[0]);
        let crossed = cells.iter().copied().find(|&cell| self.is_vacant(cell)).or(followed)?;
        let is_pawn = |&cell: &Square| {
            cell != crossed
                && self.board[cell].is_man()
                && self.rules.piece(self.board[cell].kind()).spec.pawn
        };
        let pawn = cells.iter().copied().find(is_pawn).or_else(|| self.pawn_beyond(crossed))?;
        // On two boards he made his step on the one that he has left.
        let came_from_second =
            self.rules.spec.layers == Layers::Alice && pawn == self.rules.geometry.ground(pawn);
        Some(Passant { crossed: if came_from_second { crossed.twin() } else { crossed }, pawn })
    }

    /// The pawn whose long step crossed a cell: the enemy's, or in the middle of a turn the mover's own.
    fn pawn_beyond(&self, crossed: Square) -> Option<Square> {
        let geometry = &self.rules.geometry;
        let nearest_of = |side: Side| {
            let has_crossed = |&cell: &Square| {
                let piece = self.rules.piece(self.board[cell].kind());
                let way = geometry.displacement(crossed, cell) * side.sign();
                let leads_there =
                    |step: Vector| step == way || way.x == 0 && step == Vector { x: 0, y: way.y - 1 };
                piece.spec.pawn
                    && piece.terms.iter().any(|(term, _)| term.is_quiet && leads_there(term.vector))
            };
            self.board
                .men_of(side)
                .filter(has_crossed)
                .min_by_key(|&cell| geometry.ground(cell).distance(crossed))
        };
        let own = || nearest_of(self.now.mover).filter(|_| self.rules.traits.has_long_turns);
        nearest_of(!self.now.mover).or_else(own)
    }
}
