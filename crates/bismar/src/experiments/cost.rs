//! A rough cost for a plan, from a few short games on this machine.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use bismar_arena::outside::Listing;
use bismar_arena::{Host, HostError};
use bismar_experiment::{BalancePlan, Design, Needs, PanelPlan, Plan, Setting, State, Submission, limit_of};
use bismar_game::{BySide, Random};
use bismar_ticket::{Clock, Hash, Job, Limit, Opening, Output, PlayJob, Player, Range, Searcher, Ticket};
use cpu_time::ThreadTime;
use serde::Serialize;

const SAMPLE_GAMES: u64 = 12;
const SAMPLE_NODES: u64 = 1000;
const SAMPLE_TIME: Duration = Duration::from_millis(400);
/// Games in flight beyond this many in one stream are likely to be wasted on a stream that stops.
const USEFUL_WINDOW: u64 = 256;
/// What a panel's training costs, with its fits, for each second of its games.
const WITH_FITS: f64 = 1.4;

/// If no stream stops early.
#[derive(Serialize)]
pub struct Cost {
    pub max_games: u64,
    pub mean_plies: f64,
    pub cpu_seconds: f64,
    /// How many it can keep busy.
    pub cores: u64,
    /// Present if the effort seems too small to train players, so that there would be no verdict.
    pub needs: Option<Needs>,
}

struct Sample {
    plies_a_game: f64,
    seconds_a_node: f64,
}

struct Blobs<'a>(&'a BTreeMap<Hash, Vec<u8>>);

impl Cost {
    pub fn estimate(submission: &Submission) -> anyhow::Result<Cost> {
        let (plan, sample) = (&submission.plan, Sample::play(submission)?);
        let (cores, needs) = match &plan.design {
            Design::Balance(design) => {
                let streams = (design.contenders(plan) * design.rungs.len()) as u64;
                let needs =
                    plan.settings.iter().find_map(|setting| sample.needs(design, setting.panel.as_ref()?));
                (streams * design.games_per_rung(plan).min(USEFUL_WINDOW), needs)
            }
            _ => {
                (State::new(plan).open_streams().iter().map(|open| open.limit.min(USEFUL_WINDOW)).sum(), None)
            }
        };
        let (max_games, cpu_seconds) = (plan.max_games(), sample.seconds(plan));
        Ok(Cost { max_games, mean_plies: sample.plies_a_game, cpu_seconds, cores, needs })
    }
}

impl Sample {
    fn play(Submission { plan, blobs }: &Submission) -> anyhow::Result<Sample> {
        let (began, clock) = (Instant::now(), ThreadTime::now());
        let (mut games, mut plies, mut nodes) = (0, 0, 0);
        while games == 0 || (games < SAMPLE_GAMES && began.elapsed() < SAMPLE_TIME) {
            let proposal = Random::new(games).below(plan.proposals.len());
            for game in bismar_arena::run(&sample_ticket(plan, proposal, games), &Blobs(blobs))?.games() {
                plies += game.moves.len();
                nodes += game.nodes;
            }
            games += 1;
        }
        let seconds_a_node = clock.elapsed().as_secs_f64() / nodes.max(1) as f64;
        Ok(Sample { plies_a_game: plies as f64 / games as f64, seconds_a_node })
    }

    fn seconds(&self, plan: &Plan) -> f64 {
        match &plan.design {
            Design::Tune(tune) => tune.max_games as f64 * self.game_seconds(tune.limit()),
            Design::Match(contest) => {
                plan.max_games() as f64 * self.between(&contest.candidate, &contest.baseline)
            }
            Design::Balance(design) => {
                let top = &plan.setting(0).players[design.rungs.len() - 1];
                let proof_nodes = design.proofs.as_ref().map_or(0, |job| job.nodes) as f64;
                let tuning = design.tune.as_ref().map_or(0.0, |tune| self.game_seconds(tune.limit()));
                let judging =
                    plan.proposals.iter().map(|it| self.judging(plan, design, &plan.settings[it.setting]));
                judging.sum::<f64>() * design.contenders(plan) as f64 / plan.proposals.len() as f64
                    + design.screening_games(plan) as f64 * self.between(&top.a, &top.b)
                    + design.tuning_games(plan) as f64 * tuning
                    + plan.proposals.len() as f64 * proof_nodes * self.seconds_a_node
            }
        }
    }

