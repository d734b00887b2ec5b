//! What a result holds for: the players, the openings and the rules.

use std::collections::{BTreeMap, BTreeSet};

use bismar_experiment::{
    BalanceGoal, BalancePlan, Design, Findings, Method, PanelPlan, Plan, Report, Setting, Status, TunePlan,
    limit_of,
};
use bismar_game::Side;
use bismar_stats::sprt::{Model, Sprt};
use bismar_ticket::{Clock, Limit, Player};
use bismar_variants::{Family, NoteKind};

use super::{Sides, capitalised, count, counted, duration, list, percent};

/// How many different players are named before the rest are only counted.
const MOST_NAMED: usize = 6;
const MOST_WORKERS: usize = 12;
const MOST_NOTES: usize = 16;

/// The conditions that belong beside the answer.
pub fn sentence(report: &Report) -> String {
    let plan = &report.plan;
    let added = notes(plan, NoteKind::Added);
    let added = if added.is_empty() {
        String::new()
    } else {
        format!(" Added to the published rules: {}.", added.join("; "))
    };
    let provisional = provisional(plan);
    if let Findings::Balance(balance) = &report.findings
        && report.state == Status::Finished
        && balance.proposals.iter().all(|proposal| proposal.top_rung().is_none())
    {
        return format!("No game was played to judge it.{added}{provisional}");
    }
    let (players, openings) = (players(report), openings(plan));
    let cap = counted(plan.max_plies.into(), "move");
    let fate = if plan.leaves_capped_games_unresolved() {
        "has no result, and widens the range"
    } else {
        "counts as drawn"
    };
    format!("{players} {openings} A game that is still open after {cap} (plies) {fate}.{added}{provisional}")
}

fn provisional(plan: &Plan) -> String {
    let unsure = plan.settings.iter().filter(|setting| !setting.about.provisional.is_empty());
    match in_order(unsure.map(|setting| setting.about.title.clone())).as_slice() {
        [] => String::new(),
        titles => {
            format!(" The rules of {} are provisional: they are our reading.", list(titles, MOST_NAMED))
        }
    }
}

/// The rest of what it takes to judge a result, or to repeat it.
pub fn facts(report: &Report) -> Vec<(&'static str, String)> {
    let (plan, run) = (&report.plan, &report.run);
    let titles: BTreeSet<&str> = plan.settings.iter().map(|setting| setting.about.title.as_str()).collect();
    let sources: BTreeSet<&str> = plan.settings.iter().map(|setting| setting.about.source.as_str()).collect();
    let cost = format!(
        "{} on {}; {} of CPU time; {} nodes.",
        duration(run.seconds),
        counted(run.workers, "worker"),
        duration(run.cpu_seconds),
        count(run.nodes)
    );
    let builds = run.outside_engines.iter().map(|build| format!("{} is {}.", build.name, build.identity()));
    let reused = (run.reused_games > 0).then(|| {
        format!("{} had been played and stored for other experiments.", counted(run.reused_games, "game"))
    });
    let facts = [
        ("Variant", list(&Vec::from_iter(titles), MOST_NAMED)),
        ("Source", Vec::from_iter(sources).join("; ")),
        ("Our reading", notes(plan, NoteKind::Reading).join(" ")),
        ("Method", method(plan)),
        ("Weights", weights(plan)),
        ("Outside engines", Vec::from_iter(builds).join(" ")),
        ("By worker", by_worker(report)),
        ("Reused", reused.unwrap_or_default()),
        ("Cost", cost),
        ("Engine", format!("{} (Bismar {}), seed {}", report.engines.join(", "), run.release, plan.seed)),
        ("Digest", report.digest.to_string()),
        ("Id", run.id.clone()),
    ];
    facts.into_iter().filter(|(_, text)| !text.is_empty()).collect()
}

