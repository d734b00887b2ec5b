//! What a whole table says.

use bismar_game::{BySide, Random, Side};
use rayon::prelude::*;

use super::catalogue::{State, Table};
use super::family::{Family, Material};
use super::index::Index;
use super::shelf::Shelf;
use super::{Error, Observer, Value};

/// Further zugzwangs are only counted.
const MOST_ZUGZWANGS: usize = 1000;
const CHUNK: u32 = 1 << 16;

/// The positions in which one side has a move to make.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Standing {
    /// Those that it loses, draws and wins. Each image of a position counts.
    pub counts: [u64; 3],
    /// The value of a longest win, and its position.
    pub longest_win: Option<(Value, String)>,
}

impl Standing {
    pub fn positions(&self) -> u64 {
        self.counts.iter().sum()
    }

    /// The shares that are lost, drawn and won.
    pub fn shares(&self) -> Option<[f64; 3]> {
        (self.positions() > 0).then(|| self.counts.map(|count| count as f64 / self.positions() as f64))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Survey {
    /// By the side to move.
    pub standings: BySide<Standing>,
    /// The positions in which each side would do better not to move, once for all their images.
    pub zugzwang_count: u64,
    /// The first of them, with side A to move.
    pub zugzwangs: Vec<String>,
}

impl<F: Family> Shelf<F> {
    fn solved(&mut self, material: &Material, observer: Observer) -> Result<(), Error> {
        self.add_table(material, material)?;
        self.solve(material, observer)
    }

    fn contents(&self, material: &Material) -> (&Index, &[Value]) {
        let Some(Table { index, state: State::Solved(values) }) = self.catalogue.table(&material.0) else {
            unreachable!("it has been solved")
        };
        (index, values)
    }

    fn text(&self, material: &Material, number: u32) -> Option<String> {
        let (family, placed) = (&self.catalogue.family, self.contents(material).0.position(number)?);
        let mut game = family.board_for(&material.0);
        family
            .set_up(&mut game, &material.0, &placed.squares, placed.mover)
            .then(|| family.position_text(&game))
    }

    pub fn survey(&mut self, material: &Material, observer: Observer) -> Result<Survey, Error> {
        self.solved(material, observer)?;
        let (index, values) = self.contents(material);
        let half = index.len() / 2;
        let standing = |side: Side| {
            let numbers = half * side as u32..half * (side as u32 + 1);
            let count = |first: u32| {
                let mut counts = [0; 3];
                for number in (first..numbers.end.min(first.saturating_add(CHUNK)))
                    .filter(|&it| values[it as usize].is_in_play())
                {
                    counts[values[number as usize].half_points()] +=
                        index.position(number).map_or(0, |it| index.weight(&it));
                }
                counts
            };
            let parts: Vec<[u64; 3]> =
                numbers.clone().into_par_iter().step_by(CHUNK as usize).map(count).collect();
            let wins = numbers.clone().map(|number| (values[number as usize], number));
            let longest = wins.filter(|(value, _)| value.is_win() && value.is_in_play()).min();
            Standing {
                counts: std::array::from_fn(|result| parts.iter().map(|counts| counts[result]).sum()),
                longest_win: longest.and_then(|(value, number)| Some((value, self.text(material, number)?))),
            }
        };
        let mirror = self.catalogue.family.mirror(&material.0);
        let is_zugzwang = |&number: &u32| {
            let [a, b] = [number, number + half].map(|number| values[number as usize]);
            let twin = || {
                let squares = index.position(number)?.squares;
                self.catalogue.mirrored_number(&material.0, &squares, Side::B, mirror.as_ref()?)
            };
            a.is_in_play()
                && b.is_in_play()
                && a.half_points() + b.half_points() < 2
                && twin().is_none_or(|twin| number <= twin)
        };
        let zugzwangs: Vec<u32> = (0..half).filter(is_zugzwang).collect();
        Ok(Survey {
            standings: BySide::from_fn(standing),
            zugzwang_count: zugzwangs.len() as u64,
            zugzwangs: zugzwangs
                .iter()
                .take(MOST_ZUGZWANGS)
                .filter_map(|&number| self.text(material, number))
                .collect(),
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
        self.solved(material, observer)?;
        let (index, values) = self.contents(material);
        let numbers = index.len() / 2 * mover as u32..index.len() / 2 * (mover as u32 + 1);
        let mut wanted = Vec::from_iter(
            numbers.filter(|&it| values[it as usize].is_in_play() && is_wanted(values[it as usize])),
        );
        let mut drawn = Vec::new();
        while drawn.len() < count && !wanted.is_empty() {
            drawn.extend(self.text(material, wanted.swap_remove(random.below(wanted.len()))));
        }
        Ok(drawn)
    }
}
