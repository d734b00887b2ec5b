use std::collections::BTreeMap;

use bismar_experiment::{Report, Roster};
use bismar_game::{BySide, Side};
use bismar_variants::Variant;

use super::numbers::capitalised;

/// The names of the sides, as in "the attackers".
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Sides(BySide<&'static str>);

impl Sides {
    const UNNAMED: Sides = Sides(BySide { a: "side A players", b: "side B players" });

    pub fn of(variant: &Variant) -> Sides {
        Sides(BySide::from_fn(|side| variant.side_name(side)))
    }

    /// A report's figures can be read even where this release cannot load its variant.
    pub fn of_proposal(roster: Roster, proposal: usize) -> Sides {
        roster.variant(proposal).map_or(Sides::UNNAMED, |variant| Sides::of(&variant))
    }

    /// The names that all its proposals share, if they do.
    pub fn of_report(report: &Report) -> Sides {
        let by_setting: BTreeMap<usize, usize> =
            report.roster().proposals().map(|it| it.setting).zip(0..).collect();
        let mut all = by_setting.into_values().map(|proposal| Sides::of_proposal(report.roster(), proposal));
        all.next().filter(|first| all.all(|other| other == *first)).unwrap_or(Sides::UNNAMED)
    }

    pub fn name(self, side: Side) -> &'static str {
        self.0[side]
    }

    pub fn title(self, side: Side) -> String {
        capitalised(self.name(side))
    }
}
