//! Knows a fortress at the speed of an evaluation.

use bismar_game::Kernels;
use bismar_tafl::{Plane, Tafl, study, with_planes};
use fearless_simd::Simd;

use super::eval_info::{EvalInfo, Men};
use super::features::Count;

/// Whether a fortress stands, under rules that let the defenders sit in it for a draw.
#[inline(always)]
pub(super) fn draws(kernels: Kernels, game: &Tafl, info: &EvalInfo) -> bool {
    let near = [Count::AttackersBeside, Count::KingSidesInReach, Count::AttackersBesideKingReach];
    game.rules().waiting_draws()
        && near.into_iter().all(|count| info.counts.get(count) == 0)
        && with_planes!(kernels, game.size(), simd, WIDE => has_lasting_wall(&Men::<_, WIDE>::new(simd, game)))
        && study::fortress(game).is_some()
}

/// The fortress test without its hostile points and shieldwalls. Nearly every position fails this much.
#[inline(always)]
fn has_lasting_wall<S: Simd, const WIDE: bool>(men: &Men<S, WIDE>) -> bool {
    let board = men.unpack(&men.game.layout().planes.board);
    let (mut wall, mut outside): (_, Plane<S, WIDE>) = (men.defenders, men.attackers);
    while (outside & men.king).is_empty() {
        let [east, west, north, south] = outside.steps();
        let taken = wall & (east & west | north & south);
        wall = wall & !taken;
        let spread = outside | outside.slides(board & !wall);
        if (spread & !outside | taken).is_empty() {
            return true;
        }
        outside = spread;
    }
    false
}
