//! Asks an engine for its moves by XBoard's protocol, version 2.
//!
//! The engine rests in force mode and thinks only on `go`, so that it never moves unasked.

mod features;
mod pace;
mod text;

use std::sync::Arc;
use std::time::{Duration, Instant};

use bismar_engine::WIN;
use bismar_fairy::Rules;
use bismar_game::{Game, MoveCode, Side};
use bismar_ticket::{Clock, FaultKind, Limit, Outside};
use bismar_variants::{AnyGame, Referee, Variant};

use super::notation::write_position;
use super::process::{Process, excerpt};
use super::{Failure, GameState, Go, Info, Preset, Progress, Reply, TIME_TO_START, builtin};
pub(super) use features::Features;
use pace::Pace;

/// Among an experiment's `params`, these and the threads are commands and not options.
const VARIANT: &str = "variant";
const MEMORY: &str = "memory";
const USUAL_MEGABYTES: u32 = 16;
/// The clock that is shown beside a limit of depth.
const AMPLE_TIME: Duration = Duration::from_secs(36_000);
/// The game that `new` sets up.
const DEFAULT_VARIANT: &str = "normal";
/// This engine declares `setboard`, and exits when it is sent a FEN.
const BREAKS_ON_SETBOARD: &str = "HaChu";

pub(super) struct XBoard {
    features: Features,
    rules: Arc<Rules>,
    known_plies: usize,
    pings: u32,
    pace: Pace,
}

/// What can end the wait for a move.
enum Answer {
    Move(String),
    Resignation,
    Claim { is_draw: bool },
    Refusal,
}

impl XBoard {
    /// Also gives the commands that set the engine up.
    pub fn new(
        features: Features,
        presets: &[Preset],
        player: &Outside,
        variant: &Variant,
        start: &dyn Referee,
    ) -> Result<(Self, Vec<String>), String> {
        let rules = variant.fairy_rules().ok_or("XBoard's protocol is only for the chess family")?.clone();
        let limit = match player.limit {
            Limit::Clock(clock) => level(clock),
            Limit::Depth(depth) => format!("level 0 {} 0\nsd {depth}", AMPLE_TIME.as_secs() / 60),
            Limit::Nodes(_) => {
                return Err("XBoard's protocol cannot count nodes: give this player a `clock` or a `depth`"
                    .to_owned());
            }
        };
        let presets = features.options.presets(presets)?;
        let mut commands =
            Vec::from_iter(presets.iter().map(|it| format!("option {}={}", it.option, it.value)));
        let (mut name, mut megabytes) = (None, USUAL_MEGABYTES);
        for (key, value) in player.options.iter().chain(&player.tuned) {
            if key.eq_ignore_ascii_case(VARIANT) {
                name = Some(features.variant(value).ok_or(format!("it lists no variant {value:?}"))?);
            } else if key.eq_ignore_ascii_case(MEMORY) {
                megabytes =
                    value.parse().map_err(|_| format!("`{MEMORY}` cannot be {value:?}: give megabytes"))?;
            } else if Outside::is_threads_option(key) && features.has_cores && !features.options.has(key) {
                commands.push(format!("cores {}", player.threads()));
            } else {
                let (key, value) = features.options.setting(key, value)?;
                commands.push(format!("option {key}={value}"));
            }
        }
        let position = write_position(start);
        // The experiment may know the engine's name for these rules, but not where it starts them.
        let knows_start = name.is_none()
            && !player.names.contains_key("xboard")
            && rules.spec.shuffle == Default::default()
            && builtin::with_rules_of(variant).is_some_and(|own| write_position(&*own.referee()) == position);
        let is_listed = |name: &str| match features.variants {
            Some(_) => features.variant(name).is_some(),
            None => name == DEFAULT_VARIANT,
        };
        let name =
            name.map_or_else(|| builtin::name_in("xboard", player, variant, VARIANT, is_listed), Ok)?;

        commands.extend(features.has_memory.then(|| format!("{MEMORY} {megabytes}")));
        commands.push("new".to_owned());
        commands.extend((name != DEFAULT_VARIANT).then(|| format!("{VARIANT} {name}")));
        commands.extend(["force", "easy", "post", &limit].map(str::to_owned));
        if !knows_start {
            if !features.has_setboard || features.name.starts_with(BREAKS_ON_SETBOARD) {
                return Err(
                    "it cannot be given a position: play from the usual start, and give openings as moves"
                        .to_owned(),
                );
            }
            commands.push(format!("setboard {}", text::write_position(&rules, &position)));
        }
        Ok((XBoard { features, rules, known_plies: 0, pings: 0, pace: Pace::default() }, commands))
    }

