//! Who judged a proposal, and what their scores meant.

use bismar_engine::Chances;
use bismar_game::Side;

use super::judged::Judged;
use crate::words::{TextTable, count, counted, percent, share, signed};

/// The scores whose chances are told, where the games reached them.
const TOLD: [i32; 7] = [-1000, -350, -100, 0, 100, 350, 1000];

impl Judged<'_> {
    /// How its panel came to be, in a sentence or two.
    pub fn training(&self) -> Option<String> {
        let panel = self.proposal.panel.as_ref().filter(|panel| !panel.players.is_empty())?;
        let players = counted(panel.players.len() as u64, "player");
        if panel.shipped {
            return Some(format!("It is played by the {players} that we ship for this very game."));
        }
        let [first, last] =
            [panel.training_scores.first()?, panel.training_scores.last()?].map(|&it| percent(it));
        let end = if panel.still_moving? { "was still moving" } else { "showed no more drift" };
        Some(format!(
            "Its {players} trained apart, on {} in all. The {}' score in those quick games, from random openings \
             and partly against older selves, went from {first} to {last}, and {end}.",
            counted(panel.training_games, "game"),
            self.sides.name(Side::A)
        ))
    }

    pub fn widening(&self) -> Option<String> {
        let widened = &self.proposal.top_rung()?.detail.as_ref()?.widened;
        widened.first().map(|&from| {
            format!("Its first {} repeated, so the rest were varied more.", counted(from, "game"))
        })
    }

    pub fn chances(&self) -> Option<&Chances> {
        self.proposal.top_rung()?.detail.as_ref()?.chances.as_ref()
    }

    pub fn chances_table(&self) -> Option<TextTable> {
        let chances = self.chances()?;
        let reached = TOLD.into_iter().filter(|score| chances.scores.contains(score));
        let row = |score: i32| {
            [signed(score.into())]
                .into_iter()
                .chain(chances.at(score).into_iter().rev().map(percent))
                .collect()
        };
        let [a, b] = Side::BOTH.map(|side| format!("{} win", self.sides.title(side)));
        let header = vec![format!("Engine's score in {}", self.mention()), a, "Draw".to_owned(), b];
        Some(TextTable { header, rows: reached.map(row).collect() })
    }

    /// How each player scored with either side.
    pub fn players_table(&self) -> Option<TextTable> {
        let players = &self.proposal.top_rung()?.detail.as_ref()?.players;
        let rows = players.iter().zip(1..).map(|(player, number)| {
            let games = |side: Side| player.counts[side].iter().sum::<u64>();
            let own = |side: Side| {
                share(
                    player.counts[side][1] + 2 * player.counts[side][2 - 2 * side as usize],
                    2 * games(side),
                )
            };
            vec![count(number), count(games(Side::A) + games(Side::B)), own(Side::A), own(Side::B)]
        });
        let [a, b] = Side::BOTH.map(|side| format!("With the {}", self.sides.name(side)));
        (!players.is_empty()).then(|| TextTable {
            header: vec!["Player".to_owned(), "Games".to_owned(), a, b],
            rows: rows.collect(),
        })
    }
}
