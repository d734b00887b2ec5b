//! Replays a result against its ticket and the rules. A forgery of legal moves passes: audits find those.

use bismar_engine::{Adjudicator, Weights, start_position};
use bismar_game::{BySide, GameResult, PLY_CAP};
use bismar_ticket::{
    ADJUDICATION, GameRecord, INSUFFICIENT_MATERIAL, Job, Output, PieceValue, PlayJob, Player, Proof,
    ProofJob, RESIGNATION, Ticket,
};
use bismar_variants::{Referee, Variant};

/// No honest result comes near these. They keep sums from overflowing, and the database small.
const MOST_NODES: u64 = 1 << 46;
const MOST_NAME_BYTES: usize = 64;
const MOST_DETAIL_BYTES: usize = 64 << 10;
const MOST_PROOF_PLIES: usize = 4096;

/// The error says what is wrong, and quotes none of the worker's text.
pub fn check(ticket: &Ticket, variant: &Variant, output: &Output) -> Result<(), String> {
    match (&ticket.job, output) {
        (Job::Play(job), Output::Games(games)) => {
            require(games.len() == job.games.len(), "it has the wrong number of games")?;
            games
                .iter()
                .zip(&job.games)
                .try_for_each(|(game, players)| check_game(job, players, variant, game))
        }
        (Job::Fit(_), Output::Fitted(fitted)) => {
            let fits =
                Weights::from_blob(&fitted.weights).is_ok_and(|weights| weights.check_fit(variant).is_ok());
            require(fits, "its weights are damaged, or are not for this variant")
        }
        (Job::Prove(job), Output::Proofs(proofs)) => check_proofs(job, proofs),
        (Job::Value(_), Output::Values(values)) => {
            let pieces = variant.fairy_rules().map_or(&[][..], |rules| &rules.piece_types);
            let is_piece =
                |value: &PieceValue| pieces.iter().any(|it| it.id == value.id && it.name() == value.name);
            require(
                values.len() <= pieces.len() && values.iter().all(is_piece),
                "it values pieces of another game",
            )
        }
        _ => Err("it is another kind of job's result".to_owned()),
    }
}

fn require(holds: bool, fault: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault.to_owned()) }
}

fn check_game(
    job: &PlayJob,
    players: &BySide<Player>,
    variant: &Variant,
    game: &GameRecord,
) -> Result<(), String> {
    let (opening, plies) = (&job.opening, game.moves.len());
    let book_plies = opening.moves.len().min(plies);
    require(plies <= opening.moves.len().max(job.max_plies as usize), "a game is longer than max_plies")?;
    let start = start_position(variant, job);
    let on_book = game.position == start && game.moves[..book_plies] == opening.moves[..book_plies];
    require(on_book, "a game does not begin with its opening")?;
    require(
        game.scores.len() == plies && game.opening_plies as usize <= plies,
        "a game's scores do not match its moves",
    )?;
    require(game.nodes <= MOST_NODES, "a game claims an impossible number of nodes")?;
    let cause_fits = |cause: &String| game.result == GameResult::Draw && cause.len() <= MOST_NAME_BYTES;
    require(game.draw_cause.as_ref().is_none_or(cause_fits), "a game has an impossible cause of a draw")?;

    let mut referee = match &start {
        Some(position) => {
            variant.referee_at(position).map_err(|_| "its opening cannot be set up".to_owned())?
        }
        None => variant.referee(),
    };
    for (ply, &code) in game.moves.iter().enumerate() {
        referee.play(code).map_err(|_| format!("ply {} of a game is illegal", ply + 1))?;
    }
    let due = due_ending(variant, job, players, &*referee, game)?;
    require(due == (game.result, &game.ending), "a game's result is not the one that its moves lead to")
}

fn due_ending(
    variant: &Variant,
    job: &PlayJob,
    players: &BySide<Player>,
    referee: &dyn Referee,
    game: &GameRecord,
) -> Result<(GameResult, &'static str), String> {
    match (referee.outcome(), &game.fault) {
        (Some(outcome), None) => Ok((outcome.result, outcome.ending)),
        (None, None) if game.moves.len() >= job.max_plies as usize => Ok((GameResult::Draw, PLY_CAP)),
        (None, None)
            if game.ending == RESIGNATION && matches!(players[referee.chooser()], Player::Outside(_)) =>
        {
            Ok((GameResult::win_for(!referee.chooser()), RESIGNATION))
        }
        (None, None)
            if referee.lacks_mating_material()
                && matches!(players[referee.chooser()], Player::Outside(_)) =>
        {
            Ok((GameResult::Draw, INSUFFICIENT_MATERIAL))
        }
        (None, None) => match Adjudicator::of(variant, job).and_then(|it| it.verdict(&game.scores)) {
            Some(result) => Ok((result, ADJUDICATION)),
            None => Err("a game stops before its end".to_owned()),
        },
        (None, Some(fault))
            if !players[fault.side].is_reproducible() && fault.detail.len() <= MOST_DETAIL_BYTES =>
        {
            Ok((GameResult::win_for(!fault.side), fault.kind.ending()))
        }
        (_, Some(_)) => Err("a game claims a fault that cannot have happened".to_owned()),
    }
}

fn check_proofs(job: &ProofJob, proofs: &[Proof]) -> Result<(), String> {
    require(proofs.len() == job.questions.len(), "it has the wrong number of proofs")?;
    for (asked, proof) in job.questions.iter().zip(proofs) {
        let answered = proof.question;
        let same =
            (asked.goal, asked.side) == (answered.goal, answered.side) && answered.within <= asked.within;
        require(same, "a proof answers another question")?;
        let short = proof.line.len() <= MOST_PROOF_PLIES
            && proof.line.iter().all(|text| text.len() <= MOST_NAME_BYTES);
        require(short, "a proof's line is impossibly long")?;
    }
    Ok(())
}
