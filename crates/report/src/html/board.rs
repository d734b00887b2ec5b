//! Boards as SVG, drawn from the description that a variant supplies. One unit is a tenth of a cell.

use std::collections::BTreeMap;

use bismar_game::{BySide, Side};
use bismar_ticket::Hash;
use bismar_variants::{BoardView, Cell, Family, Look, Man, PieceKind, Role, Shape, Sketch, Variant};
use maud::{Markup, html};
use serde::Serialize;

use super::figures::{Figure, figures};
use crate::words::Tone;

/// How many shades a heat map has on each side of zero.
const SHADES: f64 = 6.0;

/// Two digits of this size still leave a gap between one file and the next.
const LARGEST_LABEL: f64 = 6.2;

/// The font size at which a glyph of one, two or more characters fits on a man.
const GLYPH_SIZES: [f64; 5] = [5.4, 4.2, 3.2, 2.5, 2.1];

const CROWN: &str = "M-2.3 2.1-2.9-1.6-1.2-.1 0-2.6 1.2-.1 2.9-1.6 2.3 2.1z";

/// A page includes [`Board::definitions`] once, and each picture of the board refers to them.
#[derive(Clone)]
pub struct Board {
    id: String,
    view: BoardView,
    sides: BySide<&'static str>,
    family: Family,
    /// By the view's kinds, two to each.
    figures: Vec<Option<Figure>>,
}

