//! One pass over the board that serves the evaluation, the tactics and the ranking of moves.

use bismar_game::BySide;
use bismar_tafl::rules::{KingArms, KingStrength};
use bismar_tafl::{ATTACKERS, DEFENDERS, Kind, Points, Tafl};
use fearless_simd::Simd;

use super::features::{Circumstances, Features};
use super::plane::Plane;

/// Sets of points that describe a position. They ignore limits of range and treat all pieces as crossing
/// what the king crosses, so a move drawn from them must be checked against the rules.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Survey {
    /// Where a piece that can capture by moving could land.
    pub reach: BySide<Points>,
    /// Where such a piece would take a man, in reach or not.
    pub strikes: BySide<Points>,
    /// What the king reaches in one move, and in at most two.
    pub king_reach: [Points; 2],
    /// What he would reach in at most one, two and three moves but for his own men.
    pub room: [Points; 3],
    pub open_lines: Points,
    pub forks: Points,
    pub unguarded_lines: Points,
    pub solid: Points,
    pub features: Features,
    pub circumstances: Circumstances,
    /// Whether an attacker might take the king by his next move.
    pub king_in_danger: bool,
}

impl Survey {
    #[inline(always)]
    pub fn update<S: Simd, const V: usize>(&mut self, simd: S, game: &Tafl) {
        let men = Men::<S, V>::new(simd, game);
        self.features.bias = 1;
        self.circumstances.defenders_to_move = game.turn() == DEFENDERS;
        let king_reach = self.king_routes(&men);
        self.cordon(&men);
        let attacker_reach = self.fight(&men, king_reach);
        self.formation(&men);
        self.king_safety(&men, attacker_reach, king_reach);
        self.near_king(game);
    }

    /// Returns the king's reach.
    #[inline(always)]
    fn king_routes<S: Simd, const V: usize>(&mut self, men: &Men<S, V>) -> Plane<S, V> {
        let goals = men.load(&men.game.layout().goals) & men.open;
        let [east, west, north, south] = goals.rays(men.open);
        let open_lines = east | west | north | south;
        let forks = (east & west) | (north & south) | ((east | west) & (north | south));
        let one = men.king.slides(men.open);
        let two = one | one.slides(men.open);
        let three = two | two.slides(men.open);
        open_lines.store(&mut self.open_lines);
        forks.store(&mut self.forks);
        one.store(&mut self.king_reach[0]);
        two.store(&mut self.king_reach[1]);

        let f = &mut self.features;
        [f.king_reach_1, f.king_reach_2, f.king_reach_3] = Plane::count([one, two, three]);
        let routes = Plane::count([one & open_lines, two & open_lines, three & open_lines]);
        let [forks_in_1, forks_in_2, open] = Plane::count([one & forks, two & forks, open_lines]);
        f.king_can_move = f.king_reach_1.min(1);
        [f.goal_in_2, f.goal_in_3, f.goal_in_4] = [routes[0].min(1), routes[1].min(1), routes[2].min(1)];
        [f.routes_in_1, f.routes_in_2] = [routes[0].min(6), routes[1].min(6)];
        [f.fork_in_1, f.fork_in_2, f.open_lines] = [forks_in_1.min(1), forks_in_2.min(1), open];
        one
    }

    #[inline(always)]
    fn cordon<S: Simd, const V: usize>(&mut self, men: &Men<S, V>) {
        let layout = men.game.layout();
        let free = men.open | men.defenders | men.king;
        let goals = men.load(&layout.goals) & free;
        let lines = goals | goals.slides(free);
        let one = men.king | men.king.slides(free);
        let two = one | one.slides(free);
        let three = two | two.slides(free);
        lines.store(&mut self.unguarded_lines);
        one.store(&mut self.room[0]);
        two.store(&mut self.room[1]);
        three.store(&mut self.room[2]);

        let f = &mut self.features;
        [f.room_1, f.room_2, f.room_3] = Plane::count([one, two, three]);
        let leaks = Plane::count([one & lines, two & lines, three & lines]);
        let [direct, unguarded, edge] = Plane::count([one & goals, lines, three & men.load(&layout.edge)]);
        [f.defenders_outside, f.attackers_on_cordon, f.defenders] =
            Plane::count([men.defenders & !three, men.attackers & three.neighbours(), men.defenders]);
        [f.leak_in_1, f.leak_in_2, f.leak_in_3] = [direct.min(1), leaks[0].min(1), leaks[1].min(1)];
        [f.leaks_in_1, f.leaks_in_2, f.edge_in_room] = [leaks[0].min(8), leaks[1].min(8), edge.min(12)];
        [f.unguarded_lines, f.any_defender_outside] = [unguarded, f.defenders_outside.min(1)];
        self.circumstances.sealed = leaks[2] == 0;
    }

