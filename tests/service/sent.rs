//! Programs and files that travel with an experiment, and the options that operators preset.

use bismar_test_support::process::{finish, json, refuses, succeeds};
use serde_json::Value;

use crate::access::{create_token, guarded};
use crate::harness::{Lab, Server, eventually};

const MATCH: &str =
    "kind = 'match'\nvariant = 'chess'\nnodes = 10\nmax_games = 8\nmax_plies = 2\nopenings.plies = 0\n";

/// An engine that plays 1. e4 e5, logs what it hears, and has a bench of 1234 nodes at 2000 a second.
pub fn write_engine(lab: &Lab, name: &str, on_go: &str) {
    let heard = lab.path().join(format!("{name}.heard"));
    let script = format!(
        r#"exec 3>> '{}'; echo "started $*" >&3
           [ "$1" = bench ] && echo '1234 nodes 2000 nps' && exit
           while read -r line; do
             echo "$line" >&3
             case $line in
               uci) echo 'id name Script {name}'
                    echo 'option name Threads type spin default 1 min 1 max 8'
                    echo 'option name Net type string default <empty>'
                    echo 'option name Tables type string default <empty>'
                    echo 'option name Nerve type string default 0.5'
                    echo uciok ;;
               isready) echo readyok ;;
               'setoption name Net value '*) cat "${{line#* value }}" >&3 ;;
               bench) echo 'Nodes searched  : 4321' ;;
               position*moves*) move=e7e5 ;;
               position*) move=e2e4 ;;
               go*) {on_go}
                    echo 'info depth 7 score cp 25 nodes 10'; echo "bestmove $move" ;;
               quit) exit ;;
             esac
           done"#,
        heard.display()
    );
    lab.write_program(name, &script);
}

/// The report of a `run` that may start programs.
pub fn run(lab: &Lab, experiment: &str, more: &[&str]) -> Value {
    lab.write("x.toml", experiment);
    json(
        lab.command(&["run", "x.toml", "--allow-programs", "--cache", "cache", "--out", "out", "--json"])
            .args(more),
    )
}

fn await_stall(server: &Server, reason: &str) {
    eventually(reason, || succeeds(&mut server.command(&["list"])).contains(reason).then_some(()));
}

#[test]
fn a_program_runs_only_where_its_sender_is_allowed() {
    let lab = Lab::new();
    let server = guarded(&lab);
    let [ann, bob] = ["ann", "bob"].map(|name| create_token(&server, &[name, "--role", "submitter"]));
    let submit = |token: &str| {
        succeeds(server.command(&["submit", "x.toml"]).env("BISMAR_TOKEN", token)).trim().to_owned()
    };
    write_engine(&lab, "dev", "");
    lab.write("big.net", "the first network\n");
    lab.write("x.toml", format!("{MATCH}program = 'dev'\ncandidate.files.Net = 'big.net'"));
    let worker = |name: &str, more: &[&str]| {
        lab.spawn(server.command(&["worker", "--threads", "1", "--name", name, "--cache", name]).args(more))
    };
    let _wary = worker("wary", &[]);
    let first = submit(&ann);
    await_stall(&server, "no connected worker allows that from `ann`");
    let bobs = submit(&bob);
    assert!(bobs != first && lab.read("dev.heard").is_empty());

    let _willing = worker("willing", &["--allow-programs-from", "ann"]);
    server.await_report(&first);
    // What the workers play is what was sent, and not what lies here now.
    write_engine(&lab, "dev", ": a new build");
    lab.write("big.net", "the second network\n");
    let second = submit(&ann);
    lab.write("big.net", "a third network\n");
    server.await_report(&second);
    let heard = lab.read("dev.heard");
    assert!(
        heard.contains("the first network")
            && heard.contains("the second network")
            && !heard.contains("third")
    );

    let [first, second] = [first, second].map(|id| server.json(&["report", &id])["run"].take());
    assert_ne!(first["outside_engines"][0]["hash"], second["outside_engines"][0]["hash"]);
    assert_eq!(
        (&second["outside_engines"][0]["id_name"], &second["submitter"]),
        (&"Script dev".into(), &"ann".into())
    );
    assert!(second["workers"] == 1 && second["by_worker"][0]["name"] == "willing");
    assert_eq!(server.json(&["report", &bobs])["games"], 0);
    await_stall(&server, "--allow-programs-from bob");
    assert!(!lab.path().join("wary").exists());
    assert!(succeeds(&mut server.command(&["workers"])).contains("any sent by ann"));
}

#[test]
fn run_starts_a_program_only_when_it_is_told_to() {
    let lab = Lab::new();
    write_engine(&lab, "dev", "");
    lab.write("x.toml", format!("{MATCH}program = 'dev'"));
    assert!(refuses(&mut lab.command(&["run", "x.toml"])).contains("--allow-programs"));
    succeeds(&mut lab.command(&["check", "x.toml"]));
    assert_eq!(lab.read("dev.heard"), "");
    lab.write("x.toml", format!("{MATCH}program = 'gone'"));
    let error = refuses(&mut lab.command(&["check", "x.toml"]));
    assert!(error.contains("gone") && error.contains("x.toml:7"), "{error}");
}

