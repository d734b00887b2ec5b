//! The rules of the magazines' games, sentence by sentence, in positions worked out from them.

use super::*;

/// Each line is `variant | keys | position | moves | claims`. Keys are parted by `;`.
pub(super) fn check(table: &str) {
    let fails = |line: &&str| {
        let [id, keys, position, played, claims] = line.split('|').map(str::trim).collect::<Vec<_>>()[..]
        else {
            panic!("{line}")
        };
        std::panic::catch_unwind(|| claim(&changed(id, &keys.replace(';', "\n")), position, played, claims))
            .is_err()
    };
    let failed: Vec<&str> = table.lines().filter(|line| !line.trim().is_empty()).filter(fails).collect();
    assert!(failed.is_empty(), "{}", failed.join("\n"));
}

#[test]
fn pieces() {
    check(
        "
modern-courier | | | | +e1e3 +e1c3 +e1g3 -g1g3
modern-courier | pieces.F.moves = 'F imA' | | | -e1e3 +e1c3
modern-courier | | K@g1 k@a8 r@f8 | | +g1g3 +g1i1 +g1h3 -g1e1 -g1e3
modern-courier | | K@g1 k@a8 r@g8 | | -g1i1
modern-courier | | K@g1 k@a8 | g1g2 a8b8 g2g1 b8a8 | -g1g3
modern-courier | pieces.K.powers = 'king-leap:over' | | | +g1g3
modern-courier | | K@a1 k@a8 P@e7 | e7e8f a8a7 | e8=2
wolf | | K@a1 k@h10 S@b2 P@c3 P@d3 | | +b2b4 +c3c5 -d3d5 +b2a3
wolf | | K@a1 k@h10 S@b3 p@c5 s@a5 | b3b5 | +c5b4
wolf | | K@a1 k@h10 P@b3 s@a5 | b3b5 a5b4 | ~1P6/1s6
wolf | | K@a1 k@h8 P@a9 S@c9 | | a9a10=6 +a9a10+ c9c10=5
hunter-falcon | | K@e1 H@a1 H@h1 k@e8 | | +e1g1 +e1c1
hunter-falcon | | K@e2 Q@d1 H@a1 H@h1 k@e8 | d1h1 | ~H3HQ2
hunter-falcon | | K@a1 H@d4 F@f4 k@a8 | | +d4d8 +d4b2 -d4d1 -d4e5 +f4h6 +f4f1 -f4f8
superpawn | | K@a1 S@d2 k@a8 | | +d2d4 +d2c2 +d2e3 -d2d1
superpawn | | K@a1 S@d2 p@e4 k@a8 | d2d4 e4d3 | ~8/3p4/8
superpawn | | K@a1 S@d2 k@a8 | d2e2 a8b8 | -e2e4
nightrider-parton | | | | -a3a5 +d1b2 +d1f2
nightrider-parton | | K@e1 R@h1 P@a7 k@e6 | | a7=1 +a7a8n +e1g1
leo | | K@a1 M@e4 m@e5 p@d5 k@a8 | | +e4d5 +e4f5 -e4e5
leo | | K@a1 M@e4 p@d5 k@a8 b | | -d5e4
leo | | K@a1 M@e7 P@g7 k@a6 | | e7=7 g7=4
leo | | | | +a1a7 +d1d7 -d1h5
bouncy | | K@h3 B@c1 k@h8 | | +c1a3 +c1f8 +c1h6
bouncy | | K@b2 k@h8 | | +b2b4 +b2d2 -b2b2
bouncy | | K@b2 k@h8 r@c8 r@h3 | | +b2d2
bouncy | bounce_through_check = false | K@b2 k@h8 r@c8 r@h3 | | -b2d2
bouncy | | K@h1 N@c7 k@h8 | | +c7b6 +c7a8
knightrider-bouncy | | K@h1 N@b4 k@h8 p@g6 p@f7 | | +b4d8 +b4b7 +b4c5
knightrider-bouncy | pieces.N.spares = 'N' | K@h1 P@g3 P@f2 N@b4 n@c6 k@h8 p@g6 p@f7 | | -b4c6
billiards | | K@h1 B@c1 p@a3 p@e7 k@h8 | | +c1a3 +c1a3b4 +c1a3d6 -c1a3e7
billiards | | K@h1 B@c1 p@a3 p@g5 k@d7 b | | +d7d6
billiards | | K@h1 N@c7 r@a8 k@h8 | c7a8c7 | ~7k/2N5
billiards | | K@h2 R@d4 n@d8 k@h7 | | -d4d8d5
billiards | bounce_back = true; pieces.R.powers = 'bounce' | K@h2 R@d4 n@d8 k@h7 | | +d4d8d5 +d4d8d1
passion | | K@a1 P@e6 P@c4 k@a8 p@d6 | | +e6e8q +c4c6
passion | | K@a1 P@c4 k@h8 p@d6 | c4c6 | -d6c5
passion | pieces.P.moves = 'fmW fceF fmnD' | K@a1 P@c4 k@h8 p@d6 | c4c6 | +d6c5
emperor-king | | | | +e1a3 -e1a4 -e1e8
emperor-king | | K@e1 R@h1 k@e8 r@a8 | | +e1h1 +e1g1 +e1h7
emperor-king | | K@e1 R@a1 R@h1 k@e8 r@a8 | a1a8 | #a:checkmate
emperor-king | royalty = 'capture' | | e1a4 e8a4 | #b:royal-taken
permuting | | | | +e1:b1 +e1:g1 -e1:c1
permuting | | | e1:b1 a7a6 | +b1:c1 -b1:g1 ~w_kq ~swaps:1,0
permuting | | K@e1 R@a1 Q@b2 k@h7 r@e8 | | +e1:a1 -e1:b2
permuting | | K@e1 R@a1 k@h8 r@a8 | | -e1:a1
chess | pieces.X.powers = 'bouncer:Q' | K@h1 k@h7 X@d4 p@d6 p@d2 | | +d4d2 +d4d6 +d4h4 -d4d3 -d4a4
chess | pieces.X = { moves = 'R', neutral = true } | K@a1 k@h8 X@d4 P@d2 p@d7 | | +d4d7 -d4d2 -d4a4 +d4h4
chess | pieces.X = { moves = 'N', neutral = true } | K@a1 k@h8 X@d4 R@d1 | | +d1d4 +d4e6 -d4b3
chess | pieces.X = '(4,1) pQ' | K@h1 k@h8 X@a1 P@a3 | | +a1e2 +a1b5 +a1a4 +a1a8 -a1a2
",
    );
}

