//! Checks and submits the text of an experiment file. Such text can name no file.

use axum::Json;
use axum::body::Bytes;
use axum::extract::State;
use axum::extract::rejection::BytesRejection;
use bismar_experiment::{Plan, Submission, load_text};
use bismar_input::{InputError, Source};
use bismar_report::html::Board;
use bismar_report::words::counted;
use serde_json::{Value, json};

use crate::stored::blocking;
use crate::{Failure, MAX_BODY_BYTES, Site};

/// The editor is sent the empty boards of so many proposals.
const BOARDS_SENT: usize = 50;

/// A fault in the text is this route's answer, and not a failure of the request.
pub async fn check(State(site): State<Site>, text: Result<Bytes, BytesRejection>) -> Json<Value> {
    match load(&site, text).await.and_then(|submission| Ok(describe(&submission.plan)?)) {
        Ok(description) => Json(description),
        Err(failure) => Json(json!({ "error": failure })),
    }
}

pub async fn submit(
    State(site): State<Site>,
    text: Result<Bytes, BytesRejection>,
) -> Result<Json<Value>, Failure> {
    let experiment = site.coordinator.service().submit(load(&site, text).await?).await?;
    Ok(Json(json!({ "id": experiment.id, "url": format!("/experiments/{}", experiment.id) })))
}

async fn load(site: &Site, text: Result<Bytes, BytesRejection>) -> Result<Submission, Failure> {
    let unread = |why: BytesRejection| {
        let message =
            format!("the file could not be read. The site takes up to {} KiB", MAX_BODY_BYTES >> 10);
        Failure::new(why.status(), message)
    };
    let (text, _turn) = (text.map_err(unread)?, site.drawing.acquire().await);
    Ok(blocking(move || load_text(&Source::new("experiment.toml", text)?)).await?)
}

fn describe(plan: &Plan) -> Result<Value, InputError> {
    let shown = 0..plan.proposals.len().min(BOARDS_SENT);
    let boards = shown.map(|index| Ok(Board::new(&plan.proposal_variant(index)?)));
    let boards: Vec<Board> = boards.collect::<Result<_, InputError>>()?;
    let (proposals, games) =
        (counted(plan.proposals.len() as u64, "proposal"), counted(plan.max_games(), "game"));
    Ok(json!({
        "summary": format!("Ready: {proposals}, and at most {games}."),
        "grounds": Vec::from_iter(boards.iter().map(Board::id)),
        "definitions": Board::definitions(&boards).into_string(),
    }))
}
