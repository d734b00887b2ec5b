//! A match, or the match that ends a tune.

use bismar_experiment::{IntervalKind, MatchReport};
use maud::{Markup, html};

use super::words::{adjudicated, elo_range, match_table};
use crate::error::Result;
use crate::html::chart::{Axis, Chart, Span};
use crate::html::context::Context;
use crate::html::parts::{Bar, bars, figure, panel, table};
use crate::html::{Reel, tallies};
use crate::words::{Tone, count, counted, elo, percent, range};

const SAMPLED_GAMES: u64 = 1000;

pub fn section(context: &Context, title: &str, result: &MatchReport, reel: &mut Reel) -> Result<Markup> {
    if result.games == 0 {
        return Ok(html! {});
    }
    let stream = context.report.streams.iter().find(|stream| stream.stream == result.stream);
    let variant = context.report.roster().variant(stream.map_or(0, |stream| stream.proposal))?;
    let (board, sides) = (reel.board(&variant), context.sides);
    let sample = context.sample(result.stream, SAMPLED_GAMES)?;
    let watch = reel.add_typical(context, title, result.typical)?;
    let likely = |range: Option<String>| range.map(|range| format!("likely {range}")).unwrap_or_default();
    Ok(html! {
        section {
            h2 { (title) }
            p.lede {
                "All from the candidate's view. A lead of 100 Elo is a score of 64%. A likely range holds the truth with a chance of 95%"
                @if result.interval == IntervalKind::Sequential { ", however the match was watched or stopped" } "."
            }
            .card {
                dl.figures {
                    (figure("Elo", result.elo.map(elo), &likely(elo_range(result))))
                    (figure("Score", result.score.map(percent), &likely(result.lower.zip(result.upper).map(|(lower, upper)| range(lower, upper)))))
                    (figure("Drawn", result.draw_rate.map(percent), &format!("of {}", counted(result.games, "game"))))
                    (figure("Mean length", result.mean_plies.map(|plies| count(plies.round() as u64)), "plies"))
                    (tallies::character(&sample))
                    (tallies::distinct(result.distinct, result.distinct_estimated, result.games))
                }
                (table(&match_table(result, sides)))
                @if let Some(text) = adjudicated(&context.report.plan, [result]) { p.quiet { (text) } }
                .panels {
                    (evidence(result))
                    (history(result))
                    (pairs(result))
                    (tallies::lengths(&result.lengths, sides))
                    .stack { (tallies::endings(&result.endings, None, &result.draws, &sample)) }
                    (tallies::heat_maps(&sample, &board))
                }
                (watch)
            }
        }
    })
}

pub fn evidence(result: &MatchReport) -> Markup {
    let Some([fail, pass]) = result.llr_bounds else { return html! {} };
    let steps = result.history.iter().filter_map(|step| Some((step.games as f64, step.llr?)));
    let points: Vec<(f64, f64)> = [(0.0, 0.0)].into_iter().chain(steps).collect();
    let heights = points.iter().map(|(_, llr)| *llr).chain([fail, pass]);
    let chart = Chart::new(Axis::spanning([0.0, result.games as f64]), Axis::spanning(heights));
    let chart = chart.guide(pass, "passes").guide(fail, "fails").line(Tone::Ink, points);
    let note = "The log-likelihood ratio (LLR). The test stops when it reaches either line.";
    panel("The evidence", note, chart.render("games", note))
}

pub fn history(result: &MatchReport) -> Markup {
    let span = |step: &bismar_experiment::MatchStep| Span {
        x: step.games as f64,
        lower: step.elo_lower,
        value: step.elo,
        upper: step.elo_upper,
    };
    let spans: Vec<Span> = result.history.iter().map(span).collect();
    let [first, .., last] = spans[..] else { return html! {} };
    // The first intervals are boundless, so the scale is set by the last.
    let room = (last.upper - last.lower).min(300.0);
    let heights = Axis::spanning([0.0, last.value - 1.5 * room, last.value + 1.5 * room]);
    let chart = Chart::new(Axis::logarithmic(first.x, last.x), heights).guide(0.0, "").ribbon(&spans);
    let note = "The Elo lead, inside a range that stays true at every look.";
    panel("As the games came in", note, chart.render("games", note))
}

pub fn pairs(result: &MatchReport) -> Markup {
    let labels = ["Lost both", "Lost one, drew one", "Level", "Won one, drew one", "Won both"];
    let tones = [Tone::Warn, Tone::Warn, Tone::Draw, Tone::Fair, Tone::Fair];
    let bar = |cell: usize| Bar {
        label: labels[cell].to_owned(),
        tone: tones[cell],
        value: result.pairs[cell],
        figure: count(result.pairs[cell]),
    };
    panel("Pairs of games", "The two games of a pair share an opening.", bars(&[4, 3, 2, 1, 0].map(bar)))
}
