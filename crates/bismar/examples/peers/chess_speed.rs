//! Speed in the chess family, from the start position, with each program's start-up taken off.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};

use crate::speed::children_micros;
use crate::{Programs, output};

const PERFT_DEPTHS: [(&str, u32); 4] = [("chess", 6), ("grand", 4), ("xiangqi", 5), ("shogi", 5)];
const NODES: &str = "1000000";

/// Nodes and CPU microseconds.
type Work = (f64, f64);

pub fn print(Programs { bismar, fairy_stockfish, hachu, .. }: &Programs) -> Result<()> {
    let ours = |args: &[&str]| {
        timed(|| output(bismar, &[args, &["--json"]].concat())?["nodes"].as_f64().context("no nodes"))
    };
    let search = |variant: &str| {
        Ok::<_, anyhow::Error>(speed(
            ours(&["analyse", variant, "--nodes", NODES])?,
            ours(&["analyse", variant, "--nodes", "1"])?,
        ))
    };
    for (peer, (variant, depth)) in
        fairy_stockfish.iter().flat_map(|peer| PERFT_DEPTHS.map(|row| (peer, row)))
    {
        let theirs = |go: &str, last: &str, label: &str| {
            let script =
                format!("uci\nsetoption name UCI_Variant value {variant}\nposition startpos\ngo {go}\n");
            timed(|| {
                last_count(peer, &script, last, |line| {
                    line.split_once(label)?.1.split(' ').next()?.parse().ok()
                })
            })
        };
        let perft = |depth: u32| {
            Ok::<_, anyhow::Error>([
                ours(&["perft", variant, &depth.to_string()])?,
                theirs(&format!("perft {depth}"), "Nodes searched", "searched: ")?,
            ])
        };
        let ([our_idle, their_idle], [our_perft, their_perft]) = (perft(1)?, perft(depth)?);
        row(variant, "perft", speed(our_perft, our_idle), speed(their_perft, their_idle));
        row(
            variant,
            "search",
            search(variant)?,
            speed(theirs(&format!("nodes {NODES}"), "bestmove", " nodes ")?, their_idle),
        );
    }
    if let Some(peer) = hachu {
        for (name, depth) in [("chu", 7), ("dai", 7)] {
            let theirs = |depth: u32| {
                let script = format!(
                    "xboard\nprotover 2\nmemory 64\nnew\nvariant {name}\neasy\npost\nsd {depth}\nlevel 40 100 0\ntime 600000\ngo\n"
                );
                let nodes = |line: &str| {
                    line.split_whitespace()
                        .take(4)
                        .map(|word| word.parse().ok())
                        .collect::<Option<Vec<f64>>>()?
                        .get(3)
                        .copied()
                };
                timed(|| last_count(peer, &script, "move", nodes))
            };
            let variant = format!("{name}-shogi");
            row(&variant, "search", search(&variant)?, speed(theirs(depth)?, theirs(1)?));
        }
        println!("tai-shogi search  {:.2}", search("tai-shogi")?);
    }
    Ok(())
}

fn row(variant: &str, what: &str, ours: f64, theirs: f64) {
    println!("{variant} {what}  {ours:.2}  {theirs:.2}  {:.1}x", ours / theirs);
}

/// Millions a second.
fn speed(busy: Work, idle: Work) -> f64 {
    (busy.0 - idle.0) / (busy.1 - idle.1)
}

fn timed(count: impl FnOnce() -> Result<f64>) -> Result<Work> {
    let started = children_micros()?;
    Ok((count()?, (children_micros()? - started) as f64))
}

/// Sends an engine a script, and gives the last count that it prints up to a line that begins with `last`.
fn last_count(engine: &Path, script: &str, last: &str, count: impl Fn(&str) -> Option<f64>) -> Result<f64> {
    let mut child = Command::new(engine).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let (mut input, mut found) = (child.stdin.take().context("no input")?, None);
    input.write_all(script.as_bytes())?;
    let mut lines = BufReader::new(child.stdout.take().context("no output")?).lines();
    for line in lines.by_ref() {
        let line = line?;
        found = count(&line).or(found);
        if line.starts_with(last) {
            break;
        }
    }
    input.write_all(b"quit\n")?;
    child.wait()?;
    found.with_context(|| format!("{} gave no count", engine.display()))
}
