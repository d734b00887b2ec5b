use std::iter::repeat_n;

use super::plan::BalancePlan;
use crate::base::{Cost, Field, Needs, Pace, PanelPlan, Setting};

pub(super) fn cost(field: &Field, design: &BalancePlan, pace: Pace) -> Cost {
    let rungs = repeat_n(design.games_per_rung(field), design.contenders(field) * design.rungs.len());
    let needs = field.settings.iter().find_map(|setting| needs(design, setting.panel.as_ref()?, pace));
    let lacks_effort = needs.is_some_and(|needs| needs.exceeds(design.effort.factor));
    Cost { needs, lacks_effort, ..pace.cost(design.most_games(field), seconds(field, design, pace), rungs) }
}

fn seconds(field: &Field, design: &BalancePlan, pace: Pace) -> f64 {
    let top = &field.setting(0).players[design.rungs.len() - 1];
    let proof_nodes = design.proofs.as_ref().map_or(0, |job| job.nodes) as f64;
    let tuning = design.tune.as_ref().map_or(0.0, |tune| pace.game_seconds(tune.limit()));
    let judging = field.proposals.iter().map(|it| judging(field, design, &field.settings[it.setting], pace));
    judging.sum::<f64>() * design.contenders(field) as f64 / field.proposals.len() as f64
        + design.screening_games(field) as f64 * pace.between(&top.a, &top.b)
        + design.tuning_games(field) as f64 * tuning
        + field.proposals.len() as f64 * proof_nodes * pace.seconds_a_node
}

/// For one proposal, with its panel's training.
fn judging(field: &Field, design: &BalancePlan, setting: &Setting, pace: Pace) -> f64 {
    let mut games =
        design.judging_games(field) as f64 / (design.contenders(field) * design.rungs.len()) as f64;
    let mut training = 0.0;
    if let Some(panel) = &setting.panel {
        let nodes = panel.nodes_a_game(pace);
        if needs(design, panel, pace).is_some() {
            return (PanelPlan::PILOT_GAMES * nodes) as f64 * pace.seconds_a_node;
        }
        if panel.is_trained() {
            training = panel.training_seconds(design.effort.training_games, pace);
        }
        if design.effort.ends_rungs {
            games = games.min(panel.judging_plies() as f64 / pace.plies_a_game);
        }
    }
    let ladder: f64 = setting.players.iter().map(|players| pace.between(&players.a, &players.b)).sum();
    let top = setting.players.last().map_or(0.0, |players| pace.between(&players.a, &players.b));
    let further = design.further_games(field, setting, usize::MAX, (top / pace.seconds_a_node) as u64);
    training + games * ladder + further.price() * top
}

fn needs(design: &BalancePlan, panel: &PanelPlan, pace: Pace) -> Option<Needs> {
    let nodes = panel.nodes_a_game(pace);
    let is_short = panel.is_trained() && panel.course(design.effort.training_games, nodes).is_none();
    is_short.then(|| panel.needs(design.effort.factor, Some(nodes)))
}
