//! Books of the chess family, as people save them.

use std::collections::BTreeSet;
use std::io::Write;

use bismar_test_support::bismar;
use bismar_test_support::process::{json, refuses};
use flate2::Compression;
use flate2::write::GzEncoder;
use tempfile::TempDir;

use crate::folder;

const AFTER_E4: &str = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq -";
const AFTER_D4: &str = "rnbqkbnr/pppppppp/8/8/3P4/8/PPP1PPPP/RNBQKBNR b KQkq -";

fn with_book(variant: &str, name: &str, book: impl AsRef<[u8]>) -> TempDir {
    let experiment = format!(
        "kind = 'match'\nvariant = '{variant}'\nnodes = 1\nmax_games = 20\nmax_plies = 6\nopenings.book = '{name}'"
    );
    let folder = folder(&[("x.toml", &experiment)]);
    std::fs::write(folder.path().join(name), book).unwrap();
    folder
}

/// Each opening's position, if it has one, and its number of moves.
fn openings(variant: &str, name: &str, book: impl AsRef<[u8]>) -> BTreeSet<(String, usize)> {
    let report = json(bismar!(with_book(variant, name, book), "run", "x.toml", "--json"));
    let lines = report["plan"]["openings"]["book"].as_array().unwrap().iter();
    lines
        .map(|line| {
            (
                line["position"].as_str().unwrap_or_default().to_owned(),
                line["moves"].as_array().map_or(0, Vec::len),
            )
        })
        .collect()
}

