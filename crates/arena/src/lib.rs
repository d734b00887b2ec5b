//! Does a ticket: referees players, fits weights, proves.

mod clock;
mod context;
mod error;
mod host;
mod opening;
pub mod outside;
mod play;
mod recent;
mod record;
mod seat;
mod speed;

use bismar_engine::fit::{Census, Fit, FitError, Settings};
use bismar_ticket::{FitJob, GameRecord, Hash, Job, Output, Range, Ticket, ValueJob};
use bismar_variants::Variant;

pub use error::ArenaError;
pub use host::{Host, HostError, OutsideHost};
use recent::{load_variant, load_weights};

/// Does a ticket on this thread. A fit or a proof also uses the current rayon pool.
pub fn run(ticket: &Ticket, host: &dyn Host) -> Result<Output, ArenaError> {
    let variant = load_variant(&ticket.variant)?;
    match &ticket.job {
        Job::Play(job) => play::play(&variant, job, &ticket.conduct, host).map(Output::Games),
        Job::Fit(job) => fit(&variant, job, host),
        Job::Value(job) => value(&variant, job, host),
        Job::Prove(job) => {
            let proofs = bismar_solver::proof::answer(&variant, &variant.start(), job, &|| host.progress());
            proofs.map(Output::Proofs).ok_or(ArenaError::Abandoned)
        }
    }
}

fn fit(variant: &Variant, job: &FitJob, host: &dyn Host) -> Result<Output, ArenaError> {
    let (start, progress) = (load_weights(job.weights, host)?, || host.progress());
    let settings = Settings {
        seed: job.seed,
        model: job.model,
        pull: job.pull,
        side: job.side,
        draw_value: job.draw_value,
    };
    let mut fit = Fit::new(variant, &start, settings, &progress)?;
    job.games.iter().try_for_each(|range| read_games(range, host, |games| fit.add(games)))?;
    let others = job.blend.iter().map(|&(weights, share)| Ok((load_weights(weights, host)?, share)));
    let others = others.collect::<Result<Vec<_>, ArenaError>>()?;
    Ok(Output::Fitted(fit.finish(&others)?.fitted))
}

fn value(variant: &Variant, job: &ValueJob, host: &dyn Host) -> Result<Output, ArenaError> {
    let mut census = Census::new(variant);
    read_games(&job.games, host, |games| games.iter().try_for_each(|game| census.add(game)))?;
    Ok(Output::Values(census.piece_values(job.seed)))
}

/// Hands over the games of each ticket in turn.
fn read_games(
    range: &Range,
    host: &dyn Host,
    mut take: impl FnMut(Vec<GameRecord>) -> Result<(), FitError>,
) -> Result<(), ArenaError> {
    let (mut digest, mut taken) = (Hash::default(), Ok(()));
    host.read(range, &mut |output| {
        digest = output.extend_digest(digest);
        if let (Ok(()), Output::Games(games)) = (&taken, output) {
            taken = take(games);
        }
    })?;
    taken?;
    if digest != range.digest {
        // An audit can replace games after a ticket that reads them was issued.
        let cause = format!("the games of stream {} are not those that the ticket names", range.stream);
        return Err(HostError(cause).into());
    }
    Ok(())
}
