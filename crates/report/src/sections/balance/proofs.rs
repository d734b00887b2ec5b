use bismar_experiment::ProofReport;
use bismar_ticket::Goal;

use super::judged::Judged;
use crate::words::{Sides, flaw_name, list};

/// So many findings of one kind are told in full. More are only named.
const TOLD_IN_FULL: usize = 2;

pub fn proof_sentence(proof: &ProofReport, sides: Sides) -> String {
    let aim = match proof.goal {
        Goal::Win => "win",
        Goal::Fortress => "wall the king in, safe from capture,",
        Goal::Anchor => "put the king beside men who cannot be taken",
        Goal::Draw => {
            return "An endgame table shows that neither side can win against the best defence.".to_owned();
        }
    };
    let within = match proof.within {
        0 => return "It stands in the start position.".to_owned(),
        1 => "in one move".to_owned(),
        turns => format!("within {turns} of their moves"),
    };
    format!("Whatever the {} do, the {} can {aim} {within}.", sides.name(!proof.side), sides.name(proof.side))
}

/// One sentence for each of a few flaws, or else one for each kind of flaw.
pub fn proved(proposals: &[Judged]) -> Vec<String> {
    let of_goal = |goal: Goal| {
        let all = proposals.iter().flat_map(|judged| judged.flaws.iter().map(move |proof| (judged, *proof)));
        let found: Vec<_> = all.filter(|(_, proof)| proof.goal == goal).collect();
        let flaw = flaw_name(goal);
        if found.len() > TOLD_IN_FULL {
            let names: Vec<String> = found.iter().map(|(judged, _)| judged.mention()).collect();
            return vec![format!("{} have a {flaw}.", list(&names, 8))];
        }
        let tell = |(judged, proof): (&Judged, &ProofReport)| {
            let line = if proof.line.is_empty() {
                String::new()
            } else {
                format!(" One line: `{}`.", proof.line.join(" "))
            };
            format!("{} has a {flaw}. {}{line}", judged.mention(), proof_sentence(proof, judged.sides))
        };
        found.into_iter().map(tell).collect()
    };
    [Goal::Win, Goal::Fortress, Goal::Draw].into_iter().flat_map(of_goal).collect()
}
