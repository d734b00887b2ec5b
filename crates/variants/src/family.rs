//! The families of games, each with a back end of its own.

use std::fmt;

use bismar_input::{InputError, did_you_mean};
use serde::Serialize;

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
