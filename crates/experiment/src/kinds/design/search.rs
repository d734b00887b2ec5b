//! The search: rounds of games on ever fewer designs, each chosen by what all the earlier games have shown.

use bismar_game::{BySide, Random, mix};
use bismar_stats::panel::seats;
use bismar_ticket::{Answer, Hash, Job, Output, StreamId};
use serde::{Deserialize, Serialize};

use super::candidates::{Candidates, Wanted};
use super::forecast::Forecast;
use super::plan::{DesignPlan, PLAYERS_A_ROUND, ROUNDS};
use super::report::{RoundReport, SearchReport};
use super::space::distance;
use super::trial::{Batch, Trial};
use crate::base::{BasePlan, PanelPlan};
use crate::machine::{
    Ledger, Role, SCREENER, SKILL_RATIO, School, Seating, Training, Work, can_be_unequal, nodes_of,
    stronger_side,
};

/// The games of each design in the first round. By the last, there are two designs for each finalist.
const FIRST_GAMES: u64 = 4;
const MOST_DESIGNS: u64 = 512;
/// At an effort of 1. More would show nothing that its panel will not.
const GAMES_A_DESIGN: f64 = 500.0;
/// A design is played by so many of the players who learnt on the designs most like it.
const NEAREST_PLAYERS: usize = 3;
/// One game in so many is between unequal players, of whom the weaker has a part of the nodes.
const GAMES_A_SKILL_GAME: u64 = 8;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Search {
    pub candidates: Candidates,
    stage: SearchStage,
    /// The trials, best first.
    ranking: Vec<usize>,
    /// The games that are no training.
    spent: Work,
    players: u64,
    pub report: SearchReport,
}

/// What has been dealt, and must be counted before the next stage can be.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum SearchStage {
    Proofs,
    Pilots(Vec<usize>),
    Training,
    Games(Vec<usize>),
    Over,
}

impl Search {
    pub fn new(plan: &BasePlan, design: &DesignPlan) -> Search {
        let (mut candidates, mut random) = (Candidates::default(), Random::new(plan.seed));
        let drawn = Vec::from_iter((0..100).map(|_| design.space.draw(&mut random)));
        let first = [design.space.origin(), design.example.clone()].into_iter().chain(drawn);
        candidates.take_up(plan, design, first, PLAYERS_A_ROUND);
        let ranking = (0..candidates.trials.len()).collect();
        let (spent, report) = Default::default();
        Search { candidates, stage: SearchStage::Proofs, ranking, spent, players: 0, report }
    }

    /// The best trials, of which the broken come last.
    pub fn leaders(&self, count: usize) -> Vec<usize> {
        let mut leaders = self.ranking.clone();
        leaders.sort_by_key(|&trial| self.candidates.trials[trial].is_broken == Some(true));
        leaders.truncate(count);
        leaders
    }

    pub fn is_over(&self) -> bool {
        self.stage == SearchStage::Over
    }

    pub fn phase(&self) -> String {
        let doing = match self.stage {
            SearchStage::Proofs | SearchStage::Over => "looking for proofs".to_owned(),
            SearchStage::Pilots(_) | SearchStage::Training => "training players".to_owned(),
            SearchStage::Games(ref trials) => format!("playing {} designs", trials.len()),
        };
        format!("round {} of {ROUNDS}, {doing}", (self.report.rounds.len() + 1).min(ROUNDS))
    }

    pub fn advance(&mut self, plan: &BasePlan, design: &DesignPlan, ledger: &mut Ledger) {
        while ledger.is_idle() && !self.is_over() {
            self.stage = match self.stage.clone() {
                SearchStage::Proofs => self.vet(plan, design, ledger),
                SearchStage::Pilots(hosts) => self.train(plan, design, ledger, hosts),
                SearchStage::Training => self.deal(plan, design, ledger),
                SearchStage::Games(played) => self.learn(design, &played),
                SearchStage::Over => SearchStage::Over,
            };
        }
    }