#[test]
fn boards() {
    check(
        "
alice | | | e2e4 | ~4P'3
alice | | K@e1 R@a1 n'@a4 k@e8 | | -a1a4 +a1a8
alice | | K@e1 R'@a4 r@e8 k@h8 | | +a4e4 -a4d4
alice | | K@e1 r@d8 r'@f8 k@h8 | | -e1d1 -e1f1 +e1e2
alice | | K@e1 R@h1 k@a8 | e1g1 | ~5R'K'1
alice | | K@e1 P@e2 p@d4 k@a8 | e2e4 | -d4e3
alice | pieces.P.moves = 'fmW fceF ifmnD' | K@e1 P@e2 p@d4 k@a8 | e2e4 | +d4e3
alice | | | e2e4 d7d6 f1c4 d8d2 c4b5 | #a:checkmate
alice | mate_needs_flight = true | K@a1 R@b1 k@h8 p@g7 p@h7 R'@b2 n@g8 N'@e5 | e5f7 | #draw:stalemate
cylinder | | K@e1 P@a4 p@h5 R@c3 k@e8 | | +a4h5 c3=14
cylinder | | K@e1 P@a2 p@h4 k@e8 | a2a4 | +h4a3
cylinder | | K@e1 R@a1 k@e8 | | -e1g1 -e1a1
cylinder | castling = ['Ke1-g1 Ra1-f1'] | | e3 a6 Bc4 a5 Nf3 a4 | ~w_Qq -e1g1
spherical | | K@e1 R@a1 k@d6 | e1a1 | ~5RK1
spherical | | K@c6 R@a3 P@a4 P@b3 P@h3 k@g6 | | +a3a1 +a3e1 +a3e4
spherical | | K@d5 B@h3 P@g4 P@f4 k@d8 | | +h3f1 +h3a1 +h3h2 +h3g3
spherical | | K@a3 N@b8 k@e3 | | +b8h8 +b8g7
shrinking | | K@a1 k@h8 R@b2 | a1b1 | ~*6k
shrinking | | K@a1 k@h8 P@c6 | a1a2 h8h7 c6c7 h7h6 | c7=0 ~********/2P5
shrinking | shrink_from_move = 2 | K@a1 k@h8 R@b2 | a1b1 | ~7k/8
polgar-superstar | | | | =25 +K@e3 -c3c5
polgar-superstar | | K@c1 k@g13 R@e7 | | e7=4
polgar-superstar | | K@c1 k@c13 B@e7 | | +e7g9 +e7c5 -e7e9 e7=8
polgar-superstar | | K@c1 k@c13 N@e7 | | +e7f12 +e7g11 +e7h8 e7=12
polgar-superstar | | K@c1 k@c13 P@d4 P@f10 p@e5 | | +d4d8 +d4e5 f10=4
polgar-superstar | | K@c1 k@g13 P@d4 p@e5 | d4e5 g13g11 | -e5e9
polgar-superstar | pieces.P.first_move_from = 'c3 d4 e5 f4 g3' | K@c1 k@g13 P@d4 p@e5 | d4e5 g13g11 | +e5e9
de-vasa | | | | +e3e5 +e3g5 +e3f4 +e3e4 e3=4
de-vasa | | K@a1 k@a9 P@e5 p@d6 p@g6 p@f7 | | +e5d6 +e5g6 -e5f7
de-vasa | | K@b1 k@a9 N@e5 | | e5=12 +e5h6 +e5d7
de-vasa | | K@f1 R@a1 R@i1 k@d9 | f1c1 | ~2KR4R
de-vasa | | K@a1 k@a9 P@e3 p@d5 | e3e5 | +d5e4 +d5d4 +d5c4 d5=3
de-vasa | | K@a1 k@a9 P@e3 p@g5 | e3e5 | +g5e4
sphinx | | K@a1 k@l12 R@b2 P@b10 | | +b2d2 -b2e2 +b2f2 +b2j2 +b2b6 -b2b10
sphinx | | K@a1 k@l12 C@b2 | | +b2c4 +b2j10 -b2c5
sphinx | | K@a1 k@l12 P@b4 P@c11 p@f8 | | -b4b5 +b4b8 +b4f8 +c11c12q
nam-dinh | | K@a1 M@b2 m@c3 M@b1 m@d1 k@e5 | | +a1c3 -a1c1 -b1d1 -b1c2 +b2c1
nam-dinh | | K@e1 M@a1 M@a2 k@a3 m@e5 | | -a1a3
nam-dinh-printed | | | d2c3 c5e3 e1d2 | #a:checkmate
biplace | | | | +a1a2 +a1a6 +a1a7 +g1e2
biplace | | | g1e2 a7a6 | +Pe2e4 +Ne2g3 -d1e2 +d1h5 ~P&N
biplace | | K@a1 N@d4 B@d4 r@d8 k@h8 b | d8d4 | ~3r4/8/8/K7
biplace | | K@a1 P@e2 N@e3 k@h8 | | +e2e3 +e2e4
",
    );
}

