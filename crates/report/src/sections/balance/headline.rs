use bismar_experiment::{BalancePlan, BalanceReport, Report, Status};
use bismar_game::Side;
use bismar_ticket::Goal;

use super::judged::Judged;
use super::standing::Standing;
use crate::words::{between, count, counted, duration, list, points, share};

/// The headline, and the sentences that support it. `proposals` come best first.
pub fn headline(report: &Report, findings: &BalanceReport, proposals: &[Judged]) -> (String, String) {
    let Some((best, others)) = proposals.split_first() else { return Default::default() };
    let (name, predicate, score) = (best.mention(), best.standing.predicate(best.sides, true), score(best));
    let is_unanimous = others.iter().all(|other| other.label() == best.label());
    let is_poor = matches!(
        best.standing,
        Standing::Favours(..) | Standing::Drawish | Standing::Broken | Standing::Untrained
    );
    let (headline, support) = if others.is_empty() {
        (format!("{name} {predicate}{score}."), String::new())
    } else if findings.leader.is_some() {
        let (field, within) = (field(proposals), points(best.design.epsilon));
        let verdict =
            if best.standing == Standing::Undecided { "may or may not be balanced" } else { &predicate };
        (
            format!("{name} is the fairest of {field}, to within {within} points. It {verdict}{score}."),
            overview(others),
        )
    } else if is_unanimous && is_poor {
        let all = if others.len() == 1 {
            "Both".to_owned()
        } else {
            format!("All {}", count(proposals.len() as u64))
        };
        let nearest = findings.fairest.as_ref().map(|_| format!("{name} looks the fairest{score}."));
        (
            format!("{all} proposals {}.", best.standing.predicate(best.sides, false)),
            nearest.unwrap_or_default(),
        )
    } else if findings.fairest.is_some() {
        let verb = if is_clearly_fairest(best, others) { "is" } else { "looks" };
        (format!("{name} {verb} the fairest. It {predicate}{score}."), overview(others))
    } else {
        (without_leader(proposals), overview(proposals))
    };
    let played = proposals.iter().filter(|judged| judged.proposal.top_rung().is_some());
    let (by_one, by_panels): (Vec<_>, Vec<_>) = played.partition(|judged| judged.proposal.panel.is_none());
    let (whose, exceptions) = match (&by_one[..], &by_panels[..]) {
        ([], _) => ("", String::new()),
        (_, []) => ("In the hands of one player: ", String::new()),
        _ => ("", format!("What is said of {} holds in the hands of one player.", mention_all(&by_one))),
    };
    let firmer = firmer(report, best.design, findings).unwrap_or_default();
    let sentences = [support, exceptions, moving(proposals), untrained(best.design, proposals), firmer];
    (
        format!("{whose}{headline}"),
        Vec::from_iter(sentences.into_iter().filter(|it| !it.is_empty())).join(" "),
    )
}

/// Such as ": the attackers score between 41% and 52%, and 12% of the games were drawn".
fn score(judged: &Judged) -> String {
    if let Some(proof) = judged.flaws.first() {
        if proof.goal == Goal::Draw {
            return ": it is a draw with best play".to_owned();
        }
        let aim = if proof.goal == Goal::Win { "a win" } else { "a fortress, which draws" };
        return format!(": the {} can force {aim}", judged.sides.name(proof.side));
    }
    let clause = judged.proposal.top_rung().and_then(|rung| {
        let at = rung
            .nodes
            .filter(|_| judged.proposal.rungs.len() > 1)
            .map(|nodes| format!("at {} nodes ", count(nodes)));
        let (side, score) = (judged.sides.name(Side::A), between(rung.lower?, rung.upper?));
        let drawn = if rung.counts[1] == 0 { "none".to_owned() } else { share(rung.counts[1], rung.games) };
        let is_open = rung.unresolved * 20 > rung.games;
        let open = is_open.then(|| format!(", though {} had no result", share(rung.unresolved, rung.games)));
        Some(format!(
            ": {}the {side} score {score}, and {drawn} of the games were drawn{}",
            at.unwrap_or_default(),
            open.unwrap_or_default()
        ))
    });
    clause.unwrap_or_default()
}