    /// For one proposal, with its panel's training.
    fn judging(&self, plan: &Plan, design: &BalancePlan, setting: &Setting) -> f64 {
        let mut games =
            design.judging_games(plan) as f64 / (design.contenders(plan) * design.rungs.len()) as f64;
        let mut training = 0.0;
        if let Some(panel) = &setting.panel {
            let nodes = self.training_game(panel);
            if self.needs(design, panel).is_some() {
                return (PanelPlan::PILOT_GAMES * nodes) as f64 * self.seconds_a_node;
            }
            if panel.is_trained() {
                training = WITH_FITS
                    * design.effort.training_games.saturating_mul(nodes).min(panel.training_nodes()) as f64;
            }
            if design.effort.ends_rungs {
                games = games.min(panel.judging_plies() as f64 / self.plies_a_game);
            }
        }
        let ladder: f64 = setting.players.iter().map(|players| self.between(&players.a, &players.b)).sum();
        training * self.seconds_a_node + games * ladder
    }

    /// In nodes.
    fn training_game(&self, panel: &PanelPlan) -> u64 {
        self.plies_a_game.min(panel.max_plies.into()) as u64 * panel.nodes
    }

    fn needs(&self, design: &BalancePlan, panel: &PanelPlan) -> Option<Needs> {
        let nodes = self.training_game(panel);
        let is_short = panel.is_trained() && panel.course(design.effort.training_games, nodes).is_none();
        is_short.then(|| panel.needs(design.effort.factor, Some(nodes)))
    }

    fn between(&self, one: &Player, other: &Player) -> f64 {
        [one, other].into_iter().filter_map(limit_of).map(|limit| self.game_seconds(limit) / 2.0).sum()
    }

    /// With this limit for both sides.
    fn game_seconds(&self, limit: Limit) -> f64 {
        match limit {
            Limit::Nodes(nodes) => self.plies_a_game * nodes as f64 * self.seconds_a_node,
            Limit::Clock(Clock::PerMove { millis }) => self.plies_a_game * millis as f64 / 1000.0,
            Limit::Clock(Clock::PerGame { base_millis, increment_millis }) => {
                (2.0 * base_millis as f64 + self.plies_a_game * increment_millis as f64) / 1000.0
            }
        }
    }
}

fn sample_ticket(plan: &Plan, proposal: usize, seed: u64) -> Ticket {
    let weights = plan.setting(proposal).weights;
    let searcher = Searcher { limit: Limit::Nodes(SAMPLE_NODES), weights, params: BTreeMap::new() };
    let guides = BySide::both(searcher.clone());
    let opening = Opening {
        position: None,
        unequal_armies: false,
        moves: Vec::new(),
        random_plies: 2,
        plies: 0,
        window: 0,
        guides,
    };
    let games = vec![BySide::both(Player::Searcher(searcher))];
    Ticket {
        signature: plan.signature.clone(),
        variant: plan.variant.patched(&plan.proposals[proposal].difference),
        job: Job::Play(Box::new(PlayJob {
            seed,
            opening,
            games,
            max_plies: plan.max_plies.min(1000),
            variation: None,
        })),
    }
}

impl Host for Blobs<'_> {
    fn blob(&self, id: Hash) -> Result<Arc<[u8]>, HostError> {
        self.0.get(&id).map(|blob| blob.as_slice().into()).ok_or_else(|| HostError(format!("no blob {id}")))
    }

    fn read(&self, _: &Range, _: &mut dyn FnMut(Output)) -> Result<(), HostError> {
        Err(HostError("no games are stored here".to_owned()))
    }

    fn progress(&self) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    fn outside_engine(&self, _: &str) -> Option<&Listing> {
        None
    }
}
