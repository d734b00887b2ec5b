use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Arc;

use bismar_arena::{Host, HostError};
use bismar_proto::v1::{self, Assignment, Disposition};
use bismar_proto::{Client, Finished};
use bismar_ticket::{Hash, Job, Output, Range, StreamId, Ticket};
use futures_util::TryStreamExt;
use tonic::Status;

use crate::rig::eventually;

#[derive(Default)]
pub struct Supplies {
    pub blobs: BTreeMap<Hash, Vec<u8>>,
    pub results: BTreeMap<StreamId, Vec<Output>>,
}

impl Host for Supplies {
    fn blob(&self, id: Hash) -> Result<Arc<[u8]>, HostError> {
        Ok(self.blobs[&id].as_slice().into())
    }

    fn read(&self, range: &Range, visit: &mut dyn FnMut(Output)) -> Result<(), HostError> {
        self.results[&range.stream][..range.tickets as usize].iter().cloned().for_each(visit);
        Ok(())
    }

    fn progress(&self) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}

pub struct Worker {
    pub client: Client,
    pub info: v1::Worker,
    /// What it says that each ticket took. At two seconds, a lease holds only what is asked for.
    pub cpu_micros: u64,
}

impl Worker {
    pub fn new(client: Client, name: &str) -> Self {
        let (instance, name, signature) =
            (name.to_owned(), name.to_owned(), bismar_engine::SIGNATURE.to_owned());
        Worker {
            client,
            info: v1::Worker { instance, name, signature, threads: 1, ..v1::Worker::default() },
            cpu_micros: 2_000_000,
        }
    }

    pub async fn ask(&self, wanted: u32) -> Result<v1::LeaseResponse, Status> {
        let request = v1::LeaseRequest { worker: Some(self.info.clone()), wanted, wait_millis: 0 };
        Ok(self.client.workers().lease(request).await?.into_inner())
    }

    /// Asks until it gets some.
    pub async fn lease(&self, wanted: u32) -> Vec<Assignment> {
        let mut tickets = Vec::new();
        eventually("there are tickets", async || {
            tickets = self.ask(wanted).await.unwrap().assignments;
            !tickets.is_empty()
        })
        .await;
        tickets
    }

    pub async fn play(&self, assignment: &Assignment) -> Output {
        let (ticket, mut supplies) = (Ticket::decode(&assignment.ticket).unwrap(), Supplies::default());
        for hash in ticket.blobs() {
            supplies.blobs.insert(hash, self.client.fetch_blob(hash).await.unwrap());
        }
        for range in if let Job::Fit(fit) = &ticket.job { fit.games.as_slice() } else { &[] } {
            let wanted = v1::ResultRange {
                experiment: assignment.experiment.clone(),
                stream: range.stream,
                first: 0,
                count: range.tickets,
            };
            let outputs = self
                .client
                .fetch_results(wanted)
                .await
                .unwrap()
                .map_ok(|bytes| Output::decode(&bytes).unwrap());
            supplies.results.insert(range.stream, outputs.try_collect().await.unwrap());
        }
        tokio::task::spawn_blocking(move || bismar_arena::run(&ticket, &supplies).unwrap()).await.unwrap()
    }

    pub async fn play_all(&self, assignments: &[Assignment]) -> Vec<Finished> {
        let mut results = Vec::new();
        for assignment in assignments {
            results.push(self.claim(assignment, &self.play(assignment).await));
        }
        results
    }

    pub fn claim(&self, assignment: &Assignment, output: &Output) -> Finished {
        Finished { lease: assignment.lease.clone(), output: output.encode(), cpu_micros: self.cpu_micros }
    }

    pub async fn upload(&self, results: &[Finished]) -> Vec<Disposition> {
        self.client.upload(&self.info, results).await.unwrap().iter().map(v1::Receipt::disposition).collect()
    }

    /// Does one lease, if there is any, and gives its size.
    pub async fn work(&self) -> usize {
        let tickets = self.ask(32).await.unwrap().assignments;
        let receipts = self.upload(&self.play_all(&tickets).await).await;
        assert!(!receipts.contains(&Disposition::Rejected), "an honest result was rejected");
        tickets.len()
    }

    /// Gives the number of leases that are lost.
    pub async fn renew(&self, tickets: &[Assignment]) -> usize {
        let request = v1::RenewRequest { worker: Some(self.info.clone()), leases: leases(tickets) };
        self.client.workers().renew(request).await.unwrap().into_inner().lost.len()
    }

    pub async fn release(&self, tickets: &[Assignment], leaving: bool) {
        let request =
            v1::ReleaseRequest { worker: Some(self.info.clone()), leases: leases(tickets), leaving };
        self.client.workers().release(request).await.unwrap();
    }

    pub async fn fail(&self, ticket: &Assignment) {
        let request = v1::FailRequest {
            worker: Some(self.info.clone()),
            lease: ticket.lease.clone(),
            reason: "it\npanicked".to_owned(),
        };
        self.client.workers().fail(request).await.unwrap();
    }
}

fn leases(tickets: &[Assignment]) -> Vec<Vec<u8>> {
    tickets.iter().map(|ticket| ticket.lease.clone()).collect()
}
