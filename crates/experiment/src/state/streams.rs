//! Numbers the counted games, and names their streams for people.

use bismar_ticket::{Limit, StreamId};

use super::ledger::Ledger;
use crate::plan::{Role, SCREENER};
use crate::{Design, Phase, Plan, StreamReport, limit_of};

pub(super) fn number_games(plan: &Plan, ledger: &Ledger) -> Vec<StreamReport> {
    let mut next_game = 0;
    let streams = ledger.ranges().filter_map(|range| {
        let role = Role::of(range.stream);
        let nodes = nodes(plan, Role::proposal(range.stream), role);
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

pub(super) fn first_game(streams: &[StreamReport], stream: StreamId) -> u64 {
    streams.binary_search_by_key(&stream, |entry| entry.stream).map_or(0, |index| streams[index].first_game)
}

pub(super) fn rung_label(nodes: Option<u64>) -> String {
    nodes.map_or_else(|| "on the clock".to_owned(), |nodes| format!("{nodes} nodes"))
}

fn nodes(plan: &Plan, proposal: usize, role: Role) -> Option<u64> {
    match (&plan.design, role) {
        (_, Role::Pilot | Role::PanelTraining(..)) => Some(plan.setting(proposal).panel.as_ref()?.nodes),
        (Design::Balance(design), Role::Rung(rung)) => design.rungs[rung],
        (Design::Balance(design), Role::Screening) => *design.rungs.last()?,
        (Design::Balance(design), _) => Some(design.tune.as_ref()?.nodes),
        (Design::Tune(design), _) => match design.limit() {
            Limit::Nodes(nodes) => Some(nodes),
            Limit::Clock(_) => None,
        },
        (Design::Match(design), _) => match [&design.candidate, &design.baseline].map(limit_of) {
            [Some(Limit::Nodes(one)), Some(Limit::Nodes(other))] if one == other => Some(one),
            _ => None,
        },
    }
}

fn describe(role: Role, nodes: Option<u64>) -> Option<(Phase, String)> {
    Some(match role {
        Role::Rung(_) => (Phase::Balance, rung_label(nodes)),
        Role::Screening => (Phase::Screening, "screening".to_owned()),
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
