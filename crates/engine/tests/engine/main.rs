//! The engine through its public entry points.

mod fairy;
mod pins;
mod signature;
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
