use std::collections::BTreeMap;

use bismar_game::{BySide, MoveCode};
use bismar_input::InputError;
use bismar_ticket::{Hash, Limit, Opening, Searcher, Variation};
use bismar_variants::{Referee, Variant};
use serde::{Deserialize, Serialize};

/// The budget of the engine that picks an opening for other players.
pub(crate) const GUIDE_NODES: u64 = 1000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Openings {
    pub plies: u32,
    pub window: i32,
    pub random_plies: u32,
    /// Without duplicates, and already shuffled. Empty without a book.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub book: Vec<BookLine>,
    /// In its place, a book for each variant of a match.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub books: Vec<Vec<BookLine>>,
    /// How many lines the book's file has, where the plan holds only some of them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub drawn_from: Option<u64>,
    /// How the rest of a balance experiment's games is varied.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub variation: Option<Variation>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BookLine {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub position: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub moves: Vec<MoveCode>,
}

impl Openings {
    pub const USUAL: Openings = Openings {
        plies: 8,
        window: 40,
        random_plies: 0,
        book: Vec::new(),
        books: Vec::new(),
        drawn_from: None,
        variation: None,
    };
    /// A trained guide sees few moves near the best, so its plies alone would give the same games again and again.
    pub const RANDOM_PLIES: u32 = 2;
    pub const VARIATION: Variation =
        Variation { first_temperature: 0.1, last_temperature: 0.015, half_life: 8.0 };

    /// How many different openings there are to use.
    pub fn supply(&self) -> u64 {
        let books = self.books.iter().chain([&self.book]).filter(|book| !book.is_empty());
        books.map(|book| book.len() as u64).min().unwrap_or(u64::MAX)
    }

    /// The lines that the games' openings are drawn from, if there is a book.
    pub fn book_size(&self) -> Option<u64> {
        self.drawn_from.or(Some(self.supply()).filter(|&lines| lines < u64::MAX))
    }

    pub(crate) fn book_of(&self, proposal: usize) -> &[BookLine] {
        self.books.get(proposal).unwrap_or(&self.book)
    }

    /// The opening that begins with this line of the book, if there is a book.
    pub(crate) fn opening(&self, line: u64, guides: BySide<Searcher>) -> Opening {
        self.opening_of(0, line, guides)
    }

    pub(crate) fn opening_of(&self, proposal: usize, line: u64, guides: BySide<Searcher>) -> Opening {
        let line = usize::try_from(line).ok().and_then(|line| self.book_of(proposal).get(line));
        let BookLine { position, moves } = line.cloned().unwrap_or_default();
        let Openings { plies, window, random_plies, .. } = *self;
        Opening { position, unequal_armies: false, moves, random_plies, plies, window, guides }
    }

    pub(crate) fn guide(weights: Hash) -> Searcher {
        Searcher { limit: Limit::Nodes(GUIDE_NODES), weights, params: BTreeMap::new() }
    }
}

impl BookLine {
    /// The line must be legal, and leave a game to play.
    pub(crate) fn check(&self, variant: &Variant) -> Result<(), InputError> {
        let mut referee = match &self.position {
            Some(position) => variant.referee_at(position)?,
            None => variant.referee(),
        };
        for (&code, ply) in self.moves.iter().zip(1..) {
            referee
                .play(code)
                .map_err(|error| InputError::new(error).about(format_args!("book move {ply}")))?;
        }
        BookLine::check_end(&*referee)
    }

    pub(crate) fn check_end(referee: &dyn Referee) -> Result<(), InputError> {
        match referee.outcome() {
            Some(outcome) => Err(InputError::with_remedy(
                format!("the game is already over after this opening, by {}", outcome.ending),
                "remove it from the book",
            )),
            None => Ok(()),
        }
    }
}
