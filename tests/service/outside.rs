//! Outside engines: another Bismar, and scripts that misbehave.

use bismar_test_support::process::{finish, json, refuses};
use bismar_ticket::{Fault, FaultKind};
use futures_util::TryStreamExt;
use serde_json::Value;

use crate::harness::{BINARY, Lab, balance, block_on, eventually};

const GREETING: &str = "echo 'id name Script'; echo 'option name Hash type spin default 1 min 1 max 64'; \
                        echo 'option name Log File type string default'";

/// Writes an engine that runs `on_go` for each move, and logs what it hears. Gives its `--engine`.
pub fn scripted_engine(lab: &Lab, name: &str, on_go: &str) -> String {
    script(lab, name, GREETING, on_go)
}

fn script(lab: &Lab, name: &str, greeting: &str, on_go: &str) -> String {
    let script = format!(
        r#"while read -r line; do
             echo "$line" >> {name}.heard
             case $line in
               uci) {greeting}; echo uciok ;;
               isready) echo readyok ;;
               go*) {on_go} ;;
               quit) exit ;;
             esac
           done"#
    );
    lab.write(&format!("{name}.sh"), script);
    format!("{name}=sh {name}.sh")
}

pub fn with_engine_as_attacker(engine: &str, games: u64, keys: &str) -> String {
    format!("{}[side_a]\nengine = '{engine}'\n{keys}\n", balance(1, games))
}

fn our_engine() -> String {
    format!("ours='{BINARY}' engine")
}

fn run(lab: &Lab, experiment: &str, engine: &str) -> Value {
    lab.write("experiment.toml", experiment);
    json(&mut lab.command(&["run", "experiment.toml", "--engine", engine, "--out", "out", "--json"]))
}

fn heard(lab: &Lab, name: &str) -> String {
    std::fs::read_to_string(lab.path().join(format!("{name}.heard"))).unwrap()
}

/// The fault that ends the one game of an engine that does `on_go`.
fn fault_of(on_go: &str) -> Fault {
    let lab = Lab::new();
    let engine = scripted_engine(&lab, "bad", on_go);
    let report = run(&lab, &with_engine_as_attacker("bad", 1, "nodes = 10"), &engine);
    let outputs: Vec<_> = block_on(async {
        let db = lab.path().join("out/bismar.db");
        let service = bismar_coordinator::Service::read_only(db.to_str().unwrap()).await.unwrap();
        let stream = report["streams"][0]["stream"].as_u64().unwrap() as u32;
        service.results(report["run"]["id"].as_str().unwrap(), stream, 0..1).try_collect().await.unwrap()
    });
    let fault = outputs[0].games()[0].fault.clone().expect("a fault");
    assert_eq!(report["proposals"][0]["rungs"][0]["endings"][fault.kind.ending()], 1);
    fault
}

#[test]
fn a_crash_is_recorded_with_the_last_output() {
    let fault = fault_of("echo 'out of memory' >&2; exit 3");
    assert_eq!(fault.kind, FaultKind::Crash);
    assert!(fault.detail.contains("exit status: 3") && fault.detail.contains("out of memory"), "{fault:?}");
}

#[test]
fn the_watchdog_ends_an_engine_that_talks_but_never_moves() {
    let fault = fault_of("while :; do echo 'info string still thinking'; sleep 0.2; done");
    assert_eq!(fault.kind, FaultKind::Hang);
    assert!(fault.detail.contains("still thinking"), "{fault:?}");
}

#[test]
fn an_illegal_or_missing_move_is_recorded() {
    for (on_go, shown) in [
        ("echo 'bestmove a1g7'", "a1g7"),
        (r"printf 'bestmove \033[2J\377\r\n'", "[2J"),
        ("echo bestmove", "bestmove"),
    ] {
        let fault = fault_of(on_go);
        assert_eq!(fault.kind, FaultKind::IllegalMove);
        assert!(fault.detail.contains(shown) && !fault.detail.contains('\x1b'), "{fault:?}");
    }
}

