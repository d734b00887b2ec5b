//! The fire demon, who burns every enemy beside him.

use bismar_game::Side;

use crate::{Man, Position, Square, Wanted};

impl Position {
    fn burns(&self, man: Man) -> bool {
        man.is_man() && self.rules.burners.contains(&man.kind())
    }

    /// Whether a man of `side` who ends his move here is burnt.
    pub fn is_scorching(&self, cell: Square, side: Side) -> bool {
        let mut demons =
            self.rules.burners.iter().flat_map(|&kind| self.board.squares_of(self.rules.man(!side, kind)));
        demons.any(|demon| demon.distance(cell) == 1)
    }

    /// The enemies whom the man on `from` would burn by ending a move on `to`.
    pub fn fuel(&self, from: Square, to: Square) -> impl Iterator<Item = Square> + '_ {
        let man = self.board[from];
        let is_lit = self.burns(man) && !self.is_scorching(to, man.side());
        to.neighbours().filter(move |&cell| is_lit && self.board[cell].belongs_to(!man.side()))
    }

    pub fn has_fire(&self) -> bool {
        !self.rules.burners.is_empty()
    }

    pub(crate) fn burn(&mut self, at: Square, has_promoted: bool) {
        let side = self.now.mover;
        if self.is_scorching(at, side) {
            self.board.lift(at);
            self.note_capture();
        } else if self.burns(self.board[at]) && (self.rules.spec.burn_on_promotion || !has_promoted) {
            for cell in at.neighbours() {
                if self.board[cell].belongs_to(!side) {
                    self.board.lift(cell);
                    self.note_capture();
                }
            }
        }
    }

    /// A demon of `by`'s who can move next to `cell` and burn it.
    pub(crate) fn burning_threat(&self, cell: Square, by: Side) -> Option<Square> {
        let profiles = self.rules.burners.iter().map(|&kind| self.rules.profile(by, kind));
        let mut demons = profiles
            .flat_map(|profile| self.board.squares_of(profile.man).iter().map(move |&from| (from, profile)));
        let found = demons.find(|&(from, profile)| {
            let mut is_burnt = false;
            let mut visit = |to: Square| is_burnt |= to.distance(cell) == 1 && !self.is_scorching(to, by);
            self.routes(from, profile, Wanted::All, &mut visit);
            if from.distance(cell) <= 4 {
                let powers = &self.rules.piece(profile.kind()).powers;
                powers
                    .iter()
                    .for_each(|power| self.power_routes(power, from, profile, Wanted::All, &mut visit));
            }
            is_burnt
        });
        found.map(|(from, _)| from)
    }
}
