//! Finding the results that can be counted, and advancing a snapshot by compare-and-swap.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use bismar_ticket::{Hash, StreamId};

use crate::damage::ResultRow;
use crate::documents::{self, REPORT, SNAPSHOT};
use crate::experiments::call_off;
use crate::leases::{decode_cursors, save_cursors};
use crate::rows::{Digest, from_row};
use crate::sql::{Mode, Session, values};
use crate::{ExperimentKey, Place, Result, ResultId, Stamp, Store, Totals, WorkerId, results};

/// A stored result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    pub id: ResultId,
    /// The one that it was first played for.
    pub experiment: ExperimentKey,
    pub worker: WorkerId,
    pub cpu_micros: u64,
    pub output: Vec<u8>,
}

/// An answer as it is stored.
struct Unverified {
    ticket: Hash,
    answer: Answer,
}

struct Ready {
    place: Place,
    found: Unverified,
}

/// Tickets in a row that all have answers.
struct Run {
    head: Place,
    beyond: u64,
}

from_row!(Answer { id, experiment, worker, cpu_micros: i64, output });
from_row!(Unverified { ticket: Digest; answer });
from_row!(Ready { ; place, found });
from_row!(Run { beyond: i64; head });

impl Unverified {
    fn verified(self) -> Result<Answer> {
        let Unverified { ticket, answer } = self;
        Ok(Answer {
            output: ResultRow { id: answer.id, ticket, output: answer.output }.verified()?,
            ..answer
        })
    }
}

/// One step of an experiment's count.
#[derive(Default)]
pub struct Advance {
    pub snapshot: Vec<u8>,
    pub totals: Totals,
    pub brief: String,
    /// The most games that it can still come to.
    pub max_games: u64,
    /// Results that were found by their ticket's hash, and counted.
    pub reused: Vec<(Place, ResultId)>,
    /// Streams that have come to want fewer tickets, each with the first that it does not want.
    pub cut: Vec<Place>,
    pub contributors: BTreeSet<WorkerId>,
    pub blobs: BTreeMap<Hash, Vec<u8>>,
}

impl Store {
    /// Takes each stream's next ticket to count, and returns the results that follow it without a gap,
    /// in order. There are about `limit` at most.
    pub async fn ready(
        &self,
        key: ExperimentKey,
        heads: &[Place],
        limit: u64,
    ) -> Result<Vec<(Place, Answer)>> {
        let mut session = self.read().await?;
        let runs = "SELECT column1 AS stream, column2 AS number, COALESCE((SELECT a.number + 1 FROM answers a \
                WHERE a.experiment = $1 AND a.stream = column1 AND a.number >= column2 AND a.number < column2 + $2 \
                AND (SELECT n.number FROM answers n WHERE n.experiment = $1 AND n.stream = a.stream \
                    AND n.number = a.number + 1) IS NULL ORDER BY a.number LIMIT 1), column2 + $2) AS beyond \
            FROM ({rows}) AS v CROSS JOIN answers h WHERE h.experiment = $1 AND h.stream = column1 AND h.number = column2";
        let heads = heads.iter().map(|head| values![head.stream, head.number]).collect();
        let runs: Vec<Run> = session.all_for(runs, values![key, limit], heads).await?;

        let share = limit.div_ceil(runs.len().max(1) as u64);
        let fits = runs.iter().map(|run| run.beyond - run.head.number).sum::<u64>() <= limit;
        let range = |&Run { head, beyond }: &Run| {
            values![head.stream, head.number, if fits { beyond } else { beyond.min(head.number + share) }]
        };
        let read = "SELECT a.stream, a.number, r.ticket, r.id, r.experiment, r.worker, r.cpu_micros, r.output \
            FROM ({rows}) AS v CROSS JOIN answers a CROSS JOIN results r WHERE r.id = a.result \
            AND a.experiment = $1 AND a.stream = column1 AND a.number >= column2 AND a.number < column3";
        let mut ready: Vec<Ready> =
            session.all_for(read, values![key], runs.iter().map(range).collect()).await?;
        ready.sort_unstable_by_key(|ready| ready.place);
        ready.into_iter().map(|ready| Ok((ready.place, ready.found.verified()?))).collect()
    }

