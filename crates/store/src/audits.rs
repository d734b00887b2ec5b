//! Results that another token must repeat, and what each token found.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::time::Duration;

use bismar_ticket::Hash;

use crate::rows::{Flag, from_row};
use crate::sql::{Mode, Session, values};
use crate::{AuditId, ExperimentKey, LAPSE, NewResult, Result, ResultId, Store, TokenId, WorkerId, voiding};

/// Every one of a new token's first tickets is audited.
pub const FIRST_AUDITS: u64 = 20;
/// An auditor may take this long, plus so many times what the audited worker took.
const LEAST_HOLD: Duration = Duration::from_secs(600);
const SLOWEST_AUDITOR: u32 = 20;

/// An audit that wants another opinion.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OpenAudit {
    pub id: AuditId,
    /// An experiment that uses the result.
    pub experiment: String,
    pub signature: String,
    pub leased: bool,
    /// The tokens that have had their say, the audited one among them.
    pub heard: BTreeSet<TokenId>,
}

#[derive(Clone, Copy)]
pub struct Opinion {
    pub audit: AuditId,
    pub token: TokenId,
    pub trusted: bool,
    /// The hash of the whole result, or none if the token failed to do the ticket.
    pub digest: Option<Hash>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Settlement {
    /// The audit is over, or is not with this token.
    NotAsked,
    /// No two tokens agree yet.
    Open,
    /// Two tokens agree, or a trusted one has spoken. Those that differ are now in quarantine.
    Settled { wrong: Vec<TokenId> },
}

struct AuditRow {
    id: AuditId,
    experiment: String,
    signature: String,
    leased: bool,
    heard: TokenId,
}

from_row!(AuditRow { id, experiment, signature, leased: Flag, heard });

impl Store {
    /// The oldest open audits of each token in each experiment: in that one, or else in all that are
    /// running or finished.
    pub async fn open_audits(&self, only: Option<ExperimentKey>) -> Result<Vec<OpenAudit>> {
        let sql = "SELECT id, experiment, signature, leased, o.token AS heard FROM (SELECT a.id, e.id AS experiment, e.signature, \
                CAST(CASE WHEN a.expires_at < {now} THEN 0 ELSE 1 END AS BIGINT) AS leased, \
                ROW_NUMBER() OVER (PARTITION BY a.token, e.key, a.expires_at < {now}, a.auditor ORDER BY a.id) AS rank \
                FROM audits a CROSS JOIN answers s CROSS JOIN experiments e WHERE s.result = a.result \
                AND e.key = s.experiment AND (e.key + 0 = $1 OR ($1 = 0 AND e.state IN ('running', 'finished')))) AS open \
            CROSS JOIN opinions o WHERE rank <= 256 AND o.audit = open.id";
        let rows: Vec<AuditRow> = self.read().await?.all(sql, values![only.unwrap_or_default()]).await?;
        let mut audits: BTreeMap<AuditId, OpenAudit> = BTreeMap::new();
        for AuditRow { id, experiment, signature, leased, heard } in rows {
            let audit = OpenAudit { id, experiment, signature, leased, heard: BTreeSet::new() };
            audits.entry(id).or_insert(audit).heard.insert(heard);
        }
        Ok(audits.into_values().collect())
    }

    /// The encoded ticket of an open audit.
    pub async fn audit_ticket(&self, audit: AuditId) -> Result<Option<Vec<u8>>> {
        self.read().await?.scalar("SELECT ticket FROM audits WHERE id = $1", values![audit]).await
    }

    /// Leases those audits that are still free, and returns their tickets.
    pub async fn lease_audits(
        &self,
        wanted: &[(AuditId, TokenId, WorkerId)],
    ) -> Result<BTreeMap<AuditId, Vec<u8>>> {
        let sql = "UPDATE audits SET auditor = column2, worker = column3, expires_at = {now} + $1, \
            held_until = {now} + $2 + (SELECT r.cpu_micros / 1000 * $3 FROM results r WHERE r.id = audits.result) \
            FROM ({rows}) AS v \
            WHERE id = column1 AND expires_at < {now} \
            AND NOT EXISTS (SELECT 1 FROM opinions o WHERE o.audit = column1 AND o.token = column2) RETURNING id, ticket";
        let mut session = self.write(Mode::Quick).await?;
        let rows = wanted.iter().map(|&(audit, token, worker)| values![audit, token, worker]).collect();
        let tickets = session.all_for(sql, values![LAPSE, LEAST_HOLD, SLOWEST_AUDITOR], rows).await?;
        session.commit().await.map(|()| tickets.into_iter().collect())
    }

    /// Renews audits' leases, or with `keep` false hands them back. Returns those that were held.
    pub async fn hold_audits(
        &self,
        leases: &[(AuditId, WorkerId)],
        keep: bool,
    ) -> Result<HashSet<(AuditId, WorkerId)>> {
        let sql = "UPDATE audits SET expires_at = CASE WHEN $2 = 1 AND {now} < held_until THEN {now} + $1 ELSE 0 END \
            WHERE (id, worker) IN (SELECT column1, column2 FROM ({rows}) AS v) RETURNING id, worker";
        let mut session = self.write(Mode::Quick).await?;
        let rows = leases.iter().map(|&(audit, worker)| values![audit, worker]).collect();
        let held = session.all_for(sql, values![LAPSE, keep], rows).await?;
        session.commit().await.map(|()| held.into_iter().collect())
    }

