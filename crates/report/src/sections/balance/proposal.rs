//! One proposal in detail: its board, what was proved, its score, and what its games are like.

use bismar_experiment::{BalancePlan, ProposalReport, RungDetail, RungReport};
use bismar_game::{PLY_CAP, Side};
use bismar_variants::{Look, Variant};
use maud::{Markup, html};

use super::judged::Judged;
use super::panels::panels;
use super::proofs::proof_sentence;
use crate::causes::Causes;
use crate::error::Result;
use crate::html::chart::{Axis, Chart, Span};
use crate::html::context::Context;
use crate::html::parts::{badge, changed, figure, labelled_split, panel};
use crate::html::{Board, Reel, causes, rules_sheet, tallies};
use crate::sample::Sample;
use crate::sections::tune::html::generations;
use crate::sections::tune::words::tune_answer;
use crate::words::{MOST_CHANGES, Sides, count, counted, flaw_name, list, percent, range, share};

/// `sampled` games at most are replayed for the figures that need it.
pub fn card(
    context: &Context,
    judged: &Judged,
    sampled: u64,
    is_unfolded: bool,
    reel: &mut Reel,
) -> Result<Markup> {
    let (report, &Judged { index, proposal, standing, sides, design, .. }) = (context.report, judged);
    let context = &Context { sides, ..*context };
    let variant = report.roster().variant(index)?;
    let board = reel.board(&variant);
    let proofs = proofs(judged, &variant, sides, reel)?;
    let measured = match proposal.top_rung().and_then(|rung| Some((rung, rung.detail.as_deref()?))) {
        Some((rung, detail)) => {
            let sample = context.sample(rung.stream, sampled)?;
            let causes = Causes::of(report, context.archive, index, rung, sampled)?;
            let watch = reel.add_typical(context, &proposal.name, detail.typical)?;
            let overview = html! { (overview(rung, detail, &sample, design, sides)) (causes::idle_rules(&causes)) (watch) };
            Some((overview, charts(judged, rung, detail, &sample, &causes, &board)))
        }
        None => None,
    };
    let changes = judged.changes(report);
    let description = &report.roster().proposal(index).description;
    Ok(html! {
        article.card.proposal #{ "proposal-" (index) } {
            header {
                .row { h3 { (judged.title) } (badge(standing.tone(), &standing.label(sides))) }
                @if !description.is_empty() { p.lede.description { (description) } }
            }
            .beside {
                (start(context, &variant, &board, &changes))
                div {
                    (proofs)
                    @if let Some((overview, _)) = &measured { (overview) } @else { (unjudged(proposal, sides)) }
                    @for note in [judged.training(), judged.widening()].into_iter().flatten() { p.quiet.aside { (note) } }
                    @if let Some(tune) = proposal.tune.as_ref().filter(|tune| tune.confirmation.games > 0) {
                        p.quiet.aside { "It was tuned first. " (tune_answer(tune, measured.is_some()).0) }
                    }
                }
            }
            @if changes.len() > MOST_CHANGES { details { summary { "Its rules" } (rules_sheet(&variant, &board)) } }
            @if let Some((_, charts)) = measured {
                details #{ "charts-" (index) } open[is_unfolded] { summary { "How its games go" } .panels { (charts) } }
            }
        }
    })
}

fn start(context: &Context, variant: &Variant, board: &Board, changes: &[String]) -> Markup {
    let referee = variant.referee();
    let men = referee.men();
    let kinds =
        men.iter().map(|man| man.kind).chain(referee.reserves()).map(|kind| &board.view().kinds[kind]);
    let owned: Vec<_> = kinds.filter(|kind| matches!(kind.look, Look::Plain | Look::Promoted)).collect();
    let tally = |side| owned.iter().filter(|kind| kind.side == side).count();
    let in_hand = referee.reserves().len();
    let [a, b] = Side::BOTH.map(|side| format!("{} for the {}", tally(side), context.sides.name(side)));
    html! {
        figure {
            (board.position(&men, &format!("The start: {}", referee.position_text())))
            figcaption {
                p { "Men: " (a) " and " (b) @if in_hand > 0 { ", with " (in_hand) " of them in hand" } ". The " (context.sides.name(referee.chooser())) " move first." }
                (changed(changes))
            }
        }
    }
}

fn proofs(judged: &Judged, variant: &Variant, sides: Sides, reel: &mut Reel) -> Result<Markup> {
    let Judged { proposal, flaws, facts, .. } = judged;
    let watches = flaws.iter().map(|proof| reel.add_proof(&proposal.name, variant, proof));
    let watches = watches.collect::<Result<Vec<_>>>()?;
    Ok(html! {
        @for (proof, watch) in flaws.iter().zip(watches) {
            .proof {
                p { strong { "Proved: a " (flaw_name(proof.goal)) ". " } (proof_sentence(proof, sides)) }
                @if !proof.line.is_empty() { p.row { code { (proof.line.join(" ")) } (watch) } }
            }
        }
        @for proof in facts {
            p.quiet {
                "It has a " (flaw_name(proof.goal)) ", which settles nothing by itself. "
                (proof_sentence(proof, sides)) " " code { (proof.line.join(" ")) }
            }
        }
        @if !proposal.proofs.is_empty() && flaws.is_empty() && facts.is_empty() {
            p.quiet { "A short search for " (sought(proposal)) " found nothing. A longer one might." }
        }
    })
}

