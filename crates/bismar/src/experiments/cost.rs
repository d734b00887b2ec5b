//! A rough cost for a plan, from a few short games on this machine.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use bismar_arena::outside::Listing;
use bismar_arena::{Host, HostError};
use bismar_experiment::{Design, Plan, State, Submission, limit_of};
use bismar_game::{BySide, Random};
use bismar_ticket::{Clock, Hash, Job, Limit, Opening, Output, PlayJob, Player, Range, Searcher, Ticket};
use cpu_time::ThreadTime;
use serde::Serialize;

const SAMPLE_GAMES: u64 = 6;
const SAMPLE_NODES: u64 = 1000;
const SAMPLE_TIME: Duration = Duration::from_millis(300);
/// Games in flight beyond this many in one stream are likely to be wasted on a stream that stops.
const USEFUL_WINDOW: u64 = 256;

/// If no stream stops early.
#[derive(Serialize)]
pub struct Cost {
    pub max_games: u64,
    pub mean_plies: f64,
    pub cpu_seconds: f64,
    /// How many it can keep busy at the start.
    pub cores: u64,
}

struct Sample {
    plies_a_game: f64,
    seconds_a_node: f64,
}

struct Blobs<'a>(&'a BTreeMap<Hash, Vec<u8>>);

impl Cost {
    pub fn estimate(submission: &Submission) -> anyhow::Result<Cost> {
        let (plan, sample) = (&submission.plan, Sample::play(submission)?);
        let open = State::new(plan).open_streams();
        Ok(Cost {
            max_games: plan.max_games(),
            mean_plies: sample.plies_a_game,
            cpu_seconds: sample.seconds(plan),
            cores: open.iter().map(|stream| stream.limit.min(USEFUL_WINDOW)).sum(),
        })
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
        let tuning = |games: u64, nodes| games as f64 * self.game_seconds(Limit::Nodes(nodes));
        let pair = |one, other| {
            [one, other]
                .map(limit_of)
                .into_iter()
                .flatten()
                .map(|limit| self.game_seconds(limit) / 2.0)
                .sum::<f64>()
        };
        match &plan.design {
            Design::Tune(tune) => tune.max_games as f64 * self.game_seconds(tune.limit()),
            Design::Match(contest) => plan.max_games() as f64 * pair(&contest.candidate, &contest.baseline),
            Design::Balance(design) => {
                let rungs: Vec<f64> =
                    plan.setting(0).players.iter().map(|players| pair(&players.a, &players.b)).collect();
                let proof_nodes = design.proofs.as_ref().map_or(0, |job| job.nodes) as f64;
                design.judging_games(plan) as f64 * rungs.iter().sum::<f64>() / rungs.len() as f64
                    + design.screening_games(plan) as f64 * rungs[rungs.len() - 1]
                    + design.tune.as_ref().map_or(0.0, |tune| tuning(design.tuning_games(plan), tune.nodes))
                    + plan.proposals.len() as f64 * proof_nodes * self.seconds_a_node
            }
        }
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
    let opening = Opening { position: None, moves: Vec::new(), random_plies: 2, plies: 0, window: 0, guides };
    let games = vec![BySide::both(Player::Searcher(searcher))];
    Ticket {
        signature: plan.signature.clone(),
        variant: plan.variant.patched(&plan.proposals[proposal].difference),
        job: Job::Play(Box::new(PlayJob { seed, opening, games, max_plies: plan.max_plies.min(1000) })),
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
