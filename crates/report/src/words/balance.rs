//! Words for balance experiments.

use bismar_experiment::{
    BalancePlan, BalanceReport, Design, ProofReport, ProposalReport, Report, RungReport, Status, Stopped,
};
use bismar_game::Side;
use bismar_stats::balance::Verdict;
use bismar_stats::ladder::Summary;
use bismar_ticket::{Answer, Goal};

use super::conditions::points;
use super::{Sides, Table, Tone, between, count, counted, duration, ending, list, percent, range, share};

/// So many proposals are shown in detail.
pub const DETAILED: usize = 20;

/// Where a proposal, or one of its rungs, stands. The order is that of a headline's clauses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Balanced,
    /// Balanced, with more draws than the plan allows, though not yet shown to be drawish.
    EvenByDraws,
    Favours(Side),
    Flips,
    Shifts,
    Drawish,
    Undecided,
    Eliminated,
    ScreenedOut,
}

impl Standing {
    pub fn of(proposal: &ProposalReport, max_draws: f64) -> Standing {
        let top = top_rung(proposal).map(|rung| (rung.stopped, Standing::of_rung(rung, max_draws)));
        match (proposal.summary, top) {
            _ if proposal.screening.as_ref().is_some_and(|it| it.dropped_in_round.is_some()) => {
                Standing::ScreenedOut
            }
            (Summary::Drawish, _) => Standing::Drawish,
            (Summary::Flips, _) => Standing::Flips,
            (Summary::StrengthDependent, _) => Standing::Shifts,
            (Summary::Undecided, Some((Some(Stopped::Eliminated), _))) => Standing::Eliminated,
            (Summary::Undecided, _) | (_, None) => Standing::Undecided,
            (_, Some((_, on_every_rung))) => on_every_rung,
        }
    }

    pub fn of_rung(rung: &RungReport, max_draws: f64) -> Standing {
        match rung.verdict {
            _ if rung.drawish => Standing::Drawish,
            Verdict::Balanced if rung.counts[1] as f64 > max_draws * rung.games as f64 => {
                Standing::EvenByDraws
            }
            Verdict::Balanced => Standing::Balanced,
            Verdict::FavoursA => Standing::Favours(Side::A),
            Verdict::FavoursB => Standing::Favours(Side::B),
            Verdict::Undecided => Standing::Undecided,
        }
    }

    /// A rung's own standing, but that no rung of a drawish proposal is called balanced.
    pub fn of_rung_in(proposal: &ProposalReport, rung: &RungReport, max_draws: f64) -> Standing {
        match Standing::of_rung(rung, max_draws) {
            Standing::Balanced | Standing::EvenByDraws if proposal.summary == Summary::Drawish => {
                Standing::Drawish
            }
            Standing::Undecided if rung.stopped == Some(Stopped::Eliminated) => Standing::Eliminated,
            standing => standing,
        }
    }

    pub fn label(self, sides: Sides) -> String {
        match self {
            Standing::Balanced => "balanced".to_owned(),
            Standing::EvenByDraws => "even, but often drawn".to_owned(),
            Standing::Favours(side) => format!("favours the {}", sides.name(side)),
            Standing::Flips => "flips with strength".to_owned(),
            Standing::Shifts => "shifts with strength".to_owned(),
            Standing::Drawish => "drawish".to_owned(),
            Standing::Undecided => "undecided".to_owned(),
            Standing::Eliminated => "out of the race".to_owned(),
            Standing::ScreenedOut => "screened out".to_owned(),
        }
    }

    pub fn tone(self) -> Tone {
        match self {
            Standing::Balanced => Tone::Fair,
            Standing::Favours(Side::A) => Tone::A,
            Standing::Favours(Side::B) => Tone::B,
            Standing::EvenByDraws | Standing::Flips | Standing::Shifts | Standing::Drawish => Tone::Warn,
            Standing::Undecided | Standing::Eliminated | Standing::ScreenedOut => Tone::Plain,
        }
    }

