//! Group commits: many calls share one transaction.

use std::time::Duration;

use tokio::sync::{Mutex, mpsc, oneshot};
use tokio::time::{Instant, sleep_until};

use crate::{Error, Result};

const MOST_CALLS: usize = 1024;

struct Call<T, R> {
    items: Vec<T>,
    reply: oneshot::Sender<Result<Vec<R>>>,
}

pub struct Batcher<T, R> {
    sender: mpsc::Sender<Call<T, R>>,
    receiver: Mutex<mpsc::Receiver<Call<T, R>>>,
}

impl<T, R> Default for Batcher<T, R> {
    fn default() -> Self {
        let (sender, receiver) = mpsc::channel(MOST_CALLS);
        Batcher { sender, receiver: Mutex::new(receiver) }
    }
}

impl<T, R> Batcher<T, R> {
    /// Gives one answer for each item. A caller that leaves does not disturb the batch.
    pub async fn call(&self, items: Vec<T>) -> Result<Vec<R>> {
        if items.is_empty() {
            return Ok(Vec::new());
        }
        let (reply, answer) = oneshot::channel();
        self.sender.send(Call { items, reply }).await.map_err(|_| Error::stopping())?;
        answer.await.map_err(|_| Error::stopping())?
    }

    /// A lone caller is served at once. A crowd is served once a `period`, which makes batches large.
    pub async fn run<F: Future<Output = Result<Vec<R>>>>(
        &self,
        period: Duration,
        handle: impl Fn(Vec<T>) -> F,
    ) {
        let mut receiver = self.receiver.lock().await;
        let mut calls = Vec::new();
        while receiver.recv_many(&mut calls, MOST_CALLS).await > 0 {
            let (began, crowd) = (Instant::now(), calls.len());
            let sizes: Vec<usize> = calls.iter().map(|call| call.items.len()).collect();
            let items = calls.iter_mut().flat_map(|call| std::mem::take(&mut call.items)).collect();
            let mut answers = handle(items).await.map(Vec::into_iter);
            for (call, size) in calls.drain(..).zip(sizes) {
                let share = answers.as_mut().map(|answers| answers.take(size).collect());
                let _ = call.reply.send(share.map_err(|error| error.clone()));
            }
            if (2..MOST_CALLS).contains(&(crowd + receiver.len())) {
                sleep_until(began + period).await;
            }
        }
    }
}
