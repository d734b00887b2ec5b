//! A player of any variant.

use bismar_game::Kernels;
use bismar_ticket::PlayJob;
use bismar_variants::{AnyGame, Variant, with_game};

use crate::evaluator::Evaluator;
use crate::family::Searchable;
use crate::model::{Weights, WeightsError};
use crate::search::{Analysis, Budget, Choice, Searcher};

/// It remembers its earlier searches, so make a new one for each game.
pub struct Engine {
    searcher: Box<dyn AnySearcher + Send>,
    points_per_logit: f64,
}

trait AnySearcher {
    fn run(&mut self, game: AnyGame, budget: &Budget, choice: Choice) -> (Analysis, AnyGame);
    fn limit(&mut self, megabytes: u32);
}

impl<F: Searchable<Game: TryFrom<AnyGame> + Into<AnyGame>>> AnySearcher for Searcher<F> {
    fn run(&mut self, game: AnyGame, budget: &Budget, choice: Choice) -> (Analysis, AnyGame) {
        let Ok(game) = game.try_into() else { panic!("the game is not of this engine's variant") };
        let (analysis, game) = self.search(game, budget, choice);
        (analysis, game.into())
    }

    fn limit(&mut self, megabytes: u32) {
        self.limit_table(megabytes);
    }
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
        let searcher: Box<dyn AnySearcher + Send> = with_game!(variant.start(), start => {
            Box::new(Searcher::new(Evaluator::of(&start, weights, kernels)))
        });
        Ok(Engine { searcher, points_per_logit: weights.schema.points_per_logit })
    }

    /// The most that its table may grow to.
    pub fn limit_table(&mut self, megabytes: u32) {
        self.searcher.limit(megabytes);
    }

    /// `game` is of this engine's variant, and is not over.
    pub fn search(&mut self, game: &AnyGame, budget: &Budget) -> Analysis {
        self.searcher.run(game.clone(), budget, Choice::Best).0
    }

    /// Also finds the moves that score within `tolerance` of the best, which costs depth.
    pub fn search_near_best(&mut self, game: &AnyGame, budget: &Budget, tolerance: i32) -> Analysis {
        self.searcher.run(game.clone(), budget, Choice::NearBest { tolerance }).0
    }

    /// Searches a player's own copy of the game and gives it back, since copying a long game costs more than a search.
    ///
    /// With a temperature in logits and a seed, it draws its move: one that scores so much less than another is e times
    /// less likely. That costs no depth, and never gives up a win that it has seen.
    pub fn choose(&mut self, game: AnyGame, budget: &Budget, lot: Option<(f64, u64)>) -> (Analysis, AnyGame) {
        let sample =
            |(logits, seed): (f64, u64)| Choice::Sample { temperature: logits * self.points_per_logit, seed };
        self.searcher.run(game, budget, lot.map_or(Choice::Best, sample))
    }
}

/// Where a job's games begin, if not at the variant's start.
pub fn start_position(variant: &Variant, job: &PlayJob) -> Option<String> {
    let unequal = || job.opening.unequal_armies.then(|| variant.unequal_armies(job.seed)).flatten();
    job.opening.position.clone().or_else(unequal).or_else(|| variant.drawn_position(job.seed))
}
