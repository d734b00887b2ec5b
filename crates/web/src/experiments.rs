//! The list of experiments, each one's report, and pausing and cancelling.

use axum::extract::{Path, Query, State};
use axum::response::Redirect;
use axum::{Extension, Form};
use bismar_proto::v1::Experiment;
use bismar_report::html::parts::{badge, notices};
use bismar_report::page::{heading, sections};
use bismar_report::words::{self, Tone, capitalised, count, counted, date, duration};
use maud::{Markup, html};
use serde::Deserialize;

use crate::layout::{Page, Visitor};
use crate::{Failure, Site, downloads, with_archive};

/// The front page shows every unfinished experiment, and so many of the others.
const ENDED_SHOWN: usize = 200;

#[derive(Deserialize)]
pub struct Search {
    #[serde(default)]
    q: String,
}

#[derive(Deserialize)]
pub struct Steering {
    action: Change,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Change {
    Pause,
    Resume,
    Cancel,
}

pub async fn list(
    State(site): State<Site>,
    Extension(visitor): Extension<Visitor>,
    Query(Search { q }): Query<Search>,
) -> Result<Page, Failure> {
    let all = site.coordinator.service().list().await?;
    let (open, ended): (Vec<_>, Vec<_>) =
        all.iter().filter(|one| fits(one, &q)).partition(|one| is_open(one));
    let body = html! {
        p.eyebrow { "Coordinator" }
        h1 { "Experiments" }
        form.row.search role="search" action="/" {
            input type="search" name="q" value=(q) aria-label="Search the experiments" placeholder="A name, a game, a submitter or an answer";
            button { "Search" }
        }
        div #experiments data-live {
            @if !all.is_empty() && open.is_empty() && ended.is_empty() {
                p.card { "No experiment fits these words. " a href="/" { "Show them all" } "." }
            } @else if all.is_empty() {
                p.card {
                    "There are none yet. "
                    @if visitor.may_steer { a href="/new" { "Design one here" } ", or send a file with " code { "bismar submit" } "." }
                }
            }
            ul.experiments { @for experiment in open.iter().chain(ended.iter().take(ENDED_SHOWN)) { (entry(experiment)) } }
            @if ended.len() > ENDED_SHOWN { p.quiet.aside { "A search, or " code { "bismar list" } ", shows the older ones too." } }
        }
    };
    Ok(Page::new("Experiments", body).with_menu(visitor, "/").changing(true))
}

pub async fn report(
    State(site): State<Site>,
    Extension(visitor): Extension<Visitor>,
    Path(id): Path<String>,
) -> Result<Page, Failure> {
    let service = site.coordinator.service();
    // Read first, so that a page which says that it will not change has the final report.
    let experiment = service.experiment(&id).await?;
    let _turn = site.drawing.acquire().await;
    let report = service.report(&experiment.id).await?;
    let (head, downloads) = (heading(&report), downloads::links(&report, visitor.may_steer));
    let best = (0..report.roster().count()).find(|&proposal| report.rank(proposal) == Some(1)).unwrap_or(0);
    let sections = with_archive(&service, &experiment.id, move |archive| sections(&report, archive)).await?;
    let body = html! {
        (head)
        .card.row.actions #status data-live {
            (progress(&experiment))
            a.button href={ "/experiments/" (experiment.id) "/games" } { "All games" }
            a.button href={ "/play#experiment=" (experiment.id) "&proposal=" (best) } { "Play it" }
            @if visitor.may_steer {
                a.button href={ "/new#experiment=" (experiment.id) } { "Open in the form" }
                (controls(&experiment))
            }
        }
        (sections)
        (downloads)
    };
    Ok(Page::new(&experiment.name, body).with_menu(visitor, "/").changing(is_open(&experiment)))
}

pub async fn steer(
    State(site): State<Site>,
    Path(id): Path<String>,
    Form(Steering { action }): Form<Steering>,
) -> Result<Redirect, Failure> {
    let service = site.coordinator.service();
    let experiment = match action {
        Change::Pause => service.pause(&id).await,
        Change::Resume => service.resume(&id).await,
        Change::Cancel => service.cancel(&id).await,
    }?;
    Ok(Redirect::to(&format!("/experiments/{}", experiment.id)))
}

fn is_open(experiment: &Experiment) -> bool {
    matches!(experiment.state.as_str(), "running" | "paused")
}

fn fits(experiment: &Experiment, words: &str) -> bool {
    let Experiment { id, name, kind, state, game, .. } = experiment;
    let told =
        format!("{id} {name} {kind} {state} {game} {} {}", experiment.submitter(), experiment.answer());
    let told = told.to_lowercase();
    words.to_lowercase().split_whitespace().all(|word| told.contains(word))
}

fn entry(experiment: &Experiment) -> Markup {
    html! {
        li.card {
            div {
                h3 { a href={ "/experiments/" (experiment.id) } { (experiment.name) } }
                @if let Some(answer) = &experiment.answer { p.answer { (capitalised(answer)) } }
                p.quiet {
                    (words::kind(&experiment.kind))
                    @if !experiment.game.is_empty() { " · " (experiment.game) }
                    @if let Some(day) = date(experiment.submitted_at) { " · " time { (day) } }
                    @if let Some(submitter) = &experiment.submitter { " · by " (submitter) }
                    " · " code { (format!("{:.12}", experiment.id)) }
                }
            }
            (progress(experiment))
        }
    }
}

fn progress(experiment: &Experiment) -> Markup {
    let tone = match experiment.state.as_str() {
        "finished" => Tone::Fair,
        "running" => Tone::B,
        "failed" => Tone::A,
        _ => Tone::Plain,
    };
    html! {
        .progress {
            p.row {
                (badge(tone, &experiment.state))
                span.quiet {
                    @if is_open(experiment) {
                        (count(experiment.games)) " of at most " (counted(experiment.max_games, "game"))
                        @if let Some(seconds) = experiment.seconds_left { " · up to " (duration(seconds)) " left" }
                    } @else {
                        (counted(experiment.games, "game")) " in " (duration(experiment.seconds))
                    }
                }
            }
            @if is_open(experiment) { progress value=(experiment.games) max=(experiment.max_games.max(1)) aria-label="Games counted" {} }
            (notices("Stalled", experiment.stalled.as_deref().map(capitalised).as_slice()))
        }
    }
}

fn controls(experiment: &Experiment) -> Markup {
    let actions: &[&str] = match experiment.state.as_str() {
        "running" => &["pause", "cancel"],
        "paused" => &["resume", "cancel"],
        "finished" => &[],
        _ => &["resume"],
    };
    html! {
        @for &action in actions {
            @let question = (action == "cancel").then_some("Cancel this experiment? Its games are kept, and it can be resumed.");
            form #{ (action) "-form" } method="post" action={ "/experiments/" (experiment.id) "/state" } data-confirm=[question] {
                button name="action" value=(action) { (capitalised(action)) }
            }
        }
    }
}
