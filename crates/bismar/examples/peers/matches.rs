use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::{Programs, output};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../configs/benchmarks");

pub fn print(programs: &Programs) -> Result<()> {
    let libhnefatafl = programs.libhnefatafl.as_ref().map(|path| format!("'{}' uci", path.display()));
    let listed = |protocol: &str, path: &Option<PathBuf>| {
        path.as_ref().map(|path| format!("{protocol}'{}'", path.display()))
    };
    let (sjaak, hachu) = (listed("xboard:", &programs.sjaak), listed("xboard:", &programs.hachu));
    let stockfish = listed("", &programs.fairy_stockfish);
    for (name, engine, command) in [
        ("zevratafl", "zevratafl", &programs.zevratafl),
        ("libhnefatafl", "libhnefatafl", &libhnefatafl),
        ("opentafl", "opentafl", &programs.opentafl),
        ("parent-copenhagen", "parent", &programs.parent),
        ("parent-acdeh", "parent", &programs.parent),
        ("sjaak-chess", "sjaak", &sjaak),
        ("sjaak-grand", "sjaak", &sjaak),
        ("sjaak-makruk", "sjaak", &sjaak),
        ("sjaak-minishogi", "sjaak", &sjaak),
        ("fairy-stockfish-chess", "fairy-stockfish", &stockfish),
        ("fairy-stockfish-knightmate", "fairy-stockfish", &stockfish),
        ("fairy-stockfish-janggi", "fairy-stockfish", &stockfish),
        ("fairy-stockfish-courier", "fairy-stockfish", &stockfish),
        ("fairy-stockfish-makruk", "fairy-stockfish", &stockfish),
        ("fairy-stockfish-grand", "fairy-stockfish", &stockfish),
        ("fairy-stockfish-antichess", "fairy-stockfish", &stockfish),
        ("fairy-stockfish-minishogi", "fairy-stockfish", &stockfish),
        ("fairy-stockfish-shogi", "fairy-stockfish", &stockfish),
        ("fairy-stockfish-berolina", "fairy-stockfish", &stockfish),
        ("fairy-stockfish-xiangqi", "fairy-stockfish", &stockfish),
        ("fairy-stockfish-grasshopper", "fairy-stockfish", &stockfish),
        ("hachu", "hachu", &hachu),
    ] {
        let Some(command) = command else { continue };
        let (file, listing) = (format!("{FOLDER}/{name}.toml"), format!("{engine}={command}"));
        let out = programs.out.join(name).display().to_string();
        let args = ["run", &file, "--engine", &listing, "--threads", "1", "--out", &out, "--json"];
        let result = &output(&programs.bismar, &args)?["match"];
        let figure = |key: &str| result[key].as_f64().with_context(|| format!("the report has no `{key}`"));
        let [score, lower, upper] = ["score", "lower", "upper"].map(|key| figure(key).map(|it| 100.0 * it));
        let elo = |key: &str| figure(key).map_or("∞".to_owned(), |elo| format!("{elo:+.0}"));
        println!(
            "{name:<28} {} games  {:.1}% ({:.1} to {:.1})  {} Elo ({} to {})  losses, draws and wins by side {}  the peer's faults {}",
            result["games"],
            score?,
            lower?,
            upper?,
            elo("elo"),
            elo("elo_lower"),
            elo("elo_upper"),
            result["sides"],
            result["baseline_faults"]
        );
    }
    Ok(())
}
