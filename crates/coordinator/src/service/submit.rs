//! A plan becomes an experiment: a new one, or the one that it was before.

use std::time::Duration;

use bismar_engine::SIGNATURE;
use bismar_experiment::{Brief, Submission};
use bismar_proto::{LOCAL_CALLER, v1};
use bismar_store::Status::{Cancelled, Failed, Running};
use bismar_store::{Experiment, NewExperiment};
use bismar_ticket::Hash;

use super::local::Local;
use crate::builds::{self, Engines};
use crate::view::encode_brief;
use crate::{Error, Result, blocking};

/// Of the plan's hash. Enough that no two meet by chance, and few enough to read out.
const ID_DIGITS: usize = 16;
/// A worker whose engine was replaced just now has said so within this time.
const NEWS_OF_A_BUILD: Duration = Duration::from_secs(1);

impl Local {
    pub async fn submit(&self, submission: Submission) -> Result<v1::Experiment> {
        self.submit_as(None, submission).await
    }

    /// `submitter` is the name of a token.
    pub async fn submit_as(&self, submitter: Option<&str>, submission: Submission) -> Result<v1::Experiment> {
        let submitter = submitter.map(str::to_owned);
        let new = blocking(move || checked(submission, submitter)).await?;
        let stored = self.store.find(&new.id).await?.pop();
        if builds::names(&new.engines).next().is_none() || stored.is_none() {
            return self.start(new, stored, &[]).await;
        }
        tokio::time::sleep(NEWS_OF_A_BUILD).await;
        let fleet = self.store.fleet().await?.into_iter().filter(|cohort| cohort.signature == SIGNATURE);
        self.start(new, stored, &Vec::from_iter(fleet.map(|cohort| cohort.engines))).await
    }

    /// For a process whose own worker has these `engines`.
    pub async fn submit_for(&self, submission: Submission, engines: Engines) -> Result<v1::Experiment> {
        let new = blocking(move || checked(submission, None)).await?;
        let stored = self.store.find(&new.id).await?.pop();
        self.start(new, stored, &[engines]).await
    }

    /// `stored` is the experiment that has the new one's id already.
    async fn start(
        &self,
        mut new: NewExperiment,
        mut stored: Option<Experiment>,
        offers: &[Engines],
    ) -> Result<v1::Experiment> {
        // Each further build of an outside engine gets the next of a chain of ids, and so results of its own.
        while stored.as_ref().is_some_and(|row| !builds::is_current(row, offers)) {
            new.id = format!("{:.ID_DIGITS$}", Hash::of(new.id.as_bytes()));
            stored = self.store.find(&new.id).await?.pop();
        }
        let id = new.id.clone();
        self.store.create(new).await?;
        if let Some(row) = stored {
            self.views.mend(&row).await?;
            self.store.set_status(row.key, &[Cancelled, Failed], Running, "").await?;
        }
        tracing::info!(experiment = id, "submitted");
        self.signals.experiment_changed();
        self.experiment(&id).await
    }
}

fn checked(
    Submission { plan, mut blobs, text }: Submission,
    submitter: Option<String>,
) -> Result<NewExperiment> {
    let plan = plan.with_signature(SIGNATURE);
    plan.validate(&blobs).map_err(|error| Error::Invalid(error.to_string()))?;
    let named = plan.blobs();
    blobs.retain(|hash, _| named.contains(hash));
    let (mut id, mut engines) = (plan.id(), plan.outside_engines());
    if plan.sent_files().next().is_some() {
        // Which workers may play it depends on who sent it, so another sender gets another experiment.
        let sender = submitter.as_deref().unwrap_or(LOCAL_CALLER);
        id = id.chain(sender.as_bytes());
        engines.insert(builds::sent_by(sender));
    }
    Ok(NewExperiment {
        id: format!("{id:.ID_DIGITS$}"),
        name: plan.name.clone(),
        kind: plan.kind().to_owned(),
        signature: plan.signature.clone(),
        engines,
        threads: plan.threads(),
        submitter: submitter.unwrap_or_default(),
        brief: encode_brief(&Brief::unfinished(&plan, None)),
        max_games: plan.max_games(),
        plan: plan.encode(),
        blobs,
        text,
    })
}
