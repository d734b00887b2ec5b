use super::assumption::Assumption::{self, *};
use super::mechanism::Mechanism;

/// What the mechanisms in use add up to. The move generator and the search take their shortcuts by these, and not
/// by keys. A plain game skips each stage with one test.
#[derive(Clone, Copy, Debug)]
pub struct Traits {
    /// No ray is a mere offset in the grid.
    pub walks_rays: bool,
    /// What blocks a piece may lie outside the rectangle between it and its target.
    pub routes_wander: bool,
    /// A route's end does not settle the move: filters or further choices apply.
    pub vets_routes: bool,
    /// A move does more than shift a piece and remove its victims.
    pub has_effects: bool,
    /// A step that takes nothing and does not promote only shifts its piece.
    pub has_plain_steps: bool,
    /// A move's legality depends on the other moves.
    pub is_listed: bool,
    /// A piece's safe step is legal, so that its moves can be found from it alone.
    pub steps_are_free: bool,
    pub has_en_passant: bool,
    pub has_pass: bool,
    /// A move may put a piece on a square of the mover's choice: from a hand, or a victim.
    pub places_pieces: bool,
    /// A free square of its region may still be closed to a drop.
    pub vets_drops: bool,
    /// A move may go on to place a wall, or to bring in a piece.
    pub extends_moves: bool,
    /// It matters whether a piece was once a pawn.
    pub marks_promoted: bool,

    /// The capturer takes its victim's square, and both stay what they are.
    pub has_exchanges: bool,
    /// A capture may destroy its maker, and others.
    pub has_blasts: bool,
    /// Some pieces may be taken only if they are not protected.
    pub has_guarded_captures: bool,
    /// Pieces come back, so a position can recur after a capture.
    pub recycles: bool,
    /// A victim goes to a hand or a prison.
    pub keeps_victims: bool,
    /// Some capture may be compulsory.
    pub forces_captures: bool,
    pub has_compulsory_drops: bool,
    /// Out of check, a side that could capture may decline to.
    pub may_decline_captures: bool,

    /// A royal piece must be kept out of check.
    pub has_check_rule: bool,
    /// A royal piece is in check just when a route reaches it.
    pub has_plain_checks: bool,
    pub has_self_checks: bool,
    /// Whether a move is legal depends on the check that it gives.
    pub limits_checks: bool,
    /// A move that leaves the royal pieces safe may yet be no lawful way to do so.
    pub limits_answers: bool,
    /// Any move at all may be unsafe, so each has to be tried.
    pub tries_all: bool,
    /// A move may leave a side without a royal piece.
    pub may_lose_royals: bool,
    /// A royal piece that stands attacked is simply taken.
    pub takes_royals: bool,

    /// A turn is not simply one move by its own side.
    pub has_long_turns: bool,
    /// One colour may make three or more moves running.
    pub has_series: bool,
    /// Each side alone chooses the moves of its own pieces.
    pub has_own_choices: bool,
    /// Each side makes one choice and then the other.
    pub sides_alternate: bool,

    /// A search may take a pass for worse than the best move of a side that has pieces.
    pub allows_null_move: bool,
    /// A search may take a move that loses an exchange for worse than the others.
    pub allows_exchange_pruning: bool,
    /// Only mate wins and pieces never come back, so a small lead without pawns draws.
    pub needs_mating_force: bool,
}

impl Traits {
    pub(crate) fn of(mechanisms: &[Mechanism]) -> Traits {
        let hold = |assumptions: &[Assumption]| {
            mechanisms.iter().flat_map(|mechanism| &mechanism.rules_out).all(|out| !assumptions.contains(out))
        };
        let has_long_turns = !hold(&[SingleMoveTurns, IndependentTurns, OwnPieces]);
        let has_plain_pins = hold(&[PlainPins, PlainChecks, PlainMoves, BareMoves, PlainCaptures]);
        Traits {
            walks_rays: !hold(&[FlatBoard, CapturesFromOwnSquare, UnsharedSquares]),
            routes_wander: !hold(&[FlatBoard, CapturesFromOwnSquare]),
            vets_routes: !hold(&[PlainRoutes, BareMoves, OneLayer, CapturesByMoving, CapturesFromOwnSquare]),
            has_effects: !hold(&[PlainMoves, BareMoves, PlainCaptures]),
            has_plain_steps: hold(&[PlainMoves, BareMoves, CapturesByMoving]),
            is_listed: !hold(&[IndependentMoves]),
            steps_are_free: hold(&[IndependentMoves, NoCompulsoryDrops]),
            has_en_passant: !hold(&[NoEnPassant]),
            has_pass: !hold(&[NoPasses]),
            places_pieces: !hold(&[NoDrops]),
            vets_drops: !hold(&[FreeDrops, NoCompulsoryDrops]),
            extends_moves: !hold(&[BareMoves]),
            marks_promoted: !hold(&[UnmarkedPromotions]),

            has_exchanges: hold(&[PlainCaptures]),
            has_blasts: !hold(&[CapturerSurvives]),
            has_guarded_captures: !hold(&[UnconditionalCaptures]),
            recycles: !hold(&[IrreversibleCaptures, NoDrops]),
            keeps_victims: !hold(&[NoCapturesToHand]),
            has_compulsory_drops: !hold(&[NoCompulsoryDrops]),
            forces_captures: !hold(&[NoCompulsoryCaptures]),
            may_decline_captures: hold(&[StandingPat]),

            has_check_rule: hold(&[CheckRule]),
            has_plain_checks: hold(&[PlainChecks]),
            has_self_checks: !hold(&[NoSelfChecks]),
            limits_checks: !hold(&[UnlimitedChecks]),
            limits_answers: hold(&[CheckRule]) && !hold(&[AnySafeResult]),
            tries_all: hold(&[CheckRule]) && !has_plain_pins || !hold(&[UnlimitedChecks, SafeMovesAreLegal]),
            may_lose_royals: !hold(&[RoyalsSurvive, CheckRule, PlainCaptures]),
            takes_royals: !hold(&[CheckRule]) && hold(&[CapturesByMoving, IndependentMoves]),

            has_long_turns,
            has_series: !hold(&[ShortTurns]) && hold(&[OwnPieces]),
            has_own_choices: hold(&[OwnPieces, NoOffers]),
            sides_alternate: !has_long_turns && hold(&[NoOffers, NoFurtherChoices]),

            allows_null_move: !has_long_turns && hold(&[RareZugzwang, IndependentMoves]),
            allows_exchange_pruning: !has_long_turns && hold(&[PlainCaptures, IndependentMoves]),
            needs_mating_force: hold(&[OnlyMateWins, CheckRule, NoDrops, PlainCaptures]),
        }
    }
}
