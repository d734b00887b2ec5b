//! A game in a file, in either family's format.

use std::num::NonZeroUsize;
use std::path::Path;

use bismar_input::{InputError, Source};
use bismar_variants::{Family, GameFile, PgnGame, Referee, Variant};

pub(super) struct Record {
    source: Source,
    /// Which of a PGN file's games is meant.
    number: Option<NonZeroUsize>,
}

impl Record {
    /// Whether a name in a variant's place is a record's.
    pub fn is_named(name: &str) -> bool {
        has_ending(name, "otg") || has_ending(name, "pgn")
    }

    pub fn read(path: &Path, number: Option<NonZeroUsize>) -> Result<Record, InputError> {
        Ok(Record { source: Source::read(path)?, number })
    }

    /// The rules that the file itself gives.
    pub fn variant(&self) -> Result<Variant, InputError> {
        match has_ending(self.source.name(), "pgn") {
            true => self.pgn()?.variant(),
            false => GameFile::new(self.source.clone())?.variant(),
        }
    }

    /// The game after its moves, and their number. A bare list of moves is PGN too.
    pub fn replay(&self, variant: &Variant) -> Result<(Box<dyn Referee>, usize), InputError> {
        match variant.family() {
            Family::Tafl => GameFile::new(self.source.clone())?.replay(variant),
            Family::Fairy => self.pgn()?.replay(variant).map(|replay| (replay.referee, replay.moves.len())),
        }
    }

    fn pgn(&self) -> Result<PgnGame<'_>, InputError> {
        let (mut games, name) = (PgnGame::all_in(&self.source)?, self.source.name());
        match (games.len(), self.number) {
            (0, _) => {
                Err(InputError::with_remedy(format!("{name} holds no game"), "give PGN, or a list of moves"))
            }
            (1, None) => Ok(games.remove(0)),
            (count, Some(number)) if number.get() <= count => Ok(games.swap_remove(number.get() - 1)),
            (count, _) => Err(InputError::with_remedy(
                format!("the games of {name} are numbered from 1 to {count}"),
                "choose one with --game N",
            )),
        }
    }
}

fn has_ending(name: &str, ending: &str) -> bool {
    Path::new(name).extension().is_some_and(|found| found.eq_ignore_ascii_case(ending))
}
