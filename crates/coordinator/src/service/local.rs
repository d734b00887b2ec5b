//! Reading from the database.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use bismar_experiment::{Brief, Plan, Progress};
use bismar_proto::v1;
use bismar_store::{Experiment, Status, Store};
use bismar_ticket::Hash;
use futures_util::stream::{self, BoxStream};
use futures_util::{StreamExt, TryStreamExt};
use tokio::time::{Instant, timeout_at};

use super::summary::{Circumstances, summary, worker_record};
use crate::signals::Signals;
use crate::view::{Views, encode_brief};
use crate::{Error, Result, blocking, one_line};

const PAGE: u64 = 512;
const MOST_NAME_CHARS: usize = 256;
const MOST_IDS_SHOWN: usize = 5;
/// Another coordinator's changes are seen only by looking.
const WAIT_POLL: Duration = Duration::from_millis(500);

pub struct Local {
    pub store: Store,
    pub views: Arc<Views>,
    pub signals: Arc<Signals>,
}

impl Local {
    pub fn new(store: Store) -> Self {
        Local { views: Arc::new(Views::new(store.clone())), store, signals: Arc::default() }
    }

    /// By its id, its name, or the beginning of its id.
    pub async fn row(&self, id: &str) -> Result<Experiment> {
        let asked = one_line(id.trim(), MOST_NAME_CHARS);
        let id = asked.to_ascii_lowercase();
        let mut found = if id.is_empty() { Vec::new() } else { self.store.find(&id).await? };
        if !id.is_empty() && found.iter().all(|row| row.id != id) {
            let mut named = self.store.named(&asked).await?;
            if named.len() > 1 {
                let ids =
                    Vec::from_iter(named.iter().take(MOST_IDS_SHOWN).map(|row| row.id.as_str())).join(", ");
                let count = named.len();
                return Err(Error::Invalid(format!(
                    "{count} experiments are named `{asked}`: give an id. The newest are {ids}"
                )));
            }
            found = named.pop().map_or(found, |row| vec![row]);
        }
        match found.pop() {
            Some(row) if found.is_empty() => Ok(row),
            Some(_) => {
                Err(Error::Invalid(format!("several experiments' ids begin with `{id}`: give more of it")))
            }
            None => Err(Error::NotFound(format!(
                "there is no experiment `{asked}`: `bismar list` shows their ids and names"
            ))),
        }
    }

    pub async fn list(&self) -> Result<Vec<v1::Experiment>> {
        let (circumstances, mut all) = (self.circumstances().await?, Vec::new());
        for row in self.store.experiments().await? {
            all.push(summary(self.brief(&row).await, row, &circumstances));
        }
        Ok(all)
    }

    /// An experiment that is damaged must still be listed.
    async fn brief(&self, row: &Experiment) -> Brief {
        match serde_json::from_str(&row.brief) {
            Ok(brief) => brief,
            Err(_) => self.work_out_brief(row).await.unwrap_or_default(),
        }
    }

    /// For an experiment of an older release, or one that was rewound.
    async fn work_out_brief(&self, row: &Experiment) -> Result<Brief> {
        let brief = match self.stored_report(row).await? {
            Some(report) => blocking(move || Ok(Brief::finished(&report))).await?,
            None => Brief::unfinished(&self.plan(&row.id).await?, None),
        };
        let _ = self.store.keep_brief(row, &encode_brief(&brief)).await;
        Ok(brief)
    }

    async fn circumstances(&self) -> Result<Circumstances> {
        let (fleet, running) = (self.store.fleet().await?, self.store.running().await?);
        Ok(Circumstances { fleet, running, disk_is_full: self.signals.disk_is_full() })
    }

    pub async fn experiment(&self, id: &str) -> Result<v1::Experiment> {
        self.summarise(self.row(id).await?).await
    }

    pub async fn summarise(&self, row: Experiment) -> Result<v1::Experiment> {
        let is_running = row.status == Status::Running;
        Ok(summary(
            self.brief(&row).await,
            row,
            &if is_running { self.circumstances().await? } else { Circumstances::default() },
        ))
    }

