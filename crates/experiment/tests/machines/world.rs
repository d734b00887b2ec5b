//! A model of play in which the truth is known.

use std::collections::BTreeMap;

use bismar_engine::Weights;
use bismar_experiment::{
    BalanceReport, Findings, MatchReport, Plan, Report, State, Submission, TuneReport, limit_of, load_text,
};
use bismar_game::{BySide, Definition, GameResult, MoveCode, Random, Side, mix};
use bismar_input::Source;
use bismar_ticket::{
    Answer, Fault, FaultKind, Fitted, GameRecord, Goal, Hash, Job, Limit, Output, PlayJob, Player, PlyScore,
    Proof, StreamId, Ticket,
};

/// The one parameter that decides a player's strength here.
pub const SKILL: &str = "search.width";

/// What a player believes about the game: each unit, on either side, adds a quarter of a point to side A's score.
const BELIEF: &str = "search.history_bonus";
const USUAL_BELIEF: i32 = 85;

/// A proposal that draws this many games in a hundred has a forced fortress.
pub const FORTRESS_DRAWS: u64 = 1;

type Truth = Box<dyn Fn(&Definition) -> Option<u64>>;

pub struct World {
    pub plan: Plan,
    pub blobs: BTreeMap<Hash, Vec<u8>>,
    /// What each fit adds to the skill.
    pub lesson: i32,
    /// What each fit adds to the belief, and the most that it may add or take besides.
    pub drift: i32,
    pub luck: i32,
    /// The ending of every drawn game.
    pub draw_ending: &'static str,
    /// How many different games there are.
    pub lines: u64,
    pub nodes_a_game: u64,
    /// The share of an outside engine's games in which it crashes.
    pub crashes: f64,
    /// Side A's wins and draws in a hundred games, as one number of four digits.
    pub truth: Truth,
    /// What it adds to a side's score to have more nodes than the other.
    pub depth_pays: f64,
    /// All that has been counted, in order.
    pub log: Vec<(StreamId, Ticket, Output)>,
    traits: BTreeMap<Hash, [i32; 2]>,
}

/// A proposal in which side A wins and draws so many games in a hundred. The move limit carries them.
pub fn proposal(name: &str, wins: u64, draws: u64) -> String {
    format!("[[proposal]]\nname = '{name}'\nrules = {{ move_limit = {} }}\n", wins * 100 + draws)
}

pub fn submission(kind: &str, keys: &str) -> Submission {
    let text = format!("kind = '{kind}'\nvariant = 'brandubh'\nweights = 'untuned'\n{keys}");
    load_text(&Source::new("test.toml", text).unwrap()).unwrap_or_else(|error| panic!("{error}"))
}

impl World {
    pub fn new(kind: &str, keys: &str) -> Self {
        World::of(submission(kind, keys))
    }

    pub fn of(Submission { plan, blobs, .. }: Submission) -> Self {
        plan.validate(&blobs).unwrap();
        World {
            plan,
            blobs,
            lesson: 10,
            drift: 0,
            luck: 0,
            draw_ending: "move-limit",
            lines: u64::MAX,
            nodes_a_game: 1000,
            crashes: 0.0,
            truth: Box::new(|rules| rules.0.get("move_limit")?.as_u64().filter(|&code| code > 0)),
            depth_pays: 0.0,
            log: Vec::new(),
            traits: BTreeMap::new(),
        }
    }

    /// A balance experiment that names no player, of a game for which we ship none.
    pub fn with_panels(keys: &str) -> Self {
        let text = format!("kind = 'balance'\nvariant = 'brandubh25w'\n{keys}");
        let loaded = load_text(&Source::new("test.toml", text).unwrap());
        World { lesson: 0, ..World::of(loaded.unwrap_or_else(|error| panic!("{error}"))) }
    }

    /// Finishes the first open stream before it touches another.
    pub fn run(&mut self) -> Report {
        let mut state = State::new(&self.plan);
        while let Some(open) = state.open_streams().first() {
            while state.open_stream(open.stream).is_some() {
                self.step(&mut state, open.stream);
            }
        }
        state.report(&self.plan)
    }

    pub fn step(&mut self, state: &mut State, stream: StreamId) {
        let ticket = state.ticket(&self.plan, stream, state.counted(stream)).unwrap();
        assert!(ticket.blobs().iter().all(|hash| self.blobs.contains_key(hash)));
        let output = self.play(&ticket);
        let derived = state.fold(&self.plan, stream, &output).unwrap();
        let blobs = derived.into_iter().chain(output.blob().map(Vec::from));
        self.blobs.extend(blobs.map(|blob| (Hash::of(&blob), blob)));
        self.log.push((stream, ticket, output));
    }

    pub fn plays(&self, stream: StreamId) -> Vec<&PlayJob> {
        let jobs = self.log.iter().filter(|entry| entry.0 == stream).map(|entry| &entry.1.job);
        jobs.filter_map(|job| if let Job::Play(play) = job { Some(&**play) } else { None }).collect()
    }

