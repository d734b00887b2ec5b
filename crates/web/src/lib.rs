//! The live site: experiments, their reports and games, the workers, and a page for a new experiment.
//!
//! The coordinator has already refused requests from other origins when these routes run.

mod access;
mod assets;
mod downloads;
mod draft;
mod editor;
mod experiments;
mod failure;
mod games;
mod layout;
mod stored;
mod workers;

use std::sync::Arc;

use axum::http::{HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::{from_fn, from_fn_with_state, map_response};
use axum::response::Response;
use axum::routing::{get, post};
use axum::{Router, extract::DefaultBodyLimit};
use bismar_coordinator::{Action, Coordinator};
use tokio::sync::Semaphore;

pub use stored::with_archive;

use crate::failure::Failure;

/// The largest experiment file that the site takes.
const MAX_BODY_BYTES: usize = 1 << 20;

/// How many exports may stream at once. Each holds a thread.
const MAX_EXPORTS: usize = 8;

/// How many pages may be drawn, or files checked, at once. The rest wait, and leave CPU for the fleet.
const MAX_DRAWING: usize = 2;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; \
                      connect-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'";

#[derive(Clone)]
struct Site {
    coordinator: Coordinator,
    exports: Arc<Semaphore>,
    drawing: Arc<Semaphore>,
}

pub fn router(coordinator: Coordinator) -> Router {
    let [exports, drawing] = [MAX_EXPORTS, MAX_DRAWING].map(|permits| Arc::new(Semaphore::new(permits)));
    let site = Site { coordinator, exports, drawing };
    let needs = |action| from_fn_with_state((site.clone(), action), access::guard);
    let reading = Router::new()
        .route("/", get(experiments::list))
        .route("/workers", get(workers::list))
        .route("/experiments/{id}", get(experiments::report))
        .route("/experiments/{id}/games", get(games::browse))
        .route("/experiments/{id}/{file}", get(downloads::file));
    let steering = Router::new()
        .route("/new", get(editor::page))
        .route("/new/check", post(draft::check))
        .route("/new/submit", post(draft::submit))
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
