//! How a worker stops, waits and fails.

use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use bismar_arena::{ArenaError, Host};
use bismar_test_support::process::{finish, refuses};
use bismar_ticket::{Output, Ticket};
use bismar_worker::{Settings, Spool};
use nix::sys::signal::Signal;

use crate::harness::{
    Daemon, Guest, Lab, Proxy, Server, Witness, balance, block_on, client, eventually, query,
};
use crate::outside::{scripted_engine, with_engine_as_attacker};

/// Shows progress, and never ends a ticket.
fn dawdle(_: &Ticket, host: &dyn Host) -> Result<Output, ArenaError> {
    while host.progress().is_continue() {
        std::thread::sleep(Duration::from_millis(20));
    }
    Err(ArenaError::Abandoned)
}

fn spooled(spool: &Path) -> Vec<u8> {
    let folders = std::fs::read_dir(spool).into_iter().flatten().flatten();
    let files = folders
        .flat_map(|folder| std::fs::read_dir(folder.path()).unwrap().flatten().map(|file| file.path()));
    let uploads = files.filter(|file| file.extension().is_some_and(|extension| extension == "upload"));
    uploads.flat_map(std::fs::read).flatten().collect()
}

/// A worker in the middle of a game, whose engine will answer once the file `answer` exists.
fn thinking_worker(lab: &Lab, server: &Server) -> (Daemon, String) {
    let engine = scripted_engine(
        lab,
        "slow",
        "touch thinking; until [ -e answer ]; do sleep 0.1; done; echo bestmove a1a1",
    );
    lab.write("slow.toml", with_engine_as_attacker("slow", 3, "nodes = 1000000"));
    let id = server.submit("slow.toml");
    let worker = lab.spawn(lab.worker_command(&server.url).args(["--engine", &engine]));
    eventually("the engine to think", || lab.path().join("thinking").exists().then_some(()));
    (worker, id)
}

#[test]
fn the_first_ctrl_c_finishes_the_game_in_play_and_no_other() {
    let lab = Lab::new();
    let server = lab.serve("bismar.db");
    let (mut worker, id) = thinking_worker(&lab, &server);
    worker.signal(Signal::SIGINT);
    worker.await_log("draining");
    lab.write("answer", "");
    worker.await_exit(0);
    assert_eq!(server.await_experiment(&id, "the game", |experiment| experiment.games > 0).games, 1);
}

#[test]
fn a_second_ctrl_c_abandons_the_game_in_play() {
    let lab = Lab::new();
    let server = lab.serve("bismar.db");
    let (mut worker, id) = thinking_worker(&lab, &server);
    worker.signal(Signal::SIGINT);
    worker.await_log("draining");
    worker.signal(Signal::SIGINT);
    worker.await_exit(0);
    assert_eq!(block_on(server.service().experiment(&id)).unwrap().games, 0);
}

#[test]
fn sigterm_hands_leases_back() {
    let lab = Lab::new();
    let server = lab.serve("bismar.db");
    lab.write("deep.toml", balance(1, 1).replace("nodes = 150", "nodes = 1000000000"));
    let mut worker = lab.spawn(lab.worker_command(&server.url).env("BISMAR_LOG", "bismar_worker=debug"));
    server.submit("deep.toml");
    worker.await_log("leased");
    worker.signal(Signal::SIGTERM);
    worker.await_exit(0);
    let db = lab.path().join("bismar.db").display().to_string();
    let live = "SELECT number FROM leases WHERE expires_at > 1000 * unixepoch('subsec')";
    assert_eq!(query::<(i64,)>(&db, live), []);
    eventually("the ticket to come round again", || Witness::at(&server.url).lease(1).unwrap().pop());
}

