//! Panels that show what a set of games is like.

use std::collections::BTreeMap;

use bismar_engine::Chances;
use bismar_experiment::{Lengths, Rate};
use bismar_game::{GameResult, Side};
use maud::{Markup, html};

use super::board::Board;
use super::chart::{Axis, Chart, legend};
use super::parts::{Bar, bars, figure, panel};
use crate::sample::Sample;
use crate::words;
use crate::words::{Sides, Tone, commonest_first, count, counted, list, range, share};

/// The figures that tell whether a game is interesting.
pub fn character(sample: &Sample) -> Markup {
    let basis = format!("in {}", sample.basis());
    html! {
        (figure("Choices a move", sample.branching().map(|moves| count(moves.round() as u64)), &basis))
        (figure("Lead changes", sample.lead_changes().map(|changes| format!("{changes:.1}")), &format!("a game, {basis}")))
    }
}

pub fn distinct(distinct: u64, is_estimate: bool, games: u64) -> Markup {
    let note = format!("{}{} of {}", if is_estimate { "about " } else { "" }, count(distinct), count(games));
    figure("Different games", Some(share(distinct, games)), &note)
}

pub fn endings(
    endings: &BTreeMap<String, u64>,
    rates: Option<&BTreeMap<String, Rate>>,
    draws: &BTreeMap<String, u64>,
    sample: &Sample,
) -> Markup {
    let games = endings.values().sum();
    let ending = |(name, value): (&String, u64)| {
        let results = sample.endings.get(name).map(Vec::from_iter).unwrap_or_default();
        let tone = if let [only] = results[..] { Tone::of(*only) } else { Tone::Plain };
        let rate = rates
            .and_then(|rates| rates.get(name))
            .map(|rate| format!(" ({})", range(rate.lower, rate.upper)));
        Bar {
            label: words::ending(name),
            tone,
            value,
            figure: share(value, games) + &rate.unwrap_or_default(),
        }
    };
    let cause = |(name, value): (&String, u64)| Bar {
        label: words::draw_cause(name),
        tone: Tone::Draw,
        value,
        figure: count(value),
    };
    let causes: Vec<Bar> = commonest_first(draws).map(cause).collect();
    let note =
        if rates.is_some() { "The share of games, with its likely range." } else { "The share of games." };
    html! {
        (panel("How games end", note, bars(&Vec::from_iter(commonest_first(endings).map(ending)))))
        @if !causes.is_empty() { (panel("Why they are drawn", "Draws, by what their last position shows.", bars(&causes))) }
    }
}

pub fn lengths(Lengths { bin_plies, bins, mean_plies }: &Lengths, sides: Sides) -> Markup {
    let series = [
        (GameResult::A, &bins.a, mean_plies.a),
        (GameResult::B, &bins.b, mean_plies.b),
        (GameResult::Draw, &bins.draw, mean_plies.draw),
    ];
    // Pairs of bins are merged, since single ones are too noisy to read.
    let width = 2.0 * f64::from(*bin_plies);
    let merged = |bins: &[u64]| Vec::from_iter(bins.chunks(2).map(|pair| pair.iter().sum::<u64>() as f64));
    let heights = series.iter().flat_map(|(_, bins, _)| merged(bins)).chain([0.0]);
    let mut chart =
        Chart::new(Axis::spanning([0.0, merged(&bins.a).len() as f64 * width]), Axis::spanning(heights));
    let mut key = Vec::new();
    for (result, bins, mean) in series {
        let Some(mean) = mean else { continue };
        let points =
            merged(bins).into_iter().zip(0..).map(|(games, bin)| ((f64::from(bin) + 0.5) * width, games));
        chart = chart.line(Tone::of(result), [(0.0, 0.0)].into_iter().chain(points));
        key.push((Tone::of(result), format!("{} (mean {mean:.0})", words::result(result, sides))));
    }
    let note = format!("Games in each span of {width} plies, by result.");
    panel("How long games last", &note, html! { (chart.render("plies", &note)) (legend(&key)) })
}

pub fn heat_maps(sample: &Sample, board: &Board) -> Markup {
    let maps = [
        ("Where men are taken", "capture", &sample.captures, Tone::A),
        ("Where the king escapes", "escape", &sample.escapes, Tone::B),
    ];
    html! {
        @for (title, noun, values, tone) in maps.into_iter().filter(|(_, _, values, _)| !values.is_empty()) {
            @let most = values.values().copied().fold(0.0, f64::max);
            @let busiest = values.iter().filter(|(_, value)| **value == most).map(|(&cell, _)| &board.view().cells[cell].name);
            @let note = format!(
                "{} in {}. The strongest shade is {most}, on {}.",
                counted(values.values().sum::<f64>() as u64, noun),
                sample.basis(),
                list(&Vec::from_iter(busiest), 3)
            );
            (panel(title, &note, board.heat_map(values, [tone; 2], &note)))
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