#[test]
fn filters() {
    check(
        "
grid | | K@a1 k@b2 R@c3 | | -c3c4 +c3c5 a1=0
grid | | K@e1 R@a1 q@f1 k@e8 | | -e1c1
grid-displaced | | K@a1 k@h8 R@b2 | | -b2b3 +b2b1 +a1a2
bichrome | | K@a1 B@c3 P@e2 k@h8 r@a7 | | c3=0 +e2e3 -e2e4 -a1b2
bichrome | bichrome = 'moves' | K@a1 P@e2 k@h8 r@a7 | | -e2e3
bicolour | | K@e1 R@a2 k@e8 | | -a2a1 -a2e2 -e1d2 +a2a3
bicolour | self_check = 'checks-and-takes' | K@e1 N@e2 k@e8 | | +e1e2
patrol | | K@a1 R@d4 n@d7 k@h8 | | -d4d7
patrol | | K@c3 R@d4 n@d7 k@h8 | | +d4d7
madrasi | | K@a1 R@d4 r@d7 k@h4 | | d4=0
madrasi | | K@e1 R@h1 r@h8 k@a8 | | +e1g1
madrasi-ri | | K@e4 k@e6 P@a2 p@a7 | e4e5 | e6=0
no-retreat | | K@a1 R@d4 k@d2 | | -d4d3 +d4c4 +d4d5
no-retreat | | K@a1 P@d7 k@d4 | d7d8r d4c4 | +d8d2
no-retreat | | K@a1 P@d7 k@d4 | d7d8r d4c4 d8d7 c4b4 | -d7d2
u-chess | | | | -g1f3 -a2a3 +e2e4 +d2d3 =4
u-chess | | K@a1 R@d1 R@h4 p@d4 k@h8 b | h8g8 | -d1d4 -h4d4
u-chess | | K@c1 P@b7 r@a8 k@h5 | | -b7a8q +b7b8q
u-chess | | K@a1 R@d1 R@h4 k@d4 | | #none
maximummer | | | e2e3 | =4 +g8f6
double-maximummer | | K@e1 R@a1 P@a2 k@e8 | | =1 +e1c1
rettah | | K@a1 r@a8 B@e4 k@h7 | | =1 +e4a8
rettah | | K@a1 r@a8 P@e3 k@g6 | | =1 +a1a8
rettah | | K@a1 k@h8 | a1h8 | #a:royal-taken
rettah | | | | -e2e4 +e1f3
",
    );
}

