use bismar_experiment::{BalanceReport, Report, Status};
use bismar_game::Side;

use super::{Judged, Standing, design, top_rung};
use crate::words::conditions::points;
use crate::words::{Sides, between, count, counted, duration, list, share};

/// The headline, and the sentences that support it. `proposals` come best first.
pub fn answer(
    report: &Report,
    findings: &BalanceReport,
    proposals: &[Judged],
    sides: Sides,
) -> (String, String) {
    let Some((best, others)) = proposals.split_first() else { return Default::default() };
    let flaw = best.flaw().map(|flaw| format!(" It has a {flaw}.")).unwrap_or_default();
    let (name, predicate, score) = (best.mention(), best.standing.predicate(sides, true), score(best, sides));
    let is_unanimous = others.iter().all(|other| other.standing == best.standing);
    let (headline, support) = if others.is_empty() {
        (format!("{name} {predicate}{score}.{flaw}"), String::new())
    } else if findings.leader.is_some() {
        let (field, within) = (field(proposals), points(design(report).epsilon));
        let verdict =
            if best.standing == Standing::Undecided { "may or may not be balanced" } else { &predicate };
        let headline = format!(
            "{name} is the fairest of {field}, to within {within} points. It {verdict}{score}.{flaw}"
        );
        (headline, overview(others, sides))
    } else if is_unanimous && matches!(best.standing, Standing::Favours(_) | Standing::Drawish) {
        let all = if others.len() == 1 {
            "Both".to_owned()
        } else {
            format!("All {}", count(proposals.len() as u64))
        };
        (format!("{all} proposals {}.", best.standing.predicate(sides, false)), String::new())
    } else {
        (without_leader(proposals, sides), overview(proposals, sides))
    };
    let sentences = [support, firmer(report, findings).unwrap_or_default()];
    (headline, sentences.join(" ").trim().to_owned())
}

/// Such as ": the attackers score between 41% and 52%, and 12% of the games were drawn".
fn score(judged: &Judged, sides: Sides) -> String {
    let clause = top_rung(judged.proposal).and_then(|rung| {
        let at = rung
            .nodes
            .filter(|_| judged.proposal.rungs.len() > 1)
            .map(|nodes| format!("at {} nodes ", count(nodes)));
        let (side, score) = (sides.name(Side::A), between(rung.lower?, rung.upper?));
        let drawn = if rung.counts[1] == 0 { "none".to_owned() } else { share(rung.counts[1], rung.games) };
        Some(format!(
            ": {}the {side} score {score}, and {drawn} of the games were drawn",
            at.unwrap_or_default()
        ))
    });
    clause.unwrap_or_default()
}

/// Those among which a race's leader is the fairest.
fn field(proposals: &[Judged]) -> String {
    let tally = |wanted| proposals.iter().filter(|judged| judged.standing == wanted).count();
    let noun = if tally(Standing::ScreenedOut) > 0 { "finalists" } else { "proposals" };
    match tally(Standing::Drawish) {
        0 => format!("the {} {noun}", count((proposals.len() - tally(Standing::ScreenedOut)) as u64)),
        _ => format!("the {noun} that are not drawish"),
    }
}

fn without_leader(proposals: &[Judged], sides: Sides) -> String {
    let balanced = proposals.iter().filter(|judged| judged.standing == Standing::Balanced);
    let (sound, flawed): (Vec<_>, Vec<_>) = balanced.partition(|judged| judged.flaws.is_empty());
    match (sound.as_slice(), flawed.first()) {
        ([only], _) => format!("{} is balanced{}.", only.mention(), score(only, sides)),
        ([_, ..], _) => format!("{} are balanced.", mention_all(&sound)),
        ([], Some(one)) => {
            format!("{} is balanced, but has a {}.", one.mention(), one.flaw().unwrap_or_default())
        }
        ([], None) => {
            let none = match proposals.len() {
                2 => "Neither proposal".to_owned(),
                all => format!("None of the {} proposals", count(all as u64)),
            };
            let is_open = |judged: &&Judged| {
                judged.standing == Standing::Undecided
                    && judged.flaws.is_empty()
                    && top_rung(judged.proposal)
                        .is_some_and(|rung| rung.counts[1] as f64 <= judged.max_draws * rung.games as f64)
            };
            let hope = proposals
                .iter()
                .find(is_open)
                .map(|it| format!(" {} may yet be{}.", it.mention(), score(it, sides)));
            format!("{none} is shown to be balanced.{}", hope.unwrap_or_default())
        }
    }
}

/// One short sentence for each standing that some proposal has.
fn overview(proposals: &[Judged], sides: Sides) -> String {
    let mut sorted: Vec<&Judged> = proposals.iter().collect();
    sorted.sort_by_key(|judged| judged.standing);
    let groups = sorted.chunk_by(|one, other| one.standing == other.standing);
    let sentence = |group: &[&Judged]| {
        format!("{} {}.", mention_all(group), group[0].standing.predicate(sides, group.len() == 1))
    };
    groups.map(sentence).collect::<Vec<_>>().join(" ")
}

fn mention_all(proposals: &[&Judged]) -> String {
    list(&Vec::from_iter(proposals.iter().map(|judged| judged.mention())), 4)
}

fn firmer(report: &Report, findings: &BalanceReport) -> Option<String> {
    let firmer =
        findings.firmer.filter(|firmer| firmer.more_games > 0 && report.state == Status::Finished)?;
    let run = &report.run;
    let time = (run.nodes > 0 && run.cpu_seconds > 0.0).then(|| {
        format!(
            " and {} of CPU time",
            duration(firmer.more_nodes as f64 * run.cpu_seconds / run.nodes as f64)
        )
    });
    Some(format!(
        "A firmer answer, good to {} points either way, would take about {}{}: set `max_games = {}` and `stop_early = false`.",
        points(design(report).margin),
        counted(firmer.more_games, "more game"),
        time.unwrap_or_default(),
        firmer.max_games
    ))
}
