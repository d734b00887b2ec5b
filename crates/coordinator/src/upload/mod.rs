//! The way of a result: matched with its ticket, replayed, perhaps chosen for audit, and committed.

mod blame;
mod check;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use bismar_engine::SIGNATURE;
use bismar_proto::Finished;
use bismar_proto::v1::{Disposition, Receipt};
use bismar_store::{AuditId, ExperimentKey, NewResult, Place, Sample, Store, Stored, Work};
use bismar_ticket::{GameRecord, Hash, Job, Output, Ticket, Timing};
use bismar_variants::Variant;
pub use blame::Blame;
use tokio::sync::Semaphore;

use crate::batch::Batcher;
use crate::lease::Lease;
use crate::metrics::Metrics;
use crate::queue::Queue;
use crate::roster::{Member, Roster};
use crate::signals::Signals;
use crate::view::{View, Views, variant_of};
use crate::{Error, Result, blocking};

const COMMIT_PERIOD: Duration = Duration::from_millis(80);
/// One in so many of an untrusted token's games is audited, after its first ones.
const AUDIT_ONE_IN: u32 = 100;
/// A worker's word on its CPU time is taken up to a day a ticket.
const MOST_CPU_MICROS: u64 = 86_400_000_000;

/// What a result is measured against.
enum Standard {
    Experiment(Arc<View>, Place),
    Audit(AuditId, Vec<u8>),
    Gone,
}

enum Finding {
    /// With the seconds for which it kept a thread.
    Good(NewResult, Work, f64),
    Opinion(AuditId, Hash),
    Wrong {
        fault: String,
        our_signature: bool,
    },
    Counted,
    NotNeeded,
}

pub struct Uploads {
    pub store: Store,
    pub views: Arc<Views>,
    pub signals: Arc<Signals>,
    pub queue: Arc<Queue>,
    pub roster: Arc<Roster>,
    pub metrics: Arc<Metrics>,
    pub blame: Blame,
    pub commits: Batcher<NewResult, Stored>,
    /// Bounds the threads that replay uploads.
    pub checkers: Semaphore,
}

impl Uploads {
    /// Answers once every good result is durable.
    pub async fn receive(&self, member: Arc<Member>, results: Vec<Finished>) -> Result<Vec<Receipt>> {
        let leases: Vec<Option<Lease>> = results.iter().map(|result| Lease::decode(&result.lease)).collect();
        let standards = self.standards(&leases).await?;
        let findings = {
            let _checker = self.checkers.acquire().await.map_err(|_| Error::stopping())?;
            let (member, leases) = (member.clone(), leases.clone());
            let cases = results.into_iter().zip(leases).zip(standards);
            blocking(move || {
                cases
                    .map(|((result, lease), standard)| examine(&member, result, lease, standard))
                    .collect::<Result<Vec<_>>>()
            })
            .await?
        };

        let (mut receipts, mut good, mut credits) = (Vec::new(), Vec::new(), Vec::new());
        for (finding, lease) in findings.into_iter().zip(leases) {
            let mut reason = String::new();
            let disposition = match (finding, lease) {
                (Finding::Good(result, work, seconds), _) => {
                    credits.push((receipts.len(), result.experiment, result.place.stream, work, seconds));
                    good.push(result);
                    Disposition::Stored
                }
                (Finding::Opinion(audit, digest), _)
                    if self.blame.opine(&member, audit, Some(digest)).await? =>
                {
                    Disposition::Stored
                }
                (Finding::Wrong { fault, our_signature }, Some(lease)) => {
                    // One is evidence enough, and each would take the database to itself.
                    let first = receipts
                        .iter()
                        .all(|receipt: &Receipt| receipt.disposition() != Disposition::Rejected);
                    if first || member.trusted || !our_signature {
                        self.blame.reject(&member, lease, our_signature, &fault).await?;
                    }
                    reason = fault;
                    Disposition::Rejected
                }
                (Finding::Counted, _) => Disposition::Stored,
                _ => Disposition::NotNeeded,
            };
            receipts.push(Receipt { disposition: disposition.into(), reason });
        }
        for (stored, (index, experiment, stream, work, seconds)) in
            self.commits.call(good).await?.into_iter().zip(credits)
        {
            match stored {
                Stored::New => self.roster.credit(member.info.id, work),
                Stored::Repeated => {}
                Stored::Refused => receipts[index].set_disposition(Disposition::NotNeeded),
            }
            self.queue.pace.observe(experiment, stream, seconds, work.games > 0);
        }
        for receipt in &receipts {
            self.metrics.results.get_or_create(&[("disposition", label(receipt.disposition()))]).inc();
        }
        Ok(receipts)
    }

    /// The task that stores the good results of many calls together.
    pub async fn commit_all(self: Arc<Self>) {
        self.commits.run(COMMIT_PERIOD, |results| self.commit(results)).await;
    }

