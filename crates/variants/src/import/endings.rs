//! Royalty, and the endings that take more than one key to say.

use std::collections::BTreeSet;

use bismar_fairy::Spec;
use bismar_fairy::spec::{Drops, Repetition, Sides, Stalemate};
use bismar_game::Side;

use super::army::Army;
use super::fen::Fen;
use super::remark::Remark;
use super::settings::{Settings, sided};
use super::squares;

pub fn add(spec: &mut Spec, settings: &Settings, army: &Army, fen: &Fen) -> Result<(), Remark> {
    add_royalty(spec, settings, army, fen)?;
    add_extinction(spec, settings, army)?;
    add_goal(spec, settings, army)?;
    spec.check_limit = fen.checks.map_or(0, |[white, black]| white.max(black));
    spec.move_limit = 2 * u16::from(settings.number("nMoveRule"));
    spec.pass = same_for_both(settings, "pass")? == "true";
    if same_for_both(settings, "passOnStalemate")? == "true" {
        spec.stalemate = Stalemate::Pass;
    } else if settings.is("stalematePieceCount") && spec.stalemate != Stalemate::Draw {
        if spec.stalemate == Stalemate::Loss {
            return Err(settings.refuse(
                "stalematePieceCount",
                "Bismar gives such a stalemate only to the side with fewer pieces",
            ));
        }
        spec.stalemate = Stalemate::FewerMen;
    }
    match settings.number("nFoldRule") {
        0 => spec.repetition = Repetition::Ignored,
        count => spec.repetition_count = count,
    }
    match spec.repetition {
        Repetition::Loss if settings.is("nFoldValueAbsolute") => spec.repetition = Repetition::ALoses,
        Repetition::Win if settings.is("nFoldValueAbsolute") => spec.repetition = Repetition::BLoses,
        _ => {}
    }
    Ok(())
}

/// How the endings differ from the file's, where both sides meet one in the same move.
pub fn caveats(spec: &Spec, settings: &Settings) -> Vec<Remark> {
    let can_vanish = |id: &String| spec.pieces.get(id).is_some_and(|piece| !piece.promotes_to.is_empty());
    let is_kings_race = settings.get(&sided("flagPiece", Side::A)) == "king";
    let differences = [
        (
            spec.extinction.len() > 1 && spec.extinction.iter().any(can_vanish),
            "extinctionPieceTypes",
            "if one move both promotes a side's last piece of a kind and takes the other's, Bismar judges the taken one first",
        ),
        (
            (spec.pass || spec.stalemate == Stalemate::Pass)
                && spec.move_limit > 0
                && !settings.types.contains_key("king"),
            "nMoveRule",
            "Fairy-Stockfish restarts the count when a side without a king passes and its lowest piece is a pawn",
        ),
        (
            spec.goal.is_some() && spec.goal_reply && !is_kings_race,
            "flagMove",
            "in Bismar only Black has a move in which to answer, and draws by arriving too",
        ),
    ];
    differences
        .into_iter()
        .filter(|(holds, ..)| *holds)
        .map(|(_, key, cause)| settings.refuse(key, cause))
        .collect()
}

fn same_for_both<'a>(settings: &'a Settings, key: &str) -> Result<&'a str, Remark> {
    let [white, black] = Side::BOTH.map(|side| sided(key, side));
    if settings.get(&white) != settings.get(&black) {
        return Err(settings.refuse(&black, "Bismar has this rule only if it is the same for both sides"));
    }
    Ok(settings.get(&white))
}

/// There the last piece of each listed type is royal, and here the last of all royal pieces.
fn add_royalty(spec: &mut Spec, settings: &Settings, army: &Army, fen: &Fen) -> Result<(), Remark> {
    let key = "extinctionPseudoRoyal";
    let is_royal =
        |piece: &str| piece == "king" || settings.is(key) && settings.lists("extinctionPieceTypes", piece);
    for (id, piece) in &mut spec.pieces {
        piece.royal = is_royal(&army.0[id].piece);
    }
    let is_royal_id = |id: &String| spec.pieces[id].royal;
    let is_crowned =
        spec.pieces.values().any(|piece| !piece.royal && piece.promotes_to.iter().any(is_royal_id));
    let royals = Side::BOTH.map(|side| {
        let pieces = fen.pieces.iter().filter(|placed| placed.side == side && is_royal_id(&placed.id));
        pieces.map(|placed| army.0[&placed.id].piece.as_str()).collect::<Vec<_>>()
    });
    let types: BTreeSet<&str> =
        army.0.values().map(|form| form.piece.as_str()).filter(|it| is_royal(it)).collect();
    let has_several = royals.iter().any(|pieces| pieces.len() > 1);
    if is_crowned
        || has_several && (types.len() > 1 || types.contains("king") || spec.drops == Drops::Captures)
    {
        let key = if settings.is(key) { key } else { "king" };
        return Err(settings.refuse(key, "Bismar guards several royal pieces in another way"));
    }
    if settings.is(key)
        && (settings.number("extinctionPieceCount") > 0 || settings.get("extinctionValue") != "loss")
    {
        return Err(settings.refuse(key, "Bismar makes only the very last piece royal, and its loss loses"));
    }
    spec.kingless = match royals.map(|pieces| pieces.is_empty() && !types.is_empty()) {
        [false, false] => Sides::None,
        [true, false] => Sides::A,
        [false, true] => Sides::B,
        [true, true] => Sides::Both,
    };
    Ok(())
}

fn add_extinction(spec: &mut Spec, settings: &Settings, army: &Army) -> Result<(), Remark> {
    let key = "extinctionPieceTypes";
    if settings.get("extinctionValue") == "none" || settings.is("extinctionPseudoRoyal") {
        return Ok(());
    }
    spec.extinction_count = settings.number("extinctionPieceCount");
    if settings.get(key) == "*" {
        spec.extinction = vec!["all".to_owned()];
        return Ok(());
    }
    spec.extinction = army.listed(settings, key);
    spec.extinction.iter().try_for_each(|id| army.check_countable(settings, key, &army.0[id].piece))
}

fn add_goal(spec: &mut Spec, settings: &Settings, army: &Army) -> Result<(), Remark> {
    let goal = settings.squares_by_side("flagRegion");
    let key = match (goal.a.is_empty(), goal.b.is_empty()) {
        (true, true) => return Ok(()),
        (true, false) => sided("flagPiece", Side::B),
        (false, true) => sided("flagPiece", Side::A),
        (false, false) => same_for_both(settings, "flagPiece").map(|_| sided("flagPiece", Side::A))?,
    };
    if settings.get(&key) != "*" {
        spec.goal_pieces = army.listed(settings, &key);
        if spec.goal_pieces.is_empty() {
            return Err(settings.refuse(&key, "no such piece can ever be on the board"));
        }
    }
    spec.goal = Some(squares::region(&goal, settings.size()));
    spec.goal_count = settings.number("flagPieceCount");
    Ok(())
}