    /// What follows the name of one proposal, or the names of several.
    fn predicate(self, sides: Sides, is_one: bool) -> String {
        let (is, s) = if is_one { ("is", "s") } else { ("are", "") };
        match self {
            Standing::Favours(side) => format!("favour{s} the {}", sides.name(side)),
            Standing::Flips => format!("favour{s} one side or the other, as the players' strength decides"),
            Standing::Shifts => format!("shift{s} with the players' strength"),
            _ => format!("{is} {}", self.label(sides)),
        }
    }
}

pub fn design(report: &Report) -> &BalancePlan {
    match &report.plan.design {
        Design::Balance(design) => design,
        _ => unreachable!("a balance report has a balance plan"),
    }
}

/// The proposals with their places in the plan, best first.
pub fn ranked(findings: &BalanceReport) -> Vec<(usize, &ProposalReport)> {
    let mut proposals: Vec<_> = findings.proposals.iter().enumerate().collect();
    proposals.sort_by_key(|(_, proposal)| proposal.rank);
    proposals
}

/// The strongest rung that has games.
pub fn top_rung(proposal: &ProposalReport) -> Option<&RungReport> {
    proposal.rungs.iter().rfind(|rung| rung.games > 0)
}

pub fn findings(proposal: &ProposalReport) -> impl Iterator<Item = &ProofReport> {
    proposal.proofs.iter().filter(|proof| proof.answer == Answer::Yes)
}

/// The gravest thing proved against a proposal, such as "forced fortress".
pub fn flaw(proposal: &ProposalReport) -> Option<&'static str> {
    findings(proposal).map(|proof| proof.goal).min().map(flaw_name)
}

pub fn flaw_name(goal: Goal) -> &'static str {
    match goal {
        Goal::Win => "forced win",
        Goal::Fortress => "forced fortress",
        Goal::Anchor => "forced anchor",
    }
}

pub fn proof_sentence(proof: &ProofReport, sides: Sides) -> String {
    let aim = match proof.goal {
        Goal::Win => "win",
        Goal::Fortress => "wall the king in, safe from capture,",
        Goal::Anchor => "put the king beside men who cannot be taken",
    };
    let within = match proof.within {
        0 => return "It stands in the start position.".to_owned(),
        1 => "in one move".to_owned(),
        turns => format!("within {turns} of their moves"),
    };
    format!("Whatever the {} do, the {} can {aim} {within}.", sides.name(!proof.side), sides.name(proof.side))
}

/// One sentence for each of a few findings, or else one for each kind of finding.
pub fn proved(report: &BalanceReport, sides: Sides) -> Vec<String> {
    let all =
        ranked(report).into_iter().flat_map(|(_, it)| findings(it).map(|proof| (it.name.as_str(), proof)));
    let all: Vec<(&str, &ProofReport)> = all.collect();
    let of_goal = |goal: Goal| {
        let found: Vec<_> = all.iter().filter(|(_, proof)| proof.goal == goal).collect();
        let flaw = flaw_name(goal);
        if found.len() > 2 {
            let names: Vec<&str> = found.iter().map(|(name, _)| *name).collect();
            return vec![format!("{} have a {flaw}.", list(&names, 8))];
        }
        let line = |proof: &ProofReport| match proof.line.as_slice() {
            [] => String::new(),
            line => format!(" One line: {}.", line.join(" ")),
        };
        let one = |(name, proof): &&(&str, &ProofReport)| {
            format!("{name} has a {flaw}. {}{}", proof_sentence(proof, sides), line(proof))
        };
        found.iter().map(one).collect()
    };
    [Goal::Win, Goal::Fortress, Goal::Anchor].into_iter().flat_map(of_goal).collect()
}