    /// A proof costs as much as many games, so only the leaders get one. Those that stand may then host a player.
    fn vet(&mut self, plan: &BasePlan, design: &DesignPlan, ledger: &mut Ledger) -> SearchStage {
        let (field, trials) = (self.candidates.field(plan), &self.candidates.trials);
        let leaders = self.leaders(design.finalists.max(PLAYERS_A_ROUND));
        for &trial in
            leaders.iter().filter(|&&at| trials[at].is_broken.is_none() && design.judging.proofs.is_some())
        {
            ledger.open(Role::Proofs.stream_in(&field, trial), 1);
        }
        if !ledger.is_idle() {
            return SearchStage::Proofs;
        }
        let round = self.report.rounds.len();
        if round == ROUNDS || self.games_for_round(plan, design) == 0 {
            return SearchStage::Over;
        }
        // A few players are spread over all the rounds.
        let due =
            (design.search.players * (round as u64 + 1)).div_ceil(ROUNDS as u64).saturating_sub(self.players);
        let may_host = |&at: &usize| {
            trials[at].is_broken != Some(true)
                && trials[at].pilot.games == 0
                && School::of(&field, at).is_some()
        };
        let hosts =
            Vec::from_iter(leaders.into_iter().filter(may_host).take(PLAYERS_A_ROUND.min(due as usize)));
        hosts
            .iter()
            .for_each(|&host| ledger.open(Role::Pilot.stream_in(&field, host), PanelPlan::PILOT_GAMES));
        self.players += hosts.len() as u64;
        SearchStage::Pilots(hosts)
    }

    /// Each learns as a member of a panel does, so that it is a sample of those who will judge.
    fn train(
        &mut self,
        plan: &BasePlan,
        design: &DesignPlan,
        ledger: &mut Ledger,
        hosts: Vec<usize>,
    ) -> SearchStage {
        for host in hosts {
            let (field, pilot) = (self.candidates.field(plan), self.candidates.trials[host].pilot);
            self.candidates.trials[host].training = School::of(&field, host).and_then(|school| {
                let course = school.panel.course(design.search.panel_games, pilot.nodes_a_game())?;
                Some(Training::new(
                    school,
                    course,
                    SCREENER..SCREENER + 1,
                    field.setting(host).weights,
                    pilot,
                    ledger,
                ))
            });
        }
        SearchStage::Training
    }

    fn games_for_round(&self, plan: &BasePlan, design: &DesignPlan) -> u64 {
        let guess = u64::from(plan.max_plies / 8)
            .saturating_mul(design.judging.rungs.last().copied().flatten().unwrap_or(0));
        let nodes_a_game = if self.spent.games > 0 { self.spent.nodes_a_game() } else { guess.max(1) };
        let left = (design.search.games - self.spent.games)
            .min(design.search.nodes.saturating_sub(self.spent.nodes) / nodes_a_game);
        left.div_ceil((ROUNDS - self.report.rounds.len()) as u64)
    }

    fn deal(&mut self, plan: &BasePlan, design: &DesignPlan, ledger: &mut Ledger) -> SearchStage {
        let (round, all) = (self.report.rounds.len(), self.games_for_round(plan, design));
        let skill_games = if plan.setting(0).players.last().is_some_and(can_be_unequal) {
            all / GAMES_A_SKILL_GAME
        } else {
            0
        };
        let (games, lateness) = (all - skill_games, round as f64 / (ROUNDS - 1) as f64);
        let first = (games / FIRST_GAMES).clamp(1, MOST_DESIGNS) as f64;
        let count = first * libm::pow((2.0 * design.finalists as f64 / first).min(1.0), lateness * lateness);
        let most = (GAMES_A_DESIGN * design.judging.effort.factor.max(1.0)) as u64;
        let (leaders, random) = (self.leaders(count as usize), Random::new(mix(plan.seed, round as u64)));
        let wanted = Wanted { count: (count as usize).max(1), most_games: most, temperature: 1.0 - lateness };
        let chosen = self.candidates.choose(plan, design, &leaders, wanted, random);
        if chosen.is_empty() {
            return SearchStage::Over;
        }
        for (place, &at) in chosen.iter().enumerate() {
            let (players, field) = (self.nearest_players(plan, at), self.candidates.field(plan));
            let (trial, size) = (&self.candidates.trials[at], chosen.len() as u64);
            let end = (trial.games() + games / size).min(most);
            // Pairs of games, of which the most promising designs get those that are left over.
            let pairs = (skill_games / 2 + size - 1 - place as u64) / size;
            let skill_end = trial.skill_games() + (2 * pairs).min((end - trial.games()).next_multiple_of(2));
            ledger.open(Role::Screening.stream_in(&field, at), end);
            ledger.open(Role::Skill.stream_in(&field, at), skill_end);
            self.candidates.trials[at].batches.push(Batch { end, skill_end, players, ..Batch::default() });
        }
        SearchStage::Games(chosen)
    }

    fn nearest_players(&self, plan: &BasePlan, trial: usize) -> Vec<Hash> {
        let (field, trials) = (self.candidates.field(plan), &self.candidates.trials);
        let fits = |&at: &usize| {
            trials[at].training.is_some() && field.setting(at).weights == field.setting(trial).weights
        };
        let mut hosts = Vec::from_iter((0..trials.len()).rev().filter(fits));
        hosts.sort_by_key(|&host| distance(&trials[host].levels, &trials[trial].levels));
        hosts.into_iter().filter_map(|host| trials[host].player()).take(NEAREST_PLAYERS).collect()
    }

