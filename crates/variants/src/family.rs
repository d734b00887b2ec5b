//! The families of games, each with a back end of its own.

use std::fmt;

use bismar_game::Definition;
use bismar_input::{InputError, did_you_mean};
use serde::Serialize;

use crate::changes::Change;
use crate::{Changes, fairy, tafl};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Family {
    Tafl,
    /// Chess, shogi and their relatives.
    Fairy,
}

impl Family {
    pub const ALL: [Family; 2] = [Family::Tafl, Family::Fairy];

    pub const fn name(self) -> &'static str {
        ["tafl", "fairy"][self as usize]
    }

    /// The keys that give its rules and start position.
    pub(crate) fn keys(self) -> std::vec::IntoIter<&'static str> {
        match self {
            Family::Tafl => tafl::keys().collect::<Vec<_>>().into_iter(),
            Family::Fairy => fairy::keys().collect::<Vec<_>>().into_iter(),
        }
    }

    /// The family that knows the most of these keys.
    pub(crate) fn likeliest(changes: &Changes) -> Family {
        let unknown = |family: &Family| {
            changes.0.iter().filter(|change| family.keys().all(|key| key != change.key)).count()
        };
        Family::ALL.into_iter().min_by_key(unknown).unwrap_or(Family::Tafl)
    }

    pub(crate) fn after(base: Option<Family>, changes: &Changes) -> Result<Family, InputError> {
        let Some(change) = changes.find(&["family"]) else {
            return base.or(changes.find(&["otn"]).map(|_| Family::Tafl)).ok_or_else(|| {
                InputError::with_remedy(
                    "the variant has neither `family` nor `extends`",
                    "begin it with `family = \"tafl\"` or `family = \"fairy\"`, or with a line such as `extends = \"tablut\"`",
                )
            });
        };
        let name: String = change.read()?;
        match (Family::ALL.into_iter().find(|family| name.trim().eq_ignore_ascii_case(family.name())), base) {
            (Some(family), Some(base)) if family != base => Err(change.blame(InputError::with_remedy(
                format!("a {base} variant cannot become a {family} one"),
                "remove `family`",
            ))),
            (Some(family), _) => Ok(family),
            (None, _) => {
                let remedy = did_you_mean(&name, Family::ALL.map(Family::name));
                Err(change.blame(InputError::with_remedy(format!("unknown family `{name}`"), remedy)))
            }
        }
    }
}

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Where a variant's start comes from.
pub(crate) enum Start<'a, T> {
    Position(&'a Change<'a>),
    Diagram(&'a Change<'a>),
    Inherited(&'a T),
}

impl<'a, T> Start<'a, T> {
    pub fn of(inherited: Option<&'a T>, changes: &'a Changes) -> Result<Self, InputError> {
        match (changes.find(&["position"]), changes.find(&["diagram"])) {
            (Some(_), Some(diagram)) => Err(diagram.blame_key(InputError::with_remedy(
                "there is both a `position` and a `diagram`",
                "keep one",
            ))),
            (Some(position), None) => Ok(Start::Position(position)),
            (None, Some(diagram)) => Ok(Start::Diagram(diagram)),
            (None, None) => inherited.map(Start::Inherited).ok_or_else(|| {
                InputError::with_remedy("the variant has no start", "add a `position` or a `diagram`")
            }),
        }
    }
}

/// Rules and a start position.
pub(crate) enum Setup {
    Tafl(tafl::Setup),
    Fairy(fairy::Setup),
}

impl Setup {
    pub fn build(family: Family, base: Option<&Setup>, changes: &Changes) -> Result<Setup, InputError> {
        match (family, base) {
            (_, Some(Setup::Tafl(base))) => tafl::Setup::build(Some(base), changes).map(Setup::Tafl),
            (_, Some(Setup::Fairy(base))) => fairy::Setup::build(Some(base), changes).map(Setup::Fairy),
            (Family::Tafl, None) => tafl::Setup::build(None, changes).map(Setup::Tafl),
            (Family::Fairy, None) => fairy::Setup::build(None, changes).map(Setup::Fairy),
        }
    }

    pub fn family(&self) -> Family {
        match self {
            Setup::Tafl(_) => Family::Tafl,
            Setup::Fairy(_) => Family::Fairy,
        }
    }

    pub fn definition(&self) -> Definition {
        match self {
            Setup::Tafl(setup) => setup.definition(),
            Setup::Fairy(setup) => setup.definition(),
        }
    }
}
