use super::*;

#[test]
fn chess_ends_by_mate_stalemate_repetition_and_the_clock() {
    let chess = builtin("chess");
    claim(&chess, "", "f3 e5 g4 Qh4#", "#b:checkmate");
    claim(&chess, "k7/8/8/2Q5/8/8/8/K7 w - - 0 1", "Qb6", "#draw:stalemate");
    claim(&chess, "", "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1", "#none");
    claim(&chess, "", "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8", "#draw:repetition");
    claim(&chess, "k7/8/1K6/8/8/8/8/7R w - - 99 80", "Rh2", "#draw:move-rule");
    claim(&chess, "k7/8/1K6/8/8/8/8/7R w - - 99 80", "Rh8", "#a:checkmate");
    assert_eq!(count(&*chess.referee(), 4), 197_281);
}

#[test]
fn a_position_with_a_lost_castling_right_is_another() {
    let shuffle = "Ke2 Ke7 Ke1 Ke8 ";
    claim(&builtin("chess"), "", &format!("e4 e5 {}", shuffle.repeat(2)), "#none");
    claim(&builtin("chess"), "", &format!("e4 e5 {}Ke2 Ke7", shuffle.repeat(2)), "#draw:repetition");
}

#[test]
fn perpetual_check_and_chase_lose_in_xiangqi() {
    let xiangqi = builtin("xiangqi");
    claim(
        &xiangqi,
        "4k4/R8/9/9/9/9/9/9/9/3K5 w",
        &"a9a10 e10e9 a10a9 e9e10 ".repeat(2),
        "#b:perpetual-check",
    );
    let chase = "b1a1 a6b6 a1b1 b6a6 ".repeat(2);
    claim(&xiangqi, "4k4/9/9/9/c8/9/9/9/9/1R1K5 w", &chase, "#b:perpetual-chase");
    // A protected cannon is not worth a chariot.
    claim(&xiangqi, "4k4/9/9/9/c7r/9/9/9/9/1R1K5 w", &chase, "#draw:repetition");
    claim(&xiangqi, "4k4/9/9/9/9/9/9/9/9/3K5 w", "", "-d1e1 +d1d2");
    claim(&xiangqi, "3k5/R8/9/9/9/9/9/9/9/4K4 w", "a9b9", "#a:stalemate");
}

#[test]
fn points_decide_janggi_after_bikjang_or_two_passes() {
    let janggi = builtin("janggi");
    claim(&janggi, "", "e2e2 e9e9", "#b:double-pass");
    claim(&janggi, "9/4k4/9/9/9/9/P8/9/3K5/9 w", "d2e2", "+e9e9 +e9d9 -e9e10");
    claim(&janggi, "9/4k4/9/9/9/9/P8/9/3K5/9 w", "d2e2 e9e9", "#a:bikjang");
}

#[test]
fn makruk_counts_an_ending_without_pawns() {
    let makruk = builtin("makruk");
    claim(&makruk, "4k3/8/8/8/8/8/r7/R3K2R w - - 0 50", "a1a2", "~b_-_16_8_50");
    claim(&makruk, "4k3/8/8/8/8/8/R7/4K2R b - 16 15 55", "e8e7", "#none");
    claim(&makruk, "4k3/8/8/8/8/8/R7/4K2R b - 16 15 55", "e8e7 a2a3", "#draw:counting");
    claim(&makruk, "4k2n/8/8/8/8/8/p7/R3K3 w - - 0 50", "a1a2", "~b_-_128_0_50");
}

#[test]
fn a_bare_king_gets_one_reply_in_shatranj() {
    let position = "8/8/3k4/3q4/4Q3/8/8/4K3 w - - 0 1";
    claim(&builtin("shatranj"), position, "e4d5", "#none");
    claim(&builtin("shatranj"), position, "e4d5 d6d7", "#a:bare-king");
    claim(&builtin("shatranj"), position, "e4d5 d6d5", "#none");
    claim(&builtin("chaturanga"), position, "e4d5 d6d7", "#none");
}

#[test]
fn losing_games_are_won_by_having_nothing_or_no_move() {
    claim(&builtin("antichess"), "8/8/8/8/8/1p6/P7/8 w", "", "=1 +a2b3");
    claim(&builtin("antichess"), "8/8/8/8/8/1p6/P7/8 w", "a2b3", "#b:no-pieces");
    let blocked = "8/8/8/p6p/8/p7/P6P/8 w";
    claim(&builtin("antichess"), blocked, "h2h4 a5a4", "#a:stalemate");
    claim(&builtin("suicide"), "8/8/8/7p/8/8/P6P/8 w", "h2h4", "#b:stalemate");
    claim(&builtin("suicide"), "8/8/8/7p/8/7P/7P/8 w", "h3h4", "#b:stalemate");
    claim(&builtin("suicide"), "8/8/8/7p/8/7P/8/8 w", "h3h4", "#draw:stalemate");
}

#[test]
fn a_race_gives_the_second_player_one_move_to_draw_level() {
    let race = builtin("racing-kings");
    claim(&race, "8/k6K/8/8/8/8/8/8 w", "h7h8", "#none");
    claim(&race, "8/k6K/8/8/8/8/8/8 w", "h7h8 a7a8", "#draw:king-home");
    claim(&race, "8/7K/k7/8/8/8/8/8 w", "h7h8", "#a:king-home");
    claim(&race, "8/8/k7/8/8/8/7K/1R6 w", "", "-b1a1 +b1c1");
    let back = builtin("racing-kings-return");
    claim(&back, "8/7K/k7/8/8/8/8/8 w", "h7h8+", "#none ~7+K");
    claim(&back, "8/8/k7/8/8/8/7+K/8 w", "h2h1", "#a:king-home");
}

#[test]
fn a_limit_on_checks_is_counted_in_the_position() {
    let three = changed("chess", "check_limit = 3");
    claim(&three, "", "e4 f6 Qh5+", "~_2+3_");
    claim(&three, "k7/8/8/8/8/8/8/1R5K w - - 1+3 0 1", "Ra1", "#a:check-limit");
}
