//! Engines of USI and UCCI, and one of XBoard's protocol that never says that it is done.

use serde_json::{Value, json};

use crate::harness::Lab;
use crate::sent::run;

/// Plays a pair between two of an engine that obeys these `case` branches. Gives the endings and what it heard.
fn pair(protocol: &str, variant: &str, keys: &str, cases: &str) -> (Value, String) {
    let lab = Lab::new();
    let heard = lab.path().join("heard");
    let script = format!(
        "while read -r line; do echo \"$line\" >> '{}'; case $line in isready) echo readyok ;; quit) exit ;; {cases} esac; done",
        heard.display()
    );
    lab.write_program("dev", &script);
    let experiment = format!(
        "kind = 'match'\nvariant = '{variant}'\nprogram = '{protocol}:dev'\nmax_games = 2\nopenings.plies = 0\n{keys}"
    );
    (run(&lab, &experiment, &["--threads", "1"])["match"]["endings"].take(), lab.read("heard"))
}

#[test]
fn a_usi_engine_promotes_drops_and_resigns_in_its_own_notation() {
    let cases = "usi) echo usiok ;; *' 1') m=7g7f ;; *7g7f) m=3c3d ;; *3c3d) m=8h2b+ ;; *8h2b+) m=3a2b ;; *3a2b) m='B*4e' ;; \
                 *4e) m=resign ;; go*) echo \"bestmove $m\" ;;";
    let (endings, heard) = pair("usi", "shogi", "clock = '600+2'\nparams.Hash = 8", cases);
    assert_eq!(endings, json!({ "resignation": 2 }));
    for part in [
        "setoption name USI_Hash value 8\nisready\nusinewgame\n",
        "position sfen lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL b - 1\ngo btime 600000 wtime 600000 binc 2000 winc 2000\n",
        " moves 7g7f 3c3d 8h2b+ 3a2b B*4e\n",
        "gameover win",
        "gameover lose",
    ] {
        assert!(heard.contains(part), "{heard}");
    }
}

#[test]
fn a_ucci_engine_counts_ranks_from_zero_and_time_in_seconds() {
    let cases = "ucci) echo 'option hashsize type spin min 0 max 64 default 0'; echo ucciok ;; *h2e2) m=h9g7 ;; position*) m=h2e2 ;; \
                 go*) echo \"bestmove $m\" ;;";
    let (endings, heard) = pair("ucci", "xiangqi", "clock = '600+2'\nmax_plies = 2\nparams.Hash = 8", cases);
    assert_eq!(endings, json!({ "ply-cap": 2 }));
    for part in
        ["setoption hashsize 8\n", " moves h2e2\n", "go time 600 increment 2 opptime 600 oppincrement 2\n"]
    {
        assert!(heard.contains(part), "{heard}");
    }
}

#[test]
fn an_xboard_engine_may_leave_out_done() {
    let cases = "protover*) echo 'feature setboard=1 usermove=1 ping=1' ;; ping*) echo \"pong ${line#ping }\" ;; \
                 new) m=e2e4 ;; usermove*) m=e7e5 ;; go) echo \"move $m\" ;;";
    let (endings, heard) = pair("xboard", "chess", "depth = 4\nmax_plies = 2", cases);
    assert_eq!(endings, json!({ "ply-cap": 2 }));
    assert!(heard.contains("sd 4\n") && heard.matches("protover").count() == 2, "{heard}");
}

#[test]
#[ignore = "needs Debian's fairy-stockfish"]
fn fairy_stockfish_plays_by_usi_and_ucci() {
    for (protocol, variant) in [("usi", "shogi"), ("usi", "minishogi"), ("ucci", "xiangqi")] {
        let experiment = format!(
            "kind = 'match'\nvariant = '{variant}'\nnodes = 300\nmax_games = 2\nmax_plies = 80\nbaseline.engine = 'it'"
        );
        let report = run(
            &Lab::new(),
            &experiment,
            &["--engine", &format!("it={protocol}:/usr/games/fairy-stockfish")],
        );
        assert_eq!((&report["games"], &report["match"]["baseline_faults"]), (&json!(2), &json!({})));
    }
}