    /// The valid results of those tickets that have one, from any experiment. It discards any that is damaged.
    pub async fn answers_to(&self, tickets: Vec<Hash>) -> Result<HashMap<Hash, Answer>> {
        let sql = format!("SELECT ticket, id, experiment, worker, cpu_micros, output {}", results::BY_TICKET);
        let rows = tickets.into_iter().map(|ticket| values![ticket]).collect();
        let found: Vec<Unverified> = self.read().await?.all_for(&sql, values![], rows).await?;
        let (mut sound, mut damaged) = (HashMap::new(), Vec::new());
        for row in found {
            let (ticket, id) = (row.ticket, row.answer.id);
            match row.verified() {
                Ok(answer) => drop(sound.insert(ticket, answer)),
                Err(_) => damaged.push(id),
            }
        }
        self.discard(damaged).await.map(|()| sound)
    }

    /// Replaces the snapshot `from` of a running experiment. Returns the new stamp, or nothing if
    /// another coordinator, a voiding or a pause came first.
    pub async fn advance(&self, key: ExperimentKey, from: Stamp, step: Advance) -> Result<Option<Stamp>> {
        let snapshot = documents::compress(step.snapshot).await?;
        let (stamp, totals) = (Stamp::fresh(), step.totals);
        let mut session = self.write(Mode::Quick).await?;
        let swap = "UPDATE experiments SET stamp = $3, games = $4, nodes = $5, cpu_micros = $6, active_millis = $7, \
            games_per_hour = $8, max_games = $9, brief = $10, reason = '', advanced_at = {now} \
            WHERE key = $1 AND stamp = $2 AND state = 'running'";
        let row = values![
            key,
            from,
            stamp,
            totals.games,
            totals.nodes,
            totals.cpu_micros,
            totals.active_millis,
            totals.games_per_hour,
            step.max_games,
            &step.brief
        ];
        if session.run(swap, row).await? == 0 {
            return session.commit().await.map(|()| None);
        }
        documents::put(&mut session, key, SNAPSHOT, 0, snapshot).await?;
        documents::add_blobs(&mut session, key, step.blobs).await?;
        results::answer(
            &mut session,
            step.reused.into_iter().map(|(place, result)| (key, place, result)).collect(),
        )
        .await?;
        let contributors = step.contributors.into_iter().map(|worker| values![key, worker]).collect();
        session
            .run_for("INSERT INTO contributors {rows} ON CONFLICT DO NOTHING", values![], contributors)
            .await?;
        cut(&mut session, key, &step.cut).await?;
        session.commit().await.map(|()| Some(stamp))
    }

    /// Stores the report of the snapshot `from`, if that is still the running experiment's.
    pub async fn finish(
        &self,
        key: ExperimentKey,
        from: Stamp,
        report: Vec<u8>,
        brief: &str,
        release: &str,
    ) -> Result<bool> {
        let report = documents::compress(report).await?;
        let mut session = self.write(Mode::Durable).await?;
        let sql = "UPDATE experiments SET state = 'finished', reason = '', finished_at = {now}, finished_by = $3, \
            brief = $4 WHERE key = $1 AND stamp = $2 AND state = 'running' RETURNING revision";
        let revision: Option<i64> = session.scalar(sql, values![key, from, release, brief]).await?;
        if let Some(revision) = revision {
            documents::put(&mut session, key, REPORT, revision as u32, report).await?;
            call_off(&mut session, key).await?;
        }
        session.commit().await.map(|()| revision.is_some())
    }
}

/// Ends the leases from each place on, and moves the cursors back to match.
async fn cut(session: &mut Session, key: ExperimentKey, places: &[Place]) -> Result<()> {
    if places.is_empty() {
        return Ok(());
    }
    let bytes: Vec<u8> = session.one("SELECT cursors FROM experiments WHERE key = $1", values![key]).await?;
    let mut cursors = decode_cursors(&bytes)?;
    let mut overshot: Vec<(StreamId, u64)> = Vec::new();
    for place in places {
        if let Some(cursor) = cursors.get_mut(&place.stream).filter(|cursor| **cursor > place.number) {
            *cursor = place.number;
            overshot.push((place.stream, place.number));
        }
    }
    for (stream, number) in overshot {
        let sql = "DELETE FROM leases WHERE experiment = $1 AND stream = $2 AND number >= $3";
        session.run(sql, values![key, stream, number]).await?;
    }
    save_cursors(session, key, &cursors).await
}
