use std::sync::Arc;

use bismar_game::Definition;
use bismar_input::InputError;

use crate::{BoardView, Changes, Family, Switch, fairy, tafl};

/// Rules and a start position.
#[allow(clippy::large_enum_variant, reason = "a variant keeps its one setup in an `Arc`")]
pub(crate) enum Setup {
    Tafl(tafl::Setup),
    Fairy(fairy::Setup),
}

impl Setup {
    pub fn build(
        family: Family,
        base: Option<&Setup>,
        parent: &str,
        changes: &Changes,
    ) -> Result<Setup, InputError> {
        match (family, base) {
            (_, Some(Setup::Tafl(base))) => tafl::Setup::build(Some(base), changes).map(Setup::Tafl),
            (_, Some(Setup::Fairy(base))) => {
                fairy::Setup::build(Some(base), parent, changes).map(Setup::Fairy)
            }
            (Family::Tafl, None) => tafl::Setup::build(None, changes).map(Setup::Tafl),
            (Family::Fairy, None) => fairy::Setup::build(None, parent, changes).map(Setup::Fairy),
        }
    }

    pub fn family(&self) -> Family {
        match self {
            Setup::Tafl(_) => Family::Tafl,
            Setup::Fairy(_) => Family::Fairy,
        }
    }

    pub fn fairy_rules(&self) -> Option<&Arc<bismar_fairy::Rules>> {
        match self {
            Setup::Fairy(setup) => Some(setup.rules()),
            Setup::Tafl(_) => None,
        }
    }

    pub fn board(&self) -> BoardView {
        match self {
            Setup::Tafl(setup) => tafl::board(&setup.layout()),
            Setup::Fairy(setup) => fairy::board(setup.rules()),
        }
    }

    pub fn switches(&self) -> Vec<Switch> {
        match self {
            Setup::Tafl(setup) => setup.switches(),
            Setup::Fairy(setup) => setup.switches(),
        }
    }

    pub fn definition(&self) -> Definition {
        let mut keys = match self {
            Setup::Tafl(setup) => setup.keys(),
            Setup::Fairy(setup) => setup.keys(),
        };
        keys.insert("family".to_owned(), self.family().name().into());
        Definition(keys.into_iter().collect())
    }
}
