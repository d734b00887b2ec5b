use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use bismar_arena::outside::{Offer, Preset};
use bismar_arena::{ArenaError, Host};
use bismar_ticket::{Output, Ticket};

use crate::spool::Spool;

#[derive(Clone)]
pub struct Settings {
    pub name: String,
    pub signature: String,
    pub threads: NonZeroUsize,
    pub engines: Vec<Offer>,
    /// The names of the tokens whose programs and files it takes.
    pub senders: BTreeSet<String>,
    /// For sent programs. A listed engine has its own.
    pub presets: Vec<Preset>,
    /// The absolute path of the folder for what is sent.
    pub cache: PathBuf,
    /// Without one, unsent results last only as long as the process.
    pub spool: Option<Spool>,
    pub exit_when_idle: Option<Duration>,
    /// How long a result may wait for others to share its upload, while there is more to play.
    pub upload_period: Duration,
    /// [`bismar_arena::run`], but for tests of workers that fail or cheat.
    pub play: fn(&Ticket, &dyn Host) -> Result<Output, ArenaError>,
}

impl Settings {
    pub fn builds(&self) -> Vec<String> {
        self.engines.iter().filter_map(|offer| offer.build.clone().ok()).collect()
    }
}
