//! The threads that do tickets.

use std::any::Any;
use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use bismar_proto::{Finished, v1};
use bismar_ticket::{GameRecord, Job, Output, Ticket, Timing};
use cpu_time::ThreadTime;
use rayon::{ThreadPool, ThreadPoolBuildError};

use crate::host::TaskHost;
use crate::queue::Task;
use crate::threads::thread_pool;
use crate::worker::Worker;

/// Keeps a thread from racing through tickets that all fail at once.
const REST_AFTER_FAILURE: Duration = Duration::from_millis(200);

pub struct Players {
    worker: Arc<Worker>,
    pool: ThreadPool,
}

impl Players {
    pub fn start(worker: Arc<Worker>) -> Result<Self, ThreadPoolBuildError> {
        Ok(Players { pool: thread_pool(worker.settings.threads, "player")?, worker })
    }

    /// Queues the assignments, and says how many were new.
    pub fn take(&self, assignments: Vec<v1::Assignment>) -> usize {
        // All are in the queue before the first can end, which would otherwise seem to be the last.
        let tasks: Vec<Arc<Task>> =
            assignments.into_iter().filter_map(|one| self.worker.queue.accept(one)).collect();
        let count = tasks.len();
        if count > 0 {
            tracing::debug!(tickets = count, "leased");
        }
        for task in tasks {
            let worker = self.worker.clone();
            self.pool.spawn_fifo(move || attend(&worker, &task));
        }
        count
    }
}

fn attend(worker: &Worker, task: &Arc<Task>) {
    if !worker.queue.begin(task) {
        return;
    }
    let started = Instant::now();
    let host = TaskHost { worker, task };
    let played =
        catch_unwind(AssertUnwindSafe(|| play(&host))).unwrap_or_else(|panic| Err(describe(&*panic)));
    match played {
        Ok((output, cpu)) => {
            let lease = task.assignment.lease.clone();
            let finished = Finished { lease, output: output.encode(), cpu_micros: cpu.as_micros() as u64 };
            worker.queue.end(task, Some(finished), started.elapsed());
        }
        Err(_) if task.is_abandoned() => worker.queue.end(task, None, started.elapsed()),
        Err(reason) => {
            tracing::error!(experiment = task.assignment.experiment, "a ticket failed: {reason}");
            std::thread::sleep(REST_AFTER_FAILURE);
            // Out of the queue first, since the coordinator may hand it straight back.
            worker.queue.end(task, None, started.elapsed());
            host.report_failure(reason);
        }
    }
}

/// The result, and the CPU time that it took.
fn play(host: &TaskHost) -> Result<(Output, Duration), String> {
    let ticket = Ticket::decode(&host.task.assignment.ticket).map_err(|error| error.to_string())?;
    let _threads = host.take_threads(ticket.threads()).map_err(|error| error.to_string())?;
    let run = || (host.worker.settings.play)(&ticket, host).map_err(|error| error.to_string());
    if matches!(ticket.job, Job::Fit(_) | Job::Prove(_)) {
        return with_helpers(host.worker.settings.threads, run);
    }
    let cpu = ThreadTime::now();
    let output = run()?;
    let engines = output.games().iter().filter_map(GameRecord::timing).map(Timing::cpu_micros).sum();
    Ok((output, cpu.elapsed() + Duration::from_micros(engines)))
}

/// Does work that forks in a pool of its own, and gives that pool's CPU time.
///
/// A player that waited in rayon's way, even for another pool, would take up a further ticket meanwhile, and might
/// then wait for the threads that it holds itself. So a plain thread does the waiting.
fn with_helpers<T: Send>(
    threads: NonZeroUsize,
    work: impl FnOnce() -> Result<T, String> + Send,
) -> Result<(T, Duration), String> {
    let helpers = thread_pool(threads, "helper").map_err(|error| error.to_string())?;
    let timed = || {
        let done = helpers.install(work)?;
        Ok((done, helpers.broadcast(|_| ThreadTime::now().as_duration()).into_iter().sum()))
    };
    std::thread::scope(|scope| scope.spawn(timed).join()).unwrap_or_else(|panic| resume_unwind(panic))
}

fn describe(panic: &(dyn Any + Send)) -> String {
    let message =
        panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    format!("the worker panicked: {}", message.unwrap_or("no message"))
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc::channel;

    use super::*;

    #[test]
    fn a_player_takes_up_no_other_ticket_while_its_helpers_work() {
        let players = thread_pool(NonZeroUsize::MIN, "player").unwrap();
        let (began, news) = channel();
        let waited = players.install(|| {
            players.spawn_fifo(move || _ = began.send(()));
            with_helpers(NonZeroUsize::MIN, move || Ok(news.recv_timeout(Duration::from_millis(200))))
        });
        assert!(waited.unwrap().0.is_err());
    }
}
