//! One piece of the chess family: its fields, and its moves to click on.

use bismar_report::Sheet;
use bismar_report::html::{Board, Diagram};
use bismar_report::words::capitalised;
use maud::{Markup, html};
use serde_json::json;

use super::controls::control;
use crate::editor::file::File;
use crate::editor::subject::Subject;
use crate::editor::typed::shown;
use crate::editor::view::View;

pub fn editor(file: &File, subject: &Subject, view: &View, board: &Board) -> Markup {
    let (Some(rules), Some((place, piece))) = (subject.sketch.fairy_rules(), view.piece(&subject.sketch))
    else {
        return html! {};
    };
    let path = subject.path(&format!("rules.pieces.{}", piece.id));
    let field = |key: &str, label: &str, help: &str| {
        let (path, own) = (format!("{path}.{key}"), json!(piece.spec));
        let value = Some(file.get(&path))
            .filter(|written| !written.is_null() && **written != false)
            .unwrap_or(&own[key]);
        control("piece", key, label).help(help).at(path.clone()).input(&shown(value), "")
    };
    let described = Sheet::piece(&subject.sketch, place);
    let diagram = Diagram::new(described.as_ref().map_or(&[], |it| &it.terms), rules.spec.tiling);
    let pieces =
        rules.piece_types.iter().map(|it| (&it.id, format!("{} ({})", capitalised(it.name()), it.id)));
    html! {
        h3 #pieces-heading .aside { "The pieces" }
        #piece-editor .editor data-path={ (path.to_lowercase()) " " (subject.path("rules.pieces")) } {
            div {
                .fields {
                    (control("view", "piece", "Piece").select(&piece.id, pieces))
                    .row { (control("remove-piece", "", "Remove it").button(rules.piece_types.len() > 1)) }
                }
                .fields {
                    (field("name", "Its name", ""))
                    (field("moves", "Its moves", "In Betza notation, such as “N mR”. Or click where it goes."))
                    (field("promotes_to", "It promotes to", "The letters of other pieces."))
                }
                .row {
                    (control("piece", "royal", "It is royal").checkbox(piece.spec.royal))
                    (control("piece", "pawn", "It is a pawn").checkbox(piece.spec.pawn))
                }
                p #piece-words aria-live="polite" { @for rule in described.iter().flat_map(|it| &it.rules) { (rule.text) " " } }
                .fields {
                    div { label.field { "Letters for another piece" input #new-id placeholder="any that are free" maxlength="4" autocomplete="off" data-kept; } }
                    .row { button #add-piece data-op="add-piece" data-from="new-id" { "Add a piece" } }
                }
            }
            div {
                svg #steps .board viewBox=(diagram.view_box()) tabindex="0" role="application" data-op="step" {
                    g { (diagram.marks(board, 2 * place)) }
                    g { (diagram.targets()) }
                }
                .fields {
                    (control("view", "reach", "A click adds").select(&view.reach, [("", "A step or a leap"), ("slide", "A slide")]))
                    (control("view", "mode", "In order to").select(&view.mode, [("", "Move or capture"), ("move", "Move only"), ("capture", "Capture only")]))
                    (control("view", "images", "In").select(&view.images, [("", "All directions"), ("mirror", "Left and right"), ("none", "That direction")]))
                }
            }
        }
    }
}
