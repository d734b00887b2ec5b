//! Our engine as a UCI server.

mod game;
mod limits;
mod player;
mod server;
mod think;

use std::io::{self, BufRead, Read};

use bismar_variants::{DEFAULTS, Variant};

use player::{Player, WeightsChoice};
use server::Server;

/// Far above the longest game's moves, or any variant's definition.
const LONGEST_LINE: u64 = 4 << 20;

/// Speak UCI on standard input and output, as an engine for a GUI or for another build of Bismar
///
/// A position is `startpos`, or `fen` and the text that --position takes. Tafl moves have no hyphen (h1h3).
/// A chess GUI that does not set UCI_Variant needs `--variant chess`.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  printf 'position startpos moves h1h3\\ngo nodes 5000\\n' | bismar engine
  bismar run against-parent.toml --engine 'parent=./bismar-old engine'")]
pub struct Args {
    /// The variant to play until the option UCI_Variant names another: a file or a built-in name
    #[arg(long, default_value = DEFAULTS.engine.as_str())]
    variant: String,

    /// A weights file, or `untuned` [default: the shipped weights]
    #[arg(long, value_name = "FILE|untuned")]
    weights: Option<String>,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let weights = self.weights.as_deref().map_or(Ok(WeightsChoice::Shipped), WeightsChoice::open)?;
        let mut server = Server::new(Player::new(Variant::load(&self.variant, ".")?, weights));
        let (mut input, mut line) = (io::stdin().lock(), Vec::new());
        while input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line)? > 0 {
            if server.obey(String::from_utf8_lossy(&line).trim_start_matches('\u{feff}').trim()).is_break() {
                break;
            }
            line.clear();
        }
        server.await_search();
        Ok(())
    }
}