#[test]
fn capture_effects() {
    check(
        "
frankfurter | | K@a1 q@b2 k@h7 | a1b2 h7h6 | ~Q! +b2b8
frankfurter | | K@a1 P@b7 r@a8 k@h6 | | +b7a8 -b7a8q
frankfurter | | P!@e7 k@a1 | e7e8n | ~N!
frankfurter | | P!@e2 p@d4 k@h8 | | -e2e4
protean | | K@a1 R@d1 p@d5 k@h8 | d1d5 h8h7 | +d5d4 -d5d6
circe | | K@a1 R@d1 n@d5 k@h7 | d1d5 | ~6n1/7k
circe | | K@a1 R@d1 p@d5 n@d7 k@h7 | d1d5 | ~8/3n3k/8/3R4
circe | | K@h1 B@b1 r@e4 k@c8 | | +b1e4
circe | | K@a1 B@b1 r@e4 k@c7 | | -b1e4
circe | | K@e1 R@e3 k@e8 r@e5 w - | e3e5 e8d8 | ~3k3r
circe | | K@a1 R@c5 r@e5 k@e8 w - unmoved:e8 | c5c3 e5d5 c3c4 d5d4 c4d4 | ~_b_k_ +e8g8
circe-ri | | K@a1 R@d1 k@d5 | d1d5 | ~4k3/8/8/3R4 #none
circe-ri | | K@a1 R@d1 k@e8 r@h8 b k | e8d7 d1d7 | ~4k2r/3R4 +e8g8
circe-ri | | K@a1 R@d1 k@c5 n@e8 b | | -c5d5
circe-chameleon | | K@a1 R@d1 n@d5 k@h7 | d1d5 | ~2b5/7k
circe-mutant | | K@a1 N@c3 q@d5 k@h7 | c3d5 | ~6n1/7k
circe-mutant | | K@a1 r@b2 k@h7 | a1b2 | ~7r/7k
circe-malefique | | K@a1 R@d1 p@d5 k@h7 | d1d5 | ~3p4/K7
circe-hydra | | K@h3 P@a7 k@h6 | a7a8n | ~1N6_b
circe-martian | | K@h3 R@d4 n@a7 n@d7 k@h6 | | +d4a7 -d4d7 +d4d6
circe-martian | | K@h3 R@d4 N@a1 n@a7 k@h6 | | -d4a7
anti-circe | | K@h3 R@d4 n@d7 k@h6 | d4d7 | ~/7R_b
anti-circe | | K@h3 R@d4 N@h1 n@d7 k@h6 | | -d4d7
anti-circe | | K@h3 P@b7 n@a8 N@d1 k@h6 | | -b7a8q +b7a8r
anti-circe | | K@h3 Q@d4 n@d1 k@h6 | | +d4d1
anti-circe | capture_on_home = false | K@h3 Q@d4 n@d1 k@h6 | | -d4d1
rifle | | K@e1 R@h1 n@h5 k@a8 | h1h5 a8a7 | ~4K2R +e1g1
rifle | | K@a1 P@b7 n@a8 k@h6 | | +b7a8 -b7a8q
rifle | | K@a1 q@a2 r@a8 k@h8 | | -a1a2
rifle | | K@a1 q@b2 r@b8 k@h7 | | +a1b2
rifle | must_capture = 'always' | K@e1 R@h1 n@h5 k@a8 | | =1
putback | | K@a1 N@c3 p@d5 k@h8 | | -c3d5 +c3d5@c3 -c3d5@c8 -c3d5@b2 c3d5=46
putback | | K@a1 N@c3 b@d5 k@h8 | | +c3d5@h1 -c3d5@g1
putback | pieces.B.keeps_colour = false | K@a1 N@c3 b@d5 k@h8 | | +c3d5@g1
degraded | | K@a1 N@c3 q@d5 p@b5 k@h8 | | +c3b5 c3b5=1
degraded | | K@a1 N@c3 q@d5 k@h8 | c3d5@h5 | ~3N3r
all-mate | | K@a1 R@d1 n@d5 k@h8 | | -d1d5
all-mate | | K@a1 R@d1 p@h5 P@h4 k@a8 | d1d5 | ~/3R4/7P
all-mate | | K@g6 R@a1 k@g8 | a1a8 | #a:royal-taken
all-mate | | K@a1 P@c2 r@a8 k@h8 | | +c2c3
all-mate | | K@a1 P@h2 r@a8 r@b8 k@h7 | | -h2h3
all-mate | capture = 'mate-in-order' | K@a1 R@d1 p@h5 P@h4 k@a8 | d1d5 | @a =1 +xh5
partonic | | | | -a1a2 +a2a6 +b2a4 -a2a7
partonic | | K@a1 R@d1 n@e4 b@f4 P@g4 k@h8 | d1d4 | ~3R2P1
partonic | | K@a1 R@d1 n@c4 b@f4 P@e4 k@h8 | d1d4 | ~3RP3
partonic | | K@a1 R@d1 k@e4 P@g4 | d1d4 | #none
partonic | capture = 'flank-with-gaps' | K@a1 R@d1 k@e4 P@g4 | d1d4 | #a:royal-taken
partonic | | K@a8 k@h1 | a8a8 h1h1 | #draw:double-pass
hostage | | K@a1 R@d1 n@d5 k@h8 | d1d5 | ~prison:n
hostage | | K@a1 k@h8 prison:Nrp | | +R:N@e4 -P:N@e4
hostage | | K@a1 k@h8 prison:Nr | R:N@e4 | ~[r] +R@c3
hostage | | 7k/8/8/8/8/8/8/K7[P] w | | -P@c1 -P@c8 +P@c2
hostage | | K@a1 P@c7 k@d8 | | c7=0
hostage | | K@a1 P@c7 k@h5 prison:R | c7c8r | ~prison:P
hostage | | K@a1 P@c7 N@h5 r@h8 k@d8 b | | -h8h5
hostage | | 4k3/8/8/8/8/8/8/4K3[R] w - - 0 1 unmoved:e1 | R@h1 e8d8 | +e1g1
",
    );
}

