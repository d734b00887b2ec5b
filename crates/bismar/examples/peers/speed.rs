use std::path::Path;

use anyhow::{Context, Result};
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;

use crate::{Programs, output};

/// Each figure is the best of so many runs, taken in turn with the peer's.
const ROUNDS: usize = 5;
const POSITIONS: usize = 8;
const PLIES_APART: usize = 7;
const PEER_DEPTH: &str = "5";
const OUR_NODES: &str = "1000000";

/// The runs of one program whose counts make one figure.
struct Job<'a> {
    program: &'a Path,
    runs: Vec<Vec<String>>,
}

pub fn print(Programs { bismar, libhnefatafl, hnefatafl_rs, .. }: &Programs) -> Result<()> {
    let (small, large) = (positions(bismar, "copenhagen")?, positions(bismar, "perkis19")?);
    let our_search = |variant: &str, positions: &[String]| {
        Job::each(bismar, positions, &["analyse", variant, "--json", "--nodes", OUR_NODES, "--moves"])
    };
    let (libh, rs) = (libhnefatafl.as_deref(), hnefatafl_rs.as_deref());
    let peer_search = || libh.map(|peer| Job::each(peer, &small, &["search", PEER_DEPTH]));
    let perft =
        |variant: &str, args: &[&str]| Job::once(bismar, &[&["perft", variant, "--json"], args].concat());
    let peer_perft =
        |peer: Option<_>, args: &[&str]| peer.map(|peer| Job::once(peer, &[&["perft"], args].concat()));

    println!("{:<28} {:>9} {:>9} {:>7}", "millions a CPU second", "Bismar", "peer", "ratio");
    for (name, ours, theirs) in [
        ("copenhagen perft 5, bulk", perft("copenhagen", &["5"]), peer_perft(libh, &["5"])),
        (
            "copenhagen perft 4, played",
            perft("copenhagen", &["4", "--played"]),
            peer_perft(libh, &["4", "--played"]),
        ),
        ("copenhagen search", our_search("copenhagen", &small), peer_search()),
        ("19x19 perft, played", perft("perkis19", &["3", "--played"]), peer_perft(rs, &["2", "--played"])),
        ("19x19 search", our_search("perkis19", &large), peer_search()),
    ] {
        let (mut our_best, mut their_best) = (0.0_f64, f64::NAN);
        for _ in 0..ROUNDS {
            our_best = our_best.max(ours.millions_per_second()?);
            if let Some(theirs) = &theirs {
                their_best = their_best.max(theirs.millions_per_second()?);
            }
        }
        println!("{name:<28} {our_best:>9.2} {their_best:>9.2} {:>7.2}", our_best / their_best);
    }
    Ok(())
}

/// The start and later positions of one game of self-play, each as the moves that lead to it.
fn positions(bismar: &Path, variant: &str) -> Result<Vec<String>> {
    let (mut moves, mut positions) = (String::new(), Vec::new());
    for ply in 0..POSITIONS * PLIES_APART {
        if ply % PLIES_APART == 0 {
            positions.push(moves.clone());
        }
        let found = output(bismar, &["analyse", variant, "--json", "--nodes", "20000", "--moves", &moves])?;
        moves = format!("{moves} {}", found["best"].as_str().context("no best move")?);
    }
    Ok(positions)
}

impl<'a> Job<'a> {
    fn once(program: &'a Path, args: &[&str]) -> Self {
        Job { program, runs: vec![args.iter().map(|&arg| arg.to_owned()).collect()] }
    }

    fn each(program: &'a Path, positions: &[String], args: &[&str]) -> Self {
        let run = |moves: &String| args.iter().map(|&arg| arg.to_owned()).chain([moves.clone()]).collect();
        Job { program, runs: positions.iter().map(run).collect() }
    }

    fn millions_per_second(&self) -> Result<f64> {
        let (started, mut nodes) = (children_micros()?, 0.0);
        for args in &self.runs {
            let printed = output(self.program, args)?;
            nodes += printed.get("nodes").unwrap_or(&printed).as_f64().context("no count")?;
        }
        Ok(nodes / (children_micros()? - started) as f64)
    }
}

pub fn children_micros() -> Result<i64> {
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN)?;
    Ok((usage.user_time() + usage.system_time()).num_microseconds())
}
