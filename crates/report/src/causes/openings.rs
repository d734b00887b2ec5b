//! The first moves and the replies to them, with mirror images counted as one.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use bismar_game::{MoveCode, Side};
use bismar_ticket::GameRecord;
use bismar_variants::Variant;
use serde::Serialize;

use super::score::Score;
use crate::error::Result;

/// A start with more moves lists only those that were played.
const MOST_FIRST_MOVES: usize = 1000;
/// A first move shows so many of its replies, if they have so many games.
const MAIN_REPLIES: usize = 2;
const REPLY_GAMES: u64 = 10;

pub struct OpeningTree<'a> {
    variant: &'a Variant,
    symmetries: Vec<Vec<usize>>,
    first_moves: BTreeMap<Likeness, Node>,
}

/// What lines that count as one have in common.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    /// The cells of its moves, under the start's symmetries.
    Cells(Vec<usize>),
    Text(String),
}

struct Node {
    text: String,
    counts: [u64; 3],
    replies: BTreeMap<Likeness, Node>,
}

#[derive(Serialize)]
pub struct Line {
    pub moves: String,
    /// Side A's.
    #[serde(flatten)]
    pub score: Score,
    /// The side on whose half the whole range lies.
    pub favours: Option<Side>,
    pub replies: Vec<Line>,
}

impl<'a> OpeningTree<'a> {
    /// It has every first move, with no games yet.
    pub fn new(variant: &'a Variant) -> Result<Self> {
        let mut tree =
            OpeningTree { variant, symmetries: variant.start_symmetries(), first_moves: BTreeMap::new() };
        for code in
            Some(variant.first_moves()).filter(|all| all.len() <= MOST_FIRST_MOVES).unwrap_or_default()
        {
            let nodes = tree.nodes(&[code])?;
            tree.first_moves.extend(nodes);
        }
        Ok(tree)
    }

    pub fn is_folded(&self) -> bool {
        self.symmetries.len() > 1
    }

    pub fn add(&mut self, record: &GameRecord) -> Result<()> {
        let depth = if record.position.is_none() { record.moves.len().min(2) } else { 0 };
        let nodes = self.nodes(&record.moves[..depth])?;
        let mut level = &mut self.first_moves;
        for (likeness, node) in nodes {
            let node = level.entry(likeness).or_insert(node);
            node.counts[record.result.half_points(Side::A)] += 1;
            level = &mut node.replies;
        }
        Ok(())
    }

    /// Those that favour a side come first, and then the most played.
    pub fn lines(self) -> Vec<Line> {
        let mut lines = lines(self.first_moves);
        lines.sort_by_key(|line| line.favours.is_none());
        lines
    }

    /// One for the line up to each of its moves.
    fn nodes(&self, moves: &[MoveCode]) -> Result<Vec<(Likeness, Node)>> {
        let (mut referee, mut texts, mut cells, mut nodes) =
            (self.variant.referee(), Vec::new(), Vec::new(), Vec::new());
        for &code in moves {
            cells.extend(referee.gesture(code).cells);
            texts.push(referee.play_noted(code)?);
            let image = |image: &Vec<usize>| Likeness::Cells(cells.iter().map(|&cell| image[cell]).collect());
            let text = texts.join(" ");
            let likeness =
                self.symmetries.iter().map(image).min().unwrap_or_else(|| Likeness::Text(text.clone()));
            nodes.push((likeness, Node { text, counts: [0; 3], replies: BTreeMap::new() }));
        }
        Ok(nodes)
    }
}

fn lines(nodes: BTreeMap<Likeness, Node>) -> Vec<Line> {
    let line = |Node { text, counts, replies }: Node| {
        let score = Score::of(counts);
        let favoured =
            [(score.lower > Some(0.5), Side::A), (score.upper.is_some_and(|it| it < 0.5), Side::B)];
        let replies = lines(replies).into_iter().filter(|reply| reply.score.games() >= REPLY_GAMES);
        let favours = favoured.into_iter().find(|it| it.0).map(|it| it.1);
        Line { moves: text, score, favours, replies: replies.take(MAIN_REPLIES).collect() }
    };
    let mut lines = Vec::from_iter(nodes.into_values().map(line));
    lines.sort_by_key(|line| Reverse(line.score.games()));
    lines
}