#[test]
fn turns() {
    check(
        "
progressive-scottish | | | e4 e5 | @b
progressive-scottish | | | e4 e5 f6 Qh5+ | @b
progressive-scottish | | | e4 e5 f6 Qh5+ g6 a6 b6 | @b
progressive-scottish | | | e4 d5 d4 c4 a3 a4 | +d4c3
progressive-scottish | | | e4 d5 d4 c4 a3 a4 h6 | -d4c3
progressive-scottish | | K@f7 B@e4 P@a2 p@a4 k@h8 b - - 0 1 | a4a3 | #draw:stalemate
progressive-scottish | | K@a1 k@h8 w - - 9 1 quiet:9 | a1a2 | #draw:move-rule
progressive-italian | | | e4 e5 f6 | -d1h5
progressive-italian | | | e4 e5 f6 a3 a4 | +d1h5
progressive-english | | | e4 e5 | e5=0
progressive-english | | K@a1 k@h8 b - - 0 1 | h8h7 | @b +h7h6
progressive-english | all_moved = 'catch-up' | K@a1 k@h8 p@c7 b - - 0 2 | h8h7 c7c6 h7h6 | =1 +c6c5
progressive-twice | | | e4 e5 a6 Nf3 Nd4 | d4=0
progressive-twice | | K@a1 k@h8 w - - 0 2 | a1a2 a2a3 | @b
marseillais | | | e4 | @a
marseillais | | | e4 d4 | @b
marseillais | | K@a1 k@h8 p@b4 p@g4 P@a2 P@h2 | a2a4 h2h4 b4a3 | +g4h3
marseillais | stuck_in_turn = 'ends-turn' | K@f7 B@e4 P@a2 p@a4 k@h8 b | a4a3 | @a #none
marseillais-balanced | | | e4 e5 | @b
double-move | | | e4 f6 a6 Qh5 Qxe8 | #a:royal-taken
double-move | | K@e1 R@h1 r@f8 r@e7 k@a8 | | +e1g1
equidistant | | | a3 e4 | +e7e5 +g8f6 -e7e6
equidistant | equidistant = 'euclidean' | | a3 e4 | +e7e5 -g8f6
equidistant | | | e4 Ba6 | +e7e6 @b
equidistant | equidistant_forfeit = true | | e4 Ba6 e6 | @a
sputnik | | K@a1 N@d5 N@b1 k@h7 | d5c7 | @a c7=0 +b1c3
sputnik | | K@a1 N@d5 k@h7 | d5f6 | @b
sputnik | | K@a1 N@d5 N@c3 k@h7 | c3b5 | @b
007 | | | | @b
007 | | | e4 | @a
007 | | | e4 d5 | @a -e4d5
007 | | | e4 d5 a3 a6 e5 | @b a6=0
007 | | K@a1 k@h8 w - - 0 1 turn:2 | a1a2 h8h7 | +a2a3
007 | | K@a1 P@c7 k@h5 | c7c8 | @a =4 +c7c8n
007 | | K@a1 P@c7 k@h5 | c7c8n | ~2N5
007 | promotion_picker = 'chooser' | K@a1 P@c7 k@h5 | | c7=4
007 | turn_lengths = [3]; first_chooser = 'a'; moves_per_man = 0 | | e4 d5 | @a +e4d5
refusal | | | e2e4 | @b =2 +accept +refuse
refusal | | | e2e4 refuse | @a =19 -e2e4
refusal | | | e2e4 refuse d2d4 | @b ~3P4
refusal | | K@a1 r@b8 k@h8 | a1a2 | ~K7/8_b
refusal | offers = 'refusal-of-all' | K@a1 r@b8 k@h8 | a1a2 refuse | #draw:stalemate
compromise | | | e2e4 d2d4 | @b =2 +e2e4 +d2d4
compromise | | | e2e4 d2d4 e2e4 | @b ~4P3
",
    );
}

