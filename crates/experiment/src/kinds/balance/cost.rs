use std::iter::repeat_n;

use super::plan::BalancePlan;
use crate::base::{BasePlan, Cost, Needs, Pace, PanelPlan, Setting};

/// What a panel's training costs, with its fits, for each second of its games.
const WITH_FITS: f64 = 1.4;

pub(super) fn cost(plan: &BasePlan, design: &BalancePlan, pace: Pace) -> Cost {
    let rungs = repeat_n(design.games_per_rung(plan), design.contenders(plan) * design.rungs.len());
    let needs = plan.settings.iter().find_map(|setting| needs(design, setting.panel.as_ref()?, pace));
    let lacks_effort = needs.is_some_and(|needs| needs.exceeds(design.effort.factor));
    Cost { needs, lacks_effort, ..pace.cost(design.most_games(plan), seconds(plan, design, pace), rungs) }
}

fn seconds(plan: &BasePlan, design: &BalancePlan, pace: Pace) -> f64 {
    let top = &plan.setting(0).players[design.rungs.len() - 1];
    let proof_nodes = design.proofs.as_ref().map_or(0, |job| job.nodes) as f64;
    let tuning = design.tune.as_ref().map_or(0.0, |tune| pace.game_seconds(tune.limit()));
    let judging = plan.proposals.iter().map(|it| judging(plan, design, &plan.settings[it.setting], pace));
    judging.sum::<f64>() * design.contenders(plan) as f64 / plan.proposals.len() as f64
        + design.screening_games(plan) as f64 * pace.between(&top.a, &top.b)
        + design.tuning_games(plan) as f64 * tuning
        + plan.proposals.len() as f64 * proof_nodes * pace.seconds_a_node
}

/// For one proposal, with its panel's training.
fn judging(plan: &BasePlan, design: &BalancePlan, setting: &Setting, pace: Pace) -> f64 {
    let mut games = design.judging_games(plan) as f64 / (design.contenders(plan) * design.rungs.len()) as f64;
    let mut training = 0.0;
    if let Some(panel) = &setting.panel {
        let nodes = training_game(panel, pace);
        if needs(design, panel, pace).is_some() {
            return (PanelPlan::PILOT_GAMES * nodes) as f64 * pace.seconds_a_node;
        }
        if panel.is_trained() {
            training = WITH_FITS
                * design.effort.training_games.saturating_mul(nodes).min(panel.training_nodes()) as f64;
        }
        if design.effort.ends_rungs {
            games = games.min(panel.judging_plies() as f64 / pace.plies_a_game);
        }
    }
    let ladder: f64 = setting.players.iter().map(|players| pace.between(&players.a, &players.b)).sum();
    training * pace.seconds_a_node + games * ladder
}

/// In nodes.
fn training_game(panel: &PanelPlan, pace: Pace) -> u64 {
    pace.plies_a_game.min(panel.max_plies.into()) as u64 * panel.nodes
}

fn needs(design: &BalancePlan, panel: &PanelPlan, pace: Pace) -> Option<Needs> {
    let nodes = training_game(panel, pace);
    let is_short = panel.is_trained() && panel.course(design.effort.training_games, nodes).is_none();
    is_short.then(|| panel.needs(design.effort.factor, Some(nodes)))
}
