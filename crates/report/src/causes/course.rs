//! When games are decided, by the chances that their players' scores gave.

use bismar_game::GameResult;
use serde::{Serialize, Serializer};

/// A game is decided from the move after which its winner's chance stays above this.
pub const DECIDED: f64 = 0.9;
/// A winner has come back if the other side's chance was above this.
pub const BEHIND: f64 = 0.8;

/// Of the games that were won.
#[derive(Default)]
pub struct Course {
    /// For each, the ply at which it was decided, and its length.
    decided: Vec<[usize; 2]>,
    pub comebacks: u64,
}

impl Serialize for Course {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (games, median, quarters) = (self.games(), self.median_ply(), self.by_quarter());
        serde_json::json!({ "games": games, "median_ply": median, "by_quarter": quarters, "comebacks": self.comebacks })
            .serialize(serializer)
    }
}

impl Course {
    pub fn games(&self) -> u64 {
        self.decided.len() as u64
    }

    pub fn median_ply(&self) -> Option<usize> {
        let mut plies = Vec::from_iter(self.decided.iter().map(|[ply, _]| *ply));
        plies.sort_unstable();
        plies.get(plies.len() / 2).copied()
    }

    /// How many were decided in each quarter of their length.
    pub fn by_quarter(&self) -> [u64; 4] {
        let quarters = || self.decided.iter().map(|[ply, length]| (4 * ply / length).min(3));
        [0, 1, 2, 3].map(|quarter| quarters().filter(|&it| it == quarter).count() as u64)
    }

    /// `chances` are side A's of a loss, a draw and a win, at each ply.
    pub fn add(&mut self, result: GameResult, chances: &[Option<[f64; 3]>]) {
        let [winner, loser] = match result {
            _ if chances.iter().all(Option::is_none) => return,
            GameResult::A => [2, 0],
            GameResult::B => [0, 2],
            GameResult::Draw => return,
        };
        let last_doubt = chances.iter().rposition(|at| at.is_some_and(|at| at[winner] <= DECIDED));
        self.decided.push([last_doubt.map_or(0, |ply| ply + 1), chances.len()]);
        self.comebacks += u64::from(chances.iter().flatten().any(|at| at[loser] > BEHIND));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_game_is_decided_after_its_last_doubt() {
        let game = |wins: &[f64]| {
            Vec::from_iter([None].into_iter().chain(wins.iter().map(|&win| Some([1.0 - win, 0.0, win]))))
        };
        let mut course = Course::default();
        course.add(GameResult::A, &game(&[0.5, 0.95, 0.1, 0.95, 1.0]));
        course.add(GameResult::B, &game(&[0.5, 0.05, 0.0]));
        course.add(GameResult::Draw, &game(&[0.5, 0.95]));
        course.add(GameResult::A, &game(&[]));
        assert_eq!((course.decided, course.comebacks), (vec![[4, 6], [2, 4]], 1));
    }
}
