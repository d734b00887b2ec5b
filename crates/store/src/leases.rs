use std::collections::{BTreeMap, HashMap, HashSet};
use std::time::Duration;

use bismar_ticket::{Hash, StreamId};

use crate::rows::from_row;
use crate::sql::{Mode, Session, Value, values};
use crate::{
    ExperimentKey, LAPSE, Place, Result, ResultId, Stamp, Status, Store, StoreError, WorkerId, results,
};

/// For each open stream, the number of the first ticket that was never leased.
pub type Cursors = BTreeMap<StreamId, u64>;

/// A ticket of a known experiment in a worker's hands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Grant {
    pub place: Place,
    pub worker: WorkerId,
}

/// A lease.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Held {
    pub experiment: ExperimentKey,
    pub grant: Grant,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Failure {
    pub place: Place,
    /// Equal for failures that are no independent evidence.
    pub witness: i64,
}

from_row!(Grant { worker; place });
from_row!(Held { experiment; grant });
from_row!(Failure { witness; place });

/// The sole right to lease one running experiment's tickets, until [`Leasing::commit`].
pub struct Leasing {
    session: Session,
    key: ExperimentKey,
    pub stamp: Stamp,
    pub cursors: Cursors,
}

/// What one round of leasing did, besides moving the cursors.
#[derive(Default)]
pub struct Issue {
    /// Lapsed leases that were passed on, or are not needed.
    pub ended: Vec<Grant>,
    pub granted: Vec<Grant>,
    /// Tickets that had a result already.
    pub reused: Vec<(Place, ResultId)>,
}

const DELETE: &str = "DELETE FROM leases WHERE (experiment, stream, number, worker) IN \
    (SELECT column1, column2, column3, column4 FROM ({rows}) AS v)";

impl Store {
    /// Gives nothing unless that revision of the experiment is running.
    pub async fn begin_leasing(&self, key: ExperimentKey, revision: u32) -> Result<Option<Leasing>> {
        let mut session = self.write(Mode::Quick).await?;
        let sql =
            "SELECT stamp, cursors FROM experiments WHERE key = $1 AND revision = $2 AND state = $3 {lock}";
        match session.first::<(Stamp, Vec<u8>)>(sql, values![key, revision, Status::Running.name()]).await? {
            Some((stamp, cursors)) => {
                Ok(Some(Leasing { session, key, stamp, cursors: decode_cursors(&cursors)? }))
            }
            None => session.commit().await.map(|()| None),
        }
    }

    /// Returns those that are still held. A lapsed lease revives if nobody has taken it.
    pub async fn renew(&self, leases: Vec<Held>) -> Result<HashSet<Held>> {
        self.expire_in(leases, LAPSE.as_millis() as i64).await
    }

    /// Makes leases lapse at once, and returns those that were held.
    pub async fn release(&self, leases: Vec<Held>) -> Result<HashSet<Held>> {
        self.expire_in(leases, -1000).await
    }

    async fn expire_in(&self, mut leases: Vec<Held>, millis: i64) -> Result<HashSet<Held>> {
        // One order of locking, or coordinators would deadlock.
        leases.sort_unstable();
        let sql = "UPDATE leases SET expires_at = {now} + $1 WHERE (experiment, stream, number, worker) IN \
            (SELECT column1, column2, column3, column4 FROM ({rows}) AS v) RETURNING experiment, stream, number, worker";
        let mut session = self.write(Mode::Quick).await?;
        let held = session.all_for(sql, values![millis], leases.iter().map(Held::row).collect()).await?;
        session.commit().await.map(|()| held.into_iter().collect())
    }

    /// Releases a lease with blame, and returns the witnesses of all that ticket's failures. Gives
    /// nothing if the lease was not live, so a repeated report counts once.
    pub async fn fail(&self, lease: Held, witness: i64) -> Result<Vec<i64>> {
        let mut session = self.write(Mode::Quick).await?;
        let release = "UPDATE leases SET expires_at = 0 \
            WHERE experiment = $1 AND stream = $2 AND number = $3 AND worker = $4 AND expires_at > 0";
        let mut witnesses = Vec::new();
        if session.run(release, lease.row()).await? > 0 {
            let (key, place) = (lease.experiment, lease.grant.place);
            let insert = "INSERT INTO failures VALUES ($1, $2, $3, $4)";
            session.run(insert, values![key, place.stream, place.number, witness]).await?;
            let select = "SELECT witness FROM failures WHERE experiment = $1 AND stream = $2 AND number = $3";
            witnesses = session.scalars(select, values![key, place.stream, place.number]).await?;
        }
        session.commit().await.map(|()| witnesses)
    }
}