#[test]
fn a_bench_is_checked_once_and_with_its_files() {
    for (keys, counted) in [("", 1234), ("files.Net = 'big.net'", 4321)] {
        let lab = Lab::new();
        write_engine(&lab, "dev", "");
        lab.write("big.net", "");
        let experiment = |bench| format!("{MATCH}program = 'dev'\n{keys}\nbench = {bench}");
        assert_eq!(run(&lab, &experiment(counted), &["--threads", "1"])["games"], 8);
        assert_eq!(lab.read("dev.heard").matches("bench\n").count(), 1);
        lab.write("x.toml", experiment(99));
        let (_, log) =
            finish(&mut lab.command(&["run", "x.toml", "--allow-programs", "--cache", "cache"]), 1);
        assert!(
            log.contains(&format!("its bench counts {counted} nodes, and the experiment expects 99")),
            "{log}"
        );
    }
}

#[test]
fn an_operators_presets_reach_listed_and_sent_engines() {
    let lab = Lab::new();
    ["dev", "base"].iter().for_each(|name| write_engine(&lab, name, ""));
    let experiment = format!("{MATCH}candidate.program = 'dev'\nbaseline.engine = 'base'");
    let presets =
        ["tables=/data/my tables", "base:Nerve=0.75", "Absent=1"].map(|it| ["--engine-option", it]).concat();
    run(&lab, &experiment, &[&["--engine", "base=./base"], &presets[..]].concat());
    let [dev, base] = ["dev.heard", "base.heard"].map(|name| lab.read(name));
    assert!(
        [&dev, &base].iter().all(|heard| heard.contains("setoption name Tables value /data/my tables\n"))
    );
    assert!(base.contains("Nerve value 0.75") && !dev.contains("Nerve") && !base.contains("Absent"));
    for (preset, cause) in
        [("bass:Nerve=1", "no --engine lists"), ("base:Absent=1", "no option"), ("Threads=4", "threads")]
    {
        let error = refuses(&mut lab.command(&[
            "worker",
            "--server",
            "nowhere:0",
            "--spool",
            "spool",
            "--engine",
            "base=./base",
            "--engine-option",
            preset,
        ]));
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn an_engine_is_kept_between_games_unless_it_must_restart() {
    for (keys, starts) in [("", 2), ("restart = true", 16)] {
        let lab = Lab::new();
        write_engine(&lab, "dev", "");
        run(&lab, &format!("{MATCH}program = 'dev'\n{keys}"), &["--threads", "1"]);
        let count = |text| lab.read("dev.heard").matches(text).count();
        assert_eq!([count("started"), count("ucinewgame"), count("quit")], [starts, 16, starts]);
    }
}

#[test]
fn an_engine_of_two_threads_takes_two_of_the_workers() {
    let lab = Lab::new();
    let folder = lab.path().display();
    write_engine(
        &lab,
        "dev",
        &format!("mkdir '{folder}/busy' || echo clash >&3; sleep 0.02; rmdir '{folder}/busy'"),
    );
    lab.write("x.toml", format!("{MATCH}program = 'dev'\nparams.Threads = 2"));
    let error = refuses(&mut lab.command(&["run", "x.toml", "--allow-programs", "--threads", "1"]));
    assert!(error.contains("takes 2 threads"), "{error}");

    let server = lab.serve("bismar.db");
    let worker = |threads| {
        lab.spawn(&mut server.command(&["worker", "--threads", threads, "--allow-programs-from", "local"]))
    };
    let (_small, id) = (worker("1"), server.submit("x.toml"));
    await_stall(&server, "its engines take 2 threads");
    let _large = worker("3");
    server.await_report(&id);
    let heard = lab.read("dev.heard");
    assert!(heard.contains("Threads value 2") && !heard.contains("clash"), "{heard}");
}

#[test]
fn spsa_tunes_a_real_number_without_starting_the_engine_again() {
    let lab = Lab::new();
    write_engine(&lab, "dev", "");
    let tune = "kind = 'tune'\nvariant = 'chess'\nprogram = 'dev'\nnodes = 10\nmax_games = 40\nmax_plies = 2\nopenings.plies = 0\n\
                params.Nerve = 0.35\n[spsa]\nlag = 1\nparams = [{ name = 'Nerve', min = 0, max = 1, c_end = 0.1 }]";
    let report = run(&lab, tune, &["--threads", "1"]);
    assert_eq!(report["tune"]["options"]["Nerve"], 0.35);
    let heard = lab.read("dev.heard");
    let told = heard
        .lines()
        .filter_map(|line| line.strip_prefix("setoption name Nerve value ")?.parse::<f64>().ok());
    let told = Vec::from_iter(told);
    assert!(
        told.iter().any(|it| (0.2..0.26).contains(it)) && told.iter().any(|it| (0.44..0.5).contains(it)),
        "{told:?}"
    );
    assert!(heard.matches("started").count() <= 4, "{heard}");
}