    pub fn set_up(
        &mut self,
        process: &mut Process,
        commands: &[String],
        start: &dyn Referee,
        progress: Progress,
    ) -> Result<(), Failure> {
        commands.iter().for_each(|command| process.send(command));
        let is_refusal = |line: &str| line.to_lowercase().contains("illegal position");
        self.await_pong(process, progress, is_refusal, "it refused the start position")?;
        if self.features.has_setboard { Ok(()) } else { self.try_first_moves(process, start, progress) }
    }

    /// An engine that cannot be told the start may have another. Then it refuses one of our first moves.
    fn try_first_moves(
        &mut self,
        process: &mut Process,
        start: &dyn Referee,
        progress: Progress,
    ) -> Result<(), Failure> {
        for text in self.texts(start, &start.legal_moves()) {
            process.send(&self.command_for(&text));
            let complaint =
                format!("its start is not ours, and it cannot be given a position: it refused {text}");
            self.await_pong(process, progress, refuses_move, &complaint)?;
            process.send("undo");
        }
        Ok(())
    }

    fn texts(&self, referee: &dyn Referee, moves: &[MoveCode]) -> Vec<String> {
        let AnyGame::Fairy(game) = referee.game() else { unreachable!("other families were refused") };
        moves
            .iter()
            .filter_map(|&code| game.decode(code))
            .map(|known| text::write_move(&self.rules, known))
            .collect()
    }

    fn command_for(&self, text: &str) -> String {
        if self.features.has_usermove { format!("usermove {text}") } else { text.to_owned() }
    }

    /// Sends the moves that the engine has not seen. A result that it claims meanwhile is passed over, since the
    /// referee ends games, and most engines play on when asked.
    pub fn catch_up(
        &mut self,
        process: &mut Process,
        state: &GameState,
        progress: Progress,
    ) -> Result<(), Failure> {
        let texts = self.texts(state.referee, state.moves.get(self.known_plies..).unwrap_or_default());
        texts.iter().for_each(|text| process.send(&self.command_for(text)));
        self.known_plies = state.moves.len() + 1;
        self.await_pong(
            process,
            progress,
            refuses_move,
            &format!("it refused a legal move, of {}", texts.join(" ")),
        )
    }

    fn await_pong(
        &mut self,
        process: &mut Process,
        progress: Progress,
        is_refusal: impl Fn(&str) -> bool,
        complaint: &str,
    ) -> Result<(), Failure> {
        if !self.features.has_ping {
            return Ok(());
        }
        self.pings += 1;
        process.send(&format!("ping {}", self.pings));
        let pong = format!("pong {}", self.pings);
        let answer = process.await_reply(&pong, TIME_TO_START, progress, |line| match line {
            _ if line.ends_with(&pong) => Some(None),
            _ if is_refusal(line) => Some(Some(Answer::Refusal)),
            "resign" => Some(Some(Answer::Resignation)),
            _ => None,
        })?;
        match answer {
            None => Ok(()),
            Some(Answer::Resignation) => Err(Failure::Resigned),
            Some(_) => Err(process.fault(FaultKind::RefusedMove, complaint)),
        }
    }

