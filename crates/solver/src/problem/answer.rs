//! What the solver finds.

use serde::Serialize;

use crate::Step;

/// A move, and what follows it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Variation {
    #[serde(flatten)]
    pub step: Step,
    /// What would follow if the other side could pass. The defences that do nothing about it are left out of `next`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub threats: Vec<Variation>,
    /// Whether it is no check and has no threat.
    #[serde(rename = "zugzwang", skip_serializing_if = "std::ops::Not::not")]
    pub is_zugzwang: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub next: Vec<Variation>,
}

impl Variation {
    pub(super) fn leaf(step: Step) -> Variation {
        Variation { step, threats: Vec::new(), is_zugzwang: false, next: Vec::new() }
    }

    pub(super) fn chain(steps: Vec<Step>) -> Option<Variation> {
        let link = |next: Option<Variation>, step| {
            Some(Variation { next: Vec::from_iter(next), ..Variation::leaf(step) })
        };
        steps.into_iter().rev().fold(None, link)
    }

    /// Each way from this move to an end.
    pub fn lines(&self) -> Vec<Vec<&Step>> {
        let mut lines: Vec<Vec<&Step>> = self.next.iter().flat_map(Variation::lines).collect();
        lines.resize(lines.len().max(1), Vec::new());
        lines.iter_mut().for_each(|line| line.insert(0, &self.step));
        lines
    }
}

/// A key with its variations, or one whole line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Solution {
    #[serde(flatten)]
    pub play: Variation,
    /// Whether it takes fewer moves than the stipulation names.
    #[serde(rename = "short")]
    pub is_short: bool,
}

/// A first move that just one reply defeats.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Try {
    #[serde(flatten)]
    pub step: Step,
    pub refutation: Step,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Answer {
    /// The number of solutions, short ones included. None if the nodes ran out before all were found.
    pub count: Option<u64>,
    pub short_count: u64,
    /// Those of the solutions, sorted by their text.
    pub first_moves: Vec<String>,
    /// The shortest first. Of whole lines there are at most [`super::MOST_LINES`].
    pub solutions: Vec<Solution>,
    pub tries: Vec<Try>,
    /// What there would be if the first side could pass.
    pub set_play: Vec<Variation>,
    /// False if the nodes ran out, even after the count.
    pub is_complete: bool,
    pub nodes: u64,
}
