//! What a kind of experiment must supply.

use bismar_engine::{Chances, Weights};
use bismar_game::Side;
use bismar_input::InputError;
use bismar_ticket::{Hash, Job, Output, Player, StreamId};
use bismar_variants::Variant;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;

use crate::base::{Additions, BasePlan, Cost, Pace, Roster, Rows, Setting};
use crate::check::{Checked, Fault};
use crate::duel::MatchReport;
use crate::file::Loader;
use crate::limits;
use crate::machine::{Faults, Ledger, Progress, Role, StreamReport, Warning};

/// What is known of a kind before there is an experiment.
#[derive(Clone, Copy, Debug)]
pub struct KindInfo {
    /// As files, plans and reports write it.
    pub name: &'static str,
    /// For people.
    pub title: &'static str,
    /// The top-level keys that it has beyond the common ones.
    pub keys: &'static [&'static str],
    /// The file that `bismar new` fills in.
    pub template: &'static str,
    /// Whether it judges proposals, and not players. If so there may be many, their games are varied throughout,
    /// counts are side A's, and a capped game has no result.
    pub judges_proposals: bool,
}

/// A kind is implemented by its design: the part of a plan that only it has.
pub(crate) trait Kind: Sized {
    const INFO: KindInfo;
    type Keys: DeserializeOwned + JsonSchema;
    type Machine: Machine<Design = Self>;

    /// It must give the loader a proposal.
    fn read(loader: &mut Loader, keys: &Self::Keys) -> Result<Self, Fault>;

    /// Sets what depends on the whole plan, once that has been read and checked.
    fn complete(&mut self, _: &BasePlan) {}

    /// Refuses whatever could make its machine panic or a worker fail, since a plan may come from anywhere.
    fn check(&self, plan: &BasePlan) -> Checked;

    /// The same for a proposal, and the weights of its setting.
    fn check_proposal(&self, _: &Variant, _: &Weights) -> Result<(), InputError> {
        Ok(())
    }

    /// The most that it can count, in all its phases.
    fn max_games(&self, plan: &BasePlan) -> u64;

    /// Those that the file names for the proposals of a setting.
    fn players<'a>(&'a self, setting: &'a Setting) -> Vec<&'a Player> {
        setting.players.iter().flat_map(|players| [&players.a, &players.b]).collect()
    }

    /// The most lines of a book that one proposal can use, if the book had no end.
    fn book_lines(&self, plan: &BasePlan) -> u64 {
        self.max_games(plan)
    }

    fn most_proposals(&self) -> usize {
        if Self::INFO.judges_proposals { limits::PROPOSALS } else { 1 }
    }

    /// What records call the candidate and the baseline of a proposal's pairs.
    fn rival_names(&self, _proposal: usize) -> [String; 2] {
        ["candidate", "baseline"].map(str::to_owned)
    }

    /// The candidate's side in every pair, where it does not swap.
    fn candidate_side(&self) -> Option<Side> {
        None
    }

    /// The budget for a move in its tunes, if it has any.
    fn tuning_nodes(&self) -> Option<u64> {
        None
    }

    /// The budget for a move in a stream, where one number describes it.
    fn nodes(&self, role: Role) -> Option<u64>;

    /// `variant` is the first proposal's.
    fn outline(&self, plan: &BasePlan, variant: &Variant) -> Rows;

    fn cost(&self, plan: &BasePlan, pace: Pace) -> Cost;

    fn warnings(
        &self,
        roster: Roster,
        findings: &<Self::Machine as Machine>::Findings,
        is_finished: bool,
    ) -> Vec<Warning>;
}

/// A pure state machine, which asks for tickets by opening streams in the ledger and has finished when none is open.
///
/// A decision about one stream depends on that stream alone. A decision about several, or to add a proposal, waits
/// until no stream is open. So the order in which streams are folded changes nothing.
pub(crate) trait Machine {
    type Design;
    type Findings: Conclusions;

    fn new(plan: &BasePlan, design: &Self::Design, ledger: &mut Ledger) -> Self;

    /// The proposals that it has made. They have streams, tickets and games as the plan's do.
    fn additions(&self) -> &Additions {
        Additions::NONE
    }

    fn job(
        &self,
        plan: &BasePlan,
        design: &Self::Design,
        ledger: &Ledger,
        stream: StreamId,
        number: u64,
    ) -> Option<Job>;

    /// Takes a result that the ledger has just counted, and returns any blob that it derives.
    fn fold(
        &mut self,
        plan: &BasePlan,
        design: &Self::Design,
        ledger: &mut Ledger,
        stream: StreamId,
        output: &Output,
    ) -> Option<Vec<u8>>;

    /// Why a person should look before more is played.
    fn alarm(&self, plan: &BasePlan, ledger: &Ledger, faults: &Faults) -> Option<String> {
        faults.alarm(ledger.games).filter(|_| !plan.has_format_one())
    }

    fn progress(&self, plan: &BasePlan, design: &Self::Design, ledger: &Ledger) -> Progress;

    /// The one comparison that the experiment is about, where there is one. It must be quick to make.
    fn standing(&self, _: &Self::Design) -> Option<MatchReport> {
        None
    }

    fn findings(&self, plan: &BasePlan, design: &Self::Design, streams: &[StreamReport]) -> Self::Findings;
}

/// What findings of any kind are asked, by those who do not know the kind.
pub(crate) trait Conclusions {
    /// The ways in which the games that it describes have ended. A name may repeat.
    fn endings(&self) -> Vec<&String>;

    /// From 1 for the best, where proposals are ranked.
    fn rank(&self, _proposal: usize) -> Option<usize> {
        None
    }

    /// What the scores in a stream's games meant, where that was measured.
    fn chances(&self, _: &StreamReport) -> Option<&Chances> {
        None
    }

    fn trained(&self) -> Vec<Trained<'_>> {
        Vec::new()
    }

    /// The ranked proposals that it made itself, and hands to its user.
    fn designed(&self) -> Vec<usize> {
        Vec::new()
    }
}

/// Weights that an experiment hands to its user.
pub struct Trained<'a> {
    pub proposal: usize,
    /// Their place in its panel, from 1. None for a tune's.
    pub player: Option<usize>,
    pub weights: Hash,
    pub chances: Option<&'a Chances>,
}
