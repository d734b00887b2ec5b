//! When repetition and move limits can change what is true of a position without them.

use bismar_fairy::Fairy;
use bismar_fairy::spec::{PerpetualCheck, Repetition};
use bismar_game::{BySide, Game, Side};
use bismar_tafl::{ATTACKERS, Tafl, rules};

#[derive(Clone, Copy, Debug)]
pub(crate) struct History {
    /// Whether play that goes round and round may end in a win for this side.
    pub may_win_by_waiting: BySide<bool>,
    /// Whether the rules forbid a move that repeats.
    pub forbids_repeats: bool,
    /// Whether some earlier position would end the game if it came once more.
    pub is_on_the_brink: bool,
    /// So many turns, of either side, can be played before repetition can end the game; and before a limit can.
    pub turns_to_repetition: u32,
    pub turns_to_limit: u32,
}

impl History {
    /// Whether a side that can force its goal within so many turns of either side without those rules can with them.
    /// The quickest way never repeats a position.
    pub fn allows_win_in(&self, turns: u32) -> bool {
        !self.is_on_the_brink && turns <= self.turns_to_limit
    }

    /// Whether within so many turns `side` can force just what it could without those rules.
    pub fn is_idle(&self, side: Side, turns: u32) -> bool {
        self.allows_win_in(turns)
            && (turns <= self.turns_to_repetition || !(self.may_win_by_waiting[side] || self.forbids_repeats))
    }

    pub fn of_fairy(game: &Fairy) -> History {
        let mut position = game.position().clone();
        let rules = position.shared_rules().clone();
        let (spec, traits, (clock, limit)) = (&rules.spec, rules.traits, position.clock());
        let is_judged = spec.komi.is_some()
            || spec.move_repetition
            || spec.repetition != Repetition::Ignored
                && (spec.perpetual_check != PerpetualCheck::Repetition || spec.perpetual_chase);
        let may_win = |side: Side| match spec.repetition {
            Repetition::Draw | Repetition::Ignored => is_judged,
            Repetition::ALoses => is_judged || side == Side::B,
            Repetition::BLoses => is_judged || side == Side::A,
            Repetition::Loss | Repetition::Win | Repetition::Illegal => true,
        };
        let longest_turn = match spec.turn_lengths.iter().max() {
            _ if traits.sides_alternate => 1,
            Some(&moves) if !spec.progressive && spec.sputniks.is_empty() => u32::from(moves),
            _ => u32::MAX,
        };
        let turns_to_limit = match limit {
            _ if spec.counting.is_some() => 0,
            0 => u32::MAX,
            _ => limit.saturating_sub(clock + 1) / longest_turn,
        };
        let forbids_repeats = spec.repetition == Repetition::Illegal;
        let count = if forbids_repeats { 2 } else { u32::from(spec.repetition_count) };
        let (is_fresh, mut has_recurred) = (position.last_move().is_none(), false);
        while position.last_move().is_some() {
            position.undo();
            has_recurred |= position.has_recurred();
        }
        let cycles_slowly =
            is_fresh && traits.sides_alternate && !(traits.has_pass || traits.is_listed || traits.recycles);
        History {
            may_win_by_waiting: BySide::from_fn(may_win),
            forbids_repeats,
            is_on_the_brink: !is_fresh
                && (spec.move_repetition
                    || spec.repetition != Repetition::Ignored && (has_recurred || count == 2)),
            turns_to_repetition: if cycles_slowly { 4 * (count - 1) - 1 } else { 0 },
            turns_to_limit,
        }
    }

    pub fn of_tafl(game: &Tafl) -> History {
        use rules::Repetition::*;
        let (rules, mut earlier) = (game.rules(), game.clone());
        let may_win = |side: Side| match rules.repetition {
            RepeaterLoses | RepeaterWins | Illegal => true,
            DefendersLose | IllegalForDefenders => side == ATTACKERS,
            Draw | Ignored => {
                side == ATTACKERS
                    && rules.move_limit > 0
                    && rules.move_limit_result != rules::MoveLimitResult::Draw
            }
        };
        let mut has_recurred = false;
        while earlier.plies() > 0 {
            earlier.undo();
            has_recurred |= earlier.repeats() > 0;
        }
        let (is_fresh, count) = (game.plies() == 0, u32::from(rules.repetition_count));
        let is_plain = rules.berserk == rules::Berserk::Off;
        History {
            may_win_by_waiting: BySide::from_fn(may_win),
            forbids_repeats: matches!(rules.repetition, Illegal | IllegalForDefenders),
            is_on_the_brink: !is_fresh && rules.repetition != Ignored && (has_recurred || count == 2),
            turns_to_repetition: if is_fresh && is_plain { 4 * (count - 1) - 1 } else { 0 },
            turns_to_limit: match rules.move_limit {
                0 => u32::MAX,
                limit if is_plain => limit.saturating_sub(game.quiet_plies() + 1),
                _ => 0,
            },
        }
    }
}
