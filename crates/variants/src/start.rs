use bismar_input::InputError;

use crate::changes::{Change, Changes};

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
