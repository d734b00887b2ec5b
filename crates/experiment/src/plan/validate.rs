//! Checks a plan from anywhere, so that nothing in it can make a state machine panic or a worker fail.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::ops::RangeInclusive;

use bismar_input::InputError;
use bismar_stats::sprt::{MAX_LOGISTIC_BOUND, MAX_NORMALIZED_BOUND, Model, Sprt};
use bismar_ticket::{Clock, Hash, Limit, Player, ProofJob, Variation};

use super::{
    BalancePlan, Design, FitPlan, Method, PLAN_FORMAT, PanelPlan, Plan, SpsaParam, SpsaPlan, TunePlan,
    limit_of,
};
use crate::limits;

/// An error, with the dotted key of the experiment file that is to blame for it.
pub(crate) struct Fault {
    pub key: String,
    pub error: InputError,
}

type Checked = Result<(), Fault>;

impl Fault {
    pub fn new(key: impl Into<String>, message: impl Display, remedy: impl Display) -> Self {
        Fault::at(key, InputError::with_remedy(message, remedy))
    }

    pub fn at(key: impl Into<String>, error: InputError) -> Self {
        Fault { key: key.into(), error }
    }

    pub fn under(self, table: &str) -> Self {
        Fault { key: join(table, &self.key), ..self }
    }
}

/// The dotted key of `key` in `table`, which is empty for the top level.
pub(crate) fn join(table: &str, key: &str) -> String {
    if table.is_empty() { key.to_owned() } else { format!("{table}.{key}") }
}

impl Plan {
    /// `blobs` must hold those that the plan names.
    pub fn validate(&self, blobs: &BTreeMap<Hash, Vec<u8>>) -> Result<(), InputError> {
        self.check_numbers().map_err(|fault| fault.error)?;
        super::contents::check(self, blobs)
    }

    /// All that needs no variant and no weights.
    pub(crate) fn check_numbers(&self) -> Checked {
        within("format", self.format, 1..=PLAN_FORMAT)?;
        check_name("name", &self.name)?;
        check_name("signature", &self.signature)?;
        check_description(&self.description)?;
        within("max_plies", self.max_plies, 1..=limits::PLIES)?;
        within("openings.plies", self.openings.plies, 0..=limits::OPENING_PLIES)?;
        within("openings.random_plies", self.openings.random_plies, 0..=limits::OPENING_PLIES)?;
        within("openings.window", self.openings.window, 0..=limits::WINDOW)?;
        self.openings.variation.iter().try_for_each(check_variation)?;
        self.check_proposals()?;
        check_book_size(self.openings.book.len(), self.proposals.len())?;
        match &self.design {
            Design::Balance(design) => self.check_balance(design)?,
            Design::Match(design) => {
                within("max_games", design.max_games, 2..=limits::GAMES)?;
                design.sprt.iter().try_for_each(check_sprt).map_err(|fault| fault.under("sprt"))?;
            }
            Design::Tune(design) => {
                check_tune(design)?;
                let remedy = "a tune needs two or more, since its confirmation keeps some to itself";
                require(self.openings.supply() > 1, "openings.book", "the book has one opening", remedy)?;
            }
        }
        self.all_players().filter_map(limit_of).try_for_each(check_limit)?;
        self.all_players().try_for_each(check_options)
    }

    fn check_proposals(&self) -> Checked {
        let most = if let Design::Balance(_) = self.design { limits::PROPOSALS } else { 1 };
        check_proposal_count(self.proposals.len(), most)?;
        within("settings", self.settings.len(), 1..=self.proposals.len())?;
        let mut names = BTreeSet::new();
        self.proposals.iter().enumerate().try_for_each(|(index, proposal)| {
            let check = |names: &mut BTreeSet<String>| {
                within("setting", proposal.setting, 0..=self.settings.len() - 1)?;
                check_name("name", &proposal.name)?;
                check_description(&proposal.description)?;
                let message = format_args!("two proposals are named `{}`", proposal.name);
                require(names.insert(proposal.name.to_lowercase()), "name", message, "give each its own name")
            };
            check(&mut names).map_err(|fault| fault.under(&format!("proposal.{index}")))
        })
    }

