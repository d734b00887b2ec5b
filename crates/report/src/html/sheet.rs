//! The rules sheet: the board, each piece's moves, and each rule in a sentence.

use bismar_variants::{Family, NoteKind, Sketch, Variant};
use maud::{Markup, html};

use super::{Board, Diagram};
use crate::sheet::Sheet;
use crate::words::capitalised;

/// The page must define `board`.
pub fn rules_sheet(variant: &Variant, board: &Board) -> Markup {
    let (sketch, about) = (variant.sketch(), variant.about());
    let sheet = Sheet::of(&sketch);
    let readings = variant.notes().into_iter().filter(|note| note.kind == NoteKind::Reading);
    html! {
        .sheet {
            .beside {
                figure {
                    (board.position(&sketch.men(), "The start"))
                    figcaption { p { "The start." } (reserves(variant, board)) }
                }
                div {
                    @for (title, rules) in &sheet.parts { h4 { (title) } ul { @for rule in rules { li { (rule.text) } } } }
                    @for note in readings { p.quiet { "Our reading: " (note.text) } }
                    @if !about.source.is_empty() { p.quiet { "Source: " (about.source) } }
                }
            }
            (pieces(&sketch, &sheet, board))
        }
    }
}

fn reserves(variant: &Variant, board: &Board) -> Markup {
    let held = variant.referee().reserves();
    html! {
        @if !held.is_empty() {
            p.row.hand { "In hand:" @for kind in held { span title=(board.view().kinds[kind].name) { (board.icon(kind)) } } }
        }
    }
}

fn pieces(sketch: &Sketch, sheet: &Sheet, board: &Board) -> Markup {
    let tiling = sketch.fairy_rules().map(|rules| rules.spec.tiling).unwrap_or_default();
    html! {
        h4 { "The pieces" }
        @if sketch.family() == Family::Fairy {
            p.quiet {
                "Forwards is up. A dot is a move or a capture, a ring only a move, and a cross only a capture. "
                "A line can be blocked, a broken line needs a piece to hop over, and a pale mark is not always open."
            }
        }
        .pieces {
            @for piece in &sheet.pieces {
                @let diagram = Diagram::new(&piece.terms, tiling);
                figure {
                    svg.board viewBox=(diagram.view_box()) role="img" aria-label={ "The moves of the " (piece.name) } {
                        (diagram.marks(board, piece.kind))
                    }
                    figcaption { (board.icon(piece.kind)) " " b { (capitalised(&piece.name)) } p { @for rule in &piece.rules { (rule.text) " " } } }
                }
            }
        }
    }
}
