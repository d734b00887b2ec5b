//! `bismar ending`.

mod findings;
mod forces;
mod memory;
mod progress;

use std::path::PathBuf;

use bismar_input::InputError;
use bismar_solver::ending::{Error, Observer, Settings, Tables};
use bismar_variants::{Changes, Family, Referee, Variant};
use bismar_worker::default_threads;

use super::PositionArgs;
use crate::output::{print_json, print_text};
use findings::Findings;
use progress::{GB, Progress, size};

/// Solve an ending exactly, by retrograde analysis
///
/// With MATERIAL it gives the shares won, drawn and lost, a longest win and the reciprocal zugzwangs. With a position it
/// also gives its value and best moves. With neither it shows which pieces can mate a bare king. Repetition and the move
/// limit are ignored.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  bismar ending chess KQvKR\n  \
    bismar ending polgar-superstar --position \"K@e11 Q@a7 k@c7 r@c9 w\"\n  \
    bismar ending brandubh tttvK\n  bismar ending my-game.toml")]
pub struct Ending {
    /// A variant file, a built-in name or an OTN rules string
    variant: String,

    /// Each side's pieces with a `v` between, such as KQvKR, or in tafl tttvKT
    material: Option<String>,

    #[command(flatten)]
    position: PositionArgs,

    /// The folder that keeps the tables for next time
    #[arg(long, value_name = "DIR", default_value = "results/tables")]
    tables: PathBuf,

    /// Refuse an ending that needs more gigabytes than this [default: half of what is free]
    #[arg(long, value_name = "GB", value_parser = memory::parse)]
    memory: Option<f64>,

    /// Threads to use [default: the cores that cgroups and Slurm allow]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    threads: Option<u16>,

    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

impl Ending {
    pub fn run(self) -> anyhow::Result<()> {
        let threads = self.threads.map_or_else(|| default_threads().get(), usize::from);
        let memory = self.memory.map_or_else(|| memory::free() / 2.0, |gigabytes| gigabytes * GB);
        let done = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?.install(|| {
            let progress = Progress::new();
            self.answer(memory, &|event| progress.show(event))
        });
        done.map_err(|error| match error.downcast() {
            Ok(error) => explained(error, memory),
            Err(other) => other,
        })
    }

    fn answer(&self, memory: f64, observer: Observer) -> anyhow::Result<()> {
        let (variant, referee) = self.position.open(&self.variant)?;
        let referee: Option<&dyn Referee> = self.position.is_given(&self.variant).then_some(&*referee);
        let folder = Some(self.tables.clone());
        let settings =
            Settings { memory, seconds: f64::INFINITY, folder, signature: bismar_engine::SIGNATURE };
        if self.material.is_none() && referee.is_none() {
            return self.show_forces(&variant, settings, observer);
        }
        let findings = Findings::new(
            &variant,
            &mut Tables::new(&variant, settings)?,
            self.material.as_deref(),
            referee,
            observer,
        )?;
        if self.json { print_json(&findings.document()) } else { print_text(findings.text(&variant)) }
    }

    fn show_forces(&self, variant: &Variant, settings: Settings, observer: Observer) -> anyhow::Result<()> {
        // Where a bare king loses by rule, every piece would win without mating it.
        let has_rule = variant.family() == Family::Fairy && variant.definition().0.contains_key("bare_king");
        let variant = if has_rule {
            variant.with(&Changes::default().set("bare_king", false))?
        } else {
            variant.clone()
        };
        let Some(forces) = Tables::new(&variant, settings)?.forces(&variant, observer)? else {
            let example = if variant.family() == Family::Tafl { "tttvK" } else { "RvN" };
            let remedy = format!("name the material, as in {example}, or give a --position");
            return Err(InputError::with_remedy("this game has no king to mate", remedy).into());
        };
        if self.json {
            print_json(&forces::document(&forces))
        } else {
            print_text(forces::text(&forces, &variant, has_rule))
        }
    }
}

fn explained(error: Error, memory: f64) -> anyhow::Error {
    match &error {
        Error::TooLarge { price, .. } => {
            let message = format!(
                "{error}: it needs at least {}, and the limit is {}",
                size(price.bytes),
                size(memory)
            );
            InputError::with_remedy(message, "take a piece away, or raise --memory").into()
        }
        Error::TooMany { .. } => {
            InputError::with_remedy(format!("{error}, and is too large"), "take a piece away").into()
        }
        Error::Unheld(_) => {
            InputError::with_remedy(error, "`bismar solve` and `bismar prove` can search one position").into()
        }
        Error::Newer { .. } => InputError::with_remedy(error, "use that release, or another --tables").into(),
        Error::Abandoned => error.into(),
    }
}
