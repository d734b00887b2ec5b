use bismar_input::InputError;
use bismar_variants::{Changes, Referee, Variant};

/// The arguments that lead from a variant's start to the position that a command is about.
#[derive(clap::Args)]
pub struct PositionArgs {
    /// Start here: an OTN position (rank 1 first), then optionally `attackers` or `defenders` to move
    #[arg(long, value_name = "TEXT")]
    position: Option<String>,

    /// Play these moves first, such as "d2-e2 d3-d2"
    #[arg(long, value_name = "MOVES", allow_hyphen_values = true)]
    moves: Option<String>,

    /// Change one key of the variant, such as repetition=ignored (may be repeated)
    #[arg(long = "rule", value_name = "KEY=VALUE")]
    rules: Vec<String>,
}

impl PositionArgs {
    /// The variant with its rules changed, and the game after the moves.
    pub fn open(&self, variant: &str) -> Result<(Variant, Box<dyn Referee>), InputError> {
        let variant = self.variant(variant)?;
        let (referee, _) = self.replay(&variant)?;
        Ok((variant, referee))
    }

    pub(super) fn variant(&self, name: &str) -> Result<Variant, InputError> {
        let changes =
            self.rules.iter().try_fold(Changes::default(), |changes, rule| changes.assignment(rule))?;
        let variant = Variant::load(name, ".")?;
        let changed = variant.with(&changes).or_else(|error| match &self.position {
            // The new rules need not suit the start that `--position` replaces.
            Some(position) => variant.with(&changes.set("position", position.as_str())),
            None => Err(error),
        });
        changed.map_err(|error| error.about("--rule"))
    }

    /// The game after the moves, and their number.
    pub(super) fn replay(&self, variant: &Variant) -> Result<(Box<dyn Referee>, usize), InputError> {
        let mut referee = match &self.position {
            Some(text) => variant.referee_at(text).map_err(|error| error.about("--position"))?,
            None => variant.referee(),
        };
        let moves = referee.split_moves(self.moves.as_deref().unwrap_or_default());
        for (ply, text) in (1..).zip(&moves) {
            referee
                .play_text(text)
                .map_err(|error| InputError::new(format!("--moves: ply {ply}: {error}")))?;
        }
        Ok((referee, moves.len()))
    }
}
