use bismar_stats::sprt::{Decision, Sprt};
use bismar_ticket::{Job, Output, StreamId};
use serde::{Deserialize, Serialize};

use super::plan::MatchPlan;
use crate::base::BasePlan;
use crate::duel::{Duel, MatchReport, Pairing, swapped_pair};
use crate::kind::{Conclusions, Machine};
use crate::machine::{History, Ledger, Progress, Role, StreamReport, first_game};

/// A test of several variants is looked at between rounds. Each adds this share to their pairs, or else so many.
const ROUND_SHARE: u64 = 8;
const LEAST_ROUND: u64 = 16;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Contest {
    /// One for each variant.
    duels: Vec<Duel>,
    /// Their pairs together, between rounds.
    rounds: History<[u64; 5]>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MatchFindings {
    /// Of all its variants together.
    pub r#match: Box<MatchReport>,
    /// Empty unless there are several. The `llr` of each is its share of the whole's, and none has a verdict by an SPRT.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub variants: Vec<VariantReport>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct VariantReport {
    pub name: String,
    pub r#match: MatchReport,
}

impl Contest {
    fn open_round(&self, plan: &BasePlan, design: &MatchPlan, ledger: &mut Ledger) {
        let played = ledger.counted(Role::Match.stream(0));
        let limit = match design.sprt {
            Some(_) if self.duels.len() > 1 => played + LEAST_ROUND.max(played / ROUND_SHARE),
            _ => u64::MAX,
        };
        for variant in 0..self.duels.len() {
            ledger.open(Role::Match.stream(variant), limit.min(design.pairs(plan)));
        }
    }

    fn with_whole<T>(&self, look: impl FnOnce(&Duel) -> T) -> T {
        match &self.duels[..] {
            [only] => look(only),
            parts => look(&Duel::pooled(parts, &self.rounds)),
        }
    }

    fn share(
        &self,
        variant: usize,
        sprt: Option<&Sprt>,
        whole: &MatchReport,
        streams: &[StreamReport],
    ) -> MatchReport {
        let stream = Role::Match.stream(variant);
        let mut part = self.duels[variant].report(sprt, stream, first_game(streams, stream));
        if let Some(sprt) = sprt {
            part.llr = part.llr.map(|_| sprt.llr_share(&whole.pairs, &part.pairs));
            (part.llr_bounds, part.verdict) = (None, Decision::Undecided);
            part.history.iter_mut().for_each(|step| step.llr = None);
        }
        part
    }
}

impl Machine for Contest {
    type Design = MatchPlan;
    type Findings = MatchFindings;

    fn new(plan: &BasePlan, design: &MatchPlan, ledger: &mut Ledger) -> Self {
        let contest =
            Contest { duels: vec![Duel::default(); plan.proposals.len()], rounds: History::default() };
        contest.open_round(plan, design, ledger);
        contest
    }

    fn job(
        &self,
        plan: &BasePlan,
        design: &MatchPlan,
        _: &Ledger,
        stream: StreamId,
        number: u64,
    ) -> Option<Job> {
        let variant = Role::proposal(stream);
        Some(swapped_pair(plan, variant, design.rivals(plan.setting(variant)), number))
    }

    fn fold(
        &mut self,
        plan: &BasePlan,
        design: &MatchPlan,
        ledger: &mut Ledger,
        stream: StreamId,
        output: &Output,
    ) -> Option<Vec<u8>> {
        let variants = self.duels.len();
        self.duels[Role::proposal(stream)].record_among(variants, plan, Pairing::Swapped, output.games());
        if variants == 1 || ledger.is_idle() {
            let is_decided =
                |whole: &Duel| design.sprt.is_some_and(|sprt| whole.test(&sprt) != Decision::Undecided);
            if self.with_whole(is_decided) {
                ledger.close(stream);
            } else if variants > 1 {
                let pairs = self.with_whole(|whole| whole.pairs);
                self.rounds.record(pairs.iter().sum(), pairs);
                self.open_round(plan, design, ledger);
            }
        }
        if ledger.is_idle() {
            self.duels.iter_mut().for_each(Duel::finish);
        }
        None
    }

    fn progress(&self, plan: &BasePlan, design: &MatchPlan, ledger: &Ledger) -> Progress {
        let whole = self.with_whole(|whole| {
            let note = design.sprt.map_or_else(String::new, |sprt| {
                let [fail, pass] = sprt.bounds();
                format!("LLR {:.2} ({fail:.2}, {pass:.2})", sprt.llr(&whole.pairs))
            });
            whole.progress("candidate", note)
        });
        let parts = self.duels.iter().zip(&plan.proposals).filter(|_| self.duels.len() > 1);
        let parts = parts.map(|(duel, variant)| duel.progress(format!("in {}", variant.name), ""));
        Progress {
            games: ledger.games,
            max_games: 2 * design.pairs(plan) * self.duels.len() as u64,
            phase: "match".to_owned(),
            lines: [whole].into_iter().chain(parts).take(Progress::MAX_LINES).collect(),
        }
    }

    fn standing(&self, design: &MatchPlan) -> Option<MatchReport> {
        Some(self.with_whole(|whole| whole.summary(design.sprt.as_ref(), Role::Match.stream(0), 0)))
    }

    fn findings(&self, plan: &BasePlan, design: &MatchPlan, streams: &[StreamReport]) -> MatchFindings {
        let sprt = design.sprt.as_ref();
        let mut whole = self.with_whole(|whole| whole.report(sprt, Role::Match.stream(0), 0));
        let mut variants = Vec::new();
        if self.duels.len() > 1 {
            variants.extend(plan.proposals.iter().enumerate().map(|(variant, proposal)| VariantReport {
                name: proposal.name.clone(),
                r#match: self.share(variant, sprt, &whole, streams),
            }));
            let parts = || variants.iter().map(|variant| &variant.r#match);
            let plies: f64 = parts().map(|part| part.mean_plies.unwrap_or(0.0) * part.games as f64).sum();
            whole.mean_plies = (whole.games > 0).then(|| plies / whole.games as f64);
            whole.distinct = parts().map(|part| part.distinct).sum();
            whole.distinct_estimated = parts().any(|part| part.distinct_estimated);
        }
        MatchFindings { r#match: Box::new(whole), variants }
    }
}

impl Conclusions for MatchFindings {
    fn endings(&self) -> Vec<&String> {
        self.r#match.endings.keys().collect()
    }
}
