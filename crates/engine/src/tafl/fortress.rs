//! Knows a fortress at the speed of an evaluation.

use bismar_tafl::{Plane, Tafl, study};
use fearless_simd::Simd;

use super::features::Count;
use super::survey::{Men, Survey};

/// Whether a fortress stands, under rules that let the defenders sit in it for a draw.
#[inline(always)]
pub(super) fn draws<S: Simd, const WIDE: bool>(simd: S, game: &Tafl, survey: &Survey) -> bool {
    let near = [Count::AttackersBeside, Count::KingSidesInReach, Count::AttackersBesideKingReach];
    game.rules().waiting_draws()
        && near.into_iter().all(|count| survey.counts.get(count) == 0)
        && has_lasting_wall(&Men::<S, WIDE>::new(simd, game))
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
