//! The shogi games' rules and switches.

use super::*;

#[test]
fn drops_obey_their_limits() {
    let shogi = builtin("shogi");
    claim(&shogi, "7nk/9/7G1/9/9/9/P8/9/K8[PNL] w", "", "-P@i8 +L@i8 -P@a5 +P@b5 -P@b9 -L@b9 -N@b8 +N@b7");
    claim(&shogi, "4k4/9/4+p4/9/9/9/9/4R4/4K4[] w", "e2e7+", "~4+R4 ~[P]");
    claim(&shogi, "k8/4P4/2N6/9/9/9/5S3/9/4K4[] w", "", "+e8e9+ -e8e9 -c7b9 +c7d9+ -f3f4+");
}

#[test]
fn sennichite_draws_unless_one_side_checked_throughout() {
    let rooks = "h2g2 b8c8 g2h2 c8b8 ";
    claim(&builtin("shogi"), "", &rooks.repeat(2), "#none");
    claim(&builtin("shogi"), "", &rooks.repeat(3), "#draw:repetition");
    claim(
        &builtin("shogi"),
        "4k4/R8/9/9/9/9/9/9/4K4[] w",
        &"a8a9 e9e8 a9a8 e8e9 ".repeat(3),
        "#b:perpetual-check",
    );
    claim(&builtin("minishogi"), "", &"e1e2 a5a4 e2e1 a4a5 ".repeat(3), "#b:repetition");
}

#[test]
fn impasse_is_declared_or_counted() {
    let entered = |hand: &str| format!("K8/RRBB5/GGGGSS3/9/9/9/9/9/8k[{hand}] w");
    claim(&builtin("shogi"), &entered("PP"), "", "#a:impasse");
    claim(&builtin("shogi"), &entered("P"), "", "#none");
    claim(&changed("shogi", "impasse = 'count'"), &entered("P"), "", "#a:impasse");
    claim(&changed("shogi", "impasse = 'count'"), &entered("24p"), "", "#draw:impasse");
}

#[test]
fn sho_shogi_has_two_royals_and_a_bare_king() {
    let sho = builtin("sho-shogi");
    claim(&sho, "k3r4/9/9/9/9/9/9/P7+E/4K4 w", "", "+a2a3");
    claim(&sho, "k3r4/9/9/9/9/9/9/P7+E/4K4 w", "a2a3 e9e1", "#none");
    claim(&sho, "k8/9/9/4p4/4G4/9/9/9/4K4 w", "e5e6", "#a:bare-king");
    claim(&sho, "9/9/4k4/4p4/4G4/9/9/9/4K4 w", "e5e6", "#draw:bare-king");
}

#[test]
fn a_lion_jumps_takes_on_the_way_and_passes() {
    let chu = builtin("chu-shogi");
    claim(&chu, "K@1l k@1a g@12a LN@7g", "", "7g=25");
    claim(&chu, "K@1l k@1a g@12a LN@7g p@7f s@6e", "", "+7g7f +7g7f7g +7g7f6e +7g6e 7g7f=9");
    claim(&chu, "K@1l k@1a g@12a LN@7g p@7f s@6e", "7g7f6e", "~/6N5/12/12/");
    claim(&chu, "K@1l k@1a g@12a G@12l LN@7g", "7g6f7g", "@b ~5N6");
}

#[test]
fn lions_may_not_be_traded() {
    let (chu, facing) = (builtin("chu-shogi"), "K@1l k@1a LN@7g ln@7e");
    claim(&chu, &format!("{facing} g@12a"), "", "+7g7e");
    claim(&chu, &format!("{facing} g@7d p@6f s@8f"), "", "-7g7e -7g6f7e +7g8f7e");
    claim(&chu, &format!("{facing} gb@7f"), "", "-7g7f7e");
    claim(&changed("chu-shogi", "taken_minor_protects = false"), &format!("{facing} gb@7f"), "", "+7g7f7e");
    let both = "K@1l k@1a R@7l ln@7e LN@3g r@3b";
    claim(&chu, both, "7l7e", "-3b3g ~w_7e");
    claim(&chu, both, "7l7e 1a2a 1l2l", "+3b3g");
    claim(&changed("chu-shogi", "lion_trading = 'if-protected'"), both, "7l7e", "+3b3g");
}