    /// Returns the attackers' reach.
    #[inline(always)]
    fn fight<S: Simd, const V: usize>(&mut self, men: &Men<S, V>, king_reach: Plane<S, V>) -> Plane<S, V> {
        let (layout, rules) = (men.game.layout(), men.game.rules());
        let king_is_hammer = matches!(rules.king_arms, KingArms::Armed | KingArms::Hammer);
        let king_is_anvil = matches!(rules.king_arms, KingArms::Armed | KingArms::Anvil)
            || (men.game.king() == layout.throne
                && rules.occupied_throne_hostile_to.contains(Kind::Attacker));
        let attacker_stops = men.load(layout.stops(Kind::Attacker)) & men.open;
        let defender_stops = men.load(layout.stops(Kind::Defender)) & men.open;
        let attacker_reach = men.attackers.slides(men.open) & attacker_stops;
        let men_reach = men.defenders.slides(men.open) & defender_stops;
        let defender_reach = men_reach | king_reach.only_if(king_is_hammer);
        let defender_anvils = men.defenders | men.king.only_if(king_is_anvil) | men.hostile(Kind::Attacker);
        let attacker_strikes =
            men.defenders.closed_against(men.attackers | men.hostile(Kind::Defender)) & attacker_stops;
        let defender_strikes = men.attackers.closed_against(defender_anvils) & men.open;
        attacker_reach.store(&mut self.reach[ATTACKERS]);
        defender_reach.store(&mut self.reach[DEFENDERS]);
        attacker_strikes.store(&mut self.strikes[ATTACKERS]);
        defender_strikes.store(&mut self.strikes[DEFENDERS]);

        let f = &mut self.features;
        [f.attacker_reach, f.attacker_captures, f.attacker_chances] = Plane::count([
            attacker_reach,
            attacker_strikes & attacker_reach,
            attacker_strikes & !attacker_reach,
        ]);
        [f.defender_reach, f.defender_captures, f.defender_chances] =
            Plane::count([men_reach, defender_strikes & defender_reach, defender_strikes & !defender_reach]);
        f.defenders_cramped = (16 - f.defender_reach).max(0);
        f.attacker_captures_twice = (f.attacker_captures >= 2).into();
        f.defender_captures_twice = (f.defender_captures >= 2).into();
        attacker_reach
    }

    #[inline(always)]
    fn formation<S: Simd, const V: usize>(&mut self, men: &Men<S, V>) {
        let Men { attackers, defenders, .. } = *men;
        let near = Plane::around(men.simd, men.game.king(), 5);
        let f = &mut self.features;
        [f.attackers, f.attackers_side_by_side, f.attackers_linked] = Plane::count([
            attackers,
            attackers & attackers.neighbours(),
            attackers & attackers.diagonal_neighbours(),
        ]);
        [f.attackers_in_contact, f.defenders_side_by_side, f.defenders_linked] = Plane::count([
            attackers & defenders.neighbours(),
            defenders & defenders.neighbours(),
            defenders & defenders.diagonal_neighbours(),
        ]);
        [f.attackers_within_5, f.defenders_within_5, f.defenders_in_contact] =
            Plane::count([attackers & near, defenders & near, defenders & attackers.neighbours()]);
    }

