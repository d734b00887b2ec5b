use super::{Otn, simplified};
use crate::rules::{Encirclement, Goal, KingArms, KingStrength, Repetition, Shieldwall};
use crate::text::board_text;
use crate::{ATTACKERS, Kind, Kinds, Layout, Points, Rules};

const EVERYONE: &str = "tcnkmgTCNKMG";

/// A key, its value, and the value that may be left out.
type Entry = (&'static str, String, &'static str);

/// The string that comes nearest to these rules. Read it back to see what it has lost.
pub fn rules_text(otn: &Otn) -> String {
    let layout = Layout::new(&simplified(&otn.rules), otn.position.size);
    let name = otn.name.iter().flat_map(|name| name.chars());
    let name =
        name.map(|mark| if mark.is_ascii_alphanumeric() || "-.()".contains(mark) { mark } else { '_' });
    let mut entries = vec![
        ("dim", layout.size.to_string(), ""),
        ("name", name.collect(), ""),
        ("atkf", flag(otn.position.turn == ATTACKERS), "y"),
    ];
    entries
        .extend([general(&layout.rules), corners(&layout), throne(&layout.rules), camps(&layout)].concat());
    entries.push(("start", board_text(&otn.position), ""));
    let written = entries.iter().filter(|(_, value, default)| value != default);
    written.map(|(key, value, _)| format!("{key}:{value}")).collect::<Vec<_>>().join(" ")
}

/// The notation can say this, but OpenTafl itself then treats the point as not hostile.
pub fn is_hostile_to_king_alone(hostile_to: Kinds) -> bool {
    hostile_to.contains(Kind::King) && !hostile_to.contains(Kind::Defender)
}

fn general(rules: &Rules) -> Vec<Entry> {
    let repetition = match rules.repetition {
        _ if rules.repetition_count > 3 => "i",
        Repetition::Ignored => "i",
        Repetition::Draw => "d",
        Repetition::RepeaterWins => "l",
        _ => "w",
    };
    let arms = match rules.king_arms {
        KingArms::Armed => "y",
        KingArms::Unarmed => "n",
        KingArms::Hammer => "h",
        KingArms::Anvil => "a",
    };
    let strength = match rules.king_strength {
        KingStrength::Strong => "s",
        KingStrength::Middleweight => "m",
        KingStrength::StrongNearThrone | KingStrength::StrongOnThrone => "c",
        KingStrength::Weak => "w",
    };
    let shieldwall = match rules.shieldwall {
        Shieldwall::Off => "n",
        Shieldwall::On => "w",
        Shieldwall::Corners => "s",
    };
    vec![
        ("esc", if rules.goal == Goal::Edge { "e" } else { "c" }.to_owned(), "c"),
        ("surf", flag(rules.encirclement != Encirclement::Off), "y"),
        ("tfr", repetition.to_owned(), "d"),
        ("ka", arms.to_owned(), "y"),
        ("ks", strength.to_owned(), "s"),
        ("spd", ranges(rules), "-1"),
        ("sw", shieldwall.to_owned(), "n"),
        ("swf", flag(rules.shieldwall_flank), "y"),
        ("efe", flag(rules.exit_fort), "n"),
        ("linc", flag(rules.linnaean_capture), "n"),
    ]
}

fn ranges(rules: &Rules) -> String {
    let [attacker, defender, king] = Kind::ALL.map(|kind| match rules.range(kind) {
        0 => "-1".to_owned(),
        points => points.to_string(),
    });
    if attacker == defender && defender == king {
        return attacker;
    }
    let (attackers, defenders) = ([attacker.as_str(); 4].join(","), [defender.as_str(); 3].join(","));
    format!("{attackers},{defenders},{king}")
}

fn corners(layout: &Layout) -> Vec<Entry> {
    let rules = &layout.rules;
    if rules.goal == Goal::Edge && rules.corner_stop == Kinds::ALL && rules.corners_hostile_to == Kinds::NONE
    {
        return vec![("cor", String::new(), "default")];
    }
    let points = if rules.goal == Goal::CornerBlock { list(&layout.corners) } else { "default".to_owned() };
    vec![
        ("cor", points, "default"),
        ("corh", hostility(rules.corners_hostile_to), EVERYONE),
        ("corp", pieces(rules.corner_stop), "K"),
        ("cors", pieces(rules.corner_stop), "K"),
    ]
}

fn throne(rules: &Rules) -> Vec<Entry> {
    let is_anvil = matches!(rules.king_arms, KingArms::Armed | KingArms::Anvil);
    let mut occupied = Vec::from(rules.occupied_throne_hostile_to);
    occupied.extend(is_anvil.then_some(Kind::Attacker));
    vec![
        ("cenh", hostility(occupied.into()), "tcnkmg"),
        ("cenhe", hostility(rules.empty_throne_hostile_to), EVERYONE),
        ("cenp", pieces(rules.throne_cross), EVERYONE),
        ("cens", pieces(rules.throne_stop), "K"),
    ]
}

fn camps(layout: &Layout) -> Vec<Entry> {
    if layout.camps.is_nothing() {
        return Vec::new();
    }
    vec![
        ("afor", list(&layout.camps), ""),
        ("aforh", hostility(layout.rules.camps_hostile_to), "TCNKMG"),
        ("aforp", "tcnkmg".to_owned(), EVERYONE),
        ("afors", "tcnkmg".to_owned(), EVERYONE),
        ("aforre", String::new(), EVERYONE),
    ]
}

fn flag(is_on: bool) -> String {
    if is_on { "y" } else { "n" }.to_owned()
}

fn list(points: &Points) -> String {
    points.iter().map(|point| format!("{point},")).collect()
}

/// The extra pieces go with the men of their side.
fn pieces(kinds: Kinds) -> String {
    let kind = |mark: char| match mark {
        'K' => Kind::King,
        'A'..='Z' => Kind::Defender,
        _ => Kind::Attacker,
    };
    EVERYONE.chars().filter(|&mark| kinds.contains(kind(mark))).collect()
}

fn hostility(kinds: Kinds) -> String {
    let mut listed = Vec::from(kinds);
    listed.extend(kinds.contains(Kind::Defender).then_some(Kind::King));
    pieces(listed.into())
}
