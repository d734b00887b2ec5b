//! The report and the exports as files. Exports are streamed as they are read.

use std::io::{self, BufWriter, Write};
use std::time::Duration;

use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::{HeaderName, StatusCode, header};
use axum::response::{IntoResponse, Response};
use bismar_coordinator::Service;
use bismar_experiment::{Report, Trained, weights_files};
use bismar_report::Archive;
use bismar_report::export::{Export, Subject};
use bismar_report::page::standalone;
use bismar_report::words::capitalised;
use bismar_variants::Family;
use maud::{Markup, html};
use tokio::runtime::Handle;
use tokio::sync::{OwnedSemaphorePermit, mpsc};
use tokio_stream::StreamExt;
use tokio_stream::wrappers::ReceiverStream;

use crate::editor::reopened;
use crate::stored::blocking;
use crate::{Failure, Site, with_archive};

const TOML: &str = "application/toml; charset=utf-8";
const CHUNK_BYTES: usize = 64 << 10;

/// An export is given up when its reader takes nothing for this long.
const PATIENCE: Duration = Duration::from_secs(60);

/// Hands what is written to a response's body. An empty chunk says that the export is whole.
struct Pipe(mpsc::Sender<Vec<u8>>);

pub async fn file(
    State(site): State<Site>,
    Path((id, file)): Path<(String, String)>,
) -> Result<Response, Failure> {
    let service = site.coordinator.service();
    let _turn = site.drawing.acquire().await;
    let report = service.report(&id).await?;
    let saved_as = |name: &str| saved_as(&report.run.id, name);
    match file.as_str() {
        "report.json" => {
            let write = move |archive: &dyn Archive| {
                axum::Json(bismar_report::json(&report, archive)).into_response()
            };
            Ok(with_archive(&service, &id, write).await)
        }
        name if name.ends_with(".toml") => {
            let missing = || Failure::new(StatusCode::NOT_FOUND, "There are no such weights.");
            let place =
                weights_names(&report).iter().position(|known| known.0 == name).ok_or_else(missing)?;
            let (headers, blobs) = ([kind(TOML), saved_as(&file)], service.blobs(&id).await?);
            let files = blocking(move || weights_files(&report, &blobs)).await;
            let mut files = files.map_err(|error| Failure::new(StatusCode::INTERNAL_SERVER_ERROR, error))?;
            Ok((headers, files.swap_remove(place).text).into_response())
        }
        "report.html" => {
            let headers = [kind("text/html; charset=utf-8"), saved_as(&file)];
            Ok((headers, with_archive(&service, &id, move |archive| standalone(&report, archive)).await?)
                .into_response())
        }
        _ => {
            let export = exports().find(|export| export.file_name() == file);
            let export =
                export.ok_or_else(|| Failure::new(StatusCode::NOT_FOUND, "There is no such export."))?;
            let busy = |_| {
                Failure::new(StatusCode::TOO_MANY_REQUESTS, "Too many exports are under way. Try again soon.")
            };
            let permit = site.exports.clone().try_acquire_owned().map_err(busy)?;
            let headers = [kind(export.format().media_type()), saved_as(&file)];
            Ok((headers, stream(service, report, export, permit)).into_response())
        }
    }
}

/// Only for submitters, since the file may hold its writer's comments and paths.
pub async fn experiment(State(site): State<Site>, Path(id): Path<String>) -> Result<Response, Failure> {
    let service = site.coordinator.service();
    let id = service.experiment(&id).await?.id;
    let (plan, written) = (service.plan(&id).await?, site.coordinator.submitted_text(&id).await?);
    let text = site.draw(move || reopened(&plan, written.as_deref())).await?;
    Ok(([kind(TOML), saved_as(&id, "experiment.toml")], text).into_response())
}

fn kind(media_type: &str) -> (HeaderName, String) {
    (header::CONTENT_TYPE, media_type.to_owned())
}

/// The id's digits are safe in a header, as an experiment's name might not be.
fn saved_as(id: &str, name: &str) -> (HeaderName, String) {
    (header::CONTENT_DISPOSITION, format!("attachment; filename=\"{id:.12}-{name}\""))
}

/// A file name and a label for each of [`Report::trained`].
fn weights_names(report: &Report) -> Vec<(String, String)> {
    let named = |Trained { proposal, player, .. }| {
        let whose = &report.roster().proposal(proposal).name;
        match player {
            Some(player) => (format!("player-{proposal}-{player}.toml"), format!("{whose}, player {player}")),
            None if report.plan.judges_proposals() => (format!("weights-{proposal}.toml"), whose.clone()),
            None => ("weights.toml".to_owned(), "The tuned weights".to_owned()),
        }
    };
    report.trained().into_iter().map(named).collect()
}

fn exports() -> impl Iterator<Item = Export> {
    Subject::ALL.into_iter().flat_map(Subject::exports)
}

/// A failed export breaks the connection, so that a part is never taken for the whole.
fn stream(service: Service, report: Report, export: Export, permit: OwnedSemaphorePermit) -> Body {
    let (sender, receiver) = mpsc::channel(4);
    tokio::spawn(async move {
        let (id, mut out) =
            (report.run.id.clone(), BufWriter::with_capacity(CHUNK_BYTES, Pipe(sender.clone())));
        let write = move |archive: &dyn Archive| {
            export.write(&report, archive, &mut out).and_then(|()| Ok(out.flush()?))
        };
        let written = with_archive(&service, &id, write).await;
        drop(permit);
        match written {
            Ok(()) => drop(sender.send(Vec::new()).await),
            Err(error) => tracing::warn!(experiment = id, %error, "an export was cut short"),
        }
    });
    let chunks =
        ReceiverStream::new(receiver).map(Ok).chain(tokio_stream::once(Err(io::Error::other("cut short"))));
    Body::from_stream(chunks.take_while(|chunk| !chunk.as_ref().is_ok_and(Vec::is_empty)))
}

impl Write for Pipe {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !bytes.is_empty() {
            let sent = Handle::current().block_on(self.0.send_timeout(bytes.to_vec(), PATIENCE));
            sent.map_err(|_| io::ErrorKind::BrokenPipe)?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn links(report: &Report, may_steer: bool) -> Markup {
    let (id, weights) = (&report.run.id, weights_names(report));
    let family = report.plan.proposal_variant(0).map_or(Family::Tafl, |variant| variant.family());
    let suits = |export: &Export| export.format().suits(family);
    let link = |file: &str, label: &str| html! { a href={ "/experiments/" (id) "/" (file) } { (label) } };
    html! {
        section #downloads data-live {
            h2 { "Take it with you" }
            .card {
                dl.facts {
                    dt { "Report" }
                    dd.row.downloads { (link("report.html", "One page that works offline")) (link("report.json", "JSON")) }
                    @if may_steer {
                        dt { "Experiment" }
                        dd.row.downloads { (link("experiment.toml", "Its file")) }
                    }
                    @if !weights.is_empty() {
                        dt { "Weights" }
                        dd.row.downloads.scroll { @for (file, label) in &weights { (link(file, label)) } }
                    }
                    @for subject in Subject::ALL {
                        dt { (capitalised(subject.name())) }
                        dd.row.downloads { @for export in subject.exports().filter(suits) { (link(&export.file_name(), export.format().title())) } }
                    }
                }
            }
        }
    }
}