    fn check_balance(&self, design: &BalancePlan) -> Checked {
        check_rung_count(design.rungs.len())?;
        let mut ladders = self.settings.iter().map(|setting| setting.players.len());
        require(ladders.all(|rungs| rungs == design.rungs.len()), "nodes", "a rung has no players", "")?;
        within("max_games", design.max_games, 1..=limits::GAMES)?;
        within("margin", design.margin, limits::MARGIN)?;
        within("alpha", design.alpha, limits::ERROR_RATE)?;
        within("epsilon", design.epsilon, 0.0..=0.5)?;
        within("max_draws", design.max_draws, 0.0..=1.0)?;
        within("effort", design.effort.factor, limits::EFFORT)?;
        within("training_games", design.effort.training_games, 0..=limits::GAMES)?;
        self.settings.iter().flat_map(|setting| &setting.panel).try_for_each(check_panel)?;
        design.proofs.iter().try_for_each(check_proofs)?;
        if let Some(screening) = design.screening {
            within("screening.games", screening.games, 1..=limits::GAMES)?;
            within("screening.finalists", screening.finalists, 1..=limits::PROPOSALS)?;
        }
        if let Some(tune) = &design.tune {
            let is_plain = matches!(tune.method, Method::Fit(_)) && tune.exploiter.is_none();
            require(is_plain, "tune", "a balance experiment can only fit weights by self-play", "")?;
            check_tune(tune).map_err(|fault| fault.under("tune"))?;
        }
        let remedy = "use a larger book, or fewer `games` or more `finalists` in [screening]";
        require(design.games_per_rung(self) > 0, "openings.book", "the screening uses up the book", remedy)?;
        let Some(total) = design.max_total_games else { return Ok(()) };
        within("max_total_games", total, 1..=u64::MAX)?;
        let needed = design.preparing_games(self);
        let message =
            format_args!("`max_total_games` is {total}, but screening and tuning take {needed} games");
        require(
            total > needed,
            "max_total_games",
            message,
            "raise it, so that games are left for the verdicts",
        )
    }
}

fn require(holds: bool, key: &str, message: impl Display, remedy: impl Display) -> Checked {
    if holds { Ok(()) } else { Err(Fault::new(key, message, remedy)) }
}

pub(crate) fn within<T: PartialOrd + Display>(key: &str, value: T, range: RangeInclusive<T>) -> Checked {
    let name = key.rsplit('.').next().unwrap_or(key);
    let remedy = format_args!("use a value from {} to {}", range.start(), range.end());
    require(range.contains(&value), key, format_args!("`{name}` cannot be {value}"), remedy)
}

pub(crate) fn check_name(key: &str, name: &str) -> Checked {
    require(!name.trim().is_empty(), key, format_args!("`{key}` is empty"), "write a name")?;
    let remedy = "keep it to one line of ordinary text";
    let message = format_args!("`{name}` holds a control character");
    require(!name.contains(char::is_control), key, message, remedy)?;
    check_length(key, name, limits::NAME_CHARS)
}

fn check_description(text: &str) -> Checked {
    check_length("description", text, limits::DESCRIPTION_CHARS)
}

fn check_length(key: &str, text: &str, most: usize) -> Checked {
    let length = text.chars().count();
    require(
        length <= most,
        key,
        format_args!("`{key}` has {length} characters"),
        format_args!("use {most} at most"),
    )
}

pub(crate) fn check_proposal_count(count: usize, most: usize) -> Checked {
    let message = format_args!("there are {count} proposals, and the limit is {most}");
    require((1..=most).contains(&count), "proposal", message, "split them among several experiments")
}

pub(crate) fn check_rung_count(count: usize) -> Checked {
    let remedy = format_args!("give from 1 to {} numbers", limits::RUNGS);
    require(
        (1..=limits::RUNGS).contains(&count),
        "nodes",
        format_args!("the ladder has {count} rungs"),
        remedy,
    )
}

pub(crate) fn check_book_size(lines: usize, proposals: usize) -> Checked {
    let most = limits::BOOK_LINES.min(limits::BOOK_LINES_TIMES_PROPOSALS / proposals.max(1));
    let message = format_args!("the book has {lines} openings, and the limit for this experiment is {most}");
    require(lines <= most, "openings.book", message, "use a smaller book")
}

pub(crate) fn check_limit(limit: Limit) -> Checked {
    let (millis, increment) = match limit {
        Limit::Nodes(nodes) => return within("nodes", nodes, 1..=limits::NODES),
        Limit::Clock(Clock::PerMove { millis }) => (millis, 0),
        Limit::Clock(Clock::PerGame { base_millis, increment_millis }) => (base_millis, increment_millis),
    };
    let is_sane = millis > 0 && millis.max(increment) <= limits::CLOCK_MILLIS;
    require(is_sane, "clock", "the clock is out of range", "give it from a millisecond to a day")
}

/// An outside engine reads its options as lines of text.
pub(crate) fn check_options(player: &Player) -> Checked {
    let Player::Outside(outside) = player else { return Ok(()) };
    check_name("engine", &outside.engine)?;
    within("params", outside.options.len(), 0..=limits::PARAMS)?;
    outside.options.iter().try_for_each(|(name, value)| {
        check_name("params", name)?;
        if value.is_empty() { Ok(()) } else { check_name("params", value) }
    })
}

