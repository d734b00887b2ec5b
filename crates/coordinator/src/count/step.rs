//! One step of one experiment's count.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use bismar_experiment::State;
use bismar_store::{Advance, Answer, Experiment, Place, Store, Totals};
use bismar_ticket::{Hash, Output, StreamId};

use crate::view::{Notes, View, encode_brief, encode_snapshot};
use crate::{Error, Result, blocking};

/// The most results in one step, which bounds its memory and how long others wait for it.
const MOST_RESULTS: u64 = 4096;
/// The recent rate is an average over about this long.
const RATE_MEMORY_MILLIS: f64 = 30_000.0;
/// A result whose row of `answers` is lost is found only by looking again.
const PROBE_MEMORY: Duration = Duration::from_secs(10);

/// The places where a look for a stored result has found none.
#[derive(Default)]
pub struct Probes {
    revision: u32,
    since: Option<Instant>,
    missed: HashMap<StreamId, u64>,
}

pub struct Step {
    from: Arc<View>,
    state: State,
    notes: Notes,
    advance: Advance,
    folded: u64,
    cpu_micros: u64,
    /// Of the results that were played for this experiment just now.
    fresh_cpu_micros: u64,
    fresh_games: u64,
}

impl Step {
    /// Folds the results that are ready, if there are any. One that does not fit is an [`Error::Conflict`].
    pub async fn gather(store: &Store, view: Arc<View>, probes: &mut Probes) -> Result<Option<Step>> {
        if probes.revision != view.revision || probes.since.is_none_or(|since| since.elapsed() > PROBE_MEMORY)
        {
            *probes = Probes { revision: view.revision, since: Some(Instant::now()), missed: HashMap::new() };
        }
        let heads = heads(&view.state);
        let ready = store.ready(view.fixed.key, &heads, MOST_RESULTS).await?;
        if ready.is_empty() && heads.iter().all(|head| probes.has_missed(*head)) {
            return Ok(None);
        }
        let mut step = blocking(move || Step::new(view).fold_all(ready, false)).await?;
        // Results of other experiments, or from before a rewinding, are known only by their hashes.
        // The look begins with one ticket a stream, and widens while it finds them.
        let mut reach = 1;
        while !step.is_full() {
            let wanted = step.unprobed(probes, reach);
            if wanted.is_empty() {
                break;
            }
            step = step.reuse(store, wanted, probes).await?;
            reach = (reach * 8).min(MOST_RESULTS);
        }
        Ok((step.folded > 0).then_some(step))
    }

    pub fn is_full(&self) -> bool {
        self.folded >= MOST_RESULTS
    }

    pub fn has_reused(&self) -> bool {
        !self.advance.reused.is_empty()
    }

    pub fn games(&self) -> u64 {
        self.state.games() - self.from.state.games()
    }

    /// Gives the new view and any reason to pause, or nothing if the snapshot has changed meanwhile.
    pub async fn commit(mut self, store: &Store, row: &Experiment) -> Result<Option<(View, Option<String>)>> {
        self.advance.totals = self.totals(row);
        let (Step { from, state, notes, advance, .. }, alarm) = blocking(move || Ok(self.sealed())).await?;
        let Some(stamp) = store.advance(row.key, from.stamp, advance).await? else { return Ok(None) };
        let view = View { fixed: from.fixed.clone(), stamp, revision: from.revision, state, notes };
        Ok(Some((view, alarm)))
    }

    fn new(from: Arc<View>) -> Self {
        let (state, notes) = (from.state.clone(), from.notes.clone());
        Step {
            from,
            state,
            notes,
            advance: Advance::default(),
            folded: 0,
            cpu_micros: 0,
            fresh_cpu_micros: 0,
            fresh_games: 0,
        }
    }

    fn unprobed(&self, probes: &Probes, reach: u64) -> Vec<Place> {
        let mut streams = self.state.open_streams();
        streams.retain(|open| {
            open.counted < open.limit
                && !probes.has_missed(Place { stream: open.stream, number: open.counted })
        });
        let reach = reach.min(MOST_RESULTS.div_ceil(streams.len().max(1) as u64));
        let places = streams.into_iter().flat_map(|open| {
            (open.counted..open.limit.min(open.counted + reach))
                .map(move |number| Place { stream: open.stream, number })
        });
        places.collect()
    }

