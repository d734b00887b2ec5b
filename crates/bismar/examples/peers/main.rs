//! Measures a Bismar binary beside the programs that it is given: their speed by CPU time on one thread,
//! and their strength in the matches of `configs/benchmarks`. docs/performance.md has the results.

mod chess_speed;
mod matches;
mod problems;
mod speed;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use serde_json::Value;

#[derive(Parser)]
struct Programs {
    /// A release build
    bismar: PathBuf,
    /// A program that does libhnefatafl's `perft DEPTH [--played]` and `search DEPTH "MOVES"` on Copenhagen,
    /// printing the leaves or the moves made, and that speaks UCI when given `uci`
    #[arg(long, value_name = "PATH")]
    libhnefatafl: Option<PathBuf>,
    /// A program that does hnefatafl-rs's `perft DEPTH --played` on Murray's 19x19 array
    #[arg(long, value_name = "PATH")]
    hnefatafl_rs: Option<PathBuf>,
    /// Zevratafl, with its argument `uci`
    #[arg(long, value_name = "COMMAND")]
    zevratafl: Option<String>,
    /// OpenTafl, with its argument `--engine`
    #[arg(long, value_name = "COMMAND")]
    opentafl: Option<String>,
    /// Fairy-Stockfish, built for large boards
    #[arg(long, value_name = "PATH")]
    fairy_stockfish: Option<PathBuf>,
    /// Sjaak II
    #[arg(long, value_name = "PATH")]
    sjaak: Option<PathBuf>,
    /// HaChu
    #[arg(long, value_name = "PATH")]
    hachu: Option<PathBuf>,
    /// Popeye
    #[arg(long, value_name = "PATH")]
    popeye: Option<PathBuf>,
    /// The problems for it, in the columns of the default (may be repeated)
    #[arg(long, value_name = "FILE", default_value = "tests/data/problems/longer.tsv")]
    problems: Vec<PathBuf>,
    /// Another build of Bismar, with its argument `engine`
    #[arg(long, value_name = "COMMAND")]
    parent: Option<String>,
    /// Do only one part of the benchmark
    #[arg(long, value_parser = ["speed", "problems", "matches"])]
    only: Option<String>,
    /// Each match writes its report in here, and resumes from it
    #[arg(long, value_name = "DIR", default_value = "results/peers")]
    out: PathBuf,
}

fn main() -> Result<()> {
    let programs = Programs::parse();
    let wants = |part: &str| programs.only.as_ref().is_none_or(|only| only == part);
    if wants("speed") {
        speed::print(&programs)?;
        chess_speed::print(&programs)?;
    }
    if wants("problems") {
        problems::print(&programs)?;
    }
    if wants("matches") {
        matches::print(&programs)?;
    }
    Ok(())
}

fn output(program: &Path, args: &[impl AsRef<OsStr>]) -> Result<Value> {
    let done = Command::new(program).args(args).output().with_context(|| program.display().to_string())?;
    ensure!(done.status.success(), "{} failed: {}", program.display(), String::from_utf8_lossy(&done.stderr));
    Ok(serde_json::from_slice(&done.stdout)?)
}
