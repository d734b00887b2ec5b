use bismar_stats::rating::{Meeting, Rating, ratings};
use bismar_stats::score;
use bismar_ticket::{Job, Output, StreamId};
use serde::{Deserialize, Serialize};

use super::TournamentPlan;
use crate::base::BasePlan;
use crate::duel::{Duel, MatchReport, Pairing, swapped_pair};
use crate::kind::{Conclusions, Machine};
use crate::machine::{Ledger, Progress, Role, StreamReport, first_game};

/// A duel for each pairing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tournament(Vec<Duel>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TournamentFindings {
    /// The highest first. Empty until a pair is scored.
    pub ratings: Vec<PlayerRating>,
    /// In plan order.
    pub pairings: Vec<PairingReport>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlayerRating {
    pub name: String,
    /// Against the mean of the field, with a 95% interval.
    pub elo: f64,
    pub elo_lower: f64,
    pub elo_upper: f64,
    /// Its losses, draws and wins in the pairs that were scored.
    pub counts: [u64; 3],
    pub score: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PairingReport {
    pub players: [String; 2],
    /// With the first as the candidate. It has no history.
    pub r#match: MatchReport,
}

impl Machine for Tournament {
    type Design = TournamentPlan;
    type Findings = TournamentFindings;

    fn new(plan: &BasePlan, design: &TournamentPlan, ledger: &mut Ledger) -> Self {
        (0..plan.proposals.len())
            .for_each(|pairing| ledger.open(Role::Match.stream(pairing), design.pairs(plan)));
        Tournament(vec![Duel::default(); plan.proposals.len()])
    }

    fn job(
        &self,
        plan: &BasePlan,
        design: &TournamentPlan,
        _: &Ledger,
        stream: StreamId,
        number: u64,
    ) -> Option<Job> {
        let pairing = Role::proposal(stream);
        Some(swapped_pair(plan, pairing, design.rivals(pairing)?.map(|entrant| &entrant.player), number))
    }

    fn fold(
        &mut self,
        plan: &BasePlan,
        _: &TournamentPlan,
        ledger: &mut Ledger,
        stream: StreamId,
        output: &Output,
    ) -> Option<Vec<u8>> {
        let duel = &mut self.0[Role::proposal(stream)];
        duel.record_among(plan.proposals.len(), plan, Pairing::Swapped, output.games());
        if ledger.open_stream(stream).is_none() {
            duel.finish();
        }
        None
    }

    fn progress(&self, plan: &BasePlan, design: &TournamentPlan, ledger: &Ledger) -> Progress {
        let lines =
            self.0.iter().zip(&plan.proposals).map(|(duel, pairing)| duel.progress(&pairing.name, ""));
        Progress {
            games: ledger.games,
            max_games: 2 * design.pairs(plan) * self.0.len() as u64,
            phase: "tournament".to_owned(),
            lines: lines.take(Progress::MAX_LINES).collect(),
        }
    }

    fn findings(
        &self,
        _: &BasePlan,
        design: &TournamentPlan,
        streams: &[StreamReport],
    ) -> TournamentFindings {
        let (mut meetings, mut pairings) = (Vec::new(), Vec::new());
        let mut counts = vec![[0; 3]; design.entrants.len()];
        for (index, (duel, players)) in self.0.iter().zip(design.pairings()).enumerate() {
            let stream = Role::Match.stream(index);
            let result = duel.summary(None, stream, first_game(streams, stream));
            for cell in 0..3 {
                let games = result.sides.a[cell] + result.sides.b[cell];
                counts[players[0]][cell] += games;
                counts[players[1]][2 - cell] += games;
            }
            meetings.push(Meeting { players, pairs: duel.pairs });
            pairings.push(PairingReport {
                players: players.map(|it| design.entrants[it].name.clone()),
                r#match: result,
            });
        }
        let rated = ratings(design.entrants.len(), &meetings).into_iter().zip(&design.entrants).zip(&counts);
        let mut ratings =
            Vec::from_iter(rated.map(|((Rating { elo, lower, upper }, entrant), &counts)| PlayerRating {
                name: entrant.name.clone(),
                elo,
                elo_lower: lower,
                elo_upper: upper,
                counts,
                score: score(&counts),
            }));
        ratings.sort_by(|one, other| other.elo.total_cmp(&one.elo));
        if ratings.iter().all(|rating| rating.score.is_none()) {
            ratings.clear();
        }
        TournamentFindings { ratings, pairings }
    }
}

impl Conclusions for TournamentFindings {
    fn endings(&self) -> Vec<&String> {
        self.pairings.iter().flat_map(|pairing| pairing.r#match.endings.keys()).collect()
    }
}
