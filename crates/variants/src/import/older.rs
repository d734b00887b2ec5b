//! The older keys that stand for newer ones, unless the same section has those too.

use bismar_game::Side;

use super::ini::{Entry, Section};
use super::settings::{Settings, sided};

/// The parent's settings as the section changes them, by its older keys too.
pub fn applied(parent: Settings, section: &Section) -> Settings {
    let mut settings = parent.changed_by(section);
    for (key, value, entry) in meanings(&settings, section) {
        if !settings.is_written_here(&key) {
            settings.store(&key.to_lowercase(), &value, entry);
        }
    }
    settings
}

/// Each newer key with its value, and the line that implies it.
fn meanings<'a>(settings: &Settings, section: &'a Section) -> Vec<(String, String, &'a Entry)> {
    let entry = |key: &str| section.entries.iter().rfind(|entry| entry.key.eq_ignore_ascii_case(key));
    let own_rank = |key: &str| if settings.is_written_here(key) { settings.number(key) } else { 2 };
    let last = settings.size().1;
    let spans = [
        ("promotionRegion", entry("promotionRank"), settings.number("promotionRank")..=last),
        (
            "doubleStepRegion",
            entry("doubleStepRank").or(entry("doubleStepRankMin")),
            own_rank("doubleStepRankMin")..=own_rank("doubleStepRank").min(last),
        ),
    ];
    let mut meanings = Vec::new();
    for (key, entry, ranks) in spans {
        for (side, entry) in Side::BOTH.into_iter().filter_map(|side| Some((side, entry?))) {
            let named = |rank: u8| format!(" *{}", if side == Side::A { rank } else { last + 1 - rank });
            meanings.push((sided(key, side), ranks.clone().map(named).collect(), entry));
        }
    }
    let on_top = entry("dropOnTop").filter(|_| settings.is("dropOnTop"));
    meanings.extend(on_top.map(|entry| ("enclosingDrop".to_owned(), "top".to_owned(), entry)));
    meanings
}
