use std::ops::ControlFlow;
use std::time::Instant;

use bismar_game::MoveCode;
use bismar_ticket::PlayJob;
use bismar_variants::{AnyGame, Variant};

use crate::fairy::FairyJudge;
use crate::search::{Choice, Params, Searcher};
use crate::tafl::TaflJudge;
use crate::{Kernels, Weights, WeightsError};

/// When a search stops. Its first iteration may overdraw the budget by a little; after that `nodes` is exact.
pub struct Budget<'a> {
    /// A node is one move made, in quiescence too. Listing a great many legal moves counts as more.
    pub nodes: u64,
    /// The last iteration.
    pub depth: u32,
    pub deadline: Option<Instant>,
    /// The legal moves to choose among, or none for all.
    pub moves: &'a [MoveCode],
    /// Asked every few dozen nodes.
    pub stop: &'a dyn Fn() -> ControlFlow<()>,
}

impl Budget<'static> {
    pub fn nodes(nodes: u64) -> Self {
        Budget { nodes, depth: u32::MAX, deadline: None, moves: &[], stop: &|| ControlFlow::Continue(()) }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Analysis {
    pub best: MoveCode,
    /// The chooser's view, about 100 to a pawn or an attacker.
    pub score: i32,
    /// The moves within the tolerance of [`Engine::search_near_best`], with their scores. Never empty.
    pub near_best: Vec<(MoveCode, i32)>,
    pub pv: Vec<MoveCode>,
    /// The last iteration that finished.
    pub depth: u32,
    pub nodes: u64,
}

/// A player. It remembers its earlier searches, so make a new one for each game.
pub struct Engine {
    family: Family,
    points_per_logit: f64,
}

enum Family {
    Tafl(Searcher<TaflJudge>),
    Fairy(Searcher<FairyJudge>),
}

impl Engine {
    pub fn new(variant: &Variant, weights: &Weights) -> Result<Engine, WeightsError> {
        Engine::with_kernels(variant, weights, Kernels::best())
    }

    /// All kernels play the same moves; only their speed differs.
    pub fn with_kernels(
        variant: &Variant,
        weights: &Weights,
        kernels: Kernels,
    ) -> Result<Engine, WeightsError> {
        weights.check_fit(variant)?;
        let params = Params::new(weights.values());
        let family = match variant.start() {
            AnyGame::Tafl(_) => Family::Tafl(Searcher::new(TaflJudge::new(weights, kernels), params)),
            AnyGame::Fairy(start) => Family::Fairy(Searcher::new(FairyJudge::new(&start, weights), params)),
        };
        Ok(Engine { family, points_per_logit: weights.feature_set().points_per_logit() })
    }

    /// `game` is of this engine's variant, and is not over.
    pub fn search(&mut self, game: &AnyGame, budget: &Budget) -> Analysis {
        self.run(game.clone(), budget, Choice::Best).0
    }

    /// Also finds the moves that score within `tolerance` of the best, which costs depth.
    pub fn search_near_best(&mut self, game: &AnyGame, budget: &Budget, tolerance: i32) -> Analysis {
        self.run(game.clone(), budget, Choice::NearBest { tolerance }).0
    }

    /// Searches a player's own copy of the game and gives it back, since copying a long game costs more than a search.
    ///
    /// With a temperature in logits and a seed, it draws its move: one that scores so much less than another is e times
    /// less likely. That costs no depth, and never gives up a win that it has seen.
    pub fn choose(&mut self, game: AnyGame, budget: &Budget, lot: Option<(f64, u64)>) -> (Analysis, AnyGame) {
        let sample =
            |(logits, seed): (f64, u64)| Choice::Sample { temperature: logits * self.points_per_logit, seed };
        self.run(game, budget, lot.map_or(Choice::Best, sample))
    }

    fn run(&mut self, game: AnyGame, budget: &Budget, choice: Choice) -> (Analysis, AnyGame) {
        match (&mut self.family, game) {
            (Family::Tafl(searcher), AnyGame::Tafl(game)) => {
                let (analysis, game) = searcher.search(game, budget, choice);
                (analysis, AnyGame::Tafl(game))
            }
            (Family::Fairy(searcher), AnyGame::Fairy(game)) => {
                let (analysis, game) = searcher.search(game, budget, choice);
                (analysis, AnyGame::Fairy(game))
            }
            _ => panic!("the game is not of this engine's variant"),
        }
    }
}

/// The parameters that have no effect in this variant.
pub fn idle_params(variant: &Variant) -> Vec<&'static str> {
    let AnyGame::Fairy(game) = variant.start() else { return Vec::new() };
    FairyJudge::new(&game, &Weights::untuned(variant)).idle_params(game.position().rules())
}

/// Where a job's games begin, if not at the variant's start.
pub fn start_position(variant: &Variant, job: &PlayJob) -> Option<String> {
    let unequal = || job.opening.unequal_armies.then(|| variant.unequal_armies(job.seed)).flatten();
    job.opening.position.clone().or_else(unequal).or_else(|| variant.drawn_position(job.seed))
}
