use std::collections::BTreeMap;

use bismar_engine::{divide, perft};
use bismar_game::Leaves;
use bismar_variants::Variant;
use serde::Serialize;

use super::PositionArgs;
use crate::output::{print_json, print_text};

/// Count the legal move sequences of a given length
///
/// It uses one thread and no hashing. Repetition and the move limit are ignored, and a game that has
/// ended has no moves.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  bismar perft copenhagen 3\n  bismar perft chess 2 --moves e2e4")]
pub struct Perft {
    /// A variant file, a built-in name or an OTN rules string
    variant: String,

    /// The number of plies
    #[arg(value_parser = clap::value_parser!(u32).range(..=64), allow_negative_numbers = true)]
    depth: u32,

    #[command(flatten)]
    position: PositionArgs,

    /// Give the count after each first move too
    #[arg(long)]
    divide: bool,

    /// Make the moves of the last ply, instead of counting them in bulk
    #[arg(long)]
    played: bool,

    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Count {
    nodes: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    divide: Option<BTreeMap<String, u64>>,
}

impl Perft {
    pub fn run(self) -> anyhow::Result<()> {
        let count = self.count()?;
        if self.json {
            return print_json(&count);
        }
        for (first, nodes) in count.divide.iter().flatten() {
            print_text(format_args!("{first}: {nodes}"))?;
        }
        print_text(count.nodes)
    }

    fn count(&self) -> anyhow::Result<Count> {
        let opened = self.position.open_as(&self.variant, Variant::without_history)?;
        let mut game = opened.referee.game().clone();
        let leaves = if self.played { Leaves::Played } else { Leaves::Counted };
        if !self.divide || self.depth == 0 {
            let nodes = perft(&mut game, self.depth, leaves);
            return Ok(Count { nodes, divide: self.divide.then(BTreeMap::new) });
        }
        let parts = BTreeMap::from_iter(divide(&mut game, self.depth, leaves));
        Ok(Count { nodes: parts.values().sum(), divide: Some(parts) })
    }
}
