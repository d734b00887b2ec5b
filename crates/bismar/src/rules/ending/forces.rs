//! The table of the pieces that can mate a bare king.

use bismar_solver::ending::{Error, Force, Mates};
use bismar_variants::Variant;
use serde_json::{Value, json};

use super::findings::{columns, share};
use super::progress::size;

fn won(force: &Force) -> Option<f64> {
    Some(force.standing.as_ref().ok()?.shares()?[2])
}

fn longest_win(force: &Force) -> Option<u32> {
    force.standing.as_ref().ok()?.longest_win.as_ref()?.0.moves()
}

pub fn document(forces: &[Force]) -> Value {
    let row = |force: &Force| {
        json!({
            "material": force.material,
            "pieces": force.pieces,
            "mates": force.mates(),
            "won": won(force),
            "longest_win": longest_win(force),
        })
    };
    json!({ "forces": Vec::from_iter(forces.iter().map(row)) })
}

pub fn text(forces: &[Force], variant: &Variant, has_bare_king_rule: bool) -> String {
    let row = |force: &Force| {
        let mates = match (force.mates(), &force.standing) {
            (Some(Mates::Yes), _) => "yes".to_owned(),
            (Some(Mates::Sometimes), _) => "sometimes".to_owned(),
            (Some(Mates::No), _) => "no".to_owned(),
            (None, Err(Error::TooLarge { price, .. })) => format!("unknown: needs {}", size(price.bytes)),
            (None, _) => "unknown: too large".to_owned(),
        };
        let longest = longest_win(force).map(|moves| moves.to_string()).unwrap_or_default();
        vec![
            force.pieces.join(" and "),
            force.material.clone(),
            mates,
            won(force).map(share).unwrap_or_default(),
            longest,
        ]
    };
    let head = ["With the king", "Material", "Mates", "Won", "Longest win"].map(String::from).into();
    let rule = if has_bare_king_rule { " The rule that a bare king loses is left out." } else { "" };
    format!(
        "Against a bare king in {}\n\n{}\n\nWon is the share of positions won with the move. A pair is left out if it has a pawn, \
         or a piece that mates alone.{rule}",
        variant.title(),
        columns([head].into_iter().chain(forces.iter().map(row)).collect(), 3)
    )
}
