//! What the policy looks at: sets of points that a move may leave or land on.

use bismar_tafl::{ATTACKERS, Kind, Points, Tafl};
use fearless_simd::Simd;

use super::eval_info::{EvalInfo, Men};

/// A feature's name and its untuned weights, for leaving it and for landing on it, by attacker, defender and king.
pub(super) const POLICY_FEATURES: [(&str, [[i32; 2]; 3]); 16] = [
    ("king_reach_1", [[0, 70], [0, -20], [0, 0]]),
    ("king_reach_2", [[0, 30], [0, -10], [0, 0]]),
    ("route_in_1", [[0, 120], [0, -40], [0, 200]]),
    ("open_line", [[0, 10], [0, 0], [0, 40]]),
    ("room_1", [[0, 30], [20, 0], [0, 0]]),
    ("room_3", [[0, 20], [0, 0], [0, 0]]),
    ("leak", [[0, 40], [0, 0], [0, 30]]),
    ("beside_king_reach", [[-60, 0], [60, 0], [0, 0]]),
    ("beside_room", [[-30, 0], [0, 0], [0, 0]]),
    // A man there could be taken at once.
    ("hanging", [[130, -130], [150, -150], [0, 0]]),
    ("threatens_a_man", [[0, 60], [0, 60], [0, 30]]),
    ("enemy_strike", [[0, 90], [0, 90], [0, 30]]),
    ("enemy_reach", [[0, 10], [0, 10], [0, 0]]),
    ("beside_friend", [[0, 0], [0, 10], [0, 0]]),
    ("diagonal_to_friend", [[-10, 20], [0, 10], [0, 0]]),
    ("beside_enemy", [[0, 10], [0, 10], [0, 0]]),
];

/// The points of each of the [`POLICY_FEATURES`], for the side to move.
pub(super) type PolicyFeatures = [Points; POLICY_FEATURES.len()];

#[inline(always)]
pub(super) fn find<S: Simd, const WIDE: bool>(
    simd: S,
    game: &Tafl,
    info: &EvalInfo,
    features: &mut PolicyFeatures,
) {
    let men = Men::<S, WIDE>::new(simd, game);
    let side = game.turn();
    let (friends, enemies) = if side == ATTACKERS {
        (men.attackers, men.defenders)
    } else {
        (men.defenders | men.king, men.attackers)
    };
    let (own_reach, enemy_reach) = (men.unpack(&info.reach[side]), men.unpack(&info.reach[!side]));
    let (king_1, king_2) = (men.unpack(&info.king_reach[0]), men.unpack(&info.king_reach[1]));
    let (room_2, open_lines) = (men.unpack(&info.room[1]), men.unpack(&info.open_lines));
    let [anvil_w, anvil_e, anvil_s, anvil_n] = (enemies | men.hostile(Kind::man_of(side))).steps();
    let [hammer_w, hammer_e, hammer_s, hammer_n] = enemy_reach.steps();
    let hanging = anvil_w & hammer_e | anvil_e & hammer_w | anvil_s & hammer_n | anvil_n & hammer_s;
    let planes = [
        king_1,
        king_2,
        king_1 & open_lines,
        open_lines,
        men.unpack(&info.room[0]),
        men.unpack(&info.room[2]),
        room_2 & men.unpack(&info.unguarded_lines),
        (king_1 | men.king).neighbours(),
        room_2.neighbours(),
        hanging,
        enemies.closed_against(own_reach),
        men.unpack(&info.strikes[!side]) & enemy_reach,
        enemy_reach,
        friends.neighbours(),
        friends.diagonal_neighbours(),
        enemies.neighbours(),
    ];
    for (plane, points) in planes.into_iter().zip(features) {
        plane.write(points);
    }
}
