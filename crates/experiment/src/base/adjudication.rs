//! Which training games may stop early.

use bismar_game::mix;
use bismar_ticket::Adjudication;

pub(crate) const USUAL_ADJUDICATION: Adjudication = Adjudication { logits: 4.0, plies: 6 };

/// One game in so many is played out, so that a player still learns to finish, and which leads do not win.
const PLAYED_OUT: u64 = 5;

/// The rule for the ticket with this seed.
pub(crate) fn adjudication(rule: Option<Adjudication>, seed: u64) -> Option<Adjudication> {
    rule.filter(|_| !mix(seed, u64::from_be_bytes(*b"play out")).is_multiple_of(PLAYED_OUT))
}
