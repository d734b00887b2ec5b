use std::sync::atomic::{AtomicBool, Ordering};

use tonic_health::ServingStatus;
use tonic_health::server::HealthReporter;

/// Whether the database answers.
#[derive(Default)]
pub struct Health {
    pub reporter: HealthReporter,
    ailing: AtomicBool,
}

impl Health {
    pub fn is_good(&self) -> bool {
        !self.ailing.load(Ordering::Relaxed)
    }

    pub async fn set(&self, good: bool) {
        if self.ailing.swap(!good, Ordering::Relaxed) == good {
            let status = if good { ServingStatus::Serving } else { ServingStatus::NotServing };
            self.reporter.set_service_status("", status).await;
        }
    }
}
