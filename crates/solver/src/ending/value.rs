use bismar_game::{Outcome, Side};

/// What a position is worth to the side that chooses. The better value is the greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Value(pub(super) i16);

const WON: i16 = 32_000;

impl Value {
    pub const DRAW: Value = Value(0);
    /// In a table, a draw in which the game is over.
    pub(super) const DRAWN: Value = Value(1);
    /// In a table, no position. It is less than any value.
    pub(super) const NONE: Value = Value(i16::MIN);

    #[inline]
    pub(super) const fn win(turns: u32) -> Value {
        Value(WON - turns as i16)
    }

    #[inline]
    pub(super) const fn loss(turns: u32) -> Value {
        Value(turns as i16 - WON)
    }

    #[inline]
    pub(super) fn of(outcome: Outcome, side: Side) -> Value {
        [Value::loss(0), Value::DRAWN, Value::win(0)]
            [outcome.result.winner().map_or(1, |it| 2 * usize::from(it == side))]
    }

    #[inline]
    pub const fn is_win(self) -> bool {
        self.0 > Value::DRAWN.0
    }

    #[inline]
    pub const fn is_loss(self) -> bool {
        self.0 < 0
    }

    /// 0 for a loss, 1 for a draw and 2 for a win.
    pub const fn half_points(self) -> usize {
        1 + self.is_win() as usize - self.is_loss() as usize
    }

    /// The turns of both sides to the end of the game, with best play. None for a draw.
    #[inline]
    pub fn turns(self) -> Option<u32> {
        (self.is_win() || self.is_loss()).then(|| (i32::from(WON) - i32::from(self.0).abs()) as u32)
    }

    /// Those of them that are the winner's.
    pub fn moves(self) -> Option<u32> {
        self.turns().map(|turns| (turns + u32::from(self.is_win())) / 2)
    }

    /// Whether it is a position in which there is a move to make.
    #[inline]
    pub(super) fn is_in_play(self) -> bool {
        ![Value::NONE, Value::DRAWN, Value::win(0), Value::loss(0)].contains(&self)
    }

    /// What it is worth to the other side to end its turn here.
    #[inline]
    pub(super) const fn before(self) -> Value {
        match self.0 {
            ..0 => Value(-self.0 - 1),
            0 | 1 => Value::DRAW,
            _ => Value(1 - self.0),
        }
    }
}
