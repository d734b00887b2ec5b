//! Work that takes results away. Each such transaction runs alone.

use std::collections::BTreeSet;

use crate::documents::SNAPSHOT;
use crate::experiments::call_off;
use crate::sql::{Mode, Session, values};
use crate::{ExperimentKey, Result, Store, TokenId, WorkerId, tokens};

impl Store {
    /// Shuts a token out, voids its results, and rewinds every experiment that used one.
    pub async fn quarantine(&self, token: TokenId, evidence: &str) -> Result<()> {
        let mut session = self.write(Mode::Alone).await?;
        quarantine(&mut session, token, evidence).await?;
        session.commit().await
    }

    /// Voids these workers' results in an experiment, and rewinds every experiment that used one.
    pub async fn void(&self, key: ExperimentKey, workers: &[WorkerId]) -> Result<()> {
        let mut session = self.write(Mode::Alone).await?;
        let mut users = BTreeSet::from([key]);
        for &worker in workers {
            let void = "UPDATE results SET voided = 1 WHERE worker = $2 \
                AND (experiment = $1 OR id IN (SELECT result FROM answers WHERE experiment = $1))";
            session.run(void, values![key, worker]).await?;
            let used_by = "SELECT DISTINCT a.experiment FROM results r CROSS JOIN answers a \
                WHERE r.worker = $1 AND r.voided = 1 AND a.result = r.id";
            users.extend(session.scalars::<ExperimentKey>(used_by, values![worker]).await?);
        }
        for user in users {
            rewind(&mut session, user).await?;
        }
        tidy_up(&mut session).await?;
        session.commit().await
    }

    /// Drops a revision's snapshot, so that the stored results are folded again.
    pub async fn rewind(&self, key: ExperimentKey, revision: u32) -> Result<()> {
        let mut session = self.write(Mode::Alone).await?;
        let current = session.scalar("SELECT revision FROM experiments WHERE key = $1", values![key]).await?;
        if current == Some(i64::from(revision)) {
            rewind(&mut session, key).await?;
        }
        session.commit().await
    }

    /// Removes an experiment, with the results and blobs that no other one uses.
    pub async fn delete(&self, key: ExperimentKey) -> Result<()> {
        let mut session = self.write(Mode::Alone).await?;
        session.run("DELETE FROM experiments WHERE key = $1", values![key]).await?;
        for table in ["documents", "experiment_blobs", "answers", "leases", "failures", "contributors"] {
            session.run(&format!("DELETE FROM {table} WHERE experiment = $1"), values![key]).await?;
        }
        session
            .script(
                "DELETE FROM results WHERE experiment NOT IN (SELECT key FROM experiments) \
                    AND NOT EXISTS (SELECT 1 FROM answers WHERE result = results.id); \
                DELETE FROM blobs WHERE hash NOT IN (SELECT hash FROM experiment_blobs)",
            )
            .await?;
        tidy_up(&mut session).await?;
        session.commit().await
    }
}

pub(crate) async fn quarantine(session: &mut Session, token: TokenId, evidence: &str) -> Result<()> {
    // A revoked token stays revoked, but its results are no less void.
    let shut_out = "UPDATE tokens SET state = CASE state WHEN 'active' THEN 'quarantined' ELSE state END, reason = $2, \
        audits_failed = audits_failed + 1 WHERE id = $1 AND state <> 'quarantined'";
    session.run(shut_out, values![token, evidence]).await?;
    tokens::announce_change(session).await?;
    let users = "SELECT DISTINCT a.experiment FROM results r CROSS JOIN answers a \
        WHERE r.token = $1 AND r.token > 0 AND a.result = r.id";
    for key in session.scalars(users, values![token]).await? {
        rewind(session, key).await?;
    }
    session
        .run("UPDATE results SET voided = 1 WHERE token = $1 AND token > 0 AND voided = 0", values![token])
        .await?;
    session.run("DELETE FROM opinions WHERE token = $1", values![token]).await?;
    session
        .run("UPDATE audits SET auditor = -1, worker = 0, expires_at = 0 WHERE auditor = $1", values![token])
        .await?;
    tidy_up(session).await
}

async fn rewind(session: &mut Session, key: ExperimentKey) -> Result<()> {
    let reset = "UPDATE experiments SET revision = revision + 1, stamp = stamp + 1, games = 0, nodes = 0, cpu_micros = 0, \
        reason = CASE state WHEN 'running' THEN '' ELSE reason END, brief = '', \
        finished_at = 0, advanced_at = {now}, state = CASE state WHEN 'finished' THEN 'running' ELSE state END WHERE key = $1";
    session.run(reset, values![key]).await?;
    session.run("DELETE FROM documents WHERE experiment = $1 AND kind = $2", values![key, SNAPSHOT]).await?;
    session.run("DELETE FROM answers WHERE experiment = $1", values![key]).await?;
    session.run("DELETE FROM contributors WHERE experiment = $1", values![key]).await?;
    call_off(session, key).await
}

/// Closes the audits of results that are gone. The new stamps stop any count that had read one.
pub(crate) async fn tidy_up(session: &mut Session) -> Result<()> {
    session
        .script(
            "DELETE FROM audits WHERE NOT EXISTS (SELECT 1 FROM results WHERE id = audits.result AND voided = 0); \
            DELETE FROM opinions WHERE audit NOT IN (SELECT id FROM audits); \
            UPDATE experiments SET stamp = stamp + 1 WHERE state <> 'finished'",
        )
        .await
}
