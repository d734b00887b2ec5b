//! Panels that show why a game is as it is.

use maud::{Markup, html};

use super::parts::{Bar, bars, panel, table, with_code};
use crate::causes::{Causes, Table};
use crate::words::{Tone, share};

pub fn idle_rules(causes: &Causes) -> Markup {
    html! { @if let Some(text) = causes.idle_rules() { p.quiet.aside { (with_code(&text)) } } }
}

pub fn panels(causes: &Causes) -> Markup {
    let quarter = |(value, name): (u64, &str)| {
        let figure = share(value, causes.course.games());
        Bar { label: format!("in the {name} quarter"), tone: Tone::Plain, value, figure }
    };
    let quarters =
        causes.course.by_quarter().into_iter().zip(["first", "second", "third", "last"]).map(quarter);
    html! {
        @if let Some(note) = causes.course_sentence() { (panel("When games are decided", &note, bars(&Vec::from_iter(quarters)))) }
        @for Table { title, note, rows } in [causes.skill(), causes.openings(), causes.rules(), causes.pieces()].into_iter().flatten() {
            (panel(title, &note, table(&rows)))
        }
    }
}