/// Such as "the attackers score between 41% and 52%, and 12% of the games are drawn".
pub fn score_clause(proposal: &ProposalReport, sides: Sides) -> Option<String> {
    let rung = top_rung(proposal)?;
    let at = match rung.nodes {
        Some(nodes) if proposal.rungs.len() > 1 => format!("at {} nodes ", count(nodes)),
        _ => String::new(),
    };
    let (attackers, score) = (sides.name(Side::A), between(rung.lower?, rung.upper?));
    let drawn = if rung.counts[1] == 0 { "none".to_owned() } else { share(rung.counts[1], rung.games) };
    Some(format!("{at}the {attackers} score {score}, and {drawn} of the games were drawn"))
}

/// The headline, and the sentences that support it.
pub fn answer(report: &Report, findings: &BalanceReport, sides: Sides) -> (String, String) {
    let design = design(report);
    let standings: Vec<(&ProposalReport, Standing)> =
        ranked(findings).into_iter().map(|(_, it)| (it, Standing::of(it, design.max_draws))).collect();
    let Some(&(best, standing)) = standings.first() else { return Default::default() };
    let score = score_clause(best, sides).map(|clause| format!(": {clause}")).unwrap_or_default();
    let but = flaw(best).map(|flaw| format!(" It has a {flaw}.")).unwrap_or_default();
    let (name, predicate) = (&best.name, standing.predicate(sides, true));
    let (headline, support) = if standings.len() == 1 {
        (format!("{name} {predicate}{score}.{but}"), String::new())
    } else if findings.leader.is_some() {
        let field = field(&standings);
        let within = points(design.epsilon);
        let verdict = if standing == Standing::Undecided { "may or may not be balanced" } else { &predicate };
        let headline =
            format!("{name} is the fairest of {field}, to within {within} points. It {verdict}{score}.{but}");
        (headline, overview(&standings[1..], sides))
    } else {
        (without_leader(&standings, sides), overview(&standings, sides))
    };
    let sentences = [support, firmer(report, findings).unwrap_or_default()];
    (headline, sentences.join(" ").trim().to_owned())
}

/// Those among which a race's leader is the fairest.
fn field(standings: &[(&ProposalReport, Standing)]) -> String {
    let tally = |wanted| standings.iter().filter(|(_, standing)| *standing == wanted).count();
    let noun = if tally(Standing::ScreenedOut) > 0 { "finalists" } else { "proposals" };
    match tally(Standing::Drawish) {
        0 => format!("the {} {noun}", count((standings.len() - tally(Standing::ScreenedOut)) as u64)),
        _ => format!("the {noun} that are not drawish"),
    }
}

fn without_leader(standings: &[(&ProposalReport, Standing)], sides: Sides) -> String {
    let balanced =
        || standings.iter().filter(|(_, standing)| *standing == Standing::Balanced).map(|(it, _)| *it);
    let sound: Vec<&ProposalReport> = balanced().filter(|it| flaw(it).is_none()).collect();
    let score =
        |proposal| score_clause(proposal, sides).map(|clause| format!(": {clause}")).unwrap_or_default();
    let all = count(standings.len() as u64);
    match (sound.as_slice(), balanced().next()) {
        ([only], _) => format!("{} is balanced{}.", only.name, score(only)),
        ([_, ..], _) => {
            format!("{} are balanced.", list(&Vec::from_iter(sound.iter().map(|it| &it.name)), 4))
        }
        ([], Some(flawed)) => {
            format!("{} is balanced, but has a {}.", flawed.name, flaw(flawed).unwrap_or_default())
        }
        ([], None) => {
            let is_hopeful = |(it, standing): &&(&ProposalReport, Standing)| {
                *standing != Standing::Drawish && flaw(it).is_none() && top_rung(it).is_some()
            };
            let closest = standings
                .first()
                .filter(is_hopeful)
                .map(|(it, _)| format!(" On these games {} comes closest{}.", it.name, score(it)));
            let none = if standings.len() == 2 {
                "Neither proposal".to_owned()
            } else {
                format!("None of the {all} proposals")
            };
            format!("{none} is shown to be balanced.{}", closest.unwrap_or_default())
        }
    }
}

