//! Real games to upload again and again. Any legal game passes as any ticket's from a trusted token.

use std::ops::{ControlFlow, RangeInclusive};
use std::sync::Arc;

use anyhow::{Context, Result};
use bismar_arena::{Host, HostError};
use bismar_experiment::{State, Submission};
use bismar_input::Source;
use bismar_ticket::{Hash, Output, Range};

const GAMES: usize = 64;
const PLIES: RangeInclusive<usize> = 120..=200;
pub const EXPERIMENT: &str = r#"
kind = "balance"
name = "Load benchmark"
variant = "copenhagen"
weights = "shipped"
nodes = 100
max_games = 100_000_000
stop_early = false
proofs = false
"#;

pub struct Records {
    pub encoded: Arc<[Vec<u8>]>,
    pub mean_plies: f64,
}

pub fn play() -> Result<Records> {
    let submission = &bismar_experiment::load_text(&Source::new("load.toml", EXPERIMENT)?)?;
    let (plan, state) = (&submission.plan, State::new(&submission.plan));
    let stream = state.open_streams()[0].stream;
    let (mut encoded, mut all_plies, mut number) = (Vec::new(), 0, 0);
    while encoded.len() < GAMES {
        let ticket = state.ticket(plan, stream, number).context("too few games have the right length")?;
        let output = bismar_arena::run(&ticket, &Blobs(submission))?;
        let plies = output.games()[0].moves.len();
        if PLIES.contains(&plies) {
            encoded.push(output.encode());
            all_plies += plies;
        }
        number += 1;
    }
    Ok(Records { encoded: encoded.into(), mean_plies: all_plies as f64 / GAMES as f64 })
}

struct Blobs<'a>(&'a Submission);

impl Host for Blobs<'_> {
    fn blob(&self, id: Hash) -> Result<Arc<[u8]>, HostError> {
        self.0
            .blobs
            .get(&id)
            .map(|blob| blob.as_slice().into())
            .ok_or_else(|| HostError(format!("no blob {id}")))
    }

    fn read(&self, _: &Range, _: &mut dyn FnMut(Output)) -> Result<(), HostError> {
        Err(HostError("a game reads no results".to_owned()))
    }

    fn progress(&self) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}
