//! Help for quoting the user's words back.

/// The known name that `word` most likely misspells.
pub fn nearest<S: AsRef<str>>(word: &str, known: impl IntoIterator<Item = S>) -> Option<S> {
    let fold = |name: &str| excerpt(name, 80).to_lowercase().replace(['-', ' '], "_");
    let word = fold(word);
    let scored = known.into_iter().map(|name| {
        let folded = fold(name.as_ref());
        let is_part = word.len() >= 4 && folded.contains(&word);
        let likeness = strsim::normalized_damerau_levenshtein(&word, &folded);
        (if is_part { likeness.max(0.6) } else { likeness }, name)
    });
    let likely = scored.filter(|(likeness, _)| *likeness >= 0.6);
    likely.reduce(|best, next| if next.0 > best.0 { next } else { best }).map(|(_, name)| name)
}

/// A remedy for an unknown `word`: the nearest known name, or else all of them.
pub fn did_you_mean<S: AsRef<str>>(word: &str, known: impl IntoIterator<Item = S>) -> String {
    let known: Vec<S> = known.into_iter().collect();
    if let Some(name) = nearest(word, &known) {
        return format!("did you mean `{}`?", name.as_ref());
    }
    let quoted: Vec<String> = known.iter().map(|name| format!("`{}`", name.as_ref())).collect();
    format!("use one of {}", quoted.join(", "))
}

/// At most `max_chars` of `text`, and an ellipsis if there was more.
pub fn excerpt(text: &str, max_chars: usize) -> String {
    match text.char_indices().nth(max_chars) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// `text` on one line, with whatever a terminal would obey written as an escape.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for letter in text.chars() {
        let reorders = matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if letter.is_control() || reorders {
            shown.extend(letter.escape_default());
        } else {
            shown.push(letter);
        }
    }
    shown
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_near_name_is_offered_and_a_far_one_is_not() {
        let known = ["max_games", "max_plies", "seed"];
        assert_eq!(did_you_mean("Max-Gmaes", known), "did you mean `max_games`?");
        assert_eq!(did_you_mean("plies", known), "did you mean `max_plies`?");
        assert_eq!(did_you_mean("colour", known), "use one of `max_games`, `max_plies`, `seed`");
    }

    #[test]
    fn terminal_codes_become_text() {
        assert_eq!(printable("Þór\x1b[2J\n\u{202e}"), "Þór\\u{1b}[2J\\n\\u{202e}");
        assert_eq!(excerpt("ééé", 2), "éé…");
    }
}
