//! The engine through its public entry points.

mod fairy;
mod tafl;
mod weights;

use bismar_engine::{Analysis, Budget, Engine, Kernels, Weights};
use bismar_variants::{Referee, Variant};

fn untuned(variant: &Variant) -> Engine {
    Engine::new(variant, &Weights::untuned(variant)).unwrap()
}

fn analyse(variant: &Variant, referee: &dyn Referee, nodes: u64) -> Analysis {
    untuned(variant).search(referee.game(), &Budget::nodes(nodes))
}

/// Each search of a short game of self-play.
fn self_play(variant: &Variant, kernels: Kernels) -> Vec<Analysis> {
    let mut engine = Engine::with_kernels(variant, &Weights::untuned(variant), kernels).unwrap();
    let mut referee = variant.referee();
    let next = || {
        let analysis =
            referee.outcome().is_none().then(|| engine.search(referee.game(), &Budget::nodes(700)))?;
        referee.play(analysis.best).unwrap();
        Some(analysis)
    };
    std::iter::from_fn(next).take(40).collect()
}
