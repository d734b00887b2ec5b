//! What differs between engines: how they learn the rules, and how they take positions and limits.

use std::time::Duration;

use bismar_ticket::{Limit, Outside, Protocol};
use bismar_variants::{DEFAULTS, Family, Referee, Variant};

use super::notation::{castles_onto_rook, write_position, write_sfen};
use super::options::Options;
use super::{Go, builtin};

/// The option through which a build of Bismar takes any rules at all: a definition, as JSON.
pub const DEFINITION_OPTION: &str = "VariantDefinition";
/// Begins the line with which a build of Bismar refuses a command.
pub const ERROR_PREFIX: &str = "info string error: ";

const VARIANT_OPTION: &str = "UCI_Variant";
const MILLIS_OPTION: &str = "usemillisec";
const CASTLING_OPTION: &str = "UCI_Chess960";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Standard,
    Bismar,
    /// Zevratafl and its successor TaflZero have position strings of their own.
    TaflZero,
    /// It also knows no limit but the time for a move.
    Zevratafl,
    Usi,
    /// Its times are in seconds, unless it has the option for milliseconds.
    Ucci {
        has_millis: bool,
    },
}

/// How an engine is told the game.
pub struct Setup {
    pub commands: Vec<String>,
    /// Whether its `startpos` is the variant's start.
    pub knows_start: bool,
}

impl Dialect {
    pub fn of(protocol: Protocol, engine_name: &str, options: &Options) -> Self {
        match engine_name.to_lowercase() {
            _ if protocol == Protocol::Usi => Dialect::Usi,
            _ if protocol == Protocol::Ucci => Dialect::Ucci { has_millis: options.has(MILLIS_OPTION) },
            _ if options.has(DEFINITION_OPTION) => Dialect::Bismar,
            name if name.starts_with("zevratafl") => Dialect::Zevratafl,
            name if name.starts_with("taflzero") => Dialect::TaflZero,
            _ => Dialect::Standard,
        }
    }

    pub fn setup(self, options: &Options, player: &Outside, variant: &Variant) -> Result<Setup, String> {
        if self == Dialect::Zevratafl && !matches!(player.limit, Limit::Clock(_)) {
            return Err("it cannot count nodes or plies: give this player a `clock`".to_owned());
        }
        if matches!(self, Dialect::Usi | Dialect::Ucci { .. }) && variant.family() != Family::Fairy {
            return Err("USI and UCCI are only for the chess family".to_owned());
        }
        let mut setup = match self {
            Dialect::Bismar => {
                let json = serde_json::to_string(variant.definition()).expect("a definition has string keys");
                Setup { commands: vec![self.set_option(DEFINITION_OPTION, &json)], knows_start: true }
            }
            // The experiment knows the engine's name for these rules, but not where it starts them.
            _ if player.options.keys().any(|name| name.eq_ignore_ascii_case(VARIANT_OPTION)) => {
                Setup { commands: Vec::new(), knows_start: false }
            }
            _ => self.by_name(options, player, variant)?,
        };
        if self == Dialect::Standard && variant.family() == Family::Fairy {
            let onto_rook = castles_onto_rook(variant);
            if onto_rook || options.has(CASTLING_OPTION) {
                setup.commands.push(self.setting(options, CASTLING_OPTION, &onto_rook.to_string())?);
            }
        }
        if self == (Dialect::Ucci { has_millis: true }) {
            setup.commands.push(self.set_option(MILLIS_OPTION, "true"));
        }
        for (name, value) in player.options.iter().chain(&player.tuned) {
            setup.commands.push(self.setting(options, name, value)?);
        }
        Ok(setup)
    }

    fn by_name(self, options: &Options, player: &Outside, variant: &Variant) -> Result<Setup, String> {
        let start = variant.referee().position_text();
        let starts_alike = |builtin: &Variant| builtin.referee().position_text() == start;
        if self == Dialect::Zevratafl {
            let own = Variant::builtin(&DEFAULTS.zevratafl).expect("it is built in");
            if own.board().cells.len() != variant.board().cells.len() {
                return Err("it plays only on the 11x11 board".to_owned());
            }
            return Ok(Setup { commands: Vec::new(), knows_start: starts_alike(&own) });
        }
        // A chess engine is always sent the position, which is cheap and leaves no doubt.
        let knows_start =
            variant.family() == Family::Tafl && builtin::with_rules_of(variant).is_some_and(starts_alike);
        // An engine without the option plays one game, and its operator knows which.
        if !options.has(VARIANT_OPTION) {
            return Ok(Setup { commands: Vec::new(), knows_start });
        }
        let command = |name: &str| self.setting(options, VARIANT_OPTION, name);
        let name = builtin::name_in("uci", player, variant, VARIANT_OPTION, |name| command(name).is_ok())?;
        Ok(Setup { commands: vec![command(name)?], knows_start })
    }

