//! The keys of `kind = "match"` and `kind = "tune"`.

use bismar_game::Side;
use bismar_stats::sprt::{self, Sprt};
use bismar_ticket::{Hash, Limit, Model, Player};

use super::Loader;
use super::document::word;
use super::keys::{FitKeys, PlayerKeys, SprtKeys};
use crate::plan::validate::Fault;
use crate::{Exploiter, FitPlan, GUIDE_NODES, MatchPlan, Method, Setting, TunePlan, limits};

pub(super) const DEFAULT_TUNE_GAMES: u64 = 3000;

pub(super) const METHODS: [(&str, &str); 2] = [("fit", "fit"), ("spsa", "spsa")];
pub(super) const ELO_MODELS: [(&str, sprt::Model); 3] = [
    ("normalized", sprt::Model::Normalized),
    ("normalised", sprt::Model::Normalized),
    ("logistic", sprt::Model::Logistic),
];
pub(super) const MODELS: [(&str, Model); 2] = [("linear", Model::Linear), ("network", Model::Network)];

impl Loader<'_> {
    pub(super) fn contest(&mut self) -> Result<MatchPlan, Fault> {
        let keys = self.keys;
        let sprt = keys.sprt.as_ref().map(|keys| sprt(keys, Sprt::GAIN));
        let design = MatchPlan {
            max_games: self.games(keys.max_games, if sprt.is_some() { 100_000 } else { 1000 }, 2),
            candidate: self.lone_player(&keys.candidate, "candidate")?,
            baseline: self.lone_player(&keys.baseline, "baseline")?,
            sprt: sprt.transpose().map_err(|fault| fault.under("sprt"))?,
        };
        let guide = self.shelf.find(self.document, "shipped", &self.variant)?;
        self.propose_variant(guide);
        Ok(design)
    }

    pub(super) fn tune(&mut self) -> Result<TunePlan, Fault> {
        let keys = self.keys;
        let (layers, variant) = (self.player.clone(), self.variant.clone());
        let limit = layers.limit(0, 1)?;
        let (outside, nodes, start) = match (self.player(&layers, &variant, limit)?, limit) {
            (Player::Random, _) => {
                return Err(Fault::new("engine", "a random player cannot be tuned", "remove `engine`"));
            }
            (Player::Outside(outside), _) => (Some(outside), GUIDE_NODES, self.weights(&layers, &variant)?),
            (Player::Searcher(_), Limit::Nodes(nodes)) => {
                (None, nodes, self.starting_weights(&layers, &variant)?)
            }
            (Player::Searcher(_), Limit::Clock(_)) => {
                return Err(Fault::new("clock", "a tune is not played on a clock", "give `nodes` instead"));
            }
        };
        self.propose_variant(start);
        let max_games = self.games(keys.max_games, DEFAULT_TUNE_GAMES, limits::MIN_TUNE_GAMES);
        let usual = if outside.is_some() { "spsa" } else { "fit" };
        let name = word("method", keys.method.as_deref().unwrap_or(usual), &METHODS)?;
        if name == "fit" && outside.is_some() {
            return Err(Fault::new("method", "only our own engine can be fitted", "set `method = \"spsa\"`"));
        }
        let other = if name == "fit" { "spsa" } else { "fit" };
        if self.document.has(other) {
            let remedy = format_args!("remove it, or set `method = \"{other}\"`");
            return Err(Fault::new(
                other,
                format_args!("the method `{name}` has no use for [{other}]"),
                remedy,
            ));
        }
        let is_plain_fit = name == "fit" && keys.side.is_none();
        let self_play_games =
            if is_plain_fit { TunePlan::usual_self_play(max_games, variant.family()) } else { 0 };
        let method = match name {
            "fit" => Method::Fit(fit(keys.fit.as_ref(), max_games, self_play_games)?),
            _ => Method::Spsa(
                self.spsa(start, outside.as_ref(), max_games).map_err(|fault| fault.under("spsa"))?,
            ),
        };
        Ok(TunePlan {
            max_games,
            nodes,
            method,
            exploiter: self.exploiter()?,
            outside: outside.map(Player::Outside),
            self_play_games,
        })
    }

    fn exploiter(&mut self) -> Result<Option<Exploiter>, Fault> {
        let keys = self.keys;
        let names = Side::BOTH.map(|side| (self.variant.side_name(side), side));
        let Some(side) = &keys.side else {
            let Some(key) = ["draw_value", "opponent"].into_iter().find(|key| self.document.has(key)) else {
                return Ok(None);
            };
            let remedy =
                format_args!("say which side to train, with a line such as `side = \"{}\"`", names[1].0);
            return Err(Fault::new(key, format_args!("`{key}` is for a tune of one side"), remedy));
        };
        Ok(Some(Exploiter {
            side: word("side", side, &[names[0], names[1], ("a", Side::A), ("b", Side::B)])?,
            draw_value: keys.draw_value.unwrap_or(0.5),
            opponent: self.lone_player(&keys.opponent.clone().unwrap_or_default(), "opponent")?,
        }))
    }

    fn lone_player(&mut self, keys: &PlayerKeys, table: &str) -> Result<Player, Fault> {
        let layers = self.player.with(keys, table)?;
        self.player(&layers, &self.variant.clone(), layers.limit(0, 1)?)
    }

    /// Makes the variant as it stands the one proposal.
    fn propose_variant(&mut self, weights: Hash) {
        let variant = self.variant.clone();
        let setting = self.intern(Setting {
            about: variant.about().clone(),
            weights,
            players: Vec::new(),
            panel: None,
            first_chooser: None,
        });
        self.propose(variant.id(), None, &variant, setting);
    }
}

pub(super) fn fit(keys: Option<&FitKeys>, max_games: u64, self_play_games: u64) -> Result<FitPlan, Fault> {
    let usual = FitPlan::usual(max_games, self_play_games);
    let Some(keys) = keys else { return Ok(usual) };
    let gate = keys.gate.as_ref().map_or(Ok(usual.gate), |keys| sprt(keys, usual.gate));
    Ok(FitPlan {
        model: keys.model.as_ref().map_or(Ok(usual.model), |model| word("fit.model", model, &MODELS))?,
        generation_games: keys.generation_games.unwrap_or(usual.generation_games),
        gate_games: keys
            .gate_games
            .unwrap_or(keys.generation_games.map_or(usual.gate_games, |games| FitPlan::gate_for(games / 3))),
        gate: gate.map_err(|fault| fault.under("fit.gate"))?,
        history: keys.history.unwrap_or(usual.history),
        sparring: keys.sparring.unwrap_or(usual.sparring),
        patience: keys.patience.unwrap_or(usual.patience),
        random_plies: keys.random_plies.unwrap_or(usual.random_plies),
    })
}

fn sprt(keys: &SprtKeys, usual: Sprt) -> Result<Sprt, Fault> {
    Ok(Sprt {
        elo0: keys.elo0.unwrap_or(usual.elo0),
        elo1: keys.elo1.unwrap_or(usual.elo1),
        model: keys.model.as_ref().map_or(Ok(usual.model), |model| word("model", model, &ELO_MODELS))?,
        alpha: keys.alpha.unwrap_or(usual.alpha),
        beta: keys.beta.unwrap_or(usual.beta),
    })
}
