//! The columns of each export. Scripts rely on them, so a new one goes last.

use bismar_experiment::{Findings, MatchReport, Report};
use bismar_game::{GameResult, Side};
use serde::Serialize;

use super::Subject;
use super::table::Type::{Integer, Integers, Real, Text};
use super::table::{Cell, Column, TableWriter};
use crate::words::balance::{Judged, ranked};
use crate::words::result_code;
use crate::{Played, Result};

const GAMES: &[Column] = &[
    ("game", Integer),
    ("proposal", Text),
    ("stage", Text),
    ("nodes", Integer),
    ("ticket", Integer),
    ("candidate", Text),
    ("result", Text),
    ("ending", Text),
    ("draw_cause", Text),
    ("plies", Integer),
    ("opening_plies", Integer),
    ("start", Text),
    ("moves", Text),
    ("scores", Integers),
];

const POSITIONS: &[Column] = &[
    ("game", Integer),
    ("ply", Integer),
    ("proposal", Text),
    ("position", Text),
    ("mover", Text),
    ("score", Integer),
    ("move", Text),
    ("result", Text),
];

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

pub fn columns(subject: Subject, report: &Report) -> &'static [Column] {
    match (subject, &report.findings) {
        (Subject::Games, _) => GAMES,
        (Subject::Positions, _) => POSITIONS,
        (Subject::Summary, Findings::Balance(_)) => RUNGS,
        (Subject::Summary, _) => MATCHES,
    }
}

pub fn game(game: &Played, table: &mut dyn TableWriter) -> Result<()> {
    let (record, (start, moves, _)) = (&game.record, game.replay()?);
    table.row(&[
        game.number.into(),
        game.proposal().into(),
        game.stream.label.as_str().into(),
        game.stream.nodes.into(),
        game.ticket().into(),
        game.candidate().map(side_code).into(),
        result_code(record.result).into(),
        record.ending.as_str().into(),
        record.draw_cause.as_deref().into(),
        (moves.len() as u64).into(),
        u64::from(record.opening_plies).into(),
        start.into(),
        moves.join(" ").into(),
        Cell::Integers(record.scores.iter().map(|score| score.get()).collect()),
    ])
}

/// A row for each move that a player searched and chose. A game that an engine's failure ended has
/// none, since its result says nothing of its positions.
pub fn positions(game: &Played, table: &mut dyn TableWriter) -> Result<()> {
    let (record, mut referee) = (&game.record, game.referee()?);
    for ((&code, score), ply) in record.moves.iter().zip(&record.scores).zip(0..) {
        if let Some(score) = score.get().filter(|_| ply >= record.opening_plies && record.fault.is_none()) {
            table.row(&[
                game.number.into(),
                u64::from(ply).into(),
                game.proposal().into(),
                referee.position_text().into(),
                side_code(referee.chooser()).into(),
                score.into(),
                referee.move_text(code).into(),
                result_code(record.result).into(),
            ])?;
        }
        referee.play(code)?;
    }
    Ok(())
}

pub fn summary(report: &Report, table: &mut dyn TableWriter) -> Result<()> {
    match &report.findings {
        Findings::Balance(findings) => rungs(&ranked(report, findings), table),
        Findings::Match { r#match } => duel("match", r#match, table),
        Findings::Tune { tune } => {
            for (generation, number) in tune.generations.iter().zip(1..) {
                generation
                    .gate
                    .iter()
                    .try_for_each(|gate| duel(&format!("generation {number}"), gate, table))?;
            }
            duel("confirmation", &tune.confirmation, table)
        }
    }
}

fn rungs(proposals: &[Judged], table: &mut dyn TableWriter) -> Result<()> {
    for judged @ Judged { proposal, .. } in proposals {
        for rung in &proposal.rungs {
            table.row(&[
                proposal.name.as_str().into(),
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
            ])?;
        }
    }
    Ok(())
}

fn duel(stage: &str, duel: &MatchReport, table: &mut dyn TableWriter) -> Result<()> {
    let counts = [0, 1, 2].map(|cell| (duel.sides.a[cell] + duel.sides.b[cell]).into());
    let figures =
        [duel.score, duel.lower, duel.upper, duel.elo, duel.elo_lower, duel.elo_upper, duel.nelo, duel.llr];
    let cells = [stage.into(), duel.games.into()].into_iter().chain(counts).chain(figures.map(Cell::from));
    table.row(&cells.chain([json_name(duel.verdict)]).collect::<Vec<_>>())
}

fn side_code(side: Side) -> &'static str {
    result_code(GameResult::win_for(side))
}

/// The name that the JSON report gives to a value of an enum.
fn json_name(value: impl Serialize) -> Cell<'static> {
    serde_json::to_value(value).ok().and_then(|name| name.as_str().map(str::to_owned)).into()
}
