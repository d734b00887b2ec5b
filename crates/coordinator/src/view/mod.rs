//! Decoded plans and snapshots, cached by stamp.

mod notes;
mod outcomes;
mod speeds;

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use bismar_experiment::{Brief, Plan, Report, State};
use bismar_store::{Experiment, ExperimentKey, Place, Stamp, Store, StoreError};
use bismar_ticket::{DecodeError, Hash, Output, StreamId, Ticket};
use bismar_variants::Variant;
pub use notes::{Notes, blame, worker_label};
use quick_cache::Weighter;
use quick_cache::sync::Cache;

use crate::{Error, Result, blocking, lock};

const SNAPSHOT_FORMAT: u8 = 3;
const RESULTS_A_STEP: u64 = 4096;
/// The memory of a variant grows with its kinds of piece, so the cache is bounded by those.
const MOST_CACHED_KINDS: u64 = 8192;
/// Few enough that the cache is one shard, which then has room for the largest variant.
const USUAL_VARIANTS: usize = 32;
const UNUSED_VIEWS_LAST: Duration = Duration::from_secs(60);

/// What never changes about an experiment.
pub struct Fixed {
    pub key: ExperimentKey,
    pub id: String,
    pub plan: Plan,
    variants: Cache<StreamId, Variant, ByKinds>,
}

#[derive(Clone)]
struct ByKinds;

impl Weighter<StreamId, Variant> for ByKinds {
    fn weight(&self, _: &StreamId, variant: &Variant) -> u64 {
        variant.fairy_rules().map_or(2, |rules| rules.piece_types.len() as u64)
    }
}

/// An experiment at one point of its count.
pub struct View {
    pub fixed: Arc<Fixed>,
    pub stamp: Stamp,
    pub revision: u32,
    pub state: State,
    pub notes: Notes,
}

pub struct Encoded {
    pub ticket: Ticket,
    pub bytes: Vec<u8>,
    /// What its result is stored under.
    pub hash: Hash,
}

impl Fixed {
    pub fn ticket(&self, state: &State, place: Place) -> Option<Encoded> {
        let ticket = state.ticket(&self.plan, place.stream, place.number)?;
        let bytes = ticket.encode();
        // With a clock or an outside engine, the ticket alone does not decide the result. The experiment's id
        // stands for the one build that plays it.
        let hash = Hash::of(&bytes);
        let hash = if ticket.is_reproducible() { hash } else { hash.chain(self.id.as_bytes()) };
        Some(Encoded { ticket, bytes, hash })
    }

    pub fn variant(&self, stream: StreamId, ticket: &Ticket) -> Result<Variant> {
        self.variants.get_or_insert_with(&stream, || variant_of(ticket))
    }
}

impl View {
    /// All that the snapshot decides. A finished experiment stores this.
    pub async fn report(self: Arc<Self>, store: &Store) -> Result<Report> {
        let by_worker = self.notes.by_worker(store, self.fixed.key).await?;
        blocking(move || {
            let mut report = self.state.report(&self.fixed.plan);
            let Notes { outcomes, speeds, .. } = &self.notes;
            report.run.warnings.extend(outcomes.warning().into_iter().chain(speeds.warning()));
            report.run.outside_engines = speeds.sent_builds(&self.fixed.plan);
            report.run.engine_times = speeds.engine_times();
            (report.run.by_worker, report.run.reused_games) = (by_worker, self.notes.reused_games);
            Ok(report)
        })
        .await
    }
}

pub fn variant_of(ticket: &Ticket) -> Result<Variant> {
    Variant::from_definition(&ticket.variant).map_err(|error| Error::Internal(error.to_string()))
}

pub fn encode_brief(brief: &Brief) -> String {
    serde_json::to_string(brief).expect("a brief is plain data")
}

pub fn encode_snapshot(state: &State, notes: &Notes) -> Vec<u8> {
    let mut bytes = postcard::to_extend(notes, vec![SNAPSHOT_FORMAT]).expect("a vector has room");
    bytes.extend(state.encode());
    bytes
}

/// A snapshot's state, or for an older format what to count again to have it.
enum Decoded {
    State(State),
    Counted(BTreeMap<StreamId, u64>),
}

fn decode_snapshot(plan: &Plan, bytes: &[u8]) -> Result<(Decoded, Notes), DecodeError> {
    let what = "snapshot";
    match bytes {
        [] => Ok((Decoded::State(State::new(plan)), Notes::default())),
        &[found, ..] if found > SNAPSHOT_FORMAT => {
            Err(DecodeError::Newer { what, found: found.into(), newest: SNAPSHOT_FORMAT.into() })
        }
        [format, body @ ..] => {
            let damaged = |error: postcard::Error| DecodeError::Damaged { what, cause: error.to_string() };
            let (notes, state) = Notes::take(*format, body).map_err(damaged)?;
            let older = State::counted_by_older(state).map(Decoded::Counted);
            Ok((older.map_or_else(|| State::decode(state).map(Decoded::State), Ok)?, notes))
        }
    }
}