    fn setting(self, options: &Options, name: &str, value: &str) -> Result<String, String> {
        let is_word = |text: &str| {
            !text.is_empty()
                && text.chars().all(|letter| letter.is_ascii_alphanumeric() || "._-".contains(letter))
        };
        // Bismar's weights depend on the variant, so it cannot declare them all. It refuses those that it lacks.
        let is_weight = self == Dialect::Bismar && !options.has(name) && value.parse::<i32>().is_ok();
        let is_variant = name.eq_ignore_ascii_case(VARIANT_OPTION) && options.takes_text(name);
        match (is_weight || is_variant) && is_word(name) && is_word(value) {
            true => Ok(self.set_option(name, value)),
            false => options.setting(name, value).map(|(name, value)| self.set_option(name, &value)),
        }
    }

    pub fn set_option(self, name: &str, value: &str) -> String {
        match self {
            Dialect::Ucci { .. } => format!("setoption {name} {value}"),
            _ => format!("setoption name {name} value {value}"),
        }
    }

    /// The commands that begin a game. They are answered by `readyok`.
    pub fn new_game(self) -> &'static str {
        match self {
            Dialect::Usi => "isready\nusinewgame",
            // The first is the protocol's, and the second is all that Fairy-Stockfish heeds.
            Dialect::Ucci { .. } => "setoption newgame\nuccinewgame\nisready",
            _ => "ucinewgame\nisready",
        }
    }

    /// The command that sets up this position.
    pub fn position(self, start: &dyn Referee) -> String {
        match self {
            Dialect::Usi => format!("position sfen {}", write_sfen(start)),
            _ => format!("position fen {}", self.fen(&write_position(start))),
        }
    }

    /// Our position text as the engine reads it.
    fn fen(self, position: &str) -> String {
        let (Dialect::Zevratafl | Dialect::TaflZero, Some((ranks, side))) = (self, position.split_once(' '))
        else {
            return position.to_owned();
        };
        let top_first: Vec<&str> = ranks.trim_matches('/').rsplit('/').collect();
        let ranks = top_first.join("/").replace('t', "a").replace('T', "d").replace('K', "k");
        format!("{ranks} {side:.1}")
    }

    pub fn go(self, go: &Go) -> String {
        let in_units = |time: Duration| match self {
            Dialect::Ucci { has_millis: false } => time.as_secs().into(),
            _ => time.as_millis(),
        };
        match *go {
            Go::Nodes(nodes) => format!("go nodes {nodes}"),
            Go::Depth(depth) => format!("go depth {depth}"),
            Go::Clock { mut remaining, increment, moves_to_go, mover } if self != Dialect::Zevratafl => {
                // An opponent who has no clock must not seem about to lose on time.
                if remaining[!mover].is_zero() {
                    remaining[!mover] = remaining[mover];
                }
                let [first, second, own, other, increment] =
                    [remaining.a, remaining.b, remaining[mover], remaining[!mover], increment].map(in_units);
                let to_go = moves_to_go.map(|moves| format!(" movestogo {moves}")).unwrap_or_default();
                match self {
                    // In shogi Black begins.
                    Dialect::Usi => {
                        format!("go btime {first} wtime {second} binc {increment} winc {increment}{to_go}")
                    }
                    // It has periods or an increment, but not both.
                    Dialect::Ucci { .. } if moves_to_go.is_some() => {
                        format!("go time {own}{to_go} opptime {other}")
                    }
                    Dialect::Ucci { .. } => {
                        format!(
                            "go time {own} increment {increment} opptime {other} oppincrement {increment}"
                        )
                    }
                    _ => format!("go wtime {first} btime {second} winc {increment} binc {increment}{to_go}"),
                }
            }
            _ => {
                let time = in_units(go.move_time().unwrap_or_default()).max(1);
                match self {
                    Dialect::Usi => format!("go btime 0 wtime 0 byoyomi {time}"),
                    Dialect::Ucci { .. } => format!("go time {time} movestogo 1"),
                    _ => format!("go movetime {time}"),
                }
            }
        }
    }
}
