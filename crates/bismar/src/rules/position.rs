use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use bismar_input::InputError;
use bismar_variants::{Changes, Referee, Variant};

use super::record::Record;

/// The arguments that lead from a variant's start to the position that a command is about.
#[derive(clap::Args)]
pub struct PositionArgs {
    /// Start here: a FEN or an SFEN, or for tafl an OTN position (rank 1 first), then optionally `attackers` or `defenders` to move
    #[arg(long, value_name = "TEXT")]
    position: Option<String>,

    /// Play the game in this file first: PGN, an .otg record, or a list of moves
    #[arg(long, value_name = "FILE", conflicts_with = "position")]
    record: Option<PathBuf>,

    /// Which game of a PGN file to play, from 1
    #[arg(long, value_name = "N")]
    game: Option<NonZeroUsize>,

    /// Play these moves first, such as "e4 e7e5" or "d2-e2 d3-d2"
    #[arg(long, value_name = "MOVES", allow_hyphen_values = true)]
    moves: Option<String>,

    /// Change one key of the variant, such as repetition=ignored or pieces.N.moves=NN (may be repeated)
    #[arg(long = "rule", value_name = "KEY=VALUE")]
    rules: Vec<String>,
}

pub(super) struct Opened {
    pub variant: Variant,
    pub referee: Box<dyn Referee>,
    pub plies: usize,
}

impl PositionArgs {
    /// The variant with its rules changed, and the game after the moves.
    pub fn open(&self, variant: &str) -> Result<(Variant, Box<dyn Referee>), InputError> {
        self.open_as(variant, Variant::clone).map(|opened| (opened.variant, opened.referee))
    }

    /// Whether they lead anywhere but to the variant's start.
    pub(super) fn is_given(&self, variant: &str) -> bool {
        self.position.is_some() || self.record.is_some() || self.moves.is_some() || Record::is_named(variant)
    }

    /// The variant with its rules changed, on its own board whatever the position's.
    pub(super) fn variant(&self, name: &str) -> Result<Variant, InputError> {
        self.change_rules(&self.load(name)?.0)
    }

    /// Plays the moves under the rules that `adapt` makes of the variant's.
    pub(super) fn open_as(&self, name: &str, adapt: fn(&Variant) -> Variant) -> Result<Opened, InputError> {
        let (variant, record) = self.load(name)?;
        let variant = adapt(&self.change_rules(&variant)?);
        let (mut referee, mut plies) = match (record, &self.position) {
            (Some(record), _) => record.replay(&variant)?,
            (None, Some(text)) => (variant.referee_at(text).map_err(|error| error.about("--position"))?, 0),
            (None, None) => (variant.referee(), 0),
        };
        let written = self.moves.as_deref().unwrap_or_default();
        plies += referee.play_line(written, plies).map_err(|error| error.about("--moves"))?;
        Ok(Opened { variant: variant.resized_for(&*referee).unwrap_or(variant), referee, plies })
    }

    /// A record in the variant's place gives the rules, and the game too unless another is given.
    fn load(&self, name: &str) -> Result<(Variant, Option<Record>), InputError> {
        let read = |path: &Path| Record::read(path, self.game);
        let record = self.record.as_deref().map(read).transpose()?;
        if !Record::is_named(name) {
            return Ok((Variant::load(name, ".")?, record));
        }
        let own = read(Path::new(name))?;
        Ok((own.variant()?, record.or(self.position.is_none().then_some(own))))
    }

    fn change_rules(&self, variant: &Variant) -> Result<Variant, InputError> {
        let changes =
            self.rules.iter().try_fold(Changes::default(), |changes, rule| changes.assignment(rule))?;
        let changed = variant.with(&changes).or_else(|error| match &self.position {
            // The new rules need not suit the start that `--position` replaces.
            Some(position) => variant.with(&changes.set("position", position.as_str())),
            None => Err(error),
        });
        changed.map_err(|error| error.about("--rule"))
    }
}