#[test]
fn goals_and_placement() {
    check(
        "
circuits | | | N@a1 N@h8 N@a8 | =61
circuits | | | N@a1 N@h8 N@a8 N@h1 h8g6 | ~N6* +a1b3 -g6h8
circuits | | 8/8/8/8/8/1*6/2*5/N7[] w | | #b:stalemate
circuits | pieces.N.neutral = false | | N@a1 N@h8 N@a8 N@h1 | h8=0
rugby | | B@d4 A@b2 A@f6 d@h8 | | +d4:b2 -d4:f6
rugby | | B@d7 d@h8 | d7d8 | #a:king-home
rugby | | B@d4 A@a1 d@d5 | | -d4d5
rugby | | B@d4 A@a1 d@d5 b | d5d4 | #b:royal-taken
rugby | | | d1d2 e8e7 d2d1 e7e8 d1d2 e8e7 d2d1 e7e8 | #b:repetition
rex-multiplex | | K@a1 P@c7 k@h5 | | +c7c8k
rex-multiplex | | K@a1 K@h1 r@a8 k@e5 | | -h1h2 +a1b1
rex-multiplex | | K@g6 R@a1 k@g8 k@d3 | | -a1a8
rex-multiplex | | K@g6 R@a1 k@g8 | a1a8 | #a:checkmate
reserves | | | | +Q@d1 -Q@d3 +e2e4
reserves | | 4k3/8/8/8/8/8/8/r3K3[B] w | | +B@c1 -B@f1
free | | | B@a1 B@a8 | +B@c1 -e2e4
placement | | | B@a1 B@a8 | -B@c1 +B@b1
placement | | | K@e1 K@d8 R@h1 | ~b_K_
pole | | | O@e6 | +O@e3 -e7e5
pole | | K@a1 O@d4 r@d8 k@h8 b | | -d8d4 -d8d3
pole | | 7k/8/8/8/8/8/8/r3K3[O] w | | +O@c1
",
    );
}

