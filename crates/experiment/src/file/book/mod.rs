//! An opening book: a PGN file, or a file with one opening on each line. Either may be zipped or gzipped.

mod line;
mod packing;
mod sample;

use std::collections::BTreeSet;
use std::io::Read;

use bismar_game::{Game, Random, mix};
use bismar_input::{InputError, MAX_FILE_BYTES, Source, Span};
use bismar_variants::{AnyGame, Family, PgnGame, Referee, Replay, Variant};

use self::line::no_opening;
use self::sample::Sample;
use super::document::Document;
use crate::base::{BasePlan, BookLine};
use crate::check::{Fault, most_book_lines};

const KEY: &str = "openings.book";
const PLACEHOLDER: &str = "{variant}";

/// One opening as it is written.
enum Entry<'a> {
    Line(Span, &'a str),
    Game(PgnGame<'a>),
}

struct Book {
    lines: Vec<BookLine>,
    /// How many the file has, if there are more.
    drawn_from: Option<u64>,
}

/// What a plan asks of one file.
struct Order<'a> {
    plan: &'a BasePlan,
    /// The proposals whose games each line must suit.
    proposals: &'a [usize],
    /// A book of up to `most` lines is checked whole, and `kept` of them are kept. Of a larger one `drawn` are.
    most: usize,
    kept: usize,
    drawn: usize,
}

/// Puts into the plan the lines of the book `name` that it can play, which are `wanted` for each proposal at most.
/// With `keeps_all`, a book that fits goes in whole. With `is_shared`, one book serves all the proposals.
pub(crate) fn add_book(
    plan: &mut BasePlan,
    document: &Document,
    name: &str,
    wanted: u64,
    keeps_all: bool,
    is_shared: bool,
) -> Result<(), Fault> {
    let games = Vec::from_iter(plan.distinct_games());
    let all = Vec::from_iter(0..plan.proposals.len());
    let groups = if is_shared { vec![&games[..]] } else { all.chunks(1).collect() };
    let most = most_book_lines(groups[0].len());
    let drawn = wanted.min((most / groups.len()) as u64) as usize;
    let read = |proposals: &&[usize]| {
        let path = document.path(KEY, &name.replace(PLACEHOLDER, &plan.setting(proposals[0]).about.id))?;
        let order = Order { plan, proposals, most, kept: if keeps_all { most } else { drawn }, drawn };
        packing::unpack(&path, |name, reader| order.read(name, reader)).map_err(|error| Fault::at(KEY, error))
    };
    let books = groups.iter().map(read).collect::<Result<Vec<Book>, Fault>>()?;
    let smallest = books.iter().min_by_key(|book| (book.lines.len(), book.drawn_from));
    plan.openings.drawn_from = smallest.and_then(|book| book.drawn_from);
    if books.iter().flat_map(|book| &book.lines).any(|line| line.position.is_some()) {
        plan.settings.iter_mut().for_each(|setting| setting.first_chooser = None);
    }
    plan.openings.books = books.into_iter().map(|book| book.lines).collect();
    if is_shared {
        plan.openings.book = plan.openings.books.remove(0);
    }
    Ok(())
}

impl Order<'_> {
    /// Drops the lines that reach an earlier line's position, and shuffles the rest by the plan's seed.
    fn read(&self, name: &str, reader: &mut dyn Read) -> Result<Book, InputError> {
        let (first, seed) = (self.plan.proposal_variant(self.proposals[0])?, self.plan.seed);
        let mut head = Vec::new();
        let read = reader.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut head);
        read.map_err(|cause| packing::unreadable(name, cause))?;
        let is_pgn = first.family() == Family::Fairy && is_pgn(name, &head);
        if head.len() <= MAX_FILE_BYTES {
            let source = Source::new(name, &head)?;
            if entries(&source, is_pgn)?.len() <= self.most {
                let mut lines = self.replay(name, &[source], is_pgn, usize::MAX)?;
                Random::new(mix(seed, u64::from_be_bytes(*b"bookshuf"))).shuffle(&mut lines);
                let drawn_from = (lines.len() > self.kept).then_some(lines.len() as u64);
                lines.truncate(self.kept);
                return Ok(Book { lines, drawn_from });
            }
            head = source.text().into();
        }
        // Some will turn out to reach the same position.
        let spare = self.drawn / 2 + 1000;
        let sample = Sample::draw(name, head.as_slice().chain(reader), is_pgn, seed, self.drawn + spare)?;
        let lines = self.replay(name, &sample.parts, is_pgn, self.drawn)?;
        Ok(Book { drawn_from: (sample.among > lines.len() as u64).then_some(sample.among), lines })
    }

    /// The first `enough` lines that differ. Each is checked in each game.
    fn replay(
        &self,
        name: &str,
        parts: &[Source],
        is_pgn: bool,
        enough: usize,
    ) -> Result<Vec<BookLine>, InputError> {
        let first = self.plan.proposal_variant(self.proposals[0])?;
        let (mut lines, mut reached) = (Vec::new(), BTreeSet::new());
        for source in parts {
            for entry in entries(source, is_pgn)? {
                let blame = |error| source.locate(entry.span(), error);
                let Replay { position, moves, referee } = entry.replay(&first).map_err(blame)?;
                BookLine::check_end(&*referee).map_err(blame)?;
                let is_new = reached.len() < enough && reached.insert(identity(&*referee));
                lines.push((source, entry.span(), BookLine { position, moves }, is_new));
            }
            if reached.len() >= enough {
                break;
            }
        }
        let (start, mut is_shuffled) = (first.referee(), false);
        for &proposal in self.proposals {
            let variant = self.plan.proposal_variant(proposal)?;
            let has_own_array = variant.referee().diagram() != start.diagram();
            is_shuffled |= variant.drawn_position(self.plan.seed).is_some();
            // A record may play on past an ending that nobody claimed, and a game here cannot.
            let is_checked = |line: &BookLine| proposal == self.proposals[0] && line.moves.is_empty();
            for (source, span, line, _) in lines.iter().filter(|(_, _, line, _)| !is_checked(line)) {
                if has_own_array && line.position.is_some() {
                    let remedy = "use a book of moves, since a position would replace the arrays that are being compared";
                    return Err(source.error(span.clone(), "the proposals have arrays of their own", remedy));
                }
                line.check(&variant).map_err(|error| source.locate(span.clone(), error))?;
            }
        }
        if lines.is_empty() {
            return Err(InputError::with_remedy(format!("{name} has no openings"), "write one on each line"));
        }
        // Moves make sense only from one array, so a book overrules the drawing of lots.
        let usual_start = is_shuffled.then(|| start.position_text());
        let new = lines.into_iter().filter(|(.., is_new)| *is_new);
        Ok(new
            .map(|(_, _, line, _)| BookLine {
                position: line.position.or_else(|| usual_start.clone()),
                ..line
            })
            .collect())
    }
}

/// By its name, or by a tag near its start.
fn is_pgn(name: &str, head: &[u8]) -> bool {
    let start =
        String::from_utf8_lossy(&head[..head.len().min(1 << 16)]).replace(['\0', '\u{feff}', '\u{fffd}'], "");
    name.to_lowercase().trim_end_matches(".gz").ends_with(".pgn")
        || start.split(['\n', '\r']).any(|line| line.trim_start().starts_with('['))
}

fn entries(source: &Source, is_pgn: bool) -> Result<Vec<Entry<'_>>, InputError> {
    if is_pgn {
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