fn gzipped(text: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(text).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn epd_operations_are_passed_over_but_for_the_counters() {
    let book = format!(
        "\u{feff}# Two openings\r\n{AFTER_E4} bm e5; c0 \"the moves; of old\";;\r\n;\r\n{AFTER_D4} hmvc 4; fmvn 9;\r\n{AFTER_E4} 0 7;\r\n"
    );
    let expected = BTreeSet::from([(format!("{AFTER_E4} 0 1"), 0), (format!("{AFTER_D4} 4 9"), 0)]);
    assert_eq!(openings("chess", "book.epd", &book), expected);
    assert_eq!(openings("chess", "book.epd.gz", gzipped(book.as_bytes())), expected);
}

#[test]
fn a_pgn_book_gives_each_games_main_line() {
    let book = format!(
        "[event \"a \\\"b\\\" ]\"]\r\n\r\n1.e4 {{best (by test}} e5!? $1 (1... c5 (1... e6) 2. Nf3) ; 2. f4\r\n2. Nf3 1/2-1/2\r\n\r\n\
         [FEN \"{AFTER_D4}\"]\r\n[SetUp \"1\"]\r\n1... d5\r\n[Event \"?\"]\r\n1. c4 c5\r\n\r\n1. g3 *"
    );
    let expected =
        [(String::new(), 3), (format!("{AFTER_D4} 0 1"), 1), (String::new(), 2), (String::new(), 1)];
    assert_eq!(openings("chess", "BOOK.PGN.GZ", gzipped(book.as_bytes())), expected.into());
}

#[test]
fn a_shogi_book_may_be_usi_commands() {
    let sfen = "lnsgkgsnl/1r5b1/ppppppppp/9/9/7P1/PPPPPPP1P/1B5R1/LNSGKGSNL w - 2";
    let book = format!("position startpos moves 7g7f 3c3d\nsfen {sfen} moves 8c8d\n");
    let fen = sfen.replace(" w - 2", "[] b - - 0 1");
    assert_eq!(openings("shogi", "book.sfen", book), [(String::new(), 2), (fen, 1)].into());
}

#[test]
fn a_books_moves_are_not_played_from_a_shuffled_array() {
    let (position, _) = openings("chess960", "book.txt", "Nf3 Nf6\n").pop_first().unwrap();
    assert!(position.starts_with("rnbqkbnr/"), "{position}");
}

#[test]
fn a_bad_opening_is_named_with_its_line_and_cause() {
    for (name, bad, cause) in [
        ("b.epd", "8/8/8/8/8/8/8/K7 w - -", "has no king"),
        ("b.epd", "k7/8/8/8/8/8/8/R6K w - -", "is not to move"),
        ("b.epd", "k7/8/8/8/8/8/8/X6K w - -", "`X`"),
        ("b.epd", "k7/8/8/7K w - -", "ranks"),
        ("b.epd", &format!("{AFTER_E4} 0 1 e7e5"), "`e7e5` follows"),
        ("b.epd", "1-0", "neither a position nor a move"),
        ("b.pgn", "1. e4 e4 *", "ply 2"),
        ("b.pgn", "1. e4 { e5 *", "comment is never closed"),
        ("b.pgn", "1. e4 ( 1. d4 *", "variation is never closed"),
        ("b.pgn", "[SetUp \"1\"] 1. e4 *", "no FEN tag"),
        ("b.pgn", "[FEN \"k7/8 w\"] *", "ranks"),
        ("b.pgn", "[Event \"?\"] *", "neither a position nor a move"),
    ] {
        let error =
            refuses(bismar!(with_book("chess", name, format!("1. d4 *\n{bad}\n")), "check", "x.toml"));
        assert!(error.contains(&format!("{name}:2:")) && error.contains(cause), "{bad}: {error}");
    }
}

#[test]
fn a_gzipped_book_that_is_cut_short_or_huge_is_refused() {
    let (whole, huge) = (gzipped(b"e4 e5\n"), gzipped(&vec![b' '; 1 << 20]).repeat(17));
    for (book, cause) in [(&whole[..whole.len() - 5], "cannot read"), (&huge[..], "longer than 1 MiB")] {
        let error = refuses(bismar!(with_book("chess", "b.gz", book), "check", "x.toml"));
        assert!(error.contains(cause), "{error}");
    }
}

/// A zip archive of one deflated file. `is_sound` says whether its checksum is right.
fn zipped(name: &str, text: &[u8], is_sound: bool) -> Vec<u8> {
    let gzip = gzipped(text);
    let (deflated, trailer) = gzip[10..].split_at(gzip.len() - 18);
    let checksum = if is_sound { &trailer[..4] } else { &[0; 4] };
    let [packed, length] = [deflated.len(), name.len()].map(|it| (it as u32).to_le_bytes());
    let entry = [b"\x14\0\0\0\x08\0\0\0\0\0", checksum, &packed, &trailer[4..], &length].concat();
    let file = [b"PK\x03\x04", &entry[..], name.as_bytes(), deflated].concat();
    let index = [b"PK\x01\x02\x14\0", &entry[..], &[0; 14], name.as_bytes()].concat();
    let [size, start] = [index.len(), file.len()].map(|it| (it as u32).to_le_bytes());
    [&file[..], &index, b"PK\x05\x06\0\0\0\0\x01\0\x01\0", &size, &start, &[0; 2]].concat()
}

#[test]
fn a_zipped_book_reads_like_a_plain_one_and_damage_is_found() {
    let book = format!("{AFTER_E4}\r\n{AFTER_D4}\r\n");
    assert_eq!(
        openings("chess", "b.zip", zipped("b.epd", book.as_bytes(), true)),
        openings("chess", "b.epd", &book)
    );
    assert_eq!(
        openings("chess", "b.zip", zipped("in/b.pgn", b"[Event \"?\"]\n1. e4\ne5 *", true)),
        [(String::new(), 2)].into()
    );
    let whole = zipped("b.epd", book.as_bytes(), true);
    for bad in [&zipped("b.epd", book.as_bytes(), false)[..], &whole[..whole.len() / 2]] {
        assert!(refuses(bismar!(with_book("chess", "b.zip", bad), "check", "x.toml")).contains("b.zip"));
    }
}

#[test]
fn a_plan_holds_only_the_lines_that_will_be_played_drawn_from_all_the_book() {
    // The move number tells the lines apart, and the men make them different openings.
    let rank =
        |number: usize| String::from_iter((0..8).map(|file| ['p', 'n', 'b'][number / 3usize.pow(file) % 3]));
    let lines = (0..250_000).map(|it| {
        format!("k7/{}/{}/8/8/8/PPPPPPPP/7K b - - 0 {}\n", rank(it), rank(it / 6561), it / 1000 + 1)
    });
    let folder = with_book("chess", "b.zip", zipped("b.epd", String::from_iter(lines).as_bytes(), true));
    let openings = json(bismar!(folder, "check", "x.toml", "--json"))["plan"]["openings"].take();
    let number = |line: &serde_json::Value| {
        line["position"].as_str().unwrap().rsplit(' ').next().unwrap().parse().unwrap()
    };
    let numbers: Vec<u32> = openings["book"].as_array().unwrap().iter().map(number).collect();
    assert_eq!((numbers.len(), &openings["drawn_from"]), (10, &250_000.into()));
    assert!(numbers.iter().any(|&it| it < 100) && numbers.iter().any(|&it| it > 150), "{numbers:?}");
}
