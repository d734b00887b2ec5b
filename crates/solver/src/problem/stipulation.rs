//! What a problem asks, by the names that Popeye gives it.

use std::fmt;
use std::str::FromStr;

use bismar_input::InputError;

use crate::solvable::Solvable;

/// The most moves that a stipulation may name.
const MOST_MOVES: u32 = 120;

/// Who wants the goal, and who reaches it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Play {
    /// The first side reaches it against any defence.
    Direct,
    /// Both sides want it.
    Help,
    /// The first side forces the other to reach it.
    Forced,
    /// The same, and either side must reach it in one move if it can.
    Reflex,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    Mate,
    Stalemate,
    Check,
    /// The men stand as in the position, and play begins from the game's array.
    Diagram,
}

impl Goal {
    pub(super) fn needs_check(self) -> bool {
        matches!(self, Goal::Mate | Goal::Check)
    }

    /// Whether it has befallen the side to move. A diagram is not its concern.
    #[inline]
    pub(super) fn stands<G: Solvable>(self, game: &G) -> bool {
        game.is_in_check() == self.needs_check() && (self == Goal::Check || !game.has_move())
    }

    /// Appends the legal moves that may reach it.
    #[inline]
    pub(super) fn last_moves<G: Solvable>(self, game: &G, moves: &mut Vec<G::Move>) {
        if self.needs_check() { game.checking_moves(moves) } else { game.legal_moves(moves) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stipulation {
    pub play: Play,
    pub goal: Goal,
    /// Whether the first side makes all its moves running.
    pub is_series: bool,
    /// Whether fewer moves will not do.
    pub is_exact: bool,
    pub moves: u32,
    /// Whether the first side then makes one more move, to which there is no answer.
    pub has_half_move: bool,
}

impl Stipulation {
    /// Whether a solution is a key that works against every defence, and not one whole line.
    pub fn has_keys(&self) -> bool {
        !self.is_series && self.play != Play::Help
    }

    /// Whether the first side's first move is written `1...`, since the other side's moves bear the numbers.
    pub fn begins_with_reply(&self) -> bool {
        self.has_half_move && self.goal != Goal::Diagram
    }

    fn read(text: &str) -> Option<Stipulation> {
        let strip = |text: &str, prefix: &str| if text.starts_with(prefix) { prefix.len() } else { 0 };
        let exact = strip(text, "exact-");
        let series = strip(&text[exact..], "ser-");
        let rest = &text[exact + series..];
        let (name, number) = rest.split_at(rest.find(|letter: char| letter.is_ascii_digit())?);
        let (play, goal) = match name {
            "dia" => (Play::Help, Goal::Diagram),
            "+" => (Play::Direct, Goal::Check),
            _ => {
                let (play, goal) = name.split_at_checked(name.len().checked_sub(1)?)?;
                let plays = [("", Play::Direct), ("h", Play::Help), ("s", Play::Forced), ("r", Play::Reflex)];
                let goals = [("#", Goal::Mate), ("=", Goal::Stalemate)];
                (plays.into_iter().find(|it| it.0 == play)?.1, goals.into_iter().find(|it| it.0 == goal)?.1)
            }
        };
        let whole = number.strip_suffix(".5");
        let moves = whole.or(number.strip_suffix(".0")).unwrap_or(number).parse().ok()?;
        let is_series = series > 0;
        let is_known =
            if is_series { play != Play::Reflex && goal != Goal::Diagram } else { goal != Goal::Check };
        let is_exact = exact > 0 || goal == Goal::Diagram;
        is_known.then_some(Stipulation {
            play,
            goal,
            is_series,
            is_exact,
            moves,
            has_half_move: whole.is_some(),
        })
    }
}

impl FromStr for Stipulation {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Stipulation, InputError> {
        let refuse = |fault: &str, remedy: &str| InputError::with_remedy(format!("`{text}` {fault}"), remedy);
        let plain: String =
            text.to_lowercase().replace('≠', "#").replace(',', ".").split_whitespace().collect();
        let known = "write #2, =2, h#2, h#2.5, h=2, s#2, r#2, ser-#5, ser-=5, ser-+5, ser-h#5, ser-h=5, ser-s#5 or \
                     dia4.5, with any number, and `exact-` before it to rule out short solutions";
        let it = Stipulation::read(&plain).ok_or_else(|| refuse("is not a stipulation", known))?;
        if it.has_half_move && (it.is_series || it.play != Play::Help) {
            return Err(refuse("has half a move", "only h#, h= and dia may end in .5"));
        }
        if it.moves > MOST_MOVES || it.moves == 0 && !it.has_half_move {
            return Err(refuse("has a number of moves that cannot be", &format!("give 1 to {MOST_MOVES}")));
        }
        Ok(it)
    }
}

impl fmt::Display for Stipulation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let word = |is_there: bool, word: &'static str| if is_there { word } else { "" };
        let is_named = self.goal != Goal::Diagram;
        let (exact, series) = (word(self.is_exact && is_named, "exact-"), word(self.is_series, "ser-"));
        let play = word(is_named, ["", "h", "s", "r"][self.play as usize]);
        let goal = ["#", "=", "+", "dia"][self.goal as usize];
        write!(f, "{exact}{series}{play}{goal}{}{}", self.moves, word(self.has_half_move, ".5"))
    }
}