impl Leasing {
    /// Leases that have lapsed or were handed back, in ticket order.
    pub async fn lapsed(&mut self, limit: usize) -> Result<Vec<Grant>> {
        let sql = "SELECT stream, number, worker FROM leases WHERE experiment = $1 AND expires_at < {now} \
            ORDER BY stream, number LIMIT $2";
        self.session.all(sql, values![self.key, limit]).await
    }

    /// Takes each stream's next ticket to count, and how long that may take. Where a worker has had it
    /// for longer, returns the tickets of that lease which no second worker has, or has had for ten times
    /// as long: renewing for ever must not stop a stream.
    pub async fn stragglers(&mut self, heads: &[(Place, Duration)]) -> Result<Vec<Grant>> {
        let sql = "SELECT l.stream, l.number, l.worker FROM ({rows}) AS v CROSS JOIN leases h CROSS JOIN leases l \
            WHERE h.experiment = $1 AND h.stream = column1 AND h.number = column2 AND h.leased_at <= {now} - column3 \
            AND l.experiment = $1 AND l.stream = h.stream AND l.worker = h.worker AND l.leased_at <= h.leased_at \
            AND l.expires_at >= {now} AND NOT EXISTS (SELECT 1 FROM leases o WHERE o.experiment = $1 \
            AND o.stream = l.stream AND o.number = l.number AND o.worker <> l.worker \
            AND o.leased_at > {now} - 10 * column3) ORDER BY l.stream, l.number";
        let rows = heads.iter().map(|(place, patience)| values![place.stream, place.number, *patience]);
        self.session.all_for(sql, values![self.key], rows.collect()).await
    }

    pub async fn failures(&mut self) -> Result<Vec<Failure>> {
        self.session
            .all("SELECT stream, number, witness FROM failures WHERE experiment = $1", values![self.key])
            .await
    }

    /// Those of the tickets that have a valid result, from any experiment.
    pub async fn known(
        &mut self,
        tickets: impl IntoIterator<Item = Hash>,
    ) -> Result<HashMap<Hash, ResultId>> {
        results::known(&mut self.session, tickets.into_iter().collect()).await
    }

    pub async fn commit(mut self, issue: Issue) -> Result<()> {
        let (session, key) = (&mut self.session, self.key);
        if !(issue.granted.is_empty() && issue.reused.is_empty() && issue.ended.is_empty()) {
            save_cursors(session, key, &self.cursors).await?;
        }
        let ended = issue.ended.into_iter().map(|grant| Held { experiment: key, grant }.row());
        session.run_for(DELETE, values![], ended.collect()).await?;
        let insert = "INSERT INTO leases SELECT $1, column1, column2, column3, {now}, {now} + $2 FROM ({rows}) AS v \
            WHERE true ON CONFLICT (experiment, stream, number, worker) DO UPDATE SET expires_at = excluded.expires_at";
        let granted =
            issue.granted.iter().map(|grant| values![grant.place.stream, grant.place.number, grant.worker]);
        session.run_for(insert, values![key, LAPSE], granted.collect()).await?;
        results::answer(
            session,
            issue.reused.into_iter().map(|(place, result)| (key, place, result)).collect(),
        )
        .await?;
        self.session.commit().await
    }
}

impl Held {
    fn row(&self) -> Vec<Value> {
        values![self.experiment, self.grant.place.stream, self.grant.place.number, self.grant.worker]
    }
}

pub(crate) fn decode_cursors(bytes: &[u8]) -> Result<Cursors> {
    if bytes.is_empty() {
        return Ok(Cursors::new());
    }
    postcard::from_bytes(bytes)
        .map_err(|error| StoreError::Failed(format!("the cursors are damaged: {error}")))
}

pub(crate) async fn save_cursors(session: &mut Session, key: ExperimentKey, cursors: &Cursors) -> Result<()> {
    let bytes = postcard::to_stdvec(cursors).expect("a vector has room");
    session.run("UPDATE experiments SET cursors = $2 WHERE key = $1", values![key, bytes]).await.map(drop)
}
