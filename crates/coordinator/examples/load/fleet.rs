//! Workers that speak the real protocol, and sleep where real ones would play.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Result, ensure};
use bismar_game::Random;
use bismar_proto::{Client, Finished, MAX_WAIT, v1};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, sleep_until};
use tonic::Status;

use crate::records::Records;
use crate::server::{Server, unique_name};

/// As a real worker does.
const RENEWAL_PERIOD: Duration = Duration::from_millis(2500);
/// A signature that no experiment has.
const IDLE: &str = "idle";
const JOINING_PER_SECOND: f64 = 1500.0;

#[derive(Clone, Copy)]
pub struct Shape {
    pub workers: u32,
    pub idle: u32,
    pub threads: u32,
    pub game: Duration,
}

#[derive(Default)]
pub struct Log {
    pub leases: Vec<Duration>,
    pub uploads: Vec<Duration>,
    pub renewals: usize,
    pub lost: usize,
    pub failures: usize,
}

pub struct Fleet {
    /// Of each of its workers.
    pub name: String,
    tasks: JoinSet<()>,
    log: Arc<Mutex<Log>>,
}

struct Worker {
    client: Client,
    info: v1::Worker,
    game: Duration,
    records: Arc<[Vec<u8>]>,
    random: Random,
    log: Arc<Mutex<Log>>,
}

impl Shape {
    /// Workers join over a whole number of games, so that their calls are spread evenly.
    fn joining(&self) -> Duration {
        let least = (f64::from(self.workers + self.idle) / JOINING_PER_SECOND).max(2.0);
        self.game.mul_f64((least / self.game.as_secs_f64()).ceil())
    }

    pub fn warm_up(&self) -> Duration {
        self.joining() + self.game + Duration::from_secs(5)
    }
}

impl Fleet {
    pub fn start(
        servers: &[Server],
        token: &str,
        signature: &str,
        records: &Records,
        shape: Shape,
    ) -> Result<Fleet> {
        let name = unique_name()?;
        let mut fleet = Fleet { name, tasks: JoinSet::new(), log: Arc::default() };
        for index in 0..shape.workers + shape.idle {
            let signature = if index < shape.workers { signature } else { IDLE };
            let mut worker = Worker {
                client: servers[index as usize % servers.len()].client(token)?,
                info: identity(&fleet.name, index, signature, shape.threads),
                game: shape.game,
                records: records.encoded.clone(),
                random: Random::new(index.into()),
                log: fleet.log.clone(),
            };
            let joins = Instant::now() + shape.joining().mul_f64(worker.random.unit());
            fleet.tasks.spawn(worker.run(joins));
        }
        Ok(fleet)
    }

    pub fn take_log(&self) -> Log {
        std::mem::take(&mut self.log.lock().unwrap())
    }

    pub async fn stop(mut self) {
        self.tasks.shutdown().await;
        sleep(Duration::from_secs(2)).await;
    }
}

impl Worker {
    /// It keeps to its own timetable, as a worker does that has leased ahead.
    async fn run(mut self, mut due: Instant) {
        sleep_until(due).await;
        loop {
            if self.do_a_lease(&mut due).await.is_err() {
                self.log.lock().unwrap().failures += 1;
                sleep(Duration::from_secs(1)).await;
            }
        }
    }

    async fn do_a_lease(&mut self, due: &mut Instant) -> Result<(), Status> {
        let asked = Instant::now();
        let leases = lease(&self.client, &self.info).await?;
        if self.info.signature == IDLE {
            return Ok(());
        }
        self.log.lock().unwrap().leases.push(asked.elapsed());
        *due += self.game * leases.len() as u32 / self.info.threads;
        while Instant::now() + RENEWAL_PERIOD < *due {
            sleep(RENEWAL_PERIOD).await;
            let request = v1::RenewRequest { worker: Some(self.info.clone()), leases: leases.clone() };
            let lost = self.client.workers().renew(request).await?.into_inner().lost;
            let mut log = self.log.lock().unwrap();
            (log.renewals, log.lost) = (log.renewals + 1, log.lost + lost.len());
        }
        sleep_until(*due).await;

        let cpu_micros = self.game.as_micros() as u64;
        let result = |lease| Finished { lease, output: self.random.pick(&self.records).clone(), cpu_micros };
        let (results, sent): (Vec<Finished>, _) = (leases.into_iter().map(result).collect(), Instant::now());
        let receipts = self.client.upload(&self.info, &results).await?;
        if let Some(receipt) =
            receipts.iter().find(|receipt| receipt.disposition() != v1::Disposition::Stored)
        {
            return Err(Status::aborted(&receipt.reason));
        }
        self.log.lock().unwrap().uploads.push(sent.elapsed());
        Ok(())
    }
}

fn identity(name: &str, index: u32, signature: &str, threads: u32) -> v1::Worker {
    let (instance, name, signature) = (format!("{name} {index}"), name.to_owned(), signature.to_owned());
    v1::Worker { instance, name, signature, threads, ..v1::Worker::default() }
}

async fn lease(client: &Client, info: &v1::Worker) -> Result<Vec<Vec<u8>>, Status> {
    let request =
        v1::LeaseRequest { worker: Some(info.clone()), wanted: 0, wait_millis: MAX_WAIT.as_millis() as u32 };
    let assignments = client.workers().lease(request).await?.into_inner().assignments;
    Ok(assignments.into_iter().map(|assignment| assignment.lease).collect())
}

pub async fn first_lease(client: &Client, signature: &str) -> Result<()> {
    ensure!(!lease(client, &identity("restart", 0, signature, 1)).await?.is_empty(), "no ticket came");
    Ok(())
}
