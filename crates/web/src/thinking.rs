//! Bounds the engine's work for the site's visitors, so that it cannot starve the fleet.

use std::sync::Arc;

use axum::http::StatusCode;
use tokio::sync::Semaphore;

use crate::Failure;
use crate::stored::blocking;

/// More requests than this are turned away while the one thread is busy.
const MAX_WAITING: usize = 16;

pub struct Thinking {
    thread: Arc<Semaphore>,
    queue: Semaphore,
}

impl Default for Thinking {
    fn default() -> Self {
        Thinking { thread: Arc::new(Semaphore::new(1)), queue: Semaphore::new(MAX_WAITING) }
    }
}

impl Thinking {
    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Failure> {
        let busy = |_| Failure::new(StatusCode::TOO_MANY_REQUESTS, "The engine is busy. Try again soon.");
        let _place = self.queue.try_acquire().map_err(busy)?;
        // The work keeps the thread's permit, since it goes on when its request is dropped.
        let turn = self.thread.clone().acquire_owned().await;
        Ok(blocking(move || (work(), turn).0).await)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;

    #[tokio::test]
    async fn one_job_runs_at_a_time_even_if_its_request_is_dropped_and_a_long_queue_is_turned_away() {
        let (thinking, (release, held)) = (Arc::new(Thinking::default()), mpsc::channel::<()>());
        let (own, (begun, has_begun)) = (thinking.clone(), tokio::sync::oneshot::channel());
        let dropped = tokio::spawn(async move { own.run(move || (begun.send(()), held.recv())).await });
        has_begun.await.unwrap();
        dropped.abort();
        assert!(dropped.await.is_err() && thinking.thread.available_permits() == 0);

        let waiting = [(); MAX_WAITING].map(|()| thinking.clone());
        let waiting = waiting.map(|own| tokio::spawn(async move { own.run(|| ()).await.is_ok() }));
        while thinking.queue.available_permits() > 0 {
            tokio::task::yield_now().await;
        }
        assert!(thinking.run(|| ()).await.is_err());
        release.send(()).unwrap();
        for job in waiting {
            assert!(job.await.unwrap());
        }
    }
}
