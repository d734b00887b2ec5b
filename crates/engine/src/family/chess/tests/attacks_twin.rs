//! The features of a small game's attacks again, square by square. The rules' own tests hold each piece's reach.

use bismar_fairy::{Kind, Piece, Square, Stock, Vector, Wanted, study};
use bismar_game::Side;

use super::twin::Twin;

/// The places that a piece attacks, and those that it can go to.
struct Routes {
    from: Square,
    kind: Kind,
    attacks: Vec<Square>,
    moves: Vec<Square>,
}

fn count<T>(items: impl IntoIterator<Item = T>, test: impl Fn(T) -> bool) -> i32 {
    items.into_iter().map(|item| i32::from(test(item))).sum()
}

fn attackers(army: &[Routes], place: Square, is_counted: impl Fn(Kind) -> bool) -> i32 {
    count(army, |piece| is_counted(piece.kind) && piece.attacks.contains(&place))
}

impl Twin<'_> {
    /// The place as a bitboard knows it, where both pieces of a shared square are one.
    fn place(&self, square: Square) -> Option<Square> {
        let boards = self.position.rules().bitboards()?;
        boards.squares(boards.bit(square)).next()
    }

    fn routes(&self, side: Side, from: Square, kind: Kind) -> Routes {
        let (rules, board) = (self.position.rules(), self.position.board());
        let boards = rules.bitboards().unwrap();
        let occupied = board.occupied().fold(0, |occupied, place| occupied | boards.bit(place));
        let wanted = if self.is_pawn(kind) { Wanted::Captures } else { Wanted::All };
        let reach = boards.reach(self.position, from, rules.profile(side, kind), wanted, occupied);
        let enemies = self.of(!side).iter().fold(0, |enemies, piece| enemies | boards.bit(piece.0));
        let moves = boards.squares(reach.quiet & !occupied | reach.attacks & enemies).collect();
        Routes {
            from: self.place(from).unwrap(),
            kind,
            attacks: boards.squares(reach.attacks).collect(),
            moves,
        }
    }

    fn gains_by_taking(&self, taker: Kind, victim: Kind) -> bool {
        let is_royal = |kind| self.position.rules().piece_type(kind).spec.royal;
        !is_royal(taker)
            && !is_royal(victim)
            && self.guesses[victim.index()] > self.guesses[taker.index()] * 13 / 10
    }

    pub fn count_attacks(&mut self, side: Side, passers: &[(i32, Square)]) {
        let (position, rules, board) = (self.position, self.position.rules(), self.position.board());
        if rules.piece_types.len() > 20 || rules.bitboards().is_none() {
            return;
        }
        let [us, them] =
            [side, !side].map(|of| Vec::from_iter(self.of(of).iter().map(|it| self.routes(of, it.0, it.1))));
        let (ours, theirs) =
            (|place| attackers(&us, place, |_| true), |place| attackers(&them, place, |_| true));
        let is_royal = |kind| rules.piece_type(kind).spec.royal;
        let is_guarded = |place| attackers(&them, place, |kind| !is_royal(kind)) > 0;
        let places =
            Vec::from_iter(rules.geometry.places.iter().filter(|&place| self.place(place) == Some(place)));
        let is_empty = |place| board.occupied().all(|taken| self.place(taken) != Some(place));
        let ring = |of: Side| {
            let around =
                board.chief_royal(of).into_iter().flat_map(|royal| royal.neighbours().chain([royal]));
            Vec::from_iter(around.filter_map(|square| self.place(square)))
        };
        let (own_ring, enemy_ring) = (ring(side), ring(!side));
        let is_far = |place| 2 * rules.geometry.seen_by(!side, place).rank() + 1 < rules.geometry.ranks;
        let landing = |to| self.place(position.landing(to)).unwrap();
        // A checking piece needs no protection unless it is attacked, and then only the royal piece may attack it.
        let checks = |kind, place, own_attacks| {
            board
                .chief_royal(!side)
                .is_some_and(|royal| self.routes(!side, royal, kind).attacks.contains(&place))
                && (theirs(place) == 0 || !is_guarded(place) && ours(place) > own_attacks)
        };

        let mut found: Vec<(String, i32)> = Vec::new();
        let [mut besiegers, mut safe_checks, mut endangered, mut flights, mut preying] = [0; 5];
        for kind in rules.kinds() {
            let group = Vec::from_iter(us.iter().filter(|piece| piece.kind == kind));
            let mut add = |name: &str, count: i32| found.push((format!("{name}.{}", self.id(kind)), count));
            if board.stock(Stock::Hand, Piece::new(side, kind)) > 0 {
                let has_check = places.iter().any(|&place| is_empty(place) && checks(kind, place, 0));
                add("drop_check", has_check.into());
                safe_checks += i32::from(has_check);
            }
            if is_royal(kind) || group.is_empty() {
                flights = group
                    .iter()
                    .map(|royal| count(&royal.moves, |&to| theirs(to) == 0).min(8))
                    .fold(flights, i32::max);
                continue;
            }
            let hangs = |piece: &&Routes| theirs(piece.from) > 0 && ours(piece.from) == 0;
            let is_harried = |place| attackers(&them, place, |taker| self.gains_by_taking(taker, kind)) > 0;
            let threatens = |piece: &&Routes| {
                them.iter()
                    .any(|prey| piece.attacks.contains(&prey.from) && self.gains_by_taking(kind, prey.kind))
            };
            add("attacked", count(&group, |piece| theirs(piece.from) > 0));
            add("loose", count(&group, |piece| ours(piece.from) == 0));
            add("hanging", count(&group, hangs));
            preying += count(&group, threatens);
            if self.is_pawn(kind) {
                add("trapped", count(&group, |pawn| pawn.moves.is_empty()));
                continue;
            }
            let is_safe = |to: &Square| {
                !is_harried(landing(*to)) && (theirs(landing(*to)) == 0 || ours(landing(*to)) > 1)
            };
            let total = |each: &dyn Fn(&Routes) -> i32| group.iter().map(|piece| each(piece)).sum::<i32>();
            let within = |piece: &Routes, ring: &[Square]| count(&piece.attacks, |to| ring.contains(to));
            let by_pawn = |army, piece: &Routes| attackers(army, piece.from, |kind| self.is_pawn(kind)) > 0;
            let usual = (0.8 * study::mobility(position.shared_rules())[kind.index()]).min(30.0) as i32
                * group.len() as i32;
            let has_check =
                group.iter().flat_map(|piece| &piece.moves).any(|&to| checks(kind, landing(to), 1));
            let (pawns, own) = (self.pawns(side), self.of(side));
            let is_open = |file| !pawns.is_empty() && pawns.iter().all(|pawn| pawn.0.file() != file);
            add("mobility", total(&|piece| piece.moves.len() as i32) - usual);
            add("safe_mobility", total(&|piece| count(&piece.moves, is_safe)) - usual * 2 / 3);
            add("trapped", count(&group, |piece| count(&piece.moves, is_safe) < 2));
            add("pressure", total(&|piece| within(piece, &enemy_ring)));
            add("cover", total(&|piece| within(piece, &own_ring)));
            add("threat", count(&group, threatens));
            add("pawn_threat", count(&group, |piece| by_pawn(&them, piece)));
            add("outpost", count(&group, |piece| by_pawn(&us, piece) && is_far(piece.from)));
            add("pair", (group.len() > 1).into());
            add("open_file", count(own, |piece| piece.1 == kind && is_open(piece.0.file())));
            add("safe_check", has_check.into());
            besiegers += count(&group, |piece| within(piece, &enemy_ring) > 0);
            safe_checks += i32::from(has_check);
            endangered += count(&group, |piece| hangs(piece) || is_harried(piece.from));
        }

        let (besiegers, weak) =
            (besiegers.min(5), count(&enemy_ring, |&place| ours(place) > 0 && !is_guarded(place)));
        let (in_hand, is_to_move) = (board.pieces_in_hand(side).min(6) as i32, side == position.mover());
        let passed = |test: &dyn Fn(Square) -> bool| {
            let stop =
                |pawn: Square| self.place(pawn + Vector { x: 0, y: side.sign() }).filter(|&it| is_empty(it));
            passers.iter().map(|&(nearness, pawn)| nearness * i32::from(stop(pawn).is_some_and(test))).sum()
        };
        let (mut room, mut waiting) = (Vec::new(), Vec::from_iter(self.bare_king(side)));
        while let Some((from, king)) = waiting.pop() {
            for to in self.routes(side, from, king).moves {
                if is_empty(to) && theirs(to) == 0 && !room.contains(&to) {
                    room.push(to);
                    waiting.push((to, king));
                }
            }
        }
        let of_side = [
            ("siege", besiegers * besiegers),
            ("siege_with_drops", besiegers * in_hand),
            ("weak", weak),
            ("weak_to_drops", weak * in_hand),
            ("danger", (besiegers + weak + 2 * safe_checks).min(14).pow(2) / 4),
            ("check_to_give", (safe_checks > 0 && is_to_move).into()),
            ("opportunity", (preying > 0 && is_to_move).into()),
            ("forked", (endangered > 1 && is_to_move).into()),
            ("space", count(&places, |&place| is_far(place) && ours(place) > 0 && theirs(place) == 0)),
            ("flights", flights.min(4)),
            ("roaming", if self.is_helpless(side) { flights + room.len() as i32 / 8 } else { 0 }),
            ("boxed", (flights == 0 && !own_ring.is_empty()).into()),
            ("passed_free", passed(&|stop| theirs(stop) == 0)),
            ("passed_escorted", passed(&|stop| ours(stop) > 0)),
        ];
        found.extend(of_side.map(|(name, count)| (format!("side.{name}"), count)));
        found.into_iter().for_each(|(name, count)| self.add(side, name, count));
    }
}
