//! Line and interval charts as inline SVG. Positions are percentages, so a chart fits any width
//! while its text keeps its size.

use maud::{Markup, html};

use crate::words::{Tone, count, percent};

/// A scale with its labelled ticks.
pub struct Axis {
    low: f64,
    high: f64,
    logarithmic: bool,
    ticks: Vec<(f64, String)>,
}

impl Axis {
    /// Round numbers that span `values`.
    pub fn spanning(values: impl IntoIterator<Item = f64>) -> Axis {
        let finite = values.into_iter().filter(|value| value.is_finite());
        let (low, high) = finite.fold((f64::MAX, f64::MIN), |(low, high), x| (low.min(x), high.max(x)));
        let (low, high) = if low > high { (0.0, 1.0) } else { (low, high) };
        let step = round_step((high - low) / 4.0);
        let first = (low / step).floor() as i64;
        let last = ((high / step).ceil() as i64).max(first + 1);
        let ticks = (first..=last).map(|number| (number as f64 * step, tick_label(number * step as i64)));
        Axis {
            low: first as f64 * step,
            high: last as f64 * step,
            logarithmic: false,
            ticks: ticks.collect(),
        }
    }

    /// From 0% to 100%.
    pub fn shares() -> Axis {
        let ticks = (0..=4).map(|quarter| f64::from(quarter) / 4.0).map(|share| (share, percent(share)));
        Axis { low: 0.0, high: 1.0, logarithmic: false, ticks: ticks.collect() }
    }

    /// A logarithmic scale from `low` to `high`, both positive, marked at powers of ten.
    pub fn logarithmic(low: f64, high: f64) -> Axis {
        let high = high.max(low * 2.0);
        let multiples: &[i64] = match high / low {
            ..30.0 => &[1, 2, 5],
            ..300.0 => &[1, 3],
            _ => &[1],
        };
        let marks = (0..12).flat_map(|power| multiples.iter().map(move |times| times * 10_i64.pow(power)));
        let ticks = marks.filter(|&mark| (low..=high).contains(&(mark as f64)));
        Axis {
            low,
            high,
            logarithmic: true,
            ticks: ticks.map(|mark| (mark as f64, tick_label(mark))).collect(),
        }
    }

    /// Evenly spaced labels, at 0, 1, 2 and so on. Of a long list only some are shown.
    pub fn categories(labels: impl IntoIterator<Item = String>) -> Axis {
        let ticks: Vec<_> = labels.into_iter().enumerate().map(|(at, label)| (at as f64, label)).collect();
        let (high, step) = (ticks.len() as f64 - 0.5, ticks.len().div_ceil(10).max(1));
        Axis { low: -0.5, high, logarithmic: false, ticks: ticks.into_iter().step_by(step).collect() }
    }

    /// How far along the axis `value` lies, from 0 to 100.
    fn place(&self, value: f64) -> f64 {
        let scaled = |x: f64| if self.logarithmic { x.ln() } else { x };
        let share = (scaled(value) - scaled(self.low)) / (scaled(self.high) - scaled(self.low));
        (share.clamp(0.0, 1.0) * 1000.0).round() / 10.0
    }
}

/// The smallest of 1, 2, 5, 10, 20 and so on that is at least `least`.
fn round_step(least: f64) -> f64 {
    let steps = (0..18).flat_map(|power| [1.0, 2.0, 5.0].map(|times| times * 10_f64.powi(power)));
    steps.into_iter().find(|&step| step >= least).unwrap_or(least)
}

fn tick_label(value: i64) -> String {
    let sign = if value < 0 { "−" } else { "" };
    match value.unsigned_abs() {
        size @ 1_000_000.. => format!("{sign}{}M", size as f64 / 1e6),
        size @ 10_000.. => format!("{sign}{}k", size as f64 / 1e3),
        size => format!("{sign}{}", count(size)),
    }
}

/// An estimate between its bounds, at `x`.
#[derive(Clone, Copy)]
pub struct Span {
    pub x: f64,
    pub lower: f64,
    pub value: f64,
    pub upper: f64,
}

pub struct Chart {
    x: Axis,
    y: Axis,
    marks: Vec<Markup>,
}

impl Chart {
    pub fn new(x: Axis, y: Axis) -> Chart {
        Chart { x, y, marks: Vec::new() }
    }