    pub async fn wait(&self, id: &str, at_most: Duration) -> Result<v1::Experiment> {
        let (began, mut changes) = (Instant::now(), self.signals.changed.subscribe());
        loop {
            let row = self.row(id).await?;
            let left = at_most.saturating_sub(began.elapsed());
            if row.status != Status::Running || left.is_zero() {
                return self.summarise(row).await;
            }
            let _ = timeout_at(Instant::now() + left.min(WAIT_POLL), changes.changed()).await;
        }
    }

    pub async fn progress(&self, id: &str) -> Result<Progress> {
        let view = self.views.at(&self.row(id).await?).await?;
        blocking(move || Ok(view.state.progress(&view.fixed.plan))).await
    }

    pub async fn encoded_plan(&self, row: &Experiment) -> Result<Vec<u8>> {
        self.store
            .plan(row.key)
            .await?
            .ok_or_else(|| Error::NotFound(format!("experiment {} has been deleted", row.id)))
    }

    pub async fn plan(&self, id: &str) -> Result<Plan> {
        let bytes = self.encoded_plan(&self.row(id).await?).await?;
        blocking(move || Ok(Plan::decode(&bytes)?)).await
    }

    pub async fn text(&self, id: &str) -> Result<Option<String>> {
        Ok(self.store.text(self.row(id).await?.key).await?)
    }

    pub async fn blob(&self, hash: Hash) -> Result<Vec<u8>> {
        self.store.blob(hash).await?.ok_or_else(|| Error::NotFound(format!("there is no blob {hash}")))
    }

    pub async fn blobs(&self, id: &str) -> Result<BTreeMap<Hash, Vec<u8>>> {
        let mut blobs = BTreeMap::new();
        for hash in self.store.blobs_of(self.row(id).await?.key).await? {
            blobs.insert(hash, self.blob(hash).await?);
        }
        Ok(blobs)
    }

    pub async fn workers(&self) -> Result<Vec<v1::WorkerRecord>> {
        let tokens: BTreeMap<_, _> =
            self.store.tokens().await?.into_iter().map(|token| (token.id, token)).collect();
        let workers = self.store.workers().await?.into_iter();
        Ok(workers
            .map(|worker| (tokens.get(&worker.info.token), worker))
            .map(|(token, worker)| worker_record(worker, token))
            .collect())
    }

    /// Pages of encoded results. Each is a query of its own, so a slow reader holds nothing back.
    pub fn results(self: Arc<Self>, range: v1::ResultRange) -> BoxStream<'static, Result<Vec<Vec<u8>>>> {
        let pages = async move {
            let row = Arc::new(self.row(&range.experiment).await?);
            let end = range.first.saturating_add(range.count);
            Ok::<_, Error>(stream::try_unfold(range.first, move |first| {
                let (local, row) = (self.clone(), row.clone());
                async move {
                    let last = end.min(first.saturating_add(PAGE));
                    Ok(if first < last {
                        Some((local.page(&row, range.stream, first..last).await?, last))
                    } else {
                        None
                    })
                }
            }))
        };
        stream::once(pages).try_flatten().boxed()
    }

    async fn page(
        &self,
        row: &Experiment,
        stream: u32,
        numbers: std::ops::Range<u64>,
    ) -> Result<Vec<Vec<u8>>> {
        let page = self.store.outputs(row.key, stream, numbers.clone()).await?;
        if self.store.experiment(row.key).await?.is_none_or(|now| now.revision != row.revision) {
            return Err(Error::Unavailable(format!(
                "experiment {} was rewound or deleted while it was read",
                row.id
            )));
        }
        match numbers.start.saturating_add(page.len() as u64) {
            missing if missing < numbers.end => {
                Err(Error::NotFound(format!("stream {stream} has no result for ticket {missing}")))
            }
            _ => Ok(page),
        }
    }
}
