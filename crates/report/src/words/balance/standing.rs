use bismar_experiment::{ProposalReport, RungReport, Stopped};
use bismar_game::Side;
use bismar_stats::balance::Verdict;
use bismar_stats::ladder::Summary;

use super::top_rung;
use crate::words::{Sides, Tone};

/// Where a proposal, or one of its rungs, stands. The order is that of a headline's clauses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Balanced,
    /// Balanced, with more draws than the plan allows, though not yet shown to be drawish.
    EvenByDraws,
    Favours(Side),
    Flips,
    Shifts,
    Drawish,
    Undecided,
    Eliminated,
    ScreenedOut,
}

impl Standing {
    pub fn of(proposal: &ProposalReport, max_draws: f64) -> Standing {
        let top = top_rung(proposal).map(|rung| (rung.stopped, Standing::of_rung(rung, max_draws)));
        match (proposal.summary, top) {
            _ if proposal.screening.as_ref().is_some_and(|it| it.dropped_in_round.is_some()) => {
                Standing::ScreenedOut
            }
            (Summary::Drawish, _) => Standing::Drawish,
            (Summary::Flips, _) => Standing::Flips,
            (Summary::StrengthDependent, _) => Standing::Shifts,
            (Summary::Undecided, Some((Some(Stopped::Eliminated), _))) => Standing::Eliminated,
            (Summary::Undecided, _) | (_, None) => Standing::Undecided,
            (_, Some((_, on_every_rung))) => on_every_rung,
        }
    }

    pub fn of_rung(rung: &RungReport, max_draws: f64) -> Standing {
        match rung.verdict {
            _ if rung.drawish => Standing::Drawish,
            Verdict::Balanced if rung.counts[1] as f64 > max_draws * rung.games as f64 => {
                Standing::EvenByDraws
            }
            Verdict::Balanced => Standing::Balanced,
            Verdict::FavoursA => Standing::Favours(Side::A),
            Verdict::FavoursB => Standing::Favours(Side::B),
            Verdict::Undecided => Standing::Undecided,
        }
    }

    /// A rung's own standing, but that no rung of a drawish proposal is called balanced.
    pub fn of_rung_in(proposal: &ProposalReport, rung: &RungReport, max_draws: f64) -> Standing {
        match Standing::of_rung(rung, max_draws) {
            Standing::Balanced | Standing::EvenByDraws if proposal.summary == Summary::Drawish => {
                Standing::Drawish
            }
            Standing::Undecided if rung.stopped == Some(Stopped::Eliminated) => Standing::Eliminated,
            standing => standing,
        }
    }

    pub fn label(self, sides: Sides) -> String {
        match self {
            Standing::Balanced => "balanced".to_owned(),
            Standing::EvenByDraws => "even, but often drawn".to_owned(),
            Standing::Favours(side) => format!("favours the {}", sides.name(side)),
            Standing::Flips => "flips with strength".to_owned(),
            Standing::Shifts => "shifts with strength".to_owned(),
            Standing::Drawish => "drawish".to_owned(),
            Standing::Undecided => "undecided".to_owned(),
            Standing::Eliminated => "out of the race".to_owned(),
            Standing::ScreenedOut => "screened out".to_owned(),
        }
    }

    pub fn tone(self) -> Tone {
        match self {
            Standing::Balanced => Tone::Fair,
            Standing::Favours(Side::A) => Tone::A,
            Standing::Favours(Side::B) => Tone::B,
            Standing::EvenByDraws | Standing::Flips | Standing::Shifts | Standing::Drawish => Tone::Warn,
            Standing::Undecided | Standing::Eliminated | Standing::ScreenedOut => Tone::Plain,
        }
    }

    /// What follows the name of one proposal, or the names of several.
    pub(super) fn predicate(self, sides: Sides, is_one: bool) -> String {
        let (is, s) = if is_one { ("is", "s") } else { ("are", "") };
        match self {
            Standing::Favours(side) => format!("favour{s} the {}", sides.name(side)),
            Standing::Flips => format!("favour{s} one side or the other, as the players' strength decides"),
            Standing::Shifts => format!("shift{s} with the players' strength"),
            _ => format!("{is} {}", self.label(sides)),
        }
    }
}