/// Those with the most faults come first.
fn by_worker(report: &Report) -> String {
    let told = report.run.by_worker.iter().map(|worker| {
        let [lost, drawn, won] = worker.counts.map(count);
        let (name, id, faults) = (&worker.name, &worker.id, counted(worker.faults, "fault"));
        format!("{name} ({id}) {won} / {drawn} / {lost} with {faults}")
    });
    let whose = if matches!(report.plan.design, Design::Balance(_)) { "Side A's" } else { "The candidate's" };
    match Vec::from_iter(told).as_slice() {
        [] => String::new(),
        workers => format!("{whose} wins, draws and losses: {}.", list(workers, MOST_WORKERS)),
    }
}

fn players(report: &Report) -> String {
    let (plan, sides) = (&report.plan, Sides::of_report(report));
    match &plan.design {
        Design::Balance(design) => {
            let [a, b] = Side::BOTH.map(|side| ladder(plan, design, side));
            if a == b {
                format!("Both sides are played by {a}.")
            } else {
                format!(
                    "The {} are played by {a}, and the {} by {b}.",
                    sides.name(Side::A),
                    sides.name(Side::B)
                )
            }
        }
        Design::Match(design) => {
            let [candidate, baseline] = [&design.candidate, &design.baseline].map(|one| player(plan, one));
            format!(
                "The candidate is {candidate}; the baseline is {baseline}. Each opening is played with both sides."
            )
        }
        Design::Tune(design) => {
            let start = weights_name(plan, plan.setting(0).weights);
            let exploiter = design.exploiter.iter().map(|exploiter| {
                let (side, opponent) = (sides.name(exploiter.side), player(plan, &exploiter.opponent));
                format!(
                    " It learns the {side} only, against {opponent}, with a draw worth {}.",
                    exploiter.draw_value
                )
            });
            if let Some(outside) = &design.outside {
                return format!(
                    "The tune starts from {}.{}",
                    player(plan, outside),
                    exploiter.collect::<String>()
                );
            }
            let nodes = count(design.nodes);
            format!(
                "Our engine learns at {nodes} nodes a move, starting from {start}.{}",
                exploiter.collect::<String>()
            )
        }
    }
}

/// One side's players in a balance experiment, over all proposals and rungs.
fn ladder(plan: &Plan, design: &BalancePlan, side: Side) -> String {
    let seated = || {
        plan.settings.iter().flat_map(|setting| setting.players.iter().map(move |it| (setting, &it[side])))
    };
    let rungs = || seated().map(|(_, player)| player);
    let engines = in_order(seated().map(|(setting, player)| match player {
        _ if setting.panel.is_some() => "a panel of our engine's players, each trained apart,".to_owned(),
        Player::Searcher(_) if design.tune.is_some() => "our engine, tuned for each proposal,".to_owned(),
        _ => engine(plan, player),
    }));
    let limits = || rungs().filter_map(limit_of);
    let nodes = in_order(
        limits().filter_map(|limit| if let Limit::Nodes(nodes) = limit { Some(count(nodes)) } else { None }),
    );
    let mut budgets = in_order(limits().filter(|limit| matches!(limit, Limit::Clock(_))).map(budget));
    if !nodes.is_empty() {
        budgets.insert(0, format!("{} nodes a move", list(&nodes, usize::MAX)));
    }
    let engines =
        if engines.len() > 3 { "players that differ by proposal,".to_owned() } else { engines.join(" or ") };
    if budgets.is_empty() { engines } else { format!("{engines} at {}", list(&budgets, MOST_NAMED)) }
}

fn in_order(items: impl Iterator<Item = String>) -> Vec<String> {
    let mut seen = BTreeSet::new();
    items.filter(|item| seen.insert(item.clone())).collect()
}

fn player(plan: &Plan, player: &Player) -> String {
    let engine = engine(plan, player);
    limit_of(player).map_or_else(|| engine.clone(), |limit| format!("{engine} at {}", budget(limit)))
}

