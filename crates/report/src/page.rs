//! The report as a page. The same markup serves `report.html` and the live site.

use bismar_experiment::Report;
use bismar_variants::Variant;
use maud::{Markup, PreEscaped, html};

use crate::answer::{Answer, description, subtitle, title};
use crate::archive::Archive;
use crate::conditions::facts;
use crate::error::Result;
use crate::html::context::Context;
use crate::html::{Board, Reel, STYLE, VIEWER_SCRIPT, brand, document, parts, rules_sheet};
use crate::section::Synopsis;
use crate::sections;
use crate::words::{Sides, counted};

/// A page that needs no other file and no network.
pub fn standalone(report: &Report, archive: &dyn Archive) -> Result<String> {
    let script = html! { script type="module" { (PreEscaped(VIEWER_SCRIPT)) } };
    let body = html! { (heading(report)) (sections(report, archive)?) };
    Ok(whole(title(report), script, body, &report.run.release))
}

/// A game's rules sheet, as such a page.
pub fn rules(variant: &Variant) -> String {
    let board = Board::new(variant);
    let body = html! {
        p.eyebrow { "The rules of" }
        h1 { (variant.title()) }
        p.lede.description { (variant.description()) }
        (Board::definitions([&board]))
        .card { (rules_sheet(variant, &board)) }
    };
    whole(variant.title(), html! {}, body, env!("CARGO_PKG_VERSION"))
}

fn whole(title: &str, script: Markup, main: Markup, release: &str) -> String {
    let policy = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";
    let head = html! {
        meta http-equiv="Content-Security-Policy" content=(policy);
        style { (PreEscaped(STYLE)) }
        (script)
    };
    let body = html! {
        header.masthead { span.brand { (brand()) } }
        main { (main) }
        footer { "Made by Bismar " (release) }
    };
    document(title, head, body).into_string()
}

pub fn heading(report: &Report) -> Markup {
    html! {
        header #heading data-live {
            p.eyebrow { (subtitle(report)) }
            h1 { (title(report)) }
            @if !description(report).is_empty() { p.lede.description { (description(report)) } }
        }
    }
}

/// The report below its heading. A live page refreshes each `data-live` region by itself.
pub fn sections(report: &Report, archive: &dyn Archive) -> Result<Markup> {
    let context = Context { report, archive, sides: Sides::of_report(report) };
    let mut reel = Reel::default();
    let section = sections::of(report);
    let findings = section.html(&context, &mut reel)?;
    let is_alone = report.roster().count() == 1;
    let game = if is_alone { report.roster().variant(0) } else { report.plan.base_variant() };
    let rules = game.map(|game| rules_sheet(&game, &reel.board(&game)));
    Ok(html! {
        div #findings data-live { (reel.definitions()) (answer(Answer::of(report, &*section))) (findings) }
        div #games data-live {
            @if !reel.is_empty() {
                section {
                    h2 { "Watch the games" }
                    p.lede { "Typical games, picked by their length. Step through them with " kbd { "←" } " and " kbd { "→" } "." }
                    .card { (reel.viewer(reel.chooser(context.sides))) }
                }
            }
        }
        @if let Ok(rules) = rules {
            section #rules {
                h2 { "The rules" }
                @if !is_alone { p.lede { "Each proposal says where it differs from these." } }
                .card { (rules) }
            }
        }
        section #conditions data-live {
            h2 { "How it was measured" }
            .card { dl.facts { @for (label, text) in facts(report, &*section) { dt { (label) } dd { (text) } } } }
        }
    })
}

fn answer(Answer { synopsis, warnings, more_warnings, conditions }: Answer) -> Markup {
    let Synopsis { headline, support, proved, next_step } = synopsis;
    html! {
        .card.answer {
            p.headline { (headline) }
            @if !support.is_empty() { p { (parts::with_code(&support)) } }
            (parts::notices("Proved", &proved))
            (parts::notices("Caution", &warnings))
            @if !more_warnings.is_empty() {
                details #more-warnings {
                    summary { (counted(more_warnings.len() as u64, "more caution")) }
                    (parts::notices("Caution", &more_warnings))
                }
            }
            (parts::notices("Next", next_step.as_slice()))
            p.quiet { (conditions) }
        }
    }
}
