//! A tune that is killed in each of its phases.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;

use bismar_arena::{ArenaError, Host};
use bismar_test_support::process::json;
use bismar_ticket::{Job, Output, Ticket};

use crate::harness::{Guest, Lab, Proxy, block_on, client, eventually, without_run};

const TUNE: &str = "kind = 'tune'\nvariant = 'brandubh'\nweights = 'untuned'\nnodes = 120\n\
                    openings = { plies = 0, random_plies = 4 }\n";

static IS_ASKING: AtomicBool = AtomicBool::new(false);
static IS_FIT: AtomicBool = AtomicBool::new(false);

/// Waits for the test's leave before each ticket, so that no phase can slip by unseen.
fn play_by_leave(ticket: &Ticket, host: &dyn Host) -> Result<Output, ArenaError> {
    IS_FIT.store(matches!(ticket.job, Job::Fit(_)), SeqCst);
    IS_ASKING.store(true, SeqCst);
    while IS_ASKING.load(SeqCst) {
        if host.progress().is_break() {
            IS_ASKING.store(false, SeqCst);
            return Err(ArenaError::Abandoned);
        }
        std::thread::sleep(Duration::from_millis(2));
    }
    bismar_arena::run(ticket, host)
}

#[test]
fn a_tune_killed_in_each_of_its_phases_ends_with_the_same_weights() {
    let fit = "max_games = 260\nfit = { generation_games = 100, gate_games = 40 }";
    for (method, least_phases) in [(fit, 4), ("max_games = 100\nmethod = 'spsa'", 2)] {
        let lab = Lab::new();
        lab.write("tune.toml", format!("{TUNE}{method}"));
        let expected = lab.undisturbed("tune.toml");
        let phases = kill_in_each_phase(&lab);
        assert!(phases.len() >= least_phases, "{phases:?}");

        let report =
            json(&mut lab.command(&["run", "tune.toml", "--db", "tune.db", "--out", "killed", "--json"]));
        assert_eq!(without_run(report), expected);
        let weights = |folder: &str| std::fs::read(lab.path().join(folder).join("weights.toml")).unwrap();
        assert!(weights("killed") == weights("undisturbed"));
    }
}

/// Kills the coordinator, and drops the worker's ticket, at the start of each phase and again within it.
fn kill_in_each_phase(lab: &Lab) -> BTreeMap<(String, bool), u32> {
    let mut server = lab.serve("tune.db");
    let (id, proxy) = (server.submit("tune.toml"), Proxy::to(&[&server.url]));
    let new_worker = || Guest::start(client(&proxy.url, None), Guest::settings(play_by_leave));
    let (mut worker, mut service) = (new_worker(), server.service());
    let mut turns_by_phase = BTreeMap::new();
    loop {
        let is_over = || block_on(service.experiment(&id)).unwrap().state != "running";
        if eventually("a ticket", || {
            if IS_ASKING.load(SeqCst) { Some(false) } else { is_over().then_some(true) }
        }) {
            worker.stop();
            return turns_by_phase;
        }
        let phase = (block_on(service.progress(&id)).unwrap().phase, IS_FIT.load(SeqCst));
        let turns = turns_by_phase.entry(phase).or_insert(0);
        *turns += 1;
        if [1, 9].contains(turns) {
            server.process.kill();
            server = lab.serve("tune.db");
            proxy.route_to(&[&server.url]);
            worker.stop();
            (worker, service) = (new_worker(), server.service());
        } else {
            IS_ASKING.store(false, SeqCst);
        }
    }
}