    async fn reuse(self, store: &Store, places: Vec<Place>, probes: &mut Probes) -> Result<Self> {
        let (step, hashed) = blocking(move || {
            let hash = |place| (place, self.from.fixed.ticket(&self.state, place).map(|ticket| ticket.hash));
            let hashed: Vec<(Place, Option<Hash>)> = places.into_iter().map(hash).collect();
            Ok((self, hashed))
        })
        .await?;
        let found = store.answers_to(hashed.iter().filter_map(|(_, hash)| *hash).collect()).await?;
        let (mut answers, mut stopped) = (Vec::new(), HashSet::new());
        for (place, hash) in hashed {
            match hash.and_then(|hash| found.get(&hash)) {
                _ if stopped.contains(&place.stream) => {}
                Some(answer) => answers.push((place, answer.clone())),
                None => {
                    stopped.insert(place.stream);
                    probes.missed.insert(place.stream, place.number);
                }
            }
        }
        if answers.is_empty() { Ok(step) } else { blocking(move || step.fold_all(answers, true)).await }
    }

    fn fold_all(mut self, answers: Vec<(Place, Answer)>, reused: bool) -> Result<Self> {
        let mut reproducible: HashMap<StreamId, bool> = HashMap::new();
        for (place, answer) in answers {
            // A stream can stop at any ticket.
            if self
                .state
                .open_stream(place.stream)
                .is_some_and(|open| open.counted == place.number && open.counted < open.limit)
            {
                let ticket = || self.state.ticket(&self.from.fixed.plan, place.stream, place.number);
                let reproducible = *reproducible
                    .entry(place.stream)
                    .or_insert_with(|| ticket().is_none_or(|ticket| ticket.is_reproducible()));
                self.fold(place, answer, reused, reproducible)?;
            }
        }
        Ok(self)
    }

    fn fold(&mut self, place: Place, answer: Answer, reused: bool, reproducible: bool) -> Result<()> {
        let output = Output::decode(&answer.output)?;
        let derived = self.state.fold(&self.from.fixed.plan, place.stream, &output).map_err(|error| {
            Error::Conflict(format!(
                "ticket {} of stream {} cannot be counted: {error}",
                place.number, place.stream
            ))
        })?;
        let blobs = output.blob().map(<[u8]>::to_vec).into_iter().chain(derived);
        self.advance.blobs.extend(blobs.map(|blob| (Hash::of(&blob), blob)));
        self.advance.contributors.insert(answer.worker);
        if !reproducible {
            self.notes.watch(answer.worker, &output);
        }
        if answer.experiment != self.from.fixed.key {
            self.notes.reused_games += output.games().len() as u64;
        }
        self.folded += 1;
        self.cpu_micros += answer.cpu_micros;
        if reused {
            self.advance.reused.push((place, answer.id));
        } else {
            self.fresh_cpu_micros += answer.cpu_micros;
            self.fresh_games += output.games().len() as u64;
        }
        Ok(())
    }

    fn totals(&self, row: &Experiment) -> Totals {
        // A gap much longer than the work in it was a wait for workers, or a time when nothing ran.
        let millis = (row.quiet_millis.max(1) as u64).min(2000 + 4 * self.fresh_cpu_micros / 1000);
        let active_millis = row.totals.active_millis + millis;
        let weight = (millis as f64 / RATE_MEMORY_MILLIS.min(active_millis as f64)).min(1.0);
        let rate = self.fresh_games as f64 * 3.6e6 / millis as f64;
        Totals {
            games: self.state.games(),
            nodes: self.state.nodes(),
            cpu_micros: row.totals.cpu_micros.saturating_add(self.cpu_micros),
            active_millis,
            games_per_hour: (row.totals.games_per_hour as f64 * (1.0 - weight) + rate * weight).round()
                as u64,
        }
    }

    fn sealed(mut self) -> (Self, Option<String>) {
        let plan = &self.from.fixed.plan;
        let alarm = if self.notes.alarmed { None } else { self.state.alarm(plan) };
        self.notes.alarmed |= alarm.is_some();
        self.advance.max_games = self.state.progress(plan).max_games;
        self.advance.brief = encode_brief(&self.state.brief(plan));
        self.advance.snapshot = encode_snapshot(&self.state, &self.notes);
        for before in self.from.state.open_streams() {
            let limit = self
                .state
                .open_stream(before.stream)
                .map_or_else(|| self.state.counted(before.stream), |open| open.limit);
            if limit < before.limit {
                self.advance.cut.push(Place { stream: before.stream, number: limit });
            }
        }
        (self, alarm)
    }
}

impl Probes {
    fn has_missed(&self, place: Place) -> bool {
        self.missed.get(&place.stream) == Some(&place.number)
    }
}

fn heads(state: &State) -> Vec<Place> {
    let open = state.open_streams().into_iter().filter(|open| open.counted < open.limit);
    open.map(|open| Place { stream: open.stream, number: open.counted }).collect()
}
