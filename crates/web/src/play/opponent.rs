//! The engine's part: its move, a hint, and the chances of winning.

use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::extract::{Query, State};
use axum::http::StatusCode;
use axum::{Form, Json};
use bismar_engine::{Budget, Chances, Engine, Weights, default_weights};
use bismar_experiment::{Report, Trained};
use bismar_game::{Side, mix};
use bismar_input::InputError;
use bismar_report::words::{self, Sides, capitalised, percent};
use bismar_ticket::Hash;
use bismar_variants::Variant;
use quick_cache::sync::Cache;
use serde::Deserialize;
use serde_json::{Value, json};

use super::address::Address;
use crate::{Failure, Site};

/// No search takes much longer, whatever its nodes.
const PATIENCE: Duration = Duration::from_secs(3);

pub(super) struct Strength {
    pub name: &'static str,
    nodes: u64,
    /// In logits. It varies the engine's games, and makes a weak one err.
    temperature: f64,
}

pub(super) const STRENGTHS: [Strength; 5] = [
    Strength { name: "Beginner", nodes: 30, temperature: 0.6 },
    Strength { name: "Casual", nodes: 300, temperature: 0.2 },
    Strength { name: "As in a verdict", nodes: 2000, temperature: 0.04 },
    Strength { name: "Strong", nodes: 40_000, temperature: 0.015 },
    Strength { name: "Strongest", nodes: 2_000_000, temperature: 0.0 },
];
pub(super) const USUAL_STRENGTH: usize = 2;

/// The weights that experiments have trained, by their hashes.
pub struct Players(Cache<Hash, Arc<Weights>>);

impl Default for Players {
    fn default() -> Self {
        Players(Cache::new(32))
    }
}

#[derive(Deserialize)]
pub struct Question {
    strength: usize,
}

struct Player {
    weights: Arc<Weights>,
    chances: Option<Chances>,
}

pub(super) fn trained(report: &Report, proposal: usize) -> impl Iterator<Item = Trained<'_>> {
    report.trained().into_iter().filter(move |trained| trained.proposal == proposal)
}

/// `Thought` of `play.js`.
pub async fn think(
    State(site): State<Site>,
    Query(Question { strength }): Query<Question>,
    Form(address): Form<Address>,
) -> Result<Json<Value>, Failure> {
    let strength =
        STRENGTHS.get(strength).ok_or_else(|| InputError::new("the engine has no such strength"))?;
    let report = address.report(&site).await?;
    let chosen = match report.as_ref().zip(address.player.checked_sub(1)) {
        Some((report, place)) => Some(Player::trained(&site, report, address.proposal, place).await?),
        None => None,
    };
    let search = move || {
        let game = address.replay(report.as_ref())?;
        if game.referee.outcome().is_some() {
            return Err(InputError::new("the game is over").into());
        }
        let player = chosen.unwrap_or_else(|| Player::shipped(&game.variant));
        let mut engine = Engine::new(&game.variant, &player.weights).map_err(InputError::new)?;
        let budget = Budget { deadline: Some(Instant::now() + PATIENCE), ..Budget::nodes(strength.nodes) };
        let lot = (strength.temperature > 0.0)
            .then(|| (strength.temperature, mix(address.seed, game.moves.len() as u64)));
        let (analysis, _) = engine.choose(game.referee.game().clone(), &budget, lot);
        let (chances, outlook) =
            player.outlook(analysis.score * game.referee.chooser().sign(), &game.variant);
        Ok(Json(json!({ "move": game.offer(analysis.best), "chances": chances, "outlook": outlook })))
    };
    site.thinking.run(search).await?
}

impl Player {
    fn shipped(variant: &Variant) -> Player {
        let file = default_weights(variant);
        Player {
            chances: file.chances.clone().filter(|_| file.is_trained_on(variant)),
            weights: file.weights.into(),
        }
    }

    async fn trained(site: &Site, report: &Report, proposal: usize, place: usize) -> Result<Player, Failure> {
        let missing = || Failure::new(StatusCode::NOT_FOUND, "The experiment has no such player.");
        let Trained { weights: hash, chances, .. } =
            trained(report, proposal).nth(place).ok_or_else(missing)?;
        let read = async {
            let blob =
                site.coordinator.service().blobs(&report.run.id).await?.remove(&hash).ok_or_else(missing)?;
            Ok::<_, Failure>(Arc::new(Weights::from_blob(&blob).map_err(InputError::new)?))
        };
        Ok(Player {
            weights: site.players.0.get_or_insert_async(&hash, read).await?,
            chances: chances.cloned(),
        })
    }

    /// Side A's chances of a loss, a draw and a win at its `score`, and a sentence on them.
    fn outlook(&self, score: i32, variant: &Variant) -> ([f64; 3], String) {
        let [a, b] = Side::BOTH.map(|side| Sides::of(variant).name(side));
        if let Some(win) = words::forced(score, variant) {
            let (chances, winner) = if score > 0 { ([0.0, 0.0, 1.0], a) } else { ([1.0, 0.0, 0.0], b) };
            return (chances, format!("{} for the {winner}.", capitalised(&win)));
        }
        if let Some(chances) = self.chances.as_ref().map(|chances| chances.at(score)) {
            let [loss, draw, win] = chances.map(percent);
            return (chances, format!("Chances: {a} {win}, draw {draw}, {b} {loss}."));
        }
        let share = 1.0 / (1.0 + (-f64::from(score) / self.weights.points_per_logit()).exp());
        let guess = format!(
            "The {a} would score about {}. That is a guess: an experiment's players know their chances.",
            percent(share)
        );
        ([1.0 - share, 0.0, share], guess)
    }
}
