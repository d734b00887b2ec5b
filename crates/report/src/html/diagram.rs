//! A piece's moves, drawn on an empty patch of board.

use bismar_fairy::betza::UNLIMITED;
use bismar_fairy::spec::Tiling;
use bismar_fairy::{Manner, Term, Vector, spelling};
use bismar_variants::Shape;
use maud::{Markup, html};

use super::board::{Board, outline};
use crate::sheet::reach::as_drawn;

/// In cells. It is larger for a longer leap.
const RADIUS: f64 = 3.0;

pub struct Diagram<'a> {
    /// Each with whether it is open only at times.
    terms: &'a [(Term, bool)],
    tiling: Tiling,
    steps: Vec<Vector>,
    radius: f64,
}

impl<'a> Diagram<'a> {
    pub fn new(terms: &'a [(Term, bool)], tiling: Tiling) -> Self {
        let distance = |step: Vector| match (tiling, as_drawn(step, tiling)) {
            (Tiling::Squares, [x, y]) => x.abs().max(y.abs()),
            (_, [x, y]) => x.hypot(y) - 0.2,
        };
        let is_cell = |step: &Vector| tiling != Tiling::HexColumns || (step.x + step.y) % 2 == 0;
        let leaps =
            terms.iter().map(|(term, _)| term.vector).filter(|&step| spelling::leap(step, tiling).is_some());
        let radius = leaps.map(distance).fold(RADIUS, f64::max).ceil();
        let span = -2 * radius as i32..=2 * radius as i32;
        let all = span.clone().flat_map(|y| span.clone().map(move |x| Vector { x, y })).filter(is_cell);
        Diagram { terms, tiling, steps: all.filter(|&step| distance(step) <= radius).collect(), radius }
    }

    pub fn view_box(&self) -> String {
        let half = 10.0 * self.radius + 7.0;
        format!("-{half} -{half} {0} {0}", 2.0 * half)
    }

    /// The patch, the marks, and the piece of this kind in the middle.
    pub fn marks(&self, board: &Board, kind: usize) -> Markup {
        html! {
            path.cell d=(self.steps.iter().map(|&step| self.outline(step)).collect::<String>()) {}
            @for (term, is_rare) in self.terms { g.reach.rare[*is_rare] { (self.term(term)) } }
            use href={ "#" (board.id()) "-" (kind) } {}
        }
    }

    /// The cells round the piece as shapes that can be clicked, each with its step.
    pub fn targets(&self) -> Markup {
        html! {
            @for &step in self.steps.iter().filter(|&&step| step != Vector::default()) {
                @let [x, y] = as_drawn(step, self.tiling);
                @let name = format!("{} {}, {} {}", x.abs(), if x < 0.0 { "left" } else { "right" }, y.abs(), if y < 0.0 { "back" } else { "forward" });
                path.target d=(self.outline(step)) data-pick={ (step.x) "," (step.y) } data-cell=(name) {}
            }
        }
    }

    fn term(&self, term: &Term) -> Markup {
        let hops = matches!(term.manner, Manner::Cannon | Manner::Grasshopper);
        let steps = (1..=term.range as i32).map(|times| term.vector * times);
        let ends =
            Vec::from_iter(steps.take_while(|step| self.steps.contains(step)).map(|step| self.centre(step)));
        let Some(&(x, y)) = ends.last() else { return html! {} };
        // The line of a ride runs on to the edge of its last cell.
        let beyond = if term.range == UNLIMITED { 1.0 + 5.0 / x.abs().max(y.abs()) as f64 } else { 1.0 };
        let (class, mark) = match (term.is_quiet, term.captures) {
            (true, true) => ("either", "m-1.7 0a1.7 1.7 0 1 0 3.4 0 1.7 1.7 0 1 0-3.4 0"),
            (true, false) => ("quiet-move", "m-1.7 0a1.7 1.7 0 1 0 3.4 0 1.7 1.7 0 1 0-3.4 0"),
            _ => ("capture", "m-2.4-2.4l4.8 4.8m0-4.8l-4.8 4.8"),
        };
        html! {
            @if term.range > 1 || term.manner != Manner::Free {
                path.way.hop[hops] d=(format!("M0 0 {:.1} {:.1}", x as f64 * beyond, y as f64 * beyond)) {}
            }
            path class=(class) d=(ends.iter().skip(hops.into()).map(|(x, y)| format!("M{x} {y}{mark}")).collect::<String>()) {}
        }
    }

    fn centre(&self, step: Vector) -> (i64, i64) {
        let [x, y] = as_drawn(step, self.tiling).map(|cells| (10.0 * cells).round() as i64);
        (x, -y)
    }

    fn outline(&self, step: Vector) -> String {
        let shape = match self.tiling {
            Tiling::Squares => Shape::Square,
            Tiling::HexColumns => Shape::HexColumn,
            Tiling::HexRows => Shape::HexRow,
        };
        outline(shape, self.centre(step))
    }
}
