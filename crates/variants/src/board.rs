use bismar_game::Side;
use serde::Serialize;

/// All that it takes to draw a variant's board, whatever the family.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct BoardView {
    /// The extent of the board, in cell widths.
    pub width: f64,
    pub height: f64,
    /// The labels along the bottom from the left, and along the side from the top.
    pub files: Vec<String>,
    pub ranks: Vec<String>,
    pub cells: Vec<Cell>,
    pub kinds: Vec<PieceKind>,
    /// Pairs of cells that a drawn line joins, as in a palace.
    pub links: Vec<(usize, usize)>,
    /// Lines that part the board into blocks, each from `[x, y]` to `[x, y]`.
    pub borders: Vec<[[f64; 2]; 2]>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Cell {
    /// The cell's top left corner, in cell widths from the board's top left corner.
    pub x: f64,
    pub y: f64,
    pub name: String,
    pub shape: Shape,
    pub role: Role,
    /// From 0 for a light cell to 2 for a dark one.
    pub shade: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Shape {
    Square,
    /// A hexagon with a flat top, one cell width high and 1.2 wide.
    HexColumn,
    /// A hexagon with a pointed top, one cell width wide and 1.2 high.
    HexRow,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    Plain,
    /// Reaching it wins.
    Goal,
    /// Closed to some pieces, or hostile to some.
    Special,
    /// One side's home ground.
    Camp,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct PieceKind {
    pub name: String,
    pub side: Side,
    /// What to draw on the piece, which is nothing for a plain man.
    pub glyph: String,
    /// How a diagram writes it.
    pub letter: String,
    pub look: Look,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Look {
    Plain,
    Promoted,
    /// It belongs to both sides.
    Neutral,
    /// No man, but a cell that is blocked or gone.
    Wall,
}
