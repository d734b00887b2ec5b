//! Problems beside Popeye, by the CPU time of each whole process.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::speed::children_micros;
use crate::{Programs, output};

/// Popeye's conditions for each game, and its names for the pieces that have other letters.
const GAMES: [(&str, &str, &str); 19] = [
    ("chess", "", ""),
    ("alice", "alice", ""),
    ("anti-circe", "anticirce", ""),
    ("antichess", "losingchess", ""),
    ("berolina", "", "p=bp"),
    ("circe", "circe", ""),
    ("circe-chameleon", "chameleoncirce", ""),
    ("circe-malefique", "mirrorcirce", ""),
    ("circe-malefique-madrasi", "mirrorcirce madrasi", ""),
    ("circe-martian", "marscirce", ""),
    ("frankfurter", "frankfurtchess", ""),
    ("grasshopper", "", ""),
    ("grid", "gridchess", ""),
    ("leo", "", "l=le,c=pa,v=va"),
    ("madrasi", "madrasi", ""),
    ("madrasi-ri", "madrasi rexinclusive", ""),
    ("maximummer", "blackmaximummer", ""),
    ("nightrider", "", "n=n"),
    ("patrol", "patrouille", ""),
];

pub fn print(Programs { bismar, popeye, problems, .. }: &Programs) -> Result<()> {
    let Some(popeye) = popeye else { return Ok(()) };
    for file in problems {
        let mut ratios = Vec::new();
        for line in std::fs::read_to_string(file)?.lines().filter(|line| line.ends_with("Popeye")) {
            let [id, game, position, stipulation, solutions, ..] = Vec::from_iter(line.split('\t'))[..]
            else {
                continue;
            };
            let Some(script) = script(game, position, stipulation) else { continue };
            let start = children_micros()?;
            let ours = output(
                bismar,
                &["solve", game, "--position", position, "--stipulation", stipulation, "--json"],
            )?;
            let middle = children_micros()?;
            let theirs = run(popeye, &script)?;
            let seconds = [middle - start, children_micros()? - middle].map(|micros| micros as f64 / 1e6);
            let is_solved = theirs.lines().any(|line| line.trim_start().starts_with("1."));
            ensure!(
                ours["solutions"] == solutions.parse::<u64>()? && is_solved == (solutions != "0"),
                "{id} differs"
            );
            println!("{id}\t{stipulation}\t{:.3} s\t{:.3} s", seconds[0], seconds[1]);
            ratios.push((seconds[0] / seconds[1]).ln());
        }
        let mean = (ratios.iter().sum::<f64>() / ratios.len() as f64).exp();
        println!("{}: {mean:.2} of Popeye's time, by the geometric mean of {}", file.display(), ratios.len());
    }
    Ok(())
}

fn script(game: &str, position: &str, stipulation: &str) -> Option<String> {
    let (_, conditions, names) = GAMES.into_iter().find(|known| known.0 == game)?;
    let [board, mover, rights, ..] = Vec::from_iter(position.split(' '))[..] else { return None };
    let mut script = String::from("beginproblem\noption noboard");
    if !stipulation.starts_with("dia") {
        let black_begins =
            stipulation.starts_with("ser-h") || stipulation.starts_with('h') && !stipulation.ends_with(".5");
        script += if black_begins == (mover == "b") { "" } else { " halfduplex" };
        let lost = "KQkq".chars().zip(["h1", "a1", "h8", "a8"]).filter(|(right, _)| !rights.contains(*right));
        script.extend(lost.map(|(_, rook)| format!(" nocastling {rook}")));
    }
    script += &if conditions.is_empty() {
        "\npieces".to_owned()
    } else {
        format!("\ncondition {conditions}\npieces")
    };
    for (row, rank) in board.split('/').zip((1..=8).rev()) {
        let mut files = 'a'..='h';
        for (at, letter) in row.char_indices().filter(|it| it.1.is_alphanumeric()) {
            let file = files.nth(letter.to_digit(10).unwrap_or(1) as usize - 1)?;
            let lower = letter.to_ascii_lowercase().to_string();
            let mut names = names.split(',').chain(["n=s"]).filter_map(|name| name.split_once('='));
            let name = names.find(|name| name.0 == lower).map_or(&*lower, |name| name.1);
            let mark = [("'", "aliceb "), ("!", "royal ")]
                .into_iter()
                .find(|mark| row[at + 1..].starts_with(mark.0));
            if letter.is_alphabetic() {
                let side = if letter.is_uppercase() { "white" } else { "black" };
                script += &format!(" {side} {}{name}{file}{rank}", mark.map_or("", |mark| mark.1));
            }
        }
    }
    Some(format!("{script}\nstipulation {stipulation}\nendproblem\n"))
}

fn run(popeye: &Path, script: &str) -> Result<String> {
    let mut child =
        Command::new(popeye).args(["-maxmem", "1G"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    child.stdin.take().context("it has no input")?.write_all(script.as_bytes())?;
    Ok(String::from_utf8_lossy(&child.wait_with_output()?.stdout).into_owned())
}
