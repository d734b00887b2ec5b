//! What every request passes first, before any of its body is read.

use std::net::IpAddr;
use std::sync::Arc;

use axum::Router;
use axum::extract::Request;
use axum::http::request::Parts;
use axum::http::uri::Authority;
use axum::http::{HeaderName, header};
use axum::response::{IntoResponse, Response};
use tokio_util::sync::CancellationToken;
use tower::ServiceExt;

use crate::access::Gate;
use crate::metrics::Metrics;
use crate::{Action, Caller, Error, Peer, Result};

/// What each of our methods needs. One that is not listed is for admins alone.
const METHODS: [(&str, Action); 25] = [
    ("WorkerService/Lease", Action::Work),
    ("WorkerService/Renew", Action::Work),
    ("WorkerService/Upload", Action::Work),
    ("WorkerService/Release", Action::Work),
    ("WorkerService/Fail", Action::Work),
    ("WorkerService/FetchBlob", Action::Work),
    ("WorkerService/FetchResults", Action::Work),
    ("ExperimentService/ListExperiments", Action::View),
    ("ExperimentService/GetExperiment", Action::View),
    ("ExperimentService/ReadDocument", Action::View),
    ("ExperimentService/ReadBlobs", Action::View),
    ("ExperimentService/ReadResults", Action::View),
    ("ExperimentService/ListWorkers", Action::View),
    ("ExperimentService/Submit", Action::Submit),
    ("ExperimentService/Pause", Action::Submit),
    ("ExperimentService/Resume", Action::Submit),
    ("ExperimentService/Cancel", Action::Submit),
    ("ExperimentService/Restart", Action::Submit),
    ("ExperimentService/SetPriority", Action::Administer),
    ("ExperimentService/VoidWorker", Action::Administer),
    ("ExperimentService/Delete", Action::Administer),
    ("TokenService/CreateToken", Action::Administer),
    ("TokenService/ListTokens", Action::Administer),
    ("TokenService/RevokeToken", Action::Administer),
    ("TokenService/ReleaseToken", Action::Administer),
];

pub struct Front {
    pub gate: Arc<Gate>,
    pub metrics: Arc<Metrics>,
    /// Cancelled once no more connections are taken. It ends the calls that wait for news.
    pub stopping: CancellationToken,
    pub grpc: Router,
    pub pages: Router,
}

impl Front {
    pub async fn answer(&self, request: Request) -> Response {
        let (mut head, body) = request.into_parts();
        let is_grpc =
            text(&head, header::CONTENT_TYPE).is_some_and(|kind| kind.starts_with("application/grpc"));
        let admitted = match check_source(&head, self.gate.is_open()) {
            Ok(()) if is_grpc => self.admit_call(&mut head).await,
            other => other,
        };
        let router = match admitted {
            Ok(()) if is_grpc => &self.grpc,
            Ok(()) => &self.pages,
            Err(error) if is_grpc => return self.refuse_call(&head, error),
            Err(error) => return refuse_page(error),
        };
        let Ok(response) = router.clone().oneshot(Request::from_parts(head, body)).await;
        response
    }

    async fn admit_call(&self, head: &mut Parts) -> Result<()> {
        let path = head.uri.path();
        // An orchestrator's probe cannot carry a token.
        if path.starts_with("/grpc.health.v1.Health/") {
            return Ok(());
        }
        let caller = caller(&self.gate, head).await?;
        if path.starts_with("/grpc.reflection.") {
            return Ok(());
        }
        let listed = METHODS.iter().find(|(method, _)| path.strip_prefix("/bismar.v1.") == Some(method));
        let &(method, action) = listed.unwrap_or(&("other", Action::Administer));
        let caller = caller.allowed_to(action)?;
        self.metrics.calls.get_or_create(&[("method", method)]).inc();
        tracing::trace!(method, token = caller.name, "call");
        head.extensions.insert(caller);
        Ok(())
    }

    fn refuse_call(&self, head: &Parts, error: Error) -> Response {
        let cause = match error {
            Error::Unauthenticated(_) => "unauthenticated",
            Error::Forbidden(_) => "forbidden",
            Error::RateLimited => "rate",
            _ => "database",
        };
        self.metrics.refusals.get_or_create(&[("cause", cause)]).inc();
        tracing::debug!(path = head.uri.path(), peer = ?head.extensions.get::<Peer>(), %error, "refused a call");
        tonic::Status::from(error).into_http()
    }
}

pub async fn caller(gate: &Gate, head: &Parts) -> Result<Caller> {
    let secret = head.headers.get(header::AUTHORIZATION).map(|value| {
        let bearer = value.to_str().ok().and_then(|value| value.split_once(' '));
        // Anything else is a token that nobody has, and must not pass for no token.
        bearer.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).map_or("\0", |(_, secret)| secret)
    });
    let peer =
        head.extensions.get::<Peer>().ok_or_else(|| Error::Internal("a request has no peer".to_owned()))?;
    gate.identify(secret, *peer).await
}

pub fn refuse_page(error: Error) -> Response {
    let mut response = (error.http_status(), format!("{error}\n")).into_response();
    if matches!(error, Error::Unauthenticated(_)) {
        response.headers_mut().insert(header::WWW_AUTHENTICATE, header::HeaderValue::from_static("Bearer"));
    }
    response
}

fn text(head: &Parts, name: HeaderName) -> Option<&str> {
    head.headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

/// Keeps other sites' pages from driving us through their visitor's browser.
fn check_source(head: &Parts, open: bool) -> Result<()> {
    let host =
        head.uri.authority().map(Authority::as_str).or_else(|| text(head, header::HOST)).unwrap_or_default();
    // A name that an attacker has pointed at 127.0.0.1 would make their page our own origin.
    if open && !is_loopback(host) {
        return Err(Error::Forbidden(
            "without tokens, this coordinator answers only to localhost and 127.0.0.1".to_owned(),
        ));
    }
    // Browsers set both headers, and pages cannot. The first holds even behind a proxy that changes the host.
    let foreign = match (text(head, HeaderName::from_static("sec-fetch-site")), text(head, header::ORIGIN)) {
        (Some(site), _) => !matches!(site, "same-origin" | "none"),
        (None, Some(origin)) => {
            !origin.split_once("://").is_some_and(|(_, origin)| origin.eq_ignore_ascii_case(host))
        }
        (None, None) => false,
    };
    if foreign && !head.method.is_safe() {
        return Err(Error::Forbidden("a page of another origin may not change anything here".to_owned()));
    }
    Ok(())
}

fn is_loopback(host: &str) -> bool {
    host.parse::<Authority>().is_ok_and(|authority| {
        let name = authority.host().trim_matches(['[', ']']);
        name.eq_ignore_ascii_case("localhost")
            || name.parse::<IpAddr>().is_ok_and(|ip| ip.to_canonical().is_loopback())
    })
}
