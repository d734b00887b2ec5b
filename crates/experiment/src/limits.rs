//! What an experiment may ask for. Each limit lies above real use, and the manual lists them.

use std::ops::RangeInclusive;

pub const PROPOSALS: usize = 20_000;
pub const FINALISTS: usize = 20;
/// Of all the knobs of a design experiment. Its model grows with their square.
pub const CHOICES: usize = 600;
pub const RUNGS: usize = 8;
pub const GAMES: u64 = 1_000_000_000;
pub const NODES: u64 = 10_000_000_000;
pub const PLIES: u32 = 50_000;
pub const OPENING_PLIES: u32 = 200;
pub const WINDOW: i32 = 10_000;
/// A day.
pub const CLOCK_MILLIS: u64 = 86_400_000;
pub const NAME_CHARS: usize = 200;
pub const DESCRIPTION_CHARS: usize = 4000;
pub const PARAMS: usize = 1000;
/// In a plan. A book may have any number, of which so many are drawn.
pub const BOOK_LINES: usize = 200_000;
/// Every line of a book is checked against every proposal.
pub const BOOK_LINES_TIMES_PROPOSALS: usize = 1_000_000;
/// Once it is unpacked.
pub const BOOK_BYTES: u64 = 4 << 30;
pub const DEPTH: u32 = 200;
pub const MATCH_VARIANTS: usize = 200;
pub const TOURNAMENT_PLAYERS: usize = 32;
/// Of an experiment's programs and their files together. They travel with its plan, in one call.
pub const SENT_BYTES: u64 = 232 << 20;
pub const THREADS: u32 = 4096;
pub const GENERATIONS: usize = 300;
pub const MIN_TUNE_GAMES: u64 = 20;
/// The snapshot holds every value for each pair of the lag.
pub const SPSA_LAG_TIMES_PARAMS: u64 = 200_000;
pub const PROOF_TURNS: u32 = 30;
pub const PROOF_QUESTIONS: usize = 16;
pub const ERROR_RATE: RangeInclusive<f64> = 1e-9..=0.49;
pub const MARGIN: RangeInclusive<f64> = 0.001..=0.49;
pub const SPSA_RATE: RangeInclusive<f64> = 1e-6..=1.0;
pub const REPORT_BYTES: u64 = 256 << 20;
pub const EFFORT: RangeInclusive<f64> = 0.01..=10_000.0;
pub const PLAYERS: usize = 64;
pub const PANEL_GENERATIONS: u64 = 100;
/// The games on one line of a book.
pub const GAMES_A_LINE: u64 = 500;
/// Of a ticket's rules, players and opening together. It must fit in one message to a worker.
pub const TICKET_BYTES: usize = 3 << 20;

/// So many of the best proposals are reported in detail.
pub const DETAILED: usize = 20;
