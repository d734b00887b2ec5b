//! An opening book: a PGN file, or a file with one opening on each line. Either may be gzipped.

mod line;

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use bismar_game::{Game, Random, mix};
use bismar_input::{InputError, MAX_FILE_BYTES, Source, Span};
use bismar_variants::{AnyGame, Family, PgnGame, Referee, Replay, Variant};
use flate2::bufread::MultiGzDecoder;

use self::line::no_opening;
use super::document::Document;
use crate::base::BookLine;
use crate::check::{Fault, check_book_size};

const KEY: &str = "openings.book";
const GZIP_MARK: &[u8] = b"\x1f\x8b";

/// One opening as it is written.
enum Entry<'a> {
    Line(Span, &'a str),
    Game(PgnGame<'a>),
}

/// Drops the lines that reach an earlier line's position, and shuffles the rest by `seed`.
pub(super) fn read(
    document: &Document,
    name: &str,
    mut variants: impl ExactSizeIterator<Item = Result<Variant, InputError>>,
    seed: u64,
) -> Result<Vec<BookLine>, Fault> {
    let fault = |error| Fault::at(KEY, error);
    let source = unpacked(&document.path(KEY, name)?).map_err(fault)?;
    let (count, first) = (variants.len(), variants.next().expect("a plan has a proposal").map_err(fault)?);
    let entries = entries(&source, first.family()).map_err(fault)?;
    check_book_size(entries.len(), count)?;
    let blame = |span: &Span, error| fault(source.locate(span.clone(), error));
    let (mut lines, mut reached) = (Vec::new(), BTreeSet::new());
    for entry in entries {
        let Replay { position, moves, referee } =
            entry.replay(&first).map_err(|error| blame(&entry.span(), error))?;
        lines.push((entry.span(), BookLine { position, moves }, reached.insert(identity(&*referee))));
    }
    let (start, mut is_shuffled) = (first.referee(), false);
    for variant in [Ok(first.clone())].into_iter().chain(variants) {
        let variant = variant.map_err(fault)?;
        let has_own_array = variant.referee().diagram() != start.diagram();
        is_shuffled |= variant.drawn_position(seed).is_some();
        for (span, line, _) in &lines {
            if has_own_array && line.position.is_some() {
                let remedy =
                    "use a book of moves, since a position would replace the arrays that are being compared";
                return Err(blame(
                    span,
                    InputError::with_remedy("the proposals have arrays of their own", remedy),
                ));
            }
            line.check(&variant).map_err(|error| blame(span, error))?;
        }
    }
    // Moves make sense only from one array, so a book overrules the drawing of lots.
    let usual_start = is_shuffled.then(|| start.position_text());
    let new = lines.into_iter().filter(|(.., is_new)| *is_new);
    let mut book =
        Vec::from_iter(new.map(|(_, line, _)| BookLine {
            position: line.position.or_else(|| usual_start.clone()),
            ..line
        }));
    if book.is_empty() {
        return Err(Fault::new(
            KEY,
            format_args!("{} has no openings", source.name()),
            "write one on each line",
        ));
    }
    Random::new(mix(seed, u64::from_be_bytes(*b"bookshuf"))).shuffle(&mut book);
    Ok(book)
}

/// Unpacks no more than a [`Source`] needs to see that the text is too large.
fn unpacked(path: &Path) -> Result<Source, InputError> {
    let unpack = || -> io::Result<Vec<u8>> {
        let mut file = BufReader::new(File::open(path)?);
        let is_packed = file.fill_buf()?.starts_with(GZIP_MARK);
        let reader: Box<dyn Read> =
            if is_packed { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) };
        let mut bytes = Vec::new();
        reader.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes).map(|_| bytes)
    };
    let name = path.display().to_string();
    let unreadable = |cause| {
        InputError::with_remedy(format!("cannot read {name}: {cause}"), "give the path of a readable file")
    };
    Source::new(&name, unpack().map_err(unreadable)?)
}

fn entries(source: &Source, family: Family) -> Result<Vec<Entry<'_>>, InputError> {
    let is_pgn = source.name().to_lowercase().trim_end_matches(".gz").ends_with(".pgn")
        || source.lines().any(|(_, line)| line.trim_start().starts_with('['));
    if is_pgn && family == Family::Fairy {
        return Ok(PgnGame::all_in(source)?.into_iter().map(Entry::Game).collect());
    }
    let lines = source.lines().map(|(span, line)| (span, line.split('#').next().unwrap_or(line).trim()));
    let lines = lines.filter(|(_, text)| !text.trim_matches([';', ' ', '\t']).is_empty());
    Ok(lines.map(|(span, text)| Entry::Line(span, text)).collect())
}

impl Entry<'_> {
    fn span(&self) -> Span {
        match self {
            Entry::Line(span, _) => span.clone(),
            Entry::Game(game) => game.span(),
        }
    }

    fn replay(&self, variant: &Variant) -> Result<Replay, InputError> {
        match self {
            Entry::Line(_, text) => line::replay(text, variant),
            Entry::Game(game) => {
                let replay = game.replay(variant)?;
                if replay.position.is_none() && replay.moves.is_empty() {
                    Err(no_opening())
                } else {
                    Ok(replay)
                }
            }
        }
    }
}

/// Equal for equal positions. A FEN is not, since it counts moves.
fn identity(referee: &dyn Referee) -> String {
    match referee.game() {
        AnyGame::Tafl(_) => referee.position_text(),
        AnyGame::Fairy(game) => game.key().to_string(),
    }
}