#[test]
fn results_spooled_in_an_outage_are_sent_by_the_next_worker() {
    let lab = Lab::new();
    let server = lab.serve("bismar.db");
    lab.write("some.toml", balance(1, 500));
    server.submit("some.toml");
    let (proxy, spool) = (Proxy::to(&[&server.url]), lab.path().join("spool"));
    proxy.allow(Some(0));
    let mut worker = lab.spawn(lab.worker_command(&proxy.url).args(["--spool", "spool"]));
    proxy.stall_after(3000);
    let unsent = eventually("a spooled upload", || Some(spooled(&spool)).filter(|bytes| !bytes.is_empty()));
    worker.kill();
    proxy.cut();

    proxy.allow(None);
    let settings = Settings { spool: Some(Spool::new(&spool, &proxy.url)), ..Guest::settings(dawdle) };
    let _plays_nothing = Guest::start(client(&proxy.url, None), settings);
    eventually("the spool to empty", || spooled(&spool).is_empty().then_some(()));
    let stored: Vec<(Vec<u8>,)> =
        query(lab.path().join("bismar.db").to_str().unwrap(), "SELECT output FROM results");
    // A stored result begins with nine bytes of checksum.
    let mut outputs = stored.iter().map(|(row,)| &row[9..]);
    assert!(outputs.any(|output| unsent.windows(output.len()).any(|bytes| bytes == output)));
}

#[test]
fn a_panic_costs_one_attempt_and_not_the_worker() {
    static CALLS: AtomicU32 = AtomicU32::new(0);
    let lab = Lab::new();
    let server = lab.serve("bismar.db");
    lab.write("few.toml", balance(1, 10));
    let panics_once = Guest::settings(|ticket, host| {
        assert_ne!(CALLS.fetch_add(1, Relaxed), 3, "a planted fault");
        bismar_arena::run(ticket, host)
    });
    let _guest = Guest::start(client(&server.url, None), panics_once);
    assert_eq!(server.await_report(&server.submit("few.toml")), lab.undisturbed("few.toml"));
    assert!(CALLS.load(Relaxed) > 10);
}

#[test]
fn a_ticket_that_always_panics_fails_its_experiment_with_the_reason() {
    let lab = Lab::new();
    let server = lab.serve("bismar.db");
    lab.write("one.toml", balance(1, 1));
    let _guest = Guest::start(client(&server.url, None), Guest::settings(|_, _| panic!("a planted fault")));
    let (_, log) = finish(&mut server.command(&["submit", "one.toml", "--wait"]), 1);
    assert!(log.contains("failed") && log.contains("a planted fault"), "{log}");
}

#[test]
fn a_worker_of_another_signature_gets_nothing_and_the_list_says_why() {
    let lab = Lab::new();
    let server = lab.serve("bismar.db");
    lab.write("one.toml", balance(1, 1));
    let id = server.submit("one.toml");
    let stranger = Settings { signature: "another".to_owned(), ..Guest::settings(bismar_arena::run) };
    let _guest = Guest::start(client(&server.url, None), stranger);
    let says_why = |reason: &String| reason.contains("signature");
    let experiment =
        server.await_experiment(&id, "a reason", |experiment| experiment.stalled.iter().any(says_why));
    assert_eq!(experiment.games, 0);
    assert!(finish(&mut server.command(&["list"]), 0).0.contains(&experiment.stalled.unwrap()));
}

#[test]
fn an_idle_worker_exits_when_asked_to() {
    let lab = Lab::new();
    let server = lab.serve("bismar.db");
    lab.write("few.toml", balance(1, 4));
    let id = server.submit("few.toml");
    eventually("batch jobs to do the work", || {
        let mut job =
            lab.spawn(server.command(&["worker", "--exit-when-idle", "1"]).env("SLURM_CPUS_PER_TASK", "1"));
        job.await_exit(0);
        assert!(job.log().contains(" threads=1 ") && job.log().contains("there is no work"));
        (block_on(server.service().experiment(&id)).unwrap().games == 4).then_some(())
    });

    let nowhere = Proxy::to(&[]);
    let mut lost = lab.spawn(lab.worker_command(&nowhere.url).args(["--exit-when-idle", "0.5"]));
    lost.await_exit(1);
    assert!(lost.log().contains("never answered"));
}

#[test]
fn bad_settings_are_refused_at_the_start() {
    let lab = Lab::new();
    let nowhere = Proxy::to(&[]);
    lab.write("file", "");
    let refusal = |args: &[&str]| refuses(lab.worker_command(&nowhere.url).args(args));
    assert!(refusal(&["--spool", "file/spool"]).contains("cannot write to file/spool"));
    assert!(refusal(&["--exit-when-idle", "soon"]).contains("number of seconds"));
    assert!(refusal(&["--engine", "old=./no-such-engine"]).contains("`./no-such-engine` does not start"));
    assert!(refusal(&["--engine", "mute=true"]).contains("before `uciok`"));
    assert!(refusal(&["--token-file", "file"]).contains("holds 0 words"));
}
