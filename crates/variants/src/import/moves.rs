//! From Fairy-Stockfish's Betza notation to ours.

/// Modifiers, an atom and a range.
pub struct Term {
    modifiers: String,
    atom: char,
    range: String,
}

/// Refuses what Fairy-Stockfish reads otherwise than it is written, since the author saw another game.
pub fn terms(text: &str) -> Result<Vec<Term>, String> {
    let mut signs = text.chars().filter(|sign| !sign.is_whitespace()).peekable();
    let mut terms = Vec::new();
    while signs.peek().is_some() {
        let modifiers: String = std::iter::from_fn(|| signs.next_if(char::is_ascii_lowercase)).collect();
        let written = signs.next().ok_or_else(|| format!("`{modifiers}` is followed by no move"))?;
        let range = signs.next_if(|&sign| sign == written || sign.is_ascii_digit());
        let range = range.map(|sign| if sign == written { '0' } else { sign });
        let atom = match written {
            'L' => 'C',
            'J' => 'Z',
            other => other,
        };
        let slides = "RBQ".contains(atom) || range.is_some() && "WFK".contains(atom);
        let misread = if range.is_some() && !slides && atom != 'N' {
            Some("ride")
        } else if modifiers.contains(['p', 'g']) && !slides {
            Some("hop")
        } else if modifiers.contains(['p', 'g']) && range.is_some_and(|range| range != '0') {
            return Err("Bismar counts the range of a hop in another way".to_owned());
        } else {
            Some("be blocked")
                .filter(|_| modifiers.contains('n') && (range.is_some() || !"NAZD".contains(atom)))
        };
        if let Some(verb) = misread {
            return Err(format!(
                "Fairy-Stockfish does not let `{written}` {verb}, so the intended move is unclear"
            ));
        }
        terms.push(Term { modifiers: modifiers.replace('e', ""), atom, range: range.into_iter().collect() });
    }
    Ok(terms)
}

impl Term {
    pub fn is_first_move(&self) -> bool {
        self.modifiers.contains('i')
    }

    pub fn is_diagonal_step(&self) -> bool {
        "FBKQ".contains(self.atom)
    }

    /// A man takes in passing only where he could not go without capturing.
    pub fn text(&self, takes_in_passing: bool) -> String {
        let only_captures = self.modifiers.contains('c') && !self.modifiers.contains('m');
        let in_passing = if takes_in_passing && only_captures { "e" } else { "" };
        format!("{}{in_passing}{}{}", self.modifiers, self.atom, self.range)
    }
}
