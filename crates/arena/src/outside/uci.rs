//! Asks an engine for its moves by UCI, or by USI or UCCI, which are made after it.

use std::sync::Arc;

use bismar_fairy::Rules;
use bismar_fairy::text::shift_ranks;
use bismar_ticket::{FaultKind, Outside, Protocol};
use bismar_variants::{Referee, Variant};

use super::dialect::{Dialect, ERROR_PREFIX};
use super::notation::{read_info, read_move, write_position, write_usi_move};
use super::options::Options;
use super::process::{Process, excerpt};
use super::{Failure, GameState, Go, Info, Listing, Progress, Reply, StartError, TIME_TO_START, opentafl};

/// What is known of a process, from game to game.
pub(super) struct UciEngine {
    pub name: String,
    pub options: Options,
    protocol: Protocol,
    /// The commands that set it up for its last game.
    told: Vec<String>,
    counts_ranks_from_zero: Option<bool>,
}

/// One game.
pub(super) struct Uci {
    dialect: Dialect,
    /// The command that sets up the game, as far as its first `plies` moves.
    position: String,
    plies: usize,
    /// The rules, if the engine counts their ranks from 0.
    ranks_from_zero: Option<Arc<Rules>>,
}

impl UciEngine {
    /// None for an engine that turns out to speak OpenTafl's protocol.
    pub fn greet(
        process: &mut Process,
        protocol: Protocol,
        progress: Progress,
    ) -> Result<Option<Self>, Failure> {
        let hello = match protocol {
            Protocol::Usi => "usi",
            Protocol::Ucci => "ucci",
            _ => "uci",
        };
        let (mut name, mut options, done) = (String::new(), Options::default(), format!("{hello}ok"));
        if protocol == Protocol::Usi {
            // Every engine must take these, so few declare them.
            options.declare("option name USI_Hash type spin min 1");
            options.declare("option name USI_Ponder type check");
        }
        process.send(hello);
        let is_done = process.await_reply(&done, TIME_TO_START, progress, |line| {
            match line.strip_prefix("id name ") {
                Some(given) => name = excerpt(given.trim()),
                None => options.declare(line),
            }
            (line == done || line == opentafl::GREETING && protocol == Protocol::Uci).then(|| line == done)
        })?;
        let counts_ranks_from_zero = (protocol == Protocol::Ucci).then_some(true);
        Ok(is_done.then_some(UciEngine { name, options, protocol, told: Vec::new(), counts_ranks_from_zero }))
    }

    pub fn begin(
        &mut self,
        process: &mut Process,
        listing: &Listing,
        player: &Outside,
        variant: &Variant,
        start: &dyn Referee,
        progress: Progress,
    ) -> Result<Uci, StartError> {
        let (unfit, failed) = (|reason| listing.unfit(reason), |failure| listing.failed(failure));
        let dialect = Dialect::of(self.protocol, &self.name, &self.options);
        self.options.trusts_text = player.program.is_some();
        let presets = self.options.presets(&listing.presets).map_err(unfit)?;
        let mut commands = Vec::from_iter(presets.iter().map(|it| dialect.set_option(&it.option, &it.value)));
        let mut setup = dialect.setup(&self.options, player, variant);
        if setup.is_err() && !commands.is_empty() {
            // A file may teach it the game, which it then lists.
            self.tell(process, commands.clone());
            if let Some(again) = UciEngine::greet(process, self.protocol, progress).map_err(failed)? {
                self.options = again.options;
                self.options.trusts_text = player.program.is_some();
            }
            setup = dialect.setup(&self.options, player, variant);
        }
        let setup = setup.map_err(unfit)?;
        commands.extend(setup.commands);
        self.tell(process, commands);
        new_game(process, dialect, progress).map_err(failed)?.map_err(unfit)?;

        let rules = variant.fairy_rules().filter(|rules| rules.geometry.ranks == 10);
        if let (Some(rules), Dialect::Standard, None) = (rules, dialect, self.counts_ranks_from_zero) {
            self.counts_ranks_from_zero =
                Some(learn_ranks(process, variant, rules, progress).map_err(failed)?);
            new_game(process, dialect, progress).map_err(failed)?.map_err(unfit)?;
        }
        let position = match setup.knows_start && start.position_text() == variant.referee().position_text() {
            true => "position startpos".to_owned(),
            false => dialect.position(start),
        };
        let ranks_from_zero = rules.filter(|_| self.counts_ranks_from_zero == Some(true)).cloned();
        Ok(Uci { dialect, position, plies: 0, ranks_from_zero })
    }

