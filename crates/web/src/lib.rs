//! The live site: experiments, their reports and games, the workers, and a workbench on which to draw a game and play it.
//!
//! The coordinator has already refused requests from other origins when these routes run.

mod access;
mod assets;
mod downloads;
mod editor;
mod experiments;
mod failure;
mod games;
mod layout;
mod play;
mod stored;
mod thinking;
mod workers;

use std::sync::Arc;

use axum::http::{HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::{from_fn, from_fn_with_state, map_response};
use axum::response::Response;
use axum::routing::{get, post};
use axum::{Router, extract::DefaultBodyLimit};
use bismar_coordinator::{Action, Coordinator};
use bismar_experiment::{Pace, Submission};
use bismar_variants::Variant;
use tokio::sync::Semaphore;

pub use stored::with_archive;

use crate::failure::Failure;
use crate::thinking::Thinking;

/// The largest experiment file that the site takes.
const MAX_BODY_BYTES: usize = 1 << 20;

/// How many exports may stream at once. Each holds a thread.
const MAX_EXPORTS: usize = 8;

/// How many pages may be drawn, or files checked, at once. The rest wait, and leave CPU for the fleet.
const MAX_DRAWING: usize = 2;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; \
                      connect-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'";

/// What the workbench needs from the program that serves it.
#[derive(Clone)]
pub struct Workbench {
    /// The game that it opens on.
    pub game: Variant,
    /// Plays a few short games of an experiment, so that it can be priced. None if they fail.
    pub pace: fn(&Submission) -> Option<Pace>,
}

#[derive(Clone)]
struct Site {
    coordinator: Coordinator,
    workbench: Workbench,
    exports: Arc<Semaphore>,
    drawing: Arc<Semaphore>,
    thinking: Arc<Thinking>,
    players: Arc<play::Players>,
}

impl Site {
    /// Does `work` on a thread that may block, in its turn.
    async fn draw<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> T {
        let turn = self.drawing.clone().acquire_owned().await;
        stored::blocking(move || (work(), turn).0).await
    }
}

pub fn router(coordinator: Coordinator, workbench: Workbench) -> Router {
    let [exports, drawing] = [MAX_EXPORTS, MAX_DRAWING].map(|permits| Arc::new(Semaphore::new(permits)));
    let site =
        Site { coordinator, workbench, exports, drawing, thinking: Arc::default(), players: Arc::default() };
    let needs = |action| from_fn_with_state((site.clone(), action), access::guard);
    let reading = Router::new()
        .route("/", get(experiments::list))
        .route("/workers", get(workers::list))
        .route("/experiments/{id}", get(experiments::report))
        .route("/experiments/{id}/games", get(games::browse))
        .route("/experiments/{id}/{file}", get(downloads::file))
        .route("/play", get(play::page))
        .route("/play/game", post(play::game))
        .route("/play/position", post(play::position))
        .route("/play/think", post(play::think))
        .route("/play/record", post(play::record));
    let steering = Router::new()
        .route("/new", get(editor::page))
        .route("/new/edit", post(editor::edit))
        .route("/new/upload", post(editor::upload))
        .route("/new/check", post(editor::check))
        .route("/new/submit", post(editor::submit))
        .route("/experiments/{id}/experiment.toml", get(downloads::experiment))
        .route("/experiments/{id}/state", post(experiments::steer));
    Router::new()
        .route("/assets/{name}", get(assets::file))
        .route("/sign-in", get(access::page).post(access::sign_in))
        .route("/sign-out", post(access::sign_out))
        .merge(reading.route_layer(needs(Action::View)))
        .merge(steering.route_layer(needs(Action::Submit)))
        .fallback(async || Failure::new(StatusCode::NOT_FOUND, "There is no such page."))
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .layer(from_fn(failure::explain))
        .layer(map_response(harden))
        .with_state(site)
}

async fn harden(mut response: Response) -> Response {
    let defaults: [(HeaderName, &str); 4] = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    for (name, value) in defaults {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}
