//! Betza text that is written reads back.

use std::collections::BTreeSet;

use bismar_fairy::betza::parse;
use bismar_fairy::spec::Tiling;
use bismar_fairy::spelling::write;

fn steps(text: &str, tiling: Tiling) -> BTreeSet<bismar_fairy::Vector> {
    parse(text, tiling).unwrap().iter().map(|term| term.vector).collect()
}

fn rewritten(text: &str, tiling: Tiling) -> String {
    write(&parse(text, tiling).unwrap(), tiling)
}

#[test]
fn the_usual_pieces_get_their_usual_text() {
    for text in ["K", "Q", "R N", "fmW fceF fimnD", "mR cpR", "NN", "W3", "(4,1)(4,1)", "fhN", "gR"] {
        assert_eq!(rewritten(text, Tiling::Squares), text);
    }
}

#[test]
fn on_squares_every_set_of_a_leap_s_steps_reads_back() {
    let all = parse("N", Tiling::Squares).unwrap();
    for mask in 1..256 {
        let some = Vec::from_iter((0..8).filter(|bit| mask >> bit & 1 == 1).map(|bit| all[bit]));
        let wanted = BTreeSet::from_iter(some.iter().map(|term| term.vector));
        assert_eq!(steps(&write(&some, Tiling::Squares), Tiling::Squares), wanted);
    }
}

#[test]
fn hexagons_have_their_own_steps() {
    for tiling in [Tiling::HexColumns, Tiling::HexRows] {
        for text in ["N", "fW", "fF bR"] {
            assert_eq!(steps(&rewritten(text, tiling), tiling), steps(text, tiling), "{text}");
        }
    }
}
