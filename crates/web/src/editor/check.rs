//! Checks and submits the text of an experiment file. Such text can name no file.

use axum::body::Bytes;
use axum::extract::State;
use axum::extract::rejection::BytesRejection;
use axum::{Extension, Json};
use bismar_coordinator::Caller;
use bismar_experiment::{Cost, Submission, load_text};
use bismar_input::{InputError, Source};
use bismar_report::words::{counted, duration};
use serde_json::{Value, json};

use super::file::path_at;
use crate::{Failure, MAX_BODY_BYTES, Site};

/// A fault in the text is this route's answer, and not a failure of the request.
pub async fn check(State(site): State<Site>, text: Result<Bytes, BytesRejection>) -> Json<Value> {
    let submission = match load(&site, text).await {
        Ok(submission) => submission,
        Err((failure, key)) => return Json(json!({ "error": failure, "key": key })),
    };
    let (plan, measure) = (&submission.plan, site.workbench.pace);
    let (proposals, games) =
        (counted(plan.proposals.len() as u64, "proposal"), counted(plan.max_games(), "game"));
    let cost = site.thinking.run(move || Some(submission.plan.cost(measure(&submission)?))).await;
    let cost = cost.ok().flatten().map(|cost| price(&cost));
    Json(json!({ "summary": format!("Ready: {proposals}, and at most {games}."), "cost": cost }))
}

pub async fn submit(
    State(site): State<Site>,
    Extension(caller): Extension<Caller>,
    text: Result<Bytes, BytesRejection>,
) -> Result<Json<Value>, Failure> {
    let submission = load(&site, text).await.map_err(|(failure, _)| failure)?;
    let experiment = site.coordinator.submit(&caller, submission).await?;
    Ok(Json(json!({ "id": experiment.id, "url": format!("/experiments/{}", experiment.id) })))
}

/// A fault comes with the path of its key.
async fn load(
    site: &Site,
    text: Result<Bytes, BytesRejection>,
) -> Result<Submission, (Failure, Option<String>)> {
    let unread = |why: BytesRejection| {
        let message =
            format!("the file could not be read. The site takes up to {} KiB", MAX_BODY_BYTES >> 10);
        (Failure::new(why.status(), message), None)
    };
    let source =
        Source::new("experiment.toml", text.map_err(unread)?).map_err(|error| (error.into(), None))?;
    let load = move || {
        load_text(&source).map_err(|error: InputError| {
            let key = error.location().and_then(|at| path_at(source.text(), at.line, at.column));
            (error.into(), key)
        })
    };
    site.draw(load).await
}

fn price(cost: &Cost) -> String {
    match cost.needs {
        Some(needs) if cost.lacks_effort => format!(
            "It would give no verdict: players who know this game need an effort of {}.",
            needs.effort
        ),
        Some(_) => "It would give no verdict: its total of games cannot train players.".to_owned(),
        None => {
            format!("It takes roughly {} of CPU time, or less if it stops early.", duration(cost.cpu_seconds))
        }
    }
}
