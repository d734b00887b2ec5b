//! Which training games may stop early.

use bismar_game::mix;
use bismar_ticket::Adjudication;

use crate::check::{Checked, within};
use crate::limits;

pub(crate) const USUAL_ADJUDICATION: Adjudication = Adjudication { logits: 4.0, plies: 6 };

/// One game in so many is played out, so that a player still learns to finish, and which leads do not win.
const PLAYED_OUT: u64 = 5;

/// The rule for the ticket with this seed.
pub(crate) fn adjudication(rule: Option<Adjudication>, seed: u64) -> Option<Adjudication> {
    rule.filter(|_| !mix(seed, u64::from_be_bytes(*b"play out")).is_multiple_of(PLAYED_OUT))
}

pub(crate) fn check_adjudication(rule: Option<Adjudication>) -> Checked {
    let Some(Adjudication { logits, plies }) = rule else { return Ok(()) };
    within("adjudication.logits", logits, 1.0..=20.0)?;
    within("adjudication.plies", plies, 2..=limits::PLIES)
}
