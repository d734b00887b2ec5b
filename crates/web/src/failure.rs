//! What a request gets when it cannot be served: a page for a browser, and JSON for anything else.

use axum::Json;
use axum::extract::Request;
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use bismar_game::MoveError;
use bismar_input::InputError;
use bismar_report::words::capitalised;
use maud::html;
use serde::Serialize;

use crate::MAX_BODY_BYTES;
use crate::layout::Page;

#[derive(Clone, Debug, Serialize)]
pub struct Failure {
    #[serde(skip)]
    status: StatusCode,
    message: String,
    remedy: String,
    /// The line of a submitted file that is at fault.
    pub line: Option<usize>,
}

impl Failure {
    pub fn new(status: StatusCode, message: impl ToString) -> Failure {
        Failure { status, message: message.to_string(), remedy: String::new(), line: None }
    }

    fn page(&self, next: &str) -> Page {
        if self.status == StatusCode::UNAUTHORIZED {
            return Page::sign_in(next, None);
        }
        let title = self.status.canonical_reason().unwrap_or("Error");
        let body = html! {
            .narrow {
                p.eyebrow { (self.status.as_u16()) }
                h1 { (title) }
                .card {
                    p { (capitalised(&self.message)) }
                    p { (capitalised(&self.remedy)) }
                    @if self.status == StatusCode::FORBIDDEN { p { a href="/sign-in" { "Sign in with another token" } } }
                    a href="/" { "Back to the experiments" }
                }
            }
        };
        Page::new(title, body)
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let mut response = (self.status, Json(serde_json::json!({ "error": self }))).into_response();
        if self.status == StatusCode::UNAUTHORIZED {
            response.headers_mut().insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        response.extensions_mut().insert(self);
        response
    }
}

/// Turns a failure's JSON into a page, if a page is what was asked for.
pub async fn explain(request: Request, next: Next) -> Response {
    let accepted = request.headers().get(header::ACCEPT).and_then(|value| value.to_str().ok());
    let wants_page = accepted.is_some_and(|types| types.contains("text/html"));
    let here = request.uri().path_and_query().filter(|_| request.method() == Method::GET);
    let here = here.map_or("/".to_owned(), ToString::to_string);
    let mut response = next.run(request).await;
    // The router's own refusals are bare text, in a parser's words.
    let is_page = response
        .headers()
        .get(header::CONTENT_TYPE)
        .is_some_and(|kind| kind.as_bytes().starts_with(b"text/html"));
    if response.status().is_client_error() && !is_page && response.extensions().get::<Failure>().is_none() {
        response = Failure::new(response.status(), refusal(response.status())).into_response();
    }
    match response.extensions().get::<Failure>() {
        Some(failure) if wants_page => (failure.status, failure.page(&here)).into_response(),
        _ => response,
    }
}

fn refusal(status: StatusCode) -> String {
    match status {
        StatusCode::PAYLOAD_TOO_LARGE => {
            format!("The site takes up to {} KiB at once.", MAX_BODY_BYTES >> 10)
        }
        StatusCode::METHOD_NOT_ALLOWED => "This address cannot be used in that way.".to_owned(),
        _ => "This request is not one that the site's pages make.".to_owned(),
    }
}

impl From<MoveError> for Failure {
    fn from(error: MoveError) -> Failure {
        Failure::new(StatusCode::BAD_REQUEST, error)
    }
}

impl From<bismar_coordinator::Error> for Failure {
    fn from(error: bismar_coordinator::Error) -> Failure {
        Failure::new(error.http_status(), error)
    }
}

impl From<InputError> for Failure {
    fn from(error: InputError) -> Failure {
        Failure {
            remedy: error.remedy().to_owned(),
            line: error.location().map(|place| place.line),
            ..Failure::new(StatusCode::BAD_REQUEST, error.message())
        }
    }
}

impl From<bismar_report::Error> for Failure {
    fn from(error: bismar_report::Error) -> Failure {
        match error {
            bismar_report::Error::Input(error) => error.into(),
            other => Failure::new(StatusCode::INTERNAL_SERVER_ERROR, other),
        }
    }
}
