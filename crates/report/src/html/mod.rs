//! The parts that pages are made of, for `report.html` and the live site alike.

mod board;
pub(crate) mod causes;
pub(crate) mod chart;
pub(crate) mod context;
mod diagram;
mod figures;
pub mod parts;
mod sheet;
pub(crate) mod tallies;
mod viewer;

use maud::{DOCTYPE, Markup, html};

pub use self::board::Board;
pub use self::diagram::Diagram;
pub use self::sheet::rules_sheet;
pub use self::viewer::{Reel, game_link};

pub const STYLE: &str = include_str!("../../assets/style.css");
pub const VIEWER_SCRIPT: &str = include_str!("../../assets/viewer.js");

/// A steelyard: a beam on its hook, with a pan at one end and a weight near the other.
const MARK: &str = "M10 3v6M2 9h22M4 9l-3 9h6zM19 9v5m0 0a2.5 2.5 0 1 0 .01 0";

pub fn document(title: &str, head: Markup, body: Markup) -> Markup {
    let icon = format!(
        "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 26 24'%3E\
         %3Cpath d='{MARK}' fill='none' stroke='%23b04a24' stroke-width='2'/%3E%3C/svg%3E"
    );
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) " · Bismar" }
                link rel="icon" href=(icon);
                (head)
            }
            body { (body) }
        }
    }
}

pub fn brand() -> Markup {
    html! {
        svg viewBox="0 0 26 24" aria-hidden="true" {
            path d=(MARK) fill="none" stroke="currentColor" stroke-width="1.6" stroke-linejoin="round" stroke-linecap="round" {}
        }
        "Bismar"
    }
}
