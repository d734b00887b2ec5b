//! The forest plot: each proposal's interval against the margin.

use bismar_experiment::{BalancePlan, RungReport};
use bismar_game::Side;
use maud::{Markup, html};

use super::judged::Judged;
use crate::html::parts::badge;
use crate::words::{Sides, Tone, count, counted, percent, range, share};

/// The scale runs `reach` to either side of an even score.
struct Scale {
    reach: f64,
    margin: f64,
}

pub fn plot(proposals: &[Judged], design: &BalancePlan, sides: Sides) -> Markup {
    let bounds = proposals.iter().flat_map(Judged::rungs).flat_map(|(rung, _)| [rung.lower, rung.upper]);
    let farthest = bounds.flatten().fold(design.margin, |farthest, bound| farthest.max((bound - 0.5).abs()));
    let reach = [0.1, 0.2, 0.3, 0.4].into_iter().find(|&reach| reach > farthest).unwrap_or(0.5);
    let scale = Scale { reach, margin: design.margin };
    html! {
        .forest {
            .axis { span {} (scale.axis(sides)) }
            @for judged in proposals {
                @for (place, (rung, standing)) in judged.rungs().enumerate() {
                    .first[place == 0] {
                        .name {
                            @if place == 0 { a href={ "#proposal-" (judged.index) } { (judged.proposal.name) } }
                            small {
                                @if let Some(nodes) = rung.nodes.filter(|_| design.rungs.len() > 1) { (count(nodes)) " nodes, " }
                                (counted(rung.games, "game"))
                            }
                        }
                        (scale.interval(rung, standing.tone()))
                        .range {
                            @if let (Some(lower), Some(upper)) = (rung.lower, rung.upper) { (range(lower, upper)) }
                            small { (share(rung.counts[1], rung.games)) " drawn" }
                        }
                        .verdict {
                            (badge(standing.tone(), &standing.label(judged.sides)))
                            @if let Some(flaw) = judged.flaw().filter(|_| place == 0) { (badge(Tone::Warn, flaw)) }
                        }
                    }
                }
            }
        }
    }
}

impl Scale {
    fn across(&self, score: f64) -> String {
        format!("{:.1}%", 50.0 + 50.0 * (score - 0.5) / self.reach)
    }

    fn ticks(&self) -> [f64; 5] {
        [-1.0, -0.5, 0.0, 0.5, 1.0].map(|share| 0.5 + share * self.reach)
    }

    fn axis(&self, sides: Sides) -> Markup {
        html! {
            svg aria-hidden="true" {
                text.pole.b y="12" { "← " (sides.title(Side::B)) " do better" }
                text.pole.a x="100%" y="12" text-anchor="end" { (sides.title(Side::A)) " do better →" }
                @for (tick, anchor) in self.ticks().into_iter().zip(["start", "middle", "middle", "middle", "end"]) {
                    text x=(self.across(tick)) y="35" text-anchor=(anchor) { (percent(tick)) }
                }
            }
        }
    }

    fn interval(&self, rung: &RungReport, tone: Tone) -> Markup {
        let band = format!("{:.1}%", 100.0 * self.margin / self.reach);
        html! {
            svg class=(tone.class()) aria-hidden="true" {
                @for x in self.ticks().map(|tick| self.across(tick)) { line.grid x1=(x) x2=(x) y2="100%" {} }
                rect.zone x=(self.across(0.5 - self.margin)) width=(band) height="100%" {}
                line.guide.fair x1="50%" x2="50%" y2="100%" {}
                @if let (Some(lower), Some(upper)) = (rung.lower, rung.upper) {
                    line.whisker x1=(self.across(lower)) x2=(self.across(upper)) y1="50%" y2="50%" {}
                }
                @if let Some(score) = rung.score { circle.dot cx=(self.across(score)) cy="50%" r="6.5" {} }
            }
        }
    }
}