    pub fn skill(&mut self, weights: Hash) -> i32 {
        self.traits(weights)[0]
    }

    fn traits(&mut self, weights: Hash) -> [i32; 2] {
        let read = || {
            let weights = Weights::from_blob(&self.blobs[&weights]).unwrap();
            [SKILL, BELIEF].map(|name| weights.get(name).unwrap())
        };
        *self.traits.entry(weights).or_insert_with(read)
    }

    fn bias(&mut self, player: &Player) -> f64 {
        let Player::Searcher(searcher) = player else { return 0.0 };
        f64::from(self.traits(searcher.weights)[1] - USUAL_BELIEF) / 400.0
    }

    fn play(&mut self, ticket: &Ticket) -> Output {
        let code = (self.truth)(&ticket.variant);
        match &ticket.job {
            Job::Play(play) => {
                let games = play.games.iter().zip(0..);
                Output::Games(
                    games
                        .map(|(players, index)| {
                            self.game(code.unwrap_or(4510), players, mix(play.seed, index))
                        })
                        .collect(),
                )
            }
            Job::Fit(fit) => {
                let mut weights = Weights::from_blob(&self.blobs[&fit.weights]).unwrap();
                weights.set(SKILL, (self.skill(fit.weights) + self.lesson).clamp(1, 60)).unwrap();
                let luck = Random::new(fit.seed).below(2 * self.luck as usize + 1) as i32 - self.luck;
                weights.set(BELIEF, (self.traits(fit.weights)[1] + self.drift + luck).clamp(0, 400)).unwrap();
                Output::Fitted(Fitted {
                    piece_values: Vec::new(),
                    weights: weights.to_blob(),
                    positions: 9,
                    loss_before: 0.7,
                    loss_after: 0.6,
                })
            }
            Job::Value(_) => Output::Values(Vec::new()),
            Job::Prove(job) => Output::Proofs(Vec::from_iter(job.questions.iter().map(|&question| {
                let is_forced =
                    question.goal == Goal::Fortress && code.is_some_and(|code| code % 100 == FORTRESS_DRAWS);
                Proof {
                    question,
                    answer: if is_forced { Answer::Yes } else { Answer::Unknown },
                    line: Vec::new(),
                }
            }))),
        }
    }

    fn game(&mut self, code: u64, players: &BySide<Player>, seed: u64) -> GameRecord {
        let seed = seed % self.lines;
        let mut random = Random::new(mix(seed, code));
        let edge = f64::from(self.strength(&players.a) - self.strength(&players.b)) / 50.0
            + self.bias(&players.a)
            + self.bias(&players.b)
            + self.depth_pays * f64::from(nodes(&players.a).cmp(&nodes(&players.b)) as i8);
        let (wins, draws) = ((code / 100) as f64 / 100.0 + edge, (code % 100) as f64 / 100.0);
        let (result, ending, plies) = match random.unit() {
            luck if luck < wins => (GameResult::A, "king-captured", 100 + random.below(200)),
            luck if luck < wins + draws => (GameResult::Draw, self.draw_ending, 400),
            _ => (GameResult::B, "escape", 5 + random.below(40)),
        };
        let mut game = GameRecord {
            position: None,
            moves: vec![MoveCode(seed); plies],
            scores: vec![PlyScore::NONE; plies],
            opening_plies: 0,
            rejected_openings: BySide::default(),
            result,
            ending: ending.to_owned(),
            draw_cause: (result == GameResult::Draw && seed.is_multiple_of(2)).then(|| "anchor".to_owned()),
            fault: None,
            telemetry: None,
            nodes: self.nodes_a_game,
        };
        let outside = Side::BOTH.into_iter().find(|&side| matches!(players[side], Player::Outside(_)));
        if let Some(side) = outside.filter(|_| random.unit() < self.crashes) {
            game.fault = Some(Fault { side, kind: FaultKind::Crash, detail: String::new() });
            (game.result, game.ending) = (GameResult::win_for(!side), FaultKind::Crash.ending().to_owned());
        }
        game
    }

    fn strength(&mut self, player: &Player) -> i32 {
        match player {
            Player::Searcher(searcher) => {
                searcher.params.get(SKILL).copied().unwrap_or_else(|| self.skill(searcher.weights))
            }
            _ => self.skill(self.plan.setting(0).weights),
        }
    }
}

fn nodes(player: &Player) -> u64 {
    if let Some(Limit::Nodes(nodes)) = limit_of(player) { nodes } else { 0 }
}

pub fn balance(report: &Report) -> &BalanceReport {
    let Findings::Balance(balance) = &report.findings else { panic!("not a balance report") };
    balance
}

pub fn contest(report: &Report) -> &MatchReport {
    let Findings::Match(findings) = &report.findings else { panic!("not a match report") };
    &findings.r#match
}

pub fn tune(report: &Report) -> &TuneReport {
    let Findings::Tune(findings) = &report.findings else { panic!("not a tune report") };
    &findings.tune
}

pub fn warns(report: &Report, code: &str) -> bool {
    report.warnings.iter().any(|warning| warning.code == code)
}
