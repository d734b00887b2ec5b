//! The fewest moves, and captures, in which one side's men could reach their squares in a diagram.

use std::collections::VecDeque;

use bismar_fairy::{GRID, Kind, Piece, Position, Rules, Square, SquareSet, Transport};
use bismar_game::Side;

use super::assignment::Assignment;

/// More than any stipulation allows.
const NEVER: u8 = 200;
const NOWHERE: usize = usize::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Needs {
    pub moves: u8,
    /// The captures among them. Where victims are reborn, it is instead the side's moves together with the enemy's
    /// captures that send its men home.
    pub toll: u8,
}

/// A kind on a square of the first layer.
type Stop = usize;

/// By a stop, those from which one move leads to it, and whether that must capture.
type Arrivals = Vec<Vec<(Stop, bool)>>;

struct Destination {
    stop: Stop,
    /// In moves and then in toll: by a man's stop, its cost from there.
    costs: [Vec<u8>; 2],
}

pub(super) struct Itinerary {
    side: Side,
    transport: Transport,
    /// By a square's index, its number among the board's.
    numbers: Vec<usize>,
    squares: usize,
    men: Vec<(Square, Piece)>,
    destinations: Vec<Destination>,
    /// The king's two stops, and the rook's.
    castlings: Vec<[[Stop; 2]; 2]>,
    /// By stop.
    destination_at: Vec<usize>,
    /// Room for the men, for those of them that are on no destination, and for the destinations that have no man.
    standing: Vec<Stop>,
    astray: Vec<Stop>,
    open: Vec<usize>,
    assignment: Assignment,
}

impl Itinerary {
    pub fn new(start: &Position, target: &Position, side: Side) -> Itinerary {
        let (rules, board) = (start.rules(), target.board());
        let mut numbers = vec![0; GRID];
        let squares = rules.geometry.squares.iter().count();
        rules.geometry.squares.iter().enumerate().for_each(|(number, at)| numbers[at.index()] = number);
        let men = board.pieces_of(side).map(|square| (square, board[square])).collect();
        let transport = rules.transport();
        let mut it = Itinerary {
            side,
            transport,
            numbers,
            squares,
            men,
            destinations: Vec::new(),
            castlings: Vec::new(),
            destination_at: vec![NOWHERE; rules.piece_types.len() * squares],
            standing: Vec::new(),
            astray: Vec::new(),
            open: Vec::new(),
            assignment: Assignment::default(),
        };
        let leg = |(piece, from, to): (Piece, Square, Square)| {
            [from, to].map(|at| it.stop(rules, piece.kind(), at))
        };
        it.castlings = rules.castling_legs(side).map(|legs| legs.map(leg)).collect();
        if matches!(transport, Transport::OneAtATime | Transport::Unknown) {
            return it;
        }
        let fixed =
            if transport == Transport::Rebirths { SquareSet::default() } else { it.fixed(start, target) };
        let arrivals = it.arrivals(rules, side, &fixed);
        let mut homes = Vec::new();
        for kind in rules.kinds().filter(|_| transport == Transport::Rebirths) {
            let may_return = rules.spec.royal_rebirth || !rules.piece_type(kind).spec.royal;
            let squares = rules.rebirth_squares(side, kind);
            homes.extend(squares.iter().filter(|_| may_return).map(|home| it.stop(rules, kind, home)));
        }
        let destination = |&(square, piece): &(Square, Piece)| {
            let stop = it.stop(rules, piece.kind(), square);
            let moves = costs_to(stop, &arrivals, false);
            let costs = match homes.iter().map(|&home| moves[home]).min() {
                Some(from_home) => {
                    [0, 1].map(|toll| moves.iter().map(|&cost| cost.min(from_home + toll)).collect())
                }
                None if transport == Transport::Rebirths => [moves.clone(), moves],
                None => [moves, costs_to(stop, &arrivals, true)],
            };
            Destination { stop, costs }
        };
        it.destinations = it.men.iter().map(destination).collect();
        it.destinations
            .iter()
            .enumerate()
            .for_each(|(number, destination)| it.destination_at[destination.stop] = number);
        it
    }

    fn stop(&self, rules: &Rules, kind: Kind, place: Square) -> Stop {
        kind.index() * self.squares + self.numbers[rules.geometry.ground(place).index()]
    }

    fn arrivals(&self, rules: &Rules, side: Side, fixed: &SquareSet) -> Arrivals {
        let mut arrivals = vec![Vec::new(); rules.piece_types.len() * self.squares];
        for kind in rules.kinds() {
            for from in rules.geometry.squares.iter() {
                for stride in rules.strides(side, kind, from, fixed) {
                    arrivals[self.stop(rules, stride.kind, stride.to)]
                        .push((self.stop(rules, kind, from), stride.must_capture));
                }
            }
        }
        arrivals
    }

