use bismar_experiment::RungReport;

use super::judged::Judged;
use crate::cell::Type::{Integer, Real, Text};
use crate::cell::{Cell, Column, SummaryRows, json_name};

const RUNGS: &[Column] = &[
    ("proposal", Text),
    ("rank", Integer),
    ("summary", Text),
    ("proved", Text),
    ("nodes", Integer),
    ("games", Integer),
    ("losses", Integer),
    ("draws", Integer),
    ("wins", Integer),
    ("score", Real),
    ("lower", Real),
    ("upper", Real),
    ("verdict", Text),
    ("stopped", Text),
    ("distinct", Integer),
    ("mean_plies", Real),
];

pub fn summary(proposals: &[Judged]) -> SummaryRows<'static> {
    let rows = proposals.iter().flat_map(|judged| judged.proposal.rungs.iter().map(|rung| row(judged, rung)));
    SummaryRows { columns: RUNGS, rows: rows.collect() }
}

fn row(judged @ Judged { proposal, .. }: &Judged, rung: &RungReport) -> Vec<Cell<'static>> {
    vec![
        proposal.name.clone().into(),
        (proposal.rank as u64).into(),
        json_name(proposal.summary),
        judged.flaw().into(),
        rung.nodes.into(),
        rung.games.into(),
        rung.counts[0].into(),
        rung.counts[1].into(),
        rung.counts[2].into(),
        rung.score.into(),
        rung.lower.into(),
        rung.upper.into(),
        json_name(rung.verdict),
        json_name(rung.stopped),
        rung.distinct.into(),
        rung.mean_plies.into(),
    ]
}
