//! What a table leaves out of a game's rules.

use bismar_fairy::spec::{PerpetualCheck, Repetition};
use bismar_game::Side;
use bismar_tafl::rules::MoveLimitResult;
use bismar_variants::{AnyGame, Variant};

use crate::history::History;

/// A sentence for each rule of the game that a table ignores, and that could change one of its values.
pub fn caveats(variant: &Variant) -> Vec<String> {
    let limit = |plies: u32, result: &str| {
        format!(
            "The move limit is ignored. In the game, {plies} plies without progress {result}, so a long win may be out of reach."
        )
    };
    let (history, mut caveats) = match variant.start() {
        AnyGame::Fairy(game) => {
            let rules = game.position().shared_rules().clone();
            let spec = &rules.spec;
            let blames = spec.repetition != Repetition::Ignored
                && (spec.perpetual_check != PerpetualCheck::Repetition || spec.perpetual_chase);
            let caveats = [
                (spec.move_limit > 0).then(|| limit(spec.move_limit.into(), "end it")),
                spec.counting
                    .as_ref()
                    .map(|_| "The count is ignored. In the game a win must come within it.".to_owned()),
                blames.then(|| "The rules on perpetual check or chase are ignored.".to_owned()),
            ];
            (History::of_fairy(&game), Vec::from_iter(caveats.into_iter().flatten()))
        }
        AnyGame::Tafl(game) => {
            let rules = game.rules();
            let result = if rules.move_limit_result == MoveLimitResult::Draw {
                "draw"
            } else {
                "lose for the defenders"
            };
            let caveat = (rules.move_limit > 0).then(|| limit(rules.move_limit, result));
            (History::of_tafl(&game), Vec::from_iter(caveat))
        }
    };
    let draw = "A draw here means that neither side can force an end.";
    match Vec::from_iter(Side::BOTH.into_iter().filter(|&side| history.may_win_by_waiting[side]))[..] {
        [] => {}
        [side] => caveats.push(format!(
            "{draw} In the game, play that goes on for ever is a win for the {}.",
            variant.side_name(side)
        )),
        _ => caveats.push(format!(
            "{draw} In the game, the rules on repetition or points may still give one side the win."
        )),
    }
    caveats
}
