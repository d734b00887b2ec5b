//! Small pieces that many sections share.

use bismar_game::Side;
use maud::{Markup, PreEscaped, html};
use serde::Serialize;

use crate::words::{MOST_CHANGES, Sides, TextTable, Tone, capitalised, share};

pub fn badge(tone: Tone, text: &str) -> Markup {
    html! { span class={ "badge " (tone.class()) } { (capitalised(text)) } }
}

pub fn notices(label: &str, texts: &[String]) -> Markup {
    html! {
        @if !texts.is_empty() {
            ul.notices data-kind=(label) { @for text in texts { li { strong { (label) } " " (with_code(text)) } } }
        }
    }
}

pub fn changed(changes: &[String]) -> Markup {
    html! { @if (1..=MOST_CHANGES).contains(&changes.len()) { p { b { "Changed: " } (changes.join(" ")) } } }
}

/// Sets what stands between backticks as code.
pub(crate) fn with_code(text: &str) -> Markup {
    let parts: Vec<&str> = text.split('`').collect();
    html! {
        @if parts.len().is_multiple_of(2) { (text) } @else {
            @for (index, part) in parts.iter().enumerate() {
                @if index.is_multiple_of(2) { (part) } @else { code { (part) } }
            }
        }
    }
}

/// JSON for a `script` element. No text in it can end the element or open a comment.
pub fn json(value: &impl Serialize) -> Markup {
    PreEscaped(serde_json::to_string(value).expect("the value has only string keys").replace('<', "\\u003c"))
}

pub(crate) fn panel(title: &str, note: &str, content: Markup) -> Markup {
    html! { figure { figcaption { h4 { (title) } p { (note) } } (content) } }
}

/// One entry of a `dl.figures`, or nothing without a value.
pub(crate) fn figure(label: &str, value: Option<String>, note: &str) -> Markup {
    html! { @if let Some(value) = value { div { dt { (label) } dd { b { (value) } small { (note) } } } } }
}

pub(crate) struct Bar {
    pub label: String,
    pub tone: Tone,
    pub value: u64,
    pub figure: String,
}

pub(crate) fn bars(bars: &[Bar]) -> Markup {
    let longest = bars.iter().map(|bar| bar.value).max().unwrap_or(0).max(1);
    html! {
        .bars {
            @for bar in bars {
                span { (bar.label) }
                span { @if bar.value > 0 { i class=(bar.tone.class()) style={ "width:" (100 * bar.value / longest) "%" } {} } }
                span { (bar.figure) }
            }
        }
    }
}

/// A bar split into side A's wins, the draws and side B's wins, from side A's `counts`.
pub(crate) fn split([b, draws, a]: [u64; 3]) -> Markup {
    html! {
        .split {
            @for (tone, games) in [(Tone::A, a), (Tone::Draw, draws), (Tone::B, b)] {
                @if games > 0 { i class=(tone.class()) style={ "flex:" (games) } {} }
            }
        }
    }
}

pub(crate) fn labelled_split(counts: [u64; 3], sides: Sides) -> Markup {
    let [b, draws, a] = counts.map(|games| share(games, counts.iter().sum()));
    html! {
        (split(counts))
        .split-labels {
            span.a { (sides.title(Side::A)) " win " (a) }
            span.draw { "Drawn " (draws) }
            span.b { (sides.title(Side::B)) " win " (b) }
        }
    }
}

/// The optional end tags are left out, which halves the markup of thousands of rows.
pub(crate) fn table(TextTable { header, rows }: &TextTable) -> Markup {
    html! {
        .scroll.tall tabindex="0" {
            table.numbers {
                thead { tr { @for title in header { th { (title) } } } }
                tbody {
                    @for row in rows { (PreEscaped("<tr>")) @for cell in row { (PreEscaped("<td>")) (cell) } }
                }
            }
        }
    }
}