/// Folds so many stored results of each stream. It writes nothing, so a finished experiment stays as it is.
async fn count_again(store: &Store, fixed: &Arc<Fixed>, counted: BTreeMap<StreamId, u64>) -> Result<State> {
    let (mut state, counted) = (State::new(&fixed.plan), Arc::new(counted));
    let is_counted =
        |counted: &BTreeMap<StreamId, u64>, place: &Place| counted.get(&place.stream) > Some(&place.number);
    loop {
        let heads =
            state.open_streams().into_iter().map(|open| Place { stream: open.stream, number: open.counted });
        let heads: Vec<Place> = heads.filter(|head| is_counted(&counted, head)).collect();
        let ready = store.ready(fixed.key, &heads, RESULTS_A_STEP).await?;
        if ready.is_empty() {
            return Ok(state);
        }
        let (fixed, counted) = (fixed.clone(), counted.clone());
        state = blocking(move || {
            for (place, answer) in ready.into_iter().filter(|(place, _)| is_counted(&counted, place)) {
                if state.open_stream(place.stream).is_some_and(|open| open.counted == place.number) {
                    let folded = state.fold(&fixed.plan, place.stream, &Output::decode(&answer.output)?);
                    folded.map_err(|error| Error::Internal(error.to_string()))?;
                }
            }
            Ok(state)
        })
        .await?;
    }
}

/// Those in use. One that is idle for a while is dropped, whatever its size.
pub struct Views {
    store: Store,
    cached: Mutex<HashMap<ExperimentKey, (Arc<View>, Instant)>>,
    /// A crowd that finds one view stale loads it once.
    loading: tokio::sync::Mutex<()>,
}

impl Views {
    pub fn new(store: Store) -> Self {
        Views { store, cached: Mutex::default(), loading: Default::default() }
    }

    /// Perhaps stale, which is harmless to whoever finds its ticket there.
    pub fn cached(&self, key: ExperimentKey) -> Option<Arc<View>> {
        let mut cached = lock(&self.cached);
        let (view, used) = cached.get_mut(&key)?;
        *used = Instant::now();
        Some(view.clone())
    }

    /// Nothing if the experiment is deleted.
    pub async fn current(&self, key: ExperimentKey) -> Result<Option<Arc<View>>> {
        match self.store.experiment(key).await? {
            Some(row) => self.at(&row).await.map(Some),
            None => Ok(None),
        }
    }

    /// The view of that row, or a later one.
    pub async fn at(&self, row: &Experiment) -> Result<Arc<View>> {
        Ok(self.try_at(row).await??)
    }

    /// The inner error is the snapshot's, which folding again may mend.
    pub async fn try_at(&self, row: &Experiment) -> Result<Result<Arc<View>, DecodeError>> {
        let current = || self.cached(row.key).filter(|view| view.stamp == row.stamp);
        if let Some(view) = current() {
            return Ok(Ok(view));
        }
        let _loading = self.loading.lock().await;
        let gone = || Error::NotFound(format!("experiment {} has been deleted", row.id));
        let fixed = match self.cached(row.key) {
            Some(view) if view.stamp == row.stamp => return Ok(Ok(view)),
            Some(view) => view.fixed.clone(),
            None => {
                let bytes = self.store.plan(row.key).await?.ok_or_else(gone)?;
                let plan = blocking(move || Ok(Plan::decode(&bytes)?)).await?;
                let variants = Cache::with_weighter(USUAL_VARIANTS, MOST_CACHED_KINDS, ByKinds);
                Arc::new(Fixed { key: row.key, id: row.id.clone(), plan, variants })
            }
        };
        let snapshot = match self.store.snapshot(row.key).await {
            Err(StoreError::Damaged(cause)) => {
                return Ok(Err(DecodeError::Damaged { what: "snapshot", cause }));
            }
            read => read?.ok_or_else(gone)?,
        };
        if let Some(view) = self.cached(row.key).filter(|view| view.stamp == snapshot.stamp) {
            return Ok(Ok(view));
        }
        let (stamp, revision, known) = (snapshot.stamp, snapshot.revision, fixed.clone());
        let (state, notes) = match blocking(move || Ok(decode_snapshot(&known.plan, &snapshot.bytes))).await?
        {
            Ok((Decoded::State(state), notes)) => (state, notes),
            Ok((Decoded::Counted(counted), notes)) => {
                (count_again(&self.store, &fixed, counted).await?, notes)
            }
            Err(error) => return Ok(Err(error)),
        };
        Ok(Ok(self.put(View { fixed, stamp, revision, state, notes })))
    }

    /// Has the experiment's damaged or missing rows made again. Says whether there were any.
    pub async fn mend(&self, row: &Experiment) -> Result<bool> {
        // Whatever keeps the view from loading, the store finds for itself.
        let (revision, counts) = match self.at(row).await {
            Ok(view) => (view.revision, view.state.counts()),
            Err(_) => (row.revision, BTreeMap::new()),
        };
        let was_damaged = self.store.mend(row.key, revision, &counts).await?;
        if was_damaged {
            tracing::warn!("some of the experiment's rows were damaged, and are being made again");
        }
        Ok(was_damaged)
    }

    pub fn put(&self, view: View) -> Arc<View> {
        let view = Arc::new(view);
        lock(&self.cached).insert(view.fixed.key, (view.clone(), Instant::now()));
        view
    }

    pub fn drop_unused(&self) {
        lock(&self.cached).retain(|_, (_, used)| used.elapsed() < UNUSED_VIEWS_LAST);
    }
}
