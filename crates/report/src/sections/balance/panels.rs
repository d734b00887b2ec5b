//! Panels about a proposal's players: their training, their luck, and what their scores mean.

use bismar_game::Side;
use maud::{Markup, html};

use super::judged::Judged;
use crate::html::chart::{Axis, Chart};
use crate::html::parts::{panel, table};
use crate::html::tallies;
use crate::words::{Sides, Tone};

pub fn panels(judged: &Judged) -> Markup {
    let scores =
        judged.proposal.panel.as_ref().map(|panel| &panel.training_scores).filter(|scores| scores.len() > 1);
    html! {
        @if let Some(chances) = judged.chances() { (tallies::chances(chances, judged.sides)) }
        @if let Some(scores) = scores { (training(scores, judged.sides)) }
        @if let Some(players) = judged.players_table() {
            (panel("The players", "What each scored against the others. The range covers their differences.", table(&players)))
        }
    }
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
