use bismar_game::GameResult;

/// What a colour stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    A,
    B,
    Draw,
    Fair,
    Warn,
    Plain,
    Ink,
}

impl Tone {
    pub fn class(self) -> &'static str {
        match self {
            Tone::A => "a",
            Tone::B => "b",
            Tone::Draw => "draw",
            Tone::Fair => "fair",
            Tone::Warn => "warn",
            Tone::Plain => "plain",
            Tone::Ink => "ink",
        }
    }

    pub fn of(result: GameResult) -> Tone {
        match result {
            GameResult::A => Tone::A,
            GameResult::B => Tone::B,
            GameResult::Draw => Tone::Draw,
        }
    }
}

/// A result as JSON writes it.
pub fn result_code(result: GameResult) -> &'static str {
    Tone::of(result).class()
}
