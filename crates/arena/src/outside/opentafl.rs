//! OpenTafl's engine protocol, as `opentafl-engine-protocol.txt` of that program gives it.

use std::time::{Duration, Instant};

use bismar_game::BySide;
use bismar_ticket::{FaultKind, Limit, Outside};
use bismar_variants::Variant;

use super::process::{Process, excerpt};
use super::{Failure, GameState, Go, Info, Progress, Reply};

/// An engine says this as it starts, unasked.
pub(super) const GREETING: &str = "hello";
pub(super) const FAREWELL: &str = "finish 0\ngoodbye";
const CRITICAL_ERROR: &str = "error -1";
/// OpenTafl crashes if it is asked to play while it is still tidying up after its last move.
const TIME_TO_SETTLE: Duration = Duration::from_millis(50);

pub(super) struct OpenTafl {
    variant: Variant,
    /// The moves of the game that the engine knows, once it has been told the rules.
    known_plies: Option<usize>,
    settled: Instant,
}

impl OpenTafl {
    pub fn new(player: &Outside, variant: &Variant) -> Result<Self, String> {
        if !matches!(player.limit, Limit::Clock(_)) {
            return Err(
                "OpenTafl's protocol cannot count nodes or plies: give this player a `clock`".to_owned()
            );
        }
        if !player.options.is_empty() || !player.files.is_empty() {
            return Err("OpenTafl's protocol has no options: remove this player's `params`".to_owned());
        }
        match variant.otn().map_err(|error| error.to_string())?.lost.as_slice() {
            [] => Ok(OpenTafl { variant: variant.clone(), known_plies: None, settled: Instant::now() }),
            lost => {
                Err(format!("OpenTafl's rules string cannot say {}: change these rules", lost.join(", ")))
            }
        }
    }

    pub fn settle(&self) {
        std::thread::sleep(self.settled.saturating_duration_since(Instant::now()));
    }

    pub fn choose(
        &mut self,
        process: &mut Process,
        state: &GameState,
        go: &Go,
        progress: Progress,
    ) -> Result<Reply, Failure> {
        let position = state.referee.position_text();
        let (board, mover) = board_and_mover(&position);
        match self.known_plies.replace(state.moves.len() + 1) {
            // The protocol has no openings, so for the engine the game starts at its first turn.
            None => process.send(&format!(
                "rules {}",
                self.variant.otn_at(state.referee).map(|rules| rules.text).unwrap_or_default()
            )),
            // The engine's own piece has gone berserk.
            Some(known) if known == state.moves.len() => {}
            Some(known) => {
                let unseen =
                    Vec::from_iter(state.moves[known..].iter().map(|&code| state.referee.move_text(code)));
                process.send(&format!("opponent-move {} {board}", unseen.join("|")))
            }
        }
        // OpenTafl itself plans its time on reading `play`, so the clock goes first.
        process.send(&clock(go));
        process.send(&format!("play {mover}"));
        let reply = process.await_reply("move", go.patience(), progress, |line| {
            match line.strip_prefix("move ") {
                Some(text) => Some(Ok(excerpt(text.trim()))),
                None => line.starts_with(CRITICAL_ERROR).then_some(Err(())),
            }
        })?;
        let text = reply.map_err(|()| process.fault(FaultKind::Crash, "it gave up with an error"))?;
        if let Ok(mut after) = self.variant.referee_at(&position)
            && after.play_text(&text).is_ok()
        {
            process.send(&format!("move {}", board_and_mover(&after.position_text()).0));
        }
        self.settled = Instant::now() + TIME_TO_SETTLE;
        Ok(Reply { text, info: Info::default() })
    }
}

fn board_and_mover(position: &str) -> (&str, &str) {
    let mut words = position.split(' ');
    (words.next().unwrap_or_default(), words.next().unwrap_or_default())
}

/// A time for each move is an overtime period, of which the engine is told that it has two.
fn clock(go: &Go) -> String {
    match *go {
        Go::Clock { remaining: BySide { a, b }, .. } => {
            format!("clock {} {} 0 0 0", a.as_millis(), b.as_millis())
        }
        _ => {
            let millis = go.move_time().as_ref().map_or(0, Duration::as_millis);
            format!("clock {millis}* {millis}* {} 2 2", millis.div_ceil(1000))
        }
    }
}
