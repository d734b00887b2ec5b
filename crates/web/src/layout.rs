//! The frame round every page.

use axum::response::{Html, IntoResponse, Response};
use bismar_report::html::{brand, document};
use bismar_report::words::capitalised;
use bismar_variants::{Family, Variant};
use maud::{Markup, html};

/// Whoever made a request that the guard let through.
#[derive(Clone)]
pub struct Visitor {
    pub may_steer: bool,
    pub signed_in_as: Option<String>,
}

pub struct Page {
    title: String,
    body: Markup,
    visitor: Option<Visitor>,
    /// The address of the entry in the menu that the page belongs under.
    section: &'static str,
    is_changing: bool,
}

impl Page {
    pub fn new(title: &str, body: Markup) -> Page {
        Page { title: title.to_owned(), body, visitor: None, section: "", is_changing: false }
    }

    pub fn sign_in(next: &str, refusal: Option<&str>) -> Page {
        let body = html! {
            .narrow {
                p.eyebrow { "This coordinator needs a token" }
                h1 { "Sign in" }
                form.card method="post" action="/sign-in" {
                    input type="hidden" name="next" value=(next);
                    label.field { "Token" input type="password" name="token" required autofocus autocomplete="current-password"; }
                    @if let Some(refusal) = refusal { p.fault role="alert" { (capitalised(refusal)) } }
                    button.primary { "Sign in" }
                    p.quiet { "Its operator can give you one with the role viewer, submitter or admin." }
                }
            }
        };
        Page::new("Sign in", body)
    }

    pub fn with_menu(self, visitor: Visitor, section: &'static str) -> Page {
        Page { visitor: Some(visitor), section, ..self }
    }

    /// While a page is changing, its script fetches it again every few seconds.
    pub fn changing(self, is_changing: bool) -> Page {
        Page { is_changing, ..self }
    }

    fn menu(&self, visitor: &Visitor) -> Markup {
        let entry = |href: &str, label: &str| {
            html! { a href=(href) aria-current=[(href == self.section).then_some("page")] { (label) } }
        };
        html! {
            nav {
                (entry("/", "Experiments"))
                (entry("/workers", "Workers"))
                (entry("/play", "Play"))
                @if visitor.may_steer { (entry("/new", "New experiment")) }
                @if let Some(name) = &visitor.signed_in_as {
                    form method="post" action="/sign-out" { button { "Sign out (" (name) ")" } }
                }
            }
        }
    }
}

impl IntoResponse for Page {
    fn into_response(self) -> Response {
        let head = html! {
            @for sheet in ["style", "site"] { link rel="stylesheet" href={ "/assets/" (sheet) ".css" }; }
            @for script in ["viewer", "live"] { script type="module" src={ "/assets/" (script) ".js" } {} }
        };
        let body = html! {
            header.masthead {
                a.brand href="/" { (brand()) }
                @if let Some(visitor) = &self.visitor { (self.menu(visitor)) }
            }
            main data-changing[self.is_changing] { (self.body) }
            p #offline role="status" hidden { "The coordinator does not answer. This page keeps trying." }
            p #signed-out role="alert" hidden { "You are no longer signed in. Your work is kept. " a href="/sign-in" { "Sign in again" } }
            footer { "Bismar " (env!("CARGO_PKG_VERSION")) }
        };
        Html(document(&self.title, head, body).into_string()).into_response()
    }
}

/// The built-in games, as the options of a menu.
pub fn builtin_options(chosen: &str) -> Markup {
    html! {
        @for (family, label) in [(Family::Tafl, "Tafl"), (Family::Fairy, "Chess, shogi and their relatives")] {
            optgroup label=(label) {
                @for game in Variant::builtins().iter().filter(|game| game.family() == family) {
                    option value=(game.id()) selected[game.id().eq_ignore_ascii_case(chosen)] { (game.title()) }
                }
            }
        }
    }
}
