//! Panels about a proposal's players: their training, their luck, and what their scores mean.

use bismar_engine::Chances;
use bismar_game::{GameResult, Side};
use maud::{Markup, html};

use super::chart::{Axis, Chart, legend};
use super::parts::{panel, table};
use crate::words::balance::Judged;
use crate::words::{self, Sides, Tone};

pub fn panels(judged: &Judged) -> Markup {
    let scores =
        judged.proposal.panel.as_ref().map(|panel| &panel.training_scores).filter(|scores| scores.len() > 1);
    html! {
        @if let Some(chances) = judged.chances() { (self::chances(chances, judged.sides)) }
        @if let Some(scores) = scores { (training(scores, judged.sides)) }
        @if let Some(players) = judged.players_table() {
            (panel("The players", "What each scored against the others. The range covers their differences.", table(&players)))
        }
    }
}

pub fn chances(chances: &Chances, sides: Sides) -> Markup {
    let mut chart = Chart::new(Axis::spanning(chances.scores.iter().copied().map(f64::from)), Axis::shares());
    let results = [GameResult::A, GameResult::B, GameResult::Draw];
    for result in results {
        let points = chances
            .scores
            .iter()
            .map(|&score| (score.into(), chances.at(score)[result.half_points(Side::A)]));
        chart = chart.line(Tone::of(result), points);
    }
    let key = results.map(|result| (Tone::of(result), words::result(result, sides)));
    let note = format!("How games went on from each of the engine's scores for the {}.", sides.name(Side::A));
    panel("What a score means", &note, html! { (chart.render("score", &note)) (legend(&key)) })
}

fn training(scores: &[f64], sides: Sides) -> Markup {
    let points = scores.iter().zip(1..).map(|(&score, generation)| (f64::from(generation), score));
    let chart =
        Chart::new(Axis::spanning([1.0, scores.len() as f64]), Axis::shares()).line(Tone::Ink, points);
    let note = format!(
        "The {}' score in the training games, which are quick and open at random.",
        sides.name(Side::A)
    );
    panel("As the players learnt", &note, chart.render("generation", &note))
}