/// One short sentence for each standing that some proposal has.
fn overview(standings: &[(&ProposalReport, Standing)], sides: Sides) -> String {
    let mut sorted = standings.to_vec();
    sorted.sort_by_key(|(_, standing)| *standing);
    let sentences = sorted.chunk_by(|one, other| one.1 == other.1).map(|group| {
        let names: Vec<&str> = group.iter().map(|(proposal, _)| proposal.name.as_str()).collect();
        format!("{} {}.", list(&names, 4), group[0].1.predicate(sides, names.len() == 1))
    });
    sentences.collect::<Vec<_>>().join(" ")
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

/// One row for each rung that has games. A proposal without any gets its screening games, or dashes.
pub fn rows(proposal: &ProposalReport, max_draws: f64, sides: Sides) -> Vec<Vec<String>> {
    let dash = || "–".to_owned();
    let row =
        |nodes: Option<u64>, [b, draws, a]: [u64; 3], interval, length: Option<f64>, standing: Standing| {
            let games = a + draws + b;
            let flaw = flaw(proposal).map(|flaw| format!("; {flaw}")).unwrap_or_default();
            vec![
                proposal.name.clone(),
                nodes.map_or_else(dash, count),
                count(games),
                interval,
                format!("{} / {} / {}", count(a), count(draws), count(b)),
                length.map_or_else(dash, |plies| count(plies.round() as u64)),
                format!("{}{flaw}", standing.label(sides)),
            ]
        };
    if top_rung(proposal).is_none() {
        let screening = proposal.screening.as_ref();
        let score =
            screening.and_then(|it| it.score).map_or_else(dash, |score| format!("({})", percent(score)));
        return vec![row(
            None,
            screening.map_or([0; 3], |it| it.counts),
            score,
            None,
            Standing::of(proposal, max_draws),
        )];
    }
    let rungs = proposal.rungs.iter().filter(|rung| rung.games > 0).map(|rung| {
        let interval = rung.lower.zip(rung.upper).map_or_else(dash, |(lower, upper)| range(lower, upper));
        row(
            rung.nodes,
            rung.counts,
            interval,
            rung.mean_plies,
            Standing::of_rung_in(proposal, rung, max_draws),
        )
    });
    rungs.collect()
}

pub fn header(sides: Sides) -> Vec<String> {
    let score = format!("{}' score", sides.title(Side::A));
    ["Proposal", "Nodes", "Games", &score, "Won / drawn / lost", "Moves", "Verdict"].map(str::to_owned).into()
}

pub fn table(report: &Report, findings: &BalanceReport, sides: Sides, proposals: usize) -> Table {
    let best = ranked(findings).into_iter().take(proposals);
    let rows = best.flat_map(|(_, proposal)| rows(proposal, design(report).max_draws, sides));
    Table { header: header(sides), rows: rows.collect() }
}

/// How a proposal's games on its top rung ended, in a sentence or two.
pub fn endings(proposal: &ProposalReport) -> Option<String> {
    let rung = top_rung(proposal)?;
    let distinct = format!("{}{}", if rung.distinct_estimated { "About " } else { "" }, count(rung.distinct));
    let draws = match shares(&rung.draws, super::draw_cause) {
        causes if causes.is_empty() => causes,
        causes => format!(" Of the draws: {causes}."),
    };
    Some(format!(
        "{}.{draws} {distinct} of {} differ.",
        shares(&rung.endings, ending),
        counted(rung.games, "game")
    ))
}

/// Such as "escape 60%, repetition 40%", commonest first.
pub fn shares(tally: &std::collections::BTreeMap<String, u64>, name: fn(&str) -> String) -> String {
    let all = tally.values().sum();
    let mut tally: Vec<_> = tally.iter().filter(|(_, games)| **games > 0).collect();
    tally.sort_by_key(|(_, games)| std::cmp::Reverse(**games));
    let parts =
        tally.into_iter().map(|(key, &games)| format!("{} {}", name(key).to_lowercase(), share(games, all)));
    parts.collect::<Vec<_>>().join(", ")
}
