//! The Circe family: after a capture, or before it, a man goes to his home cell or wherever the capturer likes.

use bismar_game::Side;

use crate::spec::{Capture, Rebirth};
use crate::{Geometry, Kind, Man, Move, Piece, Position, Profile, Square};

/// One side's home cells for one kind, by the file and the colour of the cell from which he goes there.
pub(crate) struct Homes([[Square; 2]; 32]);

impl Homes {
    /// A pawn's home is on the same file, and another man's has the same colour. A man without a home has
    /// the far end of the file.
    pub fn new(side: Side, piece: &Piece, geometry: &Geometry) -> Homes {
        let homes: Vec<Square> =
            piece.home[side].iter().filter(|&home| geometry.ground(home) == home).collect();
        let home = |file: usize, is_light: bool| {
            let fits = |home: &&Square| {
                if piece.spec.pawn { home.file() == file } else { home.is_light() == is_light }
            };
            let far_end = Square::new(file, if side == Side::A { geometry.ranks - 1 } else { 0 });
            *homes.iter().find(fits).or(homes.first()).unwrap_or(&far_end)
        };
        Homes(std::array::from_fn(|file| [false, true].map(|is_light| home(file, is_light))))
    }

    fn of(&self, cell: Square) -> Square {
        self.0[cell.file()][usize::from(cell.is_light())]
    }
}

impl Position {
    fn home_of(&self, side: Side, kind: Kind, cell: Square) -> Square {
        self.rules.profile(side, kind).homes.of(self.rules.geometry.ground(cell))
    }

    /// Puts a new man on his home cell, if it is free.
    pub(super) fn be_reborn(&mut self, side: Side, kind: Kind, cell: Square) {
        let home_side = if self.rules.spec.rebirth == Rebirth::EnemyHome { !side } else { side };
        let home = self.home_of(home_side, kind, cell);
        if self.is_vacant(home) {
            self.enter(home, side, kind, true);
        }
    }

    fn reborn_kind(&self, victim: Man, capturer: Man) -> Option<Kind> {
        let spec = &self.rules.spec;
        if victim.is_royal() {
            spec.royal_rebirth.then_some(victim.kind())
        } else if spec.reborn_as_capturer && !capturer.is_royal() {
            Some(capturer.kind())
        } else {
            self.rules.piece(victim.kind()).reborn_as
        }
    }

    /// If a capture puts its victim back: where he stood, the man whom he becomes, and where he goes.
    #[inline]
    pub fn put_back(&self, capture: Move) -> Option<(Square, Man, Square)> {
        let place =
            capture.place().filter(|_| self.rules.spec.rebirth == Rebirth::Anywhere && capture.is_step())?;
        let cell = capture.via().unwrap_or(capture.to());
        let kind = self.reborn_kind(self.board[cell], self.board[capture.from()])?;
        Some((cell, Man::new(!self.now.mover, kind), place))
    }

    /// Follows a capture on `cell` by the man who is now on `at`. Returns where he ends.
    pub(super) fn rebirth(
        &mut self,
        step: Move,
        at: Square,
        capturer: Man,
        cell: Square,
        victim: Man,
    ) -> Square {
        let side = self.now.mover;
        let owner = if victim.belongs_to(!side) { !side } else { side };
        match (self.rules.spec.rebirth, self.reborn_kind(victim, capturer), step.place()) {
            (Rebirth::Home | Rebirth::EnemyHome, Some(kind), _) => {
                // On two boards the capturer has yet to leave, but his cell is not free on the other one either.
                self.be_reborn(owner, kind, cell);
            }
            (Rebirth::Anywhere, Some(kind), Some(place)) => self.enter(place, owner, kind, false),
            (Rebirth::Capturer, ..) => {
                let home = self.home_of(side, step.becomes().unwrap_or(capturer.kind()), step.to());
                if home != at && self.is_vacant(home) {
                    self.board.shift(at, home);
                    return home;
                }
            }
            _ => {}
        }
        at
    }

    /// Whether a capturer's home would be free once he has left `from` and taken on `target`.
    pub(crate) fn can_go_home(&self, side: Side, kind: Kind, from: Square, target: Square) -> bool {
        let (home, ground) =
            (self.home_of(side, kind, target), |cell: Square| self.rules.geometry.ground(cell));
        if home == ground(target) {
            self.rules.spec.capture_on_home
        } else {
            home == ground(from) || self.is_vacant(home)
        }
    }

    /// The home cell from which the man on `from` captures, if it is free.
    pub(crate) fn launch_cell(&self, from: Square, profile: &Profile) -> Option<Square> {
        let home = self.home_of(profile.side, profile.kind(), from);
        let on_his_board = if self.rules.geometry.ground(from) == from { home } else { home.twin() };
        (on_his_board == from || self.is_vacant(home)).then_some(on_his_board)
    }

    /// Whether a royal man taken on `cell` by the man on `from` would come back.
    pub(crate) fn would_be_reborn(&self, royal: Man, from: Square, cell: Square) -> bool {
        let side = if self.rules.spec.rebirth == Rebirth::EnemyHome { !royal.side() } else { royal.side() };
        let (home, ground) =
            (self.home_of(side, royal.kind(), cell), |cell: Square| self.rules.geometry.ground(cell));
        let vacated = if self.rules.spec.capture == Capture::Rifle { cell } else { from };
        home == ground(vacated) || home != ground(cell) && (self.is_vacant(home) || self.board[home] == royal)
    }

    /// Replaces each capture from `first` on by one for every cell to which its victim may return.
    pub(crate) fn put_backs(&self, first: usize, moves: &mut Vec<Move>) {
        let (geometry, end) = (&self.rules.geometry, moves.len());
        for index in first..end {
            let (capture, before) = (moves[index], moves.len());
            let cell = capture.via().unwrap_or(capture.to());
            if let Some(kind) = self.reborn_kind(self.board[cell], self.board[capture.from()]) {
                let piece = &self.rules.piece(kind).spec;
                let (arrival, left) = match self.rules.spec.capture {
                    Capture::Rifle => (capture.from(), cell),
                    _ => (capture.to(), capture.from()),
                };
                let is_free = |place: Square| {
                    place != geometry.ground(arrival)
                        && (self.is_vacant(place)
                            || [left, cell].map(|it| geometry.ground(it)).contains(&place))
                };
                let suits = |place: Square| {
                    !(piece.pawn && (place.rank() == 0 || place.rank() == geometry.ranks - 1)
                        || piece.keeps_colour && place.is_light() != cell.is_light())
                };
                moves.extend(
                    geometry
                        .cells
                        .iter()
                        .filter(|&place| is_free(place) && suits(place))
                        .map(|place| capture.with_place(place)),
                );
            }
            if moves.len() == before {
                moves.push(capture);
            }
        }
        moves.drain(first..end);
    }
}
