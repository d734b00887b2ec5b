use std::collections::BTreeSet;
use std::fmt;

use bismar_game::{BySide, Definition, MoveCode, Side};
use serde::{Deserialize, Serialize};

use crate::{Conduct, DecodeError, Hash, Outside, Player, Searcher};

/// The index of a numbered list of tickets within its experiment.
pub type StreamId = u32;

/// One unit of work. Only workers with this engine signature may do it, so tickets have no format
/// version of their own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ticket {
    pub signature: String,
    /// The rules and the start position.
    pub variant: Definition,
    pub job: Job,
    #[serde(default, skip_serializing_if = "Conduct::is_plain")]
    pub conduct: Conduct,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Job {
    Play(Box<PlayJob>),
    Fit(FitJob),
    Prove(ProofJob),
    Value(ValueJob),
}

/// Games that share one opening: one for a balance test, a swapped pair for a match.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlayJob {
    pub seed: u64,
    pub opening: Opening,
    pub games: Vec<BySide<Player>>,
    /// Counts the opening too.
    pub max_plies: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub variation: Option<Variation>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub adjudication: Option<Adjudication>,
    /// A player whose weights have a network gets fewer nodes, by that network's fixed cost.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub equal_cost: bool,
}

/// A game ends once so many scores in a row give one side a lead of so many logits, or once it has long been level.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Adjudication {
    pub logits: f64,
    pub plies: u32,
}

/// After the opening, our engine draws each move by seed from a softmax of its scores. Temperatures are in logits.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variation {
    pub first_temperature: f64,
    pub last_temperature: f64,
    /// The plies in which the temperature goes half of the way from the first to the last.
    pub half_life: f64,
}

/// The first plies of a game, in the order of the fields.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Opening {
    /// A book's position, in place of the variant's start.
    pub position: Option<String>,
    /// The start lacks a few men, drawn by seed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unequal_armies: bool,
    /// A book's line.
    pub moves: Vec<MoveCode>,
    /// Uniformly random plies, drawn again if they decide the game.
    pub random_plies: u32,
    /// Plies picked by seed among the moves that a guide scores within `window` of its best.
    pub plies: u32,
    pub window: i32,
    pub guides: BySide<Searcher>,
}

/// Fits weights to games that the experiment has already played.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FitJob {
    pub seed: u64,
    pub model: Model,
    /// The blob of the weights to start from.
    pub weights: Hash,
    /// How hard a linear fit holds the weights to their start. Without it, some games are held out to choose that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pull: Option<f64>,
    pub games: Vec<Range>,
    /// Other weights, each with its share of the result. The fitted weights have the rest.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub blend: Vec<(Hash, f64)>,
    /// The side that the weights are for, if they are an exploiter's.
    pub side: Option<Side>,
    /// What a draw is worth to that side, or else to side A: 0 is a loss and 1 a win.
    pub draw_value: f64,
}

/// Finds what each piece is worth, from games between unequal armies.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ValueJob {
    pub seed: u64,
    pub games: Range,
}

/// The part of the evaluation that a fit changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Model {
    Linear,
    Network,
    /// The one and then the other.
    Both,
}

impl fmt::Display for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Model::Linear => "linear evaluation",
            Model::Network => "network",
            Model::Both => "linear evaluation and the network",
        })
    }
}

/// The results of the first `tickets` tickets of a stream.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Range {
    pub stream: StreamId,
    pub tickets: u64,
    /// [`crate::Output::extend_digest`] over those results, in order.
    pub digest: Hash,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProofJob {
    pub questions: Vec<Question>,
    /// The budget for all the questions together.
    pub nodes: u64,
}

/// Can `side` force `goal` within so many of its own turns?
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Question {
    pub goal: Goal,
    pub side: Side,
    pub within: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Goal {
    Win,
    Fortress,
    Anchor,
    /// Neither side can force a win, however long it takes. Only an endgame table can tell.
    Draw,
}

impl From<PlayJob> for Job {
    fn from(job: PlayJob) -> Job {
        Job::Play(Box::new(job))
    }
}

impl Variation {
    pub fn temperature(&self, ply: usize) -> f64 {
        let left = libm::exp2(-(ply as f64) / self.half_life);
        self.last_temperature + left * (self.first_temperature - self.last_temperature)
    }
}

impl Ticket {
    /// Canonical bytes: equal tickets have equal bytes, whose [`Hash`] keys the result.
    pub fn encode(&self) -> Vec<u8> {
        serde_json::to_vec(self).expect("a ticket has only string keys")
    }

    pub fn decode(bytes: &[u8]) -> Result<Self, DecodeError> {
        serde_json::from_slice(bytes)
            .map_err(|error| DecodeError::Damaged { what: "ticket", cause: error.to_string() })
    }

    /// The weights that doing this ticket reads.
    pub fn blobs(&self) -> BTreeSet<Hash> {
        match &self.job {
            Job::Play(play) => {
                let searchers = self.players().filter_map(|player| match player {
                    Player::Searcher(searcher) => Some(searcher),
                    _ => None,
                });
                let guides = &play.opening.guides;
                searchers.chain([&guides.a, &guides.b]).map(|searcher| searcher.weights).collect()
            }
            Job::Fit(fit) => fit.blend.iter().map(|&(weights, _)| weights).chain([fit.weights]).collect(),
            Job::Prove(_) | Job::Value(_) => BTreeSet::new(),
        }
    }

    /// How many of a worker's threads it takes. Its players think in turn.
    pub fn threads(&self) -> u32 {
        self.players().filter_map(Player::outside).map(Outside::threads).fold(1, u32::max)
    }

    /// Whether every honest worker returns the same bytes.
    pub fn is_reproducible(&self) -> bool {
        self.players().all(Player::is_reproducible)
    }

    fn players(&self) -> impl Iterator<Item = &Player> {
        let games = match &self.job {
            Job::Play(play) => play.games.as_slice(),
            _ => &[],
        };
        games.iter().flat_map(|players| [&players.a, &players.b])
    }
}
