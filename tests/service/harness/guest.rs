//! Workers inside the test's own process, for what the binary would never do.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use bismar_arena::{ArenaError, Host, HostError};
use bismar_proto::{Client, Finished, v1};
use bismar_ticket::{Hash, Output, Range, Ticket};
use bismar_worker::{Settings, Shutdown, WorkerError};
use tokio::task::JoinHandle;
use tonic::Status;

use super::{RUNTIME, block_on, client};

/// The real worker, with settings that its command line does not offer.
pub struct Guest {
    shutdown: Shutdown,
    task: JoinHandle<Result<(), WorkerError>>,
}

impl Guest {
    pub fn settings(play: fn(&Ticket, &dyn Host) -> Result<Output, ArenaError>) -> Settings {
        Settings {
            name: "guest".to_owned(),
            signature: bismar_engine::SIGNATURE.to_owned(),
            threads: NonZeroUsize::MIN,
            engines: Vec::new(),
            senders: Default::default(),
            presets: Vec::new(),
            cache: Default::default(),
            spool: None,
            exit_when_idle: None,
            upload_period: Duration::from_millis(50),
            play,
        }
    }

    pub fn start(client: Client, settings: Settings) -> Self {
        let shutdown = Shutdown::default();
        Guest { task: RUNTIME.spawn(bismar_worker::work(client, settings, shutdown.clone())), shutdown }
    }

    pub fn stop(&mut self) {
        self.shutdown.stop.cancel();
        self.await_end().unwrap();
    }

    pub fn await_end(&mut self) -> Result<(), WorkerError> {
        super::eventually("the guest's end", || self.task.is_finished().then_some(()));
        block_on(&mut self.task).unwrap()
    }
}

impl Drop for Guest {
    fn drop(&mut self) {
        self.shutdown.stop.cancel();
    }
}

/// A worker whose every call the test makes, so that it knows what was acknowledged and when.
pub struct Witness {
    client: Client,
    identity: v1::Worker,
}

impl Witness {
    pub fn at(url: &str) -> Self {
        let (name, signature) = ("witness".to_owned(), bismar_engine::SIGNATURE.to_owned());
        let identity =
            v1::Worker { instance: name.clone(), name, signature, threads: 8, ..Default::default() };
        Witness { client: client(url, None), identity }
    }

    pub fn lease(&self, wanted: u32) -> Result<Vec<v1::Assignment>, Status> {
        let request = v1::LeaseRequest { worker: Some(self.identity.clone()), wanted, wait_millis: 0 };
        Ok(block_on(self.client.workers().lease(request))?.into_inner().assignments)
    }

    /// Leases and plays `count` tickets, and hands back any others that came with them.
    pub fn play(&self, count: usize) -> Vec<Finished> {
        let mut assignments: Vec<v1::Assignment> = Vec::new();
        super::eventually("tickets for the witness", || {
            assignments.extend(self.lease(count as u32).ok()?);
            (assignments.len() >= count).then_some(())
        });
        self.release(assignments.drain(count..).map(|spare| spare.lease).collect()).unwrap();
        let play = |assignment: v1::Assignment| {
            let output = bismar_arena::run(&Ticket::decode(&assignment.ticket).unwrap(), self).unwrap();
            Finished { lease: assignment.lease, output: output.encode(), cpu_micros: 5000 }
        };
        assignments.into_iter().map(play).collect()
    }

    pub fn upload(&self, results: &[Finished]) -> Result<Vec<v1::Disposition>, Status> {
        Ok(block_on(self.client.upload(&self.identity, results))?
            .iter()
            .map(v1::Receipt::disposition)
            .collect())
    }

    /// Sends the first half of a result, runs `meanwhile`, and tries to send the rest.
    pub fn upload_in_halves(&self, result: &Finished, meanwhile: impl FnOnce()) -> Result<(), Status> {
        let message = |data: &[u8], more| {
            let output = Some(v1::Piece { data: data.to_vec(), more });
            let entry =
                v1::UploadedResult { lease: result.lease.clone(), output, cpu_micros: result.cpu_micros };
            v1::UploadRequest { worker: Some(self.identity.clone()), results: vec![entry] }
        };
        let (first, second) = result.output.split_at(result.output.len() / 2);
        let (sender, receiver) = tokio::sync::mpsc::channel(1);
        let mut workers = self.client.workers();
        let call = RUNTIME.spawn(async move {
            workers.upload(tokio_stream::wrappers::ReceiverStream::new(receiver)).await
        });
        sender.blocking_send(message(first, true)).unwrap();
        // There is room again once the call has taken the first half.
        drop(block_on(sender.reserve()));
        meanwhile();
        let _ = sender.blocking_send(message(second, false));
        drop(sender);
        block_on(call).unwrap().map(drop)
    }

    pub fn release(&self, leases: Vec<Vec<u8>>) -> Result<(), Status> {
        let request = v1::ReleaseRequest { worker: Some(self.identity.clone()), leases, leaving: false };
        block_on(self.client.workers().release(request)).map(drop)
    }
}

impl Host for Witness {
    fn blob(&self, id: Hash) -> Result<Arc<[u8]>, HostError> {
        Ok(block_on(self.client.fetch_blob(id)).unwrap().into())
    }

    fn read(&self, _: &Range, _: &mut dyn FnMut(Output)) -> Result<(), HostError> {
        Err(HostError("the witness does no fits".to_owned()))
    }

    fn progress(&self) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}
