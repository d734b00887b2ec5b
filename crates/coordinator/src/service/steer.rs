//! Changing an experiment's course.

use bismar_experiment::Submission;
use bismar_proto::v1;
use bismar_store::Status::{self, Cancelled, Failed, Paused, Running};

use super::local::Local;
use super::summary::submitter;
use crate::view::worker_label;
use crate::{Error, Result, one_line};

impl Local {
    pub async fn pause(&self, id: &str) -> Result<v1::Experiment> {
        self.turn(id, &[Running], Paused, "paused").await
    }

    pub async fn resume(&self, id: &str) -> Result<v1::Experiment> {
        if let row @ bismar_store::Experiment { status: Failed, .. } = self.row(id).await? {
            self.views.mend(&row).await?;
        }
        self.turn(id, &[Paused, Cancelled, Failed], Running, "resumed").await
    }

    pub async fn cancel(&self, id: &str) -> Result<v1::Experiment> {
        self.turn(id, &[Running, Paused, Failed], Cancelled, "cancelled").await
    }

    pub async fn restart(&self, id: &str) -> Result<v1::Experiment> {
        let old = self.row(id).await?;
        let text = self.text(&old.id).await?.unwrap_or_default();
        let submission =
            Submission { plan: self.plan(&old.id).await?, blobs: self.blobs(&old.id).await?, text };
        let new = self.submit_as(submitter(&old).as_deref(), submission).await?;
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

    pub async fn void(&self, id: &str, worker: &str) -> Result<v1::Experiment> {
        let (row, worker) = (self.row(id).await?, worker.trim());
        let contributors = self.store.contributors_by_name(row.key).await?.into_iter();
        let meant = contributors.filter(|(id, name)| name == worker || worker_label(*id) == worker);
        let workers = Vec::from_iter(meant.map(|(id, _)| id));
        if workers.is_empty() {
            return Err(Error::NotFound(format!(
                "no worker `{}` has games in experiment {}: its report lists those that have",
                one_line(worker, 80),
                row.id
            )));
        }
        self.store.void(row.key, &workers).await?;
        let reason = "a worker's games have been dropped, and it waits for `bismar resume`";
        self.store.set_status(row.key, &[Status::Paused], Status::Paused, reason).await?;
        tracing::warn!(experiment = row.id, worker, "a worker's games are void");
        self.signals.experiment_changed();
        self.experiment(&row.id).await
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
