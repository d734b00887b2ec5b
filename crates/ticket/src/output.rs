use bismar_game::{BySide, GameResult, MoveCode, Side};
use serde::{Deserialize, Serialize};

use crate::{DecodeError, Hash, Question, Telemetry, Timing};

/// The first byte of a stored result. The rest is postcard, which names no fields: any change to the
/// types of this file, but for a new last variant of an enum, is a new format.
const FORMAT: u8 = 2;
/// A result without telemetry keeps this format. The other is the same, followed by the telemetry of each game.
const PLAIN_FORMAT: u8 = 1;

/// The ending of a game that an outside engine gave up. It is a plain loss, and no fault.
pub const RESIGNATION: &str = "resignation";

/// The ending of a game that an outside engine declared drawn, where neither side could force mate.
pub const INSUFFICIENT_MATERIAL: &str = "insufficient-material";

/// The ending of a game that the players' scores had settled.
pub const ADJUDICATION: &str = "adjudication";

/// The result of a ticket. If that can be reproduced, it holds nothing about the machine, so an audit compares it whole.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Output {
    /// One record for each of the job's games.
    Games(Vec<GameRecord>),
    Fitted(Fitted),
    /// One proof for each of the job's questions.
    Proofs(Vec<Proof>),
    /// The most valuable piece first.
    Values(Vec<PieceValue>),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GameRecord {
    /// A book's position or an array drawn by lot, where the game did not begin at the variant's start.
    pub position: Option<String>,
    pub moves: Vec<MoveCode>,
    /// One for each move.
    pub scores: Vec<PlyScore>,
    /// How many of the moves are the opening's.
    pub opening_plies: u32,
    /// Random openings that were drawn again, by the side that they had won for.
    pub rejected_openings: BySide<u8>,
    pub result: GameResult,
    /// The rule that ended the game, `ply-cap`, one of the constants above, or the [`FaultKind::ending`] of its fault.
    pub ending: String,
    /// Why a draw could not be won, where the game can tell: `fortress`, `anchor` or `king-cut-off`.
    pub draw_cause: Option<String>,
    pub fault: Option<Fault>,
    /// Nodes searched by our own engine.
    pub nodes: u64,
    /// Kept for pairs, and for games that cannot be reproduced.
    #[serde(skip)]
    pub telemetry: Option<Box<Telemetry>>,
}

/// The mover's search score, turned to side A's view. Book and random moves have none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlyScore(i16);

