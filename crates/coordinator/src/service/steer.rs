//! Submitting experiments, and changing their course.

use bismar_engine::SIGNATURE;
use bismar_experiment::Submission;
use bismar_proto::v1;
use bismar_store::NewExperiment;
use bismar_store::Status::{self, Cancelled, Failed, Paused, Running};

use super::Local;
use crate::{Error, Result, blocking};

/// Of the plan's hash. Enough that no two meet by chance, and few enough to read out.
const ID_DIGITS: usize = 16;

impl Local {
    pub async fn submit(&self, submission: Submission) -> Result<v1::Experiment> {
        let new = blocking(move || checked(submission)).await?;
        let id = new.id.clone();
        let key = self.store.create(new).await?;
        self.store.set_status(key, &[Cancelled, Failed], Running, "").await?;
        tracing::info!(experiment = id, "submitted");
        self.signals.experiment_changed();
        self.experiment(&id).await
    }

    pub async fn pause(&self, id: &str) -> Result<v1::Experiment> {
        self.turn(id, &[Running], Paused, "paused").await
    }

    pub async fn resume(&self, id: &str) -> Result<v1::Experiment> {
        self.turn(id, &[Paused, Cancelled, Failed], Running, "resumed").await
    }

    pub async fn cancel(&self, id: &str) -> Result<v1::Experiment> {
        self.turn(id, &[Running, Paused, Failed], Cancelled, "cancelled").await
    }

    pub async fn restart(&self, id: &str) -> Result<v1::Experiment> {
        let old = self.row(id).await?;
        let new = self
            .submit(Submission { plan: self.plan(&old.id).await?, blobs: self.blobs(&old.id).await? })
            .await?;
        let key = self.row(&new.id).await?.key;
        if key == old.key {
            self.store.set_status(key, &[Paused], Running, "").await?;
        } else {
            self.store.set_priority(key, old.priority).await?;
            self.store.set_status(old.key, &[Running, Paused, Failed], Cancelled, "").await?;
        }
        self.signals.experiment_changed();
        self.experiment(&new.id).await
    }

    pub async fn set_priority(&self, id: &str, priority: i32) -> Result<v1::Experiment> {
        let row = self.row(id).await?;
        self.store.set_priority(row.key, priority).await?;
        self.signals.experiment_changed();
        self.experiment(&row.id).await
    }

    pub async fn delete(&self, id: &str) -> Result<v1::Experiment> {
        let row = self.row(id).await?;
        self.store.delete(row.key).await?;
        tracing::info!(experiment = row.id, "deleted");
        self.signals.experiment_changed();
        self.summarise(row).await
    }

    /// Asking for the state that it has already is no error, so that a call can be repeated.
    async fn turn(&self, id: &str, from: &[Status], to: Status, verb: &str) -> Result<v1::Experiment> {
        let row = self.row(id).await?;
        if self.store.set_status(row.key, from, to, "").await? {
            tracing::info!(experiment = row.id, "{verb}");
            self.signals.experiment_changed();
            return self.experiment(&row.id).await;
        }
        match self.row(&row.id).await? {
            row if row.status == to => self.summarise(row).await,
            row => Err(Error::Conflict(format!(
                "experiment {} cannot be {verb}: its state is {}",
                row.id,
                row.status.name()
            ))),
        }
    }
}

fn checked(Submission { plan, mut blobs }: Submission) -> Result<NewExperiment> {
    let plan = plan.with_signature(SIGNATURE);
    plan.validate(&blobs).map_err(|error| Error::Invalid(error.to_string()))?;
    let named = plan.blobs();
    blobs.retain(|hash, _| named.contains(hash));
    Ok(NewExperiment {
        id: format!("{:.ID_DIGITS$}", plan.id()),
        name: plan.name.clone(),
        kind: plan.kind().to_owned(),
        signature: plan.signature.clone(),
        engines: plan.outside_engines(),
        max_games: plan.max_games(),
        plan: plan.encode(),
        blobs,
    })
}
