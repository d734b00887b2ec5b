//! What a tune's games say that each piece is worth.

use bismar_experiment::TuneReport;
use bismar_ticket::{Estimate, PieceValue};

use crate::words::{Block, TextTable, capitalised, signed};

pub const EXPLANATION: &str = "What one more of each piece was worth in the tuned player's games, with 95% intervals. \
    A piece is left out if the sides' numbers of it seldom differed.";

pub fn piece_values(tune: &TuneReport, heading: &str) -> Vec<Block> {
    if tune.piece_values.is_empty() {
        return Vec::new();
    }
    let explanation = format!("{heading}{}", EXPLANATION);
    vec![Block::Paragraph(explanation), Block::Table(table(&tune.piece_values))]
}

pub fn table(values: &[PieceValue]) -> TextTable {
    let in_pawns = values.iter().any(|piece| piece.pawns.is_some());
    let row = |piece: &PieceValue| {
        let name = match &piece.name {
            name if *name == piece.id => name.clone(),
            name => format!("{} ({})", capitalised(name), piece.id),
        };
        let pawns = piece.pawns.map_or_else(|| ["–", "–"].map(str::to_owned), pawns);
        let pawns = pawns.into_iter().filter(|_| in_pawns);
        [name].into_iter().chain(pawns).chain(points(piece.points)).collect()
    };
    let pawns = ["Pawns", "Interval"].into_iter().filter(|_| in_pawns);
    let header = ["Piece"].into_iter().chain(pawns).chain(["Points", "Interval"]);
    TextTable { header: header.map(str::to_owned).collect(), rows: values.iter().map(row).collect() }
}

fn points(Estimate { value, lower, upper }: Estimate) -> [String; 2] {
    [signed(value), format!("{} to {}", signed(lower.floor()), signed(upper.ceil()))]
}

/// The bounds are rounded outward.
fn pawns(Estimate { value, lower, upper }: Estimate) -> [String; 2] {
    let written = |hundredths: f64| format!("{:.2}", hundredths / 100.0).replace('-', "−");
    let (lower, upper) = (written((100.0 * lower).floor()), written((100.0 * upper).ceil()));
    [written(100.0 * value), format!("{lower} to {upper}")]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn knight(pawns: Option<Estimate>) -> [PieceValue; 1] {
        let points = Estimate { value: 310.4, lower: -20.5, upper: 1200.1 };
        [PieceValue { id: "N".to_owned(), name: "knight".to_owned(), points, pawns }]
    }

    #[test]
    fn a_value_is_given_in_pawns_only_where_the_pawn_has_one() {
        let both = table(&knight(Some(Estimate { value: 3.104, lower: -0.205, upper: 4.001 })));
        assert_eq!(both.rows, [["Knight (N)", "3.10", "−0.21 to 4.01", "+310", "−21 to +1,201"]]);
        let points = table(&knight(None));
        assert_eq!(points.header, ["Piece", "Points", "Interval"]);
        assert_eq!(points.rows, [["Knight (N)", "+310", "−21 to +1,201"]]);
    }
}
