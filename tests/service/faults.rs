//! One fleet goes through every fault in a seeded order, and must give the reports of undisturbed runs.
//!
//! Each fault has an experiment of its own. The workers' traffic stalls at a seeded byte, so the fault
//! always strikes unfinished work, and no game can be played again before the database is inspected.

use std::collections::BTreeSet;

use bismar_game::Random;
use bismar_proto::Finished;
use bismar_proto::v1::Disposition;
use nix::sys::signal::Signal;

use crate::harness::{Daemon, Lab, Postgres, Proxy, Server, Witness, balance, eventually, query};

const GAMES: u64 = 80;
/// Less than the results of so many games take.
const MOST_BYTES_BEFORE_A_FAULT: usize = 5000;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fault {
    WorkersKilled,
    WorkersFrozen,
    CoordinatorKilledInMidUpload,
    ConnectionsCut,
    UploadsRepeatedAndLate,
    OneOfTwoCoordinatorsLost,
    DatabaseRestarted,
}

struct Fleet<'a> {
    lab: &'a Lab,
    random: Random,
    workers: Vec<Daemon>,
    proxy: Proxy,
    server: Server,
    db: String,
    postgres: Option<Postgres>,
}

#[test]
fn a_fleet_on_sqlite_comes_through_every_fault() {
    let lab = Lab::new();
    endure(&lab, lab.path().join("fleet.db").display().to_string(), None);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_fleet_on_postgres_comes_through_every_fault() {
    let lab = Lab::new();
    let mut postgres = Postgres::create(lab.path());
    postgres.start();
    endure(&lab, postgres.url("postgres"), Some(postgres));
}

fn endure(lab: &Lab, db: String, postgres: Option<Postgres>) {
    let seed = std::env::var("BISMAR_TEST_SEED").map_or(1, |seed| seed.parse().expect("a number"));
    let server = lab.serve(&db);
    let proxy = Proxy::to(&[&server.url]);
    let mut fleet =
        Fleet { lab, random: Random::new(seed), workers: Vec::new(), proxy, server, db, postgres };
    fleet.workers = fleet.new_workers();

    use Fault::*;
    let mut faults = vec![
        WorkersKilled,
        WorkersFrozen,
        CoordinatorKilledInMidUpload,
        ConnectionsCut,
        UploadsRepeatedAndLate,
        OneOfTwoCoordinatorsLost,
    ];
    faults.extend(fleet.postgres.is_some().then_some(DatabaseRestarted));
    fleet.random.shuffle(&mut faults);
    for fault in faults {
        eprintln!("seed {seed}: {fault:?}");
        fleet.go_through(fault);
    }
}

impl Fleet<'_> {
    fn go_through(&mut self, fault: Fault) {
        self.lab.write("round.toml", balance(self.random.next_u64() >> 32, GAMES));
        let expected = self.lab.undisturbed("round.toml");
        let mut second = (fault == Fault::OneOfTwoCoordinatorsLost).then(|| self.lab.serve(&self.db));
        if let Some(second) = &second {
            self.proxy.route_to(&[&self.server.url, &second.url]);
        }
        self.proxy.allow(Some(0));
        self.proxy.cut();
        let id = self.server.submit("round.toml");
        let witness = Witness::at(&self.server.url);
        let results = witness.play(3);
        let (acknowledged, unsent) = results.split_at(2);
        self.stall();

        let before = stored(&self.db);
        assert_eq!(witness.upload(acknowledged).unwrap(), [Disposition::Stored; 2]);
        let mut frozen = Vec::new();
        match fault {
            Fault::WorkersKilled => self.replace_workers().iter_mut().for_each(Daemon::kill),
            Fault::WorkersFrozen => {
                frozen = self.replace_workers();
                frozen.iter_mut().for_each(|worker| worker.signal(Signal::SIGSTOP));
            }
            Fault::CoordinatorKilledInMidUpload => {
                assert!(witness.upload_in_halves(&unsent[0], || self.server.process.kill()).is_err());
                self.server = self.lab.serve(&self.db);
            }
            Fault::ConnectionsCut => self.proxy.cut(),
            Fault::UploadsRepeatedAndLate => {
                let twice = [acknowledged, acknowledged].concat();
                assert_eq!(witness.upload(&twice).unwrap(), [Disposition::Stored; 4]);
            }
            Fault::OneOfTwoCoordinatorsLost => {
                std::mem::replace(&mut self.server, second.take().unwrap()).process.kill()
            }
            Fault::DatabaseRestarted => {
                let postgres = self.postgres.as_mut().unwrap();
                postgres.crash();
                assert!(witness.upload(unsent).is_err_and(|status| bismar_proto::is_transient(&status)));
                postgres.start();
            }
        }
        assert_kept(&self.db, &before, acknowledged);

        // The witness's last ticket goes to others, and its result comes after the end.
        let witness = Witness::at(&self.server.url);
        eventually("the coordinator to answer", || witness.release(vec![unsent[0].lease.clone()]).ok());
        self.proxy.route_to(&[&self.server.url]);
        self.proxy.allow(None);
        assert_eq!(self.server.await_report(&id), expected);
        assert!(!witness.upload(&results).unwrap().contains(&Disposition::Rejected));
        for worker in &mut frozen {
            worker.signal(Signal::SIGCONT);
            worker.signal(Signal::SIGTERM);
            worker.await_exit(0);
        }
        assert_eq!(self.server.await_report(&id), expected);
        assert_kept(&self.db, &before, acknowledged);
        assert!(self.workers.iter_mut().all(Daemon::is_alive) && self.server.process.is_alive());
    }

    fn stall(&mut self) {
        self.proxy
            .stall_after(MOST_BYTES_BEFORE_A_FAULT / 2 + self.random.below(MOST_BYTES_BEFORE_A_FAULT / 2));
    }

    fn new_workers(&self) -> Vec<Daemon> {
        let mut workers = vec![self.lab.worker(&self.proxy.url), self.lab.worker(&self.proxy.url)];
        workers.iter_mut().for_each(|worker| _ = worker.await_log("worker starting"));
        workers
    }

    /// Gives the old ones.
    fn replace_workers(&mut self) -> Vec<Daemon> {
        let new = self.new_workers();
        std::mem::replace(&mut self.workers, new)
    }
}

/// Each stored result: its row, its worker and its bytes. One that was played again would have another row.
type Rows = BTreeSet<(i64, i64, Vec<u8>)>;

fn stored(db: &str) -> Rows {
    query(db, "SELECT id, worker, output FROM results").into_iter().collect()
}

fn assert_kept(db: &str, before: &Rows, acknowledged: &[Finished]) {
    let now = stored(db);
    assert!(now.is_superset(before), "a stored result has gone");
    assert!(
        acknowledged.iter().all(|result| now.iter().any(|row| row.2.ends_with(&result.output))),
        "an acknowledged result has gone"
    );
}