#[test]
fn promotion_needs_an_entry_or_a_capture_in_chu() {
    let position = "K@1l k@1a G@7e S@9c p@9b P@11b r@3f";
    claim(&builtin("chu-shogi"), position, "", "+7e7d +7e7d+ +9c9b+ -9c8b+ +11b11a +11b11a+");
    claim(&changed("chu-shogi", "stuck = 'must-promote'"), position, "", "-11b11a +11b11a+");
    claim(&changed("dai-shogi", "stuck = 'stays'"), position, "", "+11b11a -11b11a+");
}

#[test]
fn capture_games_end_with_the_last_royal_or_a_bare_king() {
    let chu = builtin("chu-shogi");
    claim(&chu, "K@1l k@7a R@7l g@12a", "7l7a", "#a:royal-taken");
    claim(&chu, "K@1l k@7a R@7l g@12a +de@2a", "7l7a", "#none");
    claim(&chu, "K@1l k@7a R@12l g@12e", "12l12e", "#a:bare-king");
    claim(&chu, "K@1l k@7a R@6l g@6b", "6l6b", "#none");
    claim(&chu, "K@1l k@7a R@6l g@6b", "6l6b 7a6b", "#draw:bare-king");
    claim(&chu, "K@1l k@7a P@12f g@12e", "12f12e", "#none");
    let shuffle = "7j7k 6c6b 7k7j 6b6c";
    claim(
        &changed("chu-shogi", "repetition = 'illegal'"),
        "K@7j k@6c G@1l g@1a",
        &shuffle[..14],
        "-6b6c +6b6a",
    );
}

#[test]
fn a_fire_demon_burns_and_range_jumps_respect_rank() {
    let tenjiku = builtin("tenjiku-shogi");
    claim(&tenjiku, "K@1p k@1a FI@9j g@8e s@10e p@16a", "9j9f", "~/7(FI)8/ ~p14k/16/16/16/16/");
    claim(&tenjiku, "K@1p k@1a fi@9e R@9m", "9m9f", "~/7(fi)8/16/");
    claim(&tenjiku, "K@1p k@1a WB@9j g@8d p@16a", "9j4e+", "~8g7");
    claim(&tenjiku, "K@1p k@1a WB@9g g@8d p@16a", "9g9e+", "~k/16/16/16/7(+WB)8");
    claim(
        &changed("tenjiku-shogi", "burn_on_promotion = false"),
        "K@1p k@1a WB@9g g@8d p@16a",
        "9g9e+",
        "~8g7",
    );
    let line = "K@1p RG@9m P@9l g@9i bg@9g k@9a";
    claim(&tenjiku, line, "", "+9m9i +9m9g -9m9a -9m9k");
    claim(&changed("tenjiku-shogi", "jump_takes = 'lower-ranks'"), line, "", "+9m9i -9m9g");
    claim(&changed("tenjiku-shogi", "jump_takes = 'all-but-royals'"), "K@1p RG@9m P@9l k@9a", "", "-9m9a");
}

#[test]
fn a_capture_promotes_or_infects_in_maka_dai_dai() {
    let (maka, position) = (builtin("maka-dai-dai-shogi"), "K@1s k@1a R@9m dv@9e G@5j p@5i");
    claim(&maka, position, "9m9e", "~(+DV)");
    claim(&maka, position, "5j5i", "~+G");
    claim(&changed("maka-dai-dai-shogi", "contagion = false"), position, "9m9e", "~+R");
    claim(
        &changed("maka-dai-dai-shogi", "promotion = 'optional-on-capture'"),
        position,
        "",
        "+5j5i +5j5i+ -9m9e+",
    );
    claim(&maka, "K@1s k@1a LD@9m p@9l p@9k p@9j", "", "9m9l=5 9m9k=3 9m9j=1");
}

#[test]
fn an_emperor_takes_only_what_is_unprotected() {
    let position = "+K@10s k@10a g@10b s@3c";
    claim(&builtin("maka-dai-dai-shogi"), position, "", "+10s3c -10s10b -10s10a +10s1a");
    claim(
        &changed("maka-dai-dai-shogi", "emperor_takes = 'all-but-protected-royals'"),
        position,
        "",
        "+10s10b -10s10a",
    );
    claim(&builtin("tai-shogi"), "EM@13y em@13a s@3c", "", "-13y3c +13y13a");
}
