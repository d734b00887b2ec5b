//! The frame of the page. Its script, `play.js`, fills it in.

use axum::Extension;
use axum::extract::State;
use maud::html;

use super::opponent::{STRENGTHS, USUAL_STRENGTH};
use crate::Site;
use crate::layout::{Page, Visitor, builtin_options};

pub async fn page(State(site): State<Site>, Extension(visitor): Extension<Visitor>) -> Page {
    let game = site.workbench.game.clone();
    let (first_game, options) = site.draw(move || (game.to_heir_toml(), builtin_options(""))).await;
    let body = html! {
        p.eyebrow { "Play" }
        h1 #title { "Play" }
        p #description .lede.description {}
        noscript { p.card { "This page needs JavaScript." } }
        #play .card.viewer data-first-game=(first_game) data-usual-strength=(USUAL_STRENGTH) {
            div {
                #far-hand .row.hand {}
                svg #board .board tabindex="0" role="application" { g #drawing {} g #targets {} g #dragged {} }
                #near-hand .row.hand {}
                #choices .row role="group" aria-label="Moves to choose from" {}
                p #status .status role="status" {}
                p #fault .fault role="alert" hidden {}
            }
            div {
                .row {
                    button #take-back { "Take back" }
                    button #hint { "Hint" }
                    button #new-game { "New game" }
                    button #save { "Save the record" }
                }
                form #typing .row {
                    label.field { "Or type a move" input #typed autocomplete="off" autocapitalize="off" spellcheck="false"; }
                }
                #moves .moves {}
                label { input #shows-chances type="checkbox" autocomplete="off"; " Show the chances of winning" }
                #chances hidden { .split { i.a {} i.draw {} i.b {} } p.quiet {} }
                .fields {
                    label.field {
                        "Opponent"
                        select #opponent autocomplete="off" {
                            @for (level, strength) in STRENGTHS.iter().enumerate() { option value=(level) { "Engine: " (strength.name.to_lowercase()) } }
                            option value="friend" { "A friend at this screen" }
                        }
                    }
                    label.field { "Your side" select #side autocomplete="off" {} }
                    label.field #player-box hidden { "The engine's weights" select #player autocomplete="off" {} }
                    label.field { "Another game" select #variant autocomplete="off" { option value="" { "Choose" } (options) } }
                }
                @if visitor.may_steer { p { a #change href="/new" { "Change this game, or ask whether it is fair" } } }
                details open { summary { "The rules" } #sheet .scroll.tall tabindex="0" {} }
            }
        }
        script type="module" src="/assets/play.js" {}
    };
    Page::new("Play", body).with_menu(visitor, "/play")
}
