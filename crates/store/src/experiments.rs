use std::collections::{BTreeMap, BTreeSet};

use bismar_ticket::Hash;

use crate::documents::{self, PLAN, TEXT};
use crate::rows::{Lines, decode, from_row};
use crate::sql::{Mode, Session, values};
use crate::{ExperimentKey, Result, Stamp, Store, WorkerId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Running,
    Paused,
    Finished,
    Cancelled,
    Failed,
}

impl Status {
    const ALL: [Status; 5] =
        [Status::Running, Status::Paused, Status::Finished, Status::Cancelled, Status::Failed];

    pub fn name(self) -> &'static str {
        match self {
            Status::Running => "running",
            Status::Paused => "paused",
            Status::Finished => "finished",
            Status::Cancelled => "cancelled",
            Status::Failed => "failed",
        }
    }
}

#[derive(Default)]
pub struct NewExperiment {
    pub id: String,
    pub name: String,
    pub kind: String,
    pub signature: String,
    pub engines: BTreeSet<String>,
    pub threads: u32,
    pub submitter: String,
    pub brief: String,
    pub max_games: u64,
    pub plan: Vec<u8>,
    pub blobs: BTreeMap<Hash, Vec<u8>>,
    /// Its file as it was written. An empty one replaces none that is stored.
    pub text: String,
}

/// An experiment's row. Times are milliseconds since 1970.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Experiment {
    pub key: ExperimentKey,
    pub id: String,
    pub name: String,
    pub kind: String,
    pub signature: String,
    pub engines: BTreeSet<String>,
    /// The fewest that a worker needs for it.
    pub threads: u32,
    /// The name of a token, or nothing.
    pub submitter: String,
    /// What a list says of it. It is empty where that has yet to be worked out.
    pub brief: String,
    pub max_games: u64,
    pub status: Status,
    /// Why it failed, paused itself, or has yet to finish.
    pub reason: String,
    pub priority: i32,
    pub revision: u32,
    pub stamp: Stamp,
    pub totals: Totals,
    pub submitted_at: i64,
    /// Milliseconds since it last counted something, or was started.
    pub quiet_millis: i64,
    pub finished_at: i64,
    /// The release that finished it.
    pub finished_by: String,
}

/// Sums over the counted results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    pub games: u64,
    pub nodes: u64,
    pub cpu_micros: u64,
    pub active_millis: u64,
    pub games_per_hour: u64,
}

const COLUMNS: &str = "key, id, name, kind, signature, engines, max_games, state AS status, reason, priority, \
    revision, stamp, games, nodes, cpu_micros, active_millis, games_per_hour, submitted_at, \
    {now} - advanced_at AS quiet_millis, finished_at, finished_by";

decode!(Status, |it: String| Status::ALL
    .into_iter()
    .find(|status| status.name() == it)
    .ok_or("no such state")?);
from_row!(Totals { games: i64, nodes: i64, cpu_micros: i64, active_millis: i64, games_per_hour: i64 });
from_row!(Experiment {
    key, id, name, kind, signature, engines: Lines, max_games: i64, status, reason, priority: i64, revision: i64,
    stamp, threads: i64, submitter, brief, submitted_at, quiet_millis, finished_at, finished_by; totals
});

impl Store {
    /// Adds an experiment, unless one has its id. Either way its plan and blobs are stored, which mends damaged ones.
    pub async fn create(&self, new: NewExperiment) -> Result<ExperimentKey> {
        let plan = documents::compress(new.plan).await?;
        let text = if new.text.is_empty() { None } else { Some(documents::compress(new.text.into()).await?) };
        let mut session = self.write(Mode::Durable).await?;
        let insert = "INSERT INTO experiments (id, name, kind, signature, engines, max_games, stamp, cursors, \
            threads, submitter, brief, submitted_at, advanced_at) \
            VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, {now}, {now}) \
            ON CONFLICT (id) DO NOTHING RETURNING key";
        let row = values![
            &new.id,
            &new.name,
            &new.kind,
            &new.signature,
            &new.engines,
            new.max_games,
            Stamp::fresh(),
            vec![],
            new.threads,
            &new.submitter,
            &new.brief
        ];
        let key = match session.scalar(insert, row).await? {
            Some(key) => key,
            None => session.one("SELECT key FROM experiments WHERE id = $1", values![&new.id]).await?,
        };
        documents::put(&mut session, key, PLAN, 0, plan).await?;
        if let Some(text) = text {
            documents::put(&mut session, key, TEXT, 0, text).await?;
        }
        documents::add_blobs(&mut session, key, new.blobs).await?;
        session.commit().await.map(|()| key)
    }

    /// Newest first.
    pub async fn experiments(&self) -> Result<Vec<Experiment>> {
        self.read().await?.all(&self.select("ORDER BY key DESC"), values![]).await
    }

    /// Oldest first.
    pub async fn running(&self) -> Result<Vec<Experiment>> {
        self.read().await?.all(&self.select("WHERE state = 'running' ORDER BY key"), values![]).await
    }