#[test]
fn another_bismar_plays_custom_rules_as_ours_does() {
    let lab = Lab::new();
    lab.write("odd.toml", "extends = 'brandubh'\ngoal = 'edge'\nking_range = 1\n");
    let ours = balance(1, 4).replace("'brandubh'", "'odd.toml'").replace("'shipped'", "'untuned'");
    lab.write("ours.toml", &ours);
    let theirs = format!("{ours}[side_b]\nengine = 'ours'\nparams = {{ Weights = 'untuned' }}\n");
    assert_eq!(run(&lab, &theirs, &our_engine())["digest"], lab.undisturbed("ours.toml")["digest"]);
}

#[test]
fn options_and_clocks_reach_the_engine_and_secrets_do_not() {
    let lab = Lab::new();
    let greeting =
        format!("{GREETING}; echo 'option name UCI_Variant type combo default chess var chess var brandubh'");
    let engine =
        script(&lab, "spy", &greeting, r#"echo "token=$BISMAR_TOKEN." >> spy.heard; echo bestmove a1a1"#);
    lab.write("spy.toml", with_engine_as_attacker("spy", 1, "clock = '600+2'\nparams = { hash = 32 }"));
    finish(lab.command(&["run", "spy.toml", "--engine", &engine]).env("BISMAR_TOKEN", "secret"), 0);
    let heard = heard(&lab, "spy");
    for line in [
        "setoption name UCI_Variant value brandubh\nsetoption name Hash value 32\nucinewgame\n",
        "position startpos moves ",
        "go wtime 600000 btime 600000 winc 2000 binc 2000\ntoken=.\n",
    ] {
        assert!(heard.contains(line), "{heard}");
    }
    assert!(!heard.contains('-'), "{heard}");
}

#[test]
fn an_experiment_cannot_hand_an_engine_a_path() {
    let lab = Lab::new();
    let engine = scripted_engine(&lab, "spy", "echo bestmove a1a1");
    lab.write("spy.toml", with_engine_as_attacker("spy", 1, "params = { 'Log File' = 'planted.log' }"));
    let (_, log) = finish(&mut lab.command(&["run", "spy.toml", "--engine", &engine]), 1);
    assert!(log.contains("could name a file"), "{log}");
    assert!(!heard(&lab, "spy").contains("planted"));
}

#[test]
fn zevratafl_gets_its_own_positions_and_a_time_for_the_move() {
    let lab = Lab::new();
    let on_go = "echo 'info depth 1 score 7 bestmove a1a1'; echo 'bestmove c1c2'";
    let engine = script(&lab, "zevra", "echo 'Full command: uci'; echo 'id name ZevraTafl'", on_go);
    let experiment = "kind = 'balance'\nvariant = 'copenhagen'\nnodes = 300\nmax_games = 1\nmax_plies = 2\nproofs = false\n\
                      openings = { plies = 0 }\n[side_a]\nengine = 'zevra'\nclock = '1000+0'\n\
                      [[proposal]]\nname = 'Few'\nposition = '/2tt7/11/11/11/11/4TK5/11/11/11/11/8t2/ attackers'\n";
    let report = run(&lab, experiment, &engine);
    assert_eq!(report["proposals"][0]["rungs"][0]["endings"]["ply-cap"], 1);
    let heard = heard(&lab, "zevra");
    assert!(
        heard.contains("position fen 8a2/11/11/11/11/4dk5/11/11/11/11/2aa7 a\ngo movetime 40000\n"),
        "{heard}"
    );
}

/// Writes an engine of OpenTafl's protocol that runs `on_play` for each move.
fn opentafl_engine(lab: &Lab, on_play: &str) -> String {
    let cases = format!("play*) {on_play} ;; goodbye) exit ;;");
    let script = format!(
        r#"echo hello; while read -r line; do echo "$line" >> tafl.heard; case $line in {cases} esac; done"#
    );
    lab.write("tafl.sh", script);
    "tafl=sh tafl.sh".to_owned()
}

#[test]
fn an_engine_of_opentafls_protocol_is_told_the_game_from_its_first_turn() {
    let lab = Lab::new();
    lab.write("book.txt", "d2-c2\n");
    let engine = opentafl_engine(&lab, "echo 'status move a1-a2'; echo 'move d5-a5'");
    let experiment = "kind = 'balance'\nvariant = 'dim:7 ks:w start:/3t3/3t3/3T3/ttTKTtt/3T3/3t3/3t3/'\nmax_games = 1\n\
                      max_plies = 4\nproofs = false\nopenings.book = 'book.txt'\n[side_b]\nengine = 'tafl'\nclock = '1500ms'\n";
    let report = run(&lab, experiment, &engine);
    assert_eq!(
        report["proposals"][0]["rungs"][0]["endings"]["illegal-move"], 1,
        "its move is good only once"
    );
    let heard = heard(&lab, "tafl");
    let commands: Vec<&str> = heard.lines().filter_map(|line| line.split(' ').next()).skip(3).collect();
    assert_eq!(
        commands,
        ["uci", "rules", "clock", "play", "move", "opponent-move", "clock", "play", "finish", "goodbye"]
    );
    let expected = "start:/3t3/2t4/3T3/ttTKTtt/3T3/3t3/3t3/\nclock 1500* 1500* 2 2 2\nplay defenders\n\
                    move /3t3/2t4/3T3/ttTKTtt/T6/3t3/3t3/\n";
    assert!(heard.contains(expected) && heard.contains("atkf:n"), "{heard}");
}

#[test]
fn opentafls_protocol_refuses_what_it_cannot_say_and_an_error_loses_the_game() {
    let lab = Lab::new();
    let engine = opentafl_engine(&lab, "echo 'error -1 lost my board'");
    let experiment = |rules: &str, player: &str| {
        format!(
            "kind = 'balance'\nvariant = 'fetlar'\nmax_games = 1\nproofs = false\n\
                 rules = {{ repetition = 'draw', {rules} }}\n[side_a]\nengine = 'tafl'\n{player}\n"
        )
    };
    for (rules, player, reason) in [
        ("move_limit = 0", "nodes = 10", "cannot count nodes"),
        ("move_limit = 0", "clock = '1s'\nparams.hash = 1", "has no options"),
        ("move_limit = 77", "clock = '1s'", "move_limit=77"),
    ] {
        lab.write("refused.toml", experiment(rules, player));
        let (_, log) = finish(&mut lab.command(&["run", "refused.toml", "--engine", &engine]), 1);
        assert!(log.contains(reason), "{log}");
    }
    let report = run(&lab, &experiment("move_limit = 0", "clock = '1s'"), &engine);
    assert_eq!(report["proposals"][0]["rungs"][0]["endings"]["engine-crash"], 1);
}

#[test]
fn tickets_go_only_to_workers_that_list_the_engine() {
    let lab = Lab::new();
    lab.write("outside.toml", with_engine_as_attacker("ours", 2, ""));
    lab.write("plain.toml", balance(1, 2));
    assert!(refuses(&mut lab.command(&["run", "outside.toml"])).contains("--engine 'ours=COMMAND'"));

    let server = lab.serve("bismar.db");
    let id = server.submit("outside.toml");
    let plain = lab.worker(&server.url);
    server.await_report(&server.submit("plain.toml"));
    let waiting = eventually("a reason", || {
        let experiment = block_on(server.service().experiment(&id)).unwrap();
        experiment.stalled.as_ref()?.contains("ours").then_some(experiment)
    });
    assert_eq!((waiting.state.as_str(), waiting.games), ("running", 0));

    let _listing = lab.spawn(lab.worker_command(&server.url).args(["--engine", &our_engine()]));
    assert_eq!(server.await_report(&id)["games"], 2);
    assert!(!plain.log().contains("failed"));
}
