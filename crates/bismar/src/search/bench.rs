use std::fmt::Write;

use bismar_engine::{Budget, Engine, Kernels, SIGNATURE, Weights};
use bismar_game::{BySide, Random};
use bismar_input::{InputError, did_you_mean};
use bismar_variants::{DEFAULTS, Variant};
use cpu_time::ThreadTime;
use serde::Serialize;

use super::WeightsArg;
use crate::output::{print_json, print_text};

const RANDOM_PLIES: usize = 2;
const MAX_PLIES: usize = 200;

/// Play fixed games on one thread, and print the engine's signature, their node count and the speed
///
/// The count is the same on every machine, and changes with almost any change to how the engine plays.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  bismar bench copenhagen --nodes 50000")]
pub struct Bench {
    /// Variant files, or built-in names
    #[arg(value_name = "VARIANT", default_values = DEFAULTS.bench.iter().map(String::as_str))]
    variants: Vec<String>,
    /// The budget for each move
    #[arg(long, default_value_t = 2000, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// Games of each variant
    #[arg(long, default_value_t = 4, value_parser = clap::value_parser!(u64).range(1..))]
    games: u64,
    #[command(flatten)]
    weights: WeightsArg,
    /// The vector code to use: avx512, avx2 or portable [default: the fastest that runs here]
    #[arg(long, value_name = "NAME")]
    kernels: Option<String>,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Summary {
    signature: &'static str,
    kernels: &'static str,
    #[serde(flatten)]
    total: Work,
    variants: Vec<VariantWork>,
}

#[derive(Serialize)]
struct VariantWork {
    id: String,
    #[serde(flatten)]
    work: Work,
}

#[derive(Serialize)]
struct Work {
    nodes: u64,
    /// CPU time.
    seconds: f64,
    nodes_per_second: u64,
}

impl Work {
    fn new(nodes: u64, seconds: f64) -> Work {
        Work { nodes, seconds, nodes_per_second: (nodes as f64 / seconds.max(1e-9)) as u64 }
    }
}

impl Bench {
    pub fn run(self) -> anyhow::Result<()> {
        let kernels = self.kernels()?;
        let mut variants = Vec::new();
        for name in &self.variants {
            let variant = Variant::load(name, "")?;
            let weights = self.weights.load(&variant)?.weights;
            let started = ThreadTime::now();
            let games = (0..self.games).map(|seed| self.play(&variant, &weights, kernels, seed));
            let nodes = games.sum::<anyhow::Result<u64>>()?;
            variants.push(VariantWork {
                id: variant.id().to_owned(),
                work: Work::new(nodes, started.elapsed().as_secs_f64()),
            });
        }
        let works = || variants.iter().map(|variant| &variant.work);
        let total = Work::new(works().map(|work| work.nodes).sum(), works().map(|work| work.seconds).sum());
        let summary = Summary { signature: SIGNATURE, kernels: kernels.name(), total, variants };
        if self.json { print_json(&summary) } else { print_text(summary.text()) }
    }

    fn kernels(&self) -> Result<Kernels, InputError> {
        let Some(name) = &self.kernels else { return Ok(Kernels::best()) };
        let available = Kernels::available();
        available.iter().copied().find(|kernels| kernels.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
            let names = available.iter().map(|kernels| kernels.name());
            InputError::with_remedy(
                format_args!("this processor has no kernels `{name}`"),
                did_you_mean(name, names),
            )
        })
    }

    /// The nodes of one game. A search spends its whole budget until the end is in sight, so it is the
    /// length of the game that makes the count tell.
    fn play(&self, variant: &Variant, weights: &Weights, kernels: Kernels, seed: u64) -> anyhow::Result<u64> {
        let engine = || Engine::with_kernels(variant, weights, kernels);
        let mut engines = BySide { a: engine()?, b: engine()? };
        let (mut referee, mut random, mut nodes) = (variant.referee(), Random::new(seed), 0);
        for ply in 0..MAX_PLIES {
            if referee.outcome().is_some() {
                break;
            }
            let chosen = if ply < RANDOM_PLIES {
                *random.pick(&referee.legal_moves())
            } else {
                let analysis = engines[referee.chooser()].search(referee.game(), &Budget::nodes(self.nodes));
                nodes += analysis.nodes;
                analysis.best
            };
            referee.play(chosen)?;
        }
        Ok(nodes)
    }
}

impl Summary {
    fn text(&self) -> String {
        let mut text = format!("signature  {}\nkernels    {}\n", self.signature, self.kernels);
        let rows = self.variants.iter().map(|variant| (variant.id.as_str(), &variant.work));
        for (name, work) in rows.chain([("total", &self.total)]) {
            let _ =
                writeln!(text, "{name:<10} {:>10} nodes {:>9} nodes/s", work.nodes, work.nodes_per_second);
        }
        text
    }
}