/// Refuses bounds and error rates with which the test would mean nothing.
pub fn validate_sprt(sprt: &Sprt) -> Result<(), InputError> {
    check_sprt(sprt).map_err(|fault| fault.error)
}

fn check_sprt(sprt: &Sprt) -> Checked {
    let most = if sprt.model == Model::Normalized { MAX_NORMALIZED_BOUND } else { MAX_LOGISTIC_BOUND };
    within("elo0", sprt.elo0, -most..=most)?;
    within("elo1", sprt.elo1, -most..=most)?;
    let message = format_args!("`elo1` is {}, which is not above `elo0`, {}", sprt.elo1, sprt.elo0);
    require(sprt.elo0 < sprt.elo1, "elo1", message, "use bounds such as 0 and 20 to test for a gain")?;
    within("alpha", sprt.alpha, limits::ERROR_RATE)?;
    within("beta", sprt.beta, limits::ERROR_RATE)
}

fn check_variation(variation: &Variation) -> Checked {
    within("first_temperature", variation.first_temperature, 0.0..=1.0)?;
    within("last_temperature", variation.last_temperature, 0.0..=1.0)?;
    within("half_life", variation.half_life, 1.0..=limits::PLIES.into())
}

fn check_panel(panel: &PanelPlan) -> Checked {
    if !panel.is_trained() {
        within("players", panel.shipped.len(), 3..=limits::PLAYERS)?;
    }
    within("max_plies", panel.max_plies, 1..=limits::PLIES)?;
    within("seconds_a_node", panel.seconds_a_node, 0.0..=1.0)?;
    check_limit(Limit::Nodes(panel.nodes))
}

fn check_proofs(job: &ProofJob) -> Checked {
    within("proofs.nodes", job.nodes, 1..=limits::NODES)?;
    within("proofs.goals", job.questions.len(), 1..=limits::PROOF_QUESTIONS)?;
    job.questions
        .iter()
        .try_for_each(|question| within("proofs.within", question.within, 1..=limits::PROOF_TURNS))
}

fn check_tune(tune: &TunePlan) -> Checked {
    within("max_games", tune.max_games, limits::MIN_TUNE_GAMES..=limits::GAMES)?;
    within("self_play_games", tune.self_play_games, 0..=tune.max_games / 5)?;
    check_limit(Limit::Nodes(tune.nodes))?;
    tune.exploiter.iter().try_for_each(|exploiter| within("draw_value", exploiter.draw_value, 0.0..=1.0))?;
    let suits = |player| matches!((player, &tune.method), (&Player::Outside(_), Method::Spsa(_)));
    require(tune.outside.iter().all(suits), "engine", "only SPSA can tune an outside engine", "")?;
    match &tune.method {
        Method::Fit(fit) => check_fit(fit).map_err(|fault| fault.under("fit")),
        Method::Spsa(spsa) => check_spsa(spsa).map_err(|fault| fault.under("spsa")),
    }
}

fn check_fit(fit: &FitPlan) -> Checked {
    within("generation_games", fit.generation_games, 2..=limits::GAMES)?;
    within("gate_games", fit.gate_games, 2..=limits::GAMES)?;
    within("history", fit.history, 1..=limits::GENERATIONS)?;
    within("sparring", fit.sparring, 0.0..=1.0)?;
    within("patience", fit.patience, 1..=limits::GENERATIONS)?;
    within("random_plies", fit.random_plies, 1..=limits::OPENING_PLIES)?;
    check_sprt(&fit.gate).map_err(|fault| fault.under("gate"))
}

fn check_spsa(spsa: &SpsaPlan) -> Checked {
    let remedy = format_args!("name from 1 to {}", limits::PARAMS);
    let message = format_args!("there are {} values to tune", spsa.params.len());
    require((1..=limits::PARAMS).contains(&spsa.params.len()), "params", message, remedy)?;
    within("lag", spsa.lag, 1..=limits::SPSA_LAG_TIMES_PARAMS / spsa.params.len() as u64)?;
    let mut names = BTreeSet::new();
    spsa.params.iter().try_for_each(|param| {
        require(
            names.insert(&param.name),
            "params",
            format_args!("`{}` is named twice", param.name),
            "keep one",
        )?;
        check_spsa_param(param)
    })
}

pub(crate) fn check_spsa_param(param: &SpsaParam) -> Checked {
    let SpsaParam { name, start, min, max, .. } = param;
    require(
        min < max,
        "max",
        format_args!("`{name}` has no room between {min} and {max}"),
        "widen its range",
    )?;
    let message = format_args!("`{name}` starts at {start}, outside its range of {min} to {max}");
    require((min..=max).contains(&start), "min", message, "widen the range, or set its start in `params`")?;
    within("c_end", param.c_end, 0.5..=f64::from(max.abs_diff(*min)))?;
    within("r_end", param.r_end, limits::SPSA_RATE)
}
