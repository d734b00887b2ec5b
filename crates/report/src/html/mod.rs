//! The report as a page. The same markup serves `report.html` and the live site.

mod balance;
mod board;
mod chart;
mod duel;
mod forest;
pub mod parts;
mod players;
mod proposal;
mod tallies;
mod tune;
mod viewer;

use bismar_experiment::{Findings, Report};
use maud::{DOCTYPE, Markup, PreEscaped, html};

pub use board::Board;
pub use viewer::{Reel, game_link};

use crate::words::{self, Answer, Sides};
use crate::{Archive, Result};

pub const STYLE: &str = include_str!("../../assets/style.css");
pub const VIEWER_SCRIPT: &str = include_str!("../../assets/viewer.js");

/// A steelyard: a beam on its hook, with a pan at one end and a weight near the other.
const MARK: &str = "M10 3v6M2 9h22M4 9l-3 9h6zM19 9v5m0 0a2.5 2.5 0 1 0 .01 0";

/// What every section is drawn from.
#[derive(Clone, Copy)]
struct Context<'a> {
    report: &'a Report,
    archive: &'a dyn Archive,
    sides: Sides,
}

/// A page that needs no other file and no network.
pub fn standalone(report: &Report, archive: &dyn Archive) -> Result<String> {
    let policy = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";
    let head = html! {
        meta http-equiv="Content-Security-Policy" content=(policy);
        style { (PreEscaped(STYLE)) }
        script type="module" { (PreEscaped(VIEWER_SCRIPT)) }
    };
    let body = html! {
        header.masthead { span.brand { (brand()) } }
        main { (heading(report)) (sections(report, archive)?) }
        footer { "Made by Bismar " (report.run.release)  }
    };
    Ok(document(&report.name, head, body).into_string())
}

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

pub fn heading(report: &Report) -> Markup {
    html! {
        header #heading data-live {
            p.eyebrow { (words::subtitle(report)) }
            h1 { (report.name) }
            @if !report.plan.description.is_empty() { p.lede.description { (report.plan.description) } }
        }
    }
}

/// The report below its heading. A live page refreshes each `data-live` region by itself.
pub fn sections(report: &Report, archive: &dyn Archive) -> Result<Markup> {
    let context = Context { report, archive, sides: Sides::of_report(report) };
    let mut reel = Reel::default();
    let findings = match &report.findings {
        Findings::Balance(findings) => balance::sections(&context, findings, &mut reel)?,
        Findings::Match { r#match } => duel::section(&context, "The match", r#match, &mut reel)?,
        Findings::Tune { tune } => tune::sections(&context, tune, &mut reel)?,
    };
    Ok(html! {
        div #findings data-live { (reel.definitions()) (answer(Answer::of(report))) (findings) }
        div #games data-live {
            @if !reel.is_empty() {
                section {
                    h2 { "Watch the games" }
                    p.lede { "Typical games, picked by their length. Step through them with " kbd { "←" } " and " kbd { "→" } "." }
                    .card { (reel.viewer(reel.chooser(context.sides))) }
                }
            }
        }
        section #conditions data-live {
            h2 { "How it was measured" }
            .card { dl.facts { @for (label, text) in words::facts(report) { dt { (label) } dd { (text) } } } }
        }
    })
}

fn answer(
    Answer { headline, support, proved, next_step, warnings, more_warnings, conditions }: Answer,
) -> Markup {
    html! {
        .card.answer {
            p.headline { (headline) }
            @if !support.is_empty() { p { (parts::with_code(&support)) } }
            (parts::notices("Proved", &proved))
            (parts::notices("Caution", &warnings))
            @if !more_warnings.is_empty() {
                details #more-warnings {
                    summary { (words::counted(more_warnings.len() as u64, "more caution")) }
                    (parts::notices("Caution", &more_warnings))
                }
            }
            (parts::notices("Next", &next_step))
            p.quiet { (conditions) }
        }
    }
}
