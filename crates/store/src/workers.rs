//! Who is in the fleet. Nothing that decides a result depends on this table.

use std::collections::BTreeSet;
use std::time::Duration;

use crate::rows::{Flag, Lines, from_row};
use crate::sql::{Mode, values};
use crate::{Result, Store, TokenId, WorkerId};

/// A coordinator says when a worker has gone. If it has gone too, this much silence says so.
const PRESENCE: Duration = Duration::from_secs(50);
const MEMORY: Duration = Duration::from_secs(24 * 3600);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WorkerInfo {
    pub id: WorkerId,
    pub token: TokenId,
    pub name: String,
    pub signature: String,
    pub release: String,
    pub threads: u32,
    pub engines: BTreeSet<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Work {
    pub games: u64,
    pub nodes: u64,
    pub cpu_micros: u64,
}

/// News of a worker since the last that was stored.
#[derive(Clone)]
pub struct Sighting {
    pub info: WorkerInfo,
    pub ago: Duration,
    pub gone: bool,
    pub work: Work,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WorkerRow {
    pub info: WorkerInfo,
    pub seen_at: i64,
    pub connected: bool,
    pub work: Work,
}

/// Connected workers that are alike to the scheduler. Their token is active.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cohort {
    pub token: TokenId,
    pub trusted: bool,
    pub signature: String,
    pub engines: BTreeSet<String>,
    pub workers: u64,
    pub threads: u64,
    /// Of its largest worker.
    pub most_threads: u32,
}

from_row!(WorkerInfo { id, token, name, signature, release, threads: i64, engines: Lines });
from_row!(Work { games: i64, nodes: i64, cpu_micros: i64 });
from_row!(WorkerRow { seen_at, connected: Flag; info, work });
from_row!(Cohort {
    token,
    trusted: Flag,
    signature,
    engines: Lines,
    workers: i64,
    threads: i64,
    most_threads: i64
});

impl Store {
    pub async fn note_workers(&self, mut sightings: Vec<Sighting>) -> Result<()> {
        sightings.sort_unstable_by_key(|sighting| sighting.info.id);
        let sql = "INSERT INTO workers SELECT column1, column2, column3, column4, column5, column6, column7, \
            {now} - column8, column9, column10, column11, column12 FROM ({rows}) AS v WHERE true \
            ON CONFLICT (id) DO UPDATE SET games = workers.games + excluded.games, nodes = workers.nodes + excluded.nodes, \
            cpu_micros = workers.cpu_micros + excluded.cpu_micros, \
            gone = CASE WHEN excluded.seen_at < workers.seen_at THEN workers.gone ELSE excluded.gone END, \
            seen_at = CASE WHEN excluded.seen_at < workers.seen_at THEN workers.seen_at ELSE excluded.seen_at END";
        let row = |Sighting { info, ago, gone, work }| {
            values![
                info.id,
                info.token,
                &info.name,
                &info.signature,
                &info.release,
                info.threads,
                &info.engines,
                ago,
                gone,
                work.games,
                work.nodes,
                work.cpu_micros,
            ]
        };
        let mut session = self.write(Mode::Quick).await?;
        session.run_for(sql, values![], sightings.into_iter().map(row).collect()).await?;
        session.commit().await
    }

    pub async fn forget_old_workers(&self) -> Result<()> {
        let mut session = self.write(Mode::Quick).await?;
        session.run("DELETE FROM workers WHERE seen_at < {now} - $1", values![MEMORY]).await?;
        session.commit().await
    }

    /// Those that were heard from within a day, by name.
    pub async fn workers(&self) -> Result<Vec<WorkerRow>> {
        let sql = "SELECT id, token, name, signature, release, threads, engines, seen_at, \
            CAST(CASE WHEN gone = 0 AND seen_at > {now} - $1 THEN 1 ELSE 0 END AS BIGINT) AS connected, games, nodes, cpu_micros \
            FROM workers WHERE seen_at > {now} - $2 ORDER BY name, seen_at";
        self.read().await?.all(sql, values![PRESENCE, MEMORY]).await
    }

    pub async fn fleet(&self) -> Result<Vec<Cohort>> {
        let sql = "SELECT token, COALESCE(trusted, 1) AS trusted, signature, engines, workers, threads, most_threads \
            FROM (SELECT token, signature, engines, COUNT(*) AS workers, CAST(SUM(threads) AS BIGINT) AS threads, \
                MAX(threads) AS most_threads FROM workers WHERE gone = 0 AND seen_at > (SELECT {now} - $1) GROUP BY token, signature, engines) AS w \
            LEFT JOIN tokens ON id = token WHERE COALESCE(state, 'active') = 'active'";
        self.read().await?.all(sql, values![PRESENCE]).await
    }
}
