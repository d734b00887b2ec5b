//! Signing in. A program sends its token as a bearer token, and a browser keeps it in a cookie.

use axum::extract::{Query, Request, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use axum::{Extension, Form};
use bismar_coordinator::{Action, Error, Peer};
use serde::Deserialize;

use crate::layout::{Page, Visitor};
use crate::{Failure, Site};

const COOKIE: &str = "bismar_token";

#[derive(Deserialize)]
pub struct SignIn {
    token: String,
    #[serde(default)]
    next: String,
}

#[derive(Deserialize)]
pub struct Return {
    #[serde(default)]
    next: String,
}

pub async fn guard(
    State((site, action)): State<(Site, Action)>,
    Extension(peer): Extension<Peer>,
    mut request: Request,
    next: Next,
) -> Result<Response, Failure> {
    // Cookies know no ports, so one may be left over from another coordinator on this host.
    let remembered = remembered_token(request.headers()).filter(|_| !site.coordinator.is_open());
    let secret = bearer_token(request.headers()).or(remembered.as_deref());
    let caller = site.coordinator.authorize(secret, action, peer).await?;
    let signed_in_as = remembered.map(|_| caller.name.clone());
    request.extensions_mut().insert(Visitor { may_steer: caller.may(Action::Submit), signed_in_as });
    request.extensions_mut().insert(caller);
    Ok(next.run(request).await)
}

pub async fn page(Query(Return { next }): Query<Return>) -> Page {
    Page::sign_in(&next, None)
}

pub async fn sign_in(
    State(site): State<Site>,
    Extension(peer): Extension<Peer>,
    Form(SignIn { token, next }): Form<SignIn>,
) -> Result<Response, Failure> {
    let (token, secure) = (token.trim(), if peer.tls { "; Secure" } else { "" });
    match site.coordinator.authorize(Some(token), Action::View, peer).await {
        Ok(_) => {
            let hex: String = token.bytes().map(|byte| format!("{byte:02x}")).collect();
            let cookie = format!("{COOKIE}={hex}; Path=/; HttpOnly; SameSite=Lax{secure}");
            Ok(([(header::SET_COOKIE, cookie)], Redirect::to(local_address(&next))).into_response())
        }
        Err(Error::Unauthenticated(why)) => {
            Ok((StatusCode::UNAUTHORIZED, Page::sign_in(&next, Some(&why))).into_response())
        }
        Err(Error::Forbidden(why)) => {
            Ok((StatusCode::FORBIDDEN, Page::sign_in(&next, Some(&why))).into_response())
        }
        Err(other) => Err(other.into()),
    }
}

pub async fn sign_out() -> impl IntoResponse {
    ([(header::SET_COOKIE, format!("{COOKIE}=; Path=/; Max-Age=0"))], Redirect::to("/sign-in"))
}

/// `address` if it stays on this site, and else the front page.
fn local_address(address: &str) -> &str {
    let is_plain = address.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'\\');
    if is_plain && address.starts_with('/') && !address.starts_with("//") { address } else { "/" }
}

fn bearer_token(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

fn remembered_token(headers: &HeaderMap) -> Option<String> {
    let lines = headers.get_all(header::COOKIE).into_iter().filter_map(|line| line.to_str().ok());
    let mut cookies =
        lines.flat_map(|line| line.split(';')).filter_map(|cookie| cookie.trim().split_once('='));
    let (_, hex) = cookies.find(|(name, _)| *name == COOKIE)?;
    let bytes = (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(hex.get(at..at + 2)?, 16).ok());
    String::from_utf8(bytes.collect::<Option<_>>()?).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn signing_in_never_leads_to_another_site() {
        assert_eq!(local_address("/experiments/ab/games?game=3"), "/experiments/ab/games?game=3");
        for address in [
            "",
            "//other.invalid",
            "/\\other.invalid",
            "https://other.invalid",
            "/\t/other.invalid",
            "/a\r\nb",
        ] {
            assert_eq!(local_address(address), "/");
        }
    }

    #[test]
    fn the_cookie_is_found_among_others_and_a_damaged_one_is_ignored() {
        let read =
            |line: &str| remembered_token(&HeaderMap::from_iter([(header::COOKIE, line.parse().unwrap())]));
        assert_eq!(read("theme=dark; bismar_token=613b62; x=1").as_deref(), Some("a;b"));
        assert_eq!(read("bismar_token=613"), None);
        assert_eq!(read("not_bismar_token=61"), None);
    }
}