    async fn commit(&self, results: Vec<NewResult>) -> Result<Vec<Stored>> {
        let began = Instant::now();
        let stored = self.store.add_results(&results).await.map_err(Error::from);
        self.metrics.commit_seconds.observe(began.elapsed().as_secs_f64());
        self.signals.survive("store results", stored.as_ref().map_err(Error::clone));
        self.signals.results_came();
        stored
    }

    async fn standards(&self, leases: &[Option<Lease>]) -> Result<Vec<Standard>> {
        let mut fresh: HashMap<ExperimentKey, Option<Arc<View>>> = HashMap::new();
        let mut standards = Vec::new();
        for &lease in leases {
            standards.push(match lease {
                Some(Lease::Ticket { experiment, stream, number, .. }) => {
                    let key = ExperimentKey(experiment);
                    // Another coordinator may have opened the stream since this one last looked.
                    let has_it = |view: &Arc<View>| {
                        view.state
                            .open_stream(stream)
                            .is_some_and(|open| (open.counted..open.limit).contains(&number))
                    };
                    let view = match self.views.cached(key).filter(has_it) {
                        Some(view) => Some(view),
                        None if fresh.contains_key(&key) => fresh[&key].clone(),
                        None => fresh.entry(key).or_insert(self.views.current(key).await?).clone(),
                    };
                    view.map_or(Standard::Gone, |view| Standard::Experiment(view, Place { stream, number }))
                }
                Some(Lease::Audit { id, .. }) => self
                    .store
                    .audit_ticket(AuditId(id))
                    .await?
                    .map_or(Standard::Gone, |ticket| Standard::Audit(AuditId(id), ticket)),
                None => Standard::Gone,
            });
        }
        Ok(standards)
    }
}

fn label(disposition: Disposition) -> &'static str {
    match disposition {
        Disposition::Stored => "stored",
        Disposition::Rejected => "rejected",
        Disposition::NotNeeded | Disposition::Unspecified => "not_needed",
    }
}

fn examine(member: &Member, result: Finished, lease: Option<Lease>, standard: Standard) -> Result<Finding> {
    match (lease, standard) {
        (Some(Lease::Ticket { hash, .. }), Standard::Experiment(view, place)) => {
            examine_result(member, result, hash, &view, place)
        }
        (Some(Lease::Audit { hash, .. }), Standard::Audit(audit, ticket)) if Hash::of(&ticket) == hash => {
            let ticket = Ticket::decode(&ticket)?;
            let replayed = replay(&ticket, &variant_of(&ticket)?, &result.output);
            Ok(replayed.map_or_else(|wrong| *wrong, |_| Finding::Opinion(audit, Hash::of(&result.output))))
        }
        _ => Ok(Finding::NotNeeded),
    }
}

fn examine_result(
    member: &Member,
    result: Finished,
    hash: Hash,
    view: &View,
    place: Place,
) -> Result<Finding> {
    let Some(encoded) = view.fixed.ticket(&view.state, place).filter(|ticket| ticket.hash == hash) else {
        return Ok(Finding::NotNeeded);
    };
    match view.state.open_stream(place.stream) {
        _ if place.number < view.state.counted(place.stream) => return Ok(Finding::Counted),
        Some(open) if place.number < open.limit => {}
        _ => return Ok(Finding::NotNeeded),
    }
    let ticket = &encoded.ticket;
    let output = match replay(ticket, &view.fixed.variant(place.stream, ticket)?, &result.output) {
        Ok(output) => output,
        Err(wrong) => return Ok(*wrong),
    };
    let (games, cpu_micros) = (output.games(), result.cpu_micros.min(MOST_CPU_MICROS));
    let work =
        Work { games: games.len() as u64, nodes: games.iter().map(|game| game.nodes).sum(), cpu_micros };
    // An engine may sleep on its clock, which takes a thread and no CPU time.
    let thinking =
        games.iter().filter_map(GameRecord::timing).map(Timing::thinking_micros).fold(0, u64::saturating_add);
    let seconds = thinking.clamp(cpu_micros, MOST_CPU_MICROS) as f64 / 1e6;
    // Drawn after the upload, from the system's randomness, so a forger cannot know which to play fairly.
    let sample = (!member.trusted && ticket.is_reproducible()).then(|| Sample {
        chosen: !matches!(ticket.job, Job::Play(_))
            || getrandom::u32().map_or(true, |draw| draw % AUDIT_ONE_IN == 0),
        ticket: encoded.bytes,
    });
    let (experiment, revision, info) = (view.fixed.key, view.revision, &member.info);
    let new = NewResult {
        experiment,
        revision,
        place,
        ticket: hash,
        token: info.token,
        worker: info.id,
        cpu_micros,
        output: result.output,
        sample,
    };
    Ok(Finding::Good(new, work, seconds))
}

fn replay(ticket: &Ticket, variant: &Variant, bytes: &[u8]) -> Result<Output, Box<Finding>> {
    let output = Output::decode(bytes).map_err(|error| error.to_string());
    let checked = output.and_then(|output| check::check(ticket, variant, &output).map(|()| output));
    checked.map_err(|fault| Box::new(Finding::Wrong { fault, our_signature: ticket.signature == SIGNATURE }))
}
