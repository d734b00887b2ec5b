//! Adds to a report what concerns the fleet.

use bismar_experiment::{Report, Status as Reported, Warning};
use bismar_store::{Experiment, OpenAudit, Status};

use super::local::Local;
use super::summary::submitter;
use crate::{Error, RELEASE, Result, blocking, builds};

impl Local {
    pub async fn report(&self, id: &str) -> Result<Report> {
        let row = self.row(id).await?;
        let mut report = match self.stored_report(&row).await? {
            Some(report) => report,
            None => self.views.at(&row).await?.report(&self.store).await?,
        };
        report.run.workers = self.store.contributors(row.key).await?;
        describe_run(&mut report, row.clone(), &self.store.open_audits(Some(row.key)).await?);
        Ok(report)
    }

    /// Only a finished experiment has one.
    pub async fn stored_report(&self, row: &Experiment) -> Result<Option<Report>> {
        if row.status != Status::Finished {
            return Ok(None);
        }
        let json = self.store.report(row.key, row.revision).await?;
        blocking(move || json.map(|json| parse("report", &json)).transpose()).await
    }
}

pub fn parse<T: serde::de::DeserializeOwned>(what: &str, json: &[u8]) -> Result<T> {
    serde_json::from_slice(json).map_err(|error| {
        Error::Internal(format!("cannot read the {what}, which may be a newer release's: {error}"))
    })
}

fn describe_run(report: &mut Report, row: Experiment, audits: &[OpenAudit]) {
    report.state = match row.status {
        Status::Running => Reported::Running,
        Status::Paused => Reported::Paused,
        Status::Finished => Reported::Finished,
        Status::Cancelled => Reported::Cancelled,
        Status::Failed => Reported::Failed,
    };
    let run = &mut report.run;
    run.outside_engines.extend(builds::described(&row.engines));
    (run.submitted_at, run.submitter) = (row.submitted_at / 1000, submitter(&row));
    run.id = row.id;
    run.release = if row.status == Status::Finished { row.finished_by } else { RELEASE.to_owned() };
    run.seconds = row.totals.active_millis as f64 / 1e3;
    run.cpu_seconds = row.totals.cpu_micros as f64 / 1e6;
    run.nodes = row.totals.nodes;
    run.audited = audits.is_empty() && report.plan.is_reproducible();
    run.revision = row.revision;

    let mut warn =
        |holds: bool, code, text: &str| run.warnings.extend(holds.then(|| Warning::new(code, text)));
    warn(
        row.status == Status::Finished && !audits.is_empty(),
        "unaudited",
        "Some results of untrusted workers have yet to be confirmed under another token. If one proves wrong, \
         this report will be revised.",
    );
    warn(
        row.revision > 0,
        "revised",
        "It was counted again from the start, without any results that had been voided.",
    );
    warn(
        matches!(row.status, Status::Failed | Status::Paused) && !row.reason.is_empty(),
        row.status.name(),
        &row.reason,
    );
}
