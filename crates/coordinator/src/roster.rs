//! The workers that call this coordinator, and what it has yet to tell the database about them.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use bismar_proto::v1;
use bismar_store::{Cohort, Experiment, LAPSE, Sighting, Store, Work, WorkerId, WorkerInfo};
use bismar_ticket::Hash;

use crate::{Caller, Error, Result, builds, lock, one_line};

const MOST_TEXT_BYTES: usize = 256;
const MOST_ENGINES: usize = 64;
const MOST_THREADS: u32 = 4096;
/// A worker renews four times in a lease's time, unless it is waiting for tickets. This leaves time to store the news.
const SILENCE: Duration = LAPSE.saturating_sub(Duration::from_secs(3));
/// News of a silence is dated this much later, or it might seem older than what was stored of the same call.
const SLACK: Duration = Duration::from_secs(1);
/// How often a long wait is stored as a sign of life, which undoes what another coordinator made of the silence.
const STILL_WAITING: Duration = Duration::from_secs(5);
const FORGET_AFTER: Duration = Duration::from_secs(120);

pub struct Member {
    pub info: WorkerInfo,
    pub trusted: bool,
}

struct Entry {
    member: Arc<Member>,
    seen: Instant,
    /// None until its arrival or departure is stored.
    stored: Option<Instant>,
    gone: bool,
    /// Its calls that wait for tickets.
    waits: u32,
    work: Work,
}

#[derive(Default)]
pub struct Roster {
    entries: Mutex<HashMap<WorkerId, Entry>>,
    flushing: tokio::sync::Mutex<()>,
}

/// A call that waits for tickets. If it is dropped unanswered, the worker has hung up, and is gone until it calls again.
pub struct Wait<'a> {
    roster: &'a Roster,
    id: WorkerId,
    pub is_answered: bool,
}

impl Drop for Wait<'_> {
    fn drop(&mut self) {
        if let Some(entry) = lock(&self.roster.entries).get_mut(&self.id) {
            (entry.waits, entry.seen) = (entry.waits.saturating_sub(1), Instant::now());
            if !self.is_answered && entry.waits == 0 {
                entry.set_gone(true);
            }
        }
    }
}

impl Entry {
    fn set_gone(&mut self, gone: bool) {
        if self.gone != gone {
            (self.gone, self.stored) = (gone, None);
        }
    }

    /// Notes what the lack of calls means.
    fn age(&mut self, now: Instant) {
        if self.waits > 0 && now - self.seen >= STILL_WAITING {
            self.seen = now;
        } else if !self.gone && now - self.seen >= SILENCE {
            self.seen += SLACK;
            self.set_gone(true);
        }
    }
}

impl Member {
    /// Workers of one untrusted token are one witness, or a volunteer could fail any experiment.
    pub fn witness(&self) -> i64 {
        if self.trusted { self.info.id.0 } else { -self.info.token.0 }
    }
}

/// How many independent witnesses could do the experiment's tickets.
pub fn witnesses(fleet: &[Cohort], row: &Experiment) -> u64 {
    let able = || fleet.iter().filter(|cohort| can_serve(cohort, row));
    let untrusted: std::collections::BTreeSet<_> =
        able().filter(|cohort| !cohort.trusted).map(|cohort| cohort.token).collect();
    able().filter(|cohort| cohort.trusted).map(|cohort| cohort.workers).sum::<u64>() + untrusted.len() as u64
}

pub fn can_serve(cohort: &Cohort, row: &Experiment) -> bool {
    cohort.signature == row.signature
        && cohort.engines.is_superset(&row.engines)
        && cohort.most_threads >= row.threads
}