    fn learn(&mut self, design: &DesignPlan, played: &[usize]) -> SearchStage {
        let trials = &self.candidates.trials;
        let forecast = Forecast::new(design, trials);
        let outlooks = Vec::from_iter(
            trials.iter().enumerate().map(|(at, trial)| forecast.outlook(&trial.levels, Some(at))),
        );
        self.ranking = (0..trials.len()).collect();
        self.ranking.sort_by(|&one, &other| outlooks[other].merit.total_cmp(&outlooks[one].merit));
        let (leader, scores) =
            (outlooks[self.leaders(1)[0]].score, played.iter().map(|&at| outlooks[at].score.share()));
        self.report.rounds.push(RoundReport {
            designs: played.len(),
            games: self.spent.games - self.report.games,
            lowest: scores.clone().fold(1.0, f64::min),
            highest: scores.fold(0.0, f64::max),
            score: leader.share(),
            lower: leader.interval().lower,
            upper: leader.interval().upper,
        });
        let count = |test: fn(&Trial) -> bool| trials.iter().filter(|trial| test(trial)).count();
        self.report = SearchReport {
            designs: count(|trial| trial.games() > 0),
            games: self.spent.games,
            players: count(|trial| trial.training.is_some()),
            favouring: BySide {
                a: outlooks.iter().filter(|it| it.score.interval().lower > 0.5).count(),
                b: outlooks.iter().filter(|it| it.score.interval().upper < 0.5).count(),
            },
            effects: forecast.effects(),
            rounds: std::mem::take(&mut self.report.rounds),
        };
        SearchStage::Proofs
    }

    pub fn job(
        &self,
        plan: &BasePlan,
        design: &DesignPlan,
        ledger: &Ledger,
        stream: StreamId,
        number: u64,
    ) -> Option<Job> {
        let (field, role) = (self.candidates.field(plan), Role::of(stream));
        let at = Role::proposal(stream).checked_sub(field.first)?;
        let (trial, setting) = (self.candidates.trials.get(at)?, field.setting(at));
        let mut players = setting.players.last()?.clone();
        let batch = match role {
            Role::Proofs => return design.judging.proofs.clone().map(Job::Prove),
            Role::Pilot => return Some(School::of(&field, at)?.pilot_job(number)),
            Role::Screening => trial.batches.iter().find(|batch| number < batch.end)?,
            Role::Skill => {
                let nodes = nodes_of(&mut players[!stronger_side(number)])?;
                *nodes = nodes.div_ceil(SKILL_RATIO);
                trial.batches.iter().find(|batch| number < batch.skill_end)?
            }
            _ => return trial.training.as_ref()?.job(School::of(&field, at)?, ledger, role, number),
        };
        let weights = match batch.players[..] {
            [] => None,
            [only] => Some([only; 2]),
            ref several => Some(seats(number, several.len()).map(|seat| several[seat])),
        };
        let seating =
            Seating { players, weights, line: 0, first_move: None, variation: plan.openings.variation };
        // The designs have seeds of their own, since the model takes their games to be independent.
        Some(seating.job(plan, setting, role.seed(mix(plan.seed, at as u64), number)))
    }

    pub fn fold(
        &mut self,
        plan: &BasePlan,
        design: &DesignPlan,
        ledger: &mut Ledger,
        stream: StreamId,
        output: &Output,
    ) {
        let Candidates { added, trials, .. } = &mut self.candidates;
        let field = plan.roster_with(added).field(plan.proposals.len()..plan.proposals.len() + trials.len());
        let (at, role) = (Role::proposal(stream) - field.first, Role::of(stream));
        let (trial, school) = (&mut trials[at], School::of(&field, at));
        match (role, output, trial.batches.last_mut()) {
            (_, Output::Proofs(proofs), _) => {
                let mut proved = proofs.iter().filter(|proof| proof.answer == Answer::Yes);
                trial.is_broken = Some(proved.any(|proof| field.is_broken_by(at, proof.question.goal)));
            }
            (Role::Pilot, Output::Games(games), _) => {
                school.iter().for_each(|school| school.count_pilot(&mut trial.pilot, &games[0], ledger));
            }
            (Role::Screening, Output::Games(games), Some(batch)) => {
                batch.record(plan, design, &games[0]);
                self.spent.record(&games[0]);
            }
            (Role::Skill, Output::Games(games), Some(batch)) => {
                batch.record_skill(plan, ledger.counted(stream) - 1, &games[0]);
                self.spent.record(&games[0]);
            }
            _ => {
                if let Some((training, school)) = trial.training.as_mut().zip(school) {
                    training.fold(school, ledger, role, output);
                }
            }
        }
    }
}