    #[inline(always)]
    fn king_safety<S: Simd, const V: usize>(
        &mut self,
        men: &Men<S, V>,
        attacker_reach: Plane<S, V>,
        king_reach: Plane<S, V>,
    ) {
        let (layout, rules) = (men.game.layout(), men.game.rules());
        // A man is solid if, on both axes, he has beside him a point where no captor can ever stand.
        let barred = !men.load(layout.stops(Kind::Attacker)) & !men.load(layout.hostile(Kind::Defender));
        let mut solid = men.defenders;
        for _ in 0..3 {
            let shields = solid | men.king | barred;
            solid = solid & (shields.east(1) | shields.west(1)) & (shields.north(1) | shields.south(1));
        }
        solid.store(&mut self.solid);

        let sides = men.king.neighbours();
        let border = (!men.load(&layout.board)).only_if(rules.king_strength == KingStrength::Middleweight);
        let against = men.attackers | men.hostile(Kind::King) | border;
        let [closed, in_reach, anchors] =
            Plane::count([sides & against, sides & attacker_reach, sides & solid]);
        let f = &mut self.features;
        [f.defenders_solid, f.attackers_beside_king_lines, f.king_reach_contested] =
            Plane::count([solid, king_reach.neighbours() & men.attackers, king_reach & attacker_reach]);
        let is_strong = layout.king_strong.contains(men.game.king());
        [f.king_closed_1, f.king_closed_2, f.king_closed_3] = [1, 2, 3].map(|sides| (closed >= sides).into());
        f.weak_king_closed = if is_strong { 0 } else { closed };
        f.king_sides_in_reach = in_reach;
        self.circumstances.anchored = is_strong && anchors > 0;
        self.king_in_danger = in_reach > 0 && closed >= if is_strong { 3 } else { 1 };
    }

    /// Counts in a 7x7 window round the king, packed into one word with a byte to a row.
    #[inline(always)]
    fn near_king(&mut self, game: &Tafl) {
        const fn ring(near: u32, far: u32) -> u64 {
            let (mut mask, mut bit) = (0, 0u32);
            while bit < 56 {
                let (rows, columns) = ((bit / 8).abs_diff(3), (bit % 8).abs_diff(3));
                mask |=
                    (((rows == near && columns == far) || (rows == far && columns == near)) as u64) << bit;
                bit += 1;
            }
            mask
        }
        const RINGS: [u64; 6] = [ring(0, 1), ring(1, 1), ring(0, 2), ring(1, 2), ring(2, 2), !ring(0, 0)];
        let king = game.king();
        let mut counts = [[0; 6]; 2];
        for side in [ATTACKERS, DEFENDERS] {
            let mut window = 0;
            for line in 0..7 {
                let row = game.board().pieces(side).row((king.row() + line).wrapping_sub(3));
                window |= u64::from(row << 3 >> king.column() & 0x7f) << (8 * line);
            }
            for (count, ring) in counts[side as usize].iter_mut().zip(RINGS) {
                *count = (window & ring).count_ones() as i16;
            }
        }
        let f = &mut self.features;
        [
            f.attackers_at_0_1,
            f.attackers_at_1_1,
            f.attackers_at_0_2,
            f.attackers_at_1_2,
            f.attackers_at_2_2,
            f.attackers_within_3,
        ] = counts[0];
        [
            f.defenders_at_0_1,
            f.defenders_at_1_1,
            f.defenders_at_0_2,
            f.defenders_at_1_2,
            f.defenders_at_2_2,
            f.defenders_within_3,
        ] = counts[1];
    }
}

/// The pieces as planes.
#[derive(Clone, Copy)]
pub(super) struct Men<'a, S: Simd, const V: usize> {
    pub simd: S,
    pub game: &'a Tafl,
    pub attackers: Plane<S, V>,
    /// Without the king.
    pub defenders: Plane<S, V>,
    pub king: Plane<S, V>,
    /// The empty points that the king may cross.
    pub open: Plane<S, V>,
}

impl<'a, S: Simd, const V: usize> Men<'a, S, V> {
    #[inline(always)]
    pub fn new(simd: S, game: &'a Tafl) -> Self {
        let attackers = Plane::load(simd, game.board().pieces(ATTACKERS));
        let besieged = Plane::load(simd, game.board().pieces(DEFENDERS));
        let king = Plane::around(simd, game.king(), 0);
        let passable =
            Plane::load(simd, &game.layout().board) & !Plane::load(simd, game.layout().walls(Kind::King));
        Men {
            simd,
            game,
            attackers,
            defenders: besieged & !king,
            king,
            open: passable & !(attackers | besieged),
        }
    }

    #[inline(always)]
    pub fn load(&self, points: &Points) -> Plane<S, V> {
        Plane::load(self.simd, points)
    }

    /// The empty points that stand in for a captor of `kind`.
    #[inline(always)]
    pub fn hostile(&self, kind: Kind) -> Plane<S, V> {
        self.load(self.game.layout().hostile(kind)) & !(self.attackers | self.defenders | self.king)
    }
}