impl Roster {
    /// Notes a call. The flag says that the worker is new here.
    pub fn see(&self, caller: &Caller, worker: Option<v1::Worker>) -> Result<(Arc<Member>, bool)> {
        let worker = checked(worker)?;
        let hash = Hash::of(&caller.token.0.to_le_bytes()).chain(worker.instance.as_bytes());
        let id = WorkerId(hash.0[..7].iter().fold(1, |id, &byte| id << 8 | i64::from(byte)));
        let mut entries = lock(&self.entries);
        if let Some(entry) =
            entries.get_mut(&id).filter(|entry| entry.member.info.signature == worker.signature)
        {
            entry.seen = Instant::now();
            entry.set_gone(false);
            return Ok((entry.member.clone(), false));
        }
        let info = WorkerInfo {
            id,
            token: caller.token,
            name: one_line(&worker.name, MOST_TEXT_BYTES),
            signature: one_line(&worker.signature, MOST_TEXT_BYTES),
            release: one_line(&worker.release, MOST_TEXT_BYTES),
            threads: worker.threads.clamp(1, MOST_THREADS),
            engines: worker
                .engines
                .iter()
                .chain(&worker.builds)
                .map(|text| one_line(text, MOST_TEXT_BYTES))
                .chain(worker.senders.iter().map(|name| builds::sent_by(&one_line(name, MOST_TEXT_BYTES))))
                .collect(),
        };
        let member = Arc::new(Member { info, trusted: caller.trusted });
        let entry = Entry {
            member: member.clone(),
            seen: Instant::now(),
            stored: None,
            gone: false,
            waits: 0,
            work: Work::default(),
        };
        entries.insert(id, entry);
        Ok((member, true))
    }

    pub fn credit(&self, id: WorkerId, work: Work) {
        if let Some(entry) = lock(&self.entries).get_mut(&id) {
            entry.seen = Instant::now();
            entry.work.games += work.games;
            entry.work.nodes = entry.work.nodes.saturating_add(work.nodes);
            entry.work.cpu_micros = entry.work.cpu_micros.saturating_add(work.cpu_micros);
        }
    }

    pub fn wait(&self, id: WorkerId) -> Wait<'_> {
        lock(&self.entries).entry(id).and_modify(|entry| entry.waits += 1);
        Wait { roster: self, id, is_answered: false }
    }

    pub fn leave(&self, id: WorkerId) {
        lock(&self.entries).entry(id).and_modify(|entry| entry.set_gone(true));
    }

    /// Stores arrivals and departures, and other news that has waited for `patience`. Says whether
    /// the fleet changed. The figures are only for show, so a failure may lose some.
    pub async fn flush(&self, store: &Store, patience: Duration) -> Result<bool> {
        let _flushing = self.flushing.lock().await;
        let (sightings, changed) = self.take_news(patience);
        if !sightings.is_empty() {
            store.note_workers(sightings).await?;
        }
        Ok(changed)
    }

    pub fn len(&self) -> usize {
        lock(&self.entries).len()
    }

    fn take_news(&self, patience: Duration) -> (Vec<Sighting>, bool) {
        let (now, mut sightings, mut changed) = (Instant::now(), Vec::new(), false);
        lock(&self.entries).retain(|_, entry| {
            entry.age(now);
            if entry.stored.is_none_or(|stored| entry.seen >= stored && now - stored >= patience) {
                changed |= entry.stored.replace(now).is_none();
                let (info, work) = (entry.member.info.clone(), std::mem::take(&mut entry.work));
                sightings.push(Sighting { info, ago: now - entry.seen, gone: entry.gone, work });
            }
            now - entry.seen < FORGET_AFTER
        });
        (sightings, changed)
    }
}

fn checked(worker: Option<v1::Worker>) -> Result<v1::Worker> {
    let worker = worker.filter(|worker| !worker.instance.is_empty());
    let worker = worker.ok_or_else(|| Error::Invalid("the call names no worker instance".to_owned()))?;
    let texts = [&worker.instance, &worker.name, &worker.signature, &worker.release];
    if worker.engines.len().max(worker.builds.len()).max(worker.senders.len()) > MOST_ENGINES
        || texts
            .into_iter()
            .chain(&worker.engines)
            .chain(&worker.builds)
            .chain(&worker.senders)
            .any(|text| text.len() > MOST_TEXT_BYTES)
    {
        return Err(Error::Invalid(format!(
            "a worker has at most {MOST_ENGINES} engines and senders, and names of {MOST_TEXT_BYTES} bytes"
        )));
    }
    Ok(worker)
}