    /// Sends the commands from the first that is new. Setting an option again may clear a table or load a network.
    fn tell(&mut self, process: &mut Process, commands: Vec<String>) {
        let known = commands.iter().zip(&self.told).take_while(|(new, old)| new == old).count();
        commands[known..].iter().for_each(|command| process.send(command));
        self.told = commands;
    }
}

/// The inner error is a refusal by a build of Bismar.
fn new_game(
    process: &mut Process,
    dialect: Dialect,
    progress: Progress,
) -> Result<Result<(), String>, Failure> {
    process.send(dialect.new_game());
    process.await_reply("readyok", TIME_TO_START, progress, |line| match line {
        "readyok" => Some(Ok(())),
        _ => line.strip_prefix(ERROR_PREFIX).map(|refusal| Err(excerpt(refusal))),
    })
}

/// Engines differ on how ten ranks are numbered, so one move from the usual start is asked for and thrown away.
fn learn_ranks(
    process: &mut Process,
    variant: &Variant,
    rules: &Rules,
    progress: Progress,
) -> Result<bool, Failure> {
    let start = variant.referee();
    process.send(&format!("position fen {}\ngo depth 1", write_position(&*start)));
    let theirs = process.await_reply("bestmove", TIME_TO_START, progress, |line| {
        Some(line.strip_prefix("bestmove")?.split_whitespace().next().unwrap_or_default().to_owned())
    })?;
    let is_legal = |text: &str| start.parse_move(text).is_ok();
    Ok(!is_legal(&theirs) && is_legal(&shift_ranks(rules, &theirs, 1)))
}

impl Uci {
    fn shifted(&self, text: String, by: i32) -> String {
        self.ranks_from_zero.iter().fold(text, |text, rules| shift_ranks(rules, &text, by))
    }

    pub fn catch_up(&mut self, state: &GameState) {
        for ply in self.plies..state.moves.len() {
            let text = match self.dialect {
                Dialect::Usi => write_usi_move(state.referee, state.moves[ply]),
                _ => self.shifted(state.move_texts[ply].clone(), -1),
            };
            self.position += if ply == 0 { " moves " } else { " " };
            self.position += &text;
        }
        self.plies = state.moves.len();
    }

    pub fn choose(
        &self,
        process: &mut Process,
        state: &GameState,
        go: &Go,
        progress: Progress,
    ) -> Result<Reply, Failure> {
        process.send(&format!("{}\n{}", self.position, self.dialect.go(go)));
        let (mut info, counts_plies) = (Info::default(), self.dialect == Dialect::Usi);
        let answer = process.await_reply("bestmove", go.patience(), progress, |line| {
            read_info(line, counts_plies, &mut info);
            // Only the first word counts: Zevratafl's `info` lines hold `bestmove` too.
            (line.starts_with("bestmove") || line.starts_with("nobestmove")).then(|| excerpt(line))
        })?;
        let words = Vec::from_iter(answer.split_whitespace());
        match (self.dialect, &words[..]) {
            (Dialect::Usi | Dialect::Ucci { .. }, [.., "resign"]) => Err(Failure::Resigned),
            // Where the rules have a declaration, one that would win has ended the game already.
            (Dialect::Usi, [_, "win"]) | (_, ["nobestmove", ..]) => {
                Err(process.fault(FaultKind::FalseClaim, "it claimed a result where the game goes on"))
            }
            _ => {
                let theirs = words.get(1).copied().unwrap_or_default().to_owned();
                Ok(Reply { text: read_move(state.referee, &self.shifted(theirs, 1)), info })
            }
        }
    }

    pub fn finish(self, process: &mut Process, half_points: usize) {
        if self.dialect == Dialect::Usi {
            process.send(["gameover lose", "gameover draw", "gameover win"][half_points]);
        }
    }
}
