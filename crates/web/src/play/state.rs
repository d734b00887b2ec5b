//! What the page asks of the rules.

use axum::extract::State;
use axum::{Form, Json};
use bismar_game::{BySide, MoveCode, Side};
use bismar_report::html::{Board, rules_sheet};
use bismar_report::words::{self, Sides};
use bismar_report::{Film, slug};
use bismar_variants::{Family, Gesture};
use maud::html;
use serde::Serialize;
use serde_json::{Value, json};

use super::address::{Address, Game};
use super::opponent::trained;
use crate::{Failure, Site};

/// `Move` of `picker.js`.
#[derive(Serialize)]
pub(super) struct Offered {
    text: String,
    #[serde(flatten)]
    gesture: Gesture,
}

impl Game {
    pub(super) fn offer(&self, code: MoveCode) -> Offered {
        Offered { text: self.referee.move_text(code), gesture: self.referee.gesture(code) }
    }
}

/// `Rules` of `play.js`.
pub async fn game(State(site): State<Site>, Form(address): Form<Address>) -> Result<Json<Value>, Failure> {
    let report = address.report(&site).await?;
    let describe = move || {
        let variant = address.variant(report.as_ref())?;
        let (board, upright) =
            (Board::of(&variant.sketch(), address.side.unwrap_or(Side::A)), Board::new(&variant));
        let players = report.iter().flat_map(|report| trained(report, address.proposal));
        let players = players.map(|it| {
            it.player.map_or("Its tuned weights".to_owned(), |place| format!("Its player {place}"))
        });
        let about = html! { (Board::definitions([&board, &upright])) (rules_sheet(&variant, &upright)) };
        Ok(Json(json!({
            "title": variant.title(),
            "description": variant.description(),
            "file": variant.to_heir_toml(),
            "board": board.layout(),
            "targets": html! { svg { (board.targets()) } }.into_string(),
            "sheet": about.into_string(),
            "players": Vec::from_iter(players),
            "sides": BySide::from_fn(|side| Sides::of(&variant).title(side)),
        })))
    };
    site.draw(describe).await
}

/// `Position` of `play.js`.
pub async fn position(
    State(site): State<Site>,
    Form(address): Form<Address>,
) -> Result<Json<Value>, Failure> {
    let report = address.report(&site).await?;
    let describe = move || {
        let game = address.replay(report.as_ref())?;
        let conclusion = game.referee.outcome().map(|outcome| {
            let ending = words::ending(outcome.ending).to_lowercase();
            format!("{}: {ending}.", words::result(outcome.result, Sides::of(&game.variant)))
        });
        Ok(Json(json!({
            "film": Film::record(&mut *game.start()?, &game.moves, &[], true)?,
            "chooser": game.referee.chooser(),
            "legal": Vec::from_iter(game.referee.legal_moves().into_iter().map(|code| game.offer(code))),
            "conclusion": conclusion,
        })))
    };
    site.draw(describe).await
}

/// The game as a file of its family's usual kind, with a name for it.
pub async fn record(State(site): State<Site>, Form(address): Form<Address>) -> Result<Json<Value>, Failure> {
    let report = address.report(&site).await?;
    let write = move || {
        let Game { variant, position, moves, referee } = address.replay(report.as_ref())?;
        let (position, result) = (position.as_deref(), referee.outcome().map(|outcome| outcome.result));
        let (kind, text) = match variant.family() {
            Family::Tafl => ("otg", variant.otg(position, &moves, result, &[("event", variant.title())])?),
            Family::Fairy => {
                ("pgn", variant.pgn(position, &moves, result, &[("Event", variant.title())], &[])?)
            }
        };
        Ok(Json(json!({ "name": format!("{}.{kind}", slug(variant.title())), "text": text })))
    };
    site.draw(write).await
}
