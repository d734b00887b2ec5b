//! A balance experiment: the forest plot, the best proposals in detail, and the rest in a table.

use bismar_experiment::BalancePlan;
use bismar_game::Side;
use maud::{Markup, html};

use super::judged::{Judged, table};
use super::{forest, proposal};
use crate::error::Result;
use crate::html::context::Context;
use crate::html::{Reel, parts};
use crate::section::DETAILED;
use crate::words::{count, counted};

/// So many games are replayed for one page, and at most half of them for one proposal.
const SAMPLED_GAMES: u64 = 2000;

/// The charts of so many proposals are open at first.
const UNFOLDED: usize = 3;

/// For each of the best proposals.
pub fn sampled(ranked: &[Judged]) -> u64 {
    SAMPLED_GAMES / ranked.len().clamp(2, DETAILED) as u64
}

pub fn sections(
    context: &Context,
    design: &BalancePlan,
    ranked: &[Judged],
    reel: &mut Reel,
) -> Result<Markup> {
    let sides = context.sides;
    let (best, rest) = ranked.split_at(ranked.len().min(DETAILED));
    let sample = sampled(ranked);
    let card = |(place, judged)| proposal::card(context, judged, sample, place < UNFOLDED, reel);
    let cards = best.iter().enumerate().map(card).collect::<Result<Vec<_>>>()?;
    Ok(html! {
        @if best.iter().any(|judged| judged.rungs().next().is_some()) {
            section {
                h2 { "How close to even?" }
                p.lede {
                    "Each line spans the scores that the " (sides.name(Side::A)) " may truly have, and the dot is their "
                    "score in these games. A proposal is balanced when its whole line lies in the shaded band."
                }
                .card { (forest::plot(best, design, sides)) }
            }
        }
        section {
            h2 {
                @if !rest.is_empty() { "The best " (best.len()) " of " (count(ranked.len() as u64)) }
                @else if best.len() > 1 { "The proposals" } @else { "The game in detail" }
            }
            @for card in cards { (card) }
        }
        @if !rest.is_empty() {
            section {
                h2 { (counted(rest.len() as u64, "other proposal")) }
                p.lede {
                    "Those that left a race are not ranked among themselves. A score in brackets comes from a few "
                    "screening games, and has no interval."
                }
                .card { (parts::table(&table(rest, sides))) }
            }
        }
    })
}