    /// Records what the audit's present holder found, and acts on it.
    pub async fn give_opinion(&self, opinion: Opinion) -> Result<Settlement> {
        // A quarantine needs the database to itself, and is rare: try without first.
        let mut mode = Mode::Durable;
        loop {
            let mut session = self.write(mode).await?;
            let Some(earlier) = earlier_opinions(&mut session, opinion).await? else {
                return session.commit().await.map(|()| Settlement::NotAsked);
            };
            let settlement = judge(&earlier, opinion);
            if mode == Mode::Alone
                || !matches!(&settlement, Settlement::Settled { wrong } if !wrong.is_empty())
            {
                apply(&mut session, opinion, &settlement).await?;
                return session.commit().await.map(|()| settlement);
            }
            session.commit().await?;
            mode = Mode::Alone;
        }
    }
}

/// Opens audits of the results that are chosen, or whose tokens are new.
pub(crate) async fn begin(session: &mut Session, results: Vec<(&NewResult, ResultId)>) -> Result<()> {
    let tokens: BTreeSet<TokenId> = results
        .iter()
        .filter(|(result, _)| result.sample.is_some())
        .map(|(result, _)| result.token)
        .collect();
    let sql = "SELECT id, sampled FROM ({rows}) AS v CROSS JOIN tokens WHERE id = column1";
    let before: Vec<(TokenId, i64)> =
        session.all_for(sql, values![], tokens.into_iter().map(|token| values![token]).collect()).await?;
    let mut sampled: BTreeMap<TokenId, i64> = before.iter().copied().collect();
    for (result, id) in results {
        let (Some(sample), Some(count)) = (&result.sample, sampled.get_mut(&result.token)) else { continue };
        if sample.chosen || *count < FIRST_AUDITS as i64 {
            *count += 1;
            let insert = "INSERT INTO audits (result, token, ticket) VALUES ($1, $2, $3) RETURNING id";
            let audit: AuditId =
                session.one(insert, values![id, result.token, sample.ticket.clone()]).await?;
            session
                .run(
                    "INSERT INTO opinions VALUES ($1, $2, $3)",
                    values![audit, result.token, Hash::of(&result.output)],
                )
                .await?;
        }
    }
    let before: BTreeMap<TokenId, i64> = before.into_iter().collect();
    for (token, count) in sampled.into_iter().filter(|(token, count)| *count > before[token]) {
        session
            .run(
                "UPDATE tokens SET sampled = sampled + $2 WHERE id = $1",
                values![token, count - before[&token]],
            )
            .await?;
    }
    Ok(())
}

async fn earlier_opinions(
    session: &mut Session,
    opinion: Opinion,
) -> Result<Option<Vec<(TokenId, Vec<u8>)>>> {
    let asked = "SELECT id FROM audits WHERE id = $1 AND auditor = $2 \
        AND NOT EXISTS (SELECT 1 FROM tokens WHERE id = $2 AND state <> 'active') {lock}";
    if session.scalar::<AuditId>(asked, values![opinion.audit, opinion.token]).await?.is_none() {
        return Ok(None);
    }
    let earlier: Vec<(TokenId, Vec<u8>)> =
        session.all("SELECT token, digest FROM opinions WHERE audit = $1", values![opinion.audit]).await?;
    Ok(earlier.iter().all(|(token, _)| *token != opinion.token).then_some(earlier))
}

fn judge(earlier: &[(TokenId, Vec<u8>)], opinion: Opinion) -> Settlement {
    let Some(truth) = opinion.digest else { return Settlement::Open };
    if !opinion.trusted && earlier.iter().all(|(_, digest)| *digest != truth.0) {
        return Settlement::Open;
    }
    let wrong = earlier.iter().filter(|(_, digest)| !digest.is_empty() && *digest != truth.0);
    Settlement::Settled { wrong: wrong.map(|(token, _)| *token).collect() }
}

async fn apply(session: &mut Session, opinion: Opinion, settlement: &Settlement) -> Result<()> {
    let audit = opinion.audit;
    let Settlement::Settled { wrong } = settlement else {
        let digest = opinion.digest.map(|digest| digest.0.to_vec()).unwrap_or_default();
        session
            .run("INSERT INTO opinions VALUES ($1, $2, $3)", values![audit, opinion.token, digest])
            .await?;
        return session
            .run("UPDATE audits SET worker = 0, expires_at = 0 WHERE id = $1", values![audit])
            .await
            .map(drop);
    };
    let audited: TokenId =
        session.one("DELETE FROM audits WHERE id = $1 RETURNING token", values![audit]).await?;
    session.run("DELETE FROM opinions WHERE audit = $1", values![audit]).await?;
    if !wrong.contains(&audited) {
        session
            .run("UPDATE tokens SET audits_passed = audits_passed + 1 WHERE id = $1", values![audited])
            .await?;
    }
    for &token in wrong {
        voiding::quarantine(session, token, "other workers got a different result from the same ticket")
            .await?;
    }
    Ok(())
}
