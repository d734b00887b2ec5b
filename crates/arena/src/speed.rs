//! Scales a test's clocks by the speed of this machine.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use bismar_engine::{Engine, default_weights};
use bismar_ticket::ClockScale;
use bismar_variants::{DEFAULTS, Variant};

use crate::ArenaError;
use crate::context::Context;
use crate::outside::Go;

/// A machine's other load changes, so its speed is measured again after this long.
const FRESH_FOR: Duration = Duration::from_secs(15 * 60);
const YARDSTICK_NODES: u64 = 600_000;
/// A measure further out than this is a mistake, and would make the games endless or senseless.
const PERMILLE: std::ops::RangeInclusive<f64> = 50.0..=20_000.0;

/// The mean of the latest measurements. Threads that find none each take their own at once, so that it is the speed
/// of a busy machine.
#[derive(Default)]
pub(crate) struct Speed(Mutex<Vec<(Instant, f64)>>);

static OUR_SPEED: Speed = Speed(Mutex::new(Vec::new()));

impl Speed {
    pub fn get_or<E>(&self, measure: impl FnOnce() -> Result<f64, E>) -> Result<f64, E> {
        self.mean(None).map_or_else(|| measure().map(|nps| self.add(nps)), Ok)
    }

    /// Gives the new mean.
    pub fn add(&self, nps: f64) -> f64 {
        self.mean(Some(nps)).unwrap_or(nps)
    }

    fn mean(&self, new: Option<f64>) -> Option<f64> {
        let mut taken = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if taken.first().is_some_and(|(when, _)| when.elapsed() > FRESH_FOR) {
            taken.clear();
        }
        taken.extend(new.map(|nps| (Instant::now(), nps)));
        (!taken.is_empty()).then(|| taken.iter().map(|(_, nps)| nps).sum::<f64>() / taken.len() as f64)
    }
}

/// What the clocks are multiplied by, in thousandths.
pub(crate) fn clock_permille(context: &Context, scale: &ClockScale) -> Result<u32, ArenaError> {
    let nps = match &scale.yardstick {
        Some(engine) => {
            let host = context.outside()?;
            host.benches().speed(&host.listing(engine)?, &|| context.host.progress())?
        }
        None => OUR_SPEED.get_or(|| our_speed(context))?,
    };
    Ok((1000.0 * scale.nps as f64 / nps).clamp(*PERMILLE.start(), *PERMILLE.end()).round() as u32)
}

/// Always in one game, so that a number of nodes means the same in every test.
fn our_speed(context: &Context) -> Result<f64, ArenaError> {
    let variant = Variant::builtin(&DEFAULTS.engine).map_err(ArenaError::bad_ticket)?;
    let mut engine = Engine::new(&variant, &default_weights(&variant).weights)?;
    let (start, began) = (variant.start(), Instant::now());
    let analysis = context.think(Go::Nodes(YARDSTICK_NODES), |budget| engine.search(&start, budget))?;
    Ok(analysis.nodes as f64 / began.elapsed().as_secs_f64())
}
