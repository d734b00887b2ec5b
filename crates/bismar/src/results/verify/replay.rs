//! Folds an experiment's stored results from the start, which yields each one's ticket.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::Arc;

use anyhow::{Context, ensure};
use bismar_arena::{Host, HostError};
use bismar_coordinator::Service;
use bismar_experiment::{Report, State};
use bismar_game::Random;
use bismar_ticket::{Hash, Output, Range, StreamId, Ticket};
use futures_util::TryStreamExt;
use indicatif::ProgressBar;
use rayon::prelude::*;
use serde::Serialize;
use tokio::runtime::Handle;

/// Tickets to gather for each thread, and results to read at a time.
const BATCH_PER_THREAD: usize = 32;
const PAGE: u64 = 1024;

#[derive(Default, Serialize)]
pub struct Findings {
    pub tickets: u64,
    pub replayed: u64,
    pub irreproducible: u64,
    pub differing: Vec<Place>,
    pub report_agrees: bool,
    pub seed: u64,
}

#[derive(Clone, Copy, Serialize)]
pub struct Place {
    pub stream: StreamId,
    pub ticket: u64,
}

struct Claim {
    place: Place,
    ticket: Ticket,
    output: Output,
}

pub struct Replay {
    service: Service,
    id: String,
    report: Report,
    blobs: BTreeMap<Hash, Arc<[u8]>>,
    pool: rayon::ThreadPool,
    runtime: Handle,
}

impl Replay {
    pub async fn prepare(service: Service, id: String, threads: NonZeroUsize) -> anyhow::Result<Self> {
        let report = service.report(&id).await?;
        // By their own hashes, so that a damaged one is missed and not believed.
        let blobs =
            service.blobs(&id).await?.into_values().map(|blob| (Hash::of(&blob), blob.into())).collect();
        let pool = bismar_worker::thread_pool(threads, "player")?;
        Ok(Replay { service, id, report, blobs, pool, runtime: Handle::current() })
    }

    pub fn run(&self, share: f64, seed: u64) -> anyhow::Result<Findings> {
        let mut findings = Findings { seed, ..Findings::default() };
        let (mut random, mut batch) = (Random::new(seed), Vec::new());
        let bar = crate::output::bar();
        bar.set_length(self.report.games);
        let state = self.fold(&bar, |claim| {
            findings.tickets += 1;
            if !claim.ticket.is_reproducible() {
                findings.irreproducible += 1;
            } else if random.unit() < share {
                batch.push(claim);
            }
            if batch.len() >= BATCH_PER_THREAD * self.pool.current_num_threads() {
                self.check(std::mem::take(&mut batch), &mut findings)?;
                bar.set_prefix(format!(
                    "{} played again, {} differ",
                    findings.replayed,
                    findings.differing.len()
                ));
            }
            Ok(())
        })?;
        self.check(batch, &mut findings)?;
        findings.report_agrees = without_run(&state.report(&self.report.plan))? == without_run(&self.report)?;
        Ok(findings)
    }

    fn fold(
        &self,
        bar: &ProgressBar,
        mut visit: impl FnMut(Claim) -> anyhow::Result<()>,
    ) -> anyhow::Result<State> {
        let plan = &self.report.plan;
        let mut state = State::new(plan);
        while let streams @ [_, ..] = &state.open_streams()[..] {
            for stream in streams.iter().map(|open| open.stream) {
                let Some(open) = state.open_stream(stream) else { continue };
                let outputs = self.page(stream, open.counted..open.limit.min(open.counted + PAGE))?;
                ensure!(
                    !outputs.is_empty(),
                    "ticket {} of stream {stream} has no stored result",
                    open.counted
                );
                for (number, output) in (open.counted..).zip(outputs) {
                    if state.open_stream(stream).is_none() {
                        break;
                    }
                    let ticket =
                        state.ticket(plan, stream, number).context("an open stream has no ticket")?;
                    state.fold(plan, stream, &output)?;
                    bar.set_position(state.games());
                    visit(Claim { place: Place { stream, ticket: number }, ticket, output })?;
                }
            }
        }
        Ok(state)
    }

    fn page(
        &self,
        stream: StreamId,
        numbers: std::ops::Range<u64>,
    ) -> Result<Vec<Output>, bismar_coordinator::Error> {
        self.runtime.block_on(self.service.results(&self.id, stream, numbers).try_collect())
    }

    fn check(&self, claims: Vec<Claim>, findings: &mut Findings) -> anyhow::Result<()> {
        let differs = |claim: &Claim| {
            let output = bismar_arena::run(&claim.ticket, self)?;
            anyhow::Ok((output.encode() != claim.output.encode()).then_some(claim.place))
        };
        let places: Vec<Option<Place>> =
            self.pool.install(|| claims.par_iter().map(differs).collect::<Result<_, _>>())?;
        findings.replayed += claims.len() as u64;
        findings.differing.extend(places.into_iter().flatten());
        Ok(())
    }
}

fn without_run(report: &Report) -> serde_json::Result<serde_json::Value> {
    let mut json = serde_json::to_value(report)?;
    json["run"].take();
    Ok(json)
}

impl Host for Replay {
    fn blob(&self, id: Hash) -> Result<Arc<[u8]>, HostError> {
        self.blobs.get(&id).cloned().ok_or_else(|| HostError(format!("the blob {id} is missing or damaged")))
    }

    fn read(&self, range: &Range, visit: &mut dyn FnMut(Output)) -> Result<(), HostError> {
        for first in (0..range.tickets).step_by(PAGE as usize) {
            let outputs = self.page(range.stream, first..range.tickets.min(first + PAGE));
            outputs.map_err(|error| HostError(error.to_string()))?.into_iter().for_each(&mut *visit);
        }
        Ok(())
    }

    fn progress(&self) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}
