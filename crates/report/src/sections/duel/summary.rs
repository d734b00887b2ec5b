use bismar_experiment::MatchReport;

use crate::cell::Type::{Integer, Real, Text};
use crate::cell::{Cell, Column, SummaryRows, json_name};

const MATCHES: &[Column] = &[
    ("stage", Text),
    ("games", Integer),
    ("losses", Integer),
    ("draws", Integer),
    ("wins", Integer),
    ("score", Real),
    ("lower", Real),
    ("upper", Real),
    ("elo", Real),
    ("elo_lower", Real),
    ("elo_upper", Real),
    ("nelo", Real),
    ("llr", Real),
    ("verdict", Text),
];

/// A row for each of these, under its label.
pub fn summary<'a>(duels: impl IntoIterator<Item = (String, &'a MatchReport)>) -> SummaryRows<'static> {
    SummaryRows { columns: MATCHES, rows: duels.into_iter().map(|(stage, duel)| row(stage, duel)).collect() }
}

fn row(stage: String, duel: &MatchReport) -> Vec<Cell<'static>> {
    let counts = [0, 1, 2].map(|cell| (duel.sides.a[cell] + duel.sides.b[cell]).into());
    let figures =
        [duel.score, duel.lower, duel.upper, duel.elo, duel.elo_lower, duel.elo_upper, duel.nelo, duel.llr];
    let cells = [stage.into(), duel.games.into()].into_iter().chain(counts).chain(figures.map(Cell::from));
    cells.chain([json_name(duel.verdict)]).collect()
}
