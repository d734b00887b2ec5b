//! What the page has chosen that is no part of the file.

use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct View {
    /// None for the game that the proposals share.
    pub proposal: Option<usize>,
    /// A man's letter, a region's key, or [`ERASER`]. Empty for the first kind of man.
    pub brush: String,
    pub symmetry: String,
    /// The id of the piece that is being changed, and what a click round it does.
    pub piece: String,
    pub reach: String,
    pub mode: String,
    pub images: String,
    /// Part of a rule's name or help.
    pub find: String,
}

pub const ERASER: &str = "-";

impl View {
    pub fn set(&mut self, name: &str, value: &str) {
        let field = match name {
            "proposal" => return self.proposal = value.parse().ok(),
            "brush" => &mut self.brush,
            "symmetry" => &mut self.symmetry,
            "piece" => &mut self.piece,
            "reach" => &mut self.reach,
            "mode" => &mut self.mode,
            "images" => &mut self.images,
            _ => &mut self.find,
        };
        value.clone_into(field);
    }
}
