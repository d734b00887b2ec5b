use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Hash;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(clippy::large_enum_variant, reason = "a ticket has four players at most")]
pub enum Player {
    /// Our own engine.
    Searcher(Searcher),
    /// Picks uniformly among the legal moves, from the ticket's seed.
    Random,
    Outside(Outside),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Searcher {
    pub limit: Limit,
    /// The blob that holds the weights.
    pub weights: Hash,
    /// Weights and search parameters, by name, that replace those of the blob.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub params: BTreeMap<String, i32>,
}

/// An engine that the worker's operator has listed, or a program that was sent. A ticket never carries a command line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outside {
    pub engine: String,
    pub limit: Limit,
    pub options: BTreeMap<String, String>,
    /// By protocol, what such engines call the game, where no built-in variant tells that.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub names: BTreeMap<String, Vec<String>>,
    /// With one, `engine` is only a label.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub program: Option<Program>,
    /// Options that are set to the paths of these files.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub files: BTreeMap<String, SentFile>,
    /// Options that SPSA changes from game to game. They are set without starting the engine again.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub tuned: BTreeMap<String, String>,
    /// The nodes that its `bench` must count.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bench: Option<u64>,
    /// Whether each game needs a new process.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub restart: bool,
}

/// It is run without arguments.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Program {
    pub protocol: Protocol,
    pub file: SentFile,
}

/// A blob that a worker keeps as a file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SentFile {
    pub hash: Hash,
    /// Some engines go by a file's name, so it is kept.
    pub name: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    /// Or OpenTafl's, which an engine announces by itself.
    Uci,
    Usi,
    Ucci,
    XBoard,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Limit {
    /// Nodes for each move.
    Nodes(u64),
    Clock(Clock),
    /// Plies for each move.
    Depth(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Clock {
    PerMove {
        millis: u64,
    },
    PerGame {
        base_millis: u64,
        increment_millis: u64,
        /// The base is added again after each so many of the player's moves.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        period: Option<u32>,
    },
}

impl Player {
    /// Whether the same ticket always gives the same moves.
    pub fn is_reproducible(&self) -> bool {
        match self {
            Player::Searcher(searcher) => !matches!(searcher.limit, Limit::Clock(_)),
            Player::Random => true,
            Player::Outside(_) => false,
        }
    }

    /// The random player needs none.
    pub fn limit(&self) -> Option<Limit> {
        match self {
            Player::Searcher(searcher) => Some(searcher.limit),
            Player::Outside(outside) => Some(outside.limit),
            Player::Random => None,
        }
    }

    /// With its clock, if it has one, multiplied by so many thousandths.
    pub fn with_clock_scaled(&self, permille: u32) -> Player {
        let mut player = self.clone();
        if let Player::Searcher(Searcher { limit: Limit::Clock(clock), .. })
        | Player::Outside(Outside { limit: Limit::Clock(clock), .. }) = &mut player
        {
            *clock = clock.scaled(permille);
        }
        player
    }

    pub fn outside(&self) -> Option<&Outside> {
        if let Player::Outside(outside) = self { Some(outside) } else { None }
    }
}

impl Outside {
    /// By the names that the protocols have for that option.
    pub fn is_threads_option(name: &str) -> bool {
        ["threads", "usi_threads", "cores"].iter().any(|known| name.eq_ignore_ascii_case(known))
    }

    /// How many of a worker's threads it takes.
    pub fn threads(&self) -> u32 {
        let given = self.options.iter().filter(|(name, _)| Outside::is_threads_option(name));
        given.filter_map(|(_, value)| value.parse().ok()).fold(1, u32::max)
    }

    pub fn sent_files(&self) -> impl Iterator<Item = &SentFile> {
        self.program.iter().map(|program| &program.file).chain(self.files.values())
    }
}

impl SentFile {
    pub const MOST_NAME_BYTES: usize = 100;

    pub fn is_plain(letter: char) -> bool {
        letter.is_ascii_alphanumeric() || "._-+".contains(letter)
    }

    /// Whether the name can lead nowhere but into its own folder.
    pub fn has_plain_name(&self) -> bool {
        (1..=Self::MOST_NAME_BYTES).contains(&self.name.len())
            && self.name.chars().all(Self::is_plain)
            && !self.name.starts_with('.')
    }
}

impl Protocol {
    /// Takes a prefix such as `usi:` from the front of a command or a path.
    pub fn strip(text: &str) -> (Protocol, &str) {
        let known = [
            ("uci", Protocol::Uci),
            ("usi", Protocol::Usi),
            ("ucci", Protocol::Ucci),
            ("xboard", Protocol::XBoard),
        ];
        let named = text.split_once(':').and_then(|(prefix, rest)| {
            let (_, protocol) = known.iter().find(|(name, _)| prefix.eq_ignore_ascii_case(name))?;
            Some((*protocol, rest.trim()))
        });
        named.unwrap_or((Protocol::Uci, text))
    }
}

impl Clock {
    /// Its times, multiplied by so many thousandths.
    pub fn scaled(self, permille: u32) -> Clock {
        let scaled = |millis: u64| millis.saturating_mul(permille.into()).div_ceil(1000);
        match self {
            Clock::PerMove { millis } => Clock::PerMove { millis: scaled(millis) },
            Clock::PerGame { base_millis, increment_millis, period } => Clock::PerGame {
                base_millis: scaled(base_millis),
                increment_millis: scaled(increment_millis),
                period,
            },
        }
    }
}

/// As PGN's `TimeControl` has it, in seconds: `40/10+0.1`, or `0.05/move`.
impl std::fmt::Display for Clock {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let seconds = |millis: u64| millis as f64 / 1000.0;
        match *self {
            Clock::PerMove { millis } => write!(f, "{}/move", seconds(millis)),
            Clock::PerGame { base_millis, increment_millis, period } => {
                period.iter().try_for_each(|moves| write!(f, "{moves}/"))?;
                write!(f, "{}", seconds(base_millis))?;
                if increment_millis > 0 { write!(f, "+{}", seconds(increment_millis)) } else { Ok(()) }
            }
        }
    }
}
