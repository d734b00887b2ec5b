//! A book has one opening on each line: a position, moves, or a position, the word `moves` and moves.

use std::collections::BTreeSet;

use bismar_game::{Random, mix};
use bismar_input::{InputError, Source};
use bismar_variants::Variant;

use super::document::Document;
use crate::BookLine;
use crate::plan::validate::{Fault, check_book_size};

const KEY: &str = "openings.book";

/// Drops the lines that reach an earlier line's position, and shuffles the rest by `seed`.
pub(super) fn read(
    document: &Document,
    name: &str,
    variants: &[Variant],
    seed: u64,
) -> Result<Vec<BookLine>, Fault> {
    let source = Source::read(document.path(KEY, name)?).map_err(|error| Fault::at(KEY, error))?;
    let lines = source.lines().map(|(span, line)| (span, line.split('#').next().unwrap_or(line).trim()));
    let lines: Vec<_> = lines.filter(|(_, text)| !text.is_empty()).collect();
    check_book_size(lines.len(), variants.len())?;
    let arrays_differ =
        variants.iter().any(|variant| variant.referee().diagram() != variants[0].referee().diagram());
    let (mut book, mut reached) = (Vec::new(), BTreeSet::new());
    for (span, text) in lines {
        let blame = |error| Fault::at(KEY, source.locate(span.clone(), error));
        let (line, position) = parse(text, &variants[0]).map_err(blame)?;
        if arrays_differ && line.position.is_some() {
            let remedy =
                "use a book of moves, since a position would replace the arrays that are being compared";
            return Err(blame(InputError::with_remedy("the proposals have arrays of their own", remedy)));
        }
        variants.iter().try_for_each(|variant| line.check(variant)).map_err(blame)?;
        if reached.insert(position) {
            book.push(line);
        }
    }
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

/// A line, and the position that it reaches.
fn parse(text: &str, variant: &Variant) -> Result<(BookLine, String), InputError> {
    let words: Vec<&str> = text.split_whitespace().collect();
    let (position, moves) = match words.iter().position(|word| word.eq_ignore_ascii_case("moves")) {
        Some(keyword) => (&words[..keyword], &words[keyword + 1..]),
        None if words[0].matches('/').count() > 3 => (&words[..], &[][..]),
        None => (&[][..], &words[..]),
    };
    let mut referee = match position {
        [] => variant.referee(),
        [word] if word.eq_ignore_ascii_case("startpos") => variant.referee(),
        words => variant.referee_at(&words.join(" "))?,
    };
    let start = Some(referee.position_text()).filter(|_| position.iter().any(|word| word.contains('/')));
    let moves = referee.split_moves(&moves.join(" "));
    let moves = moves.iter().map(|text| referee.play_text(text)).collect::<Result<_, _>>();
    let moves = moves.map_err(|error| InputError::with_remedy(error, "correct the line, or remove it"))?;
    Ok((BookLine { position: start, moves }, referee.position_text()))
}
