//! The fleet: each worker's speed, signature and audit record.

use std::time::{SystemTime, UNIX_EPOCH};

use axum::Extension;
use axum::extract::State;
use bismar_proto::v1::WorkerRecord;
use bismar_report::html::parts::badge;
use bismar_report::words::{Tone, count, counted, duration};
use maud::{Markup, html};

use crate::layout::{Page, Visitor};
use crate::{Failure, Site};

const SHOWN: usize = 500;

pub async fn list(State(site): State<Site>, Extension(visitor): Extension<Visitor>) -> Result<Page, Failure> {
    let mut workers = site.coordinator.service().workers().await?;
    workers.sort_by_key(|worker| (worker.audits_failed == 0, !worker.connected));
    let connected = || workers.iter().filter(|worker| worker.connected);
    let threads = connected().map(|worker| u64::from(worker.threads)).sum();
    let header = [
        "Worker",
        "Seen",
        "Threads",
        "Games",
        "Nodes/s a thread",
        "Signature",
        "Audits passed",
        "Failed",
        "Trust",
    ];
    let body = html! {
        p.eyebrow { "Coordinator" }
        h1 { "Workers" }
        div #workers data-live {
            p.lede.description { (counted(connected().count() as u64, "worker")) " connected, with " (counted(threads, "thread")) "." }
            .card {
                @if workers.is_empty() {
                    "None was heard from within a day. Start one with " code { "bismar worker" } "."
                } @else {
                    .scroll tabindex="0" {
                        table.numbers {
                            thead { tr { @for title in header { th { (title) } } } }
                            tbody { @for worker in workers.iter().take(SHOWN) { (row(worker)) } }
                        }
                    }
                }
                @if workers.len() > SHOWN { p.quiet.aside { code { "bismar workers" } " lists all " (count(workers.len() as u64)) "." } }
            }
        }
    };
    Ok(Page::new("Workers", body).with_menu(visitor, "/workers").changing(true))
}

fn row(worker: &WorkerRecord) -> Markup {
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs_f64();
    let tone = match worker.standing.as_str() {
        "trusted" => Tone::Fair,
        "audited" => Tone::Plain,
        _ => Tone::A,
    };
    html! {
        tr {
            td { (worker.name) @if let Some(token) = &worker.token { br; span.quiet { "token " (token) } } }
            td { @if worker.connected { "now" } @else { (duration((now - worker.last_seen_at as f64).max(0.0))) " ago" } }
            td { (worker.threads) }
            td { (count(worker.games)) }
            td { @if worker.cpu_seconds > 0.0 { (count((worker.nodes as f64 / worker.cpu_seconds) as u64)) } @else { "–" } }
            td { code { (worker.signature) } br; span.quiet { "release " (worker.release) } }
            td { (count(worker.audits_passed)) }
            td { (count(worker.audits_failed)) }
            td { (badge(tone, &worker.standing)) }
        }
    }
}