fn engine(plan: &Plan, player: &Player) -> String {
    let with = |settings: Vec<String>| {
        if settings.is_empty() { String::new() } else { format!(" ({})", list(&settings, MOST_NAMED)) }
    };
    match player {
        Player::Searcher(searcher) => {
            let params = searcher.params.iter().map(|(name, value)| format!("{name} = {value}"));
            format!("our engine with {}{}", weights_name(plan, searcher.weights), with(params.collect()))
        }
        Player::Outside(outside) => {
            let options = outside.options.iter().map(|(name, value)| format!("{name} = {value}"));
            format!("the engine {}{}", outside.engine, with(options.collect()))
        }
        Player::Random => "a random player".to_owned(),
    }
}

fn weights_name(plan: &Plan, weights: bismar_ticket::Hash) -> String {
    match plan.weights.get(&weights).map_or("untuned", |source| &source.name) {
        "untuned" => "untuned weights".to_owned(),
        "shipped" => "the shipped weights".to_owned(),
        file => format!("the weights {file}"),
    }
}

fn budget(limit: Limit) -> String {
    let seconds = |millis: u64| millis as f64 / 1000.0;
    match limit {
        Limit::Nodes(nodes) => format!("{} a move", counted(nodes, "node")),
        Limit::Clock(Clock::PerMove { millis }) => format!("{} ms a move", count(millis)),
        Limit::Clock(Clock::PerGame { base_millis, increment_millis }) => {
            format!("{} s a game plus {} s a move", seconds(base_millis), seconds(increment_millis))
        }
    }
}

fn openings(plan: &Plan) -> String {
    let is_tafl = plan.proposal_variant(0).is_ok_and(|variant| variant.family() == Family::Tafl);
    let (openings, unit) =
        (&plan.openings, if is_tafl { "a man being 100" } else { "a pawn being about 100" });
    let parts = [
        (!openings.book.is_empty())
            .then(|| format!("a line from a book of {}", count(openings.book.len() as u64))),
        (openings.random_plies > 0).then(|| counted(openings.random_plies.into(), "random move")),
        (openings.plies > 0).then(|| {
            let moves = counted(openings.plies.into(), "move");
            format!(
                "{moves} picked by chance among those rated within {} of the best, {unit}",
                openings.window
            )
        }),
    ];
    let rest = openings.variation.map(|_| ", and go on with moves drawn by chance from the best few");
    match Vec::from_iter(parts.into_iter().flatten()).as_slice() {
        [] => rest
            .map_or(
                "Openings are not varied.",
                |_| "Moves are drawn by chance from the best few, most freely at first.",
            )
            .to_owned(),
        parts => format!("Games open with {}{}.", parts.join(", then "), rest.unwrap_or_default()),
    }
}

/// The notes of one kind. Those that hold for only some proposals say for which.
fn notes(plan: &Plan, kind: NoteKind) -> Vec<String> {
    // Proposals that differ in nothing but their array have the same notes.
    let mut alike: BTreeMap<(usize, String), Vec<usize>> = BTreeMap::new();
    for (index, proposal) in plan.proposals.iter().enumerate() {
        let rules: Vec<_> = proposal.difference.0.iter().filter(|(key, _)| *key != "position").collect();
        alike.entry((proposal.setting, format!("{rules:?}"))).or_default().push(index);
    }
    let mut holders: Vec<(String, Vec<&str>)> = Vec::new();
    for indices in alike.into_values() {
        let names: Vec<&str> = indices.iter().map(|&index| plan.proposals[index].name.as_str()).collect();
        let notes = plan.proposal_variant(indices[0]).map(|variant| variant.notes()).unwrap_or_default();
        for note in notes.into_iter().filter(|note| note.kind == kind) {
            match holders.iter_mut().find(|(text, _)| *text == note.text) {
                Some((_, all)) => all.extend(&names),
                None => holders.push((note.text, names.clone())),
            }
        }
    }
    let qualified = |(text, names): (String, Vec<&str>)| {
        if names.len() == plan.proposals.len() { text } else { format!("{text} (in {})", list(&names, 3)) }
    };
    let untold = holders.len().saturating_sub(MOST_NOTES);
    let rest = (untold > 0).then(|| format!("and {} more", count(untold as u64)));
    holders.into_iter().take(MOST_NOTES).map(qualified).chain(rest).collect()
}

