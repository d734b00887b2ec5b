//! A plan in words, as lines of text.

use bismar_experiment::{
    BalanceGoal, BalancePlan, Design, MatchPlan, Method, Needs, Plan, TunePlan, limit_of,
};
use bismar_game::Side;
use bismar_input::InputError;
use bismar_ticket::{Clock, Hash, Limit, Player};
use bismar_variants::{NoteKind, Variant};

use super::cost::Cost;

pub fn proposal(plan: &Plan, index: usize) -> Result<Vec<String>, InputError> {
    let (proposal, variant) = (&plan.proposals[index], plan.proposal_variant(index)?);
    let referee = variant.referee();
    let mover = variant.side_name(referee.chooser());
    let mut lines = vec![
        format!("{} ({}; {mover} to move)", proposal.name, variant.title()),
        proposal.description.clone(),
    ];
    lines.extend(proposal.changed_rules(&variant).iter().map(|rule| format!("Changed: {rule}")));
    lines.extend(referee.diagram().lines().map(|rank| format!("  {rank}")));
    Ok(lines)
}

pub fn plan(plan: &Plan) -> Result<Vec<String>, InputError> {
    let variant = plan.proposal_variant(0)?;
    let mut rows = match &plan.design {
        Design::Balance(design) => balance(plan, design, &variant),
        Design::Match(design) => contest(plan, design),
        Design::Tune(design) => tune(plan, design, &variant),
    };
    rows.push(("Openings", openings(plan)));
    rows.push((
        "Ply cap",
        format!(
            "{}, then {}",
            plan.max_plies,
            if plan.leaves_capped_games_unresolved() { "no result" } else { "a draw" }
        ),
    ));
    let added: Vec<String> = variant
        .notes()
        .into_iter()
        .filter(|note| note.kind == NoteKind::Added)
        .map(|note| note.text)
        .collect();
    rows.extend((!added.is_empty()).then(|| ("Added rules", added.join("; "))));
    let doubt = &variant.about().provisional;
    rows.extend((!doubt.is_empty()).then(|| ("Provisional", format!("the rules are our reading. {doubt}"))));
    rows.push(("Seed", plan.seed.to_string()));
    rows.push(("Engine", plan.signature.clone()));
    Ok(aligned(rows))
}

pub fn cost(plan: &Plan, cost: &Cost) -> Vec<String> {
    let time = |seconds: f64| match seconds {
        ..120.0 => format!("{:.0} CPU seconds", seconds.max(1.0)),
        ..7200.0 => format!("{:.0} CPU minutes", seconds / 60.0),
        _ => format!("{:.0} CPU hours", seconds / 3600.0),
    };
    let mut rows = vec![
        ("Games", format!("at most {}, of about {:.0} plies", cost.max_games, cost.mean_plies)),
        ("Cost", format!("roughly {} on this machine, or less if it stops early", time(cost.cpu_seconds))),
        ("Cores", format!("it can use up to {}", cost.cores)),
    ];
    rows.extend(cost.needs.map(|Needs { effort, games, cpu_seconds }| {
        let time = time(cpu_seconds.unwrap_or_default());
        let means = match &plan.design {
            Design::Balance(design) if effort <= design.effort.factor => {
                "a higher `max_total_games`".to_owned()
            }
            _ => format!("an effort of {effort}"),
        };
        ("No verdict", format!("trained players would take {games} games: {means}, and roughly {time}"))
    }));
    aligned(rows)
}