/// What a script needs in order to put men on a board.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Layout<'a> {
    id: &'a str,
    view_box: String,
    cells: Vec<(i64, i64, &'a str)>,
    sides: BySide<&'a str>,
    kinds: Vec<(Side, &'a str)>,
}

impl Board {
    pub fn new(variant: &Variant) -> Board {
        Board::of(&variant.sketch(), Side::A)
    }

    /// In the chess family `viewer` sits at the bottom.
    pub fn of(sketch: &Sketch, viewer: Side) -> Board {
        let (family, sides) = (sketch.family(), BySide::from_fn(|side| sketch.side_name(side)));
        let view = if family == Family::Fairy && viewer == Side::B {
            turned(sketch.board())
        } else {
            sketch.board()
        };
        let figures = sketch.fairy_rules().map(|rules| figures(rules)).unwrap_or_default();
        let description =
            serde_json::to_vec(&(&view, sides, &figures)).expect("a board has only string keys");
        Board { id: format!("b{:.8}", Hash::of(&description)), view, sides, family, figures }
    }

    pub fn id(&self) -> &str {
        &self.id
    }

    pub fn view(&self) -> &BoardView {
        &self.view
    }

    pub fn layout(&self) -> Layout<'_> {
        let cells = self.view.cells.iter().map(|cell| (centre(cell).0, centre(cell).1, cell.name.as_str()));
        // Tafl's moves say all that there is to say without the names of the men.
        let kinds = self.view.kinds.iter().filter(|_| self.family == Family::Fairy);
        let kinds = kinds.map(|kind| (kind.side, kind.name.as_str())).collect();
        Layout { id: &self.id, view_box: self.view_box(), cells: cells.collect(), sides: self.sides, kinds }
    }

    /// The empty boards and their kinds of men, each once.
    pub fn definitions<'a>(boards: impl IntoIterator<Item = &'a Board>) -> Markup {
        let distinct: BTreeMap<&str, &Board> = boards.into_iter().map(|board| (board.id(), board)).collect();
        html! {
            svg.definitions aria-hidden="true" {
                defs {
                    @for (id, board) in distinct {
                        g id=(id) { (board.ground()) (board.lines()) (board.coordinates()) }
                        @for (index, kind) in board.view.kinds.iter().enumerate() {
                            g id={ (id) "-" (index) } { (board.man(index, kind)) }
                        }
                    }
                }
            }
        }
    }

    pub fn position(&self, men: &[Man], description: &str) -> Markup {
        self.picture(self.men(men), description)
    }

    pub fn men(&self, men: &[Man]) -> Markup {
        html! {
            @for man in men {
                @let (x, y) = centre(&self.view.cells[man.cell]);
                use href={ "#" (self.id) "-" (man.kind) } x=(x) y=(y) {
                    @if self.family == Family::Fairy { title { (self.view.kinds[man.kind].name) } }
                }
            }
        }
    }

    /// One man by himself.
    pub fn icon(&self, kind: usize) -> Markup {
        html! { svg.icon viewBox="-5 -5 10 10" aria-hidden="true" { use href={ "#" (self.id) "-" (kind) } {} } }
    }

    /// The cells as shapes that can be clicked, each with its number and its name.
    pub fn targets(&self) -> Markup {
        html! {
            @for (index, cell) in self.view.cells.iter().enumerate() {
                path.target d=(self.outline([index])) data-pick=(index) data-cell=(cell.name) {}
            }
        }
    }

    /// Shades each cell by the size of its value. Where signs are mixed, negative cells also get a
    /// minus sign, and the two `tones` are for positive and negative values.
    pub fn heat_map(&self, values: &BTreeMap<usize, f64>, tones: [Tone; 2], description: &str) -> Markup {
        let largest = values.values().fold(0.0_f64, |largest, value| largest.max(value.abs()));
        let mut shades: BTreeMap<(bool, u8), Vec<usize>> = BTreeMap::new();
        for (&cell, &value) in values.iter().filter(|(_, value)| **value != 0.0) {
            shades
                .entry((value < 0.0, (value.abs() / largest * SHADES).ceil() as u8))
                .or_default()
                .push(cell);
        }
        let minus_sign = |(&cell, _): (&usize, _)| {
            let (x, y) = centre(&self.view.cells[cell]);
            format!("M{} {y}h4", x - 2)
        };
        let minus_signs: String = values.iter().filter(|(_, value)| **value < 0.0).map(minus_sign).collect();
        // Dark cells would read as larger values.
        let dark = self.outline((0..self.view.cells.len()).filter(|&cell| self.view.cells[cell].shade > 0));
        let marks = html! {
            @if !dark.is_empty() { path.cell d=(dark) {} }
            @for ((is_negative, shade), cells) in shades {
                @let opacity = format!("{:.2}", (f64::from(shade) - 0.3) / SHADES);
                @let tone = tones[usize::from(is_negative)].class();
                path class={ "heat " (tone) } opacity=(opacity) d=(self.outline(cells)) {}
            }
            @if !minus_signs.is_empty() { path.taken d=(minus_signs) {} }
        };
        self.picture(marks, description)
    }

    fn picture(&self, marks: Markup, description: &str) -> Markup {
        html! {
            svg.board viewBox=(self.view_box()) role="img" aria-label=(description) {
                use href={ "#" (self.id) } {}
                (marks)
            }
        }
    }

    /// The room for the coordinates, which keeps its share of the picture as boards grow.
    fn margin(&self) -> f64 {
        (self.view.width.max(self.view.height) * 0.55).ceil()
    }

    pub fn view_box(&self) -> String {
        let margin = self.margin();
        let [width, height] = [self.view.width, self.view.height].map(|cells| cells * 10.0 + margin + 1.0);
        format!("-{margin} -1 {width} {height}")
    }

    fn ground(&self) -> Markup {
        let cells = &self.view.cells;
        let with_role = |role: Role| (0..cells.len()).filter(move |&index| cells[index].role == role);
        // A sign tells each role from the others without its colour.
        let signs = cells.iter().filter_map(|cell| {
            let sign = match cell.role {
                Role::Plain => return None,
                Role::Camp if !self.view.links.is_empty() => return None,
                Role::Goal => "m0-1.2l1.2 1.2-1.2 1.2-1.2-1.2z",
                Role::Special => "m-3-3h6v6h-6z",
                Role::Camp => "m-2 1.5l2-3.5 2 3.5z",
            };
            Some(format!("M{} {}{sign}", centre(cell).0, centre(cell).1))
        });
        html! {
            @for (shade, class) in (0..).zip(["cell", "cell middling", "cell dark"]) {
                @let outline = self.outline(with_role(Role::Plain).filter(|&index| cells[index].shade == shade));
                @if !outline.is_empty() { path class=(class) d=(outline) {} }
            }
            path.cell.goal d=(self.outline(with_role(Role::Goal))) {}
            path.cell.special d=(self.outline(with_role(Role::Special).chain(with_role(Role::Camp)))) {}
            path.cell-sign d=(signs.collect::<String>()) {}
        }
    }

    fn lines(&self) -> Markup {
        let link = |&(from, to): &(usize, usize)| {
            let [(x, y), (to_x, to_y)] = [from, to].map(|cell| centre(&self.view.cells[cell]));
            format!("M{x} {y} {to_x} {to_y}")
        };
        let border = |ends: &[[f64; 2]; 2]| {
            let [[x, y], [to_x, to_y]] = ends.map(|end| end.map(|cells| cells * 10.0));
            format!("M{x} {y} {to_x} {to_y}")
        };
        let links: String = self.view.links.iter().map(link).collect();
        let borders: String = self.view.borders.iter().map(border).collect();
        html! {
            @if !links.is_empty() { path.link d=(links) {} }
            @if !borders.is_empty() { path.border d=(borders) {} }
        }
    }

    /// Where the sides of the board have no labels, each cell bears its name.
    fn coordinates(&self) -> Markup {
        let BoardView { width, height, files, ranks, cells, .. } = &self.view;
        if files.is_empty() {
            return html! {
                g.coordinate font-size="2.6" {
                    @for cell in cells { text x=(centre(cell).0) y=(centre(cell).1) { (cell.name) } }
                }
            };
        }
        let along = |index: usize, labels: &[String], cells: f64| {
            ((index as f64 + 0.5) * cells * 10.0 / labels.len() as f64).round()
        };
        let gap = self.margin() * 0.55;
        html! {
            g.coordinate font-size=(format!("{:.1}", gap.min(LARGEST_LABEL))) {
                @for (index, file) in files.iter().enumerate() {
                    text x=(along(index, files, *width)) y=(format!("{:.1}", height * 10.0 + gap)) { (file) }
                }
                @for (index, rank) in ranks.iter().enumerate() {
                    text x=(format!("-{gap:.1}")) y=(along(index, ranks, *height)) { (rank) }
                }
            }
        }
    }

    pub fn outline(&self, cells: impl IntoIterator<Item = usize>) -> String {
        let cells = cells.into_iter().map(|index| &self.view.cells[index]);
        cells.map(|cell| outline(cell.shape, centre(cell))).collect()
    }

    /// In tafl side A's men are solid and side B's are rings, so they differ without their colours.
    /// In the chess family they have the colour that their side is named after.
    fn man(&self, index: usize, kind: &PieceKind) -> Markup {
        let colour = match (kind.look, self.family) {
            (Look::Wall, _) => return html! { path.blocked d="M-5-5h10v10h-10z" {} },
            (Look::Neutral, _) => "neutral",
            (_, Family::Tafl) => ["a", "b"][kind.side as usize],
            (_, Family::Fairy) => self.sides[kind.side].split(' ').next().unwrap_or_default(),
        };
        if let Some(Some(figure)) = self.figures.get(index / 2) {
            return figure.draw(colour, &kind.glyph);
        }
        if self.family == Family::Tafl && kind.letter == "K" {
            return html! { circle.man.b r="4.4" {} path.glyph.b d=(CROWN) {} };
        }
        let size = GLYPH_SIZES[kind.glyph.chars().count().clamp(1, GLYPH_SIZES.len()) - 1];
        let promoted = if kind.look == Look::Promoted { " promoted" } else { "" };
        html! {
            circle class={ "man " (colour) } r=(if kind.glyph.is_empty() { 3.7 } else { 4.4 }) {}
            @if !kind.glyph.is_empty() { text class={ "glyph " (colour) (promoted) } font-size=(size) { (kind.glyph) } }
        }
    }
}

pub(super) fn outline(shape: Shape, (x, y): (i64, i64)) -> String {
    match shape {
        Shape::Square => format!("M{} {}h10v10h-10z", x - 5, y - 5),
        Shape::HexColumn => format!("M{x} {y}m-3-5h6l3 5-3 5h-6l-3-5z"),
        Shape::HexRow => format!("M{x} {y}m-5-3v6l5 3 5-3v-6l-5-3z"),
    }
}

/// Half round. The cells keep their numbers.
fn turned(mut view: BoardView) -> BoardView {
    let (width, height) = (view.width, view.height);
    view.cells.iter_mut().for_each(|cell| (cell.x, cell.y) = (width - 1.0 - cell.x, height - 1.0 - cell.y));
    view.borders.iter_mut().flatten().for_each(|end| *end = [width - end[0], height - end[1]]);
    view.files.reverse();
    view.ranks.reverse();
    view
}

fn centre(cell: &Cell) -> (i64, i64) {
    ((cell.x * 10.0).round() as i64 + 5, (cell.y * 10.0).round() as i64 + 5)
}
