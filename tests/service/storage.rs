//! A disk that fills up, on both databases.

use bismar_proto::v1::Disposition;
use tonic::Code;

use crate::harness::{Lab, Postgres, Server, SmallDisk, Witness, balance, block_on, eventually};

#[test]
#[ignore = "needs a mount namespace"]
fn sqlite_refuses_uploads_while_its_disk_is_full() {
    let lab = Lab::new();
    let disk = SmallDisk::at(lab.path().join("disk"));
    let server = lab.serve_with(&mut disk.mounted_for(&lab.serve_command("disk/bismar.db")));
    fill_and_free(&lab, &server, &disk, server.process.pid());
}

#[test]
#[ignore = "needs PostgreSQL and a mount namespace"]
fn postgres_refuses_uploads_while_its_disk_is_full() {
    let lab = Lab::new();
    let mut postgres = Postgres::create(lab.path());
    let disk = SmallDisk::at(lab.path().join("disk"));
    let pid = postgres.start_on(&disk);
    fill_and_free(&lab, &lab.serve(&postgres.url("small")), &disk, pid);
}

fn fill_and_free(lab: &Lab, server: &Server, disk: &SmallDisk, pid: u32) {
    lab.write("some.toml", balance(1, 40));
    let id = server.submit("some.toml");
    let witness = Witness::at(&server.url);
    let results = witness.play(4);

    let ballast = disk.fill(pid);
    let refusal = witness.upload(&results).unwrap_err();
    assert_eq!(refusal.code(), Code::ResourceExhausted, "{refusal}");
    assert_eq!(block_on(server.service().experiment(&id)).unwrap().games, 0);
    let mut worker = lab.worker(&server.url);
    worker.await_log("coordinator");

    std::fs::remove_file(ballast).unwrap();
    assert_eq!(eventually("room", || witness.upload(&results).ok()), [Disposition::Stored; 4]);
    assert_eq!(server.await_report(&id), lab.undisturbed("some.toml"));
}

#[test]
#[ignore = "needs PostgreSQL and Debian's pgbouncer"]
fn a_coordinator_works_through_pgbouncer_in_session_mode() {
    let lab = Lab::new();
    let mut postgres = Postgres::create(lab.path());
    postgres.start();
    let (_bouncer, url) = postgres.behind_pgbouncer();
    let server = lab.serve(&url);
    let _worker = lab.worker(&server.url);
    lab.write("few.toml", balance(1, 8));
    assert_eq!(server.await_report(&server.submit("few.toml")), lab.undisturbed("few.toml"));
}
