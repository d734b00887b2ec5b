//! Adjudication as a file gives it. The keys are fastchess's.

use bismar_ticket::{Conduct, DrawRule, ResignRule};
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table with `resign`, `draw` or both")]
pub(crate) struct AdjudicationKeys {
    /// Ends a game that is lost by the players' scores.
    resign: Option<ResignKeys>,
    /// Ends a game that is level by the players' scores.
    draw: Option<DrawKeys>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table such as { movecount = 3, score = 600 }")]
struct ResignKeys {
    /// For so many of the loser's moves in a row.
    movecount: u32,
    /// The least that it is behind, in centipawns.
    score: i32,
    /// Whether the winner's scores must agree.
    twosided: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table such as { movenumber = 34, movecount = 8, score = 20 }")]
struct DrawKeys {
    /// Not before this move.
    #[serde(default)]
    movenumber: u32,
    /// For so many moves of each player in a row.
    movecount: u32,
    /// The most that either is ahead, in centipawns.
    score: i32,
}

impl AdjudicationKeys {
    pub fn conduct(&self) -> Conduct {
        let resign = |&ResignKeys { movecount, score, twosided }| ResignRule {
            movecount,
            score,
            twosided: twosided.unwrap_or(true),
        };
        let draw = |&DrawKeys { movenumber, movecount, score }| DrawRule { movenumber, movecount, score };
        Conduct {
            resign: self.resign.as_ref().map(resign),
            draw: self.draw.as_ref().map(draw),
            clock_scale: None,
        }
    }
}

/// A sentence for each of its parts.
pub fn describe_conduct(conduct: &Conduct) -> Vec<String> {
    let resign = conduct.resign.map(|ResignRule { movecount, score, twosided }| {
        let agreed = if twosided { ", and its opponent agrees" } else { "" };
        format!("A player loses by adjudication when it is {score} or more behind by {movecount} of its scores in a row{agreed}.")
    });
    let draw = conduct.draw.map(|DrawRule { movenumber, movecount, score }| {
        format!("From move {movenumber}, a game is drawn when {movecount} scores in a row of each player are within {score} of level.")
    });
    let scale = conduct.clock_scale.as_ref().map(|scale| {
        let yardstick = scale
            .yardstick
            .as_ref()
            .map_or("our own engine".to_owned(), |it| format!("the bench of {}", it.engine));
        format!(
            "Each worker scales the clocks, which are meant for {} nodes a second of {yardstick}.",
            scale.nps
        )
    });
    [resign, draw, scale].into_iter().flatten().collect()
}