    /// The men of both sides that stand in the diagram as in the array, where no move could have brought them. Such a
    /// man, as a pawn at home, has been in the way throughout.
    fn fixed(&self, start: &Position, target: &Position) -> SquareSet {
        let (rules, mut fixed) = (start.rules(), SquareSet::default());
        for side in Side::BOTH {
            let mut is_entered = vec![false; rules.piece_types.len() * self.squares];
            let castled = rules.castling_legs(side).flatten().map(|(piece, _, to)| (piece.kind(), to));
            let starts =
                rules.kinds().flat_map(|kind| rules.geometry.squares.iter().map(move |from| (kind, from)));
            let strides =
                starts.flat_map(|(kind, from)| rules.strides(side, kind, from, &SquareSet::default()));
            for (kind, to) in strides.map(|stride| (stride.kind, stride.to)).chain(castled) {
                is_entered[self.stop(rules, kind, to)] = true;
            }
            for square in target.board().pieces_of(side) {
                let piece = start.board()[square];
                if piece.index() == target.board()[square].index()
                    && !is_entered[self.stop(rules, piece.kind(), square)]
                {
                    fixed.insert(square);
                }
            }
        }
        fixed
    }

    /// It depends only on where this side's men stand.
    pub fn needs(&mut self, position: &Position) -> Needs {
        let (rules, board) = (position.rules(), position.board());
        if self.transport == Transport::OneAtATime {
            let missing = self.men.iter().filter(|&&(at, piece)| board[at].index() != piece.index()).count();
            return Needs {
                moves: missing.saturating_sub(self.castlings.len()).min(NEVER.into()) as u8,
                toll: 0,
            };
        }
        let mut men = std::mem::take(&mut self.standing);
        men.clear();
        for kind in rules.kinds() {
            men.extend(
                board.squares_of(rules.piece(self.side, kind)).iter().map(|&at| self.stop(rules, kind, at)),
            );
        }
        let mut needs = self.needs_without_castling(men.iter().copied());
        for index in 0..self.castlings.len() {
            let [[king, king_to], [rook, rook_to]] = self.castlings[index];
            // A rook that has left its square may be reborn there.
            if men.contains(&king) && (men.contains(&rook) || self.transport == Transport::Rebirths) {
                let others = men.iter().copied().filter(|&man| man != king && man != rook);
                let castled = self.needs_without_castling(others.chain([king_to, rook_to]));
                needs =
                    Needs { moves: needs.moves.min(castled.moves + 1), toll: needs.toll.min(castled.toll) };
            }
        }
        self.standing = men;
        needs
    }

    /// A man on a destination can stay: no other could get there and he go on for less.
    #[inline]
    fn needs_without_castling(&mut self, men: impl Iterator<Item = Stop>) -> Needs {
        self.open.clear();
        self.open.extend(0..self.destinations.len());
        self.astray.clear();
        for man in men {
            match self.open.get_mut(self.destination_at[man]).filter(|open| **open != NOWHERE) {
                Some(open) => *open = NOWHERE,
                None => self.astray.push(man),
            }
        }
        self.open.retain(|&open| open != NOWHERE);
        let mut cheapest = |measure: usize| {
            let cost = |row: usize, column: usize| {
                self.destinations[self.open[row]].costs[measure][self.astray[column]].into()
            };
            let sum = self.assignment.cheapest(self.open.len(), self.astray.len(), cost);
            sum.map_or(NEVER, |sum| sum.min(NEVER.into()) as u8)
        };
        let moves = cheapest(0);
        Needs {
            moves,
            toll: if self.transport != Transport::Sweeps && moves < NEVER { cheapest(1) } else { 0 },
        }
    }
}

/// Breadth first, backwards from the destination.
fn costs_to(destination: Stop, arrivals: &Arrivals, counts_captures: bool) -> Vec<u8> {
    let (mut costs, mut waiting) = (vec![NEVER; arrivals.len()], VecDeque::from([destination]));
    costs[destination] = 0;
    while let Some(stop) = waiting.pop_front() {
        for &(from, must_capture) in &arrivals[stop] {
            let price = u8::from(must_capture || !counts_captures);
            if costs[stop] + price < costs[from] {
                costs[from] = costs[stop] + price;
                if price == 0 { waiting.push_front(from) } else { waiting.push_back(from) }
            }
        }
    }
    costs
}
