//! Endgame tables: the value of every position of a few men, by retrograde analysis.
//!
//! `plan` samples an ending to find the tables that it leads to, and prices them. `graph` makes each position's moves,
//! and `retrograde` works back from the ends. Repetition and move limits are ignored, as [`caveats`] says.

mod catalogue;
mod caveats;
mod fairy;
mod family;
mod file;
mod graph;
mod index;
mod mates;
mod plan;
mod probe;
mod retrograde;
mod shelf;
mod survey;
mod tafl;
mod value;

use std::ops::ControlFlow;
use std::path::PathBuf;

use bismar_game::{Game, MoveCode, Random, Side};
use bismar_input::InputError;
use bismar_variants::{AnyGame, Variant};

pub use caveats::caveats;
pub use family::Material;
pub(crate) use index::MOST_MEN;
pub use mates::{Force, Mates};
pub use probe::Probe;
pub use survey::{Standing, Survey};
pub use value::Value;

use fairy::FairyTables;
use family::Family;
use shelf::Shelf;
use tafl::TaflTables;

#[derive(Clone, Debug)]
pub struct Settings {
    /// The most bytes that tables may take, and the most CPU time by the [`Price`], which is the same on every machine.
    pub memory: f64,
    pub seconds: f64,
    /// Where tables are kept, if anywhere.
    pub folder: Option<PathBuf>,
    /// Names the program, so that no table outlives a correction of the rules.
    pub signature: &'static str,
}

/// What it would take to make the tables that an ending still needs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Price {
    pub tables: usize,
    pub positions: f64,
    /// At the peak.
    pub bytes: f64,
    /// Of CPU time, on a core like those that it was measured on.
    pub seconds: f64,
}

#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    /// Work is about to begin.
    Priced(Price),
    /// The moves of so many of a table's positions have been made.
    Moving { material: &'a str, done: u64, of: u64 },
    /// It is looking for the positions that are so many turns from the end.
    Counting { material: &'a str, turns: u32 },
    /// A table's file could not be written, for this reason.
    NotKept(&'a str),
}

/// It is called on the caller's own thread. To break is to abandon the work.
pub type Observer<'a> = &'a dyn Fn(Event) -> ControlFlow<()>;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("a table cannot hold the positions of this game: {0}")]
    Unheld(&'static str),
    /// The price is what had been added up when it went beyond the limits.
    #[error("{material} is too large")]
    TooLarge { material: String, price: Price },
    #[error("{material} leads to more positions than a table can number")]
    TooMany { material: String },
    #[error("{} has format {format}, which only a later release can read", path.display())]
    Newer { path: PathBuf, format: u8 },
    #[error("the tables were abandoned")]
    Abandoned,
}

impl Error {
    fn restless() -> Error {
        Error::Unheld("play can go on for ever with more to remember than where the men stand")
    }
}

/// One variant's tables. Work is shared among the threads of the current rayon pool.
pub struct Tables(AnyShelf);

enum AnyShelf {
    Fairy(Box<Shelf<FairyTables>>),
    Tafl(Box<Shelf<TaflTables>>),
}

macro_rules! with_shelf {
    ($any:expr, $shelf:ident => $body:expr) => {
        match $any {
            AnyShelf::Fairy($shelf) => $body,
            AnyShelf::Tafl($shelf) => $body,
        }
    };
}

impl Tables {
    pub fn new(variant: &Variant, settings: Settings) -> Result<Tables, Error> {
        let described =
            serde_json::to_vec(&(settings.signature, variant.definition())).expect("it has only string keys");
        let identity = blake3::hash(&described);
        Ok(Tables(match variant.start() {
            AnyGame::Fairy(start) => AnyShelf::Fairy(Box::new(Shelf::new(
                FairyTables::new(&start).map_err(Error::Unheld)?,
                settings,
                identity,
            ))),
            AnyGame::Tafl(start) => {
                AnyShelf::Tafl(Box::new(Shelf::new(TaflTables::new(&start), settings, identity)))
            }
        }))
    }

    /// Reads text such as `KQvKR`. It also returns the side whose men come first.
    pub fn parse(&self, text: &str) -> Result<(Material, Side), InputError> {
        // A game may have a piece V.
        let splits = |letters: &[char]| text.split_once(letters).filter(|(_, rest)| !rest.contains(letters));
        let parsed = match splits(&['v']).or_else(|| splits(&['v', 'V'])) {
            Some((first, second)) => {
                with_shelf!(&self.0, shelf => shelf.catalogue.family.parse(first, second))
            }
            None => Err(InputError::with_remedy(
                "it needs one `v`",
                "write each side's pieces with a small v between, as in KQvKR",
            )),
        };
        parsed.map_err(|error| error.about(format_args!("the material `{text}`")))
    }

    /// The material that a list would name a position's men by.
    pub fn material_of(&self, game: &AnyGame) -> Material {
        with_shelf!(&self.0, shelf => {
            let (family, mut men) = (&shelf.catalogue.family, Vec::new());
            family.read(&family.adopt(game), &mut men);
            Material::new(men.into_iter().filter_map(|(man, _)| family.plain(man)))
        })
    }

    pub fn name(&self, material: &Material, first: Side) -> String {
        let letters =
            |side: Side| with_shelf!(&self.0, shelf => shelf.catalogue.family.letters(&material.0, side));
        format!("{}v{}", letters(first), letters(!first))
    }

    pub fn survey(&mut self, material: &Material, observer: Observer) -> Result<Survey, Error> {
        with_shelf!(&mut self.0, shelf => shelf.survey(material, observer))
    }

    /// `game` is of the variant, with any men.
    pub fn probe(&mut self, game: &AnyGame, observer: Observer) -> Result<Probe, Error> {
        with_shelf!(&mut self.0, shelf => shelf.probe(&shelf.catalogue.family.adopt(game), observer))
    }

    /// [`Probe::value`] alone.
    pub fn value(&mut self, game: &AnyGame, observer: Observer) -> Result<Value, Error> {
        with_shelf!(&mut self.0, shelf => shelf.value(&mut shelf.catalogue.family.adopt(game), 0, observer))
    }

    /// [`Probe::moves`] alone.
    pub fn moves(&mut self, game: &AnyGame, observer: Observer) -> Result<Vec<(MoveCode, Value)>, Error> {
        with_shelf!(&mut self.0, shelf => {
            let mut game = shelf.catalogue.family.adopt(game);
            let moves = shelf.moves(&mut game, 0, observer)?;
            Ok(moves.into_iter().map(|(legal, value)| (game.encode(legal), value)).collect())
        })
    }

    /// Up to so many different positions with `mover` to move, drawn by lot from those whose value is wanted.
    pub fn draw_positions(
        &mut self,
        (material, mover): (&Material, Side),
        is_wanted: &dyn Fn(Value) -> bool,
        (count, random): (usize, &mut Random),
        observer: Observer,
    ) -> Result<Vec<String>, Error> {
        with_shelf!(&mut self.0, shelf => shelf.draw_positions((material, mover), is_wanted, (count, random), observer))
    }

    /// Which of the variant's pieces can mate a bare king. None if it has no such king.
    pub fn forces(&mut self, variant: &Variant, observer: Observer) -> Result<Option<Vec<Force>>, Error> {
        match (&mut self.0, variant.start()) {
            (AnyShelf::Fairy(shelf), AnyGame::Fairy(start)) => shelf.forces(&start.position(), observer),
            _ => Ok(None),
        }
    }
}
