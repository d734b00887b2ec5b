//! Replays a result against its ticket and the rules. A forgery of legal moves passes: audits find those.

use bismar_engine::{Adjudicator, Arbiter, Weights, start_position};
use bismar_game::{BySide, GameResult, PLY_CAP, Side};
use bismar_ticket::{
    ADJUDICATION, Conduct, GameRecord, INSUFFICIENT_MATERIAL, Job, Output, PieceValue, PlayJob, Player,
    Proof, ProofJob, RESIGNATION, Telemetry, Ticket, Usage,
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
                .try_for_each(|(game, players)| check_game(job, &ticket.conduct, players, variant, game))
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
    conduct: &Conduct,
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
    let is_described = |telemetry: &Telemetry| describes(telemetry, players, plies);
    require(game.telemetry.as_deref().is_none_or(is_described), "a game's depths and times do not match it")?;

    let mut referee = match &start {
        Some(position) => {
            variant.referee_at(position).map_err(|_| "its opening cannot be set up".to_owned())?
        }
        None => variant.referee(),
    };
    let (mut arbiter, mut ruling) = (Arbiter::of(conduct), None);
    for (ply, &code) in game.moves.iter().enumerate() {
        require(ruling.is_none(), "a game goes on after its scores have ended it")?;
        let mover = referee.chooser();
        referee.play(code).map_err(|_| format!("ply {} of a game is illegal", ply + 1))?;
        if let Some(arbiter) = arbiter.as_mut().filter(|_| ply >= game.opening_plies as usize) {
            ruling = arbiter.note(mover, game.scores[ply], &*referee, ply + 1);
        }
    }
    let due = due_ending(variant, job, players, &*referee, game, ruling)?;
    require(due == (game.result, &game.ending), "a game's result is not the one that its moves lead to")
}

fn describes(telemetry: &Telemetry, players: &BySide<Player>, plies: usize) -> bool {
    let is_of = |usage: &Usage, player: &Player| {
        usage.engine == player.outside().map_or("", |outside| &outside.engine)
            && usage.id_name.len().max(usage.time_control.len()) <= Usage::MOST_TEXT_BYTES
    };
    telemetry.depths.len() == plies
        && telemetry.timing.as_ref().is_none_or(|timing| {
            timing.millis.len() == plies
                && !(players.a.is_reproducible() && players.b.is_reproducible())
                && Side::BOTH.into_iter().all(|side| is_of(&timing.players[side], &players[side]))
        })
}

fn due_ending(
    variant: &Variant,
    job: &PlayJob,
    players: &BySide<Player>,
    referee: &dyn Referee,
    game: &GameRecord,
    ruling: Option<GameResult>,
) -> Result<(GameResult, &'static str), String> {
    match (referee.outcome(), &game.fault, ruling) {
        (Some(outcome), None, _) => Ok((outcome.result, outcome.ending)),
        (None, None, _) if game.moves.len() >= job.max_plies as usize => Ok((GameResult::Draw, PLY_CAP)),
        (None, None, Some(result)) => Ok((result, ADJUDICATION)),
        (None, None, _)
            if game.ending == RESIGNATION && matches!(players[referee.chooser()], Player::Outside(_)) =>
        {
            Ok((GameResult::win_for(!referee.chooser()), RESIGNATION))
        }
        (None, None, _)
            if referee.lacks_mating_material()
                && matches!(players[referee.chooser()], Player::Outside(_)) =>
        {
            Ok((GameResult::Draw, INSUFFICIENT_MATERIAL))
        }
        (None, None, _) => match Adjudicator::of(variant, job).and_then(|it| it.verdict(&game.scores)) {
            Some(result) => Ok((result, ADJUDICATION)),
            None => Err("a game stops before its end".to_owned()),
        },
        (None, Some(fault), _)
            if !players[fault.side].is_reproducible() && fault.detail.len() <= MOST_DETAIL_BYTES =>
        {
            Ok((GameResult::win_for(!fault.side), fault.kind.ending()))
        }
        (_, Some(_), _) => Err("a game claims a fault that cannot have happened".to_owned()),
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