    /// Shades the heights from `low` to `high`.
    pub fn zone(self, low: f64, high: f64) -> Chart {
        let height = format!("{:.1}%", self.y.place(high) - self.y.place(low));
        let mark = html! { rect.zone width="100%" y=(self.down(high)) height=(height) {} };
        self.with(mark)
    }

    /// A dashed level line.
    pub fn guide(self, y: f64, label: &str) -> Chart {
        let mark = html! {
            line.guide x2="100%" y1=(self.down(y)) y2=(self.down(y)) {}
            @if !label.is_empty() { text x="4" y=(self.down(y)) dy="-4" { (label) } }
        };
        self.with(mark)
    }

    pub fn line(self, tone: Tone, points: impl IntoIterator<Item = (f64, f64)>) -> Chart {
        let mark = self.path(&format!("trace {}", tone.class()), points);
        self.with(mark)
    }

    /// A line through the estimates, in a ribbon between their bounds.
    pub fn ribbon(self, spans: &[Span]) -> Chart {
        let upper = spans.iter().map(|span| (span.x, span.upper));
        let area = self.path("area ink", upper.chain(spans.iter().rev().map(|span| (span.x, span.lower))));
        self.with(area).line(Tone::Ink, spans.iter().map(|span| (span.x, span.value)))
    }

    pub fn whisker(self, tone: Tone, span: Span) -> Chart {
        let x = self.across(span.x);
        let mark = html! {
            g class=(tone.class()) {
                line.whisker x1=(x) x2=(x) y1=(self.down(span.lower)) y2=(self.down(span.upper)) {}
                circle.dot cx=(x) cy=(self.down(span.value)) r="6" {}
            }
        };
        self.with(mark)
    }

    /// `x_title` stands under the chart, and `description` is what a screen reader says.
    pub fn render(self, x_title: &str, description: &str) -> Markup {
        html! {
            .chart {
                svg role="img" aria-label=(description) {
                    @for (y, label) in &self.y.ticks {
                        line.grid x2="100%" y1=(self.down(*y)) y2=(self.down(*y)) {}
                        text x="-8" y=(self.down(*y)) dy="4" text-anchor="end" { (label) }
                    }
                    g text-anchor="middle" {
                        @for (x, label) in &self.x.ticks { text x=(self.across(*x)) y="100%" dy="17" { (label) } }
                        text x="50%" y="100%" dy="33" { (x_title) }
                    }
                    @for mark in &self.marks { (mark) }
                }
            }
        }
    }

    fn with(mut self, mark: Markup) -> Chart {
        self.marks.push(mark);
        self
    }

    fn across(&self, x: f64) -> String {
        format!("{}%", self.x.place(x))
    }

    fn down(&self, y: f64) -> String {
        format!("{:.1}%", 100.0 - self.y.place(y))
    }

    /// A path cannot take percentages, so it gets a stretched frame of its own.
    fn path(&self, class: &str, points: impl IntoIterator<Item = (f64, f64)>) -> Markup {
        let point = |(x, y)| format!("{} {:.1}", self.x.place(x), 100.0 - self.y.place(y));
        let points: Vec<String> = points.into_iter().map(point).collect();
        html! {
            @if !points.is_empty() {
                svg viewBox="0 0 100 100" preserveAspectRatio="none" overflow="visible" {
                    path class=(class) d={ "M" (points.join(" ")) } {}
                }
            }
        }
    }
}

/// The key to a chart's lines, which differ in dashes as well as in colour.
pub fn legend(entries: &[(Tone, String)]) -> Markup {
    html! {
        ul.legend {
            @for (tone, label) in entries {
                li { svg { path class={ "trace " (tone.class()) } d="M0 5h22" {} } (label) }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: &Axis) -> Vec<&str> {
        axis.ticks.iter().map(|(_, label)| label.as_str()).collect()
    }

    #[test]
    fn axes_end_on_round_numbers() {
        assert_eq!(labels(&Axis::spanning([-37.0, 112.0])), ["−50", "0", "50", "100", "150"]);
        assert_eq!(labels(&Axis::spanning([0.0, 61_000.0])), ["0", "20k", "40k", "60k", "80k"]);
        assert_eq!(labels(&Axis::logarithmic(8.0, 400.0)), ["10", "30", "100", "300"]);
    }

    #[test]
    fn an_axis_without_a_spread_still_has_a_length() {
        for values in [vec![], vec![7.0], vec![f64::NAN, f64::INFINITY]] {
            let axis = Axis::spanning(values);
            assert_eq!((axis.place(axis.low), axis.place(axis.high)), (0.0, 100.0));
        }
    }
}
