//! The assignment problem, by the Hungarian method.

#[derive(Clone, Copy, Default)]
struct Column {
    row: Option<usize>,
    potential: i32,
    /// The cheapest way found to it, and the column before it on that way.
    slack: i32,
    before: usize,
    is_reached: bool,
}

/// It keeps its room from one problem to the next.
#[derive(Default)]
pub(super) struct Assignment {
    columns: Vec<Column>,
    potentials: Vec<i32>,
    waiting: Vec<usize>,
}

impl Assignment {
    /// The least sum of costs if each row takes a column of its own. None if there are too few columns.
    #[inline]
    pub fn cheapest(
        &mut self,
        rows: usize,
        columns: usize,
        cost: impl Fn(usize, usize) -> i32,
    ) -> Option<i32> {
        if rows > columns {
            return None;
        }
        // The last column is a spare one, from which each row sets out that must displace another.
        self.columns.clear();
        self.columns.resize(columns + 1, Column::default());
        self.potentials.clear();
        for row in 0..rows {
            let offers = (0..columns).map(|column| {
                (2 * cost(row, column) + i32::from(self.columns[column].row.is_some()), column)
            });
            let (price, column) = offers.min_by_key(|offer| offer.0)?;
            self.potentials.push(price / 2);
            match &mut self.columns[column].row {
                Some(_) => self.waiting.push(row),
                free => *free = Some(row),
            }
        }
        while let Some(row) = self.waiting.pop() {
            self.displace(row, &cost);
        }
        Some(
            self.potentials
                .iter()
                .chain(self.columns[..columns].iter().map(|column| &column.potential))
                .sum(),
        )
    }

    /// Seats a row by the cheapest chain of others that move aside.
    fn displace(&mut self, new: usize, cost: &impl Fn(usize, usize) -> i32) {
        let (spare, all) = (self.columns.len() - 1, &mut self.columns);
        all.iter_mut().for_each(|column| (column.slack, column.is_reached) = (i32::MAX, false));
        let mut at = spare;
        all[at].row = Some(new);
        while let Some(row) = all[at].row {
            all[at].is_reached = true;
            let mut nearest = (i32::MAX, at);
            for (number, column) in all[..spare].iter_mut().enumerate().filter(|it| !it.1.is_reached) {
                let reduced = cost(row, number) - self.potentials[row] - column.potential;
                if reduced < column.slack {
                    (column.slack, column.before) = (reduced, at);
                }
                nearest = nearest.min((column.slack, number));
            }
            for column in all.iter_mut() {
                if let Some(row) = column.row.filter(|_| column.is_reached) {
                    self.potentials[row] += nearest.0;
                    column.potential -= nearest.0;
                } else {
                    column.slack -= nearest.0;
                }
            }
            at = nearest.1;
        }
        while at != spare {
            all[at].row = all[all[at].before].row;
            at = all[at].before;
        }
    }
}

#[cfg(test)]
mod tests {
    use bismar_game::Random;

    use super::*;

    fn by_trial(costs: &[Vec<i32>], taken: u32) -> Option<i32> {
        let Some((row, rest)) = costs.split_first() else { return Some(0) };
        let free = (0..row.len()).filter(|column| taken >> column & 1 == 0);
        free.filter_map(|column| Some(row[column] + by_trial(rest, taken | 1 << column)?)).min()
    }

    #[test]
    fn it_finds_what_trying_every_assignment_finds() {
        let (mut random, mut assignment) = (Random::new(1), Assignment::default());
        for _ in 0..500 {
            let (rows, columns) = (random.below(6), random.below(7));
            let mut cost = |_| *random.pick(&[0, 1, 1, 2, 3, 5, 200]);
            let costs: Vec<Vec<i32>> = (0..rows).map(|_| (0..columns).map(&mut cost).collect()).collect();
            assert_eq!(
                assignment.cheapest(rows, columns, |row, column| costs[row][column]),
                by_trial(&costs, 0)
            );
        }
    }
}