/// A player's failure. The record's result is then that player's loss.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fault {
    pub side: Side,
    pub kind: FaultKind,
    /// What went wrong, and the engine's last output.
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum FaultKind {
    Crash,
    Hang,
    IllegalMove,
    TimeLoss,
    /// It would not take a move that our rules allow.
    RefusedMove,
    /// It declared a draw or its own win, where our rules play on, and would not move.
    FalseClaim,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fitted {
    /// The blob of the new weights, which later tickets name by its hash.
    pub weights: Vec<u8>,
    pub positions: u64,
    /// The mean loss on held-out games, with the starting weights and with the new ones.
    pub loss_before: f64,
    pub loss_after: f64,
    /// Only the fits of plans of format 1 have these. Now they are a job of their own.
    pub piece_values: Vec<PieceValue>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PieceValue {
    pub id: String,
    pub name: String,
    /// In the points of a search's score.
    pub points: Estimate,
    /// None if the games do not show that the pawn is worth anything.
    pub pawns: Option<Estimate>,
}

/// A value with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    pub value: f64,
    pub lower: f64,
    pub upper: f64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Proof {
    /// For a `yes`, `within` is the fewest turns that were proved.
    pub question: Question,
    pub answer: Answer,
    /// For a `yes`, one line of the proof as move text.
    pub line: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Answer {
    Yes,
    No,
    Unknown,
}

impl Output {
    pub fn encode(&self) -> Vec<u8> {
        let telemetry = Vec::from_iter(self.games().iter().map(|game| &game.telemetry));
        match telemetry.iter().any(|it| it.is_some()) {
            true => postcard::to_extend(&(self, telemetry), vec![FORMAT]),
            false => postcard::to_extend(self, vec![PLAIN_FORMAT]),
        }
        .expect("a vector has room")
    }

    pub fn decode(bytes: &[u8]) -> Result<Self, DecodeError> {
        let damaged = |cause: String| DecodeError::Damaged { what: "result", cause };
        match bytes {
            [PLAIN_FORMAT, body @ ..] => whole(body).map_err(damaged),
            [FORMAT, body @ ..] => match whole::<(Output, Vec<_>)>(body).map_err(damaged)? {
                (Output::Games(mut games), telemetry) if games.len() == telemetry.len() => {
                    games.iter_mut().zip(telemetry).for_each(|(game, telemetry)| game.telemetry = telemetry);
                    Ok(Output::Games(games))
                }
                _ => Err(damaged("its telemetry is not that of its games".to_owned())),
            },
            &[found, ..] if found > FORMAT => {
                Err(DecodeError::Newer { what: "result", found: found.into(), newest: FORMAT.into() })
            }
            _ => Err(damaged("it has no format".to_owned())),
        }
    }

    pub fn games(&self) -> &[GameRecord] {
        match self {
            Output::Games(games) => games,
            _ => &[],
        }
    }

    /// The blob that this result adds to its experiment.
    pub fn blob(&self) -> Option<&[u8]> {
        match self {
            Output::Fitted(fitted) => Some(&fitted.weights),
            _ => None,
        }
    }

    /// Extends a stream's digest by the moves of this result's games.
    pub fn extend_digest(&self, digest: Hash) -> Hash {
        self.games().iter().fold(digest, |digest, game| digest.chain(&game.line_hash().0))
    }
}

fn whole<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, String> {
    match postcard::take_from_bytes(bytes).map_err(|error| error.to_string())? {
        (value, []) => Ok(value),
        _ => Err("bytes follow its end".to_owned()),
    }
}

impl GameRecord {
    pub fn timing(&self) -> Option<&Timing> {
        self.telemetry.as_ref()?.timing.as_ref()
    }

    /// Equal for two games of a variant exactly when they have the same start and moves.
    pub fn line_hash(&self) -> Hash {
        Hash::of(&postcard::to_stdvec(&(&self.position, &self.moves)).expect("a vector has room"))
    }
}

impl PlyScore {
    pub const NONE: PlyScore = PlyScore(i16::MIN);

    pub fn new(for_side_a: i32) -> Self {
        PlyScore(for_side_a.clamp(-i32::from(i16::MAX), i16::MAX.into()) as i16)
    }

    pub fn get(self) -> Option<i32> {
        (self != Self::NONE).then_some(self.0.into())
    }
}

impl FaultKind {
    pub fn ending(self) -> &'static str {
        match self {
            FaultKind::Crash => "engine-crash",
            FaultKind::Hang => "engine-hang",
            FaultKind::IllegalMove => "illegal-move",
            FaultKind::TimeLoss => "time-loss",
            FaultKind::RefusedMove => "refused-move",
            FaultKind::FalseClaim => "false-claim",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn one_game() -> Output {
        Output::Games(vec![GameRecord {
            position: None,
            moves: vec![MoveCode(5), MoveCode(300)],
            scores: vec![PlyScore::NONE, PlyScore::new(-2)],
            opening_plies: 1,
            rejected_openings: BySide { a: 0, b: 2 },
            result: GameResult::B,
            ending: "escape".to_owned(),
            draw_cause: None,
            fault: None,
            nodes: 9,
            telemetry: None,
        }])
    }

    #[test]
    fn format_one_keeps_its_bytes() {
        let bytes = b"\x01\0\x01\0\x02\x05\xac\x02\x02\xff\xff\x03\x03\x01\0\x02\x01\x06escape\0\0\x09";
        assert_eq!(one_game().encode(), bytes);
        assert_eq!(Output::decode(bytes).unwrap(), one_game());
    }

    #[test]
    fn format_two_keeps_its_bytes() {
        let timing = Timing { started: 7, millis: vec![0, 8], clock_permille: Some(9), ..Timing::default() };
        let telemetry = Some(Box::new(Telemetry { depths: vec![0, 5], timing: Some(timing) }));
        let output = Output::Games(vec![GameRecord { telemetry, ..one_game().games()[0].clone() }]);
        let bytes =
            [b"\x02", &one_game().encode()[1..], b"\x01\x01\x02\0\x05\x01\x07\x02\0\x08\x01\x09", &[0; 12]]
                .concat();
        assert_eq!(output.encode(), bytes);
        assert_eq!(Output::decode(&bytes).unwrap(), output);
    }

    #[test]
    fn newer_cut_and_padded_results_are_refused() {
        let bytes = one_game().encode();
        assert!(matches!(Output::decode(&[3, 0]), Err(DecodeError::Newer { found: 3, .. })));
        for end in 0..bytes.len() {
            assert!(matches!(Output::decode(&bytes[..end]), Err(DecodeError::Damaged { .. })));
        }
        assert!(Output::decode(&[bytes, vec![0]].concat()).is_err());
    }
}
