//! Numbers the counted games, and names their streams for people.

use bismar_ticket::StreamId;
use serde::{Deserialize, Serialize};

use super::ledger::Ledger;
use super::role::{Role, SCREENER};
use crate::base::Roster;

/// The counted games of one stream, which have the numbers `first_game..first_game + games`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StreamReport {
    pub stream: StreamId,
    pub first_game: u64,
    pub games: u64,
    /// In a pair the candidate has side A first, unless it is an exploiter: then it plays the first game
    /// and the baseline plays the second.
    pub games_per_ticket: u64,
    /// Its number on the roster.
    pub proposal: usize,
    pub phase: Phase,
    /// For people, such as `2000 nodes` or `generation 2, gate`.
    pub label: String,
    /// The budget for a move, where one number describes it.
    pub nodes: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    Screening,
    Balance,
    Match,
    Training,
    Gate,
    Spsa,
    Confirmation,
    SelfPlay,
    Skill,
    FirstMoves,
}

/// `nodes_of` gives the budget for a move in the streams that train no panel.
pub(crate) fn number_games(
    roster: Roster,
    ledger: &Ledger,
    nodes_of: impl Fn(Role) -> Option<u64>,
) -> Vec<StreamReport> {
    let mut next_game = 0;
    let streams = ledger.ranges().filter_map(|range| {
        let role = Role::of(range.stream);
        let nodes = match role {
            Role::Pilot | Role::PanelTraining(..) => {
                roster.setting(Role::proposal(range.stream)).panel.as_ref().map(|panel| panel.nodes)
            }
            _ => nodes_of(role),
        };
        let (phase, label) = describe(role, nodes)?;
        let (first_game, games) = (next_game, range.tickets * role.games_per_ticket());
        next_game += games;
        Some(StreamReport {
            stream: range.stream,
            first_game,
            games,
            games_per_ticket: role.games_per_ticket(),
            proposal: Role::proposal(range.stream),
            phase,
            label,
            nodes,
        })
    });
    streams.collect()
}

pub(crate) fn first_game(streams: &[StreamReport], stream: StreamId) -> u64 {
    streams.binary_search_by_key(&stream, |entry| entry.stream).map_or(0, |index| streams[index].first_game)
}

pub(crate) fn rung_label(nodes: Option<u64>) -> String {
    nodes.map_or_else(|| "on the clock".to_owned(), |nodes| format!("{nodes} nodes"))
}

fn describe(role: Role, nodes: Option<u64>) -> Option<(Phase, String)> {
    Some(match role {
        Role::Rung(_) => (Phase::Balance, rung_label(nodes)),
        Role::Screening => (Phase::Screening, "screening".to_owned()),
        Role::Skill => (Phase::Skill, "unequal players".to_owned()),
        Role::FirstMoves => (Phase::FirstMoves, "set first moves".to_owned()),
        Role::Match => (Phase::Match, "match".to_owned()),
        Role::Spsa => (Phase::Spsa, "SPSA".to_owned()),
        Role::Training(generation) => (Phase::Training, format!("generation {}", generation + 1)),
        Role::Gate(generation) => (Phase::Gate, format!("generation {}, gate", generation + 1)),
        Role::Confirmation => (Phase::Confirmation, "confirmation".to_owned()),
        Role::SelfPlay => (Phase::SelfPlay, "self-play".to_owned()),
        Role::Pilot => (Phase::Training, "pilot".to_owned()),
        Role::PanelTraining(SCREENER, generation) => {
            (Phase::Training, format!("screening's player, generation {}", generation + 1))
        }
        Role::PanelTraining(player, generation) => {
            (Phase::Training, format!("player {}, generation {}", player + 1, generation + 1))
        }
        Role::Proofs | Role::Fit(_) | Role::PanelFit(..) | Role::Values => return None,
    })
}