    pub async fn experiment(&self, key: ExperimentKey) -> Result<Option<Experiment>> {
        self.read().await?.first(&self.select("WHERE key = $1"), values![key]).await
    }

    /// Up to two experiments whose ids begin with `prefix`.
    pub async fn find(&self, prefix: &str) -> Result<Vec<Experiment>> {
        let sql = self.select("WHERE substr(id, 1, length($1)) = $1 LIMIT 2");
        self.read().await?.all(&sql, values![prefix]).await
    }

    /// Those that have this name, in any letter case, newest first.
    pub async fn named(&self, name: &str) -> Result<Vec<Experiment>> {
        self.read()
            .await?
            .all(&self.select("WHERE lower(name) = lower($1) ORDER BY key DESC"), values![name])
            .await
    }

    fn select(&self, condition: &str) -> String {
        let of_format_3 = match self.format {
            3.. => "threads, submitter, brief",
            _ => "CAST(1 AS BIGINT) AS threads, '' AS submitter, '' AS brief",
        };
        format!("SELECT {COLUMNS}, {of_format_3} FROM experiments {condition}")
    }

    /// Keeps a brief that had to be worked out, unless the experiment has moved on or the store just reads.
    pub async fn keep_brief(&self, row: &Experiment, brief: &str) -> Result<()> {
        if self.writers.is_none() {
            return Ok(());
        }
        let mut session = self.write(Mode::Quick).await?;
        let sql = "UPDATE experiments SET brief = $3 WHERE key = $1 AND stamp = $2 AND brief = ''";
        session.run(sql, values![row.key, row.stamp, brief]).await?;
        session.commit().await
    }

    /// Changes the status if it is one of `from`, and says whether it was. A pause lets leased tickets
    /// come in; cancelling and failing call them off.
    pub async fn set_status(
        &self,
        key: ExperimentKey,
        from: &[Status],
        to: Status,
        reason: &str,
    ) -> Result<bool> {
        let mut session = self.write(Mode::Durable).await?;
        let status =
            session.scalar("SELECT state FROM experiments WHERE key = $1 {lock}", values![key]).await?;
        let allowed = status.is_some_and(|status| from.contains(&status));
        if allowed {
            let update = "UPDATE experiments SET state = $2, reason = $3, advanced_at = {now} WHERE key = $1";
            session.run(update, values![key, to.name(), reason]).await?;
            if matches!(to, Status::Cancelled | Status::Failed) {
                call_off(&mut session, key).await?;
            }
        }
        session.commit().await.map(|()| allowed)
    }

    pub async fn set_priority(&self, key: ExperimentKey, priority: i32) -> Result<()> {
        let mut session = self.write(Mode::Durable).await?;
        session.run("UPDATE experiments SET priority = $2 WHERE key = $1", values![key, priority]).await?;
        session.commit().await
    }

    /// Replaces what it asks of a worker, unless another coordinator has done so first.
    pub async fn set_engines(&self, row: &Experiment, engines: &BTreeSet<String>) -> Result<()> {
        let mut session = self.write(Mode::Durable).await?;
        let sql = "UPDATE experiments SET engines = $3, stamp = stamp + 1 WHERE key = $1 AND engines = $2";
        session.run(sql, values![row.key, &row.engines, engines]).await?;
        session.commit().await
    }

    /// Forgets all of an experiment's leases, so that its tickets are free at once.
    pub async fn free_leases(&self, key: ExperimentKey) -> Result<()> {
        let mut session = self.write(Mode::Quick).await?;
        call_off(&mut session, key).await?;
        session.run("UPDATE experiments SET advanced_at = {now} WHERE key = $1", values![key]).await?;
        session.commit().await
    }

    /// The workers that have a counted result in it. A name is empty once its worker is forgotten.
    pub async fn contributors_by_name(&self, key: ExperimentKey) -> Result<Vec<(WorkerId, String)>> {
        let sql = "SELECT c.worker, COALESCE(w.name, '') FROM contributors c LEFT JOIN workers w ON w.id = c.worker \
            WHERE c.experiment = $1 ORDER BY 2, 1";
        self.read().await?.all(sql, values![key]).await
    }

    /// How many workers have a counted result in it.
    pub async fn contributors(&self, key: ExperimentKey) -> Result<u64> {
        let sql = "SELECT COUNT(*) FROM contributors WHERE experiment = $1";
        Ok(self.read().await?.one::<i64>(sql, values![key]).await? as u64)
    }
}

/// Leasing then starts again from the count, and passes over the tickets that have results.
pub(crate) async fn call_off(session: &mut Session, key: ExperimentKey) -> Result<()> {
    session.run("UPDATE experiments SET cursors = $2 WHERE key = $1", values![key, vec![]]).await?;
    session.run("DELETE FROM leases WHERE experiment = $1", values![key]).await?;
    session.run("DELETE FROM failures WHERE experiment = $1", values![key]).await.map(drop)
}
