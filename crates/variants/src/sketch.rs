//! A game as an editor holds it.

use std::sync::Arc;

use bismar_game::Side;
use bismar_input::InputError;

use crate::keys::{check_keys, describe};
use crate::setup::Setup;
use crate::{About, BoardView, Changes, Family, Man, Switch, tafl};

/// Rules that make sense, and men who need not be a start yet: a king may be missing. It can be drawn and described, but not played.
#[derive(Clone)]
pub struct Sketch {
    pub(crate) about: Arc<About>,
    pub(crate) setup: Arc<Setup>,
}

impl Sketch {
    /// In the chess family an empty `position` clears the board.
    pub fn with(&self, changes: &Changes) -> Result<Sketch, InputError> {
        check_keys(self.family(), changes)?;
        let setup = match &*self.setup {
            Setup::Tafl(base) => Setup::Tafl(tafl::Setup::sketch(Some(base), changes)?),
            Setup::Fairy(base) => Setup::Fairy(base.sketch(changes)?),
        };
        let mut about = self.about().clone();
        changes.0.iter().try_for_each(|change| describe(&mut about, self.family(), change))?;
        Ok(Sketch { about: about.into(), setup: setup.into() })
    }

    pub fn about(&self) -> &About {
        &self.about
    }

    pub fn family(&self) -> Family {
        self.setup.family()
    }

    pub fn side_name(&self, side: Side) -> &'static str {
        self.about.side_name(self.family(), side)
    }

    pub fn board(&self) -> BoardView {
        self.setup.board()
    }

    pub fn switches(&self) -> Vec<Switch> {
        self.setup.switches()
    }

    pub fn fairy_rules(&self) -> Option<&Arc<bismar_fairy::Rules>> {
        self.setup.fairy_rules()
    }

    pub fn tafl_layout(&self) -> Option<bismar_tafl::Layout> {
        if let Setup::Tafl(setup) = &*self.setup { Some(setup.layout()) } else { None }
    }

    pub fn men(&self) -> Vec<Man> {
        match &*self.setup {
            Setup::Tafl(setup) => setup.men(),
            Setup::Fairy(setup) => setup.men(),
        }
    }

    pub fn first_mover(&self) -> Side {
        match &*self.setup {
            Setup::Tafl(setup) => setup.position.turn,
            Setup::Fairy(setup) => setup.mover(),
        }
    }

    /// The key and the text that start it with these men. Tafl's does not say who moves: its `first_move` does.
    pub fn start(&self, men: &[Man], mover: Side) -> (&'static str, String) {
        match &*self.setup {
            Setup::Tafl(setup) => ("diagram", setup.array_text(men, mover)),
            Setup::Fairy(setup) => ("position", setup.array_text(men, mover)),
        }
    }

    /// The keys that hold one set of cells, each with side A's. One that differs by side or by piece is left out.
    pub fn regions(&self) -> Vec<(&'static str, Vec<usize>)> {
        match &*self.setup {
            Setup::Tafl(setup) => setup.regions(),
            Setup::Fairy(setup) => setup.regions(),
        }
    }

    /// These cells as the items of a region.
    pub fn region_names(&self, cells: &[usize]) -> Vec<String> {
        match &*self.setup {
            Setup::Tafl(setup) => setup.region_names(cells),
            Setup::Fairy(setup) => setup.region_names(cells),
        }
    }
}