#[test]
fn combinations() {
    check(
        "
cylinder-losing | | P@a4 p@h5 R@c1 | | =1 +a4h5
losing-hunter-falcon | | K@e1 H@h1 p@a7 | | -e1g1
losing-hunter-falcon | | K@a1 H@d4 p@d7 | | =1 +d4d7
losing-hunter-falcon | | P@a7 p@h5 | | a7=5 +a7a8k +a7a8h
free-cylinder | | | | +B@a1 -e2e4
free-cylinder | | K@e1 P@a4 p@h5 k@e8 | | +a4h5
progressive-putback | | K@a1 N@c3 p@d5 k@h8 w - - 0 2 | c3d5@f6 | @a +d5f6@d5
u-grid | | K@d4 R@a1 R@h5 k@d8 | | +h5h2 -a1a2
u-chess | | K@d4 R@a1 R@h5 k@d8 | | -h5h2
circe-malefique-madrasi | | K@c3 R@a4 B@g3 r@d6 k@h8 | g3d6 h8h7 | a4=0
circe-hydra-rex-multiplex | | K@h3 P@a7 k@h6 | a7a8k | ~/4K3_b
double-maximummer-circe | | K@h2 B@a1 n@h8 k@c8 | | =1
double-maximummer-circe | | K@h2 B@a1 n@h8 k@c8 | a1h8 | ~1nk4B
",
    );
}

#[test]
fn readings_that_only_change_pieces_or_arrays() {
    check(
        "
wolf | | K@a1 k@h10 P@b2 | b2b3 h10h9 | +b3b5
wolf | pieces.P = { first_move_from = false, home = '*2 b3' } | K@a1 k@h10 P@b2 | b2b3 h10h9 | -b3b5
wolf | pieces.P = { first_move_from = false, home = '*2 b3' } | K@a1 k@h10 P@b3 | | +b3b5
wolf | pieces.'+P'.moves = 'QN' | K@a1 k@h9 +P@c1 | | +c1d3 -c1e5
hunter-falcon | pieces = { R = 'R', B = 'B', P = { promotes_to = 'Q N H F R B' } } | K@a1 P@a7 k@h5 | | a7=6
superpawn | pieces.S.moves = 'fsW fF' | | | -d2d4 +c2c4
nightrider-parton | castling = [] | K@e1 R@h1 k@e8 | | -e1g1
emperor-king | castling = [] | K@e1 R@h1 k@e8 r@a8 | | -e1h1
de-vasa | pieces.P.moves = 'fmW fceF ifmnD' | K@a1 k@a9 P@e5 p@f7 | | +e5f7
sphinx | pieces.K.region = 'e1-h4 e9-h12' | K@f2 k@f11 | | +f2f3 -f2b2 -f2f6
nam-dinh | pieces.K.hurdles = 'any' | K@a1 m@b2 m@c3 k@e5 | | +a1c3
nam-dinh | checks = false | K@a1 M@b1 k@c3 | | -b1b2 +b1c1
u-chess | royalty = 'capture' | K@a1 r@b8 k@h8 | | +a1b1
circe | castling_after_return = false | K@a1 R@c5 r@e5 k@e8 w - | c5c3 e5d5 c3c4 d5d4 c4d4 | -e8g8
progressive-english | pieces.P.moves = 'fmW fceF ifmnD' | K@a1 k@h8 P@c2 p@d4 | c2c4 | +d4c3
progressive-english | | K@a1 k@h8 P@c2 p@d4 | c2c4 | -d4c3
equidistant | turn_lengths = [1, 2] | | e4 | @b +e7e5 -e7e6
circuits | pieces.R = { moves = 'mR', neutral = true } | 8/8/8/8/8/*7/8/R6N[] w | | +a1a2 -a1a4 -a1h1
",
    );
}

#[test]
fn every_reading_in_the_manual_makes_another_game() {
    let page = std::fs::read_to_string(bismar_test_support::repository().join("docs/games.md")).unwrap();
    let (_, readings) = page.split_once("## Other readings").unwrap();
    let rows: Vec<&str> = readings.lines().filter(|line| line.starts_with("| `")).collect();
    assert!(rows.len() > 40);
    for row in rows {
        let quoted: Vec<&str> = row.split('`').skip(1).step_by(2).collect();
        let other = changed(quoted[0], &quoted[1..].join("\n"));
        assert_ne!(other.definition(), builtin(quoted[0]).definition(), "{row}");
    }
}