type Rows = Vec<(&'static str, String)>;

fn aligned(rows: Rows) -> Vec<String> {
    rows.into_iter().map(|(label, text)| format!("{label:<13}{text}")).collect()
}

fn balance(plan: &Plan, design: &BalancePlan, variant: &Variant) -> Rows {
    let goal = match design.goal {
        BalanceGoal::Verdicts => "a verdict on each".to_owned(),
        BalanceGoal::Fairest => format!("the fairest, to within {}", design.epsilon),
    };
    let mut rows = vec![
        ("Proposals", plan.proposals.len().to_string()),
        ("Goal", format!("{goal}; margin {}, alpha {}", design.margin, design.alpha)),
    ];
    rows.extend(
        design.proofs.as_ref().map(|job| ("Proofs", format!("{} nodes for each proposal", job.nodes))),
    );
    if let rounds @ 1.. = design.rounds(plan).len() {
        let (games, finalists) = (design.screening_games(plan), design.contenders(plan));
        rows.push(("Screening", format!("{games} games in {rounds} rounds, down to {finalists} finalists")));
    }
    rows.extend(design.tune.as_ref().map(|tune| {
        (
            "Tuning",
            format!("{} games at {} nodes for each proposal that is judged", tune.max_games, tune.nodes),
        )
    }));
    rows.push(("Effort", design.effort.factor.to_string()));
    rows.extend(plan.setting(0).panel.as_ref().map(|panel| match panel.shipped.len() {
        0 => (
            "Players",
            format!(
                "a panel for each proposal, trained on up to {} games at {} nodes",
                design.effort.training_games, panel.nodes
            ),
        ),
        players => ("Players", format!("the {players} that we ship for this game")),
    }));
    for players in &plan.setting(0).players {
        let has_panel = plan.setting(0).panel.is_some();
        let [a, b] = Side::BOTH.map(|side| match limit_of(&players[side]) {
            Some(budget) if has_panel => limit(budget),
            _ => player(plan, &players[side]),
        });
        let [name_a, name_b] = Side::BOTH.map(|side| variant.side_name(side));
        rows.push(("Rung", if a == b { a } else { format!("{name_a}: {a}; {name_b}: {b}") }));
    }
    let stop = if design.stop_early { "up to" } else { "all" };
    rows.push(("Budget", format!("{stop} {} games for each proposal and rung", design.games_per_rung(plan))));
    rows
}

fn contest(plan: &Plan, design: &MatchPlan) -> Rows {
    let test = design.sprt.map_or_else(
        || format!("{} pairs of games", design.pairs(plan)),
        |sprt| {
            format!(
                "an SPRT between {} and {} Elo, in up to {} pairs",
                sprt.elo0,
                sprt.elo1,
                design.pairs(plan)
            )
        },
    );
    vec![
        ("Candidate", player(plan, &design.candidate)),
        ("Baseline", player(plan, &design.baseline)),
        ("Test", test),
    ]
}

fn tune(plan: &Plan, design: &TunePlan, variant: &Variant) -> Rows {
    let method = match &design.method {
        Method::Fit(fit) => {
            format!(
                "fit of the {}, in generations of {} games with gates of up to {}",
                fit.model, fit.generation_games, fit.gate_games
            )
        }
        Method::Spsa(spsa) => {
            format!("SPSA on {} values, with a lag of {} pairs", spsa.params.len(), spsa.lag)
        }
    };
    let ours = || format!("{} nodes, {}", design.nodes, weights(plan, plan.setting(0).weights));
    let training = design.training_games();
    let mut rows = vec![
        ("Start", design.outside.as_ref().map_or_else(ours, |outside| player(plan, outside))),
        ("Method", method),
        (
            "Budget",
            format!("{training} games to train and {} to test the result", design.max_games - training),
        ),
    ];
    if let Some(exploiter) = &design.exploiter {
        let side = variant.side_name(exploiter.side);
        rows.push(("Trains", format!("the {side}, with a draw worth {}", exploiter.draw_value)));
        rows.push(("Opponent", player(plan, &exploiter.opponent)));
    }
    rows
}

fn openings(plan: &Plan) -> String {
    let openings = &plan.openings;
    let parts = [
        (!openings.book.is_empty()).then(|| format!("one of a book's {} lines", openings.book.len())),
        (openings.random_plies > 0).then(|| format!("{} random plies", openings.random_plies)),
        (openings.plies > 0)
            .then(|| format!("{} plies within {} of the best move", openings.plies, openings.window)),
        openings.variation.map(|_| "each move drawn by seed from the best few".to_owned()),
    ];
    let parts: Vec<String> = parts.into_iter().flatten().collect();
    if parts.is_empty() {
        "none, so our engine will repeat one game".to_owned()
    } else {
        parts.join(", then ")
    }
}

fn player(plan: &Plan, player: &Player) -> String {
    let (mut parts, settings): (_, Vec<String>) = match player {
        Player::Random => return "random moves".to_owned(),
        Player::Searcher(searcher) => (
            vec![limit(searcher.limit), weights(plan, searcher.weights)],
            searcher.params.iter().map(|(name, value)| format!("{name} = {value}")).collect(),
        ),
        Player::Outside(outside) => (
            vec![format!("the outside engine {}", outside.engine), limit(outside.limit)],
            outside.options.iter().map(|(name, value)| format!("{name} = {value}")).collect(),
        ),
    };
    parts.extend(settings);
    parts.join(", ")
}

fn weights(plan: &Plan, hash: Hash) -> String {
    format!("weights: {}", plan.weights.get(&hash).map_or("unknown", |source| &source.name))
}

fn limit(limit: Limit) -> String {
    match limit {
        Limit::Nodes(nodes) => format!("{nodes} nodes"),
        Limit::Clock(Clock::PerMove { millis }) => format!("{millis} ms a move"),
        Limit::Clock(Clock::PerGame { base_millis, increment_millis }) => {
            format!("{base_millis} ms and {increment_millis} ms a move")
        }
    }
}
