//! What each kind of piece does.

use std::collections::BTreeMap;

use bismar_game::Side;
use bismar_variants::{BoardView, Look, Man, Step};
use serde::Serialize;

use crate::archive::Played;
use crate::error::Result;

/// By the kinds of a board's view.
#[derive(Default)]
pub struct PieceTally(BTreeMap<usize, Counts>);

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Counts {
    /// With its drops.
    pub moves: u64,
    pub takes: u64,
    pub taken: u64,
    pub promotions: u64,
}

#[derive(Serialize)]
pub struct Deeds {
    pub side: Side,
    pub name: String,
    #[serde(flatten)]
    pub counts: Counts,
}

impl PieceTally {
    pub fn add_game(&mut self, game: &Played) -> Result<()> {
        let mut referee = game.referee()?;
        let mut men = referee.men();
        // A piece that never moves has its entry too.
        men.iter().for_each(|man| _ = self.0.entry(man.kind).or_default());
        for &code in &game.record.moves {
            referee.play(code)?;
            let before = std::mem::replace(&mut men, referee.men());
            if let Some(mut step) = referee.last_step() {
                step.captured.extend(referee.fallen());
                self.add(&before, &step, &men);
            }
        }
        Ok(())
    }

    /// Side A's first.
    pub fn deeds(self, view: &BoardView) -> Vec<Deeds> {
        let pieces = self.0.into_iter().map(|(kind, counts)| (&view.kinds[kind], counts));
        let pieces = pieces.filter(|(kind, _)| kind.look != Look::Wall);
        let mut deeds = Vec::from_iter(pieces.map(|(kind, counts)| Deeds {
            side: kind.side,
            name: kind.name.clone(),
            counts,
        }));
        deeds.sort_by_key(|deeds| deeds.side);
        deeds
    }

    fn add(&mut self, before: &[Man], step: &Step, after: &[Man]) {
        let kind = |men: &[Man], cell: usize| men.iter().find(|man| man.cell == cell).map(|man| man.kind);
        let (was, is) = (kind(before, step.from), kind(after, step.to));
        let victims = Vec::from_iter(
            step.captured.iter().filter(|&&cell| cell != step.from).filter_map(|&cell| kind(before, cell)),
        );
        victims.iter().for_each(|&victim| self.0.entry(victim).or_default().taken += 1);
        if let Some(mover) = was.or(is) {
            let deeds = self.0.entry(mover).or_default();
            deeds.moves += 1;
            deeds.takes += victims.len() as u64;
            deeds.promotions += u64::from(is.is_some_and(|is| is != mover) && kind(after, step.from) != was);
        }
    }
}

#[cfg(test)]
mod tests {
    use bismar_variants::Variant;

    use super::*;

    #[test]
    fn moves_drops_captures_and_promotions_go_to_the_piece_that_made_them() {
        let variant = Variant::builtin("crazyhouse").unwrap();
        let (mut referee, mut tally) = (variant.referee(), PieceTally::default());
        for text in "e4 d5 exd5 c6 dxc6 Nf6 cxb7 Nd5 bxa8=Q e6 P@e4".split(' ') {
            let before = referee.men();
            referee.play_text(text).unwrap();
            tally.add(&before, &referee.last_step().unwrap(), &referee.men());
        }
        let deeds =
            |letter| tally.0[&variant.board().kinds.iter().position(|kind| kind.letter == letter).unwrap()];
        assert_eq!(deeds("P"), Counts { moves: 6, takes: 4, taken: 0, promotions: 1 });
        assert_eq!([deeds("p").taken, deeds("r").taken, deeds("n").moves], [3, 1, 2]);
    }
}
