mod replay;

use std::hash::{BuildHasher, RandomState};

use anyhow::{bail, ensure};
use bismar_coordinator::Service;
use bismar_input::InputError;

use super::Target;
use crate::machine::Threads;
use crate::output::{print_json, print_text};
use replay::{Findings, Replay};

/// Play a share of a finished experiment again on this machine, and compare
///
/// It also counts all the stored results again, and compares the outcome with the stored report. It
/// changes nothing, and exits with 1 if anything differs.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  bismar verify 3fa85f64
  bismar verify 3fa85f64 --db results/alea-evangelii/bismar.db --share 100%")]
pub struct Args {
    #[command(flatten)]
    target: Target,

    /// The share of the tickets to play again, such as 0.25 or 25%
    #[arg(long, default_value = "10%", value_parser = share)]
    share: f64,

    /// Picks the tickets [default: random, so that no worker could have known them]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    #[command(flatten)]
    threads: Threads,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub async fn run(self) -> anyhow::Result<()> {
        self.target.source.read(async |service| self.verify(service).await).await
    }

    async fn verify(&self, service: &Service) -> anyhow::Result<()> {
        let experiment = service.experiment(&self.target.id(service).await?).await?;
        if experiment.state != "finished" {
            let message = format!("{} is {}", experiment.id, experiment.state);
            bail!(InputError::with_remedy(message, "only a finished experiment can be verified"));
        }
        ensure!(
            experiment.signature == bismar_engine::SIGNATURE,
            "{} was played under the engine signature {}, and this binary's is {}: verify it with the release that its report names",
            experiment.id,
            experiment.signature,
            bismar_engine::SIGNATURE
        );
        // Small enough for any reader of JSON to keep whole.
        let seed = self.seed.unwrap_or_else(|| RandomState::new().hash_one(()) >> 32);
        let replay = Replay::prepare(service.clone(), experiment.id, self.threads.count()).await?;
        let findings = tokio::task::block_in_place(|| replay.run(self.share, seed))?;
        if self.json { print_json(&findings) } else { print_text(describe(&findings)) }?;
        ensure!(
            findings.differing.is_empty(),
            "{} stored results are not what their tickets give",
            findings.differing.len()
        );
        ensure!(findings.report_agrees, "the stored report is not what the stored results give");
        Ok(())
    }
}

fn describe(findings: &Findings) -> String {
    let Findings { tickets, replayed, irreproducible, differing, seed, .. } = findings;
    let mut lines = vec![format!(
        "Played {replayed} of {tickets} tickets again (seed {seed}): {} agree, {} differ.",
        replayed - differing.len() as u64,
        differing.len()
    )];
    lines.extend(differing.iter().take(20).map(|at| format!("  stream {}, ticket {}", at.stream, at.ticket)));
    if *irreproducible > 0 {
        lines.push(format!(
            "{irreproducible} tickets use a clock or an outside engine, and cannot be played again."
        ));
    }
    let agrees = if findings.report_agrees { "give" } else { "do not give" };
    lines.push(format!("Counted again, the stored results {agrees} the stored report."));
    lines.join("\n")
}

fn share(text: &str) -> Result<f64, &'static str> {
    let (number, whole) = text.trim().strip_suffix('%').map_or((text, 1.0), |percent| (percent, 100.0));
    let share = number.trim().parse::<f64>().ok().map(|number| number / whole);
    share.filter(|share| (0.0..=1.0).contains(share)).ok_or("give a share from 0 to 1, or from 0% to 100%")
}
