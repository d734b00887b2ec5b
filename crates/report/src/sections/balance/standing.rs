use bismar_experiment::{ProposalReport, RungReport, Stopped};
use bismar_game::Side;
use bismar_stats::balance::Verdict;
use bismar_stats::grade::Grade;
use bismar_stats::ladder::Summary;

use crate::words::{Sides, Tone};

/// Where a proposal, or one of its rungs, stands. The order is that of a headline's clauses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Balanced,
    AboutEven,
    /// Even, with more draws than the plan allows, though not yet shown to be drawish.
    EvenByDraws,
    MayFavour(Side),
    /// Reports of the first release have no grades.
    Favours(Option<Grade>, Side),
    Flips,
    Shifts,
    Drawish,
    Undecided,
    Eliminated,
    ScreenedOut,
    Untrained,
    Broken,
}

impl Standing {
    pub fn of(proposal: &ProposalReport, max_draws: f64) -> Standing {
        let is_untrained = proposal.rungs.iter().any(|rung| rung.stopped == Some(Stopped::Untrained));
        match (proposal.summary, proposal.top_rung()) {
            _ if proposal.screening.as_ref().is_some_and(|it| it.dropped_in_round.is_some()) => {
                Standing::ScreenedOut
            }
            _ if is_untrained => Standing::Untrained,
            (Summary::Drawish, _) => Standing::Drawish,
            (Summary::Flips, _) => Standing::Flips,
            (Summary::StrengthDependent, _) => Standing::Shifts,
            (Summary::Undecided, Some(top)) if top.stopped == Some(Stopped::Eliminated) => {
                Standing::Eliminated
            }
            (Summary::Undecided, Some(RungReport { grade: None, .. })) | (_, None) => Standing::Undecided,
            (_, Some(top)) => Standing::of_rung(top, max_draws),
        }
    }

    fn of_rung(rung: &RungReport, max_draws: f64) -> Standing {
        let unless_drawn = |even| {
            if rung.counts[1] as f64 > max_draws * rung.games as f64 { Standing::EvenByDraws } else { even }
        };
        match (rung.verdict, rung.grade, rung.edge) {
            _ if rung.drawish => Standing::Drawish,
            (Verdict::Balanced, ..) => unless_drawn(Standing::Balanced),
            (Verdict::FavoursA, grade, _) => Standing::Favours(grade, Side::A),
            (Verdict::FavoursB, grade, _) => Standing::Favours(grade, Side::B),
            (_, Some(Grade::AboutEven), _) => unless_drawn(Standing::AboutEven),
            (_, _, Some(side)) => Standing::MayFavour(side),
            _ => Standing::Undecided,
        }
    }

    /// A rung's own standing, but that no rung of a drawish proposal is called even.
    pub fn of_rung_in(proposal: &ProposalReport, rung: &RungReport, max_draws: f64) -> Standing {
        match Standing::of_rung(rung, max_draws) {
            Standing::Balanced | Standing::AboutEven | Standing::EvenByDraws
                if proposal.summary == Summary::Drawish =>
            {
                Standing::Drawish
            }
            Standing::Undecided if rung.stopped == Some(Stopped::Eliminated) => Standing::Eliminated,
            standing => standing,
        }
    }

    pub fn label(self, sides: Sides) -> String {
        let words = match self {
            Standing::MayFavour(side) => return format!("even, or favours the {}", sides.name(side)),
            Standing::Favours(..) => return self.predicate(sides, true),
            Standing::Balanced => "balanced",
            Standing::AboutEven => "about even",
            Standing::EvenByDraws => "even, but often drawn",
            Standing::Flips => "flips with strength",
            Standing::Shifts => "shifts with strength",
            Standing::Drawish => "drawish",
            Standing::Undecided => "undecided",
            Standing::Eliminated => "out of the race",
            Standing::ScreenedOut => "screened out",
            Standing::Untrained => "no verdict",
            Standing::Broken => "broken",
        };
        words.to_owned()
    }

    pub fn tone(self) -> Tone {
        match self {
            Standing::Balanced | Standing::AboutEven => Tone::Fair,
            Standing::Favours(_, Side::A) | Standing::MayFavour(Side::A) => Tone::A,
            Standing::Favours(_, Side::B) | Standing::MayFavour(Side::B) => Tone::B,
            Standing::EvenByDraws
            | Standing::Flips
            | Standing::Shifts
            | Standing::Drawish
            | Standing::Broken => Tone::Warn,
            Standing::Undecided | Standing::Eliminated | Standing::ScreenedOut | Standing::Untrained => {
                Tone::Plain
            }
        }
    }

    /// What follows the name of one proposal, or the names of several.
    pub(super) fn predicate(self, sides: Sides, is_one: bool) -> String {
        let (is, has, s) = if is_one { ("is", "has", "s") } else { ("are", "have", "") };
        match self {
            Standing::MayFavour(side) => format!("{is} even, or favour{s} the {}", sides.name(side)),
            Standing::Favours(grade, side) => format!("{}favour{s} the {}", adverb(grade), sides.name(side)),
            Standing::Flips => format!("favour{s} one side or the other, as the players' strength decides"),
            Standing::Shifts => format!("shift{s} with the players' strength"),
            Standing::Untrained => format!("{has} no verdict"),
            _ => format!("{is} {}", self.label(sides)),
        }
    }
}

fn adverb(grade: Option<Grade>) -> &'static str {
    match grade {
        Some(Grade::SlightEdge) => "slightly ",
        Some(Grade::ModerateEdge) => "moderately ",
        Some(Grade::LargeEdge) => "strongly ",
        Some(Grade::OneSided) => "overwhelmingly ",
        _ => "",
    }
}