/// Whether every other proposal is unplayable, or has a range that lies wholly further from even.
fn is_clearly_fairest(best: &Judged, others: &[Judged]) -> bool {
    let interval = |judged: &Judged| judged.proposal.top_rung()?.interval();
    let is_behind = |other: &Judged| {
        matches!(other.standing, Standing::Broken | Standing::Drawish)
            || interval(best)
                .zip(interval(other))
                .is_some_and(|(best, other)| other.least_imbalance() > best.most_imbalance())
    };
    others.iter().all(is_behind)
}

fn moving(proposals: &[Judged]) -> String {
    let is_moving =
        |judged: &&Judged| judged.proposal.panel.as_ref().is_some_and(|it| it.still_moving == Some(true));
    match Vec::from_iter(proposals.iter().filter(is_moving)).as_slice() {
        [] => String::new(),
        some => format!(
            "The score of {} was still moving as the players trained, so longer training may take it out of its range.",
            mention_all(some)
        ),
    }
}

fn untrained(design: &BalancePlan, proposals: &[Judged]) -> String {
    let needs = proposals.iter().filter_map(|judged| Some((judged, judged.proposal.panel.as_ref()?.needs?)));
    let (lacking, mut needs): (Vec<_>, Vec<_>) = needs.unzip();
    needs.truncate(design.screening.map_or(usize::MAX, |screening| screening.finalists));
    let wants_effort = needs.iter().any(|needs| needs.exceeds(design.effort.factor));
    let limit = if wants_effort { "The effort" } else { "`max_total_games`" };
    let time = needs.iter().map(|needs| needs.cpu_seconds).sum::<Option<f64>>();
    let time =
        time.map(|seconds| format!(", and about {} of CPU time", duration(seconds))).unwrap_or_default();
    match needs.iter().map(|needs| needs.games).sum() {
        0 => String::new(),
        games => format!(
            "{limit} cannot buy players who know {}, and others might name the wrong side. A verdict would take {} of training{time}.",
            mention_all(&lacking),
            counted(games, "game")
        ),
    }
}

/// Those among which a race's leader is the fairest.
fn field(proposals: &[Judged]) -> String {
    let tally = |wanted| proposals.iter().filter(|judged| judged.standing == wanted).count();
    let noun = if tally(Standing::ScreenedOut) > 0 { "finalists" } else { "proposals" };
    match (tally(Standing::Untrained), tally(Standing::Drawish)) {
        (0, 0) => format!("the {} {noun}", count((proposals.len() - tally(Standing::ScreenedOut)) as u64)),
        (0, _) => format!("the {noun} that are not drawish"),
        (_, 0) => format!("the {noun} that could be judged"),
        _ => format!("the {noun} that could be judged and are not drawish"),
    }
}

fn without_leader(proposals: &[Judged]) -> String {
    let balanced: Vec<_> = proposals.iter().filter(|judged| judged.standing == Standing::Balanced).collect();
    match (balanced.as_slice(), proposals.len()) {
        ([only], _) => format!("{} is balanced{}.", only.mention(), score(only)),
        ([_, ..], _) => format!("{} are balanced.", mention_all(&balanced)),
        ([], 2) => "Neither proposal is shown to be balanced.".to_owned(),
        ([], all) => format!("None of the {} proposals is shown to be balanced.", count(all as u64)),
    }
}

/// One short sentence for each standing that some proposal has.
fn overview(proposals: &[Judged]) -> String {
    let mut sorted: Vec<&Judged> = proposals.iter().collect();
    sorted.sort_by_cached_key(|judged| (judged.standing, judged.label()));
    let groups = sorted.chunk_by(|one, other| one.label() == other.label());
    let sentence = |group: &[&Judged]| {
        format!("{} {}.", mention_all(group), group[0].standing.predicate(group[0].sides, group.len() == 1))
    };
    groups.map(sentence).collect::<Vec<_>>().join(" ")
}

fn mention_all(proposals: &[&Judged]) -> String {
    list(&Vec::from_iter(proposals.iter().map(|judged| judged.mention())), 4)
}

fn firmer(report: &Report, design: &BalancePlan, findings: &BalanceReport) -> Option<String> {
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
        points(design.margin),
        counted(firmer.more_games, "more game"),
        time.unwrap_or_default(),
        firmer.max_games
    ))
}
