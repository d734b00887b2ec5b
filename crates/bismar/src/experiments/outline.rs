//! A plan in words, as lines of text.

use bismar_experiment::{Cost, Needs, Plan, Rows, describe_conduct};
use bismar_input::InputError;
use bismar_report::Sheet;
use bismar_variants::NoteKind;

pub fn proposal(plan: &Plan, index: usize) -> Result<Vec<String>, InputError> {
    let (proposal, variant) = (&plan.proposals[index], plan.proposal_variant(index)?);
    let referee = variant.referee();
    let mover = variant.side_name(referee.chooser());
    let mut lines = vec![
        format!("{} ({}; {mover} to move)", proposal.name, variant.title()),
        proposal.description.clone(),
    ];
    lines.extend(
        Sheet::changes(&plan.base_variant()?, &variant).iter().map(|rule| format!("Changed: {rule}")),
    );
    lines.extend(referee.diagram().lines().map(|rank| format!("  {rank}")));
    Ok(lines)
}

pub fn plan(plan: &Plan) -> Result<Vec<String>, InputError> {
    let variant = plan.proposal_variant(0)?;
    let mut rows = plan.outline(&variant);
    rows.push(("Openings", openings(plan)));
    rows.extend(describe_conduct(&plan.conduct).into_iter().map(|line| ("Conduct", line)));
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

pub fn cost(cost: &Cost) -> Vec<String> {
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
        let means = if cost.lacks_effort {
            format!("an effort of {effort}")
        } else {
            "a higher `max_total_games`".to_owned()
        };
        ("No verdict", format!("trained players would take {games} games: {means}, and roughly {time}"))
    }));
    aligned(rows)
}

fn aligned(rows: Rows) -> Vec<String> {
    rows.into_iter().map(|(label, text)| format!("{label:<13}{text}")).collect()
}

fn openings(plan: &Plan) -> String {
    let openings = &plan.openings;
    let parts = [
        openings.book_size().map(|lines| format!("one of a book's {lines} lines")),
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
