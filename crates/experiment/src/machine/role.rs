use bismar_game::mix;
use bismar_ticket::StreamId;

use crate::base::Field;
use crate::limits;

/// Each proposal has a block of stream ids, so that adding one moves no other's streams.
const BLOCK: u32 = 1024;
const PROOFS: u32 = 8;
const SCREENING: u32 = 9;
const MATCH: u32 = 10;
const SPSA: u32 = 11;
const GENERATIONS: u32 = 12;
const FIRST_MOVES: u32 = BLOCK - 6;
const SKILL: u32 = BLOCK - 5;
const PILOT: u32 = BLOCK - 4;
const SELF_PLAY: u32 = BLOCK - 3;
const VALUES: u32 = BLOCK - 2;
const CONFIRMATION: u32 = BLOCK - 1;
/// Each player of a panel has blocks of its own, in a range of so many ids.
const PLAYER: u32 = 1 << 25;

/// The player who screens, whose seeds no panel shares.
pub(crate) const SCREENER: usize = limits::PLAYERS;

const _: () = assert!(limits::RUNGS as u32 <= PROOFS);
const _: () = assert!(GENERATIONS + 3 * limits::GENERATIONS as u32 <= FIRST_MOVES);
const _: () =
    assert!(limits::PROPOSALS as u32 * BLOCK <= PLAYER && limits::PLAYERS as u32 + 2 <= u32::MAX / PLAYER);

/// What a stream does for its proposal. Rungs and generations count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Rung(usize),
    Proofs,
    Screening,
    Match,
    Spsa,
    Training(usize),
    Fit(usize),
    Gate(usize),
    Confirmation,
    /// The tuned weights against themselves, and the piece values from those games.
    SelfPlay,
    Values,
    Pilot,
    /// Games in which each side in turn has four times the other's nodes.
    Skill,
    /// Games that begin with each first move in turn.
    FirstMoves,
    /// By player and generation.
    PanelTraining(usize, usize),
    PanelFit(usize, usize),
}

impl Role {
    pub fn stream(self, proposal: usize) -> StreamId {
        proposal as u32 * BLOCK + self.slot()
    }

    pub fn stream_in(self, field: &Field, proposal: usize) -> StreamId {
        self.stream(field.number(proposal))
    }

    pub fn proposal(stream: StreamId) -> usize {
        (stream % PLAYER / BLOCK) as usize
    }

    pub fn of(stream: StreamId) -> Role {
        match stream % BLOCK {
            rung @ ..PROOFS => Role::Rung(rung as usize),
            PROOFS => Role::Proofs,
            SCREENING => Role::Screening,
            MATCH => Role::Match,
            SPSA => Role::Spsa,
            CONFIRMATION => Role::Confirmation,
            SELF_PLAY => Role::SelfPlay,
            VALUES => Role::Values,
            PILOT => Role::Pilot,
            SKILL => Role::Skill,
            FIRST_MOVES => Role::FirstMoves,
            slot => {
                let step = (slot - GENERATIONS) as usize;
                match ((stream / PLAYER) as usize).checked_sub(1) {
                    None => [Role::Training, Role::Fit, Role::Gate][step % 3](step / 3),
                    Some(player) if step.is_multiple_of(3) => Role::PanelTraining(player, step / 3),
                    Some(player) => Role::PanelFit(player, step / 3),
                }
            }
        }
    }

    /// The seed of a ticket. All proposals and rungs share theirs, so a ticket does not depend on where
    /// in the plan it stands.
    pub fn seed(self, experiment_seed: u64, number: u64) -> u64 {
        let phase = if let Role::Rung(_) = self { 0 } else { self.slot() };
        mix(mix(experiment_seed, phase.into()), number)
    }

    pub fn games_per_ticket(self) -> u64 {
        match self {
            Role::Proofs | Role::Fit(_) | Role::PanelFit(..) | Role::Values => 0,
            Role::SelfPlay | Role::Pilot | Role::PanelTraining(..) => 1,
            Role::Rung(_) | Role::Screening | Role::Skill | Role::FirstMoves | Role::Training(_) => 1,
            Role::Match | Role::Spsa | Role::Gate(_) | Role::Confirmation => 2,
        }
    }

    fn slot(self) -> u32 {
        match self {
            Role::Rung(rung) => rung as u32,
            Role::Proofs => PROOFS,
            Role::Screening => SCREENING,
            Role::Match => MATCH,
            Role::Spsa => SPSA,
            Role::Training(generation) => GENERATIONS + 3 * generation as u32,
            Role::Fit(generation) => GENERATIONS + 3 * generation as u32 + 1,
            Role::Gate(generation) => GENERATIONS + 3 * generation as u32 + 2,
            Role::Confirmation => CONFIRMATION,
            Role::SelfPlay => SELF_PLAY,
            Role::Values => VALUES,
            Role::Pilot => PILOT,
            Role::Skill => SKILL,
            Role::FirstMoves => FIRST_MOVES,
            Role::PanelTraining(player, generation) => {
                (player as u32 + 1) * PLAYER + Role::Training(generation).slot()
            }
            Role::PanelFit(player, generation) => (player as u32 + 1) * PLAYER + Role::Fit(generation).slot(),
        }
    }
}