fn weights(plan: &Plan) -> String {
    let origins = plan.weights.iter().map(|(&hash, source)| {
        let trains = |setting: &&Setting| setting.panel.as_ref().is_some_and(PanelPlan::is_trained);
        let name = match plan.settings.iter().filter(trains).any(|setting| setting.weights == hash) {
            true => format!("Training began from {}, which", weights_name(plan, hash)),
            false => capitalised(&weights_name(plan, hash)),
        };
        match &source.origin {
            Some(origin) => format!("{name} were trained on {} by {}.", origin.variant, origin.experiment),
            None if source.name == "untuned" => format!("{name} are a first guess, trained on nothing."),
            None => format!("{name} do not say what they were trained on."),
        }
    });
    in_order(origins).into_iter().take(MOST_NAMED).collect::<Vec<_>>().join(" ")
}

fn method(plan: &Plan) -> String {
    match &plan.design {
        Design::Balance(design) => balance_method(plan, design),
        Design::Match(design) => {
            let games = counted(design.max_games, "game");
            design.sprt.map_or(format!("A match of {games}."), |test| {
                format!("At most {games}, stopped by {}.", sprt(test))
            })
        }
        Design::Tune(design) => tune_method(design),
    }
}

fn balance_method(plan: &Plan, design: &BalancePlan) -> String {
    let has_panel = plan.settings.iter().any(|setting| setting.panel.is_some());
    let sooner =
        if has_panel && design.effort.ends_rungs { ", or sooner if the effort is spent" } else { "" };
    let cover = if has_panel {
        "the luck of the games and of the training included. They cannot show what all the players miss"
    } else {
        "however often they were looked at"
    };
    let stop = match design.goal {
        _ if !design.stop_early => "Each proposal plays",
        BalanceGoal::Verdicts => "Each proposal stops at its answer, or after",
        BalanceGoal::Fairest => "Proposals race: one leaves when another is shown to be fairer, or after",
    };
    format!(
        "{stop} {}{sooner}. A win scores 1 and a draw ½. Balanced means a score within {} points of 50%, and drawish \
         means more than {} draws. With a chance of at least {}%, all the intervals of scores hold together, \
         {cover}.",
        counted(design.max_games, "game"),
        points(design.margin),
        percent(design.max_draws),
        points(1.0 - design.alpha)
    )
}

fn tune_method(design: &TunePlan) -> String {
    let training = match &design.method {
        Method::Fit(fit) => format!(
            "Each generation plays {} and refits the {}. The new weights must pass a trial against the best so far: {}",
            counted(fit.generation_games, "game"),
            fit.model,
            sprt(fit.gate)
        ),
        Method::Spsa(spsa) => {
            format!("SPSA moves {} after each pair of games", counted(spsa.params.len() as u64, "value"))
        }
    };
    let budget = counted(design.max_games, "game");
    format!(
        "{training}. The last fifth of at most {budget} tests the result against the start, on unused openings."
    )
}

fn sprt(test: Sprt) -> String {
    let scale = if test.model == Model::Normalized { "normalized Elo" } else { "Elo" };
    let (wrong_pass, wrong_fail) = (points(test.alpha), points(test.beta));
    format!(
        "a sequential test of {} against {} {scale}, with error rates of {wrong_pass}% and {wrong_fail}%",
        test.elo1, test.elo0
    )
}

/// A share in percentage points, without the noise of binary fractions.
pub(super) fn points(share: f64) -> f64 {
    (share * 1e8).round() / 1e6
}
