use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;

use bismar_ticket::{Hash, StreamId};

use crate::rows::Digest;
use crate::sql::{Mode, Session, values};
use crate::{ExperimentKey, NewResult, Place, Result, ResultId, Store, TokenId, audits, damage};

/// The valid results of the tickets in `{rows}`. Without the subquery PostgreSQL reads the whole index, until
/// it has learnt that most results are valid.
pub(crate) const BY_TICKET: &str = "FROM ({rows}) AS v CROSS JOIN results \
    WHERE id = (SELECT r.id FROM results r WHERE r.ticket = column1 AND r.voided = 0)";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stored {
    New,
    /// The ticket had a result already, which stays.
    Repeated,
    /// The experiment is deleted, or the token has lost its standing.
    Refused,
}

impl Store {
    /// Stores a group of results durably, and ends their tickets' leases.
    pub async fn add_results(&self, results: &[NewResult]) -> Result<Vec<Stored>> {
        let mut session = self.write(Mode::Durable).await?;
        let revisions = revisions(&mut session, results).await?;
        let active = active_tokens(&mut session, results).await?;
        let admitted =
            |result: &NewResult| revisions.contains_key(&result.experiment) && active.contains(&result.token);

        // The first result of each ticket, in one order of locking.
        let firsts: BTreeMap<Hash, usize> = results
            .iter()
            .enumerate()
            .rev()
            .filter(|(_, result)| admitted(result))
            .map(|(index, result)| (result.ticket, index))
            .collect();
        let new = insert(&mut session, firsts.values().map(|&index| &results[index]).collect()).await?;
        let mut ids =
            known(&mut session, firsts.keys().copied().filter(|ticket| !new.contains_key(ticket)).collect())
                .await?;
        ids.extend(&new);

        let current = results
            .iter()
            .filter(|result| admitted(result) && revisions[&result.experiment] == i64::from(result.revision));
        let answers: Vec<_> =
            current.map(|result| (result.experiment, result.place, ids[&result.ticket])).collect();
        end_leases(&mut session, &answers).await?;
        answer(&mut session, answers).await?;

        let is_new = |index: usize| {
            new.contains_key(&results[index].ticket) && firsts[&results[index].ticket] == index
        };
        let fresh = (0..results.len())
            .filter(|&index| is_new(index))
            .map(|index| (&results[index], ids[&results[index].ticket]));
        audits::begin(&mut session, fresh.collect()).await?;
        session.commit().await?;

        let stored = |index: usize| match (admitted(&results[index]), is_new(index)) {
            (false, _) => Stored::Refused,
            (true, true) => Stored::New,
            (true, false) => Stored::Repeated,
        };
        Ok((0..results.len()).map(stored).collect())
    }

    /// The outputs of consecutive tickets. It stops at the first that has none.
    pub async fn outputs(
        &self,
        key: ExperimentKey,
        stream: StreamId,
        numbers: Range<u64>,
    ) -> Result<Vec<Vec<u8>>> {
        let sql = "SELECT a.stream, a.number, r.id, r.ticket, r.output FROM answers a CROSS JOIN results r WHERE r.id = a.result \
            AND a.experiment = $1 AND a.stream = $2 AND a.number >= $3 AND a.number < $4 ORDER BY a.number";
        let rows: Vec<damage::AnswerRow> =
            self.read().await?.all(sql, values![key, stream, numbers.start, numbers.end]).await?;
        let consecutive =
            rows.into_iter().zip(numbers).take_while(|(row, wanted)| row.place.number == *wanted);
        consecutive.map(|(row, _)| row.result.verified()).collect()
    }
}

async fn revisions(session: &mut Session, results: &[NewResult]) -> Result<HashMap<ExperimentKey, i64>> {
    let keys: BTreeSet<ExperimentKey> = results.iter().map(|result| result.experiment).collect();
    let sql = "SELECT key, revision FROM ({rows}) AS v CROSS JOIN experiments WHERE key = column1";
    Ok(session
        .all_for(sql, values![], keys.into_iter().map(|key| values![key]).collect())
        .await?
        .into_iter()
        .collect())
}

/// Asked again here, so that no result slips in behind its token's quarantine.
async fn active_tokens(session: &mut Session, results: &[NewResult]) -> Result<BTreeSet<TokenId>> {
    let tokens: BTreeSet<TokenId> =
        results.iter().map(|result| result.token).filter(|&token| token != TokenId::NONE).collect();
    let sql = "SELECT id FROM ({rows}) AS v CROSS JOIN tokens WHERE id = column1 AND state = 'active'";
    let active =
        session.all_for(sql, values![], tokens.into_iter().map(|token| values![token]).collect()).await?;
    Ok(active.into_iter().map(|(token,)| token).chain([TokenId::NONE]).collect())
}

async fn insert(session: &mut Session, results: Vec<&NewResult>) -> Result<HashMap<Hash, ResultId>> {
    let sql = "INSERT INTO results (ticket, experiment, token, worker, cpu_micros, output) {rows} \
        ON CONFLICT (ticket) WHERE voided = 0 DO NOTHING RETURNING ticket, id";
    let row = |new: &NewResult| {
        values![
            new.ticket,
            new.experiment,
            new.token,
            new.worker,
            new.cpu_micros,
            damage::with_checksum(new.ticket, &new.output)
        ]
    };
    session.all_for(sql, values![], results.into_iter().map(row).collect()).await.map(by_ticket)
}

async fn end_leases(session: &mut Session, answers: &[(ExperimentKey, Place, ResultId)]) -> Result<()> {
    let places: BTreeSet<(ExperimentKey, Place)> =
        answers.iter().map(|&(key, place, _)| (key, place)).collect();
    let sql = "DELETE FROM leases WHERE (experiment, stream, number) IN (SELECT column1, column2, column3 FROM ({rows}) AS v)";
    session
        .run_for(
            sql,
            values![],
            places.into_iter().map(|(key, place)| values![key, place.stream, place.number]).collect(),
        )
        .await
}

pub(crate) async fn known(session: &mut Session, tickets: Vec<Hash>) -> Result<HashMap<Hash, ResultId>> {
    let sql = format!("SELECT ticket, id {BY_TICKET}");
    session
        .all_for(&sql, values![], tickets.into_iter().map(|ticket| values![ticket]).collect())
        .await
        .map(by_ticket)
}

fn by_ticket(rows: Vec<(Digest, ResultId)>) -> HashMap<Hash, ResultId> {
    rows.into_iter().map(|(Digest(ticket), id)| (ticket, id)).collect()
}

pub(crate) async fn answer(
    session: &mut Session,
    mut answers: Vec<(ExperimentKey, Place, ResultId)>,
) -> Result<()> {
    answers.sort_unstable();
    let rows =
        answers.into_iter().map(|(key, place, result)| values![key, place.stream, place.number, result]);
    session.run_for("INSERT INTO answers {rows} ON CONFLICT DO NOTHING", values![], rows.collect()).await
}
