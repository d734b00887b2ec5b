//! The page for a new experiment. The experiment file is its only state: each control sends an edit, and gets back the
//! file and the form that shows it. So text that was written by hand is never lost, and no script knows any rule.

mod array;
mod check;
mod edit;
mod file;
mod form;
mod pieces;
mod reopen;
mod subject;
mod typed;
mod upload;
mod view;

use axum::extract::State;
use axum::{Extension, Json};
use bismar_input::InputError;
use maud::html;
use serde::Deserialize;
use serde_json::{Value, json};

pub use self::check::{check, submit};
use self::edit::{Edit, first_file};
use self::file::File;
pub use self::reopen::reopened;
pub use self::upload::upload;
use self::view::View;
use crate::layout::{Page, Visitor};
use crate::{Failure, Site};

#[derive(Deserialize)]
pub struct Request {
    text: String,
    view: View,
    edit: Edit,
}

pub async fn page(State(site): State<Site>, Extension(visitor): Extension<Visitor>) -> Page {
    let game = site.workbench.game.clone();
    let first_file = site.draw(move || first_file(&game).to_string()).await;
    let body = html! {
        p.eyebrow { "Is it fair?" }
        h1 { "New experiment" }
        noscript { p.card { "This page needs JavaScript." } }
        div #form data-first-file=(first_file) {}
        section {
            h2 { "The experiment file" }
            .card {
                label.field {
                    "The form changes only the keys that you touch, so you may write here too. It is kept in this browser."
                    textarea #file spellcheck="false" autocomplete="off" {}
                }
            }
        }
        #bar .row {
            button #submit .primary { "Submit" }
            button #undo { "Undo" }
            button #redo { "Redo" }
            button #download { "Download" }
            span #summary .quiet role="status" {}
        }
        script type="module" src="/assets/editor.js" {}
    };
    Page::new("New experiment", body).with_menu(visitor, "/new")
}

/// `Reply` of `editor.js`. A refused edit leaves the file as it was, and text that is no TOML has no form.
pub async fn edit(
    State(site): State<Site>,
    Json(Request { text, mut view, edit }): Json<Request>,
) -> Json<Value> {
    let apply = move || {
        let Ok(mut file) = File::parse(&text) else { return json!({ "text": text, "view": view }) };
        let before = file.to_string();
        let has_proposal = |file: &File, place: &usize| file.get(&format!("proposal.{place}")).is_object();
        view.proposal = view.proposal.filter(|place| has_proposal(&file, place));
        let refusal: Option<InputError> = edit.apply(&mut file, &mut view).err();
        if refusal.is_some() {
            file = File::parse(&text).expect("it was read before");
        }
        view.proposal = view.proposal.filter(|place| has_proposal(&file, place));
        // Reading tidies line endings, which must not disturb a person who is typing.
        let text = Some(file.to_string()).filter(|after| *after != before).unwrap_or(text);
        let form = form::form(&file, &view).into_string();
        json!({ "text": text, "view": view, "form": form, "refusal": refusal.map(Failure::from) })
    };
    Json(site.draw(apply).await)
}
