//! The features of a position and of a move, with the names that their weights have in a file.

use bismar_game::BySide;

macro_rules! features {
    ($(#[$doc:meta])* $name:ident { $($(#[$note:meta])* $feature:ident = $text:literal,)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) enum $name {
            $($(#[$note])* $feature,)+
        }

        impl $name {
            pub const NAMES: &[&str] = &[$($text,)+];
        }
    };
}

features! {
    /// What each kind has a weight for.
    OfKind {
        Value = "value",
        Hand = "hand",
        Advance = "advance",
        Centre = "centre",
        /// Nearness to the promotion zone.
        Promotion = "promotion",
        Goal = "goal",
        /// Nearness to the enemy's royal piece: by the step, and again from close by.
        Approach = "approach",
        NearEnemy = "near_enemy",
        NearOwn = "near_own",
        // Only small games have the rest.
        Mobility = "mobility",
        /// Routes to the squares around the enemy's royal piece.
        Pressure = "pressure",
        /// Attacks on a more valuable piece.
        Threat = "threat",
        PawnThreat = "pawn_threat",
        Pair = "pair",
        OpenFile = "open_file",
        /// Moves to where no cheaper piece can take it, nor any piece for nothing; and having one such move at most.
        SafeMobility = "safe_mobility",
        Trapped = "trapped",
        /// Attacks on the squares around its own royal piece.
        Cover = "cover",
        /// It is attacked, it is unprotected, or both.
        Attacked = "attacked",
        Loose = "loose",
        Hanging = "hanging",
        /// A pawn protects it in the enemy's half.
        Outpost = "outpost",
        /// It can give check from a safe square: by a move, and by a drop.
        SafeCheck = "safe_check",
        DropCheck = "drop_check",
    }
}

features! {
    OfSide {
        Tempo = "tempo",
        MovesLeft = "moves_left",
        Royals = "royals",
        ChecksGiven = "checks_given",
        /// Against a side that has little left: its king's distance from the centre and nearness to a corner in which
        /// it can be mated, and its distance from the other king.
        Cornered = "cornered",
        Cornering = "cornering",
        /// And its king's safe steps, with the room that a bare one has.
        Roaming = "roaming",
        /// The empty squares in line with the royal piece, and those times the enemy's pieces in hand.
        Exposure = "exposure",
        ExposureToDrops = "exposure_to_drops",
        Guards = "guards",
        Shield = "shield",
        /// The pieces that bear on the enemy's royal piece, squared, and times the pieces in hand.
        Siege = "siege",
        SiegeWithDrops = "siege_with_drops",
        /// The side to move can take a more valuable piece.
        Opportunity = "opportunity",
        /// The squares around the enemy's royal piece that are attacked, and that only it protects; and those times
        /// the pieces in hand.
        Weak = "weak",
        WeakToDrops = "weak_to_drops",
        /// The besiegers, weak squares and safe checks together, squared.
        Danger = "danger",
        /// The side to move has a safe check.
        CheckToGive = "check_to_give",
        /// The royal piece's safe steps, and having none.
        Flights = "flights",
        Boxed = "boxed",
        /// The squares in the enemy's half that only this side attacks.
        Space = "space",
        /// The side to move has two pieces to save.
        Forked = "forked",
        Doubled = "doubled",
        Isolated = "isolated",
        Supported = "supported",
        Phalanx = "phalanx",
        /// The rest are times a passed pawn's nearness to promotion.
        Passed = "passed",
        PassedBlocked = "passed_blocked",
        PassedOwnKing = "passed_own_king",
        PassedEnemyKing = "passed_enemy_king",
        /// The square ahead of it is empty and not attacked, and is protected.
        PassedFree = "passed_free",
        PassedEscorted = "passed_escorted",
        // The rest each belong to one mechanism.
        /// The pieces beside the royal one that the enemy could take, and so blow it up.
        Fuses = "fuses",
        /// The pieces in hand for which no gate is left.
        Ungated = "ungated",
        /// The pieces beside an empty square, from which they may be turned.
        Frontier = "frontier",
        /// The rows, lines and blocks that lack so many pieces, and one that the side to move may complete.
        LacksOne = "lacks_one",
        LacksTwo = "lacks_two",
        LacksThree = "lacks_three",
        ConnectionToMake = "connection_to_make",
        /// How few empty squares a chain must still cross.
        ChainNearness = "chain_nearness",
    }
}

/// The counts of one side's that the network sees too.
#[derive(Clone, Copy)]
pub(super) enum Total {
    SafeMobility,
    Pressure,
    Weak,
    SafeChecks,
    Flights,
    Endangered,
    Space,
    Exposure,
}

pub(super) const TOTALS: [&str; 8] =
    ["safe_mobility", "pressure", "weak", "safe_checks", "flights", "endangered", "space", "exposure"];

pub(super) type Totals = BySide<[i16; TOTALS.len()]>;

features! {
    /// What the policy has a weight for, besides where a move begins and ends.
    OfMove {
        Any = "move",
        Drop = "drop",
        Promotion = "promotion",
        Capture = "capture",
        Check = "check",
        // In a large game all kinds share the rest.
        /// What it gains in the evaluation's tables, in tens of points.
        Gain = "gain",
        /// The piece has just moved, or lands within two squares of the one that has.
        Again = "again",
        Reply = "reply",
        /// Within one and two squares of its own royal piece, and within two of the enemy's.
        FromBesideOwn = "from_beside_own",
        FromNearOwn = "from_near_own",
        FromNearEnemy = "from_near_enemy",
        ToBesideOwn = "to_beside_own",
        ToNearOwn = "to_near_own",
        // Only small games have the rest.
        /// A cheaper piece attacks it; any piece does; none protects it; or both of the last.
        FromHarried = "from_harried",
        FromAttacked = "from_attacked",
        FromLoose = "from_loose",
        FromHanging = "from_hanging",
        ToHarried = "to_harried",
        ToAttacked = "to_attacked",
        ToLoose = "to_loose",
        ToHanging = "to_hanging",
        // The rest are only for a move to a safe square.
        SafeCheck = "safe_check",
        /// It then attacks a more valuable piece, or a loose one, or protects one that hangs.
        Threat = "threat",
        ThreatOnLoose = "threat_on_loose",
        Rescue = "rescue",
        /// How many more squares it then attacks around the enemy's royal piece, and in all.
        Pressure = "pressure",
        Mobility = "mobility",
    }
}

/// The board's ranks and files, from each edge to the middle, are grouped into so many.
pub(super) const RANKS: usize = 8;
pub(super) const FILES: usize = 4;
pub(super) const FROM: usize = OfMove::NAMES.len();
pub(super) const TO: usize = FROM + RANKS + FILES;
/// By the offset from the enemy's royal piece: three files, and five ranks.
pub(super) const AT_ENEMY: usize = TO + RANKS + FILES;
pub(super) const POLICY_FEATURES: usize = AT_ENEMY + 15;
pub(super) const OF_LARGE_GAMES: usize = OfMove::Gain as usize;

pub(super) fn policy_names() -> Vec<String> {
    let mut names: Vec<String> = OfMove::NAMES.iter().map(|&name| name.to_owned()).collect();
    for end in ["from", "to"] {
        names.extend((1..=RANKS).map(|rank| format!("{end}_rank_{rank}")));
        names.extend((1..=FILES).map(|file| format!("{end}_file_{file}")));
    }
    for ranks in ["s2", "s1", "n0", "n1", "n2"] {
        names.extend((0..3).map(|files| format!("enemy_{files}_{ranks}")));
    }
    names
}