    pub fn choose(
        &mut self,
        process: &mut Process,
        state: &GameState,
        go: &Go,
        progress: Progress,
    ) -> Result<Reply, Failure> {
        let (own, other) = match *go {
            Go::Clock { remaining, mover, .. } if !remaining[!mover].is_zero() => {
                (remaining[mover], remaining[!mover])
            }
            Go::Clock { remaining, mover, .. } => (remaining[mover], remaining[mover]),
            Go::Depth(_) => (AMPLE_TIME, AMPLE_TIME),
            _ => [self.pace.clock(go.move_time().unwrap_or_default()); 2].into(),
        };
        let centiseconds = |time: Duration| (time.as_millis() / 10).max(1);
        process.send(&format!("time {}\notim {}\ngo", centiseconds(own), centiseconds(other)));

        let (started, mut legs, mut info) = (Instant::now(), String::new(), Info::default());
        let patience = if let Go::MoveTime(_) = go { go.patience().max(own) } else { go.patience() };
        let answer = process.await_reply("move", patience, progress, |line| {
            info = read_thinking(line).unwrap_or(info);
            match read_answer(line, state.referee.chooser())? {
                // A move of several legs takes a line for each, and all but the last end in a comma.
                Answer::Move(leg) => {
                    legs = excerpt(&format!("{legs}{leg}"));
                    (!leg.ends_with(',')).then(|| Answer::Move(legs.clone()))
                }
                other => Some(other),
            }
        })?;
        process.send("force");
        if let Go::MoveTime(per_move) = *go {
            self.pace.record(per_move, started.elapsed());
        }
        match answer {
            Answer::Move(_) if self.pace.is_overdrawn() => {
                let [used, due] = [self.pace.used, self.pace.due].map(|time| time.as_millis());
                Err(process.fault(
                    FaultKind::TimeLoss,
                    &format!("it took {used} ms for moves that were due {due} ms"),
                ))
            }
            Answer::Move(theirs) => Ok(Reply { text: text::read_move(&self.rules, &theirs), info }),
            Answer::Resignation => Err(Failure::Resigned),
            Answer::Claim { is_draw: true } if state.referee.lacks_mating_material() => Err(Failure::Drawn),
            Answer::Claim { .. } => {
                Err(process.fault(FaultKind::FalseClaim, "it claimed a result where the game goes on"))
            }
            Answer::Refusal => Err(process.fault(FaultKind::RefusedMove, "it refused a legal move")),
        }
    }
}

fn level(clock: Clock) -> String {
    let (base, increment, period) = match clock {
        Clock::PerMove { millis } => {
            (Pace::default().clock(Duration::from_millis(millis)), Duration::ZERO, None)
        }
        Clock::PerGame { base_millis, increment_millis, period } => {
            (Duration::from_millis(base_millis), Duration::from_millis(increment_millis), period)
        }
    };
    let seconds = base.as_secs().max(1);
    format!("level {} {}:{:02} {}", period.unwrap_or(0), seconds / 60, seconds % 60, increment.as_secs_f64())
}

fn refuses_move(line: &str) -> bool {
    let line = line.to_lowercase();
    line.starts_with("illegal move") || line.starts_with("error (illegal move")
}

fn read_answer(line: &str, mover: Side) -> Option<Answer> {
    let mut words = line.split_whitespace();
    match (words.next()?, mover) {
        ("move", _) => Some(Answer::Move(words.next().unwrap_or_default().to_owned())),
        ("resign", _) => Some(Answer::Resignation),
        // With any other comment, it thinks that a rule has ended the game.
        ("0-1", Side::A) | ("1-0", Side::B) if line.to_lowercase().contains("resign") => {
            Some(Answer::Resignation)
        }
        (result @ ("1-0" | "0-1" | "1/2-1/2"), _) => Some(Answer::Claim { is_draw: result == "1/2-1/2" }),
        _ => refuses_move(line).then_some(Answer::Refusal),
    }
}

/// A line of thinking: depth, score, time, nodes and moves. Engines differ on mate scores, so a
/// large score is kept short of a proved one.
fn read_thinking(line: &str) -> Option<Info> {
    let numbers: Vec<i64> = line.split_whitespace().take(4).map_while(|word| word.parse().ok()).collect();
    let [depth, score, _, nodes] = numbers[..] else { return None };
    let score = Some(score.clamp((-WIN / 2).into(), (WIN / 2).into()) as i32);
    Some(Info { score, depth: depth.try_into().unwrap_or(0), nodes: nodes.try_into().unwrap_or(0) })
}