fn sought(proposal: &ProposalReport) -> String {
    let goals: std::collections::BTreeSet<_> = proposal.proofs.iter().map(|proof| proof.goal).collect();
    let names: Vec<&str> =
        goals.into_iter().map(|goal| flaw_name(goal).trim_start_matches("forced ")).collect();
    format!("a forced {}", list(&names, usize::MAX).replace(" and ", " or "))
}

fn unjudged(proposal: &ProposalReport, sides: Sides) -> Markup {
    let screened = proposal.screening.as_ref().filter(|screening| screening.score.is_some());
    html! {
        @if let Some(screening) = screened {
            (labelled_split(screening.counts, sides))
            p.quiet.aside { "From " (counted(screening.counts.iter().sum(), "screening game")) ", which count towards no verdict." }
        } @else {
            p.quiet { "No games count towards a verdict." }
        }
    }
}

fn overview(
    rung: &RungReport,
    detail: &RungDetail,
    sample: &Sample,
    design: &BalancePlan,
    sides: Sides,
) -> Markup {
    let at = rung.nodes.filter(|_| design.rungs.len() > 1).map(|nodes| format!(" at {} nodes", count(nodes)));
    let seen = format!(
        "{} in {}{}",
        rung.score.map_or("–".to_owned(), percent),
        counted(rung.games, "game"),
        at.unwrap_or_default()
    );
    let draws = detail.draw_rate;
    let capped = rung
        .endings
        .get(PLY_CAP)
        .map_or("plies".to_owned(), |&games| format!("plies; {} reached the cap", share(games, rung.games)));
    html! {
        (labelled_split(rung.counts, sides))
        dl.figures {
            (figure(&format!("{}' score", sides.title(Side::A)), rung.lower.zip(rung.upper).map(|(lower, upper)| range(lower, upper)), &seen))
            (figure("Decisive", Some(percent(1.0 - draws.rate)), &format!("likely {}", range(1.0 - draws.upper, 1.0 - draws.lower))))
            (figure("Mean length", rung.mean_plies.map(|plies| count(plies.round() as u64)), &capped))
            (tallies::character(sample))
            (tallies::distinct(rung.distinct, rung.distinct_estimated, rung.games))
        }
    }
}

fn charts(
    judged: &Judged,
    rung: &RungReport,
    detail: &RungDetail,
    sample: &Sample,
    causes: &Causes,
    board: &Board,
) -> Markup {
    let (design, sides, has_ladder) = (judged.design, judged.sides, judged.rungs().count() > 1);
    let endings = tallies::endings(&rung.endings, Some(&detail.ending_rates), &rung.draws, sample);
    html! {
        @if has_ladder { (ladder(judged, design, sides)) }
        (history(detail, design, sides))
        (tallies::lengths(&detail.lengths, sides))
        .stack { (endings) }
        (causes::panels(causes))
        (tallies::heat_maps(sample, board))
        (panels(judged))
        @if let Some(tune) = &judged.proposal.tune { (generations(tune)) }
    }
}

fn against_margin(x: Axis, design: &BalancePlan) -> Chart {
    Chart::new(x, Axis::shares()).zone(0.5 - design.margin, 0.5 + design.margin)
}

fn ladder(judged: &Judged, design: &BalancePlan, sides: Sides) -> Markup {
    let labels = judged.rungs().map(|(rung, _)| rung.nodes.map(count).unwrap_or_default());
    let mut chart = against_margin(Axis::categories(labels), design);
    for ((rung, standing), x) in judged.rungs().zip(0..) {
        if let (Some(lower), Some(value), Some(upper)) = (rung.lower, rung.score, rung.upper) {
            chart = chart.whisker(standing.tone(), Span { x: x.into(), lower, value, upper });
        }
    }
    let note = format!(
        "The {}' score as both players think longer. It says nothing of still stronger play.",
        sides.name(Side::A)
    );
    panel("Score against strength", &note, chart.render("nodes a move", &note))
}

fn history(detail: &RungDetail, design: &BalancePlan, sides: Sides) -> Markup {
    let span = |step: &bismar_experiment::Step| {
        Some(Span { x: step.games as f64, lower: step.lower, value: step.score?, upper: step.upper })
    };
    let spans: Vec<Span> = detail.history.iter().filter_map(span).collect();
    let [first, .., last] = spans[..] else { return html! {} };
    let note = format!("The {}' score, inside the range where the truth may lie.", sides.name(Side::A));
    let chart = against_margin(Axis::logarithmic(first.x, last.x), design).ribbon(&spans);
    panel("As the games came in", &note, chart.render("games", &note))
}
